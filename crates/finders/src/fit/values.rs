//! Puts a formula for Grundy values together: `x if guard else y if guard else z`.

use std::rc::Rc;

use super::bits::Bits;
use super::cases::{mending, most_promising};
use super::conditions::{Condition, Pieces};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::rules::syntax::Expr;

/// A formula with more cases is a table.
const MAX_CASES: usize = 5;
/// How many values may open a case: of the shortest, and of those that are right most often.
const SHORTEST: usize = 12;
const FITTING: usize = 20;
/// How many of the shortest conditions may guard a case.
const GUARDS: usize = 2500;
/// A first case that takes at most so many examples is an exception for the smallest heaps.
const MAX_EXCEPTIONS: u32 = 16;
/// Enough for the comparisons of a heap with the numbers up to 3.
const EXCEPTION_GUARDS: usize = 12;

/// The start of a formula.
#[derive(Clone)]
struct Draft {
    /// Each value with its guard.
    cases: Vec<[Rc<Expr>; 2]>,
    cost: u32,
    /// The examples that no case has taken.
    open: Bits,
}

/// The shortest formula found that gives the value of all examples.
pub(super) fn compose(
    pieces: &Pieces,
    all: Bits,
    mut max_cost: u32,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let mut best = None;
    for opening in openings(pieces, all) {
        // The search for a shorter formula must not lose one that is in hand.
        within_limits(complete(opening, pieces, (&mut best, &mut max_cost), budget))?;
    }
    Ok(best)
}

/// No case at all, and then cases for a few exceptions. Those settle too little to be kept by the
/// search itself, though the rest is much simpler without them.
fn openings(pieces: &Pieces, all: Bits) -> Vec<Draft> {
    let is_exception = |guard: &&Condition| guard.holds.count() <= MAX_EXCEPTIONS;
    let exceptions = pieces.conditions.iter().take(GUARDS).filter(is_exception);
    let mut drafts: Vec<Draft> = (exceptions.take(EXCEPTION_GUARDS))
        .filter_map(|guard| {
            let value = pieces.values.iter().find(|value| value.holds.covers(&guard.holds))?;
            let cases = vec![[value.expr.clone(), guard.expr.clone()]];
            Some(Draft { cases, cost: value.cost + guard.cost + 1, open: all & !guard.holds })
        })
        .chain([Draft { cases: vec![], cost: 0, open: all }])
        .collect();
    drafts.sort_by_key(|draft| draft.cost);
    // A longer opening is worth trying only if it leaves fewer examples.
    let mut fewest = u32::MAX;
    drafts.retain(|draft| {
        let open = draft.open.count();
        let before = fewest;
        fewest = fewest.min(open);
        (1..before).contains(&open)
    });
    drafts
}

/// Notes each formula that begins so and is shorter than `max_cost`, which it lowers.
fn complete(
    opening: Draft,
    pieces: &Pieces,
    (best, max_cost): (&mut Option<Expr>, &mut u32),
    budget: &Budget,
) -> Result<()> {
    let (first, mut beam) = (opening.cases.len(), vec![opening]);
    for cases in first..=MAX_CASES {
        for draft in &beam {
            let last = pieces.values.iter().find(|value| value.holds.covers(&draft.open));
            if let Some(last) = last.filter(|last| draft.cost + last.cost < *max_cost) {
                *max_cost = draft.cost + last.cost;
                let cases = draft.cases.iter().rev();
                *best = Some(cases.fold(Expr::clone(&last.expr), |rest, [value, guard]| {
                    Expr::clone(value).if_else(Expr::clone(guard), rest)
                }));
            }
        }
        let mut longer = Vec::new();
        for draft in beam.iter().filter(|_| cases < MAX_CASES) {
            longer.extend(extend(draft, pieces, *max_cost, budget)?);
        }
        beam = most_promising(longer, |draft| draft.open).map(|(_, draft)| draft).collect();
    }
    Ok(())
}

/// The best drafts with one more case, each with its likely final cost.
fn extend(
    draft: &Draft,
    pieces: &Pieces,
    max_cost: u32,
    budget: &Budget,
) -> Result<Vec<(f32, Draft)>> {
    let fits = |cost: u32| draft.cost + cost + 2 < max_cost;
    let useful = |value: &&Condition| fits(value.cost + 3) && value.holds.meets(&draft.open);
    let mut values: Vec<&Condition> = pieces.values.iter().filter(useful).collect();
    budget.spend(100 * values.len() as u64)?;
    let shortest = SHORTEST.min(values.len());
    values[shortest..].sort_by_cached_key(|value| (draft.open & !value.holds).count());
    values.truncate(shortest + FITTING);

    let rest = |open: Bits| {
        // A draft that one value finishes goes before all that only seem shorter.
        if let Some(last) = pieces.values.iter().find(|last| last.holds.covers(&open)) {
            return last.cost as f32 - max_cost as f32;
        }
        let with = |last: &&Condition| last.cost as f32 + mending((open & !last.holds).count());
        values.iter().map(with).fold(f32::MAX, f32::min)
    };
    let mut longer = Vec::new();
    for value in &values {
        let (right, wrong) = (draft.open & value.holds, draft.open & !value.holds);
        let fitted = pieces.keys.iter().filter_map(|key| key.fitted(&right, &wrong, false));
        let fitted: Vec<Condition> = fitted.collect();
        budget.spend(15 * GUARDS as u64 + 2000 * pieces.keys.len() as u64)?;
        let mut guards: Vec<&Condition> = (pieces.conditions.iter().take(GUARDS).chain(&fitted))
            .filter(|guard| fits(value.cost + guard.cost) && !guard.holds.meets(&wrong))
            .collect();
        guards.sort_by_key(|guard| guard.cost);
        // A longer guard is worth trying only if it takes more examples.
        let mut most = 0;
        for guard in guards {
            let taken = (guard.holds & right).count();
            if taken > most && !wrong.is_empty() {
                most = taken;
                let open = draft.open & !guard.holds;
                let cost = draft.cost + value.cost + guard.cost + 1;
                let cases =
                    [&draft.cases[..], &[[value.expr.clone(), guard.expr.clone()]]].concat();
                longer.push((cost as f32 + rest(open), Draft { cases, cost, open }));
            }
        }
    }
    Ok(most_promising(longer, |draft| draft.open).collect())
}
