//! The steps of a plan that looks for the lost positions of a scope.

use super::learning::Learning;
use super::outcomes::Outcomes;
use super::region::Region;
use super::solution::Solution;
use super::views::{self, Survey, View};
use crate::fit::beatty;
use bouton_engines::plan::{Aside, Plan, Seeking, Step};
use bouton_engines::sequence::nim_on_values;
use bouton_kernel::Scope;
use bouton_rules::budget::Budget;
use bouton_rules::{Error, ErrorKind, Result};

/// So many views get a brief try.
const MAX_VIEWS: usize = 2;

/// Each step builds on the examples of the earlier ones, and on what they have learnt.
pub struct Seeker {
    scope: Scope,
    outcomes: Outcomes,
    /// The learning in the plain view, once it has begun.
    learning: Option<Learning>,
    survey: Survey,
}

impl Seeker {
    pub fn new(scope: Scope) -> Self {
        let outcomes = Outcomes::new(&scope.game, scope.heaps);
        Self { scope, outcomes, learning: None, survey: Survey::default() }
    }

    /// Those of the examples, which take far more than a guess.
    pub(super) fn bytes(&self) -> u64 {
        self.outcomes.bytes()
    }

    /// Runs a plan for a solution that is only to give answers. If it finds none, says why.
    pub(super) fn follow(mut self, plan: &Plan<Seeking>, budget: &Budget) -> Result<Solution> {
        plan.run(budget, |step, share| self.for_answers(step, share))?.map_err(|stops| stops.last())
    }

    /// A step of such a plan. A fault in the rules may lie where play from the positions to be
    /// answered never goes, so it only ends the step.
    pub(super) fn for_answers(
        &mut self,
        step: Step<Seeking>,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        self.attempt(step, budget).map_err(|error| match error.kind() {
            ErrorKind::BadInput => Error::not_applicable(error.message()),
            _ => error,
        })
    }

    /// What comes of lines or periods speaks of all positions, whatever the scope is.
    pub fn attempt(&mut self, step: Step<Seeking>, budget: &Budget) -> Result<Option<Solution>> {
        let Scope { game, heaps, .. } = &self.scope;
        match step.method {
            Seeking::Learn | Seeking::LearnSlice => self.learn(step.effort, budget).map(Some),
            Seeking::LearnInViews => self.in_views(MAX_VIEWS, step.effort, budget),
            Seeking::LearnInBestView => self.in_views(1, step.effort, budget),
            Seeking::Lines
                if *heaps != 2 || game.setup.extras() > 0 || game.setup.rules.splits() =>
            {
                Ok(None)
            }
            Seeking::Lines => {
                let confirm = |claim| Solution::confirm(game, 2, None, &claim, budget);
                match beatty::of_table(game, budget).and_then(|it| it.map(confirm).transpose()) {
                    // A table also meets faults in positions that nobody has asked about.
                    Err(error) if error.kind() == ErrorKind::BadInput => Ok(None),
                    found => Ok(found?.and_then(Result::ok)),
                }
            }
            Seeking::Periods => {
                let Some(formula) = nim_on_values(game, *heaps, budget) else { return Ok(None) };
                let claim = game.claim_of(&formula, *heaps)?.term;
                Solution::confirm(game, *heaps, None, &claim, budget).map(Result::ok)
            }
            Seeking::Fit | Seeking::ProveFitted => Ok(None),
        }
    }

    /// Learns and proves, or fails with a limit error that says why. Guessing takes about `effort`
    /// more steps at most.
    pub fn learn(&mut self, effort: u64, budget: &Budget) -> Result<Solution> {
        let learning = match &mut self.learning {
            Some(begun) => begun,
            none => {
                let order = self.scope.order.max(views::order_for(&self.scope, budget)?);
                let region = Region::of(&Scope { order, ..self.scope.clone() }, budget)?;
                none.insert(Learning::new(region, false, None, budget)?)
            }
        };
        let truth = learning.truth(&mut self.outcomes, effort, budget)?;
        Solution::new(learning.region.clone(), &truth, budget)
    }

    /// The same in the likeliest few of the other views, with this effort for each.
    fn in_views(&mut self, most: usize, effort: u64, budget: &Budget) -> Result<Option<Solution>> {
        self.survey.renew(&self.scope, &mut self.outcomes, effort, budget)?;
        let mut refusal = None;
        for view in self.survey.views.clone().iter().take(most) {
            budget.log(|| format!("reading {view}"));
            match Aside::one_view(effort).run(budget, |share| self.in_view(view, effort, share)) {
                Err(error) if error.is_limit() => refusal = refusal.or(Some(error)),
                end => return end.map(Some),
            }
        }
        refusal.map_or(Ok(None), Err)
    }

    pub(super) fn in_view(
        &mut self,
        view: &View,
        effort: u64,
        budget: &Budget,
    ) -> Result<Solution> {
        let mut learning =
            Learning::new(view.region(&self.scope, budget)?, view.in_gaps, None, budget)?;
        let truth = learning.truth(&mut self.outcomes, effort, budget)?;
        Solution::new(learning.region, &truth, budget)
    }
}
