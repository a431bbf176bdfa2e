//! The yardstick for every engine and theorem: a plain search, and random games to try them on.

mod expressions;
mod interpreter;
mod near;
mod plain;
mod random;
mod wording;

pub use expressions::{random_expression, upgraded_expression, value_as_written};
pub use near::near_miss;
pub use plain::Plain;
pub use random::{RandomRules, random_game};
pub use wording::reworded;

use crate::budget::Budget;
use crate::number::Int;
use crate::{Game, Limits, Position};

/// A built-in game or family by its name, or else rules; `;` may stand for a line break.
/// Doubtful text is not refused, since engines must be right about odd games too.
pub fn game(name_or_rules: &str) -> Game {
    let game = match name_or_rules.contains("heaps") {
        true => Game::as_parsed("rules", &name_or_rules.replace(';', "\n")),
        false => Game::named(name_or_rules),
    };
    game.unwrap_or_else(|error| panic!("{error}\n{name_or_rules}"))
}

pub fn budget() -> Budget {
    Budget::new(&Limits::default())
}

/// So many steps of the default limits, as a plan would hand them out.
pub fn share(steps: u64) -> Budget {
    budget().step(steps, u64::MAX)
}

/// All lists of `length` numbers from `0..=max`, in lexicographic order.
pub fn tuples(length: usize, max: u64) -> Vec<Vec<u64>> {
    (0..length).fold(vec![vec![]], |tuples, _| {
        let longer = |tuple: Vec<u64>| (0..=max).map(move |last| [&tuple[..], &[last]].concat());
        tuples.into_iter().flat_map(longer).collect()
    })
}

/// All legal starting positions of so many heaps up to `max`, in every order.
pub fn positions(game: &Game, heaps: usize, max: u64) -> Vec<Position> {
    tuples(heaps, max).into_iter().filter_map(|heaps| game.position(heaps).ok()).collect()
}

/// The same, with every number of uses left of each token.
pub fn positions_with_any_tokens(game: &Game, heaps: usize, max: u64) -> Vec<Position> {
    let mut games = vec![game.clone()];
    for token in &game.setup.tokens {
        for extra in token.mine..=token.theirs {
            let each = |game: &Game| {
                (0..=token.uses)
                    .map(|uses| game.starting_with([(extra, Int::from(uses))]))
                    .collect::<Vec<_>>()
            };
            games = games.iter().flat_map(each).collect();
        }
    }
    games.iter().flat_map(|game| positions(game, heaps, max)).collect()
}
