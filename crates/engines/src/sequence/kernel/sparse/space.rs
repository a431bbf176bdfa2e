//! The division of heaps into common and rare ones.

use crate::shape::code::Code;

/// A heap's *colour* is the parity of the bits of its value under `mask`, flipped for odd heaps
/// if `alternates`. Two heaps of one colour never split into a value of the wrong parity.
///
/// Any space gives exact values. A good one makes nearly all heaps the common colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Space {
    pub mask: u16,
    pub alternates: bool,
    pub common: bool,
}

/// How often each value occurs at even and at odd heaps.
#[derive(Debug, Default)]
pub(crate) struct Census(Vec<[u32; 2]>);

impl Census {
    pub fn count(&mut self, heap: usize, value: u16) {
        let value = usize::from(value);
        if value >= self.0.len() {
            self.0.resize((value + 1).next_power_of_two(), [0; 2]);
        }
        self.0[value][heap % 2] += 1;
    }

    /// A power of two above every value, and so above every xor of values.
    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// For each mask and each parity of heap, the even colours less the odd ones.
    fn walsh_transform(&self) -> Vec<[i64; 2]> {
        let mut sums: Vec<_> = self.0.iter().map(|counts| counts.map(i64::from)).collect();
        for half in (0..sums.len().ilog2()).map(|level| 1 << level) {
            for low in (0..sums.len()).filter(|index| index & half == 0) {
                let (a, b) = (sums[low], sums[low + half]);
                sums[low] = [a[0] + b[0], a[1] + b[1]];
                sums[low + half] = [a[0] - b[0], a[1] - b[1]];
            }
        }
        sums
    }
}

impl Space {
    /// The space in which no heap is rare and no value is ruled out.
    pub const NONE: Self = Self { mask: 0, alternates: false, common: false };

    /// The space with the fewest rare heaps, or `NONE` if over a quarter would be rare.
    ///
    /// Only those spaces help in which common heaps cannot split into the value of a common heap.
    pub fn best(code: &Code, census: &Census) -> Self {
        let mut parities = code.two.up_to(super::MAX_AMOUNT).map(|amount| amount % 2 == 1);
        let shared_parity = parities.next().filter(|&first| parities.all(|next| next == first));
        let sums = census.walsh_transform();
        let mut best = ((sums[0][0] + sums[0][1]) / 2, Self::NONE);
        for (mask, &[even, odd]) in (0..=u16::MAX).zip(&sums) {
            let mut consider = |alternates, common: bool, surplus: i64| {
                let lead = if common { -surplus } else { surplus };
                if lead > best.0 {
                    best = (lead, Self { mask, alternates, common });
                }
            };
            consider(false, true, even + odd);
            if let Some(odd_amounts) = shared_parity {
                consider(true, !odd_amounts, even - odd);
            }
        }
        best.1
    }

    /// The best space for these values.
    pub fn of(code: &Code, values: impl Iterator<Item = u16>) -> Self {
        let mut census = Census::default();
        values.enumerate().for_each(|(heap, value)| census.count(heap, value));
        Self::best(code, &census)
    }

    /// A bit for each value below 64 that has odd parity under the mask.
    pub fn odd_in_word(self) -> u64 {
        (0..6).fold(0, |odd, bit| {
            let lower = (1 << (1 << bit)) - 1;
            odd | (if self.mask >> bit & 1 == 1 { odd ^ lower } else { odd }) << (1 << bit)
        })
    }

    #[inline]
    fn colour(self, stones: usize, value: u16) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != (self.alternates && stones % 2 == 1)
    }

    #[inline]
    pub fn is_rare(self, heap: usize, value: u16) -> bool {
        self.colour(heap, value) != self.common
    }

    /// Whether a split of `total` stones can have this value only if one part is rare.
    #[inline]
    pub fn needs_rare_part(self, total: usize, value: u16) -> bool {
        self.colour(total, value)
    }
}
