//! That one game is another in disguise: each position has the outcome of its image under a map.
//!
//! `statement` says what that means, and divides it into [`Case`]s. Each is then shown in one of
//! three ways, which their files argue:
//!
//! - `matching`: each move is copied in the other game, or is known to lose;
//! - `copying`: the games are the same move for move, which is checked a few heaps at a time;
//! - `heap_by_heap`: the same for independent heaps, which may split.
//!
//! Values are outcomes beside a Nim heap, which the map keeps. `any_heaps` carries the first and the
//! last way over to any number of heaps.

mod any_heaps;
mod copying;
mod entailment;
mod heap_by_heap;
mod matching;
mod statement;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use any_heaps::{Argue, Overlay};
pub use copying::{Answer, Copying};
pub use entailment::Select;
pub use heap_by_heap::{Cycles, HeapMap};
pub use matching::{Matching, Pairing, Side, on_side, paired};
pub use statement::{Case, Comparison, Mapping};

use crate::Argument;
use bouton_rules::budget::Budget;
use bouton_rules::{Error, Result};

/// "The comparison holds."
#[derive(Debug)]
#[non_exhaustive]
pub struct Sameness {
    pub comparison: Comparison,
    /// One for each case.
    pub reasons: Vec<Arc<Reason>>,
}

/// "This case holds", and why.
#[derive(Debug)]
pub enum Reason {
    Matching(Box<Matching>),
    Copying(Arc<Case>, Copying),
    HeapByHeap(Arc<Case>, HeapMap),
    /// These two are for any number of heaps, which has no cases.
    EachHeap(HeapMap),
    Overlaid(Box<Overlay>),
}

/// Cases that cover all positions of a comparison.
#[derive(Debug)]
pub struct Cases {
    comparison: Comparison,
    each: Vec<Arc<Case>>,
}

impl Cases {
    pub fn of(comparison: &Comparison, budget: &Budget) -> Result<Self> {
        let heaps = comparison.heaps.ok_or_else(|| Error::not_applicable("it has no cases"))?;
        let each = comparison.read(heaps)?.cases(budget)?.into_iter().map(Arc::new).collect();
        Ok(Self { comparison: comparison.clone(), each })
    }

    pub fn each(&self) -> &[Arc<Case>] {
        &self.each
    }

    /// From an argument for each case, in order.
    pub fn joined(&self, arguments: &[Argument<Reason>]) -> Result<Argument<Sameness>> {
        let numeration = arguments.first().map(Argument::numeration).unwrap_or_default();
        let fits = |(case, argument): (_, &Argument<Reason>)| {
            let own = match &**argument {
                Reason::Matching(matching) => &matching.pairing.case,
                Reason::Copying(own, _) | Reason::HeapByHeap(own, _) => own,
                Reason::EachHeap(_) | Reason::Overlaid(_) => return false,
            };
            Arc::ptr_eq(own, case) && argument.numeration() == numeration
        };
        if arguments.len() != self.each.len() || !self.each.iter().zip(arguments).all(fits) {
            return Err(Error::not_applicable("the proofs of the cases do not fit together"));
        }
        let reasons = arguments.iter().map(|it| it.subject().clone()).collect();
        let duties = arguments.iter().flat_map(|it| it.duties().to_vec()).collect();
        Ok(Argument::new(
            Sameness { comparison: self.comparison.clone(), reasons },
            duties,
            numeration,
        ))
    }
}
