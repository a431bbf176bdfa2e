//! Tables of lost positions and Grundy values.
//!
//! ```
//! use std::ops::ControlFlow;
//! use bouton::{Game, table::Table};
//!
//! let table = Table::new(&Game::named("wythoff")?, 2, 5)?;
//! assert_eq!(table.count()?, 5.into());
//!
//! let mut pairs = Vec::new();
//! table.for_each_lost(|heaps| {
//!     pairs.push(heaps.to_vec());
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(pairs, [[0, 0], [1, 2], [2, 1], [3, 5], [5, 3]]);
//!
//! let far = Table::new(&Game::named("nim")?, 3, 10u64.pow(18))?.given("a == 1 and b < 10")?;
//! assert_eq!(far.sum("a + b + c")?.to_string(), "48");
//! # Ok::<(), bouton::Error>(())
//! ```

pub use bouton_solver::table::{Table, Total};
