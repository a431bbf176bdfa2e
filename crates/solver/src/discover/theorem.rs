//! One formula for any number of heaps or every parameter, and what is known of it if it is not
//! proved.

use std::fmt;

use super::refutation;
use bouton_finders::fit::{Family, Fitted, Tested};
use bouton_finders::proof::{Obstacle, Proof, Statement, Verdict};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::saturated_size;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::words::{counted, listed};
use bouton_rules::{Error, Result};

/// Some short formula fits any smaller number of outcomes, so that is no conjecture.
pub(super) const MIN_TESTED: u64 = 100;

/// A claim that a search came up with.
pub struct Claim {
    pub expr: Expr,
    pub text: String,
}

impl Claim {
    pub fn new(expr: Expr) -> Self {
        Self { text: expr.condition_text(), expr }
    }
}

/// What speaks for a conjecture. Its `Display` says all of it.
#[derive(Clone, Debug)]
pub struct Evidence {
    tested: Tested,
    has_params: bool,
    /// Where its instances were put to the prover.
    instances: Option<Obstacle>,
}

impl Evidence {
    pub(super) fn of_tables(tested: Tested) -> Self {
        Self { tested, has_params: false, instances: None }
    }

    /// Notes that it is right about every single heap up to `last`, of which so many are legal.
    pub(super) fn extend_to(&mut self, last: u64, positions: u64) {
        if positions > self.tested.positions {
            self.tested = Tested { heaps: vec![(1, last)], positions };
        }
    }

    /// The numbers of heaps that it was tested on, ascending, each with a size up to which no
    /// position was left out. With parameters, that is for some small values of them.
    pub fn checked_sizes(&self) -> &[(usize, u64)] {
        &self.tested.heaps
    }

    /// The number of those positions. The formula was fitted to a few hundred examples.
    pub fn checked_positions(&self) -> u64 {
        self.tested.positions
    }

    /// Of a conjecture about any number of heaps: the numbers for which it is proved, ascending.
    pub fn proved_heap_counts(&self) -> &[usize] {
        self.instances.as_ref().map_or(&[], Obstacle::proved_heap_counts)
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range =
            |&(heaps, size): &(usize, u64)| format!("{} up to {size}", counted(heaps, "heap"));
        let ranges = listed(&Vec::from_iter(self.tested.heaps.iter().map(range)));
        let positions = counted(saturated_size(self.tested.positions), "position");
        let params = if self.has_params { ", for small parameters" } else { "" };
        write!(f, "It fits all {positions} of {ranges}{params}.")?;
        self.instances.iter().try_for_each(|instances| write!(f, " {instances}"))
    }
}

pub(super) enum Attempt {
    Proved(Claim, Proof),
    /// With what stopped the proof.
    Conjecture(Claim, Box<Evidence>, Error),
}

/// Guesses for about `effort` steps, and has the guess decided.
pub(super) fn attempt(family: &Family, effort: u64, budget: &Budget) -> Result<Attempt> {
    let Some(Fitted { claim, tested, .. }) = family.guess(effort, budget)? else {
        return Err(Error::nothing_found("no short formula fits the small positions"));
    };
    let claim = Claim::new(claim);
    match statement(family, &claim)?.decide(budget)? {
        Verdict::Proved(proof) => Ok(Attempt::Proved(claim, proof)),
        Verdict::Refuted(wrong) => Err(refutation::in_words(family, &claim.text, wrong.position())),
        Verdict::Unknown(_) if tested.positions < MIN_TESTED => {
            Err(Error::nothing_found("too few small positions are given to test a formula on"))
        }
        Verdict::Unknown(obstacle) => {
            let (reason, has_params) = (obstacle.reason().clone(), !family.params.is_empty());
            let evidence = Evidence { tested, has_params, instances: Some(obstacle) };
            Ok(Attempt::Conjecture(claim, evidence.into(), reason))
        }
    }
}

/// What is proved is the text that is shown, as `prove` would read it.
fn statement(family: &Family, claim: &Claim) -> Result<Statement> {
    let statement = match family.heaps {
        Some(heaps) => Statement::new(&family.game, heaps, &claim.text),
        None => Statement::for_any_heaps(&family.game, &claim.text),
    };
    // The user did not write this text, so it is no bad input if it is too long, say.
    let statement = statement.map_err(|error| {
        Error::nothing_found(format!("the formula that fits cannot be stated: {}", error.message()))
    })?;
    let statement = family.params.iter().try_fold(statement, |it, param| it.for_every(param))?;
    family.given.iter().try_fold(statement, |it, given| it.given(given))
}
