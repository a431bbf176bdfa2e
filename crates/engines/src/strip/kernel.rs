//! Works out one row of many strips. Nearly all the time is spent here.

use super::lattice::Lattice;
use super::masks::Masks;
use crate::bits;

/// The lengths of a mask, in words, that the kernel is compiled for.
pub(super) const WIDTHS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 32, 64];

/// Masks for the row `c` at hand; bit `e` is the cell `(c, c + e)`.
#[derive(Default)]
pub(super) struct Bits {
    pub words: usize,
    /// For each strip, the `d` that already have a lost cell in an earlier row. This is the whole
    /// state that passes from row to row.
    pub windows: Vec<u64>,
    /// For each line, the cells that are lost in one of its strips so far.
    pub lines: Vec<u64>,
    /// For each strip, the lost cell of the row just done, if it has one with `d >= c`.
    pub found: Vec<u64>,
}

/// About how long one row of one strip takes, in steps.
pub(super) fn cost(words: usize, lines_per_strip: usize, passes: usize) -> f64 {
    0.8 + words as f64 * (0.4 + 0.25 * (lines_per_strip + 2 * passes) as f64)
}

impl Bits {
    pub fn new(lattice: &Lattice, words: usize) -> Bits {
        let zeros = |masks: usize| vec![0; masks * words];
        let (windows, found) = (zeros(lattice.strips()), zeros(lattice.strips()));
        Bits { words, windows, lines: zeros(lattice.lines), found }
    }

    /// The difference `d - c` of the lost cell that the last row found in this strip.
    pub fn difference(&self, strip: usize) -> Option<usize> {
        bits::first(&self.found[strip * self.words..][..self.words])
    }

    /// Does a row of the strips that `links` lists. False if a lost cell may lie beyond the masks;
    /// the state is then useless.
    pub fn advance(&mut self, lattice: &Lattice, links: &[u32], masks: &Masks) -> bool {
        let advance = match self.words {
            1 => Self::advance_sized::<1>,
            2 => Self::advance_sized::<2>,
            3 => Self::advance_sized::<3>,
            4 => Self::advance_sized::<4>,
            6 => Self::advance_sized::<6>,
            8 => Self::advance_sized::<8>,
            12 => Self::advance_sized::<12>,
            16 => Self::advance_sized::<16>,
            32 => Self::advance_sized::<32>,
            _ => Self::advance_sized::<64>,
        };
        advance(self, lattice, links, masks)
    }

    /// The common cases get copies of the loop with their counts fixed.
    fn advance_sized<const N: usize>(
        &mut self,
        lattice: &Lattice,
        links: &[u32],
        masks: &Masks,
    ) -> bool {
        match (lattice.lines_per_strip, &lattice.pass_strides[..]) {
            (2, []) if N <= 4 => self.advance_all::<N>(2, &[], links, masks),
            (3, []) if N <= 2 => self.advance_all::<N>(3, &[], links, masks),
            (lines, strides) => self.advance_all::<N>(lines, strides, links, masks),
        }
    }

    #[inline(always)]
    fn advance_all<const N: usize>(
        &mut self,
        lines_per_strip: usize,
        pass_strides: &[usize],
        links: &[u32],
        masks: &Masks,
    ) -> bool {
        let windows = self.windows.as_chunks_mut::<N>().0;
        let found = &mut self.found.as_chunks_mut::<N>().0[..windows.len()];
        let closed = &masks.closed.as_chunks::<N>().0[..windows.len()];
        let (lines, passes) = (self.lines.as_chunks_mut::<N>().0, masks.passes.as_chunks::<N>().0);
        let mut last_words = 0;
        for links in links.chunks_exact(1 + lines_per_strip) {
            let (strip, through) = (links[0] as usize, &links[1..]);
            let window = windows[strip];
            let mut won = either(window, closed[strip]);
            for &line in through {
                won = either(won, lines[line as usize]);
            }
            for (pass, &stride) in pass_strides.iter().enumerate() {
                // With no use left the mask is empty, so it does not matter which strip is read.
                let allowed = passes[strip * pass_strides.len() + pass];
                let lost = found[strip.saturating_sub(stride)];
                won = either(won, std::array::from_fn(|word| allowed[word] & lost[word]));
            }
            // If `c` is the partner of an earlier row, the rest of its own row is won.
            let lost = first_zero(won, window[0] & 1 == 0);
            for &line in through {
                lines[line as usize] = either(lines[line as usize], lost);
            }
            (found[strip], windows[strip]) = (lost, shifted(either(window, lost)));
            last_words |= lost[N - 1];
        }
        last_words >> 63 == 0
    }
}

#[inline(always)]
fn either<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    std::array::from_fn(|word| a[word] | b[word])
}

/// The lowest clear bit alone, or nothing unless `wanted`; without a branch.
#[inline(always)]
fn first_zero<const N: usize>(mask: [u64; N], wanted: bool) -> [u64; N] {
    let mut carry = wanted;
    mask.map(|word| {
        let sum;
        (sum, carry) = word.overflowing_add(carry.into());
        sum & !word
    })
}

#[inline(always)]
fn shifted<const N: usize>(mask: [u64; N]) -> [u64; N] {
    std::array::from_fn(|word| mask[word] >> 1 | mask.get(word + 1).map_or(0, |next| next << 63))
}
