//! Comparing a claim with the outcomes of small positions, the smallest first.
//!
//! It works for any rules and any claim, and can only refute.

use std::ops::ControlFlow::{Break, Continue};

use super::outcomes::Outcomes;
use super::positions::{Positions, holds};
use super::verdict::Counterexample;
use bouton_engines::plan::Aside;
use bouton_kernel::{Proposition, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::term::Slots;
use bouton_rules::{Position, Result};

/// Says whether the claim is right about a position. It may set the size of a Nim heap.
type Judge<'a> = dyn FnMut(&mut Position, &Budget) -> Result<bool> + 'a;

pub(super) struct Scan {
    pub positions: Positions,
    /// The total to look at next, and how many positions with a smaller one were right.
    total: u64,
    agreed: u64,
}

impl Scan {
    /// For a claim of about this size.
    pub fn of(scope: &Scope, size: usize) -> Result<Self> {
        Ok(Self { positions: Positions::new(scope, size)?, total: 0, agreed: 0 })
    }

    pub fn is_exhaustive(&self) -> bool {
        self.positions.is_exhaustive()
    }

    /// The total up to which the claim was found right, and the number of those positions.
    pub fn checked(&self) -> Option<(u64, u64)> {
        (self.agreed > 0).then(|| (self.total - 1, self.agreed))
    }

    /// Goes on for about so many steps, up to the first position where the claim is not right.
    pub fn find(
        &mut self,
        steps: u64,
        budget: &Budget,
        is_right: &mut Judge,
    ) -> Result<Option<Position>> {
        let look = |share: &Budget| loop {
            let mut count = 0;
            let visit = &mut |mut position: Position| {
                count += 1;
                Ok(if is_right(&mut position, share)? { Continue(()) } else { Break(position) })
            };
            if let Break(wrong) = self.positions.with_total(self.total, share, visit)? {
                return Ok(wrong);
            }
            budget.report("checking small positions", self.total, None);
            (self.total, self.agreed) = (self.total + 1, self.agreed + count);
        };
        Aside::small_positions(steps).attempt(&budget.unlogged(), look)
    }

    /// The same for a claim that says which positions are lost.
    pub fn advance(
        &mut self,
        statement: &Proposition,
        outcomes: &mut Outcomes,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let cost = self.positions.cost;
        let is_right = &mut |position: &mut Position, budget: &Budget| {
            let claimed = holds(&statement.claim, "the claim", position, cost, budget)?;
            if let Some(nim_heap) = position.game.nim_heap() {
                position.extras[nim_heap] = outcomes.value(position, budget)?;
                let mut values = Slots { now: position.coordinates(), ..Slots::default() };
                return Ok(statement.claim.holds(&mut values) == Ok(true));
            }
            let total = u64::try_from(position.heaps.iter().sum::<Int>()).unwrap_or(0);
            outcomes.prepare(total, budget)?;
            Ok(outcomes.position_is_lost(position, budget)? == claimed)
        };
        let Some(wrong) = self.find(steps, budget, is_right)? else { return Ok(None) };
        let lost = wrong.game.nim_heap().is_some() || outcomes.position_is_lost(&wrong, budget)?;
        let wins = |found: &_| outcomes.position_is_lost(&wrong.after(found), budget);
        let winning = wrong.moves_where(usize::from(!lost), budget, wins)?.pop();
        let stuck = wrong.moves_where(1, budget, |_| Ok(true))?.is_empty();
        Counterexample::new(statement, wrong, lost, winning, stuck, self.is_exhaustive()).map(Some)
    }
}
