//! Playing a game: checking a person's move, choosing the computer's, and looking back.

mod attempt;
mod objection;
mod offer;
mod opening;
mod opponent;
mod review;
mod sample;
mod sizes;
mod splits;
#[cfg(test)]
mod tests;

pub use attempt::Attempt;
pub use offer::Offer;
pub use opening::opening;
pub use opponent::{Level, choose_move, guess_move};
pub use review::{Mistake, mistakes};
pub use splits::Splitting;
