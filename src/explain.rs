//! Why a position is won or lost, as a teacher would say it.
//!
//! ```
//! use bouton::{Game, Solver};
//!
//! let game = Game::named("nim3")?;
//! let answer = Solver::new(&game).solve(&game.position([1, 4, 6])?)?;
//! let shadow = answer.shadow().expect("three-heap Nim 3 has one");
//! assert_eq!(shadow.shifts, [1, 1, 1]);
//! println!("{}", answer.explain());
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_solver::explain::{BinaryRow, BinaryTable, Explanation, Mirror, Part, Shadow};
