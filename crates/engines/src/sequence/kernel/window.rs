//! The values that a heap reaches without splitting, kept up to date as the heap grows.
//!
//! Each range of amounts gains one heap and loses one at each step, so its length costs nothing.

use super::counts::Counts;
use crate::sequence::values::Values;
use crate::shape::code::Code;
use bouton_rules::narrow::Narrow;

#[derive(Debug, Default)]
pub struct Window {
    /// The heap whose options are counted.
    heap: usize,
    pub options: Counts,
}

impl Window {
    pub fn heap(&self) -> usize {
        self.heap
    }

    /// Moves on to the next heap, and returns the steps taken since the last call.
    #[inline]
    pub fn advance(&mut self, code: &Code, values: &Values) -> u64 {
        self.heap += 1;
        let heap = self.heap as u64;
        let mut steps = 6 + self.options.take_steps();
        for &(low, high) in code.shrink.ranges().iter().take_while(|range| range.0 < heap) {
            self.options.add(values.get((heap - low).to_usize()));
            if high < heap - 1 {
                self.options.remove(values.get((heap - 1 - high).to_usize()));
            }
            steps += 4;
        }
        if heap - 1 <= code.clear.horizon() {
            match (code.clear.contains(heap - 1), code.clear.contains(heap)) {
                (false, true) => self.options.add(values.get(0)),
                (true, false) => self.options.remove(values.get(0)),
                _ => {}
            }
        }
        steps
    }
}
