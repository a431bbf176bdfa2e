use super::*;
use crate::shape::code::Amounts;
use bouton_kernel::period::Period as Accepted;
use bouton_rules::narrow::Narrow;

fn explored(name_or_rules: &str) -> Sequence {
    let mut sequence = sequence(name_or_rules);
    sequence.explore(None, &Limits::default()).unwrap();
    sequence
}

fn fits(values: &[u32], start: u64, length: u64) -> bool {
    let pairs = values.iter().zip(&values[length.to_usize()..]).skip(start.to_usize());
    let mut steps = pairs.map(|(a, b)| b.wrapping_sub(*a));
    steps.next().is_some_and(|step| steps.all(|other| other == step))
}

/// That the cycle describes all the values, and that no shorter or earlier one does.
fn assert_least(cycle: Cycle, values: &[u32], context: &Code) {
    let Cycle { start, length, step } = cycle;
    let rise = values[(start + length).to_usize()] - values[start.to_usize()];
    assert!(fits(values, start, length) && u64::from(rise) == step, "{cycle:?} {context:?}");
    assert!(start == 0 || !fits(values, start - 1, length), "{cycle:?} {context:?}");
    assert!(!(1..length).any(|shorter| fits(values, start, shorter)), "{cycle:?} {context:?}");
}

/// The octal periods are from Tomek Czajka's `octal-games`.
#[test]
fn known_periods_are_proved() {
    for (name, start, length, step) in [
        ("kayles", 71, 12, 0),
        ("octal:4.005", 31, 79, 0),
        ("octal:0.156", 3479, 349, 0),
        ("octal:0.127", 46578, 4, 0),
        ("octal:0.0", 0, 1, 0),
        ("subtract:1,3,4", 0, 7, 0),
        ("subtract:5..1000000000000", 0, 1_000_000_000_005, 0),
        ("nim", 0, 1, 1),
        ("lasker", 1, 4, 4),
        ("octal:0.3F", 0, 6, 3),
        ("octal:0.8B", 7, 7, 4),
    ] {
        let sequence = explored(name);
        assert_eq!(sequence.period().unwrap().cycle, Cycle { start, length, step }, "{name}");
        assert!(sequence.computed() <= 3 * (start + length) + 200, "{name} went on too long");
    }
}

/// Every prefix is tried, so a bound that is too small by one shows.
#[test]
fn no_prefix_proves_a_false_period() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut codes: Vec<Code> = (0..1500).map(|_| random_code(&mut random)).collect();
    codes.extend(
        (0..0o2000).map(|digits| code(&format!("{}.{:03o}", digits / 0o1000 * 4, digits % 0o1000))),
    );
    let mut proved = [0; 3];
    for code in codes.iter().filter(|code| code.is_bounded() || !code.splits()) {
        let misere = !code.splits() && random.bool();
        let all = by_definition(code, misere, if code.three.is_empty() { 300 } else { 90 });
        let mut values = Values::default();
        let first_proof = all[..all.len() / 3].iter().find_map(|&value| {
            values.push(value);
            period::prove(code, misere, &values).map(|period| period.cycle())
        });
        if let Some(cycle) = first_proof {
            assert_least(cycle, &all, code);
            proved[usize::from(code.splits()) + 2 * usize::from(cycle.step > 0)] += 1;
        }
    }
    assert!(proved.iter().all(|&count| count > 30), "{proved:?}");
}

#[test]
fn the_guy_smith_bound_is_met_exactly() {
    let kayles = code("0.77");
    let values = by_definition(&kayles, false, 167);
    let proof = |count: usize| {
        period::prove(&kayles, false, &values[..count].iter().copied().collect())
            .map(|it| it.cycle())
    };
    assert_eq!((proof(166), proof(167)), (None, Some(Cycle { start: 71, length: 12, step: 0 })));
}

#[test]
fn the_kernel_refuses_a_wrong_cycle_and_wrong_values() {
    let nim = Amounts::at_least(1);
    for (code, cycle) in [
        (code("0.77"), Cycle { start: 71, length: 12, step: 0 }),
        (
            Code { clear: nim.clone(), shrink: nim, ..code("0.0") },
            Cycle { start: 0, length: 1, step: 1 },
        ),
    ] {
        let values = by_definition(&code, false, 200);
        let accepts =
            |values: &[u32], cycle| Accepted::of_values(&code, false, values, cycle).is_some();
        assert!(accepts(&values, cycle));
        assert!(!accepts(&values, Cycle { length: cycle.length + 1, ..cycle }));
        assert!(!accepts(&values, Cycle { step: cycle.step + 1, ..cycle }));
        assert!(!accepts(&values, Cycle { length: 0, step: 0, ..cycle }));
        for heap in 0..values.len() {
            let mut damaged = values.clone();
            damaged[heap] ^= 1;
            assert!(!accepts(&damaged, cycle), "{heap}");
        }
    }
}

#[test]
fn a_long_period_says_that_it_trusts_the_values() {
    let trust = ["kayles", "lasker", "octal:0.156"].map(|it| explored(it).period().unwrap().trust);
    assert_eq!(trust, [Trust::Kernel, Trust::Kernel, Trust::Engine]);
}

#[test]
fn the_interval_theorem_agrees_with_the_definition() {
    for (least, most) in (1..7).flat_map(|least| (least..16).map(move |most| (least, most))) {
        for misere in [false, true] {
            let amounts = Amounts::new([(least, most)]);
            let code = Code { clear: amounts.clone(), shrink: amounts, ..Code::default() };
            let (law, values) = (
                Law::by_theorem(Accepted::of_interval(&code, misere).unwrap()),
                by_definition(&code, misere, 99),
            );
            assert!(
                (0..)
                    .zip(&values)
                    .all(|(heap, &value)| law.at(&Values::default(), heap) == u64::from(value))
            );
            assert_least(law.cycle, &values, &code);
        }
    }
}

#[test]
fn automata_prove_true_cycles_and_refute_false_ones() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut verdicts = [0, 0];
    for code in (0..300).map(|_| random_code(&mut random)).filter(Code::splits) {
        let all = by_definition(&code, false, 60);
        let values = all.iter().copied().collect();
        let sequence = Sequence { values, ..sequence(&rules_of(&code)) };
        // What the first few values suggest, rightly or not.
        let Some((start, length)) =
            (1..5).flat_map(|p| (0..8).map(move |n| (n, p))).find(|&(n, p)| fits(&all[..16], n, p))
        else {
            continue;
        };
        let Some(step) = all[(start + length).to_usize()].checked_sub(all[start.to_usize()]) else {
            continue;
        };
        let cycle = Cycle { start, length, step: step.into() };
        let proved = ValuedHeaps::of_cycle(&sequence, cycle, &budget()).unwrap().is_some();
        assert_eq!(proved, fits(&all, start, length), "{cycle:?} {code:?}");
        verdicts[usize::from(proved)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}

#[test]
fn a_pattern_without_a_proof_is_only_a_conjecture() {
    // The pattern ends at heap 999.
    let mut sequence = sequence("subtract:1,2,999");
    sequence.explore(Some(900), &Limits::default()).unwrap();
    assert_eq!(sequence.period(), None);
    assert_eq!(sequence.conjecture(), Some(Cycle { start: 0, length: 3, step: 0 }));
    assert_eq!(sequence.value(&999.into()), None);
}

#[test]
fn heaps_out_of_reach_are_refused_after_a_share_of_the_work() {
    let limits = Limits::default().with_work(1_000_000_000);
    for (name, heap) in
        [("officers", 1u64 << 31), ("officers", 1 << 60), ("subtract:squares", 1 << 28)]
    {
        let budget = Budget::new(&limits);
        let error = sequence(name).reach(&heap.into(), &budget).unwrap_err();
        assert!(error.is_limit() && error.message().contains("no period"), "{error}");
        assert!(budget.work_left() > 900_000_000, "{name}");
    }
}

/// Rules that are not codes, and that automata can follow.
const AUTOMATIC: [&str; 9] = [
    "heaps any; move any x: x' < x and (x - x') % 2 == 1",
    "heaps any; move any x: x' < x and (x - x') % 3 != 0",
    "heaps any; move any x: x' < x; require all(h >= 2 for h in heaps)",
    "heaps any; move any x: 0 < x - x' <= 3; require all(h % 5 != 2 for h in heaps)",
    "heaps n; move 0 < n - n' <= 2 + n % 2",
    "heaps n; move 0 <= n - n' <= 2; lost if n % 7 == 3",
    "heaps n; move n - n' == 1 and n % 4 != 0 or n - n' == 2 and n < 20",
    "heaps any; move any x: x - x' in {1, 4} and x' != 30",
    "heaps any; move any x: x' < x; split x into y, z: y + z == x and y == 1",
];

#[test]
fn automata_prove_periods_of_other_rules() {
    let games = AUTOMATIC.into_iter().flat_map(|rules| [game(rules), game(rules).with_misere()]);
    for game in games.filter(|game| !(game.is_misere() && game.setup.rules.splits())) {
        let mut sequence = Sequence::new(&game).unwrap();
        sequence.explore(Some(400), &Limits::default()).unwrap();
        let cycle = sequence.period().unwrap_or_else(|| panic!("{}", game.rules())).cycle;
        let (law, mut plain) = (sequence.law.as_ref().unwrap(), Plain::new(&game));
        for position in bouton_rules::testing::positions(
            &game,
            1,
            if game.setup.rules.splits() { 9 } else { 200 },
        ) {
            let expected = plain.value(&position).into();
            assert_eq!(
                law.value(&sequence.values, &position.heaps[0]),
                expected,
                "{}",
                game.rules()
            );
        }
        let wrong = Cycle { length: cycle.length + 1, step: cycle.step + 2, ..cycle };
        assert!(ValuedHeaps::of_cycle(&sequence, wrong, &budget()).unwrap().is_none());
    }
}

#[test]
fn automata_see_an_exception_that_the_values_have_not_reached() {
    for exception in
        ["x' != 1000000000", "x != 1000000001", "x' < 1000000000 or x' == x + 1 == 5000"]
    {
        let mut sequence = sequence(&format!("heaps any; move any x: x - x' == 1 and {exception}"));
        sequence.explore(Some(300), &Limits::default()).unwrap();
        assert!(sequence.period().is_none() && sequence.conjecture().is_some(), "{exception}");
    }
}
