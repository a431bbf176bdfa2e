//! Listing the moves of one heap, by the game's own move generator.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashSet;

use super::heap_rules::{moved_heap, reads_only};
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::Term;
use bouton_rules::{Game, Position, Result};

#[derive(Debug)]
pub struct Mover {
    game: Game,
    heap: usize,
    /// With the moves of this heap only, which read no other.
    ground: Ground,
}

impl Mover {
    /// For rules whose heaps are independent.
    pub(super) fn new(game: &Game, all: &Ground, heap: usize) -> Self {
        let own = all.moves.iter().filter(|rule| moved_heap(rule) == heap).map(|rule| {
            let lands = rule.lands.conjuncts().iter().filter(|part| reads_only(part, heap));
            GroundMove { lands: Term::all(lands.cloned()), ..rule.clone() }
        });
        let ground = all.with(all.require.clone(), all.endings.clone(), own.collect());
        Self { game: game.clone(), heap, ground }
    }

    /// What each move leaves of a legal heap of this size; each split in one order only.
    pub fn options(&self, size: &Int, budget: &Budget) -> Result<Vec<Vec<Int>>> {
        self.options_where(size, usize::MAX, |_| true, budget)
    }

    /// The same for a small heap, unless some move leaves a heap that is no smaller.
    pub fn smaller_options(&self, heap: usize, budget: &Budget) -> Result<Option<Vec<Vec<usize>>>> {
        let smaller = |part: Int| usize::try_from(part).ok().filter(|&part| part < heap);
        let options = self.options(&heap.into(), budget)?.into_iter();
        Ok(options.map(|parts| parts.into_iter().map(smaller).collect()).collect())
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
        let _ = self.ground.visit_moves(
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

    /// Whether an ending holds. Among several heaps it is idle, or they would not be independent.
    pub fn is_over(&self, size: &Int) -> Result<bool> {
        Ok(!self.ground.endings.is_empty() && self.position(size).ending()?.is_some())
    }

    fn position(&self, size: &Int) -> Position {
        let mut heaps = vec![Int::ZERO; self.ground.heaps];
        heaps[self.heap].clone_from(size);
        self.game.at(heaps)
    }
}
