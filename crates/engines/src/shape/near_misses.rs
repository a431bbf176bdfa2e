//! Each shortcut against the plain search, on rules where its condition only just holds or fails.
//!
//! A game that has a shortcut gets one or two *twists*. Some twists change nothing, some only cut
//! off positions that play never reaches, and some change a single move.

use fastrand::Rng;

use crate::quotient::{Quotient, QuotientEngine};
use crate::sequence::{Sequence, SequenceEngine};
use crate::strip::StripEngine;
use crate::theorem::Theorems;
use bouton_rules::engine::Engine;
use bouton_rules::testing::{Plain, budget, game, positions, positions_with_any_tokens};
use bouton_rules::{Game, Limits};

/// In all templates, each `#` is a number from 1 to 3.
const STATEMENTS: &[&str] = &[
    "misere",
    "require sum(heaps) <= # + 3",
    "require max(heaps) <= # + 1",
    "require len(heaps) <= # + 1",
    "require min(heaps) >= # - 1",
    "require all(h != # for h in heaps)",
    "require sum(heaps) % # == 0",
    "require count(h > # for h in heaps) <= #",
    "require count(h > 0 for h in heaps) >= #",
    "require sum(heaps) % 2 == 0; lost if sum(heaps) % 2 == 1",
    "lost if sum(heaps) < #",
    "lost if max(heaps) < #",
    "lost if count(h == 1 for h in heaps) > #",
    "won if sum(heaps) == 0",
    "won if max(heaps) == 0; misere",
    "won if max(heaps) < #",
    "won if sum(heaps) == 0 and count(h == 0 for h in heaps) != #",
    "move any x: x - x' == # and x' == #",
    "move any x, y: x - x' == 1 and y - y' == # - 1",
];

/// For the first move, whose heap is `x`.
const GUARDS: &[&str] = &[
    "x' >= # - 1",
    "x != # + 1",
    "x <= max(heaps)",
    "x + # > max(heaps)",
    "len(heaps) != #",
    "count(h == # for h in heaps) <= #",
    "(x' not in heaps or x' < #)",
];

/// Stands in a base game where a guard may go.
const GUARD: &str = "GUARD";

fn twisted(bases: &[&str], rng: &mut Rng) -> Game {
    let mut rules = rng.choice(bases).unwrap().to_string();
    for _ in 0..rng.usize(1..=2) {
        let statement = rng.choice(STATEMENTS).unwrap();
        if rng.u8(..4) == 0 {
            rules = rules.replace(GUARD, rng.choice(GUARDS).unwrap());
        } else if !(rules.contains("misere") && statement.contains("misere")) {
            rules = format!("{rules}; {statement}");
        }
    }
    let rules = rules.replace(GUARD, "True");
    game(&String::from_iter(rules.chars().map(|c| if c == '#' { rng.char('1'..='3') } else { c })))
}

/// `applies` compares a shortcut with the plain search. It must accept some games, but not all.
fn on_both_sides(bases: &[&str], games: u64, applies: impl Fn(&Game, &mut Plain) -> bool) {
    let accepts = |seed: &u64| {
        let game = twisted(bases, &mut Rng::with_seed(*seed));
        applies(&game, &mut Plain::new(&game))
    };
    let accepted = (0..games).filter(accepts).count() as u64;
    assert!((games / 8..games * 7 / 8).contains(&accepted), "{accepted} of {games}");
}

/// Whether the engine answers for the largest number of heaps.
fn answers(engine: &mut dyn Engine, game: &Game, plain: &mut Plain) -> bool {
    let boxes = match game.heap_count() {
        Some(count) => vec![(count, 6)],
        None => vec![(1, 7), (2, 4), (3, 3)],
    };
    let mut answered = 0;
    for (heaps, max) in boxes {
        let all = positions_with_any_tokens(game, heaps, max);
        answered = all.iter().filter(|position| plain.check(engine, position)).count();
    }
    answered > 0
}

const INDEPENDENT: &[&str] = &[
    "heaps any; move any x: x - x' == # and GUARD",
    "heaps any; move any x: x - x' in {1, # + 1} and GUARD",
    "heaps row; move any x: x' < x and (x - x') % 2 == # % 2 and GUARD",
    "heaps any; move any x: x - x' in {#, 2} and GUARD; split x into y, z: x - y - z == #",
    "heaps any; move any x: x == 1 and x' == 0 and GUARD; split x into y, z: x == y + z and y != z",
    "heaps a, b; move any x: x - x' == 2 and x % 3 != # and GUARD",
    "heaps a, b; move any x: 1 <= x - x' <= # and GUARD",
    "heaps a; move any x: 1 <= x - x' <= # and GUARD",
];

#[test]
fn independent_heaps() {
    on_both_sides(INDEPENDENT, 200, |game, plain| {
        answers(&mut SequenceEngine::new(game), game, plain)
    });
}

#[test]
fn an_ending_in_no_legal_position_stops_no_heap() {
    let game = game(
        "heaps a, b; require (a + b) % 2 == 0; lost if (a + b) % 2 == 1; move any x: x - x' == 2 \
         and x != 4",
    );
    assert!(answers(&mut SequenceEngine::new(&game), &game, &mut Plain::new(&game)));
}

#[test]
fn codes_and_their_periods() {
    on_both_sides(INDEPENDENT, 200, |game, plain| {
        let Ok(mut sequence) = Sequence::new(game) else { return false };
        sequence.cover(200, &budget()).unwrap();
        for position in positions(game, 1, if game.setup.rules.splits() { 8 } else { 60 }) {
            let value = sequence.value(&position.heaps()[0]);
            assert_eq!(value, Some(plain.value(&position).into()), "{position}: {}", game.rules());
        }
        sequence.period().is_some()
    });
}

#[test]
fn quotients_that_answer_positions() {
    on_both_sides(INDEPENDENT, 200, |game, plain| {
        let misere = game.with_misere();
        answers(&mut QuotientEngine::new(game), game, plain);
        answers(&mut QuotientEngine::new(&misere), &misere, &mut Plain::new(&misere))
    });
}

#[test]
fn quotients_that_are_shown() {
    on_both_sides(INDEPENDENT, 200, |game, _| {
        let Ok(found) = Quotient::of(game, Some(4), &Limits::default()) else { return false };
        let game = if game.last_move_may_lose() { game.clone() } else { game.with_misere() };
        let mut plain = Plain::new(&game);
        for position in positions(&game, game.heap_count().unwrap_or(3), 4) {
            let elements = position.heaps.iter().map(|heap| found.element_of(heap).unwrap());
            let product = elements.fold(0, |product, element| found.times(product, element));
            assert_eq!(found.is_lost(product), plain.is_lost(&position), "{}", game.rules());
        }
        true
    });
}

#[test]
fn theorems() {
    let bases = &[
        "heaps any; move any x: x' < x and GUARD",
        "heaps any; require distinct(heaps); move any x: x' < x and GUARD",
        "heaps any; require distinct(h for h in heaps if h > 0); move any x: x' < x and GUARD",
        "heaps any; move any 1..2 x: x' < x and GUARD",
        "heaps any; token t each; move any x: x' < x and GUARD; move any 2..2 x: x' < x spend t",
        "heaps a, b; move any x: x' < x and GUARD; move a' < a and a - a' == b - b'",
        "heaps any; move any x: 1 <= x - x' <= (x + #) // 2 and GUARD",
        "heaps any; param k = #; move any x: 1 <= x - x' <= k and GUARD",
    ];
    on_both_sides(bases, 160, |game, plain| answers(&mut Theorems, game, plain));
}

#[test]
fn strips() {
    let bases = &[
        "heaps any; move any x: x' < x and GUARD",
        "heaps row; require distinct(heaps); move any x: x' < x and GUARD",
        "heaps any; token t shared; move any x: x' < x and GUARD; move sum(heaps) >= # spend t",
        "heaps a, b; require a != b + # - 1; move any x: x' < x and GUARD",
    ];
    on_both_sides(bases, 120, |game, plain| answers(&mut StripEngine::new(game), game, plain));
}
