use bouton_rules::Game;
use bouton_rules::testing::{Plain, game, positions};

use crate::Solver;

#[test]
fn limits_of_size_hold_just_below_and_refuse_just_above() {
    let read = |condition: String| Game::from_rules(&format!("heaps a\nmove a' < {condition}"));
    let nested = |depth: usize| read(format!("{}a{}", "(".repeat(depth), ")".repeat(depth)));
    let chained = |length: usize| read(format!("a{}", " // 2".repeat(length)));
    let padded = |bytes: usize| read(format!("a{}", " ".repeat(bytes - 19)));
    for (below, above, message) in [
        (nested(64), nested(65), "nested more than 64"),
        (chained(255), chained(256), "more than 256 operators"),
        (padded(65_536), padded(65_537), "longer than 64 KiB"),
    ] {
        let game = below.unwrap();
        assert!(Solver::new(&game).solve(&game.position([3]).unwrap()).is_ok());
        assert!(above.unwrap_err().message().contains(message), "{message}");
    }
}

#[test]
fn the_examples_agree_with_the_plain_search() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games")).unwrap();
    let games: Vec<Game> = folder
        .map(|entry| {
            Game::from_rules(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap()
        })
        .collect();
    assert!(games.len() >= 5);
    for game in games {
        let (mut plain, mut solver) = (Plain::new(&game), Solver::new(&game).with_max_moves(1000));
        // Splits leave the plain search many more heaps.
        let heaps = if game.setup.rules.splits() { 1 } else { 3 };
        for position in positions(&game, game.heap_count().unwrap_or(heaps), 4) {
            plain.compare(&position, None, &solver.solve(&position).unwrap().finding);
        }
    }
}

#[test]
fn games_with_each_function_agree_with_the_plain_search() {
    for (rules, heaps, max) in [
        ("heaps any; move any x: 1 <= x - x' <= isqrt(x)", 2, 12),
        ("heaps any; move any x: x' < x and bit_count(x - x') == 1", 2, 12),
        ("heaps any; move any x: x - x' in {zeck_low(x), 2**trailing_zeros(x)}", 2, 12),
        ("heaps a, b; move a' < a and (a - a')**5 <= 3**b; move b - b' == bit_length(a)", 2, 7),
        ("heaps any; move any x: x' < x and x == sorted(heaps)[1]", 3, 4),
        ("heaps any; move any x: x' < x and sorted(heaps')[0] != 1", 3, 4),
        ("heaps any; move any x: x' < x and xor_mod(3, heaps') != 1", 3, 4),
        ("heaps any; move any x: x - x' == next((h for h in sorted(heaps) if h), 1)", 3, 4),
        (
            "heaps any; require all(sorted(heaps)[i] >= i for i in range(len(heaps))); \
             move any x: x' < x",
            3,
            4,
        ),
        (
            "heaps row; move for k in [next((i for i in range(len(heaps)) if heaps[i]), 0)]: \
             heaps'[k] < heaps[k]",
            3,
            3,
        ),
        (
            "heaps sorted, next; param isqrt = 2; move sum(sorted, next) > isqrt and next' < next",
            2,
            4,
        ),
    ] {
        let game = game(rules);
        let (mut plain, mut solver) = (Plain::new(&game), Solver::new(&game).with_max_moves(1000));
        for position in positions(&game, heaps, max) {
            plain.compare(&position, None, &solver.solve(&position).unwrap().finding);
        }
    }
}
