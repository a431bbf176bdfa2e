//! From the rules alone to a proved formula.

// For one number of heaps, `attempts` gets an automaton from the prover, and `formula` has a formula
// fitted and proved. For any number, or every parameter, `theorem` fits first and proves after.
mod attempts;
mod columns;
mod digit_formula;
#[cfg(test)]
mod digit_tests;
mod discovery;
mod formula;
mod known;
mod pattern;
mod reading;
mod refutation;
mod slopes;
#[cfg(test)]
mod tests;
mod theorem;
#[cfg(test)]
mod theorem_tests;
mod walnut;

pub use discovery::Discovery;
pub use pattern::Pattern;
pub use reading::{Reading, Transition};
pub use slopes::Observation;
pub use theorem::Evidence;

use attempts::Attempts;
use bouton_engines::plan::{Discovering, DiscoveryFacts, Plan, Step};
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_engines::strip::Strip;
use bouton_finders::fit::{Family, Space};
use bouton_kernel::check_for_any_heaps;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::words::unknown_name;
use bouton_rules::{Error, Game, Limits, Result};
use theorem::Attempt;

/// A strip whose period starts later than this is too irregular for a short formula.
const MAX_PLAIN_START: u64 = 32;
/// Testing a formula on so many heaps takes about a tenth of a second.
const TESTED_HEAPS: u64 = 1 << 18;
/// A formula of more characters is harder to read than a period's table.
const MAX_READABLE: usize = 120;
/// Formulas spell out only periods that show by this heap.
const LAST_SPELT_OUT: u64 = 4096;
const INDEPENDENT: &str = "the heaps are independent, so a position is lost exactly when their \
    Grundy values have xor 0; ask about one heap for those values and their period";

/// "With this many heaps, or with any number, which positions are lost?"
///
/// States and tokens have their starting values, unless the given condition mentions them.
#[derive(Clone, Debug)]
pub struct Inquiry {
    family: Family,
    max: Option<u64>,
    periods: bool,
}

impl Inquiry {
    /// About all legal positions of so many heaps.
    pub fn new(game: &Game, heaps: usize) -> Result<Self> {
        game.ground(heaps)?;
        let family = Family { heaps: Some(heaps), ..Family::new(game) };
        Ok(Self { family, max: None, periods: true })
    }

    /// About every number of heaps from one up; where the rules name their heaps, about those.
    pub fn for_any_heaps(game: &Game) -> Result<Self> {
        let mut inquiry = Self::new(game, game.heap_count().unwrap_or(1))?;
        inquiry.family.heaps = game.heap_count();
        Ok(inquiry)
    }

    /// About every natural value of a `param`, or those that the given condition allows.
    pub fn for_every(mut self, param: &str) -> Result<Self> {
        let Family { game, params, .. } = &mut self.family;
        let names = Vec::from_iter(game.params().into_iter().map(|(name, _)| name));
        if !names.contains(&param) {
            return Err(unknown_name("parameter", param, names.into_iter()));
        }
        params.push(param.into());
        params.sort_by_key(|name| game.setup.rules.param(name));
        params.dedup();
        Ok(self)
    }

    /// Asks for the Grundy values, so that a formula is a claim `grundy == EXPR`. Bad input if the
    /// game has none.
    pub fn for_values(mut self) -> Result<Self> {
        self.family.game.with_nim_heap()?;
        self.family.values = true;
        Ok(self)
    }

    /// About only those positions that satisfy `condition`, an expression of the rule language.
    pub fn given(mut self, condition: &str) -> Result<Self> {
        let Family { game, heaps, given, .. } = &mut self.family;
        if heaps.is_none() {
            check_for_any_heaps(game, condition)?;
        }
        game.check_starts_are_kept(&game.claim(condition, heaps.unwrap_or(1))?.mentions)?;
        let both = given.as_ref().map(|earlier| format!("({earlier}) and ({condition})"));
        *given = both.or_else(|| Some(condition.into()));
        Ok(self)
    }

    /// With one heap and no given condition, looks for a period up to this heap.
    #[must_use]
    pub fn up_to(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Looks only for a [`Pattern`], even where a period would be found sooner.
    #[must_use]
    pub fn without_periods(self) -> Self {
        Self { periods: false, ..self }
    }

    /// Looks for a pattern or a period, and proves it. Finding none is not an error.
    ///
    /// It gives up after a small share of the work limit, so a higher limit makes it try harder.
    pub fn discover(&self, limits: &Limits) -> Result<Discovery> {
        let budget = Budget::new(limits);
        let found = self.within(&budget)?;
        Ok(Discovery { work_left: budget.work_left(), ..found })
    }

    fn within(&self, budget: &Budget) -> Result<Discovery> {
        let Family { game, heaps, given, params, values } = &self.family;
        let space = match heaps.filter(|_| params.is_empty()) {
            Some(heaps) if *values => {
                Some(Space::new(game, heaps, given.as_deref())?.for_values()?)
            }
            Some(heaps) => Some(Space::new(game, heaps, given.as_deref())?),
            None => None,
        };
        let facts = DiscoveryFacts {
            periods: self.periods,
            values: *values,
            is_general: space.is_none(),
            is_sum: self.family.is_sum_of_heaps(),
            splits: game.setup.rules.splits(),
        };
        let mut run = Run { inquiry: self, found: Discovery::default(), is_cut_short: false };
        let end = Plan::for_discovery(facts).run(budget, |step, share| {
            Ok(run.attempt(step, space.as_ref(), share)?.then_some(()))
        })?;
        space.iter().try_for_each(|space| run.compare_with_values(space))?;
        let refuted = run.test_conjecture(budget)?;
        run.prefer_period(budget)?;
        let mut found = run.found;
        found.obstacle = match end.map_err(|stops| stops.last()) {
            Ok(()) => found.obstacle,
            Err(reason) if run.is_cut_short => return Err(reason),
            Err(reason) if *heaps > Some(1) && !values && values_add_up(game) => {
                Some(reason.with_help(INDEPENDENT))
            }
            Err(reason) => Some(refuted.filter(|_| space.is_none()).unwrap_or(reason)),
        };
        Ok(found)
    }
}

/// The code of each step of the plan, and what they have found so far.
struct Run<'a> {
    inquiry: &'a Inquiry,
    found: Discovery,
    /// Whether the values of one heap were not computed as far as was asked.
    is_cut_short: bool,
}

impl Run<'_> {
    /// True if no further step is needed. `space` is there for one number of heaps and fixed
    /// parameters.
    fn attempt(
        &mut self,
        step: Step<Discovering>,
        space: Option<&Space>,
        budget: &Budget,
    ) -> Result<bool> {
        let (family, found) = (&self.inquiry.family, &mut self.found);
        let Family { game, given, .. } = family;
        match (step.method, space) {
            (Discovering::Theorem, _) => match theorem::attempt(family, step.effort, budget)? {
                Attempt::Proved(claim, proof) => found.proved = Some((claim, proof)),
                Attempt::Conjecture(claim, evidence, reason) => {
                    found.conjecture = Some((claim, *evidence));
                    return Err(reason);
                }
            },
            (Discovering::SingleHeap, _) => {
                let family = Family { heaps: Some(1), values: true, ..family.clone() };
                let single = Inquiry { family, ..*self.inquiry }.within(budget)?;
                let is_proved = found.single_heap.insert(single.into()).is_proved();
                found.conjecture.take_if(|_| is_proved);
                return Ok(is_proved);
            }
            (Discovering::Period, Some(space)) if given.is_none() && space.heaps == 1 => {
                return self.follow_sequence(space, budget);
            }
            (Discovering::Strip, Some(space)) if let Some(given) = given => {
                let Some(strip) = Strip::new(game, space.heaps, given)? else { return Ok(false) };
                self.follow_strip(strip, space, budget)?;
            }
            (Discovering::Pattern, Some(space)) => {
                let mut attempts = Attempts::new(space)?;
                let pattern = match found.is_proved() {
                    true => attempts.formula(true, budget),
                    false => attempts.pattern(budget),
                };
                found.conjecture = attempts.into_conjecture();
                found.pattern = Some(pattern?);
            }
            (Discovering::Shape, Some(space)) => {
                found.theorem = known::theorem(game, space.heaps, budget)?;
                if space.heaps == 2 && given.is_none() && game.setup.extras() == 0 {
                    found.observation = Observation::of(game, budget)?;
                }
                return Ok(false);
            }
            (Discovering::Slices, Some(space)) => {
                found.slices = attempts::slices(space, budget)?;
                return Ok(false);
            }
            (Discovering::Period | Discovering::Strip, _)
            | (Discovering::Pattern | Discovering::Shape | Discovering::Slices, None) => {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Where the values are asked for, their formula is left to the next step.
    fn follow_sequence(&mut self, space: &Space, budget: &Budget) -> Result<bool> {
        let Some(mut sequence) = Sequence::of(&space.game)? else { return Ok(false) };
        sequence
            .explore_within(self.inquiry.max, budget)
            .inspect_err(|_| self.is_cut_short = true)?;
        if sequence.period().is_none() && !space.wants_values() {
            self.found.pattern = attempts::in_passing(space, budget)?;
            // Whoever sets a last heap is after the values.
            if self.found.pattern.is_none() && self.inquiry.max.is_none() {
                let mut attempts = Attempts::new(space)?;
                self.found.pattern = within_limits(attempts.formula(false, budget))?;
                self.found.conjecture = attempts.into_conjecture();
            }
        }
        if sequence.period().is_none() && self.found.pattern.is_none() {
            self.found.theorem = known::theorem(&space.game, 1, budget)?;
        }
        self.found.sequence = Some(sequence);
        Ok(!space.wants_values())
    }

    /// Drops a conjecture that the solver refutes, and says why; or that no work is left to test.
    fn test_conjecture(&mut self, budget: &Budget) -> Result<Option<Error>> {
        let family = &self.inquiry.family;
        let Some((claim, evidence)) = self.found.conjecture.take() else { return Ok(None) };
        match within_limits(refutation::counterexample(family, &claim.expr, budget))? {
            Some(Some(wrong)) => {
                return Ok(Some(refutation::in_words(family, &claim.text, &wrong)));
            }
            Some(None) => self.found.conjecture = Some((claim, evidence)),
            None => {}
        }
        Ok(None)
    }

    /// The values of one heap reach much further than the table that a conjecture was fitted to.
    fn compare_with_values(&mut self, space: &Space) -> Result<()> {
        let Discovery { sequence: Some(sequence), conjecture, .. } = &mut self.found else {
            return Ok(());
        };
        let Some((claim, evidence)) = conjecture.as_mut() else { return Ok(()) };
        let claim = space.subject().claim_of(&claim.expr, 1)?.term;
        let (mut last, mut count) = (0, 0);
        for (heap, value) in sequence.values().take_while(|&(heap, _)| heap < TESTED_HEAPS) {
            if !space.agrees(&claim, &[heap], value) {
                *conjecture = None;
                return Ok(());
            }
            (last, count) = (heap, count + 1);
        }
        evidence.extend_to(last, count);
        Ok(())
    }

    /// Puts the proved period of one heap in the place of a long formula for the values.
    fn prefer_period(&mut self, budget: &Budget) -> Result<()> {
        let (Inquiry { family, periods, .. }, found) = (self.inquiry, &mut self.found);
        let is_single = family.heaps == Some(1);
        let spells_values = found.proved.is_some() || is_single && family.values;
        let is_long = found.formula().is_some_and(|formula| formula.len() > MAX_READABLE);
        if !(*periods && spells_values && is_long && family.is_sum_of_heaps()) {
            return Ok(());
        }
        if !is_single && let Some(mut sequence) = Sequence::of(&family.game)? {
            within_limits(sequence.explore_within(Some(LAST_SPELT_OUT), budget))?;
            if sequence.period().is_some() {
                let single = Discovery { sequence: Some(sequence), ..Discovery::default() };
                *found = Discovery { single_heap: Some(single.into()), ..Discovery::default() };
            }
        } else if found.sequence().is_some_and(|sequence| sequence.period().is_some()) {
            (found.proved, found.pattern) = (None, None);
        }
        Ok(())
    }

    fn follow_strip(&mut self, strip: Strip, space: &Space, budget: &Budget) -> Result<()> {
        let found = &mut self.found;
        match strip.period_within(budget) {
            Ok(period) => {
                if period.start() <= MAX_PLAIN_START {
                    found.pattern = attempts::in_passing(space, budget)?;
                }
                found.strip = Some((strip, period));
            }
            Err(error) if !error.is_limit() => return Err(error),
            Err(error) => {
                found.pattern = attempts::in_passing(space, budget)?;
                found.obstacle = found.pattern.is_none().then_some(error);
            }
        }
        Ok(())
    }
}
