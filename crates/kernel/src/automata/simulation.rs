//! Which states of a nondeterministic automaton add nothing to a set that holds certain others.
//!
//! A state *simulates* another if it accepts when the other does, and can answer each step of the
//! other with a step to a state that simulates its target. It then accepts all that the other does.

use bouton_rules::Result;
use bouton_rules::budget::Budget;

pub(super) struct Simulation {
    /// The words of one row.
    width: usize,
    /// For each state, a bit for each that it simulates.
    rows: Vec<u64>,
}

impl Simulation {
    /// The largest. `targets` gives the states that a state can go to on a column.
    pub fn new<'a>(
        accepting: &[bool],
        columns: usize,
        targets: impl Fn(usize, usize) -> &'a [u32],
        budget: &Budget,
    ) -> Result<Self> {
        let (states, width) = (accepting.len(), accepting.len().div_ceil(64));
        budget.hold("an automaton", 8 * states as u64 * width as u64)?;
        let mut rows = vec![0u64; states * width];
        for (row, &accepts) in rows.chunks_mut(width).zip(accepting) {
            let weaker = (0..states).filter(|&other| accepts || !accepting[other]);
            weaker.for_each(|other| row[other / 64] |= 1 << (other % 64));
        }
        let (mut answered, mut changed) = (vec![0; width], true);
        while std::mem::take(&mut changed) {
            for column in 0..columns {
                let steps: Vec<&[u32]> = (0..states).map(|state| targets(state, column)).collect();
                let mut work = 0;
                for state in 0..states {
                    answered.fill(0);
                    for &target in steps[state] {
                        let row = &rows[target as usize * width..][..width];
                        answered.iter_mut().zip(row).for_each(|(all, more)| *all |= more);
                    }
                    work += 20 + (1 + steps[state].len()) * width;
                    for (index, word) in rows[state * width..][..width].iter_mut().enumerate() {
                        let mut left = *word;
                        while left != 0 {
                            let bit = left.trailing_zeros() as usize;
                            if !steps[64 * index + bit].iter().all(|&it| has(&answered, it)) {
                                (*word, changed) = (*word ^ 1 << bit, true);
                            }
                            (left, work) = (left & (left - 1), work + 3);
                        }
                    }
                }
                budget.spend(work as u64)?;
            }
        }
        Ok(Self { width, rows })
    }

    fn simulates(&self, state: u32, other: u32) -> bool {
        has(&self.rows[state as usize * self.width..], other)
    }

    /// The members that accept all that the set does. Of those that are alike, the first stays.
    pub fn reduced(&self, set: &[u32]) -> Vec<u32> {
        let replaces =
            |by: u32, it: u32| self.simulates(by, it) && (by < it || !self.simulates(it, by));
        set.iter().copied().filter(|&it| !set.iter().any(|&by| replaces(by, it))).collect()
    }
}

fn has(bits: &[u64], index: u32) -> bool {
    bits[index as usize / 64] >> (index % 64) & 1 == 1
}
