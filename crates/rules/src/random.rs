//! Seeded choices that come out the same in a browser, where a `usize` has 32 bits.

use crate::narrow::Narrow;

/// In place of `usize`, `choice` and `shuffle`, whose results depend on the size of a word.
pub trait Portable {
    fn index(&mut self, len: usize) -> usize;

    fn pick<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        if items.len() == 0 { None } else { items.nth(self.index(items.len())) }
    }

    fn mix<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.index(last + 1)));
    }
}

impl Portable for fastrand::Rng {
    fn index(&mut self, len: usize) -> usize {
        self.u64(..len as u64).to_usize()
    }
}
