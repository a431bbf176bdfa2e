//! Grundy values for all sizes.
//!
//! A claim `grundy == EXPR` is one about the lost positions of the game with a Nim heap beside it,
//! so the prover of lost positions decides it. `heap` and `sum` add splits, and any number of
//! independent heaps; `wrong` words a counterexample; and `engine` answers positions with a learnt
//! automaton of values, or through `splits` with a formula.

mod engine;
mod heap;
mod parts;
mod splits;
mod sum;
#[cfg(test)]
mod tests;
mod wrong;

pub use engine::ValueEngine;
pub(super) use sum::{SumOfHeaps, decide, to_mona};
pub(super) use wrong::WrongValue;
