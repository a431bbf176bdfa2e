//! The shadow game: plain Nim on heaps that differ from the real ones by fixed amounts.

use std::fmt;

use super::{columns, xor};
use bouton_rules::number::{Int, is_negative};
use bouton_rules::{Natural, Position};

/// A game of Nim that has the same winner as a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shadow {
    /// For each heap, the stones that the shadow adds (or, if negative, hides).
    pub shifts: Vec<i64>,
    /// The shadow's heaps.
    pub heaps: Vec<Natural>,
}

/// The real game beside its shadow, before and after the same move. Long numbers are shortened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mirror {
    /// The real heaps, then the shadow's.
    pub before: [Vec<String>; 2],
    /// The same after the winning move, if there is one.
    pub after: Option<[Vec<String>; 2]>,
}

impl Shadow {
    /// The shadow with these shifts, if it is lost exactly when the position is.
    #[doc(hidden)]
    pub fn new(position: &Position, shifts: Vec<i64>, lost: bool) -> Option<Self> {
        let heaps: Vec<Int> =
            position.heaps.iter().zip(&shifts).map(|(size, shift)| size + shift).collect();
        let fits = shifts.len() == position.heaps.len() && !heaps.iter().any(is_negative);
        (fits && xor(&heaps).is_zero() == lost)
            .then(|| Self { shifts, heaps: heaps.into_iter().map(Natural).collect() })
    }

    pub(super) fn sizes(&self) -> Vec<Int> {
        self.heaps.iter().map(|size| size.0.clone()).collect()
    }
}

impl fmt::Display for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |side: usize, heap: usize| {
            let before = &self.before[side][heap];
            match self
                .after
                .as_ref()
                .map(|after| &after[side][heap])
                .filter(|after| *after != before)
            {
                Some(after) => format!("{before} → {after}"),
                None => before.clone(),
            }
        };
        let rows = (0..self.before[0].len())
            .map(|heap| vec![format!("heap {}", heap + 1), cell(0, heap), cell(1, heap)]);
        let header = ["", "real game", "shadow"].map(String::from).to_vec();
        columns(&[header].into_iter().chain(rows).collect::<Vec<_>>(), |_| 3, f)
    }
}
