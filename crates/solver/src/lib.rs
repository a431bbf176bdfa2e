//! Puts each question to the engines and the finders, and explains the answer.

pub mod discover;
pub mod explain;
pub mod input;
pub mod play;
mod solver;
pub mod table;

pub use solver::{Answer, Solver, Solvers, Sum};
