//! Runs the search on a few examples, and sorts what it finds into the classes of the idioms.

use std::rc::Rc;

use super::columns::{self, Lists};
use super::enumeration::{Enumeration, applied};
use super::examples::Example;
use super::quantity::Quantity;
use super::search::{Candidate, Judge, Level, enumerate};
use super::space::Space;
use super::vocabulary::Extras;
use bouton_engines::plan::Aside;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::rules::syntax::{
    Aggregate, Comparison, Expr, ExprKind, Items, Operator, Source, Unary,
};

/// The most functions of one operation, and the most divisors made of parameters.
const STEPS: usize = 110;
const AMOUNTS: usize = 5;
/// Every such function is at most this long, and the search goes on until it has seen them.
const STEP_COST: u32 = 5;

/// Expressions, each with its class and its cost.
pub(super) type Findings = Vec<(&'static str, u32, Expr)>;

pub(super) fn search(
    idioms: &mut Enumeration,
    space: &Space,
    examples: &[Example],
    Extras { products, is_thorough, .. }: Extras,
    budget: &Budget,
) -> Result<Findings> {
    let (argument, name) = (idioms.argument(), space.game.setup.rules.unused_name("h"));
    let Some(heaps) = idioms.on_heaps(&argument) else { return Ok(vec![]) };
    let search = if is_thorough { Aside::LONG_ENUMERATION } else { Aside::ENUMERATION };
    let (values, probes) = (space.wants_values(), probes(examples, &heaps, space.wants_values()));
    let results = probes.iter().map(|&probe| examples[probe].result.cast_signed());
    let mut judge = Judge::new(results.collect(), values);
    let atoms_at = |class: &str, nodes: u32, rows: &[usize]| {
        let atom = |Quantity { expr, cost, values }| {
            let values = rows.iter().map(|&row| values[row]).collect();
            Candidate { values, cost, nodes, expr: Rc::new(move || Expr::clone(&expr)) }
        };
        Vec::from_iter(idioms.members(class).into_iter().map(atom))
    };

    // A function is worked out for each size, beside an example that gives the parameters. Some
    // sizes are there only to tell functions apart.
    let row = |probe: usize, size: i64| (if space.params.is_empty() { 0 } else { probe }, size);
    let rows_of = |&probe: &usize| heaps.get(probe).iter().map(move |&size| row(probe, size));
    let sizes = (0..8).chain((2..18).map(|root| root * root * root));
    let spare = probes.iter().cycle().zip(sizes).map(|(&probe, size)| row(probe, size));
    let mut rows = Vec::from_iter(probes.iter().flat_map(rows_of).chain(spare));
    rows.sort_unstable();
    rows.dedup();
    let place = |row| rows.partition_point(|&other| other < row) as i64;
    let places = Lists::of(probes.iter().map(|probe| rows_of(probe).map(place)));
    let Some(places) = places else { return Ok(vec![]) };
    let (owners, sizes): (Vec<usize>, Vec<i64>) = rows.iter().copied().unzip();
    let (mut inner, blank) = (atoms_at("Fixed", 0, &owners), argument.to_string());
    let expr = Rc::new(move || argument.clone());
    inner.push(Candidate { values: sizes.into(), cost: 1, nodes: 1, expr });

    let mut outer = [atoms_at("Fixed", 0, &probes), atoms_at("Atom", 1, &probes)].concat();
    let (mut steps, mut amounts, mut is_told) = (Vec::new(), Vec::new(), false);
    let names = Rc::new([blank, name]);
    let aggregates = [Aggregate::Xor, Aggregate::Sum, Aggregate::Max, Aggregate::Min];
    let aggregates = &aggregates[..if places.numbers.len() == probes.len() { 1 } else { 4 }];
    let mut visit = |function: &Candidate, share: &Budget| {
        let Candidate { values, cost, nodes, expr } = function;
        match nodes {
            0 if columns::varies(values) && values.iter().all(|&it| it > 0) => {
                amounts.push(("Amount", *cost, expr()));
            }
            2 if is_usual(&expr()) => steps.push(("Step", cost - 1, expr())),
            _ => {}
        }
        if *nodes > 1 {
            share.spend(600 + 5 * places.numbers.len() as u64)?;
            let items = places.with(|place| values[usize::try_from(place).unwrap_or(0)]);
            for &aggregate in aggregates {
                let (expr, names) = (expr.clone(), names.clone());
                let expr = Rc::new(move || {
                    let body = applied(&expr(), &names[0], &Expr::name(&names[1]));
                    let heaps = Source::Heaps { primed: false };
                    Expr::aggregate(aggregate, Items::generated(body, &names[1], heaps, None))
                });
                let values = columns::total(aggregate, &items).unwrap_or_default();
                let total = Candidate { values, cost: cost + 1, nodes: 1, expr };
                is_told |= judge.alone(&total, Some(function));
                outer.extend((*nodes == 2 && *cost <= STEP_COST).then_some(total));
            }
        }
        Ok(is_told && *cost >= STEP_COST)
    };
    let level = |least| if products { Level::Everything } else { least };
    search
        .attempt(budget, |share| enumerate(&inner, level(Level::Automatic), share, &mut visit))?;
    let mut wholes = Vec::new();
    if !is_told && (is_thorough || values) {
        let mut visit = |candidate: &Candidate, share: &Budget| {
            share.spend(400).map(|()| judge.with_others(candidate) && is_thorough)
        };
        let level = level(if values { Level::Logarithms } else { Level::Automatic });
        search.attempt(budget, |share| enumerate(&outer, level, share, &mut visit))?;
        let bases = outer.iter().filter(|it| it.nodes == 0 && values);
        wholes.extend(bases.filter_map(|base| judge.in_base(base)));
    }

    steps.truncate(STEPS);
    amounts.truncate(AMOUNTS);
    let mut findings = [steps, amounts].concat();
    let picks = judge.picks(|mistakes, is_total| is_thorough || is_total && mistakes == 0);
    for (pick, function) in picks.chain(wholes.iter().map(|whole| (whole, None))) {
        // What is merely found is harder to read than idioms of its length.
        let (expr, cost) = (idioms.filled(&(pick.expr)(), &[]), pick.cost * 3 / 2 + 1);
        // The language refuses such text.
        if expr.contains(&Expr::reads_as_alternatives) {
            continue;
        }
        // With one heap, its function is the whole find.
        let own_cost = |it: &Candidate| if aggregates.len() == 1 { cost } else { it.cost - 1 };
        findings.extend(function.map(|it| ("Disguise", own_cost(it), (it.expr)())));
        if let ExprKind::Binary(Operator::Sub, left, right) = &expr.kind {
            let compared = |sign| Expr::clone(left).compare(sign, Expr::clone(right));
            let signs = [Comparison::AtMost, Comparison::Less];
            findings.extend(signs.map(|sign| ("Equation", cost, compared(sign))));
        }
        findings.push((if expr.is_condition() { "Equation" } else { "Pick" }, cost, expr));
    }
    Ok(findings)
}

/// Idioms disguise a heap only in these ways, unless the search has a reason for another.
fn is_usual(step: &Expr) -> bool {
    use Operator::{Add, Div, Mod, Sub};
    match &step.kind {
        ExprKind::Binary(operator, left, _) => {
            [Add, Sub, Div, Mod].contains(operator) && !matches!(left.kind, ExprKind::Number(_))
        }
        ExprKind::Unary(unary, _) => matches!(unary, Unary::Apply(_)),
        kind => !matches!(kind, ExprKind::Aggregate(Aggregate::Max, _)),
    }
}

/// First lost examples, or else those with other values; and of those, first the ones that are the
/// least likely to be exceptions.
fn probes(examples: &[Example], heaps: &Lists, wants_values: bool) -> Vec<usize> {
    let (first, second): (Vec<usize>, Vec<usize>) =
        (0..examples.len()).partition(|&it| (examples[it].result == 0) != wants_values);
    let mut probes = Vec::from_iter(first.into_iter().take(if wants_values { 56 } else { 32 }));
    probes.sort_by_key(|&it| (heaps.get(it).contains(&0), -heaps.get(it).iter().sum::<i64>()));
    probes.extend(second.into_iter().take(64 - probes.len()));
    probes
}
