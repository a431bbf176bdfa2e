//! The checker behind every "Proved".
//!
//! Finders may guess in any way, since all they can do is hand over a *certificate*: a region, a
//! lost set, a ranking, a set of profiles. This crate turns the rules, the claim and the certificate
//! into formulas, and decides them. Only it can construct a [`Proved`]. Besides itself it trusts
//! `bouton-rules`, which says what a game and a claim mean.
//!
//! # In what order to read it
//!
//! 1. `argument.rs`. An [`Argument`] is a list of things that must never happen, and it becomes a
//!    [`Proved`] when none of them can.
//! 2. `induction/mod.rs`. The induction on the length of play, stated once. That play ends is said
//!    by [`Ranking`](bouton_rules::ground::Ranking).
//! 3. `proposition.rs` and `induction/fixed/`. What a claim says, and the induction for a fixed
//!    number of heaps.
//! 4. `induction/values/`. The same induction for the Grundy values of one heap.
//! 5. `induction/general/`. The same for any number of heaps and every value of a parameter. This is
//!    the longest part, since it reads the rules anew, over a summary of the heaps.
//! 6. [`logic`], which translates the terms of the rules into formulas.
//! 7. [`automata`], which decides formulas. Start with `formula.rs`, `compile.rs`, `product.rs` and
//!    `project.rs`. An export gives the same formulas to another prover, and so spares this part.
//! 8. [`shape`], which accepts that heaps are independent and that rules are another game's; then
//!    [`period`] and [`quotient`], which build on that.
//! 9. [`comparison`], which shows that one game is another in disguise.
//! 10. [`assertion`], which decides claims that use `lost` and `grundy` by what is proved already.

mod argument;
pub mod assertion;
pub mod automata;
pub mod comparison;
pub mod induction;
pub mod logic;
pub mod period;
mod proposition;
pub mod quotient;
pub mod shape;
#[cfg(test)]
mod testing;

pub(crate) use argument::Duty;
pub use argument::{Argument, Breach, Proved, Purpose};
pub use proposition::{Proposition, Reach, Scope, check_for_any_heaps, without_letters};
