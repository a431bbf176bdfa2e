use std::ops::ControlFlow::{Break, Continue};

use super::shape::BoundedShape;
use super::solved::{Entries, Need, Solved};
use super::*;
use crate::search::Search;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::testing::{
    Plain, RandomRules, budget, game, positions, positions_with_any_tokens, random_game, tuples,
};
use bouton_rules::{ErrorKind, Game, Limits, Position, Result};
use bouton_solver::table::Table;

const CHOMP: &str = "heaps a, b, c; require a >= b >= c and a > 0; move c' < c; \
    move a' < a and b' == min(b, a') and c' == min(c, a'); move b' < b and c' == min(c, b')";
const EUCLID: &str = "heaps any; move any x, y: y > 0 and x' < x and (x - x') % y == 0";
const EQUAL_TAKES: &str = "heaps any; move any x: x' < x; move any x, y: x' < x and x - x' == y - \
    y'; move any x, y, z: x' < x and x - x' == y - y' == z - z'";

const FRAENKEL: &str =
    "heaps a, b; move any x: x' < x; move a' < a and b' < b and abs((a - a') - (b - b')) < 3";

/// How many random games to try. Set the variable for a longer run.
fn seeds() -> u64 {
    std::env::var("BOUTON_SEEDS").map_or(120, |count| count.parse().unwrap())
}

fn table(game: &Game, heaps: usize, max: u64, threads: usize) -> Table {
    Table::new(game, heaps, max).unwrap().with_limits(Limits::default().with_threads(threads))
}

fn lost(table: &Table) -> Vec<Vec<u64>> {
    let mut rows = Vec::new();
    let push = |heaps: &[u64]| {
        rows.push(heaps.to_vec());
        Continue(())
    };
    table.for_each_lost(push).unwrap();
    assert_eq!(table.count().unwrap(), (rows.len() as u64).into(), "{table:?}");
    rows
}

fn values(table: &Table) -> Result<Vec<(Vec<u64>, u64)>> {
    let mut rows = Vec::new();
    table.for_each_value(|heaps, value| {
        rows.push((heaps.to_vec(), value));
        Continue(())
    })?;
    Ok(rows)
}

fn sizes(numbers: &[Int]) -> Vec<u64> {
    numbers.iter().map(|number| number.try_into().unwrap()).collect()
}

fn check_table(game: &Game, heaps: usize, max: u64, plain: &mut Plain) {
    let mut starts = positions(game, heaps, max);
    starts.retain(|start| !game.is_interchangeable() || start.heaps.is_sorted());
    let context =
        format!("{heaps} heaps to {max}, misère {}, of\n{}", game.is_misere(), game.rules());
    let expected = starts.iter().filter(|start| plain.is_lost(start)).map(|it| sizes(&it.heaps));
    let expected: Vec<_> = expected.collect();
    for threads in [1, 3] {
        assert_eq!(lost(&table(game, heaps, max, threads)), expected, "{context}");
    }
    let found = values(&table(game, heaps, max, 2));
    if starts.iter().all(Position::has_value) && !starts.is_empty() {
        let expected = starts.iter().map(|start| (sizes(&start.heaps), plain.value(start)));
        assert_eq!(found.unwrap(), expected.collect::<Vec<_>>(), "{context}");
    } else if !starts.is_empty() {
        assert_eq!(found.unwrap_err().kind(), ErrorKind::BadInput, "{context}");
    }
}

/// Answers from tables of outcomes, which small positions with values would never get to.
struct WithoutValues(TableEngine);

impl Engine for WithoutValues {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        self.0.skip_values();
        if question.target.is_some() { Ok(None) } else { self.0.solve(question, budget) }
    }

    fn bytes_held(&self) -> u64 {
        self.0.bytes_held()
    }
}

/// Returns whether tables apply.
fn check_engine(game: &Game, heaps: usize, max: u64, plain: &mut Plain) -> bool {
    let mut all = positions_with_any_tokens(game, heaps, max);
    fastrand::Rng::with_seed(max).shuffle(&mut all);
    let (mut engine, mut outcomes) =
        (TableEngine::new(game), WithoutValues(TableEngine::new(game)));
    let lookup = Lookup::build(game, heaps, max, &budget()).unwrap();
    let mut applied = false;
    for position in all.iter().take(40) {
        applied |= plain.check(&mut engine, position) & plain.check(&mut outcomes, position);
        let at = sizes(&position.coordinates());
        let inside = at[..heaps + game.setup.rules.states.len()].iter().all(|&n| n <= max);
        assert_eq!(
            lookup.lost(&at),
            inside.then(|| plain.is_lost(position)),
            "{at:?} of\n{}",
            game.rules()
        );
    }
    applied
}

#[test]
fn random_games_agree_with_the_plain_search() {
    let seeds = seeds();
    let mut applied = 0;
    for seed in 0..seeds {
        let (game, heaps) =
            random_game(seed, RandomRules { nonlinear: true, splits: seed % 8 == 0 });
        let (max, mut plain) = ([9, 6, 3][heaps - 1], Plain::new(&game));
        check_table(&game, heaps, max, &mut plain);
        applied += u64::from(check_engine(&game, heaps, max, &mut plain));
    }
    assert!(applied > seeds * 3 / 4, "tables applied to only {applied} games");
}

#[test]
fn known_games_agree_with_the_plain_search() {
    let games = [
        ("nim", 5, 4),
        ("nim2", 4, 4),
        ("nim2-reduced", 4, 7),
        ("nim3", 4, 7),
        ("antonim", 6, 5),
        ("nim-pass", 3, 6),
        ("moore:2", 4, 3),
        ("wythoff", 2, 14),
        ("staircase", 3, 3),
        ("fibonacci", 1, 14),
        ("kayles", 2, 5),
        ("heaps any; state s = 0; move any x: x' < x and x - x' != s and s' == x - x'", 2, 7),
        (
            "heaps any; state s = 1; require distinct(heaps); \
             move any x: 0 < x - x' <= s and s' == x - x' + 1",
            2,
            7,
        ),
        (CHOMP, 3, 5),
        (EUCLID, 2, 14),
        (EQUAL_TAKES, 3, 4),
        ("heaps any; move any x, y: x - x' == 2 and y' == y + 1", 3, 4),
        ("heaps any; move any x, y: x' <= x and y' <= y", 3, 4),
        (FRAENKEL, 2, 14),
        ("heaps a, b; move any x: x' < x; move b' < b and a - a' == b - b' + 2", 2, 14),
        ("heaps a, b; move b' < b; move a' < a and 3 * (a - a') == 2 * (b - b')", 2, 12),
        ("heaps a, b; move for k in range(1, a + 1): a' == a - k and b' == b // k", 2, 8),
        ("heaps a, b; move a > 0 and a' == a - 1 and b' == b + 1; move b - b' in {2, 3}", 2, 6),
    ];
    for (rules, heaps, max) in games {
        for game in [game(rules), game(rules).with_misere()] {
            let mut plain = Plain::new(&game);
            check_table(&game, heaps, max, &mut plain);
            assert_eq!(check_engine(&game, heaps, max, &mut plain), rules != "kayles", "{rules}");
        }
    }
}

/// The plain search is too slow for rows of several words, so there the engines check each other:
/// a position is lost exactly when its value is 0.
#[test]
fn long_rows_agree_with_cells() {
    let random =
        (0..60).map(|seed| random_game(seed, RandomRules { nonlinear: true, splits: false }));
    let random = random.filter(|(game, heaps)| *heaps == 2 && game.setup.extras() == 0);
    let named = [
        ("nim3", 3, 140),
        ("nim2-reduced", 4, 70),
        ("wythoff", 2, 700),
        (FRAENKEL, 2, 200),
        (EQUAL_TAKES, 3, 70),
        ("nim-pass", 2, 200),
        ("heaps a, b; move a - a' in {1, 70}; move b' < b and (b - b') % 67 == 2", 2, 600),
        ("heaps a, b; move a' < a and (a - a') % 3 == 1 and b' < b and (b - b') % 5 == 2", 2, 140),
        ("heaps a, b; move b - b' in {1, 65, 130}; move a - a' == 1 and b' - b == 1", 2, 150),
    ];
    let named = named.map(|(rules, heaps, max)| (game(rules), heaps, max));
    let valued = random.filter(|(game, _)| game.setup.rules.endings.iter().all(|it| it.rule.lost));
    let games: Vec<_> = valued.map(|(game, heaps)| (game, heaps, 70)).chain(named).collect();
    assert!(games.len() > 18, "{}", games.len());
    for (game, heaps, max) in games {
        let table = table(&game, heaps, max, 4);
        let values = values(&table).unwrap();
        let zeros = values.into_iter().filter(|(_, value)| *value == 0).map(|(heaps, _)| heaps);
        assert!(lost(&table) == zeros.collect::<Vec<_>>(), "{}", game.rules());
    }
}

/// The counts are from the mathematics of Nim 2, where the reduced game lacks `0 0 0 0`.
#[test]
fn nim_2_has_its_known_counts_with_any_threads() {
    for threads in [1, 2, 5] {
        assert_eq!(table(&game("nim2-reduced"), 4, 255, threads).count(), Ok(625_710.into()));
        assert_eq!(table(&game("nim2"), 4, 63, threads).count(), Ok(10_961.into()));
    }
    // Rows of many words, against the rows engine on a game that differs only far outside them.
    let in_a_row = game(
        "heaps row; require count(h > 0 for h in heaps) >= 3 and heaps[0] != 9999; \
         move any x: x' < x",
    );
    for heaps in [[3, 9, 1500, 1503], [2, 700, 1000, 1900]] {
        let moves = |game: &Game| {
            let mut moves = solve(game, &heaps.map(Int::from), 99).unwrap().1.moves;
            moves.sort();
            moves
        };
        assert_eq!(moves(&game("nim2-reduced")), moves(&in_a_row));
    }
}

#[test]
fn long_rows_of_the_sieve_give_the_xor_rule() {
    // Rows of up to 11 words, so that they are surveyed twice.
    const MAX: u64 = 700;
    let triples =
        (0..=MAX).flat_map(|a| (a..=MAX).flat_map(move |b| (b..=MAX).map(move |c| [a, b, c])));
    let completed = triples.map(|[a, b, c]| [a, b, c, a ^ b ^ c]);
    let mut expected = completed.filter(|&[_, _, c, d]| c <= d && d <= MAX);
    let (table, mut count) = (table(&game("heaps any; move any x: x' < x"), 4, MAX, 2), 0);
    let listed = table.for_each_lost(|heaps| {
        assert_eq!(heaps, expected.next().unwrap());
        count += 1;
        Continue(())
    });
    assert_eq!((listed, expected.next(), table.count()), (Ok(()), None, Ok(u64::into(count))));
}

#[test]
fn wythoff_pairs_follow_the_golden_ratio() {
    let pairs = lost(&table(&game("wythoff"), 2, 100_000, 2));
    let lower = |n: u64| (n + (5 * n * n).isqrt()) / 2;
    assert!(pairs.iter().all(|pair| pair[0].min(pair[1]) == lower(pair[0].abs_diff(pair[1]))));
    assert_eq!(pairs.len(), 1 + 2 * (1..).take_while(|&n| lower(n) + n <= 100_000).count());
}

/// A. S. Fraenkel (1982): the n-th pair differs by `t * n`, and starts at the least unused size.
#[test]
fn fraenkels_pairs_cost_as_little_as_wythoffs() {
    let limits = Limits::default().with_work(10_000_000);
    let pairs = lost(&table(&game(FRAENKEL), 2, 20_000, 1).with_limits(limits));
    let (mut used, mut expected) = (vec![false; 90_000], Vec::new());
    for least in 0..=20_000 {
        let larger = least + 3 * expected.len();
        if !used[least] && larger <= 20_000 {
            used[larger] = true;
            expected.push(vec![least as u64, larger as u64]);
        }
    }
    assert!(pairs.into_iter().filter(|pair| pair[0] <= pair[1]).eq(expected));
}

#[test]
fn fibonacci_nim_is_lost_from_the_fibonacci_numbers() {
    let numbers = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).map(|(a, _)| a);
    let expected = [0].into_iter().chain(numbers.take_while(|&n| n <= 20_000));
    assert_eq!(lost(&table(&game("fibonacci"), 1, 20_000, 1)).concat(), Vec::from_iter(expected));
}

#[test]
fn the_engine_is_chosen_by_meaning() {
    let engine = |rules: &str, heaps: usize| {
        let shape = BoundedShape::of(&game(rules), heaps, &budget()).unwrap().unwrap();
        let solved = Solved::build(&shape, &vec![9; shape.ground.width], Need::Outcomes, &budget());
        solved.unwrap().unwrap().entries
    };
    for take in ["x' < x", "x > x'", "not x' + 1 > x", "x' != x and 2 * x' <= 2 * x"] {
        assert!(
            matches!(engine(&format!("heaps any; move any x: {take}"), 4), Entries::Sieved(_)),
            "{take}"
        );
    }
    let wythoff = "heaps p, q; move p > p'; move q' < q; move p' + q == p + q' and q' < q";
    let slanting =
        "heaps any; move any x: x' < x; move any x, y: x' < x and 2 * (y - y') == 3 * (x - x')";
    for rules in [wythoff, slanting, FRAENKEL, &FRAENKEL.replace("< 3", "< 40")] {
        assert!(matches!(engine(rules, 2), Entries::Plane(_)), "{rules}");
    }
    assert!(matches!(engine("fibonacci", 1), Entries::Thresholds(_)));
}

fn solve(game: &Game, heaps: &[Int], max_moves: usize) -> Result<(Position, Finding)> {
    let position = game.start(heaps.to_vec())?;
    let question = Question { position: &position, max_moves, target: None };
    let finding = WithoutValues(TableEngine::new(game)).solve(&question, &budget())?;
    Ok((position, finding.unwrap()))
}

#[test]
fn the_largest_heap_may_be_of_any_size() {
    let games = ["nim2", "nim2-reduced", "nim3", "nim-pass", "moore:2", EQUAL_TAKES];
    let games = games.map(|rules| (rules, vec![1, 2, 4])).into_iter();
    for (rules, small) in games.chain([
        ("wythoff", vec![9]),
        (FRAENKEL, vec![9]),
        (CHOMP, vec![3, 2]),
        (CHOMP, vec![2, 2]),
    ]) {
        for game in [game(rules), game(rules).with_misere()] {
            let with =
                |large: Int| [vec![large], small.iter().map(|&n| n.into()).collect()].concat();
            let (position, finding) = solve(&game, &with(Int::from(10).pow(30)), 30).unwrap();
            let lookup = Lookup::build(&game, small.len() + 1, 30, &budget()).unwrap();
            assert_eq!(finding.moves.is_empty(), finding.lost, "{rules}");
            let after = finding.moves.iter().map(|found| position.after(found));
            for next in after.filter(|next| next.heaps[0] <= 30.into()) {
                assert_eq!(lookup.lost(&sizes(&next.coordinates())), Some(true), "{rules}");
            }
            assert_eq!(check_clipped(&game, &with(700.into())), Some(finding.lost), "{rules}");
        }
    }
}

/// Compares the engine with cells that go all the way. Gives the outcome if the engine clipped.
fn check_clipped(game: &Game, heaps: &[Int]) -> Option<bool> {
    let shape =
        BoundedShape::of(game, heaps.len(), &budget()).unwrap().filter(|shape| shape.shrinks)?;
    let normalised = |position: &Position| {
        let mut at: Vec<i64> = position.coordinates().iter().map(reach::saturated).collect();
        shape.normalise(&mut at);
        at
    };
    let start = game.position(heaps.iter().cloned().map(bouton_rules::Natural)).ok()?;
    let tops = Some(normalised(&start)).filter(|_| start.ending().unwrap().is_none())?;
    Solved::build(&shape, &tops, Need::Outcomes, &budget()).unwrap()?.tail?;
    let reach = reach::Reach::new(&shape, &tops).unwrap();
    let cells = cells::Cells::build(&shape, &reach, false, &budget()).unwrap().unwrap();
    let is_lost = |position: &Position| cells.value(&normalised(position)) == Some(0);
    let winning = start.moves_where(10_000, &budget(), |it| Ok(is_lost(&start.after(it)))).unwrap();
    let (_, clipped) = solve(game, heaps, 10_000).unwrap();
    let context = format!("{start:?}, misère {}, of\n{}", game.is_misere(), game.rules());
    assert_eq!(clipped.lost, is_lost(&start), "{context}");
    assert!(clipped.moves.iter().all(|found| winning.contains(found)), "{context}");
    assert_eq!(clipped.moves.is_empty(), winning.is_empty(), "{context}");
    assert!(!clipped.exhaustive || clipped.moves.len() == winning.len(), "{context}");
    Some(clipped.lost)
}

#[test]
fn random_games_are_clipped_only_where_that_is_exact() {
    let clipped = (0..3 * seeds()).filter_map(|seed| {
        let (game, count) = random_game(seed, RandomRules { nonlinear: true, splits: false });
        let mut heaps: Vec<Int> = (1..=count as u64).map(|n| ((seed + n) % 4).into()).collect();
        heaps[seed.to_usize() % count] = (300 + seed % 60).into();
        check_clipped(&game, &heaps)
    });
    assert!(clipped.count() as u64 > seeds() / 8);
}

#[test]
fn a_heap_is_not_clipped_where_its_size_keeps_mattering() {
    let late = "heaps a, b; token t shared; move any x: x' < x; lost if b == 5000";
    let (_, finding) = solve(&game(late), &[1.into(), 9000.into()], 9).unwrap();
    assert_eq!(finding.moves.len(), 2);
    let periodic = game("heaps a, b; move a' < a; move b - b' in {1, 2}");
    let error = solve(&periodic, &[1.into(), Int::from(10).pow(30)], 1).unwrap_err();
    assert!(error.message().starts_with("no table reaches"), "{error}");
}

#[test]
fn a_narrow_band_is_widened() {
    let far = game("heaps any; require max(heaps) >= 2 * min(heaps) + 900; move any x: x' < x");
    let (position, finding) = solve(&far, &[1.into(), 2.into(), 950.into()], 99).unwrap();
    let mut search = Search::default();
    let winning =
        position.moves_where(99, &budget(), |it| search.is_lost(&position.after(it), &budget()));
    assert_eq!(finding.moves, winning.unwrap());
    assert!(!finding.moves.is_empty());
}

#[test]
fn tables_are_reused_between_questions() {
    let (game, budget) = (game("nim2-reduced"), budget());
    let (mut engine, mut rng) =
        (WithoutValues(TableEngine::new(&game)), fastrand::Rng::with_seed(1));
    let before = budget.work_left();
    for _ in 0..500 {
        let position = game.position([0; 4].map(|_| rng.u64(1..100))).unwrap();
        engine
            .solve(&Question { position: &position, max_moves: 1, target: None }, &budget)
            .unwrap();
    }
    assert!(before - budget.work_left() < 60_000_000, "{} steps", before - budget.work_left());
}

#[test]
fn faults_and_loops_are_bad_input_with_their_position() {
    let error = |rules: &str| table(&game(rules), 2, 5, 1).count().unwrap_err();
    let division = error("heaps a, b; move a' < a and 6 // (b - 3) > 0");
    assert_eq!(division.message(), "division by zero at position 1 3");
    assert!(error("heaps a, b; move a' == b and b' == a").message().starts_with("the rules loop"));
    assert!(
        error("heaps a, b; state s = a - 1; move a' < a").message().contains("would start at -1")
    );
}

#[test]
fn large_tables_are_refused_by_their_estimate() {
    // None of them has a pattern to count by.
    let several = [("nim2", 4), ("nim-pass", 3), (EUCLID, 2), (CHOMP, 3), ("officers", 3)];
    for (rules, heaps) in several.into_iter().chain([("officers", 1)]) {
        for max in [1 << 40, u64::MAX] {
            let limits = Limits::default().with_work(50_000_000);
            let table = Table::new(&game(rules), heaps, max).unwrap().with_limits(limits);
            let error = table.count().unwrap_err();
            assert!(
                error.is_limit() && (error.shortage().is_some() || max == u64::MAX),
                "{rules}: {error}"
            );
            // Nim 2 has no values, since its tokens belong to the players.
            let expected = if rules == "nim2" { ErrorKind::BadInput } else { ErrorKind::Limit };
            assert_eq!(values(&table).unwrap_err().kind(), expected, "{rules}");
        }
    }
}

#[test]
fn a_listing_stops_when_told_to() {
    for (rules, threads) in [("nim2-reduced", 1), ("nim2-reduced", 3), ("nim2", 3)] {
        let mut rows = 0;
        let stop_at_five = |_: &[u64]| {
            rows += 1;
            if rows < 5 { Continue(()) } else { Break(()) }
        };
        table(&game(rules), 4, 30, threads).for_each_lost(stop_at_five).unwrap();
        assert_eq!(rows, 5);
        let cancel = bouton_rules::Cancel::default();
        let limits = Limits::default().with_threads(threads).with_cancel(cancel.clone());
        let table = table(&game(rules), 4, 100, 1)
            .with_limits(limits.with_progress(move |_| cancel.cancel()));
        assert_eq!(table.count().unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn staircases_are_numbered_in_order() {
    let (tops, axes) = ([1, 3, 3, 2], [0, 1, 2, 3]);
    let (region, mut at) = (region::Region::new(&axes, &tops, 3), vec![0; 4]);
    let all = tuples(4, 3).into_iter().map(|it| it.iter().map(|&n| n as i64).collect::<Vec<_>>());
    let inside: Vec<_> = all.filter(|it| it[..3].is_sorted() && region.contains(it)).collect();
    assert_eq!(region::Region::size(&axes, &tops, 3), inside.len() as f64);
    for (rank, expected) in inside.iter().enumerate() {
        assert_eq!((region.rank(&at), &at), (rank, expected));
        assert_eq!(region.advance(&mut at), rank + 1 < region.len());
    }
}

/// After some questions, a sieve's moves come from its completions.
#[test]
fn a_much_used_sieve_gives_the_same_moves() {
    let random = &mut fastrand::Rng::with_seed(5);
    for (game, heaps) in
        [(game("nim2-reduced"), 4), (game("nim3").with_misere(), 3), (game("antonim"), 5)]
    {
        let (mut plain, mut engine) = (Plain::new(&game), TableEngine::new(&game));
        engine.skip_values();
        let sizes = (0..400).map(|_| Vec::from_iter((0..heaps).map(|_| random.u64(..9))));
        let legal = sizes.filter_map(|sizes| game.position(sizes).ok());
        assert!(legal.filter(|position| plain.check(&mut engine, position)).count() > 90);
        assert!(engine.has_completions(), "{game:?}");
    }
}
