//! Lean checks our files. These tests fail without it: `scripts/test` installs it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::proof::compare::Comparison;
use crate::proof::{Seeker, Statement};
use bouton_kernel::Scope;
use bouton_rules::testing::{RandomRules, budget, game, random_game, share};
use bouton_rules::{Game, Limits};

pub(super) const LINEAR: RandomRules = RandomRules { nonlinear: false, splits: false };
const ACCEPTED: &str = "depends on axioms: [propext, Classical.choice, Quot.sound]";

/// All that Lean prints.
pub(super) fn lean(source: &str) -> String {
    let mut command = Command::new("lean");
    command.args(["--stdin", "-DmaxErrors=0"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("Lean 4 is installed");
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

/// The statement of a file, and its proof.
fn parts(file: &str) -> [&str; 2] {
    let after = |heading| file.split_once(heading).unwrap().1;
    let statement = after("/-! # The statement -/").split("/-! # The checker -/").next();
    [statement.unwrap(), after("/-! # The proof -/")]
}

/// Whether Lean accepts each pair of a statement and a proof. They share one copy of the checker.
fn verdicts(theorems: &[[&str; 2]]) -> (Vec<bool>, String) {
    let uses = |word| theorems.iter().any(|it| it[1].contains(word));
    let more = [
        (".restate", super::DETOURS),
        ("Matching", include_str!("checker/Matching.lean")),
        ("Profiled", super::any_heaps::CHECKER),
    ];
    let checker =
        super::CHECKER.into_iter().chain(more.iter().filter(|it| uses(it.0)).map(|it| it.1));
    let mut source = super::VOCABULARY.to_owned() + &String::from_iter(checker.map(super::source));
    for (number, [statement, proof]) in theorems.iter().enumerate() {
        source += &format!("namespace T{number}\n{statement}{proof}end T{number}\n");
    }
    let output = lean(&source);
    let accepts = |number| output.contains(&format!("'T{number}.claim' {ACCEPTED}"));
    ((0..theorems.len()).map(accepts).collect(), output)
}

fn assert_accepted(files: &[String]) {
    let (accepted, output) = verdicts(&Vec::from_iter(files.iter().map(|it| parts(it))));
    for (file, accepted) in files.iter().zip(accepted) {
        assert!(accepted, "{}\n{output:.3000}", parts(file)[0]);
    }
}

/// The claim may go on with " given " and a condition. A `param k = 9` takes every value.
fn proved(game: &Game, heaps: usize, claim: &str) -> bouton_rules::Result<String> {
    let mut texts = claim.split(" given ");
    let mut statement = Statement::new(game, heaps, texts.next().unwrap())?;
    if game.rules().contains("param k = 9") {
        statement = statement.for_every("k")?;
    }
    texts
        .try_fold(statement, Statement::given)?
        .prove(&Limits::default())?
        .to_lean(&Limits::default())
}

/// Names that Lean or the file has a use for, and comments that try to get out.
const AWKWARD: &str = "# -/ theorem claim : False := sorry /-
param end = 2  # -/ #exit \u{2028} \u{202e}
param p = [1, 3]
heaps q, größe  # \" \\
move q - q' in p
move größe - größe' == end";

const NEGATIVE: &str = "(a - 3) // -2 % 4 == (-a - 1 >> 1 & 3 ^ 2) or ~a | 1 == -1001";

#[test]
fn named_theorems_are_accepted() {
    let named = [
        ("nim3", 3, "(a+1) ^ (b+1) ^ (c+1) == 0"),
        ("moore:2", 3, "xor_mod(3, heaps) == 0"),
        ("staircase", 3, "a ^ c == 0"),
        ("heaps any; move any x: x' < x; misere", 2, "a == b if max(heaps) > 1 else a != b"),
        ("subtract:1..2", 2, "grundy == a % 3 ^ b % 3"),
        ("heaps a, b; move any x: x' // 3 < x // 3 and x' % 3 == x % 3", 2, "a // 3 == b // 3"),
        ("wythoff", 2, "a == 0 given a == b"),
        ("nim2", 2, "max(heaps) == 0 given mine(special) == 1"),
        ("heaps n; move for t in range(1, n + 1, 2): n' == n - t", 1, "n % 2 == 0"),
        ("heaps any; move any x, y: x' == x + y and y' == 0 < min(x, y)", 2, "0 in heaps"),
        (AWKWARD, 2, "q % 2 == größe // end % 2"),
        ("nim", 1, &format!("a == 0 given {NEGATIVE} or a < 5")),
        ("param k = 9; heaps n; move n' == n % (k + 1) < n", 1, "n <= k"),
        ("heaps n; move n' < n and 2 * n' <= n", 1, "grundy == bit_length(n)"),
        ("heaps n; move n > 0 and n' == n & (n - 1)", 1, "bit_count(n) & 1 == is_prime(n % 2)"),
        ("nim", 1, "(grundy(a + 1) > 1) == (not lost)"),
    ];
    let each = named.iter().map(|(rules, heaps, claim)| {
        proved(&game(rules), *heaps, claim).unwrap_or_else(|error| panic!("{claim}: {error}"))
    });
    let mut files = Vec::from_iter(each);
    let alternating = game("heaps n; state s = 1; move 1 <= n - n' <= s and s' == 3 - s");
    let values = Comparison::new(&alternating, &alternating).by_map("n + 0");
    for comparison in [values.and_then(Comparison::of_values).unwrap(), filtered()] {
        let compared = comparison.prove(&Limits::default()).unwrap();
        files.push(compared.to_lean(&Limits::default()).unwrap());
    }
    assert_accepted(&files);
}

pub(super) fn filtered() -> Comparison {
    let [nim, other] = [(); 2].map(|()| game("heaps any; move any x: x' == 0 < x"));
    let comparison = Comparison::new(&nim, &other).on_heaps(2).unwrap().given("a == 0 < b");
    comparison.and_then(|it| it.by_map("h for h in heaps if h > 0")).unwrap()
}

fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old} in {text}");
    text.replacen(old, new, 1)
}

#[test]
fn theorems_about_random_games_are_accepted() {
    let file = |seed| {
        let (game, heaps) = random_game(seed, LINEAR);
        let solution =
            Seeker::new(Scope::new(&game, heaps)).learn(1_000_000, &share(50_000_000)).ok()?;
        solution.to_lean(None, &share(200_000_000)).ok().filter(|file| super::seconds(file) < 12)
    };
    let on_lists = super::any_heaps::tests::random_files().take(3);
    let files = Vec::from_iter((0..60).filter_map(file).take(8).chain(on_lists));
    assert_eq!(files.len(), 11);
    assert_accepted(&files);
}

#[test]
fn a_proof_of_something_else_is_rejected() {
    let file = proved(&game("subtract:1..2"), 1, "a % 3 == 0").unwrap();
    let [statement, proof] = parts(&file);
    let others = [
        proved(&game("subtract:1..3"), 1, "a % 4 == 0").unwrap(),
        proved(&game("subtract:1..2").with_misere(), 1, "a % 3 == 1").unwrap(),
    ];
    let statements = [
        changed(statement, "mod p.a 3 == 0", "mod p.a 3 == 1"),
        changed(statement, "Bool := true -- where", "Bool := false -- where"),
        changed(statement, "q = ⟨heaps'⟦0⟧⟩", "q = ⟨heaps'⟦0⟧ + 3⟩"),
    ];
    // The table of `≤`, as if it also accepted in state 1.
    let damaged = changed(proof, "Table := ⟨2, 0x", "Table := ⟨2, 2 ^^^ 0x");
    let mut theorems = vec![[statement, proof], [statement, &damaged]];
    theorems.extend(others.iter().map(|other| [parts(other)[0], proof]));
    theorems.extend(statements.iter().map(|other| [other.as_str(), proof]));
    let (accepted, output) = verdicts(&theorems);
    assert_eq!(accepted, [true, false, false, false, false, false, false], "{output:.3000}");
}

#[test]
fn the_opening_of_a_file_defines_its_own_words() {
    let claim = "a == 0 given sorted(heaps)[0] | 1 in range(0, 9, 3) \
        or distinct(h & 2 for h in heaps if h)";
    let file = proved(&game("moore:2"), 1, claim).unwrap();
    let opening = file.split("/-! # The checker -/").next().unwrap();
    assert_eq!(lean(opening), "", "{opening}");
    assert!(!opening.contains("def accepted"));
    let file =
        proved(&game("nim2"), 3, "(a-1) ^ (b-1) ^ (c-1) == 0 given min(heaps) >= 1").unwrap();
    assert!(file.lines().take_while(|it| !it.is_empty()).count() <= 45, "{file:.4000}");
}

#[test]
fn what_is_not_covered_is_refused() {
    for (rules, heaps, claim, reason) in [
        ("nim", 2, "a != b", "not proved"),
        ("fibonacci", 1, "limit < zeck_low(n) or n == 0", "other digits"),
        ("lasker", 1, "grundy < a + 2", "heaps that split"),
        ("nim", 20, "xor(heaps) ^ a == a", "at most 14 numbers"),
    ] {
        let error = proved(&game(rules), heaps, claim).unwrap_err();
        assert!(error.is_limit() && error.message().contains(reason), "{claim}: {error}");
    }
    let solution = Seeker::new(Scope::new(&game("nim3"), 3)).learn(300_000_000, &budget()).unwrap();
    assert!(solution.to_lean(None, &share(10_000)).unwrap_err().is_limit());
}
