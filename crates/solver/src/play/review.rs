//! Where a game was thrown away.

use crate::Solver;
use bouton_rules::engine::Question;
use bouton_rules::{Move, Outcome, Position, Result};

/// A move that turned a won position into one that is won for the opponent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The index of the position that it was played from; the first player has the even ones.
    pub turn: usize,
    /// A move that would have won.
    pub better: Move,
}

/// The mistakes in a game, given as its positions in order. The last one decided it.
pub fn mistakes(solver: &mut Solver, positions: &[Position]) -> Result<Vec<Mistake>> {
    let mut mistakes = Vec::new();
    for (turn, pair) in positions.windows(2).enumerate() {
        if solver.outcome(&pair[1])? == Outcome::Win {
            let question = Question { position: &pair[0], max_moves: 1, target: None };
            let better = solver.ask(&question, &solver.budget())?.moves.into_iter().next();
            mistakes.extend(better.map(|better| Mistake { turn, better }));
        }
    }
    Ok(mistakes)
}
