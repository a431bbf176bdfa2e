//! The exact value of a term.

use super::functions::{power, xor_mod};
use super::{Aggregate, Binary, Fault, Function, List, Loop, Reduce, Slots, Term, Var};
use crate::number::{self, Int, bit_length, is_negative, product_steps};

/// The most bits that a left shift or a power adds, and the most bits in the smaller factor of a product.
pub(super) const MAX_GROWTH_BITS: usize = 1 << 16;
/// The most turns of all the loops in one evaluation.
pub(super) const MAX_LOOP_TURNS: u64 = 1 << 22;
/// Nothing interrupts an evaluation, so its loops also end after so many steps on long numbers.
const MAX_LONG_STEPS: u64 = 1 << 32;
/// The most bytes of items that a loop of `distinct` keeps.
const MAX_KEPT_BYTES: u64 = 16 << 20;

/// What an evaluation took besides one pass over its term.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    loop_turns: u64,
    /// Steps of arithmetic on numbers that are longer than a machine word.
    long_steps: u64,
}

impl Cost {
    /// In all, where one pass over the term takes `pass` steps.
    pub fn steps(self, pass: u64) -> u64 {
        pass.saturating_mul(1 + self.loop_turns).saturating_add(self.long_steps)
    }
}

impl Fault {
    /// What an evaluation is taken to have cost before it failed so.
    pub fn cost(self) -> Cost {
        let loop_turns = if self == Fault::RangeTooLong { MAX_LOOP_TURNS } else { 0 };
        Cost { loop_turns, long_steps: 0 }
    }
}

impl Reduce {
    pub fn neutral(self) -> Option<Int> {
        match self {
            Reduce::Xor | Reduce::BitOr | Reduce::Gcd => Some(Int::ZERO),
            Reduce::BitAnd => Some(Int::NEG_ONE),
            Reduce::Min | Reduce::Max => None,
        }
    }

    pub fn apply(self, a: &Int, b: &Int) -> Int {
        match self {
            Reduce::Xor => a ^ b,
            Reduce::BitAnd => a & b,
            Reduce::BitOr => a | b,
            Reduce::Min => a.min(b).clone(),
            Reduce::Max => a.max(b).clone(),
            Reduce::Gcd => number::gcd(a, b),
        }
    }
}

impl Binary {
    pub fn apply(self, a: &Int, b: &Int) -> Result<Int, Fault> {
        match self {
            Binary::Mul if bit_length(a).min(bit_length(b)) > MAX_GROWTH_BITS => {
                Err(Fault::NumberTooLarge)
            }
            Binary::Mul => Ok(a * b),
            Binary::Pow => power(a, b),
            Binary::Div | Binary::Mod if b.is_zero() => Err(Fault::DivisionByZero),
            Binary::Div => Ok(number::floor_div(a, b)),
            Binary::Mod => Ok(number::floor_mod(a, b)),
            Binary::Shl | Binary::Shr if is_negative(b) => Err(Fault::NegativeShift),
            Binary::Shl => match usize::try_from(b) {
                Ok(count @ ..=MAX_GROWTH_BITS) => Ok(a << count),
                _ => Err(Fault::NumberTooLarge),
            },
            Binary::Shr => {
                let count = usize::try_from(b).unwrap_or(usize::MAX).min(bit_length(a));
                Ok(number::floor_div(a, &(Int::ONE << count)))
            }
        }
    }
}

pub(super) fn primality(value: &Int) -> Result<Int, Fault> {
    match u64::try_from(value) {
        Ok(small) => Ok(number::is_prime(small).into()),
        Err(_) if is_negative(value) => Ok(Int::ZERO),
        Err(_) => Err(Fault::PrimeTooLarge),
    }
}

pub(super) fn all_different<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}

impl Term {
    /// The value. Loops use `values.locals` for their counters, and lengthen it if need be.
    pub fn evaluate(&self, values: &mut Slots<Int>) -> Result<Int, Fault> {
        Evaluation { values, cost: Cost::default() }.value(self)
    }

    pub fn holds(&self, values: &mut Slots<Int>) -> Result<bool, Fault> {
        Ok(!self.evaluate(values)?.is_zero())
    }

    /// Like `evaluate`, with what it cost.
    pub fn evaluate_counting(&self, values: &mut Slots<Int>) -> Result<(Int, Cost), Fault> {
        let mut evaluation = Evaluation { values, cost: Cost::default() };
        Ok((evaluation.value(self)?, evaluation.cost))
    }

    /// Like `holds`, with what it cost.
    pub fn holds_counting(&self, values: &mut Slots<Int>) -> Result<(bool, Cost), Fault> {
        self.evaluate_counting(values).map(|(value, cost)| (!value.is_zero(), cost))
    }
}

struct Evaluation<'a> {
    values: &'a mut Slots<Int>,
    cost: Cost,
}

/// The bits of a number, down to whole words. So most numbers have none, and cost nothing.
#[inline]
fn long_bits(number: &Int) -> u64 {
    size_of_val(number.as_sign_words().1).saturating_sub(1) as u64 / 8 * 64
}

impl Evaluation<'_> {
    fn holds(&mut self, term: &Term) -> Result<bool, Fault> {
        Ok(!self.value(term)?.is_zero())
    }

    fn finds(&mut self, truth: bool, conditions: &[Term]) -> Result<bool, Fault> {
        for condition in conditions {
            if self.holds(condition)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn pay_product(&mut self, a: &Int, b: &Int) {
        let (a, b) = (long_bits(a), long_bits(b));
        if a > 0 && b > 0 {
            self.cost.long_steps += product_steps(a, b);
        }
    }

    fn reduce(&mut self, reduce: Reduce, a: &Int, b: &Int) -> Int {
        if reduce == Reduce::Gcd {
            self.cost.long_steps += long_bits(a) / 64 * long_bits(b) / 64;
        }
        reduce.apply(a, b)
    }

    fn value(&mut self, term: &Term) -> Result<Int, Fault> {
        let value = match term {
            Term::Const(value) => value.clone(),
            Term::Var(var) => self.values[*var].clone(),
            Term::Sum(constant, parts) => {
                let mut total = constant.clone();
                for (weight, part) in parts {
                    let part = self.value(part)?;
                    self.pay_product(&part, weight);
                    total += part * weight;
                }
                total
            }
            Term::Reduce(reduce, operands) => {
                let mut result = self.value(&operands[0])?;
                for operand in &operands[1..] {
                    let operand = self.value(operand)?;
                    result = self.reduce(*reduce, &result, &operand);
                }
                result
            }
            Term::Binary(binary, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                let result = binary.apply(&a, &b)?;
                match binary {
                    Binary::Mul | Binary::Div | Binary::Mod => self.pay_product(&a, &b),
                    Binary::Pow => self.pay_product(&result, &result),
                    Binary::Shl | Binary::Shr => {}
                }
                result
            }
            Term::Abs(only) => self.value(only).map(|value| value.signum() * value)?,
            Term::If(condition, then, otherwise) => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.value(branch)?
            }
            Term::NonNegative(only) => (!is_negative(&self.value(only)?)).into(),
            Term::Zero(only) | Term::Not(only) => (!self.holds(only)?).into(),
            Term::All(all) => (!self.finds(false, all)?).into(),
            Term::Any(any) => self.finds(true, any)?.into(),
            Term::Distinct(operands) => {
                let values = operands.iter().map(|operand| self.value(operand));
                all_different(values.collect::<Result<_, _>>()?).into()
            }
            Term::IsSquare(only) => {
                let only = self.value(only)?;
                self.pay_product(&only, &only);
                number::is_square(&only).into()
            }
            Term::IsPrime(only) => primality(&self.value(only)?)?,
            Term::Apply(function, only) => {
                let only = self.value(only)?;
                match function {
                    Function::Isqrt => self.pay_product(&only, &only),
                    Function::ZeckLow => self.cost.long_steps += 64 * long_bits(&only),
                    _ => {}
                }
                function.apply(&only)?
            }
            Term::XorMod(modulus, operands) => {
                let modulus = self.value(modulus)?;
                let values = operands.iter().map(|operand| self.value(operand));
                xor_mod(&modulus, &values.collect::<Result<Vec<_>, _>>()?)?
            }
            Term::Lookup(it) => {
                let operands = it.operands().into_iter().map(|operand| self.value(operand));
                it.value(&operands.collect::<Result<Vec<_>, _>>()?, &mut self.cost.long_steps)?
            }
            Term::Loop(it) => {
                // A term that was put inside another may reuse the number of an outer counter.
                let outer = self.values.locals.get(it.counter).cloned().unwrap_or_default();
                let value = self.run(it)?;
                self.values.locals[it.counter] = outer;
                value
            }
            Term::Fail(fault) => return Err(*fault),
        };
        // Each value is written once, and read once.
        self.cost.long_steps += long_bits(&value) / 32;
        Ok(value)
    }

    /// Where a loop over a list passes only the turns with `list[counter] == value`: their indexes.
    fn turns_that_count<'t>(&mut self, it: &'t Loop, from: &Int, to: &Int) -> Option<&'t [usize]> {
        let (counter, mut fewest) = (Var::Local(it.counter), None::<&[usize]>);
        let body = if it.aggregate == Aggregate::Any { it.body.conjuncts() } else { &[] };
        if is_negative(from) || !it.step.is_one() || to - from < Int::from(32) {
            return None;
        }
        let mut places = |test: &'t Term| {
            let Term::Zero(sum) = test else { return None };
            let Term::Sum(constant, parts) = &**sum else { return None };
            let mut open = parts.iter().filter(|(_, part)| part.reads(|var| var == counter));
            let (Some((weight, item @ Term::Lookup(lookup))), None) = (open.next(), open.next())
            else {
                return None;
            };
            let List::Given(table) = &lookup.list else { return None };
            let is_plain = lookup.index() == Some(&counter.into()) && (weight * weight).is_one();
            if !is_plain || *to > table.items().len().into() {
                return None;
            }
            let mut rest = constant.clone();
            for (factor, part) in parts.iter().filter(|(_, part)| part != item) {
                rest += self.value(part).ok()? * factor;
            }
            Some(table.places(&(-rest * weight)))
        };
        for test in it.filter.conjuncts().iter().chain(body) {
            match places(test) {
                Some(own) => fewest = fewest.filter(|it| it.len() < own.len()).or(Some(own)),
                None if test.can_fail() => break,
                None => {}
            }
        }
        fewest
    }

    fn run(&mut self, it: &Loop) -> Result<Int, Fault> {
        let (mut counter, to) = (self.value(&it.from)?, self.value(&it.to)?);
        if self.values.locals.len() <= it.counter {
            self.values.locals.resize(it.counter + 1, Int::ZERO);
        }
        let (mut so_far, mut kept, mut kept_bytes) = (None::<Int>, Vec::new(), 0);
        let mut only = self.turns_that_count(it, &counter, &to).map(|turns| turns.iter());
        loop {
            if let Some(turns) = &mut only {
                let next = turns.map(|&turn| Int::from(turn)).find(|turn| *turn >= counter);
                counter = next.unwrap_or_else(|| to.clone());
            }
            if (&to - &counter).signum() != it.step.signum() {
                break;
            }
            self.cost.loop_turns += 1;
            self.cost.long_steps += long_bits(&counter) / 16;
            let Cost { loop_turns, long_steps } = self.cost;
            if loop_turns > MAX_LOOP_TURNS
                || long_steps > MAX_LONG_STEPS
                || kept_bytes > MAX_KEPT_BYTES
            {
                return Err(Fault::RangeTooLong);
            }
            self.values.locals[it.counter] = counter.clone();
            counter += &it.step;
            if !self.holds(&it.filter)? {
                continue;
            }
            let item = self.value(&it.body)?;
            so_far = match (it.aggregate, so_far) {
                (Aggregate::All, _) if item.is_zero() => return Ok(Int::ZERO),
                (Aggregate::Any, _) if !item.is_zero() => return Ok(Int::ONE),
                (Aggregate::First, _) => return Ok(item),
                (Aggregate::All | Aggregate::Any, _) => None,
                (Aggregate::Distinct, _) => {
                    kept_bytes += size_of::<Int>() as u64 + long_bits(&item) / 8;
                    kept.push(item);
                    None
                }
                (Aggregate::Sum, sum) => Some(sum.unwrap_or_default() + item),
                (Aggregate::Count, count) => {
                    Some(count.unwrap_or_default() + u8::from(!item.is_zero()))
                }
                (Aggregate::Xor, xor) => Some(xor.unwrap_or_default() ^ item),
                (Aggregate::Gcd, gcd) => {
                    Some(self.reduce(Reduce::Gcd, &gcd.unwrap_or_default(), &item))
                }
                (Aggregate::Min, least) => least.into_iter().chain([item]).min(),
                (Aggregate::Max, most) => most.into_iter().chain([item]).max(),
            };
        }
        match so_far {
            Some(value) => Ok(value),
            None if it.aggregate == Aggregate::Distinct => Ok(all_different(kept).into()),
            None => self.value(&Term::aggregate(it.aggregate, vec![])),
        }
    }
}

impl Term {
    /// An aggregate of a known list.
    pub fn aggregate(aggregate: Aggregate, items: Vec<Term>) -> Term {
        match aggregate {
            Aggregate::Sum => Term::sum(items),
            Aggregate::Count => Term::sum(items.into_iter().map(Term::truth)),
            Aggregate::All => Term::all(items),
            Aggregate::Any => Term::any(items),
            Aggregate::Xor => Term::reduce(Reduce::Xor, items),
            Aggregate::Min => Term::reduce(Reduce::Min, items),
            Aggregate::Max => Term::reduce(Reduce::Max, items),
            Aggregate::Gcd => Term::reduce(Reduce::Gcd, items),
            Aggregate::Distinct => Term::distinct(items),
            Aggregate::First => items.into_iter().next().unwrap_or(Term::Fail(Fault::NoFirstItem)),
        }
    }
}
