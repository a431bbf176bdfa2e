//! Runs a sweep, and refuses early where its lower layers show that it would pass the limits.
//! No bound on a period is known that would be of use here. Estimates never affect an answer.

use std::sync::Arc;

use super::lattice::{layer_sizes, layers_for};
use super::sweep::{FEED_SHARE, JOB, ROW_STEPS, Sweep, bytes_for, first_width, strip_steps};
use super::tail::Tail;
use super::watch::Cycle;
use crate::plan::{Aside, STRIP_TRIAL};
use crate::shape::strips::StripRules;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::whole_size;

/// Rows that grow by more than this with four times the heaps are taken to grow exponentially, as
/// in Nim 2; otherwise as a power.
const STEEP: f64 = 40.0;
/// Periods grow in jumps, and just after one the estimate is too high by about this factor.
const JUMP: f64 = 8.0;
/// A layer runs on for a while after its own period is found.
const OVERHEAD: f64 = 1.5;
/// How many periods pass, in Nim 2, before one is proved.
const ROWS_PER_PERIOD: f64 = 5.0;
const MASK_STEPS_PER_NODE: f64 = 5.0;

/// How many rows the layers need, beyond the start of the tail.
#[derive(Clone, Copy)]
struct Growth {
    layer: f64,
    rows: f64,
    /// The growth since a quarter of that layer.
    factor: f64,
}

impl Growth {
    const NONE: Growth = Growth { layer: 1.0, rows: 1.0, factor: 1.0 };

    /// The mildest of the recent readings, since the latest may come just after a jump.
    fn seen_in(cycles: &[Cycle]) -> Growth {
        let latest = Growth::at(cycles[cycles.len() - 1], cycles);
        let readings = cycles.iter().map(|&cycle| Growth::at(cycle, cycles));
        let recent = readings.filter(|it| 1.5 * it.layer >= latest.layer && it.factor > STEEP);
        let far = |growth: &Growth| growth.rows(2 * whole_size(latest.layer));
        recent.fold(latest, |best, it| if far(&it) < far(&best) { it } else { best })
    }

    fn at(last: Cycle, cycles: &[Cycle]) -> Growth {
        let quarter = cycles.iter().find(|cycle| 4 * cycle.layers > last.layers).unwrap_or(&last);
        let rows = |cycle: &Cycle| (cycle.start + cycle.period - cycles[0].start) as f64;
        let layer = last.layers.saturating_sub(1).max(1) as f64;
        Growth { layer, rows: rows(&last), factor: rows(&last) / rows(quarter) }
    }

    fn rows(self, layer: usize) -> f64 {
        let scale = layer as f64 / self.layer;
        let steep = self.factor > STEEP && scale > 0.25;
        self.rows * self.factor.powf(if steep { (scale - 1.0) / 0.75 } else { scale.log(4.0) })
    }
}

/// A sweep that is wanted: up to a last row, or for ever.
pub(super) struct Job<'a> {
    pub rules: &'a Arc<StripRules>,
    pub top: &'a [u16],
    pub tail: Tail,
    pub last_row: Option<u64>,
}

impl Job<'_> {
    /// A new sweep, unless trials on smaller heaps show that it would pass the limits.
    pub fn start(&self, budget: &Budget) -> Result<Sweep> {
        let (words, mut growth, mut largest) = (first_width(self.top), Growth::NONE, 4);
        // A small share is staked without them: their estimate can be a hundred times too high.
        let stake = if budget.is_share() { budget.work_left() as f64 } else { f64::INFINITY };
        let mut in_doubt = self.steps(None, words, 0, budget).min(stake) > STRIP_TRIAL as f64;
        while in_doubt && usize::from(largest) + 1 < layers_for(self.top) {
            in_doubt = self.trial(largest, &mut growth, budget)?;
            largest *= 2;
        }
        let strips = layer_sizes(self.rules, self.top).iter().sum();
        let steps = self.steps(Some(growth), words, 0, budget);
        budget.afford(JOB, bytes_for(self.rules, strips, words), steps)?;
        Sweep::new(self.rules, self.top, self.tail, words, budget)
    }

    /// Runs the sweep as far as is wanted, with a new estimate whenever more layers have settled.
    pub fn finish(&self, sweep: &mut Sweep, budget: &Budget) -> Result<()> {
        let layers = layers_for(self.top);
        while !sweep.knows(layers, self.last_row) {
            if 2 * sweep.watch.settled().layers > layers {
                let growth = Some(Growth::seen_in(&sweep.watch.cycles));
                let steps = self.steps(growth, sweep.words(), sweep.rows_done(), budget);
                if steps > JUMP * budget.work_left() as f64 {
                    budget.afford(JOB, 0.0, steps)?;
                }
            }
            sweep.run(self.last_row, budget)?;
        }
        Ok(())
    }

    /// Learns the growth with no heap above `largest`. True if all those layers settled.
    fn trial(&self, largest: u16, growth: &mut Growth, budget: &Budget) -> Result<bool> {
        let top: Vec<u16> = self.top.iter().map(|&heap| heap.min(largest)).collect();
        let tail = Tail::of(self.rules, largest).unwrap_or(self.tail);
        let run = |budget: &Budget| {
            let mut sweep = Sweep::new(self.rules, &top, tail, first_width(&top), budget)?;
            while !sweep.knows(layers_for(&top), None) {
                sweep.run(None, budget)?;
                let seen = Growth::seen_in(&sweep.watch.cycles);
                if seen.layer >= growth.layer {
                    *growth = seen;
                }
            }
            Ok(())
        };
        Ok(Aside::STRIP_GROWTH.attempt(budget, run)?.is_some())
    }

    /// The work that is left after so many rows. Without a growth, it is that up to the last row.
    fn steps(&self, growth: Option<Growth>, words: usize, done: u64, budget: &Budget) -> f64 {
        let each = strip_steps(self.rules, self.top, self.tail, words);
        let most = self.last_row.map_or(f64::INFINITY, |row| row as f64 + 1.0);
        let early = (self.tail.start + self.tail.period) as f64;
        let nodes = self.rules.conditions().skip(1).map(|term| term.size()).sum::<usize>() as f64;
        let left = |rows: f64| (rows.min(most) - done as f64).max(0.0);
        let rows = |layer: usize| growth.map_or(most, |growth| early + growth.rows(layer.max(1)));
        let all_rows = rows(layers_for(self.top) - 1);
        let steps = |(layer, strips): (usize, f64)| {
            // A layer whose feed would not fit has to run to the end.
            let feed_bytes = rows(layer) / ROWS_PER_PERIOD * strips * 8.0 * words as f64;
            let fits = feed_bytes <= (budget.memory() / FEED_SHARE) as f64;
            let rows = if fits { all_rows.min(OVERHEAD * rows(layer)) } else { all_rows };
            strips * (left(rows) * each + left(early) * MASK_STEPS_PER_NODE * nodes)
        };
        let layers = layer_sizes(self.rules, self.top).into_iter().enumerate();
        layers.map(steps).sum::<f64>() + left(all_rows) * ROW_STEPS
    }
}
