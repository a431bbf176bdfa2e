//! The values met so far on each line, so that a move of any length costs one set of bits.

#![allow(unsafe_code, reason = "sets in the shared store")]

use std::array::from_fn;

use super::numbering::Numbering;
use crate::shape::Falls;
use crate::tabulation::store::Store;
use crate::vectors::for_each_vector_set;
use bouton_rules::Result;
use bouton_rules::budget::Meter;

/// Sets are a whole number of chunks, which are searched at once.
const CHUNK: usize = 8;

/// A cell whose value is still to be found.
pub(super) const OPEN: u32 = u32::MAX;

pub(super) struct Lines {
    numbering: Numbering,
    words: usize,
    sets: Vec<u64>,
    heads: Vec<Head>,
}

/// The lines, lent to all threads.
pub(super) struct Shared<'a> {
    numbering: &'a Numbering,
    words: usize,
    sets: Store<'a>,
    heads: Store<'a, Head>,
}

/// One thread's hold on the lines through its position.
pub(super) struct Cursor<'a> {
    lines: &'a Shared<'a>,
    walks: Vec<Walk>,
    shuffled: Vec<i64>,
}

/// A line's number, and what a step of a run adds to it; that may wrap.
#[derive(Clone, Copy)]
struct Walk {
    line: usize,
    stride: usize,
}

#[derive(Clone, Copy, Default)]
struct Head {
    /// So many of the first words have every bit set.
    full: u32,
    is_used: bool,
}

fn set_words(words: usize) -> usize {
    words.next_multiple_of(CHUNK.min(words.next_power_of_two()))
}

impl Lines {
    pub fn bytes(steps: &[Falls], tops: &[i64], sorted: usize, words: usize) -> f64 {
        8.0 * Numbering::count(steps, tops, sorted) * (set_words(words) + 1) as f64
    }

    /// With sorted heaps, the steps are all those that take one stone. Sets hold `words` at least.
    pub fn new(steps: &[Falls], tops: &[i64], sorted: usize, words: usize) -> Self {
        let (numbering, count) = Numbering::new(steps, tops, sorted);
        let (words, heads) = (set_words(words), vec![Head::default(); count]);
        Self { numbering, words, sets: vec![0; count * words + CHUNK], heads }
    }

    pub fn cleared(&mut self) -> Shared<'_> {
        // A chunk that straddles two cache lines would take twice as long to read.
        let padding = self.sets.as_ptr().align_offset(8 * CHUNK).min(CHUNK);
        let sets = &mut self.sets[padding..];
        for (head, set) in self.heads.iter_mut().zip(sets.chunks_mut(self.words)) {
            if std::mem::take(head).is_used {
                set.fill(0);
            }
        }
        let (sets, heads) = (Store::new(sets, self.words), Store::new(&mut self.heads, 1));
        Shared { numbering: &self.numbering, words: self.words, sets, heads }
    }
}

impl Shared<'_> {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { lines: self, walks: vec![], shuffled: vec![] }
    }
}

impl Cursor<'_> {
    /// Takes hold of the lines through a position.
    ///
    /// # Safety
    /// No other thread may use one of them until the position's value has been added.
    #[inline]
    pub unsafe fn enter(&mut self, at: &[i64]) -> Held<'_> {
        let Self { lines, walks, shuffled } = self;
        walks.clear();
        lines.numbering.each(at, shuffled, |line| walks.push(Walk { line, stride: 0 }));
        Held { lines, walks }
    }

    pub fn can_run(&self, axis: usize) -> bool {
        self.lines.numbering.is_even_along(axis)
    }

    /// Settles a cell for each step along `axis` from a position, where all moves are on lines.
    /// Those that are [`OPEN`] get their value. Returns false if one does not fit.
    ///
    /// # Safety
    /// No other thread may use a line through one of these positions meanwhile.
    pub unsafe fn run(
        &mut self,
        (at, axis): (&mut [i64], usize),
        cells: &mut [u32],
        misere: bool,
        meter: &mut Meter,
    ) -> Result<bool> {
        // SAFETY: the caller answers for the other threads.
        unsafe { self.enter(at) };
        at[axis] += 1;
        let mut walks = self.walks.iter_mut();
        self.lines.numbering.each(at, &mut self.shuffled, |line| {
            walks.next().into_iter().for_each(|walk| walk.stride = line.wrapping_sub(walk.line));
        });
        at[axis] -= 1;
        let Some(chunks) = run(self.lines, &mut self.walks, cells, misere) else {
            return Ok(false);
        };
        meter.spend(self.walks.len() as u64 * (4 * cells.len() as u64 + chunks)).map(|()| true)
    }
}

for_each_vector_set! {
    /// Returns the number of chunks searched, unless a value does not fit.
    fn run(lines: &Shared, walks: &mut [Walk], cells: &mut [u32], misere: bool) -> Option<u64> {
        #[inline(always)]
        #[expect(
            clippy::cast_possible_truncation,
            reason = "an inner loop; values count bits in memory"
        )]
        fn with(
            lines: &Shared,
            walks: &mut [Walk],
            cells: &mut [u32],
            misere: bool,
        ) -> Option<u64> {
            let mut searched = 0;
            for cell in cells {
                let held = Held { lines, walks };
                if *cell == OPEN {
                    let (value, chunks) = held.least_missing(&[]);
                    *cell = if misere && held.are_empty() { 2 } else { value as u32 + 1 };
                    searched += chunks;
                }
                if *cell > 0 && !held.add(*cell as usize - 1) {
                    return None;
                }
                walks.iter_mut().for_each(|walk| walk.line = walk.line.wrapping_add(walk.stride));
            }
            Some(searched)
        }
        // With a known number of lines, the loops over them unroll.
        match *walks {
            [a, b, c] => with(lines, &mut [a, b, c], cells, misere),
            [a, b, c, d] => with(lines, &mut [a, b, c, d], cells, misere),
            _ => with(lines, walks, cells, misere),
        }
    }
}

/// The lines that a cursor has entered, so that no other thread uses them. One may come twice.
pub(super) struct Held<'a> {
    lines: &'a Shared<'a>,
    walks: &'a [Walk],
}

impl Held<'_> {
    #[inline(always)]
    fn head(&self, walk: &Walk) -> Head {
        // SAFETY: the line is held.
        unsafe { self.lines.heads.row(walk.line)[0] }
    }

    #[inline(always)]
    fn set(&self, walk: &Walk) -> &[u64] {
        // SAFETY: the line is held, and `add` keeps no such slice while it writes.
        unsafe { self.lines.sets.row(walk.line) }
    }

    pub fn count(&self) -> u64 {
        self.walks.len() as u64
    }

    /// Whether none has a legal position yet.
    #[inline(always)]
    pub fn are_empty(&self) -> bool {
        self.walks.iter().all(|walk| !self.head(walk).is_used)
    }

    /// The least value that is neither on a line nor in `seen`, and the number of chunks passed.
    #[inline(always)]
    pub fn least_missing(&self, seen: &[u64]) -> (usize, u64) {
        let mut start = 0;
        for walk in self.walks {
            start = start.max(self.head(walk).full as usize);
        }
        let mut word = start;
        if self.lines.words >= CHUNK && seen.is_empty() {
            word = self.first_open_word(start);
        }
        loop {
            let mut all = seen.get(word).copied().unwrap_or(0);
            for walk in self.walks {
                all |= self.set(walk).get(word).copied().unwrap_or(0);
            }
            if all != !0 {
                return (word * 64 + all.trailing_ones() as usize, ((word - start) / CHUNK) as u64);
            }
            word += 1;
        }
    }

    /// The first word from `from` on in which the lines together miss a value.
    #[inline(always)]
    fn first_open_word(&self, from: usize) -> usize {
        for chunk in from / CHUNK..self.lines.words / CHUNK {
            let mut all = [0; CHUNK];
            for walk in self.walks {
                let words = &self.set(walk).as_chunks::<CHUNK>().0[chunk];
                all = from_fn(|index| all[index] | words[index]);
            }
            let open = (0..CHUNK).fold(0, |open, index| open | u8::from(all[index] != !0) << index);
            if open != 0 {
                return chunk * CHUNK + open.trailing_zeros() as usize;
            }
        }
        self.lines.words
    }

    /// Puts the position's value on its lines. Returns false if it does not fit.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "an inner loop; values count bits in memory"
    )]
    pub fn add(&self, value: usize) -> bool {
        if value / 64 >= self.lines.words {
            return self.walks.is_empty();
        }
        for &Walk { line, .. } in self.walks {
            // SAFETY: the line is held, and these are the only references to it.
            let (head, set) =
                unsafe { (&mut self.lines.heads.row_mut(line)[0], self.lines.sets.row_mut(line)) };
            set[value / 64] |= 1 << (value % 64);
            head.is_used = true;
            if set[value / 64] == !0 {
                let more = set[head.full as usize..].iter().take_while(|&&word| word == !0);
                head.full += more.count() as u32;
            }
        }
        true
    }
}
