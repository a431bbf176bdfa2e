//! From terms to the formulas that automata decide, and which track holds which number.

mod coding;
mod roots;
#[cfg(test)]
mod tests;
mod translate;

pub use coding::Coding;
pub(crate) use translate::Guarded;
pub use translate::Translation;

use crate::automata::{Formula, Track, Value};
use bouton_rules::narrow::Narrow;
use bouton_rules::term::Term;
use bouton_rules::{Error, Numeration, Result};

/// The track of a coordinate of the position.
pub fn now(coordinate: usize) -> Track {
    2 * coordinate.to_u32()
}

/// The track of a coordinate after the move. Beside `now`, it is cheap to compare and to rename.
pub fn next(coordinate: usize) -> Track {
    now(coordinate) + 1
}

pub fn before(coordinate: usize) -> Value {
    Value::Track(now(coordinate))
}

pub fn after(coordinate: usize) -> Value {
    Value::Track(next(coordinate))
}

/// The digits without which automata cannot follow this condition, if it calls for any.
pub fn needed_digits(condition: &Term) -> Option<Numeration> {
    if !condition.contains(&|part| matches!(part, Term::Apply(..))) {
        return None;
    }
    let coding = Coding::default();
    let mut translation = Translation::new("the rule", 0, &coding);
    // Whoever translates it in earnest reports a refusal.
    translation.condition(condition).ok().and(translation.digits)
}

/// A condition on numbers that are their own codes. `source` names it in a refusal, like "the
/// claim". Its counters get tracks after those of so many `coordinates`.
pub fn translated(term: &Term, source: &str, coordinates: usize) -> Result<Guarded<Formula>> {
    Translation::new(source, coordinates, &Coding::default()).condition(term)
}

/// The same, for one that must have a value everywhere.
pub fn faultless(term: &Term, source: &str, coordinates: usize) -> Result<Formula> {
    let Guarded { meaning, fault } = translated(term, source, coordinates)?;
    match fault == Formula::Constant(false) {
        true => Ok(meaning),
        false => Err(Error::not_applicable(format!("{source} may have no value somewhere"))),
    }
}

/// The same for a condition without counters, where the reason for a refusal is of no use.
pub fn faultless_formula(term: &Term) -> Option<Formula> {
    faultless(term, "the rule", 0).ok()
}
