//! The loops that compute Grundy values.
//!
//! Every kernel appends to a list of values, and catches up by itself with values that it did not
//! compute. When it fails, the list holds only finished values, and the kernel can go on later.

mod counts;
mod divisors;
mod general;
mod listed;
mod marks;
mod spans;
mod sparse;
mod splits;
#[cfg(test)]
mod tests;
mod tried;
mod window;

pub(super) use general::General;
pub(super) use listed::Listed;
pub(super) use sparse::Space;

use super::values::Values;
use crate::shape::code::Code;
use bouton_rules::Result;
use bouton_rules::budget::Meter;

/// Checks the memory of the values, together with a kernel's own.
fn hold(meter: &Meter, values: &Values, extra: usize) -> Result<()> {
    meter.budget.hold("the Grundy sequence", (values.len() * values.width() + extra) as u64)
}

/// The kernel for any [`Code`].
#[derive(Debug, Default)]
pub(super) struct Coded {
    window: window::Window,
    splits: splits::Splits,
    sparse: sparse::Tally,
}

impl Coded {
    /// Computes the values of all heaps below `end`. Under `misere`, the code has no splits.
    pub fn extend(
        &mut self,
        code: &Code,
        misere: bool,
        values: &mut Values,
        end: usize,
        meter: &mut Meter,
    ) -> Result<()> {
        if sparse::suits(code) && end > sparse::FIRST_HEAP {
            self.extend_plainly(code, misere, values, sparse::FIRST_HEAP, meter)?;
            if let Some(cells) = values.two_bytes_wide() {
                self.sparse.extend(code, cells, end, meter)?;
            }
        }
        self.extend_plainly(code, misere, values, end, meter)
    }

    fn extend_plainly(
        &mut self,
        code: &Code,
        misere: bool,
        values: &mut Values,
        end: usize,
        meter: &mut Meter,
    ) -> Result<()> {
        let splits = code.splits();
        while values.len() < end {
            while self.window.heap() < values.len() {
                meter.spend(self.window.advance(code, values))?;
            }
            let mut value = if misere && self.window.options.is_empty() {
                1
            } else {
                self.window.options.mex()
            };
            if splits {
                self.splits.catch_up(code, values, meter)?;
                let mut steps = 0;
                while self.splits.reach(code, values, value, &mut steps) {
                    meter.spend(std::mem::take(&mut steps))?;
                    value = self.window.options.first_absent(value + 1);
                }
                meter.spend(steps)?;
            }
            values.push(u32::try_from(value).map_err(|_| value_too_large())?);
            if values.len().is_multiple_of(1 << 12) {
                hold(meter, values, self.window.options.bytes() + self.splits.bytes())?;
            }
        }
        Ok(())
    }
}

fn value_too_large() -> bouton_rules::Error {
    bouton_rules::Error::too_large("a Grundy value in the sequence needs more than 32 bits")
}
