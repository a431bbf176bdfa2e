use std::ops::ControlFlow;

use fastrand::Rng;

use super::Reduction;
use bouton_kernel::shape::ranges;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::testing::{Plain, game, positions_with_any_tokens, reworded};
use bouton_rules::{Basis, Game, Natural, Outcome, Result};
use bouton_solver::Solver;
use bouton_solver::table::Table;

pub(crate) struct Theorems;

impl Engine for Theorems {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        super::solve(question, budget)
    }

    fn bytes_held(&self) -> u64 {
        0
    }
}

/// Compares with the plain search for each (heaps, max), and requires that the theorem was used.
fn holds(game: &Game, boxes: &[(usize, u64)]) {
    let mut plain = Plain::new(game);
    for &(heaps, max) in boxes {
        let positions = positions_with_any_tokens(game, heaps, max);
        let used = positions.iter().filter(|position| plain.check(&mut Theorems, position)).count();
        assert!(used * 3 > positions.len(), "{game:?} on {heaps} heaps");
    }
}

#[test]
fn nim_normal_and_misere() {
    holds(&game("nim"), &[(1, 9), (2, 9), (3, 8), (5, 3)]);
    holds(&game("nim").with_misere(), &[(1, 9), (2, 9), (3, 8), (5, 3)]);
    holds(&game("nim-pass"), &[(3, 4)]);
    holds(&game("nim-pass").with_misere(), &[(3, 4)]);
}

#[test]
fn nim2_in_every_state_of_the_special_moves() {
    holds(&game("nim2"), &[(1, 5), (2, 9), (3, 6), (4, 3), (5, 2)]);
    holds(&game("nim2-reduced"), &[(3, 10), (4, 8), (5, 2)]);
}

#[test]
fn the_reduction_of_nim2_agrees_with_its_literal_rules() {
    let game = game("nim2");
    let (mut plain, mut solver) = (Plain::new(&game), Solver::new(&game).with_max_moves(10_000));
    for (heaps, max) in [(3, 7), (4, 5), (5, 3)] {
        for position in positions_with_any_tokens(&game, heaps, max) {
            let answer = solver.solve(&position).unwrap();
            assert!(answer.lists_all_moves(), "{position:?}");
            plain.compare(&position, None, &answer.finding);
        }
    }
}

#[test]
fn the_table_of_nim2_through_its_reduction_is_that_of_its_literal_rules() {
    let sizes = [(1, 3), (2, 4), (3, 0), (3, 9), (4, 9), (5, 4)];
    for (order, (heaps, max)) in
        ["any", "row"].into_iter().flat_map(|it| sizes.map(|size| (it, size)))
    {
        let rules =
            game("nim2").rules().replace(';', ",").replace("heaps any", &format!("heaps {order}"));
        // A move from far outside the table makes it another game.
        let games = [
            game(&rules),
            game(&format!("{rules}move any x: x == 999 and x' == 1000 spend special")),
        ];
        assert_eq!(
            games.each_ref().map(|it| Reduction::of_all_starts(it, heaps).is_some()),
            [true, false]
        );
        let [reduced, literal] = games.each_ref().map(|game| {
            let (table, mut rows) = (Table::new(game, heaps, max).unwrap(), Vec::new());
            let keep = |row: &[u64]| {
                rows.push(row.to_vec());
                ControlFlow::Continue(())
            };
            table.for_each_lost(keep).unwrap();
            (table.count().unwrap(), rows)
        });
        assert_eq!(reduced, literal);
    }
}

#[test]
fn welter() {
    holds(&game("nim3"), &[(1, 9), (2, 17), (3, 12), (4, 8), (5, 6)]);
    let (game, mut rng) = (game("nim3"), Rng::with_seed(3));
    let mut plain = Plain::new(&game);
    for heaps in (5..10).cycle().take(60) {
        let mut sizes: Vec<u64> = (0..12).collect();
        rng.shuffle(&mut sizes);
        assert!(plain.check(&mut Theorems, &game.position(sizes[..heaps].to_vec()).unwrap()));
    }
}

#[test]
fn the_classics() {
    holds(&game("wythoff"), &[(2, 22)]);
    holds(&game("staircase"), &[(1, 5), (2, 6), (3, 4), (5, 2)]);
    holds(&game("antonim"), &[(1, 5), (2, 9), (3, 12), (4, 4)]);
    for (most, heaps, max) in [(1, 3, 4), (2, 2, 5), (2, 3, 5), (2, 4, 3), (3, 4, 2), (9, 2, 3)] {
        holds(&game(&format!("moore:{most}")), &[(heaps, max)]);
    }
    holds(&game("fibonacci"), &[(1, 22)]);
    for limit in [0, 1, 2, 4, 30] {
        holds(&game("fibonacci").with_state("limit", limit.into()).unwrap(), &[(1, 14)]);
    }
}

/// Sizes of several words, some sharing their low bits.
fn huge_heaps(rng: &mut Rng, count: usize) -> Vec<Natural> {
    let low = Int::from(rng.u128(..));
    let mut size = |_| {
        (Int::from(rng.u128(..)) << rng.usize(..200))
            ^ if rng.bool() { low.clone() } else { Int::ZERO }
    };
    (0..count).map(|heap| Natural(size(heap))).collect()
}

#[test]
fn welters_function_is_the_xor_of_all_heaps_and_mates() {
    let (game, mut rng) = (game("nim3"), Rng::with_seed(5));
    for count in 1..40 {
        let position = game.position(huge_heaps(&mut rng, count)).unwrap();
        let mut value = Int::ZERO;
        for (index, a) in position.heaps.iter().enumerate() {
            value ^= a;
            position.heaps[..index].iter().for_each(|b| value ^= (a ^ b) ^ ((a ^ b) - Int::ONE));
        }
        assert_eq!(Solver::new(&game).solve(&position).unwrap().grundy(), Some(Natural(value)));
    }
}

#[test]
fn moves_on_huge_heaps_are_legal_and_leave_a_loss() {
    let mut rng = Rng::with_seed(7);
    for (name, heaps) in [
        ("nim", 9),
        ("nim2", 3),
        ("nim3", 9),
        ("wythoff", 2),
        ("moore:3", 7),
        ("staircase", 5),
        ("fibonacci", 1),
        ("antonim", 3),
    ] {
        let game = game(name);
        let mut solver = Solver::new(&game);
        for _ in 0..10 {
            let position = game.position(huge_heaps(&mut rng, heaps)).unwrap();
            let answer = solver.solve(&position).unwrap();
            assert_eq!(
                (answer.outcome(), answer.basis()),
                (Outcome::Win, Basis::Theorem),
                "{name}"
            );
            assert!(!answer.winning_moves().is_empty());
            for found in answer.winning_moves() {
                let attempt = found
                    .changes()
                    .iter()
                    .fold(bouton_solver::play::Attempt::default(), |attempt, change| {
                        attempt.leave(change.heap, change.to.clone())
                    });
                assert_eq!(
                    attempt.check(&position, &bouton_rules::Limits::default()).unwrap(),
                    *found
                );
                assert_eq!(
                    solver.solve(&position.after(found)).unwrap().outcome(),
                    Outcome::Loss,
                    "{name}"
                );
            }
        }
    }
}

/// Positions from the math-fun list's thread on Gale's Nim (2004), with its three slips corrected.
#[test]
fn published_nim2_positions() {
    let game = game("nim2");
    let outcome = |heaps: &[u64]| {
        Solver::new(&game).solve(&game.position(heaps.to_vec()).unwrap()).unwrap().outcome()
    };
    for lost in
        [&[1, 1, 1][..], &[2, 3, 4], &[4, 6, 7], &[3, 1, 5, 6], &[0, 3, 5, 7], &[2, 4, 5, 9]]
    {
        assert_eq!(outcome(lost), Outcome::Loss, "{lost:?}");
    }
    for won in [[3, 4, 5, 6], [3, 4, 5, 7], [3, 4, 6, 8], [4, 5, 6, 9]] {
        assert_eq!(outcome(&won), Outcome::Win, "{won:?}");
    }
}

/// How a position of 1, 2, 3, … stones is known, if by a theorem.
fn method(game: &Game, heaps: usize) -> Option<String> {
    let position = game.position(1..=heaps as u64).unwrap();
    let question = Question { position: &position, max_moves: 1, target: None };
    super::solve(&question, &bouton_rules::testing::budget()).unwrap().map(|found| found.method)
}

/// More heaps than rules are ever compared on.
const MANY: usize = 150;

#[test]
fn theorems_hold_for_any_wording_on_any_number_of_heaps() {
    assert!(method(&reworded(&game("nim3"), 0), 20_000).is_some());
    for name in ["nim", "nim3", "moore", "moore:500", "staircase"] {
        let expected = method(&game(name), MANY);
        assert!(expected.is_some(), "{name}");
        for wording in (0..5).map(|seed| reworded(&game(name), seed)) {
            // Only one statement can be compared where it chooses hundreds of heaps.
            let is_bare = wording.setup.rules.moves.len() == 1 || name != "moore:500";
            assert!(!is_bare || method(&wording, MANY) == expected, "{}", wording.rules());
        }
    }
    for (name, wording) in [
        ("nim", "heaps row; move for i in range(len(heaps)): heaps'[i] < heaps[i]"),
        (
            "nim",
            "heaps any; require len(heaps) <= 5000 and sum(heaps) <= 10**9; move any x: x' < x",
        ),
        ("nim", "heaps any; token t each 0; move any x: x' < x; move any x: x' == x + 1 spend t"),
        ("nim3", "heaps any; move any x: x' < x and x' not in heaps"),
        ("nim3", "heaps row; require all(x != y for x, y in pairs(heaps)); move any x: x' < x"),
        ("nim3", "heaps any; move any x: x' < x and all(h != x' for h in heaps)"),
        ("moore", "heaps any; move any x: x' < x; move any x, y: x' < x and y' < y"),
        ("moore:3", "heaps any; move any x, y, z: x' <= x and y' <= y and z' <= z"),
        (
            "staircase",
            "heaps row; move for i in range(len(heaps)): heaps'[i] < heaps[i] \
             and (i == 0 or heaps'[i - 1] == heaps[i - 1] + heaps[i] - heaps'[i])",
        ),
        (
            "staircase",
            "heaps row; move heaps'[0] < heaps[0]; move for i in range(len(heaps) - 1): for k in \
             range(1, heaps[i + 1] + 1): heaps'[i] == heaps[i] + k and heaps'[i + 1] == heaps[i + \
             1] - k",
        ),
    ] {
        assert_eq!(method(&game(wording), MANY), method(&game(name), MANY), "{wording}");
        let mut plain = Plain::new(&game(wording));
        let all = positions_with_any_tokens(&game(wording), 3, 4);
        assert!(all.iter().filter(|it| plain.check(&mut Theorems, it)).count() >= 60, "{wording}");
    }
}

#[test]
fn a_theorem_is_refused_from_the_number_of_heaps_at_which_the_rules_differ() {
    let stairs = "heaps'[i] < heaps[i] and heaps'[i-1] + heaps'[i] == heaps[i-1] + heaps[i]";
    let stairs = format!(
        "heaps row; move heaps'[0] < heaps[0]; move for i in range(1, len(heaps)): {stairs}"
    );
    for (rules, first_unlike) in [
        ("heaps any; move any x: x' < x and (len(heaps) < 14 or x' > 0)", 14),
        ("heaps any; move any x: x' < x and (count(h > 0 for h in heaps) < 7 or x' > 0)", 7),
        ("heaps any; move any x: x' < x and (sum(h == 9 for h in heaps) <= 4 or x != 9)", 5),
        (
            "heaps any; move any x: x' < x; move any a, b, c, d, e: a - a' == 1 == e - e' and b \
             == c == d == 0",
            5,
        ),
        ("heaps any; move any x: x' < x; lost if count(h == 5 for h in heaps) > 5", 6),
        (
            "heaps any; move any x: x' < x and (x' != 7 or max(heaps) != 10**30 or min(heaps) != \
             0 or x != 8)",
            3,
        ),
        (
            "heaps any; move any x: x' < x and not (1 in heaps and 2 in heaps and 3 in heaps and \
             x == 4)",
            4,
        ),
        ("heaps any; move any x: x' < x and max(range(len(heaps))) < 5", 6),
        (
            "heaps row; move for i in range(len(heaps)): heaps'[i] < heaps[i] and count(range(i)) \
             < 3",
            5,
        ),
        ("heaps any; require count(h == 0 for h in heaps) < 6; move any x: x' < x", 6),
        ("heaps row; move for i in range(len(heaps)): heaps'[i] < heaps[i] and i != 12", 13),
        (&format!("{stairs} and i != 9"), 10),
        (&format!("{stairs} and (i < 8 or i > len(heaps) - 8)"), 16),
    ] {
        let game = game(rules);
        assert!(method(&game, first_unlike - 1).is_some(), "{rules}");
        for heaps in [first_unlike, MANY] {
            assert_eq!(method(&game, heaps), None, "{rules} on {heaps} heaps");
        }
    }
}

#[test]
fn nim2_is_found_among_other_tokens() {
    let rules = "heaps a, b, c; token idle shared; token t each 2; move any x: x' < x; \
        move any x, y: x' < x and y' < y spend t; move a' == a + 1 spend idle";
    let (game, mut used) = (game(rules), 0);
    let (mut plain, mut solver) = (Plain::new(&game), Solver::new(&game).with_max_moves(1000));
    for position in positions_with_any_tokens(&game, 3, 2) {
        let answer = solver.solve(&position).unwrap();
        plain.compare(&position, None, &answer.finding);
        used += usize::from(answer.basis() == Basis::Theorem);
    }
    assert_eq!(used, 4 * 27);
}

#[test]
fn maximum_nim_has_the_values_and_moves_of_the_definition() {
    type Most = fn(i64) -> i64;
    let bounds: [(&str, Most); 10] = [
        ("x - x' <= x // 2", |x| x / 2),
        ("x <= 2 * x' + 1", |x| (x + 1) / 2),
        ("7 * (x - x') <= x - 20", |x| (x - 20).div_euclid(7)),
        ("x - x' <= (2 * x + 31) // 3", |x| (2 * x + 31) / 3),
        ("x - x' <= min(x // 3, 11)", |x| (x / 3).min(11)),
        ("x - x' <= isqrt(x)", |x| x.isqrt()),
        ("(x' - x) ** 2 < x", |x| (x - 1).max(0).isqrt()),
        ("x - x' <= isqrt(x + 50)", |x| (x + 50).isqrt()),
        ("x - x' <= min(9, isqrt(x))", |x| x.isqrt().min(9)),
        ("any(k * k <= x and x' == x - k for k in range(x + 1))", |x| x.isqrt()),
    ];
    for (bound, most) in bounds {
        let game = game(&format!("heaps any; move any x: x' < x and {bound}"));
        holds(&game, &[(2, 9)]);
        let mut values: Vec<i64> = Vec::new();
        for heap in 0..if bound.contains("//") { 300 } else { 900 } {
            let lowest = heap - most(heap).clamp(0, heap);
            let options = &values[lowest.to_usize()..];
            let (value, wanted) = (
                (0..).find(|it| !options.contains(it)).unwrap(),
                heap * 7 % (most(heap).max(0) + 2),
            );
            let position = game.position([heap as u64]).unwrap();
            let question =
                Question { position: &position, max_moves: 9, target: Some(wanted.into()) };
            let found = super::solve(&question, &bouton_rules::testing::budget()).unwrap().unwrap();
            let left = found.moves.iter().map(|it| it.changes[0].to[0].0.clone());
            let expected = (lowest..heap).filter(|&left| values[left.to_usize()] == wanted);
            assert_eq!(found.value, Some(value.into()), "{bound} at {heap}");
            assert!(left.eq(expected.map(Int::from)), "{bound} at {heap}");
            values.push(value);
        }
    }
}

#[test]
fn maximum_nim_reaches_huge_heaps_in_few_steps() {
    let solve = |bound: &str, heaps: &[u64]| {
        let game = game(&format!("heaps any; move any x: 1 <= x - x' <= {bound}"));
        let mut solver =
            Solver::new(&game).with_limits(bouton_rules::Limits::default().with_work(1_000_000));
        let position = game.position(heaps.to_vec()).unwrap();
        let answer = solver.solve(&position).unwrap();
        assert!(!answer.winning_moves().is_empty());
        for found in answer.winning_moves() {
            assert_eq!(solver.outcome(&position.after(found)), Ok(Outcome::Loss), "{bound}");
        }
        answer.grundy().unwrap()
    };
    assert_eq!(solve("x // 2", &[1_000_000_000, 999_999_999]), 499_352_498.into());
    assert_eq!(solve("x // 3", &[1_000_000_000]), 222_222_222.into());
    assert_eq!(solve("isqrt(x)", &[10u64.pow(18)]), 1_000_000_000.into());
    for bound in ["x // 10", "isqrt(x)"] {
        solve(bound, &[999_999_999_123_456_789, 123_456_789_987_654_321]);
    }
}

#[test]
fn near_misses_are_not_taken_for_maximum_nim() {
    for condition in [
        "2 <= x - x' <= x // 2",
        "1 <= x - x' <= x // 2 and x != 10**12",
        "1 <= x - x' <= x // 2 or x - x' == 10**9",
        "1 <= x - x' <= 2 * isqrt(x)",
        "1 <= x - x' <= x // 2; misere",
        "1 <= x - x' <= x // 2; require all(h != 70 for h in heaps)",
    ] {
        assert_eq!(
            method(&game(&format!("heaps any; move any x: {condition}")), 2),
            None,
            "{condition}"
        );
    }
}

#[test]
fn a_range_is_recognised_once_for_all_its_parameters() {
    for (moves, heaps) in [
        ("heaps any; move any x: l <= x - x' <= r", 2),
        ("heaps row; move any x: x' < x and x - r <= x' and x >= l and x' <= x - l", 2),
        ("heaps n; move for k in range(l, r + 1): n' == n - k", 1),
        ("heaps n; misere; move l <= n - n' <= min(r, n)", 1),
        ("heaps a, b; move l <= a - a' <= r; move l < 2 * (b - b') < l * r + 4", 2),
        ("heaps any; move any x: x - x' == l + r", 1),
    ] {
        let rules = game(&format!("param l = 1; param r = 2; {moves}"));
        for (least, most) in [(0, 3), (1, 1), (2, 5), (3, 4)] {
            let game = rules.with_param("l", least).unwrap().with_param("r", most).unwrap();
            assert!(ranges(&game).is_some(), "{moves}");
            holds(&game, &[(heaps, if heaps == 1 { 25 } else { 10 })]);
        }
    }
}

#[test]
fn what_is_not_quite_a_range_is_left_to_other_engines() {
    for (moves, least) in [
        ("move any x: l <= x - x' <= r", -1),
        ("move any x: l - 2 <= x - x' <= r", 1),
        ("move any x: l <= x - x' <= r", 9),
        ("move any x: l <= x - x' <= r // (l - 1)", 1),
        ("move any x: l <= x - x' <= r and l > 1", 1),
        ("move any x: l <= x - x' <= r and x' > 0", 1),
        ("move any x: l <= x - x' <= r and x - x' != 2", 1),
        ("move any x: l <= x - x' <= r; lost if sum(heaps) == 3", 1),
        ("move any x: l <= x - x' <= r + len(heaps)", 1),
        ("move any x: x - x' in range(1, r, l)", 2),
    ] {
        let rules = game(&format!("param l = 1; param r = 5; heaps any; {moves}"));
        assert!(ranges(&rules.with_param("l", least).unwrap()).is_none(), "{moves}");
    }
}
