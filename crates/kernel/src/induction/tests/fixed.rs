use fastrand::Rng;

use super::flaw;
use crate::Purpose::{self, Claim, Closure, Ending, Meaning, Outcomes};
use crate::automata::{Automaton, Formula, Order, Value};
use crate::induction::MAX_COORDINATES;
use crate::induction::fixed::{Arena, Confirmation};
use crate::logic::{Coding, after, before};
use crate::{Argument, Proposition, Scope};
use bouton_rules::budget::within_limits;
use bouton_rules::ground::Descent::{self, *};
use bouton_rules::ground::Ranking;
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::testing::{Plain, RandomRules, budget, game, positions, random_game};
use bouton_rules::{Numeration, Position};

/// A claim and its certificate, with each set as a condition in the rule language.
#[derive(Clone, Debug)]
struct Case {
    rules: &'static str,
    given: &'static str,
    claim: &'static str,
    region: &'static str,
    ranking: Vec<Descent>,
    /// The claim itself, if there is none.
    lost: Option<&'static str>,
    known: Option<&'static str>,
    divisors: Vec<u64>,
    digits: Numeration,
}

fn case(rules: &'static str, claim: &'static str) -> Case {
    let (ranking, divisors, digits) = (vec![Tokens, Total], vec![], Numeration::BINARY);
    Case {
        rules,
        given: "1",
        claim,
        region: "1",
        ranking,
        lost: None,
        known: None,
        divisors,
        digits,
    }
}

impl Case {
    fn argument(&self) -> Argument<Confirmation> {
        let game = game(self.rules);
        let heaps = game.heap_count().unwrap();
        let stated = Proposition::new(&game, heaps, self.claim).unwrap().given(self.given).unwrap();
        let arena = Arena::of(&stated.scope, &Coding(self.divisors.clone()), self.digits).unwrap();
        let set = |text| {
            arena
                .translate(&stated.scope.game.claim(text, heaps).unwrap().term, "it")
                .unwrap()
                .meaning
        };
        let claim = arena.prediction(&stated.claim).unwrap();
        let lost = self.lost.map_or_else(|| claim.holds().clone(), set);
        let enclosure = arena.enclosed(&set(self.region), Ranking(self.ranking.clone())).unwrap();
        enclosure.classified(&lost, self.known.map(set).as_ref()).unwrap().agreeing(&claim)
    }

    #[track_caller]
    fn has(self, expected: Option<Purpose>) {
        assert_eq!(flaw(&self.argument()), expected, "{self:?}");
        let from_top = self.argument().in_order(Order::HighestFirst);
        assert_eq!(flaw(&from_top), expected, "{self:?}");
    }
}

const NIM: &str = "heaps a, b; move any x: x' < x";
const TWO: &str = "heaps n; move 1 <= n - n' <= 2";

#[test]
fn a_lost_set_that_is_wrong_once_is_rejected() {
    case(NIM, "a == b").has(None);
    case(NIM, "a == b and a != 10**9").has(Some(Outcomes));
    case(NIM, "a == b or a == 0 and b == 10**9").has(Some(Outcomes));
    // Each of these breaks only one half of the step.
    case(NIM, "1").has(Some(Outcomes));
    case(NIM, "0").has(Some(Outcomes));
    case(NIM, "grundy == a ^ b").has(Some(Ending));
    Case { ranking: vec![Sum(0..3)], ..case(NIM, "grundy == a ^ b") }.has(None);
}

#[test]
fn misere_play_and_endings_decide_the_last_positions() {
    let misere = "heaps n; misere; move 1 <= n - n' <= 2";
    case(misere, "n % 3 == 1").has(None);
    for wrong in ["n % 3 == 0", "0", "n == 1"] {
        case(misere, wrong).has(Some(Outcomes));
    }
    let endings = "heaps n; won if n == 1; lost if n <= 2; move n' == n - 1";
    case(endings, "n % 2 == 0").has(None);
    for wrong in ["n % 2 == 0 or n == 1", "n % 2 == 0 and n > 0"] {
        case(endings, wrong).has(Some(Outcomes));
    }
}

#[test]
fn an_illegal_position_is_no_refuge() {
    let rules = "heaps n; require n != 3; move n' == n - 1";
    case(rules, "n % 2 == 0").has(None);
    case(rules, "n in {0, 2} or n >= 3 and n % 2 == 1").has(Some(Outcomes));
}

#[test]
fn a_claim_has_to_be_what_is_shown_in_its_scope() {
    let shown = Case { lost: Some("n % 3 == 0"), ..case(TWO, "n % 3 == 0 and n != 3000") };
    shown.clone().has(Some(Claim));
    Case { given: "n < 3000", ..shown.clone() }.has(None);
    Case { claim: "n % 3 == 0 or n == 3001", ..shown }.has(Some(Claim));
    Case { region: "n < 3000", ..case(TWO, "n % 3 == 0") }.has(Some(Claim));
}

#[test]
fn a_region_that_play_leaves_is_rejected() {
    let late = Case { given: "n >= 100", region: "n >= 100", ..case(TWO, "n % 3 == 1") };
    late.clone().has(Some(Closure));
    Case { rules: "heaps n; lost if n == 100; won if n == 101; move 1 <= n - n' <= 2", ..late }
        .has(None);
}

#[test]
fn a_strategy_has_to_answer_every_move_from_its_family() {
    let family = Case { given: "a == b", known: Some("1"), ..case(NIM, "a == b") };
    family.clone().has(None);
    // No move joins two of these, but one leaves for a position of which nothing is known.
    let diagonal = Case { known: Some("a == b"), ..family };
    diagonal.clone().has(Some(Outcomes));
    let rules = "heaps a, b; move any x: x' < x; move a' < a and a - a' == b - b'";
    let wythoff = Case { rules, claim: "a == 0", ..diagonal };
    wythoff.clone().has(None);
    Case { known: Some("a == b < 1000"), ..wythoff.clone() }.has(Some(Claim));
    // What is called lost outside the known positions must not count.
    Case { given: "a == b > 0", known: Some("a == b > 0"), lost: Some("a == 0"), ..wythoff }
        .has(Some(Outcomes));
}

#[test]
fn a_fault_anywhere_in_play_is_found() {
    for rules in [
        "heaps n; move 1 <= n - n' <= 2 // (n != 5000)",
        "heaps n; move 1 <= n - n' <= 2; lost if 0 > 1 // (n != 5000)",
        "heaps n; move 1 <= n - n' <= 2; require 1 // (n != 5000) >= 0",
        "heaps n; move 1 <= n - n' <= 2; state s = 4999 - n",
    ] {
        case(rules, "n % 3 == 0").has(Some(Meaning));
        Case { given: "n < 5000", region: "n < 5000", ..case(rules, "n % 3 == 0") }.has(None);
    }
    case(TWO, "n % 3 == 0 and 1 // (n != 6000) >= 0").has(Some(Meaning));
    Case { given: "1 // (n != 5000)", ..case(TWO, "n % 3 == 0") }.has(Some(Meaning));
    // An ending comes before the moves, and before later endings.
    case(
        "heaps n; lost if n == 0; won if 1 // (n != 0) > 1; move n' == n - 1 // (n != 0)",
        "n % 2 == 0",
    )
    .has(None);
}

#[test]
fn tokens_counters_codes_and_other_digits_keep_their_meaning() {
    let pass = "heaps n; token t each; move n' == n - 1; move 1 spend t";
    let claim = "(n + mine(t) + theirs(t)) % 2 == 0 and mine(t) <= theirs(t) or n % 2 == 0 and \
        mine(t) < theirs(t)";
    Case {
        given: "mine(t) + theirs(t) == 0",
        region: "mine(t) + theirs(t) == 0",
        ..case(pass, claim)
    }
    .has(None);
    case("heaps n; token t shared; move n' == n - 1; move 1 spend t", "(n + mine(t)) % 2 == 0")
        .has(None);
    let between = "heaps a, b; state s = 0; token t shared; move a' == a - 1; move 1 spend t";
    case(between, "(a + mine(t)) % 2 == 0 and mine(t) <= 1").has(None);
    let counted = "heaps n; move for k in range(1, min(n, 2) + 1): n' == n - k";
    for (divisors, digits) in [
        (vec![3, 5], Numeration::BINARY),
        (vec![], Numeration::FIBONACCI),
        (vec![], Numeration::base(3)),
    ] {
        let written = Case { divisors, digits, ..case(counted, "n % 3 == 0") };
        written.clone().has(None);
        Case { claim: "n % 3 == 0 and n != 3000", ..written }.has(Some(Outcomes));
    }
}

#[test]
fn a_ranking_is_accepted_only_if_every_move_lowers_it() {
    let (spill, back) =
        ("heaps a, b; move a' < a and b' == b + 5", "heaps a, b; move b' < b and a' == a + 5");
    let (swap, rise) =
        ("heaps a, b; move a' == b and b' == a", "heaps n; require n <= 9; move n' == n + 1");
    let reset = "heaps n; state s = 0; move n' < n and s' == 7; move s' < s";
    let seesaw = "heaps a, b; move a' == a - 1 and b' == b + 1; move b' == b - 1 and a' == a + 1";
    let spent = "heaps n; token t each; move n' < n; move n' == n + 1 spend t";
    let share = "heaps a, b; move any x, y: x' < x and x' + y' == x + y and y' < x";
    let merge = "heaps a, b; move any x, y: x' == 0 < x and y' == x + y > x";
    let both = "heaps a, b; move a' + b' == a + b > 1 and min(a, b) > 0 and \
        (a' == 0 or max(a', b') < max(a, b))";
    for (rules, accepted, rejected) in [
        (
            share,
            vec![vec![Smaller], vec![Stones, Smaller]],
            vec![vec![Total], vec![Stones], vec![FromSmallest], vec![Filled, Smaller]],
        ),
        (merge, vec![vec![Filled], vec![FromSmallest]], vec![vec![Smaller], vec![Total, Filled]]),
        (both, vec![vec![Filled, Smaller]], vec![vec![Filled], vec![Smaller, FromSmallest]]),
        (
            NIM,
            vec![vec![Total], vec![Smaller], vec![FromFirst], vec![FromLast], vec![Sum(0..2)]],
            vec![vec![], vec![Tokens], vec![Sum(0..1)]],
        ),
        (
            spill,
            vec![vec![FromFirst], vec![Sum(0..1)]],
            vec![vec![Total], vec![Smaller], vec![FromLast], vec![Sum(1..2), Sum(0..1)]],
        ),
        (back, vec![vec![FromLast]], vec![vec![FromFirst], vec![Total, FromLast]]),
        (swap, vec![], vec![vec![Total], vec![Sum(0..2)], vec![FromFirst, FromLast]]),
        (swap, vec![], vec![vec![Stones, Filled, Smaller], vec![FromSmallest]]),
        (
            seesaw,
            vec![],
            vec![
                vec![Total],
                vec![Sum(0..1), Sum(1..2)],
                vec![Room(0, 99.into()), Room(1, 99.into())],
            ],
        ),
        (
            rise,
            vec![vec![Room(0, 9.into())], vec![Room(1, 0.into()), Room(0, 9.into())]],
            vec![vec![Room(0, 8.into())], vec![Room(1, 9.into())]],
        ),
        (TWO, vec![], vec![vec![Room(0, 9.into()), Total]]),
        (
            reset,
            vec![vec![Total, Sum(1..2)], vec![FromFirst, Sum(1..2)]],
            vec![vec![Total], vec![Smaller], vec![FromFirst], vec![Sum(1..2), Total]],
        ),
        (spent, vec![vec![Tokens, Total]], vec![vec![Total, Tokens], vec![Tokens]]),
    ] {
        let ends = |ranking: &Vec<Descent>| {
            let argument = Case { ranking: ranking.clone(), ..case(rules, "1") }.argument();
            argument.meets(Ending, &budget()).unwrap()
        };
        accepted.iter().for_each(|ranking| assert!(ends(ranking), "{rules}: {ranking:?}"));
        rejected.iter().for_each(|ranking| assert!(!ends(ranking), "{rules}: {ranking:?}"));
    }
}

#[test]
fn quick_implication_accepts_only_rankings_that_hold() {
    let merges = "heaps any; split x into y, z and any w: y + z == x + w and w' == 0 < w";
    for (rules, expected) in [
        ("lasker", Some(Total)),
        ("heaps a, b; require b >= 2; move a' == a - b + 1", Some(Total)),
        ("heaps a, b; move b' < b and a' == a + 5", Some(FromLast)),
        ("heaps a, b; move a' == b and b' == a", None),
        (merges, None),
    ] {
        assert_eq!(game(rules).ground(2).unwrap().descent(), expected, "{rules}");
    }
    let ends = |rules: &str| game(rules).ground(3).unwrap().ends();
    let share = "heaps any; move any x, y: x' < x and x' + y' == x + y and y' < x";
    let merge = "move any x, y: x' == 0 < x and y' == x + y > x";
    assert!(ends(share) && ends(&format!("heaps any; {merge}; split x into y, z: y + z < x")));
    assert!(!ends(&format!("{share}; {merge}")));
    assert!(!ends(&format!("heaps any; {merge}; split x into y, z: y + z == x")));
    // A split moves the heaps after it to other coordinates.
    let lasker = game("lasker").ground(2).unwrap();
    let split = lasker.moves.iter().find(|rule| rule.is_split()).unwrap().effect(2);
    assert_eq!(Ranking(vec![Sum(0..2), Total]).lowered(&split), Term::FALSE);
}

#[test]
fn an_arena_knows_its_size_its_codes_and_the_lines_of_its_faults() {
    let of = |rules, heaps| {
        Arena::of(&Scope::new(&game(rules), heaps), &Coding(vec![3]), Numeration::BINARY)
    };
    assert!(of("nim", MAX_COORDINATES).is_ok() && of("nim", MAX_COORDINATES + 1).is_err());
    let arena = of("heaps a, b; move a' < a // (b != 9)", 2).unwrap();
    let (point, codes) = ([7, 7].map(Int::from), [9, 7].map(Int::from));
    assert_eq!((arena.encode(&point), arena.decode(&codes)), (codes.into(), point.into()));
    assert_eq!(arena.play_hazards[0].place.as_ref().map(|place| place.line), Some(2));
}

#[test]
fn a_certificate_that_is_no_set_of_positions_is_refused() {
    let arena =
        Arena::of(&Scope::new(&game(NIM), 2), &Coding::default(), Numeration::BINARY).unwrap();
    let (all, ranking) = (Formula::Constant(true), || Ranking(vec![Total]));
    let (enclosure, stray) = (arena.enclosed(&all, ranking()).unwrap(), before(0).below(&after(0)));
    assert!(arena.enclosed(&stray, ranking()).is_err());
    assert!(enclosure.classified(&stray, None).is_err());
    assert!(enclosure.classified(&all, Some(&stray)).is_err());

    let check = |set: Automaton| {
        enclosure.classified(&Formula::Accepted(set.into()), None)?.check(&budget())
    };
    let equal = arena.automaton(&before(0).equals(&before(1)), &budget()).unwrap();
    assert!(check(equal.clone()).unwrap().is_ok());
    assert!(
        check(equal.renamed(|track| 2 - track)).is_err() && check(equal.renamed(|_| 0)).is_err()
    );
    assert!(check(equal.in_order(Order::HighestFirst, &budget()).unwrap()).unwrap().is_ok());
    for order in [Order::LowestFirst, Order::HighestFirst] {
        let counts_places = [(true, vec![1]), (false, vec![0])];
        let counts_places = Automaton::from_table(order, &[], &counts_places, &budget());
        assert!(check(counts_places.unwrap()).is_err());
    }
}

fn among<'a>(positions: impl IntoIterator<Item = &'a Position>) -> Formula {
    Formula::any(positions.into_iter().map(|position| {
        let coordinates = position.coordinates().into_iter().enumerate();
        Formula::all(coordinates.map(|(index, it)| before(index).equals(&Value::Constant(it))))
    }))
}

#[test]
fn only_the_outcomes_of_the_plain_search_are_accepted_for_random_games() {
    let (mut random, mut accepted) = (Rng::with_seed(23), 0);
    for seed in 0..40 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: false, splits: false });
        let (mut plain, mut reached) = (Plain::new(&game), positions(&game, heaps, 2));
        let mut visited = 0;
        while visited < reached.len() && reached.len() < 40 {
            let position = reached[visited].clone();
            for next in
                position.ending().unwrap().map_or_else(|| plain.successors(&position), |_| vec![])
            {
                reached.extend((!reached.contains(&next)).then_some(next));
            }
            visited += 1;
        }
        let scope = Scope::narrowed(&game, heaps, Some("max(heaps) <= 2")).unwrap();
        let arena =
            within_limits(Arena::of(&scope, &Coding::default(), Numeration::BINARY)).unwrap();
        let Some(arena) = arena.filter(|_| visited == reached.len() && visited > 0) else {
            continue;
        };
        let (region, states) =
            (among(&reached).named("region", ""), Sum(heaps..heaps + arena.states));
        let ranked =
            |it| arena.enclosed(&region, Ranking(vec![Tokens, it, states.clone()])).unwrap();
        let mut enclosures = [Total, FromFirst, FromLast].into_iter().map(ranked);
        let Some(enclosure) = enclosures.find(|it| it.meets(Ending, &budget()).unwrap()) else {
            continue;
        };
        let lost = among(reached.iter().filter(|it| plain.is_lost(it))).named("lost", "");
        assert_eq!(flaw(&enclosure.classified(&lost, None).unwrap()), None, "{}", game.rules());
        for _ in 0..3 {
            let flipped =
                Formula::choice(&among(random.choice(&reached)), !lost.clone(), lost.clone());
            let damaged = enclosure.classified(&flipped, None).unwrap();
            assert_eq!(flaw(&damaged), Some(Outcomes), "{}", game.rules());
        }
        accepted += 1;
    }
    assert!(accepted >= 15, "only {accepted} games were small enough");
}

#[test]
fn a_coding_cannot_hide_the_positions() {
    let stated = Proposition::new(&game(TWO), 1, "n == 5").unwrap();
    let accepts =
        |divisor| Arena::of(&stated.scope, &Coding(vec![divisor]), Numeration::BINARY).is_ok();
    assert_eq!([0, 1, 3, u64::MAX].map(accepts), [false, true, true, false]);
}
