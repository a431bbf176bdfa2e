//! From examples and counterexamples to the set of lost positions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::guesser::Coded;
use super::guesser::{Examples, Guesser, SplitSet};
use super::judge::{Guess, Judge};
use super::region::{Partial, Region, Truth};
use super::rule_automata::{Lookahead, RuleAutomata, as_formula};
use super::window::{Shift, Window};
use bouton_engines::plan::Aside;
use bouton_kernel::automata::{Automaton, Formula, Order, Value};
use bouton_kernel::logic::before;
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

/// A search for the lost positions of a region.
pub(super) struct Learning<'a> {
    pub rules: &'a RuleAutomata,
    pub region: &'a Region,
    /// The learner reads the large heaps sorted, as the gaps between them.
    pub in_gaps: bool,
    /// Where the guess is taken as given, and what it is there.
    pub assumed: Option<(&'a Automaton, &'a Automaton)>,
    /// Hears what each failed proof did settle, and says whether that is enough.
    pub enough: &'a mut dyn FnMut(&Partial) -> Result<bool>,
}

/// The result of checking a guess: the end of the search, or a mistake.
type Checked = ControlFlow<Option<Truth>, Vec<Int>>;

/// The lost positions in a `part` of a region that play never leaves.
pub(super) fn lost_within(
    (rules, whole): (&RuleAutomata, &Region),
    part: &Automaton,
    examples: &mut dyn Examples,
    effort: u64,
    budget: &Budget,
) -> Result<Automaton> {
    let ranking = whole.enclosure.ranking.clone();
    let enclosure = rules.arena.enclosed(&as_formula(part.clone()), ranking)?;
    let region = &Region { scope: part.clone(), all: part.clone(), enclosure };
    let truth = truth((rules, region), false, examples, effort, budget)?;
    truth.automaton(&truth.lost, budget)
}

/// A guess that holds in all of the region.
pub(super) fn truth(
    (rules, region): (&RuleAutomata, &Region),
    in_gaps: bool,
    examples: &mut dyn Examples,
    effort: u64,
    budget: &Budget,
) -> Result<Truth> {
    let mut learning =
        Learning { rules, region, in_gaps, assumed: None, enough: &mut |_| Ok(false) };
    Ok(learning.run(examples, effort, budget)?.expect("nothing short of a proof is enough"))
}

impl Learning<'_> {
    /// A guess that holds, or nothing if `enough` was satisfied first. Guessing takes at most `effort`
    /// steps; the proof of a likely guess may use the whole budget.
    pub fn run(
        &mut self,
        examples: &mut dyn Examples,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        Aside::guessing(effort)
            .run(budget, |guessing| self.guess(examples, effort, guessing, budget))
    }

    fn guess(
        &mut self,
        examples: &mut dyn Examples,
        effort: u64,
        guessing: &Budget,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        // It may be less than the effort.
        let allowed = guessing.work_left();
        let domain = match self.assumed {
            Some((scope, _)) => self.region.all.without(scope, guessing)?,
            None => self.region.all.clone(),
        };
        let mut split = SplitSet::new(domain, &self.rules.arena, guessing)?;
        if self.in_gaps {
            split.read_gaps(self.rules.arena.heaps);
        }
        let examples = &mut Coded(&self.rules.arena, examples);
        let mut guesser = Guesser::new(&split, examples, guessing)?;
        let mut repairs = Aside::repairs(effort);
        // A guess whose check was cut short. It gets the whole budget if more examples agree.
        let mut pending: Option<Guess> = None;
        loop {
            let (guess, trusted) = match self.likely_guess(&mut guesser, &split, effort, guessing) {
                Ok(guess) => (guess.clone(), pending.take().is_some_and(|it| it.set == guess.set)),
                Err(error) if !error.is_limit() => return Err(error),
                Err(_) => {
                    budget.spend(0)?;
                    (pending.take().ok_or_else(|| guesser.failure())?, true)
                }
            };
            let (spent, own) = (allowed - guessing.work_left(), self.rules.arena.order());
            let mut check = |order, share: &Budget| self.check(&guess.formula, order, share);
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
            if is_far(&mistake, &split, guesser.reach()) {
                let repair =
                    |share: &Budget| self.repair(guess.set, mistake.clone(), &split, share);
                if let Some(end) = within_limits(repairs.draw(guessing, repair))? {
                    return Ok(end);
                }
            }
            guesser.note(&mistake)?;
        }
    }

    /// A guess that passes spot checks. Refuting a wild guess by automata can take far longer than
    /// proving the right one.
    fn likely_guess(
        &self,
        guesser: &mut Guesser,
        split: &SplitSet,
        effort: u64,
        budget: &Budget,
    ) -> Result<Guess> {
        loop {
            guesser.improve()?;
            if !self.lists_moves(split) {
                let guess = self.in_heaps(guesser.guess()?, split, budget)?.set;
                let search =
                    |share: &Budget| self.mistake_below(&guess, split, guesser.reach(), share);
                let aside = Aside::mistake_among_examples(effort - budget.work_left());
                if let Some(mistake) = aside.attempt(budget, search)?.flatten()
                    && guesser.note(&mistake)?
                {
                    continue;
                }
            }
            let mut judge = self.settled_guess(guesser, split, budget)?;
            let mut spot_check = |share: &Budget| {
                for point in guesser.spot_checks() {
                    if judge.ahead(&point, share)? != judge.says(&point) {
                        return Ok(false);
                    }
                }
                Ok(true)
            };
            let share = Aside::spot_checks(effort);
            if share.attempt(&budget.unlogged(), &mut spot_check)? != Some(false) {
                budget.spend(0)?;
                return match judge {
                    Judge::Automata(guess, _) => Ok(guess),
                    Judge::Moves { pattern, .. } => self.in_heaps(pattern, split, budget),
                };
            }
        }
    }

    /// Whether guesses are judged by listing moves. A wild pattern in many gaps has a huge
    /// automaton in the heaps.
    fn lists_moves(&self, split: &SplitSet) -> bool {
        split.gaps > FEW_GAPS && self.assumed.is_none()
    }

    fn in_heaps(&self, pattern: Automaton, split: &SplitSet, budget: &Budget) -> Result<Guess> {
        let formula = split.positions(pattern, budget)?;
        let mut set = self.rules.arena.automaton(&formula, budget)?;
        if split.gaps > 0 {
            set = set.and(&split.domain, budget)?;
        }
        Ok(match self.assumed {
            Some((_, claimed)) => Guess::of(set.or(claimed, budget)?),
            None => Guess { set, formula },
        })
    }

    /// The guess, reconsidered for as long as that brings it nearer to rest. The smallest errors go
    /// first, so this often finds the pattern with examples several times too small to show it.
    fn settled_guess<'a>(
        &'a self,
        guesser: &mut Guesser,
        split: &'a SplitSet,
        budget: &Budget,
    ) -> Result<Judge<'a>> {
        let (mut aside, quietly) = (Aside::reconsidering(budget.work_left()), budget.unlogged());
        let (mut fewest, mut setbacks) = (usize::MAX, 0);
        loop {
            let pattern = guesser.guess()?;
            let mut judge = if self.lists_moves(split) {
                Judge::Moves { pattern, split, game: &self.rules.arena.scope.game }
            } else {
                let guess = self.in_heaps(pattern, split, budget)?;
                let lookahead = Lookahead::new(self.rules, &guess.set);
                Judge::Automata(guess, lookahead)
            };
            if setbacks >= MAX_SETBACKS {
                return Ok(judge);
            }
            let reconsider =
                |share: &Budget| guesser.reconsider(&mut |it| judge.ahead(it, share), share);
            match aside.draw(&quietly, reconsider) {
                Ok(0) => return Ok(judge),
                Ok(changes) => {
                    setbacks += usize::from(changes >= fewest - fewest / 8);
                    fewest = fewest.min(changes);
                }
                Err(error) if error.is_limit() => setbacks = MAX_SETBACKS,
                Err(error) => return Err(error),
            }
        }
    }

    /// A contradiction among the examples themselves, which the learner only samples.
    fn mistake_below(
        &self,
        guess: &Automaton,
        split: &SplitSet,
        reach: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let side = Value::constant(reach);
        let near = Formula::all(split.wide.iter().map(|&index| before(index).below(&side)));
        let few = self.rules.compile(&near, budget)?.and(&split.domain, budget)?;
        let lost = self.rules.consequence(guess, &few, true, budget)?;
        let guessed = guess.and(&few, budget)?;
        self.region.lowest(self.rules, lost.xor(&guessed, budget)?, budget)
    }

    fn check(&mut self, guess: &Formula, order: Order, budget: &Budget) -> Result<Checked> {
        let enclosure = self.region.enclosure.clone().in_order(order);
        let region = Region { enclosure, ..self.region.clone() };
        let rules =
            RuleAutomata { arena: self.rules.arena.clone().in_order(order), ..self.rules.clone() };
        Ok(match region.check(&rules, guess, budget)? {
            Ok(truth) => Break(Some(truth)),
            Err(partial) if (self.enough)(&partial)? => Break(None),
            Err(partial) => Continue(partial.mistake),
        })
    }

    /// Mends a pattern that breaks far beyond any table. The guess is right below the mistake, so
    /// the automata can work out a window of positions above it. A new pattern is learnt from
    /// those, for everything above the mistake; and so on, from mistake to mistake.
    fn repair(
        &mut self,
        mut guess: Automaton,
        mut corner: Vec<Int>,
        whole: &SplitSet,
        budget: &Budget,
    ) -> Result<Option<Truth>> {
        loop {
            let shift = Shift { corner: &corner, wide: &whole.wide, rules: self.rules };
            let domain = shift.down(&self.region.all, budget)?;
            let above = shift.up(&domain, budget)?;
            let split = SplitSet::new(domain, &self.rules.arena, budget)?;
            let mut window = Window::new(self.rules, shift, &above, guess.clone());
            let mut guesser = Guesser::new(&split, &mut window, budget)?;
            corner = loop {
                guesser.improve()?;
                let local = guesser.guess()?.and(&split.domain, budget)?;
                let inside = above.and(&shift.up(&local, budget)?, budget)?;
                guess = inside.or(&guess.without(&above, budget)?, budget)?;
                let mistake = match self.check(
                    &as_formula(guess.clone()),
                    self.rules.arena.order(),
                    budget,
                )? {
                    Break(end) => return Ok(end),
                    Continue(mistake) => mistake,
                };
                let near = Int::ZERO..Int::from(MAX_WINDOW.min(4 * guesser.reach()));
                let local = shift.local(&mistake);
                if guesser.reach() >= MAX_WINDOW
                    || !whole.wide.iter().all(|&i| near.contains(&local[i]))
                {
                    break mistake;
                }
                guesser.note(&local)?;
            };
        }
    }
}

fn is_far(mistake: &[Int], split: &SplitSet, reach: u64) -> bool {
    let side = split.wide.iter().map(|&index| approximate(&mistake[index])).fold(0.0, f64::max);
    side > 8.0 * reach as f64 && side.powi(split.wide.len().narrow::<i32>()) > NEAR_POSITIONS
}
