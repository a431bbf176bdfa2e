//! Automata whose tracks hold codes, seen as sets of numbers.
//!
//! Not every code is valid. What an automaton says of invalid ones means nothing, so a set must be
//! cut to the valid codes before a track is dropped or a member is asked for.

use super::{Adder, Automaton, Compiler, Track, Value};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::numeration::Numeration;

impl Automaton {
    /// The members that hold valid codes on these tracks.
    pub fn valid_on(
        self,
        tracks: impl IntoIterator<Item = Track>,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Self> {
        if numeration.is_binary() {
            return Ok(self);
        }
        let adder = Adder::of(numeration);
        tracks.into_iter().try_fold(self, |set, track| set.and(&adder.valid(track), budget))
    }

    /// The tracks that matter, ascending.
    pub fn tracks(&self) -> Vec<Track> {
        let mut tracks: Vec<Track> = self.nodes.iter().map(|node| node.track).collect();
        tracks.sort_unstable();
        tracks.dedup();
        tracks
    }

    /// [`least`](Self::least) for a set of valid codes. It gives numbers, not codes.
    pub fn least_in(
        &self,
        numeration: Numeration,
        measures: &[Vec<Track>],
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        if numeration.is_binary() {
            return self.least(measures, tracks, budget);
        }
        // Codes are ordered like their numbers, but their totals are not: so a total gets a track.
        let spare = tracks.iter().max().map_or(0, |last| last + 1);
        let (mut set, mut compiler) = (self.clone(), Compiler::reading(numeration, budget));
        for (index, measure) in measures.iter().enumerate() {
            if measure.is_empty() || measures[..index].contains(measure) {
                continue;
            }
            let total = Value::total(measure.iter().copied().map(Value::Track));
            let summed =
                compiler.compile(&total.equals(&Value::Track(spare)))?.and(&set, budget)?;
            let Some(least) = summed.least(&[], &[spare], budget)? else { return Ok(None) };
            let fixed = Value::Track(spare).equals(&Value::Constant(least[0].clone()));
            let lowest = summed.and(&Compiler::new(budget).compile(&fixed)?, budget)?;
            set = lowest.exists(|track| track == spare, budget)?;
        }
        let codes = set.least(&[], tracks, budget)?;
        Ok(codes.map(|codes| codes.iter().map(|code| numeration.decode(code)).collect()))
    }

    /// The states in which it can be between two digits, the start first. They are the states of
    /// the minimal automaton that reads whole digits.
    pub fn digit_states(&self, numeration: Numeration) -> Vec<usize> {
        if numeration.width() == 1 {
            return (0..self.states()).collect();
        }
        let mut seen = vec![[0u8; 2]; self.states().max(self.nodes.len())];
        let (mut states, mut pending) = (Vec::new(), vec![(super::Link::leaf(0), 0)]);
        while let Some((link, bits)) = pending.pop() {
            let marks = match link.index() {
                Ok(node) => &mut seen[node][0],
                Err(state) => &mut seen[state][1],
            };
            if std::mem::replace(marks, *marks | 1 << bits) >> bits & 1 == 1 {
                continue;
            }
            match link.follow(&self.nodes) {
                Ok(node) => pending.extend([(node.high, bits), (node.low, bits)]),
                Err(state) => {
                    states.extend((bits == 0).then_some(state));
                    pending.push((self.roots[state], (bits + 1) % numeration.width()));
                }
            }
        }
        states.sort_unstable();
        states
    }

    /// The state after one whole digit on each track, from track 0 on.
    pub fn after_digits(&self, state: usize, digits: &[u8], numeration: Numeration) -> usize {
        let read = |state, bit| self.next(state, |track| digits[track as usize] >> bit & 1 == 1);
        (0..numeration.width()).fold(state, read)
    }
}
