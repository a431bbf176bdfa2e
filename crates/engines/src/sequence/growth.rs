//! Lengthening a sequence in slices, between which a period is sought and progress is saved.

use super::induction::ValuedHeaps;
use super::law::{Law, Proof};
use super::values::Values;
use super::{Recipe, Sequence, partitioned, period};
use crate::compiled::Space;
use crate::plan::{Aside, period_search};
use crate::shape::heap_rules::slots;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::whole_size;
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::words::brief;
use bouton_rules::{Error, Result, Shortage};

/// The steps between chances to report and to save.
const SLICE_STEPS: f64 = 4e8;
/// A position waits for the whole search for a period only where heaps cost fewer steps than this,
/// as in the games whose known periods start latest.
const QUICK_RATE: f64 = 200.0;
/// Every known octal period belongs to a game whose heaps cost far fewer steps than this.
const SLOW_RATE: f64 = 2000.0;
/// Automata are tried on a cycle that has lasted this many heaps, and takes at most this many.
const INDUCTION_EVIDENCE: usize = 128;
const INDUCTION_SIZE: u64 = 400;
/// Heaps below this are computed sooner than automata could prove anything.
pub(super) const INDUCTION_GOAL: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Heap,
    Period,
}

/// What the slices so far have cost.
#[derive(Debug, Default)]
pub(super) struct Growth {
    /// The length at which to look for a period next.
    next_look: usize,
    /// After each slice but the first, which includes catching up: the length, and steps a heap.
    rates: Vec<(f64, f64)>,
    started: bool,
    spent: u64,
    /// The last cycle that the automata did not prove, and the highest work limit that cannot.
    failed: Option<(period::Cycle, u64)>,
}

impl Growth {
    fn rate(&self) -> Option<f64> {
        Some(self.rates.last()?.1)
    }

    /// The steps to reach `goal`, if the cost of a heap goes on growing as a power of its size.
    fn estimate(&self, goal: f64) -> f64 {
        let Some(&(len, rate)) = self.rates.last() else { return 0.0 };
        let earlier = self.rates.iter().rfind(|earlier| 2.0 * earlier.0 <= len);
        let power = earlier.map_or(0.0, |earlier| (rate / earlier.1).ln() / (len / earlier.0).ln());
        let power = 1.0 + if power > 0.25 { power.min(2.0) } else { 0.0 };
        rate * len * ((goal / len).powf(power) - 1.0) / power
    }
}

impl Sequence {
    /// Makes the values of all heaps up to `heap` known, by a period or one by one.
    pub(super) fn reach(&mut self, heap: &Int, budget: &Budget) -> Result<()> {
        let goal = usize::try_from(heap).ok().filter(|&heap| heap < Values::MAX_LEN);
        if goal.is_some() || self.may_have_period() {
            self.grow(goal.map(|heap| heap + 1), Purpose::Heap, budget)?;
        }
        if self.law.is_some() || goal.is_some() {
            return Ok(());
        }
        Err(self.out_of_reach(heap))
    }

    pub(super) fn out_of_reach(&self, heap: &Int) -> Error {
        let (reason, heap) = (self.lack_of_period(), brief(heap));
        let error =
            Error::too_large(format!("{reason}heap {heap} is too large to reach value by value"));
        if self.may_have_period() { error.short_of(Shortage::Work(None)) } else { error }
    }

    /// Goes on until a period is proved or there are `goal` values. Without a goal, it stops when
    /// the search for a period has had its share of the work.
    pub(super) fn grow(
        &mut self,
        goal: Option<usize>,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<()> {
        self.adopt_checkpoint(budget)?;
        let before = self.values.len();
        let grown = self.grow_in_slices(goal, purpose, budget);
        if self.values.len() > before {
            self.offer_checkpoint(true, budget);
        }
        grown
    }

    fn grow_in_slices(
        &mut self,
        goal: Option<usize>,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<()> {
        // Positions that come in rising order should not each pay for a start.
        let len = self.values.len();
        let last = goal.map_or(usize::MAX, |goal| goal.max(len + (len / 16).min(1 << 12)));
        loop {
            let len = self.values.len();
            if self.law.is_none() && len >= self.growth.next_look {
                self.look_for_period(goal.is_none_or(|goal| goal > INDUCTION_GOAL), budget)?;
            }
            if self.law.is_some() || goal.is_some_and(|goal| len >= goal) {
                return Ok(());
            }
            let slice = self
                .growth
                .rate()
                .map_or(256, |rate| whole_size(SLICE_STEPS / rate).min(Values::MAX_LEN) + 1);
            let end = last.min(self.growth.next_look).min(len + slice).min(Values::MAX_LEN);
            if self.search_is_over(end, purpose, budget) {
                let Some(goal) = goal else { return Ok(()) };
                let job = format!("{}the values up to heap {}", self.lack_of_period(), goal - 1);
                let bytes = goal as f64 * self.values.width() as f64;
                budget.afford(&job, bytes, self.growth.estimate(goal as f64))?;
            }
            self.slice(end, budget)?;
            budget.report("Grundy values", end as u64, goal.map(|goal| goal.max(end) as u64));
            self.offer_checkpoint(false, budget);
        }
    }

    fn may_have_period(&self) -> bool {
        let horizon = match &self.recipe {
            Recipe::Coded(code, _) => Some(code.horizon()),
            Recipe::Partitioned(game, _) => game.horizon(),
            Recipe::Listed(..) | Recipe::General(_) => return self.automatic,
        };
        horizon.is_some_and(|horizon| horizon < Values::MAX_LEN as u64 / 2)
    }

    fn lack_of_period(&self) -> String {
        match self.may_have_period() {
            true => format!("the first {} values prove no period, and ", self.values.len()),
            false => "no period is known, and ".into(),
        }
    }

    fn search_is_over(&self, end: usize, purpose: Purpose, budget: &Budget) -> bool {
        let hopeful = self.code().is_some()
            && self.may_have_period()
            && self.growth.rate().is_none_or(|rate| rate < SLOW_RATE);
        let is_patient =
            purpose == Purpose::Period || self.growth.rate().is_none_or(|rate| rate < QUICK_RATE);
        let parts = match (hopeful, is_patient) {
            (true, true) => 1,
            (true, false) => 5,
            (false, _) => 8,
        };
        let allowed = period_search(budget.work_limit()) / parts;
        let full = end as u64 * self.values.width() as u64 > budget.memory() / 2;
        self.growth.spent >= allowed || full || self.values.len() == Values::MAX_LEN
    }

    fn slice(&mut self, end: usize, budget: &Budget) -> Result<()> {
        let (len, work_before) = (self.values.len(), budget.work_left());
        let (values, misere, meter) = (&mut self.values, self.misere, &mut Meter::new(budget));
        values.reserve(end);
        match &mut self.recipe {
            Recipe::Coded(code, kernel) => kernel.extend(code, misere, values, end, meter)?,
            Recipe::Listed(condition, kernel) => {
                let (mut tests, steps) = (Meter::new(budget), 20 * condition.size() as u64 + 20);
                let space = Space::new(&[end as i64], []);
                let has_loop = condition.contains(&|it| matches!(it, Term::Loop(_)));
                let code = if has_loop { None } else { space.compile(condition) };
                let (mut slots, mut registers) = (slots(Int::ZERO, vec![]), space.registers());
                let allowed = |amount: usize| {
                    if let Some(code) = &code {
                        registers[0] = amount as i64;
                        tests.spend(code.cost + Space::owed(&mut registers))?;
                        return Ok(code.holds(&mut registers));
                    }
                    slots.now[0] = amount.into();
                    tests.spend(steps)?;
                    condition
                        .holds(&mut slots)
                        .map_err(|fault| fault.error(&format!("on taking {amount}")))
                };
                kernel.extend(allowed, misere, values, end, meter)?;
            }
            Recipe::Partitioned(game, xors) => partitioned::extend(game, xors, values, end, meter)?,
            Recipe::General(kernel) => {
                kernel.extend((&self.rules, &self.mover), misere, values, end, budget)?;
            }
        }
        meter.settle()?;
        let steps = work_before - budget.work_left();
        if std::mem::replace(&mut self.growth.started, true) {
            self.growth.spent += steps;
            self.growth.rates.push((end as f64, steps.max(1) as f64 / (end - len) as f64));
        }
        Ok(())
    }

    pub(super) fn look_for_period(&mut self, with_automata: bool, budget: &Budget) -> Result<()> {
        let len = self.values.len();
        // A look reads every value, which matters only where values come cheaply.
        let cheap = self.growth.rate().is_some_and(|rate| rate < 100.0);
        self.growth.next_look = len + 16 + len / if cheap { 2 } else { 8 };
        budget.spend(2 * len as u64)?;
        let proved = match &self.recipe {
            Recipe::Coded(code, _) => period::prove(code, self.misere, &self.values),
            Recipe::Partitioned(game, _) => period::prove_partition(game, &self.values),
            Recipe::Listed(..) | Recipe::General(_) => None,
        };
        self.law = proved.map(Law::by_theorem);
        match self.law.is_none() && with_automata && len >= INDUCTION_EVIDENCE {
            true => self.try_automata(budget),
            false => Ok(()),
        }
    }

    /// Automata get the cycles that no theorem would prove, however long they lasted.
    fn try_automata(&mut self, budget: &Budget) -> Result<()> {
        let needs_step = match self.code() {
            None if self.automatic => false,
            Some(code) if code.splits() && !code.is_bounded() => false,
            Some(code) if !code.three.is_empty() => true,
            _ => return Ok(()),
        };
        let worth_trying = |cycle: &period::Cycle| {
            let small = cycle.start + cycle.length <= INDUCTION_SIZE;
            let failed = self.growth.failed.filter(|&(_, limit)| budget.work_limit() <= limit);
            small && (cycle.step > 0 || !needs_step) && failed.is_none_or(|it| it.0 != *cycle)
        };
        let Some(cycle) = period::conjecture(&self.values).filter(worth_trying) else {
            return Ok(());
        };
        let share = period_search(budget.work_limit()).saturating_sub(self.growth.spent);
        let (len, work_before) = (self.values.len(), budget.work_left());
        let prove = |share: &Budget| ValuedHeaps::of_cycle(self, cycle, share);
        match Aside::proof_of_cycle(share).run(budget, prove) {
            Ok(Some(proof)) => self.law = Some(Law { cycle, proof: Proof::Automata(proof) }),
            Err(error) if !error.is_limit() => return Err(error),
            // A brief trial of the whole sequence must not rule out a full one.
            Err(error) if budget.is_share() && work_before < share => {
                self.growth.next_look = len;
                return Err(error);
            }
            Err(_) => self.growth.failed = Some((cycle, budget.work_limit())),
            Ok(None) => self.growth.failed = Some((cycle, u64::MAX)),
        }
        self.growth.spent += work_before - budget.work_left();
        Ok(())
    }
}
