//! Whinihan's theorem (1963): lost when the limit is below the smallest part of the heap, written
//! as a sum of Fibonacci numbers with no two neighbours.

use std::mem::swap;

use super::{Theorem, finding};
use crate::explanation::Explainer;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;

pub(super) struct Fibonacci;

impl Theorem for Fibonacci {
    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let position = question.position;
        let (heap, limit) = (&position.heaps[0], &position.extras[0]);
        // A winning move takes the smallest parts, and leaves none that the reply could take.
        let (mut part, mut next, mut taken) = (Int::ONE, Int::from(2), Int::ZERO);
        let mut takes = Vec::new();
        for used in zeckendorf(heap, budget)? {
            if taken > *limit || takes.len() > question.max_moves {
                break;
            }
            if used {
                takes.extend((!taken.is_zero() && part > &taken * 2u8).then(|| taken.clone()));
                taken += &part;
            }
            part += &next;
            swap(&mut part, &mut next);
        }
        takes.extend((!heap.is_zero() && heap <= limit).then(|| heap.clone()));
        let moves = takes.iter().map(|take| {
            let mut found = position.resize([(0, heap - take)], None);
            found.extras[0] = take * 2u8;
            found
        });
        Ok(Some(finding(question, takes.is_empty(), moves, "Whinihan's theorem")))
    }

    fn explain(&self, out: &mut Explainer) {
        out.say(format!(
            "Write the heap as a sum of Fibonacci numbers, no two of them neighbours. By \
             Whinihan's theorem, the player to move wins exactly when they may take the smallest \
             part: the next part is more than twice as large, so the opponent cannot do the same. \
             Here the limit is {}, and that part is {} it.",
            brief(&out.position.extras[0]),
            if out.finding.lost { "beyond" } else { "within" }
        ));
        out.in_digits(bouton_rules::Numeration::FIBONACCI);
        out.verdict();
    }
}

/// Whether each of 1, 2, 3, 5, 8, … is a part of the number.
fn zeckendorf(number: &Int, budget: &Budget) -> Result<Vec<bool>> {
    let bits = bit_length(number) as u64;
    let steps = 20 + bits / 64;
    budget.afford("this position", bits as f64 * 2.0, 3.0 * bits as f64 * steps as f64)?;
    let (mut part, mut next, mut parts) = (Int::ONE, Int::from(2), vec![false]);
    while next <= *number {
        budget.spend(steps)?;
        part += &next;
        swap(&mut part, &mut next);
        parts.push(false);
    }
    let mut left = number.clone();
    for used in parts.iter_mut().rev() {
        budget.spend(steps)?;
        *used = part <= left;
        if *used {
            left -= &part;
        }
        next -= &part;
        swap(&mut part, &mut next);
    }
    Ok(parts)
}
