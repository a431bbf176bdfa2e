//! Finding the period of a Grundy sequence, and the theorems that prove it.

use super::values::{Cell, Values, with_cells};
use crate::shape::code::Code;
use bouton_rules::narrow::Narrow;

/// From heap `start` on, each value returns `length` heaps later with `step` added.
///
/// By itself this is only a pattern. One that is proved comes inside a [`Period`](super::Period).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The preperiod: the first heap from which the values repeat.
    pub start: u64,
    /// The period.
    pub length: u64,
    /// What each period adds to the values; usually 0.
    pub step: u64,
}

/// Fewer values than this suggest nothing.
const MIN_EVIDENCE: usize = 32;

/// The shortest cycle that the values prove for ever, if any.
pub(super) fn prove(code: &Code, values: &Values) -> Option<Cycle> {
    if code.is_bounded() {
        let window = match code.splits() {
            true => values.len().saturating_sub(1) / 2,
            false => usize::try_from(code.shrink.horizon()).ok()?,
        };
        let (start, length) = with_cells!(values, cells => {
            last_recurrence(cells.len(), window.max(1), |heap| cells[heap].value())
        })?;
        let cycle = Cycle { start, length, step: 0 };
        (values_needed(code, cycle) <= values.len() as u128).then_some(cycle)
    } else if !code.splits() && code.shrink.is_endless() {
        conjecture(values).filter(|&cycle| all_but_repeats(code, values, cycle))
    } else {
        None
    }
}

/// The shortest cycle that fits the later half of the values at least twice.
pub(super) fn conjecture(values: &Values) -> Option<Cycle> {
    let count = values.len().checked_sub(1).filter(|&count| count >= MIN_EVIDENCE)?;
    let (start, length) = with_cells!(values, cells => {
        last_recurrence(count, count / 2, |n| cells[n + 1].value().wrapping_sub(cells[n].value()))
    })?;
    let step = values.get((start + length).to_usize()).checked_sub(values.get(start.to_usize()))?;
    (4 * length <= count as u64).then_some(Cycle { start, length, step: step.into() })
}

/// The least shift by which the last `window` of `count` terms occur earlier, after the first
/// place from which that shift is a period.
fn last_recurrence(count: usize, window: usize, term: impl Fn(usize) -> u32) -> Option<(u64, u64)> {
    // A rolling hash keeps this linear. A false match only costs time.
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let tail = count.checked_sub(window)?;
    let (wanted, weight) = (tail..count).rev().fold((0u64, 1u64), |(hash, weight), place| {
        (hash.wrapping_mul(BASE).wrapping_add(term(place).into()), weight.wrapping_mul(BASE))
    });
    let mut hash = wanted;
    for first in (0..tail).rev() {
        let leaving = weight.wrapping_mul(term(first + window).into());
        hash = hash.wrapping_mul(BASE).wrapping_add(u64::from(term(first)).wrapping_sub(leaving));
        if hash == wanted {
            let shift = tail - first;
            let mismatch = (0..count - shift).rev().find(|&n| term(n) != term(n + shift));
            let start = mismatch.map_or(0, |place| place + 1);
            if start <= first {
                return Some((start as u64, shift as u64));
            }
        }
    }
    None
}

/// How many values have to follow a cycle without step for it to hold for ever (Guy and Smith).
///
/// Heaps `n` and `n + p` have options of the same values as soon as every option of `n + p` has a
/// part that can lose `p` stones and stay both non-empty and inside the cycle. With `e` the least
/// such size, the largest of `j` parts is large enough once they total `j(e + p - 1) + 1`.
/// If the parts must differ, and losing `p` makes them equal, both have to shift by `p`.
pub(super) fn values_needed(code: &Code, cycle: Cycle) -> u128 {
    let (e, p) = (u128::from(cycle.start.max(1)), u128::from(cycle.length));
    let two = if code.unequal { 2 * e + 3 * p } else { 2 * (e + p) - 1 };
    let totals = [
        (&code.clear, p + 1),
        (&code.shrink, e + p),
        (&code.two, two),
        (&code.three, 3 * (e + p) - 2),
    ];
    let used = totals.into_iter().filter(|(amounts, _)| !amounts.is_empty());
    let needs = used.map(|(amounts, total)| total + u128::from(amounts.horizon()));
    needs.fold(u128::from(cycle.start) + p, u128::max)
}

/// Whether a cycle holds for ever in a game without splits that allows every amount above `t`.
///
/// What follows heap `n` depends only on the last `t` values and on which values the heaps before
/// those lack. Adding a constant to both adds it to all that follows. So the cycle holds if both
/// have grown by its step over its last period.
fn all_but_repeats(code: &Code, values: &Values, cycle: Cycle) -> bool {
    let Some(far) = (values.len() as u64).checked_sub(code.horizon().saturating_add(cycle.length))
    else {
        return false;
    };
    let plausible = values.iter().all(|value| value as usize <= values.len());
    if far < cycle.start.max(2) || !plausible {
        return false;
    }
    let lacking_below = |end: u64| {
        // No value passes the number of heaps, so the last entry stays true.
        let mut lacking = vec![true; values.len() + 2];
        let first = usize::from(!code.clear.is_endless());
        values.range(first..end.to_usize()).for_each(|value| lacking[value as usize] = false);
        lacking
    };
    let (before, after) = (lacking_below(far), lacking_below(far + cycle.length));
    let (below_step, shifted) = after.split_at(cycle.step.to_usize());
    let (matched, beyond) = before.split_at(shifted.len());
    !below_step.contains(&true) && shifted == matched && !beyond.contains(&false)
}
