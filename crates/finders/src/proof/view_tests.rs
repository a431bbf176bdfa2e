//! Learning and proving in other views than the plain one.

use std::ops::ControlFlow;

use super::digit_tests::agrees;
use super::outcomes::Outcomes;
use super::views::{self, Survey, View};
use super::*;
use bouton_engines::plan::effort::QUICK;
use bouton_kernel::Scope;
use bouton_kernel::automata::Order::{HighestFirst, LowestFirst};
use bouton_kernel::logic::Coding;
use bouton_rules::budget::within_limits;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::term::{Slots, Term};
use bouton_rules::testing::{self, Plain, RandomRules, budget, game, random_game, share};
use bouton_rules::{Numeration, Position};

const EXACT: &str = "heaps any; move any x, y: x' < x and y' < y";
const ONE_OR_ALL: &str = "heaps any; move any x: x' == x - 1; \
    move all(heaps'[i] == max(heaps[i] - 1, 0) for i in range(len(heaps)))";

#[test]
fn random_games_learnt_in_every_view_agree_with_the_plain_search() {
    let (mut learnt, coding) = ([0; 6], Coding::default);
    for seed in 0..150 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: false, splits: false });
        let kind = seed.to_usize() % 6;
        let (order, in_gaps) =
            [(HighestFirst, false), (LowestFirst, true), (HighestFirst, true)][kind % 3];
        let numeration = if kind < 3 { Numeration::BINARY } else { Numeration::FIBONACCI };
        // Gaps are tried where the heaps are not alike, too. Nothing wrong may come of it.
        let view = View { numeration, coding: coding(), order, in_gaps };
        let found =
            Seeker::new(Scope::new(&game, heaps)).in_view(&view, 15_000_000, &share(20_000_000));
        match within_limits(found) {
            Ok(None) => {}
            Ok(Some(solution)) => {
                learnt[kind] += usize::from(heaps > 1 || !in_gaps);
                agrees(&solution, &game, &testing::positions(&game, heaps, [0, 25, 6, 3][heaps]));
            }
            Err(error) => {
                let plain = Seeker::new(Scope::new(&game, heaps)).learn(0, &budget());
                assert_eq!(plain.unwrap_err(), error, "{}", game.rules());
            }
        }
    }
    assert!(learnt.iter().all(|&count| count >= 2), "{learnt:?}");
}

/// Solutions of random games, or of their sums with a Nim heap, that read the highest digit first.
fn solved_from_the_top(with_nim_heap: bool) -> Vec<(Game, usize, Solution)> {
    let solved = (0..if with_nim_heap { 80 } else { 120 }).filter_map(|seed| {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: false, splits: false });
        let played = if with_nim_heap { game.with_nim_heap().ok()? } else { game.clone() };
        let others = [Numeration::FIBONACCI, Numeration::base(3), Numeration::BRONZE];
        let numeration = others.get(seed.to_usize() % 6).copied().unwrap_or_default();
        let scope = Scope { order: HighestFirst, ..Scope::new(&played, heaps) };
        let solution =
            Seeker::new(scope.in_digits(numeration)).learn(8_000_000, &share(12_000_000));
        let solution = solution.ok()?;
        let is_from_top = solution.lost_in_scope(&budget()).unwrap().order() == HighestFirst;
        is_from_top.then_some((game, heaps, solution))
    });
    solved.collect()
}

#[test]
fn every_use_of_an_automaton_from_the_top_agrees_with_the_plain_search() {
    let (solved, mut random) = (solved_from_the_top(false), fastrand::Rng::with_seed(2));
    assert!(solved.len() >= 25, "only {} games were learnt", solved.len());
    for (game, heaps, solution) in solved {
        let (side, rules, mut plain) = ([0, 25, 9, 4][heaps], game.rules(), Plain::new(&game));
        let mut positions = testing::positions(&game, heaps, side);
        agrees(&solution, &game, &positions);

        // The automaton that is shown.
        let (shown, digits) = (solution.automaton(&budget()).unwrap().0, solution.numeration());
        for position in &positions {
            let codes = Vec::from_iter(position.heaps.iter().map(|heap| digits.encode(heap)));
            let accepts = shown.accepts(12, |track| &codes[track as usize]);
            assert_eq!(accepts, plain.is_lost(position), "{position} in\n{rules}");
        }

        // The smallest counterexample.
        let value = |term: &Term, at: &Position| {
            term.evaluate(&mut Slots { now: at.coordinates(), ..Slots::default() }).unwrap()
        };
        let total = |position: &Position| position.heaps.iter().sum::<Int>();
        let claim = game.claim("sum(heaps) % 3 == 0", heaps).unwrap().term;
        let wrong = positions.iter().filter(|it| value(&claim, it).is_zero() == plain.is_lost(it));
        let found = solution.counterexample(&claim, &budget()).unwrap();
        let is_near = |it: &Position| total(it) <= side.into();
        let expected = wrong.min_by_key(|it| total(it)).cloned();
        assert_eq!(found.filter(is_near), expected.filter(is_near), "{rules}");

        // The list, the count and a total of a table.
        let mut range = |_| (random.u64(..3).into(), random.u64(side - 2..=side).into());
        let (ranges, sorted): (Vec<(Int, Int)>, _) =
            ((0..heaps).map(&mut range).collect(), random.bool());
        let given = game.claim("sum(heaps) % 5 != 1", heaps).unwrap().term;
        let set = LostSet::of(solution, &ranges, (&given, sorted), &budget()).unwrap();
        positions.retain(|it| {
            it.heaps.iter().zip(&ranges).all(|(heap, (low, high))| (low..=high).contains(&heap))
                && (!sorted || it.heaps.is_sorted())
                && value(&given, it).is_one()
                && plain.is_lost(it)
        });
        let mut listed = Vec::new();
        let mut note = |row: &[u64]| {
            listed.push(Vec::from_iter(row.iter().copied().map(Int::from)));
            ControlFlow::Continue(())
        };
        set.each(&budget(), &mut note).unwrap();
        assert_eq!(listed, Vec::from_iter(positions.iter().map(|it| it.heaps.clone())), "{rules}");
        for summand in ["1", "heaps[0] * max(heaps) + sum(heaps) // 2"] {
            let term = game.quantity(summand, heaps).unwrap();
            let expected = positions.iter().map(|it| value(&term, it)).sum();
            assert_eq!(set.total(&term, &budget()), Ok(expected), "{summand} in\n{rules}");
        }
    }
}

#[test]
fn values_from_the_top_agree_with_the_plain_search() {
    let solved = solved_from_the_top(true);
    assert!(solved.len() >= 5, "only {} games were learnt", solved.len());
    for (game, heaps, solution) in solved {
        let mut plain = Plain::new(&game);
        for position in testing::positions(&game, heaps, [0, 25, 6, 3][heaps]) {
            let point = position.coordinates();
            let expected = Some(plain.value(&position).into());
            assert_eq!(solution.value(&point, &budget()), Ok(expected), "{}", game.rules());
        }
    }
}

#[test]
fn the_table_suggests_the_end_to_read_from_and_the_gaps() {
    for (rules, heaps, order, in_gaps) in
        [(EXACT, 5, HighestFirst, false), (ONE_OR_ALL, 4, LowestFirst, true)]
    {
        let game = game(rules);
        let scope = Scope::new(&game, heaps);
        let view = views::likeliest(&scope, &budget()).unwrap().unwrap();
        assert_eq!((view.order, view.in_gaps), (order, in_gaps), "{rules}");
        let solution = Seeker::new(scope).in_view(&view, QUICK, &budget()).unwrap();
        assert!(agrees(&solution, &game, &testing::positions(&game, heaps, 3)) > 30);
    }
}

#[test]
fn a_table_with_a_plain_pattern_suggests_nothing_else() {
    let scope = Scope::new(&game("heaps any; move any x: x' < x"), 3);
    assert_eq!(views::likeliest(&scope, &budget()), Ok(None));
}

#[test]
fn a_survey_is_made_again_only_if_it_was_cut_short() {
    let (scope, mut survey) = (Scope::new(&game(ONE_OR_ALL), 3), Survey::default());
    let outcomes = &mut Outcomes::new(&scope.game, 3);
    let [(brief, _), (whole, views), again] =
        [share(5_000_000), budget(), budget()].map(|budget| {
            within_limits(survey.renew(&scope, outcomes, QUICK, &budget)).unwrap();
            (budget.spent(), survey.views.clone())
        });
    assert!(whole > brief && !views.is_empty(), "{brief} and {whole} steps, for {views:?}");
    assert_eq!(again, (0, views));
}
