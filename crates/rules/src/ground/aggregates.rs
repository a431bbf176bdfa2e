//! Unrolls lists, ranges and the aggregates over them.

use super::lower::{Binding, Lowering, settled};
use crate::narrow::saturated_size;
use crate::number::{Int, ceil_div, is_negative};
use crate::rules::syntax::{Asked, Expr, Generator, Items, Source};
use crate::term::{Aggregate, Fault, List, Loop, Pick, Term, Var};
use crate::{Error, Result};

/// A longer constant range stays a loop, unless it is no longer than the row of heaps.
pub(super) const MAX_UNROLLED: usize = 1024;
/// The longest range that a list parameter is made from.
const MAX_DEFINED: usize = 200_000;
/// An item of a longer list is looked up, which is quicker than a tree of tests.
const MAX_TESTED: usize = 32;

/// The numbers that a source gives.
pub(super) enum Numbers {
    Listed(Vec<Term>),
    Counted(Range),
}

pub(super) struct Range {
    from: Term,
    to: Term,
    step: Int,
    /// The list that the range has the indexes of, if it is the items that are wanted.
    list: Option<List>,
}

impl Range {
    fn over(list: List) -> Self {
        let to = checked(&list, list.clone().pick(Pick::Length));
        Self { from: Term::FALSE, to, step: Int::ONE, list: Some(list) }
    }

    fn at(&self, counter: Term) -> Term {
        match &self.list {
            Some(list) => list.clone().pick(Pick::Turn(counter)),
            None => counter,
        }
    }

    /// A condition on an unknown, and a term that then takes each of the numbers.
    pub fn one_of(self, unknown: Term) -> (Term, Term) {
        match &self.list {
            // A condition on the divisor itself is the one that other wordings have.
            Some(list @ List::Factored(factoring, number)) => {
                (checked(list, factoring.holds(number.clone(), unknown.clone())), unknown)
            }
            _ => (unknown.clone().in_range(&self.from, &self.to, &self.step), self.at(unknown)),
        }
    }
}

/// The term, unless the list is made from a negative number.
fn checked(list: &List, term: Term) -> Term {
    match list {
        List::Factored(_, number) if !number.is_natural() => {
            let is_natural = number.clone().at_least(Term::FALSE);
            let fault = Term::Fail(Fault::NegativeFactored);
            match term.is_condition() {
                true => Term::all([Term::any([is_natural, fault]), term]),
                false => Term::if_else(is_natural, term, fault),
            }
        }
        _ => term,
    }
}

/// An item of a generator: whether its filter lets it in, and its value.
pub(crate) type Filtered = (Term, Term);

/// All that an aggregate ranges over.
enum Listing {
    Unrolled(Vec<Filtered>),
    /// With `Aggregate::Sum` standing in until the caller sets its own.
    Looped(Box<Loop>),
}

impl<'a> Lowering<'a> {
    fn range(&mut self, arguments: &'a [Expr]) -> Result<Range> {
        let mut values = self.values(arguments)?.into_iter();
        let from = if arguments.len() > 1 { values.next() } else { None }.unwrap_or(Term::FALSE);
        let to = values.next().unwrap_or(Term::FALSE);
        match values.next().unwrap_or(Term::TRUE) {
            Term::Const(step) if !step.is_zero() => Ok(Range { from, to, step, list: None }),
            _ => Err(Error::bad_input("the step of a `range` must be a constant other than 0")),
        }
    }

    fn values(&mut self, list: &'a [Expr]) -> Result<Vec<Term>> {
        list.iter().map(|expr| self.value(expr)).collect()
    }

    fn list(&mut self, source: &'a Source) -> Result<List> {
        match source {
            Source::Param(name) => self.setup.list(&name.text).cloned().map(List::Given),
            Source::Factored(factoring, number) => {
                let number = self.value(number)?;
                self.charge(6 * number.size())?;
                if let Some(Ok(number)) = number.constant().map(u64::try_from) {
                    let mut steps = 0;
                    factoring.of(number, &mut steps);
                    self.charge(saturated_size(steps / 256))?;
                }
                Ok(List::Factored(*factoring, number))
            }
            _ => Err(Error::bad_input(format!("`{source}` cannot stand here"))),
        }
    }

    /// An item of a list, or without an index its length.
    pub(super) fn look_up(&mut self, source: &'a Source, index: Option<&'a Expr>) -> Result<Term> {
        let list = self.list(source)?;
        let pick = index.map_or(Ok(Pick::Length), |index| self.value(index).map(Pick::Item))?;
        let term = checked(&list, list.clone().pick(pick));
        let Term::Lookup(lookup) = &term else { return Ok(term) };
        let term = lookup.unrolled(MAX_TESTED).unwrap_or(term);
        self.charge(term.size()).map(|()| term)
    }

    /// For `pairs`, the heaps that are paired.
    pub(super) fn numbers(&mut self, source: &'a Source) -> Result<Numbers> {
        let range = match source {
            Source::Heaps { primed } | Source::Pairs { primed } => {
                return self.all_heaps(*primed).map(Numbers::Listed);
            }
            Source::List(list) => return self.values(list).map(Numbers::Listed),
            Source::Range(arguments) => self.range(arguments)?,
            _ => Range::over(self.list(source)?),
        };
        let (Some(from), Some(to)) = (range.from.constant(), range.to.constant()) else {
            return Ok(Numbers::Counted(range));
        };
        let count = ceil_div(&(to - from), &range.step);
        match usize::try_from(&count) {
            Err(_) if is_negative(&count) => Ok(Numbers::Listed(vec![])),
            Ok(count) if count <= self.most_unrolled => {
                self.charge(count)?;
                Ok(Numbers::Listed(
                    (0..count).map(|i| range.at(Term::Const(from + &range.step * i))).collect(),
                ))
            }
            _ => Ok(Numbers::Counted(range)),
        }
    }

    pub fn member(&mut self, needle: &Term, source: &'a Source) -> Result<Term> {
        let numbers = match source {
            Source::Range(arguments) => Numbers::Counted(self.range(arguments)?),
            Source::Factored(..) => Numbers::Counted(Range::over(self.list(source)?)),
            _ => self.numbers(source)?,
        };
        match numbers {
            Numbers::Counted(range @ Range { list: Some(List::Given(_)), .. }) => {
                let mut search = self.looped(range, None)?;
                search.body = search.body.equals(self.copy(needle)?);
                Ok(Term::Loop(Loop { aggregate: Aggregate::Any, ..search }.into()))
            }
            Numbers::Counted(range) => {
                self.charge(3 * (needle.size() + range.from.size()))?;
                Ok(range.one_of(needle.clone()).0)
            }
            Numbers::Listed(items) => {
                self.charge(needle.size() * items.len())?;
                // Python works out the whole set, so a fault counts even after a match.
                let fallible = items.iter().chain([needle]).filter(|term| term.can_fail());
                let mut tests: Vec<_> =
                    fallible.map(|t| Term::any([t.clone(), Term::TRUE])).collect();
                tests.push(Term::any(items.into_iter().map(|item| needle.clone().equals(item))));
                Ok(Term::all(tests))
            }
        }
    }

    pub(super) fn aggregate(&mut self, aggregate: Aggregate, items: &'a Items) -> Result<Term> {
        match self.listing(items)? {
            Listing::Unrolled(items) => self.filtered(aggregate, items),
            Listing::Looped(it) => Ok(Term::Loop(Box::new(Loop { aggregate, ..*it }))),
        }
    }

    pub(super) fn xor_mod(&mut self, modulus: &'a Expr, items: &'a Items) -> Result<Term> {
        let modulus = self.value(modulus)?;
        let items = self.listed(items, "xor_mod")?.into_iter();
        Ok(Term::xor_mod(modulus, items.map(|(f, b)| Term::if_else(f, b, Term::FALSE)).collect()))
    }

    pub(super) fn outcome(&mut self, asked: Asked, heaps: &'a Items) -> Result<Term> {
        let mut heaps = self.listed(heaps, asked.name())?;
        heaps.retain(|(filter, _)| *filter != Term::FALSE);
        let is_fixed =
            self.open_loops == 0 && heaps.iter().all(|(filter, _)| *filter == Term::TRUE);
        let Some(ask) = self.asker.filter(|_| is_fixed) else {
            let name = asked.name();
            let message = format!("`{name}` is asked of a varying number of heaps or positions");
            return Err(Error::not_applicable(message));
        };
        let answer = ask(asked, heaps.into_iter().map(|(_, heap)| heap).collect())?;
        self.charge(answer.size())?;
        Ok(if asked == Asked::Lost { !answer } else { answer })
    }

    pub(super) fn first(&mut self, items: &'a Items, default: Option<&'a Expr>) -> Result<Term> {
        let Some(default) = default else { return self.aggregate(Aggregate::First, items) };
        let (listing, default) = (self.listing(items)?, self.value(default)?);
        Ok(match listing {
            Listing::Unrolled(items) => Term::first_of(items, default),
            Listing::Looped(it) => {
                let first =
                    Term::Loop(Box::new(Loop { aggregate: Aggregate::First, ..(*it).clone() }));
                self.charge(first.size())?;
                let any = Loop { aggregate: Aggregate::Any, body: Term::TRUE, ..*it };
                Term::if_else(Term::Loop(any.into()), first, default)
            }
        })
    }

    /// The items of a list parameter, from its definition.
    pub(super) fn constants(&mut self, definition: &'a Expr) -> Result<Vec<Int>> {
        let items = definition.kind.items().ok_or_else(|| Error::bad_input("this is no list"))?;
        self.most_unrolled = MAX_DEFINED;
        let mut values = Vec::new();
        for (is_present, item) in self.listed(items, "param")? {
            if !settled(&is_present)?.is_zero() {
                values.push(settled(&item)?);
            }
        }
        Ok(values)
    }

    /// The items of a `function` that has no form as a loop.
    pub(crate) fn listed(&mut self, items: &'a Items, function: &str) -> Result<Vec<Filtered>> {
        match self.listing(items)? {
            Listing::Unrolled(items) => Ok(items),
            Listing::Looped(_) => Err(Error::too_large(format!(
                "a list in `{function}` must have a constant length, of at most {}",
                self.most_unrolled - self.heaps.len()
            ))),
        }
    }

    fn listing(&mut self, items: &'a Items) -> Result<Listing> {
        let generator = match items {
            Items::Plain(_) => None,
            Items::Generated(generator) => Some(&**generator),
        };
        let listed: Vec<Filtered> = match items.source() {
            Source::Sorted(list) => self.sorted(list)?,
            // However long it is, this comes to one number.
            Source::Param(name) if generator.is_none() => {
                let items = self.setup.list(&name.text)?.items();
                self.charge(items.len() / 8)?;
                items.iter().map(|item| (Term::TRUE, Term::Const(item.clone()))).collect()
            }
            source => match (self.numbers(source)?, generator) {
                (Numbers::Counted(range), _) => {
                    return self.looped(range, generator).map(Box::new).map(Listing::Looped);
                }
                (Numbers::Listed(heaps), Some(generator)) if generator.names.len() == 2 => {
                    return self.over_pairs(generator, &heaps).map(Listing::Unrolled);
                }
                (Numbers::Listed(items), _) => {
                    items.into_iter().map(|it| (Term::TRUE, it)).collect()
                }
            },
        };
        let Some(generator) = generator else { return Ok(Listing::Unrolled(listed)) };
        let each = listed.into_iter().map(|(present, item)| {
            let (filter, body) = self.item(generator, [item])?;
            Ok((if present == Term::TRUE { filter } else { Term::all([present, filter]) }, body))
        });
        each.collect::<Result<_>>().map(Listing::Unrolled)
    }

    fn item<const N: usize>(
        &mut self,
        generator: &'a Generator,
        of: [Term; N],
    ) -> Result<Filtered> {
        let outer = self.bindings.len();
        let names = generator.names.iter().map(|name| name.text.as_str());
        self.bindings.extend(names.zip(of.map(Binding::Value)));
        let filter =
            generator.filter.as_ref().map_or(Ok(Term::TRUE), |test| self.condition(test))?;
        let body = if filter == Term::FALSE { Term::FALSE } else { self.value(&generator.body)? };
        self.bindings.truncate(outer);
        Ok((filter, body))
    }

    fn over_pairs(&mut self, generator: &'a Generator, heaps: &[Term]) -> Result<Vec<Filtered>> {
        self.charge(heaps.len().saturating_mul(heaps.len()) / 2)?;
        let mut items = Vec::new();
        for (index, first) in heaps.iter().enumerate() {
            for second in &heaps[index + 1..] {
                let (filter, body) = self.item(generator, [first.clone(), second.clone()])?;
                let in_order = second.clone().at_least(first.clone());
                if !self.sorted_pairs || in_order == Term::TRUE {
                    items.push((filter, body));
                    continue;
                }
                let swapped = self.item(generator, [second.clone(), first.clone()])?;
                let filter = Term::if_else(in_order.clone(), filter, swapped.0);
                items.push((filter, Term::if_else(in_order, body, swapped.1)));
            }
        }
        Ok(items)
    }

    fn looped(&mut self, range: Range, generator: Option<&'a Generator>) -> Result<Loop> {
        let counter = self.fresh_local();
        let mut item = (Term::TRUE, range.at(Var::Local(counter).into()));
        if let Some(generator) = generator {
            self.open_loops += 1;
            item = self.item(generator, [item.1])?;
            self.open_loops -= 1;
        }
        let (Range { from, to, step, .. }, (filter, body)) = (range, item);
        Ok(Loop { aggregate: Aggregate::Sum, counter, from, to, step, filter, body })
    }

    fn filtered(&mut self, aggregate: Aggregate, mut items: Vec<Filtered>) -> Result<Term> {
        items.retain(|(filter, _)| *filter != Term::FALSE);
        if items.iter().all(|(filter, _)| *filter == Term::TRUE) {
            return Ok(Term::aggregate(aggregate, items.into_iter().map(|item| item.1).collect()));
        }
        let size: usize = items.iter().map(|(filter, body)| filter.size() + body.size()).sum();
        let left_out = match aggregate {
            Aggregate::All => {
                return Ok(Term::all(items.into_iter().map(|(f, b)| Term::any([!f, b]))));
            }
            Aggregate::Any => {
                return Ok(Term::any(items.into_iter().map(|(f, b)| Term::all([f, b]))));
            }
            Aggregate::First => return Ok(Term::first_of(items, Term::Fail(Fault::NoFirstItem))),
            Aggregate::Distinct => {
                self.charge(size * items.len())?;
                return Ok(distinct_where_present(&items));
            }
            // Any item that is present can stand in for one that is not.
            Aggregate::Min | Aggregate::Max => {
                self.charge(size * items.len())?;
                Term::first_of(items.clone(), Term::Fail(Fault::EmptyExtreme))
            }
            Aggregate::Sum | Aggregate::Xor | Aggregate::Count | Aggregate::Gcd => Term::FALSE,
        };
        let items = items.into_iter().map(|(f, b)| Term::if_else(f, b, left_out.clone()));
        Ok(Term::aggregate(aggregate, items.collect()))
    }
}

fn distinct_where_present(items: &[Filtered]) -> Term {
    let fallible = items.iter().filter(|(filter, body)| filter.can_fail() || body.can_fail());
    let faults = fallible.cloned().map(|(filter, body)| Term::any([!filter, body, Term::TRUE]));
    let pairs = (0..items.len()).flat_map(|i| (0..i).map(move |j| (&items[j], &items[i])));
    Term::all(faults.chain(
        pairs.map(|(a, b)| {
            Term::any([!a.0.clone(), !b.0.clone(), !a.1.clone().equals(b.1.clone())])
        }),
    ))
}
