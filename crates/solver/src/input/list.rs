//! The heaps on one line. Whatever could be read in two ways gets an error.

use std::ops::Range;

use bouton_rules::number::written::{is_digits, is_space, number};
use bouton_rules::number::{MAX_DIGITS, bit_length};
use bouton_rules::words::quoted;
use bouton_rules::{Error, Natural, Result};

/// An answer takes a few hundred bytes for each heap.
pub(super) const MAX_HEAPS: usize = 4_000_000;
/// What short forms such as `1e999999` may add to one position, so that a line cannot fill memory.
const MAX_ADDED_DIGITS: usize = 16 * MAX_DIGITS;

/// Spaces that group digits, as in 10 000.
const GROUPING_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\u{2007}'];

pub(super) fn is_quote(c: char) -> bool {
    "\"'“”„‘’«»".contains(c)
}

fn is_bracket(c: char) -> bool {
    "()[]{}".contains(c)
}

#[inline]
pub(super) fn is_separator(c: char) -> bool {
    !c.is_ascii_digit() && (is_space(c) || is_quote(c) || is_bracket(c) || ",;|".contains(c))
}

/// A word, with the separators before it.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    gap: &'a str,
    pub word: &'a str,
}

pub(super) fn items(mut line: &str) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let (gap, rest) = line.split_at(line.find(|c| !is_separator(c))?);
        let word;
        (word, line) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        Some(Item { gap, word })
    })
}

/// Reads the heaps of one position, each from its own word.
#[derive(Clone, Default)]
pub(super) struct Sizes {
    pub read: Vec<Natural>,
    added_digits: usize,
}

impl Sizes {
    pub fn push(&mut self, word: &str) -> Result<()> {
        let size = number(word)?;
        self.added_digits += (bit_length(&size.0) * 3 / 10).saturating_sub(word.len().max(40));
        self.read.push(size);
        match self.added_digits > MAX_ADDED_DIGITS {
            true => Err(Error::too_large(format!(
                "the powers in one position may have at most {MAX_ADDED_DIGITS} digits"
            ))),
            false => Ok(()),
        }
    }
}

pub(super) fn check_length(line: &str) -> Result<()> {
    let separators = || line.bytes().filter(|byte| b",;|\t".contains(byte)).count();
    let too_long = line.len() > MAX_HEAPS
        && (items(line).nth(MAX_HEAPS).is_some() || separators() > 2 * MAX_HEAPS);
    if too_long { Err(too_many_heaps()) } else { Ok(()) }
}

pub(super) fn too_many_heaps() -> Error {
    Error::too_large(format!(
        "a position takes at most {MAX_HEAPS} heaps, and a list as many items"
    ))
}

/// Reads heap sizes separated by spaces, tabs, commas or semicolons, in brackets or quotes or not.
/// Each is a [`number`](super::number()). `expected` is how many there should be, if that is known.
///
/// ```
/// use bouton::input::heaps;
///
/// assert_eq!(heaps("[3, 5, 8]", None)?, [3.into(), 5.into(), 8.into()]);
/// assert!(heaps("100,200", None).is_err(), "it could be one number");
/// assert_eq!(heaps("100,200", Some(2))?.len(), 2);
/// # Ok::<(), bouton::Error>(())
/// ```
pub fn heaps(line: &str, expected: Option<usize>) -> Result<Vec<Natural>> {
    check_length(line)?;
    Clues::alone(|clues| list(line, expected, clues))
}

/// A way to write heaps that could also be a way to mark thousands.
#[derive(Clone, Copy)]
enum Habit {
    Commas,
    Spaces,
    LeadingZeros,
}

/// The error that heaps get unless their file turns out to have the habit.
pub(super) struct Doubt(Habit, Error);

/// What the lines of one file show about each other.
#[derive(Default)]
pub(super) struct Clues {
    /// For each habit, whether a line has shown it that has only one reading.
    shown: [bool; 3],
    /// Those of the lines since they were last taken.
    pub doubts: Vec<Doubt>,
}

impl Clues {
    /// Reads text that has no other lines to settle a doubt.
    pub fn alone<T>(read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut clues = Self::default();
        let value = read(&mut clues)?;
        clues.doubts.pop().map_or(Ok(value), |Doubt(_, error)| Err(error))
    }

    pub fn unsettled<'a>(&self, doubts: &'a [Doubt]) -> Option<&'a Error> {
        doubts.iter().find(|doubt| !self.shown[doubt.0 as usize]).map(|doubt| &doubt.1)
    }

    fn learn_from(&mut self, items: &[Item]) {
        let [first, second, ..] = items else { return };
        self.shown[Habit::Commas as usize] |= second.gap.contains(',');
        self.shown[Habit::Spaces as usize] |= second.gap.bytes().all(|byte| byte == b' ');
        self.shown[Habit::LeadingZeros as usize] |= has_leading_zero(first.word);
    }
}

/// The heaps on a line whose length has been checked. A doubt about them goes to the `clues`.
pub(super) fn list(line: &str, expected: Option<usize>, clues: &mut Clues) -> Result<Vec<Natural>> {
    let items: Vec<Item> = items(line).collect();
    let mut sizes = Sizes::default();
    items.iter().try_for_each(|item| sizes.push(item.word))?;
    check_gaps(&items, &sizes.read)?;
    let (habit, groups) = match zero_filled(&items) {
        Some(groups) => (Habit::LeadingZeros, groups),
        None if expected != Some(items.len()) && suggests_one_number(&items) => {
            (if items[1].gap == "," { Habit::Commas } else { Habit::Spaces }, 0..items.len())
        }
        None => {
            clues.learn_from(&items);
            return Ok(sizes.read);
        }
    };
    let error = || with_both_spellings(&items[groups.clone()], &sizes.read[groups], habit);
    if expected.is_some_and(|count| count < items.len()) {
        return Err(error());
    }
    if !clues.shown[habit as usize] {
        clues.doubts.push(Doubt(habit, error()));
    }
    Ok(sizes.read)
}

/// For items that could be the groups of one number's digits.
fn with_both_spellings(items: &[Item], sizes: &[Natural], habit: Habit) -> Error {
    let gap = if items[1].gap == "," { "," } else { " " };
    let written = Vec::from_iter(items.iter().map(|item| item.word)).join(gap);
    Error::bad_input(format!("{} could be one number or several", quoted(&written)))
        .with_help(both_spellings(sizes, habit, gap))
}

fn both_spellings(sizes: &[Natural], habit: Habit, gap: &str) -> String {
    let sizes = Vec::from_iter(sizes.iter().map(Natural::to_string));
    let thousands: String = sizes[1..].iter().map(|group| format!("_{group:0>3}")).collect();
    let several = match habit {
        Habit::Commas => sizes.join(", "),
        Habit::Spaces => format!("[{}]", sizes.join(" ")),
        Habit::LeadingZeros => sizes.join(gap),
    };
    let (one, several) = (quoted(&(sizes[0].clone() + &thousands)), quoted(&several));
    format!("write {one} for one number, or {several} for {}", sizes.len())
}

/// For a doubtful gap after the first item. It quotes all that could be one number with it.
fn doubtful_gap(items: &[Item], sizes: &[Natural], in_quotes: bool) -> Error {
    let gap = items[1].gap;
    let is_joined = |[a, b]: &[Item; 2]| b.gap == gap && continues(a.word, b.word);
    let groups = 1 + items.array_windows().take_while(|pair| is_joined(pair)).count();
    let written = Vec::from_iter(items[..groups.max(2)].iter().map(|item| item.word)).join(gap);
    // Within quotes, no separator makes several heaps of a cell.
    if groups == 1 || in_quotes {
        return one_or_two(&written);
    }
    let how_many = if groups == 2 { "two" } else { "several" };
    Error::bad_input(format!("{} could be one number or {how_many}", quoted(&written)))
        .with_help(both_spellings(&sizes[..groups], Habit::Commas, gap))
}

fn has_leading_zero(word: &str) -> bool {
    word.len() > 1 && word.starts_with('0') && is_digits(word)
}

/// Whether `word` could be the next three digits of the number that `before` is a part of.
fn continues(before: &str, word: &str) -> bool {
    let group = word.split_once('.').map_or(word, |(whole, _)| whole);
    let leads = before.len() == 3 || (before.len() < 3 && !before.starts_with('0'));
    group.len() == 3 && leads && is_digits(group) && is_digits(before)
}

/// The items that could be one number with a group such as the `000` of `100,000`, unless the line
/// starts with zeros too.
fn zero_filled(items: &[Item]) -> Option<Range<usize>> {
    let is_joined = |&at: &usize| {
        let Item { gap, word } = items[at];
        continues(items[at - 1].word, word) && (gap == "," || gap.bytes().all(|byte| byte == b' '))
    };
    let zeros = (1..items.len()).find(|at| items[*at].word.starts_with('0') && is_joined(at))?;
    let start = (1..zeros).rfind(|at| !is_joined(at)).unwrap_or(0);
    let end = (zeros..items.len()).find(|at| !is_joined(at)).unwrap_or(items.len());
    (!has_leading_zero(items[0].word)).then_some(start..end)
}

/// Whether the whole line is one number with its thousands marked by commas or by spaces.
pub(super) fn could_be_one_number(items: &[Item]) -> bool {
    let [first, second, ..] = items else { return false };
    matches!(second.gap, "," | " ")
        && !first.word.starts_with('0')
        && !first.gap.contains(is_bracket)
        && items.array_windows().all(|[a, b]| b.gap == second.gap && continues(a.word, b.word))
}

/// Spaces are the usual way to write heaps, so `100 200 300` is taken at its word.
fn suggests_one_number(items: &[Item]) -> bool {
    could_be_one_number(items) && (items[1].gap == "," || items[0].word.len() < 3)
}

fn check_gaps(items: &[Item], sizes: &[Natural]) -> Result<()> {
    if items.first().is_some_and(|first| first.gap.contains([',', ';'])) {
        return Err(empty_cell());
    }
    let gaps = || items.iter().skip(1).map(|item| item.gap);
    let others = Others {
        not_comma: gaps().any(|gap| !gap.contains(',')),
        not_bare_comma: gaps().any(|gap| gap.trim_matches(is_quote) != ","),
        not_space: gaps().any(|gap| gap.contains([',', ';', '\t', '|'])),
        several_cells: gaps().any(|gap| gap.contains(is_quote)),
    };
    let mut in_quotes = false;
    for (at, [before, item]) in items.array_windows().enumerate() {
        in_quotes ^= before.gap.chars().filter(|&c| is_quote(c)).count() % 2 == 1;
        if is_doubtful(before.word, *item, in_quotes, &others) {
            return Err(doubtful_gap(&items[at..], &sizes[at..], in_quotes));
        }
        check_gap(item.gap)?;
    }
    Ok(())
}

/// Which other separators the line uses.
struct Others {
    not_comma: bool,
    not_bare_comma: bool,
    not_space: bool,
    several_cells: bool,
}

fn is_doubtful(before: &str, Item { gap, word }: Item, in_quotes: bool, others: &Others) -> bool {
    let like_thousands = continues(before, word);
    let padded = like_thousands && word.starts_with('0') && before.len() < 3;
    let inside_cell = in_quotes && !gap.contains(is_quote);
    match gap {
        _ if inside_cell && (others.several_cells || gap.contains('\n')) => true,
        "," => {
            padded || others.not_comma || (like_thousands && (others.not_bare_comma || in_quotes))
        }
        " " => padded || (like_thousands && others.not_space),
        _ if gap.chars().all(is_quote) => true,
        _ => like_thousands && gap.chars().all(|c| GROUPING_SPACES.contains(&c)),
    }
}

fn check_gap(gap: &str) -> Result<()> {
    if gap.contains(is_bracket) {
        return Err(Error::bad_input("there are brackets between the heaps")
            .with_help("put one position on each line"));
    }
    let repeats = |separators: &[char]| gap.len() > 1 && gap.matches(separators).count() > 1;
    if repeats(&[',', ';']) || repeats(&['\t']) || repeats(&['|']) {
        return Err(empty_cell());
    }
    Ok(())
}

pub(super) fn one_or_two(text: &str) -> Error {
    Error::bad_input(format!("{} could be one number or two", quoted(&text.replace('\n', " "))))
        .with_help("write plain digits, with one kind of separator between heaps")
}

pub(super) fn empty_cell() -> Error {
    Error::bad_input("a cell is empty").with_help("write 0 for an empty heap")
}
