//! Comparing small positions with their shadows, the smallest first. It works for any rules and any
//! map, and can only refute.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Stated;
use super::verdict::{Counterexample, Image, Standing};
use crate::proof::outcomes::Outcomes;
use crate::proof::positions::illegality;
use crate::proof::rule_automata::fault_error;
use crate::proof::scan;
use bouton_kernel::comparison::Mapping;
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Slots, Term};
use bouton_rules::words::counted;
use bouton_rules::{Error, Game, Limits, Position, Result};

/// More interchangeable heaps have too many orders, so they are looked at only in ascending order.
const MAX_IN_ANY_ORDER: usize = 7;
/// Setting a shadow up takes about as long as a term of this size.
const SHADOW_SIZE: usize = 24;

fn mapped(items: &[(Term, Term)], position: &Position) -> Result<Vec<Int>> {
    let mut values = Slots { now: position.coordinates(), ..Slots::default() };
    let mut value =
        |term: &Term| term.evaluate(&mut values).map_err(|it| fault_error(it, "the map", position));
    let mut heaps = Vec::new();
    for (is_there, item) in items {
        if !value(is_there)?.is_zero() {
            heaps.push(value(item)?);
        }
    }
    Ok(heaps)
}

/// The start of a game with these heaps.
pub(super) fn image(game: &Game, heaps: &[Int]) -> Result<Image> {
    if let Err(error) = game.check_heap_count(heaps.len()) {
        return Ok(Err(error.message().into()));
    } else if heaps.iter().any(is_negative) {
        return Ok(Err("a heap is negative".into()));
    }
    let position = game.start(heaps.into())?;
    Ok(illegality(&position)?.map_or(Ok(position), Err))
}

/// The comparison with these values for its open parameters.
pub(super) fn with_params(stated: &Stated, values: &[i128]) -> Result<Stated> {
    let set = |game: &Game| {
        let mut own =
            stated.params.iter().zip(values).filter(|it| game.setup.rules.param(it.0).is_some());
        own.try_fold(game.clone(), |game, (name, &value)| game.with_param(name, value))
    };
    let (game, other) = (set(&stated.game)?, set(&stated.other)?);
    Ok(Stated { game, other, params: vec![], ..stated.clone() })
}

pub(super) fn shadow(stated: &Stated, position: &Position) -> Result<Position> {
    let params = position.game.params();
    let value = |name: &String| params.iter().find(|it| it.0 == name)?.1.parse().ok();
    let values: Vec<i128> = stated.params.iter().filter_map(value).filter(|&it| it >= 0).collect();
    let (count, instance) = (position.heaps.len(), with_params(stated, &values)?);
    if values.len() < stated.params.len() || !instance.game.setup.same_game(&position.game.setup) {
        return Err(Error::bad_input("the position belongs to another game"));
    } else if let Some(heaps) = stated.heaps.filter(|&heaps| heaps != count) {
        let heaps = counted(heaps, "heap");
        return Err(Error::bad_input(format!("the comparison speaks of {heaps}, not {count}")));
    }
    let (scan, name) = (Scan::new(&instance, count)?, position.in_brief());
    let budget = Budget::new(&Limits::default());
    if scan.scan.positions.completed(position.coordinates(), &budget)?.as_ref() != Some(position) {
        return Err(Error::bad_input(format!("the comparison does not speak of {name}")));
    }
    image(&instance.other, &scan.mapped(position)?)?
        .map_err(|why| Error::bad_input(format!("the shadow of {name} is no position: {why}")))
}

/// Solves the small positions of one game, for each number of heaps that it meets.
#[derive(Default)]
pub(super) struct Judge(FxHashMap<usize, Outcomes>);

impl Judge {
    /// The value, if `values` are compared; else 0 for a lost position, and 1 for a won one.
    pub fn score(&mut self, position: &Position, values: bool, budget: &Budget) -> Result<Int> {
        budget.spend(200)?;
        let (heaps, largest) = (position.heaps.len(), position.heaps.iter().max());
        let largest = u32::try_from(largest.unwrap_or(&Int::ZERO))
            .map_err(|_| Error::too_large("a shadow is too large to search"))?;
        let outcomes = match self.0.entry(heaps) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Outcomes::adding(&position.game, heaps)?),
        };
        if values {
            return outcomes.value(position, budget);
        }
        outcomes.prepare(largest.into(), budget)?;
        Ok(u8::from(!outcomes.position_is_lost(position, budget)?).into())
    }
}

/// The positions of a comparison with a fixed number of heaps and no open parameter, and its map.
pub(super) struct Scan {
    pub stated: Stated,
    pub scan: scan::Scan,
    /// For each item of the map: whether it is there, and its value.
    items: Vec<(Term, Term)>,
    pub judges: [Judge; 2],
}

impl Scan {
    pub fn new(stated: &Stated, heaps: usize) -> Result<Self> {
        let Mapping { scope, items, .. } =
            Stated { values: false, ..stated.clone() }.read(heaps)?;
        let size: usize = items.iter().map(|it| it.0.size() + it.1.size()).sum();
        let mut scan = scan::Scan::of(&scope, size + SHADOW_SIZE)?;
        scan.positions.only_ascending = heaps > MAX_IN_ANY_ORDER && scope.game.is_interchangeable();
        Ok(Self { stated: stated.clone(), scan, items, judges: Default::default() })
    }

    /// The heaps that the map gives.
    pub fn mapped(&self, position: &Position) -> Result<Vec<Int>> {
        mapped(&self.items, position)
    }

    /// As [`Obstacle`](super::Obstacle) keeps it.
    pub fn checked(&self) -> (Option<u64>, u64) {
        let (scan, checked) = (&self.scan, self.scan.checked());
        (checked.map(|it| it.0).filter(|_| scan.is_exhaustive()), checked.map_or(0, |it| it.1))
    }

    /// Goes on for about so many steps.
    pub fn advance(&mut self, steps: u64, budget: &Budget) -> Result<Option<Counterexample>> {
        let Self { stated, scan, items, judges: [first, second] } = self;
        let (smallest, values, mut wrong) = (scan.is_exhaustive(), stated.values, None);
        let standing =
            |score: Int| Standing { lost: Some(score.is_zero()), value: values.then_some(score) };
        scan.find(steps, budget, &mut |position, share| {
            let heaps = mapped(items, position)?;
            let shadow = image(&stated.other, &heaps)?;
            let own = first.score(position, values, share)?;
            let theirs =
                shadow.as_ref().ok().map(|it| second.score(it, values, share)).transpose()?;
            if theirs.as_ref() != Some(&own) {
                let standings = [standing(own), theirs.map(standing).unwrap_or_default()];
                let (stated, position) = (stated.clone().into(), position.clone());
                wrong =
                    Some(Counterexample { stated, position, heaps, shadow, standings, smallest });
            }
            Ok(wrong.is_none())
        })?;
        Ok(wrong)
    }
}
