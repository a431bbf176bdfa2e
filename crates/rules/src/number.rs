//! Whole numbers of any size.

pub mod factors;
pub mod written;

use std::fmt;
use std::str::FromStr;

use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::Error;
use crate::words::quoted;

/// The integers of the rule language.
pub type Int = IBig;

/// The most digits that a number may be written with.
pub const MAX_DIGITS: usize = 1_000_000;

/// A heap size or a Grundy value: a whole number from 0 up, of any size.
///
/// ```
/// # extern crate bouton_rules as bouton;
/// let heap: bouton::Natural = "1000000000000000000000".parse()?;
/// assert!(heap > 7u64.into());
/// assert_eq!(heap.to_u64(), None);
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Natural(#[doc(hidden)] pub Int);

impl Natural {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl FromStr for Natural {
    type Err = Error;

    /// Reads up to a million decimal digits.
    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.strip_prefix('+').unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(not_natural(text));
        }
        if digits.len() > MAX_DIGITS {
            return Err(Error::too_large(format!("a number has more than {MAX_DIGITS} digits")));
        }
        match digits.parse::<u64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => digits.parse().map(Self).map_err(|_| not_natural(text)),
        }
    }
}

fn not_natural(text: &str) -> Error {
    let shown = quoted(text);
    let magnitude = text.trim_start_matches(['-', '−', '–']);
    let numeric = magnitude.parse::<f64>().is_ok() && magnitude.contains(|c: char| c.is_numeric());
    if numeric && magnitude != text {
        Error::bad_input(format!("{shown} is negative")).with_help("sizes start at 0")
    } else if numeric && text.contains(['e', 'E']) {
        Error::bad_input(format!("{shown} is in scientific notation, which may have lost digits"))
            .with_help("write out all the digits; an exact power may be typed like `1e18`")
    } else if numeric {
        Error::bad_input(format!("{shown} is not a whole number"))
            .with_help("write whole numbers in plain digits, without a point")
    } else {
        Error::bad_input(format!("{shown} is not a number"))
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// The lowest bit of each byte, which the product gathers in its top byte.
#[inline(always)]
pub fn lowest_bits(bytes: u64) -> u8 {
    ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

pub fn is_negative(number: &Int) -> bool {
    *number < Int::ZERO
}

/// The number of binary digits of the magnitude.
pub fn bit_length(number: &Int) -> usize {
    match u64::try_from(number) {
        Ok(small) => 64 - small.leading_zeros() as usize,
        Err(_) => number.unsigned_abs().bit_len(),
    }
}

/// The steps that a product or a quotient of numbers with so many bits takes beyond the usual few.
pub fn product_steps(first: u64, second: u64) -> u64 {
    let (shorter, longer) = (first.min(second) / 64 + 1, first.max(second) / 64);
    // Long factors are cut into pieces, which is quicker than taking them word by word.
    longer.saturating_mul(shorter.min(6 * shorter.isqrt()))
}

/// The steps that it takes to write a number with so many bits in decimal.
pub fn printing_steps(bits: u64) -> u64 {
    product_steps(bits, bits).saturating_mul(3)
}

/// Python's `//`. The divisor is not 0.
pub fn floor_div(dividend: &Int, divisor: &Int) -> Int {
    let quotient = dividend / divisor;
    let rounded_up =
        is_negative(dividend) != is_negative(divisor) && &quotient * divisor != *dividend;
    if rounded_up { quotient - Int::ONE } else { quotient }
}

pub fn ceil_div(dividend: &Int, divisor: &Int) -> Int {
    -floor_div(&-dividend, divisor)
}

/// Python's `%`. The divisor is not 0.
pub fn floor_mod(dividend: &Int, divisor: &Int) -> Int {
    let rest = dividend % divisor;
    if !rest.is_zero() && is_negative(&rest) != is_negative(divisor) {
        rest + divisor
    } else {
        rest
    }
}

pub fn gcd(a: &Int, b: &Int) -> Int {
    use dashu_int::ops::Gcd;
    if a.is_zero() && b.is_zero() { Int::ZERO } else { a.gcd(b).into() }
}

/// The square root of the magnitude, rounded down.
pub fn square_root(number: &Int) -> Int {
    UBig::sqrt(&number.unsigned_abs()).into()
}

pub fn is_square(number: &Int) -> bool {
    !is_negative(number) && Int::from(square_root(number).sqr()) == *number
}

/// Baillie–PSW, which is exact below 2⁶⁴.
pub fn is_prime(number: u64) -> bool {
    machine_prime::is_prime(number)
}

/// For estimates; infinite past the range of a float.
pub fn approximate(number: &Int) -> f64 {
    number.to_f64().value()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_agree_with_trial_division() {
        for n in 0..20_000u64 {
            let plain = n > 1 && (2..).take_while(|d| d * d <= n).all(|d| n % d != 0);
            assert_eq!(is_prime(n), plain, "{n}");
        }
        assert!(is_prime((1 << 61) - 1));
        assert!(!is_prime(149_491 * 747_451 * 34_233_211), "a strong pseudoprime to nine bases");
    }

    #[test]
    fn long_numbers_have_their_gcd_and_their_root() {
        let power = |exponent: usize| Int::ONE << exponent;
        let (a, b) = (power(9600) + power(6400) + 1u8, power(9600) + 1u8);
        // Their difference is a power of two, and both are odd.
        assert_eq!(gcd(&a, &b), Int::ONE);
        assert_eq!(gcd(&(&a * &b), &(&b * 6u8)), &b * 3u8);
        assert_eq!(square_root(&power(1_120_000)), power(560_000));
        assert_eq!(square_root(&(power(1_120_000) - 1u8)), power(560_000) - 1u8);
    }

    #[test]
    fn division_rounds_like_python() {
        for (a, b, quotient, rest) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-6, 2, -3, 0)]
        {
            assert_eq!(floor_div(&a.into(), &b.into()), quotient.into());
            assert_eq!(floor_mod(&a.into(), &b.into()), rest.into());
        }
    }
}
