//! A result, whose words and pictures are worked out when Python asks for them.

use bouton_front::code::Language;
use bouton_front::compare::Compared;
use bouton_front::discover::{Discovered, Drawing};
use bouton_front::explanation::Part;
use bouton_front::picture::ImageFormat;
use bouton_front::prove::Decided;
use bouton_front::quotient::FoundQuotient;
use bouton_front::solve::Solved;
use bouton_front::{Kind, Refusal, Report as _};
use pyo3::prelude::*;

use crate::convert::{field, fields, naturals, serialized};
use crate::errors::{Error, InputError, KEYWORDS};
use crate::game::Game;

#[allow(clippy::large_enum_variant, reason = "each is in a Python object of its own")]
pub enum Found {
    Solved(Solved),
    Decided(Decided),
    Compared(Compared),
    Discovered(Discovered),
    Quotient(FoundQuotient),
}

/// Evaluates the same expression for each kind of report.
macro_rules! for_any {
    ($found:expr, $report:ident => $body:expr) => {
        match $found {
            Found::Solved($report) => $body,
            Found::Decided($report) => $body,
            Found::Compared($report) => $body,
            Found::Discovered($report) => $body,
            Found::Quotient($report) => $body,
        }
    };
}

#[pyclass(frozen, module = "bouton._native")]
pub struct Report {
    game: Game,
    found: Found,
}

impl Report {
    pub fn new(game: Game, found: Found) -> Self {
        Self { game, found }
    }
}

fn wrong_kind() -> PyErr {
    Error::new_err("this kind of result has no such part")
}

#[pymethods]
impl Report {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        field(
            py,
            self.game.run(py, |_| Ok(for_any!(&self.found, it => serialized(&it.fields()))))??,
        )
    }

    /// The words as plain text, and as lines of spans.
    fn text<'py>(&self, py: Python<'py>) -> PyResult<(String, Bound<'py, PyAny>)> {
        let text = self.game.run(py, |_| Ok(for_any!(&self.found, it => it.text())))?;
        let text = text.without_flags().with_options(&KEYWORDS);
        Ok((text.painted(|_, words| words.into()), fields(py, &text.lines)?))
    }

    /// The reasoning as plain text, and as its parts.
    fn explanation<'py>(&self, py: Python<'py>) -> PyResult<(String, Bound<'py, PyAny>)> {
        let Found::Solved(solved) = &self.found else { return Err(wrong_kind()) };
        let explanation = self.game.run(py, |_| Ok(solved.explain()))?;
        Ok((explanation.to_string(), fields(py, &Part::all_of(&explanation))?))
    }

    /// The values of one heap, or else the automaton; `None` if there is neither, or it is too large.
    fn svg(&self, py: Python) -> PyResult<Option<String>> {
        let Found::Discovered(discovered) = &self.found else { return Err(wrong_kind()) };
        self.game.run(py, |_| {
            let mut file = Vec::new();
            match discovered.draw(Drawing::Plot(ImageFormat::Svg), &mut file) {
                Ok(()) => Ok(Some(String::from_utf8_lossy(&file).into())),
                Err(refusal) if refusal.kind == Kind::Limit => Ok(None),
                Err(refusal) => Err(refusal),
            }
        })
    }

    /// A position and its shadow: as plain text, and as fields.
    fn beside<'py>(&self, heaps: &Bound<'py, PyAny>) -> PyResult<(String, Bound<'py, PyAny>)> {
        let Found::Compared(compared) = &self.found else { return Err(wrong_kind()) };
        let (py, heaps) = (heaps.py(), naturals(heaps)?);
        let beside = self.game.run(py, |limits| compared.beside(heaps, limits))?;
        Ok((beside.text.painted(|_, words| words.into()), fields(py, &beside)?))
    }

    fn mona(&self, py: Python) -> PyResult<String> {
        self.game.run(py, |limits| match &self.found {
            Found::Decided(decided) => Ok(decided.verdict.to_mona(limits)?),
            Found::Compared(compared) => Ok(compared.verdict.to_mona()?),
            Found::Discovered(discovered) => discovered.to_mona()?.ok_or_else(|| {
                Refusal::no_answer("no automaton was proved")
                    .with_help("`discover(automaton=True)` looks for one in place of a period")
            }),
            Found::Solved(_) | Found::Quotient(_) => {
                Err(Refusal::new(Kind::Internal, "this is no proof"))
            }
        })
    }

    fn lean(&self, py: Python) -> PyResult<String> {
        self.game.run(py, |limits| match &self.found {
            Found::Decided(decided) => Ok(decided.verdict.to_lean(limits)?),
            Found::Compared(compared) => Ok(compared.verdict.to_lean(limits)?),
            Found::Discovered(discovered) => Ok(discovered.to_lean()?),
            Found::Solved(_) | Found::Quotient(_) => {
                Err(Refusal::new(Kind::Internal, "this is no proof"))
            }
        })
    }

    fn code(&self, py: Python, language: &str) -> PyResult<String> {
        let Found::Discovered(discovered) = &self.found else { return Err(wrong_kind()) };
        let language: Language = serde_json::from_value(language.into())
            .map_err(|error| InputError::new_err(format!("language: {error}")))?;
        self.game.run(py, |_| discovered.code(language))
    }
}
