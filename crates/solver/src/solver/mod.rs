//! The one front door: picks the cheapest exact engine for each position.

mod answer;
mod engines;
mod formula;
mod many;
mod reduced;
mod sum;
#[cfg(test)]
mod tests;

pub use answer::Answer;
pub use many::Solvers;
pub use sum::Sum;

use bouton_engines::plan::{Aside, Plan, Solving};
use bouton_engines::search::Search;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Error, Game, Limits, Outcome, Position, Result};

/// Solves positions of one game, and keeps its tables and proofs from one to the next.
///
/// ```
/// use bouton::{Game, Outcome, Solver};
///
/// let game = Game::named("nim2")?;
/// let position = game.position([3, 5, 8])?;
/// let answer = Solver::new(&game).solve(&position)?;
/// assert_eq!(answer.outcome(), Outcome::Win);
/// assert_eq!(position.after(&answer.winning_moves()[0]).to_string(), "3 5 7");
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Solver {
    game: Game,
    /// For Nim 2: the solver of its reduced game.
    reduced: Option<Box<Solver>>,
    limits: Limits,
    max_moves: usize,
    sequence: bouton_engines::sequence::SequenceEngine,
    quotient: bouton_engines::quotient::QuotientEngine,
    table: bouton_engines::tabulation::TableEngine,
    strip: bouton_engines::strip::StripEngine,
    values: bouton_finders::proof::ValueEngine,
    automaton: bouton_finders::proof::AutomatonEngine,
    general: bouton_finders::proof::GeneralEngine,
    search: Search,
    /// The method that answered the last question.
    last_used: Option<Solving>,
    /// By all methods so far.
    spent: u64,
}

impl Solver {
    /// How many winning moves an answer lists, unless told otherwise.
    pub const DEFAULT_MAX_MOVES: usize = 20;

    /// A solver with the default limits.
    pub fn new(game: &Game) -> Self {
        Self::within(game, Limits::default())
    }

    fn within(game: &Game, limits: Limits) -> Self {
        Self {
            game: game.clone(),
            reduced: None,
            limits,
            max_moves: Self::DEFAULT_MAX_MOVES,
            sequence: bouton_engines::sequence::SequenceEngine::new(game),
            quotient: bouton_engines::quotient::QuotientEngine::new(game),
            table: bouton_engines::tabulation::TableEngine::new(game),
            strip: bouton_engines::strip::StripEngine::new(game),
            values: bouton_finders::proof::ValueEngine::new(game),
            automaton: bouton_finders::proof::AutomatonEngine::new(game),
            general: bouton_finders::proof::GeneralEngine::new(game),
            search: Search::default(),
            last_used: None,
            spent: 0,
        }
    }

    /// Applies these limits to each later question.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Lists at most so many winning moves; at least one.
    #[must_use]
    pub fn with_max_moves(self, max_moves: usize) -> Self {
        Self { max_moves: max_moves.clamp(1, usize::MAX - 1), ..self }
    }

    /// Who wins a position of this solver's game, and how.
    pub fn solve(&mut self, position: &Position) -> Result<Answer> {
        let budget = self.budget();
        let listed = self.max_moves.min(position.room_for_moves(&budget));
        // One move beyond those to be listed shows whether they are all.
        let max_moves = listed + usize::from(listed > 0);
        let question = Question { position, max_moves, target: None };
        let mut finding = self.ask(&question, &budget)?;
        self.complete(&question, &mut finding, &budget)?;
        finding.exhaustive &= finding.moves.len() < max_moves || finding.lost;
        finding.moves.truncate(listed);
        Ok(Answer { position: position.clone(), finding })
    }

    /// Who wins, without the work of finding moves or a value.
    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        let question = Question { position, max_moves: 0, target: None };
        Ok(Outcome::from_lost(self.ask(&question, &self.budget())?.lost))
    }

    /// Changes the limits, keeping what has been worked out.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// The game that this solves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The memory kept between questions.
    #[doc(hidden)]
    pub fn bytes_held(&self) -> u64 {
        let engines: [&dyn Engine; 8] = [
            &self.quotient,
            &self.sequence,
            &self.table,
            &self.strip,
            &self.values,
            &self.automaton,
            &self.general,
            &self.search,
        ];
        let reduced = self.reduced.iter().map(|solver| solver.bytes_held());
        engines.iter().map(|engine| engine.bytes_held()).chain(reduced).sum()
    }

    #[doc(hidden)]
    pub fn budget(&self) -> Budget {
        Budget::new(&self.limits)
    }

    #[doc(hidden)]
    pub fn ask(&mut self, question: &Question, budget: &Budget) -> Result<Finding> {
        let position = question.position;
        if !position.game.setup.same_game(&self.game.setup) {
            return Err(Error::bad_input("the position belongs to another game than the solver"));
        }
        if let Some(lost) = position.ending()? {
            let finding = Finding::new(lost, vec![], Basis::Search, "the rule that ends the game");
            return Ok(Finding { value: position.has_value().then(|| 0.into()), ..finding });
        }
        let mut finding = self.try_engines(question, budget)?;
        finding.moves = position.with_equal_parts(finding.moves, budget)?;
        Ok(finding)
    }

    /// Adds what a method leaves out, the other moves or the value, if that is cheap.
    fn complete(
        &mut self,
        question: &Question,
        finding: &mut Finding,
        budget: &Budget,
    ) -> Result<()> {
        if question.max_moves > 0 && !finding.exhaustive && finding.basis == Basis::Theorem {
            let full = self.small_table(question, budget)?;
            if let Some(full) = full.filter(|full| full.exhaustive) {
                let others = full.moves.into_iter().filter(|found| !finding.moves.contains(found));
                finding.moves.extend(others.collect::<Vec<_>>());
                finding.exhaustive = true;
            }
        }
        if finding.value.is_none() && question.position.has_value() {
            let for_value = Question { max_moves: 0, target: Some(0.into()), ..*question };
            finding.value = match finding.basis {
                _ if finding.lost => Some(0.into()),
                Basis::Theorem => {
                    self.small_table(&for_value, budget)?.and_then(|found| found.value)
                }
                Basis::Period | Basis::Proof if self.quotient.is_found() => {
                    Plan::for_misere_value()
                        .run(budget, |_, share| {
                            self.sequence.misere_value(question.position, share)
                        })?
                        .ok()
                }
                _ => self.value_too(question, budget)?,
            };
        }
        Ok(())
    }

    /// Where a method has found only the winner.
    fn value_too(&mut self, question: &Question, budget: &Budget) -> Result<Option<Int>> {
        let position = question.position;
        let is_searched = match self.last_used {
            Some(Solving::Reduction) => return Ok(None),
            Some(Solving::SparseSearch) => question.max_moves == 0,
            used => used == Some(Solving::Search),
        };
        if let Some(value) = within_limits(self.table.value(position, budget))?.flatten() {
            return Ok(Some(value));
        }
        let aside = Aside::value(engines::is_small(position));
        let value = |share: &_| self.search.value(position, share).map(Int::from);
        if is_searched { aside.attempt(budget, value) } else { Ok(None) }
    }

    fn small_table(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let found = Plan::for_extras().run(budget, |step, share| match step.method {
            Solving::Reduction if question.target.is_some() => Ok(None),
            Solving::Reduction => {
                self.through_reduced_game(question, |solver, it| solver.table.solve(it, share))
            }
            method => self.attempt(method, question, share),
        });
        Ok(found?.ok())
    }
}
