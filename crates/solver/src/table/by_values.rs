//! Totals over independent heaps, from how many sizes have each Grundy value.
//!
//! A xor is 0 exactly when it has even parity under every bit mask. So the total over the lost
//! positions is the mean, over all masks, of the total over all positions with the odd ones
//! negated, and that is a product over the heaps. The Walsh–Hadamard transform does all masks at once.

use super::apart::{Apart, Classes, Order, Tally};
use bouton_engines::sequence::Sequence;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::number::Int;
use bouton_rules::{ErrorKind, Result};

/// No sequence is computed further, so only a period covers such a heap.
const FAR: u64 = 1 << 60;

/// For heaps up to `top`.
pub(super) fn total(
    sequence: &mut Sequence,
    apart: &Apart,
    top: &Int,
    budget: &Budget,
) -> Result<Option<Int>> {
    match sequence.cover(u64::try_from(top).unwrap_or(FAR).min(FAR), budget) {
        // The search reports a fault or a loop with its position.
        Err(error) if error.kind() == ErrorKind::BadInput => return Ok(None),
        covered => covered?,
    }
    let cycle = sequence.period().map(|it| it.cycle);
    let classes = Classes { of: &|heap| sequence.at(heap), cycle };
    let (mut tallies, kinds) = apart.tallies(&classes, budget)?;
    if tallies.iter().any(|tally| tally.counts.is_empty()) {
        return Ok(Some(Int::ZERO));
    }
    let masks = tallies.iter().map(|it| it.counts.len()).max().unwrap_or(0).next_power_of_two();
    // For each mask: the sums of the transform, and a few products for each heap.
    let operations = 2 * u64::from(masks.ilog2()) + 3 * kinds.len() as u64;
    let steps = apart.afford(&tallies, masks as f64 * operations as f64, 6, budget)?;
    tallies.iter_mut().for_each(|it| it.transform(masks));
    let (mut total, mut meter) = (Int::ZERO, Meter::new(budget));
    for mask in 0..masks {
        meter.spend(2 * u64::from(masks.ilog2()) * steps)?;
        // One mask can take seconds, so each heap is paid for in its turn.
        let mut pay = || meter.spend(3 * steps);
        let (count, sum) = match apart.order {
            Order::Any => kinds.iter().try_fold((Int::ONE, Int::ZERO), |(count, sum), &kind| {
                let it = &tallies[kind];
                pay().map(|()| {
                    (&count * &it.counts[mask], sum * &it.counts[mask] + count * &it.sums[mask])
                })
            })?,
            order => tallies[0].in_order(order, kinds.len(), mask, pay)?,
        };
        total += count * &apart.constant + sum;
    }
    Ok(Some(total / Int::from(masks)))
}

impl Tally {
    /// From values to masks.
    fn transform(&mut self, masks: usize) {
        for numbers in [&mut self.counts, &mut self.sums] {
            numbers.resize(masks, Int::ZERO);
            if numbers.iter().all(Int::is_zero) {
                continue;
            }
            for half in (0..masks.ilog2()).map(|bit| 1 << bit) {
                for block in numbers.chunks_mut(2 * half) {
                    let (even, odd) = block.split_at_mut(half);
                    for (even, odd) in even.iter_mut().zip(odd) {
                        (*even, *odd) = (&*even + &*odd, &*even - &*odd);
                    }
                }
            }
        }
    }

    /// The signed count and sum over the multisets, or the sets, of so many sizes.
    ///
    /// The counts are the coefficients of (1 − t)^−even · (1 + t)^−odd, or for sets of
    /// (1 + t)^even · (1 − t)^odd, whose derivative gives the recurrence. A size adds to the sum
    /// once for each number of copies that a multiset has of it.
    fn in_order(
        &self,
        order: Order,
        heaps: usize,
        mask: usize,
        mut pay: impl FnMut() -> Result<()>,
    ) -> Result<(Int, Int)> {
        let (mut fewer, mut count, mut sum) = (Int::ZERO, Int::ONE, Int::ZERO);
        let pairs = &self.counts[0] * order.sign(2);
        for size in 0..heaps {
            pay()?;
            let copies = heaps - size;
            let each = &self.sums[if copies.is_multiple_of(2) { 0 } else { mask }];
            sum += &count * each * order.sign(copies);
            let more = &count * &self.counts[mask] + fewer * (&pairs + size - 1u8);
            fewer = std::mem::replace(&mut count, more / (size + 1));
        }
        Ok((count, sum))
    }
}
