//! Which positions of a row are legal, and in which the game is over.

use crate::compiled::{Code, Solutions, Space, as_bounds};
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::ground::Ground;
use bouton_rules::term::{Term, Var};

pub(super) struct Legality {
    /// The part of `require` that gives a stretch of the row.
    stretch: Solutions,
    /// The rest of it, which is tested only on positions that would be lost.
    pub rest: Option<Code>,
    /// Each with whether it loses.
    endings: Vec<(Solutions, bool)>,
}

/// The positions of one row, as far as the stretch of `require` allows them.
pub(super) struct Masks {
    pub in_play: Vec<u64>,
    /// Lost by a rule that ends the game.
    pub forfeit: Vec<u64>,
    scratch: Vec<u64>,
}

impl Masks {
    pub fn new(words: usize) -> Self {
        Self { in_play: vec![0; words], forfeit: vec![0; words], scratch: vec![0; words] }
    }
}

impl Legality {
    pub fn new(ground: &Ground, axis: usize, space: &Space) -> Option<Self> {
        let along = Var::Now(axis);
        let (bounds, rest): (Vec<Term>, Vec<Term>) = (ground.require.conjuncts().iter().cloned())
            .partition(|part| !part.reads(|var| var == along) || as_bounds(part, along).is_some());
        let solve = |condition: &Term| Solutions::new(condition, &[along], space);
        let endings = ground.endings.iter().map(|it| Some((solve(&it.condition)?, it.lost)));
        Some(Self {
            stretch: solve(&Term::all(bounds))?,
            rest: if rest.is_empty() { None } else { Some(space.compile(&Term::all(rest))?) },
            endings: endings.collect::<Option<_>>()?,
        })
    }

    pub fn mask(&self, masks: &mut Masks, registers: &mut [i64], meter: &mut Meter) -> Result<()> {
        let mut paint = |solutions: &Solutions, row: &mut [u64]| {
            row.fill(0);
            solutions.paint(row, registers, meter)
        };
        paint(&self.stretch, &mut masks.in_play)?;
        if !self.endings.is_empty() {
            masks.forfeit.fill(0);
        }
        for (ending, lost) in &self.endings {
            paint(ending, &mut masks.scratch)?;
            for (word, &ends) in masks.scratch.iter().enumerate() {
                masks.forfeit[word] |= if *lost { ends & masks.in_play[word] } else { 0 };
                masks.in_play[word] &= !ends;
            }
        }
        Ok(())
    }
}
