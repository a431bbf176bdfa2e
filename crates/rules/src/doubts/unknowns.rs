//! What can be shown about a part of an expression, whatever the position and the parameters.
//!
//! Each name, and each aggregate that loops, is an unknown. The conditions around the part are
//! assumed. Every answer is one-sided: "not shown" is always allowed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::ground::{Lowering, Setup};
use crate::rules::syntax::{Expr, ExprKind, Items, Source};
use crate::term::{Binary, Term, Var, implies_within};

/// For a whole text: about 100 ms of reasoning.
const FUEL: usize = 400_000;
/// Far more than the parts that a person writes.
const MAX_NODES: usize = 500;
/// The most combinations of remainders to try.
const MAX_REMAINDERS: u64 = 1000;

pub(crate) struct Unknowns<'a> {
    setup: &'a Setup,
    /// By their text, and by the numbers of the bindings that it reads.
    numbers: FxHashMap<(String, Vec<usize>), usize>,
    bindings: Vec<Binding<'a>>,
    bindings_made: usize,
    /// Each is lowered only when something is asked, with the bindings that it had.
    assumed: Vec<Assumption>,
    fuel: usize,
}

struct Binding<'a> {
    name: &'a str,
    is_natural: bool,
    number: usize,
}

struct Assumption {
    condition: Expr,
    holds: bool,
    bindings: usize,
}

/// How many bindings and assumptions there were at some point.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl<'a> Unknowns<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let numbers = FxHashMap::default();
        Self { setup, numbers, bindings: vec![], bindings_made: 0, assumed: vec![], fuel: FUEL }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.bindings.len(), self.assumed.len())
    }

    pub fn back_to(&mut self, Mark(bindings, assumed): Mark) {
        self.bindings.truncate(bindings);
        self.assumed.truncate(assumed);
    }

    pub fn bind(&mut self, name: &'a str, is_natural: bool) {
        self.bindings_made += 1;
        self.bindings.push(Binding { name, is_natural, number: self.bindings_made });
    }

    pub fn assume(&mut self, condition: Expr, holds: bool) {
        self.assumed.push(Assumption { condition, holds, bindings: self.bindings.len() });
    }

    pub fn assume_legal(&mut self) {
        self.setup.rules.requires.iter().for_each(|it| self.assume(it.rule.clone(), true));
    }

    /// Whether the condition is shown to be false, wherever the assumptions hold.
    pub fn rules_out(&mut self, condition: &Term) -> bool {
        if *condition == Term::FALSE || self.fuel == 0 {
            return *condition == Term::FALSE;
        }
        let assumed = std::mem::take(&mut self.assumed);
        let known = assumed.iter().filter_map(|it| {
            let term = self.term_under(&it.condition, it.bindings)?.truth();
            Some(if it.holds { term } else { !term })
        });
        let known = Term::all(known.collect::<Vec<_>>());
        self.assumed = assumed;
        self.no_remainders_fit(condition, &known)
            || implies_within(&known, &!condition.clone(), &mut self.fuel)
    }

    /// Tries every case of a condition on remainders alone, such as `a * (a + 1) % 2 != 0`.
    fn no_remainders_fit(&mut self, condition: &Term, known: &Term) -> bool {
        if period(condition, false).is_none() {
            return false;
        }
        let related = known.conjuncts().iter().filter(|part| {
            period(part, false).is_some() && part.reads(|var| condition.reads(|own| own == var))
        });
        let all = Term::all(related.chain([condition]).cloned());
        let variable = |it: &Term| if let Term::Var(var) = it { Some(*var) } else { None };
        let unknowns = BTreeSet::from_iter(all.subterms().into_iter().filter_map(variable));
        let size = all.size();
        let Some(period) = period(&all, false) else { return false };
        let cases = unknowns.iter().try_fold(1, |cases: u64, _| cases.checked_mul(period));
        let Some(cases @ ..=MAX_REMAINDERS) = cases else { return false };
        (0..cases).all(|case| {
            self.fuel = self.fuel.saturating_sub(size);
            let digit = |var| {
                Term::number(unknowns.range(..var).fold(case, |rest, _| rest / period) % period)
            };
            self.fuel > 0 && all.substitute(&digit) == Term::FALSE
        })
    }

    /// Nothing if it is too large.
    pub fn term(&mut self, expr: &Expr) -> Option<Term> {
        self.term_under(expr, self.bindings.len())
    }

    fn term_under(&mut self, expr: &Expr, bindings: usize) -> Option<Term> {
        let (mut supplied, before) = (Vec::new(), self.fuel);
        self.supply(expr, bindings, &mut supplied)?;
        let lowering = Lowering::new(self.setup, &[], &[]).supplying(&supplied);
        let term = (before - self.fuel <= MAX_NODES)
            .then(|| lowering.limited_to(MAX_NODES).value(expr).ok())
            .flatten();
        self.fuel = self.fuel.saturating_sub(term.as_ref().map_or(MAX_NODES, Term::size));
        term
    }

    fn supply<'e>(
        &mut self,
        expr: &'e Expr,
        bindings: usize,
        supplied: &mut Vec<(&'e Expr, Term)>,
    ) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        let rules = &self.setup.rules;
        let binding = |name: &str| self.bindings[..bindings].iter().rfind(|it| it.name == name);
        let is_natural = match (&expr.kind, expr.kind.items()) {
            (ExprKind::Name { name, .. }, _) if rules.let_named(name).is_some() => false,
            (ExprKind::Length(_), _) => true,
            (ExprKind::Name { name, .. }, _) => {
                binding(name).map_or(rules.param(name).is_none(), |it| it.is_natural)
            }
            (ExprKind::Heap { .. } | ExprKind::HeapCount | ExprKind::Uses { .. }, _) => true,
            (ExprKind::Aggregate(..), Some(Items::Plain(Source::Heaps { .. }))) => true,
            (kind, Some(Items::Plain(Source::List(_))) | None)
                if kind
                    .source()
                    .is_none_or(|it| it.heaps().is_none() && !matches!(it, Source::Param(_))) =>
            {
                return kind
                    .children()
                    .into_iter()
                    .try_for_each(|it| self.supply(it, bindings, supplied));
            }
            _ => false,
        };
        let reads = |binding: &&Binding| {
            expr.contains(
                &|it| matches!(&it.kind, ExprKind::Name { name, .. } if name == binding.name),
            )
        };
        let read = self.bindings[..bindings].iter().filter(reads).map(|it| it.number).collect();
        let (text, fresh) = (expr.to_string(), self.numbers.len());
        self.fuel = self.fuel.saturating_sub(text.len() / 8 * (1 + bindings));
        let number = *self.numbers.entry((text, read)).or_insert(fresh);
        supplied
            .push((expr, if is_natural { Var::Now(number) } else { Var::Local(number) }.into()));
        Some(())
    }
}

/// A number that can be added to any unknown without changing the term. With `in_remainder`, the
/// term may change by a multiple of it, as a polynomial does.
fn period(term: &Term, in_remainder: bool) -> Option<u64> {
    let (own, in_remainder) = match term {
        Term::Var(_) => return in_remainder.then_some(1),
        Term::Loop(_) | Term::Fail(_) => return None,
        Term::Binary(Binary::Mod, _, modulus) => (u64::try_from(modulus.constant()?).ok()?, true),
        Term::Sum(..) | Term::Binary(Binary::Mul, ..) => (1, in_remainder),
        Term::Binary(Binary::Pow, _, exponent) => {
            u8::try_from(exponent.constant()?).ok().map(|_| (1, in_remainder))?
        }
        _ => (1, false),
    };
    term.children().into_iter().try_fold(own, |all, child| {
        let next = period(child, in_remainder)?;
        let mut multiples = (1..=next).map_while(|times| all.checked_mul(times));
        multiples.find(|it| it % next == 0).filter(|it| (1..=MAX_REMAINDERS).contains(it))
    })
}
