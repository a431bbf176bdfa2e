//! Tells titles and headers from damaged positions.

use super::cells::{cells_of, delimiter};
use super::columns::is_beside_heaps;
use super::list::items;

/// What programs write for a missing number.
const MISSING: [&str; 7] = ["inf", "na", "nan", "n/a", "<na>", "null", "none"];

pub(super) fn is_number(word: &str) -> bool {
    word.trim_start_matches('−').parse::<f64>().is_ok()
        && word.contains(|c: char| c.is_ascii_digit())
}

/// A line such as `|---|---|`, drawn around a table.
pub(super) fn is_ruling(line: &str) -> bool {
    line.len() > 2 && line.chars().all(|c| "-=_*|:+ ".contains(c))
}

/// Whether a line before the first position is text. In doubt it is not, and so gets an error.
pub(super) fn is_heading(line: &str) -> bool {
    let is_missing = |word: &str| MISSING.iter().any(|it| it.eq_ignore_ascii_case(word));
    if !line.contains(char::is_alphabetic) || items(line).all(|item| is_missing(item.word)) {
        return false;
    }
    let numeric: Vec<bool> = items(line).map(|item| is_number(item.word)).collect();
    let starts_like_number = items(line).next().is_some_and(|item| {
        // readr calls a column without a name `...1`.
        item.word != "#"
            && !item.word.starts_with("...")
            && item.word.starts_with(|c: char| c.is_numeric() || "-+.#".contains(c))
    });
    let in_a_row = numeric.windows(2).any(|pair| pair[0] && pair[1]);
    let words = numeric.iter().filter(|&&number| !number).count();
    let wordy =
        !numeric.contains(&true) || line.chars().filter(|c| c.is_alphabetic()).count() > 2 * words;
    let has_number_cell = || cells_of(line).iter().any(|cell| is_number(cell));
    wordy && !starts_like_number && !in_a_row && (delimiter(line) == ' ' || !has_number_cell())
}

/// Whether a line numbers its columns after one for the rows' names, as pandas' `,0,1` does.
pub(super) fn numbers_its_columns(line: &str) -> bool {
    if line.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let cells = cells_of(line);
    let Some((corner, rest)) = cells.split_first().filter(|_| cells.len() > 1) else {
        return false;
    };
    let count_from = |first: usize| (first..).zip(rest).all(|(n, cell)| *cell == n.to_string());
    // After a tab, `0 1` may as well be an indented position.
    let may_be_indented = line.starts_with('\t') && !count_from(0);
    is_beside_heaps(corner) && (count_from(0) || count_from(1)) && !may_be_indented
}
