//! A move's condition, prepared for finding its unknowns in one position after another.

use super::{GroundMove, isolate_part};
use crate::term::{Term, Var};

#[derive(Debug)]
pub struct Legal {
    /// [`GroundMove::legal`]
    pub term: Term,
    pub size: usize,
    pub unknowns: Vec<Var>,
    pub pins: Vec<Pin>,
    pub is_worth_solving: bool,
}

impl Legal {
    pub(super) fn of(rule: &GroundMove) -> Self {
        let (term, unknowns) = (rule.legal(), Vec::from_iter(rule.unknowns()));
        let (size, is_worth_solving) = (term.size(), term.is_worth_solving(&unknowns));
        Self { size, pins: pins(&rule.condition, &unknowns), term, unknowns, is_worth_solving }
    }
}

/// An equation that gives an unknown outright. Unless `var` has this `value`, the condition is
/// false, and has no fault that it would not also have with that value.
#[derive(Debug)]
pub struct Pin {
    pub var: Var,
    pub value: Term,
    /// The other unknowns that `value` reads.
    pub needs: Vec<Var>,
    /// Whether the conditions before the equation might have a fault.
    pub follows_faults: bool,
}

fn pins(condition: &Term, unknowns: &[Var]) -> Vec<Pin> {
    let (mut pins, mut read, mut may_fail) = (Vec::new(), Vec::new(), false);
    for conjunct in condition.conjuncts() {
        let own: Vec<Var> =
            unknowns.iter().copied().filter(|&var| conjunct.reads(|it| it == var)).collect();
        for &var in own.iter().filter(|var| !(may_fail && read.contains(*var))) {
            let needs = own.iter().copied().filter(|&other| other != var).collect();
            let pin = |value| Pin { var, value, needs, follows_faults: may_fail };
            pins.extend(solved_for(var, conjunct).map(pin));
        }
        may_fail |= conjunct.can_fail();
        read.extend(own);
    }
    pins
}

fn solved_for(var: Var, equation: &Term) -> Option<Term> {
    let Term::Zero(sum) = equation else { return None };
    let (weight, rest) = isolate_part(sum, &var.into(), var)?;
    (&weight * &weight).is_one().then(|| rest.times(-weight))
}
