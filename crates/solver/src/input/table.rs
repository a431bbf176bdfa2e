//! The position in one row of a table whose columns are known.

use super::cells::{cuts, split};
use super::columns::{Role, is_one_heap, words};
use super::header::Header;
use super::heading::is_number;
use super::list::{Clues, Sizes, could_be_one_number, empty_cell, items, list, one_or_two};
use super::parts::with_setting;
use super::record::Record;
use bouton_rules::number::written::number;
use bouton_rules::words::{counted, quoted};
use bouton_rules::{Error, Game, Natural, Position, Result};

/// Labels of a row that adds up the others.
const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "subtotal", "totale", "gesamt", "razem", "итого"];
/// The same, but only in the first column: a note may well say so about a position.
const LEADING_TOTALS: [&str; 8] =
    ["total", "all", "sum", "summe", "suma", "somme", "average", "mean"];

impl Header {
    pub fn position(&self, record: &Record, game: &Game, clues: &mut Clues) -> Result<Position> {
        let unwrapped = record.text().trim_matches('"');
        let text = if self.is_wrapped { unwrapped } else { record.text() };
        let mut cells = split(text, self.delimiter);
        let roles = &self.columns.roles;
        // In a note that other cells follow, `#` and `//` are text.
        let is_cut_in_note = (1..roles.len()).contains(&cells.len())
            && matches!(roles[cells.len() - 1], Role::Other | Role::Unsure);
        if is_cut_in_note && !record.comment().is_empty() {
            cells = split(record.with_comment(), self.delimiter);
        }
        let has_row_name =
            (self.has_row_names && !cells.is_empty()) || self.has_row_name(text, &cells);
        let label = has_row_name.then(|| cells.remove(0));
        self.check_not_total(label, &cells)?;
        let is_plain = self.columns.are_all_heaps() && self.names.len() > 1;
        let heaps = if is_plain && !has_row_name && !self.is_chosen {
            self.whole_row(text, &cells, clues)?
        } else {
            self.check_width(&cells)?;
            self.picked(&cells, game, clues)?
        };
        let mut game = game.clone();
        for ((role, name), cell) in self.columns.roles.iter().zip(&self.names).zip(&cells) {
            if *role == Role::Setting {
                game = with_setting(&game, name, cell)?;
            }
        }
        game.position(heaps)
    }

    /// R quotes the header and each row's name, and gives the names no heading of their own.
    fn has_row_name(&self, text: &str, cells: &[&str]) -> bool {
        let quotes_first_only = || {
            let is_quoted = |cell: &str| cell.trim_start_matches(' ').starts_with('"');
            let second = cuts(text, Some(self.delimiter)).places.first().map(|it| it.0 + 1);
            is_quoted(text) && second.is_some_and(|start| !is_quoted(&text[start..]))
        };
        cells.len() == self.names.len() + 1
            && self.text.starts_with('"')
            && cells.last().is_some_and(|last| !last.is_empty())
            && !self.is_wrapped
            && quotes_first_only()
    }

    fn check_not_total(&self, row_name: Option<&str>, cells: &[&str]) -> Result<()> {
        let labels = cells.iter().copied().enumerate();
        let is_total = |&(column, cell): &(usize, &str)| {
            let words = if cell.contains(char::is_alphabetic) { words(cell) } else { vec![] };
            let leads = column == 0 && (words.len() == 1 || words.first() == Some(&"total".into()));
            !words.is_empty()
                && (TOTALS.contains(&words.join(" ").as_str())
                    || (leads && LEADING_TOTALS.contains(&words[0].as_str())))
        };
        match row_name.map(|name| (0, name)).into_iter().chain(labels).find(is_total) {
            Some((_, label)) => {
                let message = format!("the row labelled {} is not a position", quoted(label));
                Err(Error::bad_input(message).with_help("remove it, or give it another label"))
            }
            None => Ok(()),
        }
    }

    /// Every cell is a heap, so the row may be written in any way that gives so many of them.
    fn whole_row(&self, text: &str, cells: &[&str], clues: &mut Clues) -> Result<Vec<Natural>> {
        let is_split = cells.len() > 1 && self.delimiter != ' ';
        if is_split {
            self.check_width(cells)?;
        }
        let heaps = list(text, None, clues)?;
        if is_split || self.delimiter == ' ' {
            // The header has shown what stands between the heaps.
            clues.doubts.clear();
        }
        let filled = &cells[..used(cells)];
        match heaps.len() {
            count if !is_split && count != self.names.len() => {
                Err(self.advise(Error::bad_input(self.mismatch(count))))
            }
            _ if is_split && filled.iter().any(|cell| cell.is_empty()) => Err(empty_cell()),
            count if is_split && count != filled.len() => {
                let crowded = filled.iter().find(|cell| items(cell).count() != 1);
                Err(one_or_two(crowded.unwrap_or(&text)))
            }
            _ => Ok(heaps),
        }
    }

    /// Cells may be missing at the end only if nothing would be read from them.
    fn check_width(&self, cells: &[&str]) -> Result<()> {
        let mut missing = self.columns.roles.iter().skip(cells.len());
        let is_short = missing.any(|role| matches!(role, Role::Heap | Role::Setting));
        let is_long = !self.names.is_empty() && used(cells) > self.names.len();
        if !is_short && !is_long {
            return Ok(());
        }
        let found = if is_long { used(cells) } else { cells.len() };
        let (error, width) = (Error::bad_input(self.mismatch(found)), self.columns.roles.len());
        let more = |cell: &str| {
            let delimiter =
                if self.delimiter == '\t' { "<tab>".into() } else { self.delimiter.to_string() };
            quoted(&(delimiter + cell).repeat(found.abs_diff(width)))
        };
        Err(match self.is_chosen {
            true if is_long => error
                .with_help(format!(
                    "if the cells count from the left, add {} to the header",
                    more("_")
                ))
                .with_advice("or number the columns", "columns", "2,3"),
            true => error.with_help(format!(
                "if the last cells are empty, add {} to the row",
                more(if self.delimiter == ' ' { "\"\"" } else { "" })
            )),
            false if self.names.len() == 1 => {
                error.with_help("write one number in plain digits, or call the column `heaps`")
            }
            false => self.advise(error),
        })
    }

    fn mismatch(&self, found: usize) -> String {
        let (found, width) = (counted(found, "cell"), self.columns.roles.len());
        match self.names.is_empty() {
            true => format!("the row has {found}, but column {width} is to be read"),
            false => {
                format!("the row has {found}, but the header {} has {width}", quoted(&self.text))
            }
        }
    }

    fn picked(&self, cells: &[&str], game: &Game, clues: &mut Clues) -> Result<Vec<Natural>> {
        let may_be_heap =
            |cell: &str| is_number(cell) || number(cell).is_ok() || cell.starts_with('#');
        let mut unsure = self.columns.roles.iter().zip(cells);
        if let Some(column) = unsure.position(|(role, it)| *role == Role::Unsure && may_be_heap(it))
        {
            let message = format!("column {} may or may not hold a heap", self.column(column));
            return Err(self.advise(Error::bad_input(message)));
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        match self.columns.heaps[..] {
            [] => Err(self.advise(Error::bad_input("no column is known to hold a heap"))),
            [only] => {
                let is_one = self.names.get(only).is_some_and(|name| is_one_heap(name, game));
                whole_position(cell(only), is_one, game, clues)
            }
            ref heaps => {
                let filled = heaps.iter().rposition(|&column| !cell(column).is_empty());
                let mut sizes = Sizes::default();
                for &column in &heaps[..=filled.unwrap_or(0)] {
                    let text = Some(cell(column)).filter(|text| !text.is_empty());
                    (text.ok_or_else(empty_cell).and_then(|text| sizes.push(text)))
                        .map_err(|error| error.about(format!("column {}", self.column(column))))?;
                }
                Ok(sizes.read)
            }
        }
    }
}

/// One cell may hold all the heaps, as in `3 5 8`.
fn whole_position(
    cell: &str,
    names_one_heap: bool,
    game: &Game,
    clues: &mut Clues,
) -> Result<Vec<Natural>> {
    let heaps = list(&format!("\"{cell}\""), game.heap_count(), clues)?;
    let doubtful = || cell.contains(',') || could_be_one_number(&Vec::from_iter(items(cell)));
    match heaps.len() {
        0 => Err(empty_cell()),
        2.. if names_one_heap && doubtful() => Err(one_or_two(cell)),
        _ => Ok(heaps),
    }
}

/// The number of cells up to the last that holds something.
fn used(cells: &[&str]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
