//! Constructors that fold constants and keep terms in normal form, without losing a fault.

use std::ops::{Add, Neg, Not, Sub};

use super::evaluate::{all_different, primality};
use super::{Binary, Fault, Reduce, Term, Var};
use crate::number::{self, Int};

impl From<Var> for Term {
    fn from(var: Var) -> Term {
        Term::Var(var)
    }
}

impl From<Result<Int, Fault>> for Term {
    fn from(value: Result<Int, Fault>) -> Term {
        value.map_or_else(Term::Fail, Term::Const)
    }
}

impl Term {
    pub fn number(value: impl Into<Int>) -> Term {
        Term::Const(value.into())
    }

    pub fn weighted_sum(parts: impl IntoIterator<Item = (Int, Term)>) -> Term {
        let (mut constant, mut flat) = (Int::ZERO, Vec::new());
        for (weight, part) in parts {
            if let Term::Fail(_) = part {
                return part;
            }
            let (offset, inner) = part.into_sum();
            constant += offset * &weight;
            flat.extend(inner.into_iter().map(|(factor, term)| (factor * &weight, term)));
        }
        flat.sort_by(|a, b| a.1.cmp(&b.1));
        flat.dedup_by(|later, earlier| {
            let same = later.1 == earlier.1;
            if same {
                earlier.0 += &later.0;
            }
            same
        });
        flat.retain(|(weight, term)| !weight.is_zero() || term.can_fail());
        Term::from_parts(constant, flat)
    }

    fn from_parts(constant: Int, mut parts: Vec<(Int, Term)>) -> Term {
        match &parts[..] {
            [] => Term::Const(constant),
            [(weight, _)] if weight.is_one() && constant.is_zero() => parts.swap_remove(0).1,
            _ => Term::Sum(constant, parts),
        }
    }

    pub fn sum(parts: impl IntoIterator<Item = Term>) -> Term {
        Term::weighted_sum(parts.into_iter().map(|part| (Int::ONE, part)))
    }

    pub fn times(self, factor: impl Into<Int>) -> Term {
        Term::weighted_sum([(factor.into(), self)])
    }

    /// With no operands, this is the operation's neutral value, or a fault for `min` and `max`.
    pub fn reduce(reduce: Reduce, operands: impl IntoIterator<Item = Term>) -> Term {
        let (mut constant, mut rest) = (reduce.neutral(), Vec::new());
        for operand in operands {
            let flat = match operand {
                Term::Fail(_) => return operand,
                Term::Reduce(inner, operands) if inner == reduce => operands,
                other => vec![other],
            };
            for operand in flat {
                match (operand, &constant) {
                    (Term::Const(value), None) => constant = Some(value),
                    (Term::Const(value), Some(so_far)) => {
                        constant = Some(reduce.apply(so_far, &value));
                    }
                    (other, _) => rest.push(other),
                }
            }
        }
        if rest.is_empty() || constant != reduce.neutral() {
            rest.extend(constant.map(Term::Const));
        }
        rest.sort();
        match rest.len() {
            0 => Term::Fail(Fault::EmptyExtreme),
            1 if reduce == Reduce::Gcd => rest.swap_remove(0).abs(),
            1 => rest.swap_remove(0),
            _ => Term::Reduce(reduce, rest),
        }
    }

    pub fn binary(binary: Binary, left: Term, right: Term) -> Term {
        match (binary, left, right) {
            (_, fault @ Term::Fail(_), _) | (_, _, fault @ Term::Fail(_)) => fault,
            (_, Term::Const(left), Term::Const(right)) => binary.apply(&left, &right).into(),
            (Binary::Pow, base, exponent) => base.power(exponent),
            (Binary::Mul, Term::Const(factor), other)
            | (Binary::Mul, other, Term::Const(factor)) => other.times(factor),
            (Binary::Mul, left, right) if right < left => Term::binary(binary, right, left),
            (Binary::Shl, left, count @ Term::Const(_)) if left != Term::TRUE => {
                Term::binary(Binary::Mul, left, Term::binary(Binary::Shl, Term::TRUE, count))
            }
            (Binary::Shr, left, count @ Term::Const(_)) => {
                Term::binary(Binary::Div, left, Term::binary(Binary::Shl, Term::TRUE, count))
            }
            (Binary::Div | Binary::Mod, _, right) if right == Term::FALSE => {
                Term::Fail(Fault::DivisionByZero)
            }
            (Binary::Div, left, right) if right == Term::TRUE => left,
            (_, left, right) => Term::Binary(binary, left.into(), right.into()),
        }
    }

    fn unary(self, wrap: fn(Box<Term>) -> Term, fold: fn(Int) -> Result<Int, Fault>) -> Term {
        match self {
            Term::Const(value) => fold(value).into(),
            Term::Fail(_) => self,
            other => wrap(other.into()),
        }
    }

    pub fn abs(self) -> Term {
        let positive_first = match &self {
            Term::Sum(_, parts) if number::is_negative(&parts[0].0) => -self,
            _ => self,
        };
        positive_first.unary(Term::Abs, |value| Ok(value.signum() * value))
    }

    pub fn square_test(self) -> Term {
        self.unary(Term::IsSquare, |value| Ok(number::is_square(&value).into()))
    }

    pub fn prime_test(self) -> Term {
        self.unary(Term::IsPrime, |value| primality(&value))
    }

    pub fn at_least(self, other: Term) -> Term {
        let difference = match self - other {
            Term::Sum(constant, parts) => {
                let (factor, parts) = without_common_factor(parts, Int::ONE);
                Term::from_parts(number::floor_div(&constant, &factor), parts)
            }
            other => other,
        };
        difference.unary(Term::NonNegative, |value| Ok((!number::is_negative(&value)).into()))
    }

    pub fn less_than(self, other: Term) -> Term {
        other.at_least(self + Term::TRUE)
    }

    pub fn equals(self, other: Term) -> Term {
        let difference = match self - other {
            Term::Sum(constant, parts) => {
                let sign = if number::is_negative(&parts[0].0) { Int::NEG_ONE } else { Int::ONE };
                let (factor, parts) = without_common_factor(parts, sign);
                if !(&constant % &factor).is_zero() {
                    let parts = Term::from_parts(Int::ZERO, parts);
                    return Term::all([parts.truth(), Term::FALSE]);
                }
                Term::from_parts(constant / factor, parts)
            }
            other => other,
        };
        if difference.is_condition() {
            return !difference;
        }
        difference.unary(Term::Zero, |value| Ok(value.is_zero().into()))
    }

    /// The condition that the term is not 0.
    pub fn truth(self) -> Term {
        if self.is_condition() { self } else { !self.equals(Term::FALSE) }
    }

    pub fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
        Term::junction(true, conditions)
    }

    pub fn any(conditions: impl IntoIterator<Item = Term>) -> Term {
        Term::junction(false, conditions)
    }

    /// Stops reading `conditions` at the first that decides the result.
    fn junction(all: bool, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut kept = Vec::new();
        for condition in conditions {
            match condition.truth() {
                Term::Const(value) if value.is_one() == all => continue,
                Term::All(inner) if all => kept.extend(inner),
                Term::Any(inner) if !all => kept.extend(inner),
                other => kept.push(other),
            }
            match kept.last() {
                Some(Term::Const(_)) if !kept.iter().any(Term::can_fail) => {
                    return Term::number(!all);
                }
                Some(Term::Const(_) | Term::Fail(_)) => break,
                _ => {}
            }
        }
        match kept.len() {
            0 => Term::number(all),
            1 => kept.swap_remove(0),
            _ if all => Term::All(kept),
            _ => Term::Any(kept),
        }
    }

    pub fn if_else(condition: Term, then: Term, otherwise: Term) -> Term {
        match condition.truth() {
            Term::Const(value) if value.is_one() => then,
            Term::Const(_) => otherwise,
            fault @ Term::Fail(_) => fault,
            condition if then == otherwise && !condition.can_fail() => then,
            condition if otherwise == Term::FALSE && then.is_condition() => {
                Term::all([condition, then])
            }
            condition if then == Term::TRUE && otherwise.is_condition() => {
                Term::any([condition, otherwise])
            }
            condition => Term::If(condition.into(), then.into(), otherwise.into()),
        }
    }

    pub fn distinct(mut operands: Vec<Term>) -> Term {
        if let Some(fault) = operands.iter().find(|operand| matches!(operand, Term::Fail(_))) {
            return fault.clone();
        }
        if let Some(values) = operands.iter().map(Term::constant).collect::<Option<Vec<_>>>() {
            return Term::number(all_different(values));
        }
        operands.sort();
        match &operands[..] {
            [only] => Term::any([only.clone(), Term::TRUE]),
            [first, second] => !first.clone().equals(second.clone()),
            _ => Term::Distinct(operands),
        }
    }

    /// The same condition as `distinct`, pair by pair.
    pub fn unequal_pairs(operands: &[Term]) -> impl Iterator<Item = Term> {
        let pairs = (0..operands.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
        pairs.map(|(i, j)| !operands[i].clone().equals(operands[j].clone()))
    }

    /// The value that goes with the first condition that holds.
    pub fn first_of(cases: impl IntoIterator<Item = (Term, Term)>, otherwise: Term) -> Term {
        let cases = Vec::from_iter(cases).into_iter();
        cases.rfold(otherwise, |later, (condition, value)| Term::if_else(condition, value, later))
    }

    /// `self in range(from, to, step)`
    pub(crate) fn in_range(self, from: &Term, to: &Term, step: &Int) -> Term {
        let past = |end: &Term| (self.clone() - end.clone()).times(step.signum());
        let on_step = match step * step.signum() {
            stride if stride.is_one() => Term::TRUE,
            stride => !Term::binary(Binary::Mod, past(from), Term::Const(stride)),
        };
        Term::all([past(from).at_least(Term::FALSE), past(to).less_than(Term::FALSE), on_step])
    }
}

fn without_common_factor(parts: Vec<(Int, Term)>, sign: Int) -> (Int, Vec<(Int, Term)>) {
    let common = parts.iter().fold(Int::ZERO, |common, (weight, _)| number::gcd(&common, weight));
    let factor = common.max(Int::ONE) * sign;
    let parts = parts.into_iter().map(|(weight, part)| (weight / &factor, part)).collect();
    (factor, parts)
}

impl Add for Term {
    type Output = Term;

    fn add(self, other: Term) -> Term {
        Term::sum([self, other])
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, other: Term) -> Term {
        Term::weighted_sum([(Int::ONE, self), (Int::NEG_ONE, other)])
    }
}

impl Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        self.times(-1)
    }
}

/// Logical negation.
impl Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        match self.truth() {
            Term::Const(value) => Term::number(value.is_zero()),
            fault @ Term::Fail(_) => fault,
            Term::NonNegative(operand) => operand.less_than(Term::FALSE),
            Term::Not(condition) => *condition,
            Term::All(all) => Term::any(all.into_iter().map(Term::not)),
            Term::Any(any) => Term::all(any.into_iter().map(Term::not)),
            other => Term::Not(other.into()),
        }
    }
}
