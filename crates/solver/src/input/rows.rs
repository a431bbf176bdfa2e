//! A file with one position a row.

use std::io::{self, Read};

use super::cells::cells_of;
use super::contest::Resemblance;
use super::header::{Header, check_choice};
use super::heading::{is_heading, is_number, is_ruling, numbers_its_columns};
use super::list::{check_length, is_separator, items};
use super::parts::{Games, RuleFiles, first_word, read_position, split_sum};
use super::record::{Record, Records};
use super::{Entry, Row};
use bouton_rules::words::quoted;
use bouton_rules::{Game, Result, Warning};

/// The rows of a file with one position a line, read as they are needed.
/// Only blank lines, comments and the lines drawn around a table are left out.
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
    /// Whether some row has shown that spaces, and that commas, stand between heaps.
    separates: [bool; 2],
    resemblance: Resemblance,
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
            separates: [false; 2],
            resemblance: Resemblance::default(),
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

    /// What the rows so far suggest about the file as a whole. Ask after the last one.
    pub fn warnings(&self) -> Vec<Warning> {
        self.resemblance.warning().into_iter().collect()
    }

    /// `None` for what is left out.
    fn entry(&mut self, record: &Record, warnings: &mut Vec<Warning>) -> Result<Option<Entry>> {
        check_length(record.with_comment())?;
        let text = record.text();
        let is_boxed = self.header.as_ref().is_some_and(|it| it.splitter.delimiter == '|');
        if is_ruling(text) && (!self.started || is_boxed) {
            return Ok(None);
        }
        if let Some(remark) = self.heading(record) {
            self.last_heading = record.with_comment().into();
            let shown = quoted(&record.as_heading().replace('\n', " "));
            return Ok(Some(Entry::Note(format!("{shown} is read as a heading{remark}"))));
        }
        if record.is_blank() {
            if self.header.as_mut().is_some_and(|it| it.could_label(record.with_comment())) {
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
            warnings.extend(self.header_in_comment(text));
            self.column_numbers = printed_numbers(record).map(|count| (record.line, count));
        } else {
            warnings.extend(self.header_in_numbers(record));
        }
        if record.has_stray_quote {
            warnings.push(Warning::new("a quote is never closed, so the row ends with its line"));
        }
        self.question(record, warnings).map(Some)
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
        let mut header = Header::new(text, game);
        if !self.wanted.is_empty() {
            header = Header::new(text, game).choosing(&self.wanted, game).unwrap_or(header);
        }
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
        let remark = if header.is_clear() || header.splitter.delimiter != ' ' {
            header.remark()
        } else {
            String::new()
        };
        let is_overruled = !self.wanted.is_empty() && !header.is_chosen;
        self.header = Some(header);
        Some(if is_overruled { String::new() } else { remark })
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
            || (first_word(text).0.contains('=') && read_position(game, text, false).is_ok())
            || in_numbered_columns
    }

    fn settle_header(&mut self, row: &str) {
        let game = &self.games.own;
        if self.wanted.is_empty() {
            self.header.take_if(|header| !header.governs(row, game));
        } else if !self.header.as_ref().is_some_and(|header| header.is_chosen) {
            let in_comment = self.last_comment.take().filter(|_| self.header.is_none());
            let in_comment = in_comment
                .and_then(|(_, text)| Header::new(&text, game).choosing(&self.wanted, game));
            self.header =
                Header::numbered(&self.wanted, row, game).or(in_comment).or(self.header.take());
        }
    }

    /// NumPy and gnuplot write the header as a comment, and `#` may also head the rows' numbers.
    fn header_in_comment(&mut self, row: &str) -> Option<Warning> {
        let (line, comment) = self.last_comment.take().filter(|_| self.header.is_none())?;
        let (header, width) = (Header::new(&comment, &self.games.own), cells_of(row).len());
        let fits = match header.columns.are_all_heaps() {
            true => header.names.len() + 1 == width,
            false => header.names.len() == width,
        };
        (is_heading(&comment) && header.is_clear() && fits).then(|| {
            Warning::new(format!(
                "the comment on line {line} looks like a header, but every column is read as a heap"
            ))
            .with_help("say which columns to read with `--columns`")
        })
    }

    /// Only the second row shows that the first was pandas' `  0  1`, which is answered by then.
    fn header_in_numbers(&mut self, record: &Record) -> Option<Warning> {
        let (line, count) = self.column_numbers.take()?;
        (!record.is_indented() && items(record.text()).count() == count + 1).then(|| {
            let heaps = Vec::from_iter((2..=count + 1).take(12).map(|it| it.to_string()));
            Warning::new(format!(
                "line {line} looks like the numbers of columns, and the first number here like \
                 the row's name, but both are read as rows of numbers"
            ))
            .with_help(format!("to leave them out, add `--columns {}`", heaps.join(",")))
        })
    }

    fn question(&mut self, record: &Record, warnings: &mut Vec<Warning>) -> Result<Entry> {
        let (text, game) = (record.text(), &self.games.own);
        match &mut self.header {
            Some(header) if header.is_chosen || self.wanted.is_empty() => {
                return header.position(record, game, warnings).map(Entry::Position);
            }
            header if !self.wanted.is_empty() => {
                return Err(Header::lacks(header.as_ref(), &self.wanted));
            }
            _ => {}
        }
        if let parts @ [_, _, ..] = &split_sum(text)[..] {
            let parts = parts.iter().map(|part| self.games.part(part, warnings));
            return parts.collect::<Result<_>>().map(Entry::Sum);
        }
        let separates = &mut self.separates[usize::from(text.contains(','))];
        let (position, doubts) = read_position(game, text, *separates)?;
        *separates |= doubts.is_empty() && position.heaps.len() > 1;
        warnings.extend(doubts);
        if game.heap_count().is_none() {
            self.resemblance.note(&position);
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
            let record = match self.records.read().transpose()? {
                Ok(record) => record,
                Err(error) => return Some(Err(error)),
            };
            let mut warnings = Vec::new();
            if let Some(entry) = self.entry(&record, &mut warnings).transpose() {
                let entry = entry.unwrap_or_else(Entry::Bad);
                return Some(Ok(Row { line: record.line, entry, warnings }));
            }
        }
    }
}
