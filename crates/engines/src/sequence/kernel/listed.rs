//! Subtraction games whose amounts follow no simple pattern, such as the squares or the primes.

use super::marks::{Batch, Marks, Part, TOTALS, steps_per_total};
use super::{Meter, Space};
use crate::bits;
use crate::sequence::values::{Cell, Values, with_cells};
use crate::vectors::for_each_vector_set;
use bouton_rules::Result;
use bouton_rules::narrow::Narrow;

/// With more values than this, a row of bits for each would outweigh the values themselves.
const MAX_ROWS: usize = 32;
/// Rows of bits beat the list once more than one number in this many is an amount.
const DENSITY: usize = 25;

#[derive(Debug, Default)]
pub struct Listed {
    /// The amounts below `tested`, ascending.
    amounts: Vec<u32>,
    tested: usize,
    /// For each value, a bit for each heap below `filed` that has it.
    rows: Vec<Vec<u8>>,
    filed: usize,
}

impl Listed {
    /// The amounts, ascending, if they are listed up to `most`. Values from a checkpoint lack them.
    pub fn amounts(&self, most: usize) -> Option<&[u32]> {
        (most < self.tested).then_some(&self.amounts)
    }

    /// Computes the values of all heaps below `end`. `allowed` says whether an amount may be taken.
    pub fn extend(
        &mut self,
        mut allowed: impl FnMut(usize) -> Result<bool>,
        misere: bool,
        values: &mut Values,
        end: usize,
        meter: &mut Meter,
    ) -> Result<()> {
        for amount in self.tested.max(1)..end {
            if allowed(amount)? {
                self.amounts.push(amount.to_u32());
            }
            self.tested = amount + 1;
        }
        let first_with_move = self.amounts.first().map_or(end, |&amount| end.min(amount as usize));
        while values.len() < first_with_move {
            values.push(misere.into());
        }
        if self.amounts.len() * DENSITY > end {
            self.extend_by_rows(values, end, meter)?;
        }
        if values.len() < end
            && let Some(cells) = values.two_bytes_wide()
        {
            self.extend_by_marks(cells, end, meter)?;
        }
        self.extend_by_list(values, end, meter)
    }

    /// Taking an amount is marked like splitting off a part of value 0, for many heaps at once.
    /// Stops early at a value that passes 16 bits.
    fn extend_by_marks(&self, values: &mut Vec<u16>, end: usize, meter: &mut Meter) -> Result<()> {
        let parts: Vec<Part> = self.amounts.iter().map(|&heap| Part { heap, value: 0 }).collect();
        let below = |amount: usize| parts.partition_point(|part| (part.heap as usize) < amount);
        let (mut marks, mut rows) = (Marks::default(), Vec::new());
        let mut largest = usize::from(values.iter().copied().max().unwrap_or(0));
        while values.len() < end {
            let (first, words) = (values.len(), largest / 64 + 1);
            let far = below(TOTALS)..below(TOTALS.max(first + 1));
            let near = [&parts[..far.start], &parts[far.end..below(first + TOTALS)]].concat();
            meter.spend(
                TOTALS as u64 * (20 + near.len() as u64 + 2 * steps_per_total(far.len(), words)),
            )?;
            rows.clear();
            rows.resize(TOTALS * words, 0);
            let (space, width, sample) =
                (Space::NONE, (largest + 1).next_power_of_two(), &parts[far]);
            marks.mark(&Batch { values, space, width, first, rare: &[], sample }, &mut rows);
            for (heap, row) in (first..end).zip(rows.chunks(words)) {
                let left = near.iter().map_while(|part| heap.checked_sub(part.heap as usize));
                let mut value = bits::first_absent(row, 0);
                while left.clone().any(|left| usize::from(values[left]) == value) {
                    value = bits::first_absent(row, value + 1);
                }
                let Ok(narrow) = u16::try_from(value) else { return Ok(()) };
                values.push(narrow);
                largest = largest.max(value);
            }
        }
        Ok(())
    }

    /// Tries every amount on every heap.
    fn extend_by_list(&self, values: &mut Values, end: usize, meter: &mut Meter) -> Result<()> {
        if values.len() >= end {
            return Ok(());
        }
        let mut seen = vec![false; values.iter().max().unwrap_or(0) as usize + 2];
        let mut usable = 0;
        for heap in values.len()..end {
            while self.amounts.get(usable).is_some_and(|&amount| amount as usize <= heap) {
                usable += 1;
            }
            meter.spend((10 + usable + seen.len() / 32) as u64)?;
            with_cells!(&*values, cells => for &amount in &self.amounts[..usable] {
                seen[cells[heap - amount as usize].value() as usize] = true;
            });
            let value = seen.iter().take_while(|&&seen| seen).count();
            seen.fill(false);
            seen.resize(seen.len().max(value + 2), false);
            values.push(value.to_u32());
        }
        Ok(())
    }

    /// Lays the reversed amounts over each value's heaps. Stops early if the values grow many.
    fn extend_by_rows(&mut self, values: &mut Values, end: usize, meter: &mut Meter) -> Result<()> {
        let bytes = end / 8 + 1;
        super::hold(meter, values, (8 + MAX_ROWS) * bytes + 4 * self.amounts.len())?;
        let reversed: [Vec<u8>; 8] = std::array::from_fn(|shift| self.reversed(end, shift));
        for row in &mut self.rows {
            row.resize(row.len().max(bytes), 0);
        }
        while values.len() < end && self.file(values, bytes) {
            let heap = values.len();
            let (byte, shift) = ((end - heap) / 8, (end - heap) % 8);
            let sources = &reversed[shift][byte..][..heap / 8 + 1];
            let mut steps = 0;
            let reached = self.rows.iter().take_while(|row| {
                let met = first_overlap(sources, &row[..sources.len()]);
                steps += 8 + met.unwrap_or(sources.len()) as u64 / 40;
                met.is_some()
            });
            values.push(reached.count().to_u32());
            meter.spend(steps)?;
        }
        Ok(())
    }

    /// Bit `end - shift - amount` is set for each amount.
    fn reversed(&self, end: usize, shift: usize) -> Vec<u8> {
        let mut words = vec![0; end / 64 + 2];
        let places = self.amounts.iter().map_while(|&k| end.checked_sub(shift + k as usize));
        places.for_each(|place| bits::set(&mut words, place));
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    /// Enters new values in the rows, unless one is too large to have a row.
    fn file(&mut self, values: &Values, bytes: usize) -> bool {
        for heap in self.filed..values.len() {
            let value = values.get(heap) as usize;
            if value >= MAX_ROWS {
                return false;
            }
            self.rows.resize_with(self.rows.len().max(value + 1), || vec![0; bytes]);
            self.rows[value][heap / 8] |= 1 << (heap % 8);
            self.filed = heap + 1;
        }
        true
    }
}

for_each_vector_set! {
    /// Roughly the first byte at which two rows of equal length share a bit.
    fn first_overlap(left: &[u8], right: &[u8]) -> Option<usize> {
        const STRIDE: usize = 512;
        let shared = |a: &[u8], b: &[u8]| a.iter().zip(b).fold(0, |any, (a, b)| any | a & b) != 0;
        let (left_blocks, left_rest) = left.as_chunks::<STRIDE>();
        let (right_blocks, right_rest) = right.as_chunks::<STRIDE>();
        for (index, (a, b)) in left_blocks.iter().zip(right_blocks).enumerate() {
            if shared(a, b) {
                return Some(index * STRIDE);
            }
        }
        shared(left_rest, right_rest).then_some(left.len())
    }
}
