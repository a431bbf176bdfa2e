//! Reads positions as people type and save them: in editors, spreadsheets, scripts and contests.
//!
//! ```
//! use bouton::Game;
//! use bouton::input::{Entry, Rows};
//!
//! let file = "first;second\r\n3;5\r\n1,000;2\r\n";
//! let rows: Vec<_> = Rows::new(file.as_bytes(), &Game::named("nim")?).collect::<Result<_, _>>()?;
//! assert!(matches!(rows[0].entry, Entry::Note(_)));
//! assert!(matches!(&rows[1].entry, Entry::Position(position) if position.to_string() == "3 5"));
//! assert!(matches!(rows[2].entry, Entry::Bad(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use bouton_solver::input::{
    Cases, Entry, Layout, Row, Rows, RuleFiles, decode, heaps, integer, number, position,
};
