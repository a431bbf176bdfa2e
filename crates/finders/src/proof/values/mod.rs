//! Grundy values for all sizes.
//!
//! A claim `grundy == EXPR` is one about the lost positions of the game with a Nim heap beside it,
//! so the prover of lost positions decides it. `sum` adds splits, and any number of independent
//! heaps. `engine` answers positions with a learnt automaton of values, or through `splits` with a
//! formula.

mod engine;
mod parts;
mod splits;
mod sum;
#[cfg(test)]
mod tests;

pub use engine::ValueEngine;
pub(super) use sum::{decide, exact_argument};
