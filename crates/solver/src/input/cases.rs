//! A contest's input: numbers separated by any white space, with a layout that names them.

use std::io::{self, Read};
use std::ops::Range;

use super::layout::{Count, Layout, Meaning, Part};
use super::list::{MAX_HEAPS, Sizes, too_many_heaps};
use super::parts::with_setting;
use super::text::Lines;
use super::{Entry, Row};
use bouton_rules::number::written::{is_space, number};
use bouton_rules::words::quoted;
use bouton_rules::{Error, Game, Natural, Position, Result};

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
    announced: Option<u64>,
    given: u64,
    /// Set once it is no longer known where a test starts.
    ended: bool,
}

/// Why reading cannot go on.
enum End {
    Unreadable(io::Error),
    OutOfStep(Error),
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> Self {
        End::Unreadable(error)
    }
}

impl<R: Read> Cases<R> {
    /// Reads tests with this layout.
    pub fn new(reader: R, layout: Layout) -> Self {
        let words = Words { lines: Lines::new(reader), line: String::new(), at: 0, last_line: 1 };
        Self { words, layout, announced: None, given: 0, ended: false }
    }

    fn test(&mut self) -> Result<Option<(usize, Entry)>, End> {
        let out_of_step = |message: String| {
            let help = "check the layout against the input";
            Err(End::OutOfStep(Error::bad_input(message).with_help(help)))
        };
        if self.layout.counts_tests && self.announced.is_none() {
            self.announced = Some(count(self.words.expect("tests")?, "tests")?);
        }
        match (self.words.any_left()?, self.announced) {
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
        self.layout.parts.iter().try_for_each(|part| self.words.part(part, &mut parts))?;
        let entry = match parts.into_iter().collect::<Result<Vec<_>>>() {
            Ok(mut parts) if parts.len() == 1 => Entry::Position(parts.remove(0)),
            Ok(parts) if parts.is_empty() => Entry::Bad(Error::bad_input("the sum has no part")),
            Ok(parts) => Entry::Sum(parts),
            Err(error) => Entry::Bad(error),
        };
        Ok(Some((line, entry)))
    }
}

impl<R: Read> Iterator for Cases<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        let test = if self.ended { None } else { self.test().transpose() }?;
        self.ended = test.is_err();
        let (line, entry) = match test {
            Ok(test) => test,
            Err(End::OutOfStep(error)) => (self.words.last_line, Entry::Bad(error)),
            Err(End::Unreadable(error)) => return Some(Err(error)),
        };
        Some(Ok(Row { line, entry }))
    }
}

fn count(word: &str, name: &str) -> Result<u64, End> {
    let count = number(word).map(|count| count.to_u64().unwrap_or(u64::MAX));
    count.map_err(|error| End::OutOfStep(error.about(format!("the count {}", quoted(name)))))
}

struct Words<R> {
    lines: Lines<R>,
    line: String,
    at: usize,
    /// The line of the last word that was seen.
    last_line: usize,
}

impl<R: Read> Words<R> {
    fn any_left(&mut self) -> io::Result<bool> {
        loop {
            if let Some(skipped) = self.line[self.at..].find(|c| !is_space(c)) {
                (self.at, self.last_line) = (self.at + skipped, self.lines.number);
                return Ok(true);
            }
            let Some(line) = self.lines.next().transpose()? else { return Ok(false) };
            (self.line, self.at) = (line, 0);
        }
    }

    fn expect(&mut self, name: &str) -> Result<&str, End> {
        if !self.any_left()? {
            let message = format!("the input ends where {} should be", quoted(name));
            return Err(End::OutOfStep(Error::bad_input(message)));
        }
        let rest = &self.line[self.at..];
        let word = &rest[..rest.find(is_space).unwrap_or(rest.len())];
        self.at += word.len();
        Ok(word)
    }

    /// A wrong value spoils only its own test, so all the test's numbers are read regardless.
    fn part(&mut self, part: &Part, read: &mut Vec<Result<Position>>) -> Result<(), End> {
        let (mut counts, end) = (vec![0; part.fields.len()], part.fields.len());
        let mut fields = part.fields.iter().enumerate();
        let repeated = fields.find_map(|(index, field)| match field.meaning {
            Meaning::Parts(count) => Some((index, count)),
            _ => None,
        });
        let (start, copies) = repeated.unwrap_or((0, Count::Fixed(1)));
        let (common, _) = self.fields(part, 0..start, Ok(part.game.clone()), &mut counts)?;
        for _ in 0..repeats(copies, &counts, read.len())? {
            let (game, heaps) = self.fields(part, start..end, common.clone(), &mut counts)?;
            read.push(game.and_then(|game| game.position(heaps)));
        }
        Ok(())
    }

    /// The game with the settings among these fields, and the heaps in its order.
    fn fields(
        &mut self,
        part: &Part,
        indexes: Range<usize>,
        mut game: Result<Game>,
        counts: &mut [u64],
    ) -> Result<(Result<Game>, Vec<Natural>), End> {
        let (mut sizes, mut order) = (Sizes::default(), Vec::new());
        for (index, field) in indexes.clone().zip(&part.fields[indexes]) {
            let repeats = match field.meaning {
                Meaning::Heaps(count) => repeats(count, counts, sizes.read.len())?,
                Meaning::Parts(_) => 0,
                Meaning::Heap(_) | Meaning::Setting | Meaning::Number => 1,
            };
            let is_count = part.is_count(index);
            for _ in 0..repeats {
                // A word such as `3,5` is the likely reason why the input ends early.
                let word = self.expect(&field.name).map_err(|end| match (end, &game) {
                    (End::OutOfStep(_), Err(cause)) => End::OutOfStep(cause.clone()),
                    (end, _) => end,
                })?;
                counts[index] = if is_count { count(word, &field.name)? } else { 0 };
                game = game.and_then(|game| match field.meaning {
                    Meaning::Setting => with_setting(&game, &field.name, word),
                    Meaning::Number => number(word.strip_prefix('-').unwrap_or(word)).map(|_| game),
                    _ => sizes.push(word).map(|()| game),
                });
            }
            if let Meaning::Heap(heap) = field.meaning {
                order.push(heap);
            }
        }
        if order.is_sorted() {
            return Ok((game, sizes.read));
        }
        let mut named: Vec<(usize, Natural)> = order.into_iter().zip(sizes.read).collect();
        named.sort_by_key(|&(heap, _)| heap);
        Ok((game, named.into_iter().map(|(_, size)| size).collect()))
    }
}

fn repeats(count: Count, counts: &[u64], so_far: usize) -> Result<u64, End> {
    let count = match count {
        Count::Fixed(count) => count,
        Count::Read(index) => counts[index],
    };
    let fits = count <= MAX_HEAPS.saturating_sub(so_far) as u64;
    if fits { Ok(count) } else { Err(End::OutOfStep(too_many_heaps())) }
}
