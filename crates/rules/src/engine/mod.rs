//! What the solver asks of an engine.

mod basis;

pub use basis::Basis;

use crate::budget::Budget;
use crate::number::Int;
use crate::{Move, Position, Result};

/// One exact way of solving positions. Each is made for one game, and keeps what it has learnt.
pub trait Engine: Send {
    /// `Ok(None)` if the engine does not apply. A limit error, ideally from an estimate, lets the
    /// solver try the next engine; any other error is final.
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>>;

    /// The memory kept between questions.
    fn bytes_held(&self) -> u64;
}

pub struct Question<'a> {
    /// Legal, and no ending holds in it. Its tokens and state need not be the starting ones.
    pub position: &'a Position,
    /// How many moves to list at most; may be 0.
    pub max_moves: usize,
    /// For a part of a sum: the position has a Grundy value, which must be given, and the moves
    /// wanted are those to a position of this value. An engine without values does not apply.
    pub target: Option<Int>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub lost: bool,
    /// Different moves to lost positions (or to the target): all, or `max_moves` of them.
    pub moves: Vec<Move>,
    /// Whether `moves` is known to be complete unless it reaches `max_moves`. If not, a won
    /// position that has a move must still list one.
    pub exhaustive: bool,
    /// The Grundy value, or in misère play the misère value, if it exists and came cheaply.
    pub value: Option<Int>,
    pub basis: Basis,
    /// How it is known, to follow "known by": "a period of 12 from heap 71 on".
    pub method: String,
    /// For a position whose value is the xor of its heaps' values: those values.
    pub heap_values: Option<Vec<Int>>,
    /// Where a proof has shown that lost means `xor(heap + shift) == 0`: each heap's shift.
    pub shadow: Option<Vec<Int>>,
    /// Paragraphs in which an engine gives its own reasons for the answer and the first move.
    pub reasons: Vec<String>,
    /// What the automaton of a proof reads.
    pub digits: Option<crate::Numeration>,
}

impl Finding {
    pub fn new(lost: bool, moves: Vec<Move>, basis: Basis, method: impl Into<String>) -> Self {
        Self {
            lost,
            moves,
            exhaustive: true,
            value: None,
            basis,
            method: method.into(),
            heap_values: None,
            shadow: None,
            reasons: vec![],
            digits: None,
        }
    }
}
