//! An automaton of the lost positions, as it is shown.

use bouton_engines::members::{after_digits, digit_states, edges};
use bouton_engines::plan::Aside;
use bouton_finders::proof::Solution;
use bouton_kernel::automata::{Automaton, Order};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Numeration, Result};

/// The most transitions that are listed.
const MAX_TRANSITIONS: usize = 200_000;

/// One way to read a position, with the automaton that then accepts the lost ones.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(super) automaton: Automaton,
    /// The automaton's states between two digits, ascending. Only they are shown.
    states: Vec<usize>,
    names: Vec<String>,
    digits: Numeration,
    /// How many of the names stand for the sorted heaps.
    #[doc(hidden)]
    pub gaps: usize,
}

/// A step of a [`Reading`]'s automaton.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// The state before.
    pub from: usize,
    /// For each of [`Reading::names`], the digit read, or `*` for either 0 or 1.
    pub digits: String,
    /// The state after.
    pub to: usize,
}

impl Reading {
    /// The solution in each view that is affordable, the plainer ones first. There is at least one.
    pub(super) fn all(
        solution: &Solution,
        heaps: usize,
        aside: Aside,
        budget: &Budget,
    ) -> Result<Vec<Self>> {
        let (digits, mut all) = (solution.numeration(), Vec::new());
        let of_heaps = (solution.automaton(budget)?, 0);
        let of_gaps = aside.attempt(budget, |share| solution.automaton_of_gaps(share))?.flatten();
        for ((set, names), gaps) in [of_heaps].into_iter().chain(of_gaps.map(|it| (it, heaps))) {
            for order in [Order::LowestFirst, Order::HighestFirst] {
                let aside = if all.is_empty() { Aside::PLAIN_READING } else { aside };
                let turned =
                    aside.attempt(&budget.unlogged(), |it| set.clone().in_order(order, it))?;
                all.extend(turned.map(|automaton| {
                    let states = digit_states(&automaton, digits);
                    Self { automaton, states, names: names.clone(), digits, gaps }
                }));
            }
        }
        Ok(all)
    }

    /// The numbers that are read together, a column of digits at a time. Each is an expression,
    /// such as `a`, `4 * (a // 3) + a % 3` or `sorted(heaps)[1] - sorted(heaps)[0]`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The digits that are read.
    pub fn digits(&self) -> Numeration {
        self.digits
    }

    /// Whether the highest column comes first, or else the lowest.
    pub fn is_highest_first(&self) -> bool {
        self.automaton.order() == Order::HighestFirst
    }

    pub(super) fn is_plain(&self) -> bool {
        self.gaps == 0 && !self.is_highest_first()
    }

    /// The number of the automaton's states. It starts in state 0.
    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// The states in which the reading of a lost position ends.
    pub fn lost_states(&self) -> Vec<usize> {
        (0..self.states())
            .filter(|&state| self.automaton.is_accepting(self.states[state]))
            .collect()
    }

    /// The transitions, by the state before. Those after which no position is lost are left out.
    /// Refused, as beyond a limit, if they are very many.
    pub fn transitions(&self) -> Result<Vec<Transition>> {
        if self.digits().width() > 1 {
            return self.columns();
        }
        let leaving = |from| edges(&self.automaton, from).map(move |edge| (from, edge));
        let mut transitions = Vec::new();
        for (count, (from, (read, to))) in (0..self.states()).flat_map(leaving).enumerate() {
            if count == MAX_TRANSITIONS {
                return Err(too_many_transitions());
            }
            let mut digits = vec!['*'; self.names.len()];
            for (track, digit) in read {
                digits[track as usize] = if digit { '1' } else { '0' };
            }
            if !self.automaton.is_dead(to) {
                transitions.push(Transition { from, digits: digits.into_iter().collect(), to });
            }
        }
        Ok(transitions)
    }

    /// The same, with one for each column of digits.
    pub(super) fn columns(&self) -> Result<Vec<Transition>> {
        let (radix, width) =
            (usize::from(self.digits().largest_digit()) + 1, self.names.len().to_u32());
        let count =
            radix.checked_pow(width).filter(|count| *count <= MAX_TRANSITIONS / self.states());
        let mut transitions = Vec::new();
        for (from, &state) in self.states.iter().enumerate() {
            for column in 0..count.ok_or_else(too_many_transitions)? {
                let digit = |place| (column / radix.pow(place) % radix).narrow::<u8>();
                let digits: Vec<u8> = (0..width).rev().map(digit).collect();
                let next = after_digits(&self.automaton, state, &digits, self.digits());
                if !self.automaton.is_dead(next) {
                    let digits = digits.iter().map(u8::to_string).collect();
                    let to = self.states.partition_point(|&other| other < next);
                    transitions.push(Transition { from, digits, to });
                }
            }
        }
        Ok(transitions)
    }
}

fn too_many_transitions() -> Error {
    Error::too_large(format!("the automaton has more than {MAX_TRANSITIONS} transitions"))
}
