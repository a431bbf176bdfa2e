//! Small pieces of English for messages.

use std::fmt;

use crate::number::Int;
use crate::{Error, Progress};

/// A user's text in backquotes: short, and without characters that would drive a terminal.
pub fn quoted(text: &str) -> String {
    let mut shown: String = printable(text).take(40).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}

/// The characters of `text`, with each control character replaced.
pub fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        '\t' => ' ',
        c if c.is_control() => '\u{fffd}',
        c => c,
    })
}

/// A number in full up to 40 digits, and by its ends beyond that.
pub fn brief(number: &Int) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=40 => digits,
        length => format!("{}…{} ({length} digits)", &digits[..8], &digits[length - 8..]),
    }
}

/// Heap sizes separated by spaces, cut short if there are many.
pub fn brief_list(numbers: &[Int]) -> String {
    let shown: Vec<String> = numbers.iter().take(24).map(brief).collect();
    let room = if shown.iter().any(|number| number.len() > 8) { 6 } else { 24 };
    match numbers.len() {
        0 => "no heaps".into(),
        count if count <= room => shown.join(" "),
        count => format!("{} … ({count} heaps)", shown[..room / 3].join(" ")),
    }
}

/// "1 heap", "2 heaps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The known name that `typed` most likely meant.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let tolerance = typed.chars().count().div_ceil(3);
    let distance = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (distance(name), name.len().abs_diff(typed.len()), name))
        .filter(|&(distance, ..)| distance <= tolerance)
        .min_by_key(|&(distance, length_difference, _)| (distance, length_difference))
        .map(|(.., name)| name)
}

/// The game has no `kind` (a token, say) with this name.
pub fn unknown_name<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<String> = known.map(|name| format!("`{name}`")).collect();
    let help =
        if known.is_empty() { "it has none".into() } else { format!("it has {}", listed(&known)) };
    Error::bad_input(format!("the game has no {kind} {}", quoted(name))).with_help(help)
}

/// As in "sieving: 40%" or "searching: 8192 positions". The wording may change.
impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { task, done, total } = *self;
        if let Some(total) = total {
            return write!(f, "{task}: {:.0}%", done as f64 * 100.0 / total.max(1) as f64);
        }
        match task {
            "working" => write!(f, "{task}: {}", crate::budget::steps_in_words(done as f64)),
            "searching" => write!(f, "{task}: {done} positions"),
            "Grundy values" => write!(f, "{task}: {done} heaps"),
            "strips" => write!(f, "{task}: {done} rows"),
            "looking for a formula" => write!(f, "{task}: {done} examples"),
            "looking for a pattern" | "finding the quotient" => {
                write!(f, "{task}: heaps up to {done}")
            }
            "checking small positions" => write!(f, "{task}: up to {done} stones"),
            // A number without its unit would say nothing.
            _ => f.write_str(task),
        }
    }
}
