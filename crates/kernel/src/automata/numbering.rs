//! The hash tables in which the constructions spend most of their time.
//!
//! Entries stay in a list, in the order of their arrival, and the table holds only a hash and an
//! index for each. So growing never looks at an entry, and nothing is stored twice.

use bouton_rules::narrow::low_u32;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

const EMPTY: u64 = u64::MAX;

/// Finds entries of a list that is kept elsewhere.
pub(super) struct Index {
    /// Open addressing, at most half full.
    slots: Vec<u64>,
    entries: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self { slots: vec![EMPTY; 64], entries: 0 }
    }
}

impl Index {
    /// The number of the entry that `is_it` recognises. If there is none, the key gets the next
    /// number, and the caller must add it to the list.
    #[inline]
    pub fn number(
        &mut self,
        key: impl Hash,
        is_it: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        let hash = low_u32(FxBuildHasher.hash_one(key));
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        loop {
            match self.slots[place] {
                EMPTY => break,
                slot if low_u32(slot) == hash && is_it((slot >> 32) as usize) => {
                    return Ok((slot >> 32) as usize);
                }
                _ => place = (place + 1) & mask,
            }
        }
        self.slots[place] = (self.entries as u64) << 32 | u64::from(hash);
        self.entries += 1;
        if 2 * self.entries > mask {
            self.grow();
        }
        Err(self.entries - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.slots.len() * if self.slots.len() < 1 << 14 { 4 } else { 2 };
        for slot in std::mem::replace(&mut self.slots, vec![EMPTY; size]) {
            let mut place = low_u32(slot) as usize & (size - 1);
            while slot != EMPTY && self.slots[place] != EMPTY {
                place = (place + 1) & (size - 1);
            }
            self.slots[place] = self.slots[place].min(slot);
        }
    }
}

/// Numbers things in the order in which they are first seen.
pub(super) struct Numbering<T> {
    pub items: Vec<T>,
    index: Index,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), index: Index::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    #[inline]
    pub fn number(&mut self, item: T) -> usize {
        let found = self.index.number(item, |number| self.items[number] == item);
        found.inspect_err(|_| self.items.push(item)).unwrap_or_else(|new| new)
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.index.slots.fill(EMPTY);
        self.index.entries = 0;
    }
}

/// The results of a recursive function.
pub(super) struct Memo<K, V> {
    entries: Vec<(K, V)>,
    index: Index,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: Index::default() }
    }
}

impl<K: Copy + Eq + Hash, V: Copy + Default> Memo<K, V> {
    /// The result, or else the place to [`fill`](Self::fill) before the key is asked for again.
    #[inline]
    pub fn get(&mut self, key: K) -> Result<V, usize> {
        let found = self.index.number(key, |number| self.entries[number].0 == key);
        found.inspect_err(|_| self.entries.push((key, V::default()))).map(|at| self.entries[at].1)
    }

    pub fn fill(&mut self, place: usize, result: V) -> V {
        self.entries[place].1 = result;
        result
    }
}

/// Numbers lists of states, which lie end to end in one vector.
#[derive(Default)]
pub(super) struct Lists {
    members: Vec<u32>,
    ends: Vec<usize>,
    index: Index,
}

impl Lists {
    pub fn number(&mut self, list: &[u32]) -> usize {
        let Self { members, ends, index } = self;
        index.number(list, |number| members[span(ends, number)] == *list).unwrap_or_else(|new| {
            members.extend(list);
            ends.push(members.len());
            new
        })
    }

    pub fn get(&self, number: usize) -> &[u32] {
        &self.members[span(&self.ends, number)]
    }
}

fn span(ends: &[usize], number: usize) -> std::ops::Range<usize> {
    number.checked_sub(1).map_or(0, |earlier| ends[earlier])..ends[number]
}
