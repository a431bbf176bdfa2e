//! Operations on rows of bits, which also serve as sets of small numbers.

use crate::vectors::for_each_vector_set;
use bouton_rules::narrow::saturated_size;

/// The words that hold bits `0..=top`. The row may yet prove too large to afford.
pub fn words_for(top: i64) -> usize {
    saturated_size(top / 64 + 1)
}

/// All past the last word are clear.
#[inline]
pub fn get(row: &[u64], bit: usize) -> bool {
    row.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

#[inline]
pub fn set(row: &mut [u64], bit: usize) {
    row[bit / 64] |= 1 << (bit % 64);
}

/// Sets a bit, and lengthens the row if need be.
#[inline]
pub fn insert(row: &mut Vec<u64>, bit: usize) {
    if bit / 64 >= row.len() {
        row.resize(bit / 64 + 1, 0);
    }
    set(row, bit);
}

#[inline]
pub fn first(row: &[u64]) -> Option<usize> {
    let word = row.iter().position(|&word| word != 0)?;
    Some(64 * word + row[word].trailing_zeros() as usize)
}

/// The smallest number from `from` on that is not in the set.
#[inline]
pub fn first_absent(words: &[u64], from: usize) -> usize {
    let mut skipped = (1u64 << (from % 64)) - 1;
    for (index, word) in words.iter().enumerate().skip(from / 64) {
        let taken = word | std::mem::take(&mut skipped);
        if taken != u64::MAX {
            return index * 64 + taken.trailing_ones() as usize;
        }
    }
    from.max(words.len() * 64)
}

/// Sets every `step`th bit from `from` to `to`, and returns the steps that this took.
#[inline]
pub fn fill(row: &mut [u64], from: usize, to: usize, step: usize) -> u64 {
    if from > to {
        return 1;
    }
    if step > 1 {
        return (from..=to).step_by(step).map(|bit| set(row, bit)).count() as u64;
    }
    let (first, last) = (from / 64, to / 64);
    let (head, tail) = (!0 << (from % 64), !0 >> (63 - to % 64));
    if first == last {
        row[first] |= head & tail;
    } else {
        row[first] |= head;
        row[first + 1..last].fill(!0);
        row[last] |= tail;
    }
    2 + (last - first) as u64 / 4
}

/// The words that hold bits `from..=to`, each with its index and without the other bits.
pub fn window(row: &[u64], from: usize, to: usize) -> impl Iterator<Item = (usize, u64)> {
    (from / 64..=to / 64).map(move |index| {
        let head = if index == from / 64 { !0 << (from % 64) } else { !0 };
        let tail = if index == to / 64 { !0 >> (63 - to % 64) } else { !0 };
        (index, row[index] & head & tail)
    })
}

/// The set bits among `from..=to`, ascending.
pub fn ones(row: &[u64], from: usize, to: usize) -> impl Iterator<Item = usize> {
    window(row, from, to).flat_map(|(index, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let rests = rests.take_while(|&rest| rest != 0);
        rests.map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

pub fn count(row: &[u64], from: usize, to: usize) -> u64 {
    window(row, from, to).map(|(_, word)| u64::from(word.count_ones())).sum()
}

/// Sets bit `i + shift` of `row` for each set bit `i` of `source`, where the row has such a bit.
#[inline]
pub fn or_shifted(row: &mut [u64], source: &[u64], shift: i64) {
    if source.len() < 8 { shift_in(row, source, shift) } else { shift_in_wide(row, source, shift) }
}

for_each_vector_set! {
    fn shift_in_wide(row: &mut [u64], source: &[u64], shift: i64) {
        shift_in(row, source, shift);
    }
}

#[inline(always)]
fn shift_in(row: &mut [u64], source: &[u64], shift: i64) {
    let (words, bits) = (shift >> 6, shift & 63);
    aligned(row, source, words).for_each(|(word, from)| *word |= from << bits);
    if bits > 0 {
        aligned(row, source, words + 1).for_each(|(word, from)| *word |= from >> (64 - bits));
    }
}

#[inline(always)]
fn aligned<'a>(
    row: &'a mut [u64],
    source: &'a [u64],
    words: i64,
) -> impl Iterator<Item = (&'a mut u64, &'a u64)> {
    let row = row.get_mut(saturated_size(words.max(0))..).unwrap_or_default();
    row.iter_mut().zip(source.get(saturated_size((-words).max(0))..).unwrap_or_default())
}

/// Sets every bit that lies a multiple of `step` above a set bit.
pub fn spread(row: &mut [u64], step: usize) {
    let bits = row.len() * 64;
    if step == 1 {
        fill(row, first(row).unwrap_or(bits), bits - 1, 1);
        return;
    }
    for shift in std::iter::successors(Some(step), |s| s.checked_mul(2)).take_while(|&s| s < bits) {
        let (words, rest) = (shift / 64, shift % 64);
        for index in (words..row.len()).rev() {
            let below = if index > words { row[index - words - 1] } else { 0 };
            row[index] |= row[index - words] << rest | below >> 1 >> (63 - rest);
        }
    }
}
