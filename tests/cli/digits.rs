//! Digits other than binary. MONA has to be installed.

use std::fs;

use serde_json::json;

use crate::mona::is_valid;
use crate::prove::prove;
use crate::support::bouton;

const GOLDEN: &str = "min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) // 2";
const MARK: &str = "examples/games/mark3.game";

#[test]
fn mona_checks_the_claim_and_the_adder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("claim.mona");
    let root_two = "(a - b) % 2 == 0 and min(a, b) == isqrt((a - b)**2 // 2)";
    for (game, claim, digits) in [
        ("wythoff", GOLDEN, "fibonacci"),
        ("fibonacci", "n == 0 or limit < zeck_low(n)", "fibonacci"),
        ("examples/games/fraenkel.game", root_two, "pell"),
        ("subtract:1..3 --heaps 2 --digits ternary", "(a % 4) ^ (b % 4) == 0", "ternary"),
    ] {
        let options = format!("{game} --json --mona {}", path.display());
        assert_eq!(prove(&options, claim).json()["digits"], digits, "{game}");
        assert!(is_valid(&path), "{game}");
        // An adder that fails for one far sum is found out, though no claim needs that sum.
        let text = fs::read_to_string(&path).unwrap();
        let opening = "pred plus(var2 X0, X1, X2) =\n";
        let damaged = text.replace(opening, &format!("{opening} ~(X0 = {{21}} & X1 = {{21}}) & "));
        let adder = &damaged[..damaged.find("follows(W, Z)));").unwrap()];
        fs::write(&path, format!("{adder} follows(W, Z))); adds;")).unwrap();
        assert!(!is_valid(&path) && text.ends_with("\nadds;\n"), "{game}");
        assert_eq!(prove(&options, &format!("({claim}) != (heaps[0] == 1000003)")).code, 1);
        assert!(!is_valid(&path), "{game}");
    }
}

#[test]
fn digits_can_be_forced() {
    let answer = prove("nim --heaps 2 --digits pell --json", "a == b").json();
    assert_eq!((&answer["status"], &answer["digits"]), (&json!("proved"), &json!("pell")));
    assert_eq!(prove("nim --heaps 2 --json", "a == b").json()["digits"], "binary");
    for (options, claim, cause) in [
        ("wythoff --digits binary", GOLDEN, "needs Fibonacci digits, not binary"),
        ("nim --heaps 3 --digits ternary", "a ^ b ^ c == 0", "need binary digits, not ternary"),
    ] {
        let ran = prove(&format!("{options} --work 3e7"), claim);
        assert!(ran.code == 3 && ran.stdout.contains(cause), "{ran:?}");
    }
    prove("nim --heaps 2 --digits roman", "a == b").refused(2, "no digits called");
}

#[test]
fn a_game_in_base_three_is_solved_explained_and_written_for_walnut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mark.txt");
    bouton(&format!("discover {MARK} --out {}", path.display())).says("reads ternary digits");
    assert!(fs::read_to_string(path).unwrap().starts_with("lsd_3\n\n0 1\n0 -> "));
    let path = folder.path().join("nim.txt");
    let ran =
        bouton(&format!("discover nim --heaps 2 --grundy --given a>b --out {}", path.display()));
    for fact in ["takes (a, b, grundy)", "all where `a>b` is false"] {
        assert!(ran.code == 0 && ran.stderr.contains(fact), "{ran:?}");
    }
    // Lost when the ternary digits end in an odd number of zeros.
    let answer = bouton(&format!("solve {MARK} 3**2101 --json")).json();
    assert_eq!((&answer["outcome"], &answer["digits"]), (&json!("loss"), &json!("ternary")));
    bouton("solve wythoff 10 19 --explain").says("the heaps are 10010 and 101001.");
}
