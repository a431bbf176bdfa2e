//! Sets of small numbers, as words of bits. Whatever lies past the last word is absent.

#[inline]
pub fn contains(words: &[u64], member: usize) -> bool {
    words.get(member / 64).is_some_and(|word| word >> (member % 64) & 1 == 1)
}

#[inline]
pub fn insert(words: &mut [u64], member: usize) {
    words[member / 64] |= 1 << (member % 64);
}

/// The smallest number from `from` on that is not in the set.
#[inline]
pub(crate) fn first_absent(words: &[u64], from: usize) -> usize {
    let mut skipped = (1u64 << (from % 64)) - 1;
    for (index, word) in words.iter().enumerate().skip(from / 64) {
        let taken = word | std::mem::take(&mut skipped);
        if taken != u64::MAX {
            return index * 64 + taken.trailing_ones() as usize;
        }
    }
    from.max(words.len() * 64)
}
