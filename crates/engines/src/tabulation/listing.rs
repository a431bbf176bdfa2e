//! Goes through the starting positions of a table, with whatever solves them.

use std::ops::ControlFlow::{self, Continue};

use super::reach::{HUGE, saturated};
use super::region::{Region, advance};
use super::shape::BoundedShape;
use super::sieve::{Keep, Sieve};
use super::solved::{Entries, Need, Solved};
use crate::bits;
use crate::compiled::{Code, Space};
use crate::sequence::Sequence;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::is_safe;
use bouton_rules::narrow::Narrow;
use bouton_rules::term::{Interval, Slots, Term, Var, implies};
use bouton_rules::{ErrorKind, Game, Result};

const POSITION_STEPS: u64 = 10;

/// What is wanted of a table.
pub enum Sink<'a> {
    Count(&'a mut u64),
    Lost(&'a mut dyn FnMut(&[u64]) -> ControlFlow<()>),
    Values(&'a mut dyn FnMut(&[u64], u64) -> ControlFlow<()>),
}

impl Sink<'_> {
    fn is_valued(&self) -> bool {
        matches!(self, Sink::Values(_))
    }

    /// Takes a legal position; unless values are wanted, any value but 0 means won.
    #[inline]
    fn take(&mut self, heaps: &[u64], value: u64) -> ControlFlow<()> {
        match self {
            Sink::Values(visit) => return visit(heaps, value),
            _ if value > 0 => {}
            Sink::Lost(visit) => return visit(heaps),
            Sink::Count(count) => **count += 1,
        }
        Continue(())
    }
}

pub struct Listing<'a, 'b> {
    pub game: &'a Game,
    pub heaps: usize,
    pub max: i64,
    pub budget: &'a Budget,
    pub sink: &'a mut Sink<'b>,
}

/// The states and token counts that positions start with.
struct Starts {
    codes: Vec<Code>,
    registers: Vec<i64>,
    /// Of all coordinates.
    tops: Vec<i64>,
    are_constant: bool,
}

impl Starts {
    /// `None` if a start might be bad input, which the search then finds.
    fn new(shape: &BoundedShape, max: i64) -> Result<Option<Self>> {
        let ground = &shape.ground;
        let terms = shape.game.start_terms(ground.heaps)?;
        let mut locals = 0;
        while terms
            .iter()
            .any(|term| term.contains(&|it| matches!(it, Term::Loop(it) if it.counter >= locals)))
        {
            locals += 1;
        }
        let mut tops = vec![max; ground.heaps];
        let now = vec![Interval::between(0.into(), max.into()); ground.heaps];
        let bounds = Slots { now, next: vec![], locals: vec![] };
        for term in &terms {
            let is_natural = || implies(&Term::TRUE, &term.clone().at_least(Term::FALSE));
            match bounds.bounds(term, &mut false).high {
                Some(top) if is_safe(term, &Term::TRUE) && is_natural() => {
                    tops.push(saturated(&top))
                }
                _ => return Ok(None),
            }
        }
        shape.even_tokens(&mut tops);
        let space = Space::new(&tops, vec![(0, 0); locals]);
        let are_constant = terms.iter().all(|term| !term.reads(|var| matches!(var, Var::Now(_))));
        let codes = terms.iter().map(|term| space.compile(term)).collect::<Option<_>>();
        Ok(codes.map(|codes| Self { codes, registers: space.registers(), tops, are_constant }))
    }

    /// All coordinates of the start with these heaps.
    #[inline]
    fn of(&mut self, heaps: &[i64]) -> &mut [i64] {
        self.registers.iter_mut().zip(heaps).for_each(|(register, size)| *register = *size);
        for (extra, code) in self.codes.iter().enumerate() {
            self.registers[heaps.len() + extra] = code.value(&mut self.registers);
        }
        &mut self.registers[..self.tops.len()]
    }
}

impl Listing<'_, '_> {
    fn sorted(&self) -> usize {
        if self.game.is_interchangeable() { self.heaps } else { 0 }
    }

    /// Refuses if so many steps for each position are too many.
    fn afford(&self, steps: f64) -> Result<()> {
        let (heaps, sizes) = (self.heaps as f64, self.max as f64 + 1.0);
        let positions: f64 = match self.game.is_interchangeable() {
            true => (0..self.heaps).map(|i| (sizes + i as f64) / (i as f64 + 1.0)).product(),
            false => sizes.powf(heaps),
        };
        self.budget.afford("this table", 0.0, positions * steps)
    }

    /// `value` is `None` for an illegal position, and may be so for a won one that is not wanted.
    #[inline]
    fn each_position(
        &mut self,
        mut value: impl FnMut(&[i64]) -> Result<Option<u64>>,
    ) -> Result<()> {
        let axes: Vec<_> = (0..self.heaps).map(|heap| (heap, self.max)).collect();
        let (mut heaps, mut row) = (vec![0; self.heaps], vec![0; self.heaps]);
        let (mut meter, sorted) = (Meter::new(self.budget), self.sorted());
        loop {
            meter.spend(POSITION_STEPS)?;
            if let Some(value) = value(&heaps)? {
                row.iter_mut().zip(&heaps).for_each(|(heap, &size)| *heap = size as u64);
                if self.sink.take(&row, value).is_break() {
                    return Ok(());
                }
            }
            if !advance(&axes, sorted, &mut heaps) {
                return Ok(());
            }
        }
    }

    pub fn by_sequence(&mut self, sequence: &mut Sequence) -> Result<bool> {
        let ground = self.game.ground(1)?;
        let space = Space::new(&[self.max], vec![(0, 0); ground.locals]);
        let require =
            space.compile(&ground.require).filter(|_| is_safe(&ground.require, &Term::TRUE));
        let Some(require) = require else { return Ok(false) };
        self.afford((POSITION_STEPS + require.cost) as f64)?;
        match sequence.cover(self.max as u64, self.budget) {
            // The search reports a fault or a loop with its position.
            Err(error) if error.kind() == ErrorKind::BadInput => return Ok(false),
            covered => covered?,
        }
        let mut registers = space.registers();
        self.each_position(|heaps| {
            registers[0] = heaps[0];
            Ok(require.holds(&mut registers).then(|| sequence.at(heaps[0] as u64)))
        })?;
        Ok(true)
    }

    pub fn by_sieve(&mut self) -> Result<bool> {
        let Some(shape) = &BoundedShape::of(self.game, self.heaps, self.budget)? else {
            return Ok(false);
        };
        if self.sink.is_valued() || !Sieve::suits(shape) {
            return Ok(false);
        }
        let keep = if matches!(self.sink, Sink::Count(_)) { Keep::Nothing } else { Keep::Passing };
        let sieve = Sieve::new(shape, &vec![self.max; self.heaps], HUGE, keep, self.budget)?;
        let Some(sieve) = sieve else { return Ok(false) };
        sieve.run(|slab| match &mut *self.sink {
            Sink::Count(count) => {
                **count += slab.count();
                Continue(())
            }
            sink => sieve.list(&slab, |heaps| sink.take(heaps, 0)),
        })
    }

    pub fn by_table(&mut self) -> Result<bool> {
        let Some(shape) = &BoundedShape::of(self.game, self.heaps, self.budget)? else {
            return Ok(false);
        };
        let Some(mut starts) = Starts::new(shape, self.max)? else { return Ok(false) };
        let need = if self.sink.is_valued() { Need::Values } else { Need::Outcomes };
        let Some(solved) = Solved::build(shape, &starts.tops, need, self.budget)? else {
            return Ok(false);
        };
        let last = self.heaps - 1;
        let in_any_order = matches!(self.sink, Sink::Count(_)) && self.sorted() == 0;
        let axis = match &solved.entries {
            Entries::Plane(plane) => Some(plane.axis),
            Entries::Rows(rows) => {
                Some(rows.axis).filter(|&axis| axis <= last && starts.are_constant)
            }
            Entries::Cells(_) => Some(last).filter(|_| starts.are_constant),
            _ => None,
        };
        match axis.filter(|&axis| solved.tail.is_none() && (axis == last || in_any_order)) {
            Some(axis) => self.each_row(&solved, axis, &mut starts)?,
            None => {
                self.afford(POSITION_STEPS as f64)?;
                self.each_position(|heaps| {
                    let at = starts.of(heaps);
                    solved.clip(at);
                    Ok(match need {
                        Need::Values => solved.value(at).map(u64::from),
                        _ => solved.is_lost(at).then_some(0),
                    })
                })?;
            }
        }
        Ok(true)
    }

    /// Reads the table in whole rows along one heap.
    fn each_row(&mut self, solved: &Solved, axis: usize, starts: &mut Starts) -> Result<()> {
        let across: Vec<usize> = (0..self.heaps).filter(|&heap| heap != axis).collect();
        let sorted = self.sorted().saturating_sub(1);
        let rows = Region::new(&across, &vec![self.max; self.heaps], sorted);
        let (mut heaps, mut meter) = (vec![0; self.heaps], Meter::new(self.budget));
        let (mut row, to) = (vec![0; self.heaps], self.max.to_usize());
        for _ in 0..rows.len() {
            let from = if sorted > 0 { heaps[sorted - 1].to_usize() } else { 0 };
            row.iter_mut().zip(&heaps).for_each(|(heap, &size)| *heap = size as u64);
            let at = starts.of(&heaps);
            let flow = match (&solved.entries, &mut *self.sink) {
                (Entries::Rows(rows), Sink::Count(count)) => {
                    **count += bits::count(rows.row(at), from, to);
                    Continue(())
                }
                (Entries::Rows(rows), sink) => {
                    bits::ones(rows.row(at), from, to).try_for_each(|size| {
                        row[axis] = size as u64;
                        sink.take(&row, 0)
                    })
                }
                (Entries::Plane(plane), sink) => {
                    row[axis] = plane.partner(at) as u64;
                    sink.take(&row, u64::from(!(from as u64..=to as u64).contains(&row[axis])))
                }
                (Entries::Cells(cells), sink) => {
                    meter.spend(POSITION_STEPS * (to - from) as u64)?;
                    at[axis] = from as i64;
                    let mut values = (from as u64..).zip(cells.values_along(at, axis, self.max));
                    values.try_for_each(|(size, value)| {
                        row[axis] = size;
                        value.map_or(Continue(()), |value| sink.take(&row, value.into()))
                    })
                }
                _ => unreachable!("only these have rows"),
            };
            meter.spend(POSITION_STEPS)?;
            if flow.is_break() {
                break;
            }
            rows.advance(&mut heaps);
        }
        Ok(())
    }
}
