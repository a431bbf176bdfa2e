//! The engines that work out every position up to some size: sieves and compiled tables.

mod cells;
mod engine;
mod listing;
mod lookup;
mod moves;
mod pieces;
mod plane;
mod reach;
mod region;
mod rows;
mod searched;
mod shape;
mod sieve;
mod solved;
mod store;
mod tail;
#[cfg(test)]
mod tests;
mod thresholds;
mod wavefront;

pub use engine::TableEngine;
pub use listing::{Listing, Sink};
pub use lookup::Lookup;
pub use reach::saturated;
pub use searched::Searched;
