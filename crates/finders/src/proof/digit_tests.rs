//! The prover in digits other than binary.

use std::collections::BTreeSet;

use super::*;
use bouton_engines::members::completions;
use bouton_kernel::Scope;
use bouton_kernel::automata::Compiler;
use bouton_rules::budget::within_limits;
use bouton_rules::engine::{Engine, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length, square_root};
use bouton_rules::term::Slots;
use bouton_rules::testing::{self, Plain, RandomRules, budget, game, random_game};
use bouton_rules::{Numeration, Position};

const WYTHOFF: &str = "heaps a, b; move any x: x' < x; move a' < a and a - a' == b - b'";
const FRAENKEL: &str = include_str!("../../../../examples/games/fraenkel.game");
const MARK: &str = include_str!("../../../../examples/games/mark3.game");

fn reading(numeration: Numeration) -> Budget {
    Budget::new(&Limits::default().with_digits(numeration))
}

/// Compares the outcome and all winning moves of each position, and counts those.
pub(super) fn agrees(solution: &Solution, game: &Game, positions: &[Position]) -> usize {
    let mut plain = Plain::new(game);
    for position in positions {
        let point = position.coordinates();
        assert_eq!(solution.is_lost(&point), Some(plain.is_lost(position)), "{position:?}");
        if position.ending() == Ok(None) {
            let moves = solution.winning_moves(&point, 1000, &budget()).unwrap();
            let mut expected = plain.successors(position);
            expected.retain(|next| plain.is_lost(next));
            let results = |all: Vec<Position>| {
                BTreeSet::from_iter(all.into_iter().map(|mut next| {
                    next.heaps[..if game.is_interchangeable() { position.heaps.len() } else { 0 }]
                        .sort();
                    next.coordinates()
                }))
            };
            let found = moves.iter().map(|it| position.after(it)).collect();
            assert_eq!(results(found), results(expected), "{position:?}");
        }
    }
    positions.len()
}

#[test]
fn the_table_suggests_the_digits_in_which_a_game_is_proved() {
    for (rules, heaps, digits, side) in [
        (WYTHOFF.into(), 2, Numeration::FIBONACCI, 12),
        (format!("{WYTHOFF}; misere"), 2, Numeration::FIBONACCI, 12),
        (format!("{WYTHOFF}; lost if a + b <= 2"), 2, Numeration::FIBONACCI, 12),
        (FRAENKEL.into(), 2, Numeration::PELL, 8),
        ("fibonacci".into(), 1, Numeration::FIBONACCI, 15),
        (MARK.into(), 1, Numeration::base(3), 100),
    ] {
        let game = game(&rules);
        let likely = views::likely_digits(&Scope::new(&game, heaps), &budget()).unwrap();
        assert_eq!(likely, Some(digits), "{rules}");
        let solution = Seeker::new(Scope::new(&game, heaps))
            .learn(bouton_engines::plan::effort::QUICK, &reading(digits));
        let solution = solution.unwrap_or_else(|error| panic!("{rules}: {error}"));
        assert!(agrees(&solution, &game, &testing::positions(&game, heaps, side)) > 15);
    }
}

#[test]
fn random_games_learnt_in_other_digits_agree_with_the_plain_search() {
    let all = [Numeration::FIBONACCI, Numeration::base(3), Numeration::PELL];
    let (mut learnt, mut compared) = ([0; 3], 0);
    for seed in 0..60 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: false, splits: false });
        let budget = reading(all[seed.to_usize() % 3]).step(20_000_000, u64::MAX);
        match within_limits(Seeker::new(Scope::new(&game, heaps)).learn(15_000_000, &budget)) {
            Ok(None) => {}
            Ok(Some(solution)) => {
                learnt[seed.to_usize() % 3] += 1;
                let positions = testing::positions(&game, heaps, [0, 25, 6, 3][heaps]);
                compared += agrees(&solution, &game, &positions);
            }
            Err(error) => {
                let binary = Seeker::new(Scope::new(&game, heaps)).learn(0, &testing::budget());
                assert_eq!(binary.unwrap_err(), error, "{}", game.rules());
            }
        }
    }
    assert!(learnt.iter().all(|&count| count >= 2) && compared > 300, "{learnt:?}, {compared}");
}

fn verdict(rules: &str, claim: &str, given: &str) -> Verdict {
    let game = game(rules);
    let statement = Statement::new(&game, game.heap_count().unwrap(), claim).unwrap();
    statement.given(given).unwrap().prove(&Limits::default()).unwrap()
}

const GOLDEN: &str = "min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) // 2";

#[test]
fn claims_choose_the_digits_that_they_need() {
    let (fibonacci, pell) = (Numeration::FIBONACCI, Numeration::PELL);
    let expanded = "a == (b - a + isqrt(5*a*a - 10*a*b + 5*b*b)) // 2 if a <= b else \
        b == (a - b + isqrt((a - b) * (5*a - 5*b))) // 2";
    let root_two = "(a - b) % 2 == 0 and min(a, b) == isqrt((a - b)**2 // 2)";
    let lowest = "heaps n; move n > 0 and n' == n - zeck_low(n)";
    for (rules, claim, given, digits) in [
        (WYTHOFF, GOLDEN, "1", fibonacci),
        (WYTHOFF, expanded, "1", fibonacci),
        (FRAENKEL, root_two, "1", pell),
        ("fibonacci", "n == 0 or limit < zeck_low(n)", "1", fibonacci),
        ("fibonacci", "n == zeck_low(n)", "1", fibonacci),
        (lowest, "n in {0, 4}", "n < 6", fibonacci),
        (WYTHOFF, "a + b == 0", "b == 3 * a", fibonacci),
        ("heaps a, b; move any x: x' < x", "isqrt(4 * a * a) == 2 * b", "1", Numeration::BINARY),
    ] {
        match verdict(rules, claim, given) {
            Verdict::Proved(proof) if given == "b == 3 * a" => assert!(proof.is_extended()),
            Verdict::Proved(proof) => assert_eq!(proof.digits(), digits, "{claim}"),
            verdict => panic!("{claim}: {verdict:?}"),
        }
    }
}

#[test]
fn roots_agree_with_their_evaluation() {
    let game = game("heaps a, b; move a' < a");
    let mut random = fastrand::Rng::with_seed(14);
    for radicand in
        ["5*(a-7)**2", "20*a*a", "a*a//5", "2*(a+1)**2", "8*a*a//9", "13*a*a", "9*a*a//4"]
    {
        let term = game.claim(&format!("b == isqrt({radicand})"), 2).unwrap().term;
        let digits = bouton_kernel::logic::needed_digits(&term).unwrap_or_default();
        let formula = bouton_kernel::logic::faultless_formula(&term).unwrap();
        let graph = Compiler::reading(digits, &budget()).compile(&formula).unwrap();
        for a in (0..60).chain((0..20).map(|_| random.u64(..))).map(Int::from) {
            let code = digits.encode(&a);
            let found = completions(&graph, (bit_length(&code), |_| &code), &[2], 2, &budget());
            let [root] = &found.unwrap()[..] else { panic!("{radicand} at {a}") };
            let now = vec![a, digits.decode(&root[0])];
            assert_eq!(term.holds(&mut Slots { now, ..Slots::default() }), Ok(true), "{radicand}");
        }
    }
    for radicand in ["3*a*a", "5*a*a + 1", "5*a*b", "a", "-5*a*a", "5*a**4"] {
        let term = game.claim(&format!("b == isqrt({radicand})"), 2).unwrap().term;
        assert_eq!(bouton_kernel::logic::faultless_formula(&term), None, "{radicand}");
    }
}

#[test]
fn a_claim_that_is_wrong_once_is_refuted_there() {
    for (claim, smallest) in [
        (format!("{GOLDEN} and b - a != 10**15"), "1618033988749894 2618033988749894"),
        (format!("{GOLDEN} or a == b == 10**15"), "1000000000000000 1000000000000000"),
    ] {
        let Verdict::Refuted(wrong) = verdict(WYTHOFF, &claim, "1") else { panic!("{claim}") };
        assert_eq!((wrong.position().to_string(), wrong.is_smallest()), (smallest.into(), true));
    }
}

#[test]
fn heaps_of_a_thousand_digits_are_solved() {
    let (game, k) = (game(WYTHOFF), Int::from(10).pow(1000));
    let golden: Int = (&k + square_root(&(&k * &k * 5))) / 2;
    let mut engine = AutomatonEngine::new(&game);
    let position = &game.at(vec![&golden + 7, &golden + &k + 7]);
    let question = Question { position, max_moves: 3, target: None };
    let found = engine.solve(&question, &budget()).unwrap().unwrap();
    let lost = game.at(vec![golden.clone(), golden + k]);
    assert!(found.moves.iter().any(|winning| position.after(winning) == lost));
    assert_eq!(found.digits, Some(Numeration::FIBONACCI));
}
