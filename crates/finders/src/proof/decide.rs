//! Deciding a statement: a proof, or its smallest counterexample.

use super::learning::Learning;
use super::outcomes::Outcomes;
use super::region::{Partial, Region, Truth};
use super::rule_automata::{as_formula, precedes};
use super::scan::Scan;
use super::verdict::{Counterexample, Obstacle, Proof, Verdict};
use super::{Solution, strategy, views};
use bouton_engines::plan::effort::ALL;
use bouton_engines::plan::{Aside, Deciding, Extending, Plan, Step};
use bouton_kernel::automata::{Automaton, Formula, Order};
use bouton_kernel::induction::fixed::Confirmation;
use bouton_kernel::logic::Translation;
use bouton_kernel::{Proposition, Proved, Scope};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::error::Stop;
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
    /// The region that has shown this, unless more work might find a smaller one.
    open_region: Option<Region>,
    /// For each order of reading, why it is of no use.
    failures: [Option<Error>; 2],
    /// While it starts again in another view: whether that one reads gaps.
    in_gaps: Option<bool>,
    /// The proof from such a view.
    in_other_view: Option<Confirmed>,
}

impl<'a> Decider<'a> {
    pub fn new(statement: &'a Proposition) -> Result<Self> {
        Ok(Self {
            scan: Scan::of(&statement.scope, statement.claim.size())?,
            outcomes: Outcomes::new(&statement.scope.game, statement.scope.heaps),
            refutation: Refutation { statement, best: None },
            is_open: false,
            open_region: None,
            failures: [None, None],
            in_gaps: None,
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
        let (work, known) = (budget.work_left(), self.open_region.take());
        let region =
            known.map_or_else(|| Region::of(&Scope { order, ..scope.clone() }, budget), Ok)?;
        self.is_open = !region.is_closed();
        if self.is_open && !is_last {
            let had_enough = work - budget.work_left() < work / 8;
            self.open_region = (had_enough && order == Order::LowestFirst).then_some(region);
            return Ok(None);
        }
        let (solution, proved) = match self.by_automata(region, budget)? {
            Ok(confirmed) => confirmed,
            Err(counterexample) => return Ok(Some(Verdict::Refuted(counterexample))),
        };
        let (states, is_extended) = (solution.states(), solution.is_extended());
        Ok(Some(Verdict::Proved(Proof::fixed(proved, text, states, is_extended))))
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
        region: Region,
        budget: &Budget,
    ) -> Result<Result<Confirmed, Counterexample>> {
        let claim = region.prediction(&self.refutation.statement.claim, budget)?;
        let truth = self.truth(&region, claim.holds(), true, budget)?;
        if let Some(truth) = &truth {
            if let Ok(proved) = truth.agreeing(&claim).check(budget)? {
                return Ok(Ok((Solution::new(region, truth, budget)?, proved)));
            }
            let everywhere = (&truth.automaton(&truth.lost, budget)?, &Automaton::constant(true));
            self.refutation.compare(&region, claim.holds(), everywhere, budget)?;
        }
        let verdict = self.refutation.best.take().map(Err).or(self.in_other_view.take().map(Ok));
        verdict.ok_or_else(|| Error::nothing_found("the pattern that was found fails its check"))
    }

    /// The outcomes of the scope, at least. If `may_stop`, nothing instead, as soon as the
    /// smallest counterexample or a proof in another view is known.
    pub fn truth(
        &mut self,
        region: &Region,
        claim: &Formula,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        // Beyond its scope a claim is only a guess, though often a good one.
        let check = |share: &Budget| region.check(claim, share);
        let checked = match region.is_closed() {
            true => Some(check(budget)?),
            false => Aside::CLAIM_BEYOND_SCOPE.attempt(budget, check)?,
        };
        match checked {
            Some(Ok(truth)) => return Ok(Some(truth)),
            Some(Err(partial))
                if may_stop && self.refutation.settle(region, claim, &partial, budget)? =>
            {
                return Ok(None);
            }
            _ => {}
        }
        self.learn_the_rest(region, claim, may_stop, budget)
    }

    /// Starts again in the view that a table suggests. True if that gave a verdict.
    fn by_other_view(&mut self, scope: &Scope, budget: &Budget) -> Result<bool> {
        let Some(view) = views::likeliest(scope, budget)? else { return Ok(false) };
        let region = view.region(scope, budget)?;
        self.in_gaps = Some(view.in_gaps);
        let verdict = self.by_automata(region, budget);
        self.in_gaps = None;
        match verdict? {
            Ok(confirmed) => self.in_other_view = Some(confirmed),
            Err(counterexample) => self.refutation.best = Some(counterexample),
        }
        Ok(true)
    }

    fn learn_the_rest(
        &mut self,
        region: &Region,
        claim: &Formula,
        may_stop: bool,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let (claimed, mut learnings) = (region.asked_with(claim, budget)?, [None, None]);
        let end = Plan::for_rest_of_claim(region.is_closed()).run(budget, |step, share| {
            // `Some(None)` ends the plan without the truth.
            Ok(match step.method {
                Extending::Scan => (may_stop && self.look(step.effort, share)?).then_some(None),
                Extending::Strategy => {
                    strategy::prove(region, claim, &mut self.outcomes, share)?.map(Some)
                }
                Extending::OtherView if !may_stop || self.in_gaps.is_some() => None,
                Extending::OtherView => self.by_other_view(region.scope(), share)?.then_some(None),
                Extending::LearnRest | Extending::LearnAll => {
                    let assumed = (step.method == Extending::LearnRest).then(|| claimed.clone());
                    let in_gaps = self.in_gaps == Some(true);
                    let learning = match &mut learnings[usize::from(assumed.is_some())] {
                        Some(begun) => begun,
                        none => {
                            none.insert(Learning::new(region.clone(), in_gaps, assumed, share)?)
                        }
                    };
                    let enough = &mut |partial: &Partial| {
                        Ok(may_stop && self.refutation.settle(region, claim, partial, budget)?)
                    };
                    Some(learning.run(&mut self.outcomes, enough, step.effort, share)?)
                }
            })
        })?;
        end.or_else(|stops| {
            budget.spend(0)?;
            let (leaves, failure) = ("play leaves the positions of the claim", stops.last());
            Err(Error::nothing_found(format!("{leaves}, and {}", failure.message())))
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
        let (smallest, heaps) = (found.smallest, self.statement.scope.heaps);
        if !self.best.as_ref().is_some_and(|old| precedes(&old.point, &found.point, heaps)) {
            self.best = Some(found);
        }
        smallest
    }

    /// Looks among what a failed proof has settled. True if the smallest was there.
    fn settle(
        &mut self,
        region: &Region,
        claim: &Formula,
        partial: &Partial,
        budget: &Budget,
    ) -> Result<bool> {
        let (mut settling, mut partial) = (Aside::SETTLING, partial.clone());
        for _ in 0..SETTLING_ROUNDS {
            match self.compare(region, claim, (&partial.lost, &partial.settled), budget)? {
                Some(false) => {}
                smallest => return Ok(smallest.is_some()),
            }
            let guess = as_formula(partial.lost.clone());
            let check = |share: &Budget| region.check(&guess, share);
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
        region: &Region,
        claim: &Formula,
        (lost, settled): (&Automaton, &Automaton),
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let (Region { rules, asked, .. }, scope) = (region, region.scope());
        let claimed = rules.arena.automaton(claim, budget)?;
        let wrong = lost.xor(&claimed, budget)?.and(asked, budget)?.and(settled, budget)?;
        let Some(point) = rules.smallest(&wrong, budget)? else { return Ok(None) };
        let first_open = rules.smallest(&asked.without(settled, budget)?, budget)?;
        let smallest = first_open.is_none_or(|open| precedes(&point, &open, scope.heaps));
        let winning = rules.moves_into(&point, lost, 1, budget)?.pop();
        let stuck = rules.moves_into(&point, &rules.legal, 1, budget)?.is_empty();
        let (is_lost, position) = (rules.contains(lost, &point), scope.game.at(point));
        let found =
            Counterexample::new(self.statement, position, is_lost, winning, stuck, smallest)?;
        Ok(Some(self.offer(found)))
    }
}
