//! The theorem about any number of interchangeable heaps, which Lean holds in a list.
//!
//! The rules and the claim may read that list only through the aggregates of a `profile`, and a
//! move names the few heaps that it changes (`statement`). What is left to show are sentences about
//! a fixed number of integers (`argument`). They are the kernel's own in spirit, but the profiles
//! are found afresh, since Lean has to see that they are the aggregates as they were written.

mod argument;
mod profile;
mod statement;
#[cfg(test)]
pub(super) mod tests;

use super::arithmetic::uncovered;
use super::game::{Stage, comment};
use super::steps::{Number, Steps, Truth, Variable};
use argument::Argument;
use bouton_kernel::Scope;
use bouton_kernel::induction::general::{Extension, GeneralClaim};
use bouton_rules::budget::Budget;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{Aggregate, Expr, Items, Source};
use bouton_rules::{Game, Result};
use statement::Statement;

pub(super) const CHECKER: &str =
    concat!(include_str!("../checker/Aggregates.lean"), include_str!("../checker/Profiles.lean"));

/// The file for what the kernel has accepted.
pub(super) fn write(
    claim: &GeneralClaim,
    extension: Option<&Extension>,
    budget: &Budget,
) -> Result<String> {
    if !claim.game.setup.rules.interchangeable() {
        return Err(uncovered("a row of any length"));
    }
    let stage = Stage::new(&claim.game, 0);
    // Most claims hold of the empty list too, and their statement need not leave it out.
    let attempt = |needs_heap| {
        let steps = &mut Steps::new(budget);
        let statement = Statement::new(&stage, claim, extension, needs_heap, steps)?;
        let proof = Argument::new(&statement, steps)?.written(steps)?;
        super::file(&statement.text, CHECKER, steps, &proof)
    };
    attempt(false).or_else(|_: bouton_rules::Error| attempt(true))
}

/// The file for any number of heaps, where a claim about a fixed number is a case of that. The
/// value of one heap is a case of their xor.
pub(in crate::proof) fn instead(scope: &Scope, claim: &str, budget: &Budget) -> Option<String> {
    let (game, rules) = (&scope.game, &scope.game.setup.rules);
    let read = |text: &str| read_claim(text, rules, 0).ok();
    let of_each = || {
        let value = game.stated_value(claim, 1).ok().flatten().filter(|_| !rules.declares("a"));
        let value = value.filter(|it| scope.heaps == 1 && !it.contains(&profile::reads_heaps))?;
        let each = Items::generated(value, "a", Source::Heaps { primed: false }, None);
        Some(Game::claim_of_value(Expr::aggregate(Aggregate::Xor, each)))
    };
    let general = GeneralClaim {
        game: game.clone(),
        heaps: None,
        params: vec![],
        given: scope.given_text.as_deref().map_or(Some(None), |it| read(it).map(Some))?,
        claim: read(claim).or_else(of_each)?,
        free: scope.free.clone(),
    };
    let heading = "/-! # The statement -/\n";
    let note =
        comment(&format!("This is for any number of heaps. On {}, it says: {claim}", scope.heaps));
    Some(write(&general, None, budget).ok()?.replacen(heading, &format!("{heading}{note}"), 1))
}

fn variables(count: usize, steps: &mut Steps) -> Vec<Number> {
    (0..count).map(|_| Number::Variable(steps.variable())).collect()
}

/// As `existMany`: the first variable is the outermost.
fn exist(hidden: &[Number], body: Truth, steps: &mut Steps) -> Result<Truth> {
    hidden.iter().try_rfold(body, |body, hidden| match hidden {
        Number::Variable(hidden) => steps.exist(*hidden, &body),
        _ => unreachable!("only variables are hidden"),
    })
}

/// What Lean calls some variables.
#[derive(Clone, Default)]
struct Names(Vec<(Number, String)>);

impl Names {
    fn with(mut self, variables: &[Number], name: &dyn Fn(usize) -> String) -> Self {
        self.0.extend(variables.iter().enumerate().map(|(at, it)| (it.clone(), name(at))));
        self
    }

    /// With the items of this list.
    fn listed(self, variables: &[Number], list: &str) -> Self {
        self.with(variables, &|at| format!("Checker.get {list} {at}"))
    }

    fn of(&self, variable: Variable) -> &str {
        let found = self.0.iter().find(|it| it.0 == Number::Variable(variable));
        &found.expect("each free variable has a name").1
    }

    fn list(&self, variables: &[Variable]) -> String {
        format!("[{}]", Vec::from_iter(variables.iter().map(|&it| self.of(it))).join(", "))
    }

    fn test(&self, test: &Truth, steps: &mut Steps) -> String {
        match test {
            Truth::Constant(holds) => holds.to_string(),
            Truth::Of(it) => format!("{}.val {}", steps.cite(it), self.list(&it.variables)),
        }
    }

    fn number(&self, number: &Number, steps: &mut Steps) -> String {
        match number {
            Number::Constant(it) => super::arithmetic::literal(it),
            Number::Variable(it) => self.of(*it).into(),
            Number::Of(it) => format!("{}.val {}", steps.cite(it), self.list(&it.variables)),
            Number::Hard(_) => unreachable!("a profile holds only plain numbers"),
        }
    }
}
