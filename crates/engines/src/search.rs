//! Exact search with a memory, for any rules: the engine of last resort.
//!
//! It visits only what a position can reach, so it also copes with huge heaps that have few moves,
//! and it is where loops in the rules come to light.

use std::ops::ControlFlow::{Break, Continue};

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use rustc_hash::FxHashMap;

use crate::plan::Aside;
use bouton_rules::budget::{Budget, map_bytes};
use bouton_rules::engine::{Basis, Engine, Finding, Question};
use bouton_rules::ground::GroundMove;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots};
use bouton_rules::{Error, Game, Move, Position, Result};

/// What the allocation of a key costs besides its length.
const KEY_BYTES: u64 = 32;
/// Each is a position to search, with about as many moves of its own.
const MAX_MOVES: usize = 1 << 19;
const LOOKUP_STEPS: u64 = 250;

/// A position's coordinates, packed; interchangeable heaps are sorted.
type Key = Box<[u8]>;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    /// On the line of play being followed.
    Open,
    /// Won, with a value that was not needed.
    Won,
    /// The Grundy value, normal or misère; 0 means lost.
    Value(u32),
}

#[derive(Default)]
pub struct Search {
    known: FxHashMap<Key, Entry>,
    /// Besides the map itself.
    bytes: u64,
}

/// A position whose successors are being settled.
struct Frame {
    key: Key,
    unsettled: Vec<Key>,
    /// The values of the settled successors.
    values: Vec<u32>,
    has_move: bool,
    /// Whether one lost successor is enough. Not if the rules might loop: that must be seen.
    may_stop_early: bool,
}

impl Search {
    pub fn is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        Ok(self.settle(position, false, budget)? == Entry::Value(0))
    }

    /// The Grundy value, or in misère play the misère value, of a position that has one.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<u32> {
        match self.settle(position, true, budget)? {
            Entry::Value(value) => Ok(value),
            Entry::Open | Entry::Won => unreachable!("asked for a value"),
        }
    }

    fn settle(&mut self, position: &Position, valued: bool, budget: &Budget) -> Result<Entry> {
        let key = pack(position);
        if let Some(entry) = self.settled(&key, valued) {
            return Ok(entry);
        }
        let mut line = Vec::new();
        let result = self.follow(&position.game, key, valued, &mut line, budget);
        if result.is_err() && self.bytes_held() > budget.memory() / 8 {
            // The next engine needs the room.
            *self = Self::default();
        } else if result.is_err() {
            // A later try goes on from here, but open entries would look like loops to it.
            self.known.retain(|_, entry| *entry != Entry::Open);
            self.bytes = self.known.keys().map(|key| KEY_BYTES + key.len() as u64).sum();
        }
        result
    }

    fn settled(&self, key: &Key, valued: bool) -> Option<Entry> {
        let usable = |entry: &Entry| *entry != Entry::Open && !(valued && *entry == Entry::Won);
        self.known.get(key).copied().filter(usable)
    }

    fn follow(
        &mut self,
        game: &Game,
        start: Key,
        valued: bool,
        line: &mut Vec<Frame>,
        budget: &Budget,
    ) -> Result<Entry> {
        line.push(self.open(game, start, valued, budget)?);
        let mut entry = Entry::Open;
        while let Some(frame) = line.last_mut() {
            let decided = frame.may_stop_early && frame.values.last() == Some(&0);
            let Some(next) = frame.unsettled.last().filter(|_| !decided) else {
                entry = frame.entry(valued, game.is_misere());
                self.bytes -= frame.bytes();
                self.known.get_mut(&frame.key).into_iter().for_each(|open| *open = entry);
                line.pop();
                continue;
            };
            if let Some(settled) = self.settled(next, valued) {
                self.bytes -= pending_bytes(next);
                frame.unsettled.pop();
                frame.note(settled);
            } else if self.known.get(next) == Some(&Entry::Open) {
                return Err(loop_error(&unpack(game, &frame.key), &unpack(game, next)));
            } else {
                let next = next.clone();
                line.push(self.open(game, next, valued, budget)?);
            }
        }
        Ok(entry)
    }

    fn open(&mut self, game: &Game, key: Key, valued: bool, budget: &Budget) -> Result<Frame> {
        let position = unpack(game, &key);
        self.bytes += KEY_BYTES + key.len() as u64;
        budget.hold("the search", self.bytes_held())?;
        self.known.insert(key.clone(), Entry::Open);
        if self.known.len().is_multiple_of(4096) {
            budget.report("searching", self.known.len() as u64, None);
        }
        let may_stop_early = !valued && game.ground(position.heaps.len())?.descent().is_some();
        let mut frame =
            Frame { key, unsettled: vec![], values: vec![], has_move: false, may_stop_early };
        self.bytes += frame.bytes();
        if let Some(lost) = position.ending()? {
            // An ending counts as a move to a lost position, or as moves to none.
            frame.has_move = true;
            frame.values.extend((!lost).then_some(0));
        }
        // Among interchangeable heaps, a move in one is a move in its equal neighbour.
        let is_new = |rule: &GroundMove, _: &mut Slots<Interval>| {
            let split = rule.splits.iter().map(|split| &split.heap);
            let mut touched =
                rule.changes.iter().chain(split).filter(|&&c| c < position.heaps.len());
            let repeats = matches!((touched.next(), touched.next()), (Some(&heap @ 1..), None)
                if position.heaps[heap] == position.heaps[heap - 1]);
            !(repeats && game.is_interchangeable())
        };
        position.visit_some_moves(budget, is_new, |found| {
            let next = pack(&position.after(&found));
            budget.spend(LOOKUP_STEPS + 20 * next.len() as u64)?;
            frame.has_move = true;
            match self.settled(&next, valued) {
                Some(settled) => frame.note(settled),
                None => {
                    self.bytes += pending_bytes(&next);
                    frame.unsettled.push(next);
                }
            }
            if frame.unsettled.len() > MAX_MOVES {
                let position = position.in_brief();
                return Err(Error::too_large(format!(
                    "{position} has over {MAX_MOVES} moves, too many to search"
                )));
            }
            budget.hold("the search", self.bytes_held() + 4 * frame.values.len() as u64)?;
            Ok(if may_stop_early && frame.values.last() == Some(&0) {
                Break(())
            } else {
                Continue(())
            })
        })?;
        // Small positions come first, and keep the line short.
        frame.unsettled.reverse();
        Ok(frame)
    }
}

impl Frame {
    fn note(&mut self, successor: Entry) {
        if let Entry::Value(value) = successor {
            self.values.push(value);
        }
    }

    fn entry(&mut self, valued: bool, misere: bool) -> Entry {
        if misere && !self.has_move {
            self.values.push(0);
        }
        self.values.sort_unstable();
        match self.values.iter().fold(0, |least, &value| least + u32::from(value == least)) {
            least if valued || least == 0 => Entry::Value(least),
            _ => Entry::Won,
        }
    }

    fn bytes(&self) -> u64 {
        256 + self.unsettled.iter().map(pending_bytes).sum::<u64>()
    }
}

fn pending_bytes(key: &Key) -> u64 {
    64 + key.len() as u64
}

fn loop_error(from: &Position, to: &Position) -> Error {
    let (from, to) = (from.in_brief(), to.in_brief());
    Error::bad_input(format!(
        "the rules loop: {from} can become {to}, and play can lead back to {from}"
    ))
    .with_help("a game has to end; let each move lower the total, or spend a token")
}

/// Each number is its bytes after their count, or one byte if it is small.
fn pack(position: &Position) -> Key {
    let mut heaps: Vec<&Int> = position.heaps.iter().collect();
    if position.game.is_interchangeable() {
        heaps.sort_unstable();
    }
    let mut key = Vec::with_capacity(heaps.len() + position.extras.len());
    for number in heaps.into_iter().chain(&position.extras) {
        match u8::try_from(number) {
            Ok(small) if small < u8::MAX => key.push(small),
            _ => {
                let bytes = number.unsigned_abs().to_le_bytes();
                key.push(u8::MAX);
                key.extend(bytes.len().to_u32().to_le_bytes());
                key.extend(bytes);
            }
        }
    }
    key.into()
}

fn unpack(game: &Game, mut key: &[u8]) -> Position {
    let mut coordinates = Vec::new();
    while let Some((&first, rest)) = key.split_first() {
        key = rest;
        coordinates.push(match rest.split_first_chunk() {
            Some((length, rest)) if first == u8::MAX => {
                let bytes;
                (bytes, key) = rest.split_at(u32::from_le_bytes(*length) as usize);
                UBig::from_le_bytes(bytes).into()
            }
            _ => first.into(),
        });
    }
    game.at(coordinates)
}

impl Engine for Search {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let position = question.position;
        // A value takes the whole game tree, so it is a bonus unless it was asked for.
        let value = match (&question.target, position.has_value()) {
            (Some(_), _) => Some(self.value(position, budget)?),
            (None, true) => Aside::VALUE.attempt(budget, |share| self.value(position, share))?,
            (None, false) => None,
        };
        let lost = self.is_lost(position, budget)?;
        let reaches = |found: &Move| match &question.target {
            Some(target) => Ok(Int::from(self.value(&position.after(found), budget)?) == *target),
            None => self.is_lost(&position.after(found), budget),
        };
        let wanted = if lost && question.target.is_none() { 0 } else { question.max_moves };
        let moves = position.moves_where(wanted, budget, reaches)?;
        let finding =
            Finding::new(lost, moves, Basis::Search, "a search of the positions within reach");
        Ok(Some(Finding { value: value.map(Int::from), ..finding }))
    }

    fn bytes_held(&self) -> u64 {
        self.bytes + map_bytes(&self.known)
    }
}
