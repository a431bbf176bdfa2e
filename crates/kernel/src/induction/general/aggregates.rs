//! Writes an aggregate over all heaps in terms of the fields of a profile.

use super::profile::{Kind, Profile};
use super::reader::{Meaning, Reader, beyond, counter, in_row, knowing};
use super::symbol::{Part, Symbol, reads, reads_only, replaced};
use bouton_rules::Result;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::{Expr, ExprKind, Items, Source};
use bouton_rules::term::{Aggregate, Binary, Fault, Reduce, Term, equivalent, implies, may_hold};

/// A count modulo more than this takes more tracks than the automata can afford.
const MAX_MODULUS: usize = 16;

/// One aggregate's view of the profile. Its terms speak of the heap `Item(depth)`.
struct Gathering<'a> {
    profile: &'a mut Profile,
    depth: usize,
    part: Part,
    text: String,
}

impl Reader<'_> {
    pub fn over_heaps(&mut self, expr: &Expr) -> Result<Term> {
        let (depth, text) = (self.open.len(), expr.to_string());
        let part = self.part_of(expr.kind.source());
        match &expr.kind {
            ExprKind::Aggregate(aggregate, items) => {
                let tests = matches!(aggregate, Aggregate::Any | Aggregate::All | Aggregate::Count);
                let (filter, body) = self.item(items, tests)?;
                Gathering { profile: &mut self.profile, depth, part, text }
                    .aggregate(*aggregate, filter, body)
            }
            ExprKind::XorMod { modulus, items } => {
                let (modulus, (filter, body)) = (self.value(modulus)?, self.item(items, false)?);
                Gathering { profile: &mut self.profile, depth, part, text }
                    .xor_mod(&modulus, Term::if_else(filter, body, Term::FALSE))
            }
            ExprKind::Compare { first, links, membership: Some(test) } if links.is_empty() => {
                let needle = self.value(first)?;
                let found = match test.source {
                    Source::Heaps { .. } => {
                        let mut heaps = Gathering { profile: &mut self.profile, depth, part, text };
                        heaps.any(&Symbol::Item(depth).term().equals(needle))?
                    }
                    Source::Range(_) => self.member(&needle, &test.source)?,
                    _ => return Err(beyond(&format!("`{text}`"))),
                };
                Ok(if test.negated { !found } else { found })
            }
            ExprKind::Ranked { list, index }
                if let Items::Plain(Source::Heaps { .. }) = list.items =>
            {
                let (index, last) = (self.value(index)?, Symbol::Length.term() - Term::TRUE);
                if index != Term::FALSE && index != last {
                    return Err(beyond(&format!("`{text}`")));
                }
                let is_largest = (index == Term::FALSE) == list.reverse;
                let extreme = if is_largest { Aggregate::Max } else { Aggregate::Min };
                Gathering { profile: &mut self.profile, depth, part, text }.aggregate(
                    extreme,
                    Term::TRUE,
                    Symbol::Item(depth).term(),
                )
            }
            _ => Err(beyond(&format!("`{text}`"))),
        }
    }

    /// Whether `count`, of these items, is above 0.
    pub fn any_heap(&mut self, count: &Expr, items: &Items) -> Result<Term> {
        let (depth, text) = (self.open.len(), count.to_string());
        let part = self.part_of(Some(items.source()));
        let (filter, body) = self.item(items, true)?;
        let (mut heaps, test) = (
            Gathering { profile: &mut self.profile, depth, part, text },
            Term::all([filter, body]),
        );
        // A count looks at every heap, and so meets faults that `any` might not.
        if heaps.is_own(&test) { Ok(heaps.sum(test)?.truth()) } else { heaps.any(&test) }
    }

    fn part_of(&mut self, source: Option<&Source>) -> Part {
        let primed = source.and_then(Source::heaps) == Some(true);
        self.reads_result |= primed;
        if primed { Part::After } else { Part::Whole }
    }

    /// Whether a heap counts, and what it gives; only as true or false if the aggregate `tests`.
    fn item(&mut self, items: &Items, tests: bool) -> Result<(Term, Term)> {
        let depth = self.open.len();
        let (within, each) = match items.source() {
            Source::Heaps { .. } => (None, Symbol::Item(depth).term()),
            source @ Source::Range(_) if !self.setup.rules.splits() => {
                (Some(self.member(&counter(depth).into(), source)?), counter(depth).into())
            }
            Source::Pairs { .. } => return Err(beyond("`pairs`")),
            _ => return Err(beyond("the order of the heaps here")),
        };
        self.open.push(vec![]);
        let (filter, body) = match items {
            Items::Plain(_) => (Term::TRUE, each),
            Items::Generated(generator) => {
                self.names.push((generator.names[0].text.clone(), Meaning::Value(each)));
                let filter = generator.filter.as_ref().map(|it| self.condition(it)).transpose()?;
                let body =
                    if tests { Self::condition } else { Self::value }(self, &generator.body)?;
                self.names.pop();
                (filter.unwrap_or(Term::TRUE), body)
            }
        };
        let indexes = self.open.pop().unwrap_or_default();
        match within {
            Some(within) => by_index(depth, &indexes, within, filter, body),
            None => Ok((filter, body)),
        }
    }
}

/// The item of a loop over a range, as seen from the one heap that each turn reads.
fn by_index(
    depth: usize,
    indexes: &[Term],
    within: Term,
    filter: Term,
    body: Term,
) -> Result<(Term, Term)> {
    let turn = Term::from(counter(depth));
    let index = indexes.first().unwrap_or(&turn);
    if indexes.iter().any(|other| other != index) {
        return Err(beyond("an aggregate whose items each read several heaps"));
    }
    let factor = index.clone().into_sum().1.into_iter().find(|(_, part)| *part == turn);
    let factor = factor.map_or(Int::ONE, |(factor, _)| factor);
    let offset = index.clone() - turn.clone().times(factor.clone());
    let reads_heap = reads(&filter, |symbol| symbol == Symbol::Item(depth));
    let reached =
        Term::all([within.clone()].into_iter().chain((!reads_heap).then(|| filter.clone())));
    let some_heap = Symbol::Length.term().truth();
    if reached.can_fail()
        || !reads_only(&offset, Symbol::is_constant)
        || !implies(&Term::all([some_heap, reached]), &in_row(index))
    {
        return Err(beyond("a range that may run past the heaps"));
    }
    let own = Symbol::ItemIndex(depth).term();
    let (distance, step) =
        ((own.clone() - offset).times(factor.signum()), factor.signum() * factor);
    let divided = |by| Term::binary(by, distance.clone(), Term::Const(step.clone()));
    let on_step = if step.is_one() { Term::TRUE } else { !divided(Binary::Mod) };
    let seen = |term: &Term| {
        term.substitute(&|var| {
            if var == counter(depth) { divided(Binary::Div) } else { var.into() }
        })
    };
    let within = knowing(&in_row(&own), &Term::all([on_step, seen(&within)]));
    Ok((Term::all([within, seen(&filter)]), seen(&body)))
}

fn is_natural(term: &Term) -> bool {
    term.is_natural() || implies(&Term::TRUE, &term.clone().at_least(Term::FALSE))
}

impl Gathering<'_> {
    fn is_item(&self, symbol: Symbol) -> bool {
        symbol == Symbol::Item(self.depth) || symbol == Symbol::ItemIndex(self.depth)
    }

    /// Whether the term depends on nothing but this heap and constants.
    fn is_own(&self, term: &Term) -> bool {
        reads_only(term, |symbol| self.is_item(symbol) || symbol.is_constant())
    }

    fn refusal<T>(&self) -> Result<T> {
        Err(beyond(&format!("`{}`", self.text)))
    }

    fn field(&mut self, kind: Kind, item: &[Term]) -> Result<Vec<Term>> {
        if !item.iter().all(|term| self.is_own(term)) {
            return self.refusal();
        }
        let outermost = [
            (Symbol::Item(self.depth), Symbol::Item(0).term()),
            (Symbol::ItemIndex(self.depth), Symbol::ItemIndex(0).term()),
        ];
        let item = item.iter().map(|term| replaced(term, &outermost)).collect();
        self.profile.field(kind, item, &self.text, self.part)
    }

    fn single(&mut self, kind: Kind, item: Term) -> Result<Term> {
        if item == Term::FALSE {
            return Ok(item);
        }
        Ok(self.field(kind, &[item])?.remove(0))
    }

    fn aggregate(&mut self, aggregate: Aggregate, filter: Term, body: Term) -> Result<Term> {
        match aggregate {
            Aggregate::Sum => self.sum(Term::if_else(filter, body, Term::FALSE)),
            Aggregate::Count => self.sum(Term::all([filter, body])),
            Aggregate::Xor => self.xor(Term::if_else(filter, body, Term::FALSE)),
            Aggregate::Any => self.any(&Term::all([filter, body])),
            Aggregate::All => Ok(!self.any(&Term::all([filter, !body]))?),
            Aggregate::Max | Aggregate::Min => {
                let (exists, value) = self.extreme(aggregate == Aggregate::Max, filter, body)?;
                Ok(Term::if_else(exists, value, Term::Fail(Fault::EmptyExtreme)))
            }
            Aggregate::Gcd | Aggregate::Distinct | Aggregate::First => self.refusal(),
        }
    }

    fn sum(&mut self, item: Term) -> Result<Term> {
        if !self.is_own(&item) {
            return self.sum_with_ties(&item);
        }
        if is_natural(&item) {
            return self.single(Kind::Sum, item);
        }
        let positive = |term: Term| Term::reduce(Reduce::Max, [term, Term::FALSE]);
        Ok(self.single(Kind::Sum, positive(item.clone()))?
            - self.single(Kind::Sum, positive(-item))?)
    }

    /// A negative number is a natural one with all its digits inverted.
    fn xor(&mut self, item: Term) -> Result<Term> {
        if is_natural(&item) {
            return self.single(Kind::Xor, item);
        }
        let inverted = |term: &Term| -term.clone() - Term::TRUE;
        let negative = item.clone().less_than(Term::FALSE);
        let digits =
            self.single(Kind::Xor, Term::if_else(negative.clone(), inverted(&item), item))?;
        Ok(Term::if_else(self.single(Kind::Xor, negative)?, inverted(&digits), digits))
    }

    fn xor_mod(&mut self, modulus: &Term, item: Term) -> Result<Term> {
        match modulus.constant().map(usize::try_from) {
            Some(Ok(2)) => self.xor(item),
            Some(Ok(modulus @ 3..=MAX_MODULUS)) if is_natural(&item) => {
                Ok(Term::reduce(Reduce::BitOr, self.field(Kind::XorMod(modulus), &[item])?))
            }
            _ => self.refusal(),
        }
    }

    /// Whether any heap passes the filter, and the largest or least item of those.
    fn extreme(&mut self, largest: bool, filter: Term, body: Term) -> Result<(Term, Term)> {
        let shift = Term::Const(body.clone().into_sum().0);
        let or_zero = |item: Term| Term::if_else(filter.clone(), item, Term::FALSE);
        for (sign, shift) in [(1, Term::FALSE), (1, shift.clone()), (-1, shift)] {
            let item = or_zero((body.clone() - shift.clone()).times(sign));
            if !is_natural(&item) {
                continue;
            }
            let (exists, value) = match (largest == (sign == 1), filter == Term::TRUE) {
                (true, true) => (Term::TRUE, self.single(Kind::Max, item)?),
                (true, false) => (self.any(&filter)?, self.single(Kind::Max, item)?),
                (false, all) => {
                    let mut columns = self.field(Kind::Min, &[filter.clone(), item])?;
                    let value = columns.remove(1);
                    (if all { Term::TRUE } else { columns.remove(0).truth() }, value)
                }
            };
            return Ok((exists, value.times(sign) + shift));
        }
        self.refusal()
    }

    /// A comparison with something from outside needs only the largest or least item.
    fn any(&mut self, test: &Term) -> Result<Term> {
        if self.is_own(test) {
            return Ok(self.single(Kind::Max, test.clone())?.truth());
        }
        if test.can_fail() {
            return self.refusal();
        }
        let (own, other): (Vec<_>, Vec<_>) =
            test.conjuncts().iter().cloned().partition(|part| self.is_own(part));
        let (mixed, outside): (Vec<_>, Vec<_>) =
            other.into_iter().partition(|part| reads(part, |symbol| self.is_item(symbol)));
        let (own, outside) = (Term::all(own), Term::all(outside));
        let mut any_of = |cases: Vec<Term>| {
            let each = cases.into_iter().map(|case| self.any(&Term::all([own.clone(), case])));
            each.collect::<Result<Vec<_>>>().map(Term::any)
        };
        let found = match &mixed[..] {
            [] => any_of(vec![Term::TRUE])?,
            [Term::Any(cases)] => any_of(cases.clone())?,
            [Term::Not(equal)] if let Term::Zero(gap) = &**equal => {
                any_of([1, -1].map(|sign| gap.clone().times(sign).at_least(Term::TRUE)).into())?
            }
            [Term::NonNegative(gap)] => {
                let parts = gap.clone().into_sum().1.into_iter();
                let inner = Term::weighted_sum(parts.filter(|(_, part)| self.is_own(part)));
                let outer = (**gap).clone() - inner.clone();
                if reads(&outer, |symbol| self.is_item(symbol)) {
                    return self.refusal();
                }
                let (exists, most) = self.extreme(true, own, inner)?;
                Term::all([exists, (most + outer).at_least(Term::FALSE)])
            }
            _ => self.sum_with_ties(&Term::all(mixed.into_iter().chain([own])))?.truth(),
        };
        Ok(Term::all([outside, found]))
    }

    /// For an item that asks only whether its heap reaches the largest or least of something.
    fn sum_with_ties(&mut self, item: &Term) -> Result<Term> {
        let found = self.profile.fields.iter().find_map(|field| {
            let (largest, key) = match (field.kind, &field.item[..]) {
                (Kind::Max, [key]) => (true, key),
                (Kind::Min, [all, key]) if *all == Term::TRUE => (false, key),
                _ => return None,
            };
            let extreme = Symbol::Column(field.columns.end - 1, self.part);
            reads(item, |symbol| symbol == extreme).then(|| (largest, key.clone(), extreme))
        });
        let Some((largest, key, extreme)) = found.filter(|_| !item.can_fail()) else {
            return self.refusal();
        };
        let here = [
            (Symbol::Item(0), Symbol::Item(self.depth).term()),
            (Symbol::ItemIndex(0), Symbol::ItemIndex(self.depth).term()),
        ];
        let key = replaced(&key, &here);
        let short_by = |gap: Term| {
            replaced(item, &[(extreme, key.clone() + gap.times(if largest { 1 } else { -1 }))])
        };
        let (tied, behind) = (short_by(Term::FALSE), short_by(Term::TRUE));
        let anywhere_behind = short_by(Symbol::Mark.term() + Term::TRUE);
        if !agree(&anywhere_behind, &behind) || !is_natural(&tied) || !is_natural(&behind) {
            return self.refusal();
        }
        let mut among_ties = |weight: Term| match weight == Term::FALSE {
            true => Ok(weight),
            false => (self.field(Kind::Ties { largest }, &[Term::TRUE, key.clone(), weight]))
                .map(|mut columns| columns.remove(2)),
        };
        let correction = among_ties(tied)? - among_ties(behind.clone())?;
        Ok(self.single(Kind::Sum, behind)? + correction)
    }
}

/// True only if the terms, which cannot fail, always have the same value.
fn agree(first: &Term, second: &Term) -> bool {
    match first {
        _ if first.is_condition() && second.is_condition() => equivalent(first, second),
        _ => first == second || !may_hold(&!first.clone().equals(second.clone())),
    }
}
