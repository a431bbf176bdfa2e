//! A move that a person asks for, and the legal move that it means.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use super::objection::objection;
use bouton_rules::budget::Budget;
use bouton_rules::game::Change;
use bouton_rules::ground::GroundMove;
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots, Term};
use bouton_rules::words::{brief, counted, listed, unknown_name};
use bouton_rules::{Error, Limits, Move, Natural, Position, Result};

/// What a player wants to do. What it leaves unsaid, the rules fill in if they leave no choice:
/// the token that the move needs, the new state, or the heap that stones must move to.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub(super) sizes: BTreeMap<usize, Vec<Int>>,
    pub(super) spend: Option<String>,
    pub(super) state: Vec<(String, Int)>,
}

impl Attempt {
    /// Leaves a heap (from 0) with one new size, or split into several.
    #[must_use]
    pub fn leave<N: Into<Natural>>(
        mut self,
        heap: usize,
        sizes: impl IntoIterator<Item = N>,
    ) -> Self {
        self.sizes.insert(heap, sizes.into_iter().map(|size| size.into().0).collect());
        self
    }

    /// Takes stones from a heap (from 0) of this position, unless it has too few.
    pub fn take(self, position: &Position, heap: usize, stones: &Natural) -> Result<Self> {
        let size = size_of(position, heap)?;
        if self.sizes.contains_key(&heap) {
            return Err(Error::bad_input(format!("heap {} is named twice", heap + 1)));
        }
        if stones.0 > *size {
            let has = if size.is_zero() {
                "is empty".into()
            } else {
                format!("has only {}", brief(size))
            };
            return Err(Error::bad_input(format!("heap {} {has}", heap + 1)));
        }
        Ok(self.leave(heap, [Natural(size - &stones.0)]))
    }

    /// Spends this token.
    #[must_use]
    pub fn spend(self, token: &str) -> Self {
        Self { spend: Some(token.into()), ..self }
    }

    /// Gives a state this new value.
    #[must_use]
    pub fn state(mut self, name: &str, value: Natural) -> Self {
        self.state.push((name.into(), value.0));
        self
    }

    /// The legal move that is meant, or an error that says why there is none.
    pub fn check(&self, position: &Position, limits: &Limits) -> Result<Move> {
        let budget = Budget::new(limits);
        self.check_names(position)?;
        if position.ending()?.is_some() {
            return Err(Error::bad_input("the game is over"));
        }
        let mut exact = self.matches(position, true, &budget)?;
        if exact.iter().any(|found| found.spend.is_none()) {
            exact.retain(|found| found.spend.is_none());
        }
        let as_typed = self.changes(position);
        if exact.iter().any(|found| found.changes == as_typed) {
            exact.retain(|found| found.changes == as_typed);
        }
        match &exact[..] {
            [only] => return Ok(only.clone()),
            [first, second, ..] => return Err(ambiguity(position, first, second)),
            [] => {}
        }
        match &self.matches(position, false, &budget)?[..] {
            [only]
                if only.spend.as_deref() == self.spend.as_deref()
                    && !self.changes(position).is_empty() =>
            {
                Ok(only.clone())
            }
            _ => Err(Error::bad_input(objection(self, position, &budget)?)),
        }
    }

    fn check_names(&self, position: &Position) -> Result<()> {
        let setup = &position.game.setup;
        self.sizes.keys().try_for_each(|&heap| size_of(position, heap).map(drop))?;
        self.spend.iter().try_for_each(|token| setup.token(token).map(drop))?;
        if self.sizes.values().any(Vec::is_empty) {
            return Err(Error::bad_input("a heap needs a new size"));
        }
        match self.state.iter().find(|(name, _)| setup.rules.state(name).is_none()) {
            Some((name, _)) => {
                Err(unknown_name("state", name, position.state().iter().map(|it| it.0)))
            }
            None => Ok(()),
        }
    }

    /// The index of the token that was named.
    pub(super) fn token(&self, position: &Position) -> Option<usize> {
        self.spend.as_ref().and_then(|token| position.game.setup.rules.token(token))
    }

    pub(super) fn changes(&self, position: &Position) -> Vec<Change> {
        let changed =
            self.sizes.iter().filter(|(heap, sizes)| sizes[..] != position.heaps[**heap..=**heap]);
        changed
            .map(|(&heap, sizes)| Change::new(heap, position.heaps[heap].clone(), sizes.clone()))
            .collect()
    }

    /// Enough of the legal moves that fit to tell whether there is just one. If `exact`, the heaps
    /// that were not mentioned stay.
    pub(super) fn matches(
        &self,
        position: &Position,
        exact: bool,
        budget: &Budget,
    ) -> Result<Vec<Move>> {
        let (changes, setup) = (self.changes(position), &position.game.setup);
        let spend = self.token(position);
        let restrict =
            |rule: &GroundMove, bounds: &mut Slots<Interval>| {
                for heap in rule.changes.iter().copied().filter(|&c| c < position.heaps.len()) {
                    match self.sizes.get(&heap) {
                        Some(sizes) => bounds.next[heap] = Interval::point(sizes[0].clone()),
                        None if exact => {
                            bounds.next[heap] = Interval::point(position.heaps[heap].clone())
                        }
                        None => {}
                    }
                }
                for (name, value) in &self.state {
                    let state = position.heaps.len() + setup.rules.state(name).unwrap_or(0);
                    bounds.next[state] = Interval::point(value.clone());
                }
                for split in &rule.splits {
                    let Some(sizes) = self.sizes.get(&split.heap) else { return false };
                    split.parts.iter().zip(sizes).for_each(|(&part, size)| {
                        bounds.locals[part] = Interval::point(size.clone())
                    });
                }
                (spend.is_none() || rule.spend == spend)
                    && changes.iter().all(|change| covers(rule, change))
            };
        let mut found = Vec::new();
        position.visit_some_moves(budget, restrict, |candidate| {
            let has = |(name, value): &(String, Int)| {
                setup.rules.state(name).is_some_and(|it| candidate.extras[it] == *value)
            };
            if self.state.iter().all(has) && !found.contains(&candidate) {
                found.push(candidate);
            }
            Ok(if found.len() < 64 { Continue(()) } else { Break(()) })
        })?;
        Ok(found)
    }
}

fn size_of(position: &Position, heap: usize) -> Result<&Int> {
    position.heaps.get(heap).ok_or_else(|| {
        let (number, heaps) = (heap.saturating_add(1), counted(position.heaps.len(), "heap"));
        Error::bad_input(format!("there is no heap {number}; the game has {heaps}"))
    })
}

/// Whether the rule changes this heap, into this many parts.
pub(super) fn covers(rule: &GroundMove, change: &Change) -> bool {
    match rule.split_of(change.heap) {
        // Two of many equal parts are enough to say what is meant.
        Some(split) if split.more_copies != Term::FALSE => {
            let copies = change.to.get(split.parts.len() - 1..).unwrap_or_default();
            change.to.len() > 1 && copies.first().is_some_and(|it| copies.iter().all(|c| c == it))
        }
        Some(split) => split.parts.len() == change.to.len(),
        None => change.to.len() == 1 && rule.changes.contains(&change.heap),
    }
}

fn ambiguity(position: &Position, first: &Move, second: &Move) -> Error {
    if first.spend != second.spend {
        let tokens: Vec<String> =
            [first, second].iter().flat_map(|it| it.spend()).map(|it| format!("`{it}`")).collect();
        return Error::bad_input(format!(
            "both {} allow that; say which to spend",
            listed(&tokens)
        ));
    }
    let (one, other) = (position.after(first), position.after(second));
    let differing = one.state().into_iter().zip(other.state()).find(|(a, b)| a != b);
    Error::bad_input(match differing {
        Some(((name, a), (_, b))) => {
            format!("the state is yours to choose too, as in {name}={a} or {name}={b}")
        }
        None => "that could be more than one move".into(),
    })
}
