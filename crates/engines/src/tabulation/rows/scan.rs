//! Walks along a row: what nothing has marked is lost, and marks the positions that move to it.

#![allow(unsafe_code, reason = "marks rows of the shared store")]

use std::ops::ControlFlow::Continue;

use super::sweep::{Member, Sweep, Worker};
use crate::bits;
use crate::compiled::Run;
use bouton_rules::Result;

const CANDIDATE_STEPS: u64 = 6;
const MARK_STEPS: u64 = 8;

impl Member {
    #[inline]
    fn open(&self, word: usize) -> u64 {
        !self.won[word] & self.masks.in_play[word] | self.masks.forfeit[word]
    }
}

impl Worker<'_> {
    /// The members of a group move to each other's rows, so they go along together.
    pub fn scan(&mut self) -> Result<()> {
        for word in 0..self.members[0].won.len() {
            let mut ahead = !0u64;
            loop {
                let open = self.members.iter().fold(0, |open, it| open | it.open(word)) & ahead;
                if open == 0 {
                    break;
                }
                let bit = open.trailing_zeros();
                ahead = !1 << bit;
                for index in 0..self.members.len() {
                    let size = word * 64 + bit as usize;
                    if self.members[index].open(word) >> bit & 1 == 1
                        && self.is_lost(index, size)?
                    {
                        self.members[index].lost[word] |= 1 << bit;
                        self.mark_along_row(index, size)?;
                        self.mark_predecessors(index, size)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// For a position that has no move to a lost one.
    #[inline]
    fn is_lost(&mut self, index: usize, size: usize) -> Result<bool> {
        let (sweep, member) = (self.sweep, &mut self.members[index]);
        member.registers[sweep.axes.axis] = size as i64;
        if let Some(rest) = &sweep.legality.rest {
            self.meter.spend(rest.cost)?;
            if !rest.holds(&mut member.registers) {
                return Ok(false);
            }
        }
        let ground = &sweep.shape.ground;
        if !ground.misere || bits::get(&member.masks.forfeit, size) {
            return Ok(true);
        }
        let fits =
            |&rule: &usize| sweep.stencil.rules[rule].shortest().is_some_and(|it| it <= size);
        let surely_moves =
            ground.require.constant().is_some() && member.local_rules.iter().any(fits);
        Ok(surely_moves || sweep.mobility.has_move(&mut member.registers, &mut self.meter)?)
    }

    #[inline]
    fn mark_along_row(&mut self, index: usize, size: usize) -> Result<()> {
        let (sweep, mirror) = (self.sweep, self.members.len() - 1 - index);
        let (mover, mut steps) = (&mut self.members[mirror], CANDIDATE_STEPS);
        let mut slid = mover.slid.iter_mut();
        for rule in mover.local_rules.iter().map(|&rule| &sweep.stencil.rules[rule]) {
            if !rule.hops.is_empty() {
                bits::or_shifted(&mut mover.won, &rule.hops, size as i64);
                steps += rule.hops.len() as u64;
            }
            for (&(offset, stride), slid) in rule.slides.iter().zip(&mut slid) {
                let remainder = match stride {
                    1 => 1,
                    2..=64 => 1 << (size % stride),
                    _ => 0,
                };
                if *slid & remainder == 0 {
                    *slid |= remainder;
                    steps +=
                        bits::fill(&mut mover.won, size.saturating_add(offset), sweep.top, stride);
                }
            }
        }
        self.meter.spend(steps)
    }

    #[inline]
    fn mark_predecessors(&mut self, index: usize, size: usize) -> Result<()> {
        let Self { sweep, members, meter, at, rank, there, registers } = self;
        let (axis, width) = (sweep.axes.axis, sweep.shape.ground.width);
        let mirror = members.len() - 1 - index;
        for rule in &sweep.stencil.marking {
            let Some(supply) = sweep.tokens.before(members[index].supply, rule.spend) else {
                continue;
            };
            for side in [0, width] {
                registers[side..][..at.len()].copy_from_slice(at);
                registers[side + axis] = size as i64;
            }
            sweep.tokens.load(supply, registers);
            let current = rule.spend.is_none().then_some((*rank, &mut members[mirror].won[..]));
            let mut marker = Marker { sweep, supply, current, there };
            rule.solutions.runs(registers, meter, |registers, run| match run.slot == axis {
                true => Continue(marker.mark(registers, run)),
                false => run.each(registers, &mut |registers| {
                    let (from, to) = (registers[axis], registers[axis]);
                    Continue(marker.mark(registers, Run { slot: axis, from, to, step: 1 }))
                }),
            })?;
        }
        Ok(())
    }
}

struct Marker<'a> {
    sweep: &'a Sweep<'a>,
    supply: usize,
    /// The rank and the marks of the row being scanned, if the move can start there.
    current: Option<(usize, &'a mut [u64])>,
    there: &'a mut [i64],
}

impl Marker<'_> {
    /// Marks a run along the row in the registers as won, and returns the steps that this took.
    #[inline]
    fn mark(&mut self, registers: &[i64], run: Run) -> u64 {
        let (sweep, mut at) = (self.sweep, registers);
        if !at[..sweep.axes.sorted].is_sorted() {
            self.there.copy_from_slice(&registers[..self.there.len()]);
            self.there[..sweep.axes.sorted].sort_unstable();
            at = self.there;
        }
        if !sweep.region.contains(at) {
            return MARK_STEPS;
        }
        let rank = sweep.region.rank(at);
        let row = match &mut self.current {
            // Only an illegal position can have a move to a later row.
            Some((current, _)) if rank < *current => return MARK_STEPS,
            Some((current, won)) if rank == *current => won,
            // SAFETY: with rules that mark, one thread works alone, and it holds no other row.
            _ => unsafe { sweep.lost.row_mut(sweep.index(self.supply, rank)) },
        };
        MARK_STEPS + run.paint(row)
    }
}
