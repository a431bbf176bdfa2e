//! Periods of the lost positions where all heaps but two are fixed.

mod engine;
mod feed;
mod history;
mod job;
mod kernel;
mod lattice;
mod masks;
mod period;
mod skewed;
mod sweep;
mod tail;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;

pub use engine::StripEngine;
pub use period::Period;

use crate::shape::strips::StripRules;
use crate::theorem::Reduction;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, approximate};
use bouton_rules::term::{Interval, Slots, Term, Var, equivalent};
use bouton_rules::{Error, Game, Limits, Result};
use job::Job;
use tail::Tail;

const MAX_SMALL_HEAP: u16 = 4000;

/// The positions of a game in which all heaps but two have given sizes.
#[derive(Clone, Debug)]
pub struct Strip {
    rules: Arc<StripRules>,
    /// Sorted.
    fixed: Vec<Int>,
    free: [usize; 2],
    /// The rules are those of the reduced game.
    is_reduced: bool,
}

impl Strip {
    /// The strip that a condition such as `a == 5 and b == 9` picks out among the positions of so
    /// many heaps, with the tokens as the game starts. `None` unless the condition fixes all heaps
    /// but two and says nothing else, and the rules are of the right kind.
    pub fn new(game: &Game, heaps: usize, given: &str) -> Result<Option<Strip>> {
        let (ground, given) = (game.ground(heaps)?, game.claim(given, heaps)?);
        // A token that the condition mentions takes every value, and a strip has only one.
        let sizes =
            fixed_sizes(&given.term, ground.width).filter(|_| !given.mentions.contains(&true));
        let Some(sizes) = sizes else { return Ok(None) };
        let free: Vec<usize> = (0..heaps).filter(|&heap| sizes[heap].is_none()).collect();
        let starts = game.start_terms(heaps)?;
        let counts: Option<Vec<Int>> = starts.iter().map(|it| it.constant().cloned()).collect();
        let (Ok(free), Some(counts)) = (free.try_into(), counts) else { return Ok(None) };
        let mut fixed: Vec<Int> = sizes.into_iter().flatten().collect();
        fixed.sort();
        let reduced = Reduction::of_all_starts(game, heaps);
        let rules = rules_of(reduced.as_ref().unwrap_or(game), heaps, &counts)?;
        Ok(rules.map(|rules| Strip {
            rules: rules.into(),
            fixed,
            free,
            is_reduced: reduced.is_some(),
        }))
    }

    /// The indexes of the two heaps that may have any size.
    pub fn free_heaps(&self) -> [usize; 2] {
        self.free
    }

    /// Finds the period and proves it, or refuses if that is beyond the limits.
    pub fn period(&self, limits: &Limits) -> Result<Period> {
        self.period_within(&Budget::new(limits))
    }

    #[doc(hidden)]
    pub fn period_within(&self, budget: &Budget) -> Result<Period> {
        let rules = &self.rules;
        let top = &small_heaps(rules, &self.fixed, budget)?;
        let tail = Tail::of(rules, top.last().copied().unwrap_or(0)).ok_or_else(|| {
            Error::not_applicable("the rules settle too late to follow this strip")
        })?;
        let job = Job { rules, top, tail, last_row: None };
        let mut sweep = job.start(budget)?;
        sweep.trace = Some(vec![]);
        job.finish(&mut sweep, budget)?;
        let (mut trace, mut cycle) =
            (sweep.trace.take().unwrap_or_default(), sweep.watch.settled());
        if self.is_reduced && top.iter().all(|&heap| heap == 0) {
            // The one lost position of Nim 2 that the reduced game lacks: all heaps empty.
            trace.extend_from_within(cycle.start.to_usize()..=cycle.start.to_usize());
            (trace[0], cycle.start) = (0, cycle.start + 1);
        }
        Ok(Period::shortest(&trace, cycle))
    }
}

/// The rules from these token counts on, if they fall into strips and settle far out.
fn rules_of(game: &Game, heaps: usize, counts: &[Int]) -> Result<Option<StripRules>> {
    Ok(StripRules::of(game, heaps, counts)?.filter(|rules| Tail::of(rules, 1).is_some()))
}

/// The values that a condition gives to coordinates, if that is all it says.
fn fixed_sizes(given: &Term, width: usize) -> Option<Vec<Option<Int>>> {
    let mut ranges = Slots { now: vec![Interval::NATURAL; width], next: vec![], locals: vec![] };
    if given.can_fail() || given.reads(|var| matches!(var, Var::Local(_))) {
        return None;
    }
    // One size may follow from another, as in `b == a + 4 and a == 5`.
    (0..width).all(|_| ranges.assume(given)).then_some(())?;
    let sizes: Vec<Option<Int>> = ranges.now.iter().map(|it| it.single().cloned()).collect();
    let has_size = |(at, size): (usize, &Option<Int>)| {
        size.clone().map(|size| Term::from(Var::Now(at)).equals(Term::Const(size)))
    };
    equivalent(given, &Term::all(sizes.iter().enumerate().filter_map(has_size))).then_some(sizes)
}

/// The sorted small heaps as machine numbers, or a refusal.
fn small_heaps<'a>(
    rules: &StripRules,
    heaps: impl IntoIterator<Item = &'a Int> + Clone,
    budget: &Budget,
) -> Result<Vec<u16>> {
    let small = |heap| u16::try_from(heap).ok().filter(|&heap| heap <= MAX_SMALL_HEAP);
    if let Some(top) = heaps.clone().into_iter().map(small).collect() {
        return Ok(top);
    }
    let sizes: Vec<f64> = heaps.into_iter().map(|heap| approximate(heap) + 1.0).collect();
    let at_least: f64 =
        (1..).zip(&sizes).map(|(place, size)| (size / place as f64).max(1.0)).product();
    let words = sizes[sizes.len() - 1] / 64.0;
    budget.afford(sweep::JOB, words * sweep::bytes_for(rules, at_least, 1), 0.0)?;
    Err(Error::too_large(format!("strips need all heaps but two to be at most {MAX_SMALL_HEAP}")))
}
