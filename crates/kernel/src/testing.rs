//! What the tests of the arguments share.

use std::collections::BTreeSet;

use crate::Argument;
use crate::automata::Formula;
use crate::induction::fixed::{Arena, Enclosure};
use crate::shape::RayGuess;
use bouton_rules::ground::{Descent, Ground, Ranking};
use bouton_rules::testing::budget;

/// Asserts that some duty fails, and only such as have these words; or with none, that all hold.
/// So the argument would prove its statement if those duties were left out.
#[track_caller]
pub fn fails_only<T>(argument: &Argument<T>, words: Option<&str>) {
    let is_met = |breach| argument.automaton(breach, &budget()).unwrap().is_empty();
    let unmet = argument.duties().iter().filter(|duty| !is_met(&duty.breach));
    let unmet = BTreeSet::from_iter(unmet.map(|duty| duty.about.as_str()));
    let is_meant = |about: &&str| words.is_some_and(|words| about.contains(words));
    assert!(unmet.is_empty() == words.is_none() && unmet.iter().all(is_meant), "{unmet:?}");
    assert_eq!(argument.check(&budget()).unwrap().is_ok(), words.is_none());
}

/// The positions that satisfy a condition in the rule language.
pub fn set(arena: &Arena, text: &str) -> Formula {
    let term = arena.scope.game.claim(text, arena.heaps).unwrap().term;
    arena.translate(&term, "a set").unwrap().meaning
}

/// For a game in which every move lowers the total.
pub fn enclosed(arena: &Argument<Arena>, region: &str) -> Argument<Enclosure> {
    arena.enclosed(&set(arena, region), Ranking(vec![Descent::Total])).unwrap()
}

pub fn no_rays(ground: &Ground, _: &mut dyn FnMut(usize) -> bool) -> RayGuess {
    RayGuess { rays: vec![], are_rays: vec![false; ground.moves.len()] }
}
