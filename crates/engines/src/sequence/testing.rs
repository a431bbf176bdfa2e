//! Codes for tests, and their values straight from the definition.
//!
//! The plain search cannot reach the thousands of heaps at which the fast kernels start, so they
//! are compared with this, and this with the plain search.

use crate::shape::code::{Amounts, Code};
use bouton_rules::narrow::Narrow;

/// A code such as `0.77` or `0.3F`.
pub fn code(text: &str) -> Code {
    let digits = text.chars().filter_map(|c| c.to_digit(16));
    let with = |bit| {
        let places = (0..).zip(digits.clone()).filter(|(_, digit)| digit & bit != 0);
        Amounts::new(places.map(|(amount, _)| (amount, amount)))
    };
    Code { clear: with(1), shrink: with(2), two: with(4), three: with(8), unequal: false }
}

pub fn random_code(random: &mut fastrand::Rng) -> Code {
    let kinds = random.usize(2..=4);
    let mut amounts = |kind: usize| {
        let count = if kind < kinds { random.usize(..3) } else { 0 };
        Amounts::new((0..count).map(|_| {
            let low = random.u64(u64::from(kind < 2)..6);
            (low, if random.u8(..8) == 0 { Amounts::ENDLESS } else { low + random.u64(..3) })
        }))
    };
    let [clear, shrink, two, three] = [0, 1, 2, 3].map(&mut amounts);
    let clear = if random.bool() { shrink.clone() } else { clear };
    let unequal = three.is_empty() && !two.is_empty() && random.u8(..4) == 0;
    Code { clear, shrink, two, three, unequal }
}

/// The values of the heaps below `end`. Under `misere`, the code has no splits.
pub fn by_definition(code: &Code, misere: bool, end: usize) -> Vec<u32> {
    let mut g: Vec<u32> = Vec::new();
    let mut seen_at = vec![usize::MAX; 1 << 16];
    for heap in 0..end {
        let mut stuck = true;
        code.each_option(heap, |parts| {
            let value = parts.iter().fold(0, |xor, &part| xor ^ g[part]);
            (seen_at[value as usize], stuck) = (heap, false);
        });
        let mex = seen_at.iter().take_while(|&&at| at == heap).count();
        g.push(if misere && stuck { 1 } else { mex.to_u32() });
    }
    g
}

/// A rule file for the code.
pub fn rules_of(code: &Code) -> String {
    let statements = [
        ("move any x: x' == 0", "x"),
        ("move any x: x' > 0", "x - x'"),
        (
            if code.unequal { "split x into y, z: y < z" } else { "split x into y, z: True" },
            "x - y - z",
        ),
        ("split x into y, z, w: True", "x - y - z - w"),
    ];
    let mut rules = String::from("heaps any\nmove any x: False\n");
    for ((statement, taken), amounts) in statements.into_iter().zip(code.sets()) {
        for &(low, high) in amounts.ranges() {
            let bound =
                if high == Amounts::ENDLESS { String::new() } else { format!(" <= {high}") };
            rules += &format!("{statement} and {low} <= {taken}{bound}\n");
        }
    }
    rules
}
