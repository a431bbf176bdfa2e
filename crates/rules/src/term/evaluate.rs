//! The exact value of a term.

use super::functions::{MAX_ZECKENDORF_BITS, power, xor_mod};
use super::{Aggregate, Binary, Loop, Reduce, Slots, Term};
use crate::Error;
use crate::number::{self, Int, bit_length, is_negative};

/// The most bits that a left shift or a power adds, and the most bits in the smaller factor of a product.
pub(super) const MAX_GROWTH_BITS: usize = 1 << 16;
/// The most turns of all the loops in one evaluation.
const MAX_LOOP_TURNS: u64 = 1 << 22;

/// Why a term has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fault {
    DivisionByZero,
    EmptyExtreme,
    /// Also a negative exponent, since `2**k` is a shift.
    NegativeShift,
    IndexOutOfRange,
    /// This and the next two are limits of ours, not mistakes in the rules.
    NumberTooLarge,
    PrimeTooLarge,
    RangeTooLong,
    /// A limit of ours too.
    ZeckendorfTooLarge,
    NegativeArgument,
    ModulusBelowOne,
    NoFirstItem,
    SortedIndexOutOfRange,
}

impl Fault {
    /// The turns of loops that an evaluation is known to have taken before it failed so.
    pub fn loop_turns(self) -> u64 {
        if self == Fault::RangeTooLong { MAX_LOOP_TURNS } else { 0 }
    }

    /// `place` reads like "at position 3 0".
    pub fn error(self, place: &str) -> Error {
        let limit = |what: String| Error::too_large(format!("{what} {place}"));
        let bad = |what: &str| Error::bad_input(format!("{what} {place}"));
        match self {
            Fault::DivisionByZero => {
                bad("division by zero").with_help("guard it, as in `b > 0 and a % b == 0`")
            }
            Fault::EmptyExtreme => bad("`min` or `max` of an empty list"),
            Fault::NegativeShift => bad("a negative exponent, or a shift by a negative count"),
            Fault::NegativeArgument => bad("`isqrt` or `zeck_low` of a negative number"),
            Fault::ModulusBelowOne => bad("`xor_mod` with a modulus below 1"),
            Fault::NoFirstItem => bad("`next` finds no item")
                .with_help("give it a default, as in `next((h for h in heaps if h > 0), 0)`"),
            Fault::SortedIndexOutOfRange => bad("an index of `sorted` is out of range"),
            Fault::ZeckendorfTooLarge => {
                limit(format!("`zeck_low` meets a number of over {MAX_ZECKENDORF_BITS} bits"))
            }
            Fault::IndexOutOfRange => bad("a heap index is out of range")
                .with_help("indexes run from 0 to `len(heaps) - 1`"),
            Fault::NumberTooLarge => {
                limit(format!("a power, shift or product adds more than {MAX_GROWTH_BITS} bits"))
            }
            Fault::PrimeTooLarge => limit("`is_prime` meets a number above 2^64".into()),
            Fault::RangeTooLong => limit(format!("ranges have more than {MAX_LOOP_TURNS} numbers")),
        }
    }
}

impl Aggregate {
    /// Whether an empty list is a fault.
    pub fn needs_an_item(self) -> bool {
        match self {
            Aggregate::Min | Aggregate::Max | Aggregate::First => true,
            Aggregate::Sum
            | Aggregate::Xor
            | Aggregate::Count
            | Aggregate::All
            | Aggregate::Any
            | Aggregate::Gcd
            | Aggregate::Distinct => false,
        }
    }
}

impl Reduce {
    pub fn neutral(self) -> Option<Int> {
        match self {
            Reduce::Xor | Reduce::BitOr | Reduce::Gcd => Some(Int::ZERO),
            Reduce::BitAnd => Some(Int::NEG_ONE),
            Reduce::Min | Reduce::Max => None,
        }
    }

    pub fn apply(self, a: &Int, b: &Int) -> Int {
        match self {
            Reduce::Xor => a ^ b,
            Reduce::BitAnd => a & b,
            Reduce::BitOr => a | b,
            Reduce::Min => a.min(b).clone(),
            Reduce::Max => a.max(b).clone(),
            Reduce::Gcd => number::gcd(a, b),
        }
    }
}

impl Binary {
    pub fn apply(self, a: &Int, b: &Int) -> Result<Int, Fault> {
        match self {
            Binary::Mul if bit_length(a).min(bit_length(b)) > MAX_GROWTH_BITS => {
                Err(Fault::NumberTooLarge)
            }
            Binary::Mul => Ok(a * b),
            Binary::Pow => power(a, b),
            Binary::Div | Binary::Mod if b.is_zero() => Err(Fault::DivisionByZero),
            Binary::Div => Ok(number::floor_div(a, b)),
            Binary::Mod => Ok(number::floor_mod(a, b)),
            Binary::Shl | Binary::Shr if is_negative(b) => Err(Fault::NegativeShift),
            Binary::Shl => match usize::try_from(b) {
                Ok(count @ ..=MAX_GROWTH_BITS) => Ok(a << count),
                _ => Err(Fault::NumberTooLarge),
            },
            Binary::Shr => {
                let count = usize::try_from(b).unwrap_or(usize::MAX).min(bit_length(a));
                Ok(number::floor_div(a, &(Int::ONE << count)))
            }
        }
    }
}

pub(super) fn primality(value: &Int) -> Result<Int, Fault> {
    match u64::try_from(value) {
        Ok(small) => Ok(number::is_prime(small).into()),
        Err(_) if is_negative(value) => Ok(Int::ZERO),
        Err(_) => Err(Fault::PrimeTooLarge),
    }
}

pub(super) fn all_different<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}

impl Term {
    /// The value. Loops use `values.locals` for their counters, and lengthen it if need be.
    pub fn evaluate(&self, values: &mut Slots<Int>) -> Result<Int, Fault> {
        Evaluation { values, loop_turns: 0 }.value(self)
    }

    pub fn holds(&self, values: &mut Slots<Int>) -> Result<bool, Fault> {
        Evaluation { values, loop_turns: 0 }.holds(self)
    }

    /// Like `evaluate`, with the number of turns that loops took.
    pub fn evaluate_counting(&self, values: &mut Slots<Int>) -> Result<(Int, u64), Fault> {
        let mut evaluation = Evaluation { values, loop_turns: 0 };
        Ok((evaluation.value(self)?, evaluation.loop_turns))
    }

    /// Like `holds`, with the number of turns that loops took.
    pub fn holds_counting(&self, values: &mut Slots<Int>) -> Result<(bool, u64), Fault> {
        let mut evaluation = Evaluation { values, loop_turns: 0 };
        Ok((evaluation.holds(self)?, evaluation.loop_turns))
    }
}

struct Evaluation<'a> {
    values: &'a mut Slots<Int>,
    loop_turns: u64,
}

impl Evaluation<'_> {
    fn holds(&mut self, term: &Term) -> Result<bool, Fault> {
        Ok(!self.value(term)?.is_zero())
    }

    fn finds(&mut self, truth: bool, conditions: &[Term]) -> Result<bool, Fault> {
        for condition in conditions {
            if self.holds(condition)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn value(&mut self, term: &Term) -> Result<Int, Fault> {
        Ok(match term {
            Term::Const(value) => value.clone(),
            Term::Var(var) => self.values[*var].clone(),
            Term::Sum(constant, parts) => {
                let mut total = constant.clone();
                for (weight, part) in parts {
                    total += self.value(part)? * weight;
                }
                total
            }
            Term::Reduce(reduce, operands) => {
                let mut result = self.value(&operands[0])?;
                for operand in &operands[1..] {
                    result = reduce.apply(&result, &self.value(operand)?);
                }
                result
            }
            Term::Binary(binary, a, b) => binary.apply(&self.value(a)?, &self.value(b)?)?,
            Term::Abs(only) => self.value(only).map(|value| value.signum() * value)?,
            Term::If(condition, then, otherwise) => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.value(branch)?
            }
            Term::NonNegative(only) => (!is_negative(&self.value(only)?)).into(),
            Term::Zero(only) | Term::Not(only) => (!self.holds(only)?).into(),
            Term::All(all) => (!self.finds(false, all)?).into(),
            Term::Any(any) => self.finds(true, any)?.into(),
            Term::Distinct(operands) => {
                let values = operands.iter().map(|operand| self.value(operand));
                all_different(values.collect::<Result<_, _>>()?).into()
            }
            Term::IsSquare(only) => number::is_square(&self.value(only)?).into(),
            Term::IsPrime(only) => primality(&self.value(only)?)?,
            Term::Apply(function, only) => function.apply(&self.value(only)?)?,
            Term::XorMod(modulus, operands) => {
                let modulus = self.value(modulus)?;
                let values = operands.iter().map(|operand| self.value(operand));
                xor_mod(&modulus, &values.collect::<Result<Vec<_>, _>>()?)?
            }
            Term::Loop(it) => {
                // A term that was put inside another may reuse the number of an outer counter.
                let outer = self.values.locals.get(it.counter).cloned().unwrap_or_default();
                let value = self.run(it)?;
                self.values.locals[it.counter] = outer;
                value
            }
            Term::Fail(fault) => return Err(*fault),
        })
    }

    fn run(&mut self, it: &Loop) -> Result<Int, Fault> {
        let (mut counter, to) = (self.value(&it.from)?, self.value(&it.to)?);
        if self.values.locals.len() <= it.counter {
            self.values.locals.resize(it.counter + 1, Int::ZERO);
        }
        let mut items = Vec::new();
        while (&to - &counter).signum() == it.step.signum() {
            self.loop_turns += 1;
            if self.loop_turns > MAX_LOOP_TURNS {
                return Err(Fault::RangeTooLong);
            }
            self.values.locals[it.counter] = counter.clone();
            if self.holds(&it.filter)? {
                match (it.aggregate, self.value(&it.body)?) {
                    (Aggregate::All, item) if item.is_zero() => return Ok(Int::ZERO),
                    (Aggregate::Any, item) if !item.is_zero() => return Ok(Int::ONE),
                    (Aggregate::First, item) => return Ok(item),
                    (_, item) => items.push(Term::Const(item)),
                }
            }
            counter += &it.step;
        }
        self.value(&Term::aggregate(it.aggregate, items))
    }
}

impl Term {
    /// An aggregate of a known list.
    pub fn aggregate(aggregate: Aggregate, items: Vec<Term>) -> Term {
        match aggregate {
            Aggregate::Sum => Term::sum(items),
            Aggregate::Count => Term::sum(items.into_iter().map(Term::truth)),
            Aggregate::All => Term::all(items),
            Aggregate::Any => Term::any(items),
            Aggregate::Xor => Term::reduce(Reduce::Xor, items),
            Aggregate::Min => Term::reduce(Reduce::Min, items),
            Aggregate::Max => Term::reduce(Reduce::Max, items),
            Aggregate::Gcd => Term::reduce(Reduce::Gcd, items),
            Aggregate::Distinct => Term::distinct(items),
            Aggregate::First => items.into_iter().next().unwrap_or(Term::Fail(Fault::NoFirstItem)),
        }
    }
}
