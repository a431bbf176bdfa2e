//! What guesses formulas and looks for proofs.

pub mod fit;
pub mod lists;
pub mod proof;
