//! What the solver tells its caller.

use bouton_rules::engine::{Basis, Finding};
use bouton_rules::{Move, Natural, Outcome, Position};

/// Who wins a position, how, and how that is known.
#[derive(Clone, Debug)]
pub struct Answer {
    #[doc(hidden)]
    pub position: Position,
    #[doc(hidden)]
    pub finding: Finding,
}

impl Answer {
    /// The position that was solved.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The result for the player to move.
    pub fn outcome(&self) -> Outcome {
        Outcome::from_lost(self.finding.lost)
    }

    /// Moves that leave the opponent a lost position. There are none if the position is lost,
    /// or won because the game is over.
    pub fn winning_moves(&self) -> &[Move] {
        &self.finding.moves
    }

    /// Whether [`winning_moves`](Self::winning_moves) is known to hold them all.
    pub fn lists_all_moves(&self) -> bool {
        self.finding.exhaustive
    }

    /// The Grundy value in normal play, if it exists and was computed.
    pub fn grundy(&self) -> Option<Natural> {
        self.value().filter(|_| !self.position.game.is_misere())
    }

    /// The misère Grundy value, which is 0 exactly in lost positions, if it was computed.
    pub fn misere_grundy(&self) -> Option<Natural> {
        self.value().filter(|_| self.position.game.is_misere())
    }

    fn value(&self) -> Option<Natural> {
        self.finding.value.clone().map(Natural)
    }

    /// How the answer is known.
    pub fn basis(&self) -> Basis {
        self.finding.basis
    }

    /// The digits that the automaton reads, if one gave the answer.
    pub fn digits(&self) -> Option<bouton_rules::Numeration> {
        self.finding.digits
    }

    /// The same in words, to follow "known by". The wording may change.
    pub fn method(&self) -> &str {
        &self.finding.method
    }
}
