//! A file with one position a row.

use std::io::{self, Read};

use super::cells::cells_of;
use super::contest::Resemblance;
use super::header::{Header, check_choice};
use super::heading::{is_heading, is_number, is_ruling, numbers_its_columns};
use super::held::Held;
use super::list::{Clues, check_length, is_separator, items};
use super::parts::{Games, RuleFiles, first_word, read_position, split_sum};
use super::record::{Record, Records};
use super::{Entry, Row};
use bouton_rules::words::quoted;
use bouton_rules::{Error, Game, Result};

/// The rows of a file with one position a line, read as they are needed.
/// Only blank lines, comments and the lines drawn around a table are left out.
///
/// A row such as `1,234` waits until a later one shows that commas stand between heaps, and is an
/// error if none does. Rows that could be a judge's input wait likewise. So that a program can
/// converse, a read that fails with [`TimedOut`](io::ErrorKind::TimedOut) ends the wait. That error
/// is passed on too, and the rows go on after it.
pub struct Rows<R> {
    records: Records<R>,
    games: Games,
    wanted: Vec<String>,
    /// Before the first position, the likeliest heading; after it, the one that names the columns.
    header: Option<Header>,
    last_heading: String,
    /// The last comment before the first position, which may be a header in disguise.
    last_comment: Option<(usize, String)>,
    /// The line of the first position and its heaps, if those may be the numbers of columns.
    column_numbers: Option<(usize, usize)>,
    started: bool,
    clues: Clues,
    resemblance: Resemblance,
    /// Why no position of this file can be trusted.
    misreading: Option<Error>,
    held: Held,
    /// Whether the writer has waited for an answer, so that only a row's own doubt holds it back.
    converses: bool,
    last_line: usize,
    /// It is given out after the rows before it.
    failure: Option<io::Error>,
}

impl<R: Read> Rows<R> {
    /// Reads positions of this game.
    pub fn new(reader: R, game: &Game) -> Self {
        Self {
            records: Records::new(reader),
            games: Games::new(game),
            wanted: vec![],
            header: None,
            last_heading: String::new(),
            last_comment: None,
            column_numbers: None,
            started: false,
            clues: Clues::default(),
            resemblance: Resemblance::new(game),
            misreading: None,
            held: Held::default(),
            converses: false,
            last_line: 0,
            failure: None,
        }
    }

    /// Reads only these columns, in this order: names in the header, or else numbers from 1.
    pub fn with_columns(self, columns: &[impl AsRef<str>]) -> Result<Self> {
        let wanted: Vec<String> = columns.iter().map(|name| name.as_ref().trim().into()).collect();
        check_choice(&wanted).map(|()| Self { wanted, ..self })
    }

    /// Lets the parts of a sum name `.game` files, besides this game and the built-in ones.
    #[must_use]
    pub fn with_rule_files(mut self, files: RuleFiles) -> Self {
        self.games.files = Some(files);
        self
    }

    /// Reads one record, or learns that none is coming for now. False once nothing is left.
    fn advance(&mut self) -> bool {
        match self.records.read() {
            Ok(Some(record)) => {
                if let Some(entry) = self.entry(&record).transpose() {
                    self.hold(record.line, entry.unwrap_or_else(Entry::Bad));
                }
                if self.held.is_full() || self.misreading.is_some() {
                    self.decide();
                }
            }
            Ok(None) if self.converses && self.resemblance.is_possible() => {
                // The answers are out, but the run must not pass for a success.
                let refusal = self.resemblance.refusal();
                refusal.into_iter().for_each(|error| self.hold(self.last_line, Entry::Bad(error)));
                self.resemblance.rule_out();
            }
            Ok(None) if self.held.is_waiting() => self.decide(),
            Ok(None) => return false,
            Err(error) => {
                self.converses |= self.held.is_waiting() && error.kind() == io::ErrorKind::TimedOut;
                self.decide();
                self.failure = Some(error);
            }
        }
        true
    }

    fn hold(&mut self, line: usize, entry: Entry) {
        self.last_line = line;
        self.held.push(Row { line, entry }, std::mem::take(&mut self.clues.doubts));
    }

    fn decide(&mut self) {
        let as_judges = || self.resemblance.refusal().filter(|_| !self.converses);
        self.held.decide(&self.clues, self.misreading.clone().or_else(as_judges).as_ref());
    }

    /// `None` for what is left out.
    fn entry(&mut self, record: &Record) -> Result<Option<Entry>> {
        check_length(record.with_comment())?;
        let text = record.text();
        let is_boxed = self.header.as_ref().is_some_and(|it| it.delimiter == '|');
        if is_ruling(text) && (!self.started || is_boxed) {
            return Ok(None);
        }
        if let Some(remark) = self.heading(record) {
            self.last_heading = record.with_comment().into();
            let shown = quoted(&record.as_heading().replace('\n', " "));
            return Ok(Some(Entry::Note(format!("{shown} is read as a heading{remark}"))));
        }
        if record.is_blank() {
            if self.header.as_ref().is_some_and(|it| it.could_label(record.with_comment())) {
                let shown = quoted(record.with_comment());
                return Ok(Some(Entry::Note(format!(
                    "{shown} is read as a comment, not as a row"
                ))));
            }
            if !self.started && !record.comment().is_empty() {
                let comment = record.comment().trim_start_matches(['#', '/', ' ']);
                self.last_comment = Some((record.line, comment.into()));
            }
            return Ok(None);
        }
        if !std::mem::replace(&mut self.started, true) {
            self.header.iter_mut().for_each(|header| header.settle_row_names(record));
            self.settle_header(text);
            self.misreading = self.header_in_comment(text);
            if self.header.is_none() && self.wanted.is_empty() {
                self.column_numbers = printed_numbers(record).map(|count| (record.line, count));
            } else {
                self.resemblance.rule_out();
            }
        } else if let Some(error) = self.header_in_numbers(record) {
            self.misreading = Some(error);
        }
        self.resemblance.note(text);
        if record.has_stray_quote {
            return Err(Error::bad_input("a quote is never closed")
                .with_help("close it where its cell ends, or remove it"));
        }
        self.question(record).map(Some)
    }

    /// If the record is a title or a header, how it is read.
    fn heading(&mut self, record: &Record) -> Option<String> {
        let (game, text) = (&self.games.own, record.as_heading());
        if self.started {
            let is_header = self.header.as_ref().is_some_and(|header| header.text == text);
            let repeats = is_header || record.with_comment() == self.last_heading;
            return (repeats && !text.is_empty()).then(String::new);
        }
        let lacks = |count| self.wanted.iter().any(|it| it.parse().is_ok_and(|n: usize| n > count));
        if printed_numbers(record).is_some_and(lacks) {
            return Some(String::new());
        }
        let is_candidate = !record.is_blank() || text.contains('#');
        let is_text = is_candidate && (is_heading(text) || numbers_its_columns(text));
        if !is_text || self.is_question(record.text()) {
            return None;
        }
        let mut header = Header::choosing(text, &self.wanted, game);
        header.has_row_names = record.is_indented();
        if record.is_blank() && !header.is_clear() {
            return None;
        }
        let is_better = |known: &Header| match known.is_chosen {
            true => !header.is_chosen,
            false if known.is_clear() => !header.is_clear(),
            false => known.names_one_heap(game) && !header.columns.heaps_are_named,
        };
        if self.header.as_ref().is_some_and(is_better) {
            // Under a header, a line with a number is a row, and one without may give the units.
            return (!items(text).any(|item| is_number(item.word))).then(String::new);
        }
        let is_overruled = !self.wanted.is_empty() && !header.is_chosen;
        let is_used = !is_overruled && (header.is_clear() || header.delimiter != ' ');
        let header = self.header.insert(header);
        Some(if is_used { header.remark() } else { String::new() })
    }

    /// Whether a line with words in it is nonetheless a position or a sum.
    fn is_question(&self, text: &str) -> bool {
        let game = &self.games.own;
        let ends_in_heap = |part: &&str| {
            part.trim_end_matches(is_separator).rsplit(is_separator).next().is_some_and(is_number)
        };
        let parts = split_sum(text);
        let in_numbered_columns =
            Header::numbered(&self.wanted, text, game).is_some_and(|header| {
                let cells = cells_of(text);
                let is_heap =
                    |&column: &usize| cells.get(column).is_some_and(|cell| is_number(cell));
                header.columns.heaps.first().is_some_and(is_heap) && !numbers_its_columns(text)
            });
        (parts.len() > 1 && parts.iter().all(ends_in_heap))
            || (first_word(text).0.contains('=')
                && read_position(game, text, &mut Clues::default()).is_ok())
            || in_numbered_columns
    }

    fn settle_header(&mut self, row: &str) {
        let game = &self.games.own;
        if self.wanted.is_empty() {
            self.header.take_if(|header| !header.governs(row, game));
        } else if !self.header.as_ref().is_some_and(|header| header.is_chosen) {
            let in_comment = self.last_comment.take().filter(|_| self.header.is_none());
            let in_comment =
                in_comment.map(|(_, text)| Header::choosing(&text, &self.wanted, game));
            let in_comment = in_comment.filter(|header| header.is_chosen);
            self.header =
                Header::numbered(&self.wanted, row, game).or(in_comment).or(self.header.take());
        }
    }

    /// NumPy and gnuplot write the header as a comment, and `#` may also head the rows' numbers.
    fn header_in_comment(&mut self, row: &str) -> Option<Error> {
        let (line, comment) = self.last_comment.take().filter(|_| self.header.is_none())?;
        let (header, width) = (Header::new(&comment, &self.games.own), cells_of(row).len());
        let fits = match header.columns.are_all_heaps() {
            true => header.names.len() + 1 == width,
            false => header.names.len() == width,
        };
        // Neither `a comment` nor `heaps, in any order` names columns.
        let is_prose = match header.delimiter {
            ' ' => {
                let starts_with_article = comment.to_lowercase().starts_with("a ");
                starts_with_article && header.columns.heaps == [0] && !comment.contains("grundy")
            }
            _ => {
                let has_phrase = header.names.iter().any(|name| name.contains(' '));
                comment.contains(", ") && has_phrase && header.columns.heaps.len() == 1
            }
        };
        (is_heading(&comment) && header.is_clear() && fits && !is_prose).then(|| {
            let error = Error::bad_input(format!("the comment on line {line} could be a header"));
            error.with_help("if every column is a heap, remove the comment").with_advice(
                "otherwise choose the columns",
                "columns",
                header.example(),
            )
        })
    }

    /// Only the second row shows that the first was pandas' `  0  1`.
    fn header_in_numbers(&mut self, record: &Record) -> Option<Error> {
        let (line, count) = self.column_numbers.take()?;
        (!record.is_indented() && items(record.text()).count() == count + 1).then(|| {
            let heaps = Vec::from_iter((2..=count + 1).take(12).map(|it| it.to_string()));
            Error::bad_input(format!("line {line} could number the columns of a table"))
                .with_help(format!("if every number is a heap, do not indent line {line}"))
                .with_advice("otherwise choose the columns", "columns", heaps.join(","))
        })
    }

    fn question(&mut self, record: &Record) -> Result<Entry> {
        let (text, game) = (record.text(), &self.games.own);
        match &self.header {
            Some(header) if header.is_chosen || self.wanted.is_empty() => {
                return header.position(record, game, &mut self.clues).map(Entry::Position);
            }
            header if !self.wanted.is_empty() => {
                return Err(Header::lacks(header.as_ref(), &self.wanted));
            }
            _ => {}
        }
        if let parts @ [_, _, ..] = &split_sum(text)[..] {
            let parts = parts.iter().map(|part| self.games.part(part, &mut self.clues));
            return parts.collect::<Result<_>>().map(Entry::Sum);
        }
        let position = read_position(game, text, &mut self.clues)?;
        if game.heap_count().is_some() {
            // The game has shown what stands between the heaps.
            self.clues.doubts.clear();
        }
        Ok(Entry::Position(position))
    }
}

/// How many columns the record numbers, if it is indented and counts from 0.
fn printed_numbers(record: &Record) -> Option<usize> {
    let words = record.text().split_whitespace();
    let counts = words.clone().zip(0..).all(|(word, number)| word.parse() == Ok(number));
    (record.is_indented() && counts).then(|| words.count()).filter(|&count| count > 0)
}

impl<R: Read> Iterator for Rows<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let is_open = self.resemblance.is_possible() || self.column_numbers.is_some();
            if let Some(row) = self.held.pop(&self.clues, is_open && !self.converses) {
                return Some(Ok(row));
            }
            if self.failure.is_some() || !self.advance() {
                return self.failure.take().map(Err);
            }
        }
    }
}
