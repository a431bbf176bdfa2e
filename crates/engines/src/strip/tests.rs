use super::tail::Tail;
use super::*;
use crate::tabulation::Lookup;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::testing::{
    Plain, RandomRules, budget, game, positions_with_any_tokens, random_game,
};
use bouton_rules::{Basis, ErrorKind, Position};

const FREE: &str = "heaps any; move any x: x' < x";

fn ask(engine: &mut StripEngine, position: &Position) -> Option<Finding> {
    engine.solve(&Question { position, max_moves: 1000, target: None }, &budget()).unwrap()
}

/// Compares all positions up to `max` with the plain search, and counts those that were answered.
fn check_all(game: &Game, heaps: usize, max: u64) -> usize {
    let (mut plain, mut engine) = (Plain::new(game), StripEngine::new(game));
    let mut positions = positions_with_any_tokens(game, heaps, max);
    fastrand::Rng::with_seed(max).shuffle(&mut positions);
    positions.iter().take(150).filter(|position| plain.check(&mut engine, position)).count()
}

fn period(name: &str, heaps: usize, given: &str) -> Period {
    let strip = Strip::new(&game(name), heaps, given).unwrap().expect(given);
    strip.period(&Limits::default()).unwrap()
}

#[test]
fn named_games_agree_with_the_plain_search() {
    for name in ["nim", "nim2-reduced", "nim3", "antonim", "nim-pass"] {
        for (heaps, max) in [(3, 11), (4, 7), (5, 5), (6, 5)] {
            for game in [game(name), game(name).with_misere()] {
                assert!(check_all(&game, heaps, max) > 120, "{name} on {heaps} heaps");
            }
        }
    }
}

#[test]
fn the_rules_of_nim2_are_reduced_however_they_are_worded() {
    let reworded = "heaps a, b, c; token t each; move any x: x >= x' + 1; \
        move any x, y: x - x' > 0 and not y' >= y spend t";
    let facts = |rules| {
        let strip = Strip::new(&game(rules), 3, "a == 3").unwrap().unwrap();
        let period = strip.period(&Limits::default()).unwrap();
        (period.length(), period.max_difference())
    };
    assert_eq!([reworded, "nim2"].map(facts), [facts("nim2-reduced"); 2]);
}

#[test]
fn other_shapes_are_declined() {
    let nim2 = game("nim2")
        .rules()
        .split_once("heaps any")
        .map(|(_, rest)| format!("heaps any{rest}"))
        .unwrap();
    for rules in [
        format!("{nim2}; misere"),
        format!("{nim2}; move any x: x' < x spend special"),
        format!("{nim2}; require distinct(heaps)"),
        nim2.replace("y' < y", "y' == y - 1"),
        nim2.replace("each", "shared"),
        nim2.replace("each", "each 2"),
        "heaps any; move any x: x' < x and x - x' != 1000000".into(),
        "heaps a, b, c; move any x: x' < x; require a <= c".into(),
        format!("{FREE}; token pass each; move sum(heaps) > 0 spend pass"),
        format!("{FREE}; lost if max(heaps) == 1"),
        format!("{FREE}; require xor(heaps) != 1000000"),
        format!("{FREE}; require not is_square(max(heaps) + 1000000)"),
        format!("{FREE}; require 2 * max(heaps) <= sum(heaps) + max(heaps) // 2"),
        format!(
            "{FREE}; require all(x <= 2 * y or x < 99 or y < 99 for x in heaps for y in heaps)"
        )
        .replace("x in heaps for y in heaps", "y, x in pairs(heaps)"),
        format!("{FREE}; require 100 // (min(heaps) - 1) != 7"),
    ] {
        let position = game(&rules).position([3, 50, 80]).unwrap();
        assert!(ask(&mut StripEngine::new(&game(&rules)), &position).is_none(), "{rules}");
    }
}

fn random_condition(random: &mut fastrand::Rng) -> String {
    let (n, small) = (random.u8(0..14), random.u8(2..5));
    let choices = [
        format!("sum(heaps) != {n}"),
        format!("sum(heaps) >= {n}"),
        format!("sum(heaps) <= {}", 3 * n),
        format!("sum(heaps) % {small} != 1"),
        format!("max(heaps) - min(heaps) != {n}"),
        format!("max(heaps) % {small} != min(heaps)"),
        format!("count(h > {}  for h in heaps) >= {}", n / 3, small - 1),
        format!("count(h == {small} for h in heaps) != 1"),
        format!("distinct(h for h in heaps if h > {})", n / 2),
        format!("all(abs(x - y) != {} for x, y in pairs(heaps))", n / 2),
        format!("any((y - x) // {small} == 1 for x, y in pairs(heaps))"),
        format!("all(x + y != {n} for x, y in pairs(heaps))"),
        format!("xor(min(h, {small}) for h in heaps) != 1"),
        "distinct(heaps)".into(),
    ];
    random.choice(choices).unwrap()
}

fn random_rules(random: &mut fastrand::Rng) -> String {
    let mut rules = vec![FREE.to_string()];
    for _ in 0..random.u8(0..3) {
        let joint = random.choice(["and", "or"]).unwrap();
        let (first, second) = (random_condition(random), random_condition(random));
        rules.push(match random.u8(0..5) {
            0 => format!("won if not ({first})"),
            1 => format!("require {first} {joint} {second}"),
            _ => format!("require {first}"),
        });
    }
    for token in ["p", "q"].into_iter().take(random.usize(0..3)) {
        rules.push(format!("token {token} shared {}", random.u8(1..3)));
        rules.push(format!("move {} spend {token}", random_condition(random)));
        if random.u8(0..4) == 0 {
            rules.push(format!("require mine({token}) > 0 or {}", random_condition(random)));
        }
    }
    rules.extend((random.u8(0..3) == 0).then(|| "misere".to_string()));
    rules.join(";")
}

/// The heaps go far enough for many answers to rest on a period.
#[test]
fn random_rules_of_the_shape_agree_with_the_plain_search() {
    let (mut answered, mut by_period) = (0, 0);
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let game = game(&random_rules(random));
        let (mut plain, mut engine) = (Plain::new(&game), StripEngine::new(&game));
        let small_heaps = if game.setup.tokens.is_empty() { seed % 3 } else { seed % 2 };
        for _ in 0..40 {
            let c = if random.bool() { random.u64(0..8) } else { random.u64(0..42) };
            let mut heaps: Vec<u64> = (0..small_heaps).map(|_| random.u64(0..3)).collect();
            heaps.extend([c, c + random.u64(0..5)]);
            random.shuffle(&mut heaps);
            let Ok(position) = game.position(heaps) else { continue };
            if position.ending().unwrap().is_some() {
                continue;
            }
            let question = Question { position: &position, max_moves: 1000, target: None };
            match engine.solve(&question, &budget()) {
                Ok(Some(finding)) => {
                    plain.compare(&position, None, &finding);
                    answered += 1;
                    by_period += usize::from(finding.basis == Basis::Period);
                }
                Ok(None) => break,
                Err(error) if error.is_limit() => break,
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!(answered > 1000 && by_period > 100, "{answered}, {by_period}");
}

#[test]
fn random_games_are_declined_or_right() {
    let check = |seed| {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: true, splits: true });
        check_all(&game, heaps, 3)
    };
    assert!((0..200).map(check).sum::<usize>() > 0);
}

#[test]
fn a_rule_that_bites_late_delays_the_period() {
    let rules = format!("{FREE}; require all(h != 3000 for h in heaps)");
    let shape = Strip::new(&game(&rules), 3, "a == 1").unwrap().unwrap().rules;
    assert_eq!(Tail::of(&shape, 1), Some(Tail { start: 3001, period: 1 }));
    // Without the size 3000, the pairs (2n, 2n + 1) become (2n + 1, 2n + 2).
    let period = period(&rules, 3, "a == 1");
    assert_eq!((period.length(), period.start()), (2, 3001));
}

#[test]
fn masks_widen_when_partners_lie_far_apart() {
    let apart =
        |by: u32| format!("{FREE}; require all(abs(x - y) >= {by} for x, y in pairs(heaps))");
    let near = game(&apart(200));
    let (mut plain, mut engine) = (Plain::new(&near), StripEngine::new(&near));
    for heaps in [[0, 200], [3, 203], [3, 215], [20, 220]] {
        assert!(plain.check(&mut engine, &near.position(heaps).unwrap()));
    }
    let far = game(&apart(5000));
    let question =
        Question { position: &far.position([9, 6000]).unwrap(), max_moves: 1, target: None };
    let refusal = StripEngine::new(&far).solve(&question, &budget()).unwrap_err();
    assert!(refusal.is_limit() && refusal.message().contains("4094"), "{refusal}");
}

/// A wrong "none" would be a wrong answer, and a missed one a refusal.
#[test]
fn rows_are_shown_to_have_no_open_cell_beyond_their_masks() {
    for (condition, heaps) in [
        ("2 * max(heaps) <= sum(heaps)", &[3, 30, 32][..]),
        ("max(heaps) - min(heaps) <= 4", &[3, 5, 7]),
        ("sum(heaps) <= 150", &[1, 70, 72]),
        ("max(heaps) - min(heaps) == 130", &[1, 2, 131]),
        ("max(heaps) % 100 == 99", &[1, 2, 99]),
        (
            "sum(heaps) < 4 or max(heaps) < min(heaps) + 9 and is_prime(max(heaps) - min(heaps))",
            &[20, 22],
        ),
    ] {
        let game = game(&format!("{FREE}; require {condition}"));
        let (position, mut engine) =
            (game.position(heaps.to_vec()).unwrap(), StripEngine::new(&game));
        assert!(Plain::new(&game).check(&mut engine, &position), "{condition}");
    }
}

#[test]
fn a_row_may_be_closed_for_reasons_that_no_single_comparison_shows() {
    let gap = "(max(heaps) - min(heaps))";
    for condition in [
        "(G if min(heaps) % 2 == 0 else 2 * G) <= 8",
        "(G <= 4 or G > 6000) and G <= 5000",
        "(G <= 4 or G > 10**6) and G <= 10**5",
        "G <= 2 or 100 < G < 10**9 and G % 4 == 1 and G % 2 == 0",
        "G <= 9 and bit_count(G) != 2",
    ] {
        let game = game(&format!("{FREE}; require {}", condition.replace('G', gap)));
        let (mut engine, mut plain) = (StripEngine::new(&game), Plain::new(&game));
        for heaps in [[20, 20], [21, 22], [31, 33]] {
            assert!(plain.check(&mut engine, &game.position(heaps).unwrap()), "{condition}");
        }
        assert!(ask(&mut engine, &game.position([1 << 50, 1 << 50]).unwrap()).is_some());
    }
    // Each row has one open cell, too far out for any mask. It is lost, for want of a move.
    let far = game(&format!("{FREE}; require {gap} == 10**5"));
    let position = &far.position([0, 100_000]).unwrap();
    let question = Question { position, max_moves: 0, target: None };
    assert!(StripEngine::new(&far).solve(&question, &budget()).unwrap_err().is_limit());
}

#[test]
fn huge_heaps_follow_the_xor_rules() {
    let random = &mut fastrand::Rng::with_seed(1);
    for name in ["nim", "nim3"] {
        let (game, mut engine) = (game(name), StripEngine::new(&game(name)));
        for _ in 0..40 {
            let (a, b, c) = (random.u64(0..20), random.u64(20..70), random.u64(1000..));
            let d = a ^ b ^ c ^ random.u64(0..2) << random.u32(0..60);
            let Ok(position) = game.position([c, a, d, b]) else { continue };
            let (finding, xor) = (ask(&mut engine, &position).unwrap(), a ^ b ^ c ^ d);
            let wins = [a, b, c, d].map(|heap| heap ^ xor < heap);
            assert_eq!((finding.lost, finding.basis), (xor == 0, Basis::Period), "{position}");
            assert!(name == "nim3" || finding.moves.len() == wins.iter().filter(|&&it| it).count());
            for played in &finding.moves {
                let after = position.after(played).heaps;
                assert!(after.iter().fold(Int::ZERO, |xor, heap| xor ^ heap).is_zero());
            }
        }
    }
}

#[test]
fn given_is_read_by_meaning() {
    let strip = |given| Strip::new(&game("nim2"), 4, given).unwrap();
    for given in ["a == 5 and b == 9", "b == a + 4 and 4 < a < 6", "heaps[3] == 5 and 2 * a == 18"]
    {
        assert_eq!(strip(given).expect(given).fixed, [5.into(), 9.into()]);
    }
    for given in [
        "a == 5",
        "a == 5 or b == 9",
        "a == 5 and b == 9 and c == 2",
        "a == 5 and b == 9 and c < d",
        "a == 5 and b == 9 and c != 77",
        "a == 5 and b == 9 and mine(special) == 0",
    ] {
        assert!(strip(given).is_none(), "{given}");
    }
}

#[test]
fn strips_without_a_pair_of_heaps() {
    let facts = |it: Period| (it.length(), it.start(), it.max_difference());
    assert_eq!(facts(period("nim2-reduced", 4, "a == 0 and b == 0")), (1, 0, None));
    assert_eq!(facts(period("nim2", 4, "a == 0 and b == 0")), (1, 1, Some(0)));
    assert_eq!(facts(period("nim3", 4, "a == 2 and b == 2")), (1, 0, None));
}

#[test]
fn a_strip_past_the_limits_is_refused_with_an_estimate() {
    for given in ["a == 5 and b == 200", "a == 5 and b == 1 << 70"] {
        let strip = Strip::new(&game("nim2"), 4, given).unwrap().unwrap();
        let refusal = strip.period(&Limits::default()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Limit);
        assert!(refusal.message().contains("would need about"), "{refusal}");
    }
}

/// The figures were first observed with a separate sieve, which proved nothing.
#[test]
fn the_longest_periods_and_start_ups_of_nim2() {
    for (most, expected) in [(4, (8, 14)), (8, (96, 205)), (16, (384, 1961))] {
        let strips = (0..=most).flat_map(|b| (0..=b).map(move |a| (a, b)));
        let periods = strips.map(|(a, b)| period("nim2", 4, &format!("a == {a} and b == {b}")));
        let longest = periods.fold((0, 0), |(p, s), it| (it.length().max(p), it.start().max(s)));
        assert_eq!(longest, expected, "b up to {most}");
    }
}

/// Asks about cells near the diagonal, and compares outcomes and moves with the sieve's table.
fn check_against_sieve(game: &Game, small: &[u64], max: u64) {
    let table = Lookup::build(game, small.len() + 2, max, &budget()).unwrap();
    let is_lost = |position: &Position| {
        let numbers = position.coordinates().into_iter().map(|n| u64::try_from(n).unwrap());
        table.lost(&numbers.collect::<Vec<_>>()).unwrap()
    };
    let (mut engine, random) = (StripEngine::new(game), &mut fastrand::Rng::with_seed(max));
    let (mut lost, mut by_period) = (0, 0);
    for _ in 0..300 {
        let c = random.u64(max / 4..max - 8);
        let heaps = small.iter().map(|&most| random.u64(0..=most)).collect::<Vec<_>>();
        let heaps = heaps.into_iter().chain([c, c + random.u64(0..8)]);
        let Ok(position) = game.position(heaps) else { continue };
        let Some(finding) = ask(&mut engine, &position) else { continue };
        assert_eq!(finding.lost, is_lost(&position), "{position} in {game:?}");
        let wins = position.moves_where(1000, &budget(), |it| Ok(is_lost(&position.after(it))));
        let set = |moves: Vec<_>| moves.into_iter().collect::<std::collections::HashSet<_>>();
        assert_eq!(set(finding.moves), set(wins.unwrap()), "{position} in {game:?}");
        lost += usize::from(finding.lost);
        by_period += usize::from(finding.basis == Basis::Period);
    }
    assert!(lost >= 5 && by_period >= 30, "{lost} lost and {by_period} by a period in {game:?}");
}

#[test]
fn periods_agree_with_the_sieve() {
    check_against_sieve(&game("nim2-reduced"), &[6, 8], 400);
    check_against_sieve(&game("nim2-reduced").with_misere(), &[4, 6], 200);
    check_against_sieve(&game("nim2-reduced"), &[2, 3, 4], 90);
    check_against_sieve(&game("antonim"), &[4, 6], 150);
    check_against_sieve(&game("nim3"), &[2, 4, 7], 70);
    check_against_sieve(&game("nim-pass"), &[9], 600);
}

/// The partner of each size below `rows` in four-heap reduced Nim 2, straight from the definition.
fn partners(top: [usize; 2], rows: usize) -> Vec<usize> {
    let size = rows + top[0] + top[1] + 1;
    let mut strips = std::collections::HashMap::<[usize; 2], Vec<Option<usize>>>::new();
    for [a, b] in (0..=top[0]).flat_map(|a| (a..=top[1]).map(move |b| [a, b])) {
        let below = (0..a).map(|x| [x, b]).chain((0..b).map(|y| [a.min(y), a.max(y)]));
        let below: Vec<_> = below.map(|strip| &strips[&strip]).collect();
        let mut partner = vec![None; size];
        for c in (0..rows).filter(|&c| b > 0 && (a > 0 || c > 0)) {
            let free = |&d: &usize| partner[d].is_none() && below.iter().all(|it| it[c] != Some(d));
            if let Some(d) = partner[c].is_none().then(|| (c.max(1)..).find(free).unwrap()) {
                (partner[c], partner[d]) = (Some(d), Some(c));
            }
        }
        strips.insert([a, b], partner);
    }
    strips[&top][..rows].iter().map(|partner| partner.unwrap()).collect()
}

/// Feeds replace the lower layers here, and with little memory the snapshots are thinned.
#[test]
fn far_rows_do_not_depend_on_the_memory_allowed() {
    let (game, expected) = (game("nim2-reduced"), partners([11, 22], 24_000));
    for memory in [150_000, 1 << 20, 1 << 30] {
        let budget = Budget::new(&Limits::default().with_memory(memory));
        let mut engine = StripEngine::new(&game);
        for c in (30..expected.len()).step_by(397) {
            let position = game.position([11, 22, c as u64, expected[c] as u64]).unwrap();
            let question = Question { position: &position, max_moves: 9, target: None };
            let finding = engine.solve(&question, &budget).unwrap().unwrap();
            assert!(finding.lost && finding.moves.is_empty(), "{position} with {memory} bytes");
            assert!(engine.bytes_held() <= memory + memory / 8);
        }
    }
}

#[test]
fn the_reported_period_is_the_shortest_and_starts_first() {
    for top in [[2, 3], [2, 8], [5, 9], [7, 12]] {
        let found = period("nim2", 4, &format!("a == {} and b == {}", top[0], top[1]));
        let (start, length) = (found.start().to_usize(), found.length().to_usize());
        let partners = partners(top, 4000);
        let repeats = |c: usize, length: usize| partners[c + length] == partners[c] + length;
        assert!((start..3000).all(|c| repeats(c, length)) && !repeats(start - 1, length));
        assert!((1..length).all(|shorter| (2000..3000).any(|c| !repeats(c, shorter))));
        let widest = partners.iter().enumerate().map(|(c, d)| d.abs_diff(c) as u64).max();
        assert_eq!(found.max_difference(), widest);
    }
}

#[test]
fn the_skewed_kernel_gives_the_rows_of_the_plain_one() {
    use super::{feed::Feed, kernel::Bits, lattice::Lattice, masks::MaskRows, skewed};
    for (name, top, words) in [
        ("nim2-reduced", [7, 7], 1),
        ("nim2-reduced", [63, 66], 3),
        ("nim2-reduced", [40, 41], 1),
        ("nim3", [16, 70], 2),
        ("antonim", [20, 130], 4),
    ] {
        let rules = rules_of(&game(name), 4, &[]).unwrap().unwrap();
        let lattice = &Lattice::new(&rules, &top);
        let mut rows =
            MaskRows::new(&rules, top[1], Tail { start: 1000, period: 1 }, words).unwrap();
        rows.add(1000, (&rules, lattice), &budget()).unwrap();
        let masks = rows.at(1000);
        let (layers, feed) = (0..lattice.layers(), &Feed::default());
        let [mut plain, mut fast] = [(); 2].map(|()| Bits::new(lattice, words));
        for count in [1, 5, 200] {
            let (mut fits, mut expected, mut found) = (true, vec![], vec![]);
            for _ in 0..count {
                plain.lines.fill(0);
                fits &= plain.advance(lattice, lattice.links(layers.clone()), masks);
                expected.push(plain.difference(lattice.strips() - 1));
            }
            let (layers, rows, trace) = (layers.clone(), 0..count, &mut |it| found.push(it));
            let run = skewed::Run { lattice, layers, rows, masks, feed, next_feed: None, trace };
            assert_eq!(skewed::advance(run, &mut fast), fits, "{name} {top:?}");
            assert!(found == expected && fast.windows == plain.windows, "{name} {top:?}");
        }
    }
}
