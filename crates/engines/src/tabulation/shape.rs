//! The shape of the rules, with the order and the bounds of their tables, whatever the size.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::reach::{Ceiling, ceilings};
use crate::compiled::{Solutions, Space};
use crate::plan::Aside;
use crate::shape::steps::fall;
use crate::shape::{Falls, Ray, examine};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::{Descent, Ground};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Game, Result};

/// Larger rules are left to the search, since looking at them would take long.
const MAX_HEAPS: usize = 64;
const MAX_RULES: usize = 5000;

pub(super) fn is_unit(step: &Falls) -> bool {
    step.iter().map(|fall| fall.abs()).sum::<i64>() == 1
}

pub(super) struct BoundedShape {
    pub game: Game,
    pub ground: Arc<Ground>,
    /// For each heap, what keeps it bounded.
    pub ceilings: Vec<Option<Ceiling>>,
    /// What bounds their total, where that is the order of the table.
    pub total: Option<Ceiling>,
    /// No move raises a heap.
    pub shrinks: bool,
    /// The heaps, most significant first, in an order that every move without a token descends.
    pub order: Option<Vec<usize>>,
    /// For each rule, its ray if it is one.
    pub rays: Vec<Option<Ray>>,
}

impl BoundedShape {
    /// `None` for rules that only the search can follow: they split, may loop or may have faults.
    pub fn of(game: &Game, heaps: usize, budget: &Budget) -> Result<Option<Self>> {
        if heaps > MAX_HEAPS {
            return Ok(None);
        }
        let shape = examine(game).shape(heaps)?;
        let ground = shape.ground.clone();
        let rules = &ground.moves;
        if rules.len() > MAX_RULES
            || rules.iter().any(|rule| rule.is_split())
            || !shape.faultless
            || ground.descent().is_none()
        {
            return Ok(None);
        }
        let ceilings = ceilings(&ground, budget)?;
        let shrinks = ceilings.iter().all(|it| it.as_ref().is_some_and(Ceiling::is_own_size));
        let order = if shrinks || ground.descends(&Descent::FromFirst) {
            Some((0..heaps).collect())
        } else {
            ground.descends(&Descent::FromLast).then(|| (0..heaps).rev().collect())
        };
        let total = order.is_none().then(|| Ceiling::find(&ground, 0..heaps)).flatten();
        let rays = shape.rays.clone();
        Ok(Some(Self { game: game.clone(), ground, ceilings, total, shrinks, order, rays }))
    }

    /// For questions about single positions: heaps that the rules treat alike need no order.
    pub fn in_any_order(mut self) -> Self {
        let (ground, rays) = (&self.ground, self.only_rays().unwrap_or_default());
        let all_free = rays.len() == ground.heaps && rays.iter().all(|ray| ray.is_free());
        if all_free && ground.is_symmetric(&ground.require) {
            let mut unordered = ground.with(ground.require.clone(), vec![], ground.moves.clone());
            unordered.interchangeable = true;
            self.ground = unordered.into();
        }
        self
    }

    /// Whether tables keep, and are asked about, only positions with ascending heaps.
    pub fn sorts(&self) -> bool {
        self.ground.interchangeable && self.shrinks
    }

    /// Puts a position's coordinates in the form that tables are asked about.
    #[inline]
    pub fn normalise(&self, coordinates: &mut [i64]) {
        if self.sorts() {
            coordinates[..self.ground.heaps].sort_unstable();
        }
    }

    /// Gives both players the larger top of each token, since they change sides with each move.
    pub fn even_tokens(&self, tops: &mut [i64]) {
        for token in &self.game.setup.tokens {
            let uses = &mut tops[self.ground.heaps..][token.mine..=token.theirs];
            uses.fill(uses[0].max(uses[uses.len() - 1]));
        }
    }

    /// The step of a rule whose moves are all its multiples.
    pub fn line(&self, rule: usize) -> Option<&Falls> {
        self.rays[rule].as_ref().filter(|ray| ray.is_line()).map(|ray| &ray.step)
    }

    /// The rays, if there are only heaps and no other moves, and no rule ends the game.
    pub fn only_rays(&self) -> Option<Vec<&Ray>> {
        let bare = self.ground.width == self.ground.heaps && self.ground.endings.is_empty();
        self.rays.iter().map(Option::as_ref).collect::<Option<_>>().filter(|_| bare)
    }
}

/// The values of `falls` that satisfy a condition on them alone, unless there are too many.
pub(super) fn list_steps(
    ground: &Ground,
    condition: &Term,
    coordinates: &[usize],
    space: &Space,
    budget: &Budget,
) -> Result<Option<Vec<Falls>>> {
    const MAX_STEPS: usize = 1 << 17;
    let falls: Vec<Var> = coordinates.iter().map(|&c| fall(ground, c)).collect();
    let Some(solutions) = Solutions::new(condition, &falls, space) else { return Ok(None) };
    let (first, mut steps) = (space.slot(fall(ground, 0)), Vec::new());
    let cut_short = Aside::FIXED_MOVES.attempt(budget, |share| {
        solutions.each(&mut space.registers(), &mut Meter::new(share), |registers| {
            if steps.len() == MAX_STEPS {
                return std::ops::ControlFlow::Break(());
            }
            steps.push(registers[first..][..ground.heaps + ground.states].to_vec());
            Continue(40)
        })
    });
    if cut_short? != Some(false) {
        return Ok(None);
    }
    steps.sort_by_cached_key(|step| (step.iter().map(|n| n.abs()).sum::<i64>(), step.clone()));
    steps.dedup();
    Ok(Some(steps))
}
