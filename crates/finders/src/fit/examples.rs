//! Positions with known outcomes or values, to fit formulas to and to test them on.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::rotations::Symmetry;
use super::space::Space;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::whole;
use bouton_rules::number::Int;
use bouton_rules::random::Portable;
use bouton_rules::rules::syntax::Expr;

/// The most examples of each outcome that a formula is checked on before its proof.
const POOL: usize = 2500;
/// How many of each outcome it is fitted to at first: the smallest, and others at random.
const SMALLEST: usize = 100;
const RANDOM: usize = 290;
/// How many of a formula's mistakes are added to those.
const CORRECTIONS: usize = 16;
/// How many lines are searched for lost positions: at first, and around a counterexample.
const LINES: [usize; 2] = [3000, 200];
const LINE_LENGTH: u64 = 64;
const STEPS_PER_LOOK: u64 = 300;

/// For the position with these coordinates, if it is known: its Grundy value where that is wanted,
/// and otherwise 0 if it is lost and 1 if it is won.
pub type Oracle<'a> = Box<dyn Fn(&[Int]) -> Option<u64> + 'a>;

#[derive(Clone)]
pub(super) struct Example {
    /// The index of its space.
    pub space: usize,
    pub point: Vec<u64>,
    /// What the oracle says.
    pub result: u64,
}

/// The examples of one space.
pub(super) struct Sample<'a> {
    index: usize,
    space: &'a Space,
    oracle: Oracle<'a>,
    /// Random numbers are below this.
    side: u64,
    random: Rng,
    seen: FxHashSet<Vec<u64>>,
    /// The won examples, then the lost ones.
    pools: [Vec<Example>; 2],
}

pub(super) struct Examples<'a> {
    pub samples: Vec<Sample<'a>>,
    /// Those that a formula is fitted to.
    pub chosen: Vec<Example>,
    random: Rng,
}

impl<'a> Examples<'a> {
    /// The spaces share the examples evenly.
    pub fn gather(mut samples: Vec<Sample<'a>>, budget: &Budget) -> Result<Self> {
        let (count, mut chosen) = (samples.len().max(1), Vec::new());
        for sample in &mut samples {
            let origin = sample.space.origin();
            for _ in 0..LINES[0] / count {
                let pool = &sample.pools[usize::from(sample.random.bool())];
                let start = sample.random.pick(pool).map_or(&origin, |known| &known.point).clone();
                sample.explore(start, budget)?;
            }
            for pool in &mut sample.pools {
                pool.sort_by_key(|example| example.point.iter().sum::<u64>());
                let smallest = (SMALLEST / count).min(pool.len());
                sample.random.mix(&mut pool[smallest..]);
                chosen.extend(pool.iter().take((SMALLEST + RANDOM) / count).cloned());
            }
        }
        // Most comparisons of sets then end at their first word.
        let mut random = Rng::with_seed(1);
        random.mix(&mut chosen);
        Ok(Self { samples, chosen, random })
    }

    /// Chooses some examples that `claim` gets wrong. False if there are none.
    pub fn correct(&mut self, claim: &Expr, budget: &Budget) -> Result<bool> {
        let mut wrong = Vec::new();
        for Sample { space, pools, .. } in &self.samples {
            let term = space.subject().claim_of(claim, space.heaps)?.term;
            for pool in pools {
                let mut looks = 0;
                let all = pool.iter().inspect(|_| looks += 1);
                let mistakes = all.filter(|it| !space.agrees(&term, &it.point, it.result));
                wrong.extend(mistakes.take(CORRECTIONS));
                budget.spend(looks * (STEPS_PER_LOOK + 20 * term.size() as u64))?;
            }
        }
        self.random.mix(&mut wrong);
        self.chosen.extend(wrong.iter().take(CORRECTIONS).copied().cloned());
        Ok(!wrong.is_empty())
    }

    /// Whether there is room for no more corrections.
    pub fn is_full(&self) -> bool {
        self.chosen.len() > Bits::CAPACITY
    }

    /// What the examples show of heaps that have an order.
    pub fn symmetry(&self) -> Symmetry {
        let keeps = |reorder: fn(&mut [u64])| {
            self.chosen.iter().all(|example| {
                let (sample, mut point) = (&self.samples[example.space], example.point.clone());
                reorder(&mut point[..sample.space.heaps]);
                !sample.space.symmetric && sample.result(&point) == Some(example.result)
            })
        };
        Symmetry {
            rotation: keeps(|heaps| heaps.rotate_left(1)),
            reflection: keeps(<[_]>::reverse),
        }
    }
}

impl<'a> Sample<'a> {
    /// For the space with this index.
    pub fn new(index: usize, space: &'a Space, oracle: Oracle<'a>, side: u64) -> Self {
        let (random, seen, pools) = (Rng::with_seed(1), FxHashSet::default(), Default::default());
        Self { index, space, oracle, side, random, seen, pools }
    }

    fn result(&self, point: &[u64]) -> Option<u64> {
        (self.oracle)(&self.space.coordinates(point)?.now)
    }

    /// False if it is not a position that the oracle knows.
    pub fn note(&mut self, point: &[u64], always: bool) -> bool {
        let Some(result) = self.result(point) else { return false };
        let pool = &mut self.pools[usize::from(result == 0)];
        if (always || pool.len() < POOL) && self.seen.insert(point.to_vec()) {
            pool.push(Example { space: self.index, point: point.to_vec(), result });
        }
        true
    }

    /// Adds all positions with numbers below some side, for formulas to be tested on: about `most`
    /// of them at most. Gives that side, and their number.
    pub fn note_all_small(&mut self, most: usize, budget: &Budget) -> Result<(u64, u64)> {
        let space = self.space;
        let side = (2..=self.side).take_while(|&side| space.size(side) <= most as f64).last();
        let side = side.unwrap_or(1);
        budget.spend(whole(space.size(side)) * STEPS_PER_LOOK)?;
        Ok((side, space.points(side).filter(|point| self.note(point, true)).count() as u64))
    }

    /// Changes some numbers at random, and looks along one line for a lost position, since those
    /// are rare. Notes it with a near miss.
    fn explore(&mut self, mut point: Vec<u64>, budget: &Budget) -> Result<()> {
        let free: Vec<usize> =
            (0..point.len()).filter(|&i| self.space.fixed[i].is_none()).collect();
        let Some(&along) = self.random.pick(&free) else {
            self.note(&point, true);
            return Ok(());
        };
        let scale = (self.side >> self.random.u32(..self.side.max(2).ilog2())).max(2);
        let share = self.random.u8(1..=3);
        for &index in &free {
            if self.random.u8(..3) < share {
                point[index] = match self.random.u8(..8) {
                    0 => point[self.random.index(point.len())],
                    1 => self.random.u64(..3),
                    _ => self.random.u64(..scale),
                };
            }
        }
        if self.space.wants_values() {
            self.note(&point, false);
            return budget.spend(STEPS_PER_LOOK);
        } else if self.random.u8(..3) == 0 {
            self.note(&point, false);
        }
        let length = scale.max(point.iter().max().map_or(0, |largest| largest + 2));
        let offset = self.random.u64(..length);
        for step in 0..length.min(LINE_LENGTH) {
            budget.spend(STEPS_PER_LOOK)?;
            point[along] = (offset + step) % length;
            if self.result(&point) == Some(0) {
                self.note(&point, false);
                let near = free[self.random.index(free.len())];
                point[near] = point[near].saturating_add_signed(self.random.i64(-2..=2));
                self.note(&point, false);
                break;
            }
        }
        Ok(())
    }

    /// Adds a counterexample, with positions around it. False if the oracle does not know it.
    pub fn study(&mut self, point: &[u64], budget: &Budget) -> Result<bool> {
        self.note(point, true);
        for index in 0..point.len() {
            for change in [-2, -1, 1, 2] {
                let mut near = point.to_vec();
                near[index] = near[index].saturating_add_signed(change);
                self.note(&near, true);
            }
        }
        (0..LINES[1]).try_for_each(|_| self.explore(point.to_vec(), budget))?;
        Ok(self.result(point).is_some())
    }
}
