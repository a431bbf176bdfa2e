//! What an aggregate ranges over: a list of numbers in each example, however many heaps it has.

use super::quantity::Quantity;
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Items, Operator, Sorted, Source};

/// A quantity over a list has a value for each item, example after example.
pub(super) struct List {
    names: Vec<String>,
    source: Source,
    /// What the source adds to the length of a formula, beyond plain `heaps`.
    cost: u32,
    /// For each item: its example, and the places in it of the heaps that it stands for.
    items: Vec<(usize, [usize; 2])>,
    /// Where the items of each example end.
    ends: Vec<usize>,
}

/// Which indexes a list visits.
#[derive(Clone, Copy)]
pub(super) enum Stride {
    /// From this index, in steps of so many.
    Up(usize, usize),
    /// From the last index but so many, in steps of so many.
    Down(usize, usize),
}

pub(super) fn heap_count() -> Expr {
    Expr::new(ExprKind::HeapCount)
}

/// `sorted(heaps)[index]`
pub(super) fn ranked(index: Expr) -> Expr {
    let list = Box::new(Sorted { items: Items::heaps(), reverse: false });
    Expr::new(ExprKind::Ranked { list, index: index.into() })
}

impl List {
    fn new(
        (names, source, cost): (&[String], Source, u32),
        rows: &[&[u64]],
        places: impl Fn(usize) -> Vec<[usize; 2]>,
    ) -> Self {
        let (mut items, mut ends) = (Vec::new(), Vec::new());
        for (example, row) in rows.iter().enumerate() {
            items.extend(places(row.len()).into_iter().map(|places| (example, places)));
            ends.push(items.len());
        }
        Self { names: names.to_vec(), source, cost, items, ends }
    }

    /// `for name in heaps`
    pub fn of_heaps(name: String, rows: &[&[u64]]) -> Self {
        let source = Source::Heaps { primed: false };
        Self::new((&[name], source, 0), rows, |count| (0..count).map(|i| [i, i]).collect())
    }

    /// `for x, y in pairs(heaps)`
    pub fn of_pairs(names: [String; 2], rows: &[&[u64]]) -> Self {
        let pairs = |count| (0..count).flat_map(|j| (0..j).map(move |i| [i, j])).collect();
        Self::new((&names, Source::Pairs { primed: false }, 2), rows, pairs)
    }

    /// `for name in range(…)`, over indexes of heaps.
    pub fn of_indexes(name: String, stride: Stride, rows: &[&[u64]]) -> Self {
        let number = |n: usize| Expr::number(n);
        let (arguments, cost) = match stride {
            Stride::Up(0, 1) => (vec![heap_count()], 1),
            Stride::Up(first, 1) => (vec![number(first), heap_count()], 3),
            Stride::Up(first, step) => (vec![number(first), heap_count(), number(step)], 3),
            Stride::Down(skipped, step) => {
                let first = heap_count().by(Operator::Add, -1 - skipped as i64);
                (vec![first, Expr::number(-1), Expr::number(-(step as i64))], 4)
            }
        };
        Self::new((&[name], Source::Range(arguments), cost), rows, |count| match stride {
            Stride::Up(first, step) => (first..count).step_by(step).map(|i| [i, i]).collect(),
            Stride::Down(skipped, step) => {
                (0..count).rev().skip(skipped).step_by(step).map(|i| [i, i]).collect()
            }
        })
    }

    /// The name of the loop, or the second of two.
    pub fn name(&self, which: usize) -> Expr {
        Expr::name(&self.names[which])
    }

    /// A quantity whose values come from each item's example and places.
    pub fn item(
        &self,
        expr: Expr,
        cost: u32,
        value: impl Fn(usize, [usize; 2]) -> i64,
    ) -> Quantity {
        let values = self.items.iter().map(|&(example, places)| value(example, places));
        Quantity::new(expr, cost, values.collect())
    }

    /// A quantity of whole examples, for use inside the loop.
    pub fn spread(&self, whole: &Quantity) -> Quantity {
        self.item(whole.expr.clone(), whole.cost, |example, _| whole.values[example])
    }

    fn items(&self, body: &Quantity, filter: Option<&Quantity>) -> Items {
        let filter = filter.map(|filter| filter.expr.clone());
        Items::each(body.expr.clone(), &self.names, self.source.clone(), filter)
    }

    fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        [&0].into_iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| start..end)
    }

    fn total(&self, aggregate: Aggregate, body: &Quantity, of: fn(&[i64]) -> i64) -> Quantity {
        let values = self.ranges().map(|range| of(&body.values[range])).collect();
        let expr = Expr::aggregate(aggregate, self.items(body, None));
        Quantity::new(expr, body.cost + 1 + self.cost, values)
    }

    pub fn xor(&self, body: &Quantity) -> Quantity {
        self.total(Aggregate::Xor, body, |all| all.iter().fold(0, |xor, value| xor ^ value))
    }

    /// `xor(body for … if test)`
    pub fn xor_where(&self, body: &Quantity, test: &Quantity) -> Quantity {
        let xor = |range: std::ops::Range<usize>| {
            range
                .filter(|&item| test.values[item] != 0)
                .fold(0, |xor, item| xor ^ body.values[item])
        };
        let expr = Expr::aggregate(Aggregate::Xor, self.items(body, Some(test)));
        Quantity::new(expr, body.cost + test.cost + 1 + self.cost, self.ranges().map(xor).collect())
    }

    pub fn sum(&self, body: &Quantity) -> Quantity {
        self.total(Aggregate::Sum, body, |all| all.iter().sum())
    }

    pub fn count(&self, test: &Quantity) -> Quantity {
        self.total(Aggregate::Count, test, |all| all.iter().sum())
    }

    pub fn all(&self, test: &Quantity) -> Quantity {
        self.total(Aggregate::All, test, |all| (!all.contains(&0)).into())
    }

    pub fn any(&self, test: &Quantity) -> Quantity {
        self.total(Aggregate::Any, test, |all| all.contains(&1).into())
    }

    /// The least and the greatest, of a list that is never empty.
    pub fn extremes(&self, body: &Quantity) -> [Quantity; 2] {
        [
            self.total(Aggregate::Min, body, |all| all.iter().copied().fold(i64::MAX, i64::min)),
            self.total(Aggregate::Max, body, |all| all.iter().copied().fold(i64::MIN, i64::max)),
        ]
    }

    /// Of numbers that are never negative. `modulus` is a quantity of whole examples.
    pub fn xor_mod(&self, modulus: &Quantity, body: &Quantity) -> Quantity {
        let columns = |(range, &modulus): (std::ops::Range<usize>, &i64)| {
            let all = &body.values[range];
            let digits = 64 - all.iter().fold(0, |any, value| any | value).leading_zeros();
            let is_odd =
                |place: &u32| all.iter().map(|n| n >> place & 1).sum::<i64>() % modulus != 0;
            (0..digits).filter(is_odd).map(|place| 1 << place).sum::<i64>()
        };
        let items = self.items(body, None).into();
        let expr = Expr::new(ExprKind::XorMod { modulus: modulus.expr.clone().into(), items });
        let values = self.ranges().zip(&modulus.values).map(columns).collect();
        Quantity::new(expr, body.cost + modulus.cost + 2 + self.cost, values)
    }

    /// `next((body for … if test), default)`. `default` is a quantity of whole examples.
    pub fn first(&self, body: &Quantity, test: &Quantity, default: &Quantity) -> Quantity {
        let first = |(mut range, &default): (std::ops::Range<usize>, &i64)| {
            range.find(|&item| test.values[item] != 0).map_or(default, |item| body.values[item])
        };
        let items = self.items(body, Some(test)).into();
        let expr = Expr::new(ExprKind::Next { items, default: Some(default.expr.clone().into()) });
        // The search and its default are one idea, and count for less than their symbols.
        let cost = body.cost + test.cost + (default.cost + self.cost) / 2;
        Quantity::new(expr, cost, self.ranges().zip(&default.values).map(first).collect())
    }
}
