//! Chooses how the moves of so many heaps are listed: compiled, or by the rules as written.

use std::ops::ControlFlow::{Break, Continue};

use super::keys::LARGE;
use super::program::Program;
use crate::compiled::COMPILING_STEPS;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::whole;
use bouton_rules::{Game, Result};

/// Each is a position to search, with about as many moves of its own.
pub(crate) const MAX_MOVES: usize = 1 << 19;
/// Compiled moves may try each size of a heap, where the rules as written skip whole stretches.
/// Up to this size that never makes them the slower.
pub(crate) const SMALL: i64 = 4095;
pub(super) const WRITTEN_MOVE_STEPS: u64 = 250;

/// Compiling waits until the rules as written have cost a good part of its price.
pub(crate) struct Way {
    pub program: Option<Box<Program>>,
    /// A program that has yet to win its race, which may take more than one share of the work.
    rival: Option<Box<Program>>,
    price: u64,
    paid: u64,
}

impl Way {
    pub fn new(game: &Game, heaps: usize) -> Result<Self> {
        let price = COMPILING_STEPS * game.ground(heaps)?.moves.len().max(1) as u64;
        Ok(Self { program: None, rival: None, price, paid: 0 })
    }

    /// The program, turned to this position, if it can list its moves.
    #[inline]
    pub fn enter(
        &mut self,
        at: &[i64],
        is_legal: bool,
        meter: &mut Meter,
    ) -> Result<Option<&mut Program>> {
        let Some(program) = self.program.as_deref_mut() else { return Ok(None) };
        Ok(program.enter(at, is_legal, meter)?.then_some(program))
    }

    /// Lists moves as `written`, or gives `None` once it is time to compile.
    pub fn rent<T>(
        &mut self,
        budget: &Budget,
        written: impl FnOnce(&Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let (spent, found) = within(budget, (self.price / 4).saturating_sub(self.paid), |meter| {
            written(meter.budget)
        })?;
        self.paid += spent;
        Ok(found)
    }

    /// For a box around this position, unless the rules as written are the quicker there. It also
    /// takes in the small sizes of a `later` one.
    #[cold]
    pub fn compile(
        &mut self,
        game: &Game,
        (at, later): (&[i64], &[i64]),
        budget: &Budget,
    ) -> Result<()> {
        if self.rival.as_ref().is_none_or(|rival| !rival.covers(at)) {
            let mut tops = self.tops(game, at);
            if later.len() == at.len() {
                tops.iter_mut()
                    .zip(later)
                    .for_each(|(top, &size)| *top = size.min(SMALL).max(*top));
            }
            let fits = tops.iter().all(|&top| top < LARGE);
            self.rival = if fits { Program::new(game, tops, budget)?.map(Box::new) } else { None };
        }
        let (mut steps, mut is_decided) = (self.price, at.iter().all(|&size| size <= SMALL));
        while let Some(rival) = self.rival.as_mut().filter(|_| !is_decided) {
            let mut compiled = |meter: &mut Meter| match rival.enter(at, false, meter)? {
                true => rival.rehearse(meter),
                false => Ok(()),
            };
            // The first listing may make lists that serve all later ones.
            is_decided = within(budget, steps, &mut compiled)?.1.is_some();
            let spent = if is_decided { within(budget, steps, compiled)?.0 } else { steps / 2 };
            let written = |meter: &mut Meter| {
                let position = game.at(at.iter().map(|&size| size.into()).collect());
                let mut count = 0;
                let mut pay = |_| {
                    count += 1;
                    meter.budget.spend(WRITTEN_MOVE_STEPS)?;
                    Ok(if count > MAX_MOVES { Break(()) } else { Continue(()) })
                };
                position.visit_moves(meter.budget, &mut pay)
            };
            if within(budget, spent / 2, written)?.1.is_some() {
                self.rival = None;
            }
            budget.spend(0)?;
            steps = steps.saturating_mul(4);
        }
        self.paid = 0;
        match self.rival.take() {
            Some(program) => self.program = Some(program),
            None => self.price = steps.saturating_mul(8),
        }
        Ok(())
    }

    fn tops(&self, game: &Game, at: &[i64]) -> Vec<i64> {
        // What has grown may grow further.
        let grown = |(&size, &top): (&i64, &i64)| if size > top { size + size / 2 } else { top };
        let mut tops: Vec<i64> = match &self.program {
            Some(old) => at.iter().zip(&old.tops).map(grown).collect(),
            None => at.to_vec(),
        };
        if game.setup.rules.splits() {
            // Small parts come first, and others with as many heaps will follow.
            let heaps = at.len() - game.setup.extras();
            let total = at[..heaps].iter().fold(0, |total, size| (total + size).min(LARGE));
            tops[..heaps].iter_mut().for_each(|top| *top = total.max(*top));
        }
        tops
    }
}

/// The steps that `work` takes, and its result unless those were more than `most`.
fn within<T>(
    budget: &Budget,
    most: u64,
    work: impl FnOnce(&mut Meter) -> Result<T>,
) -> Result<(u64, Option<T>)> {
    let mut found = None;
    let spent = Meter::measure(budget, most, |meter| work(meter).map(|it| found = Some(it)))?;
    Ok((whole(spent), found))
}
