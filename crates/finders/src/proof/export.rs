//! Handing a verdict to MONA, to be checked again.

use super::decide::Decider;
use super::mona::{Export, Set};
use super::scope::{CompiledScope, Scope};
use super::strategy::Truth;
use super::verdict::ProofKind;
use super::{Statement, Verdict};
use bouton_engines::plan::effort::SECOND;
use bouton_rules::budget::Budget;
use bouton_rules::term::Term;
use bouton_rules::{Game, Limits, Result};

impl Verdict {
    /// The rules and the statement, without this verdict, for the independent prover MONA. It
    /// prints "Formula is valid" exactly when the statement holds.
    ///
    /// Refused, as beyond a limit, if the statement is not one for automata, or if it is unknown
    /// and play leaves the positions that it speaks of.
    pub fn to_mona(&self, limits: &Limits) -> Result<String> {
        let budget = Budget::new(limits);
        let statement = match self {
            Verdict::Proved(proof) => match &proof.kind {
                ProofKind::Fixed { solution, claim, .. } => {
                    return solution.to_mona(Some(claim), &budget);
                }
                ProofKind::HighestFirst(proof) => {
                    return proof.compiled.to_mona(
                        Some((&proof.text, &proof.claim)),
                        None,
                        &budget,
                    );
                }
                ProofKind::General(theorem) => return Ok(theorem.to_mona()),
                ProofKind::SingleHeaps(theorem) => return Ok(theorem.to_mona()),
            },
            // Profiles forget things, so MONA might reject a statement that holds.
            Verdict::Unknown(obstacle) if obstacle.statement.is_general() => {
                return Err(obstacle.reason.clone());
            }
            Verdict::Refuted(counterexample) => &*counterexample.statement,
            Verdict::Unknown(obstacle) => &*obstacle.statement,
        };
        if let Some(duties) = super::values::to_mona(statement)? {
            return Ok(duties);
        } else if statement.is_general() {
            return super::general::to_mona(statement, &budget);
        }
        let Statement { scope, text, claim, .. } = statement;
        let compiled = scope.compile(&budget)?;
        let truth = match self {
            _ if compiled.is_closed() => None,
            Verdict::Unknown(obstacle) => return Err(obstacle.reason.clone()),
            // With the truth at hand MONA shows where the claim is wrong, but it is invalid anyway.
            _ => {
                let (_, claimed) = compiled.claim(claim, &budget)?;
                let share = budget.share(SECOND.min(budget.work_left() / 2));
                match Decider::new(statement)?.truth(&compiled, &claimed, false, &share) {
                    Err(error) if error.is_limit() => None,
                    truth => truth?,
                }
            }
        };
        compiled.to_mona(Some((text, claim)), truth.as_ref(), &budget)
    }
}

impl CompiledScope {
    /// "`truth` is right, and agrees with the claim." Either one can stand in for the other.
    pub(super) fn to_mona(
        &self,
        claim: Option<(&str, &Term)>,
        truth: Option<&Truth>,
        budget: &Budget,
    ) -> Result<String> {
        let formula = claim.map(|(_, term)| self.claim_formula(term, budget)).transpose()?;
        let claimed =
            truth.and(formula.as_ref()).map(|it| self.within_region(it, budget)).transpose()?;
        let learnt = truth.map(|truth| &truth.lost).filter(|&lost| Some(lost) != claimed.as_ref());
        let set = |positions| match positions {
            _ if positions == &self.rules.legal => Set::Legal,
            _ if positions == &self.region.scope => Set::Given,
            _ => Set::Automaton(positions),
        };
        let export = Export {
            heading: &self.heading(claim.map(|(text, _)| text)),
            logic: &self.rules.logic,
            scope: &self.formula,
            claim: formula.as_ref(),
            region: set(&self.region.all),
            known: truth.and_then(|truth| truth.known.as_ref()).map(set),
            lost: learnt.map_or(Set::Claim, Set::Automaton),
            ranking: &self.region.ranking,
        };
        export.write()
    }

    fn heading(&self, claim: Option<&str>) -> Vec<String> {
        let Scope { game, given_text, .. } = &self.scope;
        let claim = claim.unwrap_or("the automaton accepts");
        let mut lines = heading(game, &[], given_text.as_deref(), claim);
        let names = self.track_names().into_iter().enumerate();
        lines.extend(
            names.map(|(index, name)| format!("X{index} is {name}; Y{index}, after a move")),
        );
        lines
    }
}

/// What a file is about, in the user's words. The `open` parameters take every value.
pub(super) fn heading(game: &Game, open: &[&str], given: Option<&str>, claim: &str) -> Vec<String> {
    let mut lines = vec![
        "Written by bouton. MONA prints \"Formula is valid\" if the statement holds.".into(),
        format!("Rules{}:", if game.is_misere() { ", in misere play" } else { "" }),
    ];
    let rules = bouton_rules::rules::split_lines(game.rules().trim_end());
    lines.extend((1..).zip(rules).map(|(number, line)| format!("{number:4}  {line}")));
    let settings = game.settled_params(open).into_iter().chain(game.starts());
    lines.extend(settings.map(|(name, value)| format!("With {name} = {value}")));
    lines.extend(given.map(|given| format!("Given: {given}")));
    lines.push(format!("Lost exactly when: {claim}"));
    lines
}
