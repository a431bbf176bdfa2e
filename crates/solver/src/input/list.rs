//! The heaps on one line. Whatever could be read in two ways gets an error or a warning.

use bouton_rules::number::written::{is_digits, is_space, number};
use bouton_rules::number::{MAX_DIGITS, bit_length};
use bouton_rules::words::{counted, quoted};
use bouton_rules::{Error, Natural, Result, Warning};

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
#[derive(Default)]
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
    Error::too_large(format!("a position takes at most {MAX_HEAPS} heaps"))
}

/// Reads heap sizes separated by spaces, tabs, commas or semicolons, in brackets or quotes or not.
/// For text from a person, prefer [`typed`], which also says what may have been meant otherwise.
///
/// ```
/// assert_eq!(bouton::input::heaps("[3, 5, 8]")?, [3.into(), 5.into(), 8.into()]);
/// assert!(bouton::input::heaps("1,000 2,000").is_err());
/// # Ok::<(), bouton::Error>(())
/// ```
pub fn heaps(line: &str) -> Result<Vec<Natural>> {
    Ok(typed(line, None)?.heaps)
}

/// Heaps that were read from text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Typed {
    /// The sizes, in the order given.
    pub heaps: Vec<Natural>,
    /// What may have been meant otherwise.
    pub warnings: Vec<Warning>,
}

/// Reads [`heaps`], each a [`number`](super::number()), and warns if they could be fewer numbers
/// with their thousands marked. `expected` is how many there should be, where that is known.
///
/// ```
/// let typed = bouton::input::typed("1,234,568", None)?;
/// assert_eq!((typed.heaps.len(), typed.warnings.len()), (3, 1));
/// assert!(bouton::input::typed("100,200", Some(2))?.warnings.is_empty());
/// # Ok::<(), bouton::Error>(())
/// ```
pub fn typed(line: &str, expected: Option<usize>) -> Result<Typed> {
    check_length(line)?;
    list(line, expected, false)
}

/// The same for a line whose length has been checked. If `separator_is_known`, only zeros that
/// fill a group still suggest thousands.
pub(super) fn list(line: &str, expected: Option<usize>, separator_is_known: bool) -> Result<Typed> {
    let items: Vec<Item> = items(line).collect();
    let mut sizes = Sizes::default();
    items.iter().try_for_each(|item| sizes.push(item.word))?;
    check_gaps(&items)?;
    let trusted = separator_is_known || expected == Some(items.len());
    let (shown, reading) = match zero_filled(&items) {
        Some([before, item]) => {
            let reading =
                format!("{} and {}", before.word, item.word.parse::<f64>().unwrap_or(0.0));
            ([before.word, if item.gap == "," { "," } else { " " }, item.word].concat(), reading)
        }
        None if !trusted && suggests_one_number(&items) => {
            (line.trim().into(), counted(items.len(), "heap"))
        }
        None => return Ok(Typed { heaps: sizes.read, warnings: vec![] }),
    };
    if expected.is_some_and(|count| count < items.len()) {
        return Err(one_or_two(&shown));
    }
    let message = format!("{} could be one number, but is read as {reading}", quoted(&shown));
    let help = "write one number without separators or as in `1_000`, and several as in `[1, 200]`";
    Ok(Typed { heaps: sizes.read, warnings: vec![Warning::new(message).with_help(help)] })
}

/// Whether `word` could be the next three digits of the number that `before` is a part of.
fn continues(before: &str, word: &str) -> bool {
    let group = word.split_once('.').map_or(word, |(whole, _)| whole);
    let leads = before.len() == 3 || (before.len() < 3 && !before.starts_with('0'));
    group.len() == 3 && leads && is_digits(group) && is_digits(before)
}

/// As in `100,000`, unless the line starts with zeros too.
fn zero_filled<'a>(items: &[Item<'a>]) -> Option<[Item<'a>; 2]> {
    let fills = |[before, item]: &[Item; 2]| {
        item.word.starts_with('0')
            && continues(before.word, item.word)
            && (item.gap == "," || item.gap.bytes().all(|byte| byte == b' '))
    };
    let first = items.first()?.word;
    items.array_windows().copied().find(fills).filter(|_| first == "0" || !first.starts_with('0'))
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

fn check_gaps(items: &[Item]) -> Result<()> {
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
    for [before, item] in items.array_windows() {
        in_quotes ^= before.gap.chars().filter(|&c| is_quote(c)).count() % 2 == 1;
        check_gap(before.word, *item, in_quotes, &others)?;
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

fn check_gap(
    before: &str,
    Item { gap, word }: Item,
    in_quotes: bool,
    others: &Others,
) -> Result<()> {
    let like_thousands = continues(before, word);
    let padded = like_thousands && word.starts_with('0') && before.len() < 3;
    let inside_cell = in_quotes && !gap.contains(is_quote);
    let ambiguous = match gap {
        _ if inside_cell && (others.several_cells || gap.contains('\n')) => true,
        "," => {
            padded || others.not_comma || (like_thousands && (others.not_bare_comma || in_quotes))
        }
        " " => padded || (like_thousands && others.not_space),
        _ if gap.chars().all(is_quote) => true,
        _ => like_thousands && gap.chars().all(|c| GROUPING_SPACES.contains(&c)),
    };
    if ambiguous {
        return Err(one_or_two(&[before, gap, word].concat()));
    }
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
