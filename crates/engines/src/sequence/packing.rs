//! A misère position in one machine number.

use bouton_rules::narrow::Narrow;

/// Heaps with the same game tree are one kind. Kind 0 has no move, and is left out of positions.
pub(super) type Kind = u32;

/// A multiset of kinds, the smallest in the lowest bits. The empty one is 0.
pub(super) type Packed = u128;

/// The first kind with a move can only move to nothing. Two such heaps change no misère value,
/// since a move in one is answered in the other.
const SINGLE: Kind = 1;

#[derive(Clone, Copy, Debug)]
pub(super) enum Packing {
    /// A 1 for each heap, with as many 0s below it as its kind. Suits many small heaps.
    Staircase,
    /// A field of this width for each heap. Suits a few large heaps.
    Fields(u32),
}

impl Packing {
    pub fn for_kinds(count: usize) -> Self {
        match count {
            ..=120 => Self::Staircase,
            _ => Self::Fields(count.next_power_of_two().ilog2()),
        }
    }

    /// The first heap from bit `place` on: its kind, the position without it, and the place
    /// after all heaps of its kind.
    #[inline]
    pub fn take(self, packed: Packed, place: u32) -> Option<(Kind, Packed, u32)> {
        let ahead = Some(packed.unbounded_shr(place)).filter(|&ahead| ahead != 0)?;
        Some(match self {
            Self::Staircase => {
                let one = place + ahead.trailing_zeros();
                let kind = one - below(packed, one).count_ones();
                (kind, cut(packed, one, 1), one + (packed >> one).trailing_ones())
            }
            Self::Fields(width) => {
                let field = |place: u32| below(packed.unbounded_shr(place), width).to_u32();
                let mut after = place + width;
                while field(after) == field(place) {
                    after += width;
                }
                (field(place), cut(packed, place, width), after)
            }
        })
    }

    /// `None` if there is no room.
    #[inline]
    pub fn add(self, packed: Packed, kind: Kind) -> Option<Packed> {
        match (self, kind) {
            (_, 0) => Some(packed),
            (Self::Staircase, SINGLE) if packed & 2 != 0 => Some(cut(packed, 1, 1)),
            (Self::Fields(width), SINGLE) if below(packed, width) == 1 => Some(packed >> width),
            (Self::Staircase, _) => {
                let (mut place, mut larger) = (kind, packed);
                while larger != 0 && larger.trailing_zeros() < place {
                    (place, larger) = (place + 1, larger & (larger - 1));
                }
                splice(packed, place, 1, 1)
            }
            (Self::Fields(width), _) => {
                let mut place = 0;
                while (1..kind).contains(&below(packed.unbounded_shr(place), width).to_u32()) {
                    place += width;
                }
                splice(packed, place, width, kind)
            }
        }
    }
}

#[inline]
fn below(packed: Packed, place: u32) -> Packed {
    packed & ((1 << place) - 1)
}

#[inline]
fn cut(packed: Packed, place: u32, width: u32) -> Packed {
    below(packed, place) | packed.unbounded_shr(place + width) << place
}

#[inline]
fn splice(packed: Packed, place: u32, width: u32, bits: u32) -> Option<Packed> {
    let fits = packed.leading_zeros() >= width && place + width <= Packed::BITS;
    fits.then(|| below(packed, place) | (packed >> place << width | Packed::from(bits)) << place)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpacked(packing: Packing, mut packed: Packed) -> Vec<Kind> {
        std::iter::from_fn(|| {
            let (kind, rest, _) = packing.take(packed, 0)?;
            packed = rest;
            Some(kind)
        })
        .collect()
    }

    #[test]
    fn a_position_unpacks_to_its_heaps_until_it_is_full() {
        let mut random = fastrand::Rng::with_seed(11);
        for count in [3, 20, 120, 121, 256, 300, 1 << 20] {
            let (packing, mut packed, mut kinds) =
                (Packing::for_kinds(count as usize), 0, Vec::new());
            while let kind = if random.bool() { random.u32(..count) } else { random.u32(..3) }
                && let Some(longer) = packing.add(packed, kind)
            {
                match (kind, kinds.first()) {
                    (0, _) => {}
                    (SINGLE, Some(&SINGLE)) => drop(kinds.remove(0)),
                    _ => kinds.insert(kinds.partition_point(|&other| other < kind), kind),
                }
                packed = longer;
                assert_eq!(unpacked(packing, packed), kinds);

                let mut distinct = kinds.clone();
                distinct.dedup();
                let taken = std::iter::successors(packing.take(packed, 0), |last| {
                    packing.take(packed, last.2)
                });
                assert_eq!(taken.map(|taken| taken.0).collect::<Vec<_>>(), distinct);
            }
            assert!(kinds.len() >= 6, "{count}");
        }
    }
}
