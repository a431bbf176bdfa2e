//! Numbers as they are typed for a flag or a keyword.

use bouton_rules::narrow::{Narrow, whole};
use bouton_solver::input;

/// The `value_parser` of a flag that takes a number, so that it may be typed like `1e18`.
pub fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    let plain = input::number(text).map_err(|error| error.to_string())?.to_string();
    plain.parse().map_err(|_| "it is too large".into())
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.to_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let bytes = power
        .zip(amount.trim().parse::<f64>().ok())
        .map(|(power, n)| n * 1024f64.powi(power.narrow::<i32>()));
    bytes.filter(|bytes| *bytes >= 1.0).map(whole).ok_or("write a size like 500M or 8G")
}

pub fn steps(text: &str) -> Result<u64, &'static str> {
    let typed = input::number(text).map_or_else(|_| text.into(), |steps| steps.to_string());
    match typed.parse::<f64>() {
        Ok(steps) if steps >= 1.0 => Ok(whole(steps)),
        _ if text == "unlimited" => Ok(u64::MAX),
        _ => Err("write a number like 1e12, or \"unlimited\""),
    }
}
