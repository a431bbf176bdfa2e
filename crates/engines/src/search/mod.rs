//! Exact search of positions, for any rules: the engine of last resort.
//!
//! It visits only what a position can reach, so it also copes with huge heaps that have few moves,
//! and it is where loops in the rules come to light.
//!
//! It uses one thread. With more, the steps, and so the refusals, would depend on their timing.

mod conditions;
mod estimate;
mod keys;
mod positions;
mod program;
mod slow;
#[cfg(test)]
mod tests;
mod way;

use rustc_hash::FxHashSet;

pub(crate) use self::keys::LARGE;
pub use self::slow::slow_statement;
pub(crate) use self::way::{MAX_MOVES, SMALL, Way};

use self::estimate::Estimate;
use self::keys::{Keys, Stored};
use self::positions::Positions;
use crate::memo::{Memo, Tree};
use crate::plan::Aside;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::error::Stop;
use bouton_rules::ground::GroundMove;
use bouton_rules::number::Int;
use bouton_rules::{Move, Position, Result};

/// So often all that is known may be dropped, for keys that suit a new position better.
const MAX_RENEWALS: usize = 12;

/// For the positions of one game.
#[derive(Default)]
pub struct Search {
    memo: Memo<Stored>,
    positions: Option<Box<Positions>>,
    renewals: usize,
    /// For the last position whose search was long: that of its winner, and that of its value.
    estimates: [Option<(Position, Estimate)>; 2],
}

impl Search {
    pub fn is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        Ok(self.begin(position, false, budget)? == 0)
    }

    /// The Grundy value, or in misère play the misère value, of a position that has one.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<u32> {
        self.begin(position, true, budget)
    }

    /// As `settle`, but a search that turns out to be long goes on only if it is likely to fit.
    fn begin(&mut self, position: &Position, is_valued: bool, budget: &Budget) -> Result<u32> {
        self.prepare(position);
        let is_own = |it: &&(Position, Estimate)| it.0.coordinates() == position.coordinates();
        let mut known =
            self.estimates[usize::from(is_valued)].as_ref().filter(is_own).map(|it| it.1);
        let at_first = Aside::short_search(budget.work_limit());
        if known.is_none() && at_first.fits(budget) {
            let short = |share: &Budget| self.settle(position, is_valued, share);
            match at_first.run(&budget.unlogged(), short) {
                Err(error) if error.stop() == Some(Stop::Share) => {}
                ended => return ended,
            }
            let estimate = |share: &Budget| Estimate::of(position, is_valued, share);
            let estimate = Aside::SMALLER_SEARCHES.run(budget, estimate)?;
            self.estimates[usize::from(is_valued)] = Some((position.clone(), estimate));
            known = Some(estimate);
        }
        known.map_or(Ok(()), |estimate| estimate.afford(budget))?;
        let value = self.settle(position, is_valued, budget)?;
        // From now on it costs nothing.
        self.estimates[usize::from(is_valued)].take_if(|_| known.is_some());
        Ok(value)
    }

    fn prepare(&mut self, position: &Position) {
        let Some(positions) = &mut self.positions else { return };
        if self.renewals < MAX_RENEWALS
            && !Keys::is_packed(positions.key(position))
            && Keys::is_packed(Keys::new(position).of_position(position))
        {
            positions.renew_keys(position);
            (self.memo, self.renewals) = (Memo::default(), self.renewals + 1);
        }
    }

    /// A position's value, or unless `is_valued`, 0 exactly if it is lost.
    fn settle(&mut self, position: &Position, is_valued: bool, budget: &Budget) -> Result<u32> {
        let positions =
            &mut **self.positions.get_or_insert_with(|| Positions::new(position).into());
        let (start, mut meter) = (positions.key(position), Meter::new(budget));
        positions.begin_at(start, budget);
        let found = self.memo.settle(positions, Stored(start), is_valued, &mut meter);
        if found.is_err() && self.bytes_held() > budget.memory() / 8 {
            // The next engine needs the room.
            *self = Self::default();
        }
        found.and_then(|value| meter.settle().map(|()| value))
    }

    /// The first `most` moves to the target, or without one to lost positions.
    fn moves(&mut self, question: &Question, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let (position, target) = (question.position, question.target.as_ref());
        let listed = match self.positions.as_mut().filter(|_| most > 0) {
            Some(positions) => positions.moves(position, budget)?,
            None => None,
        };
        let mut reaches = |found: &Move| {
            let value = self.settle(&position.after(found), target.is_some(), budget)?;
            Ok(Int::from(value) == *target.unwrap_or(&Int::ZERO))
        };
        let Some(listed) = listed else { return position.moves_where(most, budget, reaches) };
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        for found in listed {
            if moves.len() < most && reaches(&found)? && seen.insert(found.clone()) {
                moves.push(found);
            }
        }
        Ok(moves)
    }
}

impl Engine for Search {
    /// A value takes the whole game tree, so it is given only if it is asked for or known.
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, is_valued) = (question.position, question.target.is_some());
        let lost = self.begin(position, is_valued, budget)? == 0;
        let key =
            self.positions.as_mut().filter(|_| position.has_value()).map(|it| it.key(position));
        let value = key.and_then(|key| self.memo.get(&Stored(key), true)).map(Int::from);
        let most = if lost && !is_valued { 0 } else { question.max_moves };
        let moves = self.moves(question, most, budget)?;
        let finding =
            Finding::new(lost, moves, Basis::Search, "a search of the positions within reach");
        Ok(Some(Finding { value, ..finding }))
    }

    fn bytes_held(&self) -> u64 {
        self.memo.bytes() + self.positions.as_deref().map_or(0, Positions::bytes)
    }
}

/// Among interchangeable heaps, a move in one is also a move in its equal neighbour.
#[inline]
fn repeats_neighbour<N: PartialEq>(rule: &GroundMove, heaps: &[N]) -> bool {
    let split = rule.splits.iter().map(|split| &split.heap);
    let mut touched = rule.changes.iter().chain(split).filter(|&&c| c < heaps.len());
    matches!((touched.next(), touched.next()), (Some(&heap @ 1..), None)
        if heaps[heap] == heaps[heap - 1])
}
