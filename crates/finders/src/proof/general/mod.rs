//! Theorems about any number of heaps, and about every value of a parameter.
//!
//! The rules and the claim become a `model`: terms over the few heaps that a move touches and the
//! `profile` of the others (`reader`, `aggregates`, `steps`). An `argument` lists what must never
//! happen, as `sentence`s that automata decide. A failure there refutes nothing, so counterexamples
//! come from `instances`. `docs/proofs.md` has the whole argument.

mod aggregates;
mod argument;
mod choice;
mod descent;
mod division;
mod engine;
mod frame;
mod instances;
mod model;
mod mona;
mod profile;
mod reader;
mod sentence;
mod steps;
mod strategy;
mod symbol;
#[cfg(test)]
mod tests;
mod theorem;

pub use engine::GeneralEngine;
pub(super) use instances::Survey;
pub(super) use theorem::Theorem;

use super::verdict::{Obstacle, Proof};
use super::{Statement, Verdict};
use argument::Argument;
use bouton_engines::plan::{Generalising, Plan};
use bouton_rules::budget::Budget;
use bouton_rules::error::Stop;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Game, Result};
use model::Model;
use theorem::Attempt;

/// As many heaps as there are letters to name them.
pub(super) const LETTERED: usize = 26;

/// What a statement speaks of besides the sizes of the heaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Reach {
    pub any_heaps: bool,
    /// The parameters that take every natural value.
    pub params: Vec<usize>,
}

/// A statement, not yet unrolled.
#[derive(Clone, Debug)]
struct Question {
    game: Game,
    heaps: Option<usize>,
    params: Vec<usize>,
    given: Option<Expr>,
    claim: Expr,
    /// For each state and token count, whether it takes every value.
    free: Vec<bool>,
}

/// More positions than a statement speaks of, for where play leaves those.
struct Extension {
    /// The token counts that play can reach.
    tokens: Vec<Vec<u64>>,
    /// For each of them, which positions outside the statement are lost; or else as it claims.
    lemmas: Vec<Expr>,
}

impl Question {
    fn of(statement: &Statement) -> Result<Self> {
        let Statement { scope, text, reach, .. } = statement;
        let heaps = (!reach.any_heaps).then_some(scope.heaps);
        let read = |text: &str| read_claim(text, &scope.game.setup.rules, heaps.unwrap_or(0));
        Ok(Self {
            game: scope.game.clone(),
            heaps,
            params: reach.params.clone(),
            given: scope.given_text.as_deref().map(read).transpose()?,
            claim: read(text)?,
            free: scope.free.clone(),
        })
    }

    fn param_names(&self) -> Vec<&str> {
        let params = &self.game.setup.rules.params;
        self.params.iter().map(|&param| params[param].rule.name.text.as_str()).collect()
    }
}

/// Checks that a text names no single heap by a letter.
pub fn check_for_any_heaps(game: &Game, text: &str) -> Result<()> {
    let rules = &game.setup.rules;
    match read_claim(text, rules, 0) {
        Ok(_) => Ok(()),
        Err(error) => Err(read_claim(text, rules, LETTERED).err().unwrap_or_else(|| {
            error.with_help(
                "letters name the heaps only if their number is chosen (`--heaps 3` on the command \
                 line); for any number, use something like `xor(heaps)`",
            )
        })),
    }
}

pub(super) fn decide(statement: &Statement, budget: &Budget) -> Result<Verdict> {
    let question = Question::of(statement)?;
    let (mut survey, mut doubt, mut settled) = (Survey::default(), None, None);
    let end = Plan::for_theorem().run(budget, |step, share| match step.method {
        Generalising::Profiles if settled.is_some() => settled.take().unwrap_or(Ok(None)),
        Generalising::Profiles => {
            let attempt = Theorem::attempt(&question, share);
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
                attempt => Ok(Some(Verdict::Proved(Proof::general(attempt.theorem(&question)?)))),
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

/// The duties that would prove the statement, whether or not they hold.
pub(super) fn to_mona(statement: &Statement, budget: &Budget) -> Result<String> {
    let question = Question::of(statement)?;
    Ok(Argument::new(Model::new(&question, None)?, budget)?.to_mona(&question))
}
