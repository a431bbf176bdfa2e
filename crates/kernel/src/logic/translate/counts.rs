//! Counts of binary digits: `bit_count`, and the logarithms `bit_length` and `trailing_zeros`.
//!
//! No automaton relates a count to its own digits, so a count never becomes a [`Value`]. Two things
//! that follow from it do:
//!
//! - For a logarithm `t`, the number `2**t`. That keeps order, so it decides comparisons.
//! - A count that stops at a constant, or starts again there. It is a number of ones: for a
//!   logarithm, those of `2**t - 1`.
//!
//! Each method is exact or refuses. They are tried only where a term has no plain translation.

use super::values::{MAX_CASES, cases};
use super::{Guarded, Translation, branch};
use crate::automata::{Bitwise, Digitwise, Formula, Value};
use crate::logic::{after, before};
use bouton_rules::error::{Stop, if_covered};
use bouton_rules::number::Int;
use bouton_rules::term::{Binary, Function, Reduce, Term, Var};
use bouton_rules::{Error, Numeration, Result};

/// A value, and a constant that goes with it.
type Offset = (Guarded<Value>, Int);

fn small(number: &Int) -> Option<u32> {
    u32::try_from(number).ok().filter(|&it| it <= MAX_CASES)
}

impl Translation<'_> {
    /// Tries `by_counts` if the plain translation of a term with counts was refused. If that is
    /// refused too, the first reason stands.
    pub(super) fn or_by_counts<T>(
        &mut self,
        refusal: Error,
        term: &Term,
        by_counts: fn(&mut Self, &Term) -> Result<T>,
    ) -> Result<T> {
        let is_count = |part: &Term| match part {
            Term::Var(Var::Now(index) | Var::Next(index)) => self.coding.is_power(*index),
            Term::Apply(function, _) => !matches!(function, Function::Isqrt | Function::ZeckLow),
            _ => false,
        };
        if refusal.stop() != Some(Stop::NotApplicable) || !term.contains(&is_count) {
            return Err(refusal);
        }
        let meaning = if_covered(by_counts(self, term))?.ok_or(refusal)?;
        self.digits = self.digits.or(Some(Numeration::BINARY));
        Ok(meaning)
    }

    fn uncovered<T>(&self) -> Result<T> {
        Err(self.refusal("a count of digits"))
    }

    /// For `NonNegative` and `Zero`.
    pub(super) fn compared(&mut self, term: &Term) -> Result<Guarded<Formula>> {
        let (difference, test): (_, fn(Value) -> Formula) = match term {
            Term::NonNegative(only) => (only, Formula::non_negative),
            Term::Zero(only) => (only, Formula::zero),
            _ => return self.uncovered(),
        };
        let (rest, counts) = self.separated(difference)?;
        let (left, right): (Vec<_>, Vec<_>) = counts.into_iter().partition(|it| it.0 >= Int::ZERO);
        if (left.is_empty() || right.is_empty())
            && let (Some(low), Some(high)) = self.value(&rest)?.meaning.bounds()
        {
            // One count of this size settles the comparison, so it need not go on.
            let enough = Term::Const(high.max(-low) + Int::ONE);
            let stopped = left.iter().chain(&right).map(|(weight, count)| {
                (weight.clone(), Term::reduce(Reduce::Min, [enough.clone(), count.clone()]))
            });
            let are_natural = left.iter().chain(&right).all(|it| it.1.is_natural());
            let sum = Term::weighted_sum(stopped) + rest.clone();
            if are_natural && let Some(value) = if_covered(self.value(&sum))? {
                return Ok(value.map(test));
            }
        }
        let sides = [Term::weighted_sum(left) + rest, -Term::weighted_sum(right)];
        Ok(self.powers(&sides)?.0.map(|powers| test(powers[0].minus(&powers[1]))))
    }

    /// For a remainder, a mask, a minimum with a constant, and a shift.
    pub(super) fn counted(&mut self, term: &Term) -> Result<Guarded<Value>> {
        match term {
            Term::Binary(Binary::Mod, dividend, divisor)
                if let Some(modulus @ 1..) = divisor.constant().and_then(small) =>
            {
                Ok(self.congruent(dividend, modulus)?.map(|it| it.remainder(&modulus.into())))
            }
            Term::Reduce(Reduce::BitAnd, parts)
                if let Some(mask) = parts[0].constant().and_then(small) =>
            {
                // The mask is among the parts, and clears all digits that may be wrong.
                self.congruent(term, (mask + 1).next_power_of_two())
            }
            Term::Reduce(Reduce::Min, parts) if let Some(most) = parts[0].constant() => {
                let each = parts.iter().map(|part| self.up_to(part, most));
                Ok(Guarded::list(each.collect::<Result<_>>()?).map(Value::least))
            }
            Term::Binary(Binary::Shl, factor, count) if let Some(factor) = factor.constant() => {
                let (Guarded { meaning, fault }, exponent) = self.power(count)?;
                let [up, down] = [exponent.clone(), -exponent].map(|it| it.max(Int::ZERO));
                let power = meaning.times(self.two_to(&up)?).quotient(&self.two_to(&down)?);
                // It was rounded down to 0 exactly if the count is negative.
                let negative = Formula::Constant(!down.is_zero()) & Formula::zero(power.clone());
                let fault = fault | negative;
                Ok(Guarded { meaning: power.times(factor.clone()), fault })
            }
            _ => self.uncovered(),
        }
    }

    /// A value that differs from the term by a multiple of the modulus.
    fn congruent(&mut self, term: &Term, modulus: u32) -> Result<Guarded<Value>> {
        let mut each = |parts: Vec<&Term>| -> Result<Guarded<Vec<Value>>> {
            let values = parts.into_iter().map(|part| self.congruent(part, modulus));
            Ok(Guarded::list(values.collect::<Result<_>>()?))
        };
        match term {
            Term::Sum(constant, parts) => {
                let weights = parts.iter().map(|part| part.0.clone());
                let sum =
                    |all: Vec<Value>| Value::sum(all.into_iter().zip(weights), constant.clone());
                Ok(each(term.children())?.map(sum))
            }
            Term::Reduce(reduce @ (Reduce::Xor | Reduce::BitAnd | Reduce::BitOr), _)
                if modulus.is_power_of_two() =>
            {
                let operator = match reduce {
                    Reduce::Xor => Bitwise::Xor,
                    Reduce::BitAnd => Bitwise::And,
                    _ => Bitwise::Or,
                };
                Ok(each(term.children())?.map(|all| Value::bits(operator, all)))
            }
            Term::If(test, yes, no) => {
                let (yes, no) = (self.congruent(yes, modulus)?, self.congruent(no, modulus)?);
                Ok(branch(self.condition(test)?, yes, no, Value::choice))
            }
            _ if let Some(plain) = if_covered(self.value(term))? => Ok(plain),
            Term::Binary(Binary::Div, dividend, divisor)
                if let Some(divisor) = divisor.constant()
                    && let Some(longer @ 1..) = small(&(divisor * modulus)) =>
            {
                Ok(self.congruent(dividend, longer)?.map(|it| it.quotient(divisor)))
            }
            _ => {
                let (ones, more) = self.ones(term)?;
                let counter = Digitwise::Ones { last: modulus - 1, then: 0 };
                Ok(ones.map(|ones| counter.of(ones).plus(more)))
            }
        }
    }

    /// A value that is the term where that is below `most`, and otherwise at least `most`.
    fn up_to(&mut self, term: &Term, most: &Int) -> Result<Guarded<Value>> {
        if let Some(plain) = if_covered(self.value(term))? {
            return Ok(plain);
        }
        let (ones, more) = self.ones(term)?;
        let Some(last) = small(&(most - &more).max(Int::ZERO)) else { return self.uncovered() };
        Ok(ones.map(|ones| Digitwise::Ones { last, then: last }.of(ones).plus(more)))
    }

    /// The term is the number of ones of the value, plus the constant.
    fn ones(&mut self, term: &Term) -> Result<Offset> {
        if let Term::Apply(Function::BitCount, only) = term {
            return Ok((self.magnitude(only)?, Int::ZERO));
        }
        let (power, exponent) = self.power(term)?;
        Ok((power.map(|power| power.plus(-1)), exponent))
    }

    /// A power of two, and a constant: the term is its exponent plus that constant.
    fn power(&mut self, term: &Term) -> Result<Offset> {
        let start = self.size;
        self.repeat(start, 0)?;
        let power = match term {
            Term::Var(Var::Now(at)) if self.coding.is_power(*at) => Guarded::safe(before(*at)),
            Term::Var(Var::Next(at)) if self.coding.is_power(*at) => Guarded::safe(after(*at)),
            Term::Apply(Function::BitLength, only) => {
                self.magnitude(only)?.map(|size| Digitwise::PowerAbove.of(size))
            }
            Term::Apply(Function::TrailingZeros, only) => {
                let number = self.value(only)?;
                self.repeat(start, 1)?;
                let lowest = number.map(|it| Value::bits(Bitwise::And, [it.times(-1), it]));
                lowest.map(|lowest| Value::greatest([lowest, Value::constant(1)]))
            }
            Term::Reduce(reduce @ (Reduce::Min | Reduce::Max), parts) => {
                let (powers, exponent) = self.powers(parts)?;
                let join = if *reduce == Reduce::Min { Value::least } else { Value::greatest };
                return Ok((powers.map(join), exponent));
            }
            Term::If(test, yes, no) => {
                let ((yes, first), (no, second)) = (self.power(yes)?, self.power(no)?);
                let least = first.clone().min(second.clone());
                let (yes, no) =
                    (self.raised(yes, first - &least)?, self.raised(no, second - &least)?);
                return Ok((branch(self.condition(test)?, yes, no, Value::choice), least));
            }
            _ => return self.power_of_sum(term),
        };
        Ok((power, Int::ZERO))
    }

    /// For at most one logarithm, plus something that has few cases.
    fn power_of_sum(&mut self, term: &Term) -> Result<Offset> {
        let (start, (rest, counts)) = (self.size, self.separated(term)?);
        let (base, exponent) = match &counts[..] {
            [] => (Guarded::safe(Value::constant(1)), Int::ZERO),
            [(weight, only)] if weight.is_one() && only != term => self.power(only)?,
            _ => return self.uncovered(),
        };
        let rest = self.value(&rest)?;
        let Some(low) = rest.meaning.bounds().0 else { return self.uncovered() };
        let power = self.by_cases(start, rest, "a count of digits", |number| {
            Ok(base.meaning.times(Binary::Shl.apply(&Int::ONE, &(number - &low))?))
        })?;
        Ok((Guarded { fault: Formula::any([base.fault, power.fault]), ..power }, exponent + low))
    }

    /// The same for several terms, with one constant for all.
    fn powers(&mut self, terms: &[Term]) -> Result<(Guarded<Vec<Value>>, Int)> {
        let each = terms.iter().map(|term| self.power(term)).collect::<Result<Vec<_>>>()?;
        let least = each.iter().map(|it| it.1.clone()).min().unwrap_or_default();
        let raised = each.into_iter().map(|(power, own)| self.raised(power, own - &least));
        Ok((Guarded::list(raised.collect::<Result<_>>()?), least))
    }

    fn raised(&self, power: Guarded<Value>, places: Int) -> Result<Guarded<Value>> {
        self.two_to(&places).map(|factor| power.map(|power| power.times(factor)))
    }

    fn two_to(&self, exponent: &Int) -> Result<Int> {
        Binary::Shl.apply(&Int::ONE, exponent).or_else(|_| self.uncovered())
    }

    /// The sum of those parts of a sum that have few cases, and the others with their weights.
    fn separated(&mut self, term: &Term) -> Result<(Term, Vec<(Int, Term)>)> {
        let (constant, parts) = term.clone().into_sum();
        let (mut few, mut others) = (vec![(constant, Term::TRUE)], Vec::new());
        for part in parts {
            match if_covered(self.value(&part.1))?.and_then(|it| cases(&it.meaning)) {
                Some(_) => few.push(part),
                None => others.push(part),
            }
        }
        Ok((Term::weighted_sum(few), others))
    }
}
