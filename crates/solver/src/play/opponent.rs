//! The computer's choice of a move.

use std::cmp::Reverse;

use fastrand::Rng;

use super::sample::Sample;
use crate::Solver;
use bouton_engines::plan::Aside;
use bouton_rules::budget::Budget;
use bouton_rules::engine::Question;
use bouton_rules::narrow::low_u32;
use bouton_rules::number::Int;
use bouton_rules::random::Portable;
use bouton_rules::{Limits, Move, Position, Result};

/// How many moves are weighed in a lost position.
const WEIGHED: usize = 24;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Thinks on one move in four, and otherwise moves at random.
    Easy,
    /// Thinks on three moves in four.
    Medium,
    /// Wins every won position.
    Perfect,
}

/// The computer's move, or none if the game is over. The same position and seed give the same move.
///
/// From a lost position it resists: it avoids losing at once, keeps its tokens, leaves the opponent
/// as few winning moves as it can, and takes little.
pub fn choose_move(
    solver: &mut Solver,
    position: &Position,
    level: Level,
    seed: u64,
) -> Result<Option<Move>> {
    let budget = solver.budget();
    #[allow(clippy::useless_conversion, reason = "a word has 32 bits in a browser, and else 64")]
    let low_bits = |number: &Int| {
        number.as_sign_words().1.first().map_or(0, |&word| u64::from(low_u32(word.into())))
    };
    let mixed = position
        .coordinates()
        .iter()
        .fold(seed, |mixed, n| Rng::with_seed(mixed).u64(..) ^ low_bits(n));
    let mut rng = Rng::with_seed(mixed);
    let thinks = match level {
        Level::Easy => rng.u8(..4) < 1,
        Level::Medium => rng.u8(..4) < 3,
        Level::Perfect => true,
    };
    if !thinks {
        return random_move(position, &budget, &mut rng);
    }
    let finding = solver.ask(&Question { position, max_moves: 8, target: None }, &budget)?;
    if !finding.lost {
        return Ok(finding
            .moves
            .into_iter()
            .min_by_key(|found| (found.spend.is_some(), Reverse(taken(found)))));
    }
    let mut moves = candidates(position, &budget)?;
    rng.mix(&mut moves);
    moves.sort_by_cached_key(|found| (found.spend.is_some(), taken(found)));
    moves.truncate(WEIGHED);
    let mut weighing = Aside::WEIGHING;
    let mut best: Option<((bool, bool, usize), Move)> = None;
    for found in moves {
        let next = position.after(&found);
        let (ends, replies) = match weighing.draw(&budget, |share| openings(solver, &next, share)) {
            Err(error) if error.is_limit() => (false, usize::MAX),
            weighed => weighed?,
        };
        let badness = (ends, found.spend.is_some(), replies);
        if best.as_ref().is_none_or(|(least, _)| badness < *least) {
            best = Some((badness, found));
        }
    }
    Ok(best.map(|(_, found)| found))
}

/// A move for a position that is too large to solve, or none if the game is over.
pub fn guess_move(position: &Position, limits: &Limits, seed: u64) -> Result<Option<Move>> {
    random_move(position, &Budget::new(limits), &mut Rng::with_seed(seed))
}

fn random_move(position: &Position, budget: &Budget, rng: &mut Rng) -> Result<Option<Move>> {
    // Even a beginner does not throw a token away on a whim.
    let (plain, spending): (Vec<_>, Vec<_>) =
        candidates(position, budget)?.into_iter().partition(|it| it.spend.is_none());
    Ok(rng.pick(if plain.is_empty() { spending } else { plain }))
}

fn taken(found: &Move) -> Int {
    found.changes.iter().map(|change| change.taken()).sum()
}

/// Whether the opponent can win here at once, and how many winning moves they have.
fn openings(solver: &mut Solver, position: &Position, budget: &Budget) -> Result<(bool, usize)> {
    budget.spend(0)?;
    let replies = solver.ask(&Question { position, max_moves: 8, target: None }, budget)?.moves;
    let mut ends = replies.is_empty();
    for reply in &replies {
        ends |= position.after(reply).moves_where(1, budget, |_| Ok(true))?.is_empty();
    }
    Ok((ends, replies.len()))
}

/// Empty only if the game is over.
fn candidates(position: &Position, budget: &Budget) -> Result<Vec<Move>> {
    let Sample { moves, .. } = Sample::of(position, budget, |_| true)?;
    if moves.is_empty() { position.moves_where(1, budget, |_| Ok(true)) } else { Ok(moves) }
}
