//! Nested loops over the values of some unknowns that make a condition true.
//!
//! Each loop's range and stride come from the condition. The same loops give the moves from a
//! position, and, with the other side unknown, the moves that lead to it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cases::{as_bounds, as_congruence, cases};
use super::code::{Code, Space, floor_div};
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Term, Var};

/// Eliminating an unknown may add at most so many bounds on the outer ones.
const MAX_DERIVED: usize = 36;

pub(super) struct Solutions(Vec<Nest>);

/// Values of the innermost unknown, which all are solutions.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub slot: usize,
    pub from: i64,
    pub to: i64,
    pub step: usize,
}

/// Whether to go on, and if so the steps that the visit took.
pub(super) type Visited = ControlFlow<(), u64>;

struct Nest {
    /// What reads no unknown.
    entry: Code,
    levels: Vec<Level>,
}

struct Level {
    slot: usize,
    range: (i64, i64),
    /// Each says `weight * unknown + code >= 0`.
    bounds: Vec<(i64, Code)>,
    /// A value of the unknown, and a modulus.
    congruence: Option<(Code, Code)>,
    test: Option<Code>,
    cost: u64,
}

impl Solutions {
    /// The last unknown goes innermost, unless an equation gives it sooner.
    pub fn new(condition: &Term, unknowns: &[Var], space: &Space) -> Option<Self> {
        let unknowns = if unknowns.is_empty() { &[space.spare()] } else { unknowns };
        let nests = cases(condition, unknowns).into_iter();
        nests.map(|case| Nest::new(case, unknowns, space)).collect::<Option<_>>().map(Self)
    }

    /// Visits the solutions in runs, some perhaps twice. Returns whether `visit` broke off.
    #[inline]
    pub fn runs(
        &self,
        registers: &mut [i64],
        meter: &mut Meter,
        mut visit: impl FnMut(&mut [i64], Run) -> Visited,
    ) -> Result<bool> {
        for nest in &self.0 {
            meter.spend(nest.entry.cost + 2)?;
            if nest.entry.holds(registers) && descend(&nest.levels, registers, meter, &mut visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Like `runs`, but one solution at a time, in the registers.
    #[inline]
    pub fn each(
        &self,
        registers: &mut [i64],
        meter: &mut Meter,
        mut visit: impl FnMut(&mut [i64]) -> Visited,
    ) -> Result<bool> {
        self.runs(registers, meter, |registers, run| run.each(registers, &mut visit))
    }
}

impl Run {
    #[inline]
    pub fn each(
        self,
        registers: &mut [i64],
        mut visit: impl FnMut(&mut [i64]) -> Visited,
    ) -> Visited {
        let (mut value, mut steps) = (self.from, 0);
        while value <= self.to {
            registers[self.slot] = value;
            steps += visit(registers)?;
            value += self.step as i64;
        }
        Continue(steps)
    }
}

fn descend(
    levels: &[Level],
    registers: &mut [i64],
    meter: &mut Meter,
    visit: &mut impl FnMut(&mut [i64], Run) -> Visited,
) -> Result<bool> {
    let (level, inner) = (&levels[0], &levels[1..]);
    meter.spend(level.cost)?;
    let run = level.run(registers);
    let mut report = |registers: &mut [i64], meter: &mut Meter, run| match visit(registers, run) {
        Continue(steps) => meter.spend(steps).map(|()| false),
        Break(()) => Ok(true),
    };
    if run.from > run.to {
        return Ok(false);
    }
    if inner.is_empty() {
        let Some(test) = &level.test else { return report(registers, meter, run) };
        for value in (run.from..=run.to).step_by(run.step) {
            registers[run.slot] = value;
            meter.spend(test.cost)?;
            if test.holds(registers)
                && report(registers, meter, Run { from: value, to: value, ..run })?
            {
                return Ok(true);
            }
        }
        return Ok(false);
    }
    for value in (run.from..=run.to).step_by(run.step) {
        registers[run.slot] = value;
        meter.spend(level.test.as_ref().map_or(1, |test| test.cost))?;
        if level.test.as_ref().is_none_or(|test| test.holds(registers))
            && descend(inner, registers, meter, visit)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Nest {
    fn new(mut conjuncts: Vec<Term>, unknowns: &[Var], space: &Space) -> Option<Self> {
        let naturals = conjuncts.iter().filter_map(|conjunct| match conjunct {
            Term::IsSquare(only) | Term::IsPrime(only) => Some(only.clone().at_least(Term::FALSE)),
            _ => None,
        });
        conjuncts.extend(naturals.collect::<Vec<_>>());
        let mut levels = Vec::new();
        for var in loop_order(&conjuncts, unknowns).into_iter().rev() {
            let own;
            (own, conjuncts) = conjuncts.into_iter().partition(|c| c.reads(|other| other == var));
            let (level, derived) = Level::new(var, own, space)?;
            levels.insert(0, level);
            for bound in derived {
                let is_outer = bound.reads(|other| unknowns.contains(&other));
                if (is_outer || bound == Term::FALSE) && !conjuncts.contains(&bound) {
                    conjuncts.push(bound);
                }
            }
        }
        Some(Self { entry: space.compile(&Term::all(conjuncts))?, levels })
    }
}

/// Outermost first: an unknown that an equation gives, else one that no equation could give.
fn loop_order(conjuncts: &[Term], unknowns: &[Var]) -> Vec<Var> {
    let (mut open, mut order) = (unknowns.to_vec(), Vec::new());
    while !open.is_empty() {
        let equations = |var: Var| {
            conjuncts
                .iter()
                .filter(move |c| matches!(c, Term::Zero(_)) && as_bounds(c, var).is_some())
        };
        let alone = |c: &Term, var: Var| !c.reads(|other| other != var && open.contains(&other));
        let given = open.iter().position(|&var| equations(var).any(|c| alone(c, var)));
        let argument = |&var: &Var| {
            let read_by = |c: &Term| matches!(c, Term::Zero(_)) && c.reads(|other| other == var);
            equations(var).next().is_none() && conjuncts.iter().any(read_by)
        };
        order.push(open.remove(given.or_else(|| open.iter().position(argument)).unwrap_or(0)));
    }
    order
}

impl Level {
    /// The loop for `var` under these conditions, and what they imply about the other variables.
    fn new(var: Var, conjuncts: Vec<Term>, space: &Space) -> Option<(Self, Vec<Term>)> {
        let (mut bounds, mut congruence, mut tests) = (Vec::new(), None, Vec::new());
        for conjunct in conjuncts {
            if let Some(found) = as_bounds(&conjunct, var) {
                bounds.extend(found);
            } else if let Some((value, modulus)) =
                as_congruence(&conjunct, var).filter(|_| congruence.is_none())
            {
                congruence = Some((space.compile(&value)?, space.compile(&modulus)?));
            } else {
                tests.push(conjunct);
            }
        }
        let range = space.range(var);
        let derived = eliminate(&bounds, range);
        let compile = |(weight, rest): &(Int, Term)| {
            Some((i64::from(i32::try_from(weight).ok()?), space.compile(rest)?))
        };
        let bounds: Vec<_> = bounds.iter().map(compile).collect::<Option<_>>()?;
        let test = if tests.is_empty() { None } else { Some(space.compile(&Term::all(tests))?) };
        let cost = 4 + bounds.iter().map(|(_, code)| code.cost).sum::<u64>();
        Some((Self { slot: space.slot(var), range, bounds, congruence, test, cost }, derived))
    }

    #[inline(always)]
    fn run(&self, registers: &mut [i64]) -> Run {
        let ((mut from, mut to), mut step) = (self.range, 1);
        for (weight, rest) in &self.bounds {
            let bound = floor_div(rest.value(registers), weight.abs());
            if *weight > 0 {
                from = from.max(-bound);
            } else {
                to = to.min(bound);
            }
        }
        if let Some((value, modulus)) = &self.congruence {
            step = modulus.value(registers).abs().max(1);
            from += (value.value(registers) - from).rem_euclid(step);
        }
        Run { slot: self.slot, from, to, step: saturated_size(step) }
    }
}

/// One round of Fourier–Motzkin elimination: no lower bound may exceed an upper one.
fn eliminate(bounds: &[(Int, Term)], (low, high): (i64, i64)) -> Vec<Term> {
    let range = [(Int::ONE, Term::number(-low)), (Int::NEG_ONE, Term::number(high))];
    let (uppers, lowers): (Vec<_>, Vec<_>) =
        bounds.iter().chain(&range).partition(|(weight, _)| is_negative(weight));
    let pairs = lowers.iter().flat_map(|lower| uppers.iter().map(move |upper| (lower, upper)));
    let combined = pairs.map(|((up, lower), (down, upper))| {
        Term::weighted_sum([(-down, lower.clone()), (up.clone(), upper.clone())])
    });
    combined.take(MAX_DERIVED).map(|sum| sum.at_least(Term::FALSE)).collect()
}
