//! Staircase Nim is Nim on every other step, from the first: what is moved onto one can be moved on.

use super::{Theorem, finding};
use crate::explanation::{BinaryTable, Explainer, xor};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::Int;

pub(super) struct Staircase;

impl Theorem for Staircase {
    fn aims_at_values(&self) -> bool {
        true
    }

    fn solve(&self, question: &Question, _: &Budget) -> Result<Option<Finding>> {
        let (position, heaps) = (question.position, &question.position.heaps);
        let value = xor(heaps.iter().step_by(2));
        let change = &value ^ question.target.clone().unwrap_or_default();
        let moves = (0..heaps.len()).step_by(2).filter(|_| !change.is_zero()).filter_map(|step| {
            let wanted = &heaps[step] ^ &change;
            let (from, amount) = match wanted < heaps[step] {
                true => (step, &heaps[step] - wanted),
                false => (step + 1, wanted - &heaps[step]),
            };
            let left = heaps.get(from).filter(|&size| *size >= amount)? - &amount;
            let below = from.checked_sub(1).map(|below| (below, &heaps[below] + amount));
            Some(position.resize(below.into_iter().chain([(from, left)]), None))
        });
        let found = finding(question, value.is_zero(), moves, "the staircase theorem");
        Ok(Some(Finding { value: Some(value), ..found }))
    }

    fn explain(&self, out: &mut Explainer) {
        out.say(
            "Only heaps 1, 3, 5 and so on count. Stones that the opponent moves onto one of them \
             can be moved on at once, and moving stones off one is a move in Nim. So play Nim on \
             those heaps.",
        );
        let counting: Vec<Int> = out.position.heaps.iter().step_by(2).cloned().collect();
        let label = |index: usize| format!("heap {}", 2 * index + 1);
        out.written.show(BinaryTable::new(&counting, label, None));
        out.verdict();
    }
}
