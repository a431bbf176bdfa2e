//! From examples and counterexamples to the set of lost positions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::guesser::Coded;
use super::guesser::{Examples, Guesser, SplitSet};
use super::region::{Partial, Region, Truth};
use super::rule_automata::{Lookahead, RuleAutomata, as_formula, contains_small};
use super::window::{Shift, Window};
use bouton_engines::plan::Aside;
use bouton_kernel::automata::{Automaton, Formula, Value};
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

/// A search for the lost positions of a region.
pub(super) struct Learning<'a> {
    pub rules: &'a RuleAutomata,
    pub region: &'a Region,
    /// Where the guess is taken as given, and what it is there.
    pub assumed: Option<(&'a Automaton, &'a Automaton)>,
    /// Hears what each failed proof did settle, and says whether that is enough.
    pub enough: &'a mut dyn FnMut(&Partial) -> Result<bool>,
}

/// The result of checking a guess: the end of the search, or a mistake.
type Checked = ControlFlow<Option<Truth>, Vec<Int>>;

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
        let domain = match self.assumed {
            Some((scope, _)) => self.region.all.without(scope, guessing)?,
            None => self.region.all.clone(),
        };
        let split = SplitSet::new(domain, &self.rules.arena, guessing)?;
        let examples = &mut Coded(&self.rules.arena, examples);
        let mut guesser = Guesser::new(&split, examples, guessing)?;
        let mut repairs = Aside::repairs(effort);
        // A guess whose check was cut short. It gets the whole budget if more examples agree.
        let mut pending: Option<Automaton> = None;
        loop {
            let (guess, trusted) = match self.likely_guess(&mut guesser, &split, effort, guessing) {
                Ok(guess) => (guess.clone(), pending.take() == Some(guess)),
                Err(error) if !error.is_limit() => return Err(error),
                Err(_) => {
                    budget.spend(0)?;
                    (pending.take().ok_or_else(|| guesser.failure())?, true)
                }
            };
            let trial = Aside::first_check(effort - guessing.work_left());
            let mut check = |share: &Budget| self.check(&guess, share);
            let checked = if trusted { check(budget) } else { trial.run(guessing, check) };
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
                let repair = |share: &Budget| self.repair(guess, mistake.clone(), &split, share);
                if let Some(end) = within_limits(repairs.draw(guessing, repair))? {
                    return Ok(end);
                }
            }
            guesser.note(mistake);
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
    ) -> Result<Automaton> {
        loop {
            guesser.improve()?;
            let (guess, mut lookahead) = self.settled_guess(guesser, budget)?;
            let mut consistent = true;
            for point in guesser.spot_checks() {
                consistent = lookahead.is_lost(&point, budget)? == contains_small(&guess, &point);
                if !consistent {
                    break;
                }
            }
            if consistent {
                return Ok(guess);
            }
            let search = |share: &Budget| self.mistake_below(&guess, split, guesser.reach(), share);
            let aside = Aside::mistake_among_examples(effort - budget.work_left());
            if let Some(mistake) = aside.attempt(budget, search)?.flatten() {
                guesser.note(mistake);
            }
        }
    }

    /// The guess, reconsidered for as long as that brings it nearer to rest. The smallest errors go
    /// first, so this often finds the pattern with examples several times too small to show it.
    fn settled_guess(
        &self,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Result<(Automaton, Lookahead<'_>)> {
        let (mut aside, quietly) = (Aside::reconsidering(budget.work_left()), budget.unlogged());
        let (mut fewest, mut setbacks) = (usize::MAX, 0);
        loop {
            let mut guess = guesser.guess()?;
            if let Some((_, claimed)) = self.assumed {
                guess = guess.or(claimed, budget)?;
            }
            let mut lookahead = Lookahead::new(self.rules, &guess);
            if setbacks >= MAX_SETBACKS {
                return Ok((guess, lookahead));
            }
            match aside.draw(&quietly, |share| guesser.reconsider(&mut lookahead, share)) {
                Ok(0) => return Ok((guess, lookahead)),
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

    fn check(&mut self, guess: &Automaton, budget: &Budget) -> Result<Checked> {
        Ok(match self.region.check(self.rules, &as_formula(guess.clone()), budget)? {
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
                let inside = above.and(&shift.up(&guesser.guess()?, budget)?, budget)?;
                guess = inside.or(&guess.without(&above, budget)?, budget)?;
                let mistake = match self.check(&guess, budget)? {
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
                guesser.note(local);
            };
        }
    }
}

fn is_far(mistake: &[Int], split: &SplitSet, reach: u64) -> bool {
    let side = split.wide.iter().map(|&index| approximate(&mistake[index])).fold(0.0, f64::max);
    side > 8.0 * reach as f64 && side.powi(split.wide.len().narrow::<i32>()) > NEAR_POSITIONS
}
