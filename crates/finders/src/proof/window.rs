//! Examples far from the origin, worked out with automata.

use super::guesser::Examples;
use super::rule_automata::{RuleAutomata, contains_small};
use bouton_kernel::automata::{Automaton, Formula, Value};
use bouton_kernel::logic::{after, before, now};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;

/// Moves the origin to a corner, along the wide coordinates.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a> {
    pub corner: &'a [Int],
    pub wide: &'a [usize],
    pub rules: &'a RuleAutomata,
}

impl Shift<'_> {
    pub fn local(self, point: &[Int]) -> Vec<Int> {
        let mut local = point.to_vec();
        self.wide.iter().for_each(|&index| local[index] -= &self.corner[index]);
        local
    }

    pub fn down(self, set: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.moved(set, -1, budget)
    }

    pub fn up(self, set: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.moved(set, 1, budget)
    }

    fn moved(self, set: &Automaton, sign: i8, budget: &Budget) -> Result<Automaton> {
        self.wide.iter().try_fold(set.clone(), |set, &index| {
            let step = after(index).equals(&before(index).plus(&self.corner[index] * sign));
            let both = set.and(&self.rules.compile(&step, budget)?, budget)?;
            Ok(both.exists(|track| track == now(index), budget)?.renamed(|track| track & !1))
        })
    }
}

/// The outcomes just above a corner, counted from the corner.
pub(super) struct Window<'a> {
    pub shift: Shift<'a>,
    /// The positions that the window may hold.
    pub above: &'a Automaton,
    /// Outside the window, this is taken on trust.
    pub lost: Automaton,
    /// The side of the window so far, and its lost positions.
    pub covered: (u64, Automaton),
}

impl Examples for Window<'_> {
    fn cover(&mut self, reach: u64, budget: &Budget) -> Result<()> {
        let Shift { corner, wide, rules } = self.shift;
        if self.covered.0 == reach {
            return Ok(());
        }
        let inside = |&index: &usize| before(index).below(&Value::Constant(&corner[index] + reach));
        let near = rules.compile(&Formula::all(wide.iter().map(inside)), budget)?;
        let window = self.above.and(&near, budget)?;
        // Each round settles at least one more layer, since every play ends.
        let outside = self.lost.without(&window, budget)?;
        loop {
            let lost = rules.consequence(&self.lost, &window, budget)?.or(&outside, budget)?;
            if lost == self.lost {
                self.covered = (reach, self.shift.down(&lost.and(&window, budget)?, budget)?);
                return Ok(());
            }
            self.lost = lost;
        }
    }

    /// A move may raise a heap out of the window, to where the guess is wrong.
    fn is_steady(&self) -> bool {
        false
    }

    fn is_lost(&mut self, point: &[u64], _: &Budget) -> Result<bool> {
        Ok(contains_small(&self.covered.1, point))
    }
}
