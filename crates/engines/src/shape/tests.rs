use std::ops::ControlFlow::Continue;

use super::allowance::has_allowance;
use super::divisors::DivisorMove;
use super::examine;
use super::steps::SameSteps;
use super::strips::StripRules;
use crate::tabulation::TableEngine;
use bouton_rules::engine::{Engine, Question};
use bouton_rules::testing::{
    Plain, RandomRules, budget, game, positions_with_any_tokens, random_game, reworded,
};
use bouton_rules::{Game, Position};
use bouton_solver::Solver;

fn has_the_plain_moves(game: &Game, original: &Game, heaps: usize, max: u64) {
    let (shape, mut plain) = (examine(game).shape(heaps).unwrap(), Plain::new(original));
    for position in positions_with_any_tokens(original, heaps, max) {
        let own = game.at(position.coordinates());
        let mut next = Vec::new();
        if position.ending().unwrap().is_none() {
            let visit = &mut |found| {
                next.push(position.after(&found));
                Ok(Continue(()))
            };
            let _ = shape.ground.visit_moves(&own, &budget(), &|_, _| true, visit).unwrap();
        }
        next.sort_by_key(|next| (next.heaps.clone(), next.extras.clone()));
        next.dedup();
        assert_eq!(next, plain.successors(&position), "{position:?}\n{}", game.rules());
    }
}

#[test]
fn random_games_keep_their_moves_in_any_wording() {
    for seed in 0..45 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        let wording = if seed % 3 == 0 { game.clone() } else { reworded(&game, seed) };
        has_the_plain_moves(&wording, &game, heaps, [8, 4, 2][heaps - 1]);
    }
}

#[test]
fn counters_are_removed_exactly() {
    for (statement, is_removed) in [
        ("for k in range(1, min(a, b) + 1): a' == a - k and b' == b - k", true),
        ("for k in range(1, a): a' == a - 2 * k and b' == b - 3 * k", true),
        ("for k in range(a, 0, -3): a' == a - k and b' == b or b' == b - k and a' == a", true),
        ("for k in range(1, a + 1): a' == a - k * k", true),
        ("for k in range(2, isqrt(b) + 1): a' == a - k * k", true),
        ("for k in range(1, a + 1): a % k == 0 and a' == a - k", true),
        ("a' < a and not any(a' == a - k for k in range(b) if k != 1)", true),
        ("a' < a and all(a' != b + k for k in range(a // 2))", true),
        ("for k in range(1, b): a' == a - k * k", false),
        ("for k in range(-b, a): a' == a - k * k and k < 1", false),
        ("for k in range(1, a): a' == a // k - 1", false),
    ] {
        let game = game(&format!("heaps a, b; move {statement}"));
        let rule = game.ground(2).unwrap().moves[0].clone();
        let counts = rule.condition.reads(|var| matches!(var, bouton_rules::term::Var::Local(_)));
        assert_eq!(!counts, is_removed, "{statement}");
        has_the_plain_moves(&game, &game, 2, 10);
    }
}

/// The answer, how it is known, and the counted work: by the solver, and by a table.
fn effort(position: &Position) -> [(Option<bool>, String, u64); 2] {
    let question = Question { position, max_moves: 0, target: None };
    [true, false].map(|by_solver| {
        let budget = budget();
        let (before, mut table) = (budget.work_left(), TableEngine::new(&position.game));
        table.skip_values();
        let found = match by_solver {
            true => Solver::new(&position.game).ask(&question, &budget).map(Some),
            false => table.solve(&question, &budget),
        };
        let (lost, method) = found.unwrap().map(|it| (it.lost, it.method)).unzip();
        (lost, method.unwrap_or_default(), before - budget.work_left())
    })
}

fn costs_the_same(original: &Game, wordings: impl IntoIterator<Item = Game>, heaps: &[u64]) {
    let effort = |game: &Game| effort(&game.position(heaps.to_vec()).unwrap());
    let efforts = effort(original);
    let each =
        |wording: Game| efforts.iter().zip(effort(&wording)).map(move |it| (it, wording.clone()));
    for ((expected, found), wording) in wordings.into_iter().flat_map(each) {
        assert_eq!((found.0, &found.1), (expected.0, &expected.1), "{}", wording.rules());
        // A statement that is written twice may be worked out twice.
        let most = expected.2 * 3 + 100_000;
        assert!(found.2 <= most, "{found:?} {expected:?}\n{}", wording.rules());
    }
}

#[test]
fn every_game_gets_the_same_engine_and_work_in_seeded_rewordings() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games");
    let examples = std::fs::read_dir(folder).unwrap().map(|file| {
        Game::from_rules(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap()
    });
    // Equal parts cancel only in plain wordings, and splits that depend on each other have no engine.
    // A statement that might have a fault keeps its wording.
    let has_engine = |game: &Game| {
        !game.setup.cancels_equal_parts()
            && examine(game).shape(game.heap_count().unwrap_or(2)).unwrap().faultless
            && (!game.setup.rules.splits() || examine(game).uniform().is_some())
    };
    let games: Vec<Game> = Game::catalogue().chain(examples).filter(has_engine).collect();
    assert!(games.len() >= 26);
    for game in games {
        let heaps = &[9, 5, 3, 2][..game.heap_count().unwrap_or(4)];
        let heaps =
            if game.setup.rules.states.is_empty() { heaps } else { &heaps[..heaps.len().min(2)] };
        costs_the_same(&game, (0..4).map(|seed| reworded(&game, seed)), heaps);
    }
}

#[test]
fn other_ways_of_putting_a_game_get_its_engine_and_work() {
    let any_set = "heaps any; move any 1..len(heaps) x: x' == x - 1";
    let divisor = "heaps any; move any x: x' < x and x % (x - x') == 0";
    for (original, wording, heaps) in [
        ("nim", "heaps any; move any x: x' <= x; lost if sum(heaps) == 0", &[9, 5, 7][..]),
        (
            "nim",
            "heaps any; move any x: x' < x and x' % 2 == 0; move any x: x' < x and x' & 1",
            &[9, 5, 7],
        ),
        ("nim", "heaps any; move any x: x' < x // 2; move any x: x // 2 <= x' < x", &[9, 5, 7]),
        ("nim", "heaps any; move any x, y: x' < x and y' == y", &[9, 5, 7]),
        (
            "nim",
            "heaps any; move sum(heaps') < sum(heaps) and count(heaps'[i] != heaps[i] for i in \
             range(len(heaps))) == 1",
            &[9, 5, 7],
        ),
        (
            "nim3",
            "heaps any; require distinct(heaps); move any x: x' < x and x' not in heaps",
            &[9, 5, 7],
        ),
        (
            "wythoff",
            "heaps a, b; move a' < a; move b' < b; move for k in range(1, min(a, b) + 1): a' == a \
             - k and b' == b - k",
            &[90, 50],
        ),
        (
            "wythoff",
            "heaps a, b; move a' <= a and b' <= b and (a' == a or b' == b or a - a' == b - b')",
            &[90, 50],
        ),
        (
            "wythoff",
            "heaps any; move any x: x' < x; move any x, y: x' < x and x - x' == y - y'",
            &[90, 50],
        ),
        (
            "nim2-reduced",
            "heaps a, b, c, d; require (a > 0) + (b != 0) + (c >= 1) + (0 < d) > 2; move any x: \
             x' < x",
            &[30, 20, 41, 9],
        ),
        (
            "nim2",
            "heaps row; token t each; move any x: x' < x; move any 2..2 x: x' < x spend t",
            &[30, 20, 41, 9],
        ),
        ("moore", "heaps any; move any x, y: x' <= x and y' <= y", &[9, 5, 7]),
        (
            "kayles",
            "heaps any; move any 1..1 x: x - x' in {1, 2}; split x into y, z: 0 < x - y - z < 3",
            &[90_000, 7],
        ),
        (
            "kayles",
            &format!("{}require max(heaps) <= 100000", game("kayles").rules()),
            &[90_000, 7],
        ),
        (
            "kayles",
            &format!("{}require sum(heaps) <= 100000", game("kayles").rules()),
            &[90_000, 7],
        ),
        (
            "subtract-square",
            "heaps any; move any x: any(x' == x - k * k for k in range(1, x + 1))",
            &[900, 7],
        ),
        (
            divisor,
            "heaps any; move any x: any(x % k == 0 and x' == x - k for k in range(1, x + 1))",
            &[900, 7],
        ),
        (
            any_set,
            "heaps any; move all(0 <= heaps[i] - heaps'[i] <= 1 for i in range(len(heaps)))",
            &[9, 5, 7, 8],
        ),
    ] {
        costs_the_same(&game(original), [game(wording)], heaps);
    }
}

#[test]
fn heaps_are_uniform_only_if_that_holds_for_every_number_of_them() {
    let split = "split x into y, z: y + z + 1 == x";
    for (rules, is_uniform) in [
        ("move for i in range(len(heaps)): heaps[i] - heaps'[i] in {1, 2}", true),
        ("require min(heaps) >= 2; move any x: x - x' == 1", true),
        ("move any x: x - x' == 1 and x in heaps", true),
        ("move any x: x - x' == 1 and count(h > 0 for h in heaps) < 6", false),
        ("move any x: x - x' == 1 and len(heaps) < 90", false),
        ("move any x: x - x' == 1 and sum(heaps) < 90", false),
        ("require len(heaps) <= 90; move any x: x - x' == 1", false),
        ("require count(h == 1 for h in heaps) < 4", false),
        ("require sum(heaps) <= 99 and max(heaps) <= 9; move any x: x == 0 and x' == 1", false),
        ("move any x, y, z: x - x' == 1", false),
    ] {
        let game = game(&format!("heaps any; {rules}; {split}"));
        assert_eq!(examine(&game).uniform().is_some(), is_uniform, "{rules}");
    }
}

#[test]
fn equal_parts_cancel_however_the_other_statements_are_worded() {
    let split = "split x into x // y heaps of y: x % y == 0";
    for (rules, cancel) in [
        ("require all(h >= 2 for h in heaps); move any x: x - x' == 1", true),
        ("require min(heaps) >= 2; move any x: x - x' == 1", true),
        ("require 3 not in heaps and not any(h == 5 for h in heaps)", true),
        ("require count(h == 3 for h in heaps) == 0", true),
        ("move for i in range(len(heaps)): heaps[i] - heaps'[i] in {1, 2}", true),
        ("move any 1..1 x: x - x' == 2", true),
        ("require max(heaps) >= 2", false),
        ("require count(h == 3 for h in heaps) <= 4", false),
        ("require sum(heaps) <= 99", false),
        ("require 99 // max(heaps) >= 0", false),
        ("move any 1..2 x: x - x' == 2", false),
        ("move any x: x - x' == 1 and x == max(heaps)", false),
    ] {
        let game = game(&format!("heaps any; {rules}; {split}"));
        assert_eq!(game.setup.cancels_equal_parts(), cancel, "{rules}");
        for heaps in [[8, 2], [4, 6], [7, 6]].into_iter().filter(|_| cancel) {
            let position = game.position(heaps).unwrap();
            let answer = Solver::new(&game).solve(&position).unwrap();
            let value = Plain::new(&game).value(&position);
            assert_eq!(answer.grundy(), Some(value.into()), "{rules} at {position}");
        }
    }
}

/// The recogniser accepts seeded rewordings of each game in `same`, and none of the `others`.
fn goes_by_meaning(recognises: impl Fn(&Game) -> bool, same: &[&str], others: &[&str]) {
    for (all, expected) in [(same, true), (others, false)] {
        for original in all.iter().map(|rules| game(rules)) {
            for wording in (0..8).map(|seed| reworded(&original, seed)).chain([original.clone()]) {
                assert_eq!(recognises(&wording), expected, "{}", wording.rules());
            }
        }
    }
}

#[test]
fn an_allowance_is_recognised_by_meaning() {
    let with = |bound: &str| {
        format!("heaps a, b;state s = 1;move any x: x' < x and s' == 2 * (x - x') and ({bound})")
    };
    let same = ["x - x' <= s", "x - x' <= max(s, 2)", "x - x' <= s or x' == 0"].map(with);
    let others = ["x - x' == s", "x - x' <= s and s != 7", "x - x' <= s % 9"].map(with);
    goes_by_meaning(
        |game| has_allowance(&examine(game).shape(2).unwrap().ground),
        &same.each_ref().map(String::as_str),
        &others.each_ref().map(String::as_str),
    );
    for game in same.iter().flat_map(|rules| [game(rules), game(rules).with_misere()]) {
        let (mut plain, mut table) = (Plain::new(&game), TableEngine::new(&game));
        table.skip_values();
        for position in positions_with_any_tokens(&game, 2, 4).iter().rev() {
            let found = table.solve(&Question { position, max_moves: 99, target: None }, &budget());
            plain.compare(position, None, &found.unwrap().unwrap());
        }
    }
}

#[test]
fn divisors_are_recognised_by_meaning() {
    goes_by_meaning(
        |game| {
            examine(game).independent_on(1).is_some_and(|it| DivisorMove::all_of(&it[0]).is_some())
        },
        &[
            "heaps any;move any x: x' < x and x % (x - x') == 0",
            "heaps any;move any x: x' < x and x % (x - x') < 1",
            "heaps any;move any x: 0 < x' < x and x % x' == 0",
        ],
        &[
            "heaps any;move any x: x' < x and x % (x - x') < 2",
            "heaps any;move any x: x' < x and (x' == 0 or x % x' == 0)",
        ],
    );
}

#[test]
fn strips_are_recognised_by_meaning() {
    goes_by_meaning(
        |game| {
            StripRules::of(game, 3, &game.position([1, 2, 3]).unwrap().extras).unwrap().is_some()
        },
        &["nim3", "nim-pass", "heaps row;move any x: x - x' == 1;move any x: x - x' > 1"],
        &["kayles", "heaps row;move any x: x' < x and x - x' != 90"],
    );
}

#[test]
fn steps_are_recognised_by_meaning() {
    let has_same_steps = |game: &Game| {
        let ground = &examine(game).shape(2).unwrap().ground;
        ground.moves.iter().all(|rule| SameSteps::of(ground, rule, &rule.condition).is_some())
    };
    goes_by_meaning(
        has_same_steps,
        &["subtract:1,3,4", "heaps a, b;move a' < a and b' < b and a - a' <= 3 and b - b' == 2"],
        &["heaps a, b;move a' < a and a - a' <= b"],
    );
}
