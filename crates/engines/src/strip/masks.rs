//! What the rules say about each row of each strip, as bits.
//!
//! Bit `e` of a mask for row `c` is the cell `(c, c + e)`. The last bit stands for that cell and
//! all beyond it.

use super::lattice::Lattice;
use super::ray::{ENDLESS, Ray};
use super::tail::Tail;
use crate::shape::strips::StripRules;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::term::Term;
use bouton_rules::{Error, Result};

const STEPS_PER_NODE: u64 = 10;
/// After so many stretches without an open cell, one is assumed to lie further on.
const MAX_STRETCHES_BEYOND: usize = 16;

/// One row of all strips.
#[derive(Default, PartialEq)]
pub(super) struct Masks {
    /// For each strip, the cells that cannot be lost. The last bit is set only if that is sure.
    pub closed: Vec<u64>,
    /// For each strip and token, the cells where it may be spent.
    pub passes: Vec<u64>,
}

/// The masks of the rows so far; a run of equal rows is stored once, with its first row.
pub(super) struct MaskRows {
    pub tail: Tail,
    runs: Vec<(u64, Masks)>,
}

impl MaskRows {
    pub fn new(tail: Tail) -> Self {
        Self { tail, runs: vec![] }
    }

    /// The rows below this all have to be added; later ones repeat them.
    pub fn needed(&self) -> u64 {
        self.tail.start + self.tail.period
    }

    pub fn add(&mut self, row: u64, masks: Masks) {
        if self.runs.last().is_none_or(|(_, last)| *last != masks) {
            self.runs.push((row, masks));
        }
    }

    pub fn at(&self, row: u64) -> &Masks {
        let row = self.tail.reduce(row);
        &self.runs[self.runs.partition_point(|(first, _)| *first <= row) - 1].1
    }

    pub fn bytes(&self) -> usize {
        let each = |(_, masks): &(u64, Masks)| 8 * (masks.closed.len() + masks.passes.len()) + 96;
        self.runs.first().map_or(0, each) * self.runs.len()
    }
}

impl Masks {
    pub fn of_row(
        rules: &StripRules,
        lattice: &Lattice,
        words: usize,
        row: u32,
        budget: &Budget,
    ) -> Result<Masks> {
        let mut cursor = Cursor { rules, point: vec![0; rules.width], words, work: 0 };
        let mut masks = Masks::default();
        masks.closed.reserve_exact(lattice.strips() * words);
        for strip in 0..lattice.strips() {
            let heaps = lattice.heaps(strip).iter().map(|&heap| heap.into()).chain([row.into(); 2]);
            cursor.point.iter_mut().zip(heaps).for_each(|(at, heap)| *at = heap);
            for (index, pass) in rules.passes.iter().enumerate() {
                cursor.point[pass.coordinate] = lattice.uses(strip, index) as i64;
            }
            let too_large =
                || Error::too_large("the strips need the rules' numbers to fit 64 bits");
            cursor.append(&mut masks).ok_or_else(too_large)?;
            budget.spend(STEPS_PER_NODE * (std::mem::take(&mut cursor.work) + 8))?;
        }
        Ok(masks)
    }
}

/// Stands on the cell `(c, c)` of a strip. Its methods fail if a number is too large.
struct Cursor<'a> {
    rules: &'a StripRules,
    point: Vec<i64>,
    words: usize,
    work: u64,
}

impl Cursor<'_> {
    fn append(&mut self, masks: &mut Masks) -> Option<()> {
        let (rules, last_bit) = (self.rules, 64 * self.words - 1);
        let mut open = self.mask(&rules.open)?;
        if rules.misere
            && let Some(stuck) = self.stuck_cell()?
        {
            open[stuck / 64] &= !(1 << (stuck % 64));
        }
        open[self.words - 1] |= u64::from(self.may_hold_from(&rules.open, last_bit as u64)?) << 63;
        masks.closed.extend(open.iter().map(|word| !word));
        for pass in &rules.passes {
            masks.passes.extend(self.mask(&pass.allowed)?);
        }
        Some(())
    }

    /// `Ray::holds`, after moving one heap by `offset`.
    fn holds(&mut self, condition: &Term, heap: usize, offset: i64) -> Option<(bool, u64)> {
        let size = self.point[heap];
        self.point[heap] = size.checked_add(offset)?;
        let result = Ray { point: &self.point, heap, work: &mut self.work }.holds(condition);
        self.point[heap] = size;
        result
    }

    /// Where the condition holds, with the last bit clear.
    fn mask(&mut self, condition: &Term) -> Option<Vec<u64>> {
        let (mut mask, cells) = (vec![0; self.words], 64 * self.words as u64 - 1);
        let mut cell = 0;
        while cell < cells {
            let (holds, length) = self.holds(condition, self.rules.heaps - 1, cell as i64)?;
            let end = cell.saturating_add(length).min(cells);
            while holds && cell < end {
                let count = (end - cell).min(64 - cell % 64);
                mask[cell.to_usize() / 64] |= u64::MAX >> (64 - count) << (cell % 64);
                cell += count;
            }
            cell = end;
        }
        Some(mask)
    }

    fn may_hold_from(&mut self, condition: &Term, mut cell: u64) -> Option<bool> {
        for _ in 0..MAX_STRETCHES_BEYOND {
            match self.holds(condition, self.rules.heaps - 1, cell.try_into().ok()?)? {
                (true, _) => break,
                (false, ENDLESS) => return Some(false),
                (false, length) => cell = cell.checked_add(length)?,
            }
        }
        Some(true)
    }

    /// The cell without a move, if any. Only the row's first position can be one.
    fn stuck_cell(&mut self) -> Option<Option<usize>> {
        let legal = self.mask(&self.rules.require)?;
        let Some(cell) = super::kernel::first_bit(&legal) else { return Some(None) };
        self.point[self.rules.heaps - 1] += cell as i64;
        let has_move = self.has_move();
        self.point[self.rules.heaps - 1] -= cell as i64;
        Some((!has_move?).then_some(cell))
    }

    fn has_move(&mut self) -> Option<bool> {
        let rules = self.rules;
        for heap in 0..rules.heaps {
            let mut taken = self.point[heap];
            while taken > 0 {
                match self.holds(&rules.require, heap, -taken)? {
                    (true, _) => return Some(true),
                    (false, length) => taken = taken.saturating_sub_unsigned(length),
                }
            }
        }
        for pass in &rules.passes {
            if self.holds(&pass.allowed, 0, 0)?.0 {
                return Some(true);
            }
        }
        Some(false)
    }
}
