//! Checking a claim with automata that read the highest digit first.
//!
//! From the lowest digit, any comparison may still turn, so an automaton has to remember the order
//! of all heaps that are compared. From the highest, most are soon settled and can be forgotten.

use super::Statement;
use super::rule_automata::RuleAutomata;
use super::scope::CompiledScope;
use bouton_rules::budget::Budget;
use bouton_rules::term::{Reduce, Term};
use bouton_rules::{Error, Result};

/// The pairs among five heaps. With fewer comparisons the order of reading matters little.
const MANY_COMPARISONS: usize = 10;

/// A claim that is proved so. Nothing else reads in that order, so its automaton is not kept.
#[derive(Debug)]
pub(super) struct HighestFirst {
    pub compiled: CompiledScope,
    pub text: String,
    pub claim: Term,
    pub states: usize,
}

impl HighestFirst {
    /// Whether this order is likely to be the better one.
    pub fn suits(statement: &Statement) -> Result<bool> {
        let Statement { scope, claim, .. } = statement;
        let ground = scope.game.ground(scope.heaps)?;
        let is_whole = scope.given == Term::TRUE && scope.free.is_empty();
        let mut terms = ground.moves.iter().map(|rule| &rule.condition).chain([claim]);
        Ok(is_whole && terms.any(|term| comparisons(term) >= MANY_COMPARISONS))
    }

    /// Nothing unless the digits are binary and play stays in the scope. A false claim is left to
    /// the other order, which can find its smallest counterexample.
    pub fn prove(statement: &Statement, budget: &Budget) -> Result<Option<Self>> {
        let Statement { scope, text, claim, .. } = statement;
        let compiled = scope.compile(budget)?;
        let logic = &compiled.rules.logic;
        if !compiled.is_closed() || !logic.numeration.is_binary() {
            return Ok(None);
        }
        let formula = compiled.claim_formula(claim, budget)?;
        let states =
            RuleAutomata::confirm_highest_first(logic, &compiled.formula, &formula, budget)?;
        let states = states.ok_or_else(|| {
            Error::not_applicable("the claim fails the induction, but no counterexample was found")
        })?;
        Ok(Some(Self { compiled, text: text.clone(), claim: claim.clone(), states }))
    }
}

/// About how many pairs of numbers a term puts in order.
fn comparisons(term: &Term) -> usize {
    let own = match term {
        Term::Reduce(Reduce::Min | Reduce::Max, parts) => parts.len() * (parts.len() - 1) / 2,
        Term::NonNegative(only) => {
            usize::from(matches!(&**only, Term::Sum(_, parts) if parts.len() > 1))
        }
        _ => 0,
    };
    own + term.children().into_iter().map(comparisons).sum::<usize>()
}
