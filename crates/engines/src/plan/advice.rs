//! The work that goes into advice during play, while the player is waiting.

use super::Aside;
use super::effort::{EXTRA, QUICK};

impl Aside {
    /// Without it the objection is vaguer, but still true.
    pub const OBJECTION: Self = Self::new("say why a move is illegal", EXTRA / 4);
    /// For all the moves that are weighed in a lost position.
    pub const WEIGHING: Self = Self::new("weigh a move", QUICK);
}
