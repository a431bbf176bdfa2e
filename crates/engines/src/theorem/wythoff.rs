//! Wythoff's theorem (1907): the lost positions are `(⌊kφ⌋, ⌊kφ⌋ + k)`, here in exact integers.

use super::{Theorem, finding, lowerings};
use crate::explanation::Explainer;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::{Int, bit_length, product_steps, square_root};
use bouton_rules::words::brief;

pub(super) struct Wythoff;

impl Theorem for Wythoff {
    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (a, b) = (&question.position.heaps[0], &question.position.heaps[1]);
        // Five squares and their roots.
        let bits = bit_length(a.max(b)) as u64;
        let steps = 15 * product_steps(bits, bits);
        budget.afford("this position", 0.0, steps as f64).and_then(|()| budget.spend(steps))?;
        let excess = a.min(b) - golden(&(a.max(b) - a.min(b)));
        let from_both = (excess > Int::ZERO)
            .then(|| question.position.resize([(0, a - &excess), (1, b - &excess)], None));
        let from_one = lowerings(question, [(0, partner(b)), (1, partner(a))]);
        Ok(Some(finding(
            question,
            excess.is_zero(),
            from_one.chain(from_both),
            "Wythoff's theorem",
        )))
    }

    fn explain(&self, out: &mut Explainer) {
        let heaps = &out.position.heaps;
        let gap = (&heaps[0]).max(&heaps[1]) - (&heaps[0]).min(&heaps[1]);
        let smaller = golden(&gap);
        out.say(format!(
            "By Wythoff's theorem there is one lost pair for each difference k between the heaps: \
             its smaller heap is k times the golden ratio, rounded down. Here the difference is \
             {}, and its lost pair is {} and {}.",
            brief(&gap),
            brief(&smaller),
            brief(&(&smaller + &gap))
        ));
        out.say(
            "In Fibonacci digits, the smaller heap of a lost pair ends in an even number of \
             zeros, and the larger has the same digits with one more zero.",
        );
        out.in_digits(bouton_rules::Numeration::FIBONACCI);
        out.verdict();
    }
}

/// `⌊kφ⌋`
fn golden(k: &Int) -> Int {
    (k + square_root(&(k * k * 5u8))) / 2u8
}

/// The one size that is lost beside this one.
fn partner(size: &Int) -> Int {
    let next = size + Int::ONE;
    // How many smaller heaps of lost pairs lie in `1..=size`.
    let k = golden(&next) - next;
    if golden(&k) == *size { size + k } else { k }
}
