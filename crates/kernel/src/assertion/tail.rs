//! Decides a claim about one heap by a period of any length.
//!
//! From some heap on, most terms repeat, or rise by the same amount in each period. If the claim
//! repeats, it is true everywhere once it is true up to the end of its first period.

use std::sync::Arc;

use super::{Periodic, Queried};
use crate::{Argument, Proved};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, approximate, gcd, is_negative};
use bouton_rules::term::{Binary, Slots, Term, Var};
use bouton_rules::{Error, Result};

/// For `n >= from`: the term has a value at `n + period` exactly if at `n`, and that is `rise` more.
#[derive(Clone)]
struct Tail {
    from: Int,
    period: Int,
    rise: Int,
}

struct Tails<'a> {
    reading: &'a Queried,
    periodic: &'a Periodic,
    /// Of the heap, and then of each answer so far.
    known: Vec<Tail>,
    budget: &'a Budget,
}

impl Queried {
    /// A proof, or else the least heap at which the claim is false or has no value.
    pub fn by_period(
        &self,
        periodic: &Proved<Periodic>,
        budget: &Budget,
    ) -> Result<Result<Proved<Queried>, Int>> {
        let is_summed = periodic.adds_up || self.queries.iter().all(|it| it.heaps.len() == 1);
        let is_same = Arc::ptr_eq(&periodic.game.setup, &self.scope.game.setup);
        if self.scope.width() != 1 || !is_summed || !is_same {
            return Err(does_not_repeat());
        }
        let heap = Tail { from: Int::ZERO, period: Int::ONE, rise: Int::ONE };
        let mut tails = Tails { reading: self, periodic, known: vec![heap], budget };
        for query in &self.queries {
            let values = query.heaps.iter().map(|heap| tails.of_value(heap));
            let values = values.collect::<Result<Vec<_>>>()?;
            tails.known.push(if values.len() == 1 { values[0].clone() } else { level(values)? });
        }
        let Tail { from, period, .. } = level(vec![tails.of(&self.holds)?])?;
        for heap in tails.heaps(&Int::ZERO, &(from + period))? {
            if tails.value(&self.holds, &heap)?.is_none_or(|holds| holds.is_zero()) {
                return Ok(Err(heap));
            }
        }
        let argument: Argument<Queried> = periodic.then(self.clone(), vec![]);
        argument.check(budget)?.map(Ok).map_err(|breach| breach.reason())
    }
}

fn does_not_repeat() -> Error {
    Error::not_applicable("the claim is not seen to repeat with the values")
}

/// The same tails, with one start and one period.
fn aligned(mut tails: Vec<Tail>) -> (Tail, Vec<Int>) {
    let from = tails.iter().map(|it| it.from.clone()).max().unwrap_or_default();
    let period = tails.iter().fold(Int::ONE, |all, it| &all / gcd(&all, &it.period) * &it.period);
    let rises = tails.drain(..).map(|it| it.rise * (&period / it.period)).collect();
    (Tail { from, period, rise: Int::ZERO }, rises)
}

/// The tail of any function of terms that do not rise.
fn level(tails: Vec<Tail>) -> Result<Tail> {
    let (tail, rises) = aligned(tails);
    rises.iter().all(Int::is_zero).then_some(tail).ok_or_else(does_not_repeat)
}

impl Tail {
    /// With a period in which the rise is a multiple of `divisor`; and that multiple.
    fn in_multiples(self, divisor: &Int) -> Self {
        let times = gcd(divisor, &Int::ZERO) / gcd(&self.rise, divisor);
        Self { from: self.from, period: self.period * &times, rise: self.rise * times / divisor }
    }
}

impl Tails<'_> {
    fn of(&self, term: &Term) -> Result<Tail> {
        let all =
            |parts: Vec<&Term>| parts.into_iter().map(|it| self.of(it)).collect::<Result<_>>();
        match term {
            Term::Var(Var::Now(at)) => Ok(self.known[*at].clone()),
            Term::Var(_) | Term::Loop(_) => Err(does_not_repeat()),
            Term::Sum(_, parts) => {
                let (tail, rises) = aligned(all(term.children())?);
                let rise = parts.iter().zip(rises).map(|((factor, _), rise)| factor * rise).sum();
                Ok(Tail { rise, ..tail })
            }
            Term::Binary(binary @ (Binary::Div | Binary::Mod), left, right)
                if let Some(divisor) = right.constant().filter(|it| !it.is_zero()) =>
            {
                let tail = self.of(left)?.in_multiples(divisor);
                Ok(if *binary == Binary::Div { tail } else { Tail { rise: Int::ZERO, ..tail } })
            }
            Term::NonNegative(only) | Term::Zero(only) => {
                Ok(Tail { rise: Int::ZERO, ..self.past(only, &Int::ZERO)? })
            }
            Term::If(test, yes, no) if matches!(**no, Term::Fail(_)) => {
                let (tail, mut rises) = aligned(vec![level(vec![self.of(test)?])?, self.of(yes)?]);
                Ok(Tail { rise: rises.remove(1), ..tail })
            }
            _ => level(all(term.children())?),
        }
    }

    /// The tail of the term, from where it has passed the mark for good if it rises or falls.
    fn past(&self, term: &Term, mark: &Int) -> Result<Tail> {
        let Tail { from, period, rise } = self.of(term)?;
        let mut periods = Int::ZERO;
        if !rise.is_zero() {
            for heap in self.heaps(&from, &(&from + &period))? {
                let short = self.value(term, &heap)?.map(|it| (mark - it) * rise.signum());
                let short = short.filter(|it| !is_negative(it));
                periods =
                    short.map_or(Int::ZERO, |it| it / (&rise * rise.signum()) + 1).max(periods);
            }
        }
        Ok(Tail { from: from + periods * &period, period, rise })
    }

    /// The tail of the value of this heap, as [`value`](Self::value) has it.
    fn of_value(&self, heap: &Term) -> Result<Tail> {
        let cycle = self.periodic.cycle;
        let tail = self.past(heap, &cycle.start.into())?;
        if tail.rise.is_zero() {
            return Ok(tail);
        } else if is_negative(&tail.rise) || heap.can_fail() {
            return Err(does_not_repeat());
        }
        let tail = tail.in_multiples(&cycle.length.into());
        Ok(Tail { rise: tail.rise * cycle.step, ..tail })
    }

    fn heaps(&self, from: &Int, to: &Int) -> Result<impl Iterator<Item = Int> + use<>> {
        let steps = approximate(&(to - from)) * self.steps() as f64;
        self.budget.afford("checking the claim over a period", 0.0, steps)?;
        let to = to.clone();
        Ok(std::iter::successors(Some(from.clone()), |it| Some(it + 1))
            .take_while(move |it| *it < to))
    }

    fn steps(&self) -> u64 {
        100 * self.reading.queries.len() as u64 + 10 * self.reading.holds.size() as u64
    }

    /// A query that has no position is answered with 0. The claim has a fault wherever it reads that.
    fn value(&self, term: &Term, heap: &Int) -> Result<Option<Int>> {
        self.budget.spend(self.steps())?;
        let mut values = Slots { now: vec![heap.clone()], ..Slots::default() };
        for query in &self.reading.queries[..self.known.len() - 1] {
            let size = |heap: &Term| heap.evaluate(&mut values).ok().filter(|it| !is_negative(it));
            let heaps: Option<Vec<Int>> = query.heaps.iter().map(size).collect();
            values.now.push(heaps.map_or(Int::ZERO, |heaps| self.periodic.value(&heaps)));
        }
        Ok(term.evaluate(&mut values).ok())
    }
}
