//! One supply of fuel for many questions about conditions.
//!
//! Each question is quick, but rules may raise one for every part of every move.

use crate::term::{Term, implies_within};

/// About a quarter of a second.
const SUPPLY: usize = 1_000_000;
/// The most for one question: about a millisecond, and about fifty.
const BRIEF: usize = 4000;
const THOROUGH: usize = 200_000;

/// Once its fuel is used up, it shows nothing more.
#[derive(Default)]
pub struct Reasoner {
    pub used: usize,
    /// What it may use beyond the usual supply.
    pub extra: usize,
}

impl Reasoner {
    pub fn is_exhausted(&self) -> bool {
        self.used >= SUPPLY + self.extra
    }

    /// As [`implies`](crate::term::implies).
    pub fn implies(&mut self, premise: &Term, conclusion: &Term) -> bool {
        conclusion.conjuncts().iter().all(|part| self.ask(premise, part, THOROUGH))
    }

    /// The same for what is shown soon if at all, such as that a wording adds nothing.
    pub fn plainly_implies(&mut self, premise: &Term, conclusion: &Term) -> bool {
        self.ask(premise, conclusion, BRIEF)
    }

    fn ask(&mut self, premise: &Term, conclusion: &Term, most: usize) -> bool {
        if self.is_exhausted() {
            return false;
        }
        let mut left = most;
        let is_shown = implies_within(premise, conclusion, &mut left);
        self.used += most - left + premise.size();
        is_shown
    }
}
