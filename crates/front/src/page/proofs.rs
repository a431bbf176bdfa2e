//! Testing a formula, and finding one. The page gets the command's words.

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{About, GameSpec, PositionSpec, check_heap_count, most_heaps, within_digits};
use crate::code::Language;
use crate::compare::{BesideFields, CompareRequest};
use crate::discover::DiscoverRequest;
use crate::prove::ProveRequest;
use crate::quotient::QuotientRequest;
use crate::text::Line;
use crate::{Kind, Report, Result, Scope, Source, Status};
use bouton_rules::Game;

const MAX_HEAPS: usize = 8;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    status: Status,
    lines: Vec<Line>,
    /// A counterexample, to play.
    position: Option<PositionSpec>,
    programs: Vec<Program>,
    /// That of a comparison, unless none was found.
    map: Option<String>,
}

/// A request about two games.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pair {
    game: GameSpec,
    other: GameSpec,
    comparison: CompareRequest,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Shadowed {
    pair: Pair,
    /// As they were typed.
    heaps: String,
}

/// The result as source code.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Program {
    /// As people write it: "C++".
    language: &'static str,
    source: String,
}

impl Finding {
    fn of(report: &impl Report, status: Status) -> Self {
        let lines = report.text().without_flags().lines;
        Self { status, lines, position: None, programs: vec![], map: None }
    }
}

/// The page shows a game by its title, and never by the name that a command would take.
fn titled(spec: &GameSpec) -> Result<Game> {
    let game = spec.game()?;
    Ok(game.with_name(&game.title()))
}

fn check(scope: &Scope) -> Result<()> {
    check_heap_count(scope.heaps.unwrap_or(0), MAX_HEAPS)
}

pub fn prove(asked: About<ProveRequest>, context: &mut Context) -> Result<Finding> {
    check(&asked.request.scope)?;
    // With a parameter left open, a counterexample belongs to another game than the page's.
    let is_playable = asked.request.scope.every.is_empty();
    let decided = asked.request.prove(&titled(&asked.game)?, context.limits)?;
    let wrong = decided.verdict.counterexample().filter(|_| is_playable);
    let position = wrong.map(|wrong| PositionSpec::of(wrong.position()));
    Ok(Finding { position, ..Finding::of(&decided, decided.status()) })
}

pub fn discover(asked: About<DiscoverRequest>, context: &mut Context) -> Result<Finding> {
    check(&asked.request.scope)?;
    let found = asked.request.discover(&titled(&asked.game)?, context.limits)?;
    let mut finding = Finding::of(&found, found.status());
    for (language, name) in [(Language::Cpp, "C++"), (Language::Python, "Python")] {
        match found.code(language) {
            Ok(source) => finding.programs.push(Program { language: name, source }),
            Err(refusal) if refusal.kind == Kind::Limit => {}
            Err(refusal) => return Err(refusal),
        }
    }
    Ok(finding)
}

pub fn quotient(asked: About<QuotientRequest>, context: &mut Context) -> Result<Finding> {
    let found = asked.request.find(&titled(&asked.game)?, context.limits)?;
    Ok(Finding::of(&found, found.status()))
}

pub fn compare(Pair { game, other, comparison }: Pair, context: &mut Context) -> Result<Finding> {
    check(&comparison.scope)?;
    let is_playable = comparison.scope.every.is_empty();
    let compared = comparison.compare(&titled(&game)?, &other_game(&other)?, context.limits)?;
    let wrong = compared.verdict.counterexample().filter(|_| is_playable);
    let position = wrong.map(|wrong| PositionSpec::of(wrong.position()));
    let map = compared.map().map(String::from);
    Ok(Finding { position, map, ..Finding::of(&compared, compared.status()) })
}

pub fn prove_in_lean(asked: About<ProveRequest>, context: &mut Context) -> Result<usize> {
    check(&asked.request.scope)?;
    let decided = asked.request.prove(&titled(&asked.game)?, context.limits)?;
    Ok(download(decided.verdict.to_lean(context.limits)?, context))
}

pub fn discover_in_lean(asked: About<DiscoverRequest>, context: &mut Context) -> Result<usize> {
    check(&asked.request.scope)?;
    let request = DiscoverRequest { automaton: true, ..asked.request };
    let found = request.discover(&titled(&asked.game)?, context.limits)?;
    Ok(download(found.to_lean()?, context))
}

pub fn compare_in_lean(pair: Pair, context: &mut Context) -> Result<usize> {
    check(&pair.comparison.scope)?;
    let (game, other) = (titled(&pair.game)?, other_game(&pair.other)?);
    let compared = pair.comparison.compare(&game, &other, context.limits)?;
    Ok(download(compared.verdict.to_lean(context.limits)?, context))
}

fn download(text: String, context: &mut Context) -> usize {
    context.file = text.into_bytes();
    context.file.len()
}

pub fn beside(Shadowed { pair, heaps }: Shadowed, context: &mut Context) -> Result<BesideFields> {
    let game = titled(&pair.game)?;
    let heaps = bouton_solver::input::heaps(&heaps, pair.comparison.scope.heaps)?;
    check_heap_count(heaps.len(), most_heaps(&game))?;
    let position =
        game.position(heaps.into_iter().map(within_digits).collect::<Result<Vec<_>>>()?)?;
    Ok(pair.comparison.beside(&position, &other_game(&pair.other)?, context.limits)?.fields())
}

fn other_game(spec: &GameSpec) -> Result<Game> {
    titled(spec).map_err(|mut refusal| {
        refusal.place.iter_mut().for_each(|place| place.text = Source::Other);
        refusal
    })
}
