//! Deciding a statement: a proof, or its smallest counterexample.

use super::highest_first::HighestFirst;
use super::learning::Learning;
use super::outcomes::Outcomes;
use super::region::Partial;
use super::scan::Scan;
use super::scope::{CompiledScope, Scope};
use super::strategy::{self, Truth};
use super::verdict::{Counterexample, Obstacle, Proof, ProofKind, Verdict};
use super::{Solution, Statement};
use bouton_engines::plan::effort::QUICK;
use bouton_engines::plan::{Deciding, Extending, Plan};
use bouton_kernel::automata::Automaton;
use bouton_kernel::logic::Translation;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::{Error, Result};

/// How often a refuted guess is replaced by its consequence, to settle all smaller positions.
const SETTLING_ROUNDS: usize = 12;

pub(super) fn decide(statement: &Statement, budget: &Budget) -> Result<Verdict> {
    let mut decider = Decider::new(statement)?;
    let end =
        Plan::for_claim(HighestFirst::suits(statement)?).run(budget, |step, share| {
            match step.method {
                Deciding::Scan if decider.look(step.effort, share)? => {
                    Ok(decider.refutation.best.take().map(Verdict::Refuted))
                }
                Deciding::Scan => Ok(None),
                Deciding::SingleHeaps => super::values::decide(statement, share),
                Deciding::HighestFirst => {
                    let kind = HighestFirst::prove(statement, share)?
                        .map(|it| ProofKind::HighestFirst(it.into()));
                    Ok(kind.map(|kind| Verdict::Proved(Proof { kind })))
                }
                Deciding::Induction => decider.by_induction(share).map(Some),
            }
        })?;
    let reason = match end {
        Ok(verdict) => return Ok(verdict),
        Err(stops) => stops.last(),
    };
    let (checked, exhaustive) = (decider.scan.checked(), decider.scan.is_exhaustive());
    let obstacle = Obstacle { checked, exhaustive, ..Obstacle::new(statement, reason) };
    Ok(decider.refutation.best.map_or(Verdict::Unknown(obstacle), Verdict::Refuted))
}

/// What is known about a statement so far.
pub(super) struct Decider<'a> {
    scan: Scan<'a>,
    outcomes: Outcomes,
    refutation: Refutation<'a>,
    /// A proof that needed other digits than those it was begun in.
    in_other_digits: Option<Solution>,
}

impl<'a> Decider<'a> {
    pub fn new(statement: &'a Statement) -> Result<Self> {
        Ok(Self {
            scan: Scan::new(statement)?,
            outcomes: Outcomes::new(&statement.scope.game, statement.scope.heaps),
            refutation: Refutation { statement, best: None },
            in_other_digits: None,
        })
    }

    fn by_induction(&mut self, budget: &Budget) -> Result<Verdict> {
        let Statement { scope, text, claim, .. } = self.refutation.statement;
        // Of two obstacles, one in the claim is the cheaper to find.
        Translation::new("the claim", scope.names().len(), &scope.coding).condition(claim)?;
        Ok(match self.by_automata(scope.compile(budget)?, budget)? {
            Ok(solution) => Verdict::Proved(Proof::fixed(solution, scope.heaps, text)),
            Err(counterexample) => Verdict::Refuted(counterexample),
        })
    }

    /// Looks at more small positions. True if the smallest counterexample is known.
    fn look(&mut self, steps: u64, budget: &Budget) -> Result<bool> {
        let found = self.scan.advance(&mut self.outcomes, steps, budget)?;
        Ok(found.is_some_and(|found| self.refutation.offer(found)))
    }

    /// The verdict of the automata.
    pub fn by_automata(
        &mut self,
        compiled: CompiledScope,
        budget: &Budget,
    ) -> Result<Result<Solution, Counterexample>> {
        let statement = self.refutation.statement;
        let (_, claimed) = compiled.claim(&statement.claim, budget)?;
        let truth = self.truth(&compiled, &claimed, true, budget)?;
        if let Some(Truth { lost, .. }) = &truth {
            self.refutation.compare(
                &compiled,
                &claimed,
                (lost, &Automaton::constant(true)),
                budget,
            )?;
        }
        Ok(match (self.refutation.best.take(), truth) {
            (Some(counterexample), _) => Err(counterexample),
            (None, Some(truth)) => Ok(Solution::proved(compiled, truth)),
            (None, None) => {
                Ok(self.in_other_digits.take().expect("the search ended with a verdict"))
            }
        })
    }

    /// The proved outcomes of the scope, at least. If `may_stop`, nothing instead, as soon as the
    /// smallest counterexample or a proof in other digits is known.
    pub fn truth(
        &mut self,
        compiled: &CompiledScope,
        claimed: &Automaton,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let CompiledScope { rules, region, .. } = compiled;
        // Beyond its scope a claim is only a guess, though often a good one.
        let share = budget.share(if compiled.is_closed() { u64::MAX } else { QUICK });
        match region.check(rules, claimed, &share) {
            Ok(None) => return Ok(Some(claimed.clone().into())),
            Ok(Some(partial)) => {
                if may_stop && self.refutation.settle(compiled, claimed, &partial, budget)? {
                    return Ok(None);
                }
            }
            Err(error) if compiled.is_closed() || !error.is_limit() => return Err(error),
            Err(_) => {}
        }
        self.learn_the_rest(compiled, claimed, may_stop, budget)
    }

    /// Starts again in the digits that a table suggests. True if that gave a verdict.
    fn by_other_digits(&mut self, scope: &Scope, budget: &Budget) -> Result<bool> {
        let Some(&digits) = scope.likely_digits(budget)?.first() else { return Ok(false) };
        match self.by_automata(scope.in_digits(digits).compile(budget)?, budget)? {
            Ok(solution) => self.in_other_digits = Some(solution),
            Err(counterexample) => self.refutation.best = Some(counterexample),
        }
        Ok(true)
    }

    fn learn_the_rest(
        &mut self,
        compiled: &CompiledScope,
        claimed: &Automaton,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let CompiledScope { rules, region, .. } = compiled;
        let in_scope = claimed.and(&region.scope, budget)?;
        let end = Plan::for_rest_of_claim(compiled.is_closed()).run(budget, |step, share| {
            let assumed =
                match step.method {
                    Extending::Scan => {
                        return Ok((may_stop && self.look(step.effort, share)?).then_some(None));
                    }
                    Extending::Strategy => {
                        return Ok(strategy::prove(compiled, claimed, &mut self.outcomes, share)?
                            .map(Some));
                    }
                    Extending::OtherDigits => {
                        return Ok((may_stop && self.by_other_digits(&compiled.scope, share)?)
                            .then_some(None));
                    }
                    Extending::LearnRest => Some((&region.scope, &in_scope)),
                    Extending::LearnAll => None,
                };
            let enough = &mut |partial: &Partial| {
                Ok(may_stop && self.refutation.settle(compiled, claimed, partial, budget)?)
            };
            let mut learning = Learning { rules, region, assumed, enough };
            Ok(Some(learning.run(&mut self.outcomes, step.effort, share)?.map(Truth::from)))
        })?;
        end.or_else(|stops| {
            budget.spend(0)?;
            let failure = stops.last().message().to_owned();
            Err(Error::nothing_found(format!(
                "play leaves the positions of the claim, and {failure}"
            )))
        })
    }
}

/// The search for the smallest counterexample.
struct Refutation<'a> {
    statement: &'a Statement,
    best: Option<Counterexample>,
}

impl Refutation<'_> {
    /// True if it is known to be the smallest.
    fn offer(&mut self, found: Counterexample) -> bool {
        let (smallest, point) = (found.smallest, found.position.coordinates());
        if !self.best.as_ref().is_some_and(|old| self.precedes(&old.position.coordinates(), &point))
        {
            self.best = Some(found);
        }
        smallest
    }

    /// By the total of the heaps, and then lexicographically.
    fn precedes(&self, first: &[Int], second: &[Int]) -> bool {
        let total = |point: &[Int]| point[..self.statement.scope.heaps].iter().sum::<Int>();
        (total(first), first) < (total(second), second)
    }

    /// Looks among what a failed proof has settled. True if the smallest was there.
    fn settle(
        &mut self,
        compiled: &CompiledScope,
        claimed: &Automaton,
        partial: &Partial,
        budget: &Budget,
    ) -> Result<bool> {
        let (settling, mut partial) = (budget.share(QUICK), partial.clone());
        for _ in 0..SETTLING_ROUNDS {
            match self.compare(compiled, claimed, (&partial.lost, &partial.settled), budget)? {
                Some(false) => {}
                smallest => return Ok(smallest.is_some()),
            }
            match compiled.region.check(&compiled.rules, &partial.lost, &settling) {
                Ok(Some(further)) => partial = further,
                Ok(None) => partial.settled = Automaton::constant(true),
                Err(error) if error.is_limit() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    /// Looks among the `settled` positions, where `lost` is the truth. If the claim is wrong there,
    /// says whether the smallest counterexample was found.
    fn compare(
        &mut self,
        compiled: &CompiledScope,
        claimed: &Automaton,
        (lost, settled): (&Automaton, &Automaton),
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let CompiledScope { scope, rules, region, .. } = compiled;
        let wrong = lost.xor(claimed, budget)?.and(&region.scope, budget)?.and(settled, budget)?;
        let Some(point) = rules.smallest(&wrong, budget)? else { return Ok(None) };
        let first_open = rules.smallest(&region.scope.without(settled, budget)?, budget)?;
        let smallest = first_open.is_none_or(|open| self.precedes(&point, &open));
        let winning = rules.moves_into(&point, lost, 1, budget)?.pop();
        let stuck = rules.moves_into(&point, &rules.legal, 1, budget)?.is_empty();
        let (is_lost, position) = (rules.contains(lost, &point), scope.game.at(point));
        let found =
            Counterexample::new(self.statement, position, is_lost, winning, stuck, smallest)?;
        Ok(Some(self.offer(found)))
    }
}
