//! One cell for each position: Grundy values, or outcomes where only the total of the heaps falls.

mod filling;
mod lines;
mod numbering;

use std::ops::ControlFlow::{Break, Continue};

use filling::Filling;
use lines::Lines;

use super::moves::Compiled;
use super::pieces::pieces;
use super::reach::Reach;
use super::region::{Region, Tokens};
use super::shape::{BoundedShape, is_unit};
use super::store::Store;
use super::wavefront::{Lane, Wavefront};
use crate::compiled::{Code, Space};
use crate::shape::Falls;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::{Narrow, saturated_size};

const TASK: &str = "filling the table";
const CELL_STEPS: u64 = 15;
const LOOKUP_STEPS: u64 = 8;
/// A lane takes so many sizes of the first heap, so that a line is fetched once for them all.
const LANE_WIDTH: i64 = 8;

pub(super) struct Cells {
    grid: Grid,
    /// Each holds its value plus one, so that untouched memory means "not a position".
    cells: Vec<u32>,
}

struct Grid {
    region: Region,
    tokens: Tokens,
    /// So many of the first heaps are kept in ascending order.
    sorted: usize,
}

impl Grid {
    #[inline]
    fn index(&self, supply: usize, at: &[i64]) -> usize {
        supply * self.region.len() + self.region.rank(at)
    }

    /// The index of a position, and what each further stone in the last heap adds to it.
    fn row(&self, at: &mut [i64], last: usize) -> (usize, usize) {
        let supply = self.tokens.supply(at);
        let index = self.index(supply, at);
        at[last] += 1;
        let stride = self.index(supply, at) - index;
        at[last] -= 1;
        (index, stride)
    }
}

/// The rules, compiled.
struct Program {
    /// Whether one lost position settles it, or all values are wanted.
    valued: bool,
    require: Code,
    endings: Vec<(Code, bool)>,
    /// Rules with a few fixed steps: the guard, the token and the steps.
    jumps: Vec<(Code, Option<usize>, Vec<Falls>)>,
    others: Vec<Compiled>,
}

impl Cells {
    /// Without `valued`, every won position gets the value 1.
    pub fn build(
        shape: &BoundedShape,
        reach: &Reach,
        valued: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (ground, tops) = (&shape.ground, &reach.tops);
        let has_lines = valued && shape.order.is_some();
        let all_steps =
            (0..ground.moves.len()).filter_map(|rule| shape.line(rule)).filter(|_| has_lines);

        // Slanting lines need all orders of the heaps, which pays only for few heaps.
        let keeps_order = ground.heaps <= 3 && !all_steps.clone().all(is_unit);
        let sorted = if shape.sorts() && !keeps_order { ground.heaps } else { 0 };
        let mut axes = shape.order.clone().unwrap_or_else(|| (0..ground.heaps).collect());
        axes.extend(ground.heaps..ground.heaps + ground.states);
        let supplies = Tokens::count(shape, tops);
        let count = supplies * Region::size(&axes, tops, sorted);
        let bytes = 4.0 * count + supplies * Tokens::OVERHEAD;
        budget.afford("this table", bytes, count * CELL_STEPS as f64)?;

        let on_lines = |rule: &usize| {
            has_lines && shape.line(*rule).is_some_and(|step| sorted == 0 || is_unit(step))
        };
        let (lined, rest): (Vec<usize>, Vec<usize>) = (0..ground.moves.len()).partition(on_lines);
        let mut steps: Vec<Falls> =
            lined.iter().filter_map(|&rule| shape.line(rule).cloned()).collect();
        steps.sort();
        let space = reach.space(sorted);
        let Some(program) = Program::new(shape, &rest, valued, &space, budget)? else {
            return Ok(None);
        };
        let work = count
            * ((CELL_STEPS * (1 + steps.len() as u64)) as f64
                + program.sample(tops, &space, budget)?);
        let mut words = tops[..ground.heaps].iter().sum::<i64>().to_usize() / 64 + 2;
        loop {
            budget.afford("this table", bytes + Lines::bytes(&steps, tops, sorted, words), work)?;
            let grid = Grid {
                region: Region::new(&axes, tops, sorted),
                tokens: Tokens::new(shape, tops),
                sorted,
            };
            let mut table = Self { cells: vec![0; grid.region.len() * grid.tokens.len()], grid };
            let lines = Lines::new(&steps, tops, sorted, words);
            if table.fill(shape, reach, &program, lines, work, budget)? {
                return Ok(Some(table));
            }
            words *= 2;
        }
    }

    /// Returns false if a value outgrew the lines.
    fn fill(
        &mut self,
        shape: &BoundedShape,
        reach: &Reach,
        program: &Program,
        mut lines: Lines,
        steps: f64,
        budget: &Budget,
    ) -> Result<bool> {
        let (ground, tops, grid) = (&shape.ground, &reach.tops, &self.grid);
        let (cells, has_lanes) =
            (&Store::new(&mut self.cells, 1), shape.shrinks && ground.heaps > 1);
        let (lanes, columns) =
            if has_lanes { (tops[0] / LANE_WIDTH + 1, tops[1] + 1) } else { (1, 1) };
        let front = Wavefront::new(saturated_size(lanes), columns, steps, budget);
        let (groups, mut done, mut fits) = (grid.tokens.groups(), 0, true);
        for group in &groups {
            let lines = lines.cleared();
            let start = || Filling {
                shape,
                reach,
                program,
                grid,
                cells,
                group,
                lines: lines.cursor(),
                seen: vec![],
                run: vec![],
                there: vec![0; ground.heaps + ground.states],
                registers: reach.space(0).registers(),
                meter: Meter::new(budget),
            };
            let work = |filling: &mut Filling, lane: &mut Lane| {
                let first = lane.index as i64 * LANE_WIDTH;
                match has_lanes {
                    true => filling.fill_lane(first..=tops[0].min(first + LANE_WIDTH - 1), lane),
                    false => filling.fill_all(),
                }
            };
            front.run(start, work, |lane_fits| {
                (done, fits) = (done + 1, lane_fits);
                budget.report(TASK, done, Some(lanes as u64 * groups.len() as u64));
                if fits { Continue(()) } else { Break(()) }
            })?;
            if !fits {
                break;
            }
        }
        Ok(fits)
    }

    /// `None` if the position is not legal.
    #[inline]
    pub fn value(&self, at: &[i64]) -> Option<u32> {
        self.cells[self.grid.index(self.grid.tokens.supply(at), at)].checked_sub(1)
    }

    /// The same for this position, and then for each larger size of its last heap up to `to`.
    pub fn values_along(
        &self,
        at: &mut [i64],
        last: usize,
        to: i64,
    ) -> impl Iterator<Item = Option<u32>> + use<'_> {
        let ((index, stride), count) = (self.grid.row(at, last), (to - at[last]).to_usize() + 1);
        self.cells[index..].iter().step_by(stride).take(count).map(|cell| cell.checked_sub(1))
    }

    pub fn bytes(&self) -> u64 {
        4 * self.cells.len() as u64
    }
}

impl Program {
    fn new(
        shape: &BoundedShape,
        rules: &[usize],
        valued: bool,
        space: &Space,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let ground = &shape.ground;
        let (mut jumps, mut others) = (Vec::new(), Vec::new());
        for &index in rules {
            let (rule, found) = (&ground.moves[index], pieces(shape, index, space, budget)?);
            match found.filter(|(_, pieces)| pieces.iter().all(|piece| piece.rays.is_empty())) {
                Some((guard, pieces)) => {
                    let is_move =
                        |step: &Falls| rule.spend.is_some() || step.iter().any(|&n| n != 0);
                    let steps = pieces.into_iter().map(|piece| piece.offset).filter(is_move);
                    jumps.push(
                        space.compile(&guard).map(|code| (code, rule.spend, steps.collect())),
                    );
                }
                None => others.push(Compiled::forwards(rule, space)),
            }
        }
        let endings =
            ground.endings.iter().map(|it| Some((space.compile(&it.condition)?, it.lost)));
        Ok(space.compile(&ground.require).and_then(|require| {
            Some(Self {
                valued,
                require,
                endings: endings.collect::<Option<_>>()?,
                jumps: jumps.into_iter().collect::<Option<_>>()?,
                others: others.into_iter().collect::<Option<_>>()?,
            })
        }))
    }

    /// The work of trying the moves from one position, taken from the middle of the table.
    fn sample(&self, tops: &[i64], space: &Space, budget: &Budget) -> Result<f64> {
        let mut registers = space.registers();
        registers.iter_mut().zip(tops).for_each(|(size, top)| *size = top - top / 2);
        let jumps: usize = self.jumps.iter().map(|(_, _, steps)| steps.len()).sum();
        Meter::measure(budget, 20_000_000, |meter| {
            for rule in &self.others {
                rule.solutions.runs(&mut registers, meter, |_, run| {
                    Continue(LOOKUP_STEPS * ((run.to - run.from) as u64 / run.step as u64 + 1))
                })?;
            }
            meter.spend(LOOKUP_STEPS * jumps as u64)
        })
    }
}
