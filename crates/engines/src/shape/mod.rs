//! What the rules amount to, however they are worded. Every engine and theorem is chosen here.
//!
//! `ground` gives each statement its normal form, and the kernel accepts rays, independent heaps
//! and that rules are a theorem's game. This module makes the guesses that the kernel checks, and
//! recognises the rules that suit each of the fast engines.

pub mod allowance;
pub mod divisors;
pub mod maximum;
#[cfg(test)]
mod near_misses;
pub mod range;
mod rays;
pub mod steps;
pub mod strips;
#[cfg(test)]
mod tests;

pub use bouton_kernel::shape::{
    Agreement, Examiner, Falls, Independent, Mover, Play, Ray, code, heap_rules, take_and_break,
};

use bouton_rules::Game;

pub fn examine(game: &Game) -> Examiner<'_> {
    Examiner { game, find_rays: rays::find_rays }
}
