//! Shared decision diagrams, and the limits on building them.

use super::numbering::Numbering;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Result};

/// Which number a digit belongs to. Diagrams test tracks in ascending order.
pub type Track = u32;

/// The most states that one construction may reach.
pub(super) const MAX_STATES: usize = 2_000_000;

/// The most diagram nodes that one construction may visit.
const MAX_VISITS: u64 = 40_000_000;

/// A visit adds a node and a cache entry, each in a hash table.
const BYTES_PER_VISIT: u64 = 64;
pub(super) const STEPS_PER_VISIT: u64 = 70;

/// A node or a leaf. A leaf holds a state, or the number of whatever stands for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(u32);

const LEAF: u32 = 1 << 31;

impl Link {
    pub fn leaf(value: usize) -> Self {
        Self(LEAF | value.to_u32())
    }

    pub fn node(index: usize) -> Self {
        Self(index.to_u32())
    }

    /// The index of the node, or the value of the leaf.
    pub fn index(self) -> Result<usize, usize> {
        if self.0 & LEAF == 0 { Ok(self.0 as usize) } else { Err((self.0 ^ LEAF) as usize) }
    }

    /// The node, or the value of the leaf.
    pub fn follow(self, nodes: &[Node]) -> Result<Node, usize> {
        self.index().map(|index| nodes[index])
    }

    /// The node; a leaf counts as one that comes after every track and ignores its digit.
    pub fn open(self, nodes: &[Node]) -> Node {
        self.follow(nodes).unwrap_or(Node { track: Track::MAX, low: self, high: self })
    }

    /// Where the digits 0 and 1 on `track` lead, given `node`, the opened link.
    pub fn branches(self, node: Node, track: Track) -> (Self, Self) {
        if node.track == track { (node.low, node.high) } else { (self, self) }
    }
}

/// A decision by the digit on one track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub track: Track,
    pub low: Link,
    pub high: Link,
}

/// A diagram under construction, in which equal functions have equal links.
pub(super) type Diagram = Numbering<Node>;

impl Diagram {
    pub fn node(&mut self, track: Track, low: Link, high: Link) -> Link {
        if low == high { low } else { Link(self.number(Node { track, low, high }).to_u32()) }
    }

    /// The function with these results: one for each column, whose bit `i` is on `tracks[i]`.
    pub fn table(&mut self, tracks: &[Track], mut links: Vec<Link>) -> Link {
        for &track in tracks.iter().rev() {
            let (low, high) = links.split_at(links.len() / 2);
            links = low.iter().zip(high).map(|(&a, &b)| self.node(track, a, b)).collect();
        }
        links[0]
    }

    /// Skips the look-up, for a node that is known to be new or that will be minimised anyway.
    /// Not to be mixed with [`node`](Self::node).
    pub fn append(&mut self, track: Track, low: Link, high: Link) -> Link {
        if low == high {
            return low;
        }
        self.items.push(Node { track, low, high });
        Link(self.items.len().to_u32() - 1)
    }
}

/// Holds one construction to the size limits and to the budget.
pub(super) struct Meter<'a> {
    pub budget: &'a Budget,
    pub visits: u64,
    unpaid: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, visits: 0, unpaid: 0 }
    }

    pub fn visit(&mut self, count: usize) -> Result<()> {
        self.unpaid += count as u64;
        if self.unpaid < 4096 { Ok(()) } else { self.settle() }
    }

    pub fn settle(&mut self) -> Result<()> {
        let unpaid = std::mem::take(&mut self.unpaid);
        self.visits += unpaid;
        // Tables that have left the processor's caches are several times slower.
        let slowdown = 1 + u64::from(self.visits > 1 << 18) + 4 * u64::from(self.visits > 1 << 21);
        self.budget.spend(unpaid * STEPS_PER_VISIT * slowdown + 500)?;
        if self.visits > MAX_VISITS {
            return Err(Error::too_large(format!("an automaton outgrew {MAX_VISITS} decisions")));
        }
        self.budget.hold("an automaton", self.visits * BYTES_PER_VISIT)
    }
}

pub(super) fn check_states(states: usize) -> Result<()> {
    if states > MAX_STATES {
        return Err(Error::too_large(format!("an automaton outgrew {MAX_STATES} states")));
    }
    Ok(())
}
