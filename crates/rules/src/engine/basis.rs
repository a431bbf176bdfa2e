//! The kinds of ground that an answer can stand on.

/// How an answer is known. Every basis is exact; a guess is never an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// A known theorem about the game that the rules mean.
    Theorem,
    /// An automaton that was proved right for all heap sizes.
    Proof,
    /// A period that was proved to go on for ever.
    Period,
    /// An exhaustive search or table.
    Search,
}

impl Basis {
    /// `theorem`, `proof`, `period` or `search`.
    pub fn name(self) -> &'static str {
        match self {
            Basis::Theorem => "theorem",
            Basis::Proof => "proof",
            Basis::Period => "period",
            Basis::Search => "search",
        }
    }
}
