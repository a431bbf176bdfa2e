//! The plans for one position.

use super::Role::{Attempt, Estimate, Last, Trial};
use super::effort::{EXTRA, FULL, SECOND, UTMOST, patience, scaled};
use super::{Aside, Method, Plan, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solving {
    Theorem,
    /// The same question about a simpler game with the same winner.
    Reduction,
    Sequence,
    /// The misère quotient of independent heaps.
    Quotient,
    Table,
    Strip,
    /// An automaton of Grundy values.
    Values,
    Automaton,
    /// A formula that is fitted, and proved for any number of heaps.
    General,
    /// The search, if `require` leaves hardly any of the cells of a table.
    SparseSearch,
    Search,
}

impl Method for Solving {
    fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Reduction => "reduced game",
            Self::Sequence => "values of single heaps",
            Self::Quotient => "misère quotient",
            Self::Table => "table",
            Self::Strip => "strip",
            Self::Values => "automaton of the values",
            Self::Automaton => "automaton",
            Self::General => "theorem for any number of heaps",
            Self::SparseSearch => "search of few positions",
            Self::Search => "search",
        }
    }
}

#[derive(Default)]
pub struct PositionFacts {
    /// So few stones that a search may end sooner than a pattern is found.
    pub is_small: bool,
    pub has_state: bool,
    /// If the rules have a `require`: the cells of a table up to the position.
    pub restricted_cells: u64,
    /// No automaton is known for it, so looking for one only delays.
    pub is_open_problem: bool,
    /// Misère play on several heaps, or on one that may split.
    pub is_misere_sum: bool,
    /// The same, or such heaps with an ending that may amount to misère play.
    pub last_move_may_lose: bool,
    /// The heaps split, or a Grundy value is needed: no automaton of the lost positions will do.
    pub needs_values: bool,
    /// The heaps split by a code. Without a period, such a game has no formula.
    pub is_octal: bool,
    /// An automaton of the values is proved already.
    pub knows_values: bool,
    pub heaps: usize,
    pub work_limit: u64,
}

/// With more heaps, learning an automaton takes longer than fitting a formula, and often fails.
pub(super) const FEW_HEAPS: usize = 4;

impl Aside {
    /// Where only the winner is asked for, which a search may find far sooner.
    pub const VALUE: Self = Self::new("find the value too", 2 * SECOND).or_one_part_in(2);
}

impl Plan<Solving> {
    pub fn for_position(facts: PositionFacts) -> Self {
        use Solving::*;
        let sought = !facts.is_open_problem;
        let fitted = sought && !facts.is_octal;
        // In normal play, the values of an octal game reach further than any search.
        let searched = !facts.is_octal || facts.is_misere_sum;
        // A table has room for every state, of which play may reach very few.
        let last_search = match facts.is_small && facts.has_state {
            true => UTMOST,
            false => (scaled(facts.work_limit) / 10).min(UTMOST),
        };
        let general = Step::new(General, Trial).within(2 * FULL);
        // A search in vain costs no more than the table that follows it.
        let sparse_share =
            facts.restricted_cells.saturating_mul(if facts.needs_values { 500 } else { 10 });
        let steps = [
            (true, Step::new(Theorem, Last)),
            (true, Step::new(Reduction, Last)),
            (facts.knows_values && !facts.is_small, Step::new(Values, Trial)),
            // A search also gives the misère value, but its cost soon explodes.
            (facts.is_misere_sum, Step::new(Sequence, Trial).within(EXTRA / 4)),
            (facts.is_misere_sum, Step::new(Quotient, Trial).within(SECOND)),
            (facts.is_misere_sum, Step::new(Sequence, Trial).within(FULL * 3 / 4)),
            (!facts.is_misere_sum, Step::new(Sequence, Estimate)),
            (
                facts.is_small && sparse_share > EXTRA / 4,
                Step::new(SparseSearch, Trial).within(sparse_share.min(UTMOST)),
            ),
            (true, Step::new(Table, Trial).within(FULL * 3 / 4)),
            (searched && facts.is_small, Step::new(Search, Trial).within(EXTRA)),
            (
                facts.last_move_may_lose,
                Step::new(Quotient, Attempt).within(2 * patience(facts.work_limit)),
            ),
            (facts.is_misere_sum, Step::new(Sequence, Estimate)),
            (true, Step::new(Strip, Estimate)),
            (true, Step::new(Values, Trial)),
            (fitted && facts.heaps > FEW_HEAPS, general),
            (sought, Step::new(Automaton, Attempt)),
            (fitted && facts.heaps <= FEW_HEAPS && facts.needs_values, general),
            (true, Step::new(Table, Estimate)),
            // Of too many positions, few may be within reach.
            (searched, Step::new(Search, Attempt).after_refusal(last_search)),
        ];
        Self::new("solve a position", steps)
    }

    /// For what a theorem leaves out: the other winning moves, or the value.
    pub fn for_extras() -> Self {
        let steps = [Solving::Reduction, Solving::Table];
        Self::new("complete the answer", steps.map(|it| (true, Step::new(it, Last).within(EXTRA))))
    }

    /// For the value of a position whose winner a quotient gave.
    pub fn for_misere_value() -> Self {
        // The search's estimate is a lower bound, about a hundred times too low.
        let step = Step { estimate: SECOND / 128, ..Step::new(Solving::Sequence, Last) };
        Self::new("find the value", [(true, step.within(SECOND))])
    }

    /// For each of many small positions, where no table suits the rules. `by_quotient`: only the
    /// winner is wanted, in misère play with splits.
    pub fn for_entry(by_quotient: bool) -> Self {
        use Solving::*;
        let steps = [
            (true, Step::new(Theorem, Last)),
            (by_quotient, Step::new(Quotient, Trial).within(EXTRA)),
            (true, Step::new(Sequence, Last)),
            (true, Step::new(Search, Last)),
        ];
        Self::new("fill in an entry", steps)
    }
}
