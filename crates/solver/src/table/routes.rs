//! The code of each step of the planner's ways through a table.

use std::cell::RefCell;
use std::ops::ControlFlow::{self, Break, Continue};

use super::apart::Apart;
use super::selection::{RowTerm, Selection, each_order};
use super::{by_quotient, by_values};
use crate::Solver;
use bouton_engines::forecast::Forecast;
use bouton_engines::plan::{Plan, Step, Stops, TableFacts, Tabulating, effort};
use bouton_engines::quotient::QuotientEngine;
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_engines::tabulation::{Listing, Searched, Sink, saturated};
use bouton_engines::theorem::{self, Reduction};
use bouton_finders::proof::LostSet;
use bouton_rules::budget::{Budget, Meter, within_limits};
use bouton_rules::engine::Question;
use bouton_rules::error::Stop;
use bouton_rules::ground::Descent;
use bouton_rules::narrow::whole;
use bouton_rules::number::{Int, approximate, bit_length};
use bouton_rules::term::Term;
use bouton_rules::{Error, Game, Result};

/// The least that a position costs when it is solved by itself.
const POSITION_STEPS: f64 = 1500.0;
/// The least that a row costs when it is read from an automaton, for each bit of a heap.
const BIT_STEPS: f64 = 200.0;
const GIVEN: &str = "the given condition";

/// Takes a position's heaps, and its value if values are wanted.
pub(super) type Visit<'a> = dyn FnMut(&[u64], u64) -> Result<ControlFlow<()>> + 'a;

pub(super) struct Routes<'a> {
    game: &'a Game,
    selection: &'a Selection,
    heaps: usize,
    /// All positions with their values, in place of the lost ones.
    valued: bool,
    /// A simpler game with the same lost positions, but for the empty one.
    reduced: Option<Game>,
    /// Kept from step to step, once it was looked for.
    sequence: RefCell<Option<Option<Sequence>>>,
}

impl<'a> Routes<'a> {
    pub fn new(game: &'a Game, selection: &'a Selection, valued: bool) -> Self {
        let heaps = selection.ranges.len();
        let reduced = (!valued).then(|| Reduction::of_all_starts(game, heaps)).flatten();
        Self { game, selection, heaps, valued, reduced, sequence: RefCell::default() }
    }

    fn plan(&self, is_total: bool) -> Result<Plan<Tabulating>> {
        let game = self.game;
        let raises = || Ok(game.ground(self.heaps)?.descent() != Some(Descent::Total));
        let is_open = || {
            let start = self.reduced.as_ref().unwrap_or(game).start(vec![2.into(); self.heaps]);
            start.is_ok_and(|at| theorem::of(&at).is_some_and(|it| it.is_open_problem(&at)))
        };
        let is_part = self.selection.given != Term::TRUE;
        Ok(Plan::for_table(TableFacts {
            is_total,
            may_be_sequence: self.heaps == 1 && self.with_sequence(|_| Ok(()))?.is_some(),
            is_part,
            has_values: self.valued,
            last_move_may_lose: game.last_move_may_lose(),
            splits: game.setup.rules.splits(),
            prefers_theorem: self.heaps > 4
                && raises()?
                && theorem::covers_all_starts(game, self.heaps),
            is_open_problem: self.heaps > 3 && !is_part && is_open(),
        }))
    }

    /// The sum of a term over the lost positions.
    pub fn total(&self, summand: &Term, budget: &Budget) -> Result<Int> {
        let attempt = |step: Step<_>, share: &_| self.total_by(step.method, summand, share);
        self.plan(true)?.run(budget, attempt)?.map_err(|stops| refusal(stops, budget))
    }

    /// Works with the values of one heap, if they settle these positions.
    fn with_sequence<T>(&self, work: impl FnOnce(&mut Sequence) -> Result<T>) -> Result<Option<T>> {
        let mut kept = self.sequence.borrow_mut();
        if kept.is_none() {
            let settles = self.heaps == 1 || values_add_up(self.game);
            *kept = Some(if settles { Sequence::of(self.game)? } else { None });
        }
        kept.iter_mut().flatten().next().map(work).transpose()
    }

    fn apart(&self, summand: &Term) -> Result<Option<Apart>> {
        // Named heaps have no rules for one heap alone.
        if self.heaps > 1 && self.game.heap_count().is_some() {
            return Ok(None);
        }
        // Heaps can be independent in play under a `require` that joins them, if no move breaks it.
        let (is_apart, alone) =
            (self.game.setup.requires_apart(self.heaps)?, &self.game.ground(1)?.require);
        Ok(is_apart.then(|| Apart::of(alone, self.selection, summand)).flatten())
    }

    pub fn total_by(
        &self,
        method: Tabulating,
        summand: &Term,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        let mut total = Int::ZERO;
        match (method, summand.constant()) {
            (Tabulating::Values, _) => {
                let total = self.with_sequence(|sequence| match self.apart(summand)? {
                    Some(apart) => by_values::total(sequence, &apart, self.selection.top(), budget),
                    None => Ok(None),
                });
                total.map(Option::flatten)
            }
            (Tabulating::Quotient, _) => {
                let Some(apart) = self.apart(summand)? else { return Ok(None) };
                let found =
                    QuotientEngine::new(self.game).into_quotient(self.selection.top(), budget)?;
                found.map(|quotient| by_quotient::total(&quotient, &apart, budget)).transpose()
            }
            (Tabulating::Automaton, _) => {
                let set = self.lost_set(budget)?;
                if set.is_exact
                    && let Some(total) = within_limits(set.total(summand, budget))?
                {
                    return Ok(Some(total));
                }
                self.by_automaton(&set, budget, &mut adding(summand, &mut total, budget))?;
                Ok(Some(total))
            }
            (Tabulating::Sieve | Tabulating::Table, Some(each)) if self.is_whole() => {
                let mut count = u64::from(self.reduced.is_some());
                let is_done = self.by_engine(method, &mut Sink::Count(&mut count), budget)?;
                Ok(is_done.then(|| each * count))
            }
            _ => {
                let is_done =
                    self.rows(method, budget, &mut adding(summand, &mut total, budget))?;
                Ok(is_done.then_some(total))
            }
        }
    }

    /// Visits the rows in lexicographic order.
    pub fn list(&self, budget: &Budget, visit: &mut Visit) -> Result<()> {
        // Where one route stops half-way, the next passes over the rows that were given.
        let mut given = 0u64;
        let end = self.plan(false)?.run(budget, |step, budget| {
            let mut seen = 0;
            let visit = &mut |heaps: &[u64], value| {
                seen += 1;
                let is_new = seen > given;
                given = given.max(seen);
                if is_new { visit(heaps, value) } else { Ok(Continue(())) }
            };
            Ok(self.list_by(step.method, budget, visit)?.then_some(()))
        })?;
        end.map_err(|stops| refusal(stops, budget))
    }

    /// False if the method does not apply.
    pub fn list_by(&self, method: Tabulating, budget: &Budget, visit: &mut Visit) -> Result<bool> {
        match method {
            Tabulating::Automaton => {
                self.by_automaton(&self.lost_set(budget)?, budget, visit).map(|()| true)
            }
            Tabulating::Sieve | Tabulating::Table if self.permutes() => {
                self.in_order(method, budget, visit)
            }
            _ => self.rows(method, budget, visit),
        }
    }

    /// The engines give each multiset once, and every order of it is wanted.
    fn permutes(&self) -> bool {
        self.game.is_interchangeable() && !self.selection.sorted && self.heaps > 1
    }

    fn is_whole(&self) -> bool {
        self.selection.given == Term::TRUE && !self.permutes()
    }

    /// The same in any order.
    fn rows(&self, method: Tabulating, budget: &Budget, visit: &mut Visit) -> Result<bool> {
        let visit = &mut self.filtered(budget, visit);
        if method == Tabulating::OneByOne {
            return self.one_by_one(budget, visit).map(|()| true);
        }
        // The empty position comes first, but not before a refusal.
        let mut empty = self.reduced.is_some().then(|| vec![0; self.heaps]);
        let (permutes, mut failure) = (self.permutes(), None);
        let mut stop_at_error = |flow: Result<ControlFlow<()>>| {
            flow.unwrap_or_else(|error| {
                failure = Some(error);
                Break(())
            })
        };
        let mut take = |heaps: &[u64], value| {
            if let Some(first) = &empty {
                let flow = visit(first, 0);
                empty = None;
                stop_at_error(flow)?;
            }
            stop_at_error(match permutes {
                true => each_order(heaps, |it| visit(it, value)),
                false => visit(heaps, value),
            })
        };
        let is_done = match self.valued {
            true => self.by_engine(method, &mut Sink::Values(&mut take), budget)?,
            false => {
                self.by_engine(method, &mut Sink::Lost(&mut |heaps| take(heaps, 0)), budget)?
            }
        };
        if let Some(empty) = empty.filter(|_| is_done) {
            failure = visit(&empty, 0).err();
        }
        failure.map_or(Ok(is_done), Err)
    }

    fn filtered<'b>(
        &'b self,
        budget: &'b Budget,
        visit: &'b mut Visit,
    ) -> impl FnMut(&[u64], u64) -> Result<ControlFlow<()>> + 'b {
        let mut given = Some(&self.selection.given)
            .filter(|it| **it != Term::TRUE)
            .map(|it| RowTerm::new(it, GIVEN));
        let mut meter = Meter::new(budget);
        move |heaps, value| match given.as_mut().map(|it| it.at(heaps, &mut meter)).transpose()? {
            Some(holds) if holds.is_zero() => Ok(Continue(())),
            _ => visit(heaps, value),
        }
    }

    fn by_engine(&self, method: Tabulating, sink: &mut Sink, budget: &Budget) -> Result<bool> {
        let (game, max) =
            (self.reduced.as_ref().unwrap_or(self.game), saturated(self.selection.top()));
        let mut listing = Listing { game, heaps: self.heaps, max, budget, sink };
        match method {
            Tabulating::Sequence if self.heaps == 1 => {
                Ok(self.with_sequence(|it| listing.by_sequence(it))? == Some(true))
            }
            Tabulating::Sieve => listing.by_sieve(),
            Tabulating::Table => listing.by_table(),
            _ => Ok(false),
        }
    }

    /// The orders of one multiset lie far apart, so all rows are gathered and sorted.
    fn in_order(&self, method: Tabulating, budget: &Budget, visit: &mut Visit) -> Result<bool> {
        let (mut numbers, width) = (Vec::new(), self.heaps + 1);
        let is_done = self.rows(method, budget, &mut |heaps, value| {
            numbers.extend(heaps.iter().chain([&value]));
            budget.hold("this table in every order", 24 * numbers.len() as u64).map(Continue)
        })?;
        let mut rows: Vec<&[u64]> = numbers.chunks(width).collect();
        rows.sort_unstable();
        for row in rows {
            if visit(&row[..self.heaps], row[self.heaps])?.is_break() {
                break;
            }
        }
        Ok(is_done)
    }

    /// From the origin, a search soon knows all that a position needs. A window takes the solver.
    fn one_by_one(&self, budget: &Budget, visit: &mut Visit) -> Result<()> {
        budget.afford("this table", 0.0, self.selection.volume() * POSITION_STEPS)?;
        let is_window = self.selection.ranges.iter().any(|range| !range.0.is_zero());
        let (mut searched, mut solver) = (Searched::new(self.game), Solver::new(self.game));
        let (budget, target) = (&budget.unlogged(), self.valued.then_some(Int::ZERO));
        let (mut forecast, before, mut largest) = (Forecast::default(), budget.work_left(), 0);
        self.selection.each_in_ranges(|heaps| {
            if let Some(&size) = heaps.iter().max().filter(|&&size| size > largest && !is_window) {
                let spent = (before - budget.work_left()) as f64;
                forecast.note(std::mem::replace(&mut largest, size) as f64, spent);
                let growth = forecast.growth(approximate(self.selection.top()));
                let is_known = spent > effort::QUICK as f64;
                budget.afford(
                    "this table",
                    0.0,
                    if is_known { spent * (growth - 1.0) } else { 0.0 },
                )?;
            }
            let position = &self.game.start(heaps.iter().map(|&heap| heap.into()).collect())?;
            let value = if is_window && position.broken_requirement()?.is_none() {
                budget.spend(whole(POSITION_STEPS))?;
                let found = solver
                    .ask(&Question { position, max_moves: 0, target: target.clone() }, budget)?;
                let value = found.value.filter(|_| self.valued).unwrap_or((!found.lost).into());
                Some(u64::try_from(value).map_err(|_| Error::too_large("a value passes 2^64"))?)
            } else {
                searched.value(position, self.valued, budget)?
            };
            match value.filter(|&value| self.valued || value == 0) {
                Some(value) => visit(heaps, value),
                None => Ok(Continue(())),
            }
        })
    }

    fn lost_set(&self, budget: &Budget) -> Result<LostSet> {
        let Selection { ranges, given, sorted } = self.selection;
        LostSet::find(self.game, ranges, (given, *sorted), budget).map_err(|error| {
            // With work to spare, more would not help. The plan then leaves the method out.
            let is_final = error.stop() == Some(Stop::NothingFound) && budget.work_left() > 0;
            if is_final { Error::not_applicable(error.message()) } else { error }
        })
    }

    fn by_automaton(&self, set: &LostSet, budget: &Budget, visit: &mut Visit) -> Result<()> {
        self.selection.small_ranges()?;
        let rows = approximate(&set.total(&Term::number(1), budget)?);
        let bits = (bit_length(self.selection.top()) * self.heaps) as f64;
        budget.afford("going through these positions", 0.0, rows * bits * BIT_STEPS)?;
        let (mut visit, mut end) = (self.filtered(budget, visit), Ok(Continue(())));
        set.each(budget, &mut |heaps| {
            end = visit(heaps, 0);
            *end.as_ref().unwrap_or(&Break(()))
        })?;
        end.map(|_| ())
    }
}

fn adding<'a>(
    summand: &'a Term,
    total: &'a mut Int,
    budget: &'a Budget,
) -> impl FnMut(&[u64], u64) -> Result<ControlFlow<()>> + 'a {
    let (mut summand, mut meter) = (RowTerm::new(summand, "the sum"), Meter::new(budget));
    move |heaps, _| {
        *total += summand.at(heaps, &mut meter)?;
        Ok(Continue(()))
    }
}

fn refusal(stops: Stops<Tabulating>, budget: &Budget) -> Error {
    use Tabulating::*;
    stops.most_useful(&[Values, Sequence, Sieve, Table, OneByOne], budget).1
}
