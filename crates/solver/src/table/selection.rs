//! Which positions of a table are meant.

use std::ops::ControlFlow::{self, Continue};

use bouton_rules::budget::Meter;
use bouton_rules::number::{Int, approximate, bit_length};
use bouton_rules::term::{Interval, Slots, Term, Var};
use bouton_rules::words::brief_list;
use bouton_rules::{Error, Result};

/// For each node of a term that is evaluated on a row.
const NODE_STEPS: u64 = 15;

/// The positions with each heap in its range that satisfy `given`.
pub(super) struct Selection {
    /// The least and the largest size, as far as `given` and the order show them. None if empty.
    pub ranges: Vec<(Int, Int)>,
    /// Over the heaps.
    pub given: Term,
    /// The heaps ascend, so that each multiset comes once.
    pub sorted: bool,
}

impl Selection {
    /// `None` if it is plain to see that there are no such positions.
    pub fn new(heaps: usize, max: &Int, given: Term, sorted: bool) -> Option<Self> {
        // Narrowing works on the unknowns of a move.
        let unknown = |var| match var {
            Var::Now(heap) => Var::Next(heap).into(),
            other => Term::from(other),
        };
        let next = vec![Interval::between(Int::ZERO, max.clone()); heaps];
        let mut bounds = Slots { next, ..Slots::default() };
        let plain = given.conjuncts().iter().take_while(|it| !it.can_fail());
        let plain = plain.filter(|it| !it.contains(&|part| matches!(part, Term::Loop(_))));
        let condition = Term::all(plain.map(|it| it.substitute(&unknown)));
        // A bound on one heap may give one on another, which an earlier condition speaks of.
        if !(0..heaps.min(3)).all(|_| bounds.assume(&condition)) {
            return None;
        }
        let ends = |it: Interval| Some((it.low?, it.high?));
        let mut ranges: Vec<_> = bounds.next.into_iter().map(ends).collect::<Option<_>>()?;
        for heap in (1..heaps).filter(|_| sorted) {
            ranges[heap].0 = ranges[heap].0.clone().max(ranges[heap - 1].0.clone());
            let earlier = heaps - 1 - heap;
            ranges[earlier].1 = ranges[earlier].1.clone().min(ranges[earlier + 1].1.clone());
        }
        ranges.iter().all(|(low, high)| low <= high).then_some(Self { ranges, given, sorted })
    }

    pub fn top(&self) -> &Int {
        self.ranges.iter().map(|range| &range.1).max().expect("a position has a heap")
    }

    /// The ranges in machine words, for where positions are visited.
    pub fn small_ranges(&self) -> Result<Vec<(u64, u64)>> {
        let small = |(low, high): &(Int, Int)| Some((low.try_into().ok()?, high.try_into().ok()?));
        let ranges = self.ranges.iter().map(small).collect::<Option<_>>();
        ranges.ok_or_else(|| Error::too_large("positions are listed only for heaps below 2^64"))
    }

    /// About how many positions the ranges hold.
    pub fn volume(&self) -> f64 {
        let sizes = self.ranges.iter().map(|(low, high)| approximate(&(high - low)) + 1.0);
        match self.sorted && self.ranges.iter().all(|range| *range == self.ranges[0]) {
            true => (1..).zip(sizes).map(|(i, size)| (size - 1.0) / f64::from(i) + 1.0).product(),
            false => sizes.product(),
        }
    }

    /// Visits the positions in the ranges in lexicographic order, whatever `given` says.
    pub fn each_in_ranges(
        &self,
        mut visit: impl FnMut(&[u64]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let ranges = self.small_ranges()?;
        let mut row: Vec<u64> = ranges.iter().map(|range| range.0).collect();
        while visit(&row)?.is_continue() {
            let Some(heap) = (0..row.len()).rfind(|&heap| row[heap] < ranges[heap].1) else {
                break;
            };
            row[heap] += 1;
            for later in heap + 1..row.len() {
                row[later] = ranges[later].0.max(if self.sorted { row[later - 1] } else { 0 });
            }
        }
        Ok(())
    }
}

/// A term over the heaps, to be evaluated on many rows.
pub(super) struct RowTerm<'a> {
    term: &'a Term,
    /// What it is called in a message.
    name: &'static str,
    steps: u64,
    values: Slots<Int>,
}

impl<'a> RowTerm<'a> {
    pub fn new(term: &'a Term, name: &'static str) -> Self {
        Self { term, name, steps: NODE_STEPS * term.size() as u64, values: Slots::default() }
    }

    pub fn at(&mut self, heaps: &[u64], meter: &mut Meter) -> Result<Int> {
        if let Some(constant) = self.term.constant() {
            meter.spend(bit_length(constant) as u64 / 64)?;
            return Ok(constant.clone());
        }
        self.values.now.clear();
        self.values.now.extend(heaps.iter().copied().map(Int::from));
        let value = self.term.evaluate_counting(&mut self.values);
        let place = || format!("in {} at position {}", self.name, brief_list(&self.values.now));
        let (value, cost) = value.map_err(|fault| fault.error(&place()))?;
        meter.spend(cost.steps(self.steps))?;
        Ok(value)
    }
}

/// Visits each different order of ascending heaps.
pub(super) fn each_order(
    heaps: &[u64],
    mut visit: impl FnMut(&[u64]) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut row = heaps.to_vec();
    loop {
        let flow = visit(&row)?;
        let rise = (1..row.len()).rfind(|&heap| row[heap - 1] < row[heap]);
        let (Continue(()), Some(tail)) = (flow, rise) else { return Ok(flow) };
        row[tail..].reverse();
        let larger = tail + row[tail..].partition_point(|&size| size <= row[tail - 1]);
        row.swap(tail - 1, larger);
    }
}
