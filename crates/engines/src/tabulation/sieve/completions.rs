//! For each line of a finished sieve, its lost position: a winning move then takes one look-up.

use super::Sieved;
use crate::tabulation::region::Region;
use bouton_rules::narrow::Narrow;

const NONE: u32 = u32::MAX;
/// For each line.
const STEPS: f64 = 6.0;

pub(in crate::tabulation) struct Completions {
    /// The ascending sizes of all heaps but one.
    lines: Region,
    /// For each line, the size of the other heap that loses.
    sizes: Vec<u32>,
}

impl Completions {
    /// The bytes and the steps for a sieve up to `tops`.
    pub fn cost(tops: &[i64]) -> (f64, f64) {
        let axes = Vec::from_iter(0..tops.len() - 1);
        let lines = Region::size(&axes, &tops[1..], axes.len());
        (4.0 * lines, STEPS * lines)
    }

    pub fn new(sieved: &Sieved, tops: &[i64]) -> Self {
        let count = tops.len() - 1;
        // Leaving one heap out of a position gives heaps that are at most the later tops.
        let lines = Region::new(&Vec::from_iter(0..count), &tops[1..], count);
        let (mut sizes, mut line) = (vec![NONE; lines.len()], vec![0; count]);
        let mut prefix = vec![0; count - 1];
        for (_, slab) in &sieved.slabs {
            for index in 0..slab.ends.len() {
                for &[c, d] in slab.pairs(index) {
                    line[..count - 1].copy_from_slice(&prefix);
                    line[count - 1] = c.into();
                    // From the last heap to the first, each takes the place of the one left out.
                    let mut left_out = i64::from(d);
                    for at in (0..count).rev() {
                        sizes[lines.rank(&line)] = left_out.to_u32();
                        std::mem::swap(&mut line[at], &mut left_out);
                    }
                    sizes[lines.rank(&line)] = left_out.to_u32();
                }
                sieved.prefixes.advance(&mut prefix);
            }
        }
        Self { lines, sizes }
    }

    /// For ascending heaps.
    pub fn is_lost(&self, heaps: &[i64]) -> bool {
        i64::from(self.sizes[self.lines.rank(heaps)]) == heaps[heaps.len() - 1]
    }

    /// The size to which one of these ascending heaps can be lowered to leave a lost position.
    pub fn lowering(&self, heaps: &[i64], heap: usize, scratch: &mut [i64]) -> Option<i64> {
        scratch[..heap].copy_from_slice(&heaps[..heap]);
        scratch[heap..heaps.len() - 1].copy_from_slice(&heaps[heap + 1..]);
        let size = self.sizes[self.lines.rank(scratch)];
        Some(i64::from(size)).filter(|&lower| size != NONE && lower < heaps[heap])
    }

    pub fn bytes(&self) -> u64 {
        4 * self.sizes.len() as u64
    }
}
