//! What can be learnt about a run of heaps before the heaps just below them have values.

use std::ops::Range;

use super::scan::finds;
use super::{Known, Space};
use crate::bits;
use crate::sequence::kernel::marks::{Batch, Marks, Part, TOTALS};
use bouton_rules::narrow::Narrow;

/// The values that a run of heaps is known to reach by splitting.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Survey {
    heaps: Range<usize>,
    /// The splits whose smaller part is below this may have been left out.
    near: usize,
    words: usize,
    /// For each heap, `words` words of bits. Exact for far splits with a rare part.
    rows: Vec<u64>,
    /// For each heap, a value that no far split has, where one was found.
    ruled_out: Vec<Option<u16>>,
    pub steps: u64,
    /// The part of `steps` that went into finding values which the marks missed.
    pub steps_for_misses: u64,
}

/// A thread's working memory.
#[derive(Default)]
pub(crate) struct Surveyor {
    marks: Marks,
    /// A row of bits for each total.
    totals: Vec<u64>,
}

impl Surveyor {
    pub fn survey(&mut self, known: &Known, heaps: Range<usize>, survey: &mut Survey) {
        let (least, most) = (known.splits[0], known.splits[known.splits.len() - 1]);
        let first = heaps.start - most;
        let totals = first..first + (heaps.len() + most - least).next_multiple_of(TOTALS);
        // The smallest part whose partner in every total has a value.
        let far = totals.end.saturating_sub(known.values.len()).max(1);
        let words = known.tally.words();
        survey.steps = self.mark(known, totals.clone(), far, words);
        survey.near = far + totals.len();
        (survey.words, survey.steps_for_misses) = (words, 0);
        survey.rows.clear();
        survey.rows.resize(heaps.len() * words, 0);
        for (heap, row) in heaps.clone().zip(survey.rows.chunks_exact_mut(words)) {
            for amount in &known.splits {
                let marked = &self.totals[(heap - amount - first) * words..];
                row.iter_mut().zip(marked).for_each(|(word, marked)| *word |= marked);
            }
        }
        survey.heaps = heaps.clone();
        survey.ruled_out.clear();
        for heap in heaps {
            let ruled_out = survey.fill_gaps(known, heap);
            survey.ruled_out.push(ruled_out);
        }
    }

    /// Marks the far splits with a rare or a sampled part, and returns the steps taken.
    fn mark(&mut self, known: &Known, totals: Range<usize>, far: usize, words: usize) -> u64 {
        let within = |parts: &'_ [Part]| {
            let place = |heap: usize| parts.partition_point(|part| (part.heap as usize) < heap);
            place(far)..place(totals.start - far + 1)
        };
        let tally = &known.tally;
        let [rare, sample] = [&tally.rare, &tally.sample].map(|parts| &parts[within(parts)]);
        self.totals.clear();
        self.totals.resize(totals.len() * words, 0);
        let batches = totals.clone().step_by(TOTALS).zip(self.totals.chunks_mut(TOTALS * words));
        for (first, rows) in batches {
            let (values, space, width) = (&known.values[..], tally.space, tally.census.width());
            self.marks.mark(&Batch { values, space, width, first, rare, sample }, rows);
        }
        if known.code.unequal {
            // These marks may come from equal parts. A search will tell.
            let even = self.totals.iter_mut().step_by(words).skip(totals.start % 2).step_by(2);
            even.for_each(|word| *word &= !1);
        }
        totals.len() as u64
            * (30 + 4 * words as u64 + tally.marking_steps(rare.len() + sample.len()))
    }
}

impl Survey {
    pub fn heaps(&self) -> Range<usize> {
        self.heaps.clone()
    }

    fn row(&self, heap: usize) -> Range<usize> {
        let start = (heap - self.heaps.start) * self.words;
        start..start + self.words
    }

    /// Searches the far splits for each unmarked value, up to the first that is not among them.
    fn fill_gaps(&mut self, known: &Known, heap: usize) -> Option<u16> {
        let tally = &known.tally;
        // A near split may supply the value, so a long search here could be wasted.
        let patience = match tally.space {
            Space::NONE => heap,
            _ => 4096 + 16 * (tally.rare.len() + tally.sample.len()),
        };
        let row = self.row(heap);
        let row = &mut self.rows[row];
        let mut gap = bits::first_absent(row, 0);
        while gap < row.len() * 64 {
            let (value, steps_before) = (gap.narrow::<u16>(), self.steps);
            let found = known.totals(heap).any(|total| {
                let parts = self.near..known.code.half(total).min(patience) + 1;
                !tally.space.needs_rare_part(total, value)
                    && finds(known.values, total, parts, value, &mut self.steps)
            });
            if !found {
                return (heap / 2 <= patience).then_some(value);
            }
            self.steps_for_misses += self.steps - steps_before;
            bits::set(row, gap);
            gap = bits::first_absent(row, gap);
        }
        None
    }

    /// The value of the first heap that has none yet, if it fits 16 bits.
    pub fn finish(&mut self, known: &Known) -> Option<u16> {
        let heap = known.values.len();
        let row = &self.rows[self.row(heap)];
        let ruled_out = self.ruled_out[heap - self.heaps.start];
        let mut gap = bits::first_absent(row, 0);
        loop {
            let value = u16::try_from(gap).ok()?;
            let reached = known.shrinks.iter().any(|amount| known.values[heap - amount] == value)
                || known.totals(heap).any(|total| {
                    let far_is_settled = ruled_out == Some(value)
                        || gap < row.len() * 64 && known.tally.space.needs_rare_part(total, value);
                    let all = known.code.half(total) + 1;
                    let end = if far_is_settled { self.near.min(all) } else { all };
                    finds(known.values, total, 1..end, value, &mut self.steps)
                });
            if !reached {
                return Some(value);
            }
            gap = bits::first_absent(row, gap + 1);
        }
    }
}
