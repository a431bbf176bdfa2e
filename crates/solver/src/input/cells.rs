//! The cells of one row of a table.

use std::io::{Cursor, SeekFrom};

use super::list::is_quote;
use super::record::{DELIMITERS, outside_quotes};
use bouton_rules::number::written::is_space;
use bouton_rules::{Error, Result};

/// What separates the cells. One that a space follows may be punctuation, so it counts for less.
pub(super) fn delimiter(text: &str) -> char {
    let (text, mut counts) = (text.trim_end(), [None; DELIMITERS.len()]);
    for (at, c) in outside_quotes(text) {
        if let Some(kind) = DELIMITERS.iter().position(|&it| it == c) {
            *counts[kind].get_or_insert(0) += usize::from(!text[at + 1..].starts_with(' '));
        }
    }
    let seen = DELIMITERS.into_iter().zip(counts).filter(|(_, count)| count.is_some());
    seen.rev().max_by_key(|&(_, count)| count).map_or(' ', |(delimiter, _)| delimiter)
}

/// Splits rows one at a time, since comments and titles may stand between them.
pub(super) struct Splitter {
    pub delimiter: char,
    reader: csv::Reader<Cursor<Vec<u8>>>,
    record: csv::StringRecord,
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
        let reader = builder.from_reader(Cursor::default());
        Self { delimiter, reader, record: csv::StringRecord::new() }
    }

    /// The cells, without their quotes and the spaces around them.
    pub fn split(&mut self, text: &str) -> Result<Vec<String>> {
        let delimiter = self.delimiter;
        let text = text.strip_prefix('|').filter(|_| delimiter == '|').unwrap_or(text);
        let bytes = self.reader.get_mut().get_mut();
        bytes.clear();
        for piece in text.split_inclusive(delimiter) {
            // In strict CSV, a space before a quote would make it part of the cell.
            let bare = piece.trim_start_matches(' ');
            let opens = bare.starts_with('"') && delimiter != ' ';
            bytes.extend(if opens { bare } else { piece }.as_bytes());
        }
        let unreadable = |error: csv::Error| Error::bad_input(error.to_string());
        self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).map_err(unreadable)?;
        self.reader.read_record(&mut self.record).map_err(unreadable)?;
        let cells = self.record.iter().filter(|cell| delimiter != ' ' || !cell.is_empty());
        let cells = cells.map(|cell| cell.trim_matches(|c| is_space(c) || is_quote(c)).into());
        let cells = cells.collect();
        match self.reader.read_record(&mut self.record).map_err(unreadable)? {
            true => Err(Error::bad_input("a quote in the middle of a cell is not closed")),
            false => Ok(cells),
        }
    }
}

/// The cells of a line that has its own delimiter, without the empty ones at its end.
pub(super) fn cells_of(text: &str) -> Vec<String> {
    let mut cells = Splitter::new(delimiter(text)).split(text).unwrap_or_default();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
