//! The cells of one row of a table. This is the only place that follows quotes.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader};

use super::list::is_quote;
use bouton_rules::number::written::is_space;

/// What may stand between cells, besides spaces. Where they tie, the earlier one is meant.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

thread_local! {
    /// Building a parser takes far longer than reading a row.
    static PARSER: RefCell<Reader> = RefCell::new(Reader::new());
}

/// What one pass over a row shows.
pub(super) struct Cuts {
    /// The characters that could end a cell and stand outside quotes.
    pub places: Vec<(usize, char)>,
    pub ends_in_quotes: bool,
    /// Whether the first cell ends, and with something other than a closing quote.
    pub first_ends_unquoted: bool,
}

/// Without a `delimiter`, a cell ends at any of them, and at a space that comes before the first.
/// The places then also have what may start a comment.
pub(super) fn cuts(text: &str, delimiter: Option<char>) -> Cuts {
    PARSER.with_borrow_mut(|parser| {
        parser.reset();
        let (mut first_ends_unquoted, mut was_text) = (None, true);
        // The parser knows one delimiter, so it is shown a comma for whatever may end a cell, and
        // an `x` for a run of other text.
        let mut ends_cell = |byte| {
            let (result, _, written) = parser.read_field(&[byte], &mut [0; 2]);
            let has_ended = matches!(result, ReadFieldResult::Field { .. });
            first_ends_unquoted = first_ends_unquoted.or(has_ended.then_some(was_text));
            // The parser keeps back only the quotes that open, close or escape.
            was_text = written > 0;
            has_ended
        };
        let (mut places, mut last, mut is_delimited) = (Vec::new(), b',', false);
        for (at, c) in text.char_indices() {
            let may_end = match delimiter {
                Some(delimiter) => c == delimiter,
                None => DELIMITERS.contains(&c) || (is_space(c) && !is_delimited),
            };
            let may_be_comment = delimiter.is_none() && matches!(c, '#' | '/');
            if (may_end || may_be_comment) && ends_cell(b',') {
                places.push((at, c));
                is_delimited |= DELIMITERS.contains(&c);
                last = b',';
                if may_end {
                    continue;
                }
            }
            // In strict CSV, a space before a quote would make it part of the cell.
            let is_skipped = last == b',' && is_space(c);
            let byte = if c == '"' { b'"' } else { b'x' };
            if !is_skipped && (byte, last) != (b'x', b'x') {
                ends_cell(byte);
                last = byte;
            }
        }
        let ends_in_quotes = !ends_cell(b',');
        Cuts { places, ends_in_quotes, first_ends_unquoted: first_ends_unquoted == Some(true) }
    })
}

/// What separates the cells. One that a space follows may be punctuation, so it counts for less.
pub(super) fn delimiter(text: &str) -> char {
    let (text, mut counts) = (text.trim_end(), [None; DELIMITERS.len()]);
    for (at, c) in cuts(text, None).places {
        if let Some(kind) = DELIMITERS.iter().position(|&it| it == c) {
            *counts[kind].get_or_insert(0) += usize::from(!text[at + 1..].starts_with(' '));
        }
    }
    let seen = DELIMITERS.into_iter().zip(counts).filter(|(_, count)| count.is_some());
    seen.rev().max_by_key(|&(_, count)| count).map_or(' ', |(delimiter, _)| delimiter)
}

/// The cells, without their quotes and the spaces around them.
pub(super) fn split(text: &str, delimiter: char) -> Vec<&str> {
    let text = text.strip_prefix('|').filter(|_| delimiter == '|').unwrap_or(text);
    let ends = cuts(text, Some(delimiter)).places.into_iter().map(|(at, _)| at);
    let mut start = 0;
    ends.chain([text.len()])
        .map(|end| &text[std::mem::replace(&mut start, end + 1)..end])
        .filter(|cell| delimiter != ' ' || !cell.is_empty())
        .map(|cell| cell.trim_matches(|c| is_space(c) || is_quote(c)))
        .collect()
}

/// The cells of a line that has its own delimiter, without the empty ones at its end.
pub(super) fn cells_of(text: &str) -> Vec<String> {
    let mut cells = split(text, delimiter(text));
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells.into_iter().map(|cell| cell.replace("\"\"", "\"")).collect()
}
