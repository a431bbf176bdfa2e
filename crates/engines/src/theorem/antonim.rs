//! Antonim on up to three heaps: lost when all are empty, or the heaps plus one have xor 0.

use super::{Theorem, finding, lowerings, non_empty};
use crate::explanation::Explainer;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Basis, Position, Result};

pub(super) struct Antonim;

impl Theorem for Antonim {
    fn solve(&self, question: &Question, _: &Budget) -> Result<Option<Finding>> {
        let (position, heaps) = (question.position, non_empty(question.position));
        let shadow = |heap: usize| &position.heaps[heap] + Int::ONE;
        let Some(empty_heaps) = 3usize.checked_sub(heaps.len()) else { return Ok(None) };
        let total =
            heaps.iter().fold(Int::from(empty_heaps % 2), |total, &heap| total ^ shadow(heap));
        let size =
            |heap| if heaps.len() == 1 { Int::ZERO } else { (shadow(heap) ^ &total) - Int::ONE };
        let moves = lowerings(question, heaps.iter().map(|&heap| (heap, size(heap))));
        let lost = heaps.is_empty() || total.is_zero();
        Ok(Some(finding(question, lost, moves, "the three-heap theorem of Antonim")))
    }

    fn explain(&self, out: &mut Explainer) {
        if out.finding.basis != Basis::Theorem {
            return out.by_engine();
        }
        out.say(
            "On up to three heaps, Antonim is lost when all are empty, or when the three sizes, \
             each plus one, have xor 0. A missing heap counts as empty.",
        );
        if !out.shadow_game() {
            out.verdict();
        }
    }

    fn shifts(&self, position: &Position) -> Option<Vec<i64>> {
        (position.heaps.len() == 3 && non_empty(position).len() > 1).then(|| vec![1; 3])
    }
}
