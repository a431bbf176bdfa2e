//! Where a row ends and where its comment starts. A quoted cell may hold a line break or a `#`.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::cells::{Cuts, DELIMITERS, cuts};
use super::text::{Lines, MAX_LINE_BYTES};
use bouton_rules::number::written::is_space;

/// A quote that is still open after so many lines is a slip.
const MAX_CELL_LINES: usize = 1000;

/// A line, or several that a quoted cell joins.
pub(super) struct Record {
    pub line: usize,
    whole: String,
    comment: usize,
    pub has_stray_quote: bool,
}

impl Record {
    pub fn text(&self) -> &str {
        trimmed(&self.whole[..self.comment])
    }

    pub fn comment(&self) -> &str {
        &self.whole[self.comment..]
    }

    pub fn with_comment(&self) -> &str {
        trimmed(&self.whole)
    }

    /// The text if it is a heading, where the `#` of `Case #,a` or `Heap #1` starts no comment.
    pub fn as_heading(&self) -> &str {
        let in_a_name = |rest: &str| {
            rest.starts_with(|c: char| c.is_ascii_digit())
                || rest.trim_start_matches(' ').starts_with(DELIMITERS)
        };
        let mut starts = comment_starts(&self.whole);
        let end = starts.find(|&at| !self.whole[at..].strip_prefix('#').is_some_and(in_a_name));
        trimmed(&self.whole[..end.unwrap_or(self.whole.len())])
    }

    pub fn is_indented(&self) -> bool {
        self.whole.starts_with(' ')
    }

    /// Spreadsheets save an empty row as its separators, and a list of lists has lone brackets.
    pub fn is_blank(&self) -> bool {
        let filler = |c: char| is_space(c) || ",;|\"".contains(c);
        matches!(self.text().trim_matches(filler), "" | "[" | "]" | "```")
    }
}

/// A tab at either end stands beside an empty cell.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|c| is_space(c) && c != '\t')
}

pub(super) struct Records<R> {
    lines: Lines<R>,
    /// The next line, and any that were read in search of a closing quote.
    ahead: VecDeque<String>,
    line: usize,
}

impl<R: Read> Records<R> {
    pub fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), ahead: VecDeque::new(), line: 0 }
    }

    pub fn read(&mut self) -> io::Result<Option<Record>> {
        if self.ahead.is_empty() {
            self.ahead.extend(self.lines.next().transpose()?);
        }
        let Some(first) = self.ahead.front() else { return Ok(None) };
        let is_open = first.contains('"') && is_left_open(first, cuts(first, None));
        let last = if is_open { self.closing_line()? } else { Some(0) };
        let (line, count) = (self.line + 1, last.unwrap_or(0) + 1);
        let whole = self.ahead.drain(..count).reduce(|all, next| all + "\n" + &next);
        let (whole, has_stray_quote) = (whole.unwrap_or_default(), last.is_none());
        self.line += count;
        let comment = comment_starts(&whole).next().unwrap_or(whole.len());
        Ok(Some(Record { line, whole, comment, has_stray_quote }))
    }

    /// The index of the line ahead that closes the first one's quote, if there is one.
    fn closing_line(&mut self) -> io::Result<Option<usize>> {
        let mut bytes = self.ahead[0].len();
        for index in 1..=MAX_CELL_LINES {
            if index == self.ahead.len() {
                self.ahead.extend(self.lines.next().transpose()?);
            }
            let Some(next) = self.ahead.get(index).filter(|_| bytes <= MAX_LINE_BYTES) else {
                break;
            };
            bytes += next.len();
            // The line starts within quotes.
            let rest = format!("\"{next}");
            let cuts = cuts(&rest, None);
            // A quote that does not end its cell opens another, and the first was a slip.
            if cuts.first_ends_unquoted {
                break;
            }
            if !is_left_open(&rest, cuts) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// Whether a quote is left open, other than in a comment.
fn is_left_open(line: &str, cuts: Cuts) -> bool {
    let mut is_delimited = false;
    let is_comment = |(at, c): (usize, char)| {
        is_delimited |= DELIMITERS.contains(&c);
        // Between delimiters, a `#` that does not stand alone may be part of a note.
        let stands_alone = line[..at].ends_with(' ') && line[at..].starts_with("# ");
        (!is_delimited || stands_alone) && starts_comment(line, at)
    };
    cuts.ends_in_quotes && !cuts.places.into_iter().any(is_comment)
}

fn comment_starts(text: &str) -> impl Iterator<Item = usize> {
    let places = if text.contains(['#', '/']) { cuts(text, None).places } else { vec![] };
    places.into_iter().map(|(at, _)| at).filter(|&at| starts_comment(text, at))
}

fn starts_comment(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    let after_hash = rest.strip_prefix('#').filter(|_| !before.ends_with('#'));
    rest.starts_with("//") || after_hash.is_some_and(|word| !is_cell_error(before, word))
}

/// A spreadsheet's `#SPILL!`, `#N/A`, German `#NV` or overflowing `####` stands for a heap.
/// Every language has its own, so they are known by their shape and their place.
fn is_cell_error(before: &str, rest: &str) -> bool {
    let (word, after) = rest.split_at(rest.find([' ', '\t', ',', ';', '|']).unwrap_or(rest.len()));
    let is_next_number = |text: &str| {
        let text = text.trim_start_matches(|c| c == ' ' || DELIMITERS.contains(&c));
        text.starts_with(|c: char| c.is_ascii_digit())
    };
    let ends_cell = after.trim_start_matches(' ').chars().next();
    let ends_cell = ends_cell.is_none_or(|c| DELIMITERS.contains(&c));
    let among_cells = (ends_cell && before.trim_end_matches(' ').ends_with([',', ';', '|']))
        || (after.starts_with(DELIMITERS) && is_next_number(after));
    if word.len() > 1 && word.bytes().all(|byte| byte == b'#') {
        return among_cells;
    }
    let capitals =
        word.chars().filter(|c| c.is_uppercase()).count() > 1 && !word.contains(char::is_lowercase);
    let marked = word.ends_with(['!', '?']) || word == "NV" || word.starts_with("N/");
    // Nothing sets it off from the cell before, as a space would a comment.
    let fills_cell = !word.is_empty() && ends_cell && before.ends_with([',', ';', '|']);
    fills_cell
        || (among_cells && (capitals || marked || word == "Error"))
        || (capitals && marked && (ends_cell || is_next_number(after)))
}
