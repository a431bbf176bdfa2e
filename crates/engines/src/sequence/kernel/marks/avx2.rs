//! Marking 32 totals at once with AVX2, a byte lane for each.
//!
//! Ranks and colours add up by xor, so they are worked out once for each heap. A shuffle turns the
//! low four bits of a rank into one bit of two bytes, and a comparison of the rest says in which
//! *group* of 16 ranks it lies. Each byte of the row then costs two instructions.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use super::colour::Colour;
use super::{Batch, Part, Space, TOTALS};

const LANES: usize = 32;
/// With more words, counting those of both colours where both are wanted, stores are quicker.
const MAX_WORDS: usize = 12;
/// The groups whose bytes fit in the registers together.
const GROUPS_PER_PASS: usize = 5;
const COLOUR_BIT: u8 = 0x80;

pub(crate) fn is_available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")
}

/// The ranks of the recent heaps.
#[derive(Default)]
pub(crate) struct Ranks {
    space: Space,
    first: usize,
    /// The rank within its group.
    lows: Vec<u8>,
    /// The group, and the colour.
    highs: Vec<u8>,
    /// For each colour, the parts of the last batch, which the next one mostly shares.
    parts: [Vec<Coded>; 2],
}

/// A part: its heap, and its own two bytes. Four copies of a byte load into all lanes at no cost.
type Coded = (u32, [u32; 2]);

impl Ranks {
    /// Does the job of [`Marks::mark`](super::Marks::mark) if this processor and batch allow.
    pub fn mark(&mut self, batch: &Batch, rows: &mut [u64]) -> bool {
        let words = (rows.len() / TOTALS) << usize::from(batch.space == Space::NONE);
        let fits = words <= MAX_WORDS && batch.width <= 32 * usize::from(COLOUR_BIT);
        let Some(colours) = Colour::both(batch).filter(|_| fits && is_available()) else {
            return false;
        };
        let heaps = colours.iter().filter_map(|colour| colour.parts.last());
        let largest = heaps.map(|part| part.heap as usize).max().unwrap_or(0);
        self.cover(batch.first - largest, batch.values, &colours[0]);
        for colour in &colours {
            let coded = &mut self.parts[usize::from(colour.wanted)];
            if !same_heaps(coded, colour.parts) {
                *coded = colour.parts.iter().map(|part| code_part(colour, part)).collect();
            }
            // SAFETY: the processor has the features, as checked above.
            unsafe { self.mark_colour(batch.first, colour, rows) };
        }
        true
    }

    fn cover(&mut self, first: usize, values: &[u16], colour: &Colour) {
        let is_current = (self.first..=self.first + self.lows.len() / 2).contains(&first);
        if self.space != colour.space || !is_current {
            // Batches come nearly in order, so a little room below saves starting again.
            let first = first.saturating_sub(16 * TOTALS);
            *self = Self { space: colour.space, first, ..Self::default() };
        }
        for (heap, &value) in values.iter().enumerate().skip(self.first + self.lows.len()) {
            let [low, high] = code(colour, heap, value);
            self.lows.push(low);
            self.highs.push(high);
        }
    }

    #[target_feature(enable = "avx2,bmi2")]
    fn mark_colour(&self, first: usize, colour: &Colour, rows: &mut [u64]) {
        let (parts, groups) = (&self.parts[usize::from(colour.wanted)], 2 * (rows.len() / TOTALS));
        let mut planes = [[0; TOTALS]; 4 * MAX_WORDS];
        for lane in (0..TOTALS).step_by(LANES) {
            for group in (0..groups).step_by(GROUPS_PER_PASS) {
                let pass = match groups - group {
                    1 => Self::pass::<1>,
                    2 => Self::pass::<2>,
                    3 => Self::pass::<3>,
                    4 => Self::pass::<4>,
                    _ => Self::pass::<GROUPS_PER_PASS>,
                };
                pass(self, parts, first, lane, group, &mut planes[2 * group..]);
            }
        }
        for (word, planes) in planes.as_chunks().0[..groups / 2].iter().enumerate() {
            colour.deposit(word, planes, rows);
        }
    }

    /// The two bytes of each of `GROUPS` groups, for the totals from `lane` on.
    #[target_feature(enable = "avx2")]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "an inner loop; ranks and heaps fit their lanes"
    )]
    fn pass<const GROUPS: usize>(
        &self,
        parts: &[Coded],
        first: usize,
        lane: usize,
        first_group: usize,
        planes: &mut [[u8; TOTALS]],
    ) {
        let tables: [__m256i; 2] =
            from_fn(|byte| vector(from_fn(|rank| (1u16 << (rank % 16)).to_le_bytes()[byte])));
        let groups: [__m256i; GROUPS] = from_fn(|it| _mm256_set1_epi8((first_group + it) as i8));
        let (lows, highs) = (&self.lows[..], &self.highs[..self.lows.len()]);
        let total = (first + lane - self.first) as u32;
        let mut marks = [[_mm256_setzero_si256(); 2]; GROUPS];
        for &(heap, [low, high]) in parts {
            let at = total - heap;
            let with = |others: &[u8], own: u32| {
                let others = &others[at as usize..at as usize + LANES];
                let others = vector(others.try_into().expect("the length is LANES"));
                _mm256_xor_si256(others, _mm256_set1_epi32(own as i32))
            };
            let (low, high) = (with(lows, low), with(highs, high));
            let bits = [_mm256_shuffle_epi8(tables[0], low), _mm256_shuffle_epi8(tables[1], low)];
            for (marks, group) in marks.iter_mut().zip(groups) {
                let here = _mm256_cmpeq_epi8(high, group);
                for (mark, bit) in marks.iter_mut().zip(bits) {
                    *mark = _mm256_or_si256(*mark, _mm256_and_si256(bit, here));
                }
            }
        }
        for (plane, &mark) in planes.iter_mut().zip(marks.as_flattened()) {
            plane[lane..][..LANES].copy_from_slice(&bytes(mark));
        }
    }
}

/// Without a branch for each part, so that it compiles to vector instructions.
fn same_heaps(left: &[Coded], right: &[Part]) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).fold(true, |all, (a, b)| all & (a.0 == b.heap))
}

/// The wanted colour is taken out, so that the splits that have it are left with a bare group.
fn code_part(colour: &Colour, part: &Part) -> Coded {
    let [low, high] = code(colour, part.heap as usize, part.value);
    let high = high ^ (u8::from(colour.wanted) * COLOUR_BIT);
    (part.heap, [low, high].map(|byte| u32::from_le_bytes([byte; 4])))
}

#[inline]
#[expect(
    clippy::cast_possible_truncation,
    reason = "an inner loop; ranks and heaps fit their lanes"
)]
fn code(colour: &Colour, heap: usize, value: u16) -> [u8; 2] {
    let (rank, is_odd) = (colour.rank(value), colour.space.needs_rare_part(heap, value));
    [(rank % 16) as u8, (rank / 16) as u8 | (u8::from(is_odd) * COLOUR_BIT)]
}

#[inline(always)]
fn vector(bytes: [u8; LANES]) -> __m256i {
    // SAFETY: the sizes agree, and any bits are a vector.
    unsafe { std::mem::transmute(bytes) }
}

#[inline(always)]
fn bytes(vector: __m256i) -> [u8; LANES] {
    // SAFETY: the sizes agree, and any bits are bytes.
    unsafe { std::mem::transmute(vector) }
}
