//! Shrinks the intervals of variables to where a condition can hold.
//!
//! Values at which the condition has a fault are kept too, so that narrowing never hides bad input.

use super::{Binary, Interval, Reduce, Slots, Term};
use crate::number::{Int, ceil_div, floor_div, is_negative};

impl Slots<Interval> {
    /// Narrows `next` and `locals`. Returns false if the condition cannot hold.
    pub fn assume(&mut self, condition: &Term) -> bool {
        self.assume_truth(condition, true)
    }

    fn may_fail(&self, term: &Term) -> bool {
        let mut may_fail = false;
        self.bounds(term, &mut may_fail);
        may_fail
    }

    fn assume_truth(&mut self, term: &Term, truth: bool) -> bool {
        match (term, truth) {
            (Term::Not(inner), _) => self.assume_truth(inner, !truth),
            (Term::All(conditions), true) | (Term::Any(conditions), false) => {
                for condition in conditions {
                    if !self.assume_truth(condition, truth) {
                        return false;
                    }
                    if self.may_fail(condition) {
                        break;
                    }
                }
                true
            }
            (Term::All(conditions) | Term::Any(conditions), _) => self
                .assume_one_of(conditions, |case, condition| case.assume_truth(condition, truth)),
            (Term::If(condition, then, otherwise), _) if !self.may_fail(condition) => self
                .assume_one_of(&[(true, then), (false, otherwise)], |case, (taken, branch)| {
                    case.assume_truth(condition, *taken) && case.assume_truth(branch, truth)
                }),
            _ => self.assume_atom(term, truth),
        }
    }

    fn assume_one_of<T>(&mut self, cases: &[T], assume: impl Fn(&mut Self, &T) -> bool) -> bool {
        let possible = cases.iter().filter_map(|case| {
            let mut narrowed = self.clone();
            assume(&mut narrowed, case).then_some(narrowed)
        });
        let hull = |a: Vec<Interval>, b: Vec<Interval>| {
            a.into_iter().zip(b).map(|(a, b)| a.hull(b)).collect()
        };
        let joined = possible.reduce(|a, b| Self {
            now: a.now,
            next: hull(a.next, b.next),
            locals: hull(a.locals, b.locals),
        });
        joined.map(|joined| *self = joined).is_some()
    }

    fn assume_atom(&mut self, term: &Term, truth: bool) -> bool {
        let mut may_fail = false;
        let bounds = self.bounds(term, &mut may_fail);
        if may_fail || !bounds.may_be(truth) || !bounds.may_be(!truth) {
            return may_fail || bounds.may_be(truth);
        }
        match (term, truth) {
            (
                Term::NonNegative(operand) | Term::IsSquare(operand) | Term::IsPrime(operand),
                true,
            ) => self.confine(operand, Interval::NATURAL),
            (Term::NonNegative(operand), false) => {
                self.confine(operand, Interval { low: None, high: Some(Int::NEG_ONE) })
            }
            (Term::Zero(operand), true) => {
                self.confine(operand, Interval::point(Int::ZERO)) && self.confine_divisor(operand)
            }
            _ => true,
        }
    }

    /// A remainder of 0 means that the divisor is no larger than a positive dividend.
    fn confine_divisor(&mut self, zero: &Term) -> bool {
        let Term::Binary(Binary::Mod, dividend, divisor) = zero else { return true };
        match self.bounds(dividend, &mut false) {
            Interval { low: Some(low), high } if low > Int::ZERO => {
                self.confine(divisor, Interval { low: None, high })
            }
            _ => true,
        }
    }

    /// Narrows to where a term without faults lies in `wanted`.
    fn confine(&mut self, term: &Term, wanted: Interval) -> bool {
        let wanted = wanted.meet(self.bounds(term, &mut false));
        if wanted.is_empty() {
            return false;
        }
        match term {
            Term::Var(var) => {
                self[*var] = wanted;
                true
            }
            Term::Sum(constant, parts) => self.confine_sum(constant, parts, &wanted),
            Term::Abs(operand) => {
                let low = wanted.high.as_ref().map(|high| -high);
                self.confine(operand, Interval { low, ..wanted })
            }
            Term::Reduce(Reduce::Max, operands) => (operands.iter())
                .all(|operand| self.confine(operand, Interval { low: None, ..wanted.clone() })),
            Term::Reduce(Reduce::Min, operands) => (operands.iter())
                .all(|operand| self.confine(operand, Interval { high: None, ..wanted.clone() })),
            Term::Binary(Binary::Div, dividend, divisor) => match divisor.constant() {
                Some(divisor) if !is_negative(divisor) => {
                    let rest = Interval::between(Int::ZERO, divisor - Int::ONE);
                    self.confine(dividend, wanted.times(divisor).plus(rest))
                }
                _ => true,
            },
            _ => true,
        }
    }

    fn confine_sum(&mut self, constant: &Int, parts: &[(Int, Term)], wanted: &Interval) -> bool {
        let negated: Vec<Interval> = parts
            .iter()
            .map(|(weight, part)| self.bounds(part, &mut false).times(&-weight))
            .collect();
        let mut open =
            parts.iter().enumerate().filter(|(index, _)| negated[*index].single().is_none());
        open.all(|(index, (weight, part))| {
            let others = negated.iter().enumerate().filter(|(other, _)| *other != index);
            let start = wanted.clone().plus(Interval::point(-constant));
            let share = others.fold(start, |share, (_, other)| share.plus(other.clone()));
            let Interval { low, high } = share.times(&weight.signum());
            let size = weight * weight.signum();
            let low = low.map(|low| ceil_div(&low, &size));
            self.confine(part, Interval { low, high: high.map(|high| floor_div(&high, &size)) })
        })
    }
}
