//! The part of a table that was asked for.

use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};

use super::TableRequest;
use crate::scope::heap_count;
use crate::{Refusal, Result, Source};
use bouton_rules::{Error, Game, Limits, Natural};
use bouton_solver::table::{Table, Total};

/// Rows are written in batches of about this size.
const BATCH_BYTES: usize = 1 << 16;

/// The lost positions of a table, or all its positions with their values.
#[derive(Clone)]
pub struct Rows {
    pub(super) game: Game,
    pub(super) heaps: usize,
    pub(super) max: Natural,
    pub(super) given: Option<String>,
    /// Each row ascends, and stands for all its orders.
    pub(super) sorted: bool,
    pub(super) values: bool,
    /// The sizes of the first heaps; if rows are sorted, sizes that a row must contain.
    pub(super) slice: Vec<u64>,
    /// The same in the order given, which is how a picture names them.
    pub(super) given_slice: Vec<u64>,
    pub(super) table: Table,
}

impl Rows {
    /// Nothing is computed yet.
    pub(super) fn new(game: &Game, request: &TableRequest, limits: &Limits) -> Result<Self> {
        let (heaps, max) = (heap_count(game, request.heaps)?, request.max.0.clone());
        let mut table = Table::up_to(game, heaps, max.clone())?.with_limits(limits.clone());
        if let Some(given) = &request.given {
            table = table.given(given).map_err(Refusal::reading(Source::Given, given))?;
        }
        Ok(Self {
            game: game.clone(),
            heaps,
            max,
            given: request.given.clone(),
            sorted: game.is_interchangeable() && !request.ordered,
            values: request.grundy,
            slice: vec![],
            given_slice: vec![],
            table: if request.ordered { table.ordered() } else { table },
        })
    }

    pub(super) fn with_slice(self, mut slice: Vec<u64>) -> Result<Self> {
        if slice.len() >= self.heaps {
            return Err(Refusal::bad_input("the slice must leave at least one heap free"));
        }
        if let Some(size) = slice.iter().find(|&&size| Natural::from(size) > self.max) {
            let max = &self.max;
            return Err(Refusal::bad_input(format!(
                "the slice has a heap of {size}, but the table ends at {max}"
            )));
        }
        let given_slice = slice.clone();
        if self.sorted {
            slice.sort_unstable();
        }
        Ok(Self { slice, given_slice, ..self })
    }

    pub fn column_names(&self) -> Vec<String> {
        let value = if self.game.is_misere() { "misere_grundy" } else { "grundy" };
        self.heap_names().into_iter().chain(self.values.then(|| value.into())).collect()
    }

    pub fn heap_names(&self) -> Vec<String> {
        (0..self.heaps).map(|heap| self.game.heap_name(heap)).collect()
    }

    pub(super) fn count(&self) -> Result<Natural> {
        if self.slice.is_empty() && !self.values {
            return Ok(self.table.count()?);
        }
        let mut count = 0u64;
        self.for_each(|_, _| {
            count += 1;
            Continue(())
        })?;
        Ok(count.into())
    }

    pub(super) fn sum(&self, expression: &str) -> bouton_rules::Result<Total> {
        if !self.slice.is_empty() || self.values {
            let error = Error::bad_input("a sum is over the lost positions, and takes no slice");
            return Err(error.with_help("a given condition such as `a == 1` can narrow them"));
        }
        self.table.sum(expression)
    }

    /// Visits each row's heaps and, if values were asked for, its value.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(&[u64], Option<u64>) -> ControlFlow<()>,
    ) -> Result<()> {
        // Heaps that are fixed in place; in sorted rows, only the least one bounds the rows.
        let leading = if self.sorted { 1 } else { self.slice.len() };
        let mut sliced = |heaps: &[u64], value| {
            if self.slice.is_empty() || self.in_slice(heaps) {
                visit(heaps, value)
            } else if heaps[..leading] > self.slice[..leading] {
                Break(())
            } else {
                Continue(())
            }
        };
        Ok(match self.values {
            true => self.table.for_each_value(|heaps, value| sliced(heaps, Some(value))),
            false => self.table.for_each_lost(|heaps| sliced(heaps, None)),
        }?)
    }

    fn in_slice(&self, heaps: &[u64]) -> bool {
        let mut unmatched = heaps.iter();
        match self.sorted {
            true => self.slice.iter().all(|size| unmatched.any(|heap| heap == size)),
            false => heaps.starts_with(&self.slice),
        }
    }

    /// The heaps of a row that the slice does not fix.
    pub(super) fn free_heaps(&self, heaps: &[u64]) -> impl Iterator<Item = u64> {
        let mut fixed = self.slice.iter().peekable();
        heaps.iter().filter(move |heap| fixed.next_if_eq(heap).is_none()).copied()
    }

    /// Writes `header`, then what `encode` appends for each row.
    pub(super) fn stream(
        &self,
        header: impl Into<Vec<u8>>,
        out: &mut dyn Write,
        mut encode: impl FnMut(&mut Vec<u8>, &[u64], Option<u64>),
    ) -> Result<()> {
        let (mut batch, mut written) = (header.into(), Ok(()));
        self.for_each(|heaps, value| {
            encode(&mut batch, heaps, value);
            if batch.len() < BATCH_BYTES {
                return Continue(());
            }
            written = out.write_all(&batch);
            batch.clear();
            if written.is_ok() { Continue(()) } else { Break(()) }
        })?;
        Ok(written.and_then(|()| out.write_all(&batch))?)
    }
}
