//! Conversions to narrower numbers, each of which says what becomes of one that does not fit.
//!
//! `as` drops the high bits in silence, and a `usize` has only 32 bits in a browser. So clippy
//! refuses such casts everywhere else.

/// For a number that is known to fit, as when it counts or indexes what is in memory.
///
/// One that does not fit is a bug, and panics rather than give a wrong answer.
pub trait Narrow: Copy {
    #[inline(always)]
    #[track_caller]
    fn narrow<T: TryFrom<Self>>(self) -> T {
        let Ok(narrowed) = T::try_from(self) else { does_not_fit() };
        narrowed
    }

    #[inline(always)]
    #[track_caller]
    fn to_u32(self) -> u32
    where
        u32: TryFrom<Self>,
    {
        self.narrow()
    }

    #[inline(always)]
    #[track_caller]
    fn to_usize(self) -> usize
    where
        usize: TryFrom<Self>,
    {
        self.narrow()
    }
}

impl Narrow for u16 {}
impl Narrow for u32 {}
impl Narrow for u64 {}
impl Narrow for u128 {}
impl Narrow for usize {}
impl Narrow for i128 {}

impl Narrow for i64 {
    /// Inner loops index with this, so on 64 bits it leaves the sign to their bounds checks.
    #[inline(always)]
    #[track_caller]
    fn to_usize(self) -> usize {
        debug_assert!(self >= 0);
        self.cast_unsigned().narrow()
    }
}

#[cold]
#[track_caller]
fn does_not_fit() -> ! {
    panic!("a number is too large for its type")
}

/// A natural number as a bound or a stride, where all that are too large act alike.
#[inline]
pub fn saturated_size(number: impl TryInto<usize>) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// The whole part of an estimate, or the nearest `u64` if it is out of range.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "a cast from a float saturates")]
pub fn whole(estimate: f64) -> u64 {
    estimate as u64
}

/// The same as a size.
#[inline]
pub fn whole_size(estimate: f64) -> usize {
    saturated_size(whole(estimate))
}

/// The low half, for hashes and packed fields.
#[inline(always)]
pub fn low_u32(word: u64) -> u32 {
    (word & 0xffff_ffff) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "too large for its type"]
    fn a_number_that_does_not_fit_never_wraps() {
        (1u64 << 32).to_u32();
    }

    #[test]
    fn estimates_and_bounds_saturate() {
        assert_eq!([-1.0, 2.9, 1e30].map(whole), [0, 2, u64::MAX]);
        assert_eq!((whole_size(1e30), saturated_size(u128::MAX)), (usize::MAX, usize::MAX));
    }
}
