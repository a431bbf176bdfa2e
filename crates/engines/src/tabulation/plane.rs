//! The line sieve for two heaps, where all moves run along rays and one lowers a heap freely.
//!
//! Each size of the other heap then has one lost position: the first that lies on no line with an
//! earlier one. One bit for each line is all the memory that this takes.

use super::reach::HUGE;
use super::shape::BoundedShape;
use crate::bits;
use crate::shape::Falls;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::term::{Term, Var, implies};

pub(super) struct Plane {
    /// The heap that is lowered freely.
    pub axis: usize,
    /// From this size on, no position is lost, and no other move leads to a lost one.
    pub end: i64,
    /// For each size of the other heap; `HUGE` if it is past the table.
    partners: Vec<i64>,
}

/// The lines of one direction that a move to a lost position has reached.
struct Direction {
    /// How much the other heap and the axis fall.
    step: (i64, i64),
    /// The bits for one remainder of the other heap.
    stride: i64,
    shift: i64,
    /// The bit for the line through size 0 of the current row; those for larger sizes follow it.
    origin: usize,
    taken: Vec<u64>,
    /// For each word, one that is no further on than the next with a clear bit.
    skips: Vec<usize>,
}

impl Direction {
    fn enter(&mut self, row: i64) {
        let (down, along) = self.step;
        self.origin = (row % down * self.stride + self.shift - row / down * along).to_usize();
    }

    /// The 64 bits from this one on.
    fn bits_from(&self, bit: usize) -> u64 {
        let (word, rest) = (bit / 64, bit % 64);
        self.taken[word] >> rest | self.taken[word + 1] << 1 << (63 - rest)
    }

    /// A bit from this one on, before which all are set.
    fn skip(&mut self, bit: usize) -> usize {
        let mut word = bit / 64;
        while self.skips[word] != word {
            self.skips[word] = self.skips[self.skips[word]];
            word = self.skips[word];
        }
        bit.max(word * 64)
    }

    /// Takes the line through this size of the current row, which another ray may have done already.
    fn take(&mut self, size: usize) {
        let (bit, word) = (self.origin + size, (self.origin + size) / 64);
        bits::set(&mut self.taken, bit);
        self.skips[word] = self.skips[word].max(word + usize::from(self.taken[word] == !0));
    }
}

impl Plane {
    pub fn build(
        shape: &BoundedShape,
        tops: &[i64],
        axis: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let ground = &shape.ground;
        let Some(rays) = shape.only_rays().filter(|_| ground.heaps == 2) else { return Ok(None) };
        let inside = |heap: usize| Term::number(tops[heap]).at_least(Var::Now(heap).into());
        let is_bounded =
            tops[axis] < HUGE && implies(&Term::all([0, 1].map(inside)), &ground.require);
        let (along, across): (Vec<_>, Vec<_>) =
            rays.into_iter().partition(|ray| ray.step[1 - axis] == 0);
        if !(ground.require == Term::TRUE || is_bounded) || !along.iter().any(|ray| ray.is_free()) {
            return Ok(None);
        }
        let pair = |step: &Falls| (step[1 - axis], step[axis]);
        let mut steps: Vec<_> = across.iter().map(|ray| pair(&ray.step)).collect();
        steps.sort_unstable();
        steps.dedup();
        // Each ray's shortest move, and the index of its direction.
        let firsts: Vec<_> = (across.iter())
            .map(|ray| (pair(&ray.first), steps.partition_point(|&it| it < pair(&ray.step))))
            .collect();
        // Each earlier row blocks at most one size for each ray.
        let rows = tops[1 - axis];
        let most = rows.saturating_mul(firsts.len() as i64).min(HUGE) + 1;
        let top = tops[axis].min(most);
        let slant = |&(down, along): &(i64, i64)| (rows / down).saturating_mul(along).min(HUGE);
        let lines = steps.iter().map(|step| step.0 as f64 * (slant(step) + top + 192) as f64);
        let bytes = 8.0 * rows as f64 + lines.sum::<f64>() / 4.0;
        budget.afford(
            "this table",
            bytes,
            rows as f64 * (25 * steps.len() + 5 * firsts.len() + 30) as f64,
        )?;
        let direction = |step: &(i64, i64)| {
            let (shift, stride) = (slant(step), slant(step) + top + 192);
            let words = bits::words_for(step.0 * stride);
            Direction {
                step: *step,
                stride,
                shift,
                origin: 0,
                taken: vec![0; words],
                skips: (0..words).collect(),
            }
        };
        let mut directions: Vec<Direction> = steps.iter().map(direction).collect();
        let (mut partners, mut meter) =
            (Vec::with_capacity(rows.to_usize() + 1), Meter::new(budget));
        for row in 0..=rows {
            directions.iter_mut().for_each(|direction| direction.enter(row));
            meter.spend(2 * firsts.len() as u64)?;
            for &((down, along), index) in firsts.iter().filter(|(first, _)| first.0 <= row) {
                let size: i64 = partners[(row - down).to_usize()] + along;
                if size <= top {
                    directions[index].take(size.to_usize());
                }
            }
            let is_stuck = |(first, _): &((i64, i64), usize)| first.0 > row || first.1 > 0;
            let least = usize::from(ground.misere && firsts.iter().all(is_stuck));
            let partner = first_open(&mut directions, least, top.to_usize(), &mut meter)?;
            partners.push(partner.map_or(HUGE, |size| size as i64));
            if row % (1 << 16) == 0 {
                budget.report("sieving", row as u64, Some(rows as u64));
            }
        }
        let reach = firsts.iter().map(|(first, index)| first.1 + slant(&steps[*index]));
        let end = most + reach.max().unwrap_or(0) + 1;
        meter.settle().map(|()| Some(Self { axis, end, partners }))
    }

    /// The size of the axis that loses, with the other heap as in this position.
    pub fn partner(&self, at: &[i64]) -> i64 {
        self.partners[at[1 - self.axis].to_usize()]
    }

    pub fn bytes(&self) -> u64 {
        8 * self.partners.len() as u64
    }
}

/// Finds the first size in a row whose lines are all free.
fn first_open(
    directions: &mut [Direction],
    mut size: usize,
    top: usize,
    meter: &mut Meter,
) -> Result<Option<usize>> {
    loop {
        meter.spend(3 * directions.len() as u64)?;
        for direction in directions.iter_mut() {
            size = direction.skip(direction.origin + size) - direction.origin;
            if size > top {
                return Ok(None);
            }
        }
        let taken = directions.iter().fold(0, |all, it| all | it.bits_from(it.origin + size));
        size += taken.trailing_ones() as usize;
        if size > top {
            return Ok(None);
        }
        if taken != !0 {
            return Ok(Some(size));
        }
    }
}
