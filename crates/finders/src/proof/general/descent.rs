//! Orders in which positions cannot go down for ever, whatever the number of heaps.
//!
//! In each, spending a token goes down, and so does lowering the total of the states while the
//! heaps stay as they are.

use super::model::{Model, Shift, Step};
use super::symbol::Symbol;
use bouton_rules::term::Term;

#[derive(Clone, Copy, Debug)]
pub(super) enum Descent {
    /// The total falls. A split need only keep it, since that leaves more heaps with stones.
    Total,
    /// No heap grows, and the parts of a split are smaller than the whole.
    Smaller,
    FromFirst,
    FromLast,
}

impl Descent {
    /// Those that mean something in this game.
    pub fn all(model: &Model) -> Vec<Self> {
        if model.steps.iter().any(Step::splits) {
            vec![Self::Total, Self::Smaller]
        } else if model.indexed || model.steps.iter().all(|step| step.touched == 0) {
            vec![Self::Total, Self::FromFirst, Self::FromLast]
        } else {
            vec![Self::Total]
        }
    }

    pub fn wording(self) -> &'static str {
        match self {
            Self::Total => "lower the total, or split a heap without raising it",
            Self::Smaller => "replace heaps by smaller ones",
            Self::FromFirst => "lower the first heap that it changes",
            Self::FromLast => "lower the last heap that it changes",
        }
    }

    /// That the move goes down.
    pub fn lowered(self, model: &Model, step: &Step) -> Term {
        if step.spend.is_some() {
            return Term::TRUE;
        }
        let stays = |shift: &Shift| match shift.to[..] {
            [size] => size.term().equals(shift.from.term()),
            _ => Term::FALSE,
        };
        let falls =
            |it: &Shift| Term::all(it.to.iter().map(|to| to.term().less_than(it.from.term())));
        let shifts = step.shifts.iter();
        let leads = |shift: &Shift, sign: i32| {
            let others = shifts.clone().map(|other| {
                let later = (other.index.clone() - shift.index.clone()).times(sign);
                Term::any([later.at_least(Term::FALSE), stays(other)])
            });
            Term::all([falls(shift)].into_iter().chain(others))
        };
        let heaps_fall = match self {
            Self::Total => step.fall().at_least(Term::number(!step.splits())),
            Self::Smaller => Term::all([
                Term::all(shifts.clone().map(|shift| Term::any([falls(shift), stays(shift)]))),
                Term::any(shifts.clone().map(falls)),
            ]),
            Self::FromFirst => Term::any(shifts.clone().map(|shift| leads(shift, 1))),
            Self::FromLast => Term::any(shifts.clone().map(|shift| leads(shift, -1))),
        };
        let states = step.changes.iter().filter(|state| model.states.contains(state));
        let fall = Term::sum(states.map(|&it| Symbol::Now(it).term() - Symbol::Next(it).term()));
        let states_fall =
            Term::all([fall.at_least(Term::TRUE)].into_iter().chain(shifts.map(stays)));
        Term::any([heaps_fall, states_fall])
    }
}
