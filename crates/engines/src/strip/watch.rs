//! Watches the layers' states for repeats. Hashes only suggest one; the sweep checks it exactly.

use rustc_hash::FxHashMap;

use super::tail::Tail;
use bouton_rules::number::Int;

/// A power of two. The first period is a multiple of it, so that not every row has to be hashed.
const FIRST_STRIDE: u64 = 16;
/// A repeat is noticed at most about one part in so many late.
const PROMPTNESS: u64 = 64;

/// The first `layers` layers have the same state before the rows `start` and `start + period`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cycle {
    pub layers: usize,
    pub start: u64,
    pub period: u64,
}

impl Cycle {
    /// The first row that is the same as this one.
    pub fn reduce(self, row: &Int) -> u64 {
        match u64::try_from(row) {
            Ok(row) if row < self.start => row,
            _ => {
                let phase = u64::try_from((row - self.start) % Int::from(self.period));
                self.start + phase.expect("a remainder is below its divisor")
            }
        }
    }
}

pub(super) struct Watch {
    /// Proved, for more and more layers. The first has none: it is the period of the rules.
    pub cycles: Vec<Cycle>,
    /// The cycle whose period is the distance between samples.
    pace: usize,
    /// Rows, each with the hashes of the layers that were not yet settled, the last layer first.
    samples: Vec<(u64, Vec<u64>)>,
    /// The latest sample for each phase and hash of the first layer that is not settled.
    latest: FxHashMap<(u64, u64), usize>,
    /// How many samples `latest` covers.
    indexed: usize,
    layers: usize,
}

impl Watch {
    pub fn new(tail: Tail, layers: usize) -> Watch {
        let period = (tail.period * FIRST_STRIDE) >> (tail.period | FIRST_STRIDE).trailing_zeros();
        let cycles = vec![Cycle { layers: 0, start: tail.start, period }];
        Watch { cycles, pace: 0, samples: vec![], latest: FxHashMap::default(), indexed: 0, layers }
    }

    pub fn settled(&self) -> Cycle {
        self.cycles[self.cycles.len() - 1]
    }

    /// The earliest cycle that takes in so many layers.
    pub fn cycle(&self, layers: usize) -> Option<Cycle> {
        self.cycles.iter().copied().find(|cycle| cycle.layers >= layers)
    }

    /// The first row after this one to be sampled. Every later period is a multiple of the stride.
    pub fn next_sample(&mut self, row: u64) -> u64 {
        while self.cycles.get(self.pace + 1).is_some_and(|next| next.period <= row / PROMPTNESS) {
            self.pace += 1;
        }
        let (first, stride) = (self.cycles[0].start, self.cycles[self.pace].period);
        first + (row + 1 - first).next_multiple_of(stride)
    }

    pub fn add_sample(&mut self, row: u64, hashes: Vec<u64>) {
        self.samples.push((row, hashes));
    }

    /// A cycle for more layers that seems to close at the latest sample.
    pub fn suggestion(&mut self) -> Option<Cycle> {
        let settled = self.settled();
        let open = self.layers - settled.layers;
        let ((row, hashes), earlier) = self.samples.split_last().filter(|_| open > 0)?;
        let key = |row: u64, hashes: &[u64]| (row % settled.period, hashes[open - 1]);
        for (index, (row, hashes)) in earlier.iter().enumerate().skip(self.indexed) {
            self.latest.insert(key(*row, hashes), index);
        }
        self.indexed = earlier.len();
        let (start, before) = &earlier[*self.latest.get(&key(*row, hashes))?];
        let same = (0..open).rev().take_while(|&layer| before[layer] == hashes[layer]).count();
        Some(Cycle { layers: settled.layers + same, start: *start, period: row - start })
    }

    /// Accepts a suggestion. Later cycles build on it, so samples before its start are dropped.
    pub fn settle(&mut self, cycle: Cycle) {
        self.cycles.push(cycle);
        self.samples.retain(|(row, _)| *row >= cycle.start && cycle.layers < self.layers);
        (self.latest, self.indexed) = Default::default();
    }

    pub fn bytes(&self) -> usize {
        self.samples.len() * (100 + 8 * self.samples.first().map_or(0, |(_, hashes)| hashes.len()))
    }
}
