//! Where a term has no value, as a condition that can be solved like any move.

use bouton_rules::ground::is_safe;
use bouton_rules::number::Int;
use bouton_rules::term::{Aggregate, Loop, Term};

/// Holds wherever `known` does and the term has a fault, and seldom elsewhere.
pub(crate) fn fault_of(term: &Term, known: &Term) -> Term {
    if is_safe(term, known) {
        return Term::FALSE;
    }
    let inside = || term.children().into_iter().map(|child| fault_of(child, known));
    // The faults of a part that is reached only if `test` holds.
    let after =
        |test: Term, part: &Term| match fault_of(part, &Term::all([known.clone(), test.clone()])) {
            fault if fault == Term::FALSE => fault,
            fault => Term::all([test, fault]),
        };
    match term {
        Term::All(parts) | Term::Any(parts) => {
            let is_all = matches!(term, Term::All(_));
            let passed = |part: &Term| if is_all { part.clone() } else { !part.clone() };
            let fallible = (0..parts.len()).filter(|&at| parts[at].can_fail());
            Term::any(
                fallible.map(|at| after(Term::all(parts[..at].iter().map(passed)), &parts[at])),
            )
        }
        Term::If(test, then, otherwise) => Term::any([
            fault_of(test, known),
            after(*test.clone(), then),
            after(!*test.clone(), otherwise),
        ]),
        Term::Loop(it) => {
            let in_some_turn = |body: Term| match body {
                _ if body == Term::FALSE => body,
                _ if body == Term::TRUE && it.step > Int::ZERO => {
                    it.from.clone().less_than(it.to.clone())
                }
                _ => {
                    let (aggregate, filter) = (Aggregate::Any, Term::TRUE);
                    Term::Loop(Loop { aggregate, filter, body, ..Loop::clone(it) }.into())
                }
            };
            let turn = Term::any([fault_of(&it.filter, known), after(it.filter.clone(), &it.body)]);
            let ends = [&it.from, &it.to].map(|end| fault_of(end, known));
            let is_empty = it.aggregate.needs_an_item().then(|| !in_some_turn(it.filter.clone()));
            Term::any(ends.into_iter().chain([in_some_turn(turn)]).chain(is_empty))
        }
        _ if !term.can_fail_itself() => Term::any(inside()),
        _ => Term::any(inside().chain([!term.precondition()])),
    }
}
