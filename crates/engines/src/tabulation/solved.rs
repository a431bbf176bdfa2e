//! Chooses the engine for a table, by the shape of the rules.

use std::cell::LazyCell;

use super::cells::Cells;
use super::plane::Plane;
use super::reach::{HUGE, Reach};
use super::rows::{Rows, largest_heap};
use super::shape::BoundedShape;
use super::sieve::{Keep, Sieve, Sieved};
use super::tail::Tail;
use super::thresholds::Thresholds;
use crate::bits;
use crate::plan::{Filling, Plan};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Result};

/// What a table must be able to tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Which positions are lost, among the largest one and those one move from it.
    OnePosition,
    Outcomes,
    Values,
}

pub(super) enum Entries {
    Sieved(Sieved),
    Plane(Plane),
    Rows(Rows),
    Thresholds(Thresholds),
    Cells(Cells),
}

/// A finished table of all that can be reached from the positions up to some tops.
pub(super) struct Solved {
    pub entries: Entries,
    /// If the table stops short along one heap, since all larger sizes are alike.
    pub tail: Option<Tail>,
}

impl Solved {
    /// For normalised tops. `None` if only the search can follow the rules.
    pub fn build(
        shape: &BoundedShape,
        asked: &[i64],
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let axis = largest_heap(shape, asked);
        // No estimate would be true for these, and no limit could be raised far enough.
        let too_large = || Error::too_large("no table reaches a heap or state of 2^60 or more");
        if asked.iter().filter(|&&top| top == HUGE).count() > 1 {
            return Err(too_large());
        }
        // Where nothing is lost past `end`, and no move tells larger sizes apart.
        let empty_from = |end: i64, entries| Self {
            entries,
            tail: (end < asked[axis]).then_some(Tail { axis, from: end, top: end + 1 }),
        };
        let whole = |entries: Option<Entries>| entries.map(|entries| Self { entries, tail: None });
        let (reach, is_valued) = (LazyCell::new(|| Reach::new(shape, asked)), need == Need::Values);
        let end =
            Plan::for_filling(is_valued, shape.order.is_some()).run(budget, |step, budget| {
                Ok(match step.method {
                    Filling::Sieve => sieve(shape, asked, need, budget)?
                        .map(|it| empty_from(it.end, Entries::Sieved(it))),
                    Filling::Plane => Plane::build(shape, asked, axis, budget)?
                        .map(|it| empty_from(it.end, Entries::Plane(it))),
                    Filling::ShortRows(times) => {
                        Self::with_tail(shape, asked, axis, times, budget)?
                    }
                    _ if asked.contains(&HUGE) => return Err(too_large()),
                    method => whole(match (method, &*reach) {
                        (_, None) => None,
                        (Filling::Thresholds, Some(reach)) => {
                            Thresholds::build(shape, reach, budget)?.map(Entries::Thresholds)
                        }
                        (Filling::Rows, Some(reach)) => {
                            Rows::build(shape, reach, budget)?.map(Entries::Rows)
                        }
                        (_, Some(reach)) => {
                            Cells::build(shape, reach, is_valued, budget)?.map(Entries::Cells)
                        }
                    }),
                })
            })?;
        match end {
            Err(stops) if !stops.is_empty() => Err(stops.last()),
            end => Ok(end.ok()),
        }
    }

    /// Rows that stop well short of the largest heap, if they can be shown to stay constant.
    fn with_tail(
        shape: &BoundedShape,
        asked: &[i64],
        axis: usize,
        times: u8,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let others = (0..shape.ground.heaps).filter(|&heap| heap != axis);
        let others = others.fold(0, |sum, heap| (sum + asked[heap]).min(HUGE));
        if !shape.shrinks || shape.ground.states > 0 || others > (asked[axis] / 4).min(HUGE / 256) {
            return Ok(None);
        }
        let from = (2 * others + 64) * i64::from(times);
        let (tail, mut tops) = (Tail { axis, from, top: (from + from / 2) | 63 }, asked.to_vec());
        tops[axis] = tail.top;
        if tail.top > asked[axis] / 2 || !tail.suits(shape, &tops) {
            return Ok(None);
        }
        let Some(reach) = Reach::new(shape, &tops) else { return Ok(None) };
        let is_constant = |rows: &Rows| rows.is_constant(from.to_usize(), tail.top.to_usize());
        let rows = Rows::build(shape, &reach, budget)?.filter(is_constant);
        Ok(rows.map(|rows| Self { entries: Entries::Rows(rows), tail: Some(tail) }))
    }

    /// Brings the largest heap of a normalised position within the table.
    #[inline]
    pub fn clip(&self, at: &mut [i64]) {
        if let Some(tail) = self.tail {
            at[tail.axis] = at[tail.axis].min(tail.top);
        }
    }

    /// For a normalised, clipped position. An illegal one is not lost.
    #[inline]
    pub fn is_lost(&self, at: &[i64]) -> bool {
        match &self.entries {
            Entries::Sieved(sieved) => sieved.is_lost(at),
            Entries::Plane(plane) => plane.partner(at) == at[plane.axis],
            Entries::Rows(rows) => bits::get(rows.row(at), at[rows.axis].to_usize()),
            Entries::Thresholds(table) => table.is_lost(at),
            Entries::Cells(cells) => cells.value(at) == Some(0),
        }
    }

    /// The value of a legal position, if the table was built for values.
    #[inline]
    pub fn value(&self, at: &[i64]) -> Option<u32> {
        match &self.entries {
            Entries::Cells(cells) => cells.value(at),
            _ => None,
        }
    }

    /// The value of a normalised position, or unless `is_valued`, just the 0 of a lost one.
    #[inline]
    pub fn entry(&self, at: &mut [i64], is_valued: bool) -> Option<u32> {
        self.clip(at);
        if is_valued { self.value(at) } else { self.is_lost(at).then_some(0) }
    }

    pub fn bytes(&self) -> u64 {
        match &self.entries {
            Entries::Sieved(sieved) => sieved.bytes(),
            Entries::Plane(plane) => plane.bytes(),
            Entries::Rows(rows) => rows.bytes(),
            Entries::Thresholds(table) => table.bytes(),
            Entries::Cells(cells) => cells.bytes(),
        }
    }
}

/// The lost `d` is rarely much further from `c` than the smaller heaps add up to.
fn sieve(
    shape: &BoundedShape,
    asked: &[i64],
    need: Need,
    budget: &Budget,
) -> Result<Option<Sieved>> {
    if !Sieve::suits(shape) {
        return Ok(None);
    }
    let keep = if need == Need::OnePosition { Keep::Near(asked) } else { Keep::All };
    let mut band = asked[..asked.len() - 2].iter().fold(192, |sum, top| (sum + 2 * top).min(HUGE));
    loop {
        let Some(sieve) = Sieve::new(shape, asked, band, keep, budget)? else { return Ok(None) };
        if let Some(sieved) = sieve.collect()? {
            return Ok(Some(sieved));
        }
        budget.log(|| format!("a band of {band} sizes was too narrow"));
        band *= 4;
    }
}
