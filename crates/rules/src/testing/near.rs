//! Seeded rules that are one or two statements away from a game that has a shortcut.
//!
//! Rules drawn from nothing seldom come near a shortcut's condition. These keep it or break it by
//! a hair: in small positions only, with three heaps only, or where no move can tell.

use fastrand::Rng;

use super::game;
use crate::Game;

const MODELS: [&str; 16] = [
    "nim",
    "nim2",
    "subtract:1,2",
    "subtract:2,5",
    "subtract:3",
    "subtract:squares",
    "kayles",
    "lasker",
    "nim2",
    "nim3",
    "antonim",
    "moore",
    "staircase",
    "wythoff",
    "fibonacci",
    "heaps any; move any x: x' < x <= 2 * x'",
];

/// Each `#` becomes a number from 1 to 3.
const STATEMENTS: [&str; 28] = [
    // Most moves cannot break these.
    "require sum(heaps) <= # + 3",
    "require sum(heaps) <= 3 * # * len(heaps)",
    "require max(heaps) <= # + 1",
    "require min(heaps) <= #",
    "require count(h > # for h in heaps) <= 1",
    "require count(h > 0 for h in heaps) <= 2",
    "require any(h < # for h in heaps)",
    "require len(heaps) < 3 or max(heaps) <= #",
    // Most moves can break these.
    "require all(h != # for h in heaps)",
    "require count(h == # for h in heaps) == 0",
    "require count(h == # for h in heaps) <= 1",
    "require min(heaps) >= 1",
    "require sum(heaps) >= #",
    "require distinct(h for h in heaps if h > #)",
    "lost if sum(heaps) == 0",
    "lost if max(heaps) <= #",
    "lost if min(heaps) == 0",
    "lost if all(h == # for h in heaps)",
    "won if sum(heaps) == 0",
    "won if max(heaps) <= 1",
    "move any x: x == # + 2 and x' == 0",
    "move any x: x == # and x' == 0 and len(heaps) > 2",
    "move any x: x' == x - 1 and x == max(heaps)",
    "move any x, y: x == # and y == 1 and x' == 0 and y' == 0",
    "token extra shared; move any x: x' == x - # spend extra",
    "token extra each; move any x: x' == x - # spend extra",
    "state idle = #",
    "state idle = min(heaps)",
];

/// For the last statement of the model.
const GUARDS: [&str; 4] =
    ["sum(heaps) != # + 2", "max(heaps) > 0", "max(heaps) <= # + 3", "len(heaps) != 3"];

/// A game, and the number of heaps (1 to 3) to try it with. About a third are misère.
pub fn near_miss(seed: u64) -> (Game, usize) {
    let mut rng = Rng::with_seed(seed);
    let model = game(rng.choice(MODELS).unwrap());
    let mut rules = model.rules().trim_end().to_owned();
    if rng.usize(..5) == 0 && !rules.contains("spend") {
        rules += &format!(" and {}", rng.choice(GUARDS).unwrap());
    }
    if rng.usize(..5) == 0 {
        rules = rules.replace("heaps any", "heaps row");
    }
    // Only requirements may come twice: other statements declare names.
    for statements in [&STATEMENTS[..], &STATEMENTS[..14]].into_iter().take(1 + rng.usize(..4) / 3)
    {
        rules += &format!("\n{}", rng.choice(statements).unwrap().replace("; ", "\n"));
    }
    let lines = rules.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    let rules: String =
        lines.chars().map(|c| if c == '#' { rng.char('1'..='3') } else { c }).collect();
    let misere = if rng.usize(..3) == 0 { "\nmisere" } else { "" };
    let heaps = model.heap_count().unwrap_or([1, 2, 2, 3, 3, 3][rng.usize(..6)]);
    (game(&(rules + misere)), heaps)
}
