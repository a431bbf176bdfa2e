//! Proving a partial claim without solving all that play can reach from it.
//!
//! A family such as "two pairs of equal heaps" may lie inside a chaotic game. It is enough that
//! each move out of a lost member has an answer that leads to a position known to be lost.

use super::guesser::Examples;
use super::learning::Learning;
use super::region::{EXACT_PASSES, Region};
use super::rule_automata::RuleAutomata;
use super::scope::CompiledScope;
use bouton_engines::plan::effort::QUICK;
use bouton_kernel::automata::Automaton;
use bouton_rules::Result;
use bouton_rules::budget::Budget;

/// Proved outcomes.
#[derive(Clone, Debug)]
pub(super) struct Truth {
    pub lost: Automaton,
    /// The part of the region that `lost` speaks for, if not all. It includes the scope, and
    /// every position next to a lost one.
    pub known: Option<Automaton>,
}

impl From<Automaton> for Truth {
    fn from(lost: Automaton) -> Self {
        Self { lost, known: None }
    }
}

/// Tries to prove the claim together with the positions from which play never returns to it.
pub(super) fn prove(
    compiled: &CompiledScope,
    claimed: &Automaton,
    examples: &mut dyn Examples,
    budget: &Budget,
) -> Result<Option<Truth>> {
    let CompiledScope { rules, region, .. } = compiled;
    let family = claimed.and(&region.scope, budget)?;
    let (mut lost, mut known) = (family.clone(), region.scope.clone());
    if let Some(all) = beyond_return(rules, region, budget)? {
        let region = &Region { scope: all.clone(), all, ranking: region.ranking.clone() };
        let mut learning = Learning { rules, region, assumed: None, enough: &mut |_| Ok(false) };
        match learning.run(examples, 3 * QUICK, &budget.share(4 * QUICK)) {
            Ok(Some(rest)) => {
                (lost, known) = (lost.or(&rest, budget)?, known.or(&region.all, budget)?)
            }
            Err(error) if !error.is_limit() => return Err(error),
            _ => {}
        }
    }
    // The claim must follow from one move ahead, and no unknown position next to it may.
    let (mut examined, playing) = (region.scope.clone(), family.without(&rules.ended, budget)?);
    for relation in &rules.moves {
        let targets = relation.targets(&playing, budget)?.and(&rules.legal, budget)?;
        examined = examined.or(&targets.without(&known, budget)?, budget)?;
    }
    let holds = rules.consequence_among(&lost, &examined, budget)? == family;
    Ok(holds.then_some(Truth { lost, known: Some(known.or(&examined, budget)?) }))
}

/// The positions of the region from which no play leads into the scope, if they are easy to find.
fn beyond_return(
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
