//! Terms with some of their parts replaced.

use super::{Loop, Term, Var};

impl Term {
    /// The term with each variable replaced, in normal form again. A loop's counter must stay.
    pub fn substitute(&self, replace: &impl Fn(Var) -> Term) -> Term {
        match self {
            Term::Var(var) => replace(*var),
            _ => self.map_children(&|child| child.substitute(replace)),
        }
    }

    /// A term about a position, said of the one with these coordinates.
    pub fn at(&self, point: &[Term]) -> Term {
        self.substitute(&|var| match var {
            Var::Now(coordinate) => point[coordinate].clone(),
            _ => var.into(),
        })
    }

    /// The coordinates of a position, for as many as it has.
    pub fn coordinates(count: usize) -> Vec<Term> {
        (0..count).map(|coordinate| Var::Now(coordinate).into()).collect()
    }

    /// The term with `by` wherever it has `part`, in normal form again.
    pub fn replaced(&self, part: &Term, by: &Term) -> Term {
        if self == part { by.clone() } else { self.map_children(&|child| child.replaced(part, by)) }
    }

    /// The same operation on other operands, in normal form again.
    pub fn map_children(&self, inner: &dyn Fn(&Term) -> Term) -> Term {
        match self {
            Term::Const(_) | Term::Fail(_) | Term::Var(_) => self.clone(),
            Term::Sum(constant, parts) => Term::weighted_sum(
                (parts.iter().map(|(weight, part)| (weight.clone(), inner(part))))
                    .chain([(constant.clone(), Term::TRUE)]),
            ),
            Term::Reduce(reduce, operands) => Term::reduce(*reduce, operands.iter().map(inner)),
            Term::Binary(binary, left, right) => Term::binary(*binary, inner(left), inner(right)),
            Term::Abs(only) => inner(only).abs(),
            Term::If(condition, then, otherwise) => {
                Term::if_else(inner(condition), inner(then), inner(otherwise))
            }
            Term::NonNegative(only) => inner(only).at_least(Term::FALSE),
            Term::Zero(only) => inner(only).equals(Term::FALSE),
            Term::Not(only) => !inner(only),
            Term::All(all) => Term::all(all.iter().map(inner)),
            Term::Any(any) => Term::any(any.iter().map(inner)),
            Term::Distinct(operands) => Term::distinct(operands.iter().map(inner).collect()),
            Term::IsSquare(only) => inner(only).square_test(),
            Term::IsPrime(only) => inner(only).prime_test(),
            Term::Apply(function, only) => inner(only).apply(*function),
            Term::XorMod(modulus, operands) => {
                Term::xor_mod(inner(modulus), operands.iter().map(inner).collect())
            }
            Term::Lookup(it) => it.map_operands(inner),
            Term::Loop(it) => Term::Loop(Box::new(Loop {
                from: inner(&it.from),
                to: inner(&it.to),
                filter: inner(&it.filter),
                body: inner(&it.body),
                step: it.step.clone(),
                ..**it
            })),
        }
    }
}
