//! Shows in advance that rules never divide by zero or fail in another way.

use super::reasoner::Reasoner;
use super::{Ground, GroundMove};
use crate::number::is_negative;
use crate::term::{Binary, Term, Var};

/// Whether no position has a fault. If that is in doubt, the search finds out, and says where.
pub fn is_faultless(ground: &Ground) -> bool {
    let (mut known, mut reasoner) = (Term::TRUE, Reasoner::default());
    let going_on = ground.endings.iter().map(|ending| !ending.condition.clone());
    for condition in [ground.require.clone()].into_iter().chain(going_on) {
        if !reasoner.is_safe(&condition, &known) {
            return false;
        }
        known = Term::all([known, condition]);
    }
    ground.moves.iter().all(|rule| reasoner.is_safe(&rule.legal(), &known))
}

/// Whether the term has a value wherever `known` holds.
pub fn is_safe(term: &Term, known: &Term) -> bool {
    Reasoner::default().is_safe(term, known)
}

impl Ground {
    /// That the position is legal and no ending holds: what is known when its moves are looked at.
    pub fn in_play(&self) -> Term {
        let going_on = self.endings.iter().map(|ending| !ending.condition.clone());
        Term::all([self.require.clone()].into_iter().chain(going_on))
    }
}

impl GroundMove {
    /// As [`legal`](Self::legal), but whether or not `require` allows the result.
    pub fn allowed(&self) -> Term {
        Term::all([self.differs.clone(), self.condition.clone()])
    }
}

impl Term {
    /// What the outermost operation, unless it is a loop, needs of its operands to have a value.
    pub fn precondition(&self) -> Term {
        match self {
            Term::Binary(Binary::Div | Binary::Mod, _, divisor) => divisor.clone().truth(),
            Term::Binary(Binary::Shl | Binary::Shr | Binary::Pow, _, count) => {
                count.clone().at_least(Term::FALSE)
            }
            Term::Apply(function, only) if function.needs_natural() => {
                only.clone().at_least(Term::FALSE)
            }
            Term::Lookup(it) => it.is_in_range(),
            Term::XorMod(modulus, _) => modulus.clone().at_least(Term::TRUE),
            _ => Term::number(!self.can_fail_itself()),
        }
    }
}

impl Reasoner {
    pub fn is_safe(&mut self, term: &Term, known: &Term) -> bool {
        if !term.can_fail() {
            return true;
        }
        let and = |more: Term| Term::all([known.clone(), more]);
        match term {
            Term::All(parts) | Term::Any(parts) => {
                let reached = parts.iter().try_fold(known.clone(), |known, part| {
                    let passed =
                        if matches!(term, Term::All(_)) { part.clone() } else { !part.clone() };
                    self.is_safe(part, &known).then(|| Term::all([known, passed]))
                });
                reached.is_some()
            }
            Term::If(test, then, otherwise) => {
                self.is_safe(test, known)
                    && self.is_safe(then, &and(*test.clone()))
                    && self.is_safe(otherwise, &and(!*test.clone()))
            }
            Term::Loop(it) => {
                let sign = if is_negative(&it.step) { -1 } else { 1 };
                let past =
                    |end: &Term| (Term::from(Var::Local(it.counter)) - end.clone()).times(sign);
                let inside =
                    [past(&it.from).at_least(Term::FALSE), past(&it.to).less_than(Term::FALSE)];
                let turn = Term::if_else(it.filter.clone(), it.body.clone(), Term::FALSE);
                !it.aggregate.needs_an_item()
                    && self.is_safe(&it.from, known)
                    && self.is_safe(&it.to, known)
                    && self.is_safe(&turn, &and(Term::all(inside)))
            }
            _ => {
                term.children().into_iter().all(|child| self.is_safe(child, known))
                    && self.implies(known, &term.precondition())
            }
        }
    }
}
