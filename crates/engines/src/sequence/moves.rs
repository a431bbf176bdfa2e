//! Finding the moves that give a heap a wanted value.

use std::ops::RangeInclusive;

use super::law::{Law, Proof, swapped_if};
use super::period::Cycle;
use super::{Recipe, Sequence};
use crate::shape::code::{Amounts, Code};
use crate::shape::heap_rules::slots;
use crate::shape::range::Range;
use bouton_kernel::period::Theorem;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;

/// Above this, a proof by automata finds one move sooner than a scan would.
const MAX_SCANNED: u64 = 4096;
/// A huge heap is scanned as one of about this size, which no scan could tell from it.
const STAND_IN: u64 = 1 << 62;

/// What the moves found so far leave of the heap.
pub(super) struct Options {
    pub found: Vec<Vec<Int>>,
    pub most: usize,
    /// Cleared if some were left out before `most` were found.
    pub complete: bool,
}

impl Options {
    pub fn up_to(most: usize) -> Self {
        Self { found: Vec::new(), most, complete: true }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= self.most
    }

    fn add(&mut self, options: impl Iterator<Item = Vec<Int>>) {
        self.found.extend(options.take(self.most - self.found.len()));
    }
}

impl Sequence {
    /// Finds moves from a heap whose value is known to heaps whose values have the xor `value`.
    /// What was found stays in `options` if the budget runs out.
    pub(super) fn find_moves(
        &mut self,
        heap: &Int,
        value: &Int,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<()> {
        if self.law.is_none()
            && !self.splits()
            && let Recipe::General(kernel) = &mut self.recipe
            && let Some(mut left) = kernel.compiled_options(heap, budget)?
        {
            left.retain(|parts| self.known(&parts[0]).as_ref() == Some(value));
            left.sort_unstable();
            left.dedup();
            options.add(left.into_iter());
            return Ok(());
        }
        match (&self.recipe, &self.law) {
            (_, Some(Law { proof: Proof::Automata(proof), .. })) if *heap > MAX_SCANNED.into() => {
                let found = proof.moves_to(heap, value, 1, budget)?.into_iter().next();
                options.complete &= found.is_none();
                options
                    .add(found.into_iter().map(|parts| self.rules.in_allowed_order(heap, parts)));
            }
            (Recipe::Partitioned(game, xors), _) => {
                self.find_partitions((game, xors), heap, value, options, budget)?;
            }
            (Recipe::General(_), _) | (Recipe::Listed(..), Some(_)) => {
                let xor = |parts: &[Int]| {
                    parts.iter().try_fold(Int::ZERO, |xor, part| Some(xor ^ self.known(part)?))
                };
                let wanted = |parts: &[Int]| xor(parts).as_ref() == Some(value);
                options
                    .add(self.mover.options_where(heap, options.most, wanted, budget)?.into_iter());
            }
            (Recipe::Listed(condition, kernel), None) => {
                let (heap, value) = (usize::try_from(heap).unwrap_or(0), u32::try_from(value).ok());
                let leads_there = |amount: &usize| Some(self.values.get(heap - amount)) == value;
                let left = |amount: usize| vec![(heap - amount).into()];
                if let Some(amounts) = kernel.amounts(heap) {
                    budget.spend(amounts.len() as u64)?;
                    let amounts = amounts.iter().map(|&amount| amount as usize);
                    options.add(amounts.take_while(|&it| it <= heap).filter(leads_there).map(left));
                } else {
                    budget.spend(heap as u64)?;
                    let allowed =
                        |&it: &usize| condition.holds(&mut slots(it.into(), vec![])) == Ok(true);
                    options.add((1..=heap).filter(leads_there).filter(allowed).map(left));
                }
            }
            (Recipe::Coded(code, _), Some(law)) => match law.theorem() {
                Some(Theorem::Interval { least, misere }) => {
                    let value = u64::try_from(value).map(|value| swapped_if(misere, value));
                    let range =
                        Range { least: least.into(), most: (law.cycle.length - least).into() };
                    let sizes = value.into_iter().flat_map(|it| range.options(heap, &it.into()));
                    options.add(sizes.map(|left| vec![left]));
                }
                Some(Theorem::AllBut) => {
                    self.all_but(code, law.cycle, heap, value, options, budget)?
                }
                _ => {
                    self.scan(code, heap, law.reduced(heap, STAND_IN).0, value, options, budget)?
                }
            },
            (Recipe::Coded(code, _), None) => {
                self.scan(code, heap, u64::try_from(heap).unwrap_or(0), value, options, budget)?;
            }
        }
        Ok(())
    }

    /// With a step, each heap of the first period leads to at most one heap of the wanted value.
    fn all_but(
        &self,
        code: &Code,
        cycle: Cycle,
        heap: &Int,
        value: &Int,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<()> {
        budget.spend(40 * (cycle.start + cycle.length))?;
        let with_value = (0..cycle.start + cycle.length).filter_map(|first| {
            let rise = value - Int::from(self.values.get(first.to_usize()));
            let periods = &rise / cycle.step.max(1);
            let fits = periods >= Int::ZERO && &periods * cycle.step == rise;
            (fits && (rise.is_zero() || first >= cycle.start))
                .then(|| periods * cycle.length + first)
        });
        let mut left: Vec<Int> = with_value.filter(|left| left < heap).collect();
        left.retain(|left| {
            let amounts = if left.is_zero() { &code.clear } else { &code.shrink };
            amounts.contains(u64::try_from(heap - left).unwrap_or(Amounts::ENDLESS))
        });
        left.sort_unstable();
        options.add(left.into_iter().rev().map(|left| vec![left]));
        Ok(())
    }

    /// Tries the moves of `stand_in`, which is `heap` or differs from it by whole periods.
    fn scan(
        &self,
        code: &Code,
        heap: &Int,
        stand_in: u64,
        value: &Int,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<()> {
        let Ok(value) = u64::try_from(value) else { return Ok(()) };
        let cycle = self.law.as_ref().map(|law| law.cycle).filter(|cycle| cycle.step == 0);
        let mut scan = Scan {
            sequence: self,
            heap,
            stand_in,
            value,
            cycle,
            options,
            meter: Meter::new(budget),
        };
        if code.clear.contains(stand_in) {
            scan.try_parts(&[0])?;
        }
        let totals = |amounts: &'_ Amounts| {
            let ranges = amounts.ranges().to_vec().into_iter();
            ranges.flat_map(|(low, high)| low..=high).map_while(|taken| stand_in.checked_sub(taken))
        };
        for (parts, amounts) in [(1, &code.shrink), (2, &code.two), (3, &code.three)] {
            for total in totals(amounts).take_while(|&total| total >= parts) {
                if scan.options.is_full() {
                    break;
                }
                match parts {
                    1 => scan.try_parts(&[total])?,
                    2 => scan.each(1..=(total - u64::from(code.unequal)) / 2, |scan, a| {
                        scan.try_parts(&[a, total - a])
                    })?,
                    _ => scan.each(1..=total / 3, |scan, a| {
                        scan.each(a..=(total - a) / 2, |scan, b| {
                            scan.try_parts(&[a, b, total - a - b])
                        })
                    })?,
                }
            }
        }
        scan.meter.settle()
    }
}

struct Scan<'a> {
    sequence: &'a Sequence,
    heap: &'a Int,
    stand_in: u64,
    value: u64,
    /// A proved cycle without a step.
    cycle: Option<Cycle>,
    options: &'a mut Options,
    meter: Meter<'a>,
}

impl Scan<'_> {
    /// The parts ascend, so the last can take the stones that the stand-in lacks.
    fn try_parts(&mut self, parts: &[u64]) -> Result<()> {
        self.meter.spend(3 * parts.len() as u64)?;
        if parts.iter().fold(self.value, |xor, &part| xor ^ self.sequence.at(part)) == 0 {
            let mut left: Vec<Int> = parts.iter().map(|&part| part.into()).collect();
            if let Some(largest) = left.last_mut().filter(|largest| !largest.is_zero()) {
                *largest += self.heap - Int::from(self.stand_in);
            }
            self.options.add([self.sequence.rules.in_allowed_order(self.heap, left)].into_iter());
        }
        Ok(())
    }

    /// Tries each size of a part that is no larger than those after it. Inside the cycle, a move
    /// stays one if a period passes from this part to the last. So after a period without any
    /// move, there are no more.
    fn each(
        &mut self,
        sizes: RangeInclusive<u64>,
        mut try_size: impl FnMut(&mut Self, u64) -> Result<()>,
    ) -> Result<()> {
        let mut quiet_from = self.cycle.map_or(0, |cycle| cycle.start).max(*sizes.start());
        for size in sizes {
            let exhausted = self.cycle.is_some_and(|cycle| size >= quiet_from + cycle.length);
            if exhausted || self.options.is_full() {
                break;
            }
            let found = self.options.found.len();
            try_size(self, size)?;
            if self.options.found.len() > found {
                quiet_from = quiet_from.max(size + 1);
            }
        }
        Ok(())
    }
}
