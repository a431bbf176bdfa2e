//! Formulas in MONA's logic, in which a natural number is the set of the places of its 1 digits.
//!
//! Nothing here builds an automaton. A value that may be negative is a difference of two naturals,
//! and each operation is defined by the equations that its result satisfies.

use std::sync::Arc;

use dashu_int::ops::BitTest;

use bouton_kernel::automata::{
    Bitwise, Definition, Digitwise, Formula, Track, Value, distributed, xor_mod_by,
};
use bouton_rules::number::{Int, bit_length, is_negative};
use bouton_rules::{Error, Numeration, Result};

/// The predicates that the translation relies on, for binary digits.
pub(super) const PRELUDE: &str = "\
# A number is the set of the places of its binary digits 1.
pred plus(var2 X, var2 Y, var2 Z) = ex2 C: 0 notin C & all1 i:
  (i + 1 in C <=> ((i in X & i in Y) | (i in X & i in C) | (i in Y & i in C)))
  & (i in Z <=> ((i in X <=> i in Y) <=> i in C));
pred less(var2 X, var2 Y) =
  ex1 i: i notin X & i in Y & all1 j: j > i => (j in X <=> j in Y);
# In two's complement, the digits of X, all inverted if the number is negative.
pred digit(var2 X, var0 negative, var1 i) = (i in X <=> ~negative);
";

/// Parts that are longer than this together get a line each.
const LINE: usize = 90;

/// Tracks from here on are helpers.
const FIRST_HELPER: Track = 1 << 24;

/// Quantifiers with their defining conditions, outermost first.
type Bindings = Vec<String>;

pub(super) struct Writer<'a> {
    pub name: &'a dyn Fn(Track) -> String,
    /// The definitions so far, and their text.
    pub written: Vec<Arc<Definition>>,
    pub definitions: String,
    helpers: Track,
    numeration: Numeration,
    /// Why what was written is of no use. Binary digits can express every formula that they decide.
    pub refusal: Option<Error>,
}

impl<'a> Writer<'a> {
    pub fn new(name: &'a dyn Fn(Track) -> String, numeration: Numeration) -> Self {
        let (written, definitions) = Default::default();
        Self { name, written, definitions, helpers: 0, numeration, refusal: None }
    }

    fn or_refuse<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.refusal = Some(error)).ok()
    }

    pub fn formula(&mut self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(holds) => holds.to_string(),
            Formula::Not(inner) => match &**inner {
                Formula::All(parts) => self.joined(parts.iter().map(Formula::negated), "|"),
                inner => format!("~{}", self.formula(inner)),
            },
            Formula::All(parts) => self.joined(parts.iter().cloned(), "&"),
            Formula::Valid(track) => format!("valid({})", (self.name)(*track)),
            Formula::Exists(hidden, body) => {
                format!("(ex2 {}: {})", self.names(hidden), self.formula(body))
            }
            Formula::Named(it) => {
                format!("{}({})", self.define(it.definition()), self.names(it.tracks()))
            }
            Formula::Accepted(automaton) => self.accepted(automaton),
            Formula::NonNegative(value) if let Some(simpler) = distributed(value) => {
                self.formula(&simpler)
            }
            Formula::NonNegative(value) | Formula::Zero(value) => {
                let mut bindings = Bindings::new();
                let linear = self.linear(value, &mut bindings);
                let test =
                    self.compare(&linear, matches!(formula, Formula::Zero(_)), &mut bindings);
                let closing = ")".repeat(bindings.len());
                let opening: String = bindings.iter().map(|bound| format!("({bound} & ")).collect();
                format!("{opening}{test}{closing}")
            }
        }
    }

    fn joined(&mut self, parts: impl Iterator<Item = Formula>, by: &str) -> String {
        let parts: Vec<String> = parts.map(|part| self.formula(&part)).collect();
        let is_long = parts.iter().map(String::len).sum::<usize>() > LINE;
        format!("({})", parts.join(&format!("{}{by} ", if is_long { "\n  " } else { " " })))
    }

    /// `linear == 0` or `linear >= 0`.
    fn compare(&mut self, linear: &Value, equal: bool, bindings: &mut Bindings) -> String {
        let (sides, strict) = linear.sides(equal);
        let [left, right] = sides.map(|side| self.set_of(&side, bindings));
        match (equal, strict) {
            (true, _) => format!("({left} = {right})"),
            (_, true) => format!("less({right}, {left})"),
            _ => format!("(~less({left}, {right}))"),
        }
    }

    /// The set for a sum of multiples of tracks that has no negative part.
    fn set_of(&mut self, sum: &Value, bindings: &mut Bindings) -> String {
        let (parts, constant) = sum.summands();
        let sets = match sum {
            Value::Constant(_) => return literal(&self.numeration.encode(&constant)),
            Value::Track(_) => return self.set_name(sum),
            _ if self.numeration.is_binary() => {
                let shifted = parts.iter().flat_map(|(part, factor)| {
                    let set = self.set_name(part);
                    ones(factor).map(move |place| match place {
                        0 => set.clone(),
                        _ => format!("({set} + {place})"),
                    })
                });
                shifted.chain((!constant.is_zero()).then(|| literal(&constant))).collect()
            }
            _ => match addends(sum) {
                [half, other] if half == other => vec![self.set_of(&half, bindings); 2],
                addends => addends.iter().map(|it| self.set_of(it, bindings)).collect(),
            },
        };
        let total = sets.into_iter().reduce(|sum, set| {
            let helper = self.helper();
            let name = self.set_name(&helper);
            bindings.push(format!("ex2 {name}: plus({sum}, {set}, {name})"));
            name
        });
        total.unwrap_or_default()
    }

    /// What is left to say of a new set before it can stand for a number.
    fn validity(&self, set: &str) -> String {
        if self.numeration.is_binary() { String::new() } else { format!("valid({set}) & ") }
    }

    fn helper(&mut self) -> Value {
        self.helpers += 1;
        Value::Track(FIRST_HELPER + self.helpers)
    }

    fn set_name(&self, track: &Value) -> String {
        match *track {
            Value::Track(track @ FIRST_HELPER..) => format!("T{}", track - FIRST_HELPER),
            Value::Track(track) => (self.name)(track),
            _ => unreachable!("a linear value is a sum of tracks"),
        }
    }

    /// A new integer, of which `define` says what it is.
    fn introduce(
        &mut self,
        natural: bool,
        bindings: &mut Bindings,
        define: impl FnOnce(&mut Self, &Value) -> String,
    ) -> Value {
        let positive = self.helper();
        let name = self.set_name(&positive);
        let valid = self.validity(&name);
        if natural {
            bindings.push(format!("ex2 {name}: {valid}{}", define(self, &positive)));
            return positive;
        }
        let negative = self.helper();
        let (other, number) = (self.set_name(&negative), positive.minus(&negative));
        let definition = valid + &self.validity(&other) + &define(self, &number);
        bindings.push(format!(
            "ex2 {name}, {other}: ({name} = empty | {other} = empty) & {definition}"
        ));
        number
    }

    /// The value as a linear combination of tracks and helpers.
    fn linear(&mut self, value: &Value, bindings: &mut Bindings) -> Value {
        if let Some(plain) = self.or_refuse(value.without_bits(self.numeration)).flatten() {
            return self.linear(&plain, bindings);
        }
        let natural = value.is_natural();
        match value {
            Value::Digitwise(function, operand) => {
                self.or_refuse(function.check(self.numeration));
                let operand =
                    self.introduce(true, bindings, |this, it| this.formula(&it.equals(operand)));
                self.introduce(true, bindings, |this, result| {
                    let (x, result) = (this.set_name(&operand), this.set_name(result));
                    match function {
                        Digitwise::Shift(digits) => {
                            format!("({result} = {x} + {})", digits.width())
                        }
                        Digitwise::ZeckendorfLow => {
                            format!(
                                "(all1 i: i in {result} <=> (i in {x} & all1 j: j < i => j notin \
                                 {x}))"
                            )
                        }
                        Digitwise::PowerAbove => format!(
                            "(ex1 p: {result} = {{p}} & (all1 i: i in {x} => i < p) \
                             & (p = 0 | ex1 q: q in {x} & p = q + 1))"
                        ),
                        &Digitwise::Ones { last, then } => counter(&x, &result, last, then),
                    }
                })
            }
            Value::Constant(_) | Value::Track(_) => value.clone(),
            Value::Sum(parts, constant) => {
                let parts = parts.iter().map(|(part, k)| (self.linear(part, bindings), k.clone()));
                Value::sum(parts.collect::<Vec<_>>(), constant.clone())
            }
            Value::Bits(operator, parts) => {
                let first = self.linear(&parts[0], bindings);
                parts[1..].iter().fold(first, |result, part| {
                    let operand = self.linear(part, bindings);
                    self.bitwise(*operator, [&result, &operand], bindings)
                })
            }
            Value::XorMod(modulus, parts) => {
                let parts: Vec<Value> = parts.iter().map(|p| self.linear(p, bindings)).collect();
                let Ok(result) = xor_mod_by(*modulus, &parts, |operator, a, b| {
                    Ok::<_, std::convert::Infallible>(self.bitwise(operator, [a, b], bindings))
                });
                result
            }
            Value::Min(parts) => {
                let parts: Vec<Value> = parts.iter().map(|p| self.linear(p, bindings)).collect();
                self.introduce(natural, bindings, |this, least| {
                    let one = Formula::any(parts.iter().map(|part| least.equals(part)));
                    this.formula(&Formula::all(parts.iter().map(|p| least.at_most(p)).chain([one])))
                })
            }
            Value::Quotient(dividend, divisor) => {
                let dividend = self.linear(dividend, bindings);
                self.introduce(natural, bindings, |this, quotient| {
                    let rest = dividend.minus(&quotient.times(divisor.clone()));
                    let small = rest.below(&Value::Constant(divisor.clone()));
                    this.formula(&Formula::all([Formula::non_negative(rest), small]))
                })
            }
            Value::Remainder(dividend, divisor) => self.introduce(true, bindings, |this, rest| {
                let whole = dividend.quotient(divisor).times(divisor.clone());
                this.formula(&rest.equals(&dividend.minus(&whole)))
            }),
            Value::If(choice) => self.introduce(natural, bindings, |this, result| {
                let (test, yes, no) = &**choice;
                this.formula(&Formula::choice(test, result.equals(yes), result.equals(no)))
            }),
        }
    }

    fn bitwise(
        &mut self,
        operator: Bitwise,
        operands: [&Value; 2],
        bindings: &mut Bindings,
    ) -> Value {
        let join = |x: &str, y: &str| match operator {
            Bitwise::Xor => format!("~({x} <=> {y})"),
            Bitwise::And => format!("({x} & {y})"),
            Bitwise::Or => format!("({x} | {y})"),
        };
        let natural = operands.iter().all(|operand| operand.is_natural());
        let [(x, s), (y, t)] = operands.map(|operand| self.digits(operand, bindings));
        let sign = if natural { "false".into() } else { join(&s, &t) };
        let digit = |set: &str, sign: &str| match sign {
            "false" => format!("i in {set}"),
            _ => format!("digit({set}, {sign}, i)"),
        };
        let digits = self.introduce(true, bindings, |this, digits| {
            let result = digit(&this.set_name(digits), &sign);
            format!("(all1 i: {result} <=> {})", join(&digit(&x, &s), &digit(&y, &t)))
        });
        if natural {
            return digits;
        }
        self.introduce(false, bindings, |this, result| this.spells(&digits, &sign, result))
    }

    /// The set and the sign that spell a linear value in two's complement.
    fn digits(&mut self, linear: &Value, bindings: &mut Bindings) -> (String, String) {
        let mut sign = "false".to_string();
        let set = match linear {
            Value::Track(_) => linear.clone(),
            _ if linear.is_natural() => {
                self.introduce(true, bindings, |this, set| this.formula(&set.equals(linear)))
            }
            _ => {
                let set = self.helper();
                let name = self.set_name(&set);
                sign = name.replace('T', "s");
                let spelling = self.spells(&set, &sign, linear);
                bindings.push(format!("ex2 {name}: ex0 {sign}: {spelling}"));
                set
            }
        };
        (self.set_name(&set), sign)
    }

    fn spells(&mut self, digits: &Value, sign: &str, number: &Value) -> String {
        let plain = self.formula(&number.equals(digits));
        let inverted = self.formula(&number.equals(&digits.times(-1).plus(-1)));
        format!("((~{sign} & {plain}) | ({sign} & {inverted}))")
    }
}

/// Two simpler values that add up to a sum with no negative part: no constant, and no track.
fn addends(sum: &Value) -> [Value; 2] {
    let (parts, constant) = sum.summands();
    let second = match &parts[..] {
        _ if !constant.is_zero() => Value::Constant(constant),
        [(part, factor)] if factor.bit(0) => part.clone(),
        [(part, factor)] => part.times(factor / 2),
        _ => Value::sum(parts.last().cloned(), Int::ZERO),
    };
    [sum.minus(&second), second]
}

/// [`Digitwise::Ones`]. The set `C2` holds at least the places with two ones below them, and so on.
fn counter(number: &str, result: &str, last: u32, then: u32) -> String {
    let each = |text: &dyn Fn(u32) -> String, by| Vec::from_iter((0..=last).map(text)).join(by);
    let step = |count| {
        let next = if count < last { count + 1 } else { then };
        format!(
            "(i in C{count} => ((i in {number} => i + 1 in C{next}) \
             & (i notin {number} => i + 1 in C{count})))"
        )
    };
    format!(
        "(ex1 e: (all1 i: i in {number} => i < e) & ex2 {}: 0 in C0\n  \
         & (all1 i: i < e => ({}))\n  & {})",
        each(&|count| format!("C{count}"), ", "),
        each(&step, "\n  & "),
        each(&|count| format!("(e in C{count} => {result} = {})", literal(&count.into())), " & "),
    )
}

fn literal(code: &Int) -> String {
    let places: Vec<String> = ones(code).map(|place| place.to_string()).collect();
    if places.is_empty() { "empty".into() } else { format!("{{{}}}", places.join(",")) }
}

/// The places of the digits 1 of a positive number; none for any other.
fn ones(number: &Int) -> impl Iterator<Item = usize> {
    (0..if is_negative(number) { 0 } else { bit_length(number) }).filter(|&place| number.bit(place))
}
