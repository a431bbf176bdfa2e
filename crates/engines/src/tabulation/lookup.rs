//! Random access to the lost positions, for those who look for patterns in them.

use super::reach::saturated;
use super::region::Region;
use super::searched::Searched;
use super::shape::BoundedShape;
use super::solved::{Need, Solved};
use bouton_rules::budget::Budget;
use bouton_rules::{Game, Result};

const SEARCH_STEPS: f64 = 1500.0;
/// Positions with at most so many coordinates are looked up without allocating.
const INLINE: usize = 16;

/// The positions with heaps and states up to `max`, and any number of uses left of each token.
pub struct Lookup {
    /// Without a Nim heap.
    tops: Vec<i64>,
    /// So many of the first heaps are put in ascending order.
    sorted: usize,
    /// The coordinate of the game's Nim heap. The table then holds the values of the game without
    /// it, which has one dimension fewer and serves for a Nim heap of any size.
    nim_heap: Option<usize>,
    source: Source,
}

enum Source {
    Solved(Box<Solved>),
    Searched(Region, Vec<Option<u32>>),
}

impl Lookup {
    pub fn build(game: &Game, heaps: usize, max: u64, budget: &Budget) -> Result<Self> {
        let (nim_heap, game) =
            (game.nim_heap().map(|extra| heaps + extra), &game.without_nim_heap());
        let (ground, valued) = (game.ground(heaps)?, nim_heap.is_some());
        let mut tops = vec![saturated(&max.into()); heaps + ground.states];
        for token in &game.setup.tokens {
            // There is no value while a player holds a token.
            let uses = if valued && !token.shared() { 0 } else { token.uses as i64 };
            tops.extend((token.mine..=token.theirs).map(|_| uses));
        }
        let sorted = if ground.interchangeable { heaps } else { 0 };
        let need = if valued { Need::Values } else { Need::Outcomes };
        if let Some(shape) = BoundedShape::of(game, heaps, budget)?
            && let Some(solved) = Solved::build(&shape, &tops, need, budget)?
        {
            return Ok(Self { tops, sorted, nim_heap, source: Source::Solved(solved.into()) });
        }
        let axes = Vec::from_iter(0..tops.len());
        let count = Region::size(&axes, &tops, sorted);
        budget.afford("this table", 8.0 * count, count * SEARCH_STEPS)?;
        let (region, mut searched) = (Region::new(&axes, &tops, sorted), Searched::new(game));
        let (mut at, mut values) = (vec![0; tops.len()], Vec::new());
        for _ in 0..region.len() {
            let position = game.at(at.iter().map(|&n| n.into()).collect());
            values
                .push(searched.value(&position, valued, budget)?.and_then(|it| it.try_into().ok()));
            region.advance(&mut at);
        }
        Ok(Self { tops, sorted, nim_heap, source: Source::Searched(region, values) })
    }

    pub fn bytes(&self) -> u64 {
        match &self.source {
            Source::Solved(solved) => solved.bytes(),
            Source::Searched(_, values) => size_of_val(&values[..]) as u64,
        }
    }

    /// For all coordinates, with the heaps in any order. What `require` forbids is not lost.
    pub fn lost(&self, coordinates: &[u64]) -> Option<bool> {
        let Some(nim_heap) = self.nim_heap else {
            return self.entry(coordinates.iter()).map(|entry| entry == Some(0));
        };
        let others = coordinates[..nim_heap].iter().chain(&coordinates[nim_heap + 1..]);
        self.entry(others).map(|value| value.map(u64::from) == Some(coordinates[nim_heap]))
    }

    /// For a game with a Nim heap: the value of the position with these other coordinates.
    pub fn value(&self, others: &[u64]) -> Option<u64> {
        self.nim_heap.and(self.entry(others.iter())?).map(u64::from)
    }

    /// Nothing beyond the table. In a table of outcomes, only the entry 0 has a meaning.
    fn entry<'a>(&self, coordinates: impl Iterator<Item = &'a u64>) -> Option<Option<u32>> {
        let (mut inline, mut spilled) = ([0; INLINE], Vec::new());
        let at = inline.get_mut(..self.tops.len()).unwrap_or_else(|| {
            spilled.resize(self.tops.len(), 0);
            &mut spilled
        });
        for ((at, &coordinate), &top) in at.iter_mut().zip(coordinates).zip(&self.tops) {
            *at = i64::try_from(coordinate).ok().filter(|&size| size <= top)?;
        }
        at[..self.sorted].sort_unstable();
        Some(match &self.source {
            Source::Solved(solved) => solved.entry(at, self.nim_heap.is_some()),
            Source::Searched(region, values) => values[region.rank(at)],
        })
    }
}
