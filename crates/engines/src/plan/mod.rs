//! The one planner: for each kind of question, what is tried, in what order, with how much work.
//!
//! The plans are lists of methods and amounts, in `positions`, `tables` and `proofs`. Whoever asks
//! a question supplies the code of each method, and [`Plan::run`] does the rest. A lone attempt with
//! a share of the work is an [`Aside`].

mod advice;
mod aside;
mod assertions;
mod comparisons;
pub mod effort;
mod filling;
mod formulas;
mod heaps;
mod positions;
mod proofs;
mod stops;
mod tables;
#[cfg(test)]
mod tests;
mod theorems;

pub use aside::Aside;
pub use assertions::Asserting;
pub use comparisons::{Comparing, ComparingAll, MAP_GLANCE, Overlaying};
pub(crate) use filling::Filling;
pub(crate) use heaps::{Evaluating, HeapFacts, STRIP_TRIAL, period_search};
pub use positions::{PositionFacts, Solving};
pub use proofs::{Deciding, Discovering, DiscoveryFacts, Extending, Seeking};
pub use stops::Stops;
pub use tables::{TableFacts, Tabulating};
pub use theorems::Generalising;
pub use theorems::Instance;

use bouton_rules::budget::{Budget, steps_in_words};
use bouton_rules::error::Stop;
use bouton_rules::{Error, Result, Shortage};
use effort::ALL;

/// One way of answering a kind of question.
pub trait Method: Copy + PartialEq {
    /// For the log.
    fn name(self) -> &'static str;
}

#[derive(Clone, Copy)]
pub struct Step<M> {
    pub method: M,
    /// For a method that guesses: the work after which it takes it that there is nothing to find.
    pub effort: u64,
    /// The work after which it is stopped, even in the middle of a proof.
    share: u64,
    /// The largest estimate at which it begins a job.
    estimate: u64,
    /// Its share once a method has found the question too large.
    share_after_refusal: u64,
    role: Role,
}

/// What it means when a step stops.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Nothing: it was a brief try.
    Trial,
    /// As `Trial`, but it is tried only if the step before it needs more than its share, and may
    /// yet fit the limits. So it spares a long job, and delays no refusal.
    Rival,
    /// It is a reason to give, if no later step answers.
    Attempt,
    /// As `Attempt`, and unless only its share ran out, there are too many positions to visit.
    Estimate,
    /// No later step can do better.
    Last,
}

impl<M> Step<M> {
    const fn new(method: M, role: Role) -> Self {
        Self { method, effort: ALL, share: ALL, estimate: ALL, share_after_refusal: ALL, role }
    }

    fn within(self, share: u64) -> Self {
        Self { effort: share, share, ..self }
    }

    /// Guesses for `effort` steps, and may take `factor` times that with its proof.
    fn guessing(self, effort: u64, factor: u64) -> Self {
        Self { effort, share: effort.saturating_mul(factor), ..self }
    }

    /// Begins only what is estimated within `estimate`, but does not throw it away at that point.
    fn expecting(self, estimate: u64) -> Self {
        Self { estimate, ..self.within(4 * estimate) }
    }

    fn after_refusal(self, share_after_refusal: u64) -> Self {
        Self { share_after_refusal, ..self }
    }
}

pub struct Plan<M> {
    goal: &'static str,
    steps: Vec<Step<M>>,
}

impl<M: Method> Plan<M> {
    /// Of the steps, those whose condition holds. A method may recur with a larger share.
    fn new(goal: &'static str, steps: impl IntoIterator<Item = (bool, Step<M>)>) -> Self {
        let steps = steps.into_iter();
        let mut kept = Vec::with_capacity(steps.size_hint().0);
        kept.extend(steps.filter_map(|(wanted, step)| wanted.then_some(step)));
        Self { goal, steps: kept }
    }

    /// Tries the steps until one answers; otherwise says why each stopped. `attempt` gives `None`
    /// where its method has nothing to say. An error that is not a [`Stop`] ends the plan.
    pub fn run<T>(
        &self,
        budget: &Budget,
        mut attempt: impl FnMut(Step<M>, &Budget) -> Result<Option<T>>,
    ) -> Result<Result<T, Stops<M>>> {
        budget.log(|| self.outline());
        let (mut stops, mut refused, mut unfit) = (Stops::default(), false, Vec::new());
        let (mut is_postponed, mut shortfalls) = (false, Vec::<(M, Error)>::new());
        for &step in &self.steps {
            let is_wanted = std::mem::take(&mut is_postponed) || step.role != Role::Rival;
            let allowed =
                if refused { step.share.min(step.share_after_refusal) } else { step.share };
            if allowed == 0 || !is_wanted || unfit.contains(&step.method) {
                continue;
            }
            let (before, share) = (budget.work_left(), budget.step(allowed, step.estimate));
            let is_brief = matches!(step.role, Role::Trial | Role::Rival);
            let still_holds = |(method, error): &&(M, Error)| {
                // More work would not make room. An estimate of work may be wrong, so it only spares
                // a brief try.
                *method == step.method
                    && (matches!(error.shortage(), Some(Shortage::Memory(_)))
                        || is_brief && work_needed(error).saturating_sub(budget.spent()) > allowed)
            };
            let known = shortfalls.iter().find(still_holds).map(|it| Err(it.1.clone()));
            let result = known.unwrap_or_else(|| attempt(step, &share));
            budget.log(|| report(step.method, &result, before - budget.work_left()));
            match result {
                Ok(Some(answer)) => return Ok(Ok(answer)),
                Ok(None) => {}
                Err(error) => {
                    let Some(stop) = error.stop() else { return Err(error) };
                    if stop == Stop::NotApplicable {
                        unfit.push(step.method);
                    }
                    shortfalls.extend(error.shortage().map(|_| (step.method, error.clone())));
                    is_postponed = stop == Stop::Share;
                    let need = work_needed(&error);
                    let is_final = step.share == ALL || need > budget.work_limit();
                    refused |= step.role == Role::Estimate && is_final;
                    // A higher limit would not enlarge the step's share, so it must not be advised.
                    let is_beyond = need.saturating_sub(budget.spent()) > allowed
                        || stop == Stop::Share && error.shortage().is_some();
                    let error = if is_beyond { Budget::beyond_share() } else { error };
                    if !is_brief || stop == Stop::NotApplicable {
                        stops.add(step.method, error);
                    }
                    if step.role == Role::Last {
                        break;
                    }
                }
            }
        }
        Ok(Err(stops))
    }

    fn outline(&self) -> String {
        let step = |step: &Step<M>| match step.share {
            ALL => step.method.name().to_owned(),
            share => format!("{} ({})", step.method.name(), steps_in_words(share as f64)),
        };
        format!("plan to {}: {}", self.goal, Vec::from_iter(self.steps.iter().map(step)).join(", "))
    }
}

/// The steps that the whole question would take, as far as the error tells.
fn work_needed(error: &Error) -> u64 {
    match error.shortage() {
        Some(Shortage::Work(Some(need))) => need,
        _ => 0,
    }
}

fn report<T>(method: impl Method, result: &Result<Option<T>>, spent: u64) -> String {
    let (name, spent) = (method.name(), steps_in_words(spent as f64));
    match result {
        Ok(Some(_)) => format!("  {name}: answered, {spent}"),
        Ok(None) => format!("  {name}: nothing, {spent}"),
        Err(error) => format!("  {name}: stopped, {spent}: {}", error.message()),
    }
}
