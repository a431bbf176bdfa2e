//! Finite automata over the binary digits of several numbers.
//!
//! Each number is written on its own *track*, and an automaton reads one column of digits at a
//! time, in its [`Order`]. Columns of zeros above the numbers never change its answer, so it stands
//! for a set of tuples of natural numbers. The transitions of all states share one decision
//! diagram, so a track that does not matter costs nothing.
//!
//! For digits other than binary, a track holds its number's code in a [`Numeration`], and only
//! [`Compiler::reading`] and the methods in `digits` know the difference.
//!
//! [`Numeration`]: bouton_rules::Numeration

mod compile;
mod diagram;
mod digits;
mod digitwise;
mod formula;
mod minimise;
mod names;
mod numbering;
mod product;
mod project;
mod simulation;
mod stream;
mod subsets;
mod substitute;
mod sums;
#[cfg(test)]
mod tests;

use dashu_int::ops::BitTest;

pub use compile::{Compiler, distributed};
pub use diagram::{Link, Node, Track};
pub use digitwise::Digitwise;
pub use formula::{Bitwise, Formula, Value, xor_mod_by};
pub use names::{Definition, Named};

use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use diagram::Diagram;

/// Which end of the numbers an automaton reads first. It changes the size, but not the set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Order {
    #[default]
    LowestFirst,
    /// A comparison is then settled at the first difference, so many of them stay cheap.
    HighestFirst,
}

impl Order {
    /// The place that is read at this step, of so many.
    pub fn place(self, step: usize, length: usize) -> usize {
        if self == Self::LowestFirst { step } else { length - 1 - step }
    }
}

/// A minimal deterministic automaton. States are numbered in a fixed order from the start, 0,
/// so two automata of one order are equal exactly when their sets are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Automaton {
    /// Children come before their parents.
    nodes: Vec<Node>,
    /// Where each state's transitions begin.
    roots: Vec<Link>,
    accepting: Vec<bool>,
    /// A constant counts as reading the lowest digit first.
    order: Order,
}

impl Automaton {
    /// Everything or nothing.
    pub fn constant(accepts: bool) -> Self {
        Self::lowest_first(Vec::new(), vec![Link::leaf(0)], vec![accepts])
    }

    fn lowest_first(nodes: Vec<Node>, roots: Vec<Link>, accepting: Vec<bool>) -> Self {
        Self { nodes, roots, accepting, order: Order::LowestFirst }
    }

    /// From a row for each state, the start first: whether it accepts, and where each column leads.
    /// Bit `i` of a column is on `tracks[i]`, and the tracks ascend.
    pub fn from_table(
        order: Order,
        tracks: &[Track],
        rows: &[(bool, Vec<usize>)],
        budget: &Budget,
    ) -> Result<Self> {
        let (mut diagram, mut roots) = (Diagram::default(), Vec::new());
        for (_, targets) in rows {
            budget.spend(40 * targets.len() as u64)?;
            roots.push(diagram.table(tracks, targets.iter().copied().map(Link::leaf).collect()));
        }
        let accepting = rows.iter().map(|row| row.0).collect();
        Self { nodes: diagram.items, roots, accepting, order }.minimised(budget)
    }

    /// Whether it stands for a set of numbers: its decisions test the tracks in ascending order,
    /// and zeros above the numbers never change its answer.
    fn is_well_formed(&self) -> bool {
        let ascends = |node: &Node| {
            [node.low, node.high].iter().all(|link| node.track < link.open(&self.nodes).track)
        };
        let on_zeros = |state| self.next(state, |_| false);
        let keeps = |state| self.accepting[state] == self.accepting[on_zeros(state)];
        self.nodes.iter().all(ascends)
            && match self.order {
                Order::LowestFirst => (0..self.states()).all(keeps),
                Order::HighestFirst => on_zeros(0) == 0,
            }
    }

    pub fn order(&self) -> Order {
        self.order
    }

    pub fn states(&self) -> usize {
        self.roots.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&self.nodes[..]) + 5 * self.states()) as u64
    }

    pub fn is_accepting(&self, state: usize) -> bool {
        self.accepting[state]
    }

    pub fn is_empty(&self) -> bool {
        self.accepting == [false]
    }

    /// Whether no column leads out of `state`.
    pub fn is_sink(&self, state: usize) -> bool {
        self.roots[state] == Link::leaf(state)
    }

    /// Whether nothing is accepted from `state` on.
    pub fn is_dead(&self, state: usize) -> bool {
        self.is_sink(state) && !self.accepting[state]
    }

    pub fn complement(&self) -> Self {
        Self { accepting: self.accepting.iter().map(|accepts| !accepts).collect(), ..self.clone() }
    }

    /// The same set on other tracks. `rename` must keep the order of the tracks in use.
    pub fn renamed(&self, rename: impl Fn(Track) -> Track) -> Self {
        let nodes = self.nodes.iter().map(|&node| Node { track: rename(node.track), ..node });
        Self { nodes: nodes.collect(), ..self.clone() }
    }

    /// The state after reading one column.
    pub fn next(&self, state: usize, digit: impl Fn(Track) -> bool) -> usize {
        let mut link = self.roots[state];
        loop {
            match link.follow(&self.nodes) {
                Err(state) => return state,
                Ok(node) => link = if digit(node.track) { node.high } else { node.low },
            }
        }
    }

    /// Whether the numbers belong to the set. None has more than `length` digits.
    pub fn accepts<'a>(&self, length: usize, number: impl Fn(Track) -> &'a Int) -> bool {
        let read = |state, place| self.next(state, |track| number(track).bit(place));
        self.accepting[(0..length).map(|step| self.order.place(step, length)).fold(0, read)]
    }

    /// [`accepts`](Self::accepts) for machine words.
    pub fn accepts_small(&self, length: u32, number: impl Fn(Track) -> u64) -> bool {
        self.accepting[self.state_after(length, number)]
    }

    /// The state after the lowest `length` digits.
    pub fn state_after(&self, length: u32, number: impl Fn(Track) -> u64) -> usize {
        let read = |state, place| self.next(state, |track| number(track) >> place & 1 == 1);
        match self.order {
            Order::LowestFirst => (0..length).fold(0, read),
            Order::HighestFirst => (0..length).rev().fold(0, read),
        }
    }

    /// The decision diagram of all transitions, children first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Where the transitions of a state begin.
    pub fn root(&self, state: usize) -> Link {
        self.roots[state]
    }
}
