//! The plan for a table.

use super::Role::{Attempt, Estimate, Trial};
use super::effort::{FULL, SECOND};
use super::{Method, Plan, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tabulating {
    /// Only for a total: count the sizes of one heap by their values.
    Values,
    /// The same in misère play, by their elements.
    Quotient,
    Sequence,
    Sieve,
    Table,
    Automaton,
    OneByOne,
}

impl Method for Tabulating {
    fn name(self) -> &'static str {
        match self {
            Self::Values => "count the heaps of each value",
            Self::Quotient => "count the heaps of each element of a quotient",
            Self::Sequence => "values of a single heap",
            Self::Sieve => "line sieve",
            Self::Table => "table",
            Self::Automaton => "automaton",
            Self::OneByOne => "one position at a time",
        }
    }
}

pub struct TableFacts {
    /// One number is wanted, and no rows.
    pub is_total: bool,
    /// There is one heap, and its values form a sequence.
    pub may_be_sequence: bool,
    /// A condition picks some of the positions.
    pub is_part: bool,
    /// Values are wanted, and not only outcomes.
    pub has_values: bool,
    pub last_move_may_lose: bool,
    pub splits: bool,
    /// A theorem answers each position, and a table would cover far more positions than it lists.
    pub prefers_theorem: bool,
    /// No automaton is known for it, so looking for one only delays.
    pub is_open_problem: bool,
}

impl Plan<Tabulating> {
    pub fn for_table(facts: TableFacts) -> Self {
        use Tabulating::*;
        // Listing a whole table takes about as long as filling it, so only less is worth a shortcut.
        let is_short = facts.is_total || facts.is_part;
        let (tables, pattern) =
            (!facts.prefers_theorem, !facts.has_values && !facts.is_open_problem);
        let brief = FULL * 3 / 4;
        let by_quotient = facts.is_total && facts.last_move_may_lose;
        let steps = [
            (facts.is_total, Step::new(Values, Trial).within(SECOND / 2)),
            // Without splits, a table or an automaton is usually the quicker.
            (by_quotient && facts.splits, Step::new(Quotient, Trial).within(SECOND)),
            (is_short, Step::new(Sequence, Trial).within(SECOND / 2)),
            // Where the values of one heap go on, a table that may be dropped gets far less.
            (is_short && facts.may_be_sequence, Step::new(Table, Trial).within(SECOND / 4)),
            (is_short && facts.may_be_sequence, Step::new(Sequence, Trial).within(FULL)),
            (is_short && tables, Step::new(Sieve, Trial).expecting(brief)),
            (is_short && tables, Step::new(Table, Trial).expecting(brief)),
            (is_short, Step::new(OneByOne, Trial).within(SECOND / 2)),
            (is_short && pattern, Step::new(Automaton, Trial).within(brief)),
            (facts.is_total, Step::new(Values, Estimate)),
            (true, Step::new(Sequence, Estimate).after_refusal(0)),
            (tables, Step::new(Sieve, Estimate).after_refusal(0)),
            (tables, Step::new(Table, Estimate).after_refusal(0)),
            (!facts.is_part, Step::new(OneByOne, Attempt).after_refusal(0)),
            (is_short && pattern, Step::new(Automaton, Attempt)),
            (!is_short && pattern, Step::new(Automaton, Attempt).within(brief)),
            (by_quotient, Step::new(Quotient, Trial).within(brief)),
            (facts.is_part, Step::new(OneByOne, Attempt)),
        ];
        Self::new(if facts.is_total { "add up a table" } else { "list a table" }, steps)
    }
}
