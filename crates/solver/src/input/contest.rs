//! Notices a contest's input that is being read as one position a line.

use bouton_rules::number::Int;
use bouton_rules::{Position, Warning};

/// The usual layouts, each with whether it has a line for the number of tests, and whether each
/// test has its number of heaps on a line of its own.
const LAYOUTS: [(&str, bool, bool); 4] = [
    ("tests n heaps[n]", true, false),
    ("tests n heaps[n]", true, true),
    ("n heaps[n]", false, false),
    ("n heaps[n]", false, true),
];
/// With fewer heaps in all, as in the one row `2 3 5`, a fit is likely to be chance.
const MIN_EVIDENCE: usize = 3;

#[derive(Default)]
pub(super) struct Resemblance {
    rows: usize,
    /// The last row, if it was a single number.
    announced: Option<Int>,
    /// For each layout: whether it is ruled out, and how many heaps it has counted rightly.
    fits: [(bool, usize); LAYOUTS.len()],
}

impl Resemblance {
    pub fn note(&mut self, position: &Position) {
        let heaps = &position.heaps;
        for (&(_, tests, own_line), (failed, counted)) in LAYOUTS.iter().zip(&mut self.fits) {
            let (fits, count) = match self.rows.checked_sub(tests.into()) {
                None => (heaps.len() == 1, 0),
                Some(row) if own_line && row % 2 == 0 => (heaps.len() == 1, 0),
                Some(_) if own_line => (self.announced == Some(heaps.len().into()), heaps.len()),
                Some(_) => (heaps[0] == (heaps.len() - 1).into(), heaps.len() - 1),
            };
            (*failed, *counted) = (*failed || !fits, *counted + count);
        }
        self.announced = (heaps.len() == 1).then(|| heaps[0].clone());
        self.rows += 1;
    }

    pub fn warning(&self) -> Option<Warning> {
        let fitting = |&(failed, counted): &(bool, usize)| !failed && counted >= MIN_EVIDENCE;
        let (layout, _, own_line) = LAYOUTS[self.fits.iter().position(fitting)?];
        let pattern = match own_line {
            true => "every other row is the count of the numbers in the next",
            false => "every row's first number is the count of the rest",
        };
        let message = format!("{pattern}, as in a contest's input, but it was read as a heap");
        Some(
            Warning::new(message).with_help(format!("if it is a count, add `--read \"{layout}\"`")),
        )
    }
}
