//! Solving positions of any size with an automaton that is learnt and proved on the spot.

use super::seeker::Seeker;
use super::solution::Solution;
use bouton_engines::plan::{Plan, Seeking, Step};
use bouton_kernel::Scope;
use bouton_kernel::induction::MAX_COORDINATES;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Term, Var};
use bouton_rules::words::counted;
use bouton_rules::{Game, Position, Result};

/// A slice fixes the heaps and states below this.
const SMALL: u64 = 16;

/// About how often an answer turns its numbers into codes, or back.
const CODINGS: u64 = 5;

/// Stands in a [`Slice`] for a number that takes every value.
const ANY: u64 = u64::MAX;

pub struct AutomatonEngine {
    game: Game,
    /// Each with its shadow game, if it has one.
    solutions: Vec<(Slice, Solution, Option<Vec<Int>>)>,
    /// With the method, and the effort that was not enough.
    failures: Vec<(Slice, Seeking, u64)>,
    /// The search of all positions that a share cut short, to go on in the next.
    begun: Option<(Slice, Seeker)>,
}

/// Some positions: for each coordinate, its value or [`ANY`].
#[derive(Clone, PartialEq)]
struct Slice {
    heaps: Vec<u64>,
    extras: Vec<u64>,
}

impl AutomatonEngine {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), solutions: Vec::new(), failures: Vec::new(), begun: None }
    }

    fn learn(&mut self, position: &Position, budget: &Budget) -> Result<()> {
        let small = |number: &Int| u64::try_from(number).ok().filter(|&n| n < SMALL).unwrap_or(ANY);
        let states = self.game.setup.rules.states.len();
        let tokens = position.extras[states..].iter().flat_map(u64::try_from);
        let extras: Vec<u64> = position.extras[..states].iter().map(small).chain(tokens).collect();
        let whole = Slice { heaps: vec![ANY; position.heaps.len()], extras: extras.clone() };
        let slice = Slice { heaps: position.heaps.iter().map(small).collect(), extras };
        let allowed = if budget.is_share() { budget.work_left() } else { u64::MAX };
        let begun = self.begun.take().filter(|it| it.0 == whole).map(|it| it.1);
        let fresh = |slice| Seeker::new(self.scope(slice));
        let mut seekers = [begun.unwrap_or_else(|| fresh(&whole)), fresh(&slice)];
        let plan = Plan::for_answers(budget.work_limit(), position.heaps.len());
        let end = plan.run(budget, |step, share| {
            let slice = if step.method == Seeking::LearnSlice { &slice } else { &whole };
            // A brief trial that fails must not rule out a full one.
            let mut tried = step;
            tried.effort = step.effort.min(allowed / 4);
            if !slice.heaps.contains(&ANY) || self.is_hopeless(slice, tried) {
                return Ok(None);
            }
            let has_all = budget.work_left() >= allowed - allowed / 8;
            let found = seekers[usize::from(*slice != whole)].for_answers(step, share);
            if let Ok(Some(solution)) = found {
                let shadow = within_limits(solution.shadow(share))?.flatten();
                return Ok(Some((slice.clone(), solution, shadow)));
            }
            // One that is cut short counts only if it had all the work, as it would next time.
            if !has_all || budget.work_left() > 0 {
                budget.spend(0)?;
            }
            self.failures.push((slice.clone(), step.method, tried.effort));
            budget.spend(0).and(found.map(|_| None))
        })?;
        let [seeker, _] = seekers;
        if end.is_err() && budget.is_share() && seeker.bytes() < budget.memory() / 8 {
            self.begun = Some((whole, seeker));
        }
        self.solutions.extend(end.ok());
        Ok(())
    }

    /// Whether as much effort has failed on a slice that this one is likely to reach.
    fn is_hopeless(&self, slice: &Slice, step: Step<Seeking>) -> bool {
        let heaps = |slice: &Slice| {
            let mut heaps = slice.heaps.clone();
            if self.game.is_interchangeable() {
                heaps.sort_unstable();
            }
            heaps
        };
        let learns = |method| matches!(method, Seeking::Learn | Seeking::LearnSlice);
        self.failures.iter().any(|(failed, method, spent)| {
            (*method == step.method || learns(*method) && learns(step.method))
                && (*spent >= step.effort && failed.extras == slice.extras)
                && failed.heaps.len() == slice.heaps.len()
                && heaps(failed).iter().zip(heaps(slice)).all(|(&smaller, heap)| smaller <= heap)
        })
    }

    fn scope(&self, slice: &Slice) -> Scope {
        let values = slice.heaps.iter().chain(&slice.extras).enumerate();
        let fixed = values.filter(|&(_, &value)| value != ANY);
        let given =
            fixed.map(|(index, &value)| Term::from(Var::Now(index)).equals(Term::number(value)));
        let free = vec![true; slice.extras.len()];
        Scope { given: Term::all(given), free, ..Scope::new(&self.game, slice.heaps.len()) }
    }

    fn answer(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, point) = (question.position, question.position.coordinates());
        for (_, solution, _) in &self.solutions {
            // Writing numbers in other digits takes time in the square of their length.
            let steps = point.iter().map(|number| solution.numeration().coding_steps(number));
            let steps = steps.fold(0, u64::saturating_add).saturating_mul(CODINGS);
            budget.afford("this position", 0.0, steps as f64).and_then(|()| budget.spend(steps))?;
        }
        let mut known = self.solutions.iter().filter_map(|it| Some((it, it.1.is_lost(&point)?)));
        let Some(((slice, solution, shadow), lost)) = known.next() else { return Ok(None) };
        let moves =
            solution.winning_moves(&point, if lost { 0 } else { question.max_moves }, budget)?;
        let (digits, states) = (solution.numeration(), counted(solution.states(), "state"));
        let reading =
            if digits.is_binary() { "" } else { &format!(" on {} digits", digits.adjective()) };
        let heaps = if slice.heaps.iter().all(|&it| it == ANY) { "heaps" } else { "large heaps" };
        let method =
            format!("an automaton of {states}{reading}, proved for all sizes of the {heaps}");
        // The shadow explains the answer only if it can mirror the winning moves as well.
        let mirrors = |shifts: &Vec<Int>, position: &Position| {
            let mut shifted = position.heaps.iter().zip(shifts).map(|(heap, shift)| heap + shift);
            solution.speaks_of(&position.coordinates()) && shifted.all(|it| !is_negative(&it))
        };
        let shadow = shadow.clone().filter(|shifts| {
            mirrors(shifts, position) && moves.iter().all(|it| mirrors(shifts, &position.after(it)))
        });
        let finding = Finding::new(lost, moves, Basis::Proof, method);
        Ok(Some(Finding { shadow, digits: Some(digits), ..finding }))
    }
}

impl Engine for AutomatonEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        if question.target.is_some() || question.position.heaps.len() > MAX_COORDINATES {
            return Ok(None);
        }
        if let Some(finding) = self.answer(question, budget)? {
            return Ok(Some(finding));
        }
        self.learn(question.position, budget)?;
        self.answer(question, budget)
    }

    fn bytes_held(&self) -> u64 {
        self.solutions.iter().map(|(_, solution, _)| solution.bytes()).sum::<u64>()
            + self.begun.as_ref().map_or(0, |it| it.1.bytes())
    }
}
