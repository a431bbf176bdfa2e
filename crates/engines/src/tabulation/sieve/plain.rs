//! The common case of the sieve: up to three planes, and no position to filter out.
//!
//! The rows of a tile are searched together, a word of `d` at a time. In each word a row depends
//! only on the rows before it, so the order is as good as row by row. Most rows have no zero in a
//! given word, and vector instructions find those that do.

use std::hint::select_unpredictable;

use super::addresses::{Addresses, Plane};
use super::kernel::Found;
use crate::vectors::for_each_vector_set;

/// For looking over one word of a tile.
const SURVEY_STEPS: u64 = 8;

for_each_vector_set! {
    /// Sweeps the rows from `from` on, and returns the steps taken, if the planes suit it.
    pub(super) fn sweep(
        addresses: &Addresses,
        own: &mut [u64],
        from: usize,
        planes: &[Plane],
        blocks: &mut [&mut [u64]; 2],
        found: &mut Found,
    ) -> Option<u64> {
        Some(match *planes {
            [a] if a.block == 0 => sweep_planes(addresses, own, from, [a], blocks, found),
            [a, b] if b.block == 1 => sweep_planes(addresses, own, from, [a, b], blocks, found),
            [a, b, c] if c.block == 1 => {
                sweep_planes(addresses, own, from, [a, b, c], blocks, found)
            }
            _ => return None,
        })
    }
}

/// Of several planes, just the last is in the second block.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "an inner loop; heaps have 32 bits in a sieve")]
fn sweep_planes<const PLANES: usize>(
    addresses: &Addresses,
    own: &mut [u64],
    from: usize,
    planes: [Plane; PLANES],
    [first, second]: &mut [&mut [u64]; 2],
    found: &mut Found,
) -> u64 {
    let (last, top) = (addresses.starts.len() - 2, addresses.top());
    if let Some(word) = own.get_mut(top / 64) {
        *word |= !1 << (top % 64);
    }
    let (mut partners, mut steps) = ([0; 64], 0);
    for word in from / 64..=last / 64 {
        let c = from.max(word * 64);
        let rows = planes.map(|plane| addresses.row(plane, c));
        let mut seeking = !own[word] & !0 >> (63 - last.min(c | 63) % 64);
        let mut lost = 0;
        for (index, own) in own[word..][..addresses.row_words(c)].iter_mut().enumerate() {
            if seeking == 0 {
                break;
            }
            let places = rows.map(|(at, stride)| at - c % 64 + index * stride);
            let mut column = Column { first, second, places };
            let (rows, new) = match index {
                0 => column.search::<true>(seeking, own, &mut partners, word),
                _ => column.search::<false>(seeking, own, &mut partners, word + index),
            };
            // An earlier row may have taken `c` as its `d`, which closes this row's line.
            seeking &= !new & if index == 0 { !*own } else { !0 };
            (lost, steps) = (lost | new, steps + SURVEY_STEPS + u64::from(rows.count_ones()));
        }
        found.overflowed |= seeking != 0 && addresses.row_end(c) <= top;
        found.count += u64::from(lost.count_ones());
        while found.keeps && lost != 0 {
            let row = lost.trailing_zeros();
            found.pairs.push([word as u32 * 64 + row, partners[row as usize]]);
            lost &= lost - 1;
        }
    }
    steps
}

/// One word of each row of a tile, in each plane.
struct Column<'a, const PLANES: usize> {
    first: &'a mut [u64],
    second: &'a mut [u64],
    places: [usize; PLANES],
}

// The planes are spelt out, since a build for size neither inlines nor unrolls a loop over them.
impl<const PLANES: usize> Column<'_, PLANES> {
    #[inline(always)]
    fn words(&mut self, plane: usize) -> &mut [u64; 64] {
        let block =
            if plane > 0 && plane == PLANES - 1 { &mut self.second } else { &mut self.first };
        block[self.places[plane]..].first_chunk_mut().expect("a block has margins")
    }

    /// Of fewer than three planes, some come twice.
    #[inline(always)]
    fn planes(&self) -> [&[u64; 64]; 3] {
        let last = if PLANES > 1 { &self.second } else { &self.first };
        let (first, middle) = (self.places[0], self.places[PLANES / 3]);
        [tile(self.first, first), tile(self.first, middle), tile(last, self.places[PLANES - 1])]
    }

    /// Returns the rows that it looked into, and those that have their lost position here.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "an inner loop; heaps have 32 bits in a sieve"
    )]
    fn search<const HOLDS_C: bool>(
        &mut self,
        seeking: u64,
        own: &mut u64,
        partners: &mut [u32; 64],
        word: usize,
    ) -> (u64, u64) {
        let (mut free, mut lost) = (!*own, 0);
        let open = open_rows::<HOLDS_C>(self.planes(), free);
        let mut rows = seeking & open;
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            rows &= rows - 1;
            let open = free & !marks::<HOLDS_C>(self.planes(), row);
            let is_closed = HOLDS_C && free >> row & 1 == 0;
            let d = select_unpredictable(is_closed, 0, open & open.wrapping_neg());
            free ^= d;
            self.words(0)[row] |= d;
            if PLANES > 1 {
                self.words(PLANES - 1)[row] |= d;
            }
            if PLANES > 2 {
                self.words(PLANES / 3)[row] |= d;
            }
            lost |= u64::from(d != 0) << row;
            partners[row] = word as u32 * 64 + d.trailing_zeros();
        }
        *own = !free;
        (seeking & open, lost)
    }
}

#[inline(always)]
fn tile(block: &[u64], place: usize) -> &[u64; 64] {
    block[place..].first_chunk().expect("a block has margins")
}

#[inline(always)]
fn marks<const HOLDS_C: bool>([first, middle, last]: [&[u64; 64]; 3], row: usize) -> u64 {
    let below_c = if HOLDS_C { !(!0 << row) } else { 0 };
    below_c | first[row] | middle[row] | last[row]
}

/// The rows that leave some of the `free` bits unmarked.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn open_rows<const HOLDS_C: bool>(planes: [&[u64; 64]; 3], free: u64) -> u64 {
    let mut open = 0;
    for row in 0..64 {
        open |= u64::from(free & !marks::<HOLDS_C>(planes, row) != 0) << row;
    }
    open
}

/// The same, which the compiler does not vectorise in a build for size.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn open_rows<const HOLDS_C: bool>([first, middle, last]: [&[u64; 64]; 3], free: u64) -> u64 {
    use std::arch::wasm32::{
        i64x2_bitmask, i64x2_eq, i64x2_shl, u64x2, v128_and, v128_andnot, v128_or,
    };

    let (mut closed, mut wanted) = (0, u64x2(!0, !u64::from(HOLDS_C)));
    for pair in 0..32 {
        let both = |words: &[u64; 64]| u64x2(words[2 * pair], words[2 * pair + 1]);
        let marks = v128_or(v128_or(both(first), both(middle)), both(last));
        let open = v128_andnot(v128_and(u64x2(free, free), wanted), marks);
        closed |= u64::from(i64x2_bitmask(i64x2_eq(open, u64x2(0, 0)))) << (2 * pair);
        if HOLDS_C {
            wanted = i64x2_shl(wanted, 2);
        }
    }
    !closed
}
