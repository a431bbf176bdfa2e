//! Periods of the lost positions where all heaps but two are fixed.
//!
//! This works for games in which a move lowers one heap freely or spends a shared token, and
//! for Nim 2. The [`Solver`](crate::Solver) uses the periods by itself.
//!
//! ```
//! use bouton::strip::Strip;
//! use bouton::{Game, Limits};
//!
//! let game = Game::named("nim2")?;
//! let strip = Strip::new(&game, 4, "a == 5 and b == 9")?.expect("two heaps are free");
//! let period = strip.period(&Limits::default())?;
//! assert_eq!((period.length(), period.max_difference()), (192, Some(13)));
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_engines::strip::{Period, Strip};
