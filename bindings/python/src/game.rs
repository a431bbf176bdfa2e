//! A game with its limits, and the questions about it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use bouton::{Cancel, Limits, Position, Solvers};
use bouton_command::machine::MEMORY;
use bouton_front::compare::CompareRequest;
use bouton_front::discover::DiscoverRequest;
use bouton_front::json::{Object, field};
use bouton_front::picture::ImageFormat;
use bouton_front::prove::ProveRequest;
use bouton_front::quotient::QuotientRequest;
use bouton_front::solve::{SolveRequest, next_fields};
use bouton_front::table::{Format, Rows, TableRequest};
use bouton_front::{Refusal, Result, bytes, number, steps};
use numpy::{PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{fields, natural, naturals, request};
use crate::errors::InputError;
use crate::report::{Found, Report};
use crate::{arrays, watch};

/// Finding the number of cores reads files, which takes longer than a small question.
static DEFAULT_LIMITS: LazyLock<Limits> = LazyLock::new(|| {
    let limits = Limits::default().with_progress(watch::report);
    let memory = limits.memory().min(*MEMORY);
    limits.with_memory(memory)
});

#[pyclass(frozen, module = "bouton._native")]
#[derive(Clone)]
pub struct Game {
    game: bouton::Game,
    limits: Limits,
    shows_progress: bool,
    /// Shared by games with the same limits. A question takes them out, so that none has to wait.
    kept: Arc<Mutex<Option<(Solvers, Cancel)>>>,
}

impl Game {
    /// Runs work within the limits.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Limits) -> Result<T> + Send,
    ) -> PyResult<T> {
        let cancel = Cancel::default();
        let limits = self.limits.clone().with_cancel(cancel.clone());
        watch::run(py, &cancel, self.shows_progress, self.game.name(), || work(&limits))
    }

    /// Runs work on the table that the keywords describe.
    fn with_rows<T: Send>(
        &self,
        keywords: &Bound<PyDict>,
        work: impl FnOnce(Rows) -> Result<T> + Send,
    ) -> PyResult<T> {
        let request: TableRequest = request(keywords)?;
        self.run(keywords.py(), |limits| work(request.rows(&self.game, limits)?))
    }

    fn kept(&self) -> MutexGuard<'_, Option<(Solvers, Cancel)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn solve_parts(
        &self,
        py: Python,
        parts: Vec<(&bouton::Game, Vec<bouton::Natural>)>,
        request: SolveRequest,
    ) -> PyResult<Report> {
        let (solvers, cancel) = self.kept().take().unwrap_or_else(|| {
            let cancel = Cancel::default();
            (Solvers::new(self.limits.clone().with_cancel(cancel.clone())), cancel)
        });
        let mut solvers = solvers.with_max_moves(request.moves as usize);
        let solved = watch::run(py, &cancel, self.shows_progress, self.game.name(), || {
            let parts = parts.into_iter().map(|(game, heaps)| game.position(heaps));
            let parts = parts.collect::<bouton::Result<Vec<Position>>>()?;
            let solved = request.solve(&parts, &mut solvers);
            if !cancel.is_cancelled() {
                *self.kept() = Some((solvers, cancel.clone()));
            }
            Ok(solved?)
        })?;
        Ok(Report::new(self.clone(), Found::Solved(solved)))
    }
}

#[pymethods]
impl Game {
    /// A built-in game, or these rules under this name, or else under their title.
    #[new]
    fn new(py: Python, name: Option<&str>, rules: Option<&str>) -> PyResult<Self> {
        let given = name.unwrap_or("your rules");
        let game = watch::run(py, &Cancel::default(), false, given, || match rules {
            Some(rules) => Ok(bouton::Game::from_rules(rules)?.with_name(given)),
            None => Ok(bouton::Game::named(given)?),
        })?;
        let game = if name.is_some() { game } else { game.with_name(&game.title()) };
        let limits = DEFAULT_LIMITS.clone();
        Ok(Self { game, limits, shows_progress: true, kept: Arc::default() })
    }

    fn with_rules(
        &self,
        py: Python,
        misere: bool,
        set: HashMap<String, i128>,
        lists: HashMap<String, Vec<i128>>,
        state: HashMap<String, Bound<PyAny>>,
        token: HashMap<String, Vec<u64>>,
    ) -> PyResult<Self> {
        let state = state.iter().map(|(name, value)| Ok((name, natural(value)?)));
        let state = state.collect::<PyResult<Vec<_>>>()?;
        let game = self.run(py, |_| {
            let game = if misere { self.game.with_misere() } else { self.game.clone() };
            let game =
                set.iter().try_fold(game, |it, (name, value)| it.with_param(name, *value))?;
            let game =
                lists.iter().try_fold(game, |it, (name, items)| it.with_list(name, items))?;
            let game = state.into_iter().try_fold(game, |it, (name, n)| it.with_state(name, n))?;
            Ok(token.iter().try_fold(game, |it, (name, uses)| it.with_token(name, uses))?)
        })?;
        Ok(Self { game, ..self.clone() })
    }

    /// Each is written as the command's flag takes it.
    fn with_limit(&self, name: &str, value: &str) -> PyResult<Self> {
        let limits = self.limits.clone();
        let limits = match name {
            "memory" => {
                bytes(value).map(|it| limits.with_memory(it.min(*MEMORY))).map_err(Into::into)
            }
            "work" => steps(value).map(|it| limits.with_work(it)).map_err(Into::into),
            "threads" => number(value).map(|it| limits.with_threads(it)),
            "digits" => value.parse().map(|it| limits.with_digits(it)).map_err(|it| it.to_string()),
            _ => Err("there is no such limit".into()),
        };
        let limits =
            limits.map_err(|why| InputError::new_err(format!("{name}={value:.60}: {why}")))?;
        Ok(Self { limits, kept: Arc::default(), ..self.clone() })
    }

    fn with_progress(&self, shows_progress: bool) -> Self {
        Self { shows_progress, ..self.clone() }
    }

    #[getter]
    fn name(&self) -> &str {
        self.game.name()
    }

    #[getter]
    fn title(&self) -> String {
        self.game.title()
    }

    #[getter]
    fn rules(&self) -> &str {
        self.game.rules()
    }

    fn solve(&self, heaps: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<Report> {
        let asked = if keywords.is_empty() { SolveRequest::default() } else { request(keywords)? };
        self.solve_parts(heaps.py(), vec![(&self.game, naturals(heaps)?)], asked)
    }

    /// Within this game's limits.
    fn solve_sum(
        &self,
        parts: Vec<(Bound<Game>, Bound<PyAny>)>,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Report> {
        let parts = parts.iter().map(|(game, heaps)| Ok((&game.get().game, naturals(heaps)?)));
        self.solve_parts(keywords.py(), parts.collect::<PyResult<_>>()?, request(keywords)?)
    }

    fn moves<'py>(&self, heaps: &Bound<'py, PyAny>, at_most: usize) -> PyResult<Bound<'py, PyAny>> {
        let (py, heaps) = (heaps.py(), naturals(heaps)?);
        let moves = self.run(py, |limits| {
            let position = self.game.position(heaps)?;
            let moves = position.moves(at_most.saturating_add(1), limits)?;
            if moves.len() > at_most {
                let message = format!("the position has more than {at_most} moves");
                return Err(Refusal::no_answer(message).with_help("raise `at_most`"));
            }
            let described = moves.iter().map(|found| {
                field("text", found.to_string()).and(next_fields(&position, Some(found)))
            });
            Ok(Vec::from_iter(described))
        })?;
        fields(py, &moves)
    }

    fn prove(&self, keywords: &Bound<PyDict>) -> PyResult<Report> {
        let request: ProveRequest = request(keywords)?;
        let decided = self.run(keywords.py(), |limits| request.prove(&self.game, limits))?;
        Ok(Report::new(self.clone(), Found::Decided(decided)))
    }

    /// Within this game's limits.
    fn compare(&self, other: &Game, keywords: &Bound<PyDict>) -> PyResult<Report> {
        let request: CompareRequest = request(keywords)?;
        let compare = |limits: &Limits| request.compare(&self.game, &other.game, limits);
        Ok(Report::new(self.clone(), Found::Compared(self.run(keywords.py(), compare)?)))
    }

    fn discover(&self, keywords: &Bound<PyDict>) -> PyResult<Report> {
        let request: DiscoverRequest = request(keywords)?;
        let discovered = self.run(keywords.py(), |limits| request.discover(&self.game, limits))?;
        Ok(Report::new(self.clone(), Found::Discovered(discovered)))
    }

    fn quotient(&self, keywords: &Bound<PyDict>) -> PyResult<Report> {
        let request: QuotientRequest = request(keywords)?;
        let quotient = self.run(keywords.py(), |limits| request.find(&self.game, limits))?;
        Ok(Report::new(self.clone(), Found::Quotient(quotient)))
    }

    /// Checks a table's keywords, and names its heaps.
    fn heap_names(&self, keywords: &Bound<PyDict>) -> PyResult<Vec<String>> {
        self.with_rows(keywords, |rows| Ok(rows.heap_names()))
    }

    /// The sum of the expression, or else the count, in decimal.
    fn total(&self, expression: Option<&str>, keywords: &Bound<PyDict>) -> PyResult<String> {
        self.with_rows(keywords, |rows| Ok(rows.total(expression)?.total))
    }

    fn lost<'py>(&self, keywords: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        // Without this, the `numpy` crate would panic where NumPy is missing.
        keywords.py().import("numpy")?;
        let lost = self.with_rows(keywords, |rows| arrays::lost(&rows, &self.limits))?;
        Ok(PyArrayDyn::from_owned_array(keywords.py(), lost))
    }

    fn grundy<'py>(&self, keywords: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        let shape = self.with_rows(keywords, |rows| arrays::shape(&rows, &self.limits))?;
        // NumPy asks the system for large pages, which fill much faster.
        let array = keywords.py().import("numpy")?.call_method1("empty", (&shape, "int64"))?;
        let array = array.cast_into::<PyArrayDyn<i64>>()?;
        let mut borrowed = array.readwrite();
        let cells = borrowed.as_slice_mut()?;
        self.with_rows(keywords, |rows| arrays::fill(cells, shape[0], &rows))?;
        drop(borrowed);
        Ok(array)
    }

    fn picture(&self, format: &str, keywords: &Bound<PyDict>) -> PyResult<Vec<u8>> {
        let unknown = || InputError::new_err("a picture is \"png\" or \"svg\"");
        let (format, mut file) = (ImageFormat::of(format).ok_or_else(unknown)?, Vec::new());
        self.with_rows(keywords, |rows| rows.write(Format::Image(format), &mut file))?;
        Ok(file)
    }
}
