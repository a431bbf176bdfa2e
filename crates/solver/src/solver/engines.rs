//! Puts a position to the engines, in the order of the plan.

use super::{Solver, formula};
use bouton_engines::plan::{Aside, Plan, PositionFacts, Solving, effort};
use bouton_engines::search::slow_statement;
use bouton_engines::sequence::Checkpoint;
use bouton_engines::theorem;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Error, Position, Result};

/// Whose refusal says most about a position, where no modest raise of a limit would lift any.
const TELLING: [Solving; 7] = [
    Solving::Theorem,
    Solving::Reduction,
    Solving::Quotient,
    Solving::Sequence,
    Solving::Strip,
    Solving::Table,
    Solving::Search,
];

impl Solver {
    fn facts(&mut self, question: &Question, budget: &Budget) -> PositionFacts {
        let (position, rules) = (question.position, &self.game.setup.rules);
        let (heaps, splits) = (position.heaps.len(), rules.splits());
        let largest_param = formula::largest_param(position);
        PositionFacts {
            are_independent: self.sequence.are_independent(position),
            splits,
            largest_param,
            knows_formula: largest_param > 0 && formula::is_known(question),
            favourite: self.last_used.map(|method| (method, self.spent)),
            has_checkpoint: budget.checkpoint::<Checkpoint>().is_some(),
            is_small: is_small(position),
            is_vast: position.heaps.iter().any(|heap| u32::try_from(heap).is_err()),
            has_state: !rules.states.is_empty(),
            restricted_cells: if rules.requires.is_empty() { 0 } else { cells(position) },
            is_open_problem: is_open_problem(position),
            is_misere_sum: self.game.is_misere() && (heaps > 1 || splits),
            last_move_may_lose: self.game.last_move_may_lose() && (heaps > 1 || splits),
            needs_values: splits || question.target.is_some(),
            is_octal: splits && self.sequence.is_octal(position),
            knows_values: self.values.knows_single_heaps(),
            heaps,
            work_limit: budget.work_limit(),
        }
    }

    pub(super) fn try_engines(&mut self, question: &Question, budget: &Budget) -> Result<Finding> {
        let position = question.position;
        // Where automata cannot follow the rules, they give up at once, and more work is no use.
        let mut was_cut_short = false;
        let mut follow = |solver: &mut Self, plan: Plan<Solving>| {
            plan.run(budget, |step, share| {
                let before = share.work_left();
                let found = solver.attempt(step.method, question, share);
                solver.spent = solver.spent.saturating_add(before - share.work_left());
                if step.method == Solving::Automaton {
                    was_cut_short = before - share.work_left() >= effort::QUICK.min(before);
                }
                Ok(found?.map(|finding| (step.method, finding)))
            })
        };
        let end = match follow(self, Plan::for_known_game())? {
            Err(stops) if stops.is_empty() => {
                let plan = Plan::for_position(self.facts(question, budget));
                follow(self, plan)?
            }
            end => end,
        };
        let is_sought = || !is_open_problem(position) && question.target.is_none();
        let refusal = match end.map_err(|stops| stops.most_useful(&TELLING, budget)) {
            Ok((used, finding)) => {
                self.last_used = Some(used);
                self.forget_others(used, budget);
                return Ok(finding);
            }
            Err((_, error))
                if error.shortage().is_some() && question.position.game.setup.grows_for_ever() =>
            {
                return Err(Error::too_large(error.message())
                    .with_help("a move can add stones for ever, so no higher limit helps"));
            }
            Err((Some(Solving::Strip | Solving::Table | Solving::Search), error))
                if is_sought() && error.help().is_none() =>
            {
                let help =
                    "no pattern for all sizes was proved either; `discover` says what it finds";
                let error = error.with_help(help);
                let patient = effort::more_patient_limit(budget.work_limit());
                match patient.filter(|_| was_cut_short) {
                    Some(steps) => {
                        error.with_advice("look for one for longer", "work", format!("{steps:.0e}"))
                    }
                    None => error,
                }
            }
            Err((_, error)) => error,
        };
        // With a little work of its own, since the question's may be used up. A share is some
        // other job's, whose refusal nobody reads.
        if refusal.place().is_some() || budget.is_share() {
            return Err(refusal);
        }
        let look = |share: &Budget| slow_statement(position, share);
        Err(match Aside::SLOW_STATEMENT.attempt(&self.budget(), look)?.flatten() {
            Some((place, reason)) => refusal.at(place).with_help(reason),
            None => refusal,
        })
    }

    #[doc(hidden)]
    pub fn attempt(
        &mut self,
        method: Solving,
        question: &Question,
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        match method {
            Solving::Theorem => theorem::solve(question, budget),
            Solving::Reduction => {
                self.through_reduced_game(question, |solver, it| solver.ask(it, budget).map(Some))
            }
            Solving::Sequence => self.sequence.solve(question, budget),
            Solving::Quotient => self.quotient.solve(question, budget),
            Solving::Table => self.table.solve(question, budget),
            Solving::Strip => self.strip.solve(question, budget),
            Solving::Values => self.values.solve(question, budget),
            Solving::Automaton => self.automaton.solve(question, budget),
            Solving::General => self.general.solve(question, budget),
            Solving::SparseSearch if !self.table.would_be_sparse(question, budget)? => Ok(None),
            Solving::SparseSearch => {
                // The value will be wanted, and its search settles the winner too.
                if question.max_moves > 0 && question.position.has_value() {
                    let value = |share: &_| self.search.value(question.position, share);
                    Aside::value(true).attempt(budget, value)?;
                }
                self.search.solve(question, budget)
            }
            Solving::Search => self.search.solve(question, budget),
            Solving::Formula => formula::solve(question, budget),
        }
    }

    /// Each engine keeps within the memory limit; this keeps them within it together.
    fn forget_others(&mut self, used: Solving, budget: &Budget) {
        if self.bytes_held() < budget.memory() / 2 {
            return;
        }
        let fresh = Solver::new(&self.game);
        if used != Solving::Table {
            self.table.forget();
        }
        if used != Solving::Strip {
            self.strip = fresh.strip;
        }
        if !matches!(used, Solving::Search | Solving::SparseSearch) {
            self.search = fresh.search;
        }
    }
}

fn is_open_problem(position: &Position) -> bool {
    theorem::of(position).is_some_and(|it| it.is_open_problem(position))
}

fn cells(position: &Position) -> u64 {
    let sizes = |heap: &Int| u64::try_from(heap).unwrap_or(u64::MAX).saturating_add(1);
    position.heaps.iter().map(sizes).fold(1, u64::saturating_mul)
}

pub(super) fn is_small(position: &Position) -> bool {
    let add = |total: u16, heap: &Int| total.checked_add(heap.try_into().ok()?);
    position.heaps.iter().try_fold(0, add).is_some_and(|total| total < 1000)
}
