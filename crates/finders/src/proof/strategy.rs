//! Proving a partial claim without solving all that play can reach from it.
//!
//! A family such as "two pairs of equal heaps" may lie inside a chaotic game. It is enough that
//! each move out of a lost member has an answer that leads to a position known to be lost.

use super::learning::lost_within;
use super::outcomes::Outcomes;
use super::region::{Region, Truth};
use super::rule_automata::{as_formula, over_moves};
use bouton_engines::plan::Aside;
use bouton_engines::plan::effort::QUICK;
use bouton_kernel::automata::Formula;
use bouton_rules::Result;
use bouton_rules::budget::Budget;

/// Tries to prove the claim together with the positions from which play never returns to it.
pub(super) fn prove(
    region: &Region,
    claim: &Formula,
    outcomes: &mut Outcomes,
    budget: &Budget,
) -> Result<Option<Truth>> {
    let (rules, family) = (&region.rules, region.asked_with(claim, budget)?);
    let (mut lost, mut known) = (family.clone(), region.asked.clone());
    if let Some(all) = region.beyond_return(budget)? {
        let learn = |share: &Budget| lost_within(region.part(&all)?, outcomes, 3 * QUICK, share);
        if let Some(rest) = Aside::BEYOND_RETURN.attempt(budget, learn)? {
            (lost, known) = (lost.or(&rest, budget)?, known.or(&all, budget)?);
        }
    }
    // Every other position that a move from the family reaches is said to be won.
    let playing = family.without(&rules.ended, budget)?;
    let reached = over_moves(&rules.moves, budget, &|it| it.targets(&playing, budget))?;
    let known = known.or(&reached.and(&rules.legal, budget)?, budget)?;
    let argument = region.enclosure.classified(&as_formula(lost), Some(&as_formula(known)))?;
    Ok(argument.check(budget)?.is_ok().then_some(argument))
}
