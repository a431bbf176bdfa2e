//! Functions that no table follows, of a number that has only a few values.

use super::arithmetic::uncovered;
use super::detours::{Form, MAX_COUNT};
use super::steps::{AND, Number, OR, Steps, Truth};
use super::table::too_long;
use bouton_rules::Result;
use bouton_rules::error::if_covered;
use bouton_rules::number::{Int, gcd};
use bouton_rules::rules::syntax::Comparison::{AtMost, Equal, Less};
use bouton_rules::rules::syntax::{Function, Unary};
use bouton_rules::term::Term;

const MAX_CASES: usize = 64;
/// The values are looked for up to this, on either side of 0.
const MAX_VALUE: i64 = 1 << 16;
const MAX_QUOTIENT: i64 = 16;
/// Lean finds a root or a factor by trying all smaller numbers.
const MAX_TRIED: u16 = 1000;

/// A function, at a constant.
type Case<'a> = &'a dyn Fn(&mut Steps, i64) -> Result<Number>;

impl Steps<'_> {
    /// Adds the values that a number takes within these bounds, until there are too many.
    fn values(&mut self, number: &Number, [low, high]: [i64; 2], all: &mut Vec<i64>) -> Result<()> {
        let within = self.within(number, [low, high])?;
        if all.len() > MAX_CASES || self.is_always(&within, false) {
            return Ok(());
        } else if low == high {
            all.push(low);
            return Ok(());
        }
        let middle = (low + high) >> 1;
        self.values(number, [low, middle], all)?;
        self.values(number, [middle + 1, high], all)
    }

    fn within(&mut self, number: &Number, [low, high]: [i64; 2]) -> Result<Truth> {
        let above = self.compare(&Number::of(low), AtMost, number)?;
        self.compare(number, AtMost, &Number::of(high)).and_then(|it| self.join(AND, &above, &it))
    }

    /// A function, as Lean writes it, of a number. Nothing if that has too many values.
    pub fn by_cases(&mut self, text: &str, number: &Number, case: Case) -> Result<Option<Number>> {
        let most = if number.is_hard() { MAX_COUNT.into() } else { MAX_VALUE };
        let (bounds, mut values) = ([-most, most - 1], Vec::new());
        if if_covered(self.within(number, bounds))?.is_none_or(|it| !self.is_always(&it, true)) {
            return Ok(None);
        }
        self.values(number, bounds, &mut values)?;
        if values.len() > MAX_CASES {
            return Ok(None);
        }
        let each =
            values.into_iter().map(|it| Ok((it, self.compare(number, Equal, &Number::of(it))?)));
        let cases = each.collect::<Result<Vec<_>>>()?;
        self.among(text, &number.term(), &cases, case).map(Some)
    }

    /// The same, given all values of the number, each with the test for it.
    pub fn among(
        &mut self,
        function: &str,
        number: &str,
        cases: &[(i64, Truth)],
        case: Case,
    ) -> Result<Number> {
        let (values, tests): (Vec<_>, Vec<_>) = cases.iter().cloned().unzip();
        let some = self.any(&tests)?;
        let proof = self.proof(&some).ok_or_else(|| self.too_hard())?;
        let value = cases.iter().try_rfold(Number::of(0), |later, (value, test)| {
            case(self, *value).and_then(|it| self.choose(test, &it, &later))
        })?;
        let proof = format!("byCases ({function}) {number} {values:?} {proof}");
        self.same(&format!("({function}) {number}"), &value, &proof)
    }

    fn is_quotient(&mut self, a: &Number, b: &Number, quotient: i64) -> Result<Truth> {
        let multiple = self.multiply(&Number::of(quotient), b)?;
        let (above, next) = (self.compare(&multiple, AtMost, a)?, self.add(&multiple, b)?);
        self.compare(a, Less, &next).and_then(|below| self.join(AND, &above, &below))
    }

    /// `a // b` or `a % b`, where `a` is within a few multiples of `b`.
    pub fn by_quotients(&mut self, is_quotient: bool, a: &Number, b: &Number) -> Result<Number> {
        // Each test is worked out for variables, so that it is declared once.
        let (own, zero) = ([(); 2].map(|()| Number::Variable(self.variable())), Number::of(0));
        let (operands, mut values, mut tests) = ([a.clone(), b.clone()], Vec::new(), Vec::new());
        let mut candidates = (0..=MAX_QUOTIENT).flat_map(|it| [it, -1 - it]);
        let proof = loop {
            let refusal = || uncovered("`//` or `%` by a number that is not constant");
            let value = candidates.next().ok_or_else(refusal)?;
            let test = self.is_quotient(&own[0], &own[1], value)?;
            if self.said_of(&test, &own, &operands).map(|it| self.is_always(&it, false))? {
                continue;
            }
            values.push(value);
            tests.push(test);
            let (is_zero, some) = (self.compare(&own[1], Equal, &zero)?, self.any(&tests)?);
            let all = self.join(OR, &is_zero, &some)?;
            if let Some(proof) = self.said_of(&all, &own, &operands).map(|it| self.proof(&it))? {
                break proof;
            }
        };
        let value = self.shared(&[a, b], &|steps, both| {
            let case = |steps: &mut Steps, value: i64| match is_quotient {
                true => Ok(Number::of(value)),
                false => (steps.multiply(&both[1], &Number::of(value)))
                    .and_then(|multiple| steps.subtract(&both[0], &multiple)),
            };
            values.iter().try_rfold(case(steps, 0)?, |later, &value| {
                let test = steps.is_quotient(&both[0], &both[1], value)?;
                case(steps, value).and_then(|it| steps.choose(&test, &it, &later))
            })
        })?;
        let (a, b) = (a.term(), b.term());
        let result = if is_quotient { "n".into() } else { format!("{a} - {b} * n") };
        let term = format!("{} {a} {b}", if is_quotient { "div" } else { "mod" });
        self.same(
            &term,
            &value,
            &format!("byQuotients (fun n => {result}) {a} {b} {values:?} {proof}"),
        )
    }

    pub fn gcd(&mut self, a: &Number, b: &Number) -> Result<Number> {
        let (first, second) = (a.term(), b.term());
        let (value, lemma) = match (a, b) {
            (Number::Constant(a), Number::Constant(b)) => return Ok(Number::of(gcd(a, b))),
            (Number::Constant(constant), _) => {
                let (function, rest) = (format!("gcd {first}"), self.remainder(b, a)?);
                let case = |_: &mut Steps, n: i64| Ok(Number::of(gcd(constant, &n.into())));
                (self.by_cases(&function, &rest, &case)?, "gcd_mod")
            }
            (_, Number::Constant(_)) => (Some(self.gcd(b, a)?), "gcd_comm"),
            _ => (None, ""),
        };
        let value = value.ok_or_else(|| uncovered("`gcd` without a small constant"))?;
        self.same("", &value, &format!("{lemma} {first} {second}"))
    }

    /// A function of the rule language, with its word in Lean.
    pub fn function(&mut self, unary: Unary, number: &Number) -> Result<(&'static str, Number)> {
        let word = match unary {
            Unary::IsSquare => "isSquare",
            Unary::IsPrime => "isPrime",
            Unary::Apply(Function::Isqrt) => "isqrt",
            Unary::Apply(Function::BitCount) => "bitCount",
            Unary::Apply(Function::BitLength) => "bitLength",
            Unary::Apply(Function::TrailingZeros) => "trailingZeros",
            _ => return Err(uncovered("`zeck_low`")),
        };
        let value = match (word, number) {
            ("trailingZeros", _) => {
                let lowest = self.negate(number).and_then(|it| self.bit_and(number, &it))?;
                let below = self.divide(&lowest, &Number::of(2))?;
                self.function(Unary::Apply(Function::BitLength), &below)?.1
            }
            (_, Number::Constant(n)) if word.starts_with("is") && *n > MAX_TRIED.into() => {
                return Err(too_long());
            }
            (_, Number::Constant(n)) => Number::of(evaluated(unary, n)),
            ("bitCount", _) => self.hard(Form::Ones(number.clone()))?,
            ("bitLength", _) => {
                let places = self.magnitude(number).and_then(|it| self.hard(Form::Places(it)))?;
                let of = number.term();
                self.same(&format!("bitLength {of}"), &places, &format!("bitLength_eq {of}"))?
            }
            _ => {
                let case = |steps: &mut Steps, n| Ok(steps.function(unary, &Number::of(n))?.1);
                let what = "`is_prime`, `is_square` or `isqrt` of a number with many values";
                self.by_cases(word, number, &case)?.ok_or_else(|| uncovered(what))?
            }
        };
        Ok((word, value))
    }
}

/// As in Lean, a root of a negative number is 0.
fn evaluated(unary: Unary, number: &Int) -> Int {
    let term = Term::Const(number.clone());
    let term = match unary {
        Unary::Apply(function) => term.apply(function),
        Unary::IsPrime => term.prime_test(),
        _ => term.square_test(),
    };
    term.evaluate(&mut Default::default()).unwrap_or_default()
}
