//! From a formula to the automaton of its solutions.
//!
//! A comparison of sums and bitwise operations is read off a [`Stream`]. Any other part of it, an
//! *obstacle*, is removed first: by splitting into cases, or by naming it on a hidden track.

use rustc_hash::FxHashMap;

use super::stream::Stream;
use super::{Automaton, Formula, Order, Track, Value, xor_mod_by};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, floor_div, floor_mod, is_negative};
use bouton_rules::{Error, Numeration, Result};

/// Hidden tracks come after all that callers use.
const FIRST_HIDDEN: Track = 1 << 20;

/// With more obstacles than this in one comparison, cases multiply faster than tracks cost.
const MAX_SPLITS: usize = 3;

/// Each obstacle is a level of recursion.
const MAX_DEPTH: usize = 600;

/// `Formula::zero` or `Formula::non_negative`.
type Test = fn(Value) -> Formula;

/// Compiles formulas, and remembers their parts.
pub struct Compiler<'a> {
    pub(super) budget: &'a Budget,
    pub(super) numeration: Numeration,
    pub(super) order: Order,
    known: FxHashMap<Formula, Automaton>,
    streams: FxHashMap<Value, Stream>,
    bytes: u64,
    next_hidden: Track,
    depth: usize,
}

impl<'a> Compiler<'a> {
    /// For binary digits.
    pub fn new(budget: &'a Budget) -> Self {
        Self::reading(Numeration::BINARY, budget)
    }

    pub fn reading(numeration: Numeration, budget: &'a Budget) -> Self {
        Self::in_order(Order::LowestFirst, numeration, budget)
    }

    pub fn in_order(order: Order, numeration: Numeration, budget: &'a Budget) -> Self {
        let (known, streams) = Default::default();
        let next_hidden = FIRST_HIDDEN;
        Self { budget, numeration, order, known, streams, bytes: 0, next_hidden, depth: 0 }
    }

    /// The codes of the solutions. Each track that matters holds a valid code.
    pub fn compile(&mut self, formula: &Formula) -> Result<Automaton> {
        let set = self.decide(formula)?;
        let tracks = if self.numeration.is_binary() { Vec::new() } else { set.tracks() };
        set.valid_on(tracks, self.numeration, self.budget)
    }

    /// The same, but with any answer for invalid codes that the formula itself does not rule out.
    pub fn decide(&mut self, formula: &Formula) -> Result<Automaton> {
        // Only arithmetic is worth remembering. Whatever else recurs has a name, which remembers.
        if !formula.is_arithmetic() {
            return self.compile_anew(formula);
        }
        if let Some(known) = self.known.get(formula) {
            return Ok(known.clone());
        }
        if self.depth == MAX_DEPTH {
            return Err(Error::too_large("an expression has too many cases for an automaton"));
        }
        self.budget.spend(1000)?;
        self.depth += 1;
        let result = self.compile_anew(formula);
        self.depth -= 1;
        let automaton = result?;
        self.keep(&automaton)?;
        self.known.insert(formula.clone(), automaton.clone());
        Ok(automaton)
    }

    fn keep(&mut self, automaton: &Automaton) -> Result<()> {
        self.bytes += 256 + automaton.bytes();
        self.budget.hold("the automata of an expression", self.bytes)
    }

    fn compile_anew(&mut self, formula: &Formula) -> Result<Automaton> {
        self.in_either_order(formula)?.in_order(self.order, self.budget)
    }

    /// Comparisons are always worked out from the lowest digit.
    fn in_either_order(&mut self, formula: &Formula) -> Result<Automaton> {
        match formula {
            Formula::Constant(holds) => Ok(Automaton::constant(*holds)),
            Formula::Not(inner) => Ok(self.decide(inner)?.complement()),
            Formula::All(parts) => {
                let mut all = Automaton::constant(true);
                for part in parts.iter() {
                    if !all.is_empty() {
                        all = all.and(&self.decide(part)?, self.budget)?;
                    }
                }
                Ok(all)
            }
            Formula::Valid(track) => {
                Automaton::constant(true).valid_on([*track], self.numeration, self.budget)
            }
            Formula::Exists(hidden, body) => {
                self.decide(body)?.exists(|track| hidden.contains(&track), self.budget)
            }
            Formula::Named(named) => named.automaton(self),
            Formula::Accepted(set) if set.is_well_formed() => Ok((**set).clone()),
            Formula::Accepted(_) => Err(Error::not_applicable("an automaton stands for no set")),
            Formula::NonNegative(value)
                if let Some(set) = self.prepared(value, Formula::non_negative)? =>
            {
                Ok(set)
            }
            Formula::Zero(value) if let Some(set) = self.prepared(value, Formula::zero)? => Ok(set),
            Formula::NonNegative(value) => match (distributed(value), obstacles(value).first()) {
                (Some(simpler), _) => self.decide(&simpler),
                (_, Some(obstacle)) => self.remove(obstacle, value, Formula::non_negative),
                _ if self.numeration.is_binary() => self.stream(value)?.non_negative(self.budget),
                _ => self.compare(value, false),
            },
            Formula::Zero(value) => match (distributed(value), &obstacles(value)[..]) {
                (Some(at_least), [_]) => {
                    self.decide(&Formula::all([at_least, Formula::non_negative(value.times(-1))]))
                }
                (_, [obstacle, ..]) => self.remove(obstacle, value, Formula::zero),
                _ if self.numeration.is_binary() => self.stream(value)?.zero(self.budget),
                _ => self.compare(value, true),
            },
        }
    }

    /// Compiles `test(value)`, if in these digits it is better put in another way first.
    fn prepared(&mut self, value: &Value, test: Test) -> Result<Option<Automaton>> {
        if self.numeration.is_binary() {
            return Ok(None);
        }
        if let Some(plain) = value.without_bits(self.numeration)? {
            return self.decide(&test(plain)).map(Some);
        }
        // Large factors cost far less on one track than on the two of a difference.
        let Some(negative) = value.magnitude_in_function(false) else { return Ok(None) };
        let named = self.some_number(Some(Int::ZERO), |this, size| {
            let holds = this.decide(&test(value.substituted(negative, &size.times(-1))))?;
            holds.and(&this.decide(&size.times(-1).equals(negative))?, this.budget)
        });
        named.map(Some)
    }

    /// The value has no obstacles.
    fn stream(&mut self, value: &Value) -> Result<Stream> {
        if let Some(known) = self.streams.get(value) {
            return Ok(known.clone());
        }
        let stream = match value {
            Value::Constant(number) => return Stream::constant(number),
            Value::Track(track) => return Ok(Stream::track(*track)),
            Value::Sum(parts, constant) => {
                let mut sum = Stream::constant(&Int::ZERO)?;
                for (part, factor) in parts.iter() {
                    sum = sum.add(factor, &self.stream(part)?, self.budget)?;
                }
                match constant.is_zero() {
                    true => sum,
                    false => sum.add(&Int::ONE, &Stream::constant(constant)?, self.budget)?,
                }
            }
            Value::Bits(operator, parts) => {
                let mut result = self.stream(&parts[0])?;
                for part in &parts[1..] {
                    result = result.bitwise(*operator, &self.stream(part)?, self.budget)?;
                }
                result
            }
            Value::XorMod(modulus, parts) => {
                let parts =
                    parts.iter().map(|part| self.stream(part)).collect::<Result<Vec<_>>>()?;
                xor_mod_by(*modulus, &parts, |operator, a, b| a.bitwise(operator, b, self.budget))?
            }
            _ => unreachable!("obstacles are removed first"),
        };
        self.streams.insert(value.clone(), stream.clone());
        Ok(stream)
    }

    /// Compiles `test(value)` by way of formulas without this obstacle.
    fn remove(&mut self, obstacle: &Value, value: &Value, test: Test) -> Result<Automaton> {
        let with = |part: &Value| test(replaced(value, obstacle, part));
        let few = obstacles(value).len() <= MAX_SPLITS;
        match obstacle {
            Value::If(choice)
                if few || matches!(**choice, (_, Value::Constant(_), Value::Constant(_))) =>
            {
                self.decide(&Formula::choice(&choice.0, with(&choice.1), with(&choice.2)))
            }
            Value::Min(parts) if few => self.decide(&Formula::any(parts.iter().map(|least| {
                Formula::all(
                    [with(least)].into_iter().chain(parts.iter().map(|p| least.at_most(p))),
                )
            }))),
            Value::Remainder(dividend, divisor)
                if let Some(rest) = solved_for(obstacle, value, test) =>
            {
                match is_negative(&rest) || rest >= *divisor {
                    true => Ok(Automaton::constant(false)),
                    false => self.multiple(&dividend.plus(-rest), divisor),
                }
            }
            _ => self.some_number(obstacle.bounds().0, |this, name| {
                this.decide(&with(name))?.and(&this.define(name, obstacle)?, this.budget)
            }),
        }
    }

    /// The automaton for `name == obstacle`.
    fn define(&mut self, name: &Value, obstacle: &Value) -> Result<Automaton> {
        match obstacle {
            // In other digits, a large factor is cheap only between two tracks.
            Value::Quotient(dividend, divisor)
                if !self.numeration.is_binary() && dividend.summands().0.len() > 1 =>
            {
                self.some_number(dividend.bounds().0, |this, whole| {
                    let divided = this.define(name, &whole.quotient(divisor))?;
                    divided.and(&this.decide(&whole.equals(dividend))?, this.budget)
                })
            }
            Value::Quotient(dividend, divisor) => {
                let rest = dividend.minus(&name.times(divisor.clone()));
                let small = rest.below(&Value::Constant(divisor.clone()));
                self.decide(&Formula::all([Formula::non_negative(rest), small]))
            }
            Value::Remainder(dividend, divisor) => {
                let small = self.decide(&name.below(&Value::Constant(divisor.clone())))?;
                small.and(&self.multiple(&dividend.minus(name), divisor)?, self.budget)
            }
            Value::Digitwise(function, operand) => {
                self.some_number(Some(Int::ZERO), |this, number| {
                    let applied = this.digitwise(*function, number, name)?;
                    applied.and(&this.decide(&number.equals(operand))?, this.budget)
                })
            }
            _ => self.decide(&name.equals(obstacle)),
        }
    }

    /// The automaton for "`divisor` divides `value`".
    fn multiple(&mut self, value: &Value, divisor: &Int) -> Result<Automaton> {
        // Factors matter only up to multiples of the divisor.
        let reduce = |number: &Int| floor_mod(number, divisor);
        let value = match value {
            Value::Sum(parts, constant) => {
                let nearest = |factor: &Int| match reduce(factor) {
                    rest if &rest * 2 > *divisor => rest - divisor,
                    rest => rest,
                };
                Value::sum(
                    parts.iter().map(|(part, k)| (part.clone(), nearest(k))),
                    reduce(constant),
                )
            }
            _ => value.clone(),
        };
        let mut multiples = Automaton::constant(false);
        for sign in if value.is_natural() { &[1][..] } else { &[1, -1] } {
            let signed = self.some_number(Some(Int::ZERO), |this, quotient| {
                this.decide(&value.equals(&quotient.times(divisor * sign)))
            })?;
            multiples = multiples.or(&signed, self.budget)?;
        }
        Ok(multiples)
    }

    /// Where some integer, at least `low` if that is given, satisfies `body`.
    fn some_number(
        &mut self,
        low: Option<Int>,
        body: impl Fn(&mut Self, &Value) -> Result<Automaton>,
    ) -> Result<Automaton> {
        let natural = Value::Track(self.next_hidden);
        let names = match low {
            Some(low) if is_negative(&low) => vec![natural.plus(low)],
            Some(_) => vec![natural],
            None => vec![natural.times(-1), natural],
        };
        let mut found = Automaton::constant(false);
        for name in names {
            let named = self.hiding(|this, track| {
                body(this, &name)?.valid_on([track], this.numeration, this.budget)
            })?;
            found = found.or(&named, self.budget)?;
        }
        Ok(found)
    }

    /// Where some code on a new track satisfies `body`.
    pub(super) fn hiding(
        &mut self,
        body: impl FnOnce(&mut Self, Track) -> Result<Automaton>,
    ) -> Result<Automaton> {
        let hidden = self.next_hidden;
        self.next_hidden += 1;
        let set = body(self, hidden);
        self.next_hidden -= 1;
        set?.exists(|track| track == hidden, self.budget)
    }
}

/// The outermost parts that a stream cannot compute.
fn obstacles(value: &Value) -> Vec<&Value> {
    match value {
        Value::Constant(_) | Value::Track(_) => Vec::new(),
        Value::Sum(parts, _) => parts.iter().flat_map(|(part, _)| obstacles(part)).collect(),
        Value::Bits(_, parts) | Value::XorMod(_, parts) => {
            parts.iter().flat_map(obstacles).collect()
        }
        _ => vec![value],
    }
}

fn replaced(value: &Value, obstacle: &Value, by: &Value) -> Value {
    match value {
        Value::Sum(parts, constant) => Value::sum(
            parts.iter().map(|(part, factor)| (replaced(part, obstacle, by), factor.clone())),
            constant.clone(),
        ),
        Value::Bits(operator, parts) => {
            Value::bits(*operator, parts.iter().map(|part| replaced(part, obstacle, by)))
        }
        Value::XorMod(modulus, parts) => {
            Value::XorMod(*modulus, parts.iter().map(|part| replaced(part, obstacle, by)).collect())
        }
        _ if value == obstacle => by.clone(),
        _ => value.clone(),
    }
}

/// The constant `c`, if `test(value)` says no more than `obstacle == c`.
fn solved_for(obstacle: &Value, value: &Value, test: Test) -> Option<Int> {
    let is_equation = test(Value::constant(1)) == Formula::Constant(false);
    [value.clone(), value.times(-1)].iter().find_map(|side| match obstacle.minus(side) {
        Value::Constant(rest) if is_equation => Some(rest),
        _ => None,
    })
}

/// `value >= 0` with a lone minimum or quotient multiplied out, which needs no hidden track.
pub fn distributed(value: &Value) -> Option<Formula> {
    let all = obstacles(value);
    let &obstacle = all.first()?;
    let (_, factor) = value.summands().0.into_iter().find(|(part, _)| part == obstacle)?;
    let rest = value.minus(&obstacle.times(factor.clone()));
    match (obstacle, &rest) {
        (Value::Min(parts), _) if all.len() <= MAX_SPLITS => {
            let case = |part: &Value| Value::total([part.times(factor.clone()), rest.clone()]);
            let cases = parts.iter().map(|part| Formula::non_negative(case(part)));
            Some(if is_negative(&factor) { Formula::any(cases) } else { Formula::all(cases) })
        }
        (Value::Quotient(dividend, divisor), Value::Constant(rest)) => {
            let bound = floor_div(rest, &(&factor * factor.signum()));
            Some(match is_negative(&factor) {
                true => dividend.below(&Value::Constant((bound + Int::ONE) * divisor)),
                false => Value::Constant(-bound * divisor).at_most(dividend),
            })
        }
        _ => None,
    }
}
