//! Solves independent heaps that split, by a formula for one heap that is fitted and then proved.

use rustc_hash::FxHashSet;

use super::parts;
use crate::fit::Family;
use bouton_engines::plan::Aside;
use bouton_engines::plan::effort::SECOND;
use bouton_engines::sequence::{ValuedHeaps, heap_game};
use bouton_kernel::induction::values::VALUE;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::game::stated_value;
use bouton_rules::number::Int;
use bouton_rules::term::{Slots, Term, Var};
use bouton_rules::{Change, ErrorKind, Game, Move, Position, Result};

/// The proved values of one heap.
pub(super) struct HeapFormula {
    value: Term,
    proved: ValuedHeaps,
}

impl HeapFormula {
    /// Nothing if no formula is proved within its share of the work.
    pub fn find(game: &Game, budget: &Budget) -> Result<Option<Self>> {
        match Aside::HEAP_FORMULA.attempt(budget, |share| Self::fit_and_prove(game, share)) {
            // A fault in the rules may lie where play from the position never goes.
            Err(error) if error.kind() == ErrorKind::BadInput => Ok(None),
            found => Ok(found?.flatten()),
        }
    }

    fn fit_and_prove(game: &Game, budget: &Budget) -> Result<Option<Self>> {
        let Some(rules) = heap_game(game) else { return Ok(None) };
        // Rules beyond automata are far cheaper to find out than a formula.
        rules.valued(1, &Term::FALSE)?;
        let family = Family { heaps: Some(1), values: true, ..Family::new(game) };
        let guess = family.by_one_heap(SECOND, budget)?;
        let Some(formula) = guess.and_then(|it| stated_value(&it.claim)) else { return Ok(None) };
        let value = game.quantity_of(&formula, 1)?;
        let argument = rules.valued(1, &value.clone().equals(Var::Now(VALUE).into()))?;
        Ok(ValuedHeaps::prove(&argument, budget)?.map(|proved| Self { value, proved }))
    }

    pub fn answer(&self, question: &Question, budget: &Budget) -> Result<Finding> {
        let position = question.position;
        budget.spend(20 * self.value.size() as u64 * position.heaps.len() as u64)?;
        let value = |heap: &Int| {
            let value =
                self.value.evaluate(&mut Slots { now: vec![heap.clone()], ..Slots::default() });
            value.map_err(|fault| position.fault(fault))
        };
        let values: Vec<Int> = position.heaps.iter().map(value).collect::<Result<_>>()?;
        let method = "a formula for the value of one heap, proved for all sizes";
        let finding =
            parts::finding(&values, method, question, budget, |heap, to, room, share| {
                self.moves_to(position, heap, to, room, share)
            })?;
        Ok(Finding { heap_values: Some(values), ..finding })
    }

    fn moves_to(
        &self,
        position: &Position,
        heap: usize,
        value: &Int,
        room: usize,
        budget: &Budget,
    ) -> Result<(Vec<Move>, bool)> {
        // Most splits come in two orders.
        let (size, most) = (&position.heaps[heap], room.saturating_mul(2));
        let mut found = self.proved.moves_to(size, value, most, budget)?;
        let (are_all, mut seen) = (found.len() < most, FxHashSet::default());
        found.retain(|parts| {
            let mut key = parts.clone();
            if position.game.is_interchangeable() {
                key.sort();
            }
            seen.insert(key)
        });
        let as_move =
            |parts| position.make_move(vec![Change::new(heap, size.clone(), parts)], None);
        Ok((found.into_iter().take(room).map(as_move).collect(), are_all))
    }
}
