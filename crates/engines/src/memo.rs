//! The one search with a memory: a node's value is the least that none of its options has.
//!
//! A node may be a position or a single heap, and a [`Tree`] says what its options are. The line
//! of play is kept in a list, since it can be far deeper than the call stack.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use rustc_hash::FxHasher;

use crate::bits;
use bouton_rules::budget::{Meter, map_bytes};
use bouton_rules::narrow::Narrow;
use bouton_rules::{Error, Result};

/// In place of a value: the node is on the line of play being followed.
const OPEN: u32 = u32::MAX;
/// In place of a value that was not needed, and is not 0.
const WON: u32 = u32::MAX - 1;

pub(crate) trait Tree {
    type Node: Clone + Eq + Hash;
    /// The options of one node whose values are not noted yet.
    type Options;
    /// Reads like "the search".
    const JOB: &'static str;

    fn options(
        &mut self,
        node: &Self::Node,
        seen: &mut Seen<Self::Node>,
        meter: &mut Meter,
    ) -> Result<Self::Options>;

    /// Notes the values of options, up to the first that needs a node which has no value yet.
    fn first_unknown(
        &mut self,
        options: &mut Self::Options,
        seen: &mut Seen<Self::Node>,
        meter: &mut Meter,
    ) -> Result<Option<Self::Node>>;

    /// The memory that a node points to.
    fn node_bytes(_: &Self::Node) -> u64 {
        0
    }

    fn option_bytes(_: &Self::Options) -> u64 {
        0
    }

    /// The memory that the tree itself holds.
    fn bytes(&self) -> u64 {
        0
    }

    /// For a move to a node from which play has led to this move.
    fn loop_error(&self, _from: &Self::Node, _to: &Self::Node) -> Error {
        Error::bad_input("the rules loop")
    }
}

/// The values of the nodes that searches have settled. One that stops keeps what it has found.
#[derive(Debug)]
pub(crate) struct Memo<Node> {
    values: HashMap<Node, u32, BuildHasherDefault<Folding>>,
    /// Besides the map itself.
    bytes: u64,
}

/// A product alone would lose the high bits of a key, where its first heap lies.
#[derive(Default)]
struct Folding(u64);

impl Hasher for Folding {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn write_u128(&mut self, words: u128) {
        self.write_u64((words >> 64).narrow());
        self.write_u64((words & u128::from(u64::MAX)).narrow());
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut hasher = FxHasher::default();
        hasher.write(bytes);
        self.write_u64(hasher.finish());
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}

/// What is known, and the values found so far among the options of one node.
pub(crate) struct Seen<'a, Node> {
    pub memo: &'a Memo<Node>,
    /// If not, only 0 matters.
    pub is_valued: bool,
    /// A set of bits for each node of the line. This node's is the last, and begins at `first`.
    words: &'a mut Vec<u64>,
    first: usize,
}

/// A node on the line of play.
struct Visit<T: Tree> {
    node: T::Node,
    options: T::Options,
    first_word: usize,
    bytes: u64,
}

impl<Node> Default for Memo<Node> {
    fn default() -> Self {
        Self { values: HashMap::default(), bytes: 0 }
    }
}

impl<Node: Clone + Eq + Hash> Memo<Node> {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes + map_bytes(&self.values)
    }

    /// Unless `is_valued`, any number but 0 only means won.
    #[inline]
    pub fn get(&self, node: &Node, is_valued: bool) -> Option<u32> {
        match *self.values.get(node)? {
            OPEN => None,
            WON => (!is_valued).then_some(1),
            value => Some(value),
        }
    }

    pub fn forget<T: Tree<Node = Node>>(&mut self, node: &Node) {
        if self.values.remove(node).is_some() {
            self.bytes -= T::node_bytes(node);
        }
    }

    /// The same as [`get`](Self::get), with a search if need be.
    pub fn settle<T: Tree<Node = Node>>(
        &mut self,
        tree: &mut T,
        start: Node,
        is_valued: bool,
        meter: &mut Meter,
    ) -> Result<u32> {
        if let Some(value) = self.get(&start, is_valued) {
            return Ok(value);
        }
        let mut line = Vec::new();
        let found = self.follow(tree, start, is_valued, &mut line, meter);
        // To a later search, open nodes would look like loops.
        for visit in line {
            self.forget::<T>(&visit.node);
            self.bytes -= visit.bytes;
        }
        if found.is_err() && self.values.len() < self.values.capacity() / 4 {
            self.values.shrink_to_fit();
        }
        found
    }

    fn follow<T: Tree<Node = Node>>(
        &mut self,
        tree: &mut T,
        mut node: Node,
        is_valued: bool,
        line: &mut Vec<Visit<T>>,
        meter: &mut Meter,
    ) -> Result<u32> {
        let words = &mut Vec::new();
        loop {
            let first = words.len();
            let options =
                tree.options(&node, &mut Seen { memo: self, is_valued, words, first }, meter)?;
            // While the line grows, it has its old place and one of twice the size.
            let bytes =
                3 * size_of::<Visit<T>>() as u64 + T::node_bytes(&node) + T::option_bytes(&options);
            let beside = bytes + tree.bytes() + 8 * words.capacity() as u64;
            meter.budget.hold(T::JOB, self.bytes() + beside)?;
            match (self.values.insert(node.clone(), OPEN), line.last()) {
                (Some(OPEN), Some(last)) => return Err(tree.loop_error(&last.node, &node)),
                (None, _) => self.bytes += T::node_bytes(&node),
                _ => {}
            }
            self.bytes += bytes;
            line.push(Visit { node, options, first_word: first, bytes });
            if self.count().is_multiple_of(4096) {
                meter.budget.report("searching", self.count() as u64, None);
            }
            node = loop {
                let visit = line.last_mut().expect("the start is still open");
                let mut seen = Seen { memo: self, is_valued, words, first: visit.first_word };
                if let Some(next) = tree.first_unknown(&mut visit.options, &mut seen, meter)? {
                    break next;
                }
                let visit = line.pop().expect("it was the last");
                let value = bits::first_absent(&words[visit.first_word..], 0).to_u32();
                self.values.insert(visit.node, if is_valued || value == 0 { value } else { WON });
                self.bytes -= visit.bytes;
                words.truncate(visit.first_word);
                if line.is_empty() {
                    return Ok(value);
                }
            };
        }
    }
}

impl<Node: Clone + Eq + Hash> Seen<'_, Node> {
    /// Notes the value of an option that is one node, if it has one yet.
    #[inline]
    pub fn note_known(&mut self, node: &Node) -> bool {
        self.memo.get(node, self.is_valued).map(|value| self.note(value)).is_some()
    }

    #[inline]
    pub fn note(&mut self, value: u32) {
        // By words, since the number of the bit among all might not fit a browser's `usize`.
        let word = self.first + value as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (value % 64);
    }

    #[inline]
    pub fn has_zero(&self) -> bool {
        self.words.get(self.first).is_some_and(|word| word & 1 == 1)
    }
}
