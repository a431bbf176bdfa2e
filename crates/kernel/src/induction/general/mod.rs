//! The induction for any number of heaps, and for every value of a parameter.
//!
//! The rules and the claim become a `model`: terms over the few heaps that a move touches and the
//! `profile` of the others (`reader`, `aggregates`, `kinds`). `profiling` says how a set of profiles
//! reads before and after a move, `choice` shows that a move exists, and `argument` lists the duties.
//! A move that may change all heaps is one of the `sweeps`.
//! Profiles forget things, so a duty that fails refutes nothing.

mod aggregates;
mod argument;
mod choice;
mod conditions;
mod division;
mod kinds;
mod model;
mod profile;
mod profiling;
mod reader;
mod sweeps;
mod symbol;

pub use argument::{Generalisation, Unranked};
pub use choice::{Clue, Stage};
pub use division::Division;
pub use kinds::orders;
pub use model::{Model, MoveKind};
pub use profile::{Field, Kind, Sign};
pub use profiling::Profiling;
pub(crate) use reader::beyond;
pub use sweeps::{Sweeping, TACTIC};
pub use symbol::{Part, STRIDE, Symbol, reads, replaced, variable};

use crate::Proposition;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Game, Result};

/// A proposition, not yet unrolled.
#[derive(Clone, Debug)]
pub struct GeneralClaim {
    pub game: Game,
    pub heaps: Option<usize>,
    pub params: Vec<usize>,
    pub given: Option<Expr>,
    pub claim: Expr,
    /// For each state and token count, whether it takes every value.
    pub free: Vec<bool>,
}

/// The part of a certificate that adds positions to those of a claim, for where play leaves them.
#[derive(Clone, Debug)]
pub struct Extension {
    /// The region is all positions with one of these lists of token counts.
    pub tokens: Vec<Vec<u64>>,
    /// For each of them, which positions outside the scope are lost; or else as the claim says.
    pub lemmas: Vec<Expr>,
}

impl GeneralClaim {
    pub fn of(proposition: &Proposition) -> Result<Self> {
        let (Proposition { scope, text, reach, .. }, heaps) =
            (proposition, proposition.heap_count());
        let read = |text: &str| read_claim(text, &scope.game.setup.rules, heaps.unwrap_or(0));
        Ok(Self {
            game: scope.game.clone(),
            heaps,
            params: reach.params.clone(),
            given: scope.given_text.as_deref().map(read).transpose()?,
            claim: read(text)?,
            free: scope.free.clone(),
        })
    }

    pub fn param_names(&self) -> Vec<&str> {
        let params = &self.game.setup.rules.params;
        self.params.iter().map(|&param| params[param].rule.name.text.as_str()).collect()
    }
}
