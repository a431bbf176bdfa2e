use super::*;
use crate::sequence::testing::{by_definition, code, random_code};
use bouton_rules::Limits;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;

fn budget(threads: usize) -> Budget {
    Budget::new(&Limits::default().with_threads(threads))
}

/// The values below the last of `ends`, and the steps taken.
fn computed(code: &Code, misere: bool, ends: &[usize], threads: usize) -> (Vec<u32>, u64) {
    let (budget, mut values, mut kernel) = (budget(threads), Values::default(), Coded::default());
    let mut meter = Meter::new(&budget);
    for &end in ends {
        kernel.extend(code, misere, &mut values, end, &mut meter).unwrap();
    }
    meter.settle().unwrap();
    (values.iter().collect(), Limits::default().work() - budget.work_left())
}

#[test]
fn random_codes_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let code = random_code(&mut random);
        let misere = !code.splits() && random.bool();
        let expected = by_definition(&code, misere, 50);
        assert_eq!(computed(&code, misere, &[1, 17, 50], 1).0, expected, "{code:?} {misere}");
    }
}

#[test]
fn sparse_space_agrees_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut digits = |count| (0..count).map(|_| random.char('0'..='7')).collect::<String>();
    let mut codes: Vec<Code> = (0..24).map(|n| code(&format!("0.{}4", digits(n % 5)))).collect();
    // Late rare heaps, spaces that alternate, no space at all, and the longest code that suits.
    codes.extend(["0.6", "0.007", "0.104", "0.106", "0.166", "0.127", "4.007"].map(code));
    codes.push(code(&format!("4.{}7", "0".repeat(63))));
    for digits in ["4.0", "4.3", "0.6", "0.07"] {
        codes.push(Code { unequal: true, ..code(digits) });
    }
    for code in codes {
        let expected = by_definition(&code, false, 4000);
        assert_eq!(computed(&code, false, &[1600, 1601, 4000], 1).0, expected, "{code:?}");
    }
}

#[test]
fn threads_change_neither_values_past_255_nor_the_work() {
    let (code, end) = (code("0.6"), 24_000);
    let alone = computed(&code, false, &[4000, end], 1);
    assert_eq!(alone.0, by_definition(&code, false, end));
    assert!(alone.0.iter().any(|&value| value > 255));
    for threads in [2, 5] {
        assert_eq!(computed(&code, false, &[4000, end], threads), alone);
    }
}

#[test]
fn values_past_16_bits_go_to_the_plain_kernel() {
    // No short code gets there in the time of a test, so the earlier values are made up.
    let code = code("4.0");
    let start: Values = (0..1600).map(|heap| if heap == 800 { 70_000 } else { heap % 7 }).collect();
    let (budget, mut values) = (budget(1), start.clone());
    Coded::default().extend(&code, false, &mut values, 1700, &mut Meter::new(&budget)).unwrap();
    for heap in 1600..1700 {
        let reached =
            |value| (1..heap).any(|part| values.get(part) ^ values.get(heap - part) == value);
        assert_eq!(Some(values.get(heap)), (0..).find(|&value| !reached(value)));
    }
}

#[test]
fn listed_amounts_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(3);
    for one_in in [1, 2, 3, 10, 40, 150, 600] {
        for (misere, stride) in [(false, 1), (true, 1), (false, 2)] {
            let allowed: Vec<bool> = (0..5000)
                .map(|k| k % stride == stride - 1 && random.usize(..one_in) == 0)
                .collect();
            let ranges = (1..5000).filter(|&k| allowed[k.to_usize()]).map(|k| (k, k));
            let amounts = crate::shape::code::Amounts::new(ranges);
            let code = Code { clear: amounts.clone(), shrink: amounts, ..Code::default() };
            let (budget, mut values, mut kernel) =
                (budget(1), Values::default(), Listed::default());
            for end in [1, 9, 300, 5000] {
                let meter = &mut Meter::new(&budget);
                kernel.extend(|k| Ok(allowed[k]), misere, &mut values, end, meter).unwrap();
            }
            assert!(values.iter().eq(by_definition(&code, misere, 5000)), "one in {one_in}");
        }
    }
}

#[test]
fn listed_values_past_16_bits_go_to_the_plain_list() {
    let mut values: Values = [0, 70_000, 1].into_iter().collect();
    let (budget, squares) = (budget(1), |amount: usize| Ok(amount.isqrt().pow(2) == amount));
    Listed::default().extend(squares, false, &mut values, 7, &mut Meter::new(&budget)).unwrap();
    assert_eq!(values.iter().collect::<Vec<_>>(), [0, 70_000, 1, 0, 1, 0, 2]);
}
