//! Comparisons: the pieces that formulas are put together from.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::quantity::{Quantity, cost_of};
use bouton_rules::rules::syntax::Comparison::{self, *};
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Operator};

/// The most numbers in `x in {…}`.
const MAX_LISTED: usize = 16;
/// For going through all examples once.
const STEPS_PER_PASS: u64 = 1500;

/// A condition; or an expression for the Grundy value, which "holds" where it is right.
#[derive(Clone)]
pub(super) struct Condition {
    pub expr: Rc<Expr>,
    pub cost: u32,
    /// The examples in which it holds.
    pub holds: Bits,
}

/// Keeps the shortest of the expressions that the examples cannot tell apart.
#[derive(Default)]
struct Shortest {
    list: Vec<Condition>,
    places: FxHashMap<Bits, usize>,
}

impl Shortest {
    fn offer(&mut self, holds: Bits, cost: u32, expr: impl FnOnce() -> Expr) {
        let condition = || Condition { expr: expr().into(), cost, holds };
        match self.places.entry(holds) {
            _ if holds.is_empty() => {}
            Entry::Occupied(known) if self.list[*known.get()].cost <= cost => {}
            Entry::Occupied(known) => self.list[*known.get()] = condition(),
            Entry::Vacant(new) => {
                new.insert(self.list.len());
                self.list.push(condition());
            }
        }
    }

    /// Shortest first; of equally short ones, the first offered.
    fn into_sorted(mut self) -> Vec<Condition> {
        self.list.sort_by_key(|condition| condition.cost);
        self.list
    }
}

pub(super) struct Conditions {
    all: Bits,
    tests: Shortest,
    keys: Vec<Key>,
    /// The Grundy value of each example, if a formula for that is wanted.
    target: Option<Vec<i64>>,
    values: Shortest,
    /// The steps so far.
    pub work: u64,
}

/// All that was offered, shortest first.
pub(super) struct Pieces {
    pub conditions: Vec<Condition>,
    pub keys: Vec<Key>,
    pub values: Vec<Condition>,
}

impl Conditions {
    pub fn new(all: Bits, target: Option<Vec<i64>>) -> Self {
        let (tests, values) = Default::default();
        Self { all, tests, keys: vec![], target, values, work: 0 }
    }

    pub fn into_pieces(self) -> Pieces {
        let (conditions, values) = (self.tests.into_sorted(), self.values.into_sorted());
        Pieces { conditions, keys: self.keys, values }
    }

    pub fn offer(&mut self, holds: Bits, cost: u32, expr: impl FnOnce() -> Expr) {
        self.work += STEPS_PER_PASS;
        if holds & self.all != self.all {
            self.tests.offer(holds & self.all, cost, expr);
        }
    }

    /// A quantity that is 0 or 1, as a condition. A comparison brings its opposite.
    pub fn holds(&mut self, test: &Quantity) {
        let holds = Bits::filter(&test.values, |value| value != 0);
        match &test.expr.kind {
            ExprKind::Compare { first, links, .. } if let [(sign, second)] = &links[..] => {
                self.both_ways(holds, test.cost, *sign, [first, second]);
            }
            _ => self.offer(holds, test.cost, || Expr::clone(&test.expr)),
        }
    }

    /// The two sides with this sign, and with its opposite.
    fn both_ways(&mut self, holds: Bits, cost: u32, sign: Comparison, sides: [&Expr; 2]) {
        let with = |sign| sides[0].clone().compare(sign, sides[1].clone());
        let opposite = match sign {
            Less => AtLeast,
            AtMost => Greater,
            Equal => Unequal,
            Unequal => Equal,
            AtLeast => Less,
            Greater => AtMost,
        };
        self.offer(holds, cost, || with(sign));
        self.offer(!holds, cost + u32::from(opposite == Unequal), || with(opposite));
    }

    /// That an xor is 0 or 1, or is the value. Two operands are then rather said to be equal.
    pub fn xor(&mut self, xor: &Quantity) {
        self.value(xor);
        self.is(xor, 1);
        match &xor.expr.kind {
            ExprKind::Binary(Operator::Xor, left, right)
                if !matches!(
                    left.kind,
                    ExprKind::Binary(Operator::Xor, ..) | ExprKind::Aggregate(Aggregate::Xor, _)
                ) =>
            {
                let holds = Bits::filter(&xor.values, |value| value == 0);
                self.both_ways(holds, xor.cost + 1, Equal, [left, right]);
            }
            _ => self.is(xor, 0),
        }
    }

    /// That it is one of the `thresholds`, is at most one, lies in some set, or is the value.
    pub fn number(&mut self, quantity: &Quantity, thresholds: &[i64]) {
        for &number in thresholds {
            self.is(quantity, number);
            self.at_most(quantity, number);
        }
        self.add_key(quantity);
        self.value(quantity);
    }

    pub fn remainders(&mut self, quantity: &Quantity, moduli: &[i64]) {
        let ends = quantity.values.iter().min().zip(quantity.values.iter().max());
        for &modulus in moduli {
            let remainder = quantity.by(Operator::Mod, modulus);
            (0..if modulus <= 4 { modulus } else { 1 }).for_each(|n| self.is(&remainder, n));
            self.exact_value(&remainder);
            // Unless the remainders are seen to repeat, a set of them only lists the values.
            if modulus > 2 && ends.is_some_and(|(least, most)| most - least >= modulus * 3 / 2) {
                self.add_key(&remainder);
            }
        }
    }

    pub fn compare(&mut self, left: &Quantity, right: &Quantity) {
        let (cost, sides) = (left.cost + 1 + right.cost, [&*left.expr, &*right.expr]);
        let (x, y) = (&left.values, &right.values);
        self.both_ways(Bits::of(x, y, |x, y| x == y), cost, Equal, sides);
        self.both_ways(Bits::of(x, y, |x, y| x <= y), cost, AtMost, sides);
        self.both_ways(Bits::of(x, y, |x, y| x < y), cost, Less, sides);
    }

    fn is(&mut self, quantity: &Quantity, number: i64) {
        let holds = Bits::filter(&quantity.values, |value| value == number);
        let cost = quantity.cost + 1 + cost_of(number);
        self.both_ways(holds, cost, Equal, [&quantity.expr, &Expr::number(number)]);
    }

    fn at_most(&mut self, quantity: &Quantity, number: i64) {
        let holds = Bits::filter(&quantity.values, |value| value <= number);
        let cost = quantity.cost + 1 + cost_of(number);
        self.both_ways(holds, cost, AtMost, [&quantity.expr, &Expr::number(number)]);
    }

    /// Lets formulas single out any values of this quantity.
    fn add_key(&mut self, quantity: &Quantity) {
        let (mut classes, mut places) = (Vec::<(i64, Bits)>::new(), FxHashMap::default());
        for (index, &value) in quantity.values.iter().enumerate() {
            let place = *places.entry(value).or_insert(classes.len());
            if place == classes.len() {
                classes.push((value, Bits::default()));
            }
            classes[place].1.insert(index);
        }
        self.work += 10 * STEPS_PER_PASS;
        classes.sort_by_cached_key(|class| class.0);
        self.keys.push(Key { expr: Expr::clone(&quantity.expr), cost: quantity.cost, classes });
    }

    /// Lets the Grundy value be this quantity in some cases.
    pub fn exact_value(&mut self, quantity: &Quantity) {
        let Some(target) = &self.target else { return };
        self.work += STEPS_PER_PASS;
        let holds = Bits::of(&quantity.values, target, |x, y| x == y);
        self.values.offer(holds, quantity.cost, || Expr::clone(&quantity.expr));
    }

    /// The same, also with a small number added, or taken from one.
    pub fn value(&mut self, quantity: &Quantity) {
        let Some(target) = &self.target else { return };
        self.work += 8 * STEPS_PER_PASS;
        let expr = || Expr::clone(&quantity.expr);
        for n in [0, 1, -1, 2, -2] {
            let holds = Bits::of(&quantity.values, target, |x, y| x == y - n);
            let cost = quantity.cost + if n == 0 { 0 } else { 1 + cost_of(n) };
            self.values.offer(holds, cost, || expr().by(Operator::Add, n));
        }
        for n in 1..=3 {
            let holds = Bits::of(&quantity.values, target, |x, y| x == n - y);
            let cost = quantity.cost + 1 + cost_of(n);
            self.values.offer(holds, cost, || Expr::number(n).binary(Operator::Sub, expr()));
        }
    }
}

/// A quantity, with the examples that have each of its values, ascending.
pub(super) struct Key {
    expr: Expr,
    cost: u32,
    classes: Vec<(i64, Bits)>,
}

impl Key {
    /// A condition that holds in none of the examples `outside`, and in the others that the key
    /// tells from those. With `takes_all`, it holds in all that are `inside` instead, unless that
    /// comes to the same.
    pub fn fitted(&self, inside: &Bits, outside: &Bits, takes_all: bool) -> Option<Condition> {
        let (mut chosen, mut others, mut is_mixed) = (Vec::new(), Vec::new(), false);
        for (value, class) in &self.classes {
            let (is_in, is_out) = (class.meets(inside), class.meets(outside));
            is_mixed |= is_in && is_out;
            if is_in && (takes_all || !is_out) {
                chosen.push(*value);
            } else if is_out {
                others.push(*value);
            }
        }
        if takes_all && !is_mixed { None } else { self.separating(&chosen, &others) }
    }

    /// Whether there is reason to think that a set has no member after `last`. Otherwise it only
    /// lists the values that were seen.
    fn ends_with(&self, last: i64) -> bool {
        let later = self.classes.iter().filter(|(value, _)| *value > last).count();
        matches!(self.expr.kind, ExprKind::Binary(Operator::Mod, ..))
            || 2 * later >= self.classes.len()
    }

    fn separating(&self, inside: &[i64], outside: &[i64]) -> Option<Condition> {
        let (&low, &high) = (inside.first()?, inside.last()?);
        let (&least, &most) = (outside.first()?, outside.last()?);
        let against = |sign, number: i64| self.expr.clone().compare(sign, Expr::number(number));
        let listing = |values: &[i64]| values.iter().map(|&value| cost_of(value)).sum::<u32>() + 1;
        let (expr, cost, test): (Expr, u32, &dyn Fn(i64) -> bool) = if low == high {
            (against(Equal, low), cost_of(low), &|n| n == low)
        } else if high < least {
            (against(AtMost, high), cost_of(high), &|n| n <= high)
        } else if low > most {
            (against(Greater, most), cost_of(most), &|n| n > most)
        } else if least == most {
            (against(Unequal, least), cost_of(least) + 1, &|n| n != least)
        } else if inside.len() > 2 && !outside.iter().any(|n| (low..=high).contains(n)) {
            let links = [(AtMost, self.expr.clone()), (AtMost, Expr::number(high))];
            let cost = cost_of(low) + 1 + cost_of(high);
            (Expr::number(low).chained(links), cost, &|n| (low..=high).contains(&n))
        } else if inside.len() <= MAX_LISTED.min(outside.len() + 1) && self.ends_with(high) {
            (self.expr.clone().among(inside, false), listing(inside), &|n| inside.contains(&n))
        } else if outside.len() <= MAX_LISTED && self.ends_with(most) {
            let expr = self.expr.clone().among(outside, true);
            (expr, listing(outside) + 1, &|n| !outside.contains(&n))
        } else {
            return None;
        };
        let classes = self.classes.iter().filter(|(value, _)| test(*value));
        let holds = classes.fold(Bits::default(), |all, (_, class)| all | *class);
        Some(Condition { expr: expr.into(), cost: self.cost + 1 + cost, holds })
    }
}
