//! What a program has to solve at a legal position, whatever the box.

use crate::compiled::fault_of;
use bouton_rules::ground::{Ground, GroundMove, Reasoner, is_safe};
use bouton_rules::term::{Term, Var};

pub(super) struct Conditions {
    /// For each ground move, what makes it legal at a legal position.
    pub legal: Vec<Term>,
    /// The faults of the ground moves, as moves of their own.
    pub faults: Vec<GroundMove>,
}

impl Conditions {
    /// `None` if a fault may come before any move is looked at.
    pub fn of(ground: &Ground) -> Option<Self> {
        let known = ground.in_play();
        let fault = |rule: &GroundMove| {
            let condition =
                Some(fault_of(&rule.legal(), &known)).filter(|it| *it != Term::FALSE)?;
            let mut fault = GroundMove { differs: Term::TRUE, lands: Term::TRUE, ..rule.clone() };
            fault.changes.retain(|&c| condition.reads(|var| var == Var::Next(c)));
            fault.choices.retain(|&local| condition.reads(|var| var == Var::Local(local)));
            Some(GroundMove { condition, ..fault })
        };
        is_safe(&known, &Term::TRUE).then(|| Self {
            legal: ground.moves.iter().map(|rule| condition(ground, rule)).collect(),
            faults: ground.moves.iter().filter_map(fault).collect(),
        })
    }
}

/// What makes the rule legal, without the parts of `require` that it is shown to keep.
fn condition(ground: &Ground, rule: &GroundMove) -> Term {
    let allowed = rule.allowed();
    let last_unknown =
        |term: &Term| rule.unknowns().filter(|&var| term.reads(|it| it == var)).last();
    let lasts = Vec::from_iter(allowed.conjuncts().iter().map(last_unknown));
    let may_break = |goal: &&Term| {
        // Each premise with cases doubles the work, so only those about the goal's unknowns go in.
        let bears = |last: &Option<Var>| last.is_none_or(|var| goal.reads(|it| it == var));
        let own = allowed.conjuncts().iter().zip(&lasts).filter(|it| bears(it.1)).map(|it| it.0);
        let premise = Term::all([&ground.require].into_iter().chain(own).cloned());
        !Reasoner::default().plainly_implies(&premise, goal)
    };
    let open = rule.lands.conjuncts().iter().filter(may_break).cloned();
    Term::all([allowed.clone()].into_iter().chain(open))
}
