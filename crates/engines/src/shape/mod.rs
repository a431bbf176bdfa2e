//! What the rules amount to, however they are worded. Every engine and theorem is chosen here.
//!
//! `ground` gives each statement its normal form, and the kernel accepts rays, independent heaps
//! and that rules are a theorem's game. This module makes the guesses that the kernel checks, and
//! recognises the rules that suit each of the fast engines.

pub(crate) mod allowance;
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

pub(crate) use bouton_kernel::shape::{
    Agreement, Examiner, Falls, Independent, Mover, Ray, heap_rules, take_and_break,
};
pub use bouton_kernel::shape::{Play, code};

use bouton_rules::Game;

pub fn examine(game: &Game) -> Examiner<'_> {
    Examiner { game, find_rays: rays::find_rays }
}
