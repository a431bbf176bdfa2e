use super::*;
use bouton_kernel::quotient::{Elements, Monoid};
use bouton_rules::engine::{Engine, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::testing::{Plain, budget, game, positions};
use bouton_rules::{Basis, ErrorKind, Outcome};
use bouton_solver::Solver;

fn quotient(name: &str, max: Option<u64>) -> Quotient {
    Quotient::of(&game(name), max, &Limits::default()).unwrap()
}

/// From T. Plambeck and A. Siegel, "Misère quotients for impartial games" (2008).
#[test]
fn published_quotients_are_found() {
    for (name, order, lost, period) in
        [("octal:0.123", 20, 5, 5), ("octal:0.34", 12, 3, 8), ("kayles", 40, 9, 12)]
    {
        let found = quotient(name, None);
        let figures = (found.order(), found.lost().len(), found.period().unwrap().length);
        assert_eq!(figures, (order, lost, period), "{name}");
    }
    let orders = [1, 2, 5, 9, 12].map(|heap| quotient("kayles", Some(heap)).order());
    assert_eq!(orders, [2, 6, 12, 18, 24]);
    let dawson = quotient("dawsons-kayles", Some(26));
    assert_eq!((dawson.order(), dawson.computed(), dawson.period()), (144, 26, None));
}

#[test]
fn the_presentation_of_small_nim_is_the_known_one() {
    let found = quotient("nim", Some(3));
    assert_eq!(found.generators(), [("a".into(), 1), ("b".into(), 2)]);
    assert_eq!(found.relations(), [("a^2".into(), "1".into()), ("b^3".into(), "b".into())]);
    assert_eq!((found.lost(), found.element(&3u64.into())), (vec!["a", "b^2"], Some("a*b")));
    assert_eq!(found.element(&4u64.into()), None);
}

#[test]
fn random_octal_games_agree_with_the_plain_search() {
    let (mut random, mut checked) = (fastrand::Rng::with_seed(19), 0);
    let coded = std::iter::repeat_with(|| {
        format!("octal:{}.{:03o}", 4 * random.u8(..2), random.u16(1..512))
    });
    let others =
        ["grundy", "lasker", "subtract:squares", "heaps a, b; move any x: 1 <= x - x' <= x // 2"];
    let capped = "heaps any; require max(heaps) <= 5; move any x: x - x' == 2; split x into y, z: \
         x - y - z == 1";
    for name in coded.take(25).chain(others.into_iter().chain([capped]).map(String::from)) {
        let game = game(&name).with_misere();
        let (mut plain, mut engine) = (Plain::new(&game), QuotientEngine::new(&game));
        for position in positions(&game, game.heap_count().unwrap_or(3), 6).iter().step_by(7) {
            checked += usize::from(plain.check(&mut engine, position));
        }
    }
    assert!(checked > 1300, "{checked}");
}

#[test]
fn a_position_that_a_quotient_answers_has_its_value_if_a_search_is_short() {
    let game = game("kayles").with_misere();
    let answer = Solver::new(&game).solve(&game.position([55]).unwrap()).unwrap();
    assert_eq!((answer.basis(), answer.misere_grundy()), (Basis::Proof, Some(2u64.into())));
}

#[test]
fn a_search_that_has_failed_is_not_tried_again_on_more_stones() {
    let game = game("kayles").with_misere();
    let mut solver = Solver::new(&game);
    solver.solve(&game.position([25, 20, 17, 12, 9]).unwrap()).unwrap();
    let (position, budget) = (&game.position([25, 20, 17, 12, 10]).unwrap(), budget());
    let before = budget.work_left();
    solver.ask(&Question { position, max_moves: 1, target: None }, &budget).unwrap();
    assert!(before - budget.work_left() < 100_000);
}

#[test]
fn an_ending_at_the_last_stone_is_misere_play_if_every_heap_has_a_move() {
    let (kayles, dawson) = ("{1, 2}", "{2}");
    for (amounts, ending, applies) in [
        (kayles, "won if sum(heaps) == 0", true),
        (kayles, "won if not any(heaps)", true),
        (kayles, "won if max(heaps) < 1; misere", true),
        (dawson, "won if sum(heaps) == 0; misere", true),
        (dawson, "won if sum(heaps) == 0", false),
        (kayles, "won if sum(heaps) <= 1", false),
        (kayles, "lost if sum(heaps) == 0; misere", false),
        (kayles, "won if sum(heaps) == 0 or len(heaps) > 20", false),
        (kayles, "won if sum(heaps) == 0 or count(h == 2 for h in heaps) > 8", false),
    ] {
        let game = game(&format!(
            "heaps any; move any x: x - x' in {amounts}; \
             split x into y, z: x - y - z in {amounts}; {ending}"
        ));
        let (mut plain, mut engine) = (Plain::new(&game), QuotientEngine::new(&game));
        let all = positions(&game, 2, 7);
        let checked = all.iter().filter(|position| plain.check(&mut engine, position)).count();
        assert_eq!(checked, if applies { all.len() - 1 } else { 0 }, "{amounts}: {ending}");
    }
    let rules = format!("{}\nwon if sum(heaps) == 0", game("kayles").rules());
    let game = Game::from_rules(&rules).unwrap();
    let answer = Solver::new(&game).solve(&game.position([10u64.pow(18)]).unwrap());
    assert_eq!(answer.unwrap().basis(), Basis::Period);
}

#[test]
fn a_period_gives_what_further_heaps_would() {
    let (mut random, mut periodic) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..40 {
        let game = game(&format!("octal:0.{:03o}", random.u16(1..512))).with_misere();
        let found =
            Quotient::of(&game, Some(50), &Limits::default().with_work(20_000_000)).unwrap();
        if found.period().is_none() {
            continue;
        }
        periodic += 1;
        let mut heaps = Heaps::of(examine(&game)).unwrap();
        let last = 2 * found.computed().to_usize();
        heaps.reach(last, &budget()).unwrap();
        let elements = (0..=last).flat_map(|heap| found.element_of(&heap.into())).collect();
        let longer = Monoid { heaps: elements, ..found.monoid.clone() };
        assert!(longer.verified(&heaps, &budget()).unwrap().is_some(), "{game:?}");
    }
    assert!(periodic >= 8, "{periodic}");
}

#[test]
fn damaged_monoids_are_rejected() {
    let (found, mut heaps) = (
        quotient("octal:0.123", None),
        Heaps::of(examine(&game("octal:0.123").with_misere())).unwrap(),
    );
    heaps.reach(found.computed().to_usize(), &budget()).unwrap();
    let passes = |damage: &dyn Fn(&mut Monoid)| {
        let mut monoid = found.monoid.clone();
        damage(&mut monoid);
        monoid.verified(&heaps, &budget()).unwrap().is_some()
    };
    assert!(passes(&|_| {}));
    let cycle = found.period().unwrap();
    assert!(!passes(&|it| it.period = Some(Cycle { length: cycle.length - 1, ..cycle })));
    assert!(!passes(&|it| it.period = Some(Cycle { start: cycle.start - 1, ..cycle })));
    assert!(!passes(&|it| it.heaps.truncate((cycle.start + cycle.length + 2).to_usize())));
    for x in 0..20 {
        assert!(!passes(&|it| it.lost = Elements::filter(20, |y| it.lost.contains(y) != (y == x))));
        for y in 0..20 {
            let product = (found.monoid.times(x, y) + 1) % 20;
            assert!(!passes(&|it| {
                it.products[x as usize][y as usize] = product;
                it.products[y as usize][x as usize] = product;
            }));
        }
        for heap in (0..found.monoid.heaps.len()).filter(|&heap| found.monoid.heaps[heap] != x) {
            assert!(!passes(&|it| it.heaps[heap] = x), "{x} for heap {heap}");
        }
    }
}

#[test]
fn huge_heaps_of_kayles_have_winning_moves() {
    let (game, mut random) = (game("kayles").with_misere(), fastrand::Rng::with_seed(3));
    let mut solver = Solver::new(&game).with_max_moves(3);
    let mut position = game.position((0..500).map(|_| random.u64(..10u64.pow(18)))).unwrap();
    let mut wins = 0;
    for _ in 0..6 {
        let answer = solver.solve(&position).unwrap();
        assert_eq!(
            (answer.basis(), answer.winning_moves().is_empty()),
            (Basis::Period, answer.outcome() == Outcome::Loss)
        );
        for found in answer.winning_moves() {
            let left: Int = found.changes[0].to.iter().map(|part| &part.0).sum();
            assert!((Int::ONE..=2.into()).contains(&(&found.changes[0].from.0 - left)));
            assert_eq!(solver.outcome(&position.after(found)).unwrap(), Outcome::Loss);
            wins += 1;
        }
        position.heaps[0] -= 1u8;
    }
    assert!(wins >= 9, "{wins}");
}

#[test]
fn a_period_lists_the_same_moves_as_the_rules() {
    let game = game("octal:0.75").with_misere();
    let (mut plain, mut engine) = (Plain::new(&game), QuotientEngine::new(&game));
    let far = &game.position([1000]).unwrap();
    engine.solve(&Question { position: far, max_moves: 0, target: None }, &budget()).unwrap();
    for position in positions(&game, 2, 11) {
        assert!(plain.check(&mut engine, &position));
    }
}

#[test]
fn a_limit_ends_the_verified_part() {
    let found =
        Quotient::of(&game("dawsons-kayles"), None, &Limits::default().with_work(3_000_000))
            .unwrap();
    assert_eq!((found.order(), found.computed()), (24, 24));
    assert_eq!(found.obstacle().unwrap().shortage(), Some(Shortage::Work(None)));
    let error = Quotient::of(&game("nim3"), None, &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput);
}

#[test]
fn an_ending_that_is_not_misere_play_has_no_quotient() {
    let rules = "heaps any; move any x: x - x' == 3; won if sum(heaps) == 0";
    let error = Quotient::of(&game(rules), None, &Limits::default()).unwrap_err();
    assert!(error.message().contains("not misère play"), "{error}");
    assert!(quotient(&format!("{rules}; misere"), None).is_complete());
}

#[test]
fn a_quotient_is_that_of_the_legal_heaps() {
    let small = quotient(&format!("{}require max(heaps) <= 2", game("kayles").rules()), None);
    assert_eq!((small.order(), small.computed(), small.is_complete()), (6, 2, true));
    let holed =
        quotient("heaps any; require all(h != 2 for h in heaps); move any x: x' < x", Some(3));
    assert_eq!([2, 3].map(|heap: u64| holed.element(&heap.into())), [None, Some("b")]);
}
