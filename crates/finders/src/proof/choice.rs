//! Which digits are worth trying, judged from a table.
//!
//! Fixing the low digits of all numbers leaves a smaller table, and an automaton needs a state for
//! each distinct one. In the right digits a part of the table already shows them all. In the wrong
//! ones their number keeps growing with the table.

use super::guesser::{Examples, SplitSet};
use super::outcomes::Outcomes;
use super::scope::CompiledScope;
use bouton_engines::plan::Aside;
use bouton_rules::budget::{Budget, Meter, within_limits};
use bouton_rules::narrow::Narrow;
use bouton_rules::{Numeration, Result};

/// The side of the table for one, two and three large numbers. With more, none shows enough places.
const SIDES: [usize; 3] = [12_000, 384, 60];

/// So many values of the small numbers are looked at.
const MAX_CASES: usize = 4;

/// With more states, a table of this size shows no difference between digits.
const MAX_STATES: usize = 150;

/// The digits to try, and by how many percent their states may grow from a quarter of the side to
/// the whole. In wrong digits they about double, but less in a large base, which has few places.
/// A power of a base has the patterns of the base.
const CANDIDATES: [(Numeration, usize); 8] = [
    (Numeration::FIBONACCI, 45),
    (Numeration::PELL, 45),
    (Numeration::BRONZE, 45),
    (Numeration::base(3), 45),
    (Numeration::base(5), 10),
    (Numeration::base(6), 10),
    (Numeration::base(7), 10),
    (Numeration::base(10), 10),
];

/// A second guess is sometimes right, and each costs an attempt at learning.
const MAX_SUGGESTIONS: usize = 2;

/// Digits in which the lost positions look more regular than in binary, the likeliest first. The
/// table is as large as half the budget allows.
pub(super) fn suggested(compiled: &CompiledScope, budget: &Budget) -> Result<Vec<Numeration>> {
    let split = SplitSet::new(compiled.region.all.clone(), &compiled.rules.arena, budget)?;
    let Some(&most) = split.wide.len().checked_sub(1).and_then(|index| SIDES.get(index)) else {
        return Ok(Vec::new());
    };
    let mut outcomes = Outcomes::new(&compiled.scope().game, compiled.scope().heaps);
    let (mut aside, mut largest) = (Aside::sample(budget.work_left()), None);
    for side in [most / 4, most / 2, most] {
        match within_limits(aside.draw(budget, |it| Sample::new(&split, side, &mut outcomes, it)))?
        {
            Some(sample) => largest = Some(sample),
            None => break,
        }
    }
    let Some(sample) = largest else { return Ok(Vec::new()) };
    let (meter, mut ranked) = (&mut Meter::new(budget), Vec::new());
    let binary = sample.states(Numeration::BINARY, sample.side, meter)?;
    for (numeration, growth) in CANDIDATES {
        let early = sample.states(numeration, sample.side / 4, meter)?;
        let late = sample.states(numeration, sample.side, meter)?;
        if late < binary && 100 * late <= (100 + growth) * early {
            ranked.push((late * late / early, numeration));
        }
    }
    ranked.sort();
    Ok(ranked.into_iter().take(MAX_SUGGESTIONS).map(|(_, numeration)| numeration).collect())
}

/// The outcomes of all positions whose large numbers are below `side`.
struct Sample {
    width: usize,
    side: usize,
    /// By case, and then by the third, second and first number.
    lost: Vec<Vec<bool>>,
}

/// What is left of a table once the lowest digits are fixed.
struct Rest {
    case: usize,
    places: u32,
    /// The codes of those digits.
    low: [u64; 3],
    /// For each axis, the numbers with those digits, by their higher ones; none where these clash.
    axes: [Vec<Option<usize>>; 3],
}

impl Sample {
    fn new(
        split: &SplitSet,
        side: usize,
        outcomes: &mut Outcomes,
        budget: &Budget,
    ) -> Result<Self> {
        let width = split.wide.len();
        let count = side.pow(width.to_u32());
        outcomes.cover(split.small_reach().max(side as u64), budget)?;
        let mut lost = Vec::new();
        for case in (0..split.cases()).rev().take(MAX_CASES) {
            budget.spend(100 * count as u64)?;
            let outcome = |index| match split.position(case, &tuple(index, side)[..width]) {
                Some(point) => Ok(outcomes.is_lost(&point, budget)? == Some(true)),
                None => Ok(false),
            };
            lost.push((0..count).map(outcome).collect::<Result<_>>()?);
        }
        Ok(Self { width, side, lost })
    }

    /// About the size of the least automaton that fits the table below `side`.
    fn states(&self, numeration: Numeration, side: usize, meter: &mut Meter) -> Result<usize> {
        let codes: Vec<u64> = (0..side as u64).map(|it| numeration.encode_small(it)).collect();
        let rest = |case, places: u32, low: [u64; 3]| {
            let axis = |axis: usize| {
                let joined =
                    codes.iter().map(|high| high << (places * numeration.width()) | low[axis]);
                let within = joined.take_while(|code| code <= &codes[side - 1]);
                let numbers = within.map(|code| codes.binary_search(&code).ok());
                if axis < self.width { numbers.collect() } else { vec![Some(0)] }
            };
            Rest { case, places, low, axes: [0, 1, 2].map(axis) }
        };
        let mut states: Vec<Rest> = Vec::new();
        let mut pending: std::collections::VecDeque<_> =
            (0..self.lost.len()).map(|case| (case, 0, [0; 3])).collect();
        let digits = usize::from(numeration.largest_digit()) + 1;
        while let Some((case, places, low)) =
            pending.pop_front().filter(|_| states.len() < MAX_STATES)
        {
            let rest = rest(case, places, low);
            let mut steps = 100 + 20 * rest.axes.iter().map(Vec::len).sum::<usize>() as u64;
            let is_known = states.iter().any(|state| self.agree(state, &rest, &mut steps));
            meter.spend(steps)?;
            if !is_known {
                pending.extend((0..digits.pow(self.width.to_u32())).map(|index| {
                    let (column, shift) = (tuple(index, digits), rest.places * numeration.width());
                    (case, places + 1, [0, 1, 2].map(|axis| rest.low[axis] | column[axis] << shift))
                }));
                states.push(rest);
            }
        }
        Ok(states.len())
    }

    /// Whether they are alike as far as both go.
    fn agree(&self, first: &Rest, second: &Rest, steps: &mut u64) -> bool {
        let pairs = |axis: usize| first.axes[axis].iter().zip(&second.axes[axis]);
        let row = |rest: &Rest, y: &Option<usize>, z: &Option<usize>| {
            y.zip(*z).map(|(y, z)| &self.lost[rest.case][(z * self.side + y) * self.side..])
        };
        let at =
            |row: Option<&[bool]>, x: &Option<usize>| row.zip(*x).is_some_and(|(row, x)| row[x]);
        pairs(2).all(|z| {
            pairs(1).all(|y| {
                let rows = (row(first, y.0, z.0), row(second, y.1, z.1));
                *steps += 10 + 2 * pairs(0).len() as u64;
                pairs(0).all(|x| at(rows.0, x.0) == at(rows.1, x.1))
            })
        })
    }
}

/// Numbers below `side`, of which the first changes fastest.
fn tuple(index: usize, side: usize) -> [u64; 3] {
    [index % side, index / side % side, index / side / side].map(|number| number as u64)
}
