//! The rules for a fixed number of heaps, unrolled into terms: what every engine starts from.
//!
//! A position's *coordinates* are its heaps, then its states, then its token counts: two for a
//! token that each player holds (the mover's first), and one for a shared token.

mod aggregates;
mod counters;
mod descent;
mod faults;
mod futile;
mod legal;
mod lower;
mod normal;
mod reasoner;
mod setup;
mod sorting;
mod splits;
mod statements;
mod supplied;

use std::sync::OnceLock;

pub use counters::isolate_part;
pub use descent::{Descent, Effect, Ranking, Replacement, USUAL_DESCENTS};
pub use faults::{is_faultless, is_safe};
pub(crate) use futile::Futility;
pub(crate) use legal::Legal;
pub use lower::{Asker, Lowering};
pub use normal::{plain_where_faultless, without_division};
pub use reasoner::Reasoner;
pub use setup::{Derivation, Setup, TokenKind};
pub use splits::Split;

use crate::Place;
use crate::term::{Term, Var, equivalent};

#[derive(Debug)]
pub struct Ground {
    pub heaps: usize,
    pub states: usize,
    /// The number of coordinates.
    pub width: usize,
    /// Every `Var::Local` here is below this.
    pub locals: usize,
    /// Under `heaps any`. The rules then treat all orders of the heaps alike.
    pub interchangeable: bool,
    pub misere: bool,
    /// Over `Var::Now`: whether this is a position at all.
    pub require: Term,
    /// The first that holds ends the game, and no move is made.
    pub endings: Vec<Ending>,
    pub moves: Vec<GroundMove>,
    /// About the steps that the unrolling took, for whoever tries many numbers of heaps to pay.
    pub effort: u64,
    descent: OnceLock<Option<&'static [Descent]>>,
    legal: OnceLock<Vec<Legal>>,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub condition: Term,
    /// For the player to move, in misère play too.
    pub lost: bool,
}

/// A statement with its heaps chosen. Each value of the unknowns that makes [`Self::legal`]
/// true is a move. Several values, or several ground moves, may lead to one position.
#[derive(Clone, Debug)]
pub struct GroundMove {
    /// The primed heaps and states, ascending. Only these occur as `Var::Next`.
    pub changes: Vec<usize>,
    /// Unknown `Var::Local`s: counters of a `for` that is not unrolled, and parts of a split.
    pub choices: Vec<usize>,
    /// Ascending by heap. Other heaps may change in the same move.
    pub splits: Vec<Split>,
    /// An index into the game's tokens.
    pub spend: Option<usize>,
    /// That the result is not the same position again; true where `condition` implies it.
    pub differs: Term,
    /// The statement, after the test that its token is there.
    pub condition: Term,
    /// `require`, of the position after the move.
    pub lands: Term,
    /// The token counts after the move, as the next player sees them.
    pub tokens_after: Vec<Term>,
    /// The index of the statement among the rules' moves.
    pub statement: usize,
    pub place: Place,
}

impl GroundMove {
    pub fn legal(&self) -> Term {
        Term::all([self.differs.clone(), self.condition.clone(), self.lands.clone()])
    }

    /// The same, whether or not `require` allows the result.
    pub fn allowed(&self) -> Term {
        Term::all([self.differs.clone(), self.condition.clone()])
    }

    pub fn unknowns(&self) -> impl Iterator<Item = Var> {
        let changed = self.changes.iter().map(|&coordinate| Var::Next(coordinate));
        changed.chain(self.choices.iter().map(|&local| Var::Local(local)))
    }

    /// A heap or state after the move; not a heap that is split.
    pub fn after(&self, coordinate: usize) -> Term {
        let changed = self.changes.contains(&coordinate);
        Term::Var(if changed { Var::Next(coordinate) } else { Var::Now(coordinate) })
    }
}

impl Ground {
    /// Other rules on the same coordinates.
    pub fn with(&self, require: Term, endings: Vec<Ending>, moves: Vec<GroundMove>) -> Self {
        Self { require, endings, moves, descent: OnceLock::new(), legal: OnceLock::new(), ..*self }
    }

    /// Whether a condition of these rules on the position was shown to ignore the order of the heaps.
    pub fn is_symmetric(&self, condition: &Term) -> bool {
        // Swaps of neighbours generate every order.
        let swapped = |right: usize| {
            condition.substitute(&|var| match var {
                Var::Now(heap) if heap == right => Var::Now(right - 1).into(),
                Var::Now(heap) if heap == right - 1 => Var::Now(right).into(),
                _ => var.into(),
            })
        };
        self.interchangeable || (1..self.heaps).all(|right| equivalent(condition, &swapped(right)))
    }

    /// That the position is legal and no ending holds: what is known when its moves are looked at.
    pub fn in_play(&self) -> Term {
        let going_on = self.endings.iter().map(|ending| !ending.condition.clone());
        Term::all([self.require.clone()].into_iter().chain(going_on))
    }

    pub fn legal_terms(&self) -> &[Legal] {
        self.legal.get_or_init(|| self.moves.iter().map(Legal::of).collect())
    }

    /// All coordinates after a move. A split makes the list longer.
    pub fn successor(&self, rule: &GroundMove) -> Vec<Term> {
        let mut after: Vec<Term> = (0..self.heaps + self.states).map(|c| rule.after(c)).collect();
        for Split { heap, parts, .. } in rule.splits.iter().rev() {
            after.splice(heap..=heap, parts.iter().map(|&part| Var::Local(part).into()));
        }
        after.extend(rule.tokens_after.iter().cloned());
        after
    }
}
