//! Games whose heaps are independent, so that one sequence of Grundy values solves every position.
//!
//! A [`Solver`](crate::Solver) uses all of this by itself. Come here to study the sequence.
//!
//! ```
//! use bouton::sequence::Sequence;
//! use bouton::{Game, Limits};
//!
//! let mut kayles = Sequence::new(&Game::named("kayles")?)?;
//! kayles.explore(None, &Limits::default())?;
//! let cycle = kayles.period().unwrap().cycle;
//! assert_eq!((cycle.start, cycle.length), (71, 12));
//! assert_eq!(kayles.value(&"1000000000000000000000".parse()?), Some(1.into()));
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_engines::sequence::{Checkpoint, Cycle, Pause, Period, Sequence, Trust};
