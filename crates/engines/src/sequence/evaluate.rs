//! The value of one heap, by the cheapest way that gets there.

use super::growth::{INDUCTION_GOAL, Purpose, SEARCH_SHARE};
use super::values::Values;
use super::{Recipe, Sequence};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, approximate};
use bouton_rules::{ErrorKind, Result};

const FIRST_TRIAL_STEPS: u64 = 30_000_000;
/// Even without a work limit, a way that may lead nowhere has to give way to the next.
const MAX_TRIAL_STEPS: u64 = 100_000_000_000;

impl Sequence {
    /// The value of a legal heap, computed if need be.
    pub(super) fn evaluate(&mut self, heap: &Int, budget: &Budget) -> Result<Int> {
        if self.known(heap).is_none() {
            let general = matches!(self.recipe, Recipe::General(_));
            if general && self.checkpoint(budget).is_none() {
                self.evaluate_generally(heap, budget)?;
            } else {
                self.reach(heap, budget)?;
            }
        }
        Ok(self.known(heap).expect("it was computed"))
    }

    /// Nothing tells in advance whether few heaps are within reach, or all. So this tries the ways
    /// in order of cost; each keeps what it has found.
    fn evaluate_generally(&mut self, heap: &Int, budget: &Budget) -> Result<()> {
        // A fault among the smaller heaps may be out of reach.
        let succeeded = |result: Result<()>| match result {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            other => Ok(other.is_ok()),
        };
        let share = |parts: u64| budget.share((budget.work_limit() / parts).min(MAX_TRIAL_STEPS));
        if succeeded(self.descend_from(heap, &budget.share(FIRST_TRIAL_STEPS)))? {
            return Ok(());
        }
        if self.automatic && *heap > INDUCTION_GOAL.into() {
            succeeded(self.grow(Some(INDUCTION_GOAL + 1), Purpose::Heap, &share(SEARCH_SHARE)))?;
        }
        if self.law.is_some() {
            return Ok(());
        }
        let dense = *heap < Values::MAX_LEN.into();
        if dense && matches!(&self.recipe, Recipe::General(kernel) if kernel.has_shortcut()) {
            return self.reach(heap, budget);
        }
        if !dense {
            return match self.descend_from(heap, &share(5 * SEARCH_SHARE)) {
                Err(error) if error.is_limit() => Err(self.out_of_reach(heap)),
                other => other,
            };
        }
        if succeeded(self.descend_from(heap, &share(SEARCH_SHARE)))? {
            return Ok(());
        }
        let work_before = budget.work_left();
        self.mover.options(heap, budget)?;
        let steps = (work_before - budget.work_left()) as f64 * approximate(heap) / 4.0;
        budget.afford(&format!("the values up to heap {heap}"), 0.0, steps)?;
        self.descend_from(heap, budget)
    }

    /// Under general rules, computes the heaps within reach of this one.
    fn descend_from(&mut self, heap: &Int, budget: &Budget) -> Result<()> {
        if let Recipe::General(kernel) = &mut self.recipe {
            kernel.value(heap, &self.mover, self.misere, &self.values, budget)?;
        }
        Ok(())
    }
}
