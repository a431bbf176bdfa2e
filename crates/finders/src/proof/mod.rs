//! Proofs for all heap sizes.

// All of this only looks for certificates, which `bouton_kernel` checks. `rule_automata` lets it
// compute with the rules. The positions of a question get a `region` that play stays in, and a
// `ranking`. `learning` guesses the lost ones. `decide` runs all that for a claim, and `seeker` for
// a game without one.
mod assertion;
mod classes;
mod codings;
pub mod compare;
mod decide;
#[cfg(test)]
mod digit_tests;
mod engine;
mod export;
mod gaps;
mod general;
mod guesser;
mod judge;
mod lean;
mod learn;
mod learning;
mod lost_set;
mod mona;
mod outcomes;
mod positions;
mod probe;
mod ranking;
mod region;
mod rule_automata;
mod scan;
mod scope;
mod seeker;
mod solution;
mod strategy;
#[cfg(test)]
mod tests;
mod values;
mod verdict;
#[cfg(test)]
mod view_tests;
mod views;
mod window;

pub use engine::AutomatonEngine;
pub use general::GeneralEngine;
pub use lost_set::LostSet;
pub use seeker::Seeker;
pub use solution::Solution;
pub use values::ValueEngine;
pub use verdict::{Counterexample, Obstacle, Proof, Verdict};

use bouton_kernel::assertion::Assertion;
use bouton_kernel::{Proposition, Reach, Scope, without_letters};
use bouton_rules::budget::Budget;
use bouton_rules::game::Claimed;
use bouton_rules::{Game, Limits, Result};
use decide::decide;

/// "With this many heaps, or with any number, a position is lost exactly when the claim holds."
///
/// It speaks of the legal positions that satisfy the given condition. A state or token that
/// neither text mentions has its starting value; one that is mentioned takes every value, so it
/// is bad input to have set its start.
#[derive(Clone, Debug)]
pub struct Statement {
    form: Form,
    /// Whether the text says what is true at every position, by way of `lost` or `grundy`.
    asserts: bool,
}

#[derive(Clone, Debug)]
enum Form {
    Formula(Proposition),
    Assertion(Assertion),
}

/// With the coding of the heaps that suits the claim.
fn suited(mut proposition: Proposition) -> Proposition {
    proposition.scope.coding = codings::suiting(&proposition.claim, &proposition.scope);
    proposition
}

impl Statement {
    /// Reads the claim, an expression of the rule language. One of the form `grundy == EXPR` says
    /// instead that EXPR is the Grundy value of each position. Any other that uses `lost` or `grundy`,
    /// such as `not (lost and lost(a, b + 1))`, says that it is true at each position.
    pub fn new(game: &Game, heaps: usize, claim: &str) -> Result<Self> {
        game.check_heap_count(heaps)?;
        Self::read(game, Some(heaps), claim)
    }

    fn read(game: &Game, heaps: Option<usize>, claim: &str) -> Result<Self> {
        let formula = |text: &str| {
            let for_any = || Proposition::for_any_heaps(game, text);
            let read = heaps.map_or_else(for_any, |heaps| Proposition::new(game, heaps, text));
            read.map(suited).map(Form::Formula)
        };
        let claimed = |heaps| game.claimed(claim, heaps);
        let (form, asserts) = match heaps.map_or_else(|| without_letters(claimed), claimed)? {
            Claimed::Formula => (formula(claim)?, false),
            Claimed::LostExactly(condition) => (formula(&condition)?, true),
            Claimed::Assertion(claim) => {
                (Form::Assertion(Assertion::new(game, heaps, claim)?), true)
            }
        };
        Ok(Self { form, asserts })
    }

    /// The claim for every number of heaps from one up; where the rules name their heaps, for those.
    ///
    /// ```
    /// use bouton::proof::{Statement, Verdict};
    /// use bouton::{Game, Limits};
    ///
    /// let game = Game::from_rules("param k = 3\nheaps any\nmove any x: 1 <= x - x' <= k")?;
    /// let claim = "xor(h % (k + 1) for h in heaps) == 0";
    /// let statement = Statement::for_any_heaps(&game, claim)?.for_every("k")?;
    /// let Verdict::Proved(proof) = statement.prove(&Limits::default())? else { panic!() };
    /// assert_eq!(proof.heap_count(), None);
    /// # Ok::<(), bouton::Error>(())
    /// ```
    pub fn for_any_heaps(game: &Game, claim: &str) -> Result<Self> {
        Self::read(game, game.heap_count(), claim)
    }

    /// The statement for every natural value of a `param`, or those that the given condition allows.
    pub fn for_every(mut self, param: &str) -> Result<Self> {
        let (scope, reach) = self.extent();
        reach.open(&scope.game, param).map(|()| self)
    }

    fn extent(&mut self) -> (&mut Scope, &mut Reach) {
        let (Form::Formula(Proposition { scope, reach, .. })
        | Form::Assertion(Assertion { scope, reach, .. })) = &mut self.form;
        (scope, reach)
    }

    /// The number of heaps that it speaks of; nothing for any number.
    pub fn heap_count(&self) -> Option<usize> {
        let (Form::Formula(Proposition { scope, reach, .. })
        | Form::Assertion(Assertion { scope, reach, .. })) = &self.form;
        (!reach.any_heaps).then_some(scope.heaps)
    }

    /// Whether its claim is `grundy == EXPR`.
    #[doc(hidden)]
    pub fn is_about_values(&self) -> bool {
        matches!(&self.form, Form::Formula(formula) if formula.is_about_values())
    }

    /// Whether its claim is said to be true at every position.
    #[doc(hidden)]
    pub fn is_assertion(&self) -> bool {
        self.asserts
    }

    /// The statement about only those positions that satisfy `condition`.
    pub fn given(mut self, condition: &str) -> Result<Self> {
        let (scope, reach) = self.extent();
        *scope = reach.narrow(scope.clone(), condition)?;
        Ok(self)
    }

    #[cfg(test)]
    fn formula(&self) -> Proposition {
        let Form::Formula(formula) = &self.form else { panic!("{self:?} is an assertion") };
        formula.clone()
    }

    /// Proves or refutes it. Reaching a limit is a [`Verdict::Unknown`], not an error.
    pub fn prove(&self, limits: &Limits) -> Result<Verdict> {
        self.decide(&Budget::new(limits))
    }

    #[doc(hidden)]
    pub fn decide(&self, budget: &Budget) -> Result<Verdict> {
        match &self.form {
            Form::Formula(formula) if formula.is_general() => general::decide(formula, budget),
            Form::Formula(formula) => decide(formula, budget),
            Form::Assertion(assertion) => assertion::decide(assertion, budget),
        }
    }
}
