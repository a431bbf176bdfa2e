//! Evaluates a term as one heap grows, a whole linear stretch at a time.

use bouton_rules::number::Int;
use bouton_rules::term::{Reduce, Slots, Term, Var};

pub(super) const ENDLESS: u64 = u64::MAX;

/// The term is `value + slope * t` at `t` stones more, for all `t` below `length`.
#[derive(Clone, Copy)]
struct Stretch {
    value: i64,
    slope: i64,
    length: u64,
}

impl Stretch {
    fn level(value: impl Into<i64>, length: u64) -> Stretch {
        Stretch { value: value.into(), slope: 0, length }
    }

    fn until(self, length: u64) -> Stretch {
        Stretch { length: self.length.min(length), ..self }
    }

    fn plus(self, factor: i64, other: Stretch) -> Option<Stretch> {
        Some(Stretch {
            value: self.value.checked_add(factor.checked_mul(other.value)?)?,
            slope: self.slope.checked_add(factor.checked_mul(other.slope)?)?,
            length: self.length.min(other.length),
        })
    }

    /// For how long the value stays negative, zero or positive.
    fn same_sign(self) -> u64 {
        if self.slope == 0 || self.slope.signum() == self.value.signum() {
            return self.length;
        }
        self.value.unsigned_abs().div_ceil(self.slope.unsigned_abs()).clamp(1, self.length)
    }

    fn extreme(self, reduce: Reduce, other: Stretch) -> Option<Stretch> {
        let lead = self.plus(-1, other)?;
        let best = if (lead.value > 0) == (reduce == Reduce::Max) { self } else { other };
        Some(best.until(lead.same_sign()))
    }
}

/// A position, and the heap that grows.
pub(super) struct Ray<'a> {
    pub point: &'a [i64],
    pub heap: usize,
    /// Counts the nodes evaluated.
    pub work: &'a mut u64,
}

impl Ray<'_> {
    /// Whether the condition holds here, and for how many sizes from this one on that is sure to
    /// stay so: at least one. `None` if a number outgrows 64 bits.
    pub fn holds(&mut self, condition: &Term) -> Option<(bool, u64)> {
        self.stretch(condition).map(|it| (it.value != 0, it.same_sign()))
    }

    fn stretch(&mut self, term: &Term) -> Option<Stretch> {
        *self.work += 1;
        let small = |number: &Int| i64::try_from(number).ok();
        match term {
            Term::Const(value) => Some(Stretch::level(small(value)?, ENDLESS)),
            &Term::Var(Var::Now(at)) => {
                let slope = (at == self.heap).into();
                Some(Stretch { value: self.point[at], slope, length: ENDLESS })
            }
            Term::Sum(constant, parts) => {
                let start = Stretch::level(small(constant)?, ENDLESS);
                parts.iter().try_fold(start, |sum, (k, it)| sum.plus(small(k)?, self.stretch(it)?))
            }
            Term::Reduce(reduce @ (Reduce::Min | Reduce::Max), operands) => {
                let first = self.stretch(&operands[0])?;
                operands[1..].iter().try_fold(first, |a, b| a.extreme(*reduce, self.stretch(b)?))
            }
            Term::Abs(only) => {
                let only = self.stretch(only)?;
                only.extreme(Reduce::Max, only.plus(-2, only)?)
            }
            Term::If(condition, then, otherwise) => {
                let (holds, length) = self.holds(condition)?;
                Some(self.stretch(if holds { then } else { otherwise })?.until(length))
            }
            Term::NonNegative(only) => {
                self.stretch(only).map(|it| Stretch::level(it.value >= 0, it.same_sign()))
            }
            Term::Zero(only) | Term::Not(only) => {
                self.holds(only).map(|(holds, length)| Stretch::level(!holds, length))
            }
            Term::All(parts) => self.junction(false, parts),
            Term::Any(parts) => self.junction(true, parts),
            Term::Distinct(parts) => self.distinct(parts),
            _ => self.pointwise(term),
        }
    }

    /// One part with the `decisive` value settles the whole for as long as it keeps it.
    fn junction(&mut self, decisive: bool, parts: &[Term]) -> Option<Stretch> {
        let (mut decided, mut undecided) = (0, ENDLESS);
        for part in parts {
            match self.holds(part)? {
                (holds, length) if holds == decisive => decided = decided.max(length),
                (_, length) => undecided = undecided.min(length),
            }
            if decided == ENDLESS {
                break;
            }
        }
        Some(match decided {
            0 => Stretch::level(!decisive, undecided),
            _ => Stretch::level(decisive, decided),
        })
    }

    fn distinct(&mut self, parts: &[Term]) -> Option<Stretch> {
        let values: Vec<_> = parts.iter().map(|part| self.stretch(part)).collect::<Option<_>>()?;
        let (mut equal, mut apart) = (0, ENDLESS);
        for (index, first) in values.iter().enumerate() {
            *self.work += index as u64;
            for second in &values[..index] {
                match first.plus(-1, *second)? {
                    gap if gap.value == 0 => equal = equal.max(gap.same_sign()),
                    gap => apart = apart.min(gap.same_sign()),
                }
            }
        }
        Some(Stretch::level(equal == 0, if equal == 0 { apart } else { equal }))
    }

    /// An operation that is not linear keeps its value only while its operands keep theirs.
    fn pointwise(&mut self, term: &Term) -> Option<Stretch> {
        let mut length = ENDLESS;
        for operand in term.children() {
            let operand = self.stretch(operand)?;
            length = length.min(if operand.slope == 0 { operand.length } else { 1 });
        }
        *self.work += 8 * term.size() as u64;
        let now = self.point.iter().map(|&value| value.into()).collect();
        let value = term.evaluate(&mut Slots { now, next: vec![], locals: vec![] }).ok()?;
        Some(Stretch::level(i64::try_from(value).ok()?, length))
    }
}
