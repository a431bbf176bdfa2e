//! Where the sieve's bits lie.
//!
//! Bit `d` of row `c` in a *plane* stands for the multiset of the plane's heaps, `c` and `d`.
//! A row begins at the word that holds bit `c`. The rows that begin at the same word make a *tile*,
//! which is stored word by word. A *block* is the planes with one first heap.

use crate::tabulation::region::Region;
use bouton_rules::narrow::{Narrow, saturated_size};

/// Words before and after each block, so that a tile that lacks rows can be read as if it had 64.
const MARGIN: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub block: usize,
    /// What to add to `starts`; it may wrap.
    base: usize,
    first_row: usize,
}

pub(super) struct Addresses {
    /// Of the heaps, ascending.
    pub tops: Vec<i64>,
    /// Where each row would begin in a plane that had them all; then where the last one ends.
    pub starts: Vec<usize>,
    /// The words in each block.
    pub blocks: Vec<usize>,
    planes: Region,
    /// For each plane, what to add to `starts`; it may wrap.
    bases: Vec<usize>,
}

impl Addresses {
    pub fn bytes(tops: &[i64], band: i64) -> f64 {
        let (heaps, all) = (tops.len(), Vec::from_iter(0..tops.len()));
        let size = |count: usize, tops: &[i64]| Region::size(&all[1..=count], tops, count);
        let (planes, rows) = (size(heaps - 3, tops), size(heaps - 2, tops));
        let bits = size(heaps - 1, tops).min(rows * (band as f64 + 64.0));
        let per_size = 8.0 * tops[heaps - 2] as f64 + 1100.0 * planes.min(tops[1] as f64);
        bits / 8.0 + 8.0 * (rows + planes) + per_size
    }

    pub fn new(tops: &[i64], band: i64) -> Self {
        let (length, top) = (tops.len() - 3, tops[tops.len() - 1]);
        let mut starts = vec![0];
        for c in 0..=tops[length + 1] {
            // Rows that begin at the same word are equally long.
            let words = ((c | 63) + band).min(top) / 64 - c / 64 + 1;
            starts.push(starts[c.to_usize()] + words.to_usize());
        }
        // Leaving one heap out of a position gives heaps that are at most the later tops.
        let planes = Region::new(&Vec::from_iter(0..length), &tops[1..], length);
        let (mut plane, mut blocks, mut bases) = (vec![0; length], Vec::new(), Vec::new());
        for _ in 0..planes.len() {
            let [block, first_row] =
                [plane.first(), plane.last()].map(|h| h.map_or(0, |&h| h.to_usize()));
            blocks.resize(block + 1, MARGIN);
            bases.push(blocks[block].wrapping_sub(starts[first_row]));
            blocks[block] += starts[starts.len() - 1] - starts[first_row];
            planes.advance(&mut plane);
        }
        blocks.iter_mut().for_each(|words| *words += MARGIN);
        Self { tops: tops.to_vec(), starts, blocks, planes, bases }
    }

    /// The largest size of the last heap.
    #[inline]
    pub fn top(&self) -> usize {
        saturated_size(self.tops[self.tops.len() - 1])
    }

    /// `block` is the caller's own number for the plane's block.
    pub fn plane(&self, heaps: &[i64], block: usize) -> Plane {
        let first_row = heaps.last().map_or(0, |&heap| heap.to_usize());
        Plane { block, base: self.bases[self.planes.rank(heaps)], first_row }
    }

    /// Where a row's first word is in its block, and how far on each next one.
    #[inline]
    pub fn row(&self, plane: Plane, c: usize) -> (usize, usize) {
        let (first, end) =
            (plane.first_row.max(c & !63), (self.starts.len() - 1).min((c | 63) + 1));
        (plane.base.wrapping_add(self.starts[first]) + (c - first), end - first)
    }

    #[inline]
    pub fn row_words(&self, c: usize) -> usize {
        self.starts[c + 1] - self.starts[c]
    }

    /// The first size past a row.
    #[inline]
    pub fn row_end(&self, c: usize) -> usize {
        (c / 64 + self.row_words(c)) * 64
    }

    /// The first size past all rows.
    pub fn end(&self) -> i64 {
        self.row_end(self.starts.len() - 2) as i64
    }
}
