//! Proving a general statement, with more positions than it speaks of where play leaves those.

use std::collections::BTreeSet;

use super::certificate::argue;
use crate::fit::lost_formula;
use crate::lists::token_counts;
use bouton_engines::members::least;
use bouton_kernel::induction::general::{
    Extension, GeneralClaim, Generalisation, Model, Profiling, Symbol, replaced, variable,
};
use bouton_kernel::{Argument, Breach, Proved, Purpose};
use bouton_rules::budget::Budget;
use bouton_rules::error::Stop;
use bouton_rules::number::Int;
use bouton_rules::term::{Term, may_hold};
use bouton_rules::{Error, Numeration, Result};

/// Each combination of token counts may need a formula of its own.
const MAX_TOKEN_STATES: u64 = 32;

/// A duty that the automata could not discharge. Profiles forget things, so the claim may yet hold.
pub(super) struct Doubt {
    pub reason: Error,
    /// Whether a proof about more positions might do without it.
    is_closure: bool,
    /// Values of the parameters at which it arises.
    pub params: Vec<Int>,
}

impl Doubt {
    fn new(breach: &Breach, profiling: &Profiling, budget: &Budget) -> Result<Self> {
        let (mut tracks, division) =
            (Vec::from_iter(breach.duty.breach.tracks()), profiling.division());
        tracks.sort_by_key(|&it| !matches!(Symbol::numbered(variable(it)), Symbol::Param(_)));
        let (least, mut values) = (least(&breach.cases, &[], &tracks, budget)?, division.slots());
        for (&track, value) in tracks.iter().zip(least.unwrap_or_default()) {
            values.now[variable(track)] = value;
        }
        let params = 0..profiling.stated().params.len();
        let params =
            params.map(|param| division.decode(Symbol::Param(param), &mut values)).collect();
        let is_closure = breach.duty.purpose == Purpose::Closure;
        Ok(Self { reason: breach.reason(), is_closure, params })
    }
}

pub(super) enum Attempt {
    Proved(Proved<Generalisation>),
    Doubtful(Doubt),
    /// The statement speaks of no position.
    Vacant,
}

impl Attempt {
    pub fn theorem(self, question: &GeneralClaim) -> Result<Proved<Generalisation>> {
        match self {
            Self::Proved(theorem) => Ok(theorem),
            Self::Doubtful(doubt) => Err(doubt.reason),
            Self::Vacant => Err(Error::bad_input(match question.given {
                Some(_) => "no legal position satisfies the given condition",
                None => "the rules allow no such position",
            })),
        }
    }

    pub fn new(question: &GeneralClaim, budget: &Budget) -> Result<Self> {
        check_digits(budget)?;
        let profiling = Profiling::new(question, None)?;
        let tokens = reachable_tokens(question, profiling.model());
        let is_covered = |uses: &Vec<u64>| scope_with(profiling.model(), uses) == Term::TRUE;
        let covered: Vec<bool> = tokens.iter().flatten().map(is_covered).collect();
        let first = Self::with(profiling, budget)?;
        if !matches!(&first, Self::Doubtful(doubt) if doubt.is_closure) {
            return Ok(first);
        }
        let extended = |extension: &Extension| {
            let attempt = Self::with(Profiling::new(question, Some(extension))?, budget)?;
            Ok(matches!(attempt, Self::Proved(_)).then_some(attempt))
        };
        let mut extension = Extension { tokens: tokens.unwrap_or(vec![vec![]]), lemmas: vec![] };
        if let Some(proved) = extended(&extension)? {
            return Ok(proved);
        }
        // A fitted formula speaks of one value of each state and parameter.
        let setup = &question.game.setup;
        if covered.is_empty() || !setup.rules.states.is_empty() || !question.params.is_empty() {
            return Ok(first);
        }
        for (uses, is_covered) in extension.tokens.iter().zip(covered) {
            let game = question.game.starting_with(uses.iter().map(|&n| n.into()).enumerate());
            let lemma = if is_covered {
                Some(question.claim.clone())
            } else {
                lost_formula(&game, budget)?
            };
            let Some(lemma) = lemma else { return Ok(first) };
            extension.lemmas.push(lemma);
        }
        match extended(&extension) {
            Err(error) if error.stop() == Some(Stop::NotApplicable) => Ok(first),
            attempt => Ok(attempt?.unwrap_or(first)),
        }
    }

    fn with(profiling: Profiling, budget: &Budget) -> Result<Self> {
        let argument = argue(profiling, budget)?;
        if is_vacant(&argument, budget)? {
            return Ok(Self::Vacant);
        }
        Ok(match argument.check(budget)? {
            Ok(proved) => Self::Proved(proved),
            Err(breach) => Self::Doubtful(Doubt::new(&breach, &argument.profiling, budget)?),
        })
    }
}

pub(in crate::proof) fn check_digits(budget: &Budget) -> Result<()> {
    match budget.digits().is_none_or(Numeration::is_binary) {
        true => Ok(()),
        false => Err(Error::not_applicable("a general proof reads only binary digits")),
    }
}

/// Whether it speaks of no position.
pub(in crate::proof) fn is_vacant(
    argument: &Argument<Generalisation>,
    budget: &Budget,
) -> Result<bool> {
    let somewhere = argument.profiling.somewhere(argument.scope.clone())?;
    Ok(argument.automaton(&somewhere, budget)?.is_empty())
}

/// The statement's positions with these token counts.
fn scope_with(model: &Model, uses: &[u64]) -> Term {
    let counts = (model.states.end..).zip(uses).map(|(at, &n)| (Symbol::Now(at), Term::number(n)));
    replaced(&model.scope, &counts.collect::<Vec<_>>())
}

/// The token counts that play may reach, if they are few.
fn reachable_tokens(question: &GeneralClaim, model: &Model) -> Option<Vec<Vec<u64>>> {
    let (setup, first) = (&question.game.setup, model.states.len());
    let mut open = token_counts(&question.game, MAX_TOKEN_STATES)?;
    open.retain(|uses| may_hold(&scope_with(model, uses)));
    let mut reached = BTreeSet::new();
    while let Some(uses) = open.pop() {
        if reached.insert(uses.clone()) {
            let held =
                (0..setup.tokens.len()).filter(|&it| uses[setup.tokens[it].mine - first] > 0);
            let turn = |spend| setup.pass_turn(spend, |extra| uses[extra - first], |left| left - 1);
            open.extend(held.map(Some).chain([None]).map(turn));
        }
    }
    Some(reached.into_iter().collect())
}
