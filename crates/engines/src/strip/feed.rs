//! Stands in for layers that have become periodic: one period of all that they tell the others.

use super::kernel::Bits;
use bouton_rules::narrow::Narrow;

#[derive(Default)]
pub(super) struct Feed {
    /// The number of layers that it stands in for.
    pub layers: usize,
    lines: Vec<usize>,
    first_row: u64,
    period: u64,
    words: usize,
    /// For each row of the period, the mask of each of `lines`.
    masks: Vec<u64>,
}

impl Feed {
    /// An empty feed, to be given `period` rows from `first_row` on.
    pub fn new(
        layers: usize,
        lines: Vec<usize>,
        first_row: u64,
        period: u64,
        words: usize,
    ) -> Feed {
        let masks = Vec::with_capacity(period.to_usize() * lines.len() * words);
        Feed { layers, lines, first_row, period, words, masks }
    }

    pub fn record(&mut self, bits: &Bits) {
        for line in &self.lines {
            self.masks.extend(&bits.lines[line * bits.words..][..bits.words]);
        }
    }

    /// Records the mask of the next line.
    #[inline(always)]
    pub fn add(&mut self, mask: &[u64]) {
        self.masks.extend_from_slice(mask);
    }

    /// The mask of each of its lines.
    #[inline(always)]
    pub fn row(&self, row: u64) -> &[u64] {
        let phase = (row - self.first_row).checked_rem(self.period).unwrap_or(0).to_usize();
        let each = self.lines.len() * self.words;
        &self.masks[phase * each..][..each]
    }

    /// Sets the lines to what they are in this row once the feed's layers are done.
    pub fn start_row(&self, row: u64, bits: &mut Bits) {
        bits.lines.fill(0);
        if self.lines.is_empty() {
            return;
        }
        let (words, masks) = (self.words, self.row(row));
        if self.lines.last() == Some(&(self.lines.len() - 1)) {
            return bits.lines[..masks.len()].copy_from_slice(masks);
        }
        for (line, mask) in self.lines.iter().zip(masks.chunks_exact(words)) {
            mask.iter().zip(&mut bits.lines[line * words..]).for_each(|(word, to)| *to = *word);
        }
    }

    pub fn bytes(&self) -> usize {
        8 * (self.masks.len() + self.lines.len())
    }
}
