//! The rare heaps so far, and a sample of the common ones.

use super::space::{Census, Space};
use crate::sequence::kernel::marks::{Part, steps_per_total};
use crate::shape::code::Code;
use bouton_rules::narrow::Narrow;

#[derive(Debug, Default)]
pub struct Tally {
    pub census: Census,
    pub largest: u16,
    pub space: Space,
    /// Every non-empty rare heap, ascending.
    pub rare: Vec<Part>,
    /// Common heaps, ascending, whose splits supply most of the values that need no rare part.
    pub sample: Vec<Part>,
    /// For each value, its first few heaps that are not too near.
    examples: Vec<Vec<u32>>,
    counted: usize,
    /// The numbers of heaps and of rare heaps at which to choose the space again.
    review_at: (usize, usize),
    /// Since the sample was last judged: heaps surveyed, and steps to find the values it missed.
    record: (usize, u64),
}

const MIN_SAMPLE: usize = 16;
const EXAMPLES: usize = 64;

impl Tally {
    /// Takes in the values that are new.
    pub fn catch_up(&mut self, code: &Code, values: &[u16]) {
        for (heap, &value) in values.iter().enumerate().skip(self.counted) {
            self.census.count(heap, value);
            self.largest = self.largest.max(value);
            if heap > 0 && self.space.is_rare(heap, value) {
                self.rare.push(Part { heap: heap.to_u32(), value });
            }
            self.examples.resize_with(self.census.width(), Vec::new);
            let examples = &mut self.examples[usize::from(value)];
            if examples.len() < EXAMPLES && heap > super::BLOCK {
                examples.push(heap.to_u32());
            }
        }
        self.counted = values.len();
        if values.len() >= self.review_at.0 || self.rare.len() >= self.review_at.1 {
            self.review_space(code, values);
            self.draw_sample(values, self.sample.len().max(MIN_SAMPLE));
        }
    }

    fn review_space(&mut self, code: &Code, values: &[u16]) {
        let space = Space::best(code, &self.census);
        if space != self.space {
            self.space = space;
            let parts = (0..).zip(values).skip(1).map(|(heap, &value)| Part { heap, value });
            self.rare =
                parts.filter(|part| space.is_rare(part.heap as usize, part.value)).collect();
        }
        self.review_at = (values.len() + values.len() / 8, 64 + self.rare.len() * 9 / 8);
    }

    /// The words in a row of bits that has room for every value so far.
    pub fn words(&self) -> usize {
        usize::from(self.largest) / 64 + 1
    }

    /// The steps that marking so many parts takes for one total.
    pub fn marking_steps(&self, parts: usize) -> u64 {
        steps_per_total(parts, self.words())
    }

    /// Sizes the sample so that finding what it misses takes somewhat less time than marking it.
    pub fn adapt(&mut self, values: &[u16], heaps: usize, steps_for_misses: u64) {
        self.record = (self.record.0 + heaps, self.record.1 + steps_for_misses);
        let (heaps, searching) = self.record;
        if heaps < 4 * super::BLOCK {
            return;
        }
        self.record = (0, 0);
        let size = self.sample.len();
        let marking = self.marking_steps(size * heaps);
        if searching > marking {
            self.draw_sample(values, size + size / 2 + MIN_SAMPLE);
        } else if 2 * searching < marking && size > MIN_SAMPLE {
            self.draw_sample(values, size - size / 8);
        }
    }

    /// Takes each value equally often, which spreads the xors more evenly than chance would.
    fn draw_sample(&mut self, values: &[u16], size: usize) {
        let heaps = (0..EXAMPLES)
            .flat_map(|rank| self.examples.iter().filter_map(move |heaps| heaps.get(rank)));
        let parts = heaps.map(|&heap| Part { heap, value: values[heap as usize] });
        let common = parts.filter(|part| !self.space.is_rare(part.heap as usize, part.value));
        self.sample = common.take(size).collect();
        self.sample.sort_unstable_by_key(|part| part.heap);
    }
}
