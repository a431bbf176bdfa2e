//! The sizes that a move may leave in one heap, found by asking for moves and put into words.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Break;

use bouton_rules::budget::Budget;
use bouton_rules::ground::GroundMove;
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots};
use bouton_rules::words::brief;
use bouton_rules::{Position, Result};

/// So many amounts still read well as a list.
pub(super) const MAX_LISTED: usize = 6;
const UP: i8 = 1;
const DOWN: i8 = -1;

/// The moves that change `heap` without a split, and give the other heaps in `asked` those sizes.
pub(super) struct Sizes<'a> {
    pub position: &'a Position,
    pub asked: &'a BTreeMap<usize, Vec<Int>>,
    pub heap: usize,
    pub spend: Option<usize>,
    pub budget: &'a Budget,
}

impl Sizes<'_> {
    /// What to do in place of the size that was asked for; nothing if the heap cannot change.
    pub fn advice(&self) -> Result<Option<String>> {
        let (now, wanted) = (&self.position.heaps[self.heap], &self.asked[&self.heap][0]);
        let mut sizes: Vec<Int> = Vec::new();
        while sizes.len() <= MAX_LISTED {
            let from = sizes.last().map_or(Int::ZERO, |last| last + Int::ONE);
            let Some(next) = self.nearest(from, UP)? else { break };
            sizes.push(next);
        }
        if sizes.is_empty() {
            return Ok(None);
        }
        let grows = wanted > now || self.any(Some(now.clone()), None)?.is_some();
        let (verb, place) = if grows { ("leave", "in") } else { ("take", "from") };
        let heap = match self.position.heaps.len() {
            1 => String::new(),
            _ => format!(" {place} heap {}", self.heap + 1),
        };
        let amount = |size: &Int| brief(&if grows { size.clone() } else { now - size });
        let has_gaps = sizes.windows(2).any(|pair| &pair[1] - &pair[0] > Int::ONE);
        if sizes.len() <= 2 || (has_gaps && sizes.len() <= MAX_LISTED) {
            if !grows {
                sizes.reverse();
            }
            let amounts: Vec<String> = sizes.iter().map(amount).collect();
            return Ok(Some(format!("{verb} {}{heap}", one_of(&amounts))));
        }
        let (below, above) = (self.nearest(wanted + DOWN, DOWN)?, self.nearest(wanted + UP, UP)?);
        let (less, more) = if grows { (below, above) } else { (above, below) };
        Ok(match (less.as_ref().map(amount), more.as_ref().map(amount)) {
            (Some(most), None) => Some(format!("{verb} at most {most}{heap}")),
            (None, Some(least)) => Some(format!("{verb} at least {least}{heap}")),
            (Some(less), Some(more)) => Some(format!(
                "you cannot {verb} {}{heap}; the nearest amounts allowed are {less} and {more}",
                amount(wanted)
            )),
            (None, None) => None,
        })
    }

    /// The first size from `start` on, going [`UP`] or [`DOWN`], by bisection.
    fn nearest(&self, mut start: Int, step: i8) -> Result<Option<Int>> {
        let any = |near: &Int, far| match step {
            UP => self.any(Some(near.clone()), far),
            _ => self.any(far, Some(near.clone())),
        };
        let Some(mut nearest) = any(&start, None)? else { return Ok(None) };
        while nearest != start {
            let middle: Int = &start + (&nearest - &start) / 2;
            match any(&start, Some(middle.clone()))? {
                Some(size) => nearest = size,
                None => start = middle + step,
            }
        }
        Ok(Some(nearest))
    }

    /// Some size between these bounds, other than the present one.
    fn any(&self, low: Option<Int>, high: Option<Int>) -> Result<Option<Int>> {
        let now = &self.position.heaps[self.heap];
        let smaller = Interval::between(Int::ZERO, now - Int::ONE);
        let larger = Interval { low: Some(now + Int::ONE), high: None };
        let mut found = None;
        for side in [smaller, larger] {
            let range = side.meet(Interval { low: low.clone(), high: high.clone() });
            if found.is_some() || range.is_empty() {
                continue;
            }
            let restrict = |rule: &GroundMove, bounds: &mut Slots<Interval>| {
                let others_fit = self.asked.iter().all(|(&heap, sizes)| {
                    bounds.next[heap] = Interval::point(sizes[0].clone());
                    rule.changes.contains(&heap) || sizes[0] == self.position.heaps[heap]
                });
                bounds.next[self.heap] = range.clone();
                others_fit && !rule.is_split() && rule.spend == self.spend
            };
            self.position.visit_some_moves(self.budget, restrict, |legal| {
                found = Some(self.position.after(&legal).heaps[self.heap].clone());
                Ok(Break(()))
            })?;
        }
        Ok(found)
    }
}

/// "a", "a or b", "a, b or c".
pub(super) fn one_of(choices: &[String]) -> String {
    match choices.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}
