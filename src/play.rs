//! Playing a game: checking a person's move, choosing the computer's, and looking back.
//!
//! ```
//! use bouton::play::{Attempt, Level, choose_move};
//! use bouton::{Game, Limits, Solver};
//!
//! let game = Game::named("nim3")?;
//! let position = game.position([1, 4, 6])?;
//! let limits = Limits::default();
//! assert!(Attempt::default().leave(2, [4]).check(&position, &limits).is_err());
//!
//! let position = position.after(&Attempt::default().leave(2, [5]).check(&position, &limits)?);
//! let reply = choose_move(&mut Solver::new(&game), &position, Level::Perfect, 0)?;
//! assert_eq!(reply.unwrap().to_string(), "take 1 from heap 2");
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_solver::play::{Attempt, Level, Mistake, choose_move, mistakes, opening};
