//! Digits other than binary, for MONA. The adder goes in as a definition that has to be checked.

use super::witness;
use bouton_kernel::automata::{Compiler, Value};
use bouton_rules::budget::Budget;
use bouton_rules::numeration::Places;
use bouton_rules::{Limits, Numeration};

/// The duty that makes `plus` addition.
pub(super) const INDUCTION: &str = "adds";

/// Defines `valid`, `less`, `plus` and [`INDUCTION`].
pub(super) fn definitions(numeration: Numeration) -> String {
    let ([x, y, sum], budget) = ([0, 1, 2].map(Value::Track), Budget::new(&Limits::default()));
    let adder = Compiler::reading(numeration, &budget).compile(&Value::total([x, y]).equals(&sum));
    let adder = adder.expect("an adder is small");
    let (helpers, run) = witness::run(&adder, "plus", &|track| format!("X{track}"));
    format!(
        "{}\n{helpers}pred plus(var2 X0, X1, X2) =\n  {run};\n
pred less(var2 X, var2 Y) =
  ex1 i: i notin X & i in Y & all1 j: j > i => (j in X <=> j in Y);
# Y is X + 1.
pred follows(var2 X, var2 Y) =
  valid(X) & valid(Y) & less(X, Y) & ~(ex2 Z: valid(Z) & less(X, Z) & less(Z, Y));
# By induction on Y, only addition has these two properties.
pred {INDUCTION}() =
  (all2 X, Z: plus(X, empty, Z) <=> (valid(X) & Z = X))
  & (all2 X, Y, Z:
    (ex2 W: follows(Y, W) & plus(X, W, Z)) <=> (ex2 W: plus(X, Y, W) & follows(W, Z)));\n",
        validity(numeration)
    )
}

fn validity(numeration: Numeration) -> String {
    let width = numeration.width();
    let is = |digit: u8, place: &str, offset: u32| {
        let test = |bit| if numeration.digit_code(digit) >> bit & 1 == 1 { "in" } else { "notin" };
        let bits = (0..width).map(|bit| format!("{place} + {} {} X", offset + bit, test(bit)));
        format!("({})", bits.collect::<Vec<_>>().join(" & "))
    };
    let digits: Vec<String> = (0..=numeration.largest_digit()).map(|it| is(it, "i", 0)).collect();
    let mut rule = format!("({})", digits.join(" | "));
    if let Places::Recurrence(p) = numeration.0 {
        rule += &format!("\n  & ({} => {})", is(p, "i", width), is(0, "i", 0));
        if !numeration.allows(p, None) {
            rule += &format!("\n  & (i = 0 => ~{})", is(p, "i", 0));
        }
    }
    format!(
        "# A number is the set of the places of the bits 1 in its digits.
# The place values are {}, and the largest that fits is always taken.
# Each digit has {width} of the bits. Unless it is 0, the highest is 1, and the others hold
# the digit less 1. The lowest is at such an i:
pred starts_digit(var1 i) =
  ex2 S: i in S & all1 j: j in S => (j = 0 | ex1 k: k in S & j = k + {width});
pred valid(var2 X) = all1 i: starts_digit(i) => (\n  {rule});\n",
        numeration.places_in_words().replace('…', "...")
    )
}
