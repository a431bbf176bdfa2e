//! Conditions of the form "for some rotation or reflection of the heaps, …".
//!
//! Such a condition holds in every lost example, so it is found by adding comparisons that keep
//! this true, until no won example is left.

use super::bits::Bits;
use super::quantity::Operator::{self, *};
use super::quantity::Quantity;
use super::vocabulary::Vocabulary;
use bouton_rules::rules::syntax::Comparison::{self, AtMost, Equal, Less};
use bouton_rules::rules::syntax::{self, Aggregate, Expr, Items, Source};

/// With more heaps, there are too many comparisons between sums of two.
const MAX_HEAPS: usize = 8;
const MAX_COMPARISONS: usize = 5;
const BEAM: usize = 40;

/// What changes no outcome in a game whose heaps have an order.
#[derive(Clone, Copy, Default)]
pub(super) struct Symmetry {
    pub rotation: bool,
    pub reflection: bool,
}

#[derive(Clone)]
enum Side {
    Zero,
    /// Of all heaps.
    Extreme(Operator),
    Of(Operator, Vec<usize>),
}

type Test = (Side, Comparison, Side);

/// Some tests, and for each order of the heaps, the examples in which they all hold.
#[derive(Clone)]
struct Draft {
    tests: Vec<usize>,
    cost: u32,
    holds: Vec<Bits>,
}

impl Draft {
    fn somehow(&self) -> Bits {
        self.holds.iter().fold(Bits::default(), |any, holds| any | *holds)
    }
}

fn tests(count: usize) -> Vec<Test> {
    let pairs: Vec<[usize; 2]> = (0..count).flat_map(|j| (0..j).map(move |i| [i, j])).collect();
    let sum = |heaps: &[usize]| Side::Of(Plus, heaps.to_vec());
    let mut all = Vec::new();
    for heap in 0..count {
        let sides = [Side::Zero, Side::Extreme(Max), Side::Extreme(Min)];
        all.extend(sides.map(|side| (sum(&[heap]), Equal, side)));
    }
    for (index, pair @ &[i, j]) in pairs.iter().enumerate() {
        all.push((sum(&[i]), Equal, sum(&[j])));
        for (x, y) in [(i, j), (j, i)] {
            all.extend([AtMost, Less].map(|sign| (sum(&[x]), sign, sum(&[y]))));
        }
        let others = (0..count).filter(|heap| !pair.contains(heap));
        all.extend(others.map(|heap| (sum(&[heap]), Equal, sum(pair))));
        all.extend((j + 1..count).map(|k| (Side::Of(Xor, vec![i, j, k]), Equal, Side::Zero)));
        let apart =
            pairs[index + 1..].iter().filter(|other| other.iter().all(|k| !pair.contains(k)));
        all.extend(apart.map(|other| (sum(pair), Equal, sum(other))));
    }
    all
}

impl Vocabulary<'_> {
    fn apply(&self, (left, sign, right): &Test, heaps: &[&Quantity]) -> Quantity {
        let [left, right] = [left, right].map(|side| match side {
            Side::Zero => heaps[0].constant(0),
            Side::Extreme(operator) => self.of_all(*operator),
            Side::Of(operator, some) => Quantity::fold(*operator, some.iter().map(|&i| heaps[i])),
        });
        left.test(*sign, &right)
    }

    pub fn offer_rotations(&mut self, Symmetry { rotation, reflection }: Symmetry) {
        if (3..=MAX_HEAPS).contains(&self.heaps.len()) && !self.conditions.wants_values() {
            if rotation {
                self.offer_some_order(Symmetry { rotation, reflection: false });
            }
            if reflection {
                self.offer_some_order(Symmetry { rotation, reflection });
            }
        }
    }

    fn offer_some_order(&mut self, symmetry: Symmetry) {
        let (count, tests) = (self.heaps.len(), tests(self.heaps.len()));
        let turned = |turn| self.heaps.iter().cycle().skip(turn).take(count).collect::<Vec<_>>();
        let orders = (0..if symmetry.rotation { count } else { 1 }).map(turned);
        let orders: Vec<_> = orders.flat_map(|order| with_reflection(order, symmetry)).collect();
        let single = |(index, test): (usize, &Test)| {
            let applied: Vec<_> = orders.iter().map(|order| self.apply(test, order)).collect();
            let holds = applied.iter().map(|it| Bits::filter(&it.values, |n| n != 0)).collect();
            Draft { tests: vec![index], cost: applied[0].cost + 1, holds }
        };
        let singles: Vec<Draft> = tests.iter().enumerate().map(single).collect();
        let outcomes: Vec<u64> = self.examples.iter().map(|example| example.result).collect();
        let found = search(singles, Bits::filter(&outcomes, |result| result == 0));
        self.conditions.passes += 6 * (tests.len() * orders.len()) as u64;
        if let Some(draft) = found {
            let expr = self.for_some_order(draft.tests.iter().map(|&i| &tests[i]), symmetry);
            let cost = draft.cost + 1 + 2 * u32::from(symmetry.reflection);
            self.conditions.offer(draft.somehow(), cost, || expr);
        }
    }

    fn for_some_order<'a>(
        &self,
        tests: impl Iterator<Item = &'a Test> + Clone,
        symmetry: Symmetry,
    ) -> Expr {
        let (count, i) = (self.heaps.len(), self.loop_name("i"));
        let turned = |(offset, heap): (i64, &Quantity)| {
            let index = Expr::name(&i).by(syntax::Operator::Add, offset);
            let index = match offset {
                _ if !symmetry.rotation => return heap.clone(),
                0 => index,
                _ => index.by(syntax::Operator::Mod, count as i64),
            };
            heap.clone().written(Expr::heap(index), 1)
        };
        let heaps: Vec<Quantity> = (0..).zip(&self.heaps).map(turned).collect();
        let in_order = |order: Vec<&Quantity>| {
            let tests = tests.clone().map(|test| self.apply(test, &order).expr);
            Expr::joined(syntax::Operator::And, tests)
        };
        let orders = with_reflection(heaps.iter().collect(), symmetry);
        let body = Expr::joined(syntax::Operator::Or, orders.into_iter().map(in_order));
        if !symmetry.rotation {
            return body;
        }
        let turns = Source::Range(vec![Expr::number(count)]);
        Expr::aggregate(Aggregate::Any, Items::each(body, &[i], turns, None))
    }
}

fn with_reflection<T: Clone>(order: Vec<T>, symmetry: Symmetry) -> Vec<Vec<T>> {
    let reflected = symmetry.reflection.then(|| order.iter().rev().cloned().collect());
    [order].into_iter().chain(reflected).collect()
}

/// The fewest tests, and then the shortest, that hold in some order in just the lost examples.
fn search(mut singles: Vec<Draft>, lost: Bits) -> Option<Draft> {
    singles.retain(|single| single.somehow().covers(&lost));
    let mut beam = singles.clone();
    for _ in 0..MAX_COMPARISONS {
        beam.sort_by_cached_key(|draft| (draft.somehow().count(), draft.cost));
        // The rotations of a draft hold in the same examples, and would crowd the others out.
        let mut seen = rustc_hash::FxHashSet::default();
        beam.retain(|draft| seen.insert(draft.somehow()));
        beam.truncate(BEAM);
        if beam.first()?.somehow() == lost {
            return beam.into_iter().next();
        }
        let both = |draft: &Draft, single: &Draft| Draft {
            tests: [&draft.tests[..], &single.tests].concat(),
            cost: draft.cost + single.cost,
            holds: draft.holds.iter().zip(&single.holds).map(|(x, y)| *x & *y).collect(),
        };
        let longer = beam.iter().flat_map(|draft| singles.iter().map(move |it| both(draft, it)));
        beam = longer.filter(|draft| draft.somehow().covers(&lost)).collect();
    }
    None
}
