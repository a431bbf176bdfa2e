//! A line of text above the positions: is it a title, or does it name the columns?

use super::cells::{cells_of, delimiter, split};
use super::columns::{Columns, Role, finder, is_beside_heaps, is_one_heap, words};
use super::list::MAX_HEAPS;
use super::record::Record;
use bouton_rules::number::written::is_digits;
use bouton_rules::words::{listed, quoted};
use bouton_rules::{Error, Game, Result};

#[derive(Default)]
pub(super) struct Header {
    pub text: String,
    pub names: Vec<String>,
    pub columns: Columns,
    pub delimiter: char,
    /// The user said which columns to read.
    pub is_chosen: bool,
    /// Each row is in quotes as a whole: a spreadsheet saves it so if it never split the rows.
    pub is_wrapped: bool,
    /// R and pandas indent the header, and print each row's name in that room. Until the first row
    /// has settled it, this says only that there is such room.
    pub has_row_names: bool,
}

impl Header {
    pub fn new(text: &str, game: &Game) -> Self {
        let mut names = cells_of(text);
        let mut between = delimiter(text);
        let is_wrapped = matches!(&names[..], [only] if delimiter(only) != ' ');
        if is_wrapped {
            (between, names) = (delimiter(&names[0]), cells_of(&names[0]));
        }
        if between == ' ' && !text.starts_with('"') {
            // `Heap 1 Heap 2` has two names.
            names.dedup_by(|word, name| {
                is_digits(word) && {
                    name.extend([" ", word]);
                    true
                }
            });
        }
        let delimiter = if names.len() == 1 { ',' } else { between };
        let columns = Columns::by_names(&names, game);
        Self { text: text.into(), names, columns, delimiter, is_wrapped, ..Self::default() }
    }

    /// The header with the `wanted` columns chosen, if there are some and it has them all.
    pub fn choosing(text: &str, wanted: &[String], game: &Game) -> Self {
        let header = Self::new(text, game);
        let picked = wanted.iter().map(String::as_str).map(finder(&header.names));
        match picked.collect::<Option<Vec<_>>>().filter(|picked| !picked.is_empty()) {
            Some(picked) => {
                let columns = Columns::chosen(picked, &header.names, game);
                Self { columns, is_chosen: true, ..header }
            }
            None => header,
        }
    }

    /// For columns that were chosen by their numbers, from 1, in a table with this row.
    pub fn numbered(wanted: &[String], row: &str, game: &Game) -> Option<Self> {
        let column = |word: &String| word.parse::<usize>().ok()?.checked_sub(1);
        let picked = wanted.iter().map(|word| column(word).filter(|&column| column < MAX_HEAPS));
        let columns = Columns::chosen(picked.collect::<Option<_>>()?, &[], game);
        Some(Self { columns, delimiter: delimiter(row), is_chosen: true, ..Self::default() })
    }

    /// Whether it names two or more columns, among them the heaps, and is no sentence.
    pub fn is_clear(&self) -> bool {
        let Columns { heaps_are_named, others_are_named, .. } = self.columns;
        let is_table = self.delimiter != ' ' || others_are_named;
        self.is_chosen || (self.names.len() > 1 && heaps_are_named && is_table)
    }

    pub fn names_one_heap(&self, game: &Game) -> bool {
        matches!(&self.names[..], [only] if is_one_heap(only, game))
    }

    pub fn settle_row_names(&mut self, first_row: &Record) {
        self.has_row_names &= self.delimiter == ' '
            && !first_row.is_indented()
            && split(first_row.text(), ' ').len() == self.names.len() + 1;
    }

    /// Whether this names the columns of a table that starts with `row`.
    pub fn governs(&self, row: &str, game: &Game) -> bool {
        let Columns { ref heaps, heaps_are_named, others_are_named, .. } = self.columns;
        let (names, delimiter) = (&self.names, self.delimiter);
        let one_heap = matches!(heaps[..], [only] if is_one_heap(&names[only], game));
        if self.is_chosen || names.len() < 2 {
            return self.is_chosen || one_heap;
        }
        if delimiter == ' ' && !self.text.starts_with('"') {
            let several = heaps_are_named && heaps.len() > 1;
            let is_short = |name: &String| name.len() == 1 || is_beside_heaps(name);
            let is_likely = several
                || (one_heap && others_are_named)
                || ["id", "#"].contains(&names[0].to_lowercase().as_str())
                || (!heaps.is_empty() && names.iter().all(is_short));
            let width = names.len() + usize::from(self.has_row_names);
            let fits = split(row, delimiter).len() == width;
            return (several && others_are_named) || (is_likely && fits);
        }
        let spaced = format!("{delimiter} ");
        let has_phrase = names.iter().any(|name| words(name).len() > 1);
        let is_sentence = self.text.contains(&spaced) && (has_phrase || !row.contains(&spaced));
        let says_nothing = !heaps_are_named && self.columns.are_all_heaps();
        !(says_nothing && (is_sentence || !row.contains(delimiter)))
    }

    /// Whether a comment may as well be a row whose label starts with `#`.
    pub fn could_label(&self, comment: &str) -> bool {
        let is_labelled = self.columns.roles.first().is_some_and(|role| *role != Role::Heap);
        is_labelled
            && comment.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphanumeric))
            && self.delimiter != ' '
            && split(comment, self.delimiter).len() == self.columns.roles.len()
    }

    /// How it is read, to follow "is read as a heading".
    pub fn remark(&self) -> String {
        let heaps = self.columns.heaps.iter().take(12).map(|&column| self.column(column));
        let settings = (0..self.names.len()).filter(|&it| self.columns.roles[it] == Role::Setting);
        let settings: String =
            settings.map(|it| format!("; {} is set too", self.column(it))).collect();
        match listed(&heaps.collect::<Vec<_>>()) {
            heaps if heaps.is_empty() || self.columns.are_all_heaps() => String::new(),
            heaps => format!(", with the heaps under {heaps}{settings}"),
        }
    }

    /// A column's name in quotes, or else its number.
    pub fn column(&self, column: usize) -> String {
        let name = self.names.get(column).filter(|name| !name.is_empty());
        name.map_or_else(|| (column + 1).to_string(), |name| quoted(name))
    }

    pub fn lacks(header: Option<&Self>, wanted: &[String]) -> Error {
        let names = header.map_or(&[][..], |header| &header.names);
        let find = finder(names);
        let missing = wanted.iter().find(|name| find(name).is_none()).map_or("", String::as_str);
        let shown: Vec<String> = names.iter().take(12).map(|name| quoted(name)).collect();
        let error = Error::bad_input(format!("no single column is named {}", quoted(missing)));
        match header {
            Some(_) => error.with_help(format!("the header has {}", listed(&shown))),
            None => error.with_advice("with no header, number the columns", "columns", "2,3"),
        }
    }

    pub fn advise(&self, error: Error) -> Error {
        error.with_advice("choose the columns by name or by number", "columns", self.example())
    }

    /// A choice of columns: those that are likeliest to hold the heaps.
    pub fn example(&self) -> String {
        let is_plain = |name: &&String| !name.is_empty() && name.chars().all(char::is_alphanumeric);
        let likely = self.columns.heaps.iter().take(12);
        let names: Option<Vec<&str>> =
            likely.map(|&it| self.names.get(it).filter(is_plain).map(String::as_str)).collect();
        names.filter(|names| !names.is_empty()).map_or("2,3".into(), |it| it.join(","))
    }
}

/// Refuses a list of columns that no file could satisfy.
pub(super) fn check_choice(wanted: &[String]) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    match wanted.iter().find(|name| name.is_empty() || !seen.insert(*name)) {
        Some(name) if !name.is_empty() => {
            Err(Error::bad_input(format!("the column {} is named twice", quoted(name))))
        }
        None if !wanted.is_empty() => Ok(()),
        _ => Err(Error::bad_input("a column's name is missing")),
    }
}
