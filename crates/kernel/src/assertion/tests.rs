//! A false claim about outcomes is stopped, whatever knowledge comes with it.

use super::*;
use crate::induction::fixed::Arena;
use crate::logic::Coding;
use crate::period::Cycle;
use crate::shape::Examiner;
use crate::testing::{enclosed, fails_only, no_rays, set};
use bouton_rules::rules::read_assertion;
use bouton_rules::testing::{budget, game};

const ONE_OR_TWO: &str = "heaps any; move any x: 1 <= x - x' <= 2";

fn read(game: &Game, heaps: usize, claim: &str) -> Queried {
    let claim = read_assertion(claim, &game.setup.rules, heaps).unwrap();
    Assertion::new(game, Some(heaps), claim).unwrap().read().unwrap()
}

/// That within the region exactly these single heaps are lost.
fn knowledge(game: &Game, region: &str, lost: &str) -> Argument<Knowledge> {
    let scope = Scope::narrowed(game, 1, Some(region)).unwrap();
    let arena = Arena::of(&scope, &Coding::default(), Numeration::BINARY).unwrap();
    enclosed(&arena, region).classified(&set(&arena, lost), None).unwrap().knowledge().unwrap()
}

fn periodic(game: &Game, length: u32) -> Result<Argument<Periodic>> {
    let cycle = Cycle { start: 0, length: length.into(), step: 0 };
    Periodic::of(Examiner { game, find_rays: no_rays }, (0..length).collect(), cycle)
}

#[test]
fn knowledge_has_to_be_right_and_about_the_positions_asked() {
    let (game, is_false) = (&game(ONE_OR_TWO), Some("the claim is false"));
    let argued = |claim, known: Argument<Knowledge>| read(game, 1, claim).argue(&[known]);
    let all = || knowledge(game, "1", "a % 3 == 0");
    fails_only(&argued("lost == lost(a + 3)", all()).unwrap(), None);
    fails_only(&argued("lost == lost(a + 2)", all()).unwrap(), is_false);
    fails_only(&argued("lost == lost(a - 3)", all()).unwrap(), is_false);
    let wrong = knowledge(game, "1", "a % 2 == 0");
    fails_only(&argued("lost == lost(a + 2)", wrong).unwrap(), Some("called lost"));
    let small = || knowledge(game, "a < 100", "a % 3 == 0");
    fails_only(&argued("a > 90 or lost == lost(a + 3)", small()).unwrap(), None);
    fails_only(&argued("a < 100 or lost", small()).unwrap(), is_false);
    fails_only(&argued("a < 100 or not lost", small()).unwrap(), is_false);

    assert!(argued("grundy < 2", all()).is_err(), "outcomes say nothing of values");
    assert!(argued("lost(a, a)", all()).is_err(), "nor of more heaps");
    assert!(read(&game.with_misere(), 1, "lost == lost(a + 3)").argue(&[all()]).is_err());
}

#[test]
fn a_period_speaks_only_of_its_own_game() {
    let game = &game(ONE_OR_TWO);
    let values = periodic(game, 3).unwrap();
    let argued = |claim| read(game, 2, claim).argue(&[values.knowledge(2).unwrap()]).unwrap();
    fails_only(&argued("grundy == (a % 3) ^ (b % 3)"), None);
    fails_only(&argued("grundy == (a + b) % 3"), Some("the claim is false"));
    let wrong = periodic(game, 2).unwrap().knowledge(1).unwrap();
    fails_only(&read(game, 1, "grundy < 2").argue(&[wrong]).unwrap(), Some("called lost"));
    assert!(periodic(&game.with_misere(), 3).is_err());

    let proved = values.check(&budget()).unwrap().unwrap();
    let decided = |game, claim| read(game, 1, claim).by_period(&proved, &budget());
    assert!(decided(game, "grundy == grundy(a + 3)").unwrap().is_ok());
    assert_eq!(decided(game, "a < 1000 or grundy < 2").unwrap().err(), Some(1001.into()));
    let nim = self::game("nim");
    assert!(decided(&nim, "grundy < 3").is_err());

    let greedy = self::game(&format!("{ONE_OR_TWO} and x == max(heaps)"));
    let alone = periodic(&greedy, 3).unwrap();
    assert!(alone.knowledge(1).is_ok() && alone.knowledge(2).is_err());
    let alone = alone.check(&budget()).unwrap().unwrap();
    assert!(read(&greedy, 1, "lost(a, a)").by_period(&alone, &budget()).is_err());
}
