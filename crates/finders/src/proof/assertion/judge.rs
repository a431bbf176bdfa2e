//! Trying an assertion at one position.

use std::cell::RefCell;

use super::answers::Answers;
use bouton_kernel::assertion::Assertion;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::Asked;
use bouton_rules::term::{Fault, Slots, Term};
use bouton_rules::words::{brief, listed};
use bouton_rules::{Error, Position, Result};

use crate::proof::positions::illegality;
use crate::proof::rule_automata::fault_error;

/// The most answers that an objection quotes.
const MOST_QUOTED: usize = 6;

/// Why the claim is false at a position of its scope, if it is.
pub(super) fn objection(
    assertion: &Assertion,
    position: &Position,
    oracle: &mut Answers,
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
                (value, true) => (value.clone(), brief(&value)),
                (least, false) => (least.clone(), format!("above {}", least - 1)),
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
