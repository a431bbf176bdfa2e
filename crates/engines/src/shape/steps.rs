//! Recognises a move whose steps are the same from every position that has it.

use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::term::{Term, Var};

pub(crate) struct SameSteps {
    /// The positions that have the move.
    pub guard: Term,
    /// Coordinates that move independently of the others, with the condition on their [`fall`]s.
    pub groups: Vec<(Vec<usize>, Term)>,
}

/// The variable for how much a coordinate falls.
pub(crate) fn fall(ground: &Ground, coordinate: usize) -> Var {
    Var::Local(ground.locals + coordinate)
}

impl SameSteps {
    /// For the moves that meet `condition`.
    pub fn of(ground: &Ground, rule: &GroundMove, condition: &Term) -> Option<Self> {
        let (moving, guard): (Vec<Term>, Vec<Term>) = (condition.conjuncts().iter().cloned())
            .partition(|part| part.reads(|var| matches!(var, Var::Next(_))));
        let in_falls = |var| match var {
            Var::Next(c) => Term::from(Var::Now(c)) - fall(ground, c).into(),
            _ => var.into(),
        };
        let moving: Vec<Term> = moving.iter().map(|part| part.substitute(&in_falls)).collect();
        let depends_on_sizes = |part: &Term| part.reads(|var| matches!(var, Var::Now(_)));
        if !rule.choices.is_empty() || moving.iter().any(depends_on_sizes) {
            return None;
        }
        let reads = |part: &Term, group: &[usize]| {
            part.reads(|var| group.iter().any(|&c| var == fall(ground, c)))
        };
        let mut groups: Vec<Vec<usize>> = rule.changes.iter().map(|&c| vec![c]).collect();
        for part in &moving {
            let tied = groups.extract_if(.., |group| reads(part, group)).flatten().collect();
            groups.push(tied);
        }
        let with_condition = |group: Vec<usize>| {
            let belongs = |part: &&Term| reads(part, &group) || !reads(part, &rule.changes);
            let own = Term::all(moving.iter().filter(belongs).cloned());
            (group, own)
        };
        Some(Self {
            guard: Term::all(guard),
            groups: groups.into_iter().map(with_condition).collect(),
        })
    }
}
