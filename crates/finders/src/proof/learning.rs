//! From examples and counterexamples to the set of lost positions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::guesser::{Coded, Examples, Guesser, SplitSet};
use super::judge::{Guess, Judge};
use super::outcomes::Outcomes;
use super::region::{Partial, Region, Truth};
use super::rule_automata::{Lookahead, as_formula};
use super::window::{Shift, Window};
use bouton_engines::plan::Aside;
use bouton_kernel::automata::{Automaton, Formula, Order};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, approximate};

/// How often reconsidering may fail to reduce the number of changes.
const MAX_SETBACKS: usize = 2;

/// A mistake is reached by larger examples if that takes no more positions than this.
const NEAR_POSITIONS: f64 = 3e5;

/// The largest side of the window of examples around a far mistake.
const MAX_WINDOW: u64 = 128;

/// So many heaps have few enough orders for any pattern in their gaps to be put in the heaps.
const FEW_GAPS: usize = 3;

/// A search for the lost positions of a region. When its effort runs out, it can be taken up again.
pub(super) struct Learning {
    pub region: Region,
    /// The lost ones among the positions that were asked about, if those are taken as given.
    assumed: Option<Automaton>,
    guesser: Guesser,
    /// The steps of all earlier runs.
    spent: u64,
}

/// Hears what a failed proof did settle, and says whether that is enough.
type Enough<'a> = &'a mut dyn FnMut(&Partial) -> Result<bool>;

/// The result of checking a guess: the end of the search, or a mistake.
type Checked = ControlFlow<Option<Truth>, Vec<Int>>;

/// The lost positions of a region.
pub(super) fn lost_within(
    region: Region,
    outcomes: &mut Outcomes,
    effort: u64,
    budget: &Budget,
) -> Result<Automaton> {
    let truth = Learning::new(region, false, None, budget)?.truth(outcomes, effort, budget)?;
    truth.automaton(&truth.lost, budget)
}

impl Learning {
    /// With `in_gaps`, the learner reads the large heaps sorted, as the gaps between them.
    pub fn new(
        region: Region,
        in_gaps: bool,
        assumed: Option<Automaton>,
        budget: &Budget,
    ) -> Result<Self> {
        let domain = match assumed {
            Some(_) => region.all.without(&region.asked, budget)?,
            None => region.all.clone(),
        };
        let mut split = SplitSet::new(domain, &region.rules.arena, budget)?;
        split.read_gaps(if in_gaps { region.rules.arena.heaps } else { 0 });
        Ok(Self { region, assumed, guesser: Guesser::new(split)?, spent: 0 })
    }

    /// A guess that holds in all of the region. Guessing takes at most `effort` more steps; the
    /// proof of a likely guess may use the whole budget.
    pub fn truth(
        &mut self,
        outcomes: &mut Outcomes,
        effort: u64,
        budget: &Budget,
    ) -> Result<Truth> {
        let truth = self.run(outcomes, &mut |_| Ok(false), effort, budget)?;
        Ok(truth.expect("nothing short of a proof is enough"))
    }

    /// The same, or nothing if `enough` is satisfied first.
    pub fn run(
        &mut self,
        outcomes: &mut Outcomes,
        enough: Enough,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let (arena, start) = (self.region.rules.arena.clone(), budget.spent());
        let examples = &mut Coded(&arena, outcomes);
        let guess = |guessing: &Budget| self.guess(examples, enough, effort, [guessing, budget]);
        let end = Aside::guessing(effort).run(budget, guess);
        self.spent += budget.spent() - start;
        self.guesser.keeps_reach = true;
        end
    }

    fn guess(
        &mut self,
        examples: &mut dyn Examples,
        enough: Enough,
        effort: u64,
        [guessing, budget]: [&Budget; 2],
    ) -> Result<Option<Truth>> {
        // Earlier runs may have been paid for by another question.
        let origin = budget.spent().saturating_sub(self.spent);
        let own = self.region.rules.arena.order();
        let mut repairs = Aside::repairs(effort);
        // A guess whose check was cut short. It gets the whole budget if more examples agree.
        let mut pending: Option<Guess> = None;
        loop {
            let (guess, trusted) = match self.likely_guess(examples, (origin, effort), guessing) {
                Ok(guess) => (guess.clone(), pending.take().is_some_and(|it| it.set == guess.set)),
                Err(error) if !error.is_limit() => return Err(error),
                Err(_) => {
                    budget.spend(0)?;
                    (pending.take().ok_or_else(|| self.guesser.failure())?, true)
                }
            };
            let spent = budget.spent() - origin;
            let mut check =
                |order, share: &Budget| self.check(&guess.formula, order, enough, share);
            // A small automaton may have a huge proof in one order, and a small one in the other.
            let from_top = match Aside::check_from_top(spent) {
                Some(aside) if own == Order::LowestFirst => {
                    aside.attempt(budget, |share| check(Order::HighestFirst, share))?
                }
                _ => None,
            };
            let checked = match from_top {
                Some(checked) => Ok(checked),
                None if trusted => check(own, budget),
                None => Aside::first_check(spent).run(guessing, |share| check(own, share)),
            };
            let mistake = match checked {
                Ok(Break(end)) => return Ok(end),
                Ok(Continue(mistake)) => mistake,
                Err(error) if trusted || !error.is_limit() => return Err(error),
                Err(_) => {
                    pending = Some(guess);
                    continue;
                }
            };
            if is_far(&mistake, &self.guesser) {
                let repair =
                    |share: &Budget| self.repair(guess.set, mistake.clone(), enough, share);
                if let Some(end) = within_limits(repairs.draw(guessing, repair))? {
                    return Ok(end);
                }
            }
            self.guesser.note(&mistake, examples, guessing)?;
        }
    }

    /// A guess that passes spot checks. Refuting a wild guess by automata can take far longer than
    /// proving the right one. The steps of the search are counted from `origin`.
    fn likely_guess(
        &mut self,
        examples: &mut dyn Examples,
        (origin, effort): (u64, u64),
        budget: &Budget,
    ) -> Result<Guess> {
        let (region, assumed, guesser) = (&self.region, &self.assumed, &mut self.guesser);
        let split = &*guesser.split.clone();
        let in_heaps = |pattern: Automaton| {
            let formula = split.positions(pattern, budget)?;
            let mut set = region.rules.arena.automaton(&formula, budget)?;
            if split.gaps > 0 {
                set = set.and(&split.domain, budget)?;
            }
            Ok(match assumed {
                Some(assumed) => Guess::of(set.or(assumed, budget)?),
                None => Guess { set, formula },
            })
        };
        // A wild pattern in many gaps has a huge automaton in the heaps.
        let lists_moves = split.gaps > FEW_GAPS && assumed.is_none();
        let judge_of = |pattern: Automaton| match lists_moves {
            true => Ok(Judge::Moves { pattern, split, game: &region.scope().game }),
            false => in_heaps(pattern).map(|guess| {
                let lookahead = Lookahead::new(&region.rules, &guess.set);
                Judge::Automata(guess, lookahead)
            }),
        };
        loop {
            guesser.improve(examples, budget)?;
            let mut judge = settled(guesser, &judge_of, budget.spent() - origin, budget)?;
            let spot_check = |share: &Budget| {
                for point in guesser.spot_checks() {
                    if judge.ahead(&point, share)? != judge.says(&point) {
                        return Ok(false);
                    }
                }
                Ok(true)
            };
            if Aside::spot_checks(effort).attempt(&budget.unlogged(), spot_check)? != Some(false) {
                budget.spend(0)?;
                return match judge {
                    Judge::Automata(guess, _) => Ok(guess),
                    Judge::Moves { pattern, .. } => in_heaps(pattern),
                };
            }
        }
    }

    fn check(
        &self,
        guess: &Formula,
        order: Order,
        enough: Enough,
        budget: &Budget,
    ) -> Result<Checked> {
        Ok(match self.region.clone().in_order(order).check(guess, budget)? {
            Ok(truth) => Break(Some(truth)),
            Err(partial) if enough(&partial)? => Break(None),
            Err(partial) => Continue(partial.mistake),
        })
    }

    /// Mends a pattern that breaks far beyond any table. The guess is right below the mistake, so
    /// the automata can work out a window of positions above it. A new pattern is learnt from
    /// those, for everything above the mistake; and so on, from mistake to mistake.
    fn repair(
        &self,
        mut guess: Automaton,
        mut corner: Vec<Int>,
        enough: Enough,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        let (rules, wide) = (&self.region.rules, &self.guesser.split.wide);
        loop {
            let shift = Shift { corner: &corner, wide, rules };
            let domain = shift.down(&self.region.all, budget)?;
            let (above, covered) = (&shift.up(&domain, budget)?, (0, Automaton::constant(false)));
            let window = &mut Window { shift, above, lost: guess.clone(), covered };
            let mut guesser = Guesser::new(SplitSet::new(domain, &rules.arena, budget)?)?;
            corner = loop {
                guesser.improve(window, budget)?;
                let local = guesser.guess(budget)?.and(&guesser.split.domain, budget)?;
                let inside = above.and(&shift.up(&local, budget)?, budget)?;
                guess = inside.or(&guess.without(above, budget)?, budget)?;
                let formula = as_formula(guess.clone());
                let mistake = match self.check(&formula, rules.arena.order(), enough, budget)? {
                    Break(end) => return Ok(end),
                    Continue(mistake) => mistake,
                };
                let near = Int::ZERO..Int::from(MAX_WINDOW.min(4 * guesser.reach));
                let local = shift.local(&mistake);
                if guesser.reach >= MAX_WINDOW || !wide.iter().all(|&i| near.contains(&local[i])) {
                    break mistake;
                }
                guesser.note(&local, window, budget)?;
            };
        }
    }
}

/// The guess, reconsidered for as long as that brings it nearer to rest. The smallest errors go
/// first, so this often finds the pattern with examples several times too small to show it.
fn settled<'a>(
    guesser: &mut Guesser,
    judge_of: &dyn Fn(Automaton) -> Result<Judge<'a>>,
    spent: u64,
    budget: &Budget,
) -> Result<Judge<'a>> {
    let (mut aside, quietly) = (Aside::reconsidering(spent, budget.work_left()), budget.unlogged());
    let (mut fewest, mut setbacks) = (usize::MAX, 0);
    loop {
        let mut judge = judge_of(guesser.guess(budget)?)?;
        if setbacks >= MAX_SETBACKS {
            return Ok(judge);
        }
        let reconsider =
            |share: &Budget| guesser.reconsider(&mut |it| judge.ahead(it, share), share);
        match within_limits(aside.draw(&quietly, reconsider))? {
            Some(0) => return Ok(judge),
            Some(changes) => {
                setbacks += usize::from(changes >= fewest - fewest / 8);
                fewest = fewest.min(changes);
            }
            None => setbacks = MAX_SETBACKS,
        }
    }
}

fn is_far(mistake: &[Int], Guesser { split, reach, .. }: &Guesser) -> bool {
    let side = split.wide.iter().map(|&index| approximate(&mistake[index])).fold(0.0, f64::max);
    side > 8.0 * *reach as f64 && side.powi(split.wide.len().narrow::<i32>()) > NEAR_POSITIONS
}
