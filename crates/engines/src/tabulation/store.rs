//! Rows of a table that several threads fill at once.

#![allow(unsafe_code, reason = "a lock or atomic width on each row would cost more than its shift")]

use std::marker::PhantomData;

/// Borrows a table, and lends out its rows unchecked by the compiler.
pub(super) struct Store<'a, T = u64> {
    start: *mut T,
    rows: usize,
    width: usize,
    table: PhantomData<&'a mut [T]>,
}

// SAFETY: callers of `row` and `row_mut` keep threads from racing for a row.
unsafe impl<T: Send + Sync> Sync for Store<'_, T> {}

impl<'a, T> Store<'a, T> {
    pub fn new(table: &'a mut [T], width: usize) -> Self {
        Self { start: table.as_mut_ptr(), rows: table.len() / width, width, table: PhantomData }
    }

    /// # Safety
    /// Nothing may write to the row while the result lives.
    #[inline]
    pub unsafe fn row(&self, index: usize) -> &[T] {
        assert!(index < self.rows);
        // SAFETY: the row lies within the borrowed table.
        unsafe { std::slice::from_raw_parts(self.start.add(index * self.width), self.width) }
    }

    /// # Safety
    /// Nothing else may read or write the row while the result lives.
    #[inline]
    #[allow(clippy::mut_from_ref, reason = "the caller promises exclusive use")]
    pub unsafe fn row_mut(&self, index: usize) -> &mut [T] {
        assert!(index < self.rows);
        // SAFETY: the row lies within the borrowed table.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(index * self.width), self.width) }
    }
}
