//! The variables of a general proof. Each is a natural number, and a `Var::Now` in a term.

use std::collections::BTreeSet;

use crate::automata::{Formula, Track};
use crate::induction::MAX_COORDINATES;
use crate::logic::now;
use bouton_rules::term::{Term, Var};

/// The numbers set aside for each kind of symbol.
const BLOCK: usize = 256;
/// The variable `n + level * STRIDE` is the quotient of variable `n` at a level of division.
pub const STRIDE: usize = 8 * BLOCK;

// Each coordinate has two symbols.
const _: () = assert!(2 * MAX_COORDINATES <= BLOCK);

/// The most numbers in a profile. Far fewer are already beyond the automata.
pub(super) const MAX_COLUMNS: usize = BLOCK / 8;
/// The deepest nesting of aggregates.
pub(super) const MAX_DEPTH: usize = BLOCK / 4;
/// The most loop counters in all moves together, and the most parameters.
pub(super) const MAX_NAMES: usize = BLOCK;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// A state or a token count, or a heap if their number is fixed.
    Now(usize),
    Next(usize),
    Counter(usize),
    /// Where a touched heap stands, its size, and what the move leaves.
    Index(usize),
    Heap(usize),
    Left(usize),
    /// Says which heaps are worth choosing: a binary digit of an xor, say.
    Mark,
    /// With `Mark`, it says what a sweep does to the heaps that are not singled out.
    Tactic,
    Column(usize, Part),
    /// The heap that an aggregate is looking at, its index, and what a sweep leaves of it, by
    /// depth of nesting.
    Item(usize),
    ItemIndex(usize),
    ItemLeft(usize),
    /// The number of heaps, where no move changes it.
    Length,
    Param(usize),
}

/// Which heaps a profile stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Whole,
    /// All heaps after the move.
    After,
    /// Those that the move does not touch.
    Rest,
    /// Only ever quantified.
    Spare,
}

const PARTS: [Part; 4] = [Part::Whole, Part::After, Part::Rest, Part::Spare];

impl Symbol {
    /// Symbols that are compared with each other are neighbours, which keeps the automata small.
    pub fn number(self) -> usize {
        let (block, offset) = match self {
            Self::Now(coordinate) => (0, 2 * coordinate),
            Self::Next(coordinate) => (0, 2 * coordinate + 1),
            Self::Counter(counter) => (1, counter),
            Self::Index(heap) => (2, 3 * heap),
            Self::Heap(heap) => (2, 3 * heap + 1),
            Self::Left(heap) => (2, 3 * heap + 2),
            Self::Mark => (3, 1),
            Self::Tactic => (3, 0),
            Self::Column(column, part) => (4, 4 * column + part as usize),
            Self::Item(depth) => (5, 3 * depth),
            Self::ItemIndex(depth) => (5, 3 * depth + 1),
            Self::ItemLeft(depth) => (5, 3 * depth + 2),
            Self::Length => (6, 0),
            Self::Param(param) => (7, param),
        };
        block * BLOCK + offset
    }

    /// The symbol with this number, or of which this is a quotient.
    pub fn numbered(number: usize) -> Self {
        let offset = number % BLOCK;
        match number % STRIDE / BLOCK {
            0 => [Self::Now, Self::Next][offset % 2](offset / 2),
            1 => Self::Counter(offset),
            2 => [Self::Index, Self::Heap, Self::Left][offset % 3](offset / 3),
            3 => [Self::Tactic, Self::Mark][offset % 2],
            4 => Self::Column(offset / 4, PARTS[offset % 4]),
            5 => [Self::Item, Self::ItemIndex, Self::ItemLeft][offset % 3](offset / 3),
            6 => Self::Length,
            _ => Self::Param(offset),
        }
    }

    pub fn term(self) -> Term {
        Var::Now(self.number()).into()
    }

    /// Whether it keeps its value throughout a game.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Param(_) | Self::Length)
    }
}

/// The variable that a track holds.
pub fn variable(track: Track) -> usize {
    track as usize / now(1) as usize
}

impl Formula {
    pub(super) fn symbols(&self) -> BTreeSet<Symbol> {
        self.tracks().into_iter().map(|track| Symbol::numbered(variable(track))).collect()
    }

    /// With all these symbols replaced at once, each by one of its own sort.
    pub fn relabelled(&self, pairs: &[(Symbol, Symbol)]) -> Self {
        self.renamed(&|track| {
            let old = Symbol::numbered(variable(track));
            let new = pairs.iter().find(|(from, _)| *from == old).map_or(old, |pair| pair.1);
            now(variable(track) - old.number() + new.number())
        })
    }
}

/// Whether the term reads a symbol that passes the test.
pub fn reads(term: &Term, test: impl Fn(Symbol) -> bool) -> bool {
    term.reads(|var| matches!(var, Var::Now(number) if test(Symbol::numbered(number))))
}

/// Whether every variable of the term is a symbol that passes the test.
pub(super) fn reads_only(term: &Term, test: impl Fn(Symbol) -> bool) -> bool {
    !term.reads(|var| !matches!(var, Var::Now(number) if test(Symbol::numbered(number))))
}

/// The term with all these symbols replaced at once.
pub fn replaced(term: &Term, pairs: &[(Symbol, Term)]) -> Term {
    term.substitute(&|var| {
        let found = pairs.iter().find(|(symbol, _)| var == Var::Now(symbol.number()));
        found.map_or(var.into(), |(_, by)| by.clone())
    })
}
