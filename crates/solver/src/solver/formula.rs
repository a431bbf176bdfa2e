//! Answers for a large parameter, from a formula that is fitted to small ones and proved for all.

use std::sync::{Mutex, PoisonError};

use bouton_engines::plan::effort;
use bouton_finders::fit::Family;
use bouton_finders::proof::{Statement, Verdict};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Basis, Finding, Question};
use bouton_rules::game::stated_value;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::term::Slots;
use bouton_rules::words::listed;
use bouton_rules::{ErrorKind, Game, Position, Result};

/// A parameter from this on is taken to be any large number.
const LARGE: u64 = 64;
/// Formulas are fitted to tables, which soon grow too large.
const MAX_HEAPS: usize = 4;

/// What a formula is about, besides the rules.
#[derive(Clone, PartialEq)]
struct Subject {
    open: Vec<String>,
    settled: Vec<(String, String)>,
    heaps: usize,
    is_misere: bool,
    values: bool,
}

/// For one rule text, since a contest changes the parameters from test to test: each claim that was
/// proved, or else the work that did not find one.
#[derive(Default)]
struct Known(Mutex<Vec<(Subject, Result<Expr, u64>)>>);

/// The largest parameter, if a formula might serve the position; otherwise 0.
pub(super) fn largest_param(position: &Position) -> u64 {
    let (game, heaps) = (&position.game, position.heaps.len());
    let is_plain = !game.setup.rules.splits() && game.setup.rules.lists.is_empty();
    let suits = heaps <= MAX_HEAPS && position.extras.is_empty() && is_plain;
    large_params(game).map(|it| it.1).max().filter(|_| suits).unwrap_or(0)
}

fn large_params(game: &Game) -> impl Iterator<Item = (&str, u64)> {
    let size = |value: &str| {
        value.bytes().all(|it| it.is_ascii_digit()).then(|| value.parse().unwrap_or(u64::MAX))
    };
    let params = game.params().into_iter();
    params.filter_map(move |(name, value)| Some((name, size(&value).filter(|&it| it >= LARGE)?)))
}

fn subject(question: &Question) -> Subject {
    let game = &question.position.game;
    let open: Vec<&str> = large_params(game).map(|it| it.0).collect();
    let settled = game.settled_params(&open).into_iter();
    Subject {
        settled: settled.map(|(name, value)| (name.into(), value)).collect(),
        open: open.into_iter().map(String::from).collect(),
        heaps: question.position.heaps.len(),
        is_misere: game.is_misere(),
        values: question.target.is_some(),
    }
}

fn with_known<T>(
    game: &Game,
    read: impl FnOnce(&mut Vec<(Subject, Result<Expr, u64>)>) -> T,
) -> Result<T> {
    let known = game.setup.remember_for_all_params(|| Ok(Known::default()))?;
    Ok(read(&mut known.0.lock().unwrap_or_else(PoisonError::into_inner)))
}

pub(super) fn is_known(question: &Question) -> bool {
    let is_proved = |known: &mut Vec<_>| {
        known
            .iter()
            .any(|(it, claim): &(_, Result<_, _>)| claim.is_ok() && *it == subject(question))
    };
    with_known(&question.position.game, is_proved).unwrap_or(false)
}

pub(super) fn solve(question: &Question, budget: &Budget) -> Result<Option<Finding>> {
    let (position, subject, work) = (question.position, subject(question), budget.work_left());
    let game = &position.game;
    let last = |known: &mut Vec<(Subject, _)>| known.iter().rfind(|it| it.0 == subject).cloned();
    let claim = match with_known(game, last)? {
        _ if largest_param(position) == 0 => return Ok(None),
        Some((_, Ok(claim))) => claim,
        Some((_, Err(spent))) if spent >= work => return Ok(None),
        _ => {
            let found = match find(game, &subject, budget) {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                // A fault may lie at parameters or positions that nobody has asked about.
                found => found.ok().flatten(),
            };
            with_known(game, |known| known.push((subject.clone(), found.clone().ok_or(work))))?;
            let Some(claim) = found else { return Ok(None) };
            claim
        }
    };
    // The text that was proved, as a number that is 0 exactly in the lost positions.
    let text = claim.condition_text();
    let term = match stated_value(&claim).filter(|_| subject.values) {
        Some(value) => game.quantity(&value.to_string(), subject.heaps)?,
        None => !game.claim(&text, subject.heaps)?.term,
    };
    let value_of = |position: &Position| {
        budget.spend(20 * term.size() as u64)?;
        let mut values = Slots { now: position.coordinates(), ..Slots::default() };
        term.evaluate(&mut values).map_err(|fault| position.fault(fault))
    };
    let (value, target) = (value_of(position)?, question.target.clone().unwrap_or(Int::ZERO));
    let most = if value == target { 0 } else { question.max_moves };
    let moves =
        position.moves_where(most, budget, |it| Ok(value_of(&position.after(it))? == target))?;
    let rule = if subject.values { "the formula" } else { "the rule that it is lost exactly when" };
    let method = format!("{rule} {text}, proved for every large {}", listed(&subject.open));
    let finding = Finding::new(value.is_zero(), moves, Basis::Proof, method);
    Ok(Some(Finding { value: subject.values.then_some(value), ..finding }))
}

fn find(game: &Game, subject: &Subject, budget: &Budget) -> Result<Option<Expr>> {
    // A parameter that meets a number of the rules is often an exception.
    let written = game.rules().split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<u64>);
    let least = written.filter(|&it| it < LARGE).max().unwrap_or(0) + 1;
    let given = Vec::from_iter(subject.open.iter().map(|name| format!("{name} >= {least}")));
    let (given, params, values) = (given.join(" and "), subject.open.clone(), subject.values);
    let (heaps, condition) = (Some(subject.heaps), Some(given.clone()));
    let family = Family { heaps, given: condition, params, values, ..Family::new(game) };
    let effort = effort::for_fitting(budget.work_left());
    let Some(fitted) = family.guess(effort, budget)? else { return Ok(None) };
    let statement = Statement::new(game, subject.heaps, &fitted.claim.condition_text())?;
    let statement = subject.open.iter().try_fold(statement, |it, name| it.for_every(name))?;
    let is_proved = matches!(statement.given(&given)?.decide(budget)?, Verdict::Proved(_));
    Ok(is_proved.then_some(fitted.claim))
}
