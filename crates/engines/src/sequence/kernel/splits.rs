//! The values that a heap reaches by splitting, for any code.

use super::Meter;
use crate::bits;
use crate::sequence::values::{Cell, Values, with_cells};
use crate::shape::code::Code;
use bouton_rules::Result;
use bouton_rules::narrow::saturated_size;

/// For each number of stones, the values of its splits in two.
#[derive(Debug, Default)]
pub(crate) struct Splits {
    /// Rows that no later heap reads are empty.
    rows: Vec<Box<[u64]>>,
    words: usize,
    /// The bitwise or of all values so far, which bounds any xor of them.
    bound: u32,
}

impl Splits {
    pub fn bytes(&self) -> usize {
        self.words * 8 + self.rows.capacity() * 32
    }

    /// Prepares for the first heap that has no value yet.
    pub fn catch_up(&mut self, code: &Code, values: &Values, meter: &mut Meter) -> Result<()> {
        let keeps_all = !code.three.is_empty() || code.two.is_endless();
        let depth = if keeps_all { usize::MAX } else { saturated_size(code.two.horizon()) };
        while self.rows.len() <= values.len() {
            let total = self.rows.len();
            self.bound |= total.checked_sub(1).map_or(0, |heap| values.get(heap));
            let needed = values.len() - total <= depth;
            let mut row = vec![0; if needed { self.bound as usize / 64 + 1 } else { 0 }];
            super::hold(meter, values, self.bytes() + row.len() * 8)?;
            if needed {
                meter.spend((total / 2 + row.len()) as u64)?;
                with_cells!(values, cells => for part in 1..=code.half(total) {
                    let value = cells[part].value() ^ cells[total - part].value();
                    bits::set(&mut row, value as usize);
                });
            }
            self.words += row.len();
            self.rows.push(row.into());
            if let Some(stale) = total.checked_sub(depth.saturating_add(1)) {
                self.words -= std::mem::take(&mut self.rows[stale]).len();
            }
        }
        Ok(())
    }

    /// Whether the first heap that has no value yet splits into `value`. Counts its steps.
    pub fn reach(&self, code: &Code, values: &Values, value: usize, steps: &mut u64) -> bool {
        let heap = values.len();
        let mut in_two = |total: usize, value: usize| {
            *steps += 2;
            bits::get(&self.rows[total], value)
        };
        code.two.up_to(heap).any(|amount| in_two(heap - amount, value))
            || code.three.up_to(heap).map(|amount| heap - amount).any(|total| {
                (1..=total / 3).any(|part| in_two(total - part, value ^ values.get(part) as usize))
            })
    }
}
