//! Rows that wait until the rest of the file shows how they are meant.

use std::collections::VecDeque;

use super::list::{Clues, Doubt};
use super::{Entry, Row};
use bouton_rules::number::bit_length;
use bouton_rules::{Error, Position};

/// About 100,000 short rows. A doubt that lasts so long is not going to be settled.
const MAX_HELD_BYTES: usize = 32 << 20;

/// Rows leave in the order in which they came.
#[derive(Default)]
pub(super) struct Held {
    /// Rows whose entry is final.
    ready: VecDeque<Row>,
    waiting: VecDeque<(Row, Vec<Doubt>)>,
    bytes: usize,
}

impl Held {
    pub fn push(&mut self, row: Row, doubts: Vec<Doubt>) {
        self.bytes += bytes(&row);
        self.waiting.push_back((row, doubts));
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MAX_HELD_BYTES
    }

    /// The next row, unless it is still in doubt. If the whole file is, so is every position.
    pub fn pop(&mut self, clues: &Clues, file_is_in_doubt: bool) -> Option<Row> {
        self.ready.pop_front().or_else(|| {
            let (row, _) = self.waiting.pop_front_if(|(row, doubts)| {
                parts(row).is_empty() || !(file_is_in_doubt || clues.unsettled(doubts).is_some())
            })?;
            self.bytes -= bytes(&row);
            Some(row)
        })
    }

    /// Ends the wait. Every position gets the `refusal`, or else its own doubt as an error.
    pub fn decide(&mut self, clues: &Clues, refusal: Option<&Error>) {
        for (mut row, doubts) in self.waiting.drain(..) {
            let error = refusal.or(clues.unsettled(&doubts));
            if let Some(error) = error.filter(|_| !parts(&row).is_empty()) {
                row.entry = Entry::Bad(error.clone());
            }
            self.ready.push_back(row);
        }
        self.bytes = 0;
    }
}

fn parts(row: &Row) -> &[Position] {
    match &row.entry {
        Entry::Position(position) => std::slice::from_ref(position),
        Entry::Sum(parts) => parts,
        Entry::Note(_) | Entry::Bad(_) => &[],
    }
}

/// An estimate, with room for the row's doubt.
fn bytes(row: &Row) -> usize {
    let heaps = parts(row).iter().flat_map(|part| &part.heaps);
    256 + heaps.map(|heap| size_of_val(heap) + bit_length(heap) / 8).sum::<usize>()
}
