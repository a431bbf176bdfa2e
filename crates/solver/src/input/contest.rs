//! Notices a judge's input that is about to be read as one position a line.

use bouton_rules::number::written::is_digits;
use bouton_rules::{Error, Game};

/// With fewer heaps in all, as in the one row `2 3 5`, a fit is likely to be chance.
const MIN_EVIDENCE: usize = 3;

/// How a judge writes one test.
#[derive(Clone, Copy)]
enum Test {
    /// The number of heaps, and the heaps on the same line.
    Counted,
    /// The number of heaps and so many parameters, and the heaps on the next line.
    CountedAbove(usize),
    /// One line of heaps, as many in each test.
    Even,
}

/// A usual layout that the rows so far follow.
struct Fit {
    counts_tests: bool,
    test: Test,
    /// The number of heaps that the next line of heaps must have.
    expected: usize,
    heaps: usize,
}

impl Fit {
    /// Takes in a row, whose index leaves out any line for the number of tests.
    fn goes_on(&mut self, row: usize, first: usize, width: usize, tests: usize) -> bool {
        let (fits, heaps) = match self.test {
            Test::Counted => (first == width - 1, width - 1),
            Test::CountedAbove(params) if row.is_multiple_of(2) => {
                self.expected = first;
                (width == 1 + params, 0)
            }
            Test::CountedAbove(_) => (width == self.expected, width),
            Test::Even => {
                let before = std::mem::replace(&mut self.expected, width);
                (row < tests && tests > 1 && width > 1 && (row == 0 || width == before), width)
            }
        };
        self.heaps += heaps;
        fits
    }
}

pub(super) struct Resemblance {
    fits: Vec<Fit>,
    params: Vec<String>,
    rows: usize,
    /// The first number of all.
    tests: usize,
}

impl Resemblance {
    pub fn new(game: &Game) -> Self {
        let params = Vec::from_iter(game.params().into_iter().map(|(name, _)| name.to_owned()));
        let counted = [Test::Counted, Test::CountedAbove(0), Test::CountedAbove(params.len())];
        let layouts = [true, false].into_iter().flat_map(|tests| counted.map(|it| (tests, it)));
        let fits = layouts
            .chain([(true, Test::Even)])
            // Where the game fixes the number of heaps, a count is an error by itself.
            .filter(|_| game.heap_count().is_none())
            .map(|(counts_tests, test)| Fit { counts_tests, test, expected: 0, heaps: 0 });
        Self { fits: fits.collect(), params, rows: 0, tests: 0 }
    }

    /// Whether the rows so far could start a judge's input.
    pub fn is_possible(&self) -> bool {
        !self.fits.is_empty()
    }

    pub fn rule_out(&mut self) {
        self.fits.clear();
    }

    pub fn note(&mut self, row: &str) {
        let words = || row.split_whitespace();
        // A judge writes nothing but digits and white space.
        if !self.is_possible() || !words().all(is_digits) {
            return self.rule_out();
        }
        let first = words().next().and_then(|word| word.parse().ok()).unwrap_or(usize::MAX);
        let width = words().count();
        if self.rows == 0 {
            self.tests = first;
        }
        self.fits.retain_mut(|fit| match self.rows.checked_sub(fit.counts_tests.into()) {
            Some(row) => fit.goes_on(row, first, width, self.tests),
            None => width == 1,
        });
        self.rows += 1;
    }

    /// The refusal, if the rows so far are too like a judge's input to be answered.
    pub fn refusal(&self) -> Option<Error> {
        let is_complete =
            |fit: &Fit| !matches!(fit.test, Test::Even) || self.rows - 1 == self.tests;
        let fit = self.fits.iter().find(|fit| fit.heaps >= MIN_EVIDENCE && is_complete(fit))?;
        let (pattern, test) = match fit.test {
            Test::Counted => ("each row's first number counts the rest", "n heaps[n]".into()),
            Test::CountedAbove(params) => {
                let names: String = self.params[..params].iter().flat_map(|it| [it, " "]).collect();
                ("every other row counts the numbers in the next", format!("n {names}heaps[n]"))
            }
            Test::Even => ("the first row counts the others", format!("heaps[{}]", fit.expected)),
        };
        let layout = if fit.counts_tests { format!("tests {test}") } else { test };
        let error = Error::bad_input(format!("{pattern}, so this could be a judge's input"))
            .with_help("if every number is a heap, put one row in brackets, as in `[3 5 8]`");
        Some(error.with_advice("to read it as a judge's, give its layout", "read", layout))
    }
}
