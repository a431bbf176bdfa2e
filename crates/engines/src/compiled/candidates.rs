//! The few values of an unknown that pass some tests, so that a loop need not try them all.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::cases::unit_part;
use super::code::{Code, Space};
use super::solutions::Run;
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::narrow::whole;
use bouton_rules::term::{Binary, Factoring, List, Reduce, Table, Term, Var};

/// A shorter stretch is sooner tried value by value.
const SHORT: i64 = 16;
/// The largest amount in a list, and the largest number whose divisors are found by trial.
const MAX_LISTED: i64 = 1 << 20;
/// A longer list of divisors that pass is searched, and not gone through.
const MAX_SCANNED: usize = 256;

/// The tests are about an *amount*, which is `sign * unknown + offset`.
pub(super) struct Candidates {
    sign: i64,
    offset: Code,
    kind: Kind,
}

enum Kind {
    /// The amount has no binary digit 1 that this number lacks.
    Within(Code),
    Square,
    Dividing(Code, Factoring, Option<Filter>),
    /// The amount is an index at which the list has this number.
    Place(Table, Code),
    /// The amounts up to `top` are listed once.
    Listed {
        test: Test,
        top: i64,
        amounts: OnceLock<Vec<i64>>,
    },
}

/// A condition on one number alone.
struct Test(Code, Space);

/// Tests that read only the divisor, or only the quotient. Play tends to stay among the divisors of
/// one number, so each of those is tested once.
struct Filter {
    test: Test,
    is_of_quotient: bool,
    tested: Mutex<Tested>,
}

#[derive(Default)]
struct Tested {
    whole: i64,
    /// Its divisors: those still to be tested, descending, and those that passed, ascending.
    pending: Vec<i64>,
    passed: Vec<i64>,
}

/// The values of the unknown that pass, ascending. They may go on past the end of the run.
pub(super) struct Few<'a> {
    sign: i64,
    offset: i64,
    /// The first amount that is left.
    from: i64,
    source: Source<'a>,
}

enum Source<'a> {
    Within(i64),
    Squares,
    /// Ascending amounts, and the place of the next.
    Listed(Cow<'a, [i64]>, usize),
}

impl Candidates {
    /// From the first of the tests that has few solutions, with all the tests that they settle.
    pub fn of(tests: &[Term], var: Var, space: &Space) -> Option<(Self, Vec<Term>)> {
        let with = |amount: &Term, kind, settled| {
            let (sign, offset) = unit_part(amount, var)?;
            Some((Self { sign, offset: space.compile(&offset)?, kind }, settled))
        };
        let known = |term: &Term| space.compile(term).filter(|_| !term.reads(|it| it == var));
        let solved = |test: &Term| {
            let (Term::Zero(sum), mut settled) = (test, vec![test.clone()]) else { return None };
            if let Term::Binary(Binary::Mod, number, amount) = &**sum {
                let (code, prime) = (known(number)?, amount.clone().prime_test());
                let list =
                    if tests.contains(&prime) { Factoring::Factors } else { Factoring::Divisors };
                let others = Vec::from_iter(tests.iter().filter(|&it| it != test && *it != prime));
                let top = whole(code.size).cast_signed();
                let filter = Filter::of(&others, (number, amount), (var, top), space, &mut settled);
                return with(amount, Kind::Dividing(code, list, filter), settled);
            }
            let within = |(amount, mask): (Term, Term)| {
                with(&amount, Kind::Within(known(&mask)?), settled.clone())
            };
            let (constant, parts) = sum.clone().into_sum();
            let placed = |at: usize| {
                let mut others = parts.clone();
                let (weight, Term::Lookup(it)) = others.remove(at) else { return None };
                let (List::Given(table), true) = (&it.list, (&weight * &weight).is_one()) else {
                    return None;
                };
                let rest = Term::weighted_sum(others) + Term::Const(constant.clone());
                let item = known(&rest.times(-weight))?;
                with(it.index()?, Kind::Place(table.clone(), item), settled.clone())
            };
            (masks(test, sum).into_iter().find_map(within))
                .or_else(|| (0..parts.len()).find_map(placed))
        };
        let listed = |test: &Term| {
            let amount = linear_part(test, var)?;
            let top = space.largest(amount).filter(|top| (0..=MAX_LISTED).contains(top))?;
            let own = in_amount(test, amount, var, space)?;
            if own.contains(&|it| matches!(it, Term::Loop(_))) {
                return None;
            }
            let (own, amounts) = (Test::new(&own, top, space)?, OnceLock::new());
            with(amount, Kind::Listed { test: own, top, amounts }, vec![test.clone()])
        };
        let square = |test: &Term| match test {
            Term::IsSquare(amount) => with(amount, Kind::Square, vec![test.clone()]),
            _ => None,
        };
        (tests.iter().find_map(solved))
            .or_else(|| tests.iter().find_map(listed))
            .or_else(|| tests.iter().find_map(square))
    }

    /// `None` if each value is to be tried.
    #[inline]
    pub fn among(
        &self,
        run: Run,
        registers: &mut [i64],
        meter: &mut Meter,
    ) -> Result<Option<Few<'_>>> {
        if run.to - run.from < SHORT || run.step > 1 {
            return Ok(None);
        }
        let (sign, offset) = (self.sign, self.offset.value(registers));
        let [from, to] = [run.from, run.to].map(|end| sign * end + offset);
        if from.min(to) < 0 {
            return Ok(None);
        }
        let few = |source| Ok(Some(Few { sign, offset, from, source }));
        let amounts: Cow<[i64]> = match &self.kind {
            Kind::Within(mask) => {
                let mask = mask.value(registers);
                let from = nearest_within(mask, from, sign).unwrap_or(-1);
                return Ok(Some(Few { sign, offset, from, source: Source::Within(mask) }));
            }
            Kind::Square => return few(Source::Squares),
            Kind::Dividing(number, factoring, filter) => {
                let number = number.value(registers).abs();
                if number == 0 || number.isqrt().min(MAX_LISTED.isqrt()) > run.to - run.from {
                    return Ok(None);
                }
                match filter {
                    Some(filter) => filter.passing(number, *factoring, meter)?,
                    None => divisors(number, *factoring, meter)?,
                }
                .into()
            }
            Kind::Place(table, item) => {
                meter.spend(200)?;
                table.places(&item.value(registers).into()).iter().map(|&at| at as i64).collect()
            }
            Kind::Listed { top, .. } if from.max(to) > *top => return Ok(None),
            Kind::Listed { test, top, amounts } => {
                let mut steps = 20;
                let list = || {
                    let registers = &mut test.1.registers();
                    (0..=*top).filter(|&it| test.passes(it, registers, &mut steps)).collect()
                };
                let amounts = amounts.get_or_init(list);
                meter.spend(steps)?;
                amounts.into()
            }
        };
        let first = match sign {
            1 => amounts.partition_point(|&amount| amount < from),
            _ => amounts.partition_point(|&amount| amount <= from).wrapping_sub(1),
        };
        few(Source::Listed(amounts, first))
    }
}

impl Iterator for Few<'_> {
    type Item = i64;

    #[inline(always)]
    fn next(&mut self) -> Option<i64> {
        let (sign, from) = (self.sign, self.from);
        let amount = match &mut self.source {
            Source::Within(_) if from < 0 => return None,
            Source::Within(mask) => {
                // The carry passes over the digits that the mask lacks.
                let next = (from | if sign > 0 { !*mask } else { 0 }).wrapping_add(sign) & *mask;
                self.from = if next.cmp(&from) == sign.cmp(&0) { next } else { -1 };
                return Some(sign * (from - self.offset));
            }
            Source::Squares => {
                let root = from.checked_isqrt()?;
                (root + i64::from(sign > 0 && root * root < from)).pow(2)
            }
            Source::Listed(amounts, next) => {
                let amount = *amounts.get(*next)?;
                *next = if sign > 0 { *next + 1 } else { next.wrapping_sub(1) };
                amount
            }
        };
        self.from = amount + sign;
        Some(sign * (amount - self.offset))
    }
}

impl Test {
    /// `None` unless the term reads only the spare variable, which goes up to `top`.
    fn new(term: &Term, top: i64, space: &Space) -> Option<Self> {
        let mut space = space.clone();
        space.set_range(space.spare(), (0, top));
        is_alone(term, &space).then(|| Some(Self(space.compile(term)?, space)))?
    }

    fn passes(&self, number: i64, registers: &mut [i64], steps: &mut u64) -> bool {
        let Self(code, space) = self;
        registers[space.slot(space.spare())] = number;
        let passes = code.holds(registers);
        *steps += code.cost + Space::owed(registers);
        passes
    }
}

impl Filter {
    /// Adds the tests that it makes to `settled`.
    fn of(
        tests: &[&Term],
        (number, divisor): (&Term, &Term),
        (var, top): (Var, i64),
        space: &Space,
        settled: &mut Vec<Term>,
    ) -> Option<Self> {
        if top <= MAX_LISTED {
            return None;
        }
        let quotient = Term::binary(Binary::Div, number.clone(), divisor.clone());
        [false, true].into_iter().filter(|&it| !it || number.is_natural()).find_map(
            |is_of_quotient| {
                let alone = |&test: &&Term| {
                    let own = match is_of_quotient {
                        true => test.replaced(&quotient, &space.spare().into()),
                        false => in_amount(test, divisor, var, space)?,
                    };
                    is_alone(&own, space).then(|| (test.clone(), own))
                };
                let (found, own): (Vec<Term>, Vec<Term>) = tests.iter().filter_map(alone).unzip();
                let test = Test::new(&Term::all(own), top, space).filter(|_| !found.is_empty())?;
                settled.extend(found);
                Some(Self { test, is_of_quotient, tested: Mutex::default() })
            },
        )
    }

    /// The divisors of a positive number that pass, ascending.
    fn passing(&self, number: i64, factoring: Factoring, meter: &mut Meter) -> Result<Vec<i64>> {
        let mut tested = self.tested.lock().unwrap_or_else(PoisonError::into_inner);
        if tested.whole == 0 || tested.whole % number != 0 {
            let list = if self.is_of_quotient { Factoring::Divisors } else { factoring };
            let pending = divisors(number, list, meter)?.into_iter().rev().collect();
            *tested = Tested { whole: number, pending, passed: vec![] };
        }
        let mut registers = None;
        while let Some(next) = tested.pending.pop() {
            let (registers, mut steps) =
                (registers.get_or_insert_with(|| self.test.1.registers()), 0);
            if self.test.passes(next, registers, &mut steps) {
                tested.passed.push(next);
            }
            meter.spend(steps)?;
        }
        let mut passed = if tested.passed.len() > MAX_SCANNED {
            let mut all = divisors(number, Factoring::Divisors, meter)?;
            meter.spend(30 * all.len() as u64)?;
            all.retain(|it| tested.passed.binary_search(it).is_ok());
            all
        } else {
            meter.spend(50 + 5 * tested.passed.len() as u64)?;
            tested.passed.iter().copied().filter(|it| number % it == 0).collect()
        };
        if self.is_of_quotient {
            passed.reverse();
            passed.iter_mut().for_each(|it| *it = number / *it);
        }
        Ok(passed)
    }
}

/// Those of a positive number, ascending; with `Factors` it may leave out all but the primes.
fn divisors(number: i64, factoring: Factoring, meter: &mut Meter) -> Result<Vec<i64>> {
    let (mut all, mut steps) = (Vec::new(), 0);
    if number > MAX_LISTED {
        all.extend(
            factoring.of(number.cast_unsigned(), &mut steps).iter().map(|it| it.cast_signed()),
        );
    } else {
        let root = number.isqrt();
        all.extend((1..=root).filter(|small| number % small == 0));
        (0..all.len()).rev().for_each(|at| all.push(number / all[at]));
        steps = 4 * root.cast_unsigned();
    }
    all.dedup();
    meter.spend(steps + all.len() as u64).map(|()| all)
}

/// The test with the spare variable for the amount, as far as it is read through the unknown.
fn in_amount(test: &Term, amount: &Term, var: Var, space: &Space) -> Option<Term> {
    let (sign, offset) = unit_part(amount, var)?;
    let unknown = (Term::from(space.spare()) - offset).times(sign);
    Some(test.substitute(&|it| if it == var { unknown.clone() } else { it.into() }))
}

/// Whether the term reads only the spare variable and its own counters.
fn is_alone(term: &Term, space: &Space) -> bool {
    let counts =
        |var| term.contains(&|it| matches!(it, Term::Loop(it) if Var::Local(it.counter) == var));
    !term.reads(|var| var != space.spare() && !counts(var))
}

/// The ways to read `test`, which says that `sum` is 0, as "an amount lies within a mask".
fn masks(test: &Term, sum: &Term) -> Vec<(Term, Term)> {
    let mut found = Vec::new();
    for (_, part) in sum.clone().into_sum().1 {
        let Term::Reduce(reduce, operands) = &part else { continue };
        let [a, b] = &operands[..] else { continue };
        let is = |value: &Term| part.clone().equals(value.clone()) == *test;
        for (amount, other) in [(a, b), (b, a)] {
            let mask = match reduce {
                Reduce::BitAnd if is(amount) => other.clone(),
                Reduce::BitAnd if is(&Term::FALSE) => Term::number(-1) - other.clone(),
                Reduce::BitOr if is(other) => other.clone(),
                _ => continue,
            };
            found.push((amount.clone(), mask));
        }
    }
    found
}

/// The first linear part of a term that reads `var`.
fn linear_part(term: &Term, var: Var) -> Option<&Term> {
    let is_linear = !term.contains(&|it| !matches!(it, Term::Var(_) | Term::Sum(..)));
    match is_linear {
        true => term.reads(|it| it == var).then_some(term),
        false => {
            // A bare variable beside a function of a sum is only a piece of that sum.
            let mut parts = term.children();
            parts.sort_by_key(|part| matches!(part, Term::Var(_)));
            parts.into_iter().find_map(|part| linear_part(part, var))
        }
    }
}

/// The first natural number within `mask` from `from` on, going up or down as `sign` says.
fn nearest_within(mask: i64, from: i64, sign: i64) -> Option<i64> {
    let stray = from & !mask;
    if from < 0 || stray == 0 {
        return (from >= 0).then_some(from);
    }
    let filled = from | ((1 << stray.ilog2()) - 1);
    match sign {
        1 => Some((filled | !mask).wrapping_add(1) & mask).filter(|&next| next > from),
        _ => Some(filled & mask),
    }
}
