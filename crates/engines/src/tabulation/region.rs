//! Numbers the positions of a box or a staircase, and the states of the tokens.

use super::shape::BoundedShape;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, approximate};

/// All values of some coordinates up to their tops, in lexicographic order.
#[derive(Clone)]
pub(super) struct Region {
    /// The coordinates, most significant first, each with its top.
    axes: Vec<(usize, i64)>,
    /// So many of the first axes ascend, as their tops do.
    sorted: usize,
    /// What each value of a sorted axis but the last adds to the rank; it may wrap.
    shares: Vec<Vec<usize>>,
    /// The same for one unit of each other axis.
    strides: Vec<usize>,
    len: usize,
}

impl Region {
    /// The number of positions in such a region, found without building it.
    pub fn size(axes: &[usize], tops: &[i64], sorted: usize) -> f64 {
        // Inclusion and exclusion over the length of the last run that descends.
        let mut counts = vec![Int::ONE];
        for length in 1..=sorted {
            let runs = (1..=length).map(|run| {
                let top = tops[axes[length - run]];
                let choices = (0..run as i64).fold(Int::ONE, |n, i| n * (top + 1 - i) / (i + 1));
                choices * &counts[length - run] * if run % 2 == 1 { 1 } else { -1 }
            });
            counts.push(runs.sum());
        }
        let free = axes[sorted..].iter().map(|&c| tops[c] as f64 + 1.0);
        approximate(&counts[sorted]) * free.product::<f64>()
    }

    /// Its size must be known to be affordable.
    pub fn new(axes: &[usize], tops: &[i64], sorted: usize) -> Self {
        let axes: Vec<(usize, i64)> = axes.iter().map(|&c| (c, tops[c])).collect();
        let (tabled, mut strides, mut len) = (sorted.saturating_sub(1), vec![0; axes.len()], 1);
        for index in (tabled..axes.len()).rev() {
            strides[index] = len;
            len *= axes[index].1.to_usize() + 1;
        }
        let mut shares: Vec<Vec<usize>> = Vec::new();
        // How many ways the later axes go on, for each value of this one, and in all.
        let mut tails: Vec<usize> = Vec::new();
        for index in (0..tabled).rev() {
            let skipped = |value: usize| {
                if tails.is_empty() { value * strides[tabled] } else { tails[value] }
            };
            let (mut before, mut share, mut total) = (Vec::new(), Vec::new(), 0usize);
            for value in 0..=axes[index].1.to_usize() {
                before.push(total);
                share.push(total.wrapping_sub(skipped(value)));
                total += len - skipped(value);
            }
            shares.insert(0, share);
            (tails, len) = (before, total);
        }
        Self { axes, sorted, shares, strides, len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    #[inline]
    pub fn contains(&self, at: &[i64]) -> bool {
        self.axes.iter().all(|&(c, top)| at[c] as u64 <= top as u64)
    }

    #[inline]
    pub fn rank(&self, at: &[i64]) -> usize {
        let shares = self.axes.iter().zip(&self.strides).enumerate();
        shares.fold(0, |rank, (index, (&(c, _), stride))| {
            let value = at[c].to_usize();
            rank.wrapping_add(self.shares.get(index).map_or(value * stride, |share| share[value]))
        })
    }

    /// Steps to the next position. After the last, it returns false and leaves the first.
    #[inline]
    pub fn advance(&self, at: &mut [i64]) -> bool {
        advance(&self.axes, self.sorted, at)
    }
}

/// [`Region::advance`], for a region that need not be numbered.
#[inline]
pub(super) fn advance(axes: &[(usize, i64)], sorted: usize, at: &mut [i64]) -> bool {
    let Some(index) = axes.iter().rposition(|&(c, top)| at[c] < top) else {
        axes.iter().for_each(|&(c, _)| at[c] = 0);
        return false;
    };
    at[axes[index].0] += 1;
    let value = at[axes[index].0];
    for (later, &(c, _)) in axes.iter().enumerate().skip(index + 1) {
        at[c] = if later < sorted { value } else { 0 };
    }
    true
}

/// Every way that the uses of the tokens can stand. A *supply* is the number of one of them.
pub(super) struct Tokens {
    /// The first coordinate that counts uses.
    first: usize,
    region: Region,
    counts: Vec<Vec<i64>>,
    /// By supply, and then by what is spent: nothing, or a token.
    after: Vec<Vec<Option<usize>>>,
    before: Vec<Vec<Option<usize>>>,
}

impl Tokens {
    /// What one supply costs here, in bytes and in steps.
    pub const OVERHEAD: f64 = 400.0;

    pub fn count(shape: &BoundedShape, tops: &[i64]) -> f64 {
        tops[shape.ground.heaps + shape.ground.states..]
            .iter()
            .map(|&top| top as f64 + 1.0)
            .product()
    }

    /// Both players' tops for one token are the same.
    pub fn new(shape: &BoundedShape, tops: &[i64]) -> Self {
        let (ground, setup) = (&shape.ground, &shape.game.setup);
        let first = ground.heaps + ground.states;
        let region = Region::new(&(first..ground.width).collect::<Vec<_>>(), tops, 0);
        let after = vec![vec![None; setup.tokens.len() + 1]; region.len()];
        let mut tokens = Self { first, region, counts: vec![], before: after.clone(), after };
        let (mut at, mut next) = (vec![0; ground.width], vec![0; ground.width]);
        for supply in 0..tokens.region.len() {
            tokens.counts.push(at[first..].to_vec());
            for spent in 0..=setup.tokens.len() {
                let uses = |extra: usize| at[ground.heaps + extra];
                next[first..]
                    .copy_from_slice(&setup.pass_turn(spent.checked_sub(1), uses, |n| n - 1));
                if tokens.region.contains(&next) {
                    tokens.after[supply][spent] = Some(tokens.region.rank(&next));
                    tokens.before[tokens.region.rank(&next)][spent] = Some(supply);
                }
            }
            tokens.region.advance(&mut at);
        }
        tokens
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    #[inline]
    pub fn supply(&self, at: &[i64]) -> usize {
        self.region.rank(at)
    }

    #[inline]
    pub fn load(&self, supply: usize, at: &mut [i64]) {
        at[self.first..].iter_mut().zip(&self.counts[supply]).for_each(|(uses, n)| *uses = *n);
    }

    /// The next player's supply, if the move can be paid for.
    #[inline]
    pub fn after(&self, supply: usize, spend: Option<usize>) -> Option<usize> {
        self.after[supply][spend.map_or(0, |token| token + 1)]
    }

    #[inline]
    pub fn before(&self, supply: usize, spend: Option<usize>) -> Option<usize> {
        self.before[supply][spend.map_or(0, |token| token + 1)]
    }

    /// Each supply with its mirror image, if that is another, since play passes to and fro between
    /// the two. Spending leads to an earlier group.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let group = |supply: usize| match self.after(supply, None) {
            Some(mirror) if mirror != supply => (supply < mirror).then(|| vec![supply, mirror]),
            _ => Some(vec![supply]),
        };
        let mut groups: Vec<_> = (0..self.len()).filter_map(group).collect();
        groups.sort_by_key(|group| self.counts[group[0]].iter().sum::<i64>());
        groups
    }
}
