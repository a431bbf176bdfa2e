//! Rules compiled to machine arithmetic: what tables, the search and single heaps all run.

mod candidates;
mod cases;
mod code;
mod faults;
mod lists;
mod solutions;

pub(crate) use cases::as_bounds;
pub(crate) use code::{Code, Space};
pub(crate) use faults::fault_of;
pub(crate) use solutions::{Run, Solutions, Visited};

use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots, Term, Var};

/// For one rule.
pub(crate) const COMPILING_STEPS: u64 = 200_000;

/// Bounds on the unknowns of a rule at the positions up to `tops`, or `None` if it never
/// applies there. `stays_within` tells the coordinates that are known not to pass their tops.
pub(crate) fn unknown_bounds(
    ground: &Ground,
    rule: &GroundMove,
    tops: &[i64],
    stays_within: impl Fn(usize) -> bool,
) -> Option<Slots<Interval>> {
    // Narrowing takes `Now` to be known, so the coordinates stand in as locals.
    let condition = rule.legal().substitute(&|var| match var {
        Var::Now(c) => Var::Local(ground.locals + c).into(),
        _ => var.into(),
    });
    let top = if ground.interchangeable { tops[..ground.heaps].iter().max() } else { None };
    let within = |c: usize| {
        let top = top.filter(|_| c < ground.heaps).unwrap_or(&tops[c]);
        Interval::between(Int::ZERO, (*top).into())
    };
    let next = |c| if stays_within(c) { within(c) } else { Interval::NATURAL };
    let mut bounds = Slots {
        now: vec![],
        next: (0..ground.width).map(next).collect(),
        locals: vec![Interval::EVERYTHING; ground.locals],
    };
    bounds.locals.extend((0..ground.width).map(within));
    // One by one, since narrowing stops at a part whose guard it cannot follow.
    let mut pass = |_| condition.conjuncts().iter().all(|part: &Term| bounds.assume(part));
    (0..3).all(&mut pass).then_some(bounds)
}
