//! Conditions for a fixed number of heaps, each of which has a name.

use super::disguises::FUNCTIONS;
use super::list::ranked;
use super::quantity::Operator::{self, *};
use super::quantity::Quantity;
use super::vocabulary::Vocabulary;
use bouton_rules::rules::syntax::{Aggregate, Expr, Items, Source};

/// Up to so many heaps are written out; more are summed up as `xor(… for h in heaps)`.
const SPELT_OUT: usize = 4;
/// Nor is an expression of more characters written out for each heap.
const LONG_TEXT: usize = 12;
/// Up to so many heaps, every subset and every pair is tried.
const FEW: usize = 5;

impl Vocabulary<'_> {
    pub fn offer_for_one_count(&mut self) {
        let many = self.heaps.len() > 2;
        self.offer_sums_of_games();
        let counts = if many && self.all_vary { self.counts() } else { vec![] };
        self.offer_quantities(&self.plain_quantities(), &counts);
        if self.heaps.len() > 1 {
            let extremes = [self.of_all(Min), self.of_all(Max), self.of_all(Plus)];
            self.offer_linear(&extremes[..self.heaps.len().min(3)]);
        }
        if many && self.all_vary {
            self.offer_moores_columns();
            self.offer_rotations(self.extras.symmetry);
        }
        if many {
            self.offer_columns();
        }
        if self.by_name {
            self.offer_linear(&[&self.heaps[..], &self.others].concat());
            self.offer_digits();
        }
        if self.extras.functions {
            self.offer_functions();
        }
    }

    /// From `min(heaps)` over `sorted(heaps)[1]` to `max(heaps)`.
    pub fn sorted_heaps(&self) -> Vec<Quantity> {
        let mut rows: Vec<Vec<u64>> = self.rows.iter().map(|row| row.to_vec()).collect();
        rows.iter_mut().for_each(|row| row.sort_unstable());
        let heap = |rank: usize| match rank {
            0 => self.of_all(Min),
            _ if rank + 1 == self.heaps.len() => self.of_all(Max),
            _ => {
                let values = rows.iter().map(|row| row[rank] as i64).collect();
                Quantity::new(ranked(Expr::number(rank)), 2, values)
            }
        };
        (0..self.heaps.len()).map(heap).collect()
    }

    /// The operator over all heaps, which counts as one idea however many they are.
    pub fn of_all(&self, operator: Operator) -> Quantity {
        let (folded, count) = (Quantity::fold(operator, &self.heaps), self.heaps.len());
        let aggregate = match operator {
            _ if count == 1 => return folded,
            And | Or => return folded.costing(4),
            Min if count > 2 => Aggregate::Min,
            Max if count > 2 => Aggregate::Max,
            Plus if count > 2 => Aggregate::Sum,
            Xor if count > SPELT_OUT => Aggregate::Xor,
            _ => return folded.costing(2),
        };
        match self.all_vary {
            true => folded.written(Expr::aggregate(aggregate, Items::heaps()), 2),
            false => folded.costing(2),
        }
    }

    /// The xor of `items`, each of which is a heap put through the same `function`.
    pub fn xor_of_all(
        &self,
        items: &[Quantity],
        function: impl Fn(&Quantity) -> Quantity,
    ) -> Quantity {
        let (folded, h) = (Quantity::fold(Xor, items), self.loop_name("h"));
        let body = function(&Quantity::new(Expr::name(&h), 1, vec![]));
        if items.len() == 1 {
            return folded;
        } else if body.expr.is_name(&h) {
            return self.of_all(Xor);
        }
        let is_long = body.expr.to_string().len() > LONG_TEXT;
        if !self.all_vary || (items.len() <= SPELT_OUT && !is_long) {
            return folded.costing(body.cost + 1);
        }
        let each = Items::each(body.expr, &[h], Source::Heaps { primed: false }, None);
        folded.written(Expr::aggregate(Aggregate::Xor, each), body.cost + 1)
    }

    fn pairs(&self) -> Vec<(&Quantity, &Quantity)> {
        let later = |i: usize| self.heaps[i + 1..].iter().map(move |y| (&self.heaps[i], y));
        (0..self.heaps.len()).flat_map(later).collect()
    }

    fn plain_quantities(&self) -> Vec<Quantity> {
        let mut plain = self.others.clone();
        if self.by_name {
            plain.splice(0..0, self.heaps.iter().cloned());
        }
        if let [heap] = &self.heaps[..] {
            plain.extend(self.amounts.iter().take(FEW).map(|amount| heap.with(Remainder, amount)));
        }
        if self.heaps.len() > 1 {
            plain.extend([Xor, Max, Min, Plus, And, Or].map(|operator| self.of_all(operator)));
        }
        if self.heaps.len() > 2 {
            let [min, max, sum] = [Min, Max, Plus].map(|operator| self.of_all(operator));
            plain.extend([max.with(Minus, &min), sum.with(Minus, &max), sum.with(Minus, &min)]);
        }
        if self.by_name && self.heaps.len() <= FEW {
            for (x, y) in self.pairs() {
                plain.extend([x.with(Minus, y), x.with(Minus, y).absolute()]);
                if (3..FEW).contains(&self.heaps.len()) {
                    plain.extend([Plus, Xor, Min, Max].map(|operator| x.with(operator, y)));
                }
            }
        }
        plain
    }

    /// Conditions on the number of ones in each column of binary digits.
    fn offer_columns(&mut self) {
        let [any, odd, all, sum] = [Or, Xor, And, Plus].map(|operator| self.of_all(operator));
        let marks = [odd.clone(), any.clone(), all.clone(), odd.with(Xor, &all)];
        for (index, left) in marks.iter().enumerate() {
            self.conditions.is(left, 0);
            for right in &marks[index + 1..] {
                self.conditions.equal(left, right, left.cost + 1 + right.cost);
            }
        }
        for ones in 2..self.heaps.len() as i64 {
            self.conditions.compare(&sum, &any.by(Times, ones));
        }
    }

    /// Powers of two.
    fn offer_digits(&mut self) {
        let lowest: Vec<Quantity> = self.heaps.iter().take(FEW).map(Quantity::lowest_bit).collect();
        for (index, bit) in lowest.iter().enumerate() {
            let heap = &self.heaps[index];
            for shift in -1..=1 {
                self.conditions.is(&heap.by(Plus, shift).with(And, &heap.by(Plus, shift + 1)), 0);
            }
            // This tells whether the power of two is a square.
            self.conditions.add_key(&bit.by(Remainder, 3));
            self.conditions.value(&bit.by(Remainder, 3));
            self.conditions.value(bit);
            for odd_part in [3, 5] {
                self.conditions.equal(heap, &bit.by(Times, odd_part), bit.cost + 4);
            }
            lowest[index + 1..].iter().for_each(|other| self.conditions.compare(bit, other));
        }
    }

    /// Digit counts, roots, primes, common divisors and squares.
    fn offer_functions(&mut self) {
        let mut numbers = match self.heaps.len() {
            1 | 2 => self.heaps.clone(),
            _ => [Min, Max, Plus].map(|operator| self.of_all(operator)).into(),
        };
        if let [x, y] = &self.heaps.clone()[..] {
            let [low, high] = [Min, Max].map(|operator| self.of_all(operator));
            let (product, gcd) = (x.with(Times, y), x.gcd(y));
            let squares = x.with(Times, x).with(Minus, &y.with(Times, y)).absolute();
            self.conditions.compare(&squares, &product);
            self.conditions.compare(&gcd, &low);
            numbers.extend([x.with(Plus, y), x.with(Minus, y).absolute(), low, high, gcd.clone()]);
            self.offer_values(&gcd);
        }
        for function in FUNCTIONS {
            let applied: Vec<_> = numbers.iter().map(|number| number.applying(function)).collect();
            self.offer_quantities(&applied, &[]);
        }
        let shifted = numbers.iter().flat_map(|number| [0, 1, -1].map(|n| number.by(Plus, n)));
        for number in shifted.chain(numbers.iter().map(|number| number.by(Quotient, 2))) {
            for kind in number.kinds() {
                self.conditions.holds(&kind);
                self.conditions.holds(&kind.negated());
            }
        }
    }
}
