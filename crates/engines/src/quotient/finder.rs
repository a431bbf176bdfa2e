//! Guesses the quotient heap by heap. Nothing here is trusted: the kernel has the last word.
//!
//! A candidate is right before its earliest failure. It is enlarged until that position has an
//! element of its own, each element gets the outcome of its earliest position, and it is reduced
//! again. That moves the failure later, and since the new outcomes spread to all positions of an
//! element, usually far later. The idea is Plambeck and Siegel's.

use super::candidate::{Candidate, Options};
use super::survey::Survey;
use super::{MAX_ORDER, too_many_elements};
use bouton_kernel::period::Cycle;
use bouton_kernel::quotient::{Element, Heaps};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::{Narrow, saturated_size};

pub(super) struct Finder {
    /// The quotient of the heaps so far.
    pub candidate: Candidate,
    /// Of `candidate`, unless the last heap stopped it half-way.
    survey: Option<Survey>,
}

/// Whether a move takes a bounded amount, and leaves at most two heaps, of any sizes.
pub(super) fn may_repeat(heaps: &Heaps) -> bool {
    heaps.code().is_some_and(|code| code.is_bounded() && code.three.is_empty() && !code.unequal)
}

impl Finder {
    pub fn new() -> Self {
        Self { candidate: Candidate::trivial(), survey: None }
    }

    /// Takes in heaps up to `last`, or until their elements are sure to repeat.
    pub fn run(&mut self, heaps: &mut Heaps, last: u64, budget: &Budget) -> Result<()> {
        for heap in (self.candidate.heaps()..).take_while(|&heap| heap as u64 <= last) {
            budget.spend(4 * heap as u64)?;
            if self.period(heaps).is_some() {
                break;
            }
            heaps.reach(heap, budget)?;
            self.advance(heaps.options(), budget)?;
        }
        Ok(())
    }

    /// The shortest cycle that carries the elements so far to all heaps.
    pub fn period(&self, heaps: &Heaps) -> Option<Cycle> {
        let (code, all) = (heaps.code().filter(|_| may_repeat(heaps))?, self.candidate.elements());
        // The kernel asks for no more heaps than this leaves room for.
        let room = all.len().saturating_sub(saturated_size(code.horizon()).saturating_add(1));
        let room = room / if code.splits() { 2 } else { 1 };
        (1..room).find_map(|length| {
            let differs = (0..all.len() - length).rfind(|&heap| all[heap] != all[heap + length]);
            let start = differs.map_or(0, |heap| heap + 1);
            let cycle = Cycle { start: start as u64, length: length as u64, step: 0 };
            (start.max(1) + length <= room).then_some(cycle)
        })
    }

    /// Takes in the next heap. If that fails, the quotient of the smaller ones stays.
    fn advance(&mut self, options: &Options, budget: &Budget) -> Result<()> {
        budget.spend(20 * self.candidate.order() as u64)?;
        let mut candidate = self.candidate.clone();
        let mut survey = self.survey.take().map_or_else(|| Survey::new(&candidate, budget), Ok)?;
        candidate.push(likeliest(&candidate, &survey, &options[candidate.heaps()]));
        while let Some(failure) = survey.first_failure(&candidate, options, budget)? {
            budget.report("finding the quotient", candidate.heaps() as u64, None);
            candidate = corrected(candidate, &failure, options, budget)?;
            survey = Survey::new(&candidate, budget)?;
        }
        (self.candidate, self.survey) = (candidate, Some(survey));
        Ok(())
    }
}

/// Of the known elements that are never lost where the heap has a winning move, one that is sure
/// to do, or else the one that is lost most often.
fn likeliest(candidate: &Candidate, survey: &Survey, options: &[Vec<usize>]) -> Element {
    let wins = candidate.wins(options, &survey.lost_beside);
    let fitting = (0..).zip(&survey.lost_beside).filter(|(_, lost)| !lost.meets(&wins));
    let best = fitting.max_by_key(|(element, lost)| (survey.covers(*element, &wins), lost.count()));
    best.filter(|_| !options.is_empty()).map_or(0, |(element, _)| element)
}

fn corrected(
    mut candidate: Candidate,
    failure: &[usize],
    options: &Options,
    budget: &Budget,
) -> Result<Candidate> {
    loop {
        let earliest = candidate.earliest(candidate.times(0, failure));
        let differs = (0..failure.len()).find(|&it| earliest.get(it) != Some(&failure[it]));
        let Some(heap) = differs.map(|index| failure[index]) else { break };
        let copies = failure.iter().filter(|&&other| other == heap).count().to_u32();
        // Nearly all cycles have length 2. A failure that keeps receding hints at a longer one.
        let period = match copies {
            ..=6 => 2,
            7..=14 => 4,
            _ => 12,
        };
        let elements = candidate.order() as u64 * u64::from(copies + period);
        budget.afford("the quotient", (elements * (64 + 4 * options.len() as u64)) as f64, 0.0)?;
        budget.spend(elements * (100 + 4 * options.len() as u64))?;
        candidate = candidate.counting(heap, copies, period);
    }
    candidate.settle(options, budget)?;
    let candidate = candidate.reduced(budget)?;
    if candidate.order() > MAX_ORDER { Err(too_many_elements()) } else { Ok(candidate) }
}
