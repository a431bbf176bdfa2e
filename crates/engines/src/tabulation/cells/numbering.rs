//! Numbers the lines through the positions of a table.

use crate::shape::Falls;
use crate::tabulation::region::Region;
use bouton_rules::narrow::Narrow;

pub(super) enum Numbering {
    Directions(Vec<Direction>),
    /// Each of so many sorted heaps falls alone, so a line is the other coordinates.
    Others(usize, Region),
}

/// Numbers a line by its point where the pivot is below its step.
pub(super) struct Direction {
    pivot: usize,
    step: i64,
    strides: Vec<i64>,
    /// What one step adds to the number, and the number of the line through the origin.
    slope: i64,
    origin: i64,
}

/// The pivot of a direction, and how many values each coordinate of a line's point has.
fn extents(step: &[i64], tops: &[i64]) -> (usize, Vec<i64>) {
    let pivot = (0..step.len()).filter(|&c| step[c] > 0).min_by_key(|&c| tops[c]).unwrap_or(0);
    let extent = |c: usize| match c == pivot {
        true => step[c],
        false => tops[c] + 1 + tops[pivot] / step[pivot] * step[c],
    };
    (pivot, (0..step.len()).map(extent).collect())
}

impl Numbering {
    /// The number of lines, found without numbering them.
    pub fn count(steps: &[Falls], tops: &[i64], sorted: usize) -> f64 {
        let in_direction =
            |step: &Falls| extents(step, tops).1.iter().map(|&n| n as f64).product::<f64>();
        match steps.first().filter(|_| sorted > 0) {
            Some(step) => Region::size(&Vec::from_iter(1..step.len()), tops, sorted - 1),
            None => steps.iter().map(in_direction).sum(),
        }
    }

    /// With the number of lines.
    pub fn new(steps: &[Falls], tops: &[i64], sorted: usize) -> (Self, usize) {
        let mut count = 0;
        let numbering = match steps.first().filter(|_| sorted > 0) {
            Some(step) => {
                let others = Region::new(&Vec::from_iter(1..step.len()), tops, sorted - 1);
                count = others.len();
                Self::Others(sorted, others)
            }
            None => Self::Directions(
                steps.iter().map(|step| Direction::new(step, tops, &mut count)).collect(),
            ),
        };
        (numbering, count)
    }

    /// Visits the lines through a position. Equal heaps give the same line twice.
    #[inline]
    pub fn each(&self, at: &[i64], shuffled: &mut Vec<i64>, mut visit: impl FnMut(usize)) {
        match self {
            Self::Directions(all) => all.iter().for_each(|direction| visit(direction.line(at))),
            Self::Others(heaps, others) => {
                shuffled.clear();
                shuffled.extend_from_slice(&at[..=others.dimensions()]);
                for left_out in 0..*heaps {
                    shuffled.swap(0, left_out);
                    visit(others.rank(shuffled));
                }
            }
        }
    }

    /// Whether each step along `axis` changes the number of a line by the same amount.
    pub fn is_even_along(&self, axis: usize) -> bool {
        match self {
            Self::Directions(all) => all.iter().all(|it| it.step == 1 || it.pivot != axis),
            Self::Others(heaps, _) => axis == heaps - 1,
        }
    }
}

impl Direction {
    /// Its lines take the numbers from `count` on.
    fn new(step: &[i64], tops: &[i64], count: &mut usize) -> Self {
        let (pivot, extents) = extents(step, tops);
        let (mut strides, mut size) = (vec![0; step.len()], 1);
        for c in (0..step.len()).rev() {
            strides[c] = size;
            size *= extents[c];
        }
        let slope: i64 = strides.iter().zip(step).map(|(stride, fall)| stride * fall).sum();
        let margin = tops[pivot] / step[pivot] * (slope - strides[pivot] * step[pivot]);
        let origin = *count as i64 + margin;
        *count += size.to_usize();
        Self { pivot, step: step[pivot], strides, slope, origin }
    }

    #[inline]
    fn line(&self, at: &[i64]) -> usize {
        let steps = if self.step == 1 { at[self.pivot] } else { at[self.pivot] / self.step };
        let place: i64 = self.strides.iter().zip(at).map(|(stride, size)| stride * size).sum();
        (self.origin + place - steps * self.slope).to_usize()
    }
}
