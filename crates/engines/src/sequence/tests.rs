mod checkpoints;
mod periods;
mod positions;

use super::testing::{by_definition, code, random_code, rules_of};
use super::*;
use bouton_rules::narrow::Narrow;
use bouton_rules::testing::{Plain, budget, game};

fn sequence(name_or_rules: &str) -> Sequence {
    Sequence::new(&game(name_or_rules)).unwrap()
}

fn first_values(sequence: &mut Sequence, count: usize) -> Vec<u32> {
    sequence.cover(count as u64 - 1, &budget()).unwrap();
    (0..count as u64).map(|heap| sequence.at(heap).to_u32()).collect()
}

#[test]
fn the_definition_agrees_with_the_plain_search() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let code = random_code(&mut random);
        let misere = !code.splits() && random.bool();
        let game =
            if misere { game(&rules_of(&code)).with_misere() } else { game(&rules_of(&code)) };
        let (mut plain, end) = (Plain::new(&game), if code.splits() { 9 } else { 30 });
        let searched =
            (0..end as u64).map(|heap| plain.value(&game.position([heap]).unwrap()).to_u32());
        assert_eq!(searched.collect::<Vec<_>>(), by_definition(&code, misere, end), "{code:?}");
    }
}

#[test]
fn codes_are_recognised_in_any_wording() {
    let mut random = fastrand::Rng::with_seed(6);
    for code in (0..200).map(|_| random_code(&mut random)) {
        assert_eq!(sequence(&rules_of(&code)).code(), Some(&code));
    }
    let unequal = Code { unequal: true, ..code("4.0") };
    for (rules, expected) in [
        ("kayles", code("0.77")),
        ("octal:0.3F", code("0.3F")),
        ("subtract:1,3..4", code("0.3033")),
        ("heaps n; move abs(n - n' - 3) <= 1", code("0.0333")),
        ("heaps row; move any x: is_prime(x - x') and x - x' < 6", code("0.03303")),
        (
            "heaps any; move for k in range(1, 3): False; move any x: x - x' in range(1, 6, 2)",
            code("0.30303"),
        ),
        ("heaps any; move any x: x == 1 and x' == 0 or x' == x - 2 and x > 2", code("0.12")),
        ("heaps any; split x into y, z: y + z + 1 == x and y >= z", code("0.4")),
        ("heaps any; split x into y, z, w: y + z + w + 1 == x and y <= z <= w", code("0.8")),
        ("grundy", unequal.clone()),
        ("heaps any; split x into y, z: y + z == x and y > z", unequal),
    ] {
        assert_eq!(sequence(rules).code(), Some(&expected), "{rules}");
    }
}

#[test]
fn near_misses_are_not_taken_for_codes() {
    for moves in [
        "move any x: x - x' == 1 and x' != 1000000",
        "move any x: x - x' == 1 or x == 77 and x' == 78",
        "move any x: x - x' in {-1, 2}",
        "move any x: x - x' == 1; require all(h != 500 for h in heaps)",
        "split x into y, z: y + z == x and y > 1",
        "split x into y, z: y + z == x and abs(y - z) != 1",
        "split x into y, z: y + z == x + 1",
        "split x into y, z: y + z == x and y != z; split x into y, z: y + z + 1 == x",
        "split x into y, z, w: y + z + w == x and distinct(y, z, w)",
    ] {
        assert!(
            matches!(sequence(&format!("heaps any; {moves}")).recipe, Recipe::General(_)),
            "{moves}"
        );
    }
}

#[test]
fn squares_and_primes_are_listed() {
    for (name, allowed) in [
        ("subtract:squares", &(|k: u64| k.isqrt().pow(2) == k) as &dyn Fn(u64) -> bool),
        ("subtract:primes", &bouton_rules::number::is_prime),
        ("subtract:1,primes", &|k| k == 1 || bouton_rules::number::is_prime(k)),
    ] {
        let amounts =
            crate::shape::code::Amounts::new((1..3000).filter(|&k| allowed(k)).map(|k| (k, k)));
        let code = Code { clear: amounts.clone(), shrink: amounts, ..Code::default() };
        let mut sequence = sequence(name);
        assert!(matches!(sequence.recipe, Recipe::Listed(..)), "{name}");
        assert_eq!(first_values(&mut sequence, 3000), by_definition(&code, false, 3000), "{name}");
    }
}

#[test]
fn forbidden_heaps_have_no_value() {
    let mut sequence =
        sequence("heaps any; require all(h != 2 for h in heaps); move any x: x' < x");
    sequence.explore(Some(4), &Limits::default()).unwrap();
    assert_eq!(sequence.values().take(4).collect::<Vec<_>>(), [(0, 0), (1, 1), (3, 2), (4, 3)]);
    assert_eq!(sequence.value(&2.into()), None);
}

#[test]
fn a_fault_is_bad_input() {
    for rules in ["require 6 // (n - 3) != 1; move n' < n", "move n' < n and 6 // (n - 3) != 1"] {
        let explored = sequence(&format!("heaps n; {rules}")).explore(Some(9), &Limits::default());
        assert!(explored.unwrap_err().message().contains("at position 3"), "{rules}");
    }
}

#[test]
fn games_without_a_sequence_are_refused() {
    for name in ["nim2", "fibonacci", "wythoff", "heaps n; move n' < n; won if n == 3"] {
        assert!(Sequence::new(&game(name)).is_err(), "{name}");
    }
    assert!(Sequence::new(&game("kayles").with_misere()).is_err());
    let looping = sequence("heaps n; move n + n' == 1").explore(Some(5), &Limits::default());
    assert!(looping.unwrap_err().message().contains("the rules loop"));
}

#[test]
fn officers_has_1584_rare_heaps() {
    let mut officers = sequence("officers");
    officers.explore(Some(40_000), &Limits::default()).unwrap();
    let rare = officers.rare_heaps().unwrap();
    assert_eq!((rare.len(), rare.last()), (1584, Some(&20_627)));
    assert_eq!((officers.period(), officers.conjecture()), (None, None));
}

#[test]
fn sequences_of_random_rules_agree_with_the_plain_search() {
    let allowed = bouton_rules::testing::RandomRules { nonlinear: true, splits: false };
    let random = (0..400).map(|seed| bouton_rules::testing::random_game(seed, allowed).0);
    let named = [
        "heaps n; move n' < n <= 2 * n'",
        "heaps n; move n' * 3 < n or n - n' == 2; require n % 5 != 1; lost if n == 20",
        "heaps n; move n' <= n and n' != n // 2 and n' >= n * n % 11; misere",
        "heaps n; move n == 4 and n' == 5 or n != 5 and n - n' in {1, 3} and n' != 4",
    ];
    let mut with_spans = 0;
    for game in random.chain(named.map(game)) {
        let Ok(mut sequence) = Sequence::new(&game) else { continue };
        sequence.cover(40, &budget()).unwrap();
        let mut plain = Plain::new(&game);
        for position in bouton_rules::testing::positions(&game, 1, 40) {
            let heap = u64::try_from(&position.heaps[0]).unwrap();
            assert_eq!(sequence.at(heap), plain.value(&position), "{heap} in {}", game.rules());
        }
        with_spans +=
            usize::from(matches!(&sequence.recipe, Recipe::General(it) if it.has_shortcut()));
    }
    assert!(with_spans > 10, "{with_spans}");
}

#[test]
fn divisors_are_sieved() {
    for condition in [
        "x' < x and x % (x - x') == 0",
        "0 < x' < x and x' % (x - x') == 0",
        "x' > 0 and x % x' == 0 and x > 0",
        "x - x' > 1 and x % (x - x') == 0 and x' % 3 != 1; move any x: 1 < x' < x and x % x' == 0",
        "x' < x and x % (x - x') == 0 and 2 * x' > x; misere",
    ] {
        let game = game(&format!("heaps any; move any x: x' < x and {condition}"));
        let (mut sequence, mut plain) = (Sequence::new(&game).unwrap(), Plain::new(&game));
        assert!(
            matches!(&sequence.recipe, Recipe::General(it) if it.has_shortcut()),
            "{condition}"
        );
        let searched = (0..80u64).map(|heap| plain.value(&game.position([heap]).unwrap()).to_u32());
        assert_eq!(first_values(&mut sequence, 80), Vec::from_iter(searched), "{condition}");
    }
    let (mut proper, budget) =
        (sequence("heaps any; move any x: 0 < x' < x and x % (x - x') == 0"), budget());
    proper.cover(40_000, &budget).unwrap();
    assert!((1..=40_000u64).all(|heap| proper.at(heap) == u64::from(heap.trailing_zeros())));
    assert!(Limits::default().work() - budget.work_left() < 40_000 * 400);
}

#[test]
fn a_period_that_a_low_limit_missed_is_proved_with_a_higher_one() {
    let mut lasker = sequence("lasker");
    lasker.explore(Some(200), &Limits::default().with_work(10_000_000)).unwrap();
    assert_eq!(lasker.period(), None);
    lasker.explore(None, &Limits::default()).unwrap();
    assert_eq!(lasker.period().map(|period| period.cycle.length), Some(4));
}
