//! Ways to write a natural number in digits.
//!
//! A number's *code* is its digits side by side, each in a fixed number of bits. Digits are chosen
//! greedily, so codes are ordered like their numbers, and an automaton can read them bit by bit.
//!
//! The highest bit of a digit is 1 unless the digit is 0, and the others hold the digit less 1. So
//! the first 1 of a code shows where its digits begin, also when it is read from the top.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::number::{Int, bit_length};
use crate::words::quoted;
use crate::{Error, Result};

/// Up to here, a digit is one character.
const MAX_BASE: u8 = 10;

/// The place values of the digits that an automaton reads.
///
/// ```
/// # extern crate bouton_rules as bouton;
/// use bouton::Numeration;
///
/// assert_eq!("fibonacci".parse::<Numeration>()?, Numeration::FIBONACCI);
/// assert_eq!("base3".parse::<Numeration>()?.to_string(), "ternary");
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Numeration(#[doc(hidden)] pub Places);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Places {
    /// The powers of this base.
    Powers(u8),
    /// `U(n + 2) = p U(n + 1) + U(n)` for this `p`, from 1, 2 where it is 1, and else from 1, `p`.
    Recurrence(u8),
}

const NAMES: [(&str, Numeration); 6] = [
    ("binary", Numeration::BINARY),
    ("ternary", Numeration::base(3)),
    ("decimal", Numeration::base(10)),
    ("fibonacci", Numeration::FIBONACCI),
    ("pell", Numeration::PELL),
    ("bronze", Numeration::BRONZE),
];

impl Numeration {
    /// 1, 2, 4, 8, 16, …
    pub const BINARY: Self = Self::base(2);
    /// 1, 2, 3, 5, 8, …
    pub const FIBONACCI: Self = Self(Places::Recurrence(1));
    /// 1, 2, 5, 12, 29, …
    pub const PELL: Self = Self(Places::Recurrence(2));
    /// 1, 3, 10, 33, 109, …
    pub const BRONZE: Self = Self(Places::Recurrence(3));

    /// Those three, and `metallic4` to `metallic9`: as far as a digit is one character.
    #[doc(hidden)]
    pub const RECURRENCES: [Self; 9] = {
        let (mut all, mut p) = ([Self::FIBONACCI; 9], 1);
        while p < MAX_BASE {
            all[p as usize - 1] = Self(Places::Recurrence(p));
            p += 1;
        }
        all
    };

    /// From 2 to [`MAX_BASE`].
    #[doc(hidden)]
    pub const fn base(base: u8) -> Self {
        Self(Places::Powers(base))
    }

    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=MAX_BASE).map(Self::base).chain(Self::RECURRENCES)
    }

    #[doc(hidden)]
    pub fn is_binary(self) -> bool {
        self == Self::BINARY
    }

    #[doc(hidden)]
    pub fn largest_digit(self) -> u8 {
        match self.0 {
            Places::Powers(base) => base - 1,
            Places::Recurrence(p) => p,
        }
    }

    /// The bits of a code that one digit takes.
    #[doc(hidden)]
    pub fn width(self) -> u32 {
        self.largest_digit().next_power_of_two().ilog2() + 1
    }

    /// The bits that stand for a digit.
    #[doc(hidden)]
    pub fn digit_code(self, digit: u8) -> u8 {
        digit.checked_sub(1).map_or(0, |less| 1 << (self.width() - 1) | less)
    }

    /// What this bit, of those, adds to the digit.
    #[doc(hidden)]
    pub fn bit_worth(self, bit: u32) -> u8 {
        if bit + 1 == self.width() { 1 } else { 1 << bit }
    }

    /// The value that the recurrence gives the place below the lowest.
    #[doc(hidden)]
    pub fn place_below_one(self) -> u8 {
        u8::from(self == Self::FIBONACCI)
    }

    /// Whether `digit` may stand just above the digit `below`, or lowest if there is none.
    #[doc(hidden)]
    pub fn allows(self, digit: u8, below: Option<u8>) -> bool {
        match self.0 {
            Places::Powers(base) => digit < base,
            Places::Recurrence(p) => {
                digit < p || (digit == p && below.map_or(p == 1, |below| below == 0))
            }
        }
    }

    /// The factors of a place value and of the one below it in the one above it.
    #[doc(hidden)]
    pub fn factors(self) -> [u8; 2] {
        match self.0 {
            Places::Powers(base) => [base, 0],
            Places::Recurrence(p) => [p, 1],
        }
    }

    /// From the lowest, without end.
    #[doc(hidden)]
    pub fn place_values(self) -> impl Iterator<Item = Int> {
        let [p, q] = self.factors();
        let start = (Int::from(self.place_below_one()), Int::ONE);
        let step = move |(below, place): &(Int, Int)| Some((place.clone(), place * p + below * q));
        std::iter::successors(Some(start), step).map(|(_, place)| place)
    }

    /// The place values that fit a machine word.
    #[doc(hidden)]
    pub fn small_place_values(self) -> impl Iterator<Item = u64> {
        let [p, q] = self.factors();
        let step = move |&(below, place): &(u64, u64)| {
            Some((place, place.checked_mul(p.into())?.checked_add(below * u64::from(q))?))
        };
        std::iter::successors(Some((self.place_below_one().into(), 1)), step).map(|it| it.1)
    }

    /// What each bit of a code adds to its number: from the lowest, without end.
    #[doc(hidden)]
    pub fn bit_values(self) -> impl Iterator<Item = Int> {
        let bits = move |place: Int| (0..self.width()).map(move |bit| &place * self.bit_worth(bit));
        self.place_values().flat_map(bits)
    }

    /// The digits of a natural number, from the lowest; none for 0.
    #[doc(hidden)]
    pub fn digits(self, number: &Int) -> Vec<u8> {
        let [p, q] = self.factors();
        let (mut place, mut above, mut length) = (Int::from(self.place_below_one()), Int::ONE, 0);
        while above <= *number {
            place = &above * p + place * q;
            std::mem::swap(&mut place, &mut above);
            length += 1;
        }
        // Stepping back down spares a list of all the place values.
        let (mut digits, mut left) = (vec![0; length], number.clone());
        for digit in digits.iter_mut().rev() {
            while place <= left {
                left -= &place;
                *digit += 1;
            }
            above = if q == 0 { &place / p } else { above - &place * p };
            std::mem::swap(&mut place, &mut above);
        }
        digits
    }

    /// The steps that it takes to encode or decode a number of this size.
    #[doc(hidden)]
    pub fn coding_steps(self, number: &Int) -> u64 {
        let bits = bit_length(number) as u64;
        if self.is_binary() { 0 } else { bits.saturating_mul(100 + bits / 8) }
    }

    /// The code of a natural number.
    #[doc(hidden)]
    pub fn encode(self, number: &Int) -> Int {
        if self.is_binary() {
            return number.clone();
        }
        let (mut code, width) = (UBig::ZERO, self.width() as usize);
        for (place, digit) in self.digits(number).into_iter().enumerate().rev() {
            let ones = (0..width).filter(|bit| self.digit_code(digit) >> bit & 1 == 1);
            ones.for_each(|bit| code.set_bit(place * width + bit));
        }
        code.into()
    }

    #[doc(hidden)]
    pub fn decode(self, code: &Int) -> Int {
        if self.is_binary() {
            return code.clone();
        }
        let bits = (0..bit_length(code)).zip(self.bit_values());
        bits.filter(|(bit, _)| code.bit(*bit)).map(|(_, value)| value).sum()
    }

    /// For a number below 2^32, whose code always fits a machine word.
    #[doc(hidden)]
    pub fn encode_small(self, mut number: u64) -> u64 {
        if self.is_binary() {
            return number;
        }
        let (mut places, mut length) = ([0; 64], 0);
        for place in self.small_place_values().take_while(|&place| place <= number) {
            places[length] = place;
            length += 1;
        }
        places[..length].iter().rev().fold(0, |code, place| {
            let digit = number / place;
            number %= place;
            code << self.width() | u64::from(self.digit_code(digit.to_le_bytes()[0]))
        })
    }

    /// No number is larger than its code.
    #[doc(hidden)]
    pub fn decode_small(self, mut code: u64) -> u64 {
        if self.is_binary() {
            return code;
        }
        let (width, mut number) = (self.width(), 0);
        for place in self.small_place_values() {
            number += ((code >> (width - 1) & 1) + (code & ((1 << (width - 1)) - 1))) * place;
            code >>= width;
            if code == 0 {
                break;
            }
        }
        number
    }

    /// As in "the Fibonacci digits of a".
    #[doc(hidden)]
    pub fn adjective(self) -> String {
        match self {
            Self::FIBONACCI => "Fibonacci".into(),
            Self::PELL => "Pell".into(),
            _ => self.to_string().replace("base", "base-").replace("metallic", "metallic-"),
        }
    }

    /// Like "1, 2, 3, 5, 8, …".
    #[doc(hidden)]
    pub fn places_in_words(self) -> String {
        self.small_place_values().take(5).map(|place| format!("{place}, ")).collect::<String>()
            + "…"
    }
}

impl Default for Numeration {
    fn default() -> Self {
        Self::BINARY
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (NAMES.iter().find(|(_, numeration)| numeration == self), self.0) {
            (Some((name, _)), _) => f.write_str(name),
            (None, Places::Powers(base)) => write!(f, "base{base}"),
            (None, Places::Recurrence(p)) => write!(f, "metallic{p}"),
        }
    }
}

impl FromStr for Numeration {
    type Err = Error;

    /// `binary`, `ternary`, `decimal`, `base2` to `base10`, `fibonacci`, `pell`, `bronze`, or
    /// `metallic4` to `metallic9`.
    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase();
        let base = name.strip_prefix("base").unwrap_or(&name).parse().ok().map(Self::base);
        Self::all().find(|it| Some(*it) == base || it.to_string() == name).ok_or_else(|| {
            Error::bad_input(format!("there are no digits called {}", quoted(text))).with_help(
                "use binary, ternary, base4 to base10, fibonacci, pell, bronze, or metallic4 to \
                 metallic9",
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_the_allowed_strings_of_digits_in_their_order() {
        for numeration in Numeration::all() {
            let width = numeration.width();
            let digit = |code: u64, place: u32| {
                let bits = (code >> (place * width)) % (1 << width);
                (0..=numeration.largest_digit())
                    .find(|&it| bits == numeration.digit_code(it).into())
            };
            let is_allowed = |&code: &u64| {
                let below = |place: u32| digit(code, place.checked_sub(1)?);
                let allows = |place| {
                    digit(code, place).is_some_and(|it| numeration.allows(it, below(place)))
                };
                (0..13).all(allows)
            };
            for (number, code) in (0..).zip((0..1 << 13).filter(is_allowed)) {
                assert_eq!(numeration.encode_small(number), code, "{numeration}");
                assert_eq!(numeration.decode_small(code), number, "{numeration}");
                assert_eq!(numeration.encode(&number.into()), code.into(), "{numeration}");
            }
            let (huge, large) = (Int::from(7).pow(500), (1 << 32) - 1);
            assert_eq!(numeration.decode(&numeration.encode(&huge)), huge);
            assert_eq!(numeration.decode_small(numeration.encode_small(large)), large);
            assert_eq!(numeration.to_string().parse(), Ok(numeration));
        }
        assert_eq!(Numeration::FIBONACCI.places_in_words(), "1, 2, 3, 5, 8, …");
        assert_eq!(Numeration::PELL.places_in_words(), "1, 2, 5, 12, 29, …");
        assert_eq!(Numeration::BRONZE.places_in_words(), "1, 3, 10, 33, 109, …");
        assert_eq!(Numeration::RECURRENCES[3].places_in_words(), "1, 4, 17, 72, 305, …");
        for wrong in ["metallic10", "", "base1", "base11", "base", "fib", "-2"] {
            assert!(wrong.parse::<Numeration>().is_err(), "{wrong}");
        }
    }
}
