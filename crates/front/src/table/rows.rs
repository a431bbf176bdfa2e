//! The part of a table that was asked for.

use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Counted, TableRequest};
use crate::scope::heap_count;
use crate::{Refusal, Result, Source};
use bouton_rules::{Game, Limits, Natural};
use bouton_solver::table::Table;

/// Rows are written in batches of about this size.
const BATCH_BYTES: usize = 1 << 16;

/// The lost positions of a table, or all its positions with their values.
#[derive(Clone)]
pub struct Rows {
    pub(super) game: Game,
    pub heaps: usize,
    pub request: TableRequest,
    /// Each row ascends, and stands for all its orders.
    pub sorted: bool,
    /// The sizes of the first heaps; if rows are sorted, ascending sizes that a row must contain.
    pub(super) slice: Vec<u64>,
    pub(super) table: Table,
}

impl TableRequest {
    /// Nothing is computed yet.
    pub fn rows(&self, game: &Game, limits: &Limits) -> Result<Rows> {
        let heaps = heap_count(game, self.heaps)?;
        let mut table = Table::up_to(game, heaps, self.max.0.clone())?.with_limits(limits.clone());
        if let Some(given) = &self.given {
            table = table.given(given).map_err(Refusal::reading(Source::Given, given))?;
        }
        let table = if self.ordered { table.ordered() } else { table };
        let (request, sorted) = (self.clone(), game.is_interchangeable() && !self.ordered);
        Rows { game: game.clone(), heaps, request, sorted, slice: vec![], table }.sliced()
    }
}

impl Rows {
    /// Applies the slice of the request.
    pub(super) fn sliced(self) -> Result<Self> {
        let (max, mut slice) = (&self.request.max.0, self.request.slice.clone());
        if slice.len() >= self.heaps {
            return Err(Refusal::bad_input("the slice must leave at least one heap free"));
        }
        if let Some(size) = slice.iter().find(|&&size| Natural::from(size) > *max) {
            let message = format!("the slice has a heap of {size}, but the table ends at {max}");
            return Err(Refusal::bad_input(message));
        }
        if self.sorted {
            slice.sort_unstable();
        }
        Ok(Self { slice, ..self })
    }

    pub fn column_names(&self) -> Vec<String> {
        let value = if self.game.is_misere() { "misere_grundy" } else { "grundy" };
        self.heap_names().into_iter().chain(self.request.grundy.then(|| value.into())).collect()
    }

    pub fn heap_names(&self) -> Vec<String> {
        (0..self.heaps).map(|heap| self.game.heap_name(heap)).collect()
    }

    /// The sum of an expression over the lost positions, or else the number of rows.
    pub fn total(self, sum: Option<&str>) -> Result<Counted> {
        let total = match (sum, self.slice.is_empty() && !self.request.grundy) {
            (Some(sum), true) => {
                self.table.sum(sum).map_err(Refusal::reading(Source::Sum, sum))?.to_string()
            }
            (Some(_), false) => {
                let it = Refusal::bad_input("a sum is over the lost positions, and takes no slice");
                return Err(it.with_help("a given condition such as `a == 1` can narrow them"));
            }
            (None, true) => self.table.count()?.to_string(),
            (None, false) => {
                let mut count = 0u64;
                self.for_each(|_, _| {
                    count += 1;
                    Continue(())
                })?;
                count.to_string()
            }
        };
        Ok(Counted { rows: self, is_sum: sum.is_some(), total })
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
        Ok(match self.request.grundy {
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
