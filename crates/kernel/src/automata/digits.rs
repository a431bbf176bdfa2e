//! Automata whose tracks hold codes, seen as sets of numbers.
//!
//! Not every code is valid. What an automaton says of invalid ones means nothing, so a set must be
//! cut to the valid codes before a track is dropped or a member is asked for.

use rustc_hash::FxHashSet;

use super::{Adder, Automaton, Track};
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
        let adder = Adder::of(numeration);
        tracks.into_iter().try_fold(self, |set, track| set.and(&adder.valid(track), budget))
    }

    /// The tracks that matter, ascending.
    pub fn tracks(&self) -> Vec<Track> {
        let tracks: FxHashSet<Track> = self.nodes.iter().map(|node| node.track).collect();
        let mut tracks = Vec::from_iter(tracks);
        tracks.sort_unstable();
        tracks
    }
}
