//! Playing a game: checking a person's move, choosing the computer's, and looking back.

mod attempt;
mod objection;
mod opening;
mod opponent;
mod review;
mod sizes;
mod splits;
#[cfg(test)]
mod tests;

pub use attempt::Attempt;
pub use opening::opening;
pub use opponent::{Level, choose_move};
pub use review::{Mistake, mistakes};
pub use splits::Splitting;
