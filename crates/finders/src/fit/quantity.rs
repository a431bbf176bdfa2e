//! Expressions with their length, and their value in each example.

use bouton_rules::narrow::Narrow;
use bouton_rules::rules::syntax::{self, Aggregate, Comparison, Expr, Function, Unary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Xor,
    And,
    Or,
    Plus,
    Minus,
    Times,
    /// By a positive number, as is `Remainder`.
    Quotient,
    Remainder,
    Min,
    Max,
}

impl Operator {
    fn between(self, operands: Vec<Expr>) -> Expr {
        let symbol = match self {
            Self::Xor => syntax::Operator::Xor,
            Self::And => syntax::Operator::BitAnd,
            Self::Or => syntax::Operator::BitOr,
            Self::Plus => syntax::Operator::Add,
            Self::Minus => syntax::Operator::Sub,
            Self::Times => syntax::Operator::Mul,
            Self::Quotient => syntax::Operator::Div,
            Self::Remainder => syntax::Operator::Mod,
            Self::Min => return Expr::call(Aggregate::Min, operands),
            Self::Max => return Expr::call(Aggregate::Max, operands),
        };
        Expr::joined(symbol, operands)
    }

    /// The rarer an operator is in formulas, the more it counts.
    fn cost(self) -> u32 {
        if matches!(self, Self::And | Self::Or) { 2 } else { 1 }
    }

    fn apply(self, values: &mut [i64], operands: &[i64]) {
        fn each(values: &mut [i64], operands: &[i64], operation: impl Fn(i64, i64) -> i64) {
            values.iter_mut().zip(operands).for_each(|(x, &y)| *x = operation(*x, y));
        }
        match self {
            Self::Xor => each(values, operands, |x, y| x ^ y),
            Self::And => each(values, operands, |x, y| x & y),
            Self::Or => each(values, operands, |x, y| x | y),
            Self::Plus => each(values, operands, i64::wrapping_add),
            Self::Minus => each(values, operands, i64::wrapping_sub),
            Self::Times => each(values, operands, i64::wrapping_mul),
            Self::Quotient => each(values, operands, i64::div_euclid),
            Self::Remainder => each(values, operands, i64::rem_euclid),
            Self::Min => each(values, operands, i64::min),
            Self::Max => each(values, operands, i64::max),
        }
    }
}

/// What writing a number adds to the length of a formula.
pub(super) fn cost_of(number: i64) -> u32 {
    match number.abs() {
        ..=1 => 1,
        2..=16 => 2,
        _ => 3,
    }
}

#[derive(Clone)]
pub(super) struct Quantity {
    pub expr: Expr,
    /// About the number of its symbols.
    pub cost: u32,
    pub values: Vec<i64>,
}

impl Quantity {
    pub fn new(expr: Expr, cost: u32, values: Vec<i64>) -> Self {
        Self { expr, cost, values }
    }

    pub fn constant(&self, number: i64) -> Self {
        Self::new(Expr::number(number), cost_of(number), vec![number; self.values.len()])
    }

    /// The same values, written in another way.
    pub fn written(self, expr: Expr, cost: u32) -> Self {
        Self::new(expr, cost, self.values)
    }

    pub fn costing(self, cost: u32) -> Self {
        Self { cost, ..self }
    }

    pub fn varies(&self) -> bool {
        self.values.iter().any(|&value| value != self.values[0])
    }

    /// Whether its remainders are seen to repeat. Otherwise a set of them only lists its values.
    pub fn goes_round(&self, modulus: i64) -> bool {
        let ends = self.values.iter().min().zip(self.values.iter().max());
        ends.is_some_and(|(least, most)| most - least >= modulus + modulus / 2)
    }

    /// The operator between all of `items`, of which there is at least one.
    pub fn fold<'a>(operator: Operator, items: impl IntoIterator<Item = &'a Self>) -> Self {
        let items: Vec<&Self> = items.into_iter().collect();
        if let [only] = items[..] {
            return only.clone();
        }
        let (mut cost, mut values) = (items[0].cost, items[0].values.clone());
        for item in &items[1..] {
            operator.apply(&mut values, &item.values);
            cost += operator.cost() + item.cost;
        }
        let expr = operator.between(items.iter().map(|item| item.expr.clone()).collect());
        Self { expr, cost, values }
    }

    pub fn with(&self, operator: Operator, other: &Self) -> Self {
        Self::fold(operator, [self, other])
    }

    pub fn by(&self, operator: Operator, number: i64) -> Self {
        match (operator, number) {
            (Operator::Plus, 0) | (Operator::Times, 1) => self.clone(),
            (Operator::Plus, ..0) => self.with(Operator::Minus, &self.constant(-number)),
            (Operator::Times, _) => self.constant(number).with(operator, self),
            _ => self.with(operator, &self.constant(number)),
        }
    }

    /// A comparison, as 0 or 1.
    pub fn test(&self, comparison: Comparison, other: &Self) -> Self {
        let holds = |(x, y): (&i64, &i64)| match comparison {
            Comparison::Less => x < y,
            Comparison::AtMost => x <= y,
            Comparison::Equal => x == y,
            Comparison::Unequal => x != y,
            Comparison::AtLeast => x >= y,
            Comparison::Greater => x > y,
        };
        let values = self.values.iter().zip(&other.values).map(|pair| holds(pair).into()).collect();
        let expr = self.expr.clone().compare(comparison, other.expr.clone());
        Self::new(expr, self.cost + 1 + other.cost, values)
    }

    pub fn test_by(&self, comparison: Comparison, number: i64) -> Self {
        self.test(comparison, &self.constant(number))
    }

    /// The entry of `cycle` for its remainder: `1 if a % 5 in {1, 3} else 2 if a % 5 == 4 else 0`.
    pub fn looked_up(&self, cycle: &[u64]) -> Self {
        let remainder = self.by(Operator::Remainder, cycle.len() as i64);
        let entries = (0..).zip(cycle).map(|(place, &entry)| (place, entry as i64));
        let expr = remainder.expr.looked_up(entries.filter(|entry| entry.1 != 0), Expr::number(0));
        let values = remainder.values.iter().map(|&place| cycle[place.to_usize()] as i64).collect();
        Self::new(expr, 12 + cycle.len().to_u32(), values)
    }

    fn under(&self, unary: Unary, cost: u32, function: impl Fn(i64) -> i64) -> Self {
        let values = self.values.iter().copied().map(function).collect();
        Self::new(self.expr.clone().unary(unary), self.cost + cost, values)
    }

    /// Of a quantity that is 0 or 1.
    pub fn negated(&self) -> Self {
        self.under(Unary::Not, 2, |holds| 1 - holds)
    }

    pub fn absolute(&self) -> Self {
        self.under(Unary::Abs, 1, i64::wrapping_abs)
    }

    /// The greatest power of two that divides a name.
    pub fn lowest_bit(&self) -> Self {
        self.with(Operator::And, &self.under(Unary::Negate, 1, i64::wrapping_neg))
    }

    /// Of a quantity that is never negative.
    pub fn applying(&self, function: Function) -> Self {
        self.under(Unary::Apply(function), 2, |n| match function {
            _ if n == 0 => 0,
            Function::Isqrt => n.isqrt(),
            Function::BitCount => n.count_ones().into(),
            Function::BitLength => (n.ilog2() + 1).into(),
            Function::TrailingZeros => n.trailing_zeros().into(),
            Function::ZeckLow => lowest_fibonacci_term(n),
        })
    }

    /// Whether a small number is prime, and whether it is a square.
    pub fn kinds(&self) -> [Self; 2] {
        let is_prime = |n: i64| n > 1 && (2..=n.isqrt()).all(|divisor| n % divisor != 0);
        let is_square = |n: i64| n >= 0 && n.isqrt().pow(2) == n;
        [
            self.under(Unary::IsPrime, 3, |n| is_prime(n).into()),
            self.under(Unary::IsSquare, 3, |n| is_square(n).into()),
        ]
    }

    /// Of quantities that are never negative.
    pub fn gcd(&self, other: &Self) -> Self {
        fn gcd(x: i64, y: i64) -> i64 {
            if y == 0 { x } else { gcd(y, x % y) }
        }
        let values = self.values.iter().zip(&other.values).map(|(&x, &y)| gcd(x, y)).collect();
        let expr = Expr::call(Aggregate::Gcd, vec![self.expr.clone(), other.expr.clone()]);
        Self::new(expr, self.cost + 2 + other.cost, values)
    }
}

fn lowest_fibonacci_term(positive: i64) -> i64 {
    let terms = std::iter::successors(Some((1, 2)), |&(low, high)| Some((high, low + high)));
    let largest = terms.take_while(|term| term.0 <= positive).last().map_or(1, |term| term.0);
    if largest == positive { largest } else { lowest_fibonacci_term(positive - largest) }
}
