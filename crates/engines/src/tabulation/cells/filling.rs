//! One thread's way through the cells.
//!
//! Where no move raises a heap, a lane is a few sizes of the first heap, and the second heap is the
//! column. A position and those one move from it, or on a line with it, then come in their order.

#![allow(unsafe_code, reason = "reads and writes cells of the shared store")]

use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use super::lines::{Cursor, OPEN};
use super::{CELL_STEPS, Grid, LOOKUP_STEPS, Program};
use crate::bits;
use crate::compiled::Visited;
use crate::tabulation::reach::Reach;
use crate::tabulation::region::advance;
use crate::tabulation::shape::BoundedShape;
use crate::tabulation::store::Store;
use crate::tabulation::wavefront::Lane;
use bouton_rules::budget::Meter;
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Result};

/// With two coordinates, so many columns are done at a time: many where they make one quick run.
const COLUMNS: i64 = 16;
const COLUMNS_PER_RUN: i64 = 128;

pub(super) struct Filling<'a> {
    pub shape: &'a BoundedShape,
    pub reach: &'a Reach,
    pub program: &'a Program,
    pub grid: &'a Grid,
    pub cells: &'a Store<'a, u32>,
    pub group: &'a [usize],

    pub lines: Cursor<'a>,
    /// The values one move away, but for those on lines.
    pub seen: Vec<u64>,
    /// The cells of one run along the last heap.
    pub run: Vec<u32>,
    pub there: Vec<i64>,
    pub registers: Vec<i64>,
    pub meter: Meter<'a>,
}

impl Filling<'_> {
    /// The positions with these sizes of the first heap. Returns false if a value outgrew the lines.
    pub fn fill_lane(&mut self, firsts: RangeInclusive<i64>, lane: &mut Lane) -> Result<bool> {
        let Program { jumps, others, .. } = self.program;
        let (ground, tops, sorted) = (&self.shape.ground, &self.reach.tops, self.grid.sorted);
        let (last, mut fits) = (self.there.len() - 1, true);
        let only_lines = jumps.is_empty() && others.is_empty() && ground.width == ground.heaps;
        let by_runs = only_lines && self.lines.can_run(last);
        let between: Vec<_> = (2..last).map(|c| (c, tops[c])).collect();
        let columns = if by_runs { COLUMNS_PER_RUN } else { COLUMNS };
        let columns = if last == 1 { columns } else { 1 };
        for second in (0..=tops[1]).step_by(columns.to_usize()) {
            let end = tops[1].min(second + columns - 1);
            lane.wait_for(end)?;
            for first in firsts.clone().take_while(|&first| sorted == 0 || first <= end) {
                (self.registers[0], self.registers[1]) = (first, second);
                self.registers[2..sorted.max(2)].fill(second);
                loop {
                    let least = if last < sorted { self.registers[last - 1] } else { 0 };
                    let sizes =
                        if last == 1 { least.max(second)..=end } else { least..=tops[last] };
                    if by_runs {
                        fits &= self.settle_run(sizes)?;
                    } else {
                        for size in sizes {
                            self.registers[last] = size;
                            fits &= self.settle_group()?;
                        }
                    }
                    if !advance(&between, sorted.saturating_sub(2), &mut self.registers) {
                        break;
                    }
                }
            }
            lane.reach(end + 1);
        }
        self.meter.settle().map(|()| fits)
    }

    /// The positions with these sizes of the last heap, where all moves are on lines.
    fn settle_run(&mut self, sizes: RangeInclusive<i64>) -> Result<bool> {
        let Self { shape, program, grid, cells, lines, run, registers, meter, .. } = self;
        let last = shape.ground.heaps - 1;
        run.clear();
        for size in sizes.clone() {
            registers[last] = size;
            let is_legal = program.require.holds(registers);
            let ending = program.endings.iter().find(|(code, _)| code.holds(registers));
            run.push(if is_legal {
                ending.map_or(OPEN, |&(_, lost)| 2 - u32::from(lost))
            } else {
                0
            });
        }
        meter.spend(run.len() as u64 * (1 + program.require.cost))?;
        registers[last] = *sizes.start();
        // SAFETY: the earlier positions on these lines are finished, and the later ones wait.
        let fits = unsafe { lines.run((registers, last), run, shape.ground.misere, meter) }?;
        let (index, stride) = grid.row(registers, last);
        for (step, &cell) in run.iter().enumerate() {
            // SAFETY: nobody reads a cell before the table is finished.
            unsafe { cells.row_mut(index + step * stride)[0] = cell };
        }
        Ok(fits)
    }

    /// All positions, in the order that the rules descend. Returns false as `fill_lane` does.
    pub fn fill_all(&mut self) -> Result<bool> {
        let (heaps, reach) = (self.shape.ground.heaps, self.reach);
        let states: Vec<_> = (heaps..self.there.len()).map(|c| (c, reach.tops[c])).collect();
        for done in 0u64.. {
            if done.is_multiple_of(1 << 12) {
                self.meter.budget.report(super::TASK, done, Some(self.grid.region.len() as u64));
            }
            if !self.settle_group()? {
                return Ok(false);
            }
            let at = &mut self.registers;
            let goes_on = match self.shape.order {
                Some(_) => self.grid.region.advance(at),
                None => {
                    advance(&states, 0, at)
                        || advance_by_total(&mut at[..heaps], &reach.tops, reach.total)
                }
            };
            if !goes_on {
                break;
            }
        }
        self.meter.settle().map(|()| true)
    }

    #[inline]
    fn settle_group(&mut self) -> Result<bool> {
        self.group.iter().try_fold(true, |fits, &supply| Ok(self.settle(supply)? && fits))
    }

    #[inline]
    fn settle(&mut self, supply: usize) -> Result<bool> {
        let program = self.program;
        self.meter.spend(CELL_STEPS + program.require.cost)?;
        self.grid.tokens.load(supply, &mut self.registers);
        if !program.require.holds(&mut self.registers) {
            return Ok(true);
        }
        let ending = program.endings.iter().find(|(code, _)| code.holds(&mut self.registers));
        let has_other_moves = !program.jumps.is_empty() || !program.others.is_empty();
        self.seen.clear();
        let is_won = ending.is_none() && has_other_moves && self.look_ahead(supply)?;
        // SAFETY: the earlier positions on these lines are finished, and the later ones wait.
        let lines = unsafe { self.lines.enter(&self.registers) };
        let value = match ending {
            Some((_, lost)) => usize::from(!lost),
            None if is_won => 1,
            None if self.shape.ground.misere && self.seen.is_empty() && lines.are_empty() => 1,
            None => {
                let (value, chunks) = lines.least_missing(&self.seen);
                self.meter.spend(lines.count() * (8 + chunks))?;
                value
            }
        };
        let cell =
            u32::try_from(value + 1).map_err(|_| Error::too_large("a value exceeds 2^32"))?;
        // SAFETY: only later positions read this cell.
        unsafe { self.cells.row_mut(self.grid.index(supply, &self.registers))[0] = cell };
        Ok(lines.add(value))
    }

    /// Fills `seen`. If values are not wanted, it stops at a lost position, and returns true.
    fn look_ahead(&mut self, supply: usize) -> Result<bool> {
        let Self { program, grid, cells, seen, there, registers, meter, .. } = self;
        let mut note = |supply: usize, there: &mut [i64]| -> Visited {
            there[..grid.sorted].sort_unstable();
            // SAFETY: a move leads to a finished cell, or to an illegal one, which nobody writes.
            let cell = grid
                .region
                .contains(there)
                .then(|| unsafe { cells.row(grid.index(supply, there))[0] });
            if let Some(value) = cell.and_then(|cell| cell.checked_sub(1)) {
                bits::insert(seen, value as usize);
                if value == 0 && !program.valued {
                    return Break(());
                }
            }
            Continue(LOOKUP_STEPS)
        };
        for (guard, spend, steps) in &program.jumps {
            meter.spend(guard.cost + LOOKUP_STEPS * steps.len() as u64)?;
            let after = grid.tokens.after(supply, *spend).filter(|_| guard.holds(registers));
            let Some(after) = after else { continue };
            for step in steps {
                (there.iter_mut().zip(&*registers).zip(step))
                    .for_each(|((to, at), n)| *to = at - n);
                if note(after, there).is_break() {
                    return Ok(true);
                }
            }
        }
        for rule in &program.others {
            let Some(after) = grid.tokens.after(supply, rule.spend) else { continue };
            let follow = |registers: &mut [i64]| {
                rule.result(registers, self.shape.ground.width, there);
                note(after, there)
            };
            if rule.solutions.each(registers, meter, follow)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Steps to the next heaps in the order of their total, which stays at most `limit`.
fn advance_by_total(heaps: &mut [i64], tops: &[i64], limit: i64) -> bool {
    // Move one stone from the later heaps to the last one that has room, or add one.
    let mut loose = 0;
    let raised = (0..heaps.len()).rfind(|&heap| {
        let found = loose > 0 && heaps[heap] < tops[heap];
        loose += if found { -1 } else { heaps[heap] };
        found
    });
    match raised {
        Some(heap) => heaps[heap] += 1,
        None if loose >= limit => return false,
        None => loose += 1,
    }
    for heap in (raised.map_or(0, |heap| heap + 1)..heaps.len()).rev() {
        heaps[heap] = loose.min(tops[heap]);
        loose -= heaps[heap];
    }
    loose == 0
}
