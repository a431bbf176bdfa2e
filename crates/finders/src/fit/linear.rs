//! Equations, inequalities and congruences: all with small coefficients, and those with any that
//! the lost examples satisfy.

use super::conditions::Conditions;
use super::quantity::Quantity;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::is_prime;
use bouton_rules::rules::syntax::Operator::{Add, Mul, Sub};

/// An equation is solved for as a congruence by this prime, and then has coefficients up to this.
const LARGE_PRIME: i64 = (1 << 31) - 1;
const MAX_FACTOR: i64 = 1000;
/// So many lost examples are needed, and so many are used.
const WITNESSES: [usize; 2] = [12, 48];

/// `lost` are examples, the most typical first.
pub(super) fn offer(
    basis: &[Quantity],
    lost: &[usize],
    moduli: &[i64],
    conditions: &mut Conditions,
) {
    for factors in small_factors(basis.len()) {
        let Some((left, right, whole)) = sides(basis, &factors) else { continue };
        if let Some(right) = right {
            let offsets = if left.cost + right.cost <= 8 { &[0, 1, -1, 2, -2][..] } else { &[0] };
            offsets.iter().for_each(|&n| conditions.compare(&left, &right.by(Add, n)));
        }
        if basis.len() <= 4 && whole.cost <= if basis.len() == 4 { 7 } else { 9 } {
            conditions.remainders(&whole, moduli);
        }
    }
    let Some(witnesses) = lost.get(..lost.len().clamp(WITNESSES[0], WITNESSES[1])) else { return };
    let primes = moduli.iter().copied().filter(|&modulus| is_prime(modulus.unsigned_abs()));
    for prime in primes.chain([LARGE_PRIME]) {
        for factors in constant_sums(basis, witnesses, prime) {
            match sides(basis, &factors) {
                Some((_, _, whole)) if prime != LARGE_PRIME => {
                    conditions.remainders(&whole, &[prime])
                }
                Some((left, Some(right), whole)) => {
                    conditions.compare(&left, &right.by(Add, whole.values[witnesses[0]]));
                }
                Some((_, None, whole)) => conditions.number(&whole, &[whole.values[witnesses[0]]]),
                None => {}
            }
        }
    }
}

/// Lists of so many factors with no common divisor. The more they are, the smaller.
fn small_factors(count: usize) -> impl Iterator<Item = Vec<i64>> {
    let largest: i64 = [0, 0, 5, 3, 2, 1, 1].get(count).copied().unwrap_or(0);
    let (choices, places) = (2 * largest + 1, 0..count.to_u32());
    let factors =
        move |code| places.clone().map(|i| code / choices.pow(i) % choices - largest).collect();
    let is_reduced = move |all: &Vec<i64>| (2..=largest).all(|d| all.iter().any(|it| it % d != 0));
    (0..choices.pow(count.to_u32())).map(factors).filter(is_reduced)
}

/// The terms with positive factors, the others, and their difference. Nothing unless there are two
/// terms at least, and the first is positive.
fn sides(basis: &[Quantity], factors: &[i64]) -> Option<(Quantity, Option<Quantity>, Quantity)> {
    let used = Vec::from_iter(factors.iter().filter(|&&factor| factor != 0));
    if used.len() < 2 || *used[0] < 0 {
        return None;
    }
    let [plus, minus] = [1, -1].map(|sign: i64| {
        let terms = basis.iter().zip(factors).filter(|(_, factor)| *factor * sign > 0);
        Vec::from_iter(terms.map(|(item, factor)| item.by(Mul, factor * sign)))
    });
    let sum = |terms: &[Quantity]| terms.iter().cloned().reduce(|sum, term| sum.with(Add, &term));
    let left = sum(&plus)?;
    Some((left.clone(), sum(&minus), minus.iter().fold(left, |whole, term| whole.with(Sub, term))))
}

/// The factors of sums that leave the same remainder in all `witnesses`, by Gaussian elimination.
fn constant_sums(basis: &[Quantity], witnesses: &[usize], prime: i64) -> Vec<Vec<i64>> {
    // A row has a number for each witness, and then the factors of the sum that gives those.
    let (mut rows, mut sums) = (Vec::<(usize, Vec<i64>)>::new(), Vec::new());
    for (index, Quantity { values, .. }) in basis.iter().enumerate() {
        let changes = witnesses.iter().map(|&it| (values[it] - values[witnesses[0]]) % prime);
        let mut row =
            Vec::from_iter(changes.chain((0..basis.len()).map(|it| (it == index).into())));
        for (pivot, known) in &rows {
            let (times, less) = (known[*pivot], row[*pivot]);
            row.iter_mut()
                .zip(known)
                .for_each(|(it, known)| *it = (*it * times - known * less) % prime);
        }
        match row[..witnesses.len()].iter().position(|&number| number != 0) {
            Some(pivot) => rows.push((pivot, row)),
            None => sums.extend(smallest_multiple(&row[witnesses.len()..], prime)),
        }
    }
    sums
}

/// The multiple whose first factor is least and positive, and whose others are small.
fn smallest_multiple(factors: &[i64], prime: i64) -> Option<Vec<i64>> {
    // By Fermat's little theorem, the inverse is the power `prime - 2`.
    let first = *factors.iter().find(|&&factor| factor != 0)?;
    let inverse = (0..31).rev().fold(1, |power, bit| {
        power * power % prime * if (prime - 2) >> bit & 1 == 1 { first } else { 1 } % prime
    });
    let centred = |number: i64| prime / 2 - (prime / 2 - number).rem_euclid(prime);
    let multiple =
        |times| Vec::from_iter(factors.iter().map(|it| centred(it * inverse % prime * times)));
    (1..=MAX_FACTOR).map(multiple).find(|all| all.iter().all(|factor| factor.abs() <= MAX_FACTOR))
}
