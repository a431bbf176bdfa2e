//! A multiset of values that knows which are missing.

use crate::bits;

#[derive(Debug, Default)]
pub struct Counts {
    counts: Vec<u32>,
    present: Vec<u64>,
    options: u64,
    /// Every value below this is present.
    floor: usize,
    /// Words read in search of absent values.
    scanned: u64,
}

impl Counts {
    pub fn is_empty(&self) -> bool {
        self.options == 0
    }

    pub fn bytes(&self) -> usize {
        self.counts.capacity() * 4 + self.present.capacity() * 8
    }

    /// The steps taken since the last call.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.scanned)
    }

    #[inline]
    pub fn add(&mut self, value: u32) {
        let value = value as usize;
        if value >= self.counts.len() {
            self.present.resize(value / 64 + 1, 0);
            self.counts.resize(self.present.len() * 64, 0);
        }
        self.counts[value] += 1;
        self.options += 1;
        bits::set(&mut self.present, value);
    }

    #[inline]
    pub fn remove(&mut self, value: u32) {
        let value = value as usize;
        self.counts[value] -= 1;
        self.options -= 1;
        let gone = self.counts[value] == 0;
        self.present[value / 64] ^= u64::from(gone) << (value % 64);
        self.floor = self.floor.min(if gone { value } else { usize::MAX });
    }

    /// The smallest value that no option has.
    #[inline]
    pub fn mex(&mut self) -> usize {
        self.floor = self.first_absent(self.floor);
        self.floor
    }

    #[inline]
    pub fn first_absent(&mut self, from: usize) -> usize {
        let absent = bits::first_absent(&self.present, from);
        self.scanned += (absent - from) as u64 / 128;
        absent
    }
}
