//! Proving a partial claim without solving all that play can reach from it.
//!
//! A family such as "two pairs of equal heaps" may lie inside a chaotic game. It is enough that
//! each move out of a lost member has an answer that leads to a position known to be lost.

use super::guesser::Examples;
use super::learning::lost_within;
use super::region::{EXACT_PASSES, Region, Truth};
use super::rule_automata::{RuleAutomata, as_formula};
use super::scope::CompiledScope;
use bouton_engines::plan::Aside;
use bouton_engines::plan::effort::QUICK;
use bouton_kernel::automata::{Automaton, Formula};
use bouton_rules::Result;
use bouton_rules::budget::Budget;

/// Tries to prove the claim together with the positions from which play never returns to it.
pub(super) fn prove(
    compiled: &CompiledScope,
    claim: &Formula,
    examples: &mut dyn Examples,
    budget: &Budget,
) -> Result<Option<Truth>> {
    let CompiledScope { rules, region } = compiled;
    let family = compiled.within_scope(claim, budget)?;
    let (mut lost, mut known) = (family.clone(), region.scope.clone());
    if let Some(all) = beyond_return(rules, region, budget)? {
        let learn = |share: &Budget| lost_within((rules, region), &all, examples, 3 * QUICK, share);
        if let Some(rest) = Aside::BEYOND_RETURN.attempt(budget, learn)? {
            (lost, known) = (lost.or(&rest, budget)?, known.or(&all, budget)?);
        }
    }
    // Every other position that a move from the family reaches is said to be won.
    let playing = family.without(&rules.ended, budget)?;
    for relation in &rules.moves {
        known =
            known.or(&relation.targets(&playing, budget)?.and(&rules.legal, budget)?, budget)?;
    }
    let argument = region.enclosure.classified(&as_formula(lost), Some(&as_formula(known)))?;
    Ok(argument.check(budget)?.is_ok().then_some(argument))
}

/// The positions of the region from which no play leads into the scope, if they are easy to find.
pub(super) fn beyond_return(
    rules: &RuleAutomata,
    region: &Region,
    budget: &Budget,
) -> Result<Option<Automaton>> {
    let playing = region.all.without(&rules.ended, budget)?;
    let mut returning = region.scope.clone();
    for _ in 0..EXACT_PASSES {
        let start = returning.clone();
        for relation in &rules.moves {
            let sources = relation.sources(&returning, budget)?.and(&playing, budget)?;
            returning = returning.or(&sources, budget)?;
        }
        if returning == start {
            return region.all.without(&returning, budget).map(Some);
        }
    }
    Ok(None)
}
