//! Collecting the values of many splits at once.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod colour;

use super::Space;
use crate::vectors::Vectors;
use bouton_rules::number::lowest_bits;

/// The consecutive totals that are marked together, sharing the cost of reading a part.
pub const TOTALS: usize = 64;

/// One part of a split.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub heap: u32,
    pub value: u16,
}

/// The splits of the totals `first..first + TOTALS` that have one of the listed parts.
pub struct Batch<'a> {
    pub values: &'a [u16],
    pub space: Space,
    /// A power of two above every value.
    pub width: usize,
    pub first: usize,
    pub rare: &'a [Part],
    pub sample: &'a [Part],
}

const LANES: usize = 16;
/// Any 16-bit value is in bounds. The rest keeps lanes out of each other's cache sets.
const LANE_BYTES: usize = (1 << 16) + 320;

/// A byte for each lane and value: stores to bytes need no load, unlike stores to bits.
/// The pages of values that never occur are never touched.
type Lanes = [[u8; LANE_BYTES]; LANES];

/// Working memory, made when it is first needed.
#[derive(Default)]
pub struct Marks {
    lanes: Option<Box<Lanes>>,
    #[cfg(target_arch = "x86_64")]
    ranks: avx2::Ranks,
}

/// The steps that marking so many parts takes for one total, in rows of so many words.
pub(crate) fn steps_per_total(parts: usize, words: usize) -> u64 {
    (parts * (1 + words.min(64)) / 72) as u64
}

impl Marks {
    /// Fills an empty row of bits for each total, as far as the rows reach, with
    /// - the values that need a rare part, from the rare parts, and
    /// - the values that need none, from the sample.
    ///
    /// Every kernel gives the very same rows, so that the work counted is the same too.
    pub fn mark(&mut self, batch: &Batch, rows: &mut [u64]) {
        let mut allowed = Vectors::ALL.into_iter().rev().filter(|&it| it <= Vectors::allowed());
        allowed.any(|vectors| self.mark_with(vectors, batch, rows));
    }

    /// False if the processor or the batch does not suit that kernel.
    fn mark_with(&mut self, vectors: Vectors, batch: &Batch, rows: &mut [u64]) -> bool {
        match vectors {
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => return avx512::mark(batch, rows),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => return self.ranks.mark(batch, rows),
            #[cfg(not(target_arch = "x86_64"))]
            Vectors::Avx2 | Vectors::Avx512 => return false,
            Vectors::Portable => self.mark_by_bytes(batch, rows),
        }
        true
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "only the bits under the 16-bit mask count"
    )]
    fn mark_by_bytes(&mut self, batch: &Batch, rows: &mut [u64]) {
        let lanes = self.lanes.get_or_insert_with(|| {
            let lanes = vec![[0; LANE_BYTES]; LANES].into_boxed_slice();
            lanes.try_into().expect("the length is LANES")
        });
        let (words, space) = (rows.len() / TOTALS, batch.space);
        let odd_places = space.odd_in_word();
        for (first, rows) in (batch.first..).step_by(LANES).zip(rows.chunks_mut(LANES * words)) {
            for (parts, needs_rare) in [(batch.rare, true), (batch.sample, false)] {
                store(lanes, batch.values, first, parts);
                for ((total, row), lane) in (first..).zip(rows.chunks_mut(words)).zip(&mut **lanes)
                {
                    for (base, (word, marks)) in
                        (0..).step_by(64).zip(row.iter_mut().zip(lane.as_chunks().0))
                    {
                        let wants_even = space.needs_rare_part(total, base as u16) == needs_rare;
                        *word |= pack(marks) & if wants_even { !odd_places } else { odd_places };
                    }
                    lane[..batch.width].fill(0);
                }
            }
        }
    }
}

#[inline(never)]
fn store(lanes: &mut Lanes, values: &[u16], first: usize, parts: &[Part]) {
    for part in parts {
        let others = &values[first - part.heap as usize..][..LANES];
        for (lane, &other) in lanes.iter_mut().zip(others) {
            lane[usize::from(other ^ part.value)] = 1;
        }
    }
}

fn pack(marks: &[u8; 64]) -> u64 {
    let gather = |bytes| u64::from(lowest_bits(u64::from_le_bytes(bytes)));
    marks.as_chunks().0.iter().rev().fold(0, |word, &bytes| word << 8 | gather(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bouton_rules::narrow::Narrow;

    #[test]
    fn every_way_of_marking_gives_the_rows_asked_for() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut runs = [0; 3];
        for round in 0..200 {
            let width = 1usize << random.u32(1..14);
            let values: Vec<u16> = (0..400).map(|_| random.u16(..width.narrow::<u16>())).collect();
            let (mask, alternates) = (random.u16(..width.narrow::<u16>()), random.bool());
            let space =
                if round % 5 == 0 { Space::NONE } else { Space { mask, alternates, common: true } };
            let parts: Vec<Part> =
                (0..).zip(&values).map(|(heap, &value)| Part { heap, value }).collect();
            let rare = if space == Space::NONE { &[] } else { &parts[70..110] };
            let (first, words) = (random.usize(300..400), random.usize(1..=width.div_ceil(64)));
            let batch =
                Batch { values: &values, space, width, first, rare, sample: &parts[150..200] };

            let mut expected = vec![0; TOTALS * words];
            for (total, row) in (first..).zip(expected.chunks_mut(words)) {
                for (parts, needs_rare) in [(batch.rare, true), (batch.sample, false)] {
                    let xors =
                        parts.iter().map(|part| part.value ^ values[total - part.heap as usize]);
                    xors.filter(|&xor| space.needs_rare_part(total, xor) == needs_rare)
                        .filter(|&xor| usize::from(xor) < 64 * words)
                        .for_each(|xor| crate::bits::set(row, xor.into()));
                }
            }
            let mut chosen = vec![0; TOTALS * words];
            Marks::default().mark(&batch, &mut chosen);
            assert_eq!(chosen, expected, "{space:?}");
            for vectors in Vectors::ALL {
                let (mut marks, mut rows) = (Marks::default(), vec![0; TOTALS * words]);
                // What an earlier batch leaves behind must not matter.
                let earlier = Batch { first: random.usize(300..400), ..batch };
                marks.mark_with(vectors, &earlier, &mut rows.clone());
                if marks.mark_with(vectors, &batch, &mut rows) {
                    assert_eq!(rows, expected, "{vectors:?} {space:?}");
                    runs[vectors as usize] += 1;
                }
            }
        }
        #[cfg(target_arch = "x86_64")]
        let available = [true, avx2::is_available(), avx512::is_available()];
        #[cfg(not(target_arch = "x86_64"))]
        let available = [true, false, false];
        for ((vectors, runs), is_available) in Vectors::ALL.into_iter().zip(runs).zip(available) {
            assert_eq!(runs > 100, is_available, "{runs} batches used {vectors:?}");
            if !is_available {
                // Written past the capture of test output, so that it shows in a run that passes.
                let notice = format!("note: no {vectors:?} here, so that kernel was NOT tested\n");
                std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
            }
        }
    }
}
