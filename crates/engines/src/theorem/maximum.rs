//! Maximum Nim: take from 1 to `f(n)` stones, where `f` starts at 0 and grows by 0 or 1 a step.
//!
//! By L. Levine, "Fractal sequences and restricted Nim" (2006), the value of a heap is `f(n)` where
//! `f` has just grown, and elsewhere that of `n - f(n) - 1`. So the heaps from `n - f(n)` to `n`
//! have each value up to `f(n)` once. A *stretch* is the heaps with one value of `f`.

use super::{Recognised, Theorem, finding};
use crate::explanation::{Explainer, xor};
use crate::shape::Play;
use crate::shape::maximum::{Growth, Maximum};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::{Int, bit_length, ceil_div, floor_div, is_negative, square_root};

/// One use of the recurrence, on numbers of up to two words.
const STEPS: u64 = 200;

/// The most that may be taken: from each heap, or one for them all.
pub(super) struct MaximumNim(Vec<Maximum>);

pub(super) fn recognise(play: Play) -> Option<Recognised> {
    let on = |heaps: usize| Maximum::of(&*play.examiner.independent(heaps)?);
    // A look at two heaps spares other games the unrolling of many.
    let is_likely = !play.game().is_misere()
        && (play.heaps <= 2 || play.game().heap_count().is_some() || on(2).is_some());
    let (each, agreement) = is_likely.then(|| on(play.heaps))??;
    Some(Recognised::new(MaximumNim(each), agreement))
}

impl Theorem for MaximumNim {
    fn aims_at_values(&self) -> bool {
        true
    }

    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, meter) = (question.position, &mut Meter::new(budget));
        let heaps = || position.heaps.iter().zip(self.0.iter().cycle());
        let values = heaps().map(|(size, most)| most.value(size, meter));
        let values: Vec<Int> = values.collect::<Result<_>>()?;
        let total = xor(&values);
        let change = &total ^ question.target.clone().unwrap_or_default();
        let mut moves = Vec::new();
        for (heap, (size, most)) in heaps().enumerate() {
            let wanted = &values[heap] ^ &change;
            if moves.len() < question.max_moves && !change.is_zero() && wanted <= most.at(size) {
                moves.push(position.resize([(heap, most.option(size, &wanted, meter)?)], None));
            }
        }
        let method = "the recurrence of Maximum Nim";
        let found = finding(question, total.is_zero(), moves.into_iter(), method);
        Ok(Some(Finding { value: Some(total), heap_values: Some(values), ..found }))
    }

    fn explain(&self, out: &mut Explainer) {
        out.say(
            "This is Maximum Nim: the most that may be taken, f(n), grows by 0 or 1 with each \
             stone in the heap. Where it has just grown, a heap reaches every smaller value, and \
             has the Grundy value f(n). Elsewhere it has the value of the heap just out of its \
             reach, n − f(n) − 1.",
        );
        if let Some(values) = out.finding.heap_values.as_ref().filter(|values| values.len() > 1) {
            out.say("Each heap plays like a Nim heap whose size is its value:");
            out.xor_rule(values, "the value of heap");
        }
        out.verdict();
    }
}

impl Maximum {
    /// `f(heap)`
    fn at(&self, heap: &Int) -> Int {
        let uncapped = match &self.growth {
            Growth::Share { times, over } => floor_div(&(heap * times + &self.offset), over),
            Growth::Root => square_root(&(heap + &self.offset).max(Int::ZERO)),
        };
        uncapped.min(self.cap.as_ref().unwrap_or(heap).min(heap).clone()).max(Int::ZERO)
    }

    /// The first heap of a stretch, if `f` gets that far.
    fn start(&self, most: &Int) -> Option<Int> {
        let start = match &self.growth {
            _ if most.is_zero() => Int::ZERO,
            Growth::Share { times, over } => ceil_div(&(most * over - &self.offset), times),
            Growth::Root => most * most - &self.offset,
        };
        self.cap.as_ref().is_none_or(|cap| most <= cap).then(|| start.max(most.clone()))
    }

    /// The next heap with the same value: the first that cannot move to this one.
    fn recurrence(&self, heap: &Int) -> Int {
        let past = match &self.growth {
            Growth::Share { times, over } => {
                floor_div(&(heap * over + &self.offset), &(over - times)) + Int::ONE
            }
            Growth::Root => match heap + &self.offset {
                sum if is_negative(&sum) => Int::ZERO,
                sum => (square_root(&(sum * 4u8 + 1u8)) + 3u8) / 2u8 + heap,
            },
        };
        let past_cap = self.cap.as_ref().map(|cap| heap + cap + 1u8);
        past_cap.into_iter().fold(past, Int::min).max(heap + 1u8)
    }

    /// From this stretch of a root on, the one for `m` has `2m + 1` heaps. A heap that is `r <= m`
    /// into it then has the value of the one that is `r - 2` into the stretch before.
    fn regular_from(&self) -> Option<Int> {
        matches!(self.growth, Growth::Root)
            .then(|| square_root(&self.offset.clone().max(Int::ZERO)) + 2u8)
    }

    /// The stretch of a heap, its start, and the first place in it that has the heap's value.
    fn locate(&self, heap: &Int, meter: &mut Meter) -> Result<(Int, Int, Int)> {
        meter.spend(STEPS * (1 + bit_length(heap) as u64 / 128).pow(2))?;
        let most = self.at(heap);
        let start = self.start(&most).unwrap_or_default();
        let place = (heap - &start) % (&most + 1u8);
        Ok((most, start, place))
    }

    fn value(&self, heap: &Int, meter: &mut Meter) -> Result<Int> {
        let (mut heap, regular) = (heap.clone(), self.regular_from());
        loop {
            let (most, start, place) = self.locate(&heap, meter)?;
            if place.is_zero() {
                return Ok(most);
            }
            let leap = regular.as_ref().map(|from| (&place / 2u8).min(&most - from));
            heap = match leap.filter(|leap| *leap > Int::ZERO) {
                Some(leap) => self.start(&(most - &leap)).unwrap_or_default() + place - leap * 2u8,
                None => start + place - most - 1u8,
            };
        }
    }

    /// The option of a heap that has this value, which is at most `f(heap)` and not the heap's own.
    fn option(&self, heap: &Int, value: &Int, meter: &mut Meter) -> Result<Int> {
        let (lowest, regular) = (heap - self.at(heap), self.regular_from());
        let (last, mut found) = (self.at(&lowest), self.start(value).unwrap_or_default());
        while found < lowest {
            let (most, _, place) = self.locate(&found, meter)?;
            let leap = regular.as_ref().filter(|from| most >= **from);
            let leap = leap.map(|_| (&most - &place).min(&last - &most - 1u8));
            found = match leap.filter(|leap| *leap > Int::ZERO) {
                Some(leap) => self.start(&(most + &leap)).unwrap_or_default() + place + leap * 2u8,
                None => {
                    let period = most + 1u8;
                    let end = self.start(&period).into_iter().fold(lowest.clone(), Int::min);
                    self.recurrence(&((end - &found - 1u8) / &period * period + found))
                }
            };
        }
        Ok(found)
    }
}
