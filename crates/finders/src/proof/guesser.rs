//! Putting a set of positions to the learner, and making a set of positions of its guess.

use std::sync::Arc;

use super::gaps;
use super::learn::{Learner, Teacher};
use super::rule_automata::{as_formula, contains_small, largest};
use bouton_engines::members::completions;
use bouton_kernel::Argument;
use bouton_kernel::automata::{Automaton, Compiler, Formula, Order, Track, Value};
use bouton_kernel::induction::fixed::Arena;
use bouton_kernel::logic::{before, now};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::random::Portable;
use bouton_rules::words::counted;
use bouton_rules::{Error, Numeration, Result};

/// The most combinations of the values of small coordinates.
const MAX_CASES: usize = 1024;

/// Examples are no larger, so that their digits and a suffix fit in a machine word.
const MAX_REACH: u64 = 1 << 24;

/// Far beyond any example, and the code of the sum of all gaps still fits a machine word.
const MAX_GAP: u64 = 1 << 28;

/// Outcomes of small positions, by all their coordinates. They only suggest: nothing proved
/// depends on them.
pub(super) trait Examples {
    /// Gets ready for coordinates below `reach`.
    fn cover(&mut self, reach: u64, budget: &Budget) -> Result<()>;

    /// Whether the outcomes so far still hold when the reach grows.
    fn is_steady(&self) -> bool {
        true
    }

    /// Whether a legal position is lost.
    fn is_lost(&mut self, point: &[u64], budget: &Budget) -> Result<bool>;
}

/// A set of positions, split into cases by the coordinates that stay small in it, such as tokens.
/// Only the other coordinates are read digit by digit.
pub(super) struct SplitSet {
    pub domain: Automaton,
    small: Vec<usize>,
    pub wide: Vec<usize>,
    /// So many of the first wide ones are read as the least of them and the gaps between them.
    pub gaps: usize,
    /// The codes of the small coordinates.
    cases: Vec<Vec<u64>>,
    pub numeration: Numeration,
    order: Order,
}

impl SplitSet {
    pub fn new(domain: Automaton, arena: &Argument<Arena>, budget: &Budget) -> Result<Self> {
        let Arena { coordinates, numeration, .. } = **arena;
        let (mut small, mut wide, mut combinations) = (Vec::new(), Vec::new(), 1);
        // From the last, so that tokens and state come before heaps.
        for index in (0..coordinates).rev() {
            let most = largest(&domain, index, numeration, budget)?
                .and_then(|most| usize::try_from(most).ok());
            match most {
                Some(most @ ..32) if combinations * (most + 1) <= MAX_CASES && small.len() < 64 => {
                    combinations *= most + 1;
                    small.insert(0, index);
                }
                _ => wide.insert(0, index),
            }
        }
        let tracks: Vec<Track> = small.iter().copied().map(now).collect();
        let values = domain.exists(|track| !tracks.contains(&track), budget)?;
        let zero = Int::ZERO;
        let cases = completions(&values, (0, |_| &zero), &tracks, MAX_CASES, budget)?;
        let cases = cases.iter().map(|case| case.iter().flat_map(u64::try_from).collect());
        let (cases, order) = (cases.collect(), arena.order());
        Ok(Self { domain, small, wide, gaps: 0, cases, numeration, order })
    }

    /// From now on, the wide ones among so many heaps are sorted.
    pub fn read_gaps(&mut self, heaps: usize) {
        self.gaps = self.wide.partition_point(|&index| index < heaps);
    }

    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    /// The small coordinates are below this.
    pub fn small_reach(&self) -> u64 {
        self.cases.iter().flatten().max().map_or(0, |&most| self.numeration.decode_small(most) + 1)
    }

    /// Room for the coordinates of a position.
    pub fn point(&self) -> Vec<u64> {
        vec![0; self.small.len() + self.wide.len()]
    }

    /// Writes the position that is read as these numbers in this case. True if it is in the domain.
    pub fn has(&self, case: usize, numbers: &[u64], point: &mut [u64]) -> bool {
        self.place(case, numbers, point) && contains_small(&self.domain, point)
    }

    /// False if a gap is no code of a number.
    fn place(&self, case: usize, numbers: &[u64], point: &mut [u64]) -> bool {
        let small = self.small.iter().zip(&self.cases[case]);
        small
            .chain(self.wide.iter().zip(numbers))
            .for_each(|(&index, &value)| point[index] = value);
        let (numeration, mut heap) = (self.numeration, 0u64);
        self.wide[..self.gaps].iter().all(|&index| {
            let gap = numeration.decode_small(point[index]).min(MAX_GAP);
            heap += gap;
            std::mem::replace(&mut point[index], numeration.encode_small(heap))
                == numeration.encode_small(gap)
        })
    }

    /// Whether a pattern in what is read holds of the position with these codes.
    pub fn holds(&self, pattern: &Automaton, codes: &[u64]) -> bool {
        let (mut point, wide) = (codes.to_vec(), self.wide.iter().map(|&index| codes[index]));
        self.wide.iter().zip(self.read(wide.collect())).for_each(|(&index, it)| point[index] = it);
        contains_small(pattern, &point)
    }

    /// The set of positions for a pattern in what is read. Outside the domain it does not count.
    pub fn positions(&self, pattern: Automaton, budget: &Budget) -> Result<Formula> {
        Ok(match self.gaps {
            0 => as_formula(pattern.and(&self.domain, budget)?),
            gaps => gaps::to_heaps(as_formula(pattern), &self.wide[..gaps], self.numeration),
        })
    }

    /// How the codes of the wide coordinates are read.
    fn read(&self, mut numbers: Vec<u64>) -> Vec<u64> {
        let (numeration, mut below) = (self.numeration, 0);
        numbers[..self.gaps].sort_unstable();
        for code in &mut numbers[..self.gaps] {
            let heap = numeration.decode_small(*code).min(MAX_GAP);
            *code = numeration.encode_small(heap - std::mem::replace(&mut below, heap));
        }
        numbers
    }
}

/// The learner, at work on one set of positions. What it has learnt outlasts an interruption.
pub(super) struct Guesser {
    pub split: Arc<SplitSet>,
    learner: Learner,
    /// The wide coordinates of the examples so far are below this.
    pub reach: u64,
    /// The next guess needs no larger examples, since the last one was corrected or not finished.
    pub keeps_reach: bool,
    /// The reach and the number of states of the last guess.
    last: Option<(u64, usize)>,
}

impl Guesser {
    pub fn new(split: SplitSet) -> Result<Self> {
        let learner = Learner::new(split.cases.len(), split.wide.len(), split.order)?;
        Ok(Self { split: split.into(), learner, reach: 0, keeps_reach: false, last: None })
    }

    /// Learns from the mistake that was noted, or else from larger examples.
    pub fn improve(&mut self, examples: &mut dyn Examples, budget: &Budget) -> Result<()> {
        // It grows by a half and by a third in turn.
        self.reach = match self.reach {
            same if std::mem::take(&mut self.keeps_reach) => same,
            0 => 4,
            power if power.is_power_of_two() => power / 2 * 3,
            between => between / 3 * 4,
        };
        if self.reach > MAX_REACH {
            return Err(self.failure());
        }
        examples.cover(self.reach.max(self.split.small_reach()), budget)?;
        budget.report("looking for a pattern", self.reach, None);
        if !self.split.cases.is_empty() {
            self.learner
                .fit(&mut Labels::new(&self.split, self.reach, examples, budget), budget)?;
        }
        self.last = Some((self.reach, self.learner.states()));
        Ok(())
    }

    /// A pattern that fits the examples, in the numbers as they are read.
    pub fn guess(&self, budget: &Budget) -> Result<Automaton> {
        self.union(0..self.split.cases(), budget)
    }

    /// Lets the learner decide what the examples left open by looking one move ahead of its last
    /// guess. Returns the number of changes.
    pub fn reconsider(
        &mut self,
        ahead: &mut dyn FnMut(&[u64]) -> Result<bool>,
        budget: &Budget,
    ) -> Result<usize> {
        let point = &mut self.split.point();
        let mut hint =
            |case, numbers: &[u64]| Ok(self.split.has(case, numbers, point) && ahead(point)?);
        self.learner.reconsider(&mut hint, budget)
    }

    /// Random positions of the domain, most of them beyond the examples.
    pub fn spot_checks(&self) -> impl Iterator<Item = Vec<u64>> {
        let (split, side) = (&self.split, 8 * self.reach);
        let count = 100 + 30 * self.learner.states();
        let mut random = fastrand::Rng::with_seed(side);
        let attempts = (0..10 * count).filter_map(move |_| {
            let case = random.pick(0..split.cases.len())?;
            // Many rules and claims single out small heaps.
            let mut number = || match random.u8(..4) {
                0 => random.u64(..side) >> random.u32(..=side.ilog2()),
                _ => random.u64(..side),
            };
            let codes = split.wide.iter().map(|_| split.numeration.encode_small(number()));
            let mut point = split.point();
            split.has(case, &Vec::from_iter(codes), &mut point).then_some(point)
        });
        attempts.take(count)
    }

    /// Notes a position about which the last guess is wrong. The examples may be too small to learn
    /// from it.
    pub fn note(
        &mut self,
        mistake: &[Int],
        examples: &mut dyn Examples,
        budget: &Budget,
    ) -> Result<()> {
        let split = &self.split;
        let pick = |indexes: &[usize]| -> Option<Vec<u64>> {
            let code = |&index: &usize| split.numeration.encode(&mistake[index]).try_into().ok();
            indexes.iter().map(code).collect()
        };
        let small = pick(&split.small);
        let case = split.cases.iter().position(|case| Some(case) == small.as_ref());
        if let (Some(case), Some(numbers)) = (case, pick(&split.wide)) {
            let labels = &mut Labels::new(split, self.reach, examples, budget);
            self.keeps_reach = self.learner.correct(case, &split.read(numbers), labels)?;
        }
        Ok(())
    }

    /// What was tried, for when the effort has run out.
    pub fn failure(&self) -> Error {
        Error::nothing_found(match self.last {
            None => "even the small positions are too many to look for a pattern in them".into(),
            Some((reach, states)) => format!(
                "no pattern in the {} digits of the heaps was proved: those up to {} \
                 suggest an automaton of {}, which is wrong beyond them",
                self.split.numeration.adjective(),
                reach - 1,
                counted(states, "state")
            ),
        })
    }

    fn union(&self, cases: std::ops::Range<usize>, budget: &Budget) -> Result<Automaton> {
        let (split, middle) = (&self.split, cases.start + cases.len() / 2);
        if cases.is_empty() {
            return Ok(Automaton::constant(false));
        } else if cases.len() > 1 {
            let first = self.union(cases.start..middle, budget)?;
            return first.or(&self.union(middle..cases.end, budget)?, budget);
        }
        let tracks: Vec<Track> = split.wide.iter().copied().map(now).collect();
        let fixed = (split.small.iter().zip(&split.cases[cases.start]))
            .map(|(&index, &value)| before(index).equals(&Value::constant(value)));
        let pattern = self.learner.automaton(cases.start, &tracks, budget)?;
        pattern.and(&Compiler::new(budget).compile(&Formula::all(fixed))?, budget)
    }
}

/// The examples, as the learner asks for them.
struct Labels<'a> {
    split: &'a SplitSet,
    examples: &'a mut dyn Examples,
    budget: &'a Budget,
    reach: u64,
    /// The codes of the reach, and of what counts as far beyond it.
    bounds: [u64; 2],
    point: Vec<u64>,
}

impl<'a> Labels<'a> {
    fn new(
        split: &'a SplitSet,
        reach: u64,
        examples: &'a mut dyn Examples,
        budget: &'a Budget,
    ) -> Self {
        let bounds = [reach, 8 * reach].map(|it| split.numeration.encode_small(it));
        Self { split, examples, budget, reach, bounds, point: split.point() }
    }
}

impl Teacher for Labels<'_> {
    fn reach(&self) -> u64 {
        self.reach
    }

    fn is_steady(&self) -> bool {
        self.examples.is_steady()
    }

    fn numeration(&self) -> Numeration {
        self.split.numeration
    }

    fn kind(&mut self, case: usize, depth: u32, numbers: &[u64]) -> usize {
        let split = self.split;
        if split.gaps > 0 {
            return 0;
        }
        split.place(case, numbers, &mut self.point);
        if split.order == Order::HighestFirst {
            split.small.iter().for_each(|&index| self.point[index] = 0);
        }
        split.domain.state_after(depth, |track| self.point[track as usize / 2])
    }

    fn label(&mut self, case: usize, numbers: &[u64]) -> Result<Option<bool>> {
        // A guess is cut to the domain anyway. Far beyond the examples, its shape only distracts.
        if numbers.iter().any(|&number| number >= self.bounds[1]) {
            return Ok(None);
        }
        if !self.split.has(case, numbers, &mut self.point) {
            return Ok(Some(false));
        }
        let known = self.split.wide.iter().all(|&index| self.point[index] < self.bounds[0]);
        known.then(|| self.examples.is_lost(&self.point, self.budget)).transpose()
    }
}

/// Examples, asked for by their codes.
pub(super) struct Coded<'a>(pub &'a Arena, pub &'a mut dyn Examples);

impl Examples for Coded<'_> {
    /// No number is larger than its code.
    fn cover(&mut self, reach: u64, budget: &Budget) -> Result<()> {
        self.1.cover(reach, budget)
    }

    fn is_lost(&mut self, codes: &[u64], budget: &Budget) -> Result<bool> {
        let Arena { coding, numeration, .. } = self.0;
        if !numeration.is_binary() {
            let point: Vec<u64> = codes.iter().map(|&code| numeration.decode_small(code)).collect();
            return self.1.is_lost(&point, budget);
        }
        if coding.is_plain() {
            return self.1.is_lost(codes, budget);
        }
        let point = coding.decode(&codes.iter().copied().map(Int::from).collect::<Vec<_>>());
        self.1.is_lost(&point.iter().flat_map(u64::try_from).collect::<Vec<_>>(), budget)
    }
}
