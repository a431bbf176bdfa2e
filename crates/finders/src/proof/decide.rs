//! Deciding a statement: a proof, or its smallest counterexample.

use super::learning::Learning;
use super::outcomes::Outcomes;
use super::region::{Partial, Truth};
use super::rule_automata::as_formula;
use super::scan::Scan;
use super::scope::CompiledScope;
use super::verdict::{Counterexample, Obstacle, Proof, Verdict};
use super::views::{self, View};
use super::{Solution, strategy};
use bouton_engines::plan::effort::ALL;
use bouton_engines::plan::{Aside, Deciding, Extending, Plan, Step};
use bouton_kernel::automata::{Automaton, Formula, Order};
use bouton_kernel::induction::fixed::Confirmation;
use bouton_kernel::logic::Translation;
use bouton_kernel::{Proposition, Proved, Scope};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::error::Stop;
use bouton_rules::number::Int;
use bouton_rules::{Error, Result};

/// The lost positions, and that they are those of a claim.
type Confirmed = (Solution, Proved<Confirmation>);

/// How often a refuted guess is replaced by its consequence, to settle all smaller positions.
const SETTLING_ROUNDS: usize = 12;

pub(super) fn decide(statement: &Proposition, budget: &Budget) -> Result<Verdict> {
    let mut decider = Decider::new(statement)?;
    let Proposition { scope, claim, .. } = statement;
    let has_large_digits = views::order_for(scope, budget)? == Order::HighestFirst;
    let plan = Plan::for_claim(has_large_digits || views::compares_much(scope, claim)?);
    let end = plan.run(budget, |step, share| match step.method {
        Deciding::Scan if decider.look(step.effort, share)? => {
            Ok(decider.refutation.best.take().map(Verdict::Refuted))
        }
        Deciding::Scan => Ok(None),
        Deciding::SingleHeaps => super::values::decide(statement, share),
        Deciding::HighestFirst => decider.take_turn(Order::HighestFirst, step, share),
        Deciding::Induction => decider.take_turn(Order::LowestFirst, step, share),
    })?;
    let reason = match end {
        Ok(verdict) => return Ok(verdict),
        // It is tried only where heaps split, which the other methods refuse at once.
        Err(stops) => stops.of_or_last(Deciding::SingleHeaps),
    };
    let (checked, exhaustive) = (decider.scan.checked(), decider.scan.is_exhaustive());
    let obstacle = Obstacle { checked, exhaustive, ..Obstacle::new(statement, reason) };
    Ok(decider.refutation.best.map_or(Verdict::Unknown(obstacle), Verdict::Refuted))
}

/// What is known about a statement so far.
pub(super) struct Decider<'a> {
    scan: Scan,
    outcomes: Outcomes,
    refutation: Refutation<'a>,
    /// Play leaves the scope.
    is_open: bool,
    /// For each order of reading, why it is of no use.
    failures: [Option<Error>; 2],
    /// While it starts again in another view than it was begun in: that view. And a proof from there.
    view: Option<View>,
    in_other_view: Option<Confirmed>,
}

impl<'a> Decider<'a> {
    pub fn new(statement: &'a Proposition) -> Result<Self> {
        Ok(Self {
            scan: Scan::of(&statement.scope, statement.claim.size())?,
            outcomes: Outcomes::new(&statement.scope.game, statement.scope.heaps),
            refutation: Refutation { statement, best: None },
            is_open: false,
            failures: [None, None],
            view: None,
            in_other_view: None,
        })
    }

    /// The induction in one order, unless an earlier turn has shown it to be pointless.
    fn take_turn(
        &mut self,
        order: Order,
        step: Step<Deciding>,
        budget: &Budget,
    ) -> Result<Option<Verdict>> {
        if let Some(failure) = &self.failures[order as usize] {
            return Err(failure.clone());
        } else if self.is_open && step.effort != ALL {
            return Ok(None);
        }
        self.by_induction(order, step.effort == ALL, budget).inspect_err(|error| {
            // More work would not get an automaton past the limits on its size.
            if budget.work_left() > 0 && matches!(error.stop(), Some(Stop::Limit | Stop::TooLarge))
            {
                self.failures[order as usize] = Some(error.clone());
            }
        })
    }

    /// Where play leaves the scope there is much to learn, which only the last turn has time for.
    fn by_induction(
        &mut self,
        order: Order,
        is_last: bool,
        budget: &Budget,
    ) -> Result<Option<Verdict>> {
        let Proposition { scope, text, claim, .. } = self.refutation.statement;
        // Of two obstacles, one in the claim is the cheaper to find.
        Translation::new("the claim", scope.names().len(), &scope.coding).condition(claim)?;
        let compiled = CompiledScope::new(&Scope { order, ..scope.clone() }, budget)?;
        self.is_open = !compiled.is_closed();
        if self.is_open && !is_last {
            return Ok(None);
        }
        Ok(Some(match self.by_automata(compiled, budget)? {
            Ok((solution, proved)) => Verdict::Proved(Proof::fixed(
                proved,
                text,
                solution.states(),
                solution.is_extended(),
            )),
            Err(counterexample) => Verdict::Refuted(counterexample),
        }))
    }

    /// Looks at more small positions. True if the smallest counterexample is known.
    fn look(&mut self, steps: u64, budget: &Budget) -> Result<bool> {
        let found =
            self.scan.advance(self.refutation.statement, &mut self.outcomes, steps, budget)?;
        Ok(found.is_some_and(|found| self.refutation.offer(found)))
    }

    /// The verdict of the automata.
    pub fn by_automata(
        &mut self,
        compiled: CompiledScope,
        budget: &Budget,
    ) -> Result<Result<Confirmed, Counterexample>> {
        let claim = compiled.prediction(&self.refutation.statement.claim, budget)?;
        let truth = self.truth(&compiled, claim.holds(), true, budget)?;
        if let Some(truth) = &truth {
            if let Ok(proved) = truth.agreeing(&claim).check(budget)? {
                return Ok(Ok((Solution::new(compiled, truth, budget)?, proved)));
            }
            let everywhere = (&truth.automaton(&truth.lost, budget)?, &Automaton::constant(true));
            self.refutation.compare(&compiled, claim.holds(), everywhere, budget)?;
        }
        let verdict = self.refutation.best.take().map(Err).or(self.in_other_view.take().map(Ok));
        verdict.ok_or_else(|| Error::nothing_found("the pattern that was found fails its check"))
    }

    /// The outcomes of the scope, at least. If `may_stop`, nothing instead, as soon as the
    /// smallest counterexample or a proof in another view is known.
    pub fn truth(
        &mut self,
        compiled: &CompiledScope,
        claim: &Formula,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let CompiledScope { rules, region, .. } = compiled;
        // Beyond its scope a claim is only a guess, though often a good one.
        let check = |share: &Budget| region.check(rules, claim, share);
        let checked = match compiled.is_closed() {
            true => Some(check(budget)?),
            false => Aside::CLAIM_BEYOND_SCOPE.attempt(budget, check)?,
        };
        match checked {
            Some(Ok(truth)) => return Ok(Some(truth)),
            Some(Err(partial))
                if may_stop && self.refutation.settle(compiled, claim, &partial, budget)? =>
            {
                return Ok(None);
            }
            _ => {}
        }
        self.learn_the_rest(compiled, claim, may_stop, budget)
    }

    /// Starts again in the view that a table suggests. True if that gave a verdict.
    fn by_other_view(&mut self, scope: &Scope, budget: &Budget) -> Result<bool> {
        let Some(view) = views::likeliest(scope, budget)? else { return Ok(false) };
        let compiled = CompiledScope::new(&view.of(scope), budget)?.with_free_states(budget)?;
        self.view = Some(view);
        let verdict = self.by_automata(compiled, budget);
        self.view = None;
        match verdict? {
            Ok(confirmed) => self.in_other_view = Some(confirmed),
            Err(counterexample) => self.refutation.best = Some(counterexample),
        }
        Ok(true)
    }

    fn learn_the_rest(
        &mut self,
        compiled: &CompiledScope,
        claim: &Formula,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let CompiledScope { rules, region, .. } = compiled;
        let in_scope = compiled.within_scope(claim, budget)?;
        let end = Plan::for_rest_of_claim(compiled.is_closed()).run(budget, |step, share| {
            let assumed = match step.method {
                Extending::Scan => {
                    return Ok((may_stop && self.look(step.effort, share)?).then_some(None));
                }
                Extending::Strategy => {
                    return Ok(
                        strategy::prove(compiled, claim, &mut self.outcomes, share)?.map(Some)
                    );
                }
                Extending::OtherView if !may_stop || self.view.is_some() => return Ok(None),
                Extending::OtherView => {
                    return Ok(self.by_other_view(compiled.scope(), share)?.then_some(None));
                }
                Extending::LearnRest => Some((&region.scope, &in_scope)),
                Extending::LearnAll => None,
            };
            let in_gaps = self.view.as_ref().is_some_and(|view| view.in_gaps);
            let enough = &mut |partial: &Partial| {
                Ok(may_stop && self.refutation.settle(compiled, claim, partial, budget)?)
            };
            let mut learning = Learning { rules, region, in_gaps, assumed, enough };
            Ok(Some(learning.run(&mut self.outcomes, step.effort, share)?))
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
    statement: &'a Proposition,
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
        claim: &Formula,
        partial: &Partial,
        budget: &Budget,
    ) -> Result<bool> {
        let (mut settling, mut partial) = (Aside::SETTLING, partial.clone());
        for _ in 0..SETTLING_ROUNDS {
            match self.compare(compiled, claim, (&partial.lost, &partial.settled), budget)? {
                Some(false) => {}
                smallest => return Ok(smallest.is_some()),
            }
            let guess = as_formula(partial.lost.clone());
            let check = |share: &Budget| compiled.region.check(&compiled.rules, &guess, share);
            match within_limits(settling.draw(budget, check))? {
                Some(Err(further)) => partial = further,
                Some(Ok(_)) => partial.settled = Automaton::constant(true),
                None => break,
            }
        }
        Ok(false)
    }

    /// Looks among the `settled` positions, where `lost` is the truth. If the claim is wrong there,
    /// says whether the smallest counterexample was found.
    fn compare(
        &mut self,
        compiled: &CompiledScope,
        claim: &Formula,
        (lost, settled): (&Automaton, &Automaton),
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let (CompiledScope { rules, region }, scope) = (compiled, compiled.scope());
        let claimed = rules.arena.automaton(claim, budget)?;
        let wrong = lost.xor(&claimed, budget)?.and(&region.scope, budget)?.and(settled, budget)?;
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
