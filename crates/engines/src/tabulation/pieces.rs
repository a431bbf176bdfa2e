//! Lists the steps of a move that is the same from everywhere, as a few rays.

use rustc_hash::FxHashSet;

use super::shape::{BoundedShape, list_steps};
use crate::compiled::Space;
use crate::shape::Falls;
use crate::shape::steps::{SameSteps, fall};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::term::Term;

/// A rule with more pieces than this is compiled instead.
const MAX_PIECES: usize = 4096;
/// How many of the longest steps are compared, to find the direction of a ray.
const DIRECTIONS_TRIED: usize = 16;

/// The steps `offset + i * rays[0] + j * rays[1] + …` for all natural `i`, `j`, ….
#[derive(Clone)]
pub(super) struct Piece {
    pub offset: Falls,
    pub rays: Vec<Falls>,
}

pub(super) fn plus(a: &[i64], factor: i64, b: &[i64]) -> Falls {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

/// A condition on the position alone, and the steps that the rule then allows within `space`.
/// The steps may include the one that changes nothing.
pub(super) fn pieces(
    shape: &BoundedShape,
    rule: usize,
    space: &Space,
    budget: &Budget,
) -> Result<Option<(Term, Vec<Piece>)>> {
    let ground = &shape.ground;
    if let Some(ray) = &shape.rays[rule] {
        let piece = Piece { offset: ray.first.clone(), rays: vec![ray.step.clone()] };
        return Ok(Some((Term::TRUE, vec![piece])));
    }
    let rule = &ground.moves[rule];
    // Only where heaps can grow might a change be a mere reordering.
    let condition = if shape.shrinks { rule.condition.clone() } else { rule.allowed() };
    let Some(SameSteps { guard, groups }) = SameSteps::of(ground, rule, &condition) else {
        return Ok(None);
    };
    let mut product = vec![Piece { offset: vec![0; ground.heaps + ground.states], rays: vec![] }];
    for (group, own) in &groups {
        let Some(steps) = list_steps(ground, own, group, space, budget)? else { return Ok(None) };
        let tops: Falls = (0..ground.width).map(|c| space.range(fall(ground, c)).1).collect();
        let factor = as_rays(&steps, &tops, budget)?;
        if product.len() * factor.len() > MAX_PIECES {
            return Ok(None);
        }
        let both = |a: &Piece, b: &Piece| Piece {
            offset: plus(&a.offset, 1, &b.offset),
            rays: [&a.rays[..], &b.rays].concat(),
        };
        product = product.iter().flat_map(|a| factor.iter().map(move |b| both(a, b))).collect();
    }
    Ok(Some((guard, product)))
}

/// The steps, shortest first, as few pieces as a single direction gives.
fn as_rays(steps: &[Falls], tops: &[i64], budget: &Budget) -> Result<Vec<Piece>> {
    let single = |step: &Falls| Piece { offset: step.clone(), rays: vec![] };
    let mut best: Vec<Piece> = steps.iter().map(single).collect();
    let Some((longest, shorter)) = steps.split_last() else { return Ok(best) };
    for other in shorter.iter().rev().take(DIRECTIONS_TRIED) {
        if best.len() <= 2 {
            break;
        }
        budget.spend(100 * steps.len() as u64)?;
        let ray = plus(longest, -1, other);
        // A step is endless if all that follow it along the ray are steps, or leave the table.
        let mut endless: FxHashSet<&[i64]> = FxHashSet::default();
        for step in steps.iter().rev() {
            let next = plus(step, 1, &ray);
            let leaves = next.iter().zip(tops).any(|(fall, top)| fall.abs() > *top);
            let leads_away = step.iter().zip(&ray).all(|(a, b)| a.signum() * b.signum() >= 0);
            if leads_away && (leaves || endless.contains(&next[..])) {
                endless.insert(step);
            }
        }
        let piece = |step: &Falls| match endless.contains(&step[..]) {
            true if endless.contains(&plus(step, -1, &ray)[..]) => None,
            true => Some(Piece { offset: step.clone(), rays: vec![ray.clone()] }),
            false => Some(single(step)),
        };
        let found: Vec<Piece> = steps.iter().filter_map(piece).collect();
        if found.len() + 1 < best.len() {
            best = found;
        }
    }
    Ok(best)
}
