//! Theorems about any number of heaps, and about every value of a parameter.
//!
//! `certificate` guesses what the kernel needs besides the claim, and `theorem` tries larger regions.
//! A duty that fails refutes nothing, so counterexamples come from `instances`. `engine` and
//! `strategy` answer positions by a theorem.

mod certificate;
mod engine;
mod instances;
mod legend;
mod strategy;
mod sweeps;
#[cfg(test)]
mod tests;
mod theorem;

pub use engine::GeneralEngine;
pub(super) use instances::{Survey, with_values};
pub(super) use legend::to_mona;
pub(super) use theorem::{check_digits, is_vacant};

use super::Verdict;
use super::verdict::{Obstacle, Proof};
use bouton_engines::plan::{Generalising, Plan};
use bouton_kernel::induction::general::{GeneralClaim, Generalisation, Profiling};
use bouton_kernel::{Argument, Proposition};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::error::Stop;
use theorem::Attempt;

pub(super) fn decide(statement: &Proposition, budget: &Budget) -> Result<Verdict> {
    let question = GeneralClaim::of(statement)?;
    let (mut survey, mut doubt, mut settled) = (Survey::default(), None, None);
    let end = Plan::for_theorem().run(budget, |step, share| match step.method {
        Generalising::Profiles if settled.is_some() => settled.take().unwrap_or(Ok(None)),
        Generalising::Profiles => {
            let attempt = Attempt::new(&question, share);
            settled = match &attempt {
                Err(error) if error.stop() == Some(Stop::Share) => None,
                Err(error) => Some(Err(error.clone())),
                Ok(_) => Some(Ok(None)),
            };
            match attempt? {
                Attempt::Doubtful(found) => {
                    doubt = Some(found);
                    Ok(None)
                }
                attempt => {
                    Ok(Some(Verdict::Proved(Proof::general(attempt.theorem(&question)?, share)?)))
                }
            }
        }
        Generalising::SingleHeaps => super::values::decide(statement, share),
        Generalising::Instances => {
            let suspects = doubt.iter().map(|doubt| doubt.params.clone()).collect();
            Ok(survey.refute(statement, suspects, share)?.map(Verdict::Refuted))
        }
    })?;
    Ok(end.unwrap_or_else(|stops| {
        let reason = doubt.map_or_else(|| stops.last(), |doubt| doubt.reason);
        Verdict::Unknown(Obstacle { survey, ..Obstacle::new(statement, reason) })
    }))
}

/// The duties that would prove a claim, whether or not they hold.
pub(super) fn argue(claim: &GeneralClaim, budget: &Budget) -> Result<Argument<Generalisation>> {
    certificate::argue(Profiling::new(claim, None)?, budget)
}
