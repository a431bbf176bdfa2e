use fastrand::Rng;

use super::*;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{bit_length, floor_div, floor_mod, is_negative, square_root};
use bouton_rules::{Cancel, ErrorKind, Limits, Numeration};

fn budget() -> Budget {
    Budget::new(&Limits::default())
}

fn compile(formula: &Formula) -> Automaton {
    Compiler::new(&budget()).compile(formula).unwrap()
}

fn holds_at(automaton: &Automaton, point: &[u64]) -> bool {
    automaton.accepts_small(64, |track| point[track as usize])
}

/// A random value, with its meaning computed apart from the simplifying constructors.
fn random_value(random: &mut Rng, depth: u32, points: &[[u64; 3]]) -> (Value, Vec<Int>) {
    if depth == 0 || random.u8(..6) == 0 {
        let (track, number) = (random.usize(..4), Int::from(random.i32(-9..=9)));
        return match track {
            3 => (Value::Constant(number.clone()), vec![number; points.len()]),
            _ => (Value::Track(track.to_u32()), points.iter().map(|p| p[track].into()).collect()),
        };
    }
    let (a, first) = random_value(random, depth - 1, points);
    let (b, second) = random_value(random, depth - 1, points);
    let k = Int::from([-3, -2, -1, 1, 2, 3, 4, 6][random.usize(..8)]);
    let each =
        |f: &dyn Fn(&Int, &Int) -> Int| first.iter().zip(&second).map(|(x, y)| f(x, y)).collect();
    match random.u8(..11) {
        0 => (Value::total([a, b.times(k.clone())]), each(&|x, y| x + y * &k)),
        1 => (a.minus(&b), each(&|x, y| x - y)),
        2 => (Value::bits(Bitwise::Xor, [a, b]), each(&|x, y| x ^ y)),
        3 => (Value::bits(Bitwise::And, [a, b]), each(&|x, y| x & y)),
        4 => (Value::bits(Bitwise::Or, [a, b]), each(&|x, y| x | y)),
        5 => (Value::least([a, b]), each(&|x, y| x.min(y).clone())),
        6 => (Value::greatest([a, b]), each(&|x, y| x.max(y).clone())),
        7 => (a.quotient(&k), each(&|x, _| floor_div(x, &k))),
        9 => (
            Value::XorMod(3, [a.clone(), b, a, Value::Constant(k.clone())].into()),
            each(&|x, y| bouton_rules::term::xor_mod_of(3, [x, y, x, &k].into_iter().cloned())),
        ),
        8 => (a.remainder(&k), each(&|x, _| floor_mod(x, &k))),
        _ => (
            Value::choice(a.below(&b), b.clone(), Value::Constant(k.clone())),
            each(&|x, y| if x < y { y.clone() } else { k.clone() }),
        ),
    }
}

#[test]
fn automata_agree_with_arithmetic() {
    let mut random = Rng::with_seed(4);
    let points: Vec<[u64; 3]> =
        (0..300).map(|i| [(); 3].map(|()| random.u64(..2 << [1, 2, 3, 5, 40][i % 5]))).collect();
    let mut compared = 0;
    for _ in 0..500 {
        let (value, meaning) = random_value(&mut random, 3, &points);
        let budget = bouton_rules::testing::share(20_000_000);
        let mut compiler = Compiler::new(&budget);
        let shift = meaning[0].clone();
        let zero = compiler.compile(&Formula::zero(value.plus(-&shift)));
        let natural = compiler.compile(&Formula::non_negative(value.plus(-&shift)));
        let (Ok(zero), Ok(natural)) = (zero, natural) else { continue };
        compared += 1;
        for (point, number) in points.iter().zip(&meaning) {
            assert_eq!(holds_at(&zero, point), *number == shift, "{value:?} at {point:?}");
            assert_eq!(holds_at(&natural, point), !is_negative(&(number - &shift)), "{value:?}");
            let (low, high) = value.bounds();
            assert!(
                low.is_none_or(|low| low <= *number) && high.is_none_or(|high| high >= *number)
            );
        }
    }
    assert!(compared > 450, "only {compared} values were small enough");
}

#[test]
fn automata_agree_with_arithmetic_in_other_digits() {
    let mut random = Rng::with_seed(6);
    let points: Vec<[u64; 3]> =
        (0..150).map(|i| [(); 3].map(|()| random.u64(..2 << [1, 2, 3, 5, 31][i % 5]))).collect();
    for numeration in Numeration::all().skip(1) {
        let mut compared = 0;
        for _ in 0..60 {
            let (value, meaning) = random_value(&mut random, 2, &points);
            let (budget, shift) = (bouton_rules::testing::share(10_000_000), meaning[0].clone());
            let mut compiler = Compiler::reading(numeration, &budget);
            let tests = [Formula::zero, Formula::non_negative].map(|it| it(value.plus(-&shift)));
            let [zero, natural] = tests.map(|it| within_limits(compiler.compile(&it)).unwrap());
            let Some((zero, natural)) = zero.zip(natural) else { continue };
            compared += 1;
            for (point, number) in points.iter().zip(&meaning) {
                let codes = point.map(|number| numeration.encode_small(number));
                let found = (holds_at(&zero, &codes), holds_at(&natural, &codes));
                let expected = (*number == shift, *number >= shift);
                assert_eq!(found, expected, "{value:?} at {point:?} in {numeration}");
            }
        }
        assert!(compared >= 10, "only {compared} values could be read in {numeration}");
    }
}

/// A sign that is settled too soon shows where large numbers nearly cancel.
#[test]
fn sums_that_nearly_cancel_have_their_sign_in_all_digits() {
    let (mut random, budget) = (Rng::with_seed(9), budget());
    for numeration in Numeration::all().skip(1) {
        // Large digits are cheap only from the top, and with a small constant.
        for round in 0..if numeration.width() > 2 { 3 } else { 8 } {
            let [j, k] = [random.i64(-3..=3), random.i64(1..=4)];
            let constant = random.i64(-9..=9) * [1, 11, 1, 1000][round % 4];
            let parts = (0..).zip([j, 1, -k]).map(|(track, k)| (Value::Track(track), k.into()));
            let sum = Value::sum(parts, constant.into());
            let is_small = numeration.width() <= 2 && round < 4;
            let order = if is_small { Order::LowestFirst } else { Order::HighestFirst };
            let mut compiler = Compiler::in_order(order, numeration, &budget);
            let [zero, natural] = [Formula::zero, Formula::non_negative]
                .map(|test| compiler.compile(&test(sum.clone())).unwrap());
            assert!(zero.is_well_formed() && natural.is_well_formed());
            for size in (0..1500).map(|trial| 2 << (trial % 29)) {
                let (x, z, total) = (random.i64(0..size), random.i64(0..size), random.i64(-2..=2));
                let Ok(y) = u64::try_from(total - constant - j * x + k * z) else { continue };
                let codes =
                    [x.cast_unsigned(), y, z.cast_unsigned()].map(|it| numeration.encode_small(it));
                let found = (holds_at(&zero, &codes), holds_at(&natural, &codes));
                assert_eq!(found, (total == 0, total >= 0), "{sum:?} at {x} {y} {z}, {numeration}");
            }
        }
    }
}

#[test]
fn multiples_of_the_ratio_of_the_place_values_are_rounded_down() {
    let mut random = Rng::with_seed(7);
    for numeration in Numeration::RECURRENCES {
        let formula = Value::Track(1).equals(&Value::Track(0).times_ratio(numeration));
        let graph = Compiler::reading(numeration, &budget()).compile(&formula).unwrap();
        let p = Int::from(numeration.largest_digit());
        let edges = numeration.place_values().take(90).flat_map(|it| [&it - 1, &it + 1, it]);
        for n in (0..500).map(Int::from).chain(edges).chain([random.u128(..).into()]) {
            let floor: Int = (&p * &n + square_root(&((&p * &p + 4) * &n * &n))) / 2;
            for result in
                [&floor - 1, &floor + 1, floor.clone()].iter().filter(|it| !is_negative(it))
            {
                let codes = [&n, result].map(|number| numeration.encode(number));
                let length = bit_length(&codes[0]).max(bit_length(&codes[1]));
                let holds = graph.accepts(length, |track| &codes[track as usize]);
                assert_eq!(holds, *result == floor, "{n} in {numeration}");
            }
        }
    }
}

#[test]
fn both_orders_of_reading_give_the_same_sets() {
    let (mut random, mut compared) = (Rng::with_seed(8), 0);
    for round in 0..200 {
        let numeration = if round < 150 { Numeration::BINARY } else { Numeration::FIBONACCI };
        let (value, meaning) = random_value(&mut random, 2, &[[5, 9, 2]]);
        let formula =
            [Formula::zero, Formula::non_negative][random.usize(..2)](value.plus(-&meaning[0]));
        let (budget, hidden) = (bouton_rules::testing::share(10_000_000), random.u32(..3));
        let both = [Order::LowestFirst, Order::HighestFirst].map(|order| {
            let set = Compiler::in_order(order, numeration, &budget).compile(&formula)?;
            Ok([set.exists(|track| track == hidden, &budget)?, set])
        });
        let [lowest, highest] = both.map(|sets| within_limits(sets).unwrap());
        for (lowest, highest) in lowest.iter().flatten().zip(highest.iter().flatten()) {
            let reversed = highest.clone().in_order(Order::LowestFirst, &self::budget());
            assert_eq!(reversed.as_ref(), Ok(lowest), "{formula:?}");
            assert!(
                highest.is_well_formed()
                    && highest.xor(lowest, &self::budget()).unwrap().is_empty()
            );
            assert_eq!(holds_at(highest, &[5, 9, 2]), holds_at(lowest, &[5, 9, 2]));
            compared += 1;
        }
    }
    assert!(compared > 320, "only {compared} sets were small enough");
}

#[test]
fn a_projection_that_would_blow_up_keeps_only_the_strongest_states() {
    // Track 1 marks a 1 of track 0 that lies less than 24 places below its top.
    let mut diagram = diagram::Diagram::default();
    let (last, dead) = (24, 25);
    let mut roots = vec![diagram.table(&[0, 1], [0, 0, dead, 1].map(Link::leaf).into())];
    for state in 1..=last {
        let later = if state == last {
            [last, dead, dead, dead]
        } else {
            [state + 1, state + 1, dead, dead]
        };
        roots.push(diagram.table(&[0, 1], later.map(Link::leaf).into()));
    }
    roots.push(Link::leaf(dead));
    let accepting = (0..=dead).map(|state| (1..dead).contains(&state)).collect();
    let marked = Automaton::lowest_first(diagram.items, roots, accepting);
    // Without the simulation, each choice of the last 24 digits is a state.
    let found = marked.exists(|track| track == 1, &bouton_rules::testing::share(200_000_000));
    assert_eq!(found, Ok(compile(&Value::constant(0).below(&Value::Track(0)))));
}

#[test]
fn equal_sets_have_equal_automata() {
    let (a, b) = (Value::Track(0), Value::Track(1));
    let sum = Value::sum(
        [
            (Value::bits(Bitwise::Xor, [a.clone(), b.clone()]), 1.into()),
            (Value::bits(Bitwise::And, [a.clone(), b.clone()]), 2.into()),
        ],
        Int::ZERO,
    );
    assert!(compile(&sum.equals(&Value::total([a.clone(), b.clone()]))).complement().is_empty());
    let doubles = compile(&a.equals(&b.times(2))).exists(|track| track == 1, &budget()).unwrap();
    assert_eq!(doubles, compile(&Formula::zero(a.remainder(&2.into()))));
    // The hidden number is longer than the one that stays.
    assert!(
        compile(&a.times(64).below(&b))
            .exists(|t| t == 1, &budget())
            .unwrap()
            .complement()
            .is_empty()
    );
}

#[test]
fn constructions_stop_at_limits_and_when_cancelled() {
    let wide = Value::Track(0).times(100_003).equals(&Value::Track(1).times(99_991));
    let refusal = |limits: Limits| Compiler::new(&Budget::new(&limits)).compile(&wide).unwrap_err();
    assert!(refusal(Limits::default().with_memory(1 << 20)).message().contains("memory"));
    assert!(refusal(Limits::default().with_work(1_000_000)).message().contains("work"));
    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(refusal(Limits::default().with_cancel(cancel)).kind(), ErrorKind::Cancelled);
}
