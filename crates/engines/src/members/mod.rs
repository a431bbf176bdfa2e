//! Reading an automaton: finding, listing and adding up the members of its set.
//!
//! No proof depends on any of this. It turns what was proved into moves, counts and pictures.

mod ascending;
mod completions;
mod least;
mod states;
mod tally;
#[cfg(test)]
mod tests;

pub use ascending::each_member;
pub use completions::completions;
pub use least::{least, least_in};
pub use states::{after_digits, digit_states, edges};
pub use tally::{Affine, total};
