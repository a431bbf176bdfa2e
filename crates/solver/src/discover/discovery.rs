//! The result of an inquiry.

use super::theorem::{Claim, Evidence};
use super::{Observation, Pattern};
use bouton_engines::sequence::Sequence;
use bouton_engines::strip::{Period, Strip};
use bouton_finders::proof::{Proof, Verdict};
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Error, Limits, Result};

/// What an [`Inquiry`](super::Inquiry) found.
#[derive(Default)]
pub struct Discovery {
    pub(super) pattern: Option<Pattern>,
    pub(super) sequence: Option<Sequence>,
    pub(super) strip: Option<(Strip, Period)>,
    pub(super) obstacle: Option<Error>,
    pub(super) conjecture: Option<(Claim, Evidence)>,
    pub(super) slices: Vec<Pattern>,
    pub(super) observation: Option<Observation>,
    pub(super) theorem: Option<String>,
    /// A claim that is proved otherwise than by a pattern.
    pub(super) proved: Option<(Claim, Proof)>,
    #[doc(hidden)]
    pub single_heap: Option<Box<Discovery>>,
    /// What the search has left of the caller's limit.
    #[doc(hidden)]
    pub work_left: u64,
}

impl Discovery {
    /// Whether it has a formula, a pattern or a period that holds for heaps of every size.
    pub fn is_proved(&self) -> bool {
        let periodic = self.sequence().is_some_and(|sequence| sequence.period().is_some());
        let adds_up = self.single_heap().is_some_and(Self::is_proved);
        self.pattern.is_some()
            || self.proved.is_some()
            || self.strip.is_some()
            || periodic
            || adds_up
    }

    /// A proved claim, as a [`Statement`](bouton_finders::proof::Statement) takes it: an expression that
    /// holds exactly in the lost positions, or `grundy == EXPR`.
    pub fn formula(&self) -> Option<&str> {
        let proved = self.proved.as_ref().map(|(claim, _)| &*claim.text);
        proved.or_else(|| self.pattern()?.formula())
    }

    /// The formula, or else the conjecture, as a tree.
    #[doc(hidden)]
    pub fn claim(&self) -> Option<&Expr> {
        let proved = self.proved.as_ref().map(|(claim, _)| &claim.expr);
        let guess = self.conjecture.as_ref().map(|(claim, _)| &claim.expr);
        proved.or_else(|| self.pattern()?.claim.as_ref()).or(guess)
    }

    /// For any number of heaps, every parameter, or heaps that split: the proof of the formula.
    pub fn proof(&self) -> Option<&Proof> {
        self.proved.as_ref().map(|(_, proof)| proof)
    }

    /// For any number of independent heaps, where no formula is proved: the Grundy values of one.
    /// The value of a position is their xor, and it is lost exactly when that is 0.
    pub fn single_heap(&self) -> Option<&Self> {
        self.single_heap.as_deref()
    }

    /// The rules and what is proved, for the prover MONA. Nothing if that is only a period.
    pub fn to_mona(&self, limits: &Limits) -> Result<Option<String>> {
        match (self.proof(), self.pattern(), self.single_heap()) {
            (Some(proof), ..) => Verdict::Proved(proof.clone()).to_mona(limits).map(Some),
            (_, Some(pattern), _) => pattern.to_mona(limits).map(Some),
            (.., Some(single)) => single.to_mona(limits),
            (None, None, None) => Ok(None),
        }
    }

    /// The same as a file for Lean 4. Refused, as beyond a limit, where there is no certificate.
    pub fn to_lean(&self, limits: &Limits) -> Result<String> {
        match (self.proof(), self.pattern(), self.single_heap()) {
            (Some(proof), ..) => Verdict::Proved(proof.clone()).to_lean(limits),
            (_, Some(pattern), _) => pattern.to_lean(limits),
            (.., Some(single)) => single.to_lean(limits),
            (None, None, None) => Err(Error::not_applicable("no automaton is proved")),
        }
    }

    /// The proved lost positions of one number of heaps. Where values were asked for, they are
    /// those of the game with a Nim heap beside it, whose size is called `grundy`.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.pattern.as_ref()
    }

    /// For one heap: its Grundy values as far as they were explored, with any period.
    pub fn sequence(&self) -> Option<&Sequence> {
        self.sequence.as_ref()
    }

    /// Where the given condition fixes all heaps but two: the proved period of those.
    pub fn strip(&self) -> Option<(&Strip, &Period)> {
        self.strip.as_ref().map(|(strip, period)| (strip, period))
    }

    /// Where nothing is proved and there is no sequence: what was tried, or what stood in the way.
    pub fn obstacle(&self) -> Option<&Error> {
        self.obstacle.as_ref()
    }

    /// Where no formula is proved: one that fits some thousand small positions, and that the solver
    /// did not refute on larger ones. Only a guess.
    pub fn conjecture(&self) -> Option<&str> {
        self.conjecture.as_ref().map(|(claim, _)| &*claim.text)
    }

    /// What the conjecture was tested on, and where it is proved.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.conjecture.as_ref().map(|(_, evidence)| evidence)
    }

    /// Where nothing is proved about two heaps: the lines or the sector that a table shows.
    pub fn observation(&self) -> Option<&Observation> {
        self.observation.as_ref()
    }

    /// Where nothing is proved: a published theorem about the game, in words that may change.
    pub fn known_theorem(&self) -> Option<&str> {
        self.theorem.as_deref()
    }

    /// Where nothing is proved of the whole: proved patterns for positions with small heaps.
    pub fn slices(&self) -> &[Pattern] {
        &self.slices
    }
}

impl std::fmt::Debug for Discovery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Discovery")
            .field("pattern", &self.pattern)
            .field("formula", &self.formula())
            .field("conjecture", &self.conjecture())
            .field("obstacle", &self.obstacle)
            .field("slices", &self.slices)
            .finish_non_exhaustive()
    }
}
