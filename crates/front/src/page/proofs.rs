//! Testing a formula, and finding one. The page gets the command's words.

use serde::Serialize;

use super::Context;
use super::subject::{About, GameSpec, PositionSpec, check_heap_count};
use crate::code::Language;
use crate::discover::DiscoverRequest;
use crate::prove::ProveRequest;
use crate::quotient::QuotientRequest;
use crate::text::Line;
use crate::{Kind, Report, Result, Scope, Status};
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
        Self { status, lines, position: None, programs: vec![] }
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
    let wrong = decided.counterexample().filter(|_| is_playable);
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
