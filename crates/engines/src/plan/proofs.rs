//! The plans for what holds at all heap sizes.

use super::Role::{Attempt, Last, Trial};
use super::effort::{ALL, EXTRA, FULL, GLANCE, QUICK, SECOND, UTMOST, patience, scaled};
use super::positions::FEW_HEAPS;
use super::{Aside, Method, Plan, Step};

/// A proof may take this many times the effort of finding what to prove.
const PROOF_FACTOR: u64 = 4;

/// Most patterns are found sooner than the classes of a table are counted.
const BRIEF: u64 = QUICK / 6;

/// Ways to a proved set of lost positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seeking {
    Learn,
    /// The same, with the small heaps of a position fixed.
    LearnSlice,
    /// The same in other views: other digits, the highest first, gaps, quotients and remainders.
    /// A table says which are worth it.
    LearnInViews,
    /// Try hard in the likeliest of those.
    LearnInBestView,
    /// Fit a formula to a table, and prove it if that is quick.
    Fit,
    /// Prove the formula of the lines on which a table of two heaps has its lost positions.
    Lines,
    /// Prove the formula that the periods of independent heaps give.
    Periods,
    /// Try hard to prove the fitted formula.
    ProveFitted,
}

impl Method for Seeking {
    fn name(self) -> &'static str {
        match self {
            Self::Learn => "learn an automaton",
            Self::LearnSlice => "learn one with the small heaps fixed",
            Self::LearnInViews => "learn one in the views that a table suggests",
            Self::LearnInBestView => "learn one in the best view",
            Self::Fit => "fit a formula",
            Self::Lines => "formula from the lines in a table",
            Self::Periods => "formula from the heaps' periods",
            Self::ProveFitted => "prove the fitted formula",
        }
    }
}

impl Plan<Seeking> {
    /// Where the pattern itself is the answer. Each step that learns goes on from the one before.
    pub fn for_pattern(work_limit: u64) -> Self {
        use Seeking::*;
        let full = scaled(work_limit);
        let steps = [
            Step::new(Learn, Trial).guessing(BRIEF, PROOF_FACTOR),
            Step::new(Lines, Trial).within(FULL),
            views(),
            Step::new(Learn, Trial).guessing(QUICK, PROOF_FACTOR),
            Step::new(Fit, Trial).guessing(FULL / 2, ALL),
            Step::new(Periods, Trial).guessing(full, PROOF_FACTOR),
            best_view(full),
            Step::new(Learn, Attempt).guessing(full, PROOF_FACTOR),
            Step::new(ProveFitted, Attempt).guessing(full, PROOF_FACTOR),
        ];
        Self::new("find a pattern", steps.map(|step| (true, step)))
    }

    /// Where a pattern would only be an extra.
    pub fn for_pattern_in_passing() -> Self {
        let steps = [Step::new(Seeking::Learn, Attempt).guessing(QUICK, 2), views()];
        Self::new("find a pattern in passing", steps.map(|step| (true, step)))
    }

    /// Where only a formula would add to the values of one heap.
    pub fn for_formula(has_period: bool) -> Self {
        let fit = Step::new(Seeking::Fit, Trial).guessing(QUICK, ALL);
        let spell_out = Step::new(Seeking::Periods, Attempt).within(FULL);
        Self::new("find a formula", [(true, fit), (has_period, spell_out)])
    }

    /// Where a pattern is known, but its formula is long.
    pub fn for_shorter_formula(work_limit: u64) -> Self {
        let step = Step::new(Seeking::Periods, Trial).guessing(scaled(work_limit), PROOF_FACTOR);
        Self::new("shorten the formula", [(true, step)])
    }

    /// Where an automaton is to give the Grundy values of a position.
    pub fn for_values() -> Self {
        let step = Step::new(Seeking::Learn, Attempt).guessing(QUICK, PROOF_FACTOR);
        Self::new("find the automaton of the values", [(true, step), (true, views())])
    }

    /// Where a pattern is to answer a position or fill a table.
    pub fn for_answers(work_limit: u64, heaps: usize) -> Self {
        use Seeking::*;
        // Many heaps need large tables even where their pattern is simple.
        let effort = if heaps > FEW_HEAPS { scaled(work_limit) } else { patience(work_limit) };
        let effort = effort.min(UTMOST);
        let steps = [
            Step::new(Learn, Trial).guessing(BRIEF, PROOF_FACTOR),
            Step::new(Lines, Trial).within(FULL),
            views(),
            Step::new(Learn, Trial).guessing(QUICK, PROOF_FACTOR),
            Step::new(Periods, Trial).within(FULL),
            Step::new(LearnSlice, Attempt).guessing(effort, PROOF_FACTOR),
            best_view(effort),
            Step::new(Learn, Attempt).guessing(effort, PROOF_FACTOR),
        ];
        Self::new("find a pattern", steps.map(|step| (true, step)))
    }
}

/// Where the table suggests none, it costs no more than that table.
fn views() -> Step<Seeking> {
    Step::new(Seeking::LearnInViews, Trial).guessing(QUICK, 2 * PROOF_FACTOR)
}

fn best_view(effort: u64) -> Step<Seeking> {
    Step::new(Seeking::LearnInBestView, Trial).guessing(effort, PROOF_FACTOR + 1)
}

/// The kinds of thing that `discover` looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Discovering {
    Period,
    Strip,
    Pattern,
    /// One formula for any number of heaps or every parameter, or for heaps that split.
    Theorem,
    /// The values of one of any number of independent heaps.
    SingleHeap,
    /// Patterns of the positions with some small heaps.
    Slices,
    /// The lines in a table of two heaps, which prove nothing.
    Shape,
}

impl Method for Discovering {
    fn name(self) -> &'static str {
        match self {
            Self::Period => "period of one heap",
            Self::Strip => "period of a strip",
            Self::Pattern => "pattern",
            Self::Theorem => "fit a formula and prove it",
            Self::SingleHeap => "values of one heap",
            Self::Shape => "look at the shape of a table",
            Self::Slices => "patterns of slices",
        }
    }
}

pub struct DiscoveryFacts {
    /// A period will do.
    pub periods: bool,
    /// Grundy values are asked for.
    pub values: bool,
    /// It is about any number of heaps, or every parameter.
    pub is_general: bool,
    /// It is about all positions of independent heaps.
    pub is_sum: bool,
    pub splits: bool,
}

impl Plan<Discovering> {
    pub fn for_discovery(facts: DiscoveryFacts) -> Self {
        use Discovering::*;
        let DiscoveryFacts { periods, values, is_general, is_sum, splits } = facts;
        let (by_theorem, of_outcomes) = (is_general || splits && is_sum, !is_general && !values);
        let steps = [
            (periods && !is_general, Step::new(Period, Last)),
            (periods && of_outcomes, Step::new(Strip, Last)),
            (by_theorem, Step::new(Theorem, Attempt).guessing(2 * SECOND, ALL)),
            (is_general && is_sum, Step::new(SingleHeap, Trial)),
            (!by_theorem, Step::new(Pattern, Attempt)),
            (of_outcomes && !splits, Step::new(Slices, Trial).within(3 * SECOND)),
            (of_outcomes, Step::new(Shape, Trial).within(SECOND)),
        ];
        Self::new("discover", steps)
    }
}

/// Ways to decide a claim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deciding {
    Scan,
    /// The values of one heap that may split, and the Sprague–Grundy theorem.
    SingleHeaps,
    Induction,
    /// The same, with automata that read the highest digit first.
    HighestFirst,
}

impl Method for Deciding {
    fn name(self) -> &'static str {
        match self {
            Self::Scan => "check small positions",
            Self::SingleHeaps => "induction on one heap",
            Self::Induction => "induction by automata",
            Self::HighestFirst => "induction from the highest digit",
        }
    }
}

impl Plan<Deciding> {
    /// Either order of reading may be far the cheaper, so they take turns. `favours_top`: the
    /// statement orders many heaps, or reads large digits.
    pub fn for_claim(favours_top: bool) -> Self {
        use Deciding::*;
        let turns = match favours_top {
            true => [EXTRA / 4, SECOND, SECOND, 8 * FULL],
            false => [QUICK, EXTRA, 2 * FULL, FULL],
        };
        let steps = [
            (true, Step::new(Scan, Trial).guessing(GLANCE, ALL)),
            (true, Step::new(SingleHeaps, Attempt).within(FULL)),
            (true, Step::new(Induction, Trial).within(turns[0])),
            (true, Step::new(HighestFirst, Trial).within(turns[1])),
            (true, Step::new(Induction, Trial).within(turns[2])),
            (true, Step::new(HighestFirst, Trial).within(turns[3])),
            (true, Step::new(Induction, Attempt)),
            (true, Step::new(Scan, Trial).guessing(SECOND, ALL)),
        ];
        Self::new("decide a claim", steps)
    }
}

/// Ways to the outcomes that a claim leaves out or gets wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extending {
    /// The claim spares the learner its part, though cutting that out may complicate the rest.
    LearnRest,
    LearnAll,
    Scan,
    Strategy,
    OtherView,
}

impl Method for Extending {
    fn name(self) -> &'static str {
        match self {
            Self::LearnRest => "learn the positions outside the claim",
            Self::LearnAll => "learn all positions",
            Self::Scan => "check small positions",
            Self::OtherView => "start again in the view that a table suggests",
            Self::Strategy => "learn only what a strategy needs",
        }
    }
}

impl Plan<Extending> {
    /// `is_closed`: play never leaves the positions that the claim speaks of.
    pub fn for_rest_of_claim(is_closed: bool) -> Self {
        use Extending::*;
        let steps = [
            (!is_closed, Step::new(LearnRest, Trial).guessing(QUICK / 4, 2)),
            (!is_closed, Step::new(Strategy, Trial).within(EXTRA)),
            (!is_closed, Step::new(LearnRest, Attempt).guessing(QUICK, 2)),
            (true, Step::new(Scan, Trial).guessing(QUICK / 3, ALL)),
            (true, Step::new(LearnAll, Attempt).guessing(QUICK, 2)),
            (!is_closed, Step::new(Strategy, Attempt).guessing(SECOND, 2)),
            (!is_closed, Step::new(OtherView, Trial).within(FULL)),
            (!is_closed, Step::new(LearnRest, Attempt).guessing(SECOND, 2)),
            (true, Step::new(LearnAll, Attempt).guessing(FULL, ALL)),
        ];
        Self::new("settle what the claim does not", steps)
    }
}

/// The attempts on the side of a proof.
impl Aside {
    pub const PERIOD_OF_A_HEAP: Self = Self::new("see the period of one heap", EXTRA / 10);
    pub const TABLE_FOR_LINES: Self = Self::new("tabulate two heaps", EXTRA / 2);
    pub const EXAMPLES: Self = Self::new("tabulate examples", ALL).or_one_part_in(2);
    /// If it fails, all legal positions will do.
    pub const REACH_OF_PLAY: Self = Self::new("find what play reaches", SECOND).or_one_part_in(4);
    pub const CLAIM_BEYOND_SCOPE: Self = Self::new("try the claim beyond its scope", QUICK);
    pub const BEYOND_RETURN: Self = Self::new("learn where play never returns", 4 * QUICK);
    pub const SETTLING: Self = Self::new("settle the smallest positions", QUICK);
    pub const HEAP_FORMULA: Self = Self::new("fit and prove the values of one heap", FULL);
    pub const PLAIN_READING: Self =
        Self::new("read the pattern from the lowest digit", 2 * SECOND).or_one_part_in(2);
    pub const FURTHER_MOVES: Self = Self::new("list further moves", EXTRA);
    pub const TRUTH_FOR_EXPORT: Self = Self::new("find the true pattern", SECOND).or_one_part_in(2);

    pub fn small_positions(effort: u64) -> Self {
        Self::new("look at small positions", effort)
    }

    /// Tables of growing size, which have half of the work between them.
    pub fn sample(work_left: u64) -> Self {
        Self::new("tabulate a sample", work_left / 2)
    }

    /// `effort` is that for learning in the view.
    pub fn choice_of_view(effort: u64) -> Self {
        Self::new("choose a view", (effort / 4).clamp(QUICK, SECOND))
    }

    /// Beside a formula, they matter only to a picture.
    pub fn other_readings(has_formula: bool) -> Self {
        Self::new("read the pattern in another view", if has_formula { EXTRA / 20 } else { SECOND })
    }

    pub fn one_view(effort: u64) -> Self {
        Self::new("learn in one view", effort.saturating_mul(PROOF_FACTOR))
    }

    pub fn guessing(effort: u64) -> Self {
        Self::new("guess a pattern", effort)
    }

    /// The following ones are parts of guessing. `spent` is what that has taken so far.
    pub fn first_check(spent: u64) -> Self {
        Self::new("check a guess", (SECOND / 4).max(spent / 2))
    }

    /// Before the usual check, once the guessing has taken long.
    pub fn check_from_top(spent: u64) -> Option<Self> {
        (spent >= EXTRA).then(|| Self::new("check a guess from the highest digit", spent / 8))
    }

    /// If they take longer, the guess has passed.
    pub fn spot_checks(effort: u64) -> Self {
        Self::new("try a guess on random positions", effort / 2)
    }

    /// A wild guess takes far longer than one that is nearly right.
    pub fn reconsidering(spent: u64, work_left: u64) -> Self {
        let steps = (spent / 4).clamp(EXTRA / 20, 2 * EXTRA / 5);
        Self::new("reconsider a guess", steps.min(work_left / 8))
    }

    pub fn repairs(effort: u64) -> Self {
        Self::new("mend a pattern that breaks far out", effort / 2)
    }
}
