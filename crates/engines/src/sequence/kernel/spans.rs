//! Rules under which the heaps that a move may leave form a few ranges, such as "at least half".
//!
//! The ranges of neighbouring heaps differ only at their ends, so their length costs nothing.

use super::counts::Counts;
use crate::sequence::values::Values;
use crate::shape::code::Amounts;
use crate::shape::heap_rules::{HeapRules, slots};
use crate::shape::take_and_break::{AMOUNT, amounts};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var};

#[derive(Debug)]
pub(crate) struct Spans {
    /// Whether heap `Now(0)` may move to `Next(0)`, if that is legal and differs.
    condition: Term,
    /// The heaps whose values are counted, or would be if they were legal.
    targets: Amounts,
    counts: Counts,
}

impl Spans {
    /// `None` unless every comparison is linear in what the move leaves.
    pub fn new(rules: &HeapRules) -> Option<Self> {
        let condition = rules.resizes().filter(is_linear)?;
        Some(Self { condition, targets: Amounts::default(), counts: Counts::default() })
    }

    pub fn bytes(&self) -> usize {
        self.counts.bytes()
    }

    /// The value of the first heap that has none, which is legal; `None` if it can grow.
    pub fn next(
        &mut self,
        rules: &HeapRules,
        misere: bool,
        values: &Values,
        steps: &mut u64,
    ) -> Option<u32> {
        let heap = values.len() as u64;
        *steps += 300 + 60 * self.condition.size() as u64 + self.counts.take_steps();
        if rules
            .endings
            .iter()
            .any(|ending| ending.holds(&mut slots(Int::from(heap), vec![])) == Ok(true))
        {
            return Some(0);
        }
        let allowed = amounts(&self.condition.substitute(&|var| match var {
            Var::Next(_) => AMOUNT.into(),
            _ => Term::number(heap),
        }))?;
        if allowed.is_endless() || allowed.horizon() > heap {
            return None;
        }
        let targets = allowed.without(&Amounts::at_least(heap));
        let cost = if rules.legal == Term::TRUE { 4 } else { 20 * rules.legal.size() as u64 };
        for (changed, entering) in
            [(targets.without(&self.targets), true), (self.targets.without(&targets), false)]
        {
            for target in changed.up_to(heap.to_usize()).inspect(|_| *steps += cost) {
                match (rules.allows(target), entering) {
                    (true, true) => self.counts.add(values.get(target)),
                    (true, false) => self.counts.remove(values.get(target)),
                    (false, _) => {}
                }
            }
        }
        self.targets = targets;
        Some(if misere && self.counts.is_empty() { 1 } else { self.counts.mex().to_u32() })
    }
}

fn is_linear(condition: &Term) -> bool {
    let reads_result = |term: &Term| term.reads(|var| matches!(var, Var::Next(_)));
    match condition {
        Term::Not(_) | Term::All(_) | Term::Any(_) => {
            condition.children().into_iter().all(is_linear)
        }
        Term::Zero(sum) | Term::NonNegative(sum) => {
            let (_, parts) = sum.clone().into_sum();
            parts.iter().all(|(_, part)| matches!(part, Term::Var(_)) || !reads_result(part))
        }
        _ => !reads_result(condition),
    }
}
