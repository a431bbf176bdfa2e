//! The plans for one position.

use super::Role::{Attempt, Estimate, Last, Rival, Trial};
use super::effort::{ALL, EXTRA, FULL, QUICK, SECOND, UTMOST, patience, scaled};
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
    /// A formula that is fitted for small parameters, and proved for all.
    Formula,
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
            Self::Formula => "formula for every large parameter",
            Self::SparseSearch => "search of few positions",
            Self::Search => "search",
        }
    }
}

#[derive(Default)]
pub struct PositionFacts {
    /// So few stones that a search may end sooner than a pattern is found.
    pub is_small: bool,
    /// No list of values reaches some heap.
    pub is_vast: bool,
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
    pub are_independent: bool,
    pub splits: bool,
    /// The largest parameter for which a formula might be found, or 0; and whether one was.
    pub largest_param: u64,
    pub knows_formula: bool,
    /// The method that answered the last question, and the steps that all have taken so far.
    pub favourite: Option<(Solving, u64)>,
    /// Values are to be saved or resumed, so no other way to them will do.
    pub has_checkpoint: bool,
    pub heaps: usize,
    pub work_limit: u64,
}

/// With more heaps, learning an automaton takes longer than fitting a formula, and often fails.
pub(super) const FEW_HEAPS: usize = 4;
/// With more, even the automata of the rules seldom fit.
const MANY_HEAPS: usize = 8;

/// No cost can be foretold well, so the methods take turns, with these shares or parts of them.
/// Tables and strips start only what they expect to finish, and most others keep what they found.
const ROUNDS: [u64; 4] = [SECOND / 64, SECOND / 16, SECOND / 4, SECOND];
/// A larger parameter puts the values of single heaps out of quick reach.
const HUGE_PARAM: u64 = 10_000_000;
/// With more heaps, even setting out the moves for a search takes long.
const SEARCHED_HEAPS: usize = 64;

impl Aside {
    /// A search that may take longer is estimated after this much. The estimate can be too high, so
    /// a higher work limit puts it off.
    pub fn short_search(work_limit: u64) -> Self {
        Self::new("search", QUICK.max(work_limit / 1000)).or_one_part_in(4)
    }

    pub const SMALLER_SEARCHES: Self =
        Self::new("estimate the search from smaller ones", QUICK / 2);

    /// Where only the winner is asked for, which a search may find far sooner.
    pub fn value(is_small: bool) -> Self {
        Self::new("find the value too", if is_small { 2 * SECOND } else { EXTRA }).or_one_part_in(2)
    }
}

impl Plan<Solving> {
    /// Comes first, and needs none of the facts. They take a study of the rules, which each row of
    /// a file may set anew.
    pub fn for_known_game() -> Self {
        let steps = [Solving::Theorem, Solving::Reduction];
        Self::new("apply what is known", steps.map(|it| (true, Step::new(it, Last))))
    }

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
        let trial = |method, share| Step::new(method, Trial).within(share);
        let formula = trial(Formula, SECOND);
        // Independent heaps are owed their values, so the methods that give those have a start.
        let by_values = facts.are_independent && !facts.is_misere_sum;
        let is_saved = by_values && facts.has_checkpoint;
        let (favourite, spent) = facts.favourite.unwrap_or((Theorem, 0));
        let keeps_favourite = match favourite {
            Table => !facts.is_small || !facts.are_independent,
            Strip | Automaton | Search => !facts.is_small,
            _ => false,
        };
        let first = [
            (facts.knows_values && !facts.is_small, Step::new(Values, Trial)),
            (facts.knows_formula && !facts.is_small, formula),
            // In a file of positions, it is likely to have the next one's answer at hand.
            (keeps_favourite, trial(favourite, spent.saturating_mul(8).clamp(ROUNDS[0], FULL))),
            // A search also gives the misère value, but its cost soon explodes.
            (facts.is_misere_sum, trial(Sequence, EXTRA / 4)),
            (
                !by_values && facts.is_small && sparse_share > EXTRA / 4,
                trial(SparseSearch, sparse_share.min(UTMOST)),
            ),
        ];
        let has_rivals = by_values && !is_saved && !facts.splits;
        let for_values = ROUNDS.into_iter().flat_map(|share| {
            [
                (has_rivals && (share <= ROUNDS[1] || !facts.is_vast), trial(Sequence, 2 * share)),
                (has_rivals && share == ROUNDS[0] && facts.largest_param > HUGE_PARAM, formula),
                (has_rivals && share < SECOND, trial(Values, share / 2)),
            ]
        });
        let is_few = facts.heaps <= SEARCHED_HEAPS || facts.is_small;
        let may_search = sought && is_few && !(facts.are_independent && facts.splits);
        let may_learn = sought && facts.heaps <= FEW_HEAPS && !facts.splits;
        let may_learn = may_learn && !(by_values && facts.needs_values);
        let may_strip = sought && !facts.splits && !facts.are_independent;
        let learner = if facts.needs_values { Values } else { Automaton };
        let rounds = ROUNDS.into_iter().filter(|_| !is_saved).flat_map(|share| {
            [
                (facts.is_misere_sum, trial(Quotient, share)),
                (!facts.splits, trial(Table, share)),
                (may_strip && !facts.is_small, trial(Strip, share / 3)),
                (may_search && !facts.is_small, trial(Search, share / 6)),
                (may_learn, trial(learner, (share / 2).min(SECOND / 3))),
                (may_search && facts.is_small, trial(Search, (share * 2 / 3).min(SECOND / 6))),
                (may_strip && facts.is_small, trial(Strip, share / 3)),
                (!by_values && share == ROUNDS[1] && facts.largest_param > HUGE_PARAM, formula),
            ]
        });
        let long_table = |estimate| {
            let table = Step::new(Table, Trial).expecting(estimate);
            [(true, table), (searched, Step::new(Search, Rival).within(estimate / 3))]
        };
        let automaton_share =
            if facts.heaps > MANY_HEAPS { patience(facts.work_limit) } else { ALL };
        // A list of values may fit the limits and yet take minutes, where a formula takes a moment.
        let may_be_long = by_values && fitted && !is_saved && !facts.is_vast;
        let long = [
            (may_be_long, Step::new(Sequence, Trial).expecting(FULL)),
            (may_be_long, Step::new(Values, Rival).within(FULL / 3)),
            (facts.is_misere_sum, trial(Sequence, FULL * 3 / 4)),
            (!facts.is_misere_sum, Step::new(Sequence, Estimate)),
            (true, trial(Table, FULL * 3 / 4)),
            (
                facts.last_move_may_lose,
                Step::new(Quotient, Attempt).within(2 * patience(facts.work_limit)),
            ),
            (facts.is_misere_sum, Step::new(Sequence, Estimate)),
            (true, Step::new(Strip, Estimate)),
            (true, Step::new(Values, Trial)),
            (facts.largest_param > 0, formula),
            (fitted && facts.heaps > FEW_HEAPS, general),
            (sought, Step::new(Automaton, Attempt).within(automaton_share)),
            (fitted && facts.heaps <= FEW_HEAPS && facts.needs_values, general),
        ];
        let last = [
            (true, Step::new(Table, Estimate)),
            // Of too many positions, few may be within reach.
            (searched, Step::new(Search, Attempt).after_refusal(last_search)),
        ];
        let steps = (first.into_iter().chain(for_values).chain(rounds).chain(long))
            .chain([FULL, 4 * FULL, 16 * FULL].into_iter().filter(|_| sought).flat_map(long_table))
            .chain(last);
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
