//! The plan for the value of one heap, and the asides of sequences, quotients and strips.

use super::Role::{Estimate, Last, Trial};
use super::effort::EXTRA;
use super::{Aside, Method, Plan, Step};

/// Even without a work limit, a way that may lead nowhere has to give way to the next.
const MAX_TRIAL: u64 = 100_000_000_000;

/// For each trial of a strip on smaller heaps. A sweep that costs less needs none.
pub(crate) const STRIP_TRIAL: u64 = EXTRA;

/// What the search for the period of a sequence gets.
pub(crate) fn period_search(work_limit: u64) -> u64 {
    work_limit / 60
}

/// Ways to the value of a heap whose rules are no code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evaluating {
    FewInReach,
    Period,
    InOrder,
    FromHuge,
    AllInReach,
}

impl Method for Evaluating {
    fn name(self) -> &'static str {
        match self {
            Self::FewInReach => "see if few heaps are within reach",
            Self::Period => "period of the small heaps",
            Self::InOrder => "all heaps in order",
            Self::FromHuge => "heaps within reach of a huge one",
            Self::AllInReach => "all heaps within reach",
        }
    }
}

pub(crate) struct HeapFacts {
    /// Automata might prove a period sooner than the heap is reached.
    pub may_repeat: bool,
    /// No list of values reaches it.
    pub is_huge: bool,
    /// Heaps in order cost far less than their moves do.
    pub has_shortcut: bool,
    /// Heaps in order have compiled moves, and those within reach do not.
    pub is_compiled: bool,
    pub size: u64,
    pub work_left: u64,
    pub work_limit: u64,
}

impl Plan<Evaluating> {
    /// Nothing tells in advance whether few heaps are within reach, or all. So the ways are tried
    /// in order of cost, and each keeps what it has found.
    pub fn for_heap(facts: HeapFacts) -> Self {
        use Evaluating::*;
        let HeapFacts { may_repeat, is_huge, has_shortcut, is_compiled, .. } = facts;
        let share = |parts: u64| (period_search(facts.work_limit) / parts).clamp(1, MAX_TRIAL);
        let (in_order, is_raced) =
            (!is_huge && (has_shortcut || is_compiled), !is_huge && is_compiled);
        let one_by_one = !is_huge && !in_order;
        // No heap in order costs less than a hundred steps.
        let brief = if in_order { facts.size.saturating_mul(50) } else { u64::MAX };
        let brief = brief.min(30_000_000).min(facts.work_left / 3);
        let first = [
            (true, Step::new(FewInReach, Trial).within(brief)),
            (may_repeat, Step::new(Period, Trial).within(share(1))),
            (is_huge, Step::new(FromHuge, Last).within(share(3))),
        ];
        let race = [25, 5, 1].map(|parts| {
            let (long, short) = (Step::new(InOrder, Estimate), Step::new(FewInReach, Trial));
            let short = short.after_refusal(share(25));
            [long.within(share(parts)), short.within(share(3 * parts))].map(|it| (is_raced, it))
        });
        let last = [
            (in_order, Step::new(InOrder, Last)),
            (one_by_one, Step::new(FewInReach, Trial).within(share(1))),
            (one_by_one, Step::new(AllInReach, Last)),
        ];
        let steps = first.into_iter().chain(race.into_iter().flatten()).chain(last);
        Self::new("find the value of a heap", steps)
    }
}

impl Aside {
    pub const MOVES_OF_HEAPS: Self = Self::new("list the winning moves", EXTRA).or_one_part_in(2);
    pub const FORMULA_OF_VALUES: Self = Self::new("guess a formula from the values", EXTRA / 4);
    pub const STRIP_GROWTH: Self = Self::new("try a strip on smaller heaps", STRIP_TRIAL);

    /// `steps` are what the search for a period has left.
    pub fn proof_of_cycle(steps: u64) -> Self {
        Self::new("prove a cycle by automata", steps)
    }

    /// The check of the quotient needs some work too.
    pub fn guess_of_quotient(effort: u64) -> Self {
        Self::new("guess the quotient", effort).or_one_part_in(2)
    }
}
