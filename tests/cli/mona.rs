//! MONA checks our verdicts. These tests fail without it: install Debian's `mona`.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::prove::prove;
use crate::support::file;

/// Whether MONA finds the file valid.
pub fn is_valid(path: impl AsRef<Path>) -> bool {
    let output = Command::new("mona").arg("-q").arg(path.as_ref()).output();
    let text = String::from_utf8(output.expect("`mona` is installed").stdout).unwrap();
    let valid = text.contains("Formula is valid");
    assert!(
        valid || text.contains("A counter-example") || text.contains("unsatisfiable"),
        "{text}"
    );
    valid
}

/// Our exit code, and MONA's verdict on the export, if there is one.
pub fn verdicts(options: &str, claim: &str) -> (i32, Option<bool>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("claim.mona");
    let ran = prove(&format!("{options} --mona {}", path.display()), claim);
    (ran.code, path.exists().then(|| is_valid(&path)))
}

const MOORE: &str = "a|b|c|d|e|f == a&b&c&d&e&f | xor(heaps) & xor(x & y for x, y in pairs(heaps))";

const THEOREMS: [(&str, &str); 19] = [
    ("nim --heaps 3", "a ^ b ^ c == 0"),
    ("nim --heaps 10", "xor(heaps) == 0"),
    ("nim2-reduced --heaps 3", "(a-1) ^ (b-1) ^ (c-1) == 0"),
    ("nim2 --heaps 3", "(a-1) ^ (b-1) ^ (c-1) == 0 given min(heaps) >= 1"),
    ("nim2 --heaps 4", "b ^ c ^ d == 0 given a == 1 and min(heaps) >= 1"),
    ("nim2 --heaps 4", "b == c given a == d and min(heaps) >= 2"),
    ("nim2 --heaps 4 --token special=0,1", "count(h > 0 for h in heaps) != 1"),
    ("nim3 --heaps 3", "(a+1) ^ (b+1) ^ (c+1) == 0"),
    ("nim3 --heaps 4", "xor(heaps) == 0"),
    ("nim3 --heaps 5", "xor(heaps) == xor(x ^ y ^ (x ^ y) - 1 for x, y in pairs(heaps))"),
    ("antonim --heaps 3", "xor(h + 1 for h in heaps) == 0 given min(heaps) >= 1"),
    ("nim --misere --heaps 4", "xor(heaps) == (max(heaps) <= 1)"),
    ("staircase --heaps 5", "a ^ c ^ e == 0"),
    ("moore:2 --heaps 3", "a == b == c"),
    ("moore:2 --heaps 6", MOORE),
    ("subtract:1..3 --heaps 3", "xor(h % 4 for h in heaps) == 0"),
    ("subtract:1..4 --heaps 3", "xor(h % 5 for h in heaps) == 0"),
    ("subtract:1..6 --heaps 3", "xor(h % 7 for h in heaps) == 0"),
    ("wythoff", "a == 0 given a == b"),
];

#[test]
fn every_theorem_is_valid() {
    for (options, claim) in THEOREMS {
        assert_eq!(verdicts(options, claim), (0, Some(true)), "{options}: {claim}");
    }
}

#[test]
fn damaged_theorems_are_invalid() {
    for (options, theorem) in THEOREMS {
        let (claim, given) = theorem.split_once(" given ").unwrap_or((theorem, "1"));
        // The two families inside chaotic games can only be refuted within reach of a table.
        let far = if given.starts_with("a == d") || options == "wythoff" { 3 } else { 1_000_003 };
        let damaged =
            format!("({claim}) != (b == {far} and sum(heaps) < {far} + 12) given {given}");
        assert_eq!(verdicts(options, &damaged), (1, Some(false)), "{options}: {damaged}");
    }
}

#[test]
fn a_damaged_witness_or_rule_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "claim.mona", "");
    let claim = "(a-1)^(b-1)^(c-1) == 0 given min(heaps) >= 1";
    prove(&format!("nim2 --heaps 3 --mona {path}"), claim).says("Proved");
    let text = std::fs::read_to_string(&path).unwrap();
    // Another start for the automata, and a move that may leave the heap as it is.
    for (right, wrong) in [("0 notin Q0", "0 in Q0"), ("less(Y0, X0)", "~less(X0, Y0)")] {
        assert!(text.contains(right));
        assert!(!is_valid(file(&folder, "damaged.mona", text.replace(right, wrong))), "{wrong}");
    }
}

#[test]
fn a_pattern_that_breaks_after_a_million_stones_is_not_a_theorem() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "heaps n\nmove 1 <= n - n' <= 3\nmove n == 1000000 and n' == 0\n# */ \u{e9} ;true;";
    let game = file(&folder, "late.game", rules);
    assert_eq!(verdicts(&game, "n % 4 == 0"), (1, Some(false)));
    assert_eq!(verdicts(&game, "n % 4 == 0 given n < 1000000"), (0, Some(true)));
    assert_eq!(verdicts(&game, "n % 4 == (n >= 1000000)"), (0, Some(true)));
    assert_eq!(verdicts(&game, "n % 4 == 1 given n > 1000000"), (0, Some(true)));
}

#[test]
fn an_xor_of_quotients_is_rechecked() {
    let folder = tempfile::tempdir().unwrap();
    let options = file(&folder, "three.game", "heaps any\nmove any x: x - x' >= 3") + " --heaps 3";
    assert_eq!(verdicts(&options, "xor(h // 3 for h in heaps) == 0"), (0, Some(true)));
    assert_eq!(verdicts(&options, "xor((h + 1) // 3 for h in heaps) == 0"), (1, Some(false)));
}

/// A number that may well be negative.
fn random_number(random: &mut Rng, depth: u8) -> String {
    if depth == 0 {
        return random
            .choice(["a", "b", "a", "b", "1", "2", "5", "(a - b)", "(b - 2)"])
            .unwrap()
            .into();
    }
    let shapes = [
        "(X + Y)",
        "(X - Y)",
        "(X ^ Y)",
        "(X & Y)",
        "(X | Y)",
        "(X // 3)",
        "(X // -2)",
        "(X % 3)",
        "(X % -4)",
        "(X >> 1)",
        "(X << 1)",
        "min(X, Y)",
        "max(X, Y)",
        "abs(X)",
        "(X < Y)",
        "(X if a > b else Y)",
    ];
    let shape = random.choice(shapes).unwrap();
    shape
        .replace('X', &random_number(random, depth - 1))
        .replace('Y', &random_number(random, depth - 1))
}

#[test]
fn random_arithmetic_gets_the_same_verdict() {
    let (mut random, mut proved) = (Rng::with_seed(1), 0);
    for _ in 0..60 {
        let [x, y] = [2, 1].map(|depth| random_number(&mut random, depth));
        // Identities, and comparisons that are seldom true everywhere.
        let tests =
            ["(X ^ Y) + 2 * (X & Y) == X + Y", "X // 3 * 3 + X % 3 == X", "X >= Y - 9", "X != Y"];
        let test = random.choice(tests).unwrap().replace('X', &x).replace('Y', &y);
        let (code, valid) =
            verdicts("nim --heaps 2", &as_it_stands(format!("(a == b) == ({test})")));
        assert_eq!((code, valid), (i32::from(code != 0), Some(code == 0)), "{test}");
        proved += usize::from(code == 0);
    }
    assert!((15..55).contains(&proved), "{proved}");
}

/// A claim about two heaps, with the replacement wherever chance gave it two readings.
fn as_it_stands(mut claim: String) -> String {
    let nim = bouton::Game::named("nim").unwrap();
    while let Err(error) = bouton::proof::Statement::new(&nim, 2, &claim) {
        let (place, text) =
            error.place().zip(error.replacement()).unwrap_or_else(|| panic!("{error}"));
        claim.replace_range(place.column - 1..place.column - 1 + place.length, text);
    }
    claim
}

fn random_rules(random: &mut Rng) -> String {
    let moves = [
        "move any x: x' < x",
        "move any x: 1 <= x - x' <= #",
        "move any x: x' == x // 2",
        "move any x: x' < x and (x - x') % 2 == 1",
        "move a' == a - # and b' == b + 1",
        "move a' == a - 1 and b' == b - #",
        "move a' < a and b' < b spend t",
        "move a > # spend t",
        "move s == 0 and s' == 1",
        "move for k in range(1, min(b, #) + 1): b' == b - k",
    ];
    let extras = [
        "misere",
        "require a != b",
        "require a + b >= #",
        "lost if a == #",
        "won if a ^ b == #",
        "",
    ];
    let mut lines = vec![
        "heaps a, b",
        "state s = 0",
        random.choice(["token t each", "token t shared"]).unwrap(),
    ];
    lines.extend([
        moves[random.usize(..2)],
        random.choice(moves).unwrap(),
        random.choice(extras).unwrap(),
    ]);
    lines.join("\n").chars().map(|c| if c == '#' { random.char('1'..='3') } else { c }).collect()
}

#[test]
fn random_rules_get_the_same_verdict() {
    let (mut random, mut counts) = (Rng::with_seed(2), [0; 4]);
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..36 {
        let rules = random_rules(&mut random);
        let options = format!("{} --work 1e8", file(&folder, "random.game", &rules));
        let pattern = random.choice(["a == b", "(a + b) % 2 == 0", "a % 3 == b % 3"]).unwrap();
        // Few random claims are true, so the second is true by construction, if `solve` is right.
        let heaps = [random.u8(4..7), random.u8(7..10)].map(|heap| heap.to_string());
        let solved = crate::support::bouton(&format!("solve {options} {} --json", heaps.join(" ")));
        let lost = u8::from(solved.json()["outcome"] == "loss");
        let single = format!("{lost} given a == {} and b == {}", heaps[0], heaps[1]);
        for (claim, may_be_false) in [(pattern, true), (&single, false)] {
            let (code, valid) = verdicts(&options, claim);
            let agrees = matches!((code, valid), (0, Some(true)) | (3, None))
                || may_be_false && (code, valid) == (1, Some(false));
            assert!(agrees, "{code} {valid:?}\n{rules}\n{claim}");
            counts[code as usize] += 1;
        }
    }
    assert!(counts[0] >= 22 && counts[1] >= 20, "{counts:?}");
}
