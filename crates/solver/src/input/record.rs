//! Where a row ends and where its comment starts. A quoted cell may hold a line break or a `#`.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::text::{Lines, MAX_LINE_BYTES};
use bouton_rules::number::written::is_space;

/// What may stand between cells, besides spaces. Where they tie, the earlier one is meant.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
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
    /// Lines that were read in search of a closing quote.
    ahead: VecDeque<String>,
    line: usize,
}

impl<R: Read> Records<R> {
    pub fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), ahead: VecDeque::new(), line: 0 }
    }

    pub fn read(&mut self) -> io::Result<Option<Record>> {
        let first = self.ahead.pop_front().map(Ok).or_else(|| self.lines.next());
        let Some(mut whole) = first.transpose()? else { return Ok(None) };
        self.line += 1;
        let line = self.line;
        let has_stray_quote = ends_in_quotes(&whole, false) && !self.join(&mut whole)?;
        let comment = comment_starts(&whole).next().unwrap_or(whole.len());
        Ok(Some(Record { line, whole, comment, has_stray_quote }))
    }

    /// Adds the lines up to the closing quote, if there is one.
    fn join(&mut self, whole: &mut String) -> io::Result<bool> {
        let mut bytes = whole.len();
        for index in 0..MAX_CELL_LINES {
            if index == self.ahead.len() {
                self.ahead.extend(self.lines.next().transpose()?);
            }
            let Some(next) = self.ahead.get(index).filter(|_| bytes <= MAX_LINE_BYTES) else {
                break;
            };
            bytes += next.len();
            let ends_cell = |c: char| c == ' ' || DELIMITERS.contains(&c);
            if next
                .replace("\"\"", "")
                .split_once('"')
                .is_some_and(|(_, rest)| !rest.chars().next().is_none_or(ends_cell))
            {
                break;
            }
            if !ends_in_quotes(next, true) {
                self.ahead.drain(..=index).for_each(|line| whole.extend(["\n", &line]));
                self.line += index + 1;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Follows double quotes through a line. One opens a cell only at that cell's start.
#[derive(Default)]
struct Quotes {
    open: bool,
    just_closed: bool,
    in_cell: bool,
    /// Spaces separate cells only where nothing else does.
    delimited: bool,
}

impl Quotes {
    /// Whether the character is outside quotes.
    fn pass(&mut self, c: char) -> bool {
        let (was_open, reopens) = (self.open, std::mem::take(&mut self.just_closed));
        match c {
            '"' if was_open => (self.open, self.just_closed) = (false, true),
            _ if was_open => {}
            '"' => (self.open, self.in_cell) = (reopens || !self.in_cell, true),
            _ if DELIMITERS.contains(&c) => (self.in_cell, self.delimited) = (false, true),
            _ if is_space(c) => self.in_cell &= self.delimited,
            _ => self.in_cell = true,
        }
        !was_open && !self.open
    }
}

pub(super) fn outside_quotes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quotes = Quotes::default();
    text.char_indices().filter(move |&(_, c)| quotes.pass(c))
}

fn ends_in_quotes(line: &str, open: bool) -> bool {
    if !line.contains('"') {
        return open;
    }
    let mut quotes = Quotes { open, in_cell: open, ..Quotes::default() };
    for (at, c) in line.char_indices() {
        // Between delimiters, a `#` that does not stand alone may be part of a note.
        let stands_alone = line[..at].ends_with(' ') && line[at..].starts_with("# ");
        if quotes.pass(c) && (!quotes.delimited || stands_alone) && starts_comment(line, at) {
            break;
        }
    }
    quotes.open
}

fn comment_starts(text: &str) -> impl Iterator<Item = usize> {
    let searched = if text.contains(['#', '/']) { text } else { "" };
    outside_quotes(searched).map(|(at, _)| at).filter(|&at| starts_comment(text, at))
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
