//! Testing a formula, and finding one. The page gets the command's words.

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{About, GameSpec, PositionSpec, check_heap_count, typed_position};
use crate::code::Language;
use crate::compare::{Beside, CompareRequest};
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

/// The game of a question with this scope, unless that is too wide for the page.
fn within(scope: &Scope, spec: &GameSpec) -> Result<Game> {
    check_heap_count(scope.heaps.unwrap_or(0), MAX_HEAPS)?;
    titled(spec)
}

pub fn prove(asked: About<ProveRequest>, context: &mut Context) -> Result<Finding> {
    let game = within(&asked.request.scope, &asked.game)?;
    // With a parameter left open, a counterexample belongs to another game than the page's.
    let is_playable = asked.request.scope.every.is_empty();
    let decided = asked.request.prove(&game, context.limits)?;
    let wrong = decided.verdict.counterexample().filter(|_| is_playable);
    let position = wrong.map(|wrong| PositionSpec::of(wrong.position()));
    Ok(Finding { position, ..Finding::of(&decided, decided.status()) })
}

pub fn discover(asked: About<DiscoverRequest>, context: &mut Context) -> Result<Finding> {
    let game = within(&asked.request.scope, &asked.game)?;
    let found = asked.request.discover(&game, context.limits)?;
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
    let game = within(&comparison.scope, &game)?;
    let is_playable = comparison.scope.every.is_empty();
    let compared = comparison.compare(&game, &other_game(&other)?, context.limits)?;
    let wrong = compared.verdict.counterexample().filter(|_| is_playable);
    let position = wrong.map(|wrong| PositionSpec::of(wrong.position()));
    let map = compared.map().map(String::from);
    Ok(Finding { position, map, ..Finding::of(&compared, compared.status()) })
}

pub fn prove_in_lean(asked: About<ProveRequest>, context: &mut Context) -> Result<usize> {
    let game = within(&asked.request.scope, &asked.game)?;
    let decided = asked.request.prove(&game, context.limits)?;
    Ok(context.download(decided.verdict.to_lean(context.limits)?))
}

pub fn discover_in_lean(asked: About<DiscoverRequest>, context: &mut Context) -> Result<usize> {
    let game = within(&asked.request.scope, &asked.game)?;
    let request = DiscoverRequest { automaton: true, ..asked.request };
    let found = request.discover(&game, context.limits)?;
    Ok(context.download(found.to_lean()?))
}

pub fn compare_in_lean(pair: Pair, context: &mut Context) -> Result<usize> {
    let (game, other) = (within(&pair.comparison.scope, &pair.game)?, other_game(&pair.other)?);
    let compared = pair.comparison.compare(&game, &other, context.limits)?;
    Ok(context.download(compared.verdict.to_lean(context.limits)?))
}

pub fn beside(Shadowed { pair, heaps }: Shadowed, context: &mut Context) -> Result<Beside> {
    let position = typed_position(&titled(&pair.game)?, &heaps, pair.comparison.scope.heaps)?;
    pair.comparison.beside(&position, &other_game(&pair.other)?, context.limits)
}

fn other_game(spec: &GameSpec) -> Result<Game> {
    titled(spec).map_err(|mut refusal| {
        refusal.place.iter_mut().for_each(|place| place.text = Source::Other);
        refusal
    })
}
