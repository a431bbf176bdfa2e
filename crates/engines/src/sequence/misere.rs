//! Misère play on several independent heaps, by exact search: misère values do not add by xor.

use rustc_hash::FxHashMap;

use super::packing::{Kind, Packed, Packing};
use crate::memo::{Memo, Seen, Tree};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::error::Stop;
use bouton_rules::narrow::Narrow;
use bouton_rules::narrow::saturated_size;
use bouton_rules::{Error, Result};

const BYTES_PER_POSITION: usize = 38;

/// Refuses a heap that has far too many partitions, when each split takes `taken` stones.
pub(super) fn afford_splits(heap: usize, taken: usize, budget: &Budget) -> Result<()> {
    // Parts of one stone hardly count, and each other part costs its split as well.
    let stones = heap.min(100 * (taken + 20)) + taken;
    let mut partitions = vec![1.0f64; stones + 1];
    budget.spend((stones as u64).pow(2) / 2)?;
    for weight in 2 * taken + 2..=stones {
        (weight..=stones).for_each(|total| partitions[total] += partitions[total - weight]);
    }
    afford_positions(partitions[stones], budget)
}

/// The counts are upper bounds, so only a part of them is taken for certain.
fn afford_positions(count: f64, budget: &Budget) -> Result<()> {
    let likely = count / 4.0;
    budget.afford("the misère search", likely * 2.0 * BYTES_PER_POSITION as f64, likely * 200.0)
}

#[derive(Debug)]
pub(super) struct Search {
    /// The kind of each heap.
    kinds: Vec<Kind>,
    option_bytes: usize,
    sums: Sums,
    values: Memo<Packed>,
}

#[derive(Debug)]
struct Sums {
    /// For each kind, the distinct lists of kinds that a move may leave.
    options: Vec<Vec<Box<[Kind]>>>,
    packing: Packing,
}

impl Search {
    /// Prepares for heaps up to `largest`, whose moves all leave smaller heaps.
    pub fn new(
        largest: usize,
        mut moves: impl FnMut(usize, &mut Meter) -> Result<Vec<Vec<usize>>>,
        meter: &mut Meter,
    ) -> Result<Self> {
        let mut known: FxHashMap<Vec<Box<[Kind]>>, Kind> = [(vec![], 0)].into_iter().collect();
        let (mut kinds, mut option_bytes) = (Vec::<Kind>::new(), 0);
        for heap in 0..=largest {
            let left = |parts: Vec<usize>| {
                let mut left: Vec<Kind> = parts.into_iter().map(|part| kinds[part]).collect();
                left.retain(|&kind| kind != 0);
                left.sort_unstable();
                left.into()
            };
            let mut options: Vec<Box<[Kind]>> = moves(heap, meter)?.into_iter().map(left).collect();
            options.sort_unstable();
            options.dedup();
            option_bytes += 100 + 48 * options.capacity();
            meter.spend(100 + 100 * options.capacity() as u64)?;
            meter.budget.hold("the misère search", option_bytes as u64)?;
            let fresh = known.len().to_u32();
            kinds.push(*known.entry(options).or_insert(fresh));
        }
        let mut options = vec![Vec::new(); known.len()];
        known.into_iter().for_each(|(list, kind)| options[kind as usize] = list);
        let packing = Packing::for_kinds(options.len());
        Ok(Self { kinds, option_bytes, sums: Sums { options, packing }, values: Memo::default() })
    }

    pub fn largest(&self) -> usize {
        self.kinds.len() - 1
    }

    pub fn bytes(&self) -> usize {
        self.option_bytes + saturated_size(self.values.bytes())
    }

    /// Refuses heaps whose positions are far too many, judging by how they can shrink one by one.
    pub fn afford(&self, heaps: &[usize], budget: &Budget) -> Result<()> {
        let mut kinds: Vec<Kind> = heaps.iter().map(|&heap| self.kinds[heap]).collect();
        kinds.sort_unstable();
        // For each kind, the ascending lists of kinds so far that end in it or below.
        let mut lists = vec![1.0f64];
        for &kind in kinds.iter().take(Packed::BITS as usize) {
            lists.resize(kind as usize + 1, lists[lists.len() - 1]);
            (1..lists.len()).for_each(|end| lists[end] += lists[end - 1]);
        }
        afford_positions(lists[lists.len() - 1], budget)
    }

    /// The misère Grundy value, or `None` if a position has more heaps than can be packed.
    pub fn value(
        &mut self,
        heaps: impl IntoIterator<Item = usize>,
        meter: &mut Meter,
    ) -> Result<Option<u32>> {
        let start = heaps
            .into_iter()
            .try_fold(0, |packed, heap| self.sums.packing.add(packed, self.kinds[heap]));
        let Some(start) = start else { return Ok(None) };
        match self.values.settle(&mut self.sums, start, true, meter) {
            Err(error) if error.stop() == Some(Stop::NotApplicable) => Ok(None),
            value => value.map(Some),
        }
    }
}

impl Tree for Sums {
    type Node = Packed;
    /// The position, the place in it of the heap to move in, and that heap's next option.
    type Options = (Packed, u32, usize);
    const JOB: &'static str = "the misère search";

    #[inline]
    fn options(
        &mut self,
        &position: &Packed,
        seen: &mut Seen<Packed>,
        _: &mut Meter,
    ) -> Result<Self::Options> {
        // The player who cannot move wins, as if by a move to 0.
        if position == 0 {
            seen.note(0);
        }
        Ok((position, 0, 0))
    }

    #[inline]
    fn first_unknown(
        &mut self,
        (position, place, tried): &mut Self::Options,
        seen: &mut Seen<Packed>,
        meter: &mut Meter,
    ) -> Result<Option<Packed>> {
        let steps = if seen.memo.count() < 1 << 17 { 12 } else { 50 };
        while let Some((kind, rest, after)) = self.packing.take(*position, *place) {
            for (index, option) in self.options[kind as usize].iter().enumerate().skip(*tried) {
                meter.spend(steps)?;
                let next = option.iter().try_fold(rest, |rest, &kind| self.packing.add(rest, kind));
                let next = next.ok_or_else(|| Error::not_applicable("too many heaps to pack"))?;
                if !seen.note_known(&next) {
                    *tried = index;
                    return Ok(Some(next));
                }
            }
            (*place, *tried) = (after, 0);
        }
        Ok(None)
    }
}
