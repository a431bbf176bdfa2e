//! Bounds on all the positions that play can reach from a box.
//!
//! A table covers these bounds. Where moves raise heaps it also holds positions that the box cannot
//! reach, and whose moves leave the table: their entries mean nothing, and are never read.

use super::shape::BoundedShape;
use crate::compiled::{Space, unknown_bounds};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Term, Var, implies};

/// Stands for every larger size too. No table is this large.
pub(super) const HUGE: i64 = 1 << 60;
/// Bounds that still grow after so many rounds are taken to grow for ever.
const MAX_ROUNDS: usize = 12;

pub fn saturated(number: &Int) -> i64 {
    i64::try_from(number.clamp(&Int::from(-HUGE), &Int::from(HUGE))).unwrap_or(HUGE)
}

/// Heaps whose total no move raises, except by `rise` when it spends a token.
#[derive(Clone)]
pub(super) struct Ceiling {
    heaps: std::ops::Range<usize>,
    rise: i64,
}

impl Ceiling {
    pub fn is_own_size(&self) -> bool {
        self.heaps.len() == 1 && self.rise == 0
    }

    pub fn find(ground: &Ground, heaps: std::ops::Range<usize>) -> Option<Self> {
        let rises_at_most = |rule: &GroundMove, rise: i64| {
            let changes = rule.changes.iter().filter(|c| heaps.contains(c));
            let falls = changes.map(|&c| Term::from(Var::Now(c)) - Var::Next(c).into());
            let claim = Term::sum(falls).at_least(Term::number(-rise));
            implies(&rule.allowed(), &claim)
                || implies(&Term::all([ground.require.clone(), rule.legal()]), &claim)
        };
        let mut rise = 0;
        for rule in ground.moves.iter().filter(|it| it.changes.iter().any(|c| heaps.contains(c))) {
            let tries = if rule.spend.is_some() { &[0, 1, 2, 4, 16, 64][..] } else { &[0] };
            rise = rise.max(*tries.iter().find(|&&rise| rises_at_most(rule, rise))?);
        }
        Some(Self { heaps, rise })
    }

    fn top(&self, ground: &Ground, asked: &[i64]) -> i64 {
        let uses: i64 = asked[ground.heaps + ground.states..].iter().sum();
        asked[self.heaps.clone()].iter().fold(uses * self.rise, |sum, top| (sum + top).min(HUGE))
    }
}

pub(super) fn ceilings(ground: &Ground, budget: &Budget) -> Result<Vec<Option<Ceiling>>> {
    let of_heap = |heap: usize| {
        let moving = ground.moves.iter().filter(|rule| rule.changes.contains(&heap)).count();
        budget.spend(20_000 * moving as u64)?;
        let sets = [heap..heap + 1, heap..ground.heaps, 0..heap + 1, 0..ground.heaps];
        Ok(sets.into_iter().find_map(|heaps| Ceiling::find(ground, heaps)))
    };
    (0..ground.heaps).map(of_heap).collect()
}

pub(super) struct Reach {
    /// The largest value of each coordinate.
    pub tops: Vec<i64>,
    /// The largest total of the heaps.
    pub total: i64,
    /// The range of the rules' own unknowns.
    choices: Vec<(i64, i64)>,
}

impl Reach {
    /// From all positions with coordinates up to `asked`. `None` if no bounds were found.
    pub fn new(shape: &BoundedShape, asked: &[i64]) -> Option<Self> {
        let ground = &shape.ground;
        let total = shape.total.as_ref().map_or(HUGE, |ceiling| ceiling.top(ground, asked));
        let mut reach = Self { tops: asked.to_vec(), total, choices: vec![(0, 0); ground.locals] };
        for (top, ceiling) in reach.tops.iter_mut().zip(&shape.ceilings) {
            *top = ceiling.as_ref().map_or(*top, |ceiling| ceiling.top(ground, asked));
        }
        let is_open = |c: &usize| shape.ceilings.get(*c).is_none_or(Option::is_none);
        for _ in 0..MAX_ROUNDS {
            let before = reach.tops.clone();
            for rule in &ground.moves {
                if rule.choices.is_empty() && !rule.changes.iter().any(is_open) {
                    continue;
                }
                let bounds = unknown_bounds(ground, rule, &reach.tops, |c| !is_open(&c));
                let Some(bounds) = bounds else { continue };
                for &c in rule.changes.iter().filter(|c| is_open(c)) {
                    reach.tops[c] = reach.tops[c].max(saturated(bounds.next[c].high.as_ref()?));
                }
                for &local in &rule.choices {
                    let (Interval { low, high }, range) =
                        (&bounds.locals[local], reach.choices[local]);
                    let (low, high) = (saturated(low.as_ref()?), saturated(high.as_ref()?));
                    reach.choices[local] = (range.0.min(low), range.1.max(high));
                }
            }
            if reach.tops == before {
                return Some(reach);
            }
        }
        None
    }

    /// The ranges of all variables, where the first `sorted` heaps may come in any order.
    pub fn space(&self, sorted: usize) -> Space {
        let mut tops = self.tops.clone();
        tops[..sorted].fill(self.tops[sorted.saturating_sub(1)]);
        let falls = tops.iter().map(|&top| (-top, top));
        Space::new(&tops, self.choices.iter().copied().chain(falls))
    }
}
