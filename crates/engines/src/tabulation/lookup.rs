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
    tops: Vec<i64>,
    /// So many of the first heaps are put in ascending order.
    sorted: usize,
    source: Source,
}

enum Source {
    Solved(Box<Solved>),
    Searched(Region, Vec<bool>),
}

impl Lookup {
    pub fn build(game: &Game, heaps: usize, max: u64, budget: &Budget) -> Result<Self> {
        let ground = game.ground(heaps)?;
        let mut tops = vec![saturated(&max.into()); heaps + ground.states];
        for token in &game.setup.tokens {
            tops.extend((token.mine..=token.theirs).map(|_| token.uses as i64));
        }
        let sorted = if ground.interchangeable { heaps } else { 0 };
        if let Some(shape) = BoundedShape::of(game, heaps, budget)?
            && let Some(solved) = Solved::build(&shape, &tops, Need::Outcomes, budget)?
        {
            return Ok(Self { tops, sorted, source: Source::Solved(solved.into()) });
        }
        let axes = Vec::from_iter(0..tops.len());
        let count = Region::size(&axes, &tops, sorted);
        budget.afford("this table", count, count * SEARCH_STEPS)?;
        let (region, mut searched) = (Region::new(&axes, &tops, sorted), Searched::new(game));
        let (mut at, mut lost) = (vec![0; tops.len()], Vec::new());
        for _ in 0..region.len() {
            let position = game.at(at.iter().map(|&n| n.into()).collect());
            lost.push(searched.value(&position, false, budget)? == Some(0));
            region.advance(&mut at);
        }
        Ok(Self { tops, sorted, source: Source::Searched(region, lost) })
    }

    /// For all coordinates, with the heaps in any order. What `require` forbids is not lost.
    pub fn lost(&self, coordinates: &[u64]) -> Option<bool> {
        let (mut inline, mut spilled) = ([0; INLINE], Vec::new());
        let at = inline.get_mut(..coordinates.len()).unwrap_or_else(|| {
            spilled.resize(coordinates.len(), 0);
            &mut spilled
        });
        for ((at, &coordinate), &top) in at.iter_mut().zip(coordinates).zip(&self.tops) {
            *at = i64::try_from(coordinate).ok().filter(|&size| size <= top)?;
        }
        at[..self.sorted].sort_unstable();
        Some(match &self.source {
            Source::Solved(solved) => {
                solved.clip(at);
                solved.is_lost(at)
            }
            Source::Searched(region, lost) => lost[region.rank(at)],
        })
    }
}
