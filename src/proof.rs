//! Proofs for all heap sizes.
//!
//! ```
//! use bouton::proof::{Statement, Verdict};
//! use bouton::{Game, Limits};
//!
//! let (game, limits) = (Game::named("nim2")?, Limits::default());
//! let statement = Statement::new(&game, 3, "(a-1) ^ (b-1) ^ (c-1) == 0")?;
//! let Verdict::Refuted(wrong) = statement.prove(&limits)? else { panic!() };
//! assert_eq!(wrong.position().to_string(), "0 0 0");
//!
//! let statement = statement.given("min(heaps) >= 1")?;
//! assert!(matches!(statement.prove(&limits)?, Verdict::Proved(_)));
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_finders::proof::{Counterexample, Obstacle, Proof, Statement, Verdict};
