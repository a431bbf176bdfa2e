//! Puts a position to the engines, in the order of the plan.

use super::Solver;
use bouton_engines::plan::{Plan, PositionFacts, Solving, effort};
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
    pub(super) fn try_engines(&mut self, question: &Question, budget: &Budget) -> Result<Finding> {
        let (position, splits) = (question.position, self.game.setup.rules.splits());
        let is_open_problem = theorem::of(position).is_some_and(|it| it.is_open_problem(position));
        let heaps = position.heaps.len();
        let facts = PositionFacts {
            is_small: is_small(position),
            has_state: !self.game.setup.rules.states.is_empty(),
            restricted_cells: if self.game.setup.rules.requires.is_empty() {
                0
            } else {
                cells(position)
            },
            is_open_problem,
            is_misere_sum: self.game.is_misere() && (heaps > 1 || splits),
            last_move_may_lose: self.game.last_move_may_lose() && (heaps > 1 || splits),
            needs_values: splits || question.target.is_some(),
            is_octal: splits && self.sequence.is_octal(position),
            knows_values: self.values.knows_single_heaps(),
            heaps,
            work_limit: budget.work_limit(),
        };
        // Where automata cannot follow the rules, they give up at once, and more work is no use.
        let mut was_cut_short = false;
        let end = Plan::for_position(facts).run(budget, |step, share| {
            let before = share.work_left();
            let found = self.attempt(step.method, question, share);
            was_cut_short |= step.method == Solving::Automaton
                && before - share.work_left() >= effort::QUICK.min(before);
            Ok(found?.map(|finding| (step.method, finding)))
        })?;
        let sought = !is_open_problem && question.target.is_none();
        match end.map_err(|stops| stops.most_useful(&TELLING, budget)) {
            Ok((used, finding)) => {
                self.forget_others(used, budget);
                Ok(finding)
            }
            Err((_, error))
                if error.shortage().is_some() && question.position.game.setup.grows_for_ever() =>
            {
                Err(Error::too_large(error.message())
                    .with_help("a move can add stones for ever, so no higher limit helps"))
            }
            Err((Some(Solving::Strip | Solving::Table | Solving::Search), error))
                if sought && error.help().is_none() =>
            {
                let help =
                    "no pattern for all sizes was proved either; `discover` says what it finds";
                let error = error.with_help(help);
                let patient = effort::more_patient_limit(budget.work_limit());
                Err(match patient.filter(|_| was_cut_short) {
                    Some(steps) => {
                        error.with_advice("look for one for longer", "work", format!("{steps:.0e}"))
                    }
                    None => error,
                })
            }
            Err((_, error)) => Err(error),
        }
    }

    pub(super) fn attempt(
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
            Solving::SparseSearch => self.table.search(question, budget),
            Solving::Search => match self.table.search(question, budget)? {
                None => self.search.solve(question, budget),
                found => Ok(found),
            },
        }
    }

    /// Each engine keeps within the memory limit; this keeps them within it together.
    fn forget_others(&mut self, used: Solving, budget: &Budget) {
        if self.bytes_held() < budget.memory() / 2 {
            return;
        }
        let fresh = Solver::new(&self.game);
        if !matches!(used, Solving::Table | Solving::SparseSearch) {
            self.table.forget();
        }
        if used != Solving::Strip {
            self.strip = fresh.strip;
        }
        if used != Solving::Search {
            self.search = fresh.search;
        }
    }
}

fn cells(position: &Position) -> u64 {
    let sizes = |heap: &Int| u64::try_from(heap).unwrap_or(u64::MAX).saturating_add(1);
    position.heaps.iter().map(sizes).fold(1, u64::saturating_mul)
}

fn is_small(position: &Position) -> bool {
    let add = |total: u16, heap: &Int| total.checked_add(heap.try_into().ok()?);
    position.heaps.iter().try_fold(0, add).is_some_and(|total| total < 1000)
}
