//! The positions that a claim speaks of, with all that play can reach from them.

use super::ranking::Ranking;
use super::rule_automata::{RuleAutomata, largest};
use bouton_kernel::automata::{Automaton, Formula, Value};
use bouton_kernel::logic::{after, before, next, now};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;

/// Moves that take a bounded amount would add positions for ever, a few in each pass.
pub(super) const EXACT_PASSES: usize = 5;

/// The work allowed for following moves exactly.
const EXACT_STEPS: u64 = 1_000_000_000;

/// A set of legal positions that no move leaves, and in which every play ends.
#[derive(Clone, Debug)]
pub(super) struct Region {
    /// The positions that were asked about.
    pub scope: Automaton,
    pub all: Automaton,
    pub ranking: Ranking,
}

/// What is proved when one step of reasoning contradicts a guess.
#[derive(Clone, Debug)]
pub(super) struct Partial {
    /// A position where the guess is wrong, though it is right at all that come after it in play.
    pub mistake: Vec<Int>,
    /// The consequence of the guess, which is the truth within `settled`.
    pub lost: Automaton,
    pub settled: Automaton,
}

impl Region {
    /// Bad input if an ending or a move has no value somewhere in the region.
    pub fn new(rules: &RuleAutomata, scope: Automaton, budget: &Budget) -> Result<Self> {
        let all = reachable(rules, &scope, budget)?;
        for hazard in &rules.logic.play_hazards {
            rules.avoid(hazard, &all, budget)?;
        }
        let ranking = Ranking::find(rules, &all, budget)?;
        Ok(Self { scope, all, ranking })
    }

    /// Nothing if `guess` is the set of lost positions of the region: this is the proof.
    pub fn check(
        &self,
        rules: &RuleAutomata,
        guess: &Automaton,
        budget: &Budget,
    ) -> Result<Option<Partial>> {
        let lost = rules.consequence(guess, &self.all, budget)?;
        let contradictions = lost.xor(guess, budget)?;
        let Some(mistake) = self.ranking.lowest(rules, contradictions, budget)? else {
            return Ok(None);
        };
        let settled = rules.logic.compile(&self.ranking.at_most(&mistake), budget)?;
        Ok(Some(Partial { mistake, lost, settled }))
    }
}

/// A set that contains `scope` and that no move leaves: the least one, if that is easy to find.
fn reachable(rules: &RuleAutomata, scope: &Automaton, budget: &Budget) -> Result<Automaton> {
    for exact in [true, false] {
        let share = budget.share(EXACT_STEPS.min(budget.work_left() / 4));
        let start = if exact { Ok(scope.clone()) } else { widened(rules, scope, &share) };
        match start.and_then(|set| closure(rules, set, &share)) {
            Ok(Some(closed)) => return Ok(closed),
            Err(error) if !error.is_limit() => return Err(error),
            _ => {}
        }
    }
    Ok(rules.legal.clone())
}

fn closure(rules: &RuleAutomata, mut set: Automaton, budget: &Budget) -> Result<Option<Automaton>> {
    for _ in 0..EXACT_PASSES {
        let start = set.clone();
        for relation in &rules.moves {
            if set == rules.legal {
                return Ok(Some(set));
            }
            let targets = relation.targets(&set.without(&rules.ended, budget)?, budget)?;
            set = set.or(&targets.and(&rules.legal, budget)?, budget)?;
        }
        if set == start {
            return Ok(Some(set));
        }
    }
    Ok(None)
}

/// Lets each heap and state take any smaller value, and any up to the most that a move raises it to.
fn widened(rules: &RuleAutomata, scope: &Automaton, budget: &Budget) -> Result<Automaton> {
    let mut set = scope.clone();
    for coordinate in 0..rules.logic.heaps + rules.logic.states {
        let rises = rules.logic.compile(&before(coordinate).below(&after(coordinate)), budget)?;
        let mut ceiling = Some(Int::ZERO);
        for relation in rules.moves.iter().filter(|rule| rule.changed.contains(&coordinate)) {
            let rising = relation.pairs.and(&rises, budget)?;
            let results = rising.exists(|track| track != next(coordinate), budget)?;
            let most = largest(
                &results.renamed(|_| now(coordinate)),
                coordinate,
                rules.logic.numeration,
                budget,
            )?;
            ceiling = ceiling.zip(most).map(|(a, b)| a.max(b));
        }
        let within = ceiling.map_or(Formula::Constant(true), |most| {
            after(coordinate).at_most(&Value::Constant(most))
        });
        let allowed = rises.complement().or(&rules.logic.compile(&within, budget)?, budget)?;
        let moved = set.and(&allowed, budget)?.exists(|track| track == now(coordinate), budget)?;
        set = moved.renamed(|track| track & !1);
    }
    set.and(&rules.legal, budget)
}
