//! Runs all the strips below a given one together, row by row, until their state repeats.
//!
//! The state of a strip is a *window*: which of the sizes `c, c + 1, …` already have a partner
//! with which they lose. If a lost cell falls outside it, the sweep starts again with a longer one.
//! From some row `T` on the rules repeat with a period `Q`. If all windows are equal before the
//! rows `s >= T` and `s + p`, where `Q` divides `p`, then the rows repeat from `s` on. The kernel
//! does not check this, since that would be the same sweep again. See `docs/proofs.md`.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::feed::Feed;
use super::history::{History, Snapshot};
use super::kernel::{self, Bits, WIDTHS};
use super::lattice::{Lattice, layer_sizes, layers_for};
use super::masks::{MaskRows, Masks};
use super::skewed;
use super::tail::Tail;
use super::watch::{Cycle, Watch};
use crate::compiled::COMPILING_STEPS;
use crate::shape::strips::StripRules;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::{Narrow, saturated_size, whole};
use bouton_rules::number::Int;
use bouton_rules::{Error, Result};

pub(super) const JOB: &str = "the strips up to this one";
/// Steps for a row, besides those for its strips.
pub(super) const ROW_STEPS: f64 = 30.0;
/// A feed may take one part in so many of the memory.
pub(super) const FEED_SHARE: u64 = 4;
const STEPS_PER_FEED_BYTE: u64 = 2;
/// Steps between two looks at the budget.
const BATCH_STEPS: u64 = 1 << 22;
/// In a trace: the row has no lost cell with `d >= c`.
pub(super) const NO_CELL: u16 = u16::MAX;

pub(super) struct Sweep {
    pub rules: Arc<StripRules>,
    pub lattice: Lattice,
    pub watch: Watch,
    /// If wanted: `d - c` in each row of the last strip.
    pub trace: Option<Vec<u16>>,
    /// All rows before this are done.
    row: u64,
    bits: Bits,
    masks: MaskRows,
    history: History,
    feed: Feed,
    /// The kernel's work for the layers above the feed.
    links: Vec<u32>,
    next_sample: u64,
    /// The steps spent, since the last feed, on layers that were known to be periodic.
    wasted: u64,
    /// The memory that does not grow.
    fixed_bytes: u64,
}

/// The narrowest masks that could do: `d - c` reaches about the largest small heap.
pub(super) fn first_width(top: &[u16]) -> usize {
    let fits = |words: &usize| 64 * words > layers_for(top) + 1;
    WIDTHS.into_iter().find(fits).unwrap_or(WIDTHS[WIDTHS.len() - 1])
}

/// The memory for so many strips: windows, masks, lines, a replay's copies and three snapshots.
pub(super) fn bytes_for(rules: &StripRules, strips: f64, words: usize) -> f64 {
    let (masks, small_heaps) = (10 + rules.passes.len(), rules.heaps - 2);
    strips * (8 * words * masks + 12 * small_heaps + 48) as f64
}

/// The steps for one row of one strip, in a long run of rows.
pub(super) fn strip_steps(rules: &StripRules, top: &[u16], tail: Tail, words: usize) -> f64 {
    match skewed::suits(rules, top, tail, words) {
        true => skewed::cost(words),
        false => kernel::cost(words, top.len().min(layers_for(top)), rules.passes.len()),
    }
}

impl Sweep {
    pub fn new(
        rules: &Arc<StripRules>,
        top: &[u16],
        tail: Tail,
        words: usize,
        budget: &Budget,
    ) -> Result<Sweep> {
        let strips: f64 = layer_sizes(rules, top).iter().sum();
        let (bytes, steps) = (bytes_for(rules, strips, words), strips * 100.0 * rules.heaps as f64);
        budget.afford(JOB, bytes, steps)?;
        if strips * rules.heaps as f64 > u32::MAX.into() {
            return Err(Error::too_large("there are too many strips below this one to number"));
        }
        budget.spend(whole(steps) + COMPILING_STEPS)?;
        let lattice = Lattice::new(rules, top);
        Ok(Sweep {
            rules: rules.clone(),
            watch: Watch::new(tail, lattice.layers()),
            trace: None,
            row: 0,
            bits: Bits::new(&lattice, words),
            masks: MaskRows::new(rules, top.last().copied().unwrap_or(0), tail, words)?,
            history: History::new(budget.memory()),
            feed: Feed::default(),
            links: lattice.links_by_total(0..lattice.layers()),
            next_sample: tail.start,
            wasted: 0,
            fixed_bytes: whole(bytes),
            lattice,
        })
    }

    pub fn words(&self) -> usize {
        self.bits.words
    }

    pub fn rows_done(&self) -> u64 {
        self.row
    }

    pub fn bytes(&self) -> u64 {
        let trace = self.trace.as_ref().map_or(0, |trace| 2 * trace.len());
        let growing = self.masks.bytes() + self.history.bytes() + self.watch.bytes();
        self.fixed_bytes + (growing + self.feed.bytes() + trace) as u64
    }

    /// Whether the first so many layers are known up to this row, or for ever if there is none.
    pub fn knows(&self, layers: usize, row: Option<u64>) -> bool {
        row.is_some_and(|row| row < self.row) || self.watch.cycle(layers).is_some()
    }

    /// Goes on until more layers are proved periodic, or the last row, if any, is done.
    /// After an error the sweep is of no more use.
    pub fn run(&mut self, last_row: Option<u64>, budget: &Budget) -> Result<()> {
        let (cycles, end) = (self.watch.cycles.len(), last_row.map_or(u64::MAX, |row| row + 1));
        while self.row < end && self.watch.cycles.len() == cycles {
            if self.row == self.next_sample {
                self.sample(budget)?;
                continue;
            }
            budget.hold(JOB, self.bytes())?;
            budget.report("strips", self.row, None);
            let steps = self.row_steps(self.feed.layers..self.lattice.layers());
            self.take_snapshot();
            let pause = end.min(self.next_sample).min(self.history.next_wanted(self.row));
            let mut rows = (BATCH_STEPS / steps + 1).min(pause - self.row);
            if self.row < self.masks.needed() {
                self.masks.add(self.row, (&self.rules, &self.lattice), budget)?;
                rows = 1;
            }
            budget.spend(rows * steps)?;
            self.wasted += rows * self.row_steps(self.feed.layers..self.watch.settled().layers);
            if !self.advance(rows) {
                return self.widen(budget);
            }
        }
        Ok(())
    }

    fn row_steps(&self, layers: Range<usize>) -> u64 {
        let each = strip_steps(&self.rules, &self.lattice.top, self.masks.tail, self.words());
        let clearing = self.bits.lines.len() as f64 / 8.0;
        whole(self.lattice.strips_of(layers).len() as f64 * each + clearing + ROW_STEPS)
    }

    fn words_of(&self, layers: Range<usize>) -> Range<usize> {
        let strips = self.lattice.strips_of(layers);
        strips.start * self.words()..strips.end * self.words()
    }

    fn take_snapshot(&mut self) {
        let (row, frozen) = (self.row, self.feed.layers);
        if self.history.wants(row) {
            let windows = self.bits.windows[self.words_of(frozen..self.lattice.layers())].to_vec();
            self.history.add(Snapshot { row, frozen, windows });
        }
    }

    fn advance(&mut self, count: u64) -> bool {
        let (mut bits, mut trace) = (std::mem::take(&mut self.bits), self.trace.take());
        let mut note = |difference: Option<usize>| {
            trace
                .iter_mut()
                .for_each(|it| it.push(difference.map_or(NO_CELL, |it| it.narrow::<u16>())));
        };
        let (rows, layers) = (self.row..self.row + count, self.lattice.layers());
        let fits = self.run_rows(rows, (layers, &self.links), &mut bits, None, &mut note);
        (self.bits, self.trace, self.row) = (bits, trace, self.row + count);
        fits
    }

    /// Does these rows of the layers from the feed's up to `end`, whose work is `links`.
    fn run_rows(
        &self,
        mut rows: Range<u64>,
        (end, links): (usize, &[u32]),
        bits: &mut Bits,
        mut next_feed: Option<&mut Feed>,
        trace: &mut dyn FnMut(Option<usize>),
    ) -> bool {
        let (lattice, feed, tail) = (&self.lattice, &self.feed, self.masks.tail);
        let is_long = rows.end - rows.start >= skewed::MIN_ROWS;
        if is_long
            && rows.start >= tail.start
            && skewed::suits(&self.rules, &lattice.top, tail, bits.words)
        {
            let (layers, masks) = (feed.layers..end, self.masks.at(rows.start));
            let run = skewed::Run { lattice, layers, rows, masks, feed, next_feed, trace };
            return skewed::advance(run, bits);
        }
        rows.all(|row| {
            feed.start_row(row, bits);
            let fits = bits.advance(lattice, links, self.masks.at(row));
            next_feed.iter_mut().for_each(|feed| feed.record(bits));
            trace(bits.difference(lattice.strips() - 1));
            fits
        })
    }

    /// Starts again with longer masks.
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let (words, tail) = (self.words(), self.masks.tail);
        let Some(wider) = WIDTHS.into_iter().find(|&wider| wider > words) else {
            let most = 64 * words - 2;
            return Err(Error::too_large(format!(
                "the large heaps of a lost position may differ by more than {most} in these strips"
            )));
        };
        let wider = Sweep::new(&self.rules, &self.lattice.top, tail, wider, budget)?;
        *self = Sweep { trace: self.trace.as_ref().map(|_| vec![]), ..wider };
        Ok(())
    }

    fn sample(&mut self, budget: &Budget) -> Result<()> {
        let open = self.watch.settled().layers..self.lattice.layers();
        let hash =
            |layer| FxBuildHasher.hash_one(&self.bits.windows[self.words_of(layer..layer + 1)]);
        let hashes = open.clone().rev().map(hash).collect();
        self.watch.add_sample(self.row, hashes);
        self.next_sample = self.watch.next_sample(self.row);
        budget.spend(self.row_steps(open))?;
        while let Some(cycle) = self.watch.suggestion()
            && self.closes(cycle, budget)?
        {
            self.watch.settle(cycle);
        }
        if self.watch.settled().layers == self.lattice.layers() {
            self.feed = Feed::default();
            return Ok(());
        }
        let worth = self.watch.cycles.iter().rfind(|cycle| self.is_worth_a_feed(cycle, budget));
        worth.copied().map_or(Ok(()), |cycle| self.freeze(cycle, budget))
    }

    /// The proof: the layers below are in the same phase, and these have the same windows.
    fn closes(&self, cycle: Cycle, budget: &Budget) -> Result<bool> {
        let below = self.watch.settled();
        let in_phase = cycle.start >= below.start && cycle.period.is_multiple_of(below.period);
        let before = self.state_before(&cycle.start.into(), cycle.layers, budget)?;
        let these = self.words_of(below.layers..cycle.layers);
        Ok(in_phase && before.windows[these.clone()] == self.bits.windows[these])
    }

    /// A feed has to fit and to save enough. The sweep may end at any time, so the memory is taken
    /// only once doing without it has cost about as much.
    fn is_worth_a_feed(&self, cycle: &Cycle, budget: &Budget) -> bool {
        if cycle.layers <= self.feed.layers {
            return false;
        }
        let strips = |layers| self.lattice.strips_of(layers).len();
        let (saved, rest) = (self.feed.layers..cycle.layers, cycle.layers..self.lattice.layers());
        // One line leaves through each strip of the last layer.
        let lines = strips(cycle.layers - 1..cycle.layers);
        let bytes = cycle.period.saturating_mul((8 * self.words() * lines) as u64);
        let room =
            (budget.memory() / FEED_SHARE).min(budget.memory().saturating_sub(self.bytes()) / 2);
        strips(saved) > lines.max(strips(rest) / 8)
            && bytes <= room.min(self.wasted / STEPS_PER_FEED_BYTE)
    }

    /// Replaces the cycle's layers by a feed.
    fn freeze(&mut self, cycle: Cycle, budget: &Budget) -> Result<()> {
        let (new, rest) = (self.feed.layers..cycle.layers, cycle.layers..self.lattice.layers());
        let lines = self.lattice.lines_leaving(cycle.layers);
        let mut feed = Feed::new(cycle.layers, lines, self.row, cycle.period, self.words());
        let mut bits = Bits::new(&self.lattice, self.words());
        bits.windows.clone_from(&self.bits.windows);
        let (links, steps) = (self.lattice.links_by_total(new.clone()), self.row_steps(new));
        let (end, batch) = (self.row + cycle.period, BATCH_STEPS / steps + 1);
        for first in (self.row..end).step_by(saturated_size(batch)) {
            let rows = first..end.min(first + batch);
            budget.spend((rows.end - first) * steps)?;
            self.run_rows(rows, (cycle.layers, &links), &mut bits, Some(&mut feed), &mut |_| {});
        }
        (self.feed, self.links, self.wasted) = (feed, self.lattice.links_by_total(rest), 0);
        Ok(())
    }

    /// Shows `visit` so many rows from `first` on, of layers that are known that far.
    pub fn replay(
        &self,
        first: &Int,
        count: u64,
        layers: usize,
        budget: &Budget,
        mut visit: impl FnMut(u64, &Bits, &Masks),
    ) -> Result<()> {
        let mut bits = self.state_before(first, layers, budget)?;
        let first = self.reduce(first, layers);
        for done in 0..count {
            self.redo(first + done, layers, &mut bits, budget)?;
            visit(done, &bits, self.masks.at(first + done));
        }
        Ok(())
    }

    fn reduce(&self, row: &Int, layers: usize) -> u64 {
        match self.watch.cycle(layers) {
            Some(cycle) => cycle.reduce(row),
            None => row.try_into().expect("without a cycle, only rows that are done are known"),
        }
    }

    /// A snapshot lacks its frozen layers, but those have a cycle, which leads to an earlier one.
    fn state_before(&self, row: &Int, layers: usize, budget: &Budget) -> Result<Bits> {
        let row = self.reduce(row, layers);
        let snapshot = self.history.before(row);
        let mut bits = match snapshot.frozen {
            0 => Bits::new(&self.lattice, self.words()),
            frozen => self.state_before(&snapshot.row.into(), frozen, budget)?,
        };
        let saved = self.words_of(snapshot.frozen..self.lattice.layers());
        bits.windows[saved].copy_from_slice(&snapshot.windows);
        (snapshot.row..row).try_for_each(|row| self.redo(row, layers, &mut bits, budget))?;
        Ok(bits)
    }

    fn redo(&self, row: u64, layers: usize, bits: &mut Bits, budget: &Budget) -> Result<()> {
        bits.lines.fill(0);
        bits.advance(&self.lattice, self.lattice.links(0..layers), self.masks.at(row));
        let each =
            kernel::cost(self.words(), self.lattice.lines_per_strip, self.rules.passes.len());
        budget.spend(whole(self.lattice.strips_of(0..layers).len() as f64 * each + ROW_STEPS))
    }
}
