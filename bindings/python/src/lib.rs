//! `bouton._native`: requests from Python go to `bouton_front`, and its reports come back.
//!
//! The classes that users see are in Python, beside this crate.

mod arrays;
mod convert;
mod errors;
mod game;
mod report;
mod watch;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{game::Game, report::Report};

    /// Runs the command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bouton_command::main(arguments))
    }

    #[pyfunction]
    fn game_names() -> Vec<String> {
        bouton::Game::catalogue().map(|game| game.name().into()).collect()
    }

    /// The text of a rule file.
    #[pyfunction]
    fn decode(bytes: &[u8]) -> String {
        bouton::input::decode(bytes)
    }

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }
}
