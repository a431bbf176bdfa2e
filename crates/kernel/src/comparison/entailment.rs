//! Duties that say "these premises give that conclusion", each about as few numbers as will do.
//!
//! No automaton can hold "twelve heaps are all different", but it can hold any three of them. So
//! each part of a conclusion gets a duty of its own, with only the premises that a finder selects.
//! Leaving premises out can only make a duty fail.

use rustc_hash::FxHashSet;

use crate::automata::Formula;
use crate::logic::translated;
use crate::{Duty, Purpose};
use bouton_rules::Result;
use bouton_rules::term::Term;

/// Gets the premises and a part of a conclusion, and gives the indexes of the premises to use.
pub type Select<'a> = &'a dyn Fn(&[Term], &Term) -> Result<Vec<usize>>;

pub(super) struct Entailments<'a> {
    pub select: Select<'a>,
    /// More than any `Var::Now` or `Var::Next` that is read.
    pub coordinates: usize,
    pub duties: Vec<Duty>,
}

impl Entailments<'_> {
    /// That wherever the premises hold, so do the conclusions. Faults are the caller's concern.
    pub fn show(
        &mut self,
        (purpose, about): (Purpose, &str),
        premises: &[Term],
        conclusions: &[Term],
    ) -> Result<()> {
        let premises: Vec<Term> = premises.iter().flat_map(Term::parts).collect();
        let mut shown: FxHashSet<Term> = premises.iter().cloned().collect();
        let meaning =
            |term: &Term| translated(term, "a rule", self.coordinates).map(|it| it.meaning);
        for part in
            conclusions.iter().flat_map(Term::parts).filter(|part| shown.insert(part.clone()))
        {
            let fails = !meaning(&part)?;
            let selected = (self.select)(&premises, &part)?.into_iter();
            // A premise that automata cannot follow is left out too.
            let used = selected.filter_map(|index| meaning(premises.get(index)?).ok());
            self.duties.push(Duty::new(
                purpose,
                about,
                Formula::all([fails].into_iter().chain(used)),
            ));
        }
        Ok(())
    }
}

/// The condition that two conditions agree.
pub(super) fn agree(first: Term, second: Term) -> Term {
    if first == second { Term::TRUE } else { Term::if_else(first, second.clone(), !second) }
}
