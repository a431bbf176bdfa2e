//! Tries all the moves of one heap, compiled where that pays.

use std::ops::ControlFlow::{Break, Continue};

use crate::bits;
use crate::search::{LARGE, MAX_MOVES, Way};
use crate::sequence::values::Values;
use crate::shape::Mover;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::{Game, Result};

/// For the list of an option's parts, and for looking up their values.
const OPTION_STEPS: u64 = 80;

pub(crate) struct Tried {
    /// Of this one heap.
    game: Game,
    way: Way,
    /// The heaps in order below this are provided for, with a program or without.
    end: usize,
    reached: Vec<u64>,
    /// Of the last heap in order.
    pub moves: usize,
}

impl Tried {
    pub fn new(game: &Game) -> Option<Self> {
        let way = Way::new(game, 1).ok()?;
        Some(Self { game: game.clone(), way, end: 0, reached: vec![], moves: 0 })
    }

    /// Compiles for the heaps below `end`, and for some more.
    pub fn prepare(&mut self, end: usize, budget: &Budget) -> Result<()> {
        if end > self.end {
            let next_end = end.saturating_mul(3).min(Values::MAX_LEN);
            self.way.program = None;
            self.way.compile(&self.game, (&[next_end as i64], &[]), budget)?;
            self.end = next_end;
        }
        Ok(())
    }

    /// The value of the first heap that has none, which is legal; `None` if it can grow.
    pub fn next(
        &mut self,
        misere: bool,
        values: &Values,
        meter: &mut Meter,
    ) -> Result<Option<u32>> {
        let (heap, reached) = (values.len() as i64, &mut self.reached);
        let Some(program) = self.way.enter(&[heap], true, meter)? else { return Ok(None) };
        let mut grows = false;
        reached.clear();
        self.moves = 0;
        let is_over = program.results(meter, |parts| {
            self.moves += 1;
            grows = parts.iter().any(|&part| part >= heap);
            if grows {
                return Break(());
            }
            let value = parts.iter().fold(0, |xor, part| xor ^ values.get(part.to_usize()));
            bits::insert(reached, value as usize);
            Continue(())
        })?;
        let is_stuck = misere && !is_over && self.moves == 0;
        Ok((!grows).then(|| bits::first_absent(reached, 0).to_u32() + u32::from(is_stuck)))
    }

    /// What up to `MAX_MOVES` moves of a legal heap leave, some perhaps twice.
    pub fn options(
        &mut self,
        heap: &Int,
        mover: &Mover,
        meter: &mut Meter,
    ) -> Result<Vec<Vec<Int>>> {
        let written = |budget: &Budget| mover.options_where(heap, MAX_MOVES, |_| true, budget);
        let Ok(size @ ..LARGE) = i64::try_from(heap) else { return written(meter.budget) };
        if let Some(options) = self.compiled_options(size, meter)? {
            return Ok(options);
        }
        if let Some(options) = self.way.rent(meter.budget, written)? {
            return Ok(options);
        }
        self.way.compile(&self.game, (&[size], &[]), meter.budget)?;
        self.compiled_options(size, meter)?.map_or_else(|| written(meter.budget), Ok)
    }

    /// The same, if a program is at hand.
    pub fn compiled_options(
        &mut self,
        heap: i64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Vec<Int>>>> {
        let Some(program) = self.way.enter(&[heap], false, meter)? else { return Ok(None) };
        let mut options = Vec::new();
        program.results(meter, |parts| {
            options.push(parts.iter().map(|&part| part.into()).collect());
            if options.len() < MAX_MOVES { Continue(()) } else { Break(()) }
        })?;
        meter.spend(OPTION_STEPS * options.len() as u64).map(|()| Some(options))
    }
}
