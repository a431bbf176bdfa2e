//! Enumerates the expressions of the rule language, shortest first and one for each list of values,
//! and picks those that nearly tell the results of a few examples, the *probes*.
//!
//! The functions of one heap come first, and their aggregates join the atoms of a position. Two
//! expressions meet by a look-up: in an equation, or as the parts of a Grundy value.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::columns::{self, Column};
use Operation::{By, Call, Of};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::rules::syntax::Operator::{self, *};
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, Function, Unary};

/// Two expressions meet if they agree on so many of the first probes.
const TYPICAL: usize = 16;
const MAX_COST: u32 = 14;
/// Later expressions are judged, but nothing is built on them.
const MAX_KEPT: usize = 1 << 15;
const PICKS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Of(Unary),
    By(Operator),
    Call(Aggregate),
}

/// How much of the language is tried. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    /// What an automaton can follow. That includes products and quotients with a fixed operand.
    Automatic,
    /// It can also follow these, as the last step to a Grundy value.
    Logarithms,
    Everything,
}

/// The operations on numbers, with their costs. Of equal expressions, the one with the earlier
/// operation is kept. Comparisons and logic are left to the `conditions` and their `cases`.
#[rustfmt::skip]
const OPERATIONS: [(Operation, u32, Level); 24] = {
    use {Aggregate::{Gcd, Max, Min}, Function::*, Level::*, Operation::*, Unary::*};
    [
        (Of(Apply(TrailingZeros)), 2, Logarithms), (Of(Apply(BitLength)), 2, Logarithms),
        (Of(Apply(BitCount)), 2, Everything), (Of(Apply(Isqrt)), 2, Everything),
        (Of(Apply(ZeckLow)), 3, Everything), (Of(IsPrime), 3, Everything),
        (Of(IsSquare), 3, Everything), (Of(Abs), 1, Automatic),
        (Of(Negate), 3, Everything), (Of(Invert), 4, Everything),
        (By(Mod), 1, Everything), (By(Div), 1, Everything),
        (By(Add), 1, Automatic), (By(Sub), 1, Automatic),
        (Call(Min), 1, Automatic), (Call(Max), 1, Automatic), (By(Xor), 1, Automatic),
        (By(Pow), 1, Everything), (By(Mul), 1, Everything),
        (By(BitAnd), 2, Automatic), (By(BitOr), 2, Automatic), (Call(Gcd), 2, Everything),
        (By(Shr), 2, Everything), (By(Shl), 2, Everything),
    ]
};
/// Given a value and one operand, the other.
const PARTS: [(Operator, Inverse); 4] = [
    (Add, i64::wrapping_sub),
    (Xor, |value, part| value ^ part),
    (Sub, i64::wrapping_add),
    (Sub, |value, part| part.wrapping_sub(value)),
];
type Inverse = fn(i64, i64) -> i64;

/// An expression that is written out only if it is picked.
#[derive(Clone)]
pub(super) struct Candidate {
    pub values: Column,
    pub cost: u32,
    /// How many of its nodes depend on the position.
    pub nodes: u32,
    pub expr: Rc<dyn Fn() -> Expr>,
}

impl Candidate {
    /// An operation of one operand has no `right`.
    fn joined(&self, operation: Operation, own: u32, right: Option<&Self>, values: Column) -> Self {
        let other = right.unwrap_or(self);
        let (cost, nodes) = right.map_or((0, 0), |it| (it.cost, it.nodes));
        let (cost, nodes) = (self.cost + own + cost, self.nodes + nodes);
        let mut sides = [self.expr.clone(), other.expr.clone()];
        sides.rotate_left(usize::from(operation == By(Mul) && other.nodes == 0));
        let expr = Rc::new(move || match operation {
            Of(unary) => sides[0]().unary(unary),
            By(operator) => sides[0]().binary(operator, sides[1]()),
            Call(aggregate) => Expr::call(aggregate, vec![sides[0](), sides[1]()]),
        });
        Self { values, cost, nodes: nodes + u32::from(nodes > 0), expr }
    }

    /// For an operator that has a value everywhere.
    fn by(&self, operator: Operator, right: &Self) -> Self {
        let values = columns::binary(operator, &self.values, &right.values).unwrap_or_default();
        self.joined(By(operator), 1, Some(right), values)
    }

    /// True of anything but a larger constant.
    fn is_at_most(&self, most: i64) -> bool {
        self.values[0] <= most || columns::varies(&self.values)
    }

    fn is(&self, number: i64) -> bool {
        self.values.iter().all(|&value| value == number)
    }

    /// Whether the operation is worth trying. `is_allowed`: even on two operands that vary.
    fn suits(&self, operation: Operation, right: &Self, is_allowed: bool) -> bool {
        let commutes = !matches!(operation, By(Mod | Div | Sub));
        match (operation, self.nodes, right.nodes) {
            (By(Add), ..) if Rc::ptr_eq(&self.expr, &right.expr) => false,
            (By(Pow), nodes, _) => is_allowed && nodes > 0 && right.is(2),
            // A shift by a constant is a product or a quotient.
            (By(Shl | Shr), nodes, _) => {
                is_allowed && (nodes > 0 || self.is(1)) && columns::varies(&right.values)
            }
            (By(Add | Sub | Mul), 0, 0) => {
                self.cost + right.cost <= 4 && self.is_at_most(0) && right.is_at_most(2)
            }
            (By(Sub), 0, _) => self.values[0] > 0 && self.is_at_most(3),
            (_, 0, _) | (By(BitAnd | BitOr) | Call(Aggregate::Gcd), _, 0) => false,
            (By(Mod | Div | Add | Sub), _, 0) => true,
            (_, _, 0) => right.is_at_most(3),
            _ => is_allowed && (!commutes || self.cost >= right.cost),
        }
    }
}

fn typical(candidate: &Candidate) -> &[i64] {
    &candidate.values[..TYPICAL.min(candidate.values.len())]
}

pub(super) fn hash(values: &[i64]) -> u64 {
    FxBuildHasher.hash_one(values)
}

/// Shows `visit` each new expression, until the budget ends, or the length at which it gives true.
pub(super) fn enumerate(
    atoms: &[Candidate],
    allowed: Level,
    budget: &Budget,
    visit: &mut dyn FnMut(&Candidate, &Budget) -> Result<bool>,
) -> Result<()> {
    let (mut levels, mut seen) = (vec![Vec::<Candidate>::new()], FxHashSet::default());
    for cost in 1..=MAX_COST {
        let (mut level, mut is_done) = (Vec::new(), false);
        let mut offer =
            |values: Option<Column>, is_operand: bool, make: &dyn Fn(Column) -> Candidate| {
                let Some(values) = values else { return Ok(()) };
                budget.spend(100 + 3 * values.len() as u64)?;
                let is_atom = || atoms.iter().any(|atom| Rc::ptr_eq(&atom.values, &values));
                if (columns::varies(&values) || is_atom()) && seen.insert(hash(&values)) {
                    let new = make(values);
                    is_done |= visit(&new, budget)?;
                    level.extend((is_operand && seen.len() <= MAX_KEPT).then_some(new));
                }
                Result::Ok(())
            };
        for atom in atoms.iter().filter(|atom| atom.cost == cost) {
            offer(Some(atom.values.clone()), true, &|_| atom.clone())?;
        }
        let of_cost = |less: u32| &levels[cost.saturating_sub(less) as usize];
        for (operation, own, needed) in OPERATIONS.into_iter().filter(|it| it.2 <= allowed) {
            let Of(unary) = operation else { continue };
            let is_operand = needed == Level::Automatic || allowed == Level::Everything;
            for only in of_cost(own).iter().filter(|it| it.nodes > 0) {
                let make = |values| only.joined(operation, own, None, values);
                offer(columns::unary(unary, &only.values), is_operand, &make)?;
            }
        }
        for (right_cost, rights) in (0..).zip(&levels) {
            for (operation, own, needed) in OPERATIONS {
                let apply = |left: &[i64], right: &[i64]| match operation {
                    By(operator) => columns::binary(operator, left, right),
                    Call(aggregate) => columns::of_two(aggregate, left, right),
                    Of(_) => None,
                };
                for left in of_cost(own + right_cost).iter().filter(|_| !matches!(operation, Of(_)))
                {
                    let suits = |right: &&_| left.suits(operation, right, needed <= allowed);
                    for right in rights.iter().filter(suits) {
                        let make = |values| left.joined(operation, own, Some(right), values);
                        offer(apply(&left.values, &right.values), true, &make)?;
                    }
                }
            }
        }
        if is_done {
            break;
        }
        levels.push(level);
        budget.hold("the formulas that were tried", 1000 * seen.len().min(MAX_KEPT) as u64)?;
    }
    Ok(())
}

/// Keeps the shortest expression for each set of probes that it gets right, if those are many.
#[derive(Default)]
pub(super) struct Judge {
    /// Of at most 64 probes. If only outcomes are wanted, the first are lost.
    results: Vec<i64>,
    wants_values: bool,
    /// By their values on the typical probes.
    known: FxHashMap<u64, Candidate>,
    /// Each with its mistakes, and the function that it is an aggregate of.
    picks: FxHashMap<u64, (u32, Candidate, Option<Candidate>)>,
}

impl Judge {
    pub fn new(results: Vec<i64>, wants_values: bool) -> Self {
        Self { results, wants_values, ..Self::default() }
    }

    /// Whether it gets all probes right.
    pub fn alone(&mut self, candidate: &Candidate, function: Option<&Candidate>) -> bool {
        let (mut wrong, mut classes) = (0u64, [[0u64; 2]; 16]);
        for (at, (&value, &result)) in candidate.values.iter().zip(&self.results).enumerate() {
            wrong |= u64::from(value != result) << at;
            classes[(value.clamp(-1, 14) & 15) as u8 as usize][usize::from(result == 0)] |= 1 << at;
        }
        let mut listed = 0;
        if !self.wants_values {
            // Each small value stands for its commoner outcome, and has to be listed in a formula.
            let is_lost = |[won, lost]: &[u64; 2]| lost.count_ones() > won.count_ones();
            wrong = classes.iter().fold(0, |wrong, it| wrong | it[usize::from(!is_lost(it))]);
            listed = classes.iter().filter(|it| is_lost(it)).skip(1).map(|_| 1).sum();
        }
        let mistakes = wrong.count_ones() + listed;
        let is_shorter =
            |known: &(_, Candidate, _)| (mistakes, candidate.cost) < (known.0, known.1.cost);
        if 3 * mistakes as usize <= self.results.len()
            && self.picks.get(&wrong).is_none_or(is_shorter)
        {
            self.picks.insert(wrong, (mistakes, candidate.clone(), function.cloned()));
        }
        mistakes == 0
    }

    /// The same, also together with an earlier expression.
    pub fn with_others(&mut self, new: &Candidate) -> bool {
        let typical = typical(new);
        let mut is_right = self.alone(new, None);
        for &(operator, other) in if self.wants_values { &PARTS[..] } else { &[] } {
            let wanted =
                Vec::from_iter(self.results.iter().zip(typical).map(|(&x, &y)| other(x, y)));
            let Some(old) = self.known.get(&hash(&wanted)) else { continue };
            // A constant is written last, and a difference may be meant either way round.
            let [left, right] = if old.nodes == 0 { [new, old] } else { [old, new] };
            let wholes = [left.by(operator, right), right.by(operator, left)];
            wholes.iter().for_each(|whole| is_right |= self.alone(whole, None));
        }
        match self.known.get(&hash(typical)) {
            Some(old) if !self.wants_values => {
                let (sides, cost) = ([new.expr.clone(), old.expr.clone()], old.cost + 1 + new.cost);
                let values = columns::compare(Comparison::Equal, &old.values, &new.values);
                let expr = Rc::new(move || sides[0]().compare(Comparison::Equal, sides[1]()));
                is_right |= self.alone(&Candidate { values, cost, nodes: 1, expr }, None);
            }
            None if self.known.len() < MAX_KEPT => {
                drop(self.known.insert(hash(typical), new.clone()))
            }
            _ => {}
        }
        is_right
    }

    /// Puts a Grundy value together from its remainder and its quotient.
    pub fn in_base(&self, base: &Candidate) -> Option<Candidate> {
        let part = |by| self.known.get(&hash(&columns::binary(by, &self.results, typical(base))?));
        let [rest, quotient] = [Mod, Div].map(|by| part(by).filter(|it| it.nodes > 0));
        Some(rest?.by(Add, &quotient?.by(Mul, base))).filter(|whole| *whole.values == self.results)
    }

    /// The best few, each with the function that it is an aggregate of. `wanted` is given the
    /// number of mistakes, and whether there is such a function.
    pub fn picks(
        &self,
        wanted: impl Fn(u32, bool) -> bool,
    ) -> impl Iterator<Item = (&Candidate, Option<&Candidate>)> {
        let mut picks = Vec::from_iter(&self.picks);
        picks.retain(|(_, (mistakes, _, function))| wanted(*mistakes, function.is_some()));
        picks.sort_by_key(|(wrong, (mistakes, it, _))| (it.cost + 2 * mistakes, **wrong));
        picks.into_iter().take(PICKS).map(|(_, (_, pick, function))| (pick, function.as_ref()))
    }
}
