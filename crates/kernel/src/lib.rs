//! What decides that something is proved.

pub mod automata;
pub mod logic;
