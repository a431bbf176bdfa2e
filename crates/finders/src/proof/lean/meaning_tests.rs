//! The statement means the game: Lean evaluates it, and the plain search has to agree.

use fastrand::Rng;

use super::codes::Code;
use super::game::{Defined, Stage};
use super::steps::Steps;
use super::tests::{LINEAR, filtered, lean};
use crate::proof::Statement;
use bouton_rules::number::Int;
use bouton_rules::rules::parse_expression;
use bouton_rules::term::Slots;
use bouton_rules::testing::{Plain, game, positions_with_any_tokens, random_game, share, tuples};
use bouton_rules::{Game, Limits, Position};

/// Lets Lean work out `Move`, once each `∃` runs over `sizes`.
const DECIDABLE: &str = "
def sizes : List Int := (List.range 10).map fun (n : Nat) => n - 1
def Resized' (heaps : List Int) : List Int → (List Int → Prop) → Prop
  | [], P => P heaps
  | i :: rest, P => ∃ size ∈ sizes, Resized' (replaced heaps i size) rest P
instance resized (P) [DecidablePred P] : ∀ heaps indices, Decidable (Resized' heaps indices P)
  | heaps, [] => inferInstanceAs (Decidable (P heaps))
  | _, _ :: rest => @List.decidableBEx _ _ (fun _ => resized P _ rest) _
def orders (xs : List Int) : List (List Int) := xs.foldr (init := [[]]) fun x later =>
  later.flatMap fun ys => (List.range (ys.length + 1)).map (ys.insertIdx · x)
abbrev Chosen' (n : Nat) (heaps : List Int) (P : List Int → List Int → Prop) : Prop :=
  n ≤ heaps.length ∧ ∃ xs ∈ orders heaps, P (xs.take n) (xs.drop n)
";

/// Definitions of a game, in a form that Lean can evaluate.
pub(super) fn decidable(text: &str) -> String {
    let text = text.replace("Resized", "Resized'").replace("Chosen", "Chosen'");
    let text = text.replace("def Rule", "abbrev Rule").replace("def Move", "abbrev Move");
    let derived = |line: &str| match line.starts_with("structure") {
        true => format!("{line} deriving DecidableEq\n"),
        false => format!("{}\n", line.replace(" : Int, ", " ∈ sizes, ")),
    };
    text.lines().filter(|it| !it.starts_with("def Statement")).map(derived).collect()
}

/// Each text has its own namespace, and its `#guard`s have to hold.
pub(super) fn assert_guards(each: &[String]) {
    let mut source = format!("set_option linter.unusedVariables false\n{}", super::VOCABULARY);
    source += DECIDABLE;
    for (number, text) in each.iter().enumerate() {
        source += &format!("namespace T{number}\n{text}end T{number}\n");
    }
    let output = lean(&(source.clone() + "#eval 6 * 7"));
    let line = output.split(':').nth(1).and_then(|it| it.parse::<usize>().ok()).unwrap_or(0);
    let before = Vec::from_iter(source.lines().take(line).skip(line.saturating_sub(30)));
    assert!(output == "42\n", "{}\n{output:.3000}", before.join("\n"));
}

pub(super) fn listed(numbers: &[Int]) -> String {
    Vec::from_iter(numbers.iter().map(Int::to_string)).join(", ")
}

/// Lines that compare the printed moves with the plain search, among positions near some samples.
/// `reaches` is the test that `p` has a move to `q`.
pub(super) fn probes(
    (game, heaps): (&Game, usize),
    (written, reaches): (&dyn Fn(&Position) -> String, &str),
    rng: &mut Rng,
) -> String {
    let all_of = |all: &[Position]| Vec::from_iter(all.iter().map(written)).join(", ");
    let (mut plain, mut all) = (Plain::new(game), positions_with_any_tokens(game, heaps, 4));
    let mut text = format!("def reaches (p q : Position) : Bool := {reaches}\n");
    rng.shuffle(&mut all);
    for (at, position) in all.iter().enumerate().take(4) {
        let next = plain.successors(position);
        let mut others =
            Vec::from_iter(all.iter().take(at + 25).flat_map(|it| plain.successors(it)));
        rng.shuffle(&mut others);
        others.truncate(30);
        others.push(position.clone());
        others.retain(|it| next.iter().all(|next| written(next) != written(it)));
        let (p, next, others) = (written(position), all_of(&next), all_of(&others));
        text += &format!("#guard legal {p} && [{next}].all (reaches {p})\n");
        text += &format!("#guard ![{others}].any (reaches {p})\n");
    }
    text
}

fn defined(stage: Stage) -> Option<String> {
    let game = Defined::new(stage, "", &mut Steps::new(&share(200_000_000))).ok()?;
    Some(decidable(&game.text()))
}

#[test]
fn the_printed_moves_are_those_of_the_plain_search() {
    let named = [
        ("nim2", 3),
        ("fibonacci", 1),
        ("heaps any; move any x, y: x' + y' == x + y and x' <= y", 3),
        ("heaps row; move all(heaps'[i] <= heaps[i] // 2 for i in range(1, len(heaps)))", 3),
        ("heaps any; move any x: x' < x and sorted(heaps')[-1] == max(heaps) - 1", 2),
        ("heaps a, b; move (a' - a) // 2 == -1 and b' == (b - 7) % -3 + 2 ^ ~a & 1", 2),
        ("heaps a, b; move a' < a and bit_count(a - a') == 1 and b' == 1 << bit_length(b) >> 1", 2),
    ];
    let random = (100..130).map(|seed| random_game(seed, LINEAR));
    let games = named.into_iter().map(|(rules, heaps)| (game(rules), heaps)).chain(random);
    let mut rng = Rng::with_seed(1);
    let mut each = Vec::from_iter(games.filter_map(|(game, heaps)| {
        let written = |it: &Position| format!("⟨{}⟩", listed(&it.coordinates()));
        Some(
            defined(Stage::new(&game, heaps))?
                + &probes((&game, heaps), (&written, "Move p q"), &mut rng),
        )
    }));
    assert!(each.len() >= 34, "{}", each.len());

    // The parameter is a field, and the plain search has it at one value.
    let derived =
        "param k = 9; param m = 2 * k - 1; heaps n; move for t in range(k, m): n' == n - t";
    let up_to = "param k = 9; heaps n; move 1 <= n - n' <= k";
    for (rules, divides) in [(up_to, true), (derived, false)] {
        let mut stage = Stage::new(&game(rules).with_params_as_states(&[0], 1).unwrap(), 1);
        if divides {
            stage.codes = vec![Code::Divided, Code::Natural];
            stage.divisor = parse_expression("k + 1").ok();
        }
        let (text, instance) = (defined(stage).unwrap(), game(&rules.replace('9', "3")));
        let written = |it: &Position| format!("⟨{}, 3⟩", it.heaps[0]);
        each.push(text + &probes((&instance, 1), (&written, "Move p q"), &mut rng));
    }
    assert_guards(&each);
}

#[test]
fn the_printed_claims_have_the_values_of_the_rule_language() {
    let nim = game("nim");
    let each = [
        "bit_length(a - 9) == trailing_zeros(b - 8) + 1",
        "(bit_count(a - 5) + bit_length(b)) % 3 == trailing_zeros(a - b) & 1",
        "is_prime(a % 9 - 2) == is_square(b % 7 - 2)",
        "isqrt(a % 11) * (b - 4) > gcd(a - 7, 6)",
        "(a - 8) // (b % 3 - 3) == (a - b) % (a % 2 + 2) - 2**(b % 2)",
        "xor_mod(a % 2 + 2, a, b, 5) | -b == (a - 9 ^ b) & -3",
    ];
    let guards = |claim: &str| {
        let (budget, all) = (share(2_000_000_000), tuples(2, 12));
        let steps = &mut Steps::new(&budget);
        let own = Defined::new(Stage::new(&nim, 2), "", steps).unwrap();
        let said = own.said(&own.stage.read(claim).unwrap(), claim, steps);
        let said = said.unwrap_or_else(|error| panic!("{claim}: {error}")).0;
        let term = nim.claim(claim, 2).unwrap().term;
        let digit = |heaps: &Vec<u64>| {
            let now = heaps.iter().map(|&it| it.into()).collect();
            let value = term.evaluate(&mut Slots { now, ..Slots::default() }).unwrap();
            if value.is_zero() { '0' } else { '1' }
        };
        let digits = String::from_iter(all.iter().map(digit));
        assert!(digits.contains('0') && digits.contains('1'), "{claim}");
        format!(
            "{}{said}#guard \"{digits}\".toList == (range 0 13 1).flatMap fun a =>\n  \
             (range 0 13 1).map fun b => bif said ⟨a, b⟩ then '1' else '0'\n",
            own.positions
        )
    };
    assert_guards(&each.map(guards));
}

#[test]
fn assertions_and_maps_ask_about_the_right_positions() {
    let pass = game("nim-pass");
    let claim =
        Statement::new(&pass, 2, "not (lost and lost(a, b + 1)) or mine(pass) > 1").unwrap();
    let file = claim.prove(&Limits::default()).unwrap().to_lean(&Limits::default()).unwrap();
    let definitions = |file: &str, end| {
        decidable(file.split("The statement -/").nth(1).unwrap().split(end).next().unwrap())
    };
    let mut plain = Plain::new(&pass);
    let lost = positions_with_any_tokens(&pass, 2, 9).into_iter().filter(|it| plain.is_lost(it));
    let lost = Vec::from_iter(lost.map(|it| format!("[{}]", listed(&it.coordinates())))).join(", ");
    let guards = format!(
        "def truth (xs : List Int) := number (xs ∈ [{lost}])\n\
         #guard (range 0 4 1).all fun a => (range 0 4 1).all fun b => said truth ⟨a, b, 1⟩\n\
         #guard !said (fun xs => number (xs ∈ [[2, 3, 1], [2, 4, 1]])) ⟨2, 3, 1⟩\n"
    );
    let compared =
        filtered().prove(&Limits::default()).unwrap().to_lean(&Limits::default()).unwrap();
    assert!(compared.contains("((keeps p)⟦0⟧ == 0 && (keeps p)⟦1⟧ != 0) → Same1 p [(image p)⟦1⟧]"));
    let mapped = "#guard keeps ⟨0, 7⟩ == [0, 1] && image ⟨0, 7⟩ == [0, 7]\n";
    assert_guards(&[
        definitions(&file, "def Statement") + &guards,
        definitions(&compared, "namespace") + mapped,
    ]);
}
