//! Trying an assertion at one position.

use std::cell::RefCell;

use bouton_engines::search::Search;
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_kernel::assertion::{Assertion, Periodic};
use bouton_kernel::{Argument, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::rules::syntax::Asked;
use bouton_rules::term::{Fault, Slots, Term};
use bouton_rules::words::{brief, listed};
use bouton_rules::{Error, Position, Result};

use crate::proof::rule_automata::fault_error;

/// The most answers that an objection quotes.
const MOST_QUOTED: usize = 6;

pub(super) enum Answer {
    Exactly(Int),
    /// A value above every number that the claim compares it with.
    Above(Int),
}

/// Knows legal positions, or fails with a limit.
pub(super) trait Oracle {
    fn value(&mut self, position: &Position, budget: &Budget) -> Result<Answer>;

    fn is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        Ok(matches!(self.value(position, budget)?, Answer::Exactly(value) if value.is_zero()))
    }
}

/// Why the claim is false at a position of its scope, if it is.
pub(super) fn objection(
    assertion: &Assertion,
    position: &Position,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<String>> {
    let (game, point) = (&position.game, position.coordinates());
    let (oracle, quoted, illegal) =
        (RefCell::new(oracle), RefCell::new(vec![]), RefCell::new(None));
    let ask = |asked: Asked, heaps: Vec<Term>| {
        budget.spend(1000)?;
        game.check_heap_count(heaps.len())?;
        let heaps = match heaps.iter().map(|it| it.evaluate(&mut Slots::default())).collect() {
            Ok(heaps) => heaps,
            Err(fault) => return Ok(Term::Fail(fault)),
        };
        let other = Position { heaps, ..position.clone() };
        let written = Vec::from_iter(other.heaps.iter().map(brief)).join(", ");
        let written = format!("{}({written})", asked.name());
        if let Some(reason) = illegality(&other)? {
            illegal
                .borrow_mut()
                .get_or_insert(format!("`{written}`, which is no position: {reason}"));
            return Ok(Term::Fail(Fault::NoPosition));
        }
        let (number, words) = match asked {
            Asked::Lost => {
                let is_lost = oracle.borrow_mut().is_lost(&other, budget)?;
                (Int::from(!is_lost), is_lost.to_string())
            }
            Asked::Grundy => match oracle.borrow_mut().value(&other, budget)? {
                Answer::Exactly(value) => (value.clone(), brief(&value)),
                Answer::Above(bound) => (&bound + 1, format!("above {bound}")),
            },
        };
        quoted.borrow_mut().push(format!("{written} is {words}"));
        Ok(Term::Const(number))
    };
    let known = Vec::from_iter(point.into_iter().map(Term::Const));
    let holds = game.asserted(&assertion.claim, &known, &ask)?.holds(&mut Slots::default());
    match (holds, illegal.into_inner()) {
        (Ok(holds), _) => Ok((!holds).then(|| in_words(quoted.into_inner()))),
        (Err(Fault::NoPosition), Some(asked)) => {
            let message = format!("at position {} the claim asks for {asked}", position.in_brief());
            Err(Error::bad_input(message).with_help("guard it, as in `a == 0 or lost(a - 1, b)`"))
        }
        (Err(fault), _) => Err(fault_error(fault, "the claim", position)),
    }
}

fn illegality(position: &Position) -> Result<Option<String>> {
    if position.heaps.iter().any(is_negative) {
        return Ok(Some("a heap is negative".into()));
    }
    Ok(position.broken_requirement()?.map(|require| position.objection(require)))
}

fn in_words(answers: Vec<String>) -> String {
    let mut quoted: Vec<String> = Vec::new();
    for answer in answers {
        if !quoted.contains(&answer) && quoted.len() < MOST_QUOTED {
            quoted.push(answer);
        }
    }
    match quoted.is_empty() {
        true => "The claim is false there, whatever the outcomes are.".into(),
        false => format!("The claim is false there, since {}.", listed(&quoted)),
    }
}

/// Works small positions out. It uses no theorem about the game.
pub(super) struct Small {
    search: Search,
    /// Where the values of single heaps add up.
    sequence: Option<Sequence>,
}

impl Small {
    pub fn new(Scope { game, .. }: &Scope) -> Result<Self> {
        let sequence = if values_add_up(game) { Sequence::of(game)? } else { None };
        Ok(Self { search: Search::default(), sequence })
    }
}

impl Oracle for Small {
    fn value(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        let heaps: Result<Vec<u64>, _> = position.heaps.iter().map(u64::try_from).collect();
        let (Some(sequence), Ok(heaps)) = (&mut self.sequence, heaps) else {
            return Ok(Answer::Exactly(self.search.value(position, budget)?.into()));
        };
        sequence.cover(heaps.iter().copied().max().unwrap_or(0), budget)?;
        Ok(Answer::Exactly(heaps.iter().fold(0, |total, &heap| total ^ sequence.at(heap)).into()))
    }

    fn is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        if self.sequence.is_none() {
            return self.search.is_lost(position, budget);
        }
        Ok(matches!(self.value(position, budget)?, Answer::Exactly(value) if value.is_zero()))
    }
}

impl Oracle for &Argument<Periodic> {
    fn value(&mut self, position: &Position, _: &Budget) -> Result<Answer> {
        Ok(Answer::Exactly(Periodic::value(self, &position.heaps)))
    }
}
