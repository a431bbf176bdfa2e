//! The code of each step of the planner's search for a pattern.

use super::formula;
use super::pattern::Pattern;
use super::theorem::{Claim, Evidence};
use bouton_engines::plan::effort::{QUICK, SECOND};
use bouton_engines::plan::{Plan, Seeking, Step};
use bouton_engines::sequence::{nim_on_values, xor_of_values};
use bouton_finders::fit::{Fitted, Space};
use bouton_finders::lists::lists;
use bouton_finders::proof::{Seeker, Solution};
use bouton_kernel::Scope;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::error::Stop;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Error, ErrorKind, Game, Result, Shortage};

/// Slices fix heaps at sizes below this.
const SLICE_SIZES: u64 = 4;
const MAX_SLICES: usize = 4;
/// No proof takes more heaps, however small most of them are.
const MAX_SLICED_HEAPS: usize = 64;

pub(super) struct Attempts<'a> {
    space: &'a Space,
    seeker: Seeker,
    /// A formula that fits a table, and is neither proved nor refuted.
    conjecture: Option<Fitted<Solution>>,
    /// The length of the formula to improve on.
    known: Option<usize>,
}

impl<'a> Attempts<'a> {
    pub fn new(space: &'a Space) -> Result<Self> {
        let scope = Scope::narrowed(space.subject(), space.heaps, space.given.as_deref())?;
        Ok(Self { space, seeker: Seeker::new(scope), conjecture: None, known: None })
    }

    /// A proved pattern, with the shortest formula found.
    pub fn pattern(&mut self, budget: &Budget) -> Result<Pattern> {
        let pattern = self.follow(Plan::for_pattern(budget.work_limit()), SECOND * 3 / 2, budget);
        let pattern = pattern.map_err(|error| match error.stop() {
            // The shares of this plan grow with the limit, unlike those of the others.
            Some(Stop::Share) => error.short_of(Shortage::Work(None)),
            _ => error,
        })?;
        (self.conjecture, self.known) = (None, pattern.formula().map(str::len));
        let shorter = self.follow(Plan::for_shorter_formula(budget.work_limit()), 0, budget);
        Ok(within_limits(shorter)?.unwrap_or(pattern))
    }

    /// A brief try at a formula for one heap, where only that would add to its values.
    pub fn formula(&mut self, has_period: bool, budget: &Budget) -> Result<Pattern> {
        self.follow(Plan::for_formula(has_period), 0, budget)
    }

    pub fn into_conjecture(self) -> Option<(Claim, Evidence)> {
        let tested = self.conjecture.filter(|it| it.tested.positions >= super::theorem::MIN_TESTED);
        tested.map(|it| (Claim::new(it.claim), Evidence::of_tables(it.tested)))
    }

    /// `wording` is the work for finding the formula of a bare automaton.
    fn follow(&mut self, plan: Plan<Seeking>, wording: u64, budget: &Budget) -> Result<Pattern> {
        let end = plan.run(budget, |step, share| {
            self.attempt(step, share).map_err(|error| match error.stop() {
                Some(_) if share.work_left() == 0 && share.is_share() => {
                    Error::stopped(Stop::Share, "the proof outgrew its share of the work")
                }
                _ => error,
            })
        })?;
        match end.map_err(|stops| stops.last())? {
            (solution, None) => Pattern::of(self.space, solution, wording, budget),
            (solution, formula) => Pattern::new(self.space, solution, formula, budget),
        }
    }

    fn attempt(&mut self, step: Step<Seeking>, budget: &Budget) -> Result<Option<Proved>> {
        let (game, heaps) = (self.space.subject(), self.space.heaps);
        match step.method {
            Seeking::Lines if self.space.given.is_some() => Ok(None),
            Seeking::Fit => Ok(match formula::of_table(self.space, step.effort, budget)? {
                Some(Fitted { claim, proof: Some(solution), .. }) => Some((solution, Some(claim))),
                guess => {
                    self.conjecture = guess;
                    None
                }
            }),
            Seeking::Periods => {
                let claim = match self.space.wants_values() {
                    true => {
                        xor_of_values(&self.space.game, heaps, budget).map(Game::claim_of_value)
                    }
                    false => nim_on_values(game, heaps, budget),
                };
                let is_short = |it: &Expr| self.known.is_none_or(|n| 2 * it.to_string().len() < n);
                self.prove(claim.filter(is_short), budget)
            }
            Seeking::ProveFitted => {
                let proved =
                    self.prove(self.conjecture.as_ref().map(|it| it.claim.clone()), budget)?;
                self.conjecture = None;
                Ok(proved)
            }
            _ => Ok(self.seeker.attempt(step, budget)?.map(|solution| (solution, None))),
        }
    }

    /// Nothing means that there is no formula, or that it is false.
    fn prove(&self, claim: Option<Expr>, budget: &Budget) -> Result<Option<Proved>> {
        let Some(claim) = claim else { return Ok(None) };
        Ok(formula::confirm(self.space, &claim, budget)?.ok().map(|it| (it, Some(claim))))
    }
}

/// With the claim that it was proved from, if any.
type Proved = (Solution, Option<Expr>);

/// A brief try, for where a pattern would only be an extra.
pub(super) fn in_passing(space: &Space, budget: &Budget) -> Result<Option<Pattern>> {
    within_limits(Attempts::new(space)?.follow(Plan::for_pattern_in_passing(), QUICK, budget))
}

/// Regular parts of a game that is not: those with one heap small, or failing that two, and so on.
pub(super) fn slices(space: &Space, budget: &Budget) -> Result<Vec<Pattern>> {
    let free: Vec<usize> = (0..space.heaps).filter(|&heap| space.fixed[heap].is_none()).collect();
    let mut found = Vec::new();
    for count in (1..free.len().saturating_sub(1)).filter(|_| space.heaps <= MAX_SLICED_HEAPS) {
        let ends = [&free[..count], &free[free.len() - count..]];
        for heaps in ends.into_iter().take(if space.game.is_interchangeable() { 1 } else { 2 }) {
            let series = series(space, heaps, budget)?;
            if series.len() > found.len() {
                found = series;
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    Ok(found)
}

/// Slices with ever larger sizes of these heaps, up to the first that has no pattern.
fn series(space: &Space, heaps: &[usize], budget: &Budget) -> Result<Vec<Pattern>> {
    let mut found = Vec::new();
    for sizes in ascending_sizes(heaps.len()) {
        if found.len() == MAX_SLICES || budget.work_left() == 0 {
            break;
        }
        let given = slice_condition(space, heaps, &sizes);
        let slice = Space::new(&space.game, space.heaps, Some(&given));
        match slice.and_then(|slice| in_passing(&slice, budget)) {
            Ok(Some(pattern)) => found.push(pattern),
            Ok(None) => break,
            // The rules allow no such position, or the given condition has no room for more.
            Err(error) if error.kind() == ErrorKind::BadInput => {}
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

/// Sorted lists of small sizes, by their largest. With many heaps, only the last three vary.
fn ascending_sizes(count: usize) -> Vec<Vec<u64>> {
    let mut all = lists(count, &|earlier| match earlier.len() + 3 < count {
        true => vec![0],
        false => (earlier.last().copied().unwrap_or(0)..SLICE_SIZES).collect(),
    });
    all.sort_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
    all
}

fn slice_condition(space: &Space, heaps: &[usize], sizes: &[u64]) -> String {
    let earlier = space.given.iter().map(|given| format!("({given})"));
    let fixed = heaps.iter().zip(sizes).map(|(&heap, n)| format!("{} == {n}", space.names[heap]));
    // Smaller heaps elsewhere belong to an earlier slice, and would only lengthen the formula.
    let least = (space.symmetric && sizes[0] > 0).then(|| format!("min(heaps) >= {}", sizes[0]));
    earlier.chain(fixed).chain(least).collect::<Vec<_>>().join(" and ")
}
