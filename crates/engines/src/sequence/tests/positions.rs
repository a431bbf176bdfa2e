use super::*;
use bouton_rules::Basis;
use bouton_rules::engine::{Engine, Question};
use bouton_rules::testing::{RandomRules, positions, random_game};
use bouton_solver::Solver;

/// Whether the engine applied to every position that is not over.
fn check_all(game: &Game, heaps: usize, max: u64) -> bool {
    let (mut plain, mut engine) = (Plain::new(game), SequenceEngine::new(game));
    let open = positions(game, heaps, max).into_iter().filter(|it| it.ending().unwrap().is_none());
    open.filter(|position| !plain.check(&mut engine, position)).count() == 0
}

#[test]
fn random_codes_agree_with_the_plain_search() {
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..40 {
        let code = random_code(&mut random);
        let game = game(&rules_of(&code));
        let game = if round % 2 == 0 { game.with_misere() } else { game };
        let max = if code.splits() { 4 } else { 9 };
        assert!(check_all(&game, 1, 2 * max) && check_all(&game, 2, max), "{code:?}");
    }
}

#[test]
fn random_rules_agree_with_the_plain_search_wherever_the_engine_applies() {
    let applied = (0..500).filter(|&seed| {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        game.setup.extras() == 0 && check_all(&game, heaps, [9, 4, 2][heaps - 1])
    });
    assert!(applied.count() > 50);
}

#[test]
fn any_independent_heaps_are_solved() {
    for (rules, heaps, max) in [
        ("subtract:squares", 2, 12),
        ("subtract:primes", 1, 40),
        ("subtract:2..5", 2, 16),
        ("grundy", 2, 6),
        ("lasker", 2, 4),
        ("heaps any; move any x: x' < x and x - x' not in {2, 3}", 1, 90),
        ("heaps any; move any x: x' < x and x % (x - x') == 0", 2, 10),
        ("heaps any; require all(h % 4 != 2 for h in heaps); move any x: x' < x <= x' + 3", 2, 9),
        ("heaps any; split x into y, z: y + z == x and y > z + 1", 2, 6),
        ("heaps any; split x into a, b, c, d: a + b + c + d == x", 1, 7),
        ("heaps n; move 1 <= n - n' <= 2; lost if n % 5 == 4", 1, 20),
        ("heaps row; move for i in range(len(heaps)): 0 < heaps[i] - heaps'[i] <= 2", 3, 4),
    ] {
        assert!(check_all(&game(rules), heaps, max), "{rules}");
        assert!(check_all(&game(rules).with_misere(), heaps, max), "misère {rules}");
    }
    let unlike = "heaps a, b; require b != 3; move a - a' in {1, 4}; move b' < b <= 2 * b'";
    // An empty heap can grow here, so its value is 1.
    let rising = "heaps any; move any x: x == 0 and x' == 1 or x > 1 and 0 < x - x' < 3";
    for rules in [unlike, rising] {
        assert!(check_all(&game(rules), 2, 8), "{rules}");
        check_all(&game(rules).with_misere(), 2, 8);
    }
}

#[test]
fn heaps_that_depend_on_each_other_are_left_alone() {
    for rules in [
        "nim3",
        "wythoff",
        "heaps any; move any x: x' < x; lost if max(heaps) == 1",
        "heaps any; move any x: x' < x and x == max(heaps)",
        "heaps any; move any x: x' < x; split x into y, z: y + z == x and len(heaps) < 3",
        "heaps any; require len(heaps) < 4; split x into y, z: y + z == x",
    ] {
        let game = game(rules);
        let question =
            Question { position: &game.position([2u64, 5]).unwrap(), max_moves: 1, target: None };
        assert!(
            SequenceEngine::new(&game).solve(&question, &budget()).unwrap().is_none(),
            "{rules}"
        );
    }
}

/// Past the values that prove the period, moves are found in other ways than below them.
#[test]
fn a_period_lists_the_same_moves_as_the_values() {
    for name in ["kayles", "octal:4.3", "octal:0.3F", "octal:0.F1", "subtract:2,5..7", "lasker"] {
        let (mut by_period, mut by_values) = (sequence(name), sequence(name));
        by_period.explore(Some(400), &Limits::default()).unwrap();
        by_values.values =
            by_definition(by_values.code().unwrap(), false, 431).into_iter().collect();
        for (heap, value) in (420..431).flat_map(|heap| (0..9).map(move |value| (heap, value))) {
            let [a, b] = [&mut by_period, &mut by_values].map(|sequence| {
                let mut options = moves::Options::up_to(300);
                sequence.find_moves(&heap.into(), &value.into(), &mut options, &budget()).unwrap();
                options.found
            });
            assert_eq!(a, b, "{name}: {heap} to {value}");
        }
    }
}

#[test]
fn huge_heaps_get_legal_moves_to_lost_positions() {
    let all_but = "heaps any; move any x: x' < x and x - x' not in {2, 3, 7}";
    let falling = "heaps any; move any x: x - x' in {1, 2}; split x into y, z: x - y - z in {1, \
         2} and y >= z";
    for name in [
        "kayles",
        "octal:4.07",
        "octal:0.3F",
        "lasker",
        "subtract:3..99999999999",
        all_but,
        "heaps any; move any x: x' < x and (x - x') % 3 != 0",
        "heaps any; move any x: 0 < x - x' <= 2 + x % 2",
        falling,
    ] {
        let game = game(name);
        let (mut solver, rules) = (Solver::new(&game), sequence(name).rules);
        for offset in 0..12 {
            let huge = Natural(Int::from(10).pow(40) + offset);
            let position = game.position([huge, 9.into(), 5000.into()]).unwrap();
            let answer = solver.solve(&position).unwrap();
            assert_eq!(answer.basis(), Basis::Period);
            assert_eq!(answer.winning_moves().is_empty(), answer.grundy() == Some(0.into()));
            for played in answer.winning_moves() {
                let change = &played.changes()[0];
                let parts: Vec<Int> = change.to.iter().map(|part| part.0.clone()).collect();
                let mut slots = crate::shape::heap_rules::slots(change.from.0.clone(), parts);
                let mut fitting = rules.moves.iter().filter(|rule| rule.parts == change.to.len());
                assert!(
                    fitting.any(|rule| rule.condition.holds(&mut slots).unwrap()),
                    "{name}: {played}"
                );
                assert_eq!(solver.solve(&position.after(played)).unwrap().grundy(), Some(0.into()));
            }
        }
    }
}

#[test]
fn a_huge_heap_with_few_heaps_in_reach_needs_no_period() {
    let game = game("heaps any; move any x: x > 0 and x' == x // 2");
    let answer = Solver::new(&game).solve(&game.position([1u64 << 60, 1 << 59]).unwrap()).unwrap();
    // A heap of 61 binary digits lasts 61 moves.
    assert_eq!(answer.finding.heap_values, Some(vec![Int::ONE, Int::ZERO]));
}

/// The values are from the tests of Aaron Siegel's CGSuite.
#[test]
fn misere_kayles_has_the_known_values() {
    let game = game("kayles").with_misere();
    let mut solver = Solver::new(&game);
    let mut value =
        |heap: u64| solver.solve(&game.position([heap]).unwrap()).unwrap().misere_grundy();
    assert_eq!([11, 15, 17, 20].map(&mut value), [4, 5, 6, 0].map(|value| Some(value.into())));
    let too_large = game.position([500u64]).unwrap();
    let question = Question { position: &too_large, max_moves: 1, target: None };
    assert!(SequenceEngine::new(&game).solve(&question, &budget()).unwrap_err().is_limit());
}

#[test]
fn large_misere_heaps_agree_with_the_plain_search() {
    let game = game("subtract:1,3,4").with_misere();
    let (mut plain, mut engine) = (Plain::new(&game), SequenceEngine::new(&game));
    for heaps in [[150u64, 9], [3, 140], [1, 1], [130, 0]] {
        assert!(plain.check(&mut engine, &game.position(heaps).unwrap()));
    }
}
