//! Lists the values of one unknown by solving a condition: sets by their items, divisors by
//! factoring, and the places of a number in a list by its index.
//!
//! At each value within the bounds that is not listed, the condition is false and has no fault.

use super::{Aggregate, Binary, Factoring, Interval, List, Loop, Pick, Slots, Term, Var};
use crate::number::{Int, ceil_div};

/// A loop with no more turns is not solved for its counter.
const FEW_TURNS: usize = 24;
/// Steps for each node of a term that is rewritten or bounded, and for each value that is listed.
const NODE_STEPS: u64 = 100;

pub(crate) struct Solving {
    /// A longer list is given up.
    pub most: usize,
    pub steps: u64,
    /// Whether a number was too large to factor.
    pub met_huge: bool,
}

/// The unknown, the bounds on all variables, and conditions that hold wherever it matters.
#[derive(Clone, Copy)]
struct Goal<'a> {
    var: Var,
    bounds: &'a Slots<Interval>,
    known: &'a [&'a Term],
}

impl Term {
    /// Whether solving may do better than intervals, for these unknowns.
    pub(crate) fn is_worth_solving(&self, unknowns: &[Var]) -> bool {
        let is_open = |term: &Term| term.reads(|var| unknowns.contains(&var));
        let is_open_product =
            |term: &Term| matches!(term, Term::Binary(Binary::Mul, ..)) && is_open(term);
        self.contains(&|term| match term {
            Term::Lookup(_) => true,
            Term::Binary(Binary::Mod, _, divisor) => is_open(divisor),
            Term::Zero(sum) => sum.contains(&is_open_product),
            Term::Any(cases) => cases.len() > 4 && matches!(cases[0], Term::Zero(_)),
            _ => false,
        })
    }
}

impl Solving {
    /// Ascending. All variables but the unknowns have been replaced by their values.
    pub fn values(&mut self, term: &Term, var: Var, bounds: &Slots<Interval>) -> Option<Vec<Int>> {
        self.within(term, Goal { var, bounds, known: &[] })
    }

    fn within(&mut self, condition: &Term, goal: Goal) -> Option<Vec<Int>> {
        let mut values = self.satisfying(condition, goal)?;
        values.retain(|value| goal.bounds[goal.var].contains(value));
        values.sort_unstable();
        values.dedup();
        Some(values)
    }

    fn bounds(&mut self, term: &Term, bounds: &Slots<Interval>) -> (Interval, bool) {
        let mut may_fail = false;
        self.steps += NODE_STEPS;
        (bounds.bounds(term, &mut may_fail), may_fail)
    }

    fn satisfying(&mut self, condition: &Term, goal: Goal) -> Option<Vec<Int>> {
        match condition {
            Term::Const(value) => value.is_zero().then(Vec::new),
            Term::Any(cases) => self.union(cases, |it, case| it.satisfying(case, goal)),
            Term::All(parts) => self.fewest(parts, goal),
            Term::Loop(it) if it.aggregate == Aggregate::Any => self.in_some_turn(it, goal),
            Term::Zero(sum) if !(sum.can_fail() && self.bounds(sum, goal.bounds).1) => {
                self.giving(sum, &Int::ZERO, goal)
            }
            _ => None,
        }
    }

    fn union<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Option<Vec<Int>>,
    ) -> Option<Vec<Int>> {
        let mut all = Vec::new();
        for case in cases {
            self.steps += NODE_STEPS;
            all.extend(each(self, case)?);
            if all.len() > self.most {
                return None;
            }
        }
        Some(all)
    }

    /// Any part will do that is reached without a fault.
    fn fewest(&mut self, parts: &[Term], goal: Goal) -> Option<Vec<Int>> {
        let (mut bounds, mut known) = (goal.bounds.clone(), goal.known.to_vec());
        let (most, mut best) = (self.most, None);
        let last_fallible = parts.iter().rposition(Term::can_fail);
        for (at, part) in parts.iter().enumerate() {
            if let Some(own) =
                self.satisfying(part, Goal { bounds: &bounds, known: &known, ..goal })
                && own.len() <= self.most
            {
                self.most = own.len();
                best = Some(own);
            }
            if self.most <= 1 || part.can_fail() && self.bounds(part, &bounds).1 {
                break;
            }
            // A guard may be what shows that a later part has no fault.
            if last_fallible.is_some_and(|last| at < last) && !bounds.assume(part) {
                best = Some(vec![]);
                break;
            }
            known.push(part);
        }
        self.most = most;
        best
    }

    fn in_some_turn(&mut self, it: &Loop, goal: Goal) -> Option<Vec<Int>> {
        let (from, to, counter) = (it.from.constant()?, it.to.constant()?, Var::Local(it.counter));
        let turn = Term::all([it.filter.clone(), it.body.clone()]);
        let count = usize::try_from(ceil_div(&(to - from), &it.step).max(Int::ZERO));
        let count = count.unwrap_or(usize::MAX);
        let mut counters = None;
        if count > FEW_TURNS && it.step.is_one() {
            let mut bounds = goal.bounds.clone();
            *bounds.locals.get_mut(it.counter)? = Interval::between(from.clone(), to - Int::ONE);
            counters = self.within(&turn, Goal { var: counter, bounds: &bounds, ..goal });
        }
        let all = || (0..count).map(|index| from + &it.step * index).collect();
        let counters: Vec<Int> = counters.or_else(|| (count <= self.most).then(all))?;
        let steps = NODE_STEPS * turn.size() as u64;
        self.union(counters, |solving, value| {
            solving.steps += steps;
            solving.satisfying(&turn.replaced(&counter.into(), &Term::Const(value)), goal)
        })
    }

    /// The values of the unknown at which a term, which has no fault, may have this value.
    fn giving(&mut self, term: &Term, value: &Int, goal: Goal) -> Option<Vec<Int>> {
        let exact = |dividend: &Int, divisor: &Int| {
            (dividend % divisor).is_zero().then(|| dividend / divisor)
        };
        let (inner, values): (&Term, Vec<Int>) = match term {
            Term::Var(var) => return (*var == goal.var).then(|| vec![value.clone()]),
            _ if !term.reads(|var| var == goal.var) => return None,
            Term::Sum(constant, parts) => match &parts[..] {
                [(weight, part)] if !weight.is_zero() => {
                    (part, exact(&(value - constant), weight).into_iter().collect())
                }
                _ => return None,
            },
            Term::Binary(Binary::Mod, number, divisor) if value.is_zero() => {
                (divisor, self.divisors(number.constant()?, divisor, goal)?)
            }
            Term::Binary(Binary::Mul, left, right) => {
                let factor = if left.reads(|var| var == goal.var) { left } else { right };
                (factor, self.divisors(value, factor, goal)?)
            }
            Term::Binary(Binary::Div, number, divisor) if !value.is_zero() => {
                let divides = !Term::binary(Binary::Mod, *number.clone(), *divisor.clone());
                let number = number.constant().filter(|_| goal.known.contains(&&divides))?;
                (divisor, exact(number, value).into_iter().collect())
            }
            Term::Lookup(lookup) => {
                let (List::Given(table), Some(index)) = (&lookup.list, lookup.index()) else {
                    return None;
                };
                let (range, length) = (self.bounds(index, goal.bounds).0, table.items().len());
                let inside = Interval::between(Int::ZERO, Int::from(length) - Int::ONE);
                let places = table.places(value);
                if places.len() > self.most
                    || matches!(lookup.pick, Pick::Turn(_)) && range.clone().meet(inside) != range
                {
                    return None;
                }
                let both = places.iter().flat_map(|&at| [at.into(), Int::from(at) - length]);
                (index, both.filter(|at| range.contains(at)).collect())
            }
            _ => return None,
        };
        self.union(values, |it, value| it.giving(inner, &value, goal))
    }

    /// The divisors of a number other than 0, of either sign, that the term may be.
    fn divisors(&mut self, number: &Int, term: &Term, goal: Goal) -> Option<Vec<Int>> {
        let size = u64::try_from(number * number.signum());
        self.met_huge |= size.is_err();
        let size = size.ok().filter(|&size| size > 0)?;
        let is_prime = |known: &&Term| matches!(known, Term::IsPrime(only) if **only == *term);
        let factoring =
            if goal.known.iter().any(is_prime) { Factoring::Factors } else { Factoring::Divisors };
        if factoring.count(size, &mut self.steps) > self.most {
            return None;
        }
        let (list, range) = (factoring.of(size, &mut self.steps), self.bounds(term, goal.bounds).0);
        let signed =
            list.chunk_by(|a, b| a == b).flat_map(|same| [same[0].into(), -Int::from(same[0])]);
        Some(signed.filter(|divisor| range.contains(divisor)).collect())
    }
}
