//! Lowering for callers that know some terms better: proofs that leave the number of heaps or a
//! parameter open.

use super::Lowering;
use super::aggregates::Numbers;
use crate::Result;
use crate::rules::syntax::{Expr, Source};
use crate::term::Term;

impl<'a> Lowering<'a> {
    /// These parts of an expression, known by their address, stand for these terms.
    pub fn supplying(mut self, supplied: &'a [(&'a Expr, Term)]) -> Self {
        self.supplied = supplied;
        self
    }

    pub(super) fn supplied_for(&self, expr: &Expr) -> Option<&'a Term> {
        self.supplied.iter().find(|(part, _)| std::ptr::eq(*part, expr)).map(|(_, term)| term)
    }

    /// The numbers of a list, or of a range that is constant and short.
    pub fn listed_numbers(&mut self, source: &'a Source) -> Result<Option<Vec<Term>>> {
        Ok(match self.numbers(source)? {
            Numbers::Listed(numbers) => Some(numbers),
            Numbers::Counted(_) => None,
        })
    }
}
