use super::flaw;
use crate::Proposition;
use crate::Purpose::{self, Claim, Ending, Outcomes};
use crate::induction::values::{HeapGame, Piece, SumOfHeaps};
use crate::shape::code::{Amounts, Code};
use crate::shape::heap_rules::{HeapMove, HeapRules};
use crate::shape::{FindRays, RayGuess};
use bouton_rules::term::{Term, Var};
use bouton_rules::testing::game;

/// A condition on a heap `n` and its parts `x` and `y`.
fn of_heap(text: &str) -> Term {
    game("heaps n, x, y; move 0").claim(text, 3).unwrap().term.substitute(&|var| match var {
        Var::Now(part @ 1..) => Var::Next(part - 1).into(),
        _ => var.into(),
    })
}

fn piece(condition: &str, parts: &[Option<usize>]) -> Piece {
    Piece { condition: of_heap(condition), parts: parts.into(), is_move: true }
}

fn rules(pieces: Vec<Piece>) -> HeapGame {
    HeapGame { legal: Term::TRUE, ended: Term::FALSE, misere: false, pieces }
}

/// A condition on the periods `n`, the remainder `r` and the value `g`.
fn graph(text: &str) -> Term {
    game("heaps n, r, g; move 0").claim(text, 3).unwrap().term
}

fn flaw_of(rules: &HeapGame, period: u64, text: &str) -> Option<Purpose> {
    flaw(&rules.valued(period, &graph(text)).unwrap())
}

const LASKER: &str = "(n - 1 if n % 4 == 0 < n else n + 1 if n % 4 == 3 else n)";

fn lasker() -> HeapGame {
    rules(vec![piece("x < n", &[None]), piece("x + y == n and x > 0 < y", &[None, None])])
}

#[test]
fn values_that_are_wrong_or_missing_at_one_heap_are_rejected() {
    assert_eq!(flaw_of(&lasker(), 1, &format!("g == {LASKER}")), None);
    for change in ["+ (n == 1000)", "- (n == 1000)", "and n != 1000", "or n == 1000 and g == 5000"]
    {
        assert_eq!(
            flaw_of(&lasker(), 1, &format!("g == {LASKER} {change}")),
            Some(Outcomes),
            "{change}"
        );
    }
    assert_eq!(flaw_of(&lasker(), 1, "g == n"), Some(Outcomes));
}

#[test]
fn periods_endings_requirements_and_misere_play_are_followed() {
    let two = rules(vec![piece("1 <= n - x <= 2", &[None])]);
    let misere = HeapGame { misere: true, ..two.clone() };
    for (rules, period, right, wrong) in [
        (two.clone(), 3, "g == r", "g == r and n < 1000"),
        (misere.clone(), 3, "g == r ^ (r < 2)", "g == r"),
        (
            HeapGame { ended: of_heap("n <= 1"), ..two.clone() },
            1,
            "g == max(n - 1, 0) % 3",
            "g == n % 3",
        ),
        (HeapGame { ended: of_heap("n == 0"), ..misere }, 3, "g == r", "g == r ^ (r < 2)"),
        (HeapGame { legal: of_heap("n >= 1"), ..two }, 3, "g == (r + 2) % 3", "g == r"),
    ] {
        assert_eq!(flaw_of(&rules, period, right), None, "{right}");
        assert_eq!(flaw_of(&rules, period, wrong), Some(Outcomes), "{wrong}");
    }
}

#[test]
fn stones_may_be_divided_in_stages_if_the_heaps_get_smaller() {
    let staged = |takes, halves| {
        let halves = Piece { is_move: false, ..piece(halves, &[None, None]) };
        rules(vec![piece("x < n", &[None]), halves, piece(takes, &[Some(1)])])
    };
    let (halves, values) = ("x + y == n and x > 0 < y", format!("g == {LASKER}"));
    assert_eq!(flaw_of(&staged("x == n", halves), 1, &values), None);
    assert_eq!(flaw_of(&staged("x == n + 1", halves), 1, &values), Some(Ending));
    assert_eq!(flaw_of(&staged("x == n", "x + y == n"), 1, &values), Some(Ending));
    // Only a move needs a heap in play to start from.
    let ended = HeapGame { ended: of_heap("n == 5"), ..staged("x == n - 1", "n == 5 == x == y") };
    assert_eq!(flaw_of(&ended, 1, "g == n"), Some(Ending));
}

#[test]
fn rules_and_codes_become_the_same_moves() {
    let with_move = |parts, condition| {
        let moves = vec![HeapMove { parts, condition: of_heap(condition) }];
        HeapGame::of(&HeapRules { moves, ..HeapRules::default() }, false)
    };
    // Leaving a heap as it is makes no move, but leaving it beside another does.
    assert_eq!(flaw_of(&with_move(1, "x <= n"), 1, "g == n"), None);
    assert_eq!(flaw_of(&with_move(2, "x == n and y == 1"), 1, "g == 0"), Some(Ending));

    let (any, taking) = (Amounts::at_least(1), |low, high| Amounts::new([(low, high)]));
    let lasker = Code { clear: any.clone(), shrink: any, two: taking(0, 0), ..Code::default() };
    let (clear, shrink, two, three) = (taking(1, 2), taking(1, 2), taking(2, 2), taking(2, 2));
    let hexadecimal_3f = Code { clear, shrink, two, three, unequal: false };
    let flaw_in =
        |code: &Code, period, text: &str| flaw_of(&rules(vec![]).with_code(code), period, text);
    assert_eq!(flaw_in(&lasker, 1, &format!("g == {LASKER}")), None);
    assert_eq!(flaw_in(&hexadecimal_3f, 6, "g == 3 * n + r % 3"), None);
    let (splits, even) = (Code { two: taking(0, 0), ..Code::default() }, "g == (n % 2 == 0 < n)");
    assert_eq!(flaw_in(&splits, 1, even), None);
    assert_eq!(flaw_in(&Code { unequal: true, ..splits }, 1, even), Some(Outcomes));
}

#[test]
fn what_the_argument_cannot_carry_is_refused() {
    assert!(lasker().valued(0, &graph("g == n")).is_err());
    assert!(lasker().valued(1, &graph("g == r")).is_err());
    assert!(lasker().valued(2, &of_heap("x == n")).is_err());
    assert!(lasker().valued(2, &Term::from(Var::Now(3))).is_err());
    assert!(lasker().valued(1, &graph("g == n // (n != 9)")).is_err());
    assert!(HeapGame { misere: true, ..lasker() }.valued(1, &graph("g == n")).is_err());
    let into = |parts| rules(vec![piece("0", &vec![None; parts])]).valued(1, &graph("g == 0"));
    assert!(into(8).is_ok() && into(9).is_err());
}

#[test]
fn a_claim_about_several_heaps_has_to_add_their_values() {
    let (game, each) = (game("lasker"), LASKER.replace('n', "h"));
    let no_rays: FindRays =
        |ground, _| RayGuess { rays: vec![], are_rays: vec![false; ground.moves.len()] };
    let verdict =
        |stated: Proposition| SumOfHeaps::of(&stated, no_rays).unwrap().map(|it| flaw(&it));
    let any = |claim: String| Proposition::for_any_heaps(&game, &claim).unwrap();
    let two = |claim: String| Proposition::new(&game, 2, &claim).unwrap();
    let xor = format!("xor({each} for h in heaps)");
    for claim in [format!("grundy == {xor}"), format!("{xor} == 0"), format!("0 == {xor}")] {
        assert_eq!(verdict(any(claim.clone()).given("1").unwrap()), Some(None));
        assert_eq!(verdict(two(claim)), Some(None));
    }
    let far = format!("grundy == {xor} + (min(heaps) > 1000)");
    assert_eq!(verdict(two(far.clone())), Some(Some(Claim)));
    assert_eq!(verdict(two(far.clone()).given("a < 1000").unwrap()), Some(None));
    // Each of these is right about one heap, and says more about several.
    for claim in [
        far,
        "xor(h for h in heaps) == 0".into(),
        "xor(h + 1 for h in range(3)) == 0".into(),
        format!("{xor} == 1"),
        format!("1 == {xor}"),
        format!("{xor} >= 0"),
        format!("sum({each} for h in heaps) == 0"),
        format!("xor({each} * len(heaps) for h in heaps) == 0"),
        format!("xor({each} for h in heaps if h == max(heaps)) == 0"),
        format!("xor({each} for h in heaps if h == heaps[0]) == 0"),
    ] {
        assert_eq!(verdict(any(claim.clone())), None, "{claim}");
    }
    assert_eq!(verdict(any(format!("{xor} == 0")).given("1 // (len(heaps) != 3)").unwrap()), None);
    assert_eq!(verdict(any(format!("{xor} == 0")).given("0").unwrap()), None);
}
