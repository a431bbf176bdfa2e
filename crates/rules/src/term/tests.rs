use fastrand::Rng;

use super::functions::xor_mod;
use super::{Fault, Function, Interval, Slots, Term, Var, may_hold};
use crate::number::Int;
use crate::rules::read_claim;
use crate::testing::{game, random_expression, tuples, value_as_written};
use crate::{Game, ground::Lowering};

fn three_heaps() -> Game {
    game("heaps a, b, c; move a' < a")
}

fn term(text: &str, heaps: &[Term]) -> Term {
    let game = if heaps.len() == 3 { three_heaps() } else { game("nim") };
    let expr = read_claim(text, &game.setup.rules, heaps.len());
    let expr = expr.unwrap_or_else(|error| panic!("{text}: {error}"));
    Lowering::new(&game.setup, heaps, &[]).value(&expr).unwrap()
}

fn variables(count: usize) -> Vec<Term> {
    (0..count).map(|heap| Var::Now(heap).into()).collect()
}

fn value(term: &Term, heaps: &[u64]) -> Result<Int, Fault> {
    let now = heaps.iter().map(|&heap| heap.into()).collect();
    term.evaluate(&mut Slots { now, ..Slots::default() })
}

fn random_terms(count: u64) -> impl Iterator<Item = (String, Term)> {
    let texts = (0..count).map(|seed| random_expression(&mut Rng::with_seed(seed), 3));
    let terms = texts.map(|text| (text.clone(), term(&text, &variables(3))));
    // Nested `sorted` makes a few that are slow, and too long to read back.
    terms.filter(|(_, term)| term.size() < 500)
}

#[test]
fn terms_have_the_values_of_their_text() {
    let (game, mut compared) = (three_heaps(), 0);
    for (text, symbolic) in random_terms(900) {
        let expr = read_claim(&text, &game.setup.rules, 3).unwrap();
        for heaps in tuples(3, 5).into_iter().step_by(13) {
            let found = value(&symbolic, &heaps);
            let numbers: Vec<Term> = heaps.iter().map(|&heap| Term::number(heap)).collect();
            assert_eq!(
                value(&term(&text, &numbers), &[]).ok(),
                found.clone().ok(),
                "{text} {heaps:?}"
            );
            if let Ok(found) = found {
                assert_eq!(
                    found,
                    value_as_written(&game, &expr, &heaps).into(),
                    "{text} {heaps:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 8000, "{compared}");
}

#[test]
fn bounds_and_quick_reasoning_never_exclude_a_value() {
    for (text, term) in random_terms(900) {
        let ranges = [(0, 5), (2, 4), (3, 3)].map(|(a, b)| Interval::between(a.into(), b.into()));
        let mut may_fail = false;
        let bounds = Slots { now: ranges.into(), ..Slots::default() }.bounds(&term, &mut may_fail);
        for heaps in [[0, 2, 3], [1, 4, 3], [5, 2, 3], [4, 4, 3], [2, 3, 3]] {
            match value(&term, &heaps) {
                Ok(value) => {
                    assert!(
                        !bounds.clone().meet(Interval::point(value.clone())).is_empty(),
                        "{text}"
                    );
                    assert!(!term.is_natural() || value >= Int::ZERO, "{text}");
                    let small = heaps[0] == 5 && term.size() < 30;
                    assert!(!small || may_hold(&term.clone().equals(Term::Const(value))), "{text}");
                }
                Err(_) => assert!(may_fail && term.can_fail(), "{text}"),
            }
        }
    }
}

#[test]
fn printed_expressions_read_back_to_the_same_meaning() {
    let game = three_heaps();
    for (text, original) in random_terms(900) {
        let tidied = read_claim(&text, &game.setup.rules, 3).unwrap().to_string();
        assert_eq!(term(&tidied, &variables(3)), original, "{text} became {tidied}");
    }
}

#[test]
fn expressions_are_printed_as_people_write_them() {
    let game = game("heaps any; state i = 0; token t each; move any x: x' < x");
    for text in [
        "a ^ b ^ c == 0",
        "(a + 1) ^ (b % 3) ^ 2 != 0",
        "a < b",
        "a > 0",
        "a <= 5",
        "a + 2 <= b",
        "a == 2 * b + 1",
        "1 <= a - b <= 3",
        "a % 7 in {0, 2} or (b not in {1, 4} and not is_square(c))",
        "min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) // 2",
        "a == 0 or i < zeck_low(a)",
        "a == 2**b",
        "mine(t) > theirs(t)",
        "xor_mod(3, [a, b, c]) == 0",
        "any(a == 3 * j for j in range(1, b))",
        "True",
    ] {
        assert_eq!(read_claim(text, &game.setup.rules, 3).unwrap().condition_text(), text);
    }
}

#[test]
fn sorted_lists_of_any_length_are_in_order() {
    let mut rng = Rng::with_seed(1);
    for count in [1, 2, 5, 9, 14] {
        let heaps: Vec<u64> = (0..count).map(|_| rng.u64(..9)).collect();
        let mut ascending = heaps.clone();
        ascending.sort_unstable();
        for (rank, &expected) in ascending.iter().enumerate() {
            for text in
                [format!("sorted(heaps)[{rank}]"), format!("sorted(heaps, reverse=True)[~{rank}]")]
            {
                assert_eq!(value(&term(&text, &variables(count)), &heaps), Ok(expected.into()));
            }
        }
    }
}

#[test]
fn functions_work_on_long_numbers_up_to_their_limits() {
    let fibonacci: Vec<Int> =
        std::iter::successors(Some((Int::ONE, Int::from(2))), |(a, b)| Some((b.clone(), a + b)))
            .map(|pair| pair.0)
            .take(200)
            .collect();
    for (high, low) in [(199, 0), (199, 150), (92, 90), (90, 3), (89, 87)] {
        let sum = &fibonacci[high] + &fibonacci[low];
        assert_eq!(Function::ZeckLow.apply(&sum).as_ref(), Ok(&fibonacci[low]));
    }
    let long = Int::from(5) << 100;
    assert_eq!(
        xor_mod(&3.into(), &[long.clone(), long.clone(), Int::ONE << 100]),
        Ok(Int::ONE << 102)
    );
    for (text, expected) in [
        ("isqrt(10**60 - 1) - 10**30", Ok(-1)),
        ("bit_count(-(2**100 - 1))", Ok(100)),
        ("bit_length(2**65536)", Ok(65537)),
        ("trailing_zeros(-10**50)", Ok(50)),
        ("(-1)**(10**30 + 1) + 0**10**30 + 0**0", Ok(0)),
        ("zeck_low(2**4096 - 1) > 0", Ok(1)),
        ("zeck_low(2**4096)", Err(Fault::ZeckendorfTooLarge)),
        ("2**65537", Err(Fault::NumberTooLarge)),
        ("9**9**9", Err(Fault::NumberTooLarge)),
        ("3**-1", Err(Fault::NegativeShift)),
        ("isqrt(-1)", Err(Fault::NegativeArgument)),
        ("xor_mod(0, heaps)", Err(Fault::ModulusBelowOne)),
        ("next(h for h in heaps if h > 9)", Err(Fault::NoFirstItem)),
        ("sorted(heaps)[3]", Err(Fault::SortedIndexOutOfRange)),
        ("sorted(h for h in heaps if h > 1)[-3]", Err(Fault::SortedIndexOutOfRange)),
    ] {
        assert_eq!(
            value(&term(text, &variables(3)), &[1, 2, 3]),
            expected.map(Int::from),
            "{text}"
        );
    }
}
