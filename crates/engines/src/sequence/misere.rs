//! Misère play on several independent heaps, by exact search: misère values do not add by xor.

use rustc_hash::FxHashMap;

use super::kernel::bits;
use super::packing::{Kind, Packed, Packing};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;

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
    /// For each kind, the distinct lists of kinds that a move may leave.
    options: Vec<Vec<Box<[Kind]>>>,
    option_bytes: usize,
    packing: Packing,
    values: FxHashMap<Packed, u32>,
}

/// A position whose options are being looked up.
struct Frame {
    position: Packed,
    /// The place in the position, and the option, to try next.
    cursor: (u32, usize),
    /// Where its set of reached values begins in the shared stack.
    reached: usize,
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
        Ok(Self { kinds, options, option_bytes, packing, values: FxHashMap::default() })
    }

    pub fn largest(&self) -> usize {
        self.kinds.len() - 1
    }

    pub fn bytes(&self) -> usize {
        self.option_bytes + BYTES_PER_POSITION * self.values.capacity()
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
            .try_fold(0, |packed, heap| self.packing.add(packed, self.kinds[heap]));
        let Some(start) = start else { return Ok(None) };
        if let Some(&value) = self.values.get(&start) {
            return Ok(Some(value));
        }
        let mut stack = vec![Frame { position: start, cursor: (0, 0), reached: 0 }];
        let mut reached: Vec<u64> = Vec::new();
        let mut value = 0;
        while let Some(frame) = stack.last_mut() {
            match self.next_unknown(frame, &mut reached, meter)? {
                Next::TooManyHeaps => return Ok(None),
                Next::Unknown(position) => {
                    stack.push(Frame { position, cursor: (0, 0), reached: reached.len() });
                }
                Next::Done => {
                    let mex = bits::first_absent(&reached[frame.reached..], 0).to_u32();
                    value = if frame.position == 0 { 1 } else { mex };
                    reached.truncate(frame.reached);
                    let position = frame.position;
                    stack.pop();
                    self.remember(position, value, 64 * stack.capacity(), meter)?;
                }
            }
        }
        Ok(Some(value))
    }

    fn remember(
        &mut self,
        position: Packed,
        value: u32,
        stack: usize,
        meter: &Meter,
    ) -> Result<()> {
        if self.values.len() == self.values.capacity() {
            // The old table and one of twice its size exist together for a moment.
            let table = 3 * BYTES_PER_POSITION * self.values.capacity();
            meter.budget.hold("the misère search", (table + self.option_bytes + stack) as u64)?;
        }
        if self.values.len().is_multiple_of(1 << 14) {
            meter.budget.report("searching", self.values.len() as u64, None);
        }
        self.values.insert(position, value);
        Ok(())
    }

    /// Notes the values of the frame's options, up to the first that has none yet.
    fn next_unknown(
        &self,
        frame: &mut Frame,
        reached: &mut Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Next> {
        let steps = if self.values.len() < 1 << 17 { 12 } else { 50 };
        while let Some((kind, rest, after)) = self.packing.take(frame.position, frame.cursor.0) {
            let options = self.options[kind as usize].iter().enumerate();
            for (index, option) in options.skip(frame.cursor.1) {
                meter.spend(steps)?;
                let next = option.iter().try_fold(rest, |rest, &kind| self.packing.add(rest, kind));
                let Some(next) = next else { return Ok(Next::TooManyHeaps) };
                let Some(&value) = self.values.get(&next) else {
                    frame.cursor.1 = index;
                    return Ok(Next::Unknown(next));
                };
                reached.resize(reached.len().max(frame.reached + value as usize / 64 + 1), 0);
                bits::insert(&mut reached[frame.reached..], value as usize);
            }
            frame.cursor = (after, 0);
        }
        Ok(Next::Done)
    }
}

enum Next {
    Unknown(Packed),
    TooManyHeaps,
    Done,
}
