//! Nested loops over the values of some unknowns that make a condition true.
//!
//! Each loop's range and stride come from the condition. The same loops give the moves from a
//! position, and, with the other side unknown, the moves that lead to it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::candidates::Candidates;
use super::cases::{as_bounds, as_congruence, cases, solved_for};
use super::code::{Code, Space, floor_div};
use crate::bits;
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::narrow::{Narrow, saturated_size};
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Term, Var};

const MAX_CASES: usize = 64;
/// Eliminating an unknown may add at most so many bounds on the outer ones.
const MAX_DERIVED: usize = 36;

pub(crate) struct Solutions(Vec<Nest>);

/// Values of the innermost unknown, which all are solutions.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub slot: usize,
    pub from: i64,
    pub to: i64,
    pub step: usize,
}

/// Whether to go on, and if so the steps that the visit took.
pub(crate) type Visited = ControlFlow<(), u64>;

/// About so many solutions are visited between two payments.
const PIECE: i64 = 4096;

struct Nest {
    /// What comes before any loop.
    entry: Actions,
    levels: Vec<Level>,
    /// The register of the innermost unknown.
    last: usize,
}

/// The loop for an unknown that no equation gives.
struct Level {
    slot: usize,
    range: (i64, i64),
    /// Each says `weight * unknown + code >= 0`.
    bounds: Vec<(i64, Code)>,
    /// A value of the unknown, and a modulus.
    congruence: Option<(Code, Code)>,
    candidates: Option<Candidates>,
    /// The tests that all candidates pass.
    settled: Actions,
    /// For each value.
    then: Actions,
    cost: u64,
}

/// Tests, and the unknowns that equations give, in order.
#[derive(Default)]
struct Actions {
    list: Vec<Action>,
    cost: u64,
}

/// A value that has to lie in a range, and the register that keeps it.
struct Action {
    value: Code,
    range: (i64, i64),
    slot: usize,
}

impl Solutions {
    /// The last unknown goes innermost, unless an equation gives it sooner.
    pub fn new(condition: &Term, unknowns: &[Var], space: &Space) -> Option<Self> {
        Self::in_cases(condition, unknowns, space, MAX_CASES)
    }

    /// The same in at most so many cases. Few are the quicker where the first solution will do.
    pub fn in_cases(
        condition: &Term,
        unknowns: &[Var],
        space: &Space,
        most: usize,
    ) -> Option<Self> {
        let unknowns = if unknowns.is_empty() { &[space.spare()] } else { unknowns };
        let nests = cases(condition, unknowns, most).into_iter();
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
            meter.spend(nest.entry.cost + 2 + Space::owed(registers))?;
            if nest.entry.pass(registers) && nest.go_on(0, registers, meter, &mut visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn exist(&self, registers: &mut [i64], meter: &mut Meter) -> Result<bool> {
        self.runs(registers, meter, |_, _| Break(()))
    }

    /// Sets the bit of each value of the one unknown, whose range the row has to cover.
    pub fn paint(&self, row: &mut [u64], registers: &mut [i64], meter: &mut Meter) -> Result<()> {
        self.runs(registers, meter, |_, run| Continue(run.paint(row))).map(drop)
    }

    /// Like `runs`, but one solution at a time, in the registers.
    #[inline]
    pub fn each(
        &self,
        registers: &mut [i64],
        meter: &mut Meter,
        mut visit: impl FnMut(&mut [i64]) -> Visited,
    ) -> Result<bool> {
        let (budget, mut paid) = (meter.budget, Ok(()));
        let is_over = self.runs(
            registers,
            meter,
            // A long run is paid for piece by piece, so that a limit can stop it.
            #[inline(always)]
            |registers, mut run| loop {
                let to = run.to.min(run.from.saturating_add(PIECE.saturating_mul(run.step as i64)));
                let steps = Run { to, ..run }.each(registers, &mut visit)?;
                if to == run.to {
                    return Continue(steps);
                }
                run.from = to + run.step as i64;
                paid = budget.spend(steps);
                if paid.is_err() {
                    return Break(());
                }
            },
        );
        paid.and(is_over)
    }
}

impl Run {
    /// Sets the bit of each value, and gives the steps that this took.
    #[inline]
    pub fn paint(self, row: &mut [u64]) -> u64 {
        bits::fill(row, saturated_size(self.from), self.to.to_usize(), self.step)
    }

    #[inline(always)]
    pub fn each(
        self,
        registers: &mut [i64],
        visit: &mut impl FnMut(&mut [i64]) -> Visited,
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

impl Actions {
    #[inline(always)]
    fn pass(&self, registers: &mut [i64]) -> bool {
        self.list.iter().all(|Action { value, range, slot }| {
            let value = value.value(registers);
            registers[*slot] = value;
            range.0 <= value && value <= range.1
        })
    }

    fn put_first(&mut self, action: Action) {
        self.cost = self.cost.saturating_add(action.value.cost).min(1 << 50);
        self.list.insert(0, action);
    }

    fn test_first(&mut self, tests: &[Term], space: &Space) -> Option<()> {
        for test in tests.iter().rev() {
            let (value, range) = match test {
                Term::NonNegative(operand) => (&**operand, (0, i64::MAX)),
                Term::Zero(operand) => (&**operand, (0, 0)),
                _ => (test, (1, 1)),
            };
            let slot = space.slot(space.spare());
            self.put_first(Action { value: space.compile(value)?, range, slot });
        }
        Some(())
    }
}

#[inline(always)]
fn pay(visited: Visited, meter: &mut Meter) -> Result<bool> {
    match visited {
        Continue(steps) => meter.spend(steps).map(|()| false),
        Break(()) => Ok(true),
    }
}

impl Nest {
    fn new(mut conjuncts: Vec<Term>, unknowns: &[Var], space: &Space) -> Option<Self> {
        let naturals = conjuncts.iter().filter_map(|conjunct| match conjunct {
            Term::IsSquare(only) | Term::IsPrime(only) => Some(only.clone().at_least(Term::FALSE)),
            _ => None,
        });
        conjuncts.extend(naturals.collect::<Vec<_>>());
        let order = loop_order(&conjuncts, unknowns);
        let (mut levels, mut then) = (Vec::new(), Actions::default());
        let is_open = |term: &Term| term.reads(|var| unknowns.contains(&var));
        for &var in order.iter().rev() {
            let mut own: Vec<Term>;
            (own, conjuncts) = conjuncts.into_iter().partition(|c| c.reads(|other| other == var));
            let bounds: Vec<_> = own.iter().filter_map(|it| as_bounds(it, var)).flatten().collect();
            let (range, slot) = (space.range(var), space.slot(var));
            let given =
                own.iter().enumerate().find_map(|(at, it)| Some((at, solved_for(it, var)?)));
            if let Some((at, value)) = &given {
                own.remove(*at);
                then.test_first(&own, space)?;
                then.put_first(Action { value: space.compile(value)?, range, slot });
            } else {
                levels.insert(0, Level::new(var, own, std::mem::take(&mut then), space)?);
            }
            for bound in eliminate(&bounds, range) {
                // A test that can spare no inner loop would only be made twice.
                let is_bound = || unknowns.iter().any(|&var| as_bounds(&bound, var).is_some());
                let helps = is_open(&bound) && (given.is_none() || is_bound());
                if (helps || bound == Term::FALSE) && !conjuncts.contains(&bound) {
                    conjuncts.push(bound);
                }
            }
        }
        then.test_first(&conjuncts, space)?;
        Some(Self { entry: then, levels, last: space.slot(*order.last()?) })
    }

    /// With the loops from `depth` on, if there are any. Returns whether `visit` broke off.
    #[inline(always)]
    fn go_on(
        &self,
        depth: usize,
        registers: &mut [i64],
        meter: &mut Meter,
        visit: &mut impl FnMut(&mut [i64], Run) -> Visited,
    ) -> Result<bool> {
        if depth < self.levels.len() {
            return self.descend(depth, registers, meter, visit);
        }
        let value = registers[self.last];
        pay(visit(registers, Run { slot: self.last, from: value, to: value, step: 1 }), meter)
    }

    fn descend(
        &self,
        depth: usize,
        registers: &mut [i64],
        meter: &mut Meter,
        visit: &mut impl FnMut(&mut [i64], Run) -> Visited,
    ) -> Result<bool> {
        let level = &self.levels[depth];
        meter.spend(level.cost)?;
        let run = level.run(registers);
        if run.from > run.to {
            return Ok(false);
        }
        if level.slot == self.last && level.then.list.is_empty() && level.candidates.is_none() {
            return pay(visit(registers, run), meter);
        }
        let mut few = match &level.candidates {
            Some(candidates) => candidates.among(run, registers, meter)?,
            None => None,
        };
        let steps = level.then.cost + if few.is_some() { 3 } else { level.settled.cost + 1 };
        let mut value = run.from - run.step as i64;
        loop {
            value = match &mut few {
                Some(few) => few.next().unwrap_or(i64::MAX),
                None => value + run.step as i64,
            };
            if value > run.to {
                return Ok(false);
            }
            registers[run.slot] = value;
            meter.spend(steps + Space::owed(registers))?;
            let passes =
                (few.is_some() || level.settled.pass(registers)) && level.then.pass(registers);
            if passes && self.go_on(depth + 1, registers, meter, visit)? {
                return Ok(true);
            }
        }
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
    /// The loop for `var` under these conditions. `then` follows its own tests.
    fn new(var: Var, conjuncts: Vec<Term>, mut then: Actions, space: &Space) -> Option<Self> {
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
        let compile = |(weight, rest): &(Int, Term)| {
            Some((i64::from(i32::try_from(weight).ok()?), space.compile(rest)?))
        };
        let bounds: Vec<_> = bounds.iter().map(compile).collect::<Option<_>>()?;
        let (candidates, solved) = Candidates::of(&tests, var, space).unzip();
        let (solved, mut settled) = (solved.unwrap_or_default(), Actions::default());
        tests.retain(|test| !solved.contains(test));
        settled.test_first(&solved, space)?;
        then.test_first(&tests, space)?;
        let cost = 4 + bounds.iter().map(|(_, code)| code.cost).sum::<u64>();
        let (slot, range) = (space.slot(var), space.range(var));
        Some(Self { slot, range, bounds, congruence, candidates, settled, then, cost })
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
