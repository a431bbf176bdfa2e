//! Games whose one state is an allowance.
//!
//! Heaps that win with some allowance win with any larger one, so two numbers stand for a whole row.

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use super::moves::{Compiled, Mobility};
use super::reach::Reach;
use super::region::Region;
use super::shape::BoundedShape;
use crate::shape::allowance::has_allowance;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};

const ROW_STEPS: u64 = 60;
const MARK_STEPS: u64 = 10;

pub(super) struct Thresholds {
    region: Region,
    state: usize,
    /// For each row of heaps, the allowances that lose.
    lost: Vec<Range<i64>>,
}

impl Thresholds {
    pub fn build(shape: &BoundedShape, reach: &Reach, budget: &Budget) -> Result<Option<Self>> {
        let (ground, tops, state) = (&shape.ground, &reach.tops, shape.ground.heaps);
        let Some(order) = shape.order.as_ref().filter(|_| has_allowance(ground)) else {
            return Ok(None);
        };
        let sorted = if shape.sorts() { state } else { 0 };
        let rows = Region::size(order, tops, sorted);
        // A row without moves is lost with every allowance.
        budget.afford("this table", 16.0 * rows, (rows + tops[state] as f64) * ROW_STEPS as f64)?;
        let space = reach.space(sorted);
        let rules =
            ground.moves.iter().map(|rule| Compiled::backwards(ground, rule, state, &space));
        let (Some(rules), Some(require), Some(mobility)) = (
            rules.collect::<Option<Vec<_>>>(),
            space.compile(&ground.require),
            Mobility::new(ground, &space),
        ) else {
            return Ok(None);
        };
        let region = Region::new(order, tops, sorted);
        let mut table = Self { lost: vec![0..tops[state] + 1; region.len()], region, state };
        let (mut at, mut registers) = (space.registers(), space.registers());
        let (mut meter, mut there) = (Meter::new(budget), vec![0; state]);
        for rank in 0..table.region.len() {
            meter.spend(ROW_STEPS)?;
            if rank.is_multiple_of(1 << 14) {
                budget.report("sieving", rank as u64, Some(table.region.len() as u64));
            }
            let mut lost = if require.holds(&mut at) { table.lost[rank].clone() } else { 0..0 };
            at[state] = 0;
            while ground.misere && !lost.is_empty() && !mobility.has_move(&mut at, &mut meter)? {
                lost.start += 1;
                at[state] = lost.start;
            }
            table.lost[rank] = lost.clone();
            for (allowance, rule) in lost.flat_map(|n| rules.iter().map(move |rule| (n, rule))) {
                at[state] = allowance;
                [0, state + 1]
                    .into_iter()
                    .for_each(|side| registers[side..][..=state].copy_from_slice(&at[..=state]));
                rule.solutions.runs(&mut registers, &mut meter, |registers, run| {
                    // The state is the innermost unknown, so a run is all allowances from some on.
                    there.copy_from_slice(&registers[..state]);
                    there[..sorted].sort_unstable();
                    table.win_from(&there, run.from, rank);
                    Continue(MARK_STEPS)
                })?;
            }
            table.region.advance(&mut at);
        }
        meter.settle().map(|()| Some(table))
    }

    /// Only an illegal position can have a move to a row after its own.
    fn win_from(&mut self, heaps: &[i64], allowance: i64, current: usize) {
        let rank = self.region.contains(heaps).then(|| self.region.rank(heaps));
        if let Some(rank) = rank.filter(|&rank| rank > current) {
            self.lost[rank].end = self.lost[rank].end.min(allowance);
        }
    }

    pub fn is_lost(&self, at: &[i64]) -> bool {
        self.lost[self.region.rank(at)].contains(&at[self.state])
    }

    pub fn bytes(&self) -> u64 {
        16 * self.lost.len() as u64
    }
}
