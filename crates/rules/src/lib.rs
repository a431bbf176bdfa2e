//! The rules of a game, and what they mean: the language, its arithmetic, positions and moves.
//!
//! It also has what every later crate needs: errors, limits and numbers.

pub mod budget;
pub mod doubts;
pub mod engine;
pub mod error;
pub mod game;
pub mod ground;
pub mod limits;
pub mod locality;
pub mod narrow;
pub mod number;
pub mod numeration;
pub mod random;
pub mod rules;
pub mod term;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod words;

pub use engine::Basis;
pub use error::{Error, ErrorKind, Place, Result, Shortage};
pub use game::{Change, Game, Move, Outcome, Position, Token};
pub use limits::{Cancel, Limits, Progress};
pub use number::Natural;
pub use numeration::Numeration;
