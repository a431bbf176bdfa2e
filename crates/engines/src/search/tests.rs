use std::collections::BTreeSet;

use super::*;
use bouton_rules::testing::{
    Plain, RandomRules, budget, game, positions, positions_with_any_tokens, random_expression,
    random_game, share,
};
use bouton_rules::{ErrorKind, Game, Shortage};

fn has_compiled(search: &Search) -> bool {
    search.positions.as_ref().is_some_and(|it| it.has_compiled())
}

#[test]
fn random_games_agree_with_the_plain_search() {
    let mut compiled = 0;
    for seed in 0..120 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        let (mut plain, mut search) = (Plain::new(&game), Search::default());
        let all = positions_with_any_tokens(&game, heaps, [0, 9, 4, 2][heaps]);
        // A larger position first, so that the moves are compiled, and then a fresh memory.
        if let Ok(larger) = game.position(vec![[0, 24, 11, 7][heaps]; heaps]) {
            search.value(&larger, &share(20_000_000)).map(drop).unwrap_or_default();
            search.memo = Memo::default();
        }
        compiled += usize::from(has_compiled(&search));
        for position in &all {
            plain.check(&mut search, position);
        }
    }
    assert!((40..120).contains(&compiled), "{compiled}");
}

#[test]
fn moves_that_are_solved_for_are_all_the_moves() {
    for condition in [
        "1 <= x - x' <= a + 20 and x & (x - x') == x - x'",
        "x' < x and x' & (x + a) == x'",
        "x' < x and x' | x == x",
        "x' < x and (x - x') & (x // 3) == 0",
        "x' < x and (x' - 7) & (a - 2) == x' - 7",
        "x' < x and (x + a) % (x - x') == 0",
        "0 < x' < x and (x - 40) % x' == 0",
        "x' < x and is_square(x - x' + a)",
        "x' < x and is_prime(x' + a)",
        "x' < x and zeck_low(x - x') == x - x'",
        "x' < x and a' == min(a, x' // 8) and bit_count(x - x') == 2",
        "x' < x and len(factors(x - x')) == 2",
        "x' in divisors(x) and x' < x and min(factors(x // x')) == max(factors(x // x'))",
        "1 < x > x' == x // divisors(x)[-2] - next((p for p in factors(x) if p > 9), 1) // 20",
        "x' < x and s[x'] == x % 7",
        "x' < x and s[x' - x] < 3",
    ] {
        let list = "param s = [i * i % 11 for i in range(100)]";
        let game = game(&format!("{list}; heaps x, a; move {condition}"));
        let (mut plain, mut search) = (Plain::new(&game), Search::default());
        for a in [2, 1] {
            for x in (0..if condition.contains("a'") { 40 } else { 100 }).rev() {
                let position = game.position([x, a]).unwrap();
                let value = search.value(&position, &budget()).unwrap();
                assert_eq!(u64::from(value), plain.value(&position), "{condition} at {x} {a}");
            }
        }
        assert!(has_compiled(&search), "{condition}");
    }
}

#[test]
fn large_numbers_are_factored_and_their_roots_taken() {
    let (smooth, divides) = (720_720 * 4, "d in divisors(x): d > 1 and x' == x // d");
    for (statement, heap) in [
        (format!("for {divides} and factors(d)[0] == factors(d)[-1]"), smooth),
        (format!("for {divides} and d % 3 != 1"), smooth * 17),
        ("x' in divisors(x) and len(factors(x // x')) in {1, 3} and x' != 6".into(), smooth),
        (
            "for p in factors(x): for k in range(1, 9): x % p**k == 0 and x' == x // p**k".into(),
            smooth,
        ),
        ("x' > 4000000 and x' < x and is_square(x - x')".into(), 4_000_300),
        ("x' > 3900000 and x' < x and is_square(x')".into(), 4_100_000),
    ] {
        let game = game(&format!("heaps x; move {statement}"));
        let (start, budget) = (game.position([1]).unwrap(), budget());
        let mut program = program::Program::new(&game, vec![heap], &budget).unwrap().unwrap();
        // Some of these divide the first, and some do not.
        for size in [heap, heap / 2, heap / 360, heap - 1, heap - 6, heap / 4] {
            let (mut found, meter) = (Vec::new(), &mut Meter::new(&budget));
            assert!(program.enter(&[size], true, meter).unwrap());
            let mut note = |left: Int| {
                found.push(left);
                std::ops::ControlFlow::Continue(())
            };
            program.results(meter, |left| note(left[0].into())).unwrap();
            let position = Position { heaps: vec![size.into()], ..start.clone() };
            let moves = position.moves_where(usize::MAX, &budget, |_| Ok(true)).unwrap();
            let written = moves.iter().map(|it| position.after(it).heaps[0].clone());
            let written = BTreeSet::from_iter(written);
            assert_eq!(BTreeSet::from_iter(found), written, "{statement} at {size}");
        }
    }
}

#[test]
fn a_program_leaves_just_the_positions_with_a_fault_to_the_rules() {
    let (mut faulty, mut sound) = (0, 0);
    for seed in 0..150 {
        let test = random_expression(&mut fastrand::Rng::with_seed(seed), 3);
        let rules = format!("heaps a, b, c\nmove a' < a and ({test}) % (a' + b - 2) > 0");
        let Ok(game) = Game::from_rules(&rules) else { continue };
        let Ok(Some(mut program)) = program::Program::new(&game, vec![4; 3], &budget()) else {
            continue;
        };
        for position in positions(&game, 3, 3) {
            let (budget, mut count) = (budget(), 0);
            let at = Vec::from_iter(position.heaps.iter().map(|it| i64::try_from(it).unwrap()));
            let written = position.moves_where(usize::MAX, &budget, |_| Ok(true));
            if program.enter(&at, true, &mut Meter::new(&budget)).unwrap() {
                let mut seen = BTreeSet::new();
                let note = |left: &[i64]| {
                    count += usize::from(seen.insert(left[0]));
                    std::ops::ControlFlow::Continue(())
                };
                program.results(&mut Meter::new(&budget), note).unwrap();
                assert_eq!(written.map(|it| it.len()), Ok(count), "{rules} at {position}");
                sound += 1;
            } else {
                faulty += usize::from(written.is_err());
            }
        }
    }
    assert!(faulty > 500 && sound > 500, "{faulty} {sound}");
}

#[test]
fn a_heap_that_is_put_among_sorted_ones_gives_the_same_key() {
    let (mut rng, mut compared) = (fastrand::Rng::with_seed(1), 0);
    let split = "heaps any; state s = 1; split x into y, z: y + z == x";
    for (rules, start) in [("nim", &[9, 200, 7][..]), (split, &[50]), (split, &[500])] {
        let mut keys = Keys::new(&game(rules).position(start.to_vec()).unwrap());
        for _ in 0..5000 {
            let (top, slots) = (1 << rng.u32(1..10), &[0, 1][..rng.usize(1..=2)]);
            let mut at = Vec::from_iter((0..rng.usize(..8)).map(|_| rng.i64(0..top)));
            at.extend((rules == split).then_some(1));
            let more = [rng.i64(0..top), rng.i64(0..top)];
            let opened = keys.opened(&mut at, slots.len());
            if let Some(key) = opened.and_then(|it| it.with(&at, slots, &more)) {
                assert_eq!(key, keys.of(&mut [&more[..slots.len()], &at].concat()), "{at:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 4000, "{compared}");
}

#[test]
fn a_hopeless_search_is_refused_by_those_of_smaller_positions() {
    let (game, budget) = (game("heaps a, b, c; move a' < a; move b' < b; move c' < c"), budget());
    let error = Search::default().value(&game.position([9000; 3]).unwrap(), &budget).unwrap_err();
    assert!(error.message().starts_with("the search would need about"), "{error}");
    assert!(budget.spent() < 500_000_000);
}

#[test]
fn positions_that_outgrow_their_keys_keep_their_values() {
    let game = game(
        "heaps any; token pass shared; split x into y, z: y + z + 1 == x; \
         move any x: x' == x - 1; move sum(heaps) > 0 spend pass",
    );
    let (mut plain, mut search) = (Plain::new(&game), Search::default());
    let many = [[1; 20].as_slice(), &[5]].concat();
    let starts = [vec![2], vec![9], many, vec![3, 8]].map(|it| game.position(it).unwrap());
    for position in starts.iter().filter(|it| it.heaps.len() < 9).chain(&positions(&game, 2, 4)) {
        plain.check(&mut search, position);
    }
    // Pairs of single stones cancel, once the pass is gone.
    let spent = game.with_token("pass", &[0]).unwrap();
    let value = search.value(&spent.start(starts[2].heaps.clone()).unwrap(), &budget()).unwrap();
    assert_eq!(u64::from(value), plain.value(&spent.position([5]).unwrap()));
}

#[test]
fn large_heaps_take_the_quicker_way_to_their_moves() {
    let solve = |game: &Game, heaps: [u64; 2]| {
        let position = &game.position(heaps).unwrap();
        let question = Question { position, max_moves: 100, target: Some(0.into()) };
        let found = Search::default().solve(&question, &share(100_000_000)).unwrap().unwrap();
        (found.value.unwrap(), found.moves.len())
    };
    // Only compiled moves go through the parts of a number. Its value is how many bits it has.
    let bits = game("heaps x, a; move 1 <= x - x' <= a and x & (x - x') == x - x'");
    assert_eq!(solve(&bits, [0x2108_4210, 1 << 30]), (6.into(), 1));
    // Only the rules as written skip what a product rules out.
    let root = game("heaps x, a; move x' < x and x' * x' <= x < (x' + 1) * (x' + 1)");
    assert_eq!(solve(&root, [1 << 30, 0]), (1.into(), 1));
}

#[test]
fn a_loop_is_found_among_compiled_moves() {
    let game = game("heaps a, b; move a' < a; move b' < b; move a == 50 and b == 40 and a' == 51");
    let mut search = Search::default();
    let error = search.is_lost(&game.position([60, 60]).unwrap(), &budget()).unwrap_err();
    assert!(has_compiled(&search) && error.kind() == ErrorKind::BadInput, "{error}");
}

#[test]
fn a_share_stops_a_long_run_of_moves_and_shows_that_the_search_is_long() {
    let position = game("heaps a, b; move any x: x' < x").position([1u64 << 40, 1 << 41]).unwrap();
    let share = share(2_000_000);
    let error = Search::default().is_lost(&position, &share).unwrap_err();
    assert!(share.spent() < 3_000_000, "{}", share.spent());
    assert!(matches!(error.shortage(), Some(Shortage::Work(Some(50_000_000..)))), "{error:?}");
}
