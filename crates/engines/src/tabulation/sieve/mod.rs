//! The line sieve for interchangeable heaps, where a move lowers any one heap freely.
//!
//! A line (all heaps fixed but one) holds at most one lost position, so one bit for each multiset
//! of all heaps but one says whether it has been found. A sorted position is a *prefix*, then `c`,
//! then `d`. For a prefix and `c`, the lost `d` is the first zero in the OR of a few rows of bits.

mod addresses;
mod completions;
mod filter;
mod kernel;
mod plain;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use addresses::Addresses;
pub(super) use completions::Completions;
use filter::Filter;
use kernel::{Found, Task};

use super::region::{Region, advance};
use super::shape::BoundedShape;
use super::wavefront::{Lane, Wavefront};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Result};

/// A lane takes several first heaps at once, so that other planes are fetched once for them all.
const MAX_LANE_WIDTH: usize = 16;
/// With fewer lanes, threads would wait for each other.
const ENOUGH_LANES: usize = 32;

/// Which lost positions to keep; all are counted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep<'a> {
    Nothing,
    /// At least those that differ from these ascending heaps in one heap.
    Near(&'a [i64]),
    /// All, but each only until its slab has been handed over.
    Passing,
    All,
}

/// The lost positions with one size of the first heap.
#[derive(Default)]
pub(super) struct Slab {
    first: i64,
    found: Found,
    /// For each prefix in order, where its pairs end.
    ends: Vec<usize>,
}

pub(super) struct Sieve<'a> {
    filter: Filter,
    addresses: Addresses,
    prefixes: Region,
    keep: Keep<'a>,
    steps: f64,
    budget: &'a Budget,
}

impl<'a> Sieve<'a> {
    pub fn suits(shape: &BoundedShape) -> bool {
        let heaps = shape.ground.heaps;
        let rays = shape.only_rays().filter(|_| shape.sorts() && heaps >= 3);
        rays.is_some_and(|rays| rays.len() == heaps && rays.iter().all(|ray| ray.is_free()))
    }

    /// For the ascending positions up to `tops`, looking for `d` among `band` sizes from `c` on.
    pub fn new(
        shape: &BoundedShape,
        tops: &[i64],
        band: i64,
        keep: Keep<'a>,
        budget: &'a Budget,
    ) -> Result<Option<Self>> {
        let (heaps, all) = (tops.len(), Vec::from_iter(0..tops.len()));
        let size = |count: usize| Region::size(&all[..count], tops, count);
        let (rows, prefixes) = (size(heaps - 1), size(heaps - 2));
        let band = band.min(tops[heaps - 1]);
        let steps = 60.0 * prefixes + rows * (heaps as f64 - 1.0) * (0.5 + band as f64 / 4096.0);
        let slabs = 8.0 * prefixes + 16.0 * rows / heaps as f64;
        let kept = match keep {
            Keep::All => slabs,
            Keep::Passing => {
                let lanes = (2 * budget.threads() + 1) * heaps;
                slabs * (lanes as f64 / (tops[0] as f64 + 1.0)).min(1.0)
            }
            Keep::Near(_) => 8.0 * prefixes,
            Keep::Nothing => 0.0,
        };
        budget.afford("this table", Addresses::bytes(tops, band) + kept, steps)?;
        if tops[heaps - 2] + band > i64::from(i32::MAX) {
            return Err(Error::too_large(
                "the line sieve takes heaps below 2^31, but for the largest",
            ));
        }
        let addresses = Addresses::new(tops, band);
        let prefixes = Region::new(&all[..heaps - 2], tops, heaps - 2);
        let filter = Filter::new(shape, addresses.end());
        Ok(filter.map(|filter| Self { filter, addresses, prefixes, keep, steps, budget }))
    }

    /// Hands over the slabs in order. Returns false if it gave up because the band is too narrow.
    pub fn run(&self, mut take: impl FnMut(Slab) -> ControlFlow<()>) -> Result<bool> {
        let (addresses, firsts) = (&self.addresses, self.addresses.tops[0].to_usize() + 1);
        let blocks: Vec<Mutex<Vec<u64>>> =
            addresses.blocks.iter().map(|&len| vec![0; len].into()).collect();
        let width = match self.keep {
            Keep::Passing => 1,
            _ => (firsts / ENOUGH_LANES).clamp(4, MAX_LANE_WIDTH),
        };
        let columns = if addresses.tops.len() > 3 { addresses.tops[1] + 1 } else { 1 };
        let front = Wavefront::new(firsts.div_ceil(width), columns, self.steps, self.budget);
        let work = |task: &mut Task, lane: &mut Lane| {
            let own = lane.index * width..firsts.min((lane.index + 1) * width);
            self.sweep_lane(own, &blocks, task, lane)
        };
        let mut wide_enough = true;
        front.run(
            || Task::new(addresses, &self.filter),
            work,
            |slabs| {
                wide_enough = slabs.iter().all(|slab| !slab.found.overflowed);
                if !wide_enough {
                    return ControlFlow::Break(());
                }
                self.budget.report("sieving", slabs[0].first as u64, Some(firsts as u64));
                slabs.into_iter().try_for_each(&mut take)
            },
        )?;
        Ok(wide_enough)
    }

    /// A prefix uses the blocks of its first two heaps, after all smaller prefixes have used them.
    fn sweep_lane(
        &self,
        firsts: Range<usize>,
        blocks: &[Mutex<Vec<u64>>],
        task: &mut Task,
        lane: &mut Lane,
    ) -> Result<Vec<Slab>> {
        let (tops, mut meter) = (&self.addresses.tops, Meter::new(self.budget));
        let lock = |block: usize| blocks[block].lock().unwrap_or_else(PoisonError::into_inner);
        let slab = |first: usize| Slab { first: first as i64, ..Slab::default() };
        let mut slabs: Vec<Slab> = firsts.clone().map(slab).collect();
        if tops.len() == 3 {
            for slab in &mut slabs {
                self.sweep_pair(slab, 0, [&mut lock(0), &mut []], task, &mut meter)?;
            }
            return meter.settle().map(|()| slabs);
        }
        let mut held: Vec<MutexGuard<Vec<u64>>> = Vec::new();
        for second in firsts.start..=tops[1].to_usize() {
            lane.wait_for(second as i64)?;
            let mut other = lock(second);
            for (slab, block) in slabs.iter_mut().zip(&mut held) {
                self.sweep_pair(slab, second, [block, &mut other], task, &mut meter)?;
            }
            if let Some(slab) = slabs.get_mut(second - firsts.start) {
                self.sweep_pair(slab, second, [&mut other, &mut []], task, &mut meter)?;
                held.push(other);
            } else {
                drop(other);
            }
            lane.reach(second as i64 + 1);
        }
        held.iter_mut().for_each(|block| **block = Vec::new());
        meter.settle().map(|()| slabs)
    }

    /// All prefixes that begin with the slab's first heap and `second`.
    fn sweep_pair(
        &self,
        slab: &mut Slab,
        second: usize,
        mut blocks: [&mut [u64]; 2],
        task: &mut Task,
        meter: &mut Meter,
    ) -> Result<()> {
        let length = self.addresses.tops.len() - 2;
        let rest = Vec::from_iter((2..length).map(|heap| (heap, self.addresses.tops[heap])));
        task.heaps[..length].fill(second as i64);
        task.heaps[0] = slab.first;
        loop {
            slab.found.keeps = self.keeps(&task.heaps[..length]);
            task.sweep(&mut blocks, &mut slab.found, meter)?;
            if self.keep != Keep::Nothing {
                slab.ends.push(slab.found.pairs.len());
            }
            if !advance(&rest, length, &mut task.heaps) {
                return Ok(());
            }
        }
    }

    fn keeps(&self, prefix: &[i64]) -> bool {
        match self.keep {
            Keep::Nothing => false,
            Keep::Near(heaps) => prefix.iter().filter(|size| !heaps.contains(size)).count() <= 1,
            Keep::Passing | Keep::All => true,
        }
    }

    /// The slab's lost positions, in lexicographic order.
    pub fn list(
        &self,
        slab: &Slab,
        mut visit: impl FnMut(&[u64]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let length = self.addresses.tops.len() - 2;
        let (mut prefix, mut row) = (vec![slab.first; length], vec![0; length + 2]);
        for index in 0..slab.ends.len() {
            row.iter_mut().zip(&prefix).for_each(|(heap, &size)| *heap = size as u64);
            for &[c, d] in slab.pairs(index) {
                (row[length], row[length + 1]) = (c.into(), d.into());
                visit(&row)?;
            }
            self.prefixes.advance(&mut prefix);
        }
        Continue(())
    }

    /// What was kept, unless the band is too narrow.
    pub fn collect(self) -> Result<Option<Sieved>> {
        let (mut slabs, mut rank) = (Vec::new(), 0);
        let wide_enough = self.run(|mut slab| {
            slab.found.pairs.shrink_to_fit();
            rank += slab.ends.len();
            slabs.push((rank - slab.ends.len(), slab));
            Continue(())
        })?;
        Ok(wide_enough.then(|| Sieved {
            end: self.addresses.end(),
            prefixes: self.prefixes,
            slabs,
        }))
    }
}

impl Slab {
    pub fn count(&self) -> u64 {
        self.found.count
    }

    fn pairs(&self, prefix: usize) -> &[[u32; 2]] {
        let start = prefix.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.found.pairs[start..self.ends[prefix]]
    }
}

pub(super) struct Sieved {
    /// No lost position has a heap of this size or more.
    pub end: i64,
    prefixes: Region,
    /// Each with the rank of its first prefix.
    slabs: Vec<(usize, Slab)>,
}

impl Sieved {
    pub fn is_lost(&self, heaps: &[i64]) -> bool {
        let (first_rank, slab) = &self.slabs[heaps[0].to_usize()];
        let pairs = slab.pairs(self.prefixes.rank(heaps) - first_rank);
        let last_two = &heaps[heaps.len() - 2..];
        pairs.binary_search_by(|pair| pair.map(i64::from)[..].cmp(last_two)).is_ok()
    }

    pub fn bytes(&self) -> u64 {
        self.slabs
            .iter()
            .map(|(_, slab)| 8 * (slab.ends.len() + slab.found.pairs.len()) as u64)
            .sum()
    }
}
