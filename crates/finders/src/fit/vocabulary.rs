//! Starts the idioms off with what the examples and the rules show, and turns them into conditions.

use std::collections::BTreeSet;

use super::columns::{Columns, varies};
use super::conditions::Conditions;
use super::enumeration::Enumeration;
use super::examples::Example;
use super::probes::{self, Findings};
use super::quantity::{Quantity, cost_of};
use super::rotations::{self, Symmetry};
use super::space::Space;
use super::{linear, xors};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::rules::syntax::{Aggregate, Expr, ExprKind, Items, Operator, Sorted};

/// The most moduli beyond the small ones, and the most thresholds, that come from the rules.
const FROM_RULES: usize = 12;

/// Which kinds of condition are offered besides the usual ones.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    /// The Grundy values of a single heap, if they seem to repeat from the start.
    pub cycle: Option<&'a [u64]>,
    pub symmetry: Symmetry,
    /// Names for interchangeable heaps by their order of size.
    pub sorted: bool,
    /// Products and functions that no automaton can follow.
    pub functions: bool,
    /// The search too may use those anywhere, since the rules do.
    pub products: bool,
    /// The search goes further, and whatever it picks is offered. That may be a riddle which hides
    /// a plain formula with cases, so it comes second.
    pub is_thorough: bool,
}

/// Of equally short conditions the first is kept, so the plainest come first. There are two
/// different examples at least.
pub(super) fn offer_all(
    idioms: &Enumeration,
    spaces: &[Space],
    examples: &[Example],
    symmetry: Symmetry,
    conditions: &mut Conditions,
) {
    let constants = constants(spaces);
    let large = constants.iter().rev().take_while(|&&n| n > 3).take(FROM_RULES / 3);
    let thresholds: Vec<i64> = (0..=3).chain(large.flat_map(|&n| n - 1..=n + 1)).collect();
    let moduli = moduli(&constants);
    let varying =
        |class| Vec::from_iter(idioms.members(class).into_iter().filter(Quantity::varies));

    for number in 0..=4 {
        conditions.exact_value(&Quantity { cost: 1, ..Quantity::constant(number, examples.len()) });
    }
    // Large examples without an empty heap are the least likely to be exceptions.
    let (heaps, mut lost) = (idioms.members("Heap"), Vec::from_iter(0..examples.len()));
    let sizes = |example: usize| heaps.iter().map(move |heap| heap.values[example]);
    lost.retain(|&example| examples[example].result == 0);
    lost.sort_by_key(|&it| (sizes(it).any(|size| size == 0), -sizes(it).sum::<i64>()));
    let solved = xors::vanishing(&varying("Operand"), &heaps, &lost);
    varying("Xor").iter().chain(&solved).for_each(|xor| conditions.xor(xor));
    varying("Test").iter().for_each(|test| conditions.holds(test));
    let plain = varying("Plain");
    for quantity in plain.iter().chain(&varying("Number")) {
        conditions.number(quantity, &thresholds);
        conditions.remainders(quantity, &moduli);
    }
    for (index, left) in plain.iter().enumerate() {
        plain[index + 1..].iter().for_each(|right| conditions.compare(left, right));
    }
    for basis in ["Extreme", "Variable"] {
        linear::offer(&varying(basis), &lost, &moduli, conditions);
    }
    varying("Value").iter().for_each(|value| conditions.value(value));
    rotations::offer(&varying("Link"), (spaces, examples), symmetry, conditions);
    varying("Equation").iter().for_each(|test| conditions.holds(test));
    varying("Pick").iter().for_each(|pick| conditions.number(pick, &thresholds));
    conditions.work += idioms.columns.work;
}

/// Fills the classes that `idioms.txt` begins with, and then follows it. The search is made once.
pub(super) fn enumerate<'a>(
    spaces: &'a [Space],
    examples: &'a [Example],
    extras: Extras,
    findings: &mut Option<Findings>,
    budget: &Budget,
) -> Result<Enumeration<'a>> {
    let (space, mut columns) = (&spaces[0], Columns::new(spaces, examples));
    let mut varying = |names: &[Expr]| -> Vec<Expr> {
        let is_varying = |name: &&Expr| columns.of(name).is_some_and(|it| varies(&it));
        names.iter().filter(is_varying).cloned().collect()
    };
    let params = varying(&Vec::from_iter(space.params.iter().map(|(name, _)| Expr::name(name))));
    let mut heaps = varying(&space.names[..if space.any_count { 0 } else { space.heaps }]);
    let mut others = [varying(&space.names[space.heaps..]), params.clone()].concat();
    let is_whole = space.any_count || heaps.len() == space.heaps;
    if heaps.is_empty() && !space.any_count {
        std::mem::swap(&mut heaps, &mut others);
    }
    let (count, is_ordered) = (heaps.len(), !spaces.iter().all(|space| space.symmetric));
    let is_sorted = extras.sorted && is_whole;
    let named = (!space.any_count).then(|| (heaps.clone(), is_whole));
    let is_answer = move |values: &[i64]| {
        let told = |value: i64| if space.wants_values() { value } else { (value != 0).into() };
        values.iter().zip(examples).all(|(&value, it)| told(value) == it.result as i64)
    };
    let mut idioms = Enumeration::new(&space.game.setup.rules, columns, named, is_answer);

    let Symmetry { rotation, reflection } = extras.symmetry;
    idioms.add("Count", 0, Expr::number(count));
    for (fact, holds) in [
        ("Many", space.any_count || count > 2),
        ("Whole", is_whole),
        ("Ordered", is_ordered),
        ("Named", !space.any_count && (is_ordered || is_sorted || count <= 2)),
        ("Functions", extras.functions),
        ("Turns", (rotation || reflection) && !space.wants_values()),
    ] {
        idioms.add(fact, 0, Expr::number(u8::from(holds)));
    }
    for (class, operator) in [("Common", Operator::BitAnd), ("Union", Operator::BitOr)] {
        (count > 1).then(|| idioms.add(class, 4, Expr::joined(operator, heaps.clone())));
    }
    idioms.add("NimSum", 2, Expr::aggregate(Aggregate::Xor, Items::heaps()));
    let cost = 1 + u32::from(is_sorted);
    let heaps = if is_sorted { in_order_of_size(count) } else { heaps };
    for pair in heaps.windows(2).flat_map(|it| [[&it[1], &it[0]], [&it[0], &it[1]]]) {
        idioms.add("Gap", 2 * cost + 1, pair[0].clone().binary(Operator::Sub, pair[1].clone()));
    }
    heaps.into_iter().for_each(|heap| idioms.add("Heap", cost, heap));
    others.into_iter().for_each(|other| idioms.add("Other", 1, other));
    params.into_iter().for_each(|param| idioms.add("Param", 1, param));

    let constants = constants(spaces);
    let suggested = constants.iter().rev().take(3).flat_map(|&n| [n, n + 1]);
    moduli(&constants).into_iter().for_each(|n| idioms.add("Modulus", cost_of(n), Expr::number(n)));
    (0..=1).chain(suggested).for_each(|n| idioms.add("Shift", cost_of(n), Expr::number(n)));
    if let Some(cycle) = extras.cycle.filter(|_| count != 1 || space.wants_values()) {
        let remainder = idioms.argument().by(Operator::Mod, cycle.len() as i64);
        let entries = (0..).zip(cycle).filter(|it| *it.1 != 0).map(|(at, &n)| (at, n as i64));
        let value = remainder.looked_up(entries, Expr::number(0));
        idioms.add("Cycle", 11 + cycle.len().to_u32(), value);
    }
    let (atoms, others) = include_str!("idioms.txt").split_once("\nsearch").expect("two parts");
    idioms.follow(atoms);
    let findings = match findings {
        Some(known) => known,
        none => none.insert(probes::search(&mut idioms, space, examples, extras, budget)?),
    };
    findings.iter().for_each(|(class, cost, expr)| idioms.add(class, *cost, expr.clone()));
    idioms.follow(others);
    Ok(idioms)
}

/// From `min(heaps)` over `sorted(heaps)[1]` to `max(heaps)`.
fn in_order_of_size(count: usize) -> Vec<Expr> {
    let ranked = |rank: usize| {
        let list = Box::new(Sorted { items: Items::heaps(), reverse: false });
        Expr::new(ExprKind::Ranked { list, index: Expr::number(rank).into() })
    };
    let [min, max] = [Aggregate::Min, Aggregate::Max].map(|it| Expr::aggregate(it, Items::heaps()));
    [min].into_iter().chain((1..count - 1).map(ranked)).chain([max]).collect()
}

/// The values of parameters are constants too, but not in every space.
fn constants(spaces: &[Space]) -> Vec<i64> {
    let is_shared = |constant: &i64| spaces.iter().all(|it| it.constants.contains(constant));
    spaces[0].constants.iter().copied().filter(is_shared).collect()
}

/// The small moduli, and those that the constants of the rules suggest.
fn moduli(constants: &[i64]) -> Vec<i64> {
    const SMALL: i64 = 12;
    let constants = || constants.iter().rev().filter(|&&n| n < 1 << 12).take(4);
    let sums = constants().flat_map(|a| constants().chain(&[0, 1, 2]).map(move |b| a + b));
    let suggested: BTreeSet<i64> = sums.filter(|&modulus| modulus > SMALL).collect();
    (2..=SMALL).chain(suggested.into_iter().take(FROM_RULES)).collect()
}
