//! Totals over independent heaps in misère play, from how many sizes have each element.

use super::apart::{Apart, Classes, Order, Tally};
use bouton_engines::quotient::Quotient;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;

/// The quotient covers every size.
pub(super) fn total(quotient: &Quotient, apart: &Apart, budget: &Budget) -> Result<Int> {
    let of = |heap: u64| quotient.element_of(&heap.into()).expect("it is covered").into();
    let (tallies, kinds) = apart.tallies(&Classes { of: &of, cycle: quotient.period() }, budget)?;
    let (order, heaps) = (quotient.order(), kinds.len());
    let products = if apart.order == Order::Any { heaps } else { heaps * heaps / 2 };
    let kept = 2 * order * (heaps + 1);
    let steps =
        apart.afford(&tallies, products as f64 * (4 * order * order) as f64, kept, budget)?;
    let mut meter = Meter::new(budget);

    // For each number of heaps so far, the positions by their elements.
    let mut positions = vec![Tally::of_nothing(order)];
    positions[0].counts[0] = Int::ONE;
    for (before, &kind) in kinds.iter().enumerate() {
        let mut longer = Tally::of_nothing(order);
        // Newton's identities: choose one size, and the number of its copies.
        let most = if apart.order == Order::Any { 1 } else { before + 1 };
        let mut powers = Vec::from_iter(0..order.to_u32());
        for copies in 1..=most {
            let (rest, sign) = (&positions[before + 1 - copies], apart.order.sign(copies));
            let sizes = tallies[kind].counts.iter().zip(&tallies[kind].sums).zip(&powers);
            for ((count, sum), &power) in sizes.filter(|((count, _), _)| !count.is_zero()) {
                let (count, sum) = (count * sign, sum * copies * sign);
                for (other, (others, theirs)) in (0..).zip(rest.counts.iter().zip(&rest.sums)) {
                    meter.spend(4 * steps)?;
                    let product = quotient.times(power, other) as usize;
                    longer.counts[product] += &count * others;
                    longer.sums[product] += &sum * others + &count * theirs;
                }
            }
            (0..).zip(&mut powers).for_each(|(base, it)| *it = quotient.times(*it, base));
        }
        longer.counts.iter_mut().chain(&mut longer.sums).for_each(|number| *number /= most);
        positions.push(longer);
    }
    let Tally { counts, sums } = &positions[heaps];
    let lost = (0..order).filter(|&element| quotient.is_lost(element.to_u32()));
    Ok(lost.map(|element| &counts[element] * &apart.constant + &sums[element]).sum())
}

impl Tally {
    fn of_nothing(classes: usize) -> Self {
        Self { counts: vec![Int::ZERO; classes], sums: vec![Int::ZERO; classes] }
    }
}
