//! Works out many rows of the strips with two small heaps, in vector lanes.
//!
//! Strip `(a, b)` lies on the line of `a`, which it takes over from `(a, b - 1)`, and on that of
//! `b`, which it takes over from `(a - 1, b)`. Each lane has a range of `a` in every layer, and runs
//! one row behind the lane before it. So at each *tick* the lanes do not wait for each other.

use std::array::from_fn;
use std::ops::Range;

use super::feed::Feed;
use super::kernel::Bits;
use super::lattice::Lattice;
use super::masks::Masks;
use super::tail::Tail;
use crate::bits;
use crate::shape::strips::StripRules;
use crate::vectors::for_each_vector_set;
use bouton_rules::narrow::Narrow;

const LANES: usize = 8;
/// Narrower layers would leave most lanes idle.
const MIN_SMALLER_HEAP: u16 = 5;
/// The rows of a run that make up for starting and stopping.
pub(super) const MIN_ROWS: u64 = 32;
const MAX_WORDS: usize = 4;

pub(super) fn suits(rules: &StripRules, top: &[u16], tail: Tail, words: usize) -> bool {
    let is_wide = matches!(top, &[smaller, _] if smaller >= MIN_SMALLER_HEAP);
    is_wide && rules.passes.is_empty() && tail.period == 1 && words <= MAX_WORDS
}

/// About how long one row of one strip takes, in steps.
pub(super) fn cost(words: usize) -> f64 {
    0.1 + 0.25 * words as f64
}

/// Some rows of some layers, all those below which are in the feed.
pub(super) struct Run<'a> {
    pub lattice: &'a Lattice,
    pub layers: Range<usize>,
    pub rows: Range<u64>,
    pub masks: &'a Masks,
    pub feed: &'a Feed,
    /// Is given the lines after each row, if it is there.
    pub next_feed: Option<&'a mut Feed>,
    /// Is told `d - c` in the last strip, row by row.
    pub trace: &'a mut dyn FnMut(Option<usize>),
}

for_each_vector_set! {
    /// Does the job of [`Bits::advance`] for each row, but keeps only the windows up to date.
    pub(super) fn advance(run: Run, bits: &mut Bits) -> bool {
        match bits.words {
            1 => advance_sized::<1>(run, bits),
            2 => advance_sized::<2>(run, bits),
            3 => advance_sized::<3>(run, bits),
            _ => advance_sized::<MAX_WORDS>(run, bits),
        }
    }
}

type Lanes = [u64; LANES];

/// For each lane, the mask that keeps only that one.
const ONLY: [Lanes; LANES] = {
    let (mut masks, mut lane) = ([[0; LANES]; LANES], 0);
    while lane < LANES {
        masks[lane][lane] = !0;
        lane += 1;
    }
    masks
};

/// A mask for each lane, word by word.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Vector<const N: usize>([Lanes; N]);

impl<const N: usize> Vector<N> {
    const EMPTY: Self = Self([[0; LANES]; N]);

    #[inline(always)]
    fn get(&self, lane: usize) -> [u64; N] {
        from_fn(|word| self.0[word][lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, mask: [u64; N]) {
        (0..N).for_each(|word| self.0[word][lane] = mask[word]);
    }

    /// One layer's masks, `depth` to a lane. Past its end, the words are `rest`.
    fn spread(masks: &[[u64; N]], depth: usize, rest: u64) -> impl Iterator<Item = Self> {
        let word = move |a: usize, word: usize| masks.get(a).map_or(rest, |mask| mask[word]);
        (0..depth).map(move |at| Self(from_fn(|it| from_fn(|lane| word(lane * depth + at, it)))))
    }
}

#[inline(always)]
fn advance_sized<const N: usize>(mut run: Run, bits: &mut Bits) -> bool {
    let (lattice, rows) = (run.lattice, run.rows.end - run.rows.start);
    let strips: Vec<_> = run.layers.clone().map(|at| lattice.strips_of(at..at + 1)).collect();
    let width = strips[strips.len() - 1].len();
    let (depth, own) = (width.div_ceil(LANES), bits.windows.as_chunks_mut::<N>().0);
    let places: Vec<_> = (0..width).map(|a| (a / depth, a % depth)).collect();
    let spread = |masks: &[[u64; N]], rest| {
        let each = strips.iter().flat_map(|it| Vector::spread(&masks[it.clone()], depth, rest));
        each.collect::<Vec<_>>()
    };
    let mut windows = spread(own, 0);
    // Few differ, and sharing them keeps the windows in the cache.
    let mut closed = Vec::new();
    let kinds = spread(run.masks.closed.as_chunks().0, !0).into_iter().map(|masks| {
        closed.iter().position(|known| *known == masks).unwrap_or_else(|| {
            closed.push(masks);
            closed.len() - 1
        })
    });
    let kinds: Vec<usize> = kinds.collect();
    let closed: Vec<&Vector<N>> = kinds.into_iter().map(|kind| &closed[kind]).collect();
    // The lines of the smaller heaps, for this tick and the next ones.
    let mut ring = vec![Vector::<N>::EMPTY; LANES * depth];
    let in_ring = |row: u64, (lane, at): (usize, usize)| {
        ((row % LANES as u64).to_usize() + lane) % LANES * depth + at
    };
    // The line of each layer as it leaves the lanes, after the empty one that enters the first.
    let mut handed_on = vec![[[0; LANES + 1]; N]; strips.len()];
    let mut last_words = [0; LANES];

    for tick in 0..rows + LANES as u64 - 1 {
        let fed = run.feed.row(run.rows.start + tick).as_chunks::<N>().0;
        for (a, &place) in places.iter().enumerate() {
            ring[in_ring(tick, place)].set(place.0, fed.get(a).copied().unwrap_or([0; N]));
        }
        let is_active = |lane: usize| (lane as u64..rows + lane as u64).contains(&tick);
        let active: Lanes = from_fn(|lane| if is_active(lane) { !0 } else { 0 });
        let (lines, (last_lane, last)) =
            (&mut ring[in_ring(tick, (0, 0))..][..depth], places[width - 1]);
        let layers = windows.chunks_exact_mut(depth).zip(closed.chunks_exact(depth));
        for (layer, ((windows, closed), handed_on)) in
            run.layers.clone().zip(layers.zip(&mut handed_on))
        {
            let before = (layer + 1 == run.layers.end).then(|| lines[last].get(last_lane));
            let line = Vector(from_fn(|word| from_fn(|lane| handed_on[word][lane])));
            let line = match active == [!0; LANES] {
                true => do_layer(windows, lines, closed, line, [!0; LANES], &mut last_words),
                false => do_layer(windows, lines, closed, line, active, &mut last_words),
            };
            (0..N).for_each(|word| handed_on[word][1..].copy_from_slice(&line.0[word]));
            if let Some(before) = before.filter(|_| is_active(last_lane)) {
                let after = lines[last].get(last_lane);
                (run.trace)(bits::first(&from_fn::<_, N, _>(|word| before[word] ^ after[word])));
            }
            // From `(a, a)` on, the line of the larger heap is that of the smaller.
            if let Some(&(lane, at)) = places.get(layer) {
                let (only, old) = (ONLY[lane], lines[at].0);
                lines[at].0 =
                    from_fn(|word| from_fn(|it| old[word][it] | line.0[word][it] & only[it]));
            }
        }
        if let (Some(feed), Some(row)) = (&mut run.next_feed, tick.checked_sub(LANES as u64 - 1)) {
            places.iter().for_each(|&place| feed.add(&ring[in_ring(row, place)].get(place.0)));
        }
    }
    for (strips, windows) in strips.into_iter().zip(windows.chunks(depth)) {
        own[strips]
            .iter_mut()
            .zip(&places)
            .for_each(|(own, &(lane, at))| *own = windows[at].get(lane));
    }
    last_words.iter().all(|word| word >> 63 == 0)
}

/// One row of a layer in each active lane. Returns its line as it leaves them.
#[inline(always)]
fn do_layer<const N: usize>(
    windows: &mut [Vector<N>],
    lines: &mut [Vector<N>],
    closed: &[&Vector<N>],
    line: Vector<N>,
    active: Lanes,
    last_words: &mut Lanes,
) -> Vector<N> {
    // Copies stay in registers.
    let (mut larger, mut seen) = (line, *last_words);
    for ((windows, smaller), closed) in windows.iter_mut().zip(lines).zip(closed) {
        do_row(windows, [smaller, &mut larger], closed, active, &mut seen);
    }
    *last_words = seen;
    larger
}

#[inline(always)]
fn do_row<const N: usize>(
    windows: &mut Vector<N>,
    [smaller, larger]: [&mut Vector<N>; 2],
    closed: &Vector<N>,
    active: Lanes,
    last_words: &mut Lanes,
) {
    let (mut new_windows, mut new_smaller) = (*windows, *smaller);
    for lane in 0..LANES {
        // Adding 1 finds the first zero, unless `c` is the partner of an earlier row.
        let (mut carry, mut lost) = (!windows.0[0][lane] & 1 & active[lane], 0);
        let mut window = [0; N];
        for (word, window) in window.iter_mut().enumerate() {
            let old = windows.0[word][lane];
            let won = old | closed.0[word][lane] | smaller.0[word][lane] | larger.0[word][lane];
            let sum = won.wrapping_add(carry);
            (lost, carry) = (sum & !won, (won & !sum) >> 63);
            larger.0[word][lane] |= lost;
            new_smaller.0[word][lane] |= lost;
            *window = old | lost;
        }
        last_words[lane] |= lost;
        for word in 0..N {
            let shifted = window[word] >> 1 | window.get(word + 1).map_or(0, |next| next << 63);
            new_windows.0[word][lane] = shifted & active[lane] | window[word] & !active[lane];
        }
    }
    (*windows, *smaller) = (new_windows, new_smaller);
}
