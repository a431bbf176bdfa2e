//! Proving a general statement, with more positions than it speaks of where play leaves those.

use std::collections::BTreeSet;

use super::argument::{Argument, Doubt};
use super::model::Model;
use super::symbol::{Symbol, replaced};
use super::{Extension, Question};
use crate::fit::lost_formula;
use bouton_rules::budget::Budget;
use bouton_rules::error::Stop;
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::term::{Term, may_hold};
use bouton_rules::{Error, Result};

/// Each combination of token counts may need a formula of its own.
const MAX_TOKEN_STATES: usize = 32;

/// A statement with an argument whose duties all hold.
#[derive(Debug)]
pub(in crate::proof) struct Theorem {
    pub(super) question: Question,
    pub(super) argument: Argument,
    pub is_extended: bool,
    /// Token counts, with the formula for those of their positions that the claim leaves out.
    lemmas: Vec<(Vec<u64>, Expr)>,
    /// The size of the automaton of the lost profiles.
    pub states: usize,
}

pub(super) enum Attempt {
    Proved(Box<Theorem>),
    Doubtful(Doubt),
    /// The statement speaks of no position.
    Vacant,
}

impl Attempt {
    pub fn theorem(self, question: &Question) -> Result<Theorem> {
        match self {
            Self::Proved(theorem) => Ok(*theorem),
            Self::Doubtful(doubt) => Err(doubt.reason),
            Self::Vacant => Err(Error::bad_input(match question.given {
                Some(_) => "no legal position satisfies the given condition",
                None => "the rules allow no such position",
            })),
        }
    }
}

impl Theorem {
    pub(super) fn attempt(question: &Question, budget: &Budget) -> Result<Attempt> {
        if budget.digits().is_some_and(|digits| !digits.is_binary()) {
            return Err(Error::not_applicable("a general proof reads only binary digits"));
        }
        let model = Model::new(question, None)?;
        let tokens = reachable_tokens(question, &model);
        let is_covered = |uses: &Vec<u64>| scope_with(&model, uses) == Term::TRUE;
        let covered: Vec<bool> = tokens.iter().flatten().map(is_covered).collect();
        let first = Self::argue(question, model, None, budget)?;
        if !matches!(&first, Attempt::Doubtful(doubt) if doubt.is_closure) {
            return Ok(first);
        }
        let extended = |extension: &Extension| {
            let model = Model::new(question, Some(extension))?;
            let attempt = Self::argue(question, model, Some(extension), budget)?;
            Ok(matches!(attempt, Attempt::Proved(_)).then_some(attempt))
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

    fn argue(
        question: &Question,
        model: Model,
        extension: Option<&Extension>,
        budget: &Budget,
    ) -> Result<Attempt> {
        let argument = Argument::new(model, budget)?;
        if argument.frame.somewhere(argument.scope.clone())?.automaton(budget)?.is_empty() {
            return Ok(Attempt::Vacant);
        }
        if let Some(doubt) = argument.check(question.params.len(), budget)? {
            return Ok(Attempt::Doubtful(doubt));
        }
        let states = argument.lost.automaton(budget)?.states();
        let each = |it: &Extension| it.tokens.iter().cloned().zip(it.lemmas.clone()).collect();
        let (is_extended, lemmas) = (extension.is_some(), extension.map(each).unwrap_or_default());
        let question = question.clone();
        Ok(Attempt::Proved(Box::new(Self { question, argument, is_extended, lemmas, states })))
    }

    /// Which positions with these token counts are lost, if the statement has no given condition.
    pub(super) fn formula(&self, tokens: &[Int]) -> &Expr {
        let is_for = |uses: &[u64]| uses.iter().map(|&n| Int::from(n)).eq(tokens.iter().cloned());
        self.lemmas.iter().find(|it| is_for(&it.0)).map_or(&self.question.claim, |it| &it.1)
    }

    pub fn heap_count(&self) -> Option<usize> {
        self.question.heaps
    }

    pub fn to_mona(&self) -> String {
        self.argument.to_mona(&self.question)
    }
}

/// The statement's positions with these token counts.
fn scope_with(model: &Model, uses: &[u64]) -> Term {
    let counts = (model.states.end..).zip(uses).map(|(at, &n)| (Symbol::Now(at), Term::number(n)));
    replaced(&model.scope, &counts.collect::<Vec<_>>())
}

/// The token counts that play may reach, if they are few.
fn reachable_tokens(question: &Question, model: &Model) -> Option<Vec<Vec<u64>>> {
    let (setup, first) = (&question.game.setup, model.states.len());
    let mut open = vec![vec![]];
    for token in &setup.tokens {
        for _ in token.mine..=token.theirs {
            if saturated_size(token.uses) >= MAX_TOKEN_STATES / open.len() {
                return None;
            }
            let longer = |uses: Vec<u64>| (0..=token.uses).map(move |n| [&uses[..], &[n]].concat());
            open = open.into_iter().flat_map(longer).collect();
        }
    }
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
