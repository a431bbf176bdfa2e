//! Looking for one value among the splits of one number of stones.

use std::ops::Range;

use crate::vectors::for_each_vector_set;

/// Whether some split of `total` with a part in `parts` has this value. Counts its steps.
#[inline]
pub fn finds(
    values: &[u16],
    total: usize,
    parts: Range<usize>,
    value: u16,
    steps: &mut u64,
) -> bool {
    if parts.is_empty() {
        return false;
    }
    let others = &values[total + 1 - parts.end..=total - parts.start];
    let found = first_match(&values[parts], others, value);
    *steps += 20 + found.unwrap_or(others.len()) as u64 / 48;
    found.is_some()
}

for_each_vector_set! {
    /// Roughly the first place where `rising`, and `falling` read backwards, have this xor.
    fn first_match(rising: &[u16], falling: &[u16], value: u16) -> Option<usize> {
        const STRIDE: usize = 64;
        #[inline(always)]
        fn matches(rising: &[u16; STRIDE], falling: &[u16; STRIDE], value: u16) -> bool {
            let mut any = false;
            for index in 0..STRIDE {
                any |= rising[index] ^ falling[STRIDE - 1 - index] == value;
            }
            any
        }
        let (Some(last_rising), Some(last_falling)) = (rising.last_chunk(), falling.first_chunk())
        else {
            return rising.iter().zip(falling.iter().rev()).position(|(a, b)| a ^ b == value);
        };
        let blocks = rising.as_chunks().0.iter().zip(falling.as_rchunks().1.iter().rev());
        for (index, (a, b)) in blocks.enumerate() {
            if matches(a, b, value) {
                return Some(index * STRIDE);
            }
        }
        matches(last_rising, last_falling, value).then_some(rising.len())
    }
}
