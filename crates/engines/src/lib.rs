//! Exact ways to solve positions and fill tables, and the planner that chooses among them.

mod bits;
mod compiled;
pub mod explanation;
pub mod forecast;
pub mod members;
mod memo;
pub mod plan;
pub mod quotient;
pub mod search;
pub mod sequence;
pub mod shape;
pub mod strip;
pub mod tabulation;
pub mod theorem;
pub mod vectors;
