//! The value of an expression in all examples at once, in machine words.
//!
//! It works out every branch, so it gives 0 for an index out of range. A formula is checked by the exact
//! evaluator before anyone sees it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::examples::Example;
use super::space::Space;
use bouton_rules::number::is_prime;
use bouton_rules::rules::syntax::{
    Aggregate, Comparison, Expr, ExprKind, Generator, Items, Membership, Operator, Source, Unary,
};
use bouton_rules::term::xor_mod_of;

/// The most numbers in one list, and in all the lists that are remembered.
const MAX_NUMBERS: usize = 1 << 21;

/// A number for each example; inside a loop, for each of its turns in each example.
pub(super) type Column = Rc<[i64]>;

/// Several numbers for each example or turn.
#[derive(Clone)]
pub(super) struct Lists {
    pub numbers: Column,
    ends: Rc<[usize]>,
}

impl Lists {
    pub fn of<List: IntoIterator<Item = i64>>(lists: impl Iterator<Item = List>) -> Option<Self> {
        let (mut numbers, mut ends) = (Vec::new(), Vec::new());
        for list in lists {
            numbers.extend(list.into_iter().take(MAX_NUMBERS - numbers.len()));
            ends.push(numbers.len());
        }
        (numbers.len() < MAX_NUMBERS).then(|| Self { numbers: numbers.into(), ends: ends.into() })
    }

    /// With each number changed.
    pub fn with(&self, change: impl Fn(i64) -> i64) -> Self {
        Self { numbers: map(&self.numbers, change), ends: self.ends.clone() }
    }

    pub fn get(&self, index: usize) -> &[i64] {
        &self.numbers[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    fn iter(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

struct Loop<'a> {
    outer: Option<&'a Loop<'a>>,
    generator: &'a Generator,
    /// For each of its names.
    turns: Vec<Lists>,
}

impl Loop<'_> {
    /// A column of the outer scope, with each number repeated for its turns.
    fn spread<T: Copy>(&self, outer: &[T]) -> Vec<T> {
        let mut inner = Vec::with_capacity(self.turns[0].numbers.len());
        outer.iter().zip(&*self.turns[0].ends).for_each(|(&it, &end)| inner.resize(end, it));
        inner
    }

    fn place(&self, expr: &Expr) -> Option<usize> {
        self.generator.names.iter().position(|name| expr.is_name(&name.text))
    }
}

pub(super) struct Columns {
    heaps: Lists,
    /// The named heaps, states, token counts and parameters, as they are written.
    names: FxHashMap<String, Column>,
    /// Those outside all loops, by their text.
    remembered: FxHashMap<String, Lists>,
    remembered_numbers: usize,
    /// How many numbers have been worked out.
    pub work: u64,
}

impl Columns {
    /// Where the number of heaps varies, they have no names.
    pub fn new(spaces: &[Space], examples: &[Example]) -> Self {
        let (first, mut names) = (&spaces[0], FxHashMap::default());
        let column = |number: &dyn Fn(&Example, &Space) -> u64| -> Column {
            examples.iter().map(|it| number(it, &spaces[it.space]) as i64).collect()
        };
        let named = first.names.iter().enumerate();
        for (at, name) in named.skip(if first.any_count { first.heaps } else { 0 }) {
            names.insert(name.to_string(), column(&|it, of| it.point[at + of.heaps - first.heaps]));
        }
        for (at, (name, _)) in first.params.iter().enumerate() {
            names.insert(name.clone(), column(&|_, of| of.params[at].1));
        }
        let heaps = examples.iter().map(|it| &it.point[..spaces[it.space].heaps]);
        let heaps = Lists::of(heaps.map(|heaps| heaps.iter().map(|&heap| heap as i64)));
        let heaps = heaps.expect("there are few examples, of few heaps");
        Self { heaps, names, remembered: FxHashMap::default(), remembered_numbers: 0, work: 0 }
    }

    /// Nothing if it has an unknown name, a very long range, a divisor that is not positive, a
    /// power beyond a machine word, or a form that no idiom uses.
    pub fn of(&mut self, expr: &Expr) -> Option<Column> {
        self.column(expr, None)
    }

    fn length(&self, scope: Option<&Loop>) -> usize {
        scope.map_or(self.heaps.ends.len(), |inner| inner.turns[0].numbers.len())
    }

    fn column(&mut self, expr: &Expr, scope: Option<&Loop>) -> Option<Column> {
        let length = self.length(scope);
        if let Some(inner) = scope.filter(|_| !matches!(expr.kind, ExprKind::Number(_))) {
            if let Some(place) = inner.place(expr) {
                return Some(inner.turns[place].numbers.clone());
            } else if !expr.contains(&|part| inner.place(part).is_some()) {
                return Some(inner.spread(&self.column(expr, inner.outer)?).into());
            }
        }
        self.work += length as u64;
        Some(match &expr.kind {
            ExprKind::Number(number) => constant(i64::try_from(number).ok()?, length),
            ExprKind::Name { name, .. } => self.names.get(name)?.clone(),
            ExprKind::Uses { .. } => self.names.get(&expr.to_string())?.clone(),
            ExprKind::HeapCount => self.heaps.iter().map(|heaps| heaps.len() as i64).collect(),
            ExprKind::Heap { index, .. } => self.in_lists(&Items::heaps(), index, scope, item)?,
            ExprKind::Ranked { list, index } => {
                self.in_lists(&Items::Plain(Source::Sorted(list.clone())), index, scope, item)?
            }
            ExprKind::Item { list, index } => self.in_lists(list, index, scope, item)?,
            ExprKind::Length(list) => {
                self.lists(list, scope)?.iter().map(|list| list.len() as i64).collect()
            }
            ExprKind::Unary(operator, only) => unary(*operator, &self.column(only, scope)?)?,
            ExprKind::Binary(operator, left, right) => {
                binary(*operator, &self.column(left, scope)?, &self.column(right, scope)?)?
            }
            ExprKind::Compare { first, links, membership: None } => {
                let (mut left, mut all) = (self.column(first, scope)?, None::<Column>);
                for (comparison, right) in links {
                    let right = self.column(right, scope)?;
                    let holds = compare(*comparison, &left, &right);
                    all = Some(all.map_or(holds.clone(), |all| zip(&all, &holds, |x, y| x & y)));
                    left = right;
                }
                all?
            }
            ExprKind::Compare { first, links, membership: Some(test) } if links.is_empty() => {
                let Membership { negated, source } = test;
                let is_member = |list: &[i64], number| (list.contains(&number) != *negated).into();
                self.in_lists(&Items::Plain(source.clone()), first, scope, is_member)?
            }
            ExprKind::If { condition, then, otherwise } => {
                let [test, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.column(it, scope));
                let (test, then, otherwise) = (test?, then?, otherwise?);
                (0..length).map(|at| if test[at] != 0 { then[at] } else { otherwise[at] }).collect()
            }
            ExprKind::Outcome(..) => return None,
            ExprKind::Aggregate(aggregate, items) => total(*aggregate, &self.lists(items, scope)?)?,
            ExprKind::XorMod { modulus, items } => {
                let (moduli, lists) = (self.column(modulus, scope)?, self.lists(items, scope)?);
                self.work += 4 * lists.numbers.len() as u64;
                let moduli = moduli.iter().map(|&modulus| usize::try_from(modulus).unwrap_or(1));
                let each = lists.iter().zip(moduli);
                each.map(|(list, modulus)| xor_mod_of(modulus.max(1), list.iter().copied()))
                    .collect()
            }
            ExprKind::Next { items, default: Some(default) } => {
                let (lists, default) = (self.lists(items, scope)?, self.column(default, scope)?);
                lists
                    .iter()
                    .zip(&*default)
                    .map(|(list, none)| *list.first().unwrap_or(none))
                    .collect()
            }
            ExprKind::Compare { .. } | ExprKind::Next { .. } => return None,
        })
    }

    /// `look` gets a number of `argument`, with its example's list, which no loop may change.
    fn in_lists(
        &mut self,
        items: &Items,
        argument: &Expr,
        scope: Option<&Loop>,
        look: impl Fn(&[i64], i64) -> i64,
    ) -> Option<Column> {
        fn examples(count: usize, scope: Option<&Loop>) -> Vec<usize> {
            scope.map_or_else(|| (0..count).collect(), |it| it.spread(&examples(count, it.outer)))
        }
        let (lists, numbers) = (self.lists(items, None)?, self.column(argument, scope)?);
        let each = examples(self.length(None), scope).into_iter().zip(&*numbers);
        Some(each.map(|(example, &number)| look(lists.get(example), number)).collect())
    }

    pub fn lists_of(&mut self, items: &Items) -> Option<Lists> {
        self.lists(items, None)
    }

    fn lists(&mut self, items: &Items, scope: Option<&Loop>) -> Option<Lists> {
        let text = scope.is_none().then(|| items.to_string());
        if let Some(known) = text.as_ref().and_then(|text| self.remembered.get(text)) {
            return Some(known.clone());
        }
        let lists = match items {
            Items::Plain(source) => self.source(source, scope)?,
            Items::Generated(generator) => self.generated(generator, scope)?,
        };
        if let Some(text) = text.filter(|_| self.remembered_numbers < MAX_NUMBERS) {
            self.remembered_numbers += lists.numbers.len();
            self.remembered.insert(text, lists.clone());
        }
        Some(lists)
    }

    fn generated(&mut self, generator: &Generator, outer: Option<&Loop>) -> Option<Lists> {
        let turns = match &generator.source {
            Source::Pairs { .. } if outer.is_none() => {
                let side = |second: bool| {
                    Lists::of(self.heaps.iter().map(|heaps| {
                        let pairs = (0..heaps.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
                        pairs.map(move |(i, j)| heaps[if second { j } else { i }])
                    }))
                };
                vec![side(false)?, side(true)?]
            }
            source => vec![self.lists(&Items::Plain(source.clone()), outer)?],
        };
        let inner = Loop { outer, generator, turns };
        let ends = inner.turns[0].ends.clone();
        let all = Lists { numbers: self.column(&generator.body, Some(&inner))?, ends };
        let Some(filter) = &generator.filter else { return Some(all) };
        let kept = Lists { numbers: self.column(filter, Some(&inner))?, ends: all.ends.clone() };
        let each = all.iter().zip(kept.iter()).map(|(list, kept)| list.iter().zip(kept));
        Lists::of(each.map(|list| list.filter(|it| *it.1 != 0).map(|it| *it.0)))
    }

    fn source(&mut self, source: &Source, scope: Option<&Loop>) -> Option<Lists> {
        let length = self.length(scope);
        let mut columns = |all: &[Expr]| -> Option<Vec<Column>> {
            all.iter().map(|it| self.column(it, scope)).collect()
        };
        match source {
            Source::List(members) => {
                let members = columns(members)?;
                Lists::of((0..length).map(|at| members.iter().map(move |member| member[at])))
            }
            Source::Range(arguments) => {
                let arguments = columns(arguments)?;
                Lists::of((0..length).map(|at| {
                    let from = if arguments.len() > 1 { arguments[0][at] } else { 0 };
                    let to = arguments[usize::from(arguments.len() > 1)][at];
                    let step = arguments.get(2).map_or(1, |step| step[at]);
                    let all = (0..).map(move |turn| from + turn * step);
                    all.take_while(move |number| (to - number).signum() == step.signum())
                }))
            }
            Source::Sorted(list) if !list.reverse => {
                Lists::of(self.lists(&list.items, scope)?.iter().map(|list| {
                    let mut list = list.to_vec();
                    list.sort_unstable();
                    list
                }))
            }
            Source::Heaps { .. } => scope.is_none().then(|| self.heaps.clone()),
            Source::Factored(factoring, number) => {
                let numbers = self.column(number, scope)?;
                let numbers = numbers.iter().map(|&number| u64::try_from(number).ok());
                Lists::of(numbers.collect::<Option<Vec<_>>>()?.into_iter().map(|number| {
                    let list = factoring.of(number, &mut self.work);
                    Vec::from_iter(list.iter().map(|item| item.cast_signed()))
                }))
            }
            Source::Sorted(_) | Source::Pairs { .. } | Source::Param(_) => None,
        }
    }
}

pub(super) fn constant(number: i64, length: usize) -> Column {
    std::iter::repeat_n(number, length).collect()
}

fn item(list: &[i64], index: i64) -> i64 {
    let index = if index < 0 { index + list.len() as i64 } else { index };
    usize::try_from(index).ok().and_then(|index| list.get(index)).copied().unwrap_or(0)
}

fn map(column: &[i64], function: impl Fn(i64) -> i64) -> Column {
    column.iter().map(|&number| function(number)).collect()
}

fn zip(left: &[i64], right: &[i64], function: impl Fn(i64, i64) -> i64) -> Column {
    left.iter().zip(right).map(|(&x, &y)| function(x, y)).collect()
}

pub(super) fn varies(column: &[i64]) -> bool {
    column.iter().any(|&number| number != column[0])
}

pub(super) fn unary(operator: Unary, only: &[i64]) -> Option<Column> {
    Some(match operator {
        Unary::Apply(function) if function.needs_natural() && only.iter().any(|&n| n < 0) => {
            return None;
        }
        Unary::Negate => map(only, i64::wrapping_neg),
        Unary::Invert => map(only, |n| !n),
        Unary::Not => map(only, |n| (n == 0).into()),
        Unary::Abs => map(only, i64::wrapping_abs),
        Unary::IsSquare => map(only, |n| (n >= 0 && n.isqrt().pow(2) == n).into()),
        Unary::IsPrime => map(only, |n| u64::try_from(n).is_ok_and(is_prime).into()),
        Unary::Apply(function) => map(only, |n| function.apply_to_word(n)),
    })
}

pub(super) fn binary(operator: Operator, left: &[i64], right: &[i64]) -> Option<Column> {
    Some(match operator {
        Operator::Or => zip(left, right, |x, y| if x != 0 { x } else { y }),
        Operator::And => zip(left, right, |x, y| if x != 0 { y } else { x }),
        Operator::BitOr => zip(left, right, |x, y| x | y),
        Operator::Xor => zip(left, right, |x, y| x ^ y),
        Operator::BitAnd => zip(left, right, |x, y| x & y),
        Operator::Add => zip(left, right, i64::wrapping_add),
        Operator::Sub => zip(left, right, i64::wrapping_sub),
        Operator::Mul => zip(left, right, i64::wrapping_mul),
        Operator::Div | Operator::Mod if right.iter().any(|&divisor| divisor <= 0) => return None,
        Operator::Div => zip(left, right, i64::div_euclid),
        Operator::Mod => zip(left, right, i64::rem_euclid),
        Operator::Shl | Operator::Shr | Operator::Pow => {
            let each =
                left.iter().zip(right).map(|(&x, &y)| match (operator, u32::try_from(y).ok()?) {
                    (Operator::Shr, count) => Some(x >> count.min(63)),
                    (Operator::Shl, count) => x.checked_mul(2i64.checked_pow(count)?),
                    (_, exponent) => x.checked_pow(exponent),
                });
            return each.collect();
        }
    })
}

pub(super) fn compare(comparison: Comparison, left: &[i64], right: &[i64]) -> Column {
    match comparison {
        Comparison::Less => zip(left, right, |x, y| (x < y).into()),
        Comparison::AtMost => zip(left, right, |x, y| (x <= y).into()),
        Comparison::Equal => zip(left, right, |x, y| (x == y).into()),
        Comparison::Unequal => zip(left, right, |x, y| (x != y).into()),
        Comparison::AtLeast => compare(Comparison::AtMost, right, left),
        Comparison::Greater => compare(Comparison::Less, right, left),
    }
}

pub(super) fn of_two(aggregate: Aggregate, left: &[i64], right: &[i64]) -> Option<Column> {
    match aggregate {
        Aggregate::Min => Some(zip(left, right, i64::min)),
        Aggregate::Max => Some(zip(left, right, i64::max)),
        _ => total(aggregate, &Lists::of(left.iter().zip(right).map(|(&x, &y)| [x, y]))?),
    }
}

pub(super) fn total(aggregate: Aggregate, lists: &Lists) -> Option<Column> {
    fn fold(lists: &Lists, start: i64, step: impl Fn(i64, i64) -> i64) -> Option<Column> {
        Some(lists.iter().map(|list| list.iter().copied().fold(start, &step)).collect())
    }
    fn gcd(x: i64, y: i64) -> i64 {
        if y == 0 { x.wrapping_abs() } else { gcd(y, x.wrapping_rem(y)) }
    }
    match aggregate {
        Aggregate::Sum => fold(lists, 0, i64::wrapping_add),
        Aggregate::Xor => fold(lists, 0, |xor, n| xor ^ n),
        Aggregate::Count => fold(lists, 0, |count, n| count + i64::from(n != 0)),
        Aggregate::All => fold(lists, 1, |all, n| all & i64::from(n != 0)),
        Aggregate::Any => fold(lists, 0, |any, n| any | i64::from(n != 0)),
        Aggregate::Min => fold(lists, i64::MAX, i64::min),
        Aggregate::Max => fold(lists, i64::MIN, i64::max),
        Aggregate::Gcd => fold(lists, 0, gcd),
        Aggregate::Distinct | Aggregate::First => None,
    }
}
