//! Deciding claims that use `lost` and `grundy` freely.
//!
//! `answers` finds proved knowledge for the kernel to decide them by, and `judge` tries them at one
//! position.

mod answers;
mod export;
mod judge;
#[cfg(test)]
mod tests;

pub(super) use export::to_lean;

use super::general::Survey;
use super::rule_automata::fault_error;
use super::scan::Scan;
use super::scope::{is_vacant, no_position};
use super::verdict::{Counterexample, Obstacle, Proof, Verdict};
use answers::{Answers, Known};
use bouton_engines::members::least_in;
use bouton_engines::plan::{Aside, Asserting, Plan};
use bouton_kernel::Purpose;
use bouton_kernel::assertion::{Assertion, Queried, domain};
use bouton_kernel::logic::now;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::term::Slots;
use bouton_rules::{Error, Position, Result};
use judge::objection;

/// A claim about any number of heaps is tried on up to so many.
const MOST_HEAPS: usize = 4;

pub(super) fn decide(assertion: &Assertion, budget: &Budget) -> Result<Verdict> {
    assertion.check_values()?;
    if assertion.reach != Default::default() {
        return by_instances(assertion, budget);
    }
    let scope = &assertion.scope;
    let mut scan = Scan::of(scope, 40 * assertion.claim.height)?;
    let (mut small, mut found) = (Answers::new(Known::default(), scope)?, None);
    let end = Plan::for_assertion(scope.given_text.is_some()).run(budget, |step, share| {
        if step.method == Asserting::Scan {
            let is_right = &mut |position: &mut Position, share: &Budget| {
                Ok(objection(assertion, position, &mut small, share)?.is_none())
            };
            let Some(position) = scan.find(step.effort, share, is_right)? else { return Ok(None) };
            let wrong = refuted(assertion, position, &mut small, scan.is_exhaustive(), share)?;
            found = Some(wrong);
            return Ok(found.take_if(|it| it.is_smallest()).map(Verdict::Refuted));
        }
        let reading = assertion.read()?;
        if is_vacant(scope, share)? {
            return Err(no_position(scope.given_text.is_some()));
        }
        let known = match step.method {
            Asserting::Period => return by_period(assertion, &reading, share),
            Asserting::AsGuess => answers::as_guess(assertion, &reading, share)?,
            method => answers::learn(assertion, &reading, method == Asserting::LearnScope, share)?,
        };
        known.map(|known| by_automata(assertion, &reading, known, share)).transpose()
    })?;
    Ok(match (end, found) {
        (Ok(verdict), _) => verdict,
        (Err(_), Some(wrong)) => Verdict::Refuted(wrong),
        (Err(stops), None) => {
            let (checked, exhaustive) = (scan.checked(), scan.is_exhaustive());
            Verdict::Unknown(Obstacle { checked, exhaustive, ..Obstacle::to(stops.last()) })
        }
    })
}

/// This can only refute. The parameters keep their values.
fn by_instances(assertion: &Assertion, budget: &Budget) -> Result<Verdict> {
    let (reach, mut survey, mut has_gaps) = (&assertion.reach, Survey::default(), false);
    let heaps = assertion.scope.heaps;
    for count in if reach.any_heaps { 1..=MOST_HEAPS } else { heaps..=heaps } {
        let instance = Assertion { reach: Default::default(), ..assertion.on(count)? };
        if within_limits(is_vacant(&instance.scope, budget))? == Some(true) {
            continue;
        }
        match Aside::ASSERTED_INSTANCE.attempt(budget, |share| decide(&instance, share))? {
            Some(Verdict::Refuted(mut wrong)) => {
                wrong.smallest &= !has_gaps && reach.params.is_empty();
                return Ok(Verdict::Refuted(wrong));
            }
            Some(Verdict::Proved(_)) if reach.params.is_empty() => survey.proved_counts.push(count),
            Some(Verdict::Proved(_)) => survey.proved_instances += 1,
            Some(Verdict::Unknown(_)) | None => has_gaps = true,
        }
    }
    let reason = assertion.read().expect_err("the kernel takes only instances");
    Ok(Verdict::Unknown(Obstacle { survey, is_general: true, ..Obstacle::to(reason) }))
}

fn by_period(assertion: &Assertion, reading: &Queried, budget: &Budget) -> Result<Option<Verdict>> {
    let Some(periodic) = answers::periodic(&assertion.scope.game, budget)? else { return Ok(None) };
    let by_tail = |share: &Budget| reading.by_period(&periodic, share);
    match Aside::TAIL_OF_A_CLAIM.attempt(budget, by_tail)? {
        Some(Ok(proved)) => Ok(Some(Verdict::Proved(Proof::asserted(proved, Some(&periodic), 0)))),
        Some(Err(heap)) => {
            let answers = &mut Answers::new(Known::of_period(periodic), &assertion.scope)?;
            let position = assertion.scope.game.at(vec![heap]);
            Ok(Some(Verdict::Refuted(refuted(assertion, position, answers, true, budget)?)))
        }
        None => by_automata(assertion, reading, Known::of_period(periodic), budget).map(Some),
    }
}

fn by_automata(
    assertion: &Assertion,
    reading: &Queried,
    mut known: Known,
    budget: &Budget,
) -> Result<Verdict> {
    known.spell_out(reading)?;
    let argument = reading.argue(&known.arguments)?;
    let breach = match argument.check(budget)? {
        Ok(proved) => {
            let proof =
                Proof::asserted(proved, known.periodic.as_deref().map(|it| &**it), known.states);
            return Ok(Verdict::Proved(proof));
        }
        Err(breach) if breach.duty.purpose == Purpose::Claim => breach,
        Err(breach) => return Err(breach.reason()),
    };
    let (scope, digits) = (&assertion.scope, argument.numeration());
    let tracks = Vec::from_iter((0..scope.width()).map(now));
    let positions = breach.cases.exists(|track| !tracks.contains(&track), budget)?;
    let point = least_in(&positions, digits, &[tracks[..scope.heaps].into()], &tracks, budget)?;
    let position = scope.game.at(point.ok_or_else(|| breach.reason())?);
    refuted(assertion, position, &mut Answers::new(known, scope)?, true, budget)
        .map(Verdict::Refuted)
}

/// The counterexample at a suspect position. It is bad input if the claim has no value there.
fn refuted(
    assertion: &Assertion,
    position: Position,
    oracle: &mut Answers,
    is_smallest: bool,
    budget: &Budget,
) -> Result<Counterexample> {
    let point = &mut Slots { now: position.coordinates(), ..Slots::default() };
    let in_scope = domain(&assertion.scope)?.holds(point);
    in_scope.map_err(|fault| fault_error(fault, "`require` or the given condition", &position))?;
    let said = objection(assertion, &position, oracle, budget)?;
    let said = said.ok_or_else(|| Error::nothing_found("too few outcomes are known"))?;
    let is_lost = oracle.is_lost(&position, budget)?;
    Ok(Counterexample::explained(position, is_lost, said, is_smallest))
}
