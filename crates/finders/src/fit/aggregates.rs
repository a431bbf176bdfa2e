//! Conditions that are written with aggregates, and so have a meaning for every number of heaps.

use super::list::{List, Stride, heap_count, ranked};
use super::quantity::Operator::*;
use super::quantity::Quantity;
use super::vocabulary::Vocabulary;
use bouton_rules::narrow::Narrow;
use bouton_rules::rules::syntax::Comparison::{AtMost, Equal, Greater, Unequal};
use bouton_rules::rules::syntax::{Aggregate, Expr, Items, Operator, Source};

/// The largest constant that is tried as the modulus of `xor_mod`. It takes as many heaps to show.
const MAX_COLUMN_MODULUS: i64 = 8;
/// Disguises up to this length are tried with every aggregate, and not only with the xor.
const SHORT_DISGUISE: u32 = 4;

impl Vocabulary<'_> {
    /// `for h in heaps`, with `h`.
    fn each_heap(&self) -> (List, Quantity) {
        let list = List::of_heaps(self.loop_name("h"), &self.rows);
        let heap = list.item(list.name(0), 1, |example, [i, _]| self.rows[example][i] as i64);
        (list, heap)
    }

    /// `for i in range(…)`, with `heaps[i]`.
    pub fn each_index(&self, stride: Stride) -> (List, Quantity) {
        let list = List::of_indexes(self.loop_name("i"), stride, &self.rows);
        let heap = Expr::heap(list.name(0));
        let heap = list.item(heap, 1, |example, [i, _]| self.rows[example][i] as i64);
        (list, heap)
    }

    fn of_rows(&self, expr: Expr, cost: u32, value: impl Fn(&[u64]) -> u64) -> Quantity {
        Quantity::new(expr, cost, self.rows.iter().map(|row| value(row) as i64).collect())
    }

    pub fn heap_count(&self) -> Quantity {
        self.of_rows(heap_count(), 3, |row| row.len() as u64)
    }

    /// Where the number of heaps varies, these take the place of the heaps' names.
    pub fn whole_quantities(&self) -> Vec<Quantity> {
        let (list, heap) = self.each_heap();
        let ([min, max], sum) = (list.extremes(&heap), list.sum(&heap));
        let differences = [max.with(Minus, &min), sum.with(Minus, &max), sum.with(Minus, &min)];
        let mut all = vec![list.xor(&heap), max, min, sum, self.heap_count()];
        all.extend(differences);
        if !self.symmetric {
            let last = Expr::heap(heap_count().by(Operator::Add, -1));
            all.push(self.of_rows(Expr::heap(Expr::number(0)), 2, |row| row[0]));
            all.push(self.of_rows(last, 3, |row| row[row.len() - 1]));
        }
        all
    }

    /// How many heaps have some property, and how many pieces of some size they hold.
    pub fn counts(&self) -> Vec<Quantity> {
        let (list, heap) = self.each_heap();
        let [min, max] = list.extremes(&heap).map(|extreme| list.spread(&extreme));
        let mut counts = vec![
            list.count(&heap.test(Equal, &max)),
            list.count(&heap.test(Equal, &min)),
            list.count(&heap.by(Remainder, 2).test_by(Equal, 1)).costing(6),
        ];
        for n in 0..=2 {
            counts.extend([Greater, Equal].map(|is| list.count(&heap.test_by(is, n)).costing(4)));
            counts.push(list.sum(&heap.by(Quotient, n + 2)));
        }
        let amounts = self.amounts.iter().take(2).map(|amount| list.spread(amount));
        counts.extend(amounts.map(|amount| list.sum(&heap.with(Quotient, &amount))));
        counts
    }

    /// Whether most heaps are as small as the smallest, or as large as the largest.
    pub fn offer_majorities(&mut self) {
        let ((list, heap), half) = (self.each_heap(), self.heap_count().by(Quotient, 2));
        for extreme in list.extremes(&heap) {
            self.conditions.compare(&list.count(&heap.test(Equal, &list.spread(&extreme))), &half);
        }
    }

    /// Nim, misère Nim and Moore's Nim on heaps in disguise, and properties that all heaps share.
    pub fn offer_each_heap(&mut self) {
        let (list, heap) = self.each_heap();
        let amounts: Vec<Quantity> = self.amounts.iter().map(|it| list.spread(it)).collect();
        let disguises = self.disguises();
        let bodies = disguises.iter().map(|disguise| disguise.put_on(&heap, &amounts));
        for body in bodies.chain(self.extras.cycle.map(|cycle| heap.looked_up(cycle))) {
            self.conditions.passes += 20;
            let (xor, [min, max]) = (list.xor(&body), list.extremes(&body));
            self.offer_xor(&[], &xor);
            if body.cost > heap.cost {
                let misere = xor.test(Equal, &max.test_by(AtMost, 1));
                self.conditions.holds(&misere.costing(xor.cost + 8));
            }
            if body.cost <= heap.cost + SHORT_DISGUISE {
                // Of the heaps themselves, `max(heaps) == 0` says it better.
                for n in i64::from(body.cost == heap.cost)..=1 {
                    self.conditions.holds(&list.all(&body.test_by(Equal, n)).costing(max.cost + 2));
                    self.conditions.holds(&list.any(&body.test_by(Equal, n)).costing(max.cost + 2));
                }
                self.conditions.equal(&min, &max, max.cost + 3);
                self.conditions.at_most(&max, 1);
                [min, max, list.sum(&body)].iter().for_each(|total| self.conditions.value(total));
                self.offer_columns_of(&list, &body);
            }
        }
    }

    /// The same idea as the xor, with another modulus.
    fn offer_columns_of(&mut self, list: &List, body: &Quantity) {
        if body.values.iter().all(|&value| value >= 0) {
            let constants = (3..=MAX_COLUMN_MODULUS).map(|n| self.heap_count().constant(n));
            for modulus in constants.chain(self.amounts.iter().take(4).cloned()).collect::<Vec<_>>()
            {
                self.conditions.passes += 30;
                self.conditions.is(&list.xor_mod(&modulus, body), 0);
            }
        }
    }

    pub fn offer_moores_columns(&mut self) {
        let (list, heap) = self.each_heap();
        self.offer_columns_of(&list, &heap);
    }

    /// The xor of the heaps, corrected by something for each pair of them.
    pub fn offer_pairs(&mut self) {
        let pairs = List::of_pairs(["x", "y"].map(|name| self.loop_name(name)), &self.rows);
        let [x, y] = [0, 1].map(|which| {
            pairs.item(pairs.name(which), 1, |example, at| self.rows[example][at[which]] as i64)
        });
        let (list, heap) = self.each_heap();
        let (xor, differing) = (list.xor(&heap), x.with(Xor, &y));
        let up_to_first_difference = differing.with(Xor, &differing.by(Plus, -1));
        for body in [x.with(And, &y), x.with(Min, &y), up_to_first_difference.costing(6)] {
            self.conditions.passes += 20;
            let correction = pairs.xor(&body);
            self.offer_xor(&[], &correction);
            self.offer_xor(&[], &xor.with(Xor, &correction));
        }
    }

    /// The xor of evenly spaced heaps, or of every other gap between heaps in a row or in order.
    pub fn offer_spaced(&mut self) {
        use Stride::*;
        let (disguises, in_order) = (self.disguises(), !self.symmetric);
        let disguises = disguises.iter().filter(|it| it.is_simple() && !it.needs_naturals());
        let thirds = [Up(0, 3), Up(1, 3), Up(2, 3), Up(1, 1)];
        let strides = [Up(0, 2), Up(1, 2), Down(0, 2), Down(1, 2)].into_iter();
        for stride in strides.chain(thirds.into_iter().filter(|_| in_order)) {
            let (list, heap) = self.each_index(stride);
            let amounts: Vec<Quantity> = self.amounts.iter().map(|it| list.spread(it)).collect();
            let items = [0, 1].map(|between| self.gap(&list, between));
            if let Down(0, 2) = stride {
                // The heaps pair off, which is one idea.
                self.conditions.holds(&list.all(&items[0].test_by(Equal, 0)).costing(9));
            }
            for item in [heap].iter().filter(|_| in_order).chain(&items) {
                for disguise in disguises.clone() {
                    self.conditions.passes += 5;
                    self.offer_xor(&[], &list.xor(&disguise.put_on(item, &amounts)));
                }
            }
        }
    }

    /// From heap `i - 1` to heap `i`, less `between`; for the first heap, its size.
    fn gap(&self, list: &List, between: i64) -> Quantity {
        let heap = if self.symmetric { ranked } else { Expr::heap };
        let (i, rows) = (list.name(0), &self.rows);
        let before = heap(i.clone().by(Operator::Add, -1)).by(Operator::Add, between);
        let before = before.if_else(i.clone().compare(Greater, Expr::number(0)), Expr::number(0));
        list.item(heap(i).binary(Operator::Sub, before), 5 + between.to_u32(), |example, [i, _]| {
            let mut row = rows[example].to_vec();
            if self.symmetric {
                row.sort_unstable();
            }
            row[i] as i64 - i.checked_sub(1).map_or(0, |before| row[before] as i64 + between)
        })
    }

    /// About the first heap of a row with some property, from either end: its index, its size, and
    /// the stones that come before it.
    pub fn firsts(&self) -> Vec<Quantity> {
        let (count, mut all) = (self.heap_count(), Vec::new());
        let total = Expr::aggregate(Aggregate::Sum, Items::heaps());
        let total = self.of_rows(total, 2, |row| row.iter().sum());
        for (stride, upwards) in [(Stride::Up(0, 1), true), (Stride::Down(0, 1), false)] {
            let (list, heap) = self.each_index(stride);
            let index = list.item(list.name(0), 1, |_, [i, _]| i as i64);
            let passed = self.stones_passed(&list, upwards);
            let beyond = [0, 1].map(|short| match upwards {
                true => count.by(Plus, -short),
                false => count.constant(short - 1),
            });
            let [empty, odd] = [heap.test_by(Equal, 0), heap.by(Remainder, 2).test_by(Unequal, 0)];
            let large = heap.test_by(Greater, 1);
            for test in [heap.test_by(Greater, 0), large.clone(), empty, odd] {
                all.extend(beyond.iter().map(|default| list.first(&index, &test, default)));
                all.push(list.first(&heap, &test, &count.constant(0)));
            }
            all.extend([0, -1].map(|short| list.first(&passed, &large, &total.by(Plus, short))));
        }
        all.retain(Quantity::varies);
        all
    }

    /// The total of the heaps before heap `i`, or after it.
    fn stones_passed(&self, list: &List, upwards: bool) -> Quantity {
        let (i, j) = (list.name(0), self.loop_name("j"));
        let range = if upwards { vec![i] } else { vec![i.by(Operator::Add, 1), heap_count()] };
        let heaps = Items::each(Expr::heap(Expr::name(&j)), &[j], Source::Range(range), None);
        list.item(Expr::aggregate(Aggregate::Sum, heaps), 2, |example, [i, _]| {
            let row = self.rows[example];
            (if upwards { &row[..i] } else { &row[i + 1..] }).iter().sum::<u64>() as i64
        })
    }
}
