//! The small positions of a scope, in order of their total.

use std::ops::ControlFlow::{self, Break, Continue};

use super::rule_automata::fault_error;
use bouton_kernel::Scope;
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Slots, Term, Var};
use bouton_rules::{Position, Result};

/// With more heaps, the conditions have too many parts to sort out.
const MAX_TESTED_HEAPS: usize = 64;

pub(super) struct Positions {
    scope: Scope,
    starts: Vec<(usize, Term)>,
    /// For each heap, what every position satisfies of it and the earlier ones.
    tests: Vec<Vec<Term>>,
    /// The steps that it takes to evaluate the conditions and the claim once.
    pub cost: u64,
    /// Skips those whose heaps do not ascend.
    pub only_ascending: bool,
}

type Visit<'a, T> = &'a mut dyn FnMut(Position) -> Result<ControlFlow<T>>;

impl Positions {
    /// For a claim of about this size.
    pub fn new(scope: &Scope, size: usize) -> Result<Self> {
        let Scope { game, heaps, given, .. } = scope;
        let (require, mut tests) = (&game.ground(*heaps)?.require, vec![Vec::new(); *heaps]);
        let conditions = [require, given].into_iter().filter(|_| *heaps <= MAX_TESTED_HEAPS);
        for part in conditions.flat_map(Term::parts) {
            let is_last = |&heap: &usize| !part.reads(|var| var > Var::Now(heap));
            if let Some(last) = (0..*heaps).find(is_last).filter(|_| !part.can_fail()) {
                tests[last].push(part);
            }
        }
        let cost = 150 + 15 * (require.size() + given.size() + size) as u64;
        let (starts, scope) = (scope.starts()?, scope.clone());
        Ok(Self { scope, starts, tests, cost, only_ascending: false })
    }

    /// Whether none is skipped. A free state has infinitely many values, so some are.
    pub fn is_exhaustive(&self) -> bool {
        let Scope { game, free, .. } = &self.scope;
        let states = game.nim_heap().unwrap_or(game.setup.rules.states.len());
        !self.only_ascending && !free[..states].contains(&true)
    }

    /// Visits those whose heaps have this total, in lexicographic order.
    pub fn with_total<T>(
        &self,
        total: u64,
        budget: &Budget,
        visit: Visit<T>,
    ) -> Result<ControlFlow<T>> {
        let Scope { game, heaps, free, .. } = &self.scope;
        let mut most = vec![2 * total + 8; free.len()];
        game.setup.tokens.iter().for_each(|it| most[it.mine..=it.theirs].fill(it.uses));
        // Only one size of a Nim heap is worth trying: the value of the rest.
        game.nim_heap().into_iter().for_each(|nim_heap| most[nim_heap] = 0);
        let mut values = Slots { now: vec![Int::ZERO; heaps + free.len()], ..Slots::default() };
        // For each coordinate so far: the values still to try, and the stones left before it.
        let mut open = vec![(if *heaps == 1 { total } else { 0 }..=total, total)];
        while let Some(index) = open.len().checked_sub(1) {
            let Some(number) = open[index].0.next() else {
                open.pop();
                continue;
            };
            let tests = self.tests.get(index).map_or(&[][..], |it| it);
            budget.spend(40 + 40 * tests.len() as u64)?;
            values.now[index] = number.into();
            if tests.iter().any(|test| test.holds(&mut values) == Ok(false)) {
                continue;
            }
            let left = if index < *heaps { open[index].1 - number } else { 0 };
            let later = heaps.saturating_sub(index + 1) as u64;
            match (index + 1).checked_sub(*heaps) {
                None if later == 1 && self.only_ascending && left < number => {}
                None if later == 1 => open.push((left..=left, left)),
                None if self.only_ascending => open.push((number..=left / later, left)),
                None => open.push((0..=left, left)),
                Some(extra) if extra < free.len() => {
                    open.push((0..=most[extra] * u64::from(free[extra]), 0))
                }
                Some(_) => {
                    budget.spend(self.cost)?;
                    let found =
                        self.completed(values.now.clone(), budget)?.map(&mut *visit).transpose()?;
                    if let Some(Break(found)) = found {
                        return Ok(Break(found));
                    }
                }
            }
        }
        Ok(Continue(()))
    }

    /// The position with its starts filled in, if it is in the scope.
    pub fn completed(&self, now: Vec<Int>, budget: &Budget) -> Result<Option<Position>> {
        let Scope { game, heaps, given, .. } = &self.scope;
        let (mut values, mut has_starts) = (Slots { now, ..Slots::default() }, true);
        for (index, start) in &self.starts {
            match start.evaluate(&mut values) {
                Ok(value) if !is_negative(&value) => values.now[*index] = value,
                _ => has_starts = false,
            }
        }
        let (position, ground) = (game.at(values.now), game.ground(*heaps)?);
        let holds = |term, source| holds(term, source, &position, self.cost, budget);
        match (holds(&ground.require, "`require`"), holds(given, "the given condition")) {
            (Ok(false), _) | (_, Ok(false)) => return Ok(None),
            (legal, given) => legal.and(given)?,
        };
        if !has_starts {
            game.start(position.heaps.clone())?;
        }
        Ok(Some(position))
    }
}

/// One pass over the conditions, which takes `pass` steps, is paid for already.
pub(super) fn holds(
    term: &Term,
    source: &str,
    at: &Position,
    pass: u64,
    budget: &Budget,
) -> Result<bool> {
    let result = term.holds_counting(&mut Slots { now: at.coordinates(), ..Slots::default() });
    let (holds, cost) = result.map_err(|fault| fault_error(fault, source, at))?;
    budget.spend(cost.steps(pass) - pass).map(|()| holds)
}

/// Why these heaps are no position of their game, if they are none.
pub(super) fn illegality(position: &Position) -> Result<Option<String>> {
    if position.heaps.iter().any(is_negative) {
        return Ok(Some("a heap is negative".into()));
    }
    Ok(position.broken_requirement()?.map(|require| position.objection(require)))
}
