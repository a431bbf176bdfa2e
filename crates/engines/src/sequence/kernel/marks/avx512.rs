//! Marking 64 totals at once with AVX-512, a byte lane for each.
//!
//! Table look-ups turn a value's place into one bit of its word's four bytes, and the word into a
//! mask. Then each byte of the row costs one instruction for all 64 totals, and stays in a register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;

use super::colour::Colour;
use super::{Batch, Part, Space, TOTALS};
use bouton_rules::narrow::Narrow;

/// A table has an entry for each word.
const MAX_WORDS: usize = 64;
/// The words whose bytes fit in the registers together.
const WORDS_PER_PASS: usize = 6;

pub(crate) fn is_available() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("bmi2")
}

/// Does the job of [`Marks::mark`](super::Marks::mark) if this processor and batch allow.
pub fn mark(batch: &Batch, rows: &mut [u64]) -> bool {
    let fits = batch.width <= 64 * MAX_WORDS && is_available();
    let Some(colours) = Colour::both(batch).filter(|_| fits) else { return false };
    for colour in &colours {
        // SAFETY: the processor has the features, as checked above.
        unsafe { mark_colour(batch, colour, rows) };
    }
    true
}

/// What all passes over one list of parts share.
struct Job<'a> {
    values: &'a [u16],
    first: usize,
    parts: &'a [Part],
    /// For each word, `pivot` if its high bits have odd parity under the mask, and otherwise 0.
    word_flips: __m512i,
    /// For each total, `pivot` if the values wanted have odd parity, and otherwise 0.
    lane_flips: __m512i,
    /// For each byte of a word, the bit of each place that has even parity.
    places: [__m512i; 4],
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,bmi2")]
fn mark_colour(batch: &Batch, colour: &Colour, rows: &mut [u64]) {
    // Flipping the pivot changes a place's parity but not its rank. So the wanted places are all
    // flipped to even ones, and share tables.
    let (space, pivot) = (colour.space, colour.pivot().narrow::<i8>());
    let odd_words = Space { mask: space.mask >> 6, ..space }.odd_in_word();
    let bits = vector(from_fn(|place| 1 << (colour.rank(place.narrow::<u16>()) % 8)));
    let job = Job {
        values: batch.values,
        first: batch.first,
        parts: colour.parts,
        word_flips: _mm512_maskz_set1_epi8(odd_words, pivot),
        lane_flips: _mm512_maskz_set1_epi8(colour.odd_lanes, pivot),
        places: from_fn(|byte| {
            _mm512_maskz_mov_epi8(_pdep_u64(0xff << (8 * byte), !space.odd_in_word()), bits)
        }),
    };
    let words = rows.len() / TOTALS;
    let mut keep = |first_word: usize, planes: &[[__m512i; 4]]| {
        for (word, planes) in (first_word..).zip(planes) {
            colour.deposit(word, &planes.map(bytes), rows);
        }
    };
    for word in (0..words).step_by(WORDS_PER_PASS) {
        match words - word {
            1 => keep(word, &pass::<1>(&job, word)),
            2 => keep(word, &pass::<2>(&job, word)),
            3 => keep(word, &pass::<3>(&job, word)),
            4 => keep(word, &pass::<4>(&job, word)),
            5 => keep(word, &pass::<5>(&job, word)),
            _ => keep(word, &pass::<WORDS_PER_PASS>(&job, word)),
        }
    }
}

/// The four bytes of each of `WORDS` words, for every total.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
#[inline(never)]
fn pass<const WORDS: usize>(job: &Job, first_word: usize) -> [[__m512i; 4]; WORDS] {
    const XOR_OF_THREE: i32 = 0x96;
    const OR_WITH_AND: i32 = 0xf8;
    let low_bytes = vector(from_fn(|lane| 2 * lane.narrow::<u8>()));
    let word_tables: [__m512i; WORDS] =
        from_fn(|word| _mm512_maskz_set1_epi8(1 << (first_word + word), -1));
    let mut planes = [[_mm512_setzero_si512(); 4]; WORDS];
    for part in job.parts {
        let others = job.values[job.first - part.heap as usize..].first_chunk::<TOTALS>();
        let [a, b] = vectors(*others.expect("far splits have both parts below the block"));
        let value = _mm512_set1_epi16(part.value as i16);
        let (a, b) = (_mm512_xor_si512(a, value), _mm512_xor_si512(b, value));
        let word = _mm512_permutex2var_epi8(
            _mm512_srli_epi16::<6>(a),
            low_bytes,
            _mm512_srli_epi16::<6>(b),
        );
        let place = _mm512_ternarylogic_epi32::<XOR_OF_THREE>(
            _mm512_permutex2var_epi8(a, low_bytes, b),
            _mm512_permutexvar_epi8(word, job.word_flips),
            job.lane_flips,
        );
        let bits = job.places.map(|table| _mm512_permutexvar_epi8(place, table));
        for (planes, table) in planes.iter_mut().zip(word_tables) {
            let here = _mm512_permutexvar_epi8(word, table);
            for (plane, bit) in planes.iter_mut().zip(bits) {
                *plane = _mm512_ternarylogic_epi32::<OR_WITH_AND>(*plane, bit, here);
            }
        }
    }
    planes
}

#[inline(always)]
fn vector(bytes: [u8; 64]) -> __m512i {
    // SAFETY: the sizes agree, and any bits are a vector.
    unsafe { std::mem::transmute(bytes) }
}

#[inline(always)]
fn vectors(values: [u16; 64]) -> [__m512i; 2] {
    // SAFETY: the sizes agree, and any bits are a vector.
    unsafe { std::mem::transmute(values) }
}

#[inline(always)]
fn bytes(vector: __m512i) -> [u8; 64] {
    // SAFETY: the sizes agree, and any bits are bytes.
    unsafe { std::mem::transmute(vector) }
}
