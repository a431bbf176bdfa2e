//! One thread's way through the rows: the shifts before and after each scan.
//!
//! A *slab* is all rows with one value of the most significant coordinate. Each is a lane of the
//! wavefront, and the next coordinate is the column. That is what makes the stores safe to use:
//! a thread writes only its current row, unless it works alone, and reads only rows that it or an
//! earlier lane has finished. Layers are kept for as many slabs as any lane can still read.

#![allow(unsafe_code, reason = "reads and writes rows of the shared stores")]

use super::Axes;
use super::legality::{Legality, Masks};
use super::stencil::Stencil;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::{Narrow, saturated_size};

use crate::bits;
use crate::tabulation::moves::Mobility;
use crate::tabulation::region::{Region, Tokens};
use crate::tabulation::shape::BoundedShape;
use crate::tabulation::store::Store;
use crate::tabulation::wavefront::Lane;
use bouton_rules::Result;

/// Telling the next lane more often than once in so many rows would only make the caches fight.
const ROWS_PER_REPORT: usize = 48;

pub(super) struct Sweep<'a> {
    pub shape: &'a BoundedShape,
    pub axes: &'a Axes,
    pub region: &'a Region,
    pub slab: Region,
    pub tokens: &'a Tokens,
    pub stencil: Stencil,
    pub legality: Legality,
    pub mobility: Mobility,
    /// Lost positions in finished rows, and marks for won positions in the others.
    pub lost: Store<'a>,
    pub layers: Store<'a>,
    /// The number of slabs whose layers are kept.
    pub depth: usize,
    /// The most supplies in a group.
    pub members: usize,
    /// How many columns ahead a row reads in earlier slabs.
    pub look_ahead: i64,
    pub top: usize,
    pub row_steps: u64,
}

/// The current row, for one supply of tokens.
pub(super) struct Member {
    pub supply: usize,
    pub registers: Vec<i64>,
    pub masks: Masks,
    pub won: Vec<u64>,
    pub lost: Vec<u64>,
    /// The rules with moves within the row whose guards hold here.
    pub local_rules: Vec<usize>,
    /// For each of their slides, the remainders whose positions are marked already.
    pub slid: Vec<u64>,
}

pub(super) struct Worker<'a> {
    pub sweep: &'a Sweep<'a>,
    pub members: Vec<Member>,
    pub meter: Meter<'a>,
    pub at: Vec<i64>,
    pub rank: usize,
    /// Scratch space for another position, and for the registers of a move.
    pub there: Vec<i64>,
    pub registers: Vec<i64>,
}

impl<'a> Worker<'a> {
    pub fn new(sweep: &'a Sweep, group: &[usize], registers: Vec<i64>, budget: &'a Budget) -> Self {
        let words = bits::words_for(sweep.top as i64);
        let member = |&supply: &usize| {
            let mut registers = registers.clone();
            sweep.tokens.load(supply, &mut registers);
            let (masks, won, lost) = (Masks::new(words), vec![0; words], vec![0; words]);
            Member { supply, registers, masks, won, lost, local_rules: vec![], slid: vec![] }
        };
        let at = vec![0; sweep.shape.ground.heaps + sweep.shape.ground.states];
        let (members, meter) = (group.iter().map(member).collect(), Meter::new(budget));
        Self { sweep, members, meter, there: at.clone(), at, rank: 0, registers }
    }

    pub fn sweep_slab(&mut self, lane: &mut Lane) -> Result<()> {
        let (sweep, axes) = (self.sweep, self.sweep.axes);
        self.at.fill(0);
        axes.across.iter().take(axes.sorted.max(1)).for_each(|&c| self.at[c] = lane.index as i64);
        self.rank = sweep.region.rank(&self.at);
        loop {
            let column = axes.across.get(1).map_or(0, |&c| self.at[c]);
            if self.rank.is_multiple_of(ROWS_PER_REPORT) {
                lane.reach(column);
            }
            lane.wait_for(column + sweep.look_ahead)?;
            self.settle_row()?;
            self.rank += 1;
            if !sweep.slab.advance(&mut self.at) {
                return self.meter.settle();
            }
        }
    }

    fn settle_row(&mut self) -> Result<()> {
        let sweep = self.sweep;
        self.meter.spend(sweep.row_steps * self.members.len() as u64)?;
        for index in 0..self.members.len() {
            self.extend_layers(index, true);
            self.gather(index)?;
        }
        self.scan()?;
        for member in &self.members {
            // SAFETY: this is the current row.
            unsafe { sweep.lost.row_mut(sweep.index(member.supply, self.rank)) }
                .copy_from_slice(&member.lost);
        }
        (0..self.members.len()).for_each(|index| self.extend_layers(index, false));
        Ok(())
    }

    /// Finds the positions that win by a move to an earlier row.
    fn gather(&mut self, index: usize) -> Result<()> {
        let (sweep, member) = (self.sweep, &mut self.members[index]);
        member.registers[..self.at.len()].copy_from_slice(&self.at);
        sweep.legality.mask(&mut member.masks, &mut member.registers, &mut self.meter)?;
        if sweep.stencil.marking.is_empty() {
            member.won.fill(0);
        } else {
            // SAFETY: this is the current row.
            member
                .won
                .copy_from_slice(unsafe { sweep.lost.row(sweep.index(member.supply, self.rank)) });
        }
        member.lost.fill(0);
        member.local_rules.clear();
        member.slid.clear();
        for (number, rule) in sweep.stencil.rules.iter().enumerate() {
            let Some(supply) = sweep.tokens.after(member.supply, rule.spend) else { continue };
            if rule.guard.as_ref().is_some_and(|guard| !guard.holds(&mut member.registers)) {
                continue;
            }
            if !rule.hops.is_empty() || !rule.slides.is_empty() {
                member.local_rules.push(number);
                member.slid.extend(rule.slides.iter().map(|_| 0));
            }
            for (layer, offset) in &rule.taps {
                let Some(layer) = sweep.step_back(&self.at, offset, *layer, &mut self.there) else {
                    continue;
                };
                // SAFETY: a tap reads an earlier row, or a layer of this one that is finished.
                let row = unsafe {
                    match layer {
                        Some(layer) => {
                            sweep.layers.row(sweep.layers_at(&self.there, index) + layer)
                        }
                        None => sweep.lost.row(sweep.index(supply, sweep.region.rank(&self.there))),
                    }
                };
                bits::or_shifted(&mut member.won, row, offset[sweep.axes.axis]);
            }
        }
        Ok(())
    }

    /// Adds the current row to the layers of the moves that spend a token, or to the others.
    fn extend_layers(&mut self, index: usize, spending: bool) {
        let sweep = self.sweep;
        let first = sweep.layers_at(&self.at, index);
        for (number, layer) in sweep.stencil.layers.iter().enumerate() {
            let supply = sweep.tokens.after(self.members[index].supply, layer.spend);
            let Some(supply) = supply.filter(|_| layer.spend.is_some() == spending) else {
                continue;
            };
            // SAFETY: this is the current row, and a layer is not its own base.
            let (row, base) = unsafe {
                let base = match layer.base {
                    Some(base) => sweep.layers.row(first + base),
                    None => sweep.lost.row(sweep.index(supply, self.rank)),
                };
                (sweep.layers.row_mut(first + number), base)
            };
            row.copy_from_slice(base);
            let (ray, shift) = (layer.ray(), layer.ray()[sweep.axes.axis]);
            if sweep.axes.is_along_row(ray) {
                bits::spread(row, saturated_size(shift));
            } else if let Some(Some(same)) =
                sweep.step_back(&self.at, ray, Some(number), &mut self.there)
            {
                // SAFETY: the ray leads to an earlier row, which has a place of its own.
                let behind =
                    unsafe { sweep.layers.row(sweep.layers_at(&self.there, index) + same) };
                bits::or_shifted(row, behind, shift);
            }
        }
    }
}

impl Sweep<'_> {
    #[inline]
    pub fn index(&self, supply: usize, rank: usize) -> usize {
        supply * self.region.len() + rank
    }

    /// Where the layers of a row begin, for one member of the group.
    #[inline]
    fn layers_at(&self, at: &[i64], member: usize) -> usize {
        let slab = self.axes.across.first().map_or(0, |&c| at[c].to_usize() % self.depth);
        ((slab * self.slab.len() + self.slab.rank(at)) * self.members + member)
            * self.stencil.layers.len()
    }

    /// Finds the row one step back, if the table has it, and what the layer is called there.
    #[inline]
    fn step_back(
        &self,
        at: &[i64],
        step: &[i64],
        mut layer: Option<usize>,
        there: &mut [i64],
    ) -> Option<Option<usize>> {
        for ((there, at), step) in there.iter_mut().zip(at).zip(step) {
            *there = at - step;
        }
        for mut heap in 1..self.axes.sorted {
            while heap > 0 && there[heap - 1] > there[heap] {
                there.swap(heap - 1, heap);
                heap -= 1;
                layer = layer.map(|layer| self.stencil.layers[layer].swapped[heap]);
            }
        }
        self.region.contains(there).then_some(layer)
    }
}
