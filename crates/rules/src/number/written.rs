//! One number, as people type it and as programs print it. Only exact readings are accepted.

use super::{Int, MAX_DIGITS, approximate, bit_length, is_negative};
use crate::words::quoted;
use crate::{Error, Natural, Result};

/// A float holds so many decimal digits, so a longer number that passed through one is suspect.
const FLOAT_DIGITS: usize = 15;
/// People type `2.5e9` or `1.25e9`. More decimals are what a program leaves after rounding.
const TYPED_DECIMALS: usize = 2;
/// As East Asian keyboards type them.
const WIDE_DIGITS: std::ops::RangeInclusive<char> = '０'..='９';

/// Reads a size: plain digits, `1_000`, `1e18`, `10**18`, `2**64-1`, or a float such as `3.0`.
///
/// ```
/// # mod bouton { pub use bouton_rules::{Error, number::written as input}; }
/// use bouton::input::number;
///
/// assert_eq!(number("10**18")?, number("1e18")?);
/// assert!(number("1.23457E+18").is_err());
/// # Ok::<(), bouton::Error>(())
/// ```
pub fn number(text: &str) -> Result<Natural> {
    if is_digits(text) {
        return text.parse();
    }
    let text = text.trim_matches(is_space);
    match short_form(text).transpose()? {
        Some(value) if is_negative(&value) => {
            Err(Error::bad_input(format!("{} is negative", quoted(text))))
        }
        Some(value) => Ok(Natural(value)),
        None => text.parse().map_err(|error| with_hint(text, error)),
    }
}

/// Reads the value of a parameter: a [`number`] of up to 38 digits, which may be negative.
pub fn integer(text: &str) -> Result<i128> {
    let text = text.trim_matches(is_space);
    // In `-2**4+1` the sign would not belong to the whole.
    let value = match text.strip_prefix(['-', '−']).filter(|rest| !rest.contains(['+', '-'])) {
        Some(magnitude) => -number(magnitude)?.0,
        None => number(text)?.0,
    };
    i128::try_from(value)
        .map_err(|_| Error::bad_input(format!("{} has more than 38 digits", quoted(text))))
}

/// `None` if the text has none of the forms.
fn short_form(text: &str) -> Option<Result<Int>> {
    let offset = text.rfind(['+', '-']).map(|sign| text.split_at(sign)).filter(|(head, _)| {
        head.contains(['*', 'e', 'E']) && head.ends_with(|c: char| c.is_ascii_digit())
    });
    let Some((head, offset)) = offset else { return product(text) };
    let amount = digits(&offset[1..])?;
    Some(product(head)?.map(|it| if offset.starts_with('-') { it - amount } else { it + amount }))
}

fn product(text: &str) -> Option<Result<Int>> {
    if let Some((head, exponent)) = text.split_once("**") {
        let (factor, base) = head.split_once('*').unwrap_or(("1", head));
        return Some(times_power(digits(factor)?, digits(base)?, digits(exponent)?));
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = match mantissa.split_once('.') {
        Some((whole, decimals)) => (whole, is_digits(decimals).then_some(decimals)?),
        None if mantissa == text => return digits(text).map(Ok),
        None => (mantissa, ""),
    };
    let shift: usize = exponent.parse().ok().filter(|_| is_digits(whole))?;
    if mantissa == text && decimals.len() == 3 && whole.len() <= 3 && whole != "0" {
        let message = format!("{} could be thousands or a decimal", quoted(text));
        return Some(Err(Error::bad_input(message).with_help("write plain digits")));
    }
    if let Some((more, rest)) = decimals.split_at_checked(shift) {
        let exact = whole.len() + shift <= FLOAT_DIGITS && rest.bytes().all(|it| it == b'0');
        return digits(&[whole, more].concat()).filter(|_| exact).map(Ok);
    }
    // Not every digit is shown. Spreadsheets sign the exponent, and other programs write `1.0E18`.
    let typed = is_digits(exponent) && decimals.len() <= TYPED_DECIMALS && !decimals.ends_with('0');
    let factor = digits(&[whole, decimals].concat()).filter(|_| typed)?;
    Some(times_power(factor, 10.into(), (shift - decimals.len()).into()))
}

fn times_power(factor: Int, base: Int, exponent: Int) -> Result<Int> {
    let log = |number: &Int| match approximate(number) {
        finite if finite.is_finite() => finite.max(1.0).log10(),
        _ => bit_length(number) as f64 * std::f64::consts::LOG10_2,
    };
    let fits = |&exponent: &usize| log(&factor) + exponent as f64 * log(&base) < MAX_DIGITS as f64;
    match u32::try_from(exponent).ok().map(|exponent| exponent as usize).filter(fits) {
        Some(exponent) => Ok(factor * base.pow(exponent)),
        None => Err(Error::too_large(format!("a number has more than {MAX_DIGITS} digits"))),
    }
}

/// Digits, perhaps with `_` between thousands. `3_5` is more likely two heaps than 35.
fn digits(text: &str) -> Option<Int> {
    let grouped = text.split('_').all(|group| is_digits(group) && group.len() <= 3)
        && text.rsplit('_').next()?.len() == 3;
    let plain = (grouped || is_digits(text)).then(|| text.replace('_', ""))?;
    plain.parse::<Natural>().ok().map(|number| number.0)
}

fn with_hint(text: &str, error: Error) -> Error {
    let instead = |problem: &str, meant: String| match short_form(&meant) {
        Some(Ok(_)) => Some(
            Error::bad_input(format!("{} {problem}", quoted(text)))
                .with_help(format!("write {}", quoted(&meant))),
        ),
        _ => None,
    };
    let separators = |c: char| is_space(c) || ",'’".contains(c);
    let hinted = if text.contains('^') {
        instead("is not a power here, since `^` means xor", text.replace('^', "**"))
    } else if text.contains(|c| WIDE_DIGITS.contains(&c)) {
        let narrow = |c| WIDE_DIGITS.zip('0'..='9').find(|it| it.0 == c).map_or(c, |it| it.1);
        instead("has full-width digits", text.chars().map(narrow).collect())
    } else if text.contains(separators) {
        instead("could be one number or several", text.replace(separators, "_"))
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        return error.with_help("it has a byte that is not UTF-8; save the file as UTF-8");
    } else {
        None
    };
    hinted.unwrap_or(error)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Also the invisible marks that come with pasted text.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}')
}
