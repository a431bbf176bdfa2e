//! Each position as one machine number.
//!
//! Most positions fit in it, with a field for each coordinate, the last one lowest, and a leading 1.
//! The others are numbered as they turn up, and so are coordinates that pass a machine word.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use bouton_rules::budget::map_bytes;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::{Game, Position};

pub(super) type Key = u64;

/// A key that takes only twelve bytes with its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(super) struct Stored(pub Key);

/// Marks a key that is the number of a position.
const NUMBERED: Key = 1 << 63;
/// For the coordinates, below that mark and the leading 1.
const ROOM: usize = 62;
/// A coordinate from here on is this plus the number of its true size.
pub(crate) const LARGE: i64 = 1 << 60;
/// What an allocation costs besides its length.
const BLOCK_BYTES: u64 = 32;

pub(super) struct Keys {
    is_sorted: bool,
    /// The width of each field, from the lowest. The last serves all further heaps too.
    widths: Vec<u32>,
    extras: usize,
    /// Small heaps that split have no fields: in ascending order, heap `i` sets bit `size + i`.
    are_heaps_bits: bool,
    positions: Numbering<Arc<[u8]>>,
    sizes: Numbering<Int>,
    /// What those two point to.
    bytes: u64,
    text: Vec<u8>,
}

/// The key of some sorted heaps, among which more can be put.
#[derive(Clone, Copy)]
pub(super) struct Opened {
    key: Key,
    heaps: usize,
    /// The lowest bit of the heaps, and the width of their fields if they have any.
    lowest: u32,
    width: Option<u32>,
}

impl Opened {
    /// With the sizes in these registers too, if they fit. `at` is what it was opened for.
    #[inline(always)]
    pub fn with(self, at: &[i64], slots: &[usize], registers: &[i64]) -> Option<Key> {
        let mut key = self.key;
        for (done, &slot) in slots.iter().enumerate() {
            let (size, mut larger) = (registers[slot], 0);
            at[..self.heaps].iter().for_each(|&heap| larger += i64::from(heap > size));
            slots[..done].iter().for_each(|&slot| larger += i64::from(registers[slot] > size));
            let (lowest, others) = (i64::from(self.lowest), (self.heaps + done) as i64);
            let (place, width, bits, fits) = match self.width {
                Some(width) => {
                    let fits = size >> width == 0 && key.leading_zeros() > width;
                    (lowest + larger * i64::from(width), width, size.cast_unsigned(), fits)
                }
                None => {
                    let place = lowest + size + others - larger;
                    (place, 1, 1, place < ROOM as i64 && key >> (ROOM - 1) == 0)
                }
            };
            if !fits {
                return None;
            }
            key = (key >> place << width | bits) << place | key & ((1 << place) - 1);
        }
        Some(key)
    }
}

#[derive(Default)]
struct Numbering<T> {
    numbers: FxHashMap<T, usize>,
    items: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn number<Q: Eq + Hash + ?Sized>(&mut self, item: &Q, own: impl FnOnce() -> T) -> usize
    where
        T: Borrow<Q>,
    {
        self.numbers.get(item).copied().unwrap_or_else(|| {
            let own = own();
            self.numbers.insert(own.clone(), self.items.len());
            self.items.push(own);
            self.items.len() - 1
        })
    }

    fn bytes(&self) -> u64 {
        map_bytes(&self.numbers) + (size_of::<T>() * self.items.capacity()) as u64
    }
}

impl Keys {
    /// With fields that suit the positions which play is likely to reach from this one.
    pub fn new(start: &Position) -> Self {
        let (setup, is_sorted) = (&start.game.setup, start.game.is_interchangeable());
        let (states, splits) = (setup.rules.states.len(), setup.rules.splits());
        let mut heaps = Vec::from_iter(start.heaps.iter().map(|it| bit_length(it).max(1)));
        let mut extras = Vec::from_iter(start.extras.iter().map(bit_length));
        let uses = extras[states..].iter().copied().max().unwrap_or(0);
        extras[states..].fill(uses);
        let room = ROOM.saturating_sub(extras.iter().sum());
        let widest = heaps.iter().copied().fold(1, usize::max);
        if is_sorted {
            heaps.sort_unstable();
        }
        if splits || widest.saturating_mul(heaps.len()) <= room {
            heaps.fill(widest);
        }
        // Splits need the spare bits for more heaps. Otherwise states are the likeliest to grow.
        let spare = room.saturating_sub(heaps.iter().sum());
        let each = spare / (heaps.len() + states).max(1);
        let for_heap = if splits {
            0
        } else if states > 0 {
            each.min(1)
        } else {
            each
        };
        let for_state = (spare - for_heap * heaps.len()) / states.max(1);
        let for_state = if splits { for_state.min(widest) } else { for_state };
        heaps.iter_mut().for_each(|bits| *bits += for_heap);
        extras[..states].iter_mut().for_each(|bits| *bits += for_state);
        // No field holds a coordinate that stands for a larger one.
        let field = |&bits: &usize| bits.min(LARGE.ilog2() as usize).to_u32();
        let fields = extras.iter().rev().chain(heaps.iter().rev()).chain([&widest]);
        let total = start.heaps.iter().sum::<Int>() + start.heaps.len();
        Self {
            is_sorted,
            widths: fields.map(field).collect(),
            extras: extras.len(),
            are_heaps_bits: is_sorted && splits && total < (2 * ROOM).into(),
            positions: Numbering::default(),
            sizes: Numbering::default(),
            bytes: 0,
            text: vec![],
        }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes + self.positions.bytes() + self.sizes.bytes()
    }

    pub fn is_packed(key: Key) -> bool {
        key < NUMBERED
    }

    /// The lowest bit and the width of each coordinate of so many heaps, if a move can change some
    /// fields of a key and leave the others where they are.
    pub fn fields(&self, heaps: usize) -> Option<Vec<(u32, u32)>> {
        let (mut fields, mut lowest) = (Vec::new(), 0);
        for width in (0..heaps + self.extras).map(|field| self.width(field)) {
            fields.insert(0, (lowest, width));
            lowest += width;
            if lowest as usize > ROOM {
                return None;
            }
        }
        (!self.are_heaps_bits && (!self.is_sorted || heaps == 1)).then_some(fields)
    }

    #[inline(always)]
    fn width(&self, field: usize) -> u32 {
        self.widths[field.min(self.widths.len() - 1)]
    }

    /// Sorts the heaps, if they are interchangeable.
    #[inline(always)]
    pub fn of(&mut self, at: &mut [i64]) -> Key {
        let heaps = at.len() - self.extras;
        if self.is_sorted {
            sort_nearly_sorted(&mut at[..heaps]);
        }
        let (as_bits, in_fields) = at.split_at(if self.are_heaps_bits { heaps } else { 0 });
        let (mut key, mut used, mut excess): (Key, u32, i64) = (0, 0, 0);
        for (field, &size) in in_fields.iter().rev().enumerate() {
            key |= size.cast_unsigned().wrapping_shl(used);
            excess |= size >> self.width(field);
            used = used.saturating_add(self.width(field));
        }
        let highest = as_bits.last().map_or(0, |&size| size + heaps as i64) + i64::from(used);
        if excess != 0 || highest > ROOM as i64 {
            return self.numbered(at);
        }
        for (bit, size) in (i64::from(used)..).zip(as_bits) {
            key |= 1 << (bit + size);
        }
        if self.are_heaps_bits { key } else { key | 1 << used }
    }

    /// For sorted heaps that are to get so many `more`, unless their fields would differ in width.
    pub fn opened(&mut self, at: &mut [i64], more: usize) -> Option<Opened> {
        let (heaps, width) = (at.len() - self.extras, self.width(self.extras));
        let lowest = self.widths[..self.extras].iter().sum();
        let is_even = self.widths[self.extras..].iter().take(heaps + more).all(|&it| it == width);
        let width = (!self.are_heaps_bits).then_some(width);
        let key = (is_even || self.are_heaps_bits).then(|| self.of(at));
        key.filter(|&key| Self::is_packed(key)).map(|key| Opened { key, heaps, lowest, width })
    }

    /// Seven binary digits go in a byte, whose highest bit says that more follow.
    #[inline(never)]
    fn numbered(&mut self, at: &[i64]) -> Key {
        let Self { positions, bytes, text, .. } = self;
        text.clear();
        for mut size in at.iter().copied() {
            while size >= 128 {
                text.push(size.to_le_bytes()[0] | 128);
                size >>= 7;
            }
            text.push(size.to_le_bytes()[0]);
        }
        let own = || {
            *bytes += BLOCK_BYTES + text.len() as u64;
            text[..].into()
        };
        NUMBERED + positions.number(&text[..], own) as Key
    }

    pub fn of_position(&mut self, position: &Position) -> Key {
        let word = |size: &Int| match i64::try_from(size) {
            Ok(small) if small < LARGE => small,
            _ => {
                let own = || {
                    self.bytes += 2 * (BLOCK_BYTES + bit_length(size) as u64 / 8);
                    size.clone()
                };
                LARGE + self.sizes.number(size, own) as i64
            }
        };
        let mut at: Vec<i64> = position.heaps.iter().chain(&position.extras).map(word).collect();
        at[..if self.is_sorted { position.heaps.len() } else { 0 }].sort_unstable();
        self.of(&mut at)
    }

    #[inline]
    pub fn read(&self, mut key: Key, at: &mut Vec<i64>) {
        at.clear();
        if !Self::is_packed(key) {
            let text = &self.positions.items[(key - NUMBERED).to_usize()];
            let size = |bytes: &[u8]| bytes.iter().rfold(0, |n, &it| n << 7 | i64::from(it & 127));
            return at.extend(text.split_inclusive(|&byte| byte < 128).map(size));
        }
        while at.len() < self.extras || !self.are_heaps_bits && key > 1 {
            let bits = self.width(at.len());
            at.push((key & ((1 << bits) - 1)).cast_signed());
            key >>= bits;
        }
        while self.are_heaps_bits && key > 0 {
            at.push(i64::from(key.ilog2() + 1 - key.count_ones()));
            key ^= 1 << key.ilog2();
        }
        at.reverse();
    }

    pub fn position(&self, game: &Game, key: Key) -> Position {
        let mut at = Vec::new();
        self.read(key, &mut at);
        let size = |&word: &i64| match word {
            ..LARGE => word.into(),
            _ => self.sizes.items[(word - LARGE).to_usize()].clone(),
        };
        let mut position = game.at(at.iter().map(size).collect());
        if self.is_sorted {
            position.heaps.sort_unstable();
        }
        position
    }
}

/// A move leaves all but a few heaps in order.
#[inline(always)]
fn sort_nearly_sorted(heaps: &mut [i64]) {
    for end in 1..heaps.len() {
        let (size, mut place) = (heaps[end], end);
        while place > 0 && heaps[place - 1] > size {
            heaps[place] = heaps[place - 1];
            place -= 1;
        }
        heaps[place] = size;
    }
}
