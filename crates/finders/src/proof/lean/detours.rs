//! Numbers that no table can follow: products, logarithms and counts of ones.
//!
//! Such a number is kept as a [`Hard`] expression until something is asked of it that tables can
//! decide, such as a comparison. Then it is *shown* by plain numbers, in one of a few ways, and a
//! lemma of `checker/Detours.lean` says that the question is the same for those.

use std::rc::Rc;

use super::arithmetic::{literal, uncovered};
use super::steps::{AND, Kind, Number, OR, Steps, Truth};
use super::table::{self, too_long};
use bouton_rules::Result;
use bouton_rules::error::if_covered;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::rules::syntax::Comparison::{self, AtMost, Equal, Less};

/// The most that a count is compared with or reduced by, and that is added to a logarithm.
pub(super) const MAX_COUNT: u8 = 64;
const MAX_TERM_BYTES: usize = 100_000;

#[derive(PartialEq)]
pub(super) struct Hard {
    term: String,
    form: Form,
}

#[derive(PartialEq)]
pub(super) enum Form {
    Sum(Number, Number),
    /// Of a constant and a hard number, or of any number and the divisor.
    Product(Number, Number),
    Choice(Truth, Number, Number),
    Ones(Number),
    Places(Number),
    /// With the proof that it is this number.
    Same(Number, String),
}

/// Each is a `Way` of the checker.
#[derive(Clone, Copy)]
enum Way<'a> {
    Split(&'a Number),
    Residue(u8),
    Capped(u8),
    Unary,
}

/// The two plain numbers that show another, and the proof of that. Only a split uses the second.
type Shown = (Number, Number, String);

impl Way<'_> {
    fn lemma(self, name: &str) -> String {
        let way = match self {
            Self::Split(_) => "Split",
            Self::Residue(_) => "Residue",
            Self::Capped(_) => "Capped",
            Self::Unary => "Unary",
        };
        if name.is_empty() { way.into() } else { format!("{way}.{name}") }
    }

    fn argument(self) -> String {
        match self {
            Self::Split(divisor) => divisor.term(),
            Self::Residue(number) | Self::Capped(number) => number.to_string(),
            Self::Unary => String::new(),
        }
    }

    fn term(self) -> String {
        format!("({} {})", self.lemma(""), self.argument())
    }
}

impl Truth {
    pub fn term(&self) -> String {
        match self {
            Self::Constant(holds) => holds.to_string(),
            Self::Of(test) => format!("(r{}.val {})", test.fact, test.arguments()),
        }
    }
}

impl Number {
    /// In Lean, where variable 7 is `v7`.
    pub fn term(&self) -> String {
        match self {
            Self::Constant(number) => format!("({} : Int)", literal(number)),
            Self::Variable(variable) => format!("v{variable}"),
            Self::Of(function) => format!("(r{}.val {})", function.fact, function.arguments()),
            Self::Hard(hard) => hard.term.clone(),
        }
    }

    pub fn is_hard(&self) -> bool {
        matches!(self, Self::Hard(_))
    }

    /// The number, if it is a constant that a count may meet.
    fn small(&self) -> Option<u8> {
        u8::try_from(self.constant("").ok()?).ok().filter(|&it| it <= MAX_COUNT)
    }
}

impl Steps<'_> {
    fn with_term(&mut self, term: String, form: Form) -> Result<Number> {
        self.budget.spend(1000 + 10 * term.len() as u64)?;
        if term.len() > MAX_TERM_BYTES {
            return Err(too_long());
        }
        Ok(Number::Hard(Rc::new(Hard { term: format!("({term})"), form })))
    }

    pub fn hard(&mut self, form: Form) -> Result<Number> {
        let term = match &form {
            Form::Sum(a, b) => format!("{} + {}", a.term(), b.term()),
            Form::Product(a, b) => format!("{} * {}", a.term(), b.term()),
            Form::Choice(test, a, b) => {
                format!("bif {} then {} else {}", test.term(), a.term(), b.term())
            }
            Form::Ones(number) => format!("bitCount {}", number.term()),
            Form::Places(number) => format!("places {}", number.term()),
            Form::Same(..) => unreachable!("`same` knows the term"),
        };
        self.with_term(term, form)
    }

    /// The number that Lean writes as `term`, and that `proof` shows to be `value`.
    pub fn same(&mut self, term: &str, value: &Number, proof: &str) -> Result<Number> {
        if value.is_hard() {
            return self.with_term(term.into(), Form::Same(value.clone(), format!("({proof})")));
        }
        let graph = self.graph(value)?;
        self.restated(Kind::Fun, &graph, proof).map(Number::Of)
    }

    fn same_test(&mut self, value: &Truth, proof: &str) -> Result<Truth> {
        let test = self.tested(value)?;
        self.restated(Kind::Test, &test, proof).map(Truth::Of)
    }

    /// The proof of a test, if it always holds.
    pub fn proof(&self, test: &Truth) -> Option<String> {
        self.is_always(test, true).then(|| match test {
            Truth::Constant(_) => "(by with_unfolding_all rfl)".into(),
            Truth::Of(it) => {
                format!("(by with_unfolding_all exact r{}.always {})", it.fact, it.arguments())
            }
        })
    }

    /// The proof that a number is the divisor of this file, if it is.
    pub fn as_divisor(&mut self, number: &Number) -> Result<Option<String>> {
        let (Some(divisor), false) = (self.divisor.clone(), number.is_hard()) else {
            return Ok(None);
        };
        self.compare(number, Equal, &divisor).map(|same| self.proof(&same))
    }

    fn shown(&mut self, way: Way, number: &Number) -> Result<Shown> {
        let zero = Number::of(0);
        let Number::Hard(hard) = number else {
            let proof = format!("({} {} {})", way.lemma("plain"), way.argument(), number.term());
            return Ok(match way {
                Way::Split(_) => (zero, number.clone(), proof),
                Way::Unary => (self.unary(number)?, zero, proof),
                _ => (number.clone(), zero, proof),
            });
        };
        self.budget.spend(10 * hard.term.len() as u64)?;
        Ok(match (&hard.form, way) {
            (Form::Same(value, same), _) => self.shown_as(way, value, same)?,
            (Form::Choice(test, yes, no), _) => {
                let (yes, no) = (self.shown(way, yes)?, self.shown(way, no)?);
                let second = match way {
                    Way::Split(_) => self.choose(test, &yes.1, &no.1)?,
                    _ => zero,
                };
                let proof =
                    format!("(Way.choice {} {} {} {})", way.term(), test.term(), yes.2, no.2);
                (self.choose(test, &yes.0, &no.0)?, second, proof)
            }
            (Form::Sum(a, b), Way::Unary) => self.shifted(a, b)?,
            (Form::Sum(a, b), _) => self.shown_sum(way, a, b)?,
            (Form::Product(factor @ Number::Constant(_), other), Way::Split(_)) => {
                let (high, low, proof) = self.shown(way, other)?;
                let proof = format!("(Split.times {} {proof})", factor.term());
                (self.multiply(factor, &high)?, self.multiply(factor, &low)?, proof)
            }
            (Form::Product(high, other), Way::Split(divisor))
                if let Some(same) = self.as_divisor(other)? =>
            {
                let arguments = [divisor, high, other].map(Number::term).join(" ");
                let high = self.graph(high).map(Number::Of)?;
                (high, zero, format!("(Split.multiple {arguments} {same})"))
            }
            (Form::Product(a, b), Way::Residue(modulus)) => {
                let (a, b) = (self.shown(way, a)?, self.shown(way, b)?);
                let factor = self.remainder(&a.0, &Number::of(modulus))?;
                let product = self.multiply(&factor, &b.0)?;
                (product, zero, format!("(Residue.mul {} {})", a.2, b.2))
            }
            (Form::Ones(of), Way::Residue(last) | Way::Capped(last)) => {
                let wraps = matches!(way, Way::Residue(_));
                let proof = format!("({} {last} {})", way.lemma("ones"), of.term());
                (self.tallied(last + u8::from(!wraps), wraps, of)?, zero, proof)
            }
            (Form::Places(of), Way::Unary | Way::Residue(_) | Way::Capped(_)) => {
                let (is_negative, smeared) = (self.compare(of, Less, &zero)?, self.smeared(of)?);
                if let Way::Unary = way {
                    let proof = format!("(Unary.places {})", of.term());
                    return Ok((self.choose(&is_negative, of, &smeared)?, zero, proof));
                }
                let ones = self.hard(Form::Ones(smeared))?;
                let value = self.choose(&is_negative, of, &ones)?;
                self.shown_as(way, &value, &format!("(places_eq {})", of.term()))?
            }
            _ => return Err(self.too_hard()),
        })
    }

    fn shown_as(&mut self, way: Way, value: &Number, same: &str) -> Result<Shown> {
        let (first, second, proof) = self.shown(way, value)?;
        Ok((first, second, format!("(Way.same {} {same} {proof})", way.term())))
    }

    fn shown_sum(&mut self, way: Way, a: &Number, b: &Number) -> Result<Shown> {
        let (a, b, zero) = (self.shown(way, a)?, self.shown(way, b)?, Number::of(0));
        let mut proof = format!("{} {} {}", way.lemma("add"), a.2, b.2);
        if let Way::Capped(_) = way {
            let each = [self.compare(&zero, AtMost, &a.0)?, self.compare(&zero, AtMost, &b.0)?];
            let natural = self.join(AND, &each[0], &each[1])?;
            proof += &format!(" {}", self.proof(&natural).ok_or_else(|| self.too_hard())?);
        }
        Ok((self.add(&a.0, &b.0)?, self.add(&a.1, &b.1)?, format!("({proof})")))
    }

    /// A logarithm plus a number with few cases, in unary.
    fn shifted(&mut self, a: &Number, b: &Number) -> Result<Shown> {
        let (zero, one, two) = (Number::of(0), Number::of(1), Number::of(2));
        let by = match (a.is_hard(), b) {
            (true, Number::Constant(by)) => by,
            (true, _) => {
                let function = format!("fun n => {} + n", a.term());
                let sum = self.by_cases(&function, b, &|steps, n| steps.add(a, &Number::of(n)))?;
                let sum = sum.ok_or_else(|| self.too_hard())?;
                return self.shown(Way::Unary, &sum);
            }
            (false, _) => {
                let (sum, same) = (self.add(b, a)?, [a, b].map(Number::term).join(" "));
                return self.shown_as(Way::Unary, &sum, &format!("(Int.add_comm {same})"));
            }
        };
        let count = Number::of(by * by.signum()).small().ok_or_else(too_long)?;
        let (mut code, _, proof) = self.shown(Way::Unary, a)?;
        for _ in 0..count {
            code = self.shared(&[&code], &|steps, code| {
                let code = &code[0];
                if is_negative(by) {
                    let (test, less) =
                        (steps.compare(code, AtMost, &zero)?, steps.subtract(code, &one)?);
                    return steps
                        .divide(code, &two)
                        .and_then(|half| steps.choose(&test, &less, &half));
                }
                let (test, more) = (steps.compare(code, Less, &zero)?, steps.add(code, &one)?);
                let longer = steps.multiply(&two, code).and_then(|it| steps.add(&it, &one))?;
                steps.choose(&test, &more, &longer)
            })?;
        }
        let lemma = if is_negative(by) { "down" } else { "up" };
        Ok((code, zero, format!("(Unary.{lemma} {proof} {count})")))
    }

    fn smeared(&mut self, number: &Number) -> Result<Number> {
        let claim = ("Smears".into(), "Smears.of");
        let (check, id) = self.check(claim, &[], &|this| table::smears(this.budget))?;
        let own = self.fact(Kind::Fun, (format!(".smeared c{check}"), &[check]), id, vec![])?;
        self.applied(Kind::Fun, own, &[number]).map(Number::Of)
    }

    /// The count of ones, which starts again at `last` or else stays there.
    fn tallied(&mut self, last: u8, wraps: bool, number: &Number) -> Result<Number> {
        let size = self.magnitude(number)?;
        self.shared(&[&size], &|steps, size| {
            let mut cases = Vec::new();
            for value in -1..=i64::from(last) - i64::from(wraps) {
                let claim = format!("Tallies {last} {wraps} {}", literal(&value.into()));
                let (check, id) = steps.check((claim, "Tallies.of"), &[], &|this| {
                    table::tallies(last.into(), wraps, value, this.budget)
                })?;
                let term = (format!(".tallies c{check}"), &[check][..]);
                let own = steps.fact(Kind::Test, term, id, vec![])?;
                cases.push((value, Truth::Of(steps.applied(Kind::Test, own, &[&size[0]])?)));
            }
            let count = format!("(tallied {last} {wraps} {} - 1)", size[0].term());
            steps.among("fun n => n", &count, &cases, &|_, value| Ok(Number::of(value)))
        })
    }

    /// So many ones, or the number itself if it is negative.
    pub fn unary(&mut self, number: &Number) -> Result<Number> {
        match number {
            Number::Constant(n) if is_negative(n) => Ok(number.clone()),
            Number::Constant(_) => {
                Ok(Number::of(self.power(&Number::of(2), number)?.constant("")? - Int::ONE))
            }
            Number::Hard(_) => {
                let (code, _, proof) = self.shown(Way::Unary, number)?;
                self.same("", &code, &format!("Unary.code {proof}"))
            }
            _ => {
                let code =
                    self.by_cases("unary", number, &|steps, n| steps.unary(&Number::of(n)))?;
                code.ok_or_else(|| self.too_hard())
            }
        }
    }

    /// `2**exponent`
    pub fn power_of_hard(&mut self, exponent: &Number) -> Result<Number> {
        let (code, _, proof) = self.shown(Way::Unary, exponent)?;
        let ones = self.extreme(true, &code, &Number::of(0))?;
        let power = self.add(&ones, &Number::of(1))?;
        self.same("", &power, &format!("Unary.power {proof}"))
    }

    /// `//` by the divisor, or `%` by that or by a small constant.
    pub fn divide_hard(&mut self, is_quotient: bool, a: &Number, b: &Number) -> Result<Number> {
        let (Some(same), Some(divisor)) = (self.as_divisor(b)?, self.divisor.clone()) else {
            let (Some(modulus @ 1..), false) = (b.small(), is_quotient) else {
                return Err(self.too_hard());
            };
            let (residue, _, proof) = self.shown(Way::Residue(modulus), a)?;
            let rest = self.remainder(&residue, b)?;
            return self.same("", &rest, &format!("Residue.mod {proof}"));
        };
        let (high, low, proof) = self.shown(Way::Split(&divisor), a)?;
        let (mut value, zero) = (self.by_quotients(is_quotient, &low, &divisor)?, Number::of(0));
        if is_quotient {
            let (is_zero, sum) = (self.compare(&divisor, Equal, &zero)?, self.add(&high, &value)?);
            value = self.choose(&is_zero, &zero, &sum)?;
        }
        let lemma = if is_quotient { "div" } else { "mod" };
        self.same("", &value, &format!("Split.{lemma} {proof} {} {same}", b.term()))
    }

    /// For `<`, `<=` and `==`.
    pub fn compare_hard(&mut self, a: &Number, how: Comparison, b: &Number) -> Result<Truth> {
        if how == Less {
            return self.less(a, b);
        }
        let (at_most, terms) = (self.less(b, a)?, [a, b].map(Number::term).join(" "));
        let at_most = self.not(&at_most)?;
        if how == AtMost {
            return self.same_test(&at_most, &format!("atMost_eq {terms}"));
        }
        let at_least = self.less(a, b).and_then(|it| self.not(&it))?;
        let equal = self.join(AND, &at_least, &at_most)?;
        self.same_test(&equal, &format!("equal_eq {terms}"))
    }

    fn less(&mut self, a: &Number, b: &Number) -> Result<Truth> {
        let constant = [a, b].into_iter().find_map(|it| it.constant("").ok());
        let cap = constant.and_then(|it| Number::of(it.clone().max(Int::ZERO)).small());
        let divisor = self.divisor.clone();
        let ways = divisor.iter().map(Way::Split).chain([Way::Unary]).chain(cap.map(Way::Capped));
        for way in ways {
            if let Some(less) = if_covered(self.less_by(way, a, b))? {
                return Ok(less);
            }
        }
        if constant.is_some() {
            return Err(self.too_hard());
        }
        let (a, b) = (self.graph(a)?, self.graph(b)?);
        self.compare(&Number::Of(a), Less, &Number::Of(b))
    }

    fn less_by(&mut self, way: Way, a: &Number, b: &Number) -> Result<Truth> {
        let (a, b, zero) = (self.shown(way, a)?, self.shown(way, b)?, Number::of(0));
        let (less, premise) = match way {
            Way::Split(divisor) => {
                let (high, low) = (self.subtract(&b.0, &a.0)?, self.subtract(&a.1, &b.1)?);
                let carry = self.by_quotients(true, &low, divisor)?;
                let is_zero = self.compare(divisor, Equal, &zero)?;
                let cases = [self.compare(&a.1, Less, &b.1)?, self.compare(&carry, Less, &high)?];
                let less = self.choose_test(&is_zero, &cases[0], &cases[1])?;
                (less, Some(self.compare(&zero, AtMost, divisor)?))
            }
            Way::Capped(cap) => {
                let [first, second] =
                    [&a.0, &b.0].map(|it| self.compare(it, AtMost, &Number::of(cap)));
                (self.compare(&a.0, Less, &b.0)?, Some(self.join(OR, &first?, &second?)?))
            }
            _ => (self.compare(&a.0, Less, &b.0)?, None),
        };
        let premise = premise.map(|it| self.proof(&it).ok_or_else(|| self.too_hard()));
        let premise = premise.transpose()?.unwrap_or_default();
        self.same_test(&less, &format!("{} {} {} {premise}", way.lemma("less"), a.2, b.2))
    }

    pub fn too_hard(&self) -> bouton_rules::Error {
        uncovered(match self.divisor {
            Some(_) => "this use of a number that a parameter divides",
            None => "this use of `bit_count`, `bit_length` or `trailing_zeros`",
        })
    }
}
