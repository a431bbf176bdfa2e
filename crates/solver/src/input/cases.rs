//! A contest's input: numbers separated by any white space, with a layout that names them.

use std::io::{self, Read};
use std::ops::Range;

use super::layout::{Count, Field, Layout, Meaning, Part};
use super::list::{MAX_HEAPS, Sizes, too_many_heaps};
use super::parts::with_setting;
use super::text::Lines;
use super::{Entry, Row};
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::written::{integer, is_space, number};
use bouton_rules::words::quoted;
use bouton_rules::{Error, Game, Position, Result};

/// The tests in a contest's input, read as they are needed. Each row has its first number's line.
///
/// ```
/// use bouton::input::{Cases, Entry, Layout};
///
/// let layout = Layout::new("tests n heaps[n]", &bouton::Game::named("nim")?, None)?;
/// let rows = Cases::new("2\n3\n1 2 3\n1\n7\n".as_bytes(), layout).collect::<Result<Vec<_>, _>>()?;
/// assert!(matches!(&rows[1].entry, Entry::Position(position) if position.to_string() == "7"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cases<R> {
    words: Words<R>,
    layout: Layout,
    /// The first part's game, with the settings that come before the number of tests.
    game: Result<Game>,
    announced: Option<u64>,
    given: u64,
    /// Set once it is no longer known where a test starts.
    ended: bool,
}

impl<R: Read> Cases<R> {
    /// Reads tests with this layout.
    pub fn new(reader: R, layout: Layout) -> Self {
        let (lines, game) = (Lines::new(reader), Ok(layout.parts[0].game.clone()));
        let words = Words { lines, line: String::new(), at: 0, last_line: 1, failure: None };
        Self { words, game, layout, announced: None, given: 0, ended: false }
    }

    /// An error means that it is no longer known where a test starts.
    fn test(&mut self) -> Result<Option<Row>> {
        let out_of_step = |message: String| {
            Err(Error::bad_input(message).with_help("check the layout against the input"))
        };
        // With settings before it, the number of tests opens each of several groups.
        while let Some(opening) = &self.layout.opening
            && self.announced.is_none_or(|all| all == self.given && !opening.fields.is_empty())
            && (self.announced.is_none() || self.words.any_left())
        {
            let (game, end) = (Ok(opening.game.clone()), opening.fields.len());
            (self.game, self.given) =
                (self.words.fields(opening, 0..end, game, &mut vec![0; end])?.game, 0);
            self.announced = Some(count(self.words.expect("tests")?, "tests")?);
        }
        match (self.words.any_left(), self.announced) {
            (true, Some(all)) if self.given == all => {
                return out_of_step(format!("the input goes on after test {all}, the last"));
            }
            (false, Some(all)) if self.given < all => {
                return out_of_step(format!("the input ends after {} of {all} tests", self.given));
            }
            (false, _) => return Ok(None),
            (true, _) => self.given += 1,
        }
        let line = self.words.last_line;
        let mut parts = Vec::new();
        for (index, part) in self.layout.parts.iter().enumerate() {
            let game = if index == 0 { self.game.clone() } else { Ok(part.game.clone()) };
            self.words.part(part, game, &mut parts)?;
        }
        let entry = match parts.into_iter().collect::<Result<Vec<_>>>() {
            Ok(mut parts) if parts.len() == 1 => Entry::Position(parts.remove(0)),
            Ok(parts) if parts.is_empty() => Entry::Bad(Error::bad_input("the sum has no part")),
            Ok(parts) => Entry::Sum(parts),
            Err(error) => Entry::Bad(error),
        };
        Ok(Some(Row { line, entry }))
    }
}

impl<R: Read> Iterator for Cases<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let test = self.test();
        self.ended = test.is_err() || self.words.failure.is_some();
        if let Some(failure) = self.words.failure.take() {
            return Some(Err(failure));
        }
        let line = self.words.last_line;
        test.unwrap_or_else(|error| Some(Row { line, entry: Entry::Bad(error) })).map(Ok)
    }
}

fn count(word: &str, name: &str) -> Result<u64> {
    let count = number(word).map(|count| count.to_u64().unwrap_or(u64::MAX));
    count.map_err(|error| error.about(format!("the count {}", quoted(name))))
}

struct Words<R> {
    lines: Lines<R>,
    line: String,
    at: usize,
    /// The line of the last word that was seen.
    last_line: usize,
    /// Why the input could not be read further. The words then seem to end.
    failure: Option<io::Error>,
}

impl<R: Read> Words<R> {
    fn any_left(&mut self) -> bool {
        while self.failure.is_none() {
            if let Some(skipped) = self.line[self.at..].find(|c| !is_space(c)) {
                (self.at, self.last_line) = (self.at + skipped, self.lines.number);
                return true;
            }
            match self.lines.next() {
                Some(Ok(line)) => (self.line, self.at) = (line, 0),
                Some(Err(failure)) => self.failure = Some(failure),
                None => break,
            }
        }
        false
    }

    fn expect(&mut self, name: &str) -> Result<&str> {
        if !self.any_left() {
            let message = format!("the input ends where {} should be", quoted(name));
            return Err(Error::bad_input(message));
        }
        let rest = &self.line[self.at..];
        let word = &rest[..rest.find(is_space).unwrap_or(rest.len())];
        self.at += word.len();
        Ok(word)
    }

    /// A wrong value spoils only its own test, so all the test's numbers are read regardless.
    fn part(
        &mut self,
        part: &Part,
        game: Result<Game>,
        read: &mut Vec<Result<Position>>,
    ) -> Result<()> {
        let (mut counts, end) = (vec![0; part.fields.len()], part.fields.len());
        let repeated = part.fields.iter().position(|field| field.meaning == Meaning::Parts);
        let common = self.fields(part, 0..repeated.unwrap_or(0), game, &mut counts)?.game;
        let (copies, start) = repeated.map_or((None, 0), |at| (part.fields[at].count, at + 1));
        let column = part.fields.iter().find(|field| field.is_column());
        for _ in 0..repeats(copies, &counts, read.len())? {
            let values = self.fields(part, start..end, common.clone(), &mut counts)?;
            match column {
                None => read.push(values.position()),
                Some(column) => {
                    let rows = 0..saturated_size(repeats(column.count, &counts, read.len())?);
                    read.extend(rows.map(|row| values.part(part, row)));
                }
            }
        }
        Ok(())
    }

    fn fields(
        &mut self,
        part: &Part,
        indexes: Range<usize>,
        game: Result<Game>,
        counts: &mut [u64],
    ) -> Result<Values> {
        let (heaps, order, arrays) = Default::default();
        let (mut values, mut first) = (Values { game, heaps, order, arrays }, indexes.start);
        for group in part.fields[indexes].chunk_by(|_, next| next.alternates) {
            let is_count = part.is_count(first);
            let mut arrays = vec![Vec::new(); group.len()];
            for _ in 0..repeats(group[0].count, counts, values.heaps.read.len())? {
                for (field, array) in group.iter().zip(&mut arrays) {
                    // A word such as `3,5` is the likely reason why the input ends early.
                    let word = field.given.as_deref().map_or_else(|| self.expect(&field.word), Ok);
                    let word = word.map_err(|end| values.game.clone().err().unwrap_or(end))?;
                    counts[first] = if is_count { count(word, &field.name)? } else { 0 };
                    if field.is_column() || field.meaning == Meaning::List {
                        array.push(word.to_owned());
                    } else {
                        values.take(field, word);
                    }
                }
            }
            for (field, array) in group.iter().zip(arrays) {
                if field.meaning == Meaning::List {
                    let items = array.iter().map(|word| integer(word));
                    let items = items
                        .collect::<Result<Vec<_>>>()
                        .map_err(|it| it.about(quoted(&field.word)));
                    values.game = values.game.and_then(|game| game.with_list(&field.name, &items?));
                } else if field.is_column() {
                    values.arrays.push(array);
                }
            }
            first += group.len();
        }
        Ok(values)
    }
}

/// What some fields have read.
struct Values {
    game: Result<Game>,
    heaps: Sizes,
    /// The heap that each of those is, if they have names.
    order: Vec<usize>,
    /// The words of each array that has one for each part of a sum.
    arrays: Vec<Vec<String>>,
}

impl Values {
    /// Takes in the word of a field that is no array, or one item. The first error is kept.
    fn take(&mut self, field: &Field, word: &str) {
        let Ok(game) = &self.game else { return };
        let taken = match field.meaning {
            Meaning::Setting => with_setting(game, &field.name, word).map(|it| self.game = Ok(it)),
            Meaning::Number => number(word.strip_prefix('-').unwrap_or(word)).map(drop),
            Meaning::Heap(heap) => self.heaps.push(word).map(|()| self.order.push(heap)),
            _ => self.heaps.push(word),
        };
        if let Err(error) = taken {
            self.game = Err(error);
        }
    }

    /// The part of a sum that has this item of each array.
    fn part(&self, part: &Part, row: usize) -> Result<Position> {
        let (game, heaps, order) = (self.game.clone(), self.heaps.clone(), self.order.clone());
        let mut values = Self { game, heaps, order, arrays: vec![] };
        for (field, array) in part.fields.iter().filter(|it| it.is_column()).zip(&self.arrays) {
            values.take(field, &array[row]);
        }
        values.position()
    }

    fn position(self) -> Result<Position> {
        if self.order.is_sorted() {
            return self.game?.position(self.heaps.read);
        }
        let mut named = Vec::from_iter(self.order.iter().zip(self.heaps.read));
        named.sort_by_key(|&(heap, _)| heap);
        self.game?.position(named.into_iter().map(|(_, size)| size))
    }
}

fn repeats(count: Option<Count>, counts: &[u64], so_far: usize) -> Result<u64> {
    let count = match count.unwrap_or(Count::Fixed(1)) {
        Count::Fixed(count) => count,
        Count::Read(index) => counts[index],
    };
    let fits = count <= MAX_HEAPS.saturating_sub(so_far) as u64;
    if fits { Ok(count) } else { Err(too_many_heaps()) }
}
