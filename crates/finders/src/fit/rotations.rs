//! Conditions of the form "for some rotation or reflection of the heaps, …".
//!
//! Such a condition holds in every lost example, so it is found by adding comparisons that keep
//! this true, until no won example is left.

use super::bits::Bits;
use super::columns::Columns;
use super::conditions::Conditions;
use super::enumeration::replaced;
use super::examples::Example;
use super::quantity::Quantity;
use super::space::Space;
use bouton_rules::rules::syntax::{Aggregate, Expr, Items, Operator, Source};

const MAX_COMPARISONS: usize = 5;
const BEAM: usize = 40;

/// What changes no outcome in a game whose heaps have an order.
#[derive(Clone, Copy, Default)]
pub(super) struct Symmetry {
    pub rotation: bool,
    pub reflection: bool,
}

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

/// `tests` are comparisons between the heaps of one order.
pub(super) fn offer(
    tests: &[Quantity],
    (spaces, examples): (&[Space], &[Example]),
    Symmetry { rotation, reflection }: Symmetry,
    conditions: &mut Conditions,
) {
    let (space, outcomes) = (&spaces[0], Vec::from_iter(examples.iter().map(|it| it.result)));
    let wanted = [(rotation, false), (reflection, true)].into_iter();
    for (_, reflection) in wanted.filter(|&(is_wanted, _)| is_wanted && !tests.is_empty()) {
        let symmetry = Symmetry { rotation, reflection };
        let turned = |turn| (0..space.heaps).cycle().skip(turn).take(space.heaps).collect();
        let orders = (0..if rotation { space.heaps } else { 1 }).map(turned);
        let single = |(index, test): (usize, &Quantity)| Draft {
            tests: vec![index],
            cost: test.cost + 1,
            holds: vec![],
        };
        let mut singles: Vec<Draft> = tests.iter().enumerate().map(single).collect();
        for order in orders.flat_map(|order| with_reflection(order, symmetry)) {
            let reordered = examples.iter().map(|example| {
                let heaps = order.iter().map(|&heap: &usize| &example.point[heap]);
                let point = heaps.chain(&example.point[space.heaps..]).copied().collect();
                Example { point, ..*example }
            });
            let mut columns = Columns::new(spaces, &Vec::from_iter(reordered));
            for (single, test) in singles.iter_mut().zip(tests) {
                let values = columns.of(&test.expr).unwrap_or_default();
                single.holds.push(Bits::filter(&values, |holds| holds != 0));
            }
            conditions.work += 2 * columns.work;
        }
        if let Some(draft) = search(singles, Bits::filter(&outcomes, |result| result == 0)) {
            let chosen = draft.tests.iter().map(|&test| Expr::clone(&tests[test].expr));
            let expr = in_some_order(&Expr::joined(Operator::And, chosen), space, symmetry);
            conditions.offer(draft.somehow(), draft.cost + 1 + 2 * u32::from(reflection), || expr);
        }
    }
}

fn in_some_order(condition: &Expr, space: &Space, symmetry: Symmetry) -> Expr {
    let (names, i) = (&space.names[..space.heaps], space.game.setup.rules.unused_name("i"));
    let turned = |(offset, name): (i64, &Expr)| match offset {
        _ if !symmetry.rotation => name.clone(),
        0 => Expr::heap(Expr::name(&i)),
        _ => Expr::heap(
            Expr::name(&i).by(Operator::Add, offset).by(Operator::Mod, names.len() as i64),
        ),
    };
    let in_order = |order: Vec<Expr>| {
        let place =
            |part: &Expr| names.iter().position(|name| name.to_string() == part.to_string());
        replaced(condition, &|part| place(part).map(|place| order[place].clone()))
    };
    let orders = with_reflection((0..).zip(names).map(turned).collect(), symmetry);
    let body = Expr::joined(Operator::Or, orders.into_iter().map(in_order));
    if !symmetry.rotation {
        return body;
    }
    let turns = Source::Range(vec![Expr::number(names.len())]);
    Expr::aggregate(Aggregate::Any, Items::generated(body, &i, turns, None))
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
