//! What the vector kernels share: they mark the values of one colour at a time.
//!
//! A value is a *word* (its high bits) and a place in that word (its low six). One colour has 32
//! places a word, or four bytes. A place's *rank* among them is the place without the lowest bit
//! of the mask, the *pivot*.

use std::arch::x86_64::_pdep_u64;
use std::array::from_fn;

use super::{Batch, Part, Space, TOTALS};

/// The values of one colour that the splits with these parts have.
#[derive(Clone, Copy)]
pub struct Colour<'a> {
    pub parts: &'a [Part],
    pub space: Space,
    pub wanted: bool,
    /// A bit for each total whose wanted values have odd parity under the mask.
    pub odd_lanes: u64,
}

impl<'a> Colour<'a> {
    /// Those that make up a batch, if its mask has a pivot among the places.
    pub fn both(batch: &Batch<'a>) -> Option<[Self; 2]> {
        // Any space divides the values in two, and without one both halves are wanted.
        let (space, first_parts) = match batch.space {
            Space::NONE => (Space { mask: 1, ..Space::NONE }, batch.sample),
            space => (space, batch.rare),
        };
        let alternation = if space.alternates { 0xaaaa_aaaa_aaaa_aaaa } else { 0 };
        let colour = |parts, wanted| {
            let odd_lanes = alternation ^ ones_if(space.needs_rare_part(batch.first, 0) != wanted);
            Self { parts, space, wanted, odd_lanes }
        };
        (space.mask % 64 != 0).then(|| [colour(first_parts, true), colour(batch.sample, false)])
    }

    pub fn pivot(&self) -> u16 {
        1 << self.space.mask.trailing_zeros()
    }

    /// Counts on through the words, 32 to each.
    #[inline]
    pub fn rank(&self, value: u16) -> u16 {
        (value / 2) & !(self.pivot() - 1) | value & (self.pivot() - 1)
    }

    /// Adds one word to every total's row, from the four bytes of its ranks for each total.
    #[inline]
    #[target_feature(enable = "avx2,bmi2")]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "only the bits under the 16-bit mask count"
    )]
    pub fn deposit(&self, word: usize, planes: &[[u8; TOTALS]; 4], rows: &mut [u64]) {
        let packed: [u32; TOTALS] =
            from_fn(|lane| u32::from_le_bytes(from_fn(|at| planes[at][lane])));
        let is_odd_word = (word as u16 & self.space.mask >> 6).count_ones() % 2 == 1;
        let (odd, odd_places) = (self.odd_lanes ^ ones_if(is_odd_word), self.space.odd_in_word());
        for (lane, row) in rows.chunks_exact_mut(rows.len() / TOTALS).enumerate() {
            row[word] |= _pdep_u64(packed[lane].into(), odd_places ^ ones_if(odd >> lane & 1 == 0));
        }
    }
}

fn ones_if(condition: bool) -> u64 {
    if condition { u64::MAX } else { 0 }
}
