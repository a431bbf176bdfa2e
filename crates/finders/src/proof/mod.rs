//! Proofs for all heap sizes.

// The rules become formulas (`logic`) and then automata (`rule_automata`). A `scope` of
// positions is closed under moves (`region`) and shown to end (`ranking`). A guess is checked by
// one step of induction; `learning` supplies guesses, and `decide` runs it all for a claim.
mod choice;
mod decide;
#[cfg(test)]
mod digit_tests;
mod engine;
mod export;
mod general;
mod guesser;
mod highest_first;
mod learning;
mod logic;
mod lost_set;
mod mona;
mod outcomes;
mod ranking;
mod region;
mod rule_automata;
mod scan;
mod scope;
mod solution;
mod strategy;
#[cfg(test)]
mod tests;
mod values;
mod verdict;
mod window;

pub use engine::AutomatonEngine;
pub use general::{GeneralEngine, check_for_any_heaps};
pub use lost_set::LostSet;
pub use solution::Solution;
pub use values::ValueEngine;
pub use verdict::{Counterexample, Obstacle, Proof, Verdict};

use bouton_kernel::logic::Coding;
use bouton_rules::budget::Budget;
use bouton_rules::term::Term;
use bouton_rules::words::unknown_name;
use bouton_rules::{Game, Limits, Result};
use decide::decide;
use general::Reach;
use scope::Scope;

/// "With this many heaps, or with any number, a position is lost exactly when the claim holds."
///
/// It speaks of the legal positions that satisfy the given condition. A state or token that
/// neither text mentions has its starting value; one that is mentioned takes every value.
#[derive(Clone, Debug)]
pub struct Statement {
    /// For any number of heaps, this and the claim are those of one heap.
    scope: Scope,
    text: String,
    claim: Term,
    reach: Reach,
}

impl Statement {
    /// Reads the claim, an expression of the rule language. One of the form `grundy == EXPR` says
    /// instead that EXPR is the Grundy value of each position.
    pub fn new(game: &Game, heaps: usize, claim: &str) -> Result<Self> {
        if let Some((sum, value)) = game.value_claim(claim, heaps)? {
            let statement = Self::new(&sum, heaps, &Game::claim_of_value(value).to_string())?;
            return sum.check_no_token_is_held(&statement.scope.free).map(|()| statement);
        }
        let read = game.claim(claim, heaps)?;
        let mut scope = Scope::new(game, heaps);
        scope.admit(&read);
        scope.coding = Coding::suiting(&read.term, heaps);
        Ok(Self { scope, text: claim.into(), claim: read.term, reach: Reach::default() })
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
        if let Some(heaps) = game.heap_count() {
            return Self::new(game, heaps, claim);
        }
        if let Some((sum, value)) = game.value_claim(claim, general::LETTERED)? {
            // A fault is to be marked in the text as it was typed.
            general::check_for_any_heaps(&sum, claim)?;
            let statement = Self::for_any_heaps(&sum, &Game::claim_of_value(value).to_string())?;
            return sum.check_no_token_is_held(&statement.scope.free).map(|()| statement);
        }
        general::check_for_any_heaps(game, claim)?;
        let reach = Reach { any_heaps: true, params: vec![] };
        Ok(Self { reach, ..Self::new(game, 1, claim)? })
    }

    /// The statement for every natural value of a `param`, or those that the given condition allows.
    pub fn for_every(mut self, param: &str) -> Result<Self> {
        let params = self.scope.game.params();
        let names = params.iter().map(|(name, _)| *name);
        let index = names.clone().position(|name| name == param);
        self.reach.params.push(index.ok_or_else(|| unknown_name("parameter", param, names))?);
        self.reach.params.sort_unstable();
        self.reach.params.dedup();
        Ok(self)
    }

    /// The number of heaps that it speaks of; nothing for any number.
    pub fn heap_count(&self) -> Option<usize> {
        (!self.reach.any_heaps).then_some(self.scope.heaps)
    }

    /// Whether its claim is `grundy == EXPR`.
    pub fn is_about_values(&self) -> bool {
        self.scope.game.nim_heap().is_some()
    }

    fn is_general(&self) -> bool {
        self.reach != Reach::default()
    }

    /// The statement about only those positions that satisfy `condition`.
    pub fn given(self, condition: &str) -> Result<Self> {
        if self.reach.any_heaps {
            general::check_for_any_heaps(&self.scope.game, condition)?;
        }
        Ok(Self { scope: self.scope.with_given(condition)?, ..self })
    }

    /// Proves or refutes it. Reaching a limit is a [`Verdict::Unknown`], not an error.
    pub fn prove(&self, limits: &Limits) -> Result<Verdict> {
        self.decide(&Budget::new(limits))
    }

    pub fn decide(&self, budget: &Budget) -> Result<Verdict> {
        if self.is_general() { general::decide(self, budget) } else { decide(self, budget) }
    }
}
