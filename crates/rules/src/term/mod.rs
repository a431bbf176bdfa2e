//! Arithmetic over the coordinates of a position and a move, in a normal form.
//!
//! Rules become terms once the number of heaps is fixed. Different wordings of one linear
//! condition, such as `x' < x` and `x >= x' + 1`, become the same term, so engines can match
//! on shape. Build terms with the constructors in `build`, which keep the form.

mod build;
mod evaluate;
mod faults;
mod feasible;
mod functions;
mod inequalities;
mod interval;
mod lookup;
mod narrow;
mod order;
mod rewrite;
mod solving;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut};

pub use faults::Fault;
pub use feasible::{equivalent, implies, implies_within, may_hold};
pub use functions::xor_mod_of;
pub use interval::Interval;
pub use lookup::{List, Lookup, Pick, Table};
pub(crate) use solving::Solving;

use crate::number::{Int, is_negative};
pub use crate::rules::syntax::{Aggregate, Factoring, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Var {
    /// A coordinate of the position: a natural number.
    Now(usize),
    /// A heap or state after the move: a natural number.
    Next(usize),
    /// A part of a split, or a loop's counter: any integer.
    Local(usize),
}

/// A condition is a term whose value is 0 or 1. `All`, `Any` and `If` short-circuit, which
/// matters only for whether a [`Fault`] is reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Const(Int),
    Var(Var),
    /// A constant plus multiples of distinct, sorted terms, none of them a sum or a constant.
    Sum(Int, Vec<(Int, Term)>),
    /// Two or more sorted operands.
    Reduce(Reduce, Vec<Term>),
    /// A product with a constant is a `Sum`, and a shift by a constant is a `Sum` or a `Div`.
    Binary(Binary, Box<Term>, Box<Term>),
    Abs(Box<Term>),
    If(Box<Term>, Box<Term>, Box<Term>),
    /// The operand is at least 0. Its coefficients have no common factor.
    NonNegative(Box<Term>),
    /// The operand is 0. Its coefficients have no common factor, and the first is positive.
    Zero(Box<Term>),
    /// Never around `NonNegative`, `Not`, `All` or `Any`.
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    /// Three or more operands.
    Distinct(Vec<Term>),
    IsSquare(Box<Term>),
    IsPrime(Box<Term>),
    /// An aggregate over a range that cannot be unrolled: it is long, or depends on the position.
    Loop(Box<Loop>),
    Fail(Fault),
    Apply(Function, Box<Term>),
    /// A modulus other than the constant 2, and sorted operands.
    XorMod(Box<Term>, Vec<Term>),
    /// An item or the length of a list that is not unrolled. Some operand is no constant.
    Lookup(Box<Lookup>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reduce {
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
    Gcd,
}

/// With Python's meaning: `Div` rounds down, and `Mod` has the divisor's sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binary {
    Mul,
    Div,
    Mod,
    Shl,
    Shr,
    /// A small constant power of a small term is a product, and a power of 2 is a shift.
    Pow,
}

/// `aggregate(body for Local(counter) in range(from, to, step) if filter)`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop {
    pub aggregate: Aggregate,
    pub counter: usize,
    pub from: Term,
    pub to: Term,
    pub step: Int,
    pub filter: Term,
    pub body: Term,
}

impl Term {
    pub const TRUE: Term = Term::Const(Int::ONE);
    pub const FALSE: Term = Term::Const(Int::ZERO);

    pub fn constant(&self) -> Option<&Int> {
        match self {
            Term::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Term> {
        match self {
            Term::Const(_) | Term::Var(_) | Term::Fail(_) => vec![],
            Term::Sum(_, parts) => parts.iter().map(|(_, part)| part).collect(),
            Term::Reduce(_, all) | Term::All(all) | Term::Any(all) | Term::Distinct(all) => {
                all.iter().collect()
            }
            Term::Binary(_, left, right) => vec![left, right],
            Term::If(condition, then, otherwise) => vec![condition, then, otherwise],
            Term::Abs(only)
            | Term::NonNegative(only)
            | Term::Zero(only)
            | Term::Not(only)
            | Term::IsSquare(only)
            | Term::IsPrime(only)
            | Term::Apply(_, only) => vec![only],
            Term::XorMod(modulus, operands) => [&**modulus].into_iter().chain(operands).collect(),
            Term::Lookup(it) => it.operands(),
            Term::Loop(it) => vec![&it.from, &it.to, &it.filter, &it.body],
        }
    }

    /// Whether `test` holds of this term or of any term inside it.
    pub fn contains(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    /// The term and all inside it, the innermost first.
    pub fn subterms(&self) -> Vec<&Term> {
        let mut all = Vec::from_iter(self.children().into_iter().flat_map(Term::subterms));
        all.push(self);
        all
    }

    pub fn reads(&self, test: impl Fn(Var) -> bool) -> bool {
        self.contains(&|term| matches!(term, Term::Var(var) if test(*var)))
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Term::size).sum::<usize>()
    }

    /// Whether the value is always 0 or 1.
    pub fn is_condition(&self) -> bool {
        match self {
            Term::Const(value) => value.is_zero() || value.is_one(),
            Term::If(_, then, otherwise) => then.is_condition() && otherwise.is_condition(),
            Term::Loop(it) => match it.aggregate {
                Aggregate::All | Aggregate::Any | Aggregate::Distinct => true,
                Aggregate::Sum
                | Aggregate::Xor
                | Aggregate::Count
                | Aggregate::Min
                | Aggregate::Max
                | Aggregate::Gcd
                | Aggregate::First => false,
            },
            Term::Var(_)
            | Term::Sum(..)
            | Term::Reduce(..)
            | Term::Binary(..)
            | Term::Abs(_)
            | Term::Apply(..)
            | Term::Lookup(_)
            | Term::XorMod(..) => false,
            Term::NonNegative(_)
            | Term::Zero(_)
            | Term::Not(_)
            | Term::All(_)
            | Term::Any(_)
            | Term::Distinct(_)
            | Term::IsSquare(_)
            | Term::IsPrime(_)
            | Term::Fail(_) => true,
        }
    }

    /// Whether the form alone shows that the value is never negative.
    pub fn is_natural(&self) -> bool {
        match self {
            Term::Const(value) => !is_negative(value),
            Term::Var(var) => matches!(var, Var::Now(_) | Var::Next(_)),
            Term::Sum(constant, parts) => {
                !is_negative(constant)
                    && parts.iter().all(|(weight, part)| !is_negative(weight) && part.is_natural())
            }
            Term::Reduce(Reduce::Gcd, _) | Term::Abs(_) | Term::Apply(..) => true,
            Term::Reduce(Reduce::Max | Reduce::BitAnd, all) => all.iter().any(Term::is_natural),
            Term::Reduce(Reduce::Min | Reduce::Xor | Reduce::BitOr, all) | Term::XorMod(_, all) => {
                all.iter().all(Term::is_natural)
            }
            Term::Binary(binary, left, right) => match binary {
                Binary::Mul if left == right => true,
                Binary::Mul | Binary::Div => left.is_natural() && right.is_natural(),
                Binary::Mod => right.is_natural(),
                Binary::Shl | Binary::Shr | Binary::Pow => left.is_natural(),
            },
            Term::If(_, then, otherwise) => then.is_natural() && otherwise.is_natural(),
            Term::Lookup(it) => it.is_natural(),
            _ => self.is_condition(),
        }
    }

    /// The conditions that must all hold for this one to hold.
    pub fn conjuncts(&self) -> &[Term] {
        match self {
            Term::All(all) => all,
            _ if *self == Term::TRUE => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The same with `distinct` pair by pair, and with the bound that a square or a prime obeys.
    pub fn parts(&self) -> Vec<Term> {
        let each = self.conjuncts().iter().flat_map(|part| match part {
            Term::Distinct(all) => Term::unequal_pairs(all).collect(),
            Term::IsSquare(only) => vec![only.clone().at_least(Term::FALSE), part.clone()],
            Term::IsPrime(only) => vec![only.clone().at_least(Term::number(2)), part.clone()],
            _ => vec![part.clone()],
        });
        each.filter(|part| *part != Term::TRUE).collect()
    }

    /// The term as a constant plus multiples of other terms.
    pub fn into_sum(self) -> (Int, Vec<(Int, Term)>) {
        match self {
            Term::Const(constant) => (constant, vec![]),
            Term::Sum(constant, parts) => (constant, parts),
            other => (Int::ZERO, vec![(Int::ONE, other)]),
        }
    }
}

/// Something for each variable: its value, or its interval.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slots<T> {
    pub now: Vec<T>,
    pub next: Vec<T>,
    pub locals: Vec<T>,
}

impl<T> Index<Var> for Slots<T> {
    type Output = T;

    fn index(&self, var: Var) -> &T {
        match var {
            Var::Now(index) => &self.now[index],
            Var::Next(index) => &self.next[index],
            Var::Local(index) => &self.locals[index],
        }
    }
}

impl<T> IndexMut<Var> for Slots<T> {
    fn index_mut(&mut self, var: Var) -> &mut T {
        match var {
            Var::Now(index) => &mut self.now[index],
            Var::Next(index) => &mut self.next[index],
            Var::Local(index) => &mut self.locals[index],
        }
    }
}
