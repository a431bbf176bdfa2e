//! Each duty has a false comparison, with a certificate that nothing else would stop.

use std::sync::Arc;

use super::*;
use crate::Proposition;
use crate::automata::Formula;
use crate::induction::general::{GeneralClaim, Generalisation, Profiling, Unranked};
use crate::logic::faultless_formula;
use crate::period::Cycle;
use crate::testing::{enclosed, fails_only, no_rays, set};
use bouton_rules::ground::{Descent, Ranking};
use bouton_rules::term::{Term, Var};
use bouton_rules::testing::{budget, game};
use bouton_rules::{Game, Numeration};

const ONE: &str = "heaps any; move any x: x' == x - 1";
const TWO: &str = "heaps any; move any x: x' == x - 2";
const ONE_OR_TWO: &str = "heaps any; move any x: 1 <= x - x' <= 2";
const EVEN: &str = "a % 2 == 0";

fn stated(games: [&str; 2], heaps: Option<usize>, given: &str, map: &str) -> Comparison {
    let ([game, other], given) = (games.map(game), Some(given.into()).filter(|_| given != "1"));
    Comparison { game, other, heaps, given, map: map.into(), values: false, params: vec![] }
}

fn only_case(games: [&str; 2], heaps: usize, given: &str, map: &str) -> Arc<Case> {
    Cases::of(&stated(games, Some(heaps), given, map), &budget()).unwrap().each()[0].clone()
}

fn all_premises(premises: &[Term], _: &Term) -> Result<Vec<usize>> {
    Ok((0..premises.len()).collect())
}

/// A comparison of single heaps, and its certificate.
#[derive(Clone, Copy)]
struct Match<'a> {
    games: [&'a str; 2],
    given: &'a str,
    map: &'a str,
    region: &'a str,
    /// For each game, its lost positions if they are all known.
    lost: [Option<&'a str>; 2],
    /// A condition on the heap `a` and its shadow `b`.
    shadows: &'a str,
}

const SAME: Match = Match {
    games: [ONE, ONE],
    given: "1",
    map: "a",
    region: "1",
    lost: [None; 2],
    shadows: "a == b",
};

impl Match<'_> {
    fn parts(self) -> (Argument<Pairing>, [Side; 2], Formula) {
        let case = only_case(self.games, 1, self.given, self.map);
        let pairing = Pairing::of(&case, Numeration::BINARY).unwrap();
        let sides = [0, 1].map(|side| {
            let (arena, lost) = (&pairing.arenas[side], self.lost[side]);
            let known = Formula::Constant(lost.is_some());
            Side::new(&enclosed(arena, self.region), &set(arena, lost.unwrap_or("0")), Some(&known))
        });
        let shadows = game("nim").claim(self.shadows, 3).unwrap().term;
        (pairing, sides.map(Result::unwrap), faultless_formula(&shadows).unwrap())
    }

    #[track_caller]
    fn fails_only(self, words: Option<&str>) {
        let (pairing, sides, shadows) = self.parts();
        fails_only(&pairing.matched(sides, &shadows).unwrap(), words);
    }
}

#[test]
fn matched_moves_need_each_duty() {
    let doubled = Match { games: [ONE, TWO], map: "2 * a", shadows: "b == 2 * a", ..SAME };
    doubled.fails_only(None);
    Match { map: "2 * a + 2", ..doubled }.fails_only(Some("an image is no shadow"));
    for games in [[ONE, ONE_OR_TWO], [ONE_OR_TWO, ONE]] {
        Match { games, ..SAME }.fails_only(Some("neither copied"));
    }
    for change in ["won if sum(heaps) == 0", "misere"] {
        let other = &format!("{ONE}; {change}");
        for games in [[ONE, other], [other, ONE]] {
            Match { games, ..SAME }.fails_only(Some("one game is over"));
        }
    }

    let known = Match { lost: [Some(EVEN); 2], map: "a + 2", shadows: "b == a + 2", ..SAME };
    known.fails_only(None);
    let shifted = Match { map: "a + 1", shadows: "b == a + 1", ..known };
    shifted.fails_only(Some("different outcomes"));
    for lost in [[Some(EVEN), Some("a % 2 == 1")], [Some("a % 2 == 1"), Some(EVEN)]] {
        Match { lost, ..shifted }.fails_only(Some("has no move to one called lost"));
    }
}

#[test]
fn each_position_needs_a_legal_image() {
    let at_zero = Match { given: "a == 0", region: "a == 0", ..SAME };
    at_zero.fails_only(None);
    Match { map: "a - 1", ..at_zero }.fails_only(Some("no legal position"));
    Match { map: "a // (a % 2)", ..at_zero }.fails_only(Some("the map has no value"));
    let faulty = &format!("{ONE}; require 1 // (sum(heaps) % 2) == 0");
    Match { games: [ONE, faulty], ..at_zero }.fails_only(Some("no value at an image"));
}

#[test]
fn a_certificate_has_to_be_about_its_own_case() {
    let (pairing, sides, shadows) = SAME.parts();
    let ([own, other], [foreign, also_foreign]) = (sides.clone(), SAME.parts().1);
    assert!(pairing.matched([foreign, other], &shadows).is_err());
    assert!(pairing.matched([own, also_foreign], &shadows).is_err());
    assert!(pairing.matched(sides, &Match { shadows: "a == c", ..SAME }.parts().2).is_err());

    let filtered = stated([ONE, ONE], Some(2), "a > 0", "h for h in heaps if h > 0");
    let cases = Cases::of(&filtered, &budget()).unwrap();
    let argue = |case: &Arc<Case>| {
        let pairing = Pairing::of(case, Numeration::BINARY).unwrap();
        let nothing = Formula::Constant(false);
        let side = |arena| Side::new(&enclosed(arena, "1"), &nothing, Some(&nothing)).unwrap();
        pairing.matched(pairing.arenas.each_ref().map(side), &nothing).unwrap()
    };
    let [first, second] = [0, 1].map(|at| argue(&cases.each()[at]));
    let joined = cases.joined(&[first.clone(), second.clone()]).unwrap();
    assert_eq!(joined.duties().len(), first.duties().len() + second.duties().len());
    assert!(cases.joined(std::slice::from_ref(&first)).is_err());
    assert!(cases.joined(&[second, first]).is_err());
}

#[test]
fn copied_moves_need_each_duty() {
    let (now, next) = (Term::from(Var::Now(0)), Term::from(Var::Next(0)));
    let copied = |games, given: &str, extras, answers: [&Term; 2]| {
        let case = only_case(games, 1, given, "a");
        let answers = answers.map(|it| vec![Some(Answer { kind: 0, unknowns: vec![it.clone()] })]);
        let (region, ranking) = (case.scope.given.clone(), Ranking(vec![Descent::Total]));
        Copying { region, extras, answers, ranking }.argument(&case, &all_premises).unwrap()
    };
    let alike = |games, given| copied(games, given, vec![], [&next; 2]);
    let changed = |change: &str| format!("{ONE}; {change}");
    let (negative, capped) =
        (changed("state s = sum(heaps) - 1"), changed("require max(heaps) < 9"));
    fails_only(&alike([ONE, ONE], "1"), None);
    fails_only(&alike([&negative, ONE], "1"), Some("starts below 0"));
    fails_only(&alike([ONE, &capped], "1"), Some("no legal image"));
    let (won, lost) = (changed("won if max(heaps) == 0"), changed("lost if max(heaps) == 0"));
    let early = changed("lost if max(heaps) == 1");
    fails_only(&alike([&lost, &won], "1"), Some("end differently"));
    fails_only(&alike([ONE, &early], "1"), Some("end differently"));
    fails_only(&alike([ONE, ONE_OR_TWO], "1"), Some("of game 2 has no copy"));
    fails_only(&alike([ONE_OR_TWO, ONE], "1"), Some("of game 1 has no copy"));

    // The games differ only where play has left the region.
    let stuck = "heaps any; move any x: x' == x - 1 and x != 1";
    fails_only(&alike([ONE, stuck], "a >= 2"), Some("of game 1 has no copy"));
    // Each move has an answer, but one that leads elsewhere.
    let all = "heaps any; move any x: x' == 0";
    let answers = [&Term::FALSE, &(now - Term::TRUE)];
    fails_only(&copied([ONE, all], "1", vec![], answers), Some("has no copy"));
    // The certificate gives the other game a state that it does not start with.
    let over = changed("state s = 1; won if s == 1");
    fails_only(&copied([ONE, &over], "1", vec![Term::FALSE], [&next; 2]), Some("no legal image"));
}

#[test]
fn independent_heaps_need_each_duty() {
    let argued = |games, map, image: &str, cycles| {
        let image = game("nim").quantity(image, 2).unwrap();
        only_case(games, 2, "1", map).heap_by_heap(
            HeapMap { image, cycles },
            no_rays,
            &all_premises,
        )
    };
    let same = |games, cycles| argued(games, "a, b", "a", cycles).unwrap();
    fails_only(&argued([ONE, TWO], "2 * a, 2 * b", "2 * a", None).unwrap(), None);
    let unlike = argued([ONE, TWO], "2 * a, 2 * b + 2", "2 * a", None).unwrap();
    fails_only(&unlike, Some("its legal image"));
    fails_only(&same([ONE, ONE_OR_TWO], None), Some("in game 2 has no copy"));
    fails_only(&same([ONE_OR_TWO, ONE], None), Some("in game 1 has no copy"));
    fails_only(&same(["heaps any; move any x: x' == 1 - x"; 2], None), Some("no smaller"));
    let halves = "heaps any; split x into y, z: y + z == x";
    fails_only(&same([halves, halves], None), None);
    fails_only(&same([halves, "grundy"], None), Some("has no copy"));

    let cycle = |length: u32| {
        (Cycle { start: 0, length: length.into(), step: 0 }, Vec::from_iter(0..length))
    };
    let odd = "heaps any; move any x: x - x' in {1, 3}";
    fails_only(&same([ONE, odd], Some([cycle(2), cycle(2)])), None);
    fails_only(&same([ONE, ONE_OR_TWO], Some([cycle(2), cycle(3)])), Some("differ in value"));
    for games in [[ONE, ONE_OR_TWO], [ONE_OR_TWO, ONE]] {
        fails_only(&same(games, Some([cycle(2), cycle(2)])), Some("called lost"));
    }

    let (misere, dependent) = (format!("{ONE}; misere"), format!("{ONE} and x == max(heaps)"));
    assert!(argued([&misere, &misere], "a, b", "a", None).is_err());
    assert!(argued([ONE, &dependent], "a, b", "a", None).is_err());
    assert!(argued([ONE, ONE], "a, b", "a + 0 * (1 // b)", None).is_err());
    assert!(argued([ONE, ONE], "a, b, a", "a", None).is_err());
}

fn with_no_signs(claim: &GeneralClaim) -> Result<Argument<Generalisation>> {
    Unranked::new(Profiling::new(claim, None)?)?.ranked(&Ranking(vec![Descent::Total]))
}

fn nothing_is_lost(game: &Game) -> Argument<Generalisation> {
    let claim = GeneralClaim::of(&Proposition::for_any_heaps(game, "False").unwrap());
    with_no_signs(&claim.unwrap()).unwrap()
}

#[test]
fn any_number_of_independent_heaps_all_need_an_image() {
    let games = ["heaps any; move any x: x' == x - 1 and x' > 0", ONE];
    let less = |given| stated(games, None, given, "h - 1 for h in heaps");
    let argued = |given| less(given).each_heap(None, no_rays, &with_no_signs).unwrap();
    fails_only(&argued("all(h >= 1 for h in heaps)"), None);
    fails_only(&argued("1"), Some("called won"));

    let narrower = |claim: &GeneralClaim| {
        with_no_signs(&GeneralClaim { given: Some(claim.claim.clone()), ..claim.clone() })
    };
    assert!(less("1").each_heap(None, no_rays, &narrower).is_err());
    let filtered = stated(games, None, "1", "h - 1 for h in heaps if h > 2");
    assert!(filtered.each_heap(None, no_rays, &with_no_signs).is_err());
}

#[test]
fn overlaid_games_need_each_duty() {
    let overlaid = |games, given, theorems| {
        let overlay = Overlay { theorems, ..Overlay::default() };
        stated(games, None, given, "heaps").overlaid(overlay, &with_no_signs)
    };
    let plain = |games, given| overlaid(games, given, [None, None]).unwrap();
    let (won, capped) =
        (format!("{ONE}; won if sum(heaps) == 0"), format!("{ONE}; require max(heaps) < 9"));
    let (stuck, looping) =
        (format!("{ONE} and sum(heaps) != 1"), "heaps any; move any x: x' == 1 - x");
    fails_only(&plain([ONE, "heaps any; move any y: y - y' == 1"], "1"), None);
    fails_only(&plain([ONE, ONE_OR_TWO], "1"), Some("of game 2 is neither copied"));
    fails_only(&plain([ONE_OR_TWO, ONE], "1"), Some("of game 1 is neither copied"));
    fails_only(&plain([ONE, &won], "1"), Some("end differently"));
    fails_only(&plain([ONE, &capped], "1"), Some("no legal position"));
    fails_only(&plain([ONE, &stuck], "sum(heaps) >= 2"), Some("neither copied"));
    fails_only(&plain([looping; 2], "1"), Some("never ends"));

    let theorems = [ONE, TWO].map(|rules| Some(nothing_is_lost(&game(rules))));
    fails_only(&overlaid([ONE, TWO], "1", theorems.clone()).unwrap(), Some("called won"));
    assert!(overlaid([TWO, ONE], "1", theorems).is_err());
    let shifted = stated([ONE, ONE], None, "1", "h + 1 for h in heaps");
    assert!(shifted.overlaid(Overlay::default(), &with_no_signs).is_err());
}
