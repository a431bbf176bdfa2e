//! Automata whose tracks hold codes, seen as sets of numbers.
//!
//! Not every code is valid. What an automaton says of invalid ones means nothing, so a set must be
//! cut to the valid codes before a track is dropped or a member is asked for.

use rustc_hash::FxHashSet;

use super::numbering::Numbering;
use super::{Automaton, Order, Track};
use bouton_rules::budget::Budget;
use bouton_rules::{Numeration, Result};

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
        // Together they are small, while a set that is cut on only some tracks is often large.
        let valid = valid_codes(numeration, budget)?.in_order(self.order, budget)?;
        let and = |all: Self, track| all.and(&valid.renamed(|_| track), budget);
        self.and(&tracks.into_iter().try_fold(Self::constant(true), and)?, budget)
    }

    /// The tracks that matter, ascending.
    pub fn tracks(&self) -> Vec<Track> {
        let tracks: FxHashSet<Track> = self.nodes.iter().map(|node| node.track).collect();
        let mut tracks = Vec::from_iter(tracks);
        tracks.sort_unstable();
        tracks
    }
}

/// That track 0 holds the code of a number.
fn valid_codes(numeration: Numeration, budget: &Budget) -> Result<Automaton> {
    let digit = |code: u8, below: Option<u8>| {
        let mut digits = 0..=numeration.largest_digit();
        digits.find(|&it| numeration.digit_code(it) == code && numeration.allows(it, below))
    };
    // A state has the digit below, or 1 for any other than 0; how many bits of this digit are read;
    // and those bits. Nothing stands for a code that is ruled out.
    let (mut states, mut rows) = (Numbering::default(), Vec::new());
    states.number(Some((None, 0, 0)));
    while let Some(&state) = states.items.get(rows.len()) {
        let targets = [0, 1].map(|bit| {
            states.number(state.and_then(|(below, bits, code)| match code | bit << bits {
                code if bits + 1 < numeration.width() => Some((below, bits + 1, code)),
                code => Some((Some(digit(code, below)?.min(1)), 0, 0)),
            }))
        });
        rows.push((state.is_some_and(|(.., code)| code == 0), targets.into()));
    }
    Automaton::from_table(Order::LowestFirst, &[0], &rows, budget)
}
