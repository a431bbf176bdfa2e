//! Misère quotients: what takes the place of Grundy values when whoever cannot move wins.

mod candidate;
mod engine;
mod finder;
mod presentation;
mod survey;
#[cfg(test)]
mod tests;

use std::fmt;

pub use engine::QuotientEngine;

use self::finder::{Finder, may_repeat};
use self::presentation::Presentation;
use crate::plan::Aside;
use crate::plan::effort::scaled;
use crate::sequence::Cycle;
use crate::shape::examine;
use crate::shape::heap_rules::HeapRules;
use bouton_kernel::quotient::{Element, Heaps, Verified};
use bouton_rules::budget::Budget;
use bouton_rules::error::Stop;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::{Error, Game, Limits, Natural, Result, Shortage};

/// The multiplication table then takes 64 MiB.
const MAX_ORDER: usize = 4096;
/// Where no theorem can prove a period, further heaps would only lengthen the list.
const DEFAULT_LAST_HEAP: u64 = 200;

fn too_many_elements() -> Error {
    Error::too_large(format!("the search needed a monoid of over {MAX_ORDER} elements"))
}

fn has_none(game: &Game) -> Error {
    if Heaps::of(examine(&game.with_misere())).is_some() {
        let message = "this `won if` is not misère play: a player may have stones and no move";
        return Error::bad_input(message).with_help("add `misere`, if that player is to win too");
    }
    Error::bad_input("the game has no quotient for its single heaps").with_help(
        "that needs independent heaps with the same rules, and no tokens, state or other endings \
         than the last stone",
    )
}

/// The quotient of the heaps up to [`computed`](Self::computed), which an exact check has verified.
/// With a [`period`](Self::period), it is that of all heaps.
///
/// Elements are given by their names, which are words in the generators such as `a*b^2` and `1`.
pub struct Quotient {
    monoid: Verified,
    rules: HeapRules,
    presentation: Presentation,
    obstacle: Option<Error>,
    /// Whether a periodicity theorem is known for the rules.
    #[doc(hidden)]
    pub may_repeat: bool,
}

impl Quotient {
    /// Goes on until a period is proved, but at most up to heap `max`. Without a `max`, it gives up
    /// after a small share of the work limit. A limit is no error: it ends the verified part.
    ///
    /// The game's heaps must be independent and alike. It is played misère, unless a `won if` says
    /// how it ends: that has to amount to misère play.
    pub fn of(game: &Game, max: Option<u64>, limits: &Limits) -> Result<Self> {
        let game = if game.last_move_may_lose() { game.clone() } else { game.with_misere() };
        let mut heaps = Heaps::of(examine(&game)).ok_or_else(|| has_none(&game))?;
        let budget = Budget::new(limits);
        let effort = if max.is_some() { u64::MAX } else { scaled(limits.work()) };
        let last = max.unwrap_or(if may_repeat(&heaps) { u64::MAX } else { DEFAULT_LAST_HEAP });
        let last = last.min(heaps.rules().sizes().map_or(u64::MAX, |sizes| sizes - 1));
        Self::find(&mut heaps, &mut Finder::new(), last, effort, &budget)
    }

    fn find(
        heaps: &mut Heaps,
        finder: &mut Finder,
        last: u64,
        effort: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let guess = Aside::guess_of_quotient(effort);
        let obstacle = match guess.run(budget, |share| finder.run(heaps, last, share)) {
            Err(error) if error.stop() == Some(Stop::Share) => {
                let error = Error::stopped(Stop::Share, "the search used up its share of the work");
                Some(error.short_of(Shortage::Work(None)))
            }
            Err(error) if !error.is_limit() => return Err(error),
            end => end.err(),
        };
        let monoid =
            finder.candidate.monoid(finder.period(heaps), budget)?.verified(heaps, budget)?;
        let monoid =
            monoid.expect("the finder has surveyed the positions that the check goes through");
        let (presentation, may_repeat) = (Presentation::of(&monoid), may_repeat(heaps));
        Ok(Self { monoid, rules: heaps.rules().clone(), presentation, obstacle, may_repeat })
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// Each generator's name, with the first heap that has it as its element.
    pub fn generators(&self) -> &[(String, u64)] {
        &self.presentation.generators
    }

    /// Pairs of equal words. Applied from left to right, they turn any word into a name.
    pub fn relations(&self) -> &[(String, String)] {
        &self.presentation.relations
    }

    /// The elements of the lost positions.
    pub fn lost(&self) -> Vec<&str> {
        let lost = self.presentation.in_order.iter().filter(|&&it| self.monoid.lost.contains(it));
        lost.map(|&element| self.name(element)).collect()
    }

    /// The element of a heap, if it is legal and was computed or follows from the period.
    pub fn element(&self, heap: &Natural) -> Option<&str> {
        Some(self.name(self.element_of(&heap.0).filter(|_| self.rules.allows(heap.0.clone()))?))
    }

    /// The largest heap that was taken in one by one.
    pub fn computed(&self) -> u64 {
        (self.monoid.heaps.len() as u64).saturating_sub(1)
    }

    /// How the heaps' elements repeat, if that is proved to go on for ever.
    pub fn period(&self) -> Option<Cycle> {
        self.monoid.period
    }

    /// Whether every legal heap has its element: by a period, or because there are no larger ones.
    #[doc(hidden)]
    pub fn is_complete(&self) -> bool {
        self.monoid.period.is_some() || self.rules.sizes() == Some(self.computed() + 1)
    }

    /// What stopped the search at the next heap, unless it was a period or the last heap asked for.
    pub fn obstacle(&self) -> Option<&Error> {
        self.obstacle.as_ref()
    }

    fn name(&self, element: Element) -> &str {
        &self.presentation.names[element as usize]
    }

    #[doc(hidden)]
    pub fn times(&self, one: Element, other: Element) -> Element {
        self.monoid.times(one, other)
    }

    #[doc(hidden)]
    pub fn is_lost(&self, element: Element) -> bool {
        self.monoid.lost.contains(element)
    }

    #[doc(hidden)]
    pub fn element_of(&self, heap: &Int) -> Option<Element> {
        let listed = usize::try_from(heap).ok().and_then(|heap| self.monoid.heaps.get(heap));
        listed.copied().or_else(|| {
            let Cycle { start, length, .. } = self.monoid.period?;
            Some(
                self.monoid.heaps[start.to_usize()
                    + usize::try_from((heap - start) % Int::from(length)).ok()?],
            )
        })
    }
}

impl fmt::Debug for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Quotient")
            .field("order", &self.order())
            .field("computed", &self.computed())
            .field("period", &self.monoid.period)
            .finish_non_exhaustive()
    }
}
