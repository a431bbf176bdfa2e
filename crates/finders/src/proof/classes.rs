//! How large an automaton a table needs, in one view or another.
//!
//! Fixing the first digits that are read leaves a smaller table, and an automaton needs a state for
//! each *class* of those. In the right view a part of the table already shows them all. In a wrong
//! one their number keeps growing with the table.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;

use super::guesser::{Examples, SplitSet};
use super::views::View;
use bouton_kernel::automata::Order;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;

/// With more large numbers, no table shows enough places.
pub(super) const MAX_NUMBERS: usize = 8;

/// So many values of the small numbers are looked at.
const MAX_CASES: usize = 4;

/// Two tables are compared at so many of the first lost positions of each.
const COMPARED: usize = 200;

/// Where a view divides, the remainder is the lowest digit, and takes so many bits.
const REMAINDER_BITS: u32 = 8;

/// The large numbers of a position, or their codes; then zeros.
type Point = [u32; MAX_NUMBERS];

/// The outcomes of all positions whose large coordinates are below `side`.
pub(super) struct Sample {
    /// The coordinates of the large numbers, and how many of the first are read as gaps.
    wide: Vec<usize>,
    gaps: usize,
    pub side: u32,
    /// By case, the smallest first.
    lost: Vec<Vec<Point>>,
    is_lost: FxHashSet<(usize, Point)>,
}

/// Some digits of each number.
#[derive(Clone, Copy)]
struct Word {
    codes: Point,
    bits: u32,
}

/// What is left of a table once the first digits are fixed.
struct Rest {
    case: usize,
    read: Word,
    /// The other digits of its lost positions.
    lost: Vec<Word>,
}

impl Sample {
    /// What a `smaller` one has is not looked up again.
    pub fn new(
        split: &SplitSet,
        (side, smaller): (u32, Option<&Self>),
        examples: &mut dyn Examples,
        budget: &Budget,
    ) -> Result<Self> {
        let (wide, gaps, (lost, is_lost)) = (split.wide.clone(), split.gaps, Default::default());
        let (mut sample, mut meter) =
            (Self { wide, gaps, side, lost, is_lost }, Meter::new(budget));
        examples.cover(split.small_reach().max(side.into()), budget)?;
        let (known, position) = (smaller.map_or(0, |it| it.side), &mut split.point());
        for (index, case) in (0..split.cases()).rev().take(MAX_CASES).enumerate() {
            let mut lost = smaller.map_or(vec![], |it| it.lost[index].clone());
            let points = std::iter::successors(Some(Point::default()), |&it| sample.after(it));
            for point in points.filter(|point| sample.size(point) >= known) {
                meter.spend(100)?;
                let mut codes = [0; MAX_NUMBERS];
                for (code, &number) in codes.iter_mut().zip(&point[..split.wide.len()]) {
                    *code = split.numeration.encode_small(number.into());
                }
                if split.has(case, &codes, position) && examples.is_lost(position, budget)? {
                    lost.push(point);
                }
            }
            meter.spend(200 * lost.len() as u64)?;
            lost.sort_by_key(|point| sample.size(point));
            sample.is_lost.extend(lost.iter().map(|&point| (index, point)));
            sample.lost.push(lost);
        }
        meter.settle().map(|()| sample)
    }

    /// The largest coordinate of the position.
    fn size(&self, point: &Point) -> u32 {
        let (gaps, others) = point.split_at(self.gaps);
        others.iter().fold(gaps.iter().sum(), |most, &number| most.max(number))
    }

    /// The next point of the table.
    fn after(&self, mut point: Point) -> Option<Point> {
        for axis in 0..self.wide.len() {
            point[axis] += 1;
            if self.size(&point) < self.side {
                return Some(point);
            }
            point[axis] = 0;
        }
        None
    }

    /// Whether the first `count` numbers may be shuffled, or always ascend.
    pub fn can_sort(&self, count: usize) -> bool {
        let swaps = |&(case, point): &(usize, Point)| {
            (1..count).all(|axis| {
                let mut swapped = point;
                swapped.swap(axis - 1, axis);
                self.is_lost.contains(&(case, swapped))
            })
        };
        self.is_lost.iter().all(swaps) || self.is_lost.iter().all(|it| it.1[..count].is_sorted())
    }

    /// About the size of the least automaton that fits the table below `side`, or else `most`.
    pub fn classes(&self, view: &View, side: u32, most: usize, meter: &mut Meter) -> Result<usize> {
        meter.spend(50 * u64::from(side) * self.wide.len() as u64)?;
        let reader = Reader::new(self, view, side);
        let mut pending: VecDeque<Rest> = (0..self.lost.len()).map(|it| reader.whole(it)).collect();
        let mut classes: Vec<Rest> = Vec::new();
        while let Some(rest) = pending.pop_front().filter(|_| classes.len() < most) {
            let mut looks = 0;
            let mut covers = |a: &Rest, b: &Rest| {
                let mut lost = a.lost.iter().take(COMPARED).inspect(|_| looks += 1);
                !lost.any(|word| reader.is_won(b, word))
            };
            let is_known = classes.iter().any(|it| covers(&rest, it) && covers(it, &rest));
            meter.spend(100 + 40 * (looks + rest.lost.len() as u64))?;
            if !is_known {
                pending.extend(reader.parts(&rest));
                classes.push(rest);
            }
        }
        Ok(classes.len())
    }
}

/// A sample, or a corner of it, in the digits of a view.
struct Reader<'a> {
    sample: &'a Sample,
    order: Order,
    side: u32,
    /// For each axis, the codes of its numbers. They ascend.
    codes: Vec<Vec<u32>>,
    /// The bits of the lowest digit, and of any other.
    widths: [u32; 2],
}

impl<'a> Reader<'a> {
    fn new(sample: &'a Sample, view: &View, side: u32) -> Self {
        let (View { numeration, coding, order, .. }, divides) = (view, !view.coding.is_plain());
        let code = |coordinate: usize, number: u64| match coding.0.get(coordinate) {
            _ if !divides => numeration.encode_small(number),
            Some(divisor) => (number / divisor) << REMAINDER_BITS | (number % divisor),
            None => number << REMAINDER_BITS,
        };
        let axis = |&at: &usize| (0..side.into()).map(|it| code(at, it).narrow::<u32>()).collect();
        let widths =
            [if divides { REMAINDER_BITS } else { numeration.width() }, numeration.width()];
        Self { sample, order: *order, side, codes: sample.wide.iter().map(axis).collect(), widths }
    }

    fn whole(&self, case: usize) -> Rest {
        let length = |codes: &Point| 32 - codes.iter().fold(0, |all, it| all | it).leading_zeros();
        let encode = |point: &Point| {
            let mut codes = *point;
            codes.iter_mut().zip(&self.codes).for_each(|(it, axis)| *it = axis[*it as usize]);
            codes
        };
        let near = self.sample.lost[case].iter().take_while(|it| self.sample.size(it) < self.side);
        let mut lost: Vec<Word> =
            near.map(|point| Word { codes: encode(point), bits: 0 }).collect();
        if self.order == Order::HighestFirst {
            // A position may be written with any number of zeros in front.
            let longest = length(&encode(&[self.side - 1; MAX_NUMBERS]));
            let padded = |bits| {
                let fitting = lost.iter().filter(move |word| length(&word.codes) <= bits);
                fitting.map(move |&word| Word { bits, ..word })
            };
            lost = (0..=longest).step_by(self.widths[1] as usize).flat_map(padded).collect();
        }
        Rest { case, read: Word { codes: Point::default(), bits: 0 }, lost }
    }

    /// What each further column leaves, unless nothing is lost there.
    fn parts(&self, rest: &Rest) -> impl Iterator<Item = Rest> {
        let width = self.widths[usize::from(rest.read.bits > 0)];
        let mut parts: BTreeMap<Point, Vec<Word>> = BTreeMap::new();
        for word in &rest.lost {
            let cut = |bits: u32| {
                (word.codes.map(|code| code & ((1 << bits) - 1)), word.codes.map(|it| it >> bits))
            };
            let (column, codes, bits) = match (self.order, word.bits.checked_sub(width)) {
                (Order::LowestFirst, _) => (cut(width).0, cut(width).1, 0),
                (Order::HighestFirst, Some(bits)) => (cut(bits).1, cut(bits).0, bits),
                (Order::HighestFirst, None) => continue,
            };
            parts.entry(column).or_default().push(Word { codes, bits });
        }
        parts.into_iter().filter_map(move |(column, lost)| {
            let codes = self.joined(&rest.read, &Word { codes: column, bits: width })?;
            let read = Word { codes, bits: rest.read.bits + width };
            (read.bits < 32).then_some(Rest { case: rest.case, read, lost })
        })
    }

    /// The codes that are read as one word and then the other, unless they lie beyond the table.
    fn joined(&self, first: &Word, second: &Word) -> Option<Point> {
        let (low, high) =
            if self.order == Order::LowestFirst { (first, second) } else { (second, first) };
        let mut codes = Point::default();
        for (axis, all) in self.codes.iter().enumerate() {
            let code = u64::from(high.codes[axis]) << low.bits | u64::from(low.codes[axis]);
            codes[axis] = u32::try_from(code).ok().filter(|code| Some(code) <= all.last())?;
        }
        Some(codes)
    }

    /// Whether the table shows that this is no lost position of `rest`.
    fn is_won(&self, rest: &Rest, word: &Word) -> bool {
        let Some(mut point) = self.joined(&rest.read, word) else { return false };
        for (number, all) in point.iter_mut().zip(&self.codes) {
            let Ok(found) = all.binary_search(number) else { return true };
            *number = found.to_u32();
        }
        self.sample.size(&point) < self.side && !self.sample.is_lost.contains(&(rest.case, point))
    }
}
