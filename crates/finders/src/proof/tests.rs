use super::region::Region;
use super::*;
use bouton_engines::plan::effort::{FULL, QUICK};
use bouton_kernel::logic::Coding;
use bouton_rules::budget::within_limits;
use bouton_rules::engine::{Engine, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::term::Term;
use bouton_rules::testing::{self, Plain, RandomRules, budget, game, random_game};
use bouton_rules::{Cancel, Error, ErrorKind, Outcome, Position};

const AUTOMATIC: RandomRules = RandomRules { nonlinear: false, splits: false };

/// `claim` may end in " given " and a condition.
fn attempt(game: &Game, heaps: usize, claim: &str, limits: &Limits) -> Result<Verdict> {
    match claim.split_once(" given ") {
        Some((claim, given)) => Statement::new(game, heaps, claim)?.given(given)?.prove(limits),
        None => Statement::new(game, heaps, claim)?.prove(limits),
    }
}

fn verdict(rules: &str, heaps: usize, claim: &str) -> Verdict {
    attempt(&game(rules), heaps, claim, &Limits::default()).unwrap()
}

#[track_caller]
fn proves(rules: &str, heaps: usize, claim: &str) {
    let verdict = verdict(rules, heaps, claim);
    assert!(matches!(verdict, Verdict::Proved(_)), "{rules}: {claim}: {verdict:?}");
}

#[track_caller]
fn refutes(rules: &str, heaps: usize, claim: &str, smallest: &str) -> Counterexample {
    let verdict = verdict(rules, heaps, claim);
    let Verdict::Refuted(wrong) = verdict else { panic!("{rules}: {claim}: {verdict:?}") };
    assert_eq!((wrong.position().to_string(), wrong.is_smallest()), (smallest.into(), true));
    wrong
}

fn bad_input(rules: &str, heaps: usize, claim: &str) -> Error {
    let error = attempt(&game(rules), heaps, claim, &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput, "{error}");
    error
}

/// With little work allowed, so that the check of small positions is short.
fn obstacle(rules: &str, heaps: usize, claim: &str) -> Obstacle {
    match attempt(&game(rules), heaps, claim, &Limits::default().with_work(50_000_000)).unwrap() {
        Verdict::Unknown(obstacle) => obstacle,
        verdict => panic!("{rules}: {claim}: {verdict:?}"),
    }
}

fn term(rules: &str, heaps: usize, claim: &str) -> Term {
    game(rules).claim(claim, heaps).unwrap().term
}

fn learn(rules: &str, heaps: usize, given: Option<&str>) -> Solution {
    let learnt =
        Seeker::new(Scope::narrowed(&game(rules), heaps, given).unwrap()).learn(FULL, &budget());
    learnt.unwrap_or_else(|error| panic!("{rules}: {error}"))
}

#[test]
fn unusual_rules_are_proved() {
    // A counter that cannot be unrolled.
    proves("heaps n; move for k in range(1, min(n, 3) + 1): n' == n - k", 1, "n % 4 == 0");
    // Only `require` makes it end.
    proves("heaps n; require n <= 100; move 1 <= n' - n <= 10", 1, "n % 11 == 1");
    // The state rises, but only once.
    let rules = "heaps n; state used = 0; move 1 <= n - n' <= 2; move used == 0 and used' == 1";
    proves(rules, 1, "n % 3 == 1 given 60 <= n <= 62");
    // The total may rise.
    proves("heaps a, b; move a' == a - 1 and b' == b + 4; move b' == b - 1", 2, "(a + b) % 2 == 0");
    proves("heaps n; won if n == 1; lost if n <= 1; move 1 <= n - n' <= 2", 1, "n % 3 == 0");
    proves(
        "heaps n; state used = 0; move n' == n - 1; move used == 0 and used' == 1",
        1,
        "n % 2 == 1",
    );
    proves(
        "heaps n; token t each 2; move n' == n - 1 spend t",
        1,
        "n == 0 or mine(t) == 0 or (theirs(t) > 0 and (n == 2 or (n > 2 and (mine(t) == 1 or \
         (theirs(t) == 2 and n > 3)))))",
    );
    proves(
        "nim",
        2,
        "(a > 0) * (a ^ b) + (a == 0) * b == 0 or gcd(a, 6) == 4 or is_square(b % 2 + 2)",
    );
    proves("nim", 2, "heaps[a % 2] == heaps[1 - a % 2] and 1 << a % 3 == 1 << b % 3");
}

#[test]
fn the_counterexample_is_the_smallest_that_is_really_wrong() {
    let far = "a == b or (a == 0 and b == 3000000000)";
    let wrong = refutes("nim", 2, far, "0 3000000000");
    assert_eq!(wrong.position().after(wrong.winning_move().unwrap()).to_string(), "0 0");
    let wrong =
        refutes("nim", 3, "a ^ b ^ c == 0 and a + b < 10000000000", "5000000000 5000000000 0");
    assert_eq!(wrong.outcome(), Outcome::Loss);
}

#[test]
fn a_move_that_keeps_the_total_does_not_mislead() {
    // The inductive step fails first at 0 7000000, but the claim is right there.
    let rules = "heaps a, b; move b' < b and a' + b' == a + b";
    refutes(rules, 2, "b == 0 and a != 7000000", "7000000 0");
    refutes("staircase", 3, "a == c and not (a == 4000000 and b == 0)", "4000000 0 4000000");
    refutes(
        "nim2",
        3,
        "(a-1)^(b-1)^(c-1) == 0 and c < 2000000000 given min(heaps) >= 1",
        "1 2000000000 2000000000",
    );
}

#[test]
fn rules_that_break_their_pattern_late_are_refuted_and_learnt() {
    let cases = [
        (
            "heaps n; move 1 <= n - n' <= 2; move n == 3000000 and n' == 0",
            1,
            "n % 3 == 0",
            "3000000",
            "n % 3 == (1 if n >= 3000000 else 0)",
        ),
        (
            "heaps a, b; lost if a == 1000000 and b == 0; move any x: x' < x",
            2,
            "a == b",
            "1000000 0",
            "a == b if a < 1000000 else (b == 0 if a == 1000000 else a == b + 1)",
        ),
        ("heaps any; move any x: x' < x and x != 1000000", 2, "a == b", "0 1000000", ""),
    ];
    for (rules, heaps, pattern, smallest, truth) in cases {
        refutes(rules, heaps, pattern, smallest);
        let solution = learn(rules, heaps, None);
        let wrong = |claim| {
            solution
                .counterexample(&term(rules, heaps, claim), &budget())
                .unwrap()
                .map(|p| p.to_string())
        };
        assert_eq!(wrong(pattern).as_deref(), Some(smallest));
        assert!(truth.is_empty() || wrong(truth).is_none(), "{rules}");
    }
}

#[test]
fn what_is_not_mentioned_has_its_starting_value() {
    let spent = game("nim2").with_token("special", &[0, 0]).unwrap();
    let proved = attempt(&spent, 3, "a ^ b ^ c == 0", &Limits::default());
    assert!(matches!(proved, Ok(Verdict::Proved(_))));
    proves("nim2", 3, "sum(heaps) == 0 given mine(special) == 1 and theirs(special) == 0");
    let wrong = refutes("nim2", 2, "a + b == 0 and mine(special) >= 0", "1 1");
    assert_eq!(wrong.position().tokens()[0].mine, 0);
    let rules = "heaps n; state most = 2; move 1 <= n - n' <= min(most, 3)";
    proves(rules, 1, "n % 3 == 0");
    let wrong = refutes(rules, 1, "n % 3 == 0 given most >= 2", "3");
    assert_eq!(wrong.position().state()[0].1.to_string(), "3");
}

#[test]
fn faults_are_bad_input_with_their_position() {
    let says = |error: Error, text: &str| assert!(error.message().contains(text), "{error}");
    let far = "min(h for h in heaps if h != 5000000000) >= 0";
    let at = "at position 5000000000 5000000000";
    says(bad_input("nim", 2, &format!("a == b and {far}")), &format!("in the claim {at}"));
    says(bad_input("nim", 2, &format!("a == b given {far}")), &format!("given condition {at}"));
    for (statement, source) in [("require", "`require`"), ("won if not", "an ending")] {
        let rules = format!("heaps any; {statement} {far}; move any x: x' < x");
        says(bad_input(&rules, 2, "a == b"), &format!("{source} {at}"));
    }
    let rules = "heaps n; move n' == n - 1 // (n != 5000000000)";
    says(bad_input(rules, 1, "n % 2 == 0"), "division by zero in a move at position 5000000000");
    proves(rules, 1, "n % 2 == 0 given n < 1000000");
    says(bad_input("heaps n; state s = 9000000 - n; move n' < n", 1, "n == 0"), "position 9000001");
    says(bad_input("nim", 2, "a % b == 0"), "division by zero in the claim at position 0 0");
    says(bad_input("nim3", 2, "a == b given a == b"), "no legal position");
    says(bad_input("heaps a, b; move a' == b and b' == a", 2, "a == b"), "loop");
    proves("nim", 2, "a == b and (a == 0 or min(h for h in heaps if h > 0) == a)");
}

#[test]
fn an_unknown_names_its_cause_and_how_far_it_checked() {
    for (rules, heaps, claim, cause) in [
        ("nim", 2, "a * a == b * b", "a product of two"),
        ("nim", 2, "gcd(a, b) == max(a, b) and min(heaps) == max(heaps)", "`gcd`"),
        ("heaps n; move n' < n and (n' == 0 or is_prime(n'))", 1, "n == 0", "`is_prime`"),
        ("kayles", 1, "a == 0", "`split`"),
        ("nim", 2, "a == b and a % 999983 == b % 999983", "work limit"),
        ("heaps n; move n' < n; move n == 9000000 and n' == n + 1", 1, "n == 0", "every play ends"),
    ] {
        let obstacle = obstacle(rules, heaps, claim);
        assert!(obstacle.reason().message().contains(cause), "{claim}: {obstacle:?}");
        assert!(obstacle.checked_total().is_some_and(|total| total >= 4), "{claim}: {obstacle:?}");
    }
    refutes("nim", 2, "a * a == b * b and a != 30", "30 30");
    refutes("subtract:squares", 1, "a % 5 in {0, 2}", "25");
    refutes("nim2", 4, "xor(heaps) == 0 given min(heaps) >= 2", "2 3 4 5");
}

#[test]
fn a_family_is_proved_inside_a_chaotic_game() {
    proves("wythoff", 2, "a == 0 given a == b");
    proves("nim2", 4, "b == c given a == d and min(heaps) >= 2");
}

#[test]
fn a_family_that_is_wrong_far_away_has_no_strategy() {
    for (claim, holds) in [("b == c", true), ("b == c and a != 5000000000", false)] {
        let statement = Statement::new(&game("nim2"), 4, claim).unwrap();
        let statement = statement.given("a == d and min(heaps) >= 2").unwrap().formula();
        let region = Region::of(&statement.scope, &budget()).unwrap();
        let claimed = region.prediction(&statement.claim, &budget()).unwrap();
        let mut outcomes = outcomes::Outcomes::new(&statement.scope.game, 4);
        let truth = strategy::prove(&region, claimed.holds(), &mut outcomes, &budget()).unwrap();
        assert_eq!(truth.is_some(), holds, "{claim}");
    }
}

#[test]
fn a_proof_can_be_cancelled() {
    let cancel = Cancel::default();
    let trigger = cancel.clone();
    let limits = Limits::default().with_cancel(cancel).with_progress(move |progress| {
        if progress.task == "looking for a pattern" {
            trigger.cancel();
        }
    });
    let result = attempt(&game("nim2"), 4, "b == c given a == d and min(heaps) >= 2", &limits);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn regular_games_are_learnt_from_their_rules_alone() {
    let take = |most: u8| format!("heaps any; move any x: 1 <= x - x' <= {most}");
    let misere = "heaps any; misere; move any x: x' < x";
    for (rules, heaps, given, formula) in [
        ("nim", 10, None, "xor(heaps) == 0"),
        ("nim2-reduced", 3, None, "xor(h - 1 for h in heaps) == 0"),
        ("nim2", 4, Some("min(heaps) == 1 == a"), "b ^ c ^ d == 0"),
        ("nim3", 3, None, "xor(h + 1 for h in heaps) == 0"),
        ("nim3", 4, None, "xor(heaps) == 0"),
        ("nim3", 5, None, "xor(heaps) == xor((x ^ y) ^ ((x ^ y) - 1) for x, y in pairs(heaps))"),
        ("antonim", 3, Some("min(heaps) > 0"), "xor(h + 1 for h in heaps) == 0"),
        (misere, 4, None, "xor(heaps) == (max(heaps) <= 1)"),
        ("staircase", 5, None, "a ^ c ^ e == 0"),
        ("moore:2", 3, None, "a == b == c"),
        (&take(2), 3, None, "xor(h % 3 for h in heaps) == 0"),
        (&take(5), 3, None, "xor(h % 6 for h in heaps) == 0"),
    ] {
        let wrong = learn(rules, heaps, given)
            .counterexample(&term(rules, heaps, formula), &budget())
            .unwrap();
        assert_eq!(wrong, None, "{rules} on {heaps}");
    }
}

#[test]
fn claims_that_divide_are_decided() {
    let (at_least, thirds) =
        ("heaps any; move any x: x - x' >= 3", "(a//3) ^ (b//3) ^ (c//3) == 0");
    proves(at_least, 3, thirds);
    proves(at_least, 3, &format!("{thirds} given min(heaps) >= 7"));
    refutes(at_least, 3, &format!("{thirds} and a < 5000000000"), "5000000000 0 4999999998");
    proves("subtract:1..20", 4, "xor(h % 21 for h in heaps) == 0");
    let mixed = "heaps a, b, c; move a - a' >= 3; move b - b' >= 10; move 1 <= c - c' <= 6";
    proves(mixed, 3, "(a // 3) ^ (b // 10) ^ (c % 7) == 0");
    let faulty = format!("{thirds} and 1 // (a != 5000000000) > 0");
    let error = bad_input(at_least, 3, &faulty);
    assert!(error.message().contains("5000000000 0 4999999998"), "{error}");
}

#[test]
fn patterns_in_quotients_are_learnt_and_agree_with_the_plain_search() {
    for rules in [
        "heaps any; misere; move any x: x - x' >= 3",
        "heaps any; require distinct(h // 3 for h in heaps); \
         move any x: x' < x and (x - x') % 3 == 0",
        "heaps any; misere; move any x: 1 <= x - x' <= 10",
        "heaps any; misere; move any x: x - x' >= 13",
        "heaps a, b, c; misere; move a - a' >= 3; move b - b' >= 5; move 1 <= c - c' <= 6",
    ] {
        let game = game(rules);
        let (mut engine, mut plain) = (AutomatonEngine::new(&game), Plain::new(&game));
        let position = &game.position([1000, 2000, 4000]).unwrap();
        let found = engine.solve(&Question { position, max_moves: 1, target: None }, &budget());
        assert!(
            found.unwrap().is_some_and(|found| found.method.contains("all sizes of the heaps"))
        );
        for position in testing::positions(&game, 3, 13) {
            assert!(plain.check(&mut engine, &position), "{rules}: no answer at {position}");
        }
    }
}

#[test]
fn a_second_try_goes_on_where_the_first_stopped() {
    let steps = |seeker: &mut Seeker, effort, budget: &Budget| {
        let before = budget.spent();
        (seeker.learn(effort, budget).is_ok(), budget.spent() - before)
    };
    let (scope, budget) = (Scope::new(&game("nim3"), 4), &budget());
    let (_, whole) = steps(&mut Seeker::new(scope.clone()), FULL, budget);
    let seeker = &mut Seeker::new(scope);
    assert!(!steps(seeker, whole * 2 / 3, budget).0);
    let (is_learnt, rest) = steps(seeker, FULL, budget);
    assert!(is_learnt && rest < whole * 3 / 4, "{rest} of {whole}");
}

#[test]
fn chaotic_games_are_given_up() {
    for (rules, heaps) in [("nim2", 4), ("antonim", 4), ("nim-pass", 3), ("wythoff", 2)] {
        let error =
            Seeker::new(Scope::new(&game(rules), heaps)).learn(QUICK, &budget()).unwrap_err();
        assert!(error.is_limit() && error.message().contains("no pattern"), "{rules}: {error}");
    }
}

#[test]
fn shadow_games_are_recognised() {
    let shadow = |rules, heaps| learn(rules, heaps, None).shadow(&budget()).unwrap();
    assert_eq!(shadow("nim3", 3), Some(vec![1.into(); 3]));
    assert_eq!(shadow("nim2", 3), Some(vec![(-1).into(); 3]));
    assert_eq!(
        shadow("heaps a, b; require a >= 20; move any x: x' < x", 2),
        Some(vec![(-20).into(), 0.into()])
    );
    assert_eq!(shadow("moore:2", 4), None);
}

#[test]
fn learnt_random_games_agree_with_the_plain_search() {
    let mut learnt = 0;
    for seed in 0..120 {
        let (game, heaps) = random_game(seed, AUTOMATIC);
        let mut engine = AutomatonEngine::new(&game);
        let huge =
            game.position(vec![1000u64; heaps]).into_iter().filter(|p| p.ending() == Ok(None));
        for position in huge {
            let question = Question { position: &position, max_moves: 1, target: None };
            let found = within_limits(engine.solve(&question, &testing::share(40_000_000)));
            if found.unwrap().flatten().is_none() {
                continue;
            }
            learnt += 1;
            let mut plain = Plain::new(&game);
            for position in testing::positions(&game, heaps, [0, 40, 9, 4][heaps]) {
                if position.ending() == Ok(None) {
                    let answered = plain.check(&mut engine, &position);
                    assert!(answered, "no answer at {position} of\n{}", game.rules());
                }
            }
        }
    }
    assert!(learnt >= 40, "only {learnt} games were learnt");
}

#[test]
fn counterexamples_in_random_games_are_those_of_the_plain_search() {
    let mut compared = 0;
    for (seed, divisor) in (200..320).map(|seed| (seed, 1)).chain((320..400).zip([3, 5].repeat(40)))
    {
        let (game, heaps) = random_game(seed, AUTOMATIC);
        let claim =
            ["xor(heaps) == 0", "sum(heaps) % 2 == 0", "max(heaps) <= 1"][seed.to_usize() % 3];
        let mut statement = Proposition::new(&game, heaps, claim).unwrap();
        statement.scope.coding = Coding(vec![divisor; heaps]);
        // Straight to the automata: the look at small positions would answer first.
        let budget = testing::share(40_000_000);
        let Ok(region) = Region::of(&statement.scope, &budget) else { continue };
        let mut decider = decide::Decider::new(&statement).unwrap();
        let Ok(verdict) = decider.by_automata(region, &budget) else { continue };
        let mut positions = testing::positions(&game, heaps, 7);
        let total = |position: &Position| position.heaps.iter().sum::<bouton_rules::number::Int>();
        positions.retain(|position| total(position) <= 7.into());
        positions.sort_by_key(total);
        let mut plain = Plain::new(&game);
        let expected = positions.into_iter().find(|position| {
            let mut values =
                bouton_rules::term::Slots { now: position.coordinates(), ..Default::default() };
            statement.claim.holds(&mut values) != Ok(plain.is_lost(position))
        });
        let found = verdict.err();
        let position = found.as_ref().map(|wrong| wrong.position().clone());
        assert_eq!(position.filter(|it| total(it) <= 7.into()), expected, "{}", game.rules());
        if let Some((position, wrong)) = expected.zip(found) {
            compared += 1;
            assert_eq!(wrong.outcome() == Outcome::Loss, plain.is_lost(&position));
            if let Some(next) = wrong.winning_move().map(|winning| position.after(winning)) {
                assert!(plain.successors(&position).contains(&next) && plain.is_lost(&next));
            }
        }
    }
    assert!(compared >= 125, "only {compared} counterexamples were compared");
}

#[test]
fn many_comparisons_are_read_from_the_highest_digit() {
    let greedy = "heaps any; move any x: x' < x and x == max(heaps)";
    let even = "max(heaps) == 0 or count(h == max(heaps) for h in heaps) % 2 == 0";
    let limits = Limits::default().with_work(400_000_000);
    let verdict = attempt(&game(greedy), 8, even, &limits).unwrap();
    assert!(matches!(verdict, Verdict::Proved(_)), "{verdict:?}");
    let verdict =
        attempt(&game(greedy), 8, &format!("({even}) and max(heaps) != 10**4"), &Limits::default());
    let Ok(Verdict::Refuted(wrong)) = verdict else { panic!("{verdict:?}") };
    assert_eq!(wrong.position().to_string(), "0 0 0 0 0 0 10000 10000");
}

#[test]
fn a_literal_of_a_thousand_digits_costs_little() {
    let (far, limits) =
        (bouton_rules::number::Int::from(7).pow(1183), Limits::default().with_work(500_000_000));
    let verdict = attempt(&game("nim"), 2, &format!("a == b or a == 7 and b == {far}"), &limits);
    let Ok(Verdict::Refuted(wrong)) = verdict else { panic!("{verdict:?}") };
    assert_eq!(wrong.position().heaps, [7.into(), far]);
}
