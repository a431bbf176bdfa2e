//! The ways in which a term can fail to have a value.

use super::evaluate::{MAX_GROWTH_BITS, MAX_LOOP_TURNS};
use super::functions::MAX_ZECKENDORF_BITS;
use super::{Aggregate, Binary, Pick, Term};
use crate::Error;
use crate::number::is_negative;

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
    NoPosition,
    ListIndexOutOfRange,
    NegativeFactored,
}

impl Fault {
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
            Fault::NoPosition => bad("`lost` or `grundy` is asked of heaps that are no position"),
            Fault::ListIndexOutOfRange => bad("an index of a list is out of range")
                .with_help("the first item has the index 0"),
            Fault::NegativeFactored => bad("`divisors` or `factors` of a negative number"),
            Fault::ZeckendorfTooLarge => {
                limit(format!("`zeck_low` meets a number of over {MAX_ZECKENDORF_BITS} bits"))
            }
            Fault::IndexOutOfRange => bad("a heap index is out of range")
                .with_help("indexes run from 0 to `len(heaps) - 1`"),
            Fault::NumberTooLarge => {
                limit(format!("a power, shift or product adds more than {MAX_GROWTH_BITS} bits"))
            }
            Fault::PrimeTooLarge => {
                limit("`is_prime`, `divisors` or `factors` meets a number above 2^64".into())
            }
            Fault::RangeTooLong => limit("ranges have too many numbers".into()).with_help(format!(
                "the most is {MAX_LOOP_TURNS}, and less on long numbers or in `distinct`"
            )),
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

impl Term {
    /// Whether some values might make the term bad input: a division by zero, say.
    pub fn can_fail(&self) -> bool {
        self.contains(&Term::can_fail_itself)
    }

    /// Whether the outermost operation can fail where its operands have values.
    pub fn can_fail_itself(&self) -> bool {
        match self {
            Term::Fail(_) => true,
            Term::Binary(binary, _, right) => match binary {
                Binary::Mul => false,
                Binary::Div | Binary::Mod => right.constant().is_none(),
                Binary::Shl | Binary::Shr => true,
                Binary::Pow => right.constant().is_none_or(is_negative),
            },
            Term::Apply(function, only) => function.needs_natural() && !only.is_natural(),
            Term::XorMod(modulus, _) => modulus.constant().is_none(),
            Term::Loop(it) => it.aggregate.needs_an_item(),
            Term::Lookup(it) => matches!(it.pick, Pick::Item(_)),
            Term::Const(_)
            | Term::Var(_)
            | Term::Sum(..)
            | Term::Reduce(..)
            | Term::Abs(_)
            | Term::If(..)
            | Term::NonNegative(_)
            | Term::Zero(_)
            | Term::Not(_)
            | Term::All(_)
            | Term::Any(_)
            | Term::Distinct(_)
            | Term::IsSquare(_)
            | Term::IsPrime(_) => false,
        }
    }

    /// A condition that is enough for the outermost operation not to fail.
    pub fn precondition(&self) -> Term {
        match self {
            _ if !self.can_fail_itself() => Term::TRUE,
            Term::Binary(Binary::Div | Binary::Mod, _, divisor) => divisor.clone().truth(),
            Term::Binary(_, _, natural) | Term::Apply(_, natural) => {
                natural.clone().at_least(Term::FALSE)
            }
            Term::XorMod(modulus, _) => modulus.clone().at_least(Term::TRUE),
            Term::Lookup(it) => it.is_in_range(),
            _ => Term::FALSE,
        }
    }
}
