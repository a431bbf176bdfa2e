//! Moves that split a heap into many equal parts, which the engines see only by their parity.

use std::ops::ControlFlow::Continue;

use super::{Change, Move};
use crate::budget::Budget;
use crate::ground::GroundMove;
use crate::number::Int;
use crate::term::{Interval, Slots};
use crate::{Natural, Position, Result};

/// A move lists so many equal parts. Ten such moves still leave a position that can be played on.
const MAX_LISTED: u32 = 100;

impl Change {
    /// The change with an even number of further copies of its last part. Of very many, two or
    /// three are listed, which still shows a split.
    pub(super) fn with_more_copies(mut self, more: Int) -> Self {
        let Some(last) = self.to.last().cloned().filter(|_| !more.is_zero()) else { return self };
        let listed = match u32::try_from(&more) {
            Ok(more) if more <= MAX_LISTED - 2 => more,
            _ if self.to.len() == 1 => 2,
            _ => 0,
        };
        self.to.extend(std::iter::repeat_n(last, listed as usize));
        Self { unlisted: Natural(more - Int::from(listed)), ..self }
    }
}

impl Position {
    /// The moves of the rules that differ from an engine's moves at most by pairs of equal parts.
    #[doc(hidden)]
    pub fn with_equal_parts(&self, moves: Vec<Move>, budget: &Budget) -> Result<Vec<Move>> {
        // Beside a Nim heap only the search answers, and its moves are those of the rules.
        if !self.game.setup.cancels_equal_parts() || self.game.nim_heap().is_some() {
            return Ok(moves);
        }
        let mut real = Vec::new();
        for change in moves.iter().flat_map(Move::changes) {
            let alone = self.game.at(vec![change.from.0.clone()]);
            let fits = |rule: &GroundMove, bounds: &mut _| pin(rule, &change.to, bounds);
            alone.visit_some_moves(budget, fits, |mut found| {
                found.changes.iter_mut().for_each(|only| only.heap = change.heap);
                if !real.contains(&found) {
                    real.push(found);
                }
                Ok(Continue(()))
            })?;
        }
        Ok(real)
    }
}

/// Makes a move of one heap leave the first of `sizes`, if the rest are pairs of the last of those.
fn pin(rule: &GroundMove, sizes: &[Natural], bounds: &mut Slots<Interval>) -> bool {
    let size = |at: usize| Interval::point(sizes[at].0.clone());
    let count = rule.split_of(0).map_or(1, |split| split.parts.len());
    let Some((named, rest)) = sizes.split_at_checked(count) else { return false };
    match rule.split_of(0) {
        Some(split) => (0..count).for_each(|at| bounds.locals[split.parts[at]] = size(at)),
        None => bounds.next[0] = size(0),
    }
    rest.len() % 2 == 0 && rest.iter().all(|copy| Some(copy) == named.last())
}
