//! Terms over symbols, as formulas.

use super::division::Division;
use super::symbol::{Symbol, variable};
use crate::automata::Formula;
use crate::logic::{Guarded, translated};
use bouton_rules::term::Term;
use bouton_rules::{Error, Result};

impl Division {
    /// `source` names the condition in a refusal, like "the claim".
    pub fn guarded(&self, term: &Term, source: &str) -> Result<Guarded<Formula>> {
        translated(&self.rewritten(term), source, 0).map_err(|error| match self.is_parametric() {
            true if error.is_limit() => Error::not_applicable(format!(
                "{source} does more with a heap than add, compare and divide it, which a proof \
                 with a parameter as the divisor cannot follow"
            )),
            _ => error,
        })
    }

    /// For a condition that the proof itself makes up.
    pub fn holds(&self, term: &Term) -> Result<Formula> {
        Ok(self.guarded(term, "an aggregate or a move")?.meaning)
    }

    /// That the variables of those of the symbols that `body` reads stand for numbers.
    pub fn well_formed(&self, symbols: &[Symbol], body: &Formula) -> Result<Formula> {
        let read = body.symbols();
        let each = symbols.iter().filter(|it| read.contains(it)).map(|&it| self.is_well_formed(it));
        Ok(translated(&Term::all(each), "a divisor", 0)?.meaning)
    }

    /// That some numbers for the symbols make `body` hold.
    pub fn exists(&self, symbols: &[Symbol], body: Formula) -> Result<Formula> {
        let body = self.well_formed(symbols, &body)? & body;
        Ok(body.exists(|track| symbols.contains(&Symbol::numbered(variable(track)))))
    }
}
