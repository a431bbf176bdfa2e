//! Listing the moves of one heap, by the game's own move generator.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::shape::Shape;
use crate::shape::heap_rules::moved_heap;
use bouton_rules::budget::Budget;
use bouton_rules::ground::Ground;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::{Game, Position, Result};

#[derive(Debug)]
pub struct Mover {
    /// The other heaps are legal, and never move.
    surroundings: Position,
    heap: usize,
    /// With the moves of this heap only.
    ground: OnceLock<Result<Ground>>,
}

impl Mover {
    pub fn alone(game: &Game) -> Self {
        Self::among(&game.at(vec![Int::ZERO]), 0)
    }

    pub fn among(position: &Position, heap: usize) -> Self {
        Self { surroundings: position.clone(), heap, ground: OnceLock::new() }
    }

    /// What each move leaves of a legal heap of this size; each split in one order only.
    pub fn options(&self, size: &Int, budget: &Budget) -> Result<Vec<Vec<Int>>> {
        self.options_where(size, usize::MAX, |_| true, budget)
    }

    /// The first `most` of those that are wanted.
    pub fn options_where(
        &self,
        size: &Int,
        most: usize,
        wanted: impl Fn(&[Int]) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Vec<Int>>> {
        let (mut options, mut seen) = (Vec::new(), FxHashSet::default());
        if most == 0 || self.is_over(size)? {
            return Ok(options);
        }
        let bytes_each = 256 + bit_length(size) as u64 / 2;
        let _ = self.ground()?.visit_moves(
            &self.position(size),
            budget,
            &|_, _| true,
            &mut |mut found| {
                budget.spend(100)?;
                let left = found.changes.pop().into_iter().flat_map(|change| change.to);
                let parts: Vec<Int> = left.map(|part| part.0).collect();
                let sorted = || {
                    let mut sorted = parts.clone();
                    sorted.sort_unstable();
                    sorted
                };
                if wanted(&parts) && seen.insert(sorted()) {
                    options.push(parts);
                    budget.hold("the list of moves", bytes_each * options.len() as u64)?;
                }
                Ok(if options.len() < most { Continue(()) } else { Break(()) })
            },
        )?;
        Ok(options)
    }

    /// Whether an ending holds. One that was found idle is not looked at: beside other sizes than
    /// their own, the surroundings may not be a legal position.
    pub fn is_over(&self, size: &Int) -> Result<bool> {
        Ok(!self.ground()?.endings.is_empty() && self.position(size).ending()?.is_some())
    }

    fn position(&self, size: &Int) -> Position {
        let mut position = self.surroundings.clone();
        position.heaps[self.heap].clone_from(size);
        position
    }

    fn ground(&self) -> Result<&Ground> {
        let ground = self.ground.get_or_init(|| {
            let all = &Shape::of(&self.surroundings.game, self.surroundings.heaps.len())?.ground;
            let own = all.moves.iter().filter(|rule| moved_heap(rule) == self.heap);
            Ok(all.with(all.require.clone(), all.endings.clone(), own.cloned().collect()))
        });
        ground.as_ref().map_err(Clone::clone)
    }
}
