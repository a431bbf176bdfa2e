//! Questions that one method answers at once must not wait for the others.

use crate::{Solver, Solvers};
use bouton_engines::plan::Solving;
use bouton_engines::sequence::Sequence;
use bouton_rules::engine::Question;
use bouton_rules::testing::{Plain, budget, game, share};
use bouton_rules::{Basis, Game, Limits, Natural, Outcome};

fn within(steps: u64) -> Limits {
    Limits::default().with_work(steps)
}

#[test]
fn a_search_or_an_automaton_does_not_wait_for_a_dear_table() {
    let bits = game("heaps x, a; move 1 <= x - x' <= a and x & (x - x') == x - x'");
    for (heaps, basis) in
        [([30_000, 20_000], Basis::Search), ([(1 << 30) - 1, 1 << 29], Basis::Proof)]
    {
        let position = &bits.position(heaps).unwrap();
        let question = Question { position, max_moves: 1, target: None };
        assert_eq!(Solver::new(&bits).ask(&question, &share(30_000_000)).unwrap().basis, basis);
    }
    let answer = Solver::new(&bits).solve(&bits.position([30_000, 20_000]).unwrap()).unwrap();
    assert_eq!((answer.grundy(), answer.winning_moves().len()), (Some(7.into()), 2));
}

#[test]
fn taking_turns_does_not_multiply_the_cost_of_a_learner_or_a_strip() {
    let long = ["3", "5", "7", "8"].map(|digit| digit.repeat(500).parse::<Natural>().unwrap());
    let strip = [31, 32, 10u64.pow(18), 10u64.pow(18) + 5].map(Natural::from);
    let distinct = game("heaps any; misere; require distinct(heaps); move any x: x' < x");
    let antonim = Game::named("antonim").unwrap();
    for (game, heaps, basis) in [(distinct, long, Basis::Proof), (antonim, strip, Basis::Period)] {
        let position = &game.position(heaps).unwrap();
        let question = Question { position, max_moves: 1, target: None };
        assert_eq!(Solver::new(&game).ask(&question, &share(90_000_000)).unwrap().basis, basis);
    }
}

#[test]
fn a_learner_that_one_question_has_begun_serves_the_next() {
    let game = game("heaps any; misere; require distinct(heaps); move any x: x' < x");
    let position = &game.position([3, 5, 7, 8].map(|digit| digit * 10u64.pow(18))).unwrap();
    let (mut solver, question) =
        (Solver::new(&game), Question { position, max_moves: 0, target: None });
    let mut learn = |steps| solver.attempt(Solving::Automaton, &question, &share(steps));
    assert!(!matches!(learn(25_000_000), Ok(Some(_))));
    assert_eq!(learn(40_000_000).unwrap().unwrap().basis, Basis::Proof);
}

#[test]
fn a_brief_try_for_one_position_rules_out_no_view_for_the_next() {
    let game = game("heaps any; require distinct(heaps); move any x: 1 <= x - x' <= 4");
    let mut solver = Solver::new(&game);
    let huge = [1_000_013_841_287_201u64, 1_000_096_889_010_407, 1_000_678_223_072_849];
    let bases = [[300, 400, 500], huge].map(|heaps| {
        let position = &game.position(heaps).unwrap();
        solver.ask(&Question { position, max_moves: 0, target: None }, &budget()).unwrap().basis
    });
    assert_eq!(bases[1], Basis::Proof);
}

#[test]
fn one_formula_serves_every_large_parameter() {
    let game = game("param k = 3; heaps n; move n - n' in {1, 2, k}");
    for k in [66, 67, 68] {
        let game = game.with_param("k", k).unwrap();
        let (mut plain, mut solver) = (Plain::new(&game), Solver::new(&game));
        for position in (0..150).map(|n| game.position([n]).unwrap()) {
            let question = Question { position: &position, max_moves: 9, target: None };
            let found = solver.attempt(Solving::Formula, &question, &budget()).unwrap().unwrap();
            plain.compare(&position, None, &found);
        }
    }
    let huge = game.with_param("k", 999_999_999).unwrap();
    let outcome = |n: u64| Solvers::new(within(1_000_000)).outcome(&huge.position([n]).unwrap());
    assert_eq!([999_999_999, 1_000_000_003].map(outcome), [Ok(Outcome::Win), Ok(Outcome::Loss)]);
}

#[test]
fn a_guarded_function_of_the_amount_is_tested_once_for_each_amount() {
    let game = game("heaps n; move n' < n and zeck_low(n - n') == n - n'");
    let mut sequence = Sequence::new(&game).unwrap();
    sequence.cover(1_000_000, &share(200_000_000)).unwrap();
    assert_eq!((0..=1_000_000).filter(|&heap| sequence.at(heap) == 0).count(), 165_110);
}

#[test]
fn single_heaps_with_compiled_moves_agree_with_the_plain_search() {
    for rules in [
        "heaps n; move n' < n and n' & n == n'; lost if n % 7 == 3",
        "heaps n; require n % 5 != 2; move n' == n // 2; move n' == n - 3; misere",
        "heaps n; move for k in range(1, n): n' == n - k * k * k and n % 4 != k",
        "heaps n; move n // 3 < n' < n and n' != n - 2",
        "heaps any; split x into y, z: y + z + 1 == x and y & z == 0",
    ] {
        let game = game(rules);
        let (mut plain, mut rows) = (Plain::new(&game), 0);
        let max = if rules.contains("split") { 22 } else { 200 };
        let mut sequence = Sequence::new(&game).unwrap();
        sequence.cover(200, &budget()).unwrap();
        for position in (0..=max).filter_map(|n| game.position([n]).ok()) {
            let heap = (&position.heaps[0]).try_into().unwrap();
            assert_eq!(sequence.at(heap), plain.value(&position), "{rules} at {heap}");
            rows += 1;
        }
        assert!(rows > 20);
    }
}

#[test]
fn a_test_of_the_quotient_is_made_once_for_each_divisor() {
    let game = game(include_str!("../../../../../examples/games/prime-power.game"));
    // It is Nim on the exponents: 8, 4, 2, 2 and five times 1.
    let position = game.position([26985313555200u64]).unwrap();
    let answer = Solver::new(&game).with_limits(within(1_000_000_000)).solve(&position).unwrap();
    assert_eq!((answer.grundy(), answer.winning_moves().len()), (Some(13.into()), 1));
}

#[test]
fn a_refusal_names_the_slow_statement() {
    for (statement, heap, reason) in [
        ("a' < a and (a * a' + b) % 1000003 == 0", 1_000_000_000, "trying each size"),
        (
            "a' < a and 5 % (a * a + 1) >= 0 and 7 % (a * b - 2 * a * b - 1) < 1",
            900_000,
            "guard each",
        ),
    ] {
        let game = game(&format!("heaps a, b; move b' == b - 1; move {statement}"));
        let mut solver = Solver::new(&game).with_limits(within(20_000_000));
        let error = solver.solve(&game.position([heap, heap]).unwrap()).unwrap_err();
        assert!(error.help().is_some_and(|help| help.contains(reason)), "{error}");
        assert_eq!(error.place().map(|place| place.line), Some(3));
    }
}
