//! Tables of lost positions and Grundy values.

mod apart;
mod by_quotient;
mod by_values;
mod routes;
mod selection;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::ControlFlow;

use self::routes::{Routes, Visit};
use self::selection::Selection;
use bouton_rules::budget::Budget;
use bouton_rules::ground::plain_where_faultless;
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var};
use bouton_rules::{Game, Limits, Natural, Result};

/// All legal positions of so many heaps, each at most `max`, with state and tokens as the game starts.
///
/// Positions come in lexicographic order. Under `heaps any`, and only there, each multiset comes
/// once, ascending. Each method does its own work, and refuses by an estimate before it starts.
#[derive(Clone, Debug)]
pub struct Table {
    game: Game,
    heaps: usize,
    max: Int,
    /// Over the heaps.
    given: Term,
    ordered: bool,
    limits: Limits,
}

/// A sum over a [`Table`]: an integer of any size, which prints in decimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total(Int);

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Table {
    /// A table with the default limits. Nothing is computed yet.
    pub fn new(game: &Game, heaps: usize, max: u64) -> Result<Self> {
        Self::up_to(game, heaps, max.into())
    }

    /// The same with a `max` of any size. Only heaps below 2⁶⁴ can be listed.
    pub fn up_to(game: &Game, heaps: usize, max: Natural) -> Result<Self> {
        game.ground(heaps)?;
        let (game, limits) = (game.clone(), Limits::default());
        Ok(Self { game, heaps, max: max.0, given: Term::TRUE, ordered: false, limits })
    }

    /// Applies these limits to each later call.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Only the positions that satisfy `condition`, an expression of the rule language. It sees the
    /// heaps in the order in which they are listed, and may name no state or token.
    pub fn given(self, condition: &str) -> Result<Self> {
        let condition = self.at_start(&self.game.claim_at_start(condition, self.heaps)?.term)?;
        Ok(Self { given: Term::all([self.given, plain_where_faultless(&condition)]), ..self })
    }

    /// Every order of the heaps as a position of its own, under `heaps any` too.
    #[must_use]
    pub fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }

    /// The number of lost positions.
    pub fn count(&self) -> Result<Natural> {
        self.total(&Term::number(1)).map(Natural)
    }

    /// The sum of an expression of the rule language over the lost positions.
    pub fn sum(&self, expression: &str) -> Result<Total> {
        self.total(&self.at_start(&self.game.quantity(expression, self.heaps)?)?).map(Total)
    }

    /// Visits the heaps of each lost position, until `visit` breaks.
    pub fn for_each_lost(&self, mut visit: impl FnMut(&[u64]) -> ControlFlow<()>) -> Result<()> {
        self.list(false, &mut |heaps, _| Ok(visit(heaps)))
    }

    /// Visits each position with its Grundy value, or in misère play its misère value, until
    /// `visit` breaks. It is bad input if the game has no such values.
    pub fn for_each_value(
        &self,
        mut visit: impl FnMut(&[u64], u64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.game.check_values()?;
        self.list(true, &mut |heaps, value| Ok(visit(heaps, value)))
    }

    /// For each heap, the least and the largest size that a row may have; none if there are no rows.
    #[doc(hidden)]
    pub fn ranges(&self) -> Result<Vec<(u64, u64)>> {
        self.selection().map_or(Ok(vec![]), |selection| selection.small_ranges())
    }

    /// The term with each state and token count as it starts.
    fn at_start(&self, term: &Term) -> Result<Term> {
        let starts = self.game.start_terms(self.heaps)?;
        Ok(term.substitute(&|var| match var {
            Var::Now(coordinate) if coordinate >= self.heaps => {
                starts[coordinate - self.heaps].clone()
            }
            other => other.into(),
        }))
    }

    fn selection(&self) -> Option<Selection> {
        let sorted = self.game.is_interchangeable() && !self.ordered;
        Selection::new(self.heaps, &self.max, self.given.clone(), sorted)
    }

    fn total(&self, summand: &Term) -> Result<Int> {
        let Some(selection) = &self.selection() else { return Ok(Int::ZERO) };
        Routes::new(&self.game, selection, false).total(summand, &Budget::new(&self.limits))
    }

    fn list(&self, valued: bool, visit: &mut Visit) -> Result<()> {
        let Some(selection) = &self.selection() else { return Ok(()) };
        selection.small_ranges()?;
        Routes::new(&self.game, selection, valued).list(&Budget::new(&self.limits), visit)
    }
}
