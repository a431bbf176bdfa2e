//! Comparing a claim with the outcomes of small positions, the smallest first.
//!
//! It works for any rules and any claim, and can only refute.

use super::guesser::Examples;
use super::outcomes::Outcomes;
use super::rule_automata::fault_error;
use super::verdict::Counterexample;
use bouton_engines::plan::Aside;
use bouton_kernel::{Proposition, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Slots, Term};
use bouton_rules::{Position, Result};

/// Up to this total, a search is done before a table is set up.
const TABLE_FROM: u64 = 16;

pub(super) struct Scan<'a> {
    statement: &'a Proposition,
    starts: Vec<(usize, Term)>,
    /// The steps that it takes to evaluate the conditions once.
    cost: u64,
    /// The heaps to look at next.
    heaps: Vec<u64>,
    /// How many positions agreed: so far, and with a smaller total than `heaps`.
    agreed: (u64, u64),
}

impl<'a> Scan<'a> {
    pub fn new(statement: &'a Proposition) -> Result<Self> {
        let Proposition { scope, claim, .. } = statement;
        let require = scope.game.ground(scope.heaps)?.require.size();
        let cost = 150 + 15 * (require + scope.given.size() + claim.size()) as u64;
        let (starts, heaps) = (scope.starts()?, vec![0; scope.heaps]);
        Ok(Self { statement, starts, cost, heaps, agreed: (0, 0) })
    }

    /// Whether no position is skipped. A free state has infinitely many values, so some are.
    pub fn is_exhaustive(&self) -> bool {
        let Scope { game, free, .. } = &self.statement.scope;
        !free[..game.nim_heap().unwrap_or(game.setup.rules.states.len())].contains(&true)
    }

    /// The total up to which the claim was found right, and the number of those positions.
    pub fn checked(&self) -> Option<(u64, u64)> {
        let total = self.heaps.iter().sum::<u64>().checked_sub(1)?;
        (self.agreed.1 > 0).then_some((total, self.agreed.1))
    }

    /// Goes on for about so many steps.
    pub fn advance(
        &mut self,
        outcomes: &mut Outcomes,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let look = |share: &Budget| loop {
            match self.look_at_heaps(outcomes, share)? {
                Some(position) => return Ok(position),
                None => self.step(budget),
            }
        };
        let Some(wrong) = Aside::small_positions(steps).attempt(&budget.unlogged(), look)? else {
            return Ok(None);
        };
        let lost = wrong.game.nim_heap().is_some() || outcomes.position_is_lost(&wrong, budget)?;
        let wins = |found: &_| outcomes.position_is_lost(&wrong.after(found), budget);
        let winning = wrong.moves_where(usize::from(!lost), budget, wins)?.pop();
        let stuck = wrong.moves_where(1, budget, |_| Ok(true))?.is_empty();
        Counterexample::new(self.statement, wrong, lost, winning, stuck, self.is_exhaustive())
            .map(Some)
    }

    /// To the next heaps with the same total, or else to the first with a larger one.
    fn step(&mut self, budget: &Budget) {
        let last = self.heaps.len() - 1;
        let giver = self.heaps.iter().rposition(|&heap| heap > 0).unwrap_or(0);
        let stones = std::mem::take(&mut self.heaps[giver]);
        if giver == 0 {
            self.heaps[last] = stones + 1;
            self.agreed.1 = self.agreed.0;
            budget.report("checking small positions", stones, None);
        } else {
            self.heaps[giver - 1] += 1;
            self.heaps[last] = stones - 1;
        }
    }

    /// Tries the current heaps with each value of the free states and tokens.
    fn look_at_heaps(
        &mut self,
        outcomes: &mut Outcomes,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Scope { game, heaps, free, .. } = &self.statement.scope;
        let total: u64 = self.heaps.iter().sum();
        if total >= TABLE_FROM && game.nim_heap().is_none() {
            outcomes.cover((total + 1).next_power_of_two(), budget)?;
        }
        let mut most = vec![2 * total + 8; free.len()];
        for token in &game.setup.tokens {
            most[token.mine..=token.theirs].fill(token.uses);
        }
        // Only one size of a Nim heap is worth trying: the value of the rest.
        game.nim_heap().into_iter().for_each(|nim_heap| most[nim_heap] = 0);
        let (mut extras, mut agreed) = (vec![0u64; free.len()], 0);
        loop {
            budget.spend(self.cost)?;
            let now = self.heaps.iter().chain(&extras).copied().map(Int::from).collect();
            if let Some((mut position, claimed)) = self.claimed(now, *heaps, budget)? {
                let is_right = match game.nim_heap() {
                    Some(nim_heap) => {
                        position.extras[nim_heap] = outcomes.value(&position, budget)?;
                        let mut values = Slots { now: position.coordinates(), ..Slots::default() };
                        self.statement.claim.holds(&mut values) == Ok(true)
                    }
                    None => outcomes.position_is_lost(&position, budget)? == claimed,
                };
                if !is_right {
                    return Ok(Some(position));
                }
                agreed += 1;
            }
            let Some(index) = (0..free.len()).rfind(|&i| free[i] && extras[i] < most[i]) else {
                self.agreed.0 += agreed;
                return Ok(None);
            };
            extras[index] += 1;
            extras[index + 1..].fill(0);
        }
    }

    /// The position with its starts filled in, and whether it is claimed lost, if it is in scope.
    fn claimed(
        &self,
        now: Vec<Int>,
        heaps: usize,
        budget: &Budget,
    ) -> Result<Option<(Position, bool)>> {
        let game = &self.statement.scope.game;
        let mut values = Slots { now, ..Slots::default() };
        let mut starts = true;
        for (index, start) in &self.starts {
            match start.evaluate(&mut values) {
                Ok(value) if !is_negative(&value) => values.now[*index] = value,
                _ => starts = false,
            }
        }
        let position = game.at(values.now.clone());
        let mut holds = |term: &Term, source| {
            let result = term.holds_counting(&mut values);
            let (holds, cost) = result.map_err(|fault| fault_error(fault, source, &position))?;
            budget.spend(cost.steps(self.cost) - self.cost).map(|()| holds)
        };
        let legal = holds(&game.ground(heaps)?.require, "`require`");
        match (legal, holds(&self.statement.scope.given, "the given condition")) {
            (Ok(false), _) | (_, Ok(false)) => return Ok(None),
            (legal, given) => legal.and(given)?,
        };
        if !starts {
            game.start(position.heaps.clone())?;
        }
        let claimed = holds(&self.statement.claim, "the claim")?;
        Ok(Some((position, claimed)))
    }
}
