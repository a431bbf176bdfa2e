//! A list of Grundy values, each as narrow as the largest allows.

use bouton_rules::narrow::Narrow;

/// The values of heaps 0, 1, 2, …
#[derive(Clone, Debug)]
pub enum Values {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
}

/// Runs `$body` on the vector inside, whatever its width.
macro_rules! with_cells {
    ($values:expr, $cells:ident => $body:expr) => {
        match $values {
            Values::One($cells) => $body,
            Values::Two($cells) => $body,
            Values::Four($cells) => $body,
        }
    };
}
pub(super) use with_cells;

/// One stored value.
pub(super) trait Cell: Copy + Into<u32> {
    fn value(self) -> u32 {
        self.into()
    }
}

impl<T: Copy + Into<u32>> Cell for T {}

impl Default for Values {
    fn default() -> Self {
        Self::One(Vec::new())
    }
}

impl Values {
    /// The most heaps that a sequence holds, so that a heap or a count of heaps fits 32 bits.
    /// Where addresses have 32 bits too, no vector is more than half as long.
    pub const MAX_LEN: usize = if usize::BITS > 32 { u32::MAX } else { u32::MAX / 2 } as usize;

    pub fn len(&self) -> usize {
        with_cells!(self, cells => cells.len())
    }

    /// The bytes of one value.
    pub fn width(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Two(_) => 2,
            Self::Four(_) => 4,
        }
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_cells!(self, cells => cells[heap].value())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.len()).map(|heap| self.get(heap))
    }

    #[inline]
    pub fn push(&mut self, value: u32) {
        match self {
            Self::One(cells) if value <= u8::MAX.into() => cells.push(value.narrow::<u8>()),
            Self::Two(cells) if value <= u16::MAX.into() => cells.push(value.narrow::<u16>()),
            Self::Four(cells) => cells.push(value),
            _ => self.widen_and_push(value),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, value: u32) {
        self.widen();
        self.push(value);
    }

    fn widen(&mut self) {
        *self = match self {
            Self::One(cells) => Self::Two(cells.iter().map(|&cell| cell.into()).collect()),
            _ => Self::Four(self.iter().collect()),
        };
    }

    /// The values at two bytes each, unless one is too large for that.
    pub(super) fn two_bytes_wide(&mut self) -> Option<&mut Vec<u16>> {
        if self.width() == 1 {
            self.widen();
        }
        match self {
            Self::Two(cells) => Some(cells),
            _ => None,
        }
    }

    /// Makes room for `len` values and no more.
    pub(super) fn reserve(&mut self, len: usize) {
        with_cells!(self, cells => cells.reserve_exact(len.saturating_sub(cells.len())));
    }
}

impl FromIterator<u32> for Values {
    fn from_iter<I: IntoIterator<Item = u32>>(source: I) -> Self {
        let mut values = Self::default();
        source.into_iter().for_each(|value| values.push(value));
        values
    }
}
