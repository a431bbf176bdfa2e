//! Lost positions as rows of bits, for any rules that descend in lexicographic order.
//!
//! One coordinate, the *axis*, runs along a row, and the others pick the row. Rows are settled in
//! order: shifts of earlier rows say which positions are won, and a scan finds the lost ones.

mod legality;
mod scan;
mod stencil;

mod sweep;

use std::ops::ControlFlow::Continue;

use legality::Legality;
use stencil::Stencil;

use sweep::{Sweep, Worker};

use super::moves::Mobility;
use super::reach::Reach;
use super::region::{Region, Tokens};
use super::shape::BoundedShape;
use super::store::Store;
use super::wavefront::Wavefront;
use crate::bits;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::{Narrow, saturated_size, whole, whole_size};

/// What a row costs besides its shifts, and what a shift costs besides its words.
const ROW_STEPS: f64 = 40.0;
const SHIFT_STEPS: f64 = 12.0;
/// What a thread holds besides the table.
const SCRATCH_ROWS: f64 = 10.0;
/// About how many lost positions a row holds, for an estimate that should err on the low side.
const LOST_PER_ROW: f64 = 0.1;

/// Which coordinates pick a row, and which one runs along it.
struct Axes {
    axis: usize,
    /// Most significant first.
    across: Vec<usize>,
    /// So many of the first heaps are kept in ascending order.
    sorted: usize,
}

impl Axes {
    fn new(shape: &BoundedShape, tops: &[i64]) -> Option<Self> {
        let (ground, order) = (&shape.ground, shape.order.as_ref()?);
        // A state may change in any direction, which is harmless only if no move stays in its row.
        let axis = match (ground.states, shape.shrinks) {
            (0, true) => largest_heap(shape, tops),
            (0, false) => *order.last()?,
            (states, _) => ground.heaps + states - 1,
        };
        let all = order.iter().copied().chain(ground.heaps..ground.heaps + ground.states);
        let across: Vec<usize> = all.filter(|&c| c != axis).collect();
        let sorted = if shape.sorts() { across.len().min(ground.heaps) } else { 0 };
        Some(Self { axis, across, sorted })
    }

    fn is_along_row(&self, step: &[i64]) -> bool {
        self.across.iter().all(|&c| step[c] == 0)
    }

    /// Whether a step never leads to a position that is settled later.
    fn looks_back(&self, step: &[i64]) -> bool {
        let first = self.across.iter().chain([&self.axis]).map(|&c| step[c]).find(|&n| n != 0);
        first.unwrap_or(0) >= 0 && step[..self.sorted].iter().all(|&n| n >= 0)
    }
}

/// The last of the heaps with the highest top.
pub(super) fn largest_heap(shape: &BoundedShape, tops: &[i64]) -> usize {
    (0..shape.ground.heaps).max_by_key(|&heap| tops[heap]).unwrap_or(0)
}

pub(super) struct Rows {
    pub axis: usize,
    region: Region,
    tokens: Tokens,
    words: usize,
    bits: Vec<u64>,
}

impl Rows {
    pub fn build(shape: &BoundedShape, reach: &Reach, budget: &Budget) -> Result<Option<Self>> {
        let (ground, tops) = (&shape.ground, &reach.tops);
        let Some(axes) = Axes::new(shape, tops) else { return Ok(None) };
        let (supplies, words) = (Tokens::count(shape, tops), bits::words_for(tops[axes.axis]));
        let rows = supplies * Region::size(&axes.across, tops, axes.sorted);
        let bytes = 8.0 * (rows + SCRATCH_ROWS) * words as f64 + supplies * Tokens::OVERHEAD;
        let shift = SHIFT_STEPS + words as f64 / 2.0;
        budget.afford("this table", bytes, rows * (ROW_STEPS + shift))?;

        let space = reach.space(axes.sorted);
        let (Some(stencil), Some(legality), Some(mobility)) = (
            Stencil::new(shape, &axes, &space, budget)?,
            Legality::new(ground, axes.axis, &space),
            Mobility::new(ground, &space),
        ) else {
            return Ok(None);
        };
        let row_steps = ROW_STEPS + shift * (stencil.steps().count() + stencil.layers.len()) as f64;
        let marking = marking_steps(&stencil, tops, space.registers(), budget)?;
        let steps = rows * (row_steps + LOST_PER_ROW * marking);

        let top_of = |place: usize| axes.across.get(place).map_or(0, |&c| tops[c]);
        // Marks go to any later row, so they leave no part of the table to another thread.
        let columns = if stencil.marking.is_empty() { top_of(1) + 1 } else { 1 };
        let front = Wavefront::new(top_of(0).to_usize() + 1, columns, steps, budget);
        let depth = look_back(&stencil, &axes)
            .saturating_add(front.threads())
            .min(top_of(0).to_usize() + 1);
        let (within, sorted) = (axes.across.get(1..).unwrap_or(&[]), axes.sorted.saturating_sub(1));
        let members = whole_size(supplies.min(2.0));
        let layer_rows = Region::size(within, tops, sorted)
            * depth as f64
            * (members * stencil.layers.len()) as f64;
        budget.afford("this table", bytes + 8.0 * layer_rows * words as f64, steps)?;

        let (region, tokens) =
            (Region::new(&axes.across, tops, axes.sorted), Tokens::new(shape, tops));
        let mut bits = vec![0; tokens.len() * region.len() * words];
        let mut layers = vec![0; whole_size(layer_rows) * words];
        let ahead = |(_, step): (bool, &Vec<i64>)| axes.across.get(1).map_or(0, |&c| -step[c]);
        let sweep = Sweep {
            shape,
            slab: Region::new(within, tops, sorted),
            look_ahead: stencil.steps().map(ahead).fold(0, i64::max),
            lost: Store::new(&mut bits, words),
            layers: Store::new(&mut layers, words),
            top: tops[axes.axis].to_usize(),
            row_steps: whole(row_steps),
            region: &region,
            tokens: &tokens,
            axes: &axes,
            stencil,
            legality,
            mobility,
            depth,
            members,
        };
        let (groups, mut done) = (tokens.groups(), 0);
        let total = (top_of(0) as u64 + 1) * groups.len() as u64;
        for group in &groups {
            let start = || Worker::new(&sweep, group, space.registers(), budget);
            front.run(start, Worker::sweep_slab, |()| {
                done += 1;
                budget.report("sieving", done, Some(total));
                Continue(())
            })?;
        }
        Ok(Some(Self { axis: axes.axis, region, tokens, words, bits }))
    }

    /// The lost positions on the row through this position.
    #[inline]
    pub fn row(&self, at: &[i64]) -> &[u64] {
        let index = self.tokens.supply(at) * self.region.len() + self.region.rank(at);
        &self.bits[index * self.words..][..self.words]
    }

    /// Whether each row is all lost or all won from `from` to `to`.
    pub fn is_constant(&self, from: usize, to: usize) -> bool {
        let uniform = [0, (to + 1 - from) as u64];
        self.bits.chunks(self.words).all(|row| uniform.contains(&bits::count(row, from, to)))
    }

    pub fn bytes(&self) -> u64 {
        8 * self.bits.len() as u64
    }
}

/// How many slabs back a layer is read.
fn look_back(stencil: &Stencil, axes: &Axes) -> usize {
    // Any sorted heap may become the first.
    let first = axes.across.iter().take(axes.sorted.max(1));
    let of_layers = stencil.steps().filter(|(layered, _)| *layered);
    saturated_size(
        of_layers.flat_map(|(_, step)| first.clone().map(|&c| step[c])).fold(0, i64::max),
    )
}

/// The work of marking from one lost position, taken from the middle of the table.
fn marking_steps(
    stencil: &Stencil,
    tops: &[i64],
    mut registers: Vec<i64>,
    budget: &Budget,
) -> Result<f64> {
    for (c, &top) in tops.iter().enumerate() {
        let size = top - top / 2 - (c as i64).min(top / 4);
        (registers[c], registers[tops.len() + c]) = (size, size);
    }
    Meter::measure(budget, 20_000_000, |meter| {
        stencil.marking.iter().try_for_each(|rule| {
            rule.solutions.runs(&mut registers.clone(), meter, |_, _| Continue(10)).map(drop)
        })
    })
}
