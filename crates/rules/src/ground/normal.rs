//! The normal form of a statement: what is left when the ways of wording it are taken away.
//!
//! Counters that the move determines are gone, as are heaps that cannot change and conditions on
//! the sizes that always hold. Each step keeps the moves exactly; a statement that might have a
//! fault keeps its order and its guards.
//!
//! So `0 <= x' < x`, `x' in range(x)`, `1 <= x - x' <= x` and `x' <= x` all become `x' < x`, and
//! `any(x' == x - k * k for k in range(1, x + 1))` becomes `is_square(x - x')`.

use super::GroundMove;
use super::counters::eliminated;
use super::reasoner::Reasoner;
use crate::number::{Int, is_negative};
use crate::term::{Aggregate, Binary, List, Lookup, Loop, Pick, Reduce, Term, Var};

/// Reasoning about a larger condition takes longer than it could save.
const MAX_SIZE: usize = 4000;

impl GroundMove {
    /// For a move whose `differs` and `lands` are yet to be worked out.
    pub(super) fn normalised(mut self, require: &Term, reasoner: &mut Reasoner) -> Self {
        let counts_parts = self.splits.iter().any(|split| split.more_copies.constant().is_none());
        if counts_parts || self.condition.size() > MAX_SIZE {
            return self;
        }
        // A guard may show that there is no fault only once it is in plain terms.
        self.condition = plain_where_faultless(&self.condition);
        if !reasoner.is_safe(&self.condition, require) {
            return self;
        }
        let mut rule = Self { condition: in_plain_terms(&self.condition), ..self.clone() };
        let is_part = |local: &usize| self.splits.iter().any(|split| split.parts.contains(local));
        for counter in self.choices.iter().rev().filter(|local| !is_part(local)) {
            if let Some(without) = eliminated(*counter, &rule.condition) {
                rule.condition = in_plain_terms(&without);
                rule.choices.retain(|local| local != counter);
            }
        }
        self.changes.iter().for_each(|&coordinate| rule.settle_direction(coordinate, reasoner));
        rule.condition = without_redundancy(&rule.condition, &Term::TRUE, reasoner);
        if reasoner.is_safe(&rule.condition, require) { rule } else { self }
    }

    /// Drops a coordinate that cannot change, and writes `x' < x` for one that has to fall.
    fn settle_direction(&mut self, coordinate: usize, reasoner: &mut Reasoner) {
        let (now, next) = (Term::from(Var::Now(coordinate)), Term::from(Var::Next(coordinate)));
        let falls = next.clone().less_than(now.clone());
        let weaker = [now.clone().at_least(next.clone()), !now.clone().equals(next.clone())];
        if self.condition.conjuncts().contains(&falls) {
            return;
        }
        if reasoner.plainly_implies(&self.condition, &now.clone().equals(next.clone())) {
            self.condition = self.condition.replaced(&next, &now);
            return self.changes.retain(|&other| other != coordinate);
        }
        let must_change = self.spend.is_none() && !self.is_split() && self.changes.len() == 1;
        let (weak, rest): (Vec<Term>, Vec<Term>) =
            self.condition.conjuncts().iter().cloned().partition(|part| weaker.contains(part));
        let goal = if must_change { &weaker[0] } else { &falls };
        if !weak.is_empty() && reasoner.plainly_implies(&self.condition, goal) {
            self.condition = Term::all([falls].into_iter().chain(rest));
        }
    }
}

/// The same condition on natural numbers, without loops, `min` and the like where they only word it.
pub fn plain_where_faultless(condition: &Term) -> Term {
    match condition {
        _ if !condition.can_fail() => in_plain_terms(condition),
        Term::All(parts) => Term::all(parts.iter().map(plain_where_faultless)),
        Term::Any(parts) => Term::any(parts.iter().map(plain_where_faultless)),
        _ => condition.clone(),
    }
}

/// The same condition, which has no faults, with as many of its parts as possible made linear.
fn in_plain_terms(condition: &Term) -> Term {
    let plain = match condition {
        Term::All(parts) => Some(Term::all(parts.iter().map(in_plain_terms))),
        Term::Any(parts) => Some(Term::any(parts.iter().map(in_plain_terms))),
        Term::NonNegative(sum) => as_simpler_bounds(sum),
        Term::Not(inner) => match &**inner {
            Term::Zero(size) if matches!(**size, Term::Var(Var::Now(_) | Var::Next(_))) => {
                Some(size.clone().at_least(Term::TRUE))
            }
            Term::Loop(_) => Some(!in_plain_terms(inner)),
            _ => None,
        },
        Term::Loop(it) if matches!(it.aggregate, Aggregate::Any | Aggregate::All) => {
            let sense = |term: Term| if it.aggregate == Aggregate::Any { term } else { !term };
            let test = Term::all([it.filter.clone(), sense(it.body.clone())]);
            let inside = || Term::from(Var::Local(it.counter)).in_range(&it.from, &it.to, &it.step);
            let turn = by_divisor(it, &test).unwrap_or_else(|| Term::all([inside(), test]));
            let found = eliminated(it.counter, &in_plain_terms(&turn));
            found.map(|found| in_plain_terms(&sense(found)))
        }
        _ => None,
    };
    plain.unwrap_or_else(|| condition.clone())
}

/// A turn of a loop over divisors or factors, with the counter as the divisor and not its index.
fn by_divisor(it: &Loop, test: &Term) -> Option<Term> {
    let Term::Lookup(length) = &it.to else { return None };
    let Lookup { list: List::Factored(factoring, number), pick: Pick::Length } = &**length else {
        return None;
    };
    let counter = Var::Local(it.counter);
    let item = length.list.clone().pick(Pick::Turn(counter.into()));
    let reads_index = test.replaced(&item, &Term::TRUE).reads(|var| var == counter);
    (it.from == Term::FALSE && it.step.is_one() && !reads_index).then(|| {
        let is_item = factoring.holds(number.clone(), counter.into());
        Term::all([is_item, test.replaced(&item, &counter.into())])
    })
}

/// `sum >= 0` without its `min`, `max`, `abs` or `//`. Two of them would multiply the bounds.
fn as_simpler_bounds(sum: &Term) -> Option<Term> {
    let (constant, mut parts) = sum.clone().into_sum();
    for (_, part) in parts.iter_mut().filter(|(_, part)| matches!(part, Term::Not(_))) {
        *part = in_plain_terms(part);
    }
    let mut compound = (0..parts.len()).filter(|&index| !matches!(parts[index].1, Term::Var(_)));
    let (Some(index), None) = (compound.next(), compound.next()) else {
        return Some((Term::weighted_sum(parts) + Term::Const(constant)).at_least(Term::FALSE));
    };
    let (weight, part) = parts.remove(index);
    let rest = Term::weighted_sum(parts) + Term::Const(constant);
    let bound = |value: Term| (value.times(weight.clone()) + rest.clone()).at_least(Term::FALSE);
    let bounds = match (part, is_negative(&weight)) {
        (Term::Reduce(Reduce::Min, operands), false)
        | (Term::Reduce(Reduce::Max, operands), true) => Term::all(operands.into_iter().map(bound)),
        (Term::Abs(only), true) => Term::all([bound(*only.clone()), bound(-*only)]),
        (part, _) => without_division(&weight, &part, &rest, false)?,
    };
    Some(in_plain_terms(&bounds))
}

/// `weight * part + rest >= 0` (or `== 0`) as bounds on a dividend, if `part` is a quotient.
pub fn without_division(weight: &Int, part: &Term, rest: &Term, is_equation: bool) -> Option<Term> {
    let Term::Binary(Binary::Div, dividend, divisor) = part else { return None };
    let divisor = divisor.constant().filter(|&divisor| *divisor > Int::ZERO)?;
    if !(weight * weight).is_one() {
        return None;
    }
    let least = rest.clone().times(-weight * divisor);
    let from = dividend.clone().at_least(least.clone());
    let to = dividend.clone().less_than(least + Term::Const(divisor.clone()));
    Some(match (is_equation, weight.is_one()) {
        (true, _) => Term::all([from, to]),
        (false, true) => from,
        (false, false) => to,
    })
}

/// Drops the conditions on sizes that follow from the others. Those on the amounts taken stay,
/// since they give the engines their bounds.
fn without_redundancy(condition: &Term, known: &Term, reasoner: &mut Reasoner) -> Term {
    if !reads_sizes(condition) {
        return condition.clone();
    }
    let mut kept = condition.conjuncts().to_vec();
    for index in (0..kept.len()).rev() {
        if reasoner.is_exhausted() {
            break;
        } else if !reads_sizes(&kept[index]) {
            continue;
        }
        let part = std::mem::replace(&mut kept[index], Term::TRUE);
        let others = kept.iter().filter(|other| !other.can_fail()).chain([known]);
        let others = Term::all(others.cloned());
        kept[index] = match part {
            _ if reasoner.plainly_implies(&others, &part) => Term::TRUE,
            Term::Any(cases) => {
                Term::any(cases.iter().map(|it| without_redundancy(it, &others, reasoner)))
            }
            _ => part,
        };
    }
    Term::all(kept)
}

fn reads_sizes(condition: &Term) -> bool {
    let raised = |var| Term::from(var) + Term::number(!matches!(var, Var::Local(_)));
    condition.substitute(&raised) != *condition
}
