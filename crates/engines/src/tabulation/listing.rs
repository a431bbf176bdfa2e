//! Goes through the starting positions of a table, with whatever solves them.

use std::ops::ControlFlow::{self, Continue};

use super::reach::{HUGE, saturated};
use super::region::advance;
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
        let (mut registers, mut meter) = (space.registers(), Meter::new(self.budget));
        for heap in 0..=self.max as u64 {
            meter.spend(POSITION_STEPS)?;
            registers[0] = heap as i64;
            if require.holds(&mut registers)
                && self.sink.take(&[heap], sequence.at(heap)).is_break()
            {
                break;
            }
        }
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
        let stored = axis.filter(|&axis| solved.tail.is_none() && (axis == last || in_any_order));
        if stored.is_none() {
            self.afford(POSITION_STEPS as f64)?;
        }
        self.each_row(&solved, stored, &mut starts).map(|()| true)
    }

    /// Goes along the heap whose rows the table has `stored` whole, or else along the last one.
    fn each_row(
        &mut self,
        solved: &Solved,
        stored: Option<usize>,
        starts: &mut Starts,
    ) -> Result<()> {
        let (axis, sorted) = (stored.unwrap_or(self.heaps - 1), self.sorted().saturating_sub(1));
        let across = (0..self.heaps).filter(|&heap| heap != axis).map(|heap| (heap, self.max));
        let (across, to) = (Vec::from_iter(across), self.max);
        let (mut heaps, mut meter) = (vec![0; self.heaps], Meter::new(self.budget));
        let (mut row, is_valued) = (vec![0; self.heaps], self.sink.is_valued());
        loop {
            let from = if sorted > 0 { heaps[sorted - 1] } else { 0 };
            row.iter_mut().zip(&heaps).for_each(|(heap, &size)| *heap = size as u64);
            let mut take = |sink: &mut Sink, size: i64, value: Option<u32>| {
                row[axis] = size as u64;
                value.map_or(Continue(()), |value| sink.take(&row, value.into()))
            };
            heaps[axis] = from;
            let at = starts.of(&heaps);
            let flow = match (stored.map(|_| &solved.entries), &mut *self.sink) {
                (Some(Entries::Rows(rows)), Sink::Count(count)) => {
                    **count += bits::count(rows.row(at), from.to_usize(), to.to_usize());
                    Continue(())
                }
                (Some(Entries::Rows(rows)), sink) => {
                    let mut lost = bits::ones(rows.row(at), from.to_usize(), to.to_usize());
                    lost.try_for_each(|size| take(sink, size as i64, Some(0)))
                }
                (Some(Entries::Plane(plane)), sink) => {
                    let size = plane.partner(at);
                    take(sink, size, (from..=to).contains(&size).then_some(0))
                }
                (Some(Entries::Cells(cells)), sink) => {
                    meter.spend(POSITION_STEPS * (to - from) as u64)?;
                    let mut values = (from..).zip(cells.values_along(at, axis, to));
                    values.try_for_each(|(size, value)| take(sink, size, value))
                }
                (_, sink) => {
                    for size in from..=to {
                        meter.spend(POSITION_STEPS)?;
                        heaps[axis] = size;
                        let value = solved.entry(starts.of(&heaps), is_valued);
                        if take(sink, size, value).is_break() {
                            return Ok(());
                        }
                    }
                    Continue(())
                }
            };
            meter.spend(POSITION_STEPS)?;
            if flow.is_break() || !advance(&across, sorted, &mut heaps) {
                return Ok(());
            }
        }
    }
}
