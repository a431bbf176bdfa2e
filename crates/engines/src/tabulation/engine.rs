//! The solver's engine: a table of what a position can reach, kept for later questions.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::Compiled;
use super::reach::{HUGE, Reach, saturated};
use super::shape::BoundedShape;
use super::sieve::Completions;
use super::solved::{Entries, Need, Solved};
use crate::compiled::{COMPILING_STEPS, Space};
use crate::plan::Aside;
use bouton_rules::budget::{Budget, Meter, within_limits};
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::ground::Ground;
use bouton_rules::narrow::whole;
use bouton_rules::number::Int;
use bouton_rules::term::Var;
use bouton_rules::{Basis, Game, Move, Position, Result};

const LOOKUP_STEPS: u64 = 30;
const SAMPLES: usize = 1 << 15;
/// A search pays some thousands of steps for a position. So it is the cheaper way if at most so
/// many of the samples are legal: for the winner, and for the value, which costs a table far more.
const FEW_SAMPLES: [usize; 2] = [SAMPLES / 2048, SAMPLES / 256];

pub struct TableEngine {
    game: Game,
    /// Whether it tries for Grundy values that nobody asked for.
    adds_values: bool,
    /// By the number of heaps; `None` where tables do not apply.
    by_heaps: FxHashMap<usize, Option<Tables>>,
}

/// The tables for one number of heaps.
struct Tables {
    shape: BoundedShape,
    outcomes: Cache,
    values: Cache,
    is_sparse: Option<[bool; 2]>,
}

/// The tables kept for one kind of question.
#[derive(Default)]
struct Cache {
    /// One that serves many positions, and one for the last position that it did not serve.
    wide: Option<Kept>,
    last: Option<Kept>,
    /// The largest coordinates asked about so far, with room to grow.
    hull: Vec<i64>,
    /// The steps spent on tables so far, and the amount at which a wide one is worth another try.
    spent: u64,
    retry_at: u64,
    /// The steps that trying each move has taken, or would have without completions.
    looked_up: f64,
    /// The volume of the smallest box whose values were too dear to be worked out unasked.
    too_dear: Option<f64>,
}

struct Kept {
    solved: Solved,
    asked: Vec<i64>,
    /// It serves no other position.
    is_partial: bool,
    space: Space,
    moves: Vec<Compiled>,
    completions: Option<Completions>,
    /// The steps that making them would take, if they suit this table and fit.
    completion_steps: Option<f64>,
}

impl TableEngine {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), adds_values: true, by_heaps: FxHashMap::default() }
    }

    /// From now on, finds Grundy values only when they are asked for.
    pub fn skip_values(&mut self) {
        self.adds_values = false;
    }

    pub fn forget(&mut self) {
        self.by_heaps.clear();
    }

    /// The value of a position that has one, if a table of values is cheap.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Option<Int>> {
        let Some(tables) = self.tables(position, budget)? else { return Ok(None) };
        let (asked, question) =
            (tables.asked(position), Question { position, max_moves: 0, target: None });
        let Some(kept) = tables.values.cover_if_cheap(&tables.shape, &asked, budget)? else {
            return Ok(None);
        };
        Ok(kept.answer(&tables.shape, &question, true, budget)?.value)
    }

    /// Whether the position needs a new table, in which hardly any cell would be a position.
    pub fn would_be_sparse(&mut self, question: &Question, budget: &Budget) -> Result<bool> {
        let Some(tables) = self.tables(question.position, budget)? else { return Ok(false) };
        let asked = tables.asked(question.position);
        let is_kept = tables.values.serving(&asked).is_some()
            || question.target.is_none() && tables.outcomes.serving(&asked).is_some();
        let sample = || is_sparse(&tables.shape.ground, &asked);
        Ok(!is_kept
            && tables.is_sparse.get_or_insert_with(sample)[usize::from(question.target.is_some())])
    }

    fn tables(&mut self, position: &Position, budget: &Budget) -> Result<Option<&mut Tables>> {
        let heaps = position.heaps.len();
        if self.bytes_held() > budget.memory() / 4 {
            self.by_heaps.retain(|&count, _| count == heaps);
        }
        if !self.by_heaps.contains_key(&heaps) {
            let tables = |shape: BoundedShape| Tables {
                shape: shape.in_any_order(),
                outcomes: Cache::default(),
                values: Cache::default(),
                is_sparse: None,
            };
            self.by_heaps.insert(heaps, BoundedShape::of(&self.game, heaps, budget)?.map(tables));
        }
        Ok(self.by_heaps.get_mut(&heaps).and_then(Option::as_mut))
    }

    #[cfg(test)]
    pub fn has_completions(&self) -> bool {
        let mut wide = self.by_heaps.values().flatten().flat_map(|it| &it.outcomes.wide);
        wide.any(|kept| kept.completions.is_some())
    }
}

impl Engine for TableEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let adds_values = self.adds_values;
        let Some(tables) = self.tables(question.position, budget)? else { return Ok(None) };
        tables.solve(question, adds_values, budget)
    }

    fn bytes_held(&self) -> u64 {
        let caches =
            self.by_heaps.values().flatten().flat_map(|tables| [&tables.outcomes, &tables.values]);
        let kept = caches.flat_map(|cache| [&cache.wide, &cache.last]).flatten();
        kept.map(Kept::bytes).sum()
    }
}

/// Whether `require` leaves so few of the positions up to `tops` that a search is cheaper than a
/// table: for the winner, and for the value.
fn is_sparse(ground: &Ground, tops: &[i64]) -> [bool; 2] {
    let space = Space::new(tops, vec![(0, 0); ground.locals]);
    let Some(require) = space.compile(&ground.require) else { return [false; 2] };
    let (mut registers, mut random) = (space.registers(), fastrand::Rng::with_seed(0));
    let is_legal = |_: &usize| {
        registers.iter_mut().zip(tops).for_each(|(size, &top)| *size = random.i64(0..=top));
        require.holds(&mut registers)
    };
    let legal = (0..SAMPLES).filter(is_legal).take(FEW_SAMPLES[1] + 1).count();
    FEW_SAMPLES.map(|few| legal <= few)
}

impl Tables {
    /// The coordinates that a table has to cover for this position.
    fn asked(&self, position: &Position) -> Vec<i64> {
        let mut asked: Vec<i64> = position.coordinates().iter().map(saturated).collect();
        self.shape.normalise(&mut asked);
        self.shape.even_tokens(&mut asked);
        asked
    }

    fn solve(
        &mut self,
        question: &Question,
        adds_values: bool,
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        let (shape, position) = (&self.shape, question.position);
        let asked = self.asked(position);
        let with_values = match &question.target {
            Some(_) => self.values.cover(shape, &asked, Need::Values, Aside::OWN_TABLE, budget)?,
            None if adds_values && position.has_value() => {
                self.values.cover_if_cheap(shape, &asked, budget)?
            }
            None => None,
        };
        if let Some(kept) = with_values {
            return kept.answer(shape, question, true, budget).map(Some);
        }
        if question.target.is_some() {
            return Ok(None);
        }
        let kept = self.outcomes.cover(shape, &asked, Need::Outcomes, Aside::OWN_TABLE, budget)?;
        kept.map(|kept| kept.answer(shape, question, false, budget)).transpose()
    }
}

impl Cache {
    fn serving(&self, asked: &[i64]) -> Option<&Kept> {
        [&self.wide, &self.last].into_iter().flatten().find(|kept| kept.serves(asked))
    }

    /// A table for the position. One for it alone is built as `alone`.
    fn cover(
        &mut self,
        shape: &BoundedShape,
        asked: &[i64],
        need: Need,
        alone: Aside,
        budget: &Budget,
    ) -> Result<Option<&Kept>> {
        if self.serving(asked).is_none() {
            self.last = None;
            self.wide.take_if(|wide| wide.bytes() > budget.memory() / 4);
            let hull = self.grown_hull(shape, asked);
            if !self.hull.is_empty() && self.spent >= self.retry_at {
                let build = |share: &Budget| Kept::build(shape, &hull, need, share);
                match Aside::wide_table(self.spent).attempt(budget, build)?.flatten() {
                    Some(wide) => self.wide = Some(wide),
                    None => self.retry_at = self.spent.saturating_add(self.spent / 2),
                }
            }
            if self.serving(asked).is_none() {
                let need = if need == Need::Outcomes { Need::OnePosition } else { need };
                let before = budget.work_left();
                self.last = alone.run(budget, |share| Kept::build(shape, asked, need, share))?;
                self.spent = self.spent.saturating_add(before - budget.work_left());
            }
            self.hull = hull;
        }
        self.looked_up += asked.iter().map(|&top| top as f64).sum::<f64>() * LOOKUP_STEPS as f64;
        if let Some(wide) = &mut self.wide {
            wide.complete(self.looked_up.min(budget.work_left() as f64 / 2.0), budget)?;
        }
        Ok(self.serving(asked))
    }

    /// A table of values that nobody asked for.
    fn cover_if_cheap(
        &mut self,
        shape: &BoundedShape,
        asked: &[i64],
        budget: &Budget,
    ) -> Result<Option<&Kept>> {
        let volume = asked.iter().map(|&top| top as f64 + 1.0).product::<f64>();
        if self.too_dear.is_some_and(|least| volume >= least) {
            return Ok(None);
        }
        let aside = Aside::TABLE_OF_VALUES;
        let has_room = aside.fits(budget);
        if within_limits(self.cover(shape, asked, Need::Values, aside, budget))?.flatten().is_none()
        {
            self.too_dear = if has_room { Some(volume) } else { self.too_dear };
        }
        Ok(self.serving(asked))
    }

    /// Each heap that is outgrown gains a share, so that tables grow geometrically.
    fn grown_hull(&self, shape: &BoundedShape, asked: &[i64]) -> Vec<i64> {
        let (heaps, mut hull) = (shape.ground.heaps, asked.to_vec());
        for (c, (top, &old)) in hull.iter_mut().zip(&self.hull).enumerate() {
            let room = if c < heaps && *top > old { old / (heaps as i64 + 1) } else { 0 };
            *top = (old + room).clamp(*top, HUGE);
        }
        shape.normalise(&mut hull);
        hull
    }
}

impl Kept {
    fn build(
        shape: &BoundedShape,
        asked: &[i64],
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(solved) = Solved::build(shape, asked, need, budget)? else { return Ok(None) };
        let is_partial = need == Need::OnePosition && matches!(solved.entries, Entries::Sieved(_));
        let mut tops = asked.to_vec();
        solved.clip(&mut tops);
        let Some(space) = Reach::new(shape, &tops).map(|reach| reach.space(0)) else {
            return Ok(None);
        };
        budget.spend(COMPILING_STEPS * shape.ground.moves.len() as u64)?;
        let moves = shape.ground.moves.iter().map(|rule| Compiled::forwards(rule, &space));
        let moves = moves.collect::<Option<_>>();
        let completion_steps = match solved.entries {
            Entries::Sieved(_) if !is_partial && solved.tail.is_none() => {
                let (bytes, steps) = Completions::cost(asked);
                (solved.bytes() as f64 + bytes <= (budget.memory() / 4) as f64).then_some(steps)
            }
            _ => None,
        };
        let (asked, completions) = (asked.to_vec(), None);
        let kept =
            |moves| Self { solved, asked, is_partial, space, moves, completions, completion_steps };
        Ok(moves.map(kept))
    }

    fn bytes(&self) -> u64 {
        self.solved.bytes() + self.completions.as_ref().map_or(0, Completions::bytes)
    }

    /// Makes the completions, if that takes at most so many steps.
    fn complete(&mut self, at_most: f64, budget: &Budget) -> Result<()> {
        let steps = self.completion_steps.take_if(|steps| *steps <= at_most);
        if let (Some(steps), Entries::Sieved(sieved)) = (steps, &self.solved.entries) {
            budget.spend(whole(steps))?;
            self.completions = Some(Completions::new(sieved, &self.asked));
        }
        Ok(())
    }

    /// Only a move to an illegal position can leave the table.
    fn holds(&self, at: &[i64]) -> bool {
        at.iter().enumerate().all(|(c, &size)| size <= self.space.range(Var::Now(c)).1)
    }

    fn serves(&self, asked: &[i64]) -> bool {
        let is_endless = |c: usize| self.solved.tail.is_some_and(|tail| tail.axis == c);
        match self.is_partial {
            true => asked == self.asked,
            false => (0..asked.len()).all(|c| asked[c] <= self.asked[c] || is_endless(c)),
        }
    }

    fn answer(
        &self,
        shape: &BoundedShape,
        question: &Question,
        valued: bool,
        budget: &Budget,
    ) -> Result<Finding> {
        let position = question.position;
        let coordinates = position.coordinates();
        // For each of the table's coordinates, the position's.
        let mut places: Vec<usize> = (0..coordinates.len()).collect();
        if shape.sorts() {
            places[..shape.ground.heaps].sort_by_key(|&heap| &coordinates[heap]);
        }
        let mut at: Vec<i64> = places.iter().map(|&c| saturated(&coordinates[c])).collect();
        self.solved.clip(&mut at);
        let by_line = self.completions.as_ref().map(|completions| completions.is_lost(&at));
        let lost = by_line.unwrap_or_else(|| self.solved.is_lost(&at));
        let method = match self.solved.entries {
            Entries::Cells(_) => "a table of the positions within reach",
            _ if self.solved.tail.is_some() => {
                "a sieve of the positions within reach, past which the largest heap's size does \
                 not matter"
            }
            _ => "a sieve of the positions within reach",
        };
        let mut finding = Finding::new(lost, vec![], Basis::Search, method);
        finding.value = self.solved.value(&at).filter(|_| valued).map(Int::from);
        if question.max_moves > 0 && (!lost || question.target.is_some()) {
            let origin = Origin { position, places, at };
            self.list_moves(shape, question, &origin, &mut finding, budget)?;
        }
        Ok(finding)
    }

    fn list_moves(
        &self,
        shape: &BoundedShape,
        question: &Question,
        origin: &Origin,
        finding: &mut Finding,
        budget: &Budget,
    ) -> Result<()> {
        let (ground, solved, mut meter) = (&shape.ground, &self.solved, Meter::new(budget));
        // In the order of the position's own heaps.
        let mut rules: Vec<_> = self.moves.iter().zip(&ground.moves).collect();
        rules.sort_by_key(|(_, rule)| {
            (rule.statement, rule.changes.iter().map(|&c| origin.places[c]).min())
        });
        if let Some(completions) = &self.completions {
            let mut scratch = origin.at.clone();
            let wins = rules.iter().filter_map(|(rule, _)| {
                let heap = rule.changes[0];
                let size = completions.lowering(&origin.at, heap, &mut scratch)?;
                Some(origin.position.resize([(origin.places[heap], size.into())], None))
            });
            finding.moves.extend(wins.take(question.max_moves));
            return Ok(());
        }
        let target = question.target.as_ref().map(saturated);
        let is_wanted = |at: &[i64]| match target {
            Some(target) => solved.value(at).map(i64::from) == Some(target),
            None => solved.is_lost(at),
        };
        let (mut registers, mut seen) = (self.space.registers(), FxHashSet::default());
        registers[..ground.width].copy_from_slice(&origin.at);
        for (rule, _) in rules {
            let uses = |extra: usize| origin.at[ground.heaps + extra];
            let tokens = shape.game.setup.pass_turn(rule.spend, uses, |left| left - 1);
            let mut next = [&origin.at[..ground.heaps + ground.states], &tokens].concat();
            let mut sorted = next.clone();
            let is_full = rule.solutions.each(&mut registers, &mut meter, |registers| {
                rule.result(registers, ground.width, &mut next[..ground.heaps + ground.states]);
                sorted.copy_from_slice(&next);
                shape.normalise(&mut sorted);
                if !self.holds(&sorted) || !is_wanted(&sorted) {
                    return Continue(LOOKUP_STEPS);
                }
                let (found, has_more) = origin.move_to(&next, rule, solved);
                finding.exhaustive &= !has_more;
                finding.moves.extend(seen.insert(found.clone()).then_some(found));
                if finding.moves.len() < question.max_moves { Continue(1000) } else { Break(()) }
            })?;
            if is_full {
                break;
            }
        }
        meter.settle()
    }
}

/// A position, and how the table sees it.
struct Origin<'a> {
    position: &'a Position,
    places: Vec<usize>,
    at: Vec<i64>,
}

impl Origin<'_> {
    /// The move that a move in the table stands for, and whether it stands for others too.
    fn move_to(&self, next: &[i64], rule: &Compiled, solved: &Solved) -> (Move, bool) {
        let (heaps, mut has_more) = (&self.position.heaps, false);
        let size = |&c: &usize| match solved.tail {
            // In the tail, what counts is how much is taken.
            Some(tail) if tail.axis == c && next[c] >= tail.from => {
                let size = &heaps[self.places[c]] - (self.at[c] - next[c]);
                has_more = next[c] == tail.from && size != next[c].into();
                (self.places[c], size)
            }
            _ => (self.places[c], next[c].into()),
        };
        let changes: Vec<(usize, Int)> = rule.changes.iter().map(size).collect();
        let (resized, states): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|(c, _)| *c < heaps.len());
        let mut found = self.position.resize(resized, rule.spend);
        states.into_iter().for_each(|(c, value)| found.extras[c - heaps.len()] = value);
        (found, has_more)
    }
}
