use super::*;
use bouton_rules::rules::read_claim;
use bouton_rules::term::Slots;
use bouton_rules::testing::{Plain, RandomRules, budget, game, positions, random_game};

const HALVING: &str = "heaps any; move any x: x' == x - 1 or 2 * x' == x";
const XOR_BREAK: &str = "heaps p, q; move 0 < p' < p and 0 < q' < p and p' ^ q' == p; \
    move 0 < p' < q and 0 < q' < q and p' ^ q' == q";
const FIRST_HEAP: &str = "heaps row; \
    move for i in range(len(heaps)): heaps'[i] < heaps[i] and all(heaps[j] == 0 for j in range(i))";

fn any_heaps(game: &Game) -> Inquiry {
    Inquiry::for_any_heaps(game).unwrap()
}

fn discover(inquiry: Inquiry) -> Discovery {
    inquiry.discover(&Limits::default()).unwrap()
}

/// Compares a claim about lost positions or values with the plain search.
fn check(game: &Game, claim: &str, counts: std::ops::RangeInclusive<usize>) {
    let mut plain = Plain::new(game);
    for heaps in counts {
        let value = claim.strip_prefix("grundy == ");
        let term = game.quantity(value.unwrap_or(claim), heaps).unwrap();
        for position in positions(game, heaps, [24, 9, 5, 3, 2, 2][heaps - 1]) {
            let truth = match value {
                Some(_) => plain.value(&position),
                None => plain.is_lost(&position).into(),
            };
            let said =
                term.evaluate(&mut Slots { now: position.coordinates(), ..Slots::default() });
            assert_eq!(said, Ok(truth.into()), "{claim} at {position} of\n{}", game.rules());
        }
    }
}

#[test]
fn classic_theorems_are_found_for_any_number_of_heaps() {
    let lasker = "h if h <= 1 else h - 1 if h % 4 == 0 else h if h % 4 <= 2 else h + 1";
    for (rules, expected) in [
        ("nim", "xor(heaps) == 0"),
        (
            "heaps any; misere; move any x: x' < x",
            "xor(heaps) == 1 if max(heaps) <= 1 else xor(heaps) == 0",
        ),
        (
            "heaps any; move any x: x' < x == max(heaps)",
            "max(heaps) == 0 or count(h == max(heaps) for h in heaps) % 2 == 0",
        ),
        ("lasker", &format!("xor({lasker} for h in heaps) == 0")),
        ("staircase", "xor(heaps[i] for i in range(0, len(heaps), 2)) == 0"),
        ("moore:2", "xor_mod(3, heaps) == 0"),
        ("heaps any; move any 1..len(heaps) x: x' == x - 1", "all(h % 2 == 0 for h in heaps)"),
    ] {
        let found = discover(any_heaps(&game(rules)));
        assert_eq!(found.formula(), Some(expected), "{found:?}");
        assert_eq!(found.proof().unwrap().heap_count(), None);
    }
}

#[test]
fn nim_2_is_found_where_one_player_holds_the_special_move() {
    for (uses, expected) in
        [([1, 0], "max(heaps) == 0"), ([0, 1], "count(h > 0 for h in heaps) != 1")]
    {
        let found = discover(any_heaps(&game("nim2").with_token("special", &uses).unwrap()));
        assert_eq!(found.formula(), Some(expected), "{found:?}");
    }
}

#[test]
fn independent_heaps_add_their_values() {
    let kayles = game("kayles");
    check(&kayles, discover(any_heaps(&kayles).without_periods()).formula().unwrap(), 1..=2);

    // Its period is 349, which no formula spells out.
    let found = discover(any_heaps(&game("octal:0.156")));
    assert!(found.is_proved() && found.formula().is_none());
    assert_eq!(
        found.single_heap().unwrap().sequence().unwrap().period().unwrap().cycle.length,
        349
    );
}

#[test]
fn a_period_takes_the_place_of_a_long_formula() {
    let kayles = game("kayles");
    let single = Inquiry::new(&kayles, 1).unwrap().for_values().unwrap();
    for found in [any_heaps(&kayles), Inquiry::new(&kayles, 2).unwrap(), single].map(discover) {
        let period = found.single_heap().unwrap_or(&found).sequence().unwrap().period().unwrap();
        assert_eq!((found.is_proved(), found.formula(), period.cycle.length), (true, None, 12));
    }
}

#[test]
fn a_formula_beyond_the_general_proof_is_a_conjecture_with_proved_counts() {
    let game = game("heaps row; move any x: x' < x and x + next((h for h in heaps), 0) > 0");
    let found = discover(any_heaps(&game).given("len(heaps) >= 1").unwrap());
    assert_eq!(found.conjecture(), Some("xor(heaps) == 0"));
    assert!(found.evidence().unwrap().proved_heap_counts().starts_with(&[1, 2, 3, 4]));
}

#[test]
fn a_formula_that_fails_on_a_huge_heap_is_dropped() {
    let game = game("heaps any; move any x: x' < x and not (x == 10**9 and x' == 0)");
    let found = discover(any_heaps(&game).given("len(heaps) >= 1").unwrap());
    assert_eq!((found.is_proved(), found.conjecture()), (false, None));
    assert!(found.obstacle().unwrap().message().contains("wrong about 1000000000"), "{found:?}");
}

#[test]
fn parameters_appear_in_the_formula() {
    let up_to_k = game("param k = 3; heaps any; move any x: 1 <= x - x' <= k");
    let found = discover(any_heaps(&up_to_k).for_every("k").unwrap());
    assert_eq!(found.formula(), Some("xor(h % (k + 1) for h in heaps) == 0"));
    assert!(any_heaps(&up_to_k).for_every("j").is_err());

    let range = game("param l = 2; param r = 3; heaps any; move any x: l <= x - x' <= r");
    let inquiry = ["r", "l"].into_iter().try_fold(any_heaps(&range), Inquiry::for_every).unwrap();
    let found = discover(inquiry.given("1 <= l <= r").unwrap());
    assert_eq!(
        found.formula().or(found.conjecture()),
        Some("xor(h % (l + r) // l for h in heaps) == 0")
    );
}

#[test]
fn rules_with_a_condition_for_each_pair_are_unrolled_within_the_work() {
    let pairs = game("heaps any; move any x: x' < x and all(y + z >= 0 for y, z in pairs(heaps))");
    let efforts = [20, 40].map(|heaps| pairs.ground(heaps).unwrap().effort);
    assert!(efforts.iter().all(|&effort| effort < 500_000_000), "{efforts:?}");
    let found = discover(any_heaps(&pairs).given("len(heaps) >= 1").unwrap());
    assert_eq!(found.conjecture(), Some("xor(heaps) == 0"));
}

#[test]
fn values_may_have_a_formula_for_every_parameter() {
    let game = game(
        "param p = 3; heaps a, b; move any x: x' < x; \
         move a' < a and b' < b and a - a' + b - b' <= p - 1",
    );
    let inquiry = any_heaps(&game).for_every("p").unwrap().given("p >= 1").unwrap();
    let found = discover(inquiry.for_values().unwrap());
    assert_eq!(found.formula(), Some("grundy == (a + b) % p + p * ((a // p) ^ (b // p))"));
}

#[test]
fn values_have_formulas_too() {
    let values = |rules, heaps| {
        discover(Inquiry::new(&game(rules), heaps).unwrap().for_values().unwrap().up_to(500))
    };
    assert_eq!(values("nim3", 2).formula(), Some("grundy == (a ^ b) - 1"));
    for (rules, heaps) in
        [("nim3", 4), ("lasker", 1), ("lasker", 2), ("subtract:1,3,4", 1), (HALVING, 1)]
    {
        let found = values(rules, heaps);
        check(
            &game(rules),
            found.formula().unwrap_or_else(|| panic!("{rules}: {found:?}")),
            heaps..=heaps,
        );
    }
    assert_eq!(values(HALVING, 1).pattern().unwrap().states(), 13);
    assert!(any_heaps(&game("nim2")).for_values().is_err());
}

#[test]
fn rules_beyond_automata_get_a_conjecture_with_its_range() {
    let game = game("heaps n; move 0 < n' < n and n % (n - n') == 0");
    let found = discover(any_heaps(&game).for_values().unwrap().up_to(500));
    assert_eq!(
        (found.is_proved(), found.conjecture()),
        (false, Some("grundy == trailing_zeros(n)"))
    );
    assert!(matches!(found.evidence().unwrap().checked_sizes(), [(1, 500..)]));
}

#[test]
fn a_formula_that_fits_only_a_few_positions_is_no_conjecture() {
    // Up to 18, the start is lost exactly when n > 9.
    let game = game("param n = 5; heaps p; move for k in range(2, 10): 0 < p < n and p' == p * k");
    let found =
        discover(any_heaps(&game).for_every("n").unwrap().given("p == 1 and n >= 2").unwrap());
    assert_eq!((found.is_proved(), found.conjecture()), (false, None));
}

#[test]
fn a_conjecture_that_later_values_contradict_is_dropped() {
    let game = game("heaps n; move n' == n - 1 and is_prime(2 + n // 1400 * 2)");
    let conjecture = |max| {
        let found = discover(any_heaps(&game).for_values().unwrap().up_to(max));
        found.conjecture().map(str::to_owned)
    };
    assert_eq!([1000, 1500].map(conjecture), [None, None]);
}

#[test]
fn a_conjecture_that_fails_on_many_small_heaps_is_dropped() {
    for (name, heaps) in [("moore:8", 9), ("moore:40", 41)] {
        let (family, wrong) = (Family::new(&game(name)), "max(heaps) == 0");
        let claim = read_claim(wrong, &family.game.setup.rules, 1).unwrap();
        let found = refutation::counterexample(&family, &claim, &budget()).unwrap();
        assert_eq!(found.unwrap().heaps, vec![1.into(); heaps]);
    }
    let found = discover(any_heaps(&game("moore:8")));
    assert_eq!((found.is_proved(), found.conjecture()), (false, None));
    assert!(found.obstacle().unwrap().message().contains("wrong about 1 1 1"), "{found:?}");
}

#[test]
fn the_solver_refutes_false_claims_beyond_a_table_and_no_true_ones() {
    let take = "param k = 3; heaps any; move any x: 1 <= x - x' <= k";
    let last = "heaps n; state last = 0; move 1 <= n - n' <= 2 and last' == n - n' != last";
    let odd = |name| format!("(bit_count({name}) % 2 == 1 or {name} == 0)");
    let (odd, listed) = (
        format!("{} and {}", odd("p"), odd("q")),
        "bit_count(p) in {0, 1, 3} and bit_count(q) in {0, 1, 3}",
    );
    for (rules, given, right, wrong) in [
        (XOR_BREAK, None, &*odd, listed),
        (
            take,
            None,
            "xor(h % (k + 1) for h in heaps) == 0",
            "xor(h % min(k + 1, 25) for h in heaps) == 0",
        ),
        ("nim", None, "grundy == xor(heaps)", "grundy == xor(heaps) % 4096"),
        ("nim", Some("max(heaps) < 99"), "xor(heaps) % 128 == 0", "xor(heaps) % 64 == 0"),
        (last, Some("last == 1"), "n % 3 <= 1", "n % 3 <= 1 and n < 900"),
    ] {
        let (game, values) = (game(rules), right.starts_with("grundy"));
        let params = game.params().into_iter().map(|(name, _)| name.into()).collect();
        let (heaps, given) = (game.heap_count(), given.map(Into::into));
        let subject = if values { game.with_nim_heap().unwrap() } else { game.clone() };
        let family = Family { game, heaps, given, params, values };
        let is_refuted = |claim: &str| {
            let claim = read_claim(claim, &subject.setup.rules, 2).unwrap();
            refutation::counterexample(&family, &claim, &budget()).unwrap()
        };
        assert!(is_refuted(right).is_none(), "{right}: {:?}", is_refuted(right));
        assert!(is_refuted(wrong).is_some(), "{wrong}");
    }
}

#[test]
fn a_set_that_only_lists_the_values_seen_is_no_guess() {
    let family = Family { heaps: Some(2), ..Family::new(&game(XOR_BREAK)) };
    let guess = family.guess(bouton_engines::plan::effort::SECOND, &budget()).unwrap();
    assert!(guess.is_none_or(|it| !it.claim.to_string().contains("{0, 1, 3}")));
}

/// The guess alone, as these proofs take long.
fn guess(rules: &str, heaps: Option<usize>) -> String {
    let family = Family { heaps, ..Family::new(&game(rules)) };
    let guess = family.guess(bouton_engines::plan::effort::SECOND / 2, &budget());
    guess.unwrap().unwrap_or_else(|| panic!("nothing fits {rules}")).claim.to_string()
}

#[test]
fn formulas_show_the_idea() {
    let first = guess(FIRST_HEAP, Some(4));
    assert!(first.starts_with("next("), "{first}");
    check(&game(FIRST_HEAP), &first, 1..=6);

    for taken in [2, 3] {
        let moved = (0..taken).map(|k| format!("heaps'[(i + {k}) % 5] <= heaps[(i + {k}) % 5]"));
        let rules =
            format!("heaps row; move for i in range(5): {}", Vec::from_iter(moved).join(" and "));
        let circular = guess(&rules, Some(5));
        assert!(circular.starts_with("any(") && circular.len() < 200, "{circular}");
        check(&game(&rules), &circular, 5..=5);
    }
}

#[test]
fn formulas_speak_of_places_majorities_and_the_sizes_that_occur() {
    let each = "for i in range(len(heaps))";
    for (rules, idea) in [
        (include_str!("../../../../examples/games/nimble.game").into(), "xor(i for i in"),
        (
            format!(
                "heaps any; move all(heaps'[i] <= heaps[i] {each}) \
                 and 2 * count(heaps'[i] < heaps[i] {each}) == len(heaps)"
            ),
            "> len(heaps) // 2",
        ),
        (
            format!(
                "heaps any; move for k in range(1, max(heaps) + 1): \
                 all(heaps'[i] == (heaps[i] - k if heaps[i] else 0) {each})"
            ),
            "not in heaps",
        ),
    ] {
        let claim = guess(&rules, None);
        assert!(claim.contains(idea), "{claim}");
        check(&game(&rules), &claim, 1..=4);
    }
}

#[test]
fn heaps_that_pair_off_are_recognised() {
    // Take from one heap, and move any of its rest to other heaps that have stones.
    let game = game(
        "heaps any; move for i in range(len(heaps)): heaps'[i] < heaps[i] \
         and sum(heaps') < sum(heaps) and all(heaps'[j] >= heaps[j] > 0 or heaps'[j] == heaps[j] \
         for j in range(len(heaps)) if j != i)",
    );
    let found = discover(any_heaps(&game));
    let claim = found.conjecture().unwrap_or_else(|| panic!("{found:?}"));
    assert!(claim.starts_with("all(sorted(heaps)[i]"), "{claim}");
    check(&game, claim, 1..=4);
}

#[test]
fn what_is_proved_of_random_games_agrees_with_the_plain_search() {
    let mut proved = [0, 0];
    for seed in 0..40 {
        let (game, heaps) = random_game(seed, RandomRules { nonlinear: false, splits: true });
        let values = Inquiry::new(&game, heaps).unwrap().without_periods().for_values();
        let general = game.heap_count().is_none().then(|| any_heaps(&game));
        let inquiries = [(values.ok(), heaps..=heaps, 150_000_000), (general, 1..=4, 500_000_000)];
        for (count, (inquiry, counts, work)) in proved.iter_mut().zip(inquiries) {
            let Some(inquiry) = inquiry else { continue };
            let found = inquiry.discover(&Limits::default().with_work(work));
            // Some random rules allow no position at all.
            if let Some(formula) = found.as_ref().ok().and_then(Discovery::formula) {
                check(&game, formula, counts);
                *count += 1;
            }
        }
    }
    assert!(proved[0] >= 3 && proved[1] >= 1, "{proved:?}");
}

#[test]
fn random_subtraction_games_are_proved_for_any_number_of_heaps() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let amounts = Vec::from_iter((0..3).map(|_| random.u8(1..7).to_string())).join(", ");
        let game = game(&format!("heaps any; move any x: x - x' in {{{amounts}}}"));
        let found = discover(any_heaps(&game).without_periods());
        check(&game, found.formula().unwrap_or_else(|| panic!("{amounts}: {found:?}")), 1..=4);
    }
}
