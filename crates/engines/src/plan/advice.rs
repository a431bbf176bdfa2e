//! The work that goes into advice, during play or with a refusal, while the user is waiting.

use super::Aside;
use super::effort::{EXTRA, QUICK};

impl Aside {
    /// For a refusal to point at.
    pub const SLOW_STATEMENT: Self = Self::new("look for a slow statement", EXTRA / 4);
    /// Without it the objection is vaguer, but still true.
    pub const OBJECTION: Self = Self::new("say why a move is illegal", EXTRA / 4);
    /// Every move waits for it, and a part of the moves will do.
    pub const SAMPLING: Self = Self::new("sample the moves", EXTRA / 20);
    /// A formula that is read off a period is passed on only if the prover takes it too.
    pub const PERIOD_FORMULA: Self = Self::new("prove the formula of a period", EXTRA);
    /// For all the moves that are weighed in a lost position.
    pub const WEIGHING: Self = Self::new("weigh a move", QUICK);
}
