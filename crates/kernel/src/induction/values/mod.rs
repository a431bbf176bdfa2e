//! The induction for the Grundy values of independent heaps.
//!
//! A heap has the value `g` exactly when it is lost beside a Nim heap of `g` stones, so values are
//! the outcomes of pairs. A move may leave several heaps. By the Sprague–Grundy theorem, those are
//! lost beside the Nim heap exactly when it is the xor of their values.

mod heap;
mod rules;
mod sum;

pub use heap::{HeapGame, HeapValues, PERIODS, Piece, REMAINDER, SLOT, VALUE};
pub use sum::SumOfHeaps;
