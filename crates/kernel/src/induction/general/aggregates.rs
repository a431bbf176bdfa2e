//! Writes an aggregate over all heaps in terms of the fields of a profile.

use super::model::Sweep;
use super::profile::{Kind, Profile};
use super::reader::{Meaning, Reader, beyond, counter, in_row, knowing};
use super::symbol::{MAX_DEPTH, Part, Symbol, reads, reads_only, replaced};
use bouton_rules::Result;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::{Expr, ExprKind, Items, Source};
use bouton_rules::term::{Aggregate, Binary, Fault, Reduce, Term, equivalent, implies, may_hold};

/// A count modulo more than this takes more tracks than the automata can afford.
const MAX_MODULUS: usize = 16;
/// So does an item of `sorted(heaps)` further than this from its ends.
const MAX_RANK: i8 = 4;

/// What an aggregate knows of the heap that it is looking at.
const ITEM: [fn(usize) -> Symbol; 3] = [Symbol::Item, Symbol::ItemIndex, Symbol::ItemLeft];

/// One aggregate's view of the profile. Its terms speak of the heap `Item(depth)`.
struct Gathering<'a> {
    profile: &'a mut Profile,
    depth: usize,
    ranks: [usize; 2],
    part: Part,
    text: String,
}

impl Reader<'_> {
    pub fn over_heaps(&mut self, expr: &Expr) -> Result<Term> {
        match &expr.kind {
            ExprKind::Aggregate(aggregate, items) => {
                let tests = matches!(aggregate, Aggregate::Any | Aggregate::All | Aggregate::Count);
                let (filter, body) = self.item(items, tests)?;
                self.gathering_for(expr).aggregate(*aggregate, filter, body)
            }
            ExprKind::XorMod { modulus, items } => {
                let (modulus, (filter, body)) = (self.value(modulus)?, self.item(items, false)?);
                self.gathering_for(expr).xor_mod(&modulus, Term::if_else(filter, body, Term::FALSE))
            }
            ExprKind::Compare { first, links, membership: Some(test) } if links.is_empty() => {
                let (needle, heap) = (self.value(first)?, Symbol::Item(self.open.len()).term());
                let found = match test.source {
                    Source::Heaps { .. } => self.gathering_for(expr).any(&heap.equals(needle))?,
                    Source::Range(_) => self.member(&needle, &test.source)?,
                    _ => return Err(beyond(&format!("`{expr}`"))),
                };
                Ok(if test.negated { !found } else { found })
            }
            ExprKind::Ranked { list, index }
                if let Items::Plain(Source::Heaps { .. }) = list.items =>
            {
                // `len(heaps) - 3` is read as -3, which has that value wherever it has one.
                let index = self.value(index)?;
                let from_end = index.clone() - Symbol::Length.term();
                let small = |term: &Term| i8::try_from(term.constant()?).ok();
                let index = small(&index).or(small(&from_end).filter(|&it| it < 0));
                let ranks = -MAX_RANK..MAX_RANK;
                let Some(index) = index.filter(|it| ranks.contains(it)) else {
                    return Err(beyond(&format!("`{expr}`")));
                };
                let largest = (index < 0) != list.reverse;
                let rank = usize::from(index.unsigned_abs()) + usize::from(index >= 0);
                let deepest = &mut self.ranks[usize::from(largest)];
                *deepest = rank.max(*deepest);
                self.gathering_for(expr).ranked(largest, rank)
            }
            _ => Err(beyond(&format!("`{expr}`"))),
        }
    }

    /// Whether `count`, of these items, is above 0.
    pub fn any_heap(&mut self, count: &Expr, items: &Items) -> Result<Term> {
        let (filter, body) = self.item(items, true)?;
        let (mut heaps, test) = (self.gathering_for(count), Term::all([filter, body]));
        // A count looks at every heap, and so meets faults that `any` might not.
        if heaps.is_own(&test) { Ok(heaps.sum(test)?.truth()) } else { heaps.any(&test) }
    }

    /// `any least..most name: condition`, as a sweep.
    pub fn several(&mut self, bounds: &[Term; 2], name: &str, condition: &Expr) -> Result<Term> {
        self.open.push(vec![]);
        self.names.push((name.into(), Meaning::Swept));
        let test = self.condition(condition)?;
        self.names.pop();
        self.open.pop();
        let changed = self.sweep()?.changed;
        let mut heaps = self.gathering(Part::Whole, format!("the heaps with {condition}"));
        let (misfit, kept) = (heaps.any(&Term::all([!stays(), !test]))?, heaps.sum(stays())?);
        // Profiles forget how large counts compare, but can tell that no heap stays, or one.
        let length = [(Symbol::Length, changed.clone() + kept)];
        let [least, most] = bounds.each_ref().map(|bound| replaced(bound, &length));
        let within = [changed.clone().at_least(least), most.at_least(changed.clone())];
        Ok(Term::all([!misfit, changed.clone(), knowing(&changed.truth(), &Term::all(within))]))
    }

    pub fn sweep(&mut self) -> Result<Sweep> {
        let mut heaps = self.gathering(Part::Whole, "the heaps that change".into());
        let rises = Symbol::Item(0).term().less_than(Symbol::ItemLeft(0).term());
        Ok(Sweep { changed: heaps.sum(!stays())?, raises: heaps.any(&rises)? })
    }

    fn gathering_for(&mut self, expr: &Expr) -> Gathering<'_> {
        let primed = expr.kind.source().and_then(Source::heaps) == Some(true);
        self.reads_result |= primed;
        self.gathering(if primed { Part::After } else { Part::Whole }, expr.to_string())
    }

    fn gathering(&mut self, part: Part, text: String) -> Gathering<'_> {
        let (depth, ranks) = (self.open.len(), self.ranks);
        Gathering { profile: &mut self.profile, depth, ranks, part, text }
    }

    /// Whether a heap counts, and what it gives; only as true or false if the aggregate `tests`.
    fn item(&mut self, items: &Items, tests: bool) -> Result<(Term, Term)> {
        let depth = self.open.len();
        let (within, each) = match items.source() {
            _ if depth + 1 >= MAX_DEPTH => return Err(beyond("so many nested aggregates")),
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
    let reads_heap =
        reads(&filter, |it| it == Symbol::Item(depth) || it == Symbol::ItemLeft(depth));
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
    let seen = |term: &Term| term.replaced(&turn, &divided(Binary::Div));
    let within = knowing(&in_row(&own), &Term::all([on_step, seen(&within)]));
    Ok((Term::all([within, seen(&filter)]), seen(&body)))
}

/// That a sweep leaves the outermost aggregate's heap as it is.
fn stays() -> Term {
    Symbol::Item(0).term().equals(Symbol::ItemLeft(0).term())
}

fn is_natural(term: &Term) -> bool {
    term.is_natural() || implies(&Term::TRUE, &term.clone().at_least(Term::FALSE))
}

impl Gathering<'_> {
    fn is_item(&self, symbol: Symbol) -> bool {
        ITEM.iter().any(|item| symbol == item(self.depth))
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
        let outermost = ITEM.map(|item| (item(self.depth), item(0).term()));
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
        let is_plain = filter == Term::TRUE && body == Symbol::Item(self.depth).term();
        if is_plain && self.ranks[usize::from(largest)] > 1 {
            return Ok((Term::TRUE, self.leaders(largest)?.remove(1)));
        }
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
            return Ok(self.count_with_leaders(test)?.truth());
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
            return self.count_with_leaders(item);
        };
        let key = replaced(&key, &ITEM.map(|item| (item(0), item(self.depth).term())));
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

    fn leaders(&mut self, largest: bool) -> Result<Vec<Term>> {
        let kind = Kind::Leaders { largest, places: self.ranks[usize::from(largest)] };
        self.profile.field(kind, vec![Symbol::Item(0).term()], "sorted(heaps)", self.part)
    }

    /// The heap that has this place, from 1, in order of size.
    fn ranked(&mut self, largest: bool, rank: usize) -> Result<Term> {
        if rank == 1 {
            return Ok(self.extreme(largest, Term::TRUE, Symbol::Item(self.depth).term())?.1);
        }
        let columns = self.leaders(largest)?;
        let exists = columns[0].clone().at_least(Term::number(rank));
        Ok(Term::if_else(exists, columns[rank].clone(), Term::Fail(Fault::SortedIndexOutOfRange)))
    }

    /// For a test of a heap's size that gives one answer for all heaps behind the leaders. The
    /// leaders and those that tie with the last are tested as they are, so no fault is lost.
    fn count_with_leaders(&mut self, test: &Term) -> Result<Term> {
        let heap = Symbol::Item(self.depth);
        let found = self.profile.fields.iter().find_map(|field| {
            let Kind::Leaders { largest, places } = field.kind else { return None };
            let is_read = reads(test, |it| field.symbols(self.part).any(|own| own == it));
            is_read.then(|| (largest, places, Vec::from_iter(field.symbols(self.part))))
        });
        let of_size = test.is_condition() && !reads(test, |it| self.is_item(it) && it != heap);
        let Some((largest, places, columns)) = found.filter(|_| of_size) else {
            return self.refusal();
        };
        let [filled, last, further] = [0, places, places + 1].map(|at| columns[at].term());
        let lead = |a: Term, b: Term| (a - b).times(if largest { 1 } else { -1 });
        let in_order = columns[1..=places].windows(2).map(|it| lead(it[0].term(), it[1].term()));
        let is_behind = lead(last.clone(), heap.term()) - Term::TRUE;
        let behind = Term::all(in_order.chain([is_behind]).map(|it| it.at_least(Term::FALSE)));
        let when_full = replaced(test, &[(columns[0], Term::number(places))]);
        let others = match when_full.can_fail() {
            false if implies(&behind, &!when_full.clone()) => Term::FALSE,
            false if implies(&behind, &when_full) => {
                self.single(Kind::Sum, Term::TRUE)? - filled.clone() - further.clone()
            }
            _ => return self.refusal(),
        };
        let passes = |place: usize| {
            let is_filled = filled.clone().at_least(Term::number(place));
            Term::all([is_filled, replaced(test, &[(heap, columns[place].term())])])
        };
        let ties = Term::if_else(passes(places), further, Term::FALSE);
        Ok(Term::sum((1..=places).map(passes).chain([ties, others])))
    }
}

/// True only if the terms, which cannot fail, always have the same value.
fn agree(first: &Term, second: &Term) -> bool {
    match first {
        _ if first.is_condition() && second.is_condition() => equivalent(first, second),
        _ => first == second || !may_hold(&!first.clone().equals(second.clone())),
    }
}
