//! Some moves of a position, found too quickly for a player to notice.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use bouton_engines::plan::Aside;
use bouton_rules::budget::Budget;
use bouton_rules::ground::GroundMove;
use bouton_rules::{Move, Position, Result};

const MAX_MOVES: usize = 400;

/// All moves of the wanted rules if they are few, and otherwise mostly small ones.
pub(super) struct Sample {
    pub moves: Vec<Move>,
    pub is_complete: bool,
}

impl Sample {
    pub fn of(
        position: &Position,
        budget: &Budget,
        wanted: impl Fn(&GroundMove) -> bool,
    ) -> Result<Self> {
        let mut moves = BTreeSet::new();
        let flow = Aside::SAMPLING.attempt(budget, |share| {
            position.visit_small_moves_first(share, wanted, |found| {
                moves.insert(found);
                Ok(if moves.len() < MAX_MOVES { Continue(()) } else { Break(()) })
            })
        })?;
        Ok(Self { moves: moves.into_iter().collect(), is_complete: flow == Some(Continue(())) })
    }
}
