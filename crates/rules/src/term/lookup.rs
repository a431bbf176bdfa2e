//! Lists that are not unrolled: a long parameter, and the divisors or factors of a term.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Binary, Factoring, Fault, Interval, Term};
use crate::number::{Int, is_negative};

/// The items of a list parameter. Cheap to clone, and to compare with itself.
#[derive(Clone)]
pub struct Table(Arc<Entries>);

struct Entries {
    items: Vec<Int>,
    /// The indexes, in the order of their items.
    order: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum List {
    Given(Table),
    /// Empty for a number below 1.
    Factored(Factoring, Term),
}

/// What is asked of a list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pick {
    Length,
    /// As in Python: a negative index counts from the end, and one out of range is a fault.
    Item(Term),
    /// The same with 0 in place of the fault, for the counter of a loop over the list.
    Turn(Term),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lookup {
    pub list: List,
    pub pick: Pick,
}

impl Table {
    pub fn new(items: Vec<Int>) -> Self {
        let mut order = Vec::from_iter(0..items.len());
        order.sort_by_key(|&index| &items[index]);
        Self(Arc::new(Entries { items, order }))
    }

    pub fn items(&self) -> &[Int] {
        &self.0.items
    }

    fn order(&self) -> &[usize] {
        &self.0.order
    }

    /// The indexes at which a number stands, ascending.
    pub fn places(&self, number: &Int) -> &[usize] {
        let (order, items) = (self.order(), self.items());
        let from = &order[order.partition_point(|&index| items[index] < *number)..];
        &from[..from.partition_point(|&index| items[index] == *number)]
    }

    /// The least and the largest of the items and 0.
    pub fn extremes(&self) -> [Int; 2] {
        let item = |index: Option<&usize>| index.map_or(Int::ZERO, |&it| self.items()[it].clone());
        [item(self.order().first()).min(Int::ZERO), item(self.order().last()).max(Int::ZERO)]
    }
}

impl Ord for Table {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            Ordering::Equal
        } else {
            self.items().cmp(other.items())
        }
    }
}

impl PartialOrd for Table {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.items().iter().take(8).for_each(|item| item.hash(state));
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items().fmt(f)
    }
}

impl List {
    pub fn pick(self, pick: Pick) -> Term {
        let lookup = Lookup { list: self, pick };
        let operands = lookup.operands();
        if let Some(&fault) = operands.iter().find(|it| matches!(it, Term::Fail(_))) {
            return fault.clone();
        }
        match operands.iter().map(|it| it.constant().cloned()).collect::<Option<Vec<_>>>() {
            Some(values) => lookup.value(&values, &mut 0).into(),
            None => Term::Lookup(lookup.into()),
        }
    }
}

impl Factoring {
    /// That the list of `number` holds `item`.
    pub(crate) fn holds(self, number: Term, item: Term) -> Term {
        let (least, prime) = match self {
            Self::Divisors => (1, Term::TRUE),
            Self::Factors => (2, item.clone().prime_test()),
        };
        let fits =
            [number.clone().at_least(item.clone()), item.clone().at_least(Term::number(least))];
        Term::all(fits.into_iter().chain([prime, !Term::binary(Binary::Mod, number, item)]))
    }
}

impl Lookup {
    pub fn index(&self) -> Option<&Term> {
        match &self.pick {
            Pick::Length => None,
            Pick::Item(index) | Pick::Turn(index) => Some(index),
        }
    }

    /// The number that is factored, and then the index, where there are such.
    pub fn operands(&self) -> Vec<&Term> {
        let number = if let List::Factored(_, number) = &self.list { Some(number) } else { None };
        number.into_iter().chain(self.index()).collect()
    }

    pub(super) fn map_operands(&self, inner: &dyn Fn(&Term) -> Term) -> Term {
        let list = match &self.list {
            List::Factored(factoring, number) => List::Factored(*factoring, inner(number)),
            given @ List::Given(_) => given.clone(),
        };
        list.pick(match &self.pick {
            Pick::Length => Pick::Length,
            Pick::Item(index) => Pick::Item(inner(index)),
            Pick::Turn(index) => Pick::Turn(inner(index)),
        })
    }

    /// From the values of the operands. Adds the work of factoring to `steps`.
    pub fn value(&self, operands: &[Int], steps: &mut u64) -> Result<Int, Fault> {
        let place = |length: usize| {
            let index = isize::try_from(operands.last()?).ok()?;
            if index < 0 { length.checked_add_signed(index) } else { Some(index.cast_unsigned()) }
        };
        let item = match &self.list {
            List::Given(table) if self.pick == Pick::Length => Some(table.items().len().into()),
            List::Given(table) => {
                place(table.items().len()).and_then(|at| table.items().get(at)).cloned()
            }
            List::Factored(factoring, _) => {
                let number = u64::try_from((&operands[0]).max(&Int::ZERO));
                let number = number.map_err(|_| Fault::PrimeTooLarge)?;
                if self.pick == Pick::Length {
                    return Ok(factoring.count(number, steps).into());
                }
                let list = factoring.of(number, steps);
                place(list.len()).and_then(|at| list.get(at)).map(|&item| item.into())
            }
        };
        let or_zero = matches!(self.pick, Pick::Turn(_)).then_some(Int::ZERO);
        item.or(or_zero).ok_or(Fault::ListIndexOutOfRange)
    }

    /// That there is no fault, if the operands have none.
    pub(super) fn is_in_range(&self) -> Term {
        let Pick::Item(index) = &self.pick else { return Term::TRUE };
        let length = self.list.clone().pick(Pick::Length);
        Term::all([index.clone().at_least(-length.clone()), index.clone().less_than(length)])
    }

    /// From bounds on the operands.
    pub(super) fn bounds(&self, operands: &[Interval], may_fail: &mut bool) -> Interval {
        let values: Option<Vec<Int>> = operands.iter().map(|it| it.single().cloned()).collect();
        if let Some(Ok(value)) = values.map(|values| self.value(&values, &mut 0)) {
            return Interval::point(value);
        }
        let (bounds, length) = match &self.list {
            List::Given(table) => {
                let [low, high] = table.extremes();
                (Interval::between(low, high), Int::from(table.items().len()))
            }
            List::Factored(..) => {
                let high = operands[0].high.clone().map(|high| high.max(Int::ZERO));
                (Interval { low: Some(Int::ZERO), high }, Int::ZERO)
            }
        };
        if let (Pick::Item(_), Some(index)) = (&self.pick, operands.last()) {
            let valid = Interval::between(-&length, length - Int::ONE);
            *may_fail |= index.clone().meet(valid) != *index;
        }
        bounds
    }

    pub(super) fn is_natural(&self) -> bool {
        !matches!(&self.list, List::Given(table) if is_negative(&table.extremes()[0]))
    }

    /// An item of a given list as a tree of tests, for those that cannot look it up.
    pub fn unrolled(&self, at_most: usize) -> Option<Term> {
        let (List::Given(table), Some(index)) = (&self.list, self.index()) else { return None };
        let length = table.items().len();
        let outside = Term::from(self.value(&[length.into()], &mut 0));
        (length <= at_most).then(|| {
            let items = Vec::from_iter(table.items().iter().cloned().map(Term::Const));
            let at = |index: Term| Term::picked(&index, &items, outside.clone());
            let is_forward =
                Term::any([Term::number(index.is_natural()), index.clone().at_least(Term::FALSE)]);
            Term::if_else(is_forward, at(index.clone()), at(index.clone() + Term::number(length)))
        })
    }
}

impl Term {
    /// `items[index]` as a balanced tree of tests, or `outside` for an index below 0 or too large.
    pub(crate) fn picked(index: &Term, items: &[Term], outside: Term) -> Term {
        fn among(index: &Term, items: &[Term], offset: usize) -> Term {
            if items.len() < 2 {
                return items.first().cloned().unwrap_or(Term::FALSE);
            }
            let (low, high) = items.split_at(items.len() / 2);
            let middle = offset + low.len();
            let in_low = index.clone().less_than(Term::number(middle));
            Term::if_else(in_low, among(index, low, offset), among(index, high, middle))
        }
        Term::if_else(index.is_index_below(items.len()), among(index, items, 0), outside)
    }

    pub(crate) fn is_index_below(&self, length: usize) -> Term {
        Term::all([
            self.clone().at_least(Term::FALSE),
            self.clone().less_than(Term::number(length)),
        ])
    }
}
