//! Misère quotients: what takes the place of Grundy values when whoever cannot move wins.
//!
//! Each heap has an element of a finite commutative monoid, and a position is lost exactly when the
//! product of its heaps' elements is one of the lost elements.
//!
//! ```
//! use bouton::quotient::Quotient;
//! use bouton::{Game, Limits};
//!
//! let quotient = Quotient::of(&Game::named("octal:0.123")?, None, &Limits::default())?;
//! assert_eq!((quotient.order(), quotient.lost().len()), (20, 5));
//! assert_eq!(quotient.period().map(|cycle| cycle.length), Some(5));
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_engines::quotient::Quotient;
