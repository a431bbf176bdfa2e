//! Grundy values of positions of any size, from an automaton that is learnt and proved on the spot.

use rustc_hash::FxHashMap;

use super::parts;
use super::splits::HeapFormula;
use crate::proof::seeker::Seeker;
use crate::proof::solution::Solution;
use bouton_engines::plan::Plan;
use bouton_engines::plan::effort::SECOND;
use bouton_engines::sequence::values_add_up;
use bouton_kernel::Scope;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::words::counted;
use bouton_rules::{Game, Result};

pub struct ValueEngine {
    game: Game,
    /// By the number of heaps: the lost positions with a Nim heap, unless none were found.
    solutions: FxHashMap<usize, Option<Solution>>,
    /// For heaps that split, once it was looked for.
    formula: Option<Option<HeapFormula>>,
}

impl ValueEngine {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), solutions: FxHashMap::default(), formula: None }
    }

    /// No automaton is learnt for heaps that split, but a formula may be proved.
    fn by_formula(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        if self.formula.is_none() {
            let found = HeapFormula::find(&self.game, budget)?;
            // With more work left, another try might succeed.
            budget.spend(0)?;
            self.formula = Some(found);
        }
        self.formula.iter().flatten().next().map(|it| it.answer(question, budget)).transpose()
    }

    pub fn knows_single_heaps(&self) -> bool {
        let has_automaton = self.solutions.get(&1).is_some_and(Option::is_some);
        matches!(self.formula, Some(Some(_))) || has_automaton && values_add_up(&self.game)
    }

    fn solution(&mut self, heaps: usize, budget: &Budget) -> Result<Option<&Solution>> {
        if !self.solutions.contains_key(&heaps) {
            // Without values at the start, or with the name `grundy` taken, other engines serve.
            let Ok(sum) = self.game.with_nim_heap() else { return Ok(None) };
            let is_brief = budget.is_share() && budget.work_left() < SECOND;
            let end = within_limits(
                Seeker::new(Scope::new(&sum, heaps)).follow(&Plan::for_values(), budget),
            )?;
            // With more work left, another try might succeed.
            budget.spend(0)?;
            if end.is_none() && is_brief {
                return Ok(None);
            }
            self.solutions.insert(heaps, end);
        }
        Ok(self.solutions[&heaps].as_ref())
    }
}

impl Engine for ValueEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, independent) = (question.position, values_add_up(&self.game));
        if independent && self.game.setup.rules.splits() {
            return self.by_formula(question, budget);
        }
        // Where only the winner is asked, the lost positions of dependent heaps are easier to learn.
        if !(independent || question.target.is_some()) || self.game.setup.rules.splits() {
            return Ok(None);
        }
        let width = if independent { 1 } else { position.heaps.len() };
        let states = self.game.setup.rules.states.len();
        let Some(solution) = self.solution(width, budget)? else { return Ok(None) };

        // A part is one independent heap, or else the whole position.
        let point =
            |part: usize| [&position.heaps[part * width..][..width], &position.extras].concat();
        let values =
            (0..position.heaps.len() / width).map(|part| solution.value(&point(part), budget));
        let Some(values) = values.collect::<Result<Option<Vec<Int>>>>()? else { return Ok(None) };
        let method = format!(
            "an automaton of {} for the Grundy values, proved for heaps of all sizes",
            counted(solution.states(), "state")
        );
        let finding =
            parts::finding(&values, method, question, budget, |part, to, room, share| {
                // One of them may be the move in the Nim heap.
                let (most, mut point) = (room.saturating_add(1), point(part));
                point.insert(width + states, to.clone());
                let found = solution.winning_moves(&point, most, share)?;
                let in_game = found.into_iter().filter_map(|mut found| {
                    found.changes.iter_mut().for_each(|change| change.heap += part * width);
                    (found.extras.remove(states) == *to).then_some(found)
                });
                Ok((in_game.take(room).collect(), true))
            })?;
        let (heap_values, digits) = (independent.then_some(values), Some(solution.numeration()));
        Ok(Some(Finding { heap_values, digits, ..finding }))
    }

    fn bytes_held(&self) -> u64 {
        self.solutions.values().flatten().map(Solution::bytes).sum()
    }
}
