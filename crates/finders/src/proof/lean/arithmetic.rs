//! The operations of the rule language, as steps. Each unfolds as its word in
//! `checker/Vocabulary.lean` does.

use super::detours::Form;
use super::steps::{AND, Applied, Connective, Kind, Number, OR, Steps, Truth};
use super::table::{self, too_long};
use bouton_rules::error::if_covered;
use bouton_rules::number::{Int, bit_length, floor_div, floor_mod, is_negative};
use bouton_rules::rules::syntax::Comparison;
use bouton_rules::{Error, Result};

/// A constant's machine has two states for each smaller number, so larger ones are built up.
const SMALL_CONSTANT: i64 = 16;
const MAX_CONSTANT_BITS: usize = 256;

pub(in crate::proof) fn uncovered(construct: &str) -> Error {
    Error::not_applicable(format!("the checker for Lean does not cover {construct}"))
}

/// In brackets if it is negative.
pub(super) fn literal(number: &Int) -> String {
    if is_negative(number) { format!("({number})") } else { number.to_string() }
}

fn factor(number: &Int) -> Result<i64> {
    i16::try_from(number).map(i64::from).map_err(|_| too_long())
}

impl Number {
    pub fn of(number: impl Into<Int>) -> Self {
        Self::Constant(number.into())
    }

    pub fn constant(&self, otherwise: &str) -> Result<&Int> {
        if let Self::Constant(number) = self { Ok(number) } else { Err(uncovered(otherwise)) }
    }
}

impl Steps<'_> {
    /// A test or function of the checker that rests on `Between`, said of these numbers.
    fn linear(
        &mut self,
        (kind, name): (Kind, &str),
        factors: &[i64],
        (low, high): (Option<i64>, i64),
        operands: &[&Number],
    ) -> Result<Applied> {
        let weight: i64 = factors.iter().map(|it| it.abs()).sum();
        let far = weight.max(high.abs().max(low.unwrap_or(0).abs()) + 1);
        let least = low.map_or("none".into(), |low| format!("(some {})", literal(&low.into())));
        let claim = format!("Between {factors:?} {least} {}", literal(&high.into()));
        let (check, table) = self.check((claim, &format!("Between.of {far}")), &[], &|this| {
            table::between(factors, (low, high), far, this.budget)
        })?;
        let own = self.fact(kind, (format!(".{name} c{check}"), &[check]), table, vec![])?;
        self.applied(kind, own, operands)
    }

    /// The function whose value `z` makes the sum of `z` and the operands with these factors 0.
    fn solved(&mut self, name: &str, factors: &[i64], operands: &[&Number]) -> Result<Number> {
        self.linear((Kind::Fun, name), factors, (Some(0), 1), operands).map(Number::Of)
    }

    /// With these numbers on its tracks.
    pub fn applied(
        &mut self,
        kind: Kind,
        mut own: Applied,
        operands: &[&Number],
    ) -> Result<Applied> {
        let mut pending = Vec::new();
        own.variables.clear();
        for &operand in operands {
            own.variables.push(if let Number::Variable(it) = operand {
                *it
            } else {
                self.variable()
            });
            pending.extend(own.variables.last().map(|&it| (it, operand)));
        }
        pending.retain(|it| !matches!(it.1, Number::Variable(_)));
        // A constant takes a track away, and any other number may add some.
        pending.sort_by_key(|it| !matches!(it.1, Number::Constant(_)));
        for (hidden, operand) in pending {
            let inner = self.graph(operand)?;
            own = self.substituted(kind, &own, (hidden, &inner))?;
        }
        Ok(own)
    }

    /// The same test, with `values` in place of these variables.
    pub fn said_of(&mut self, test: &Truth, own: &[Number], values: &[Number]) -> Result<Truth> {
        let Truth::Of(test) = test else { return Ok(test.clone()) };
        let before = Vec::from_iter(test.variables.iter().map(|&it| Number::Variable(it)));
        let value = |it| own.iter().position(|other| other == it).map_or(it, |at| &values[at]);
        let operands = Vec::from_iter(before.iter().map(value));
        self.applied(Kind::Test, test.clone(), &operands).map(Truth::Of)
    }

    pub fn graph(&mut self, number: &Number) -> Result<Applied> {
        let built = match number {
            Number::Of(applied) => return Ok(applied.clone()),
            Number::Hard(_) => {
                let plain = self.by_cases("fun n => n", number, &|_, n| Ok(Number::of(n)))?;
                plain.ok_or_else(|| self.too_hard())?
            }
            Number::Variable(_) => self.solved("same", &[1, -1], &[number])?,
            Number::Constant(n) if bit_length(n) > MAX_CONSTANT_BITS => return Err(too_long()),
            Number::Constant(n) => match factor(n) {
                Ok(n) if n.abs() <= SMALL_CONSTANT => {
                    return self.linear((Kind::Fun, "const"), &[1], (Some(n), n + 1), &[]);
                }
                _ => {
                    let [high, low] = [floor_div, floor_mod].map(|it| Number::of(it(n, &8.into())));
                    let high = self.solved("timesLeft", &[-1, 8], &[&high])?;
                    self.solved("add", &[1, -1, -1], &[&high, &low])?
                }
            },
        };
        self.graph(&built)
    }

    pub fn add(&mut self, a: &Number, b: &Number) -> Result<Number> {
        match (a, b) {
            (Number::Constant(a), Number::Constant(b)) => Ok(Number::of(a + b)),
            _ if a.is_hard() || b.is_hard() => self.hard(Form::Sum(a.clone(), b.clone())),
            _ => self.solved("add", &[1, -1, -1], &[a, b]),
        }
    }

    pub fn subtract(&mut self, a: &Number, b: &Number) -> Result<Number> {
        match (a, b) {
            (Number::Constant(a), Number::Constant(b)) => Ok(Number::of(a - b)),
            _ if a.is_hard() || b.is_hard() => self.negate(b).and_then(|b| self.add(a, &b)),
            _ => self.solved("sub", &[1, -1, 1], &[a, b]),
        }
    }

    pub fn negate(&mut self, a: &Number) -> Result<Number> {
        match a {
            Number::Constant(a) => Ok(Number::of(-a)),
            Number::Hard(_) => {
                let (product, of) = (self.multiply(&Number::of(-1), a)?, a.term());
                self.same(&format!("-{of}"), &product, &format!("Int.neg_eq_neg_one_mul {of}"))
            }
            _ => self.solved("neg", &[1, 1], &[a]),
        }
    }

    pub fn multiply(&mut self, a: &Number, b: &Number) -> Result<Number> {
        match (a, b) {
            (Number::Constant(a), Number::Constant(b)) => match bit_length(a) + bit_length(b) {
                ..=MAX_CONSTANT_BITS => Ok(Number::of(a * b)),
                _ => Err(too_long()),
            },
            (Number::Constant(_), Number::Hard(_)) => {
                self.hard(Form::Product(a.clone(), b.clone()))
            }
            (Number::Constant(a), _) => self.solved("timesLeft", &[-1, factor(a)?], &[b]),
            (_, Number::Constant(b)) if !a.is_hard() => {
                self.solved("timesRight", &[-1, factor(b)?], &[a])
            }
            _ => {
                let [first, second] = [a, b].map(Number::term);
                if b.constant("").is_err()
                    && let Some(product) = self.product(a, b)?
                {
                    return Ok(product);
                }
                let what = "a product of two numbers with many values";
                let product = self.product(b, a)?.ok_or_else(|| uncovered(what))?;
                let proof = format!("Int.mul_comm {first} {second}");
                self.same(&format!("{first} * {second}"), &product, &proof)
            }
        }
    }

    /// `a * b`, if `a` has few values or `b` is the divisor.
    fn product(&mut self, a: &Number, b: &Number) -> Result<Option<Number>> {
        if let Number::Constant(_) = a {
            return self.multiply(a, b).map(Some);
        }
        let function = format!("fun n => n * {}", b.term());
        match self.by_cases(&function, a, &|this, n| this.multiply(&Number::of(n), b))? {
            None if self.as_divisor(b)?.is_some() => {
                self.hard(Form::Product(a.clone(), b.clone())).map(Some)
            }
            product => Ok(product),
        }
    }

    /// `a // b` or `a % b`, unless `a` is plain and `b` is constant.
    fn divide_by_detour(&mut self, is_quotient: bool, a: &Number, b: &Number) -> Result<Number> {
        let (name, divide): (_, fn(&mut Steps, &Number, &Number) -> _) = match is_quotient {
            true => ("div", |this, a, b| this.divide(a, b)),
            false => ("mod", |this, a, b| this.remainder(a, b)),
        };
        if a.is_hard()
            && let Some(result) = if_covered(self.divide_hard(is_quotient, a, b))?
        {
            return Ok(result);
        } else if let Number::Constant(_) = b {
            return self.graph(a).and_then(|plain| divide(self, &Number::Of(plain), b));
        }
        let function = format!("{name} {}", a.term());
        let by_cases = self.by_cases(&function, b, &|this, n| divide(this, a, &Number::of(n)))?;
        by_cases.map_or_else(|| self.by_quotients(is_quotient, a, b), Ok)
    }

    pub fn divide(&mut self, a: &Number, b: &Number) -> Result<Number> {
        let (false, Number::Constant(divisor)) = (a.is_hard(), b) else {
            return self.divide_by_detour(true, a, b);
        };
        let (name, n, bounds) = match (a, factor(divisor)) {
            (Number::Constant(_), Ok(0)) => return Ok(Number::of(0)),
            (_, Ok(0)) => return self.same("", b, &format!("Int.fdiv_zero {}", a.term())),
            (Number::Constant(a), _) => return Ok(Number::of(floor_div(a, divisor))),
            (_, Ok(n @ 1..)) => ("div", n, (Some(1 - n), 1)),
            (_, Ok(n)) => ("divNegative", n, (Some(0), -n)),
            (_, Err(error)) => return Err(error),
        };
        self.linear((Kind::Fun, name), &[n, -1], bounds, &[a]).map(Number::Of)
    }

    /// Works a function out for variables, so that it is declared once for all its operands.
    pub fn shared(
        &mut self,
        operands: &[&Number],
        function: &dyn Fn(&mut Self, &[Number]) -> Result<Number>,
    ) -> Result<Number> {
        let are_constant = operands.iter().all(|it| matches!(it, Number::Constant(_)));
        if are_constant || operands.iter().any(|it| it.is_hard()) {
            return function(self, &Vec::from_iter(operands.iter().copied().cloned()));
        }
        let own = Vec::from_iter(operands.iter().map(|_| Number::Variable(self.variable())));
        let value = function(self, &own)?;
        let graph = self.graph(&value)?;
        let places = own.iter().zip(operands);
        let operand = |&it| places.clone().find(|own| *own.0 == Number::Variable(it));
        let operands = Vec::from_iter(graph.variables.iter().filter_map(operand).map(|it| *it.1));
        self.applied(Kind::Fun, graph, &operands).map(Number::Of)
    }

    pub fn remainder(&mut self, a: &Number, b: &Number) -> Result<Number> {
        if a.is_hard() || b.constant("").is_err() {
            return self.divide_by_detour(false, a, b);
        }
        self.shared(&[a], &|this, a| {
            // The quotient goes in last, since a multiple of it has far more states.
            let quotient = this.divide(&a[0], b)?;
            this.shared(&[&a[0], &quotient], &|this, both| {
                let multiple = this.multiply(b, &both[1])?;
                this.subtract(&both[0], &multiple)
            })
        })
    }

    pub fn power(&mut self, base: &Number, exponent: &Number) -> Result<Number> {
        let (Number::Constant(base), Number::Constant(exponent)) = (base, exponent) else {
            return self.power_by_detour(base, exponent);
        };
        let exponent = usize::try_from(factor(exponent)?).unwrap_or(0);
        match bit_length(base).max(1) * exponent {
            ..=MAX_CONSTANT_BITS => Ok(Number::of(base.pow(exponent))),
            _ => Err(too_long()),
        }
    }

    fn power_by_detour(&mut self, base: &Number, exponent: &Number) -> Result<Number> {
        let power = if exponent.is_hard() && *base == Number::of(2) {
            Some(self.power_of_hard(exponent)?)
        } else if let Number::Constant(_) = base {
            let function = format!("power {}", base.term());
            self.by_cases(&function, exponent, &|this, n| this.power(base, &Number::of(n)))?
        } else {
            let function = format!("fun n => power n {}", exponent.term());
            self.by_cases(&function, base, &|this, n| this.power(&Number::of(n), exponent))?
        };
        power.ok_or_else(|| uncovered("a shift or a power of a number with many values"))
    }

    /// `test` is how Lean writes `passes`, and `word` the function of the checker.
    fn by_columns(
        &mut self,
        word: &str,
        (test, passes): (&str, &dyn Fn(i64) -> bool),
        operands: &[&Number],
    ) -> Result<Number> {
        if let Ok(all) = operands.iter().map(|it| it.constant("")).collect::<Result<Vec<_>>>() {
            let digit = |place| passes(all.iter().filter(|&&it| odd(it >> place)).count() as i64);
            let top = all.iter().map(|it| bit_length(it)).max().unwrap_or(0);
            let sign = -Int::from(digit(top));
            return Ok(Number::of((0..top).rfold(sign, |high, at| 2 * high + u8::from(digit(at)))));
        }
        let claim = format!("/- of {} -/ Columnwise {test}", operands.len());
        let (check, table) = self.check((claim, "Columnwise.of"), &[], &|this| {
            table::columnwise(passes, operands.len(), this.budget)
        })?;
        let own = self.fact(Kind::Fun, (format!(".{word} c{check}"), &[check]), table, vec![])?;
        self.applied(Kind::Fun, own, operands).map(Number::Of)
    }

    pub fn columnwise(
        &mut self,
        test: (&str, &dyn Fn(i64) -> bool),
        operands: &[&Number],
    ) -> Result<Number> {
        self.by_columns("columnwise", test, operands)
    }

    pub fn xor(&mut self, a: &Number, b: &Number) -> Result<Number> {
        let word = "digitwise (fun x y => (x + y) % 2)";
        self.by_columns(word, ("(· == 1)", &|ones| ones == 1), &[a, b])
    }

    pub fn bit_and(&mut self, a: &Number, b: &Number) -> Result<Number> {
        if a.is_hard() && *b == Number::of(1) {
            let parity = self.remainder(a, &Number::of(2))?;
            return self.same("", &parity, &format!("and_one {}", a.term()));
        }
        self.by_columns("digitwise min", ("(· == 2)", &|ones| ones == 2), &[a, b])
    }

    pub fn bit_or(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.by_columns("digitwise max", ("(· != 0)", &|ones| ones != 0), &[a, b])
    }

    pub fn xor_mod(&mut self, modulus: &Number, operands: &[&Number]) -> Result<Number> {
        let Number::Constant(modulus) = modulus else {
            let terms = Vec::from_iter(operands.iter().map(|it| it.term())).join(", ");
            let function = format!("fun n => xorMod n [{terms}]");
            let case = |this: &mut Steps, n| this.xor_mod(&Number::of(n), operands);
            let what = "`xor_mod` by a number with many values";
            return self.by_cases(&function, modulus, &case)?.ok_or_else(|| uncovered(what));
        };
        let modulus = factor(modulus)?;
        let test = format!("(fun ones => ones % {} != 0)", literal(&modulus.into()));
        self.columnwise((&test, &|ones| ones.checked_rem(modulus).unwrap_or(ones) != 0), operands)
    }

    pub fn compare(&mut self, a: &Number, comparison: Comparison, b: &Number) -> Result<Truth> {
        let (name, low, high) = match comparison {
            Comparison::Less => ("less", None, 0),
            Comparison::AtMost => ("atMost", None, 1),
            Comparison::Equal => ("equal", Some(0), 1),
            Comparison::Greater => return self.compare(b, Comparison::Less, a),
            Comparison::AtLeast => return self.compare(b, Comparison::AtMost, a),
            Comparison::Unequal => {
                return self.compare(a, Comparison::Equal, b).and_then(|it| self.not(&it));
            }
        };
        if let (Number::Constant(a), Number::Constant(b)) = (a, b) {
            return Ok(Truth::Constant(a - b < high.into() && (low.is_none() || a >= b)));
        }
        if a.is_hard() || b.is_hard() {
            return self.compare_hard(a, comparison, b);
        }
        self.linear((Kind::Test, name), &[1, -1], (low, high), &[a, b]).map(Truth::Of)
    }

    /// That two lists are the same, item by item.
    pub fn are_equal(&mut self, these: &[Number], those: &[Number]) -> Result<Truth> {
        let each = these.iter().zip(those).map(|(a, b)| self.compare(a, Comparison::Equal, b));
        each.collect::<Result<Vec<_>>>().and_then(|each| self.all(&each))
    }

    pub fn choose(&mut self, test: &Truth, yes: &Number, no: &Number) -> Result<Number> {
        match test {
            Truth::Constant(holds) => Ok(if *holds { yes } else { no }.clone()),
            _ if yes.is_hard() || no.is_hard() => {
                self.hard(Form::Choice(test.clone(), yes.clone(), no.clone()))
            }
            Truth::Of(test) => {
                let cases = [self.graph(yes)?, self.graph(no)?];
                self.choice(Kind::Fun, test, cases).map(Number::Of)
            }
        }
    }

    pub fn choose_test(&mut self, test: &Truth, yes: &Truth, no: &Truth) -> Result<Truth> {
        match test {
            Truth::Constant(holds) => Ok(if *holds { yes } else { no }.clone()),
            Truth::Of(test) => {
                let cases = [self.tested(yes)?, self.tested(no)?];
                self.choice(Kind::Test, test, cases).map(Truth::Of)
            }
        }
    }

    pub fn number(&mut self, test: &Truth) -> Result<Number> {
        self.choose(test, &Number::of(1), &Number::of(0))
    }

    /// `lesser` or `greater`.
    pub fn extreme(&mut self, greater: bool, a: &Number, b: &Number) -> Result<Number> {
        self.shared(&[a, b], &|this, both| {
            let test = this.compare(&both[0], Comparison::AtMost, &both[1])?;
            this.choose(&test, &both[usize::from(greater)], &both[usize::from(!greater)])
        })
    }

    pub fn magnitude(&mut self, a: &Number) -> Result<Number> {
        self.shared(&[a], &|this, a| {
            this.negate(&a[0]).and_then(|it| this.extreme(true, &a[0], &it))
        })
    }

    pub fn total(&mut self, items: &[Number]) -> Result<Number> {
        items.iter().try_rfold(Number::of(0), |rest, item| self.add(item, &rest))
    }

    pub fn item(&mut self, items: &[Number], index: &Number) -> Result<Number> {
        items.iter().enumerate().try_rfold(Number::of(0), |later, (place, item)| {
            let here = self.compare(index, Comparison::Equal, &Number::of(place))?;
            self.choose(&here, item, &later)
        })
    }

    pub fn replaced(&mut self, items: &[Number], at: &Number, new: &Number) -> Result<Vec<Number>> {
        let each = items.iter().enumerate().map(|(place, item)| {
            let here = self.compare(at, Comparison::Equal, &Number::of(place))?;
            self.choose(&here, new, item)
        });
        each.collect()
    }

    pub fn sorted(&mut self, items: &[Number]) -> Result<Vec<Number>> {
        let mut sorted: Vec<Number> = Vec::new();
        for item in items.iter().rev() {
            let mut carried = item.clone();
            for place in &mut sorted {
                (*place, carried) =
                    (self.extreme(false, &carried, place)?, self.extreme(true, &carried, place)?);
            }
            sorted.push(carried);
        }
        Ok(sorted)
    }

    /// Each item comes with whether it counts.
    pub fn distinct(&mut self, items: &[(Truth, Number)]) -> Result<Truth> {
        let mut each = Vec::new();
        for (at, (counts, item)) in items.iter().enumerate() {
            let mut later = Vec::new();
            for (counts, other) in &items[at + 1..] {
                let differs = self.compare(item, Comparison::Unequal, other)?;
                later.push(self.implies(counts, &differs)?);
            }
            each.push(self.all(&later).and_then(|all| self.implies(counts, &all))?);
        }
        self.all(&each)
    }

    pub fn implies(&mut self, premise: &Truth, conclusion: &Truth) -> Result<Truth> {
        self.not(premise).and_then(|fails| self.join(OR, &fails, conclusion))
    }

    /// `a && !b`
    pub fn without(&mut self, a: &Truth, b: &Truth) -> Result<Truth> {
        self.not(b).and_then(|fails| self.join(AND, a, &fails))
    }

    /// As `List.all`, which groups from the right.
    pub fn all(&mut self, tests: &[Truth]) -> Result<Truth> {
        self.folded(AND, tests, true)
    }

    pub fn any(&mut self, tests: &[Truth]) -> Result<Truth> {
        self.folded(OR, tests, false)
    }

    fn folded(&mut self, connective: Connective, tests: &[Truth], last: bool) -> Result<Truth> {
        tests.iter().try_rfold(Truth::Constant(last), |rest, it| self.join(connective, it, &rest))
    }
}

fn odd(number: Int) -> bool {
    !(number & Int::ONE).is_zero()
}
