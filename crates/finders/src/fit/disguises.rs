//! What a formula may do to each heap before it combines them, as in `(h + 1) % k`.

use super::quantity::Operator::{self, *};
use super::quantity::{Quantity, cost_of};
use bouton_rules::rules::syntax::Function;

/// The functions that automata cannot follow, and that a conjecture may use.
pub(super) const FUNCTIONS: [Function; 4] =
    [Function::TrailingZeros, Function::BitCount, Function::BitLength, Function::Isqrt];
/// The most expressions in the parameters. Their number is squared among the disguises.
const MAX_AMOUNTS: usize = 24;

#[derive(Clone, Copy)]
enum Step {
    By(Operator, i64),
    /// With one of the [`amounts`].
    With(Operator, usize),
    Apply(Function),
}

#[derive(Clone)]
pub(super) struct Disguise {
    steps: Vec<Step>,
    pub cost: u32,
}

impl Disguise {
    /// Shortest first, so the first does nothing.
    pub fn all(
        constants: &[i64],
        moduli: &[i64],
        amounts: &[Quantity],
        functions: bool,
    ) -> Vec<Self> {
        use Step::*;
        let mut all = vec![vec![]];
        let suggested = constants.iter().rev().take(3).flat_map(|&n| [n, n + 1]);
        for shift in (1..=8).chain(suggested.filter(|&shift| shift > 8)) {
            all.extend([vec![By(Plus, shift)], vec![By(Plus, -shift)]]);
        }
        all.extend((1..=3).map(|most| vec![By(Min, most)]));
        for &m in moduli {
            all.extend([vec![By(Remainder, m)], vec![By(Quotient, m)]]);
            for shift in [1, -1, 2, -2].into_iter().filter(|shift: &i64| shift.abs() < m) {
                all.extend([Remainder, Quotient].map(|last| vec![By(Plus, shift), By(last, m)]));
            }
            all.extend([1, -1].map(|shift| vec![By(Quotient, m), By(Plus, shift)]));
            for d in (2..m).take(if m <= 12 { 4 } else { 8 }) {
                all.extend([Quotient, Remainder].map(|last| vec![By(Remainder, m), By(last, d)]));
            }
        }
        for m in 0..amounts.len() {
            all.extend([Plus, Minus, Min].map(|only| vec![With(only, m)]));
            for divide in [Remainder, Quotient] {
                all.push(vec![With(divide, m)]);
                all.extend([1, -1].map(|shift| vec![By(Plus, shift), With(divide, m)]));
                let then = [By(Remainder, 2), By(Remainder, 3), By(Quotient, 2)];
                all.extend(then.map(|last| vec![With(divide, m), last]));
                let others = (0..amounts.len()).filter(|&d| d != m);
                all.extend(others.map(|d| vec![With(Remainder, m), With(divide, d)]));
            }
        }
        for function in FUNCTIONS.into_iter().filter(|_| functions) {
            all.extend([vec![Apply(function)], vec![By(Plus, 1), Apply(function)]]);
            all.extend([2, 3].map(|m| vec![Apply(function), By(Remainder, m)]));
        }
        let cost = |step: &Step| match *step {
            By(_, number) => 1 + cost_of(number),
            With(_, amount) => 1 + amounts[amount].cost,
            Apply(_) => 2,
        };
        let with_cost = |steps: Vec<Step>| Self { cost: steps.iter().map(cost).sum(), steps };
        let mut all: Vec<Self> = all.into_iter().map(with_cost).collect();
        all.sort_by_key(|disguise| disguise.cost);
        all
    }

    /// Whether it has one step at most.
    pub fn is_simple(&self) -> bool {
        self.steps.len() <= 1
    }

    /// Whether it needs numbers that are never negative.
    pub fn needs_naturals(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Apply(_)))
    }

    /// `amounts` have a value for each one of `heap`.
    pub fn put_on(&self, heap: &Quantity, amounts: &[Quantity]) -> Quantity {
        let apply = |step: &Step, to: &Quantity| match *step {
            Step::By(operator, number) => to.by(operator, number),
            Step::With(operator, amount) => to.with(operator, &amounts[amount]),
            Step::Apply(function) => to.applying(function),
        };
        let Some((first, rest)) = self.steps.split_first() else { return heap.clone() };
        rest.iter().fold(apply(first, heap), |so_far, step| apply(step, &so_far))
    }
}

/// Small sums of parameters that are positive in every example, shortest first.
pub(super) fn amounts(params: &[Quantity]) -> Vec<Quantity> {
    let mut sums = params.to_vec();
    for (index, first) in params.iter().enumerate() {
        for second in &params[index + 1..] {
            sums.extend([first.with(Plus, second), first.with(Minus, second)]);
            sums.push(second.with(Minus, first));
        }
        sums.push(first.by(Times, 2));
    }
    let shifted = sums.iter().flat_map(|sum| [0, 1, -1, 2].map(|shift| sum.by(Plus, shift)));
    let mut all: Vec<Quantity> =
        shifted.filter(|amount| amount.values.iter().all(|&value| value > 0)).collect();
    all.sort_by_key(|amount| amount.cost);
    all.truncate(MAX_AMOUNTS);
    all
}
