//! Finds the lost positions with one prefix.

use super::addresses::{Addresses, Plane};
use super::filter::{FAR, Filter};
use super::plain;
use bouton_rules::Result;
use bouton_rules::budget::Meter;
use bouton_rules::narrow::Narrow;

#[derive(Default)]
pub(super) struct Found {
    pub count: u64,
    pub keeps: bool,
    /// `c` and `d`.
    pub pairs: Vec<[u32; 2]>,
    /// Some lost position may lie past the end of its row.
    pub overflowed: bool,
}

impl Found {
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "an inner loop; heaps have 32 bits in a sieve"
    )]
    fn add(&mut self, c: usize, d: usize) {
        self.count += 1;
        if self.keeps {
            self.pairs.push([c as u32, d as u32]);
        }
    }
}

pub(super) struct Task<'a> {
    addresses: &'a Addresses,
    filter: &'a Filter,
    /// The prefix, then `c` and `d`, then room for the filter.
    pub heaps: Vec<i64>,
    /// The prefix's own row, from bit 0: the sizes that complete a line with a lost position.
    own: Vec<u64>,
    /// The prefix without each of its different heaps.
    planes: Vec<Plane>,
    /// For each of those: its block, where the row at hand is, and its stride.
    rows: Vec<(usize, usize, usize)>,
    plane: Vec<i64>,
}

impl<'a> Task<'a> {
    pub fn new(addresses: &'a Addresses, filter: &'a Filter) -> Self {
        let own = vec![0; addresses.end().to_usize() / 64 + 1];
        let (planes, rows, plane) = Default::default();
        Self { addresses, filter, heaps: filter.registers.clone(), own, planes, rows, plane }
    }

    /// `blocks` are those of the first heap and, if it differs, of the second.
    pub fn sweep(
        &mut self,
        blocks: &mut [&mut [u64]; 2],
        found: &mut Found,
        meter: &mut Meter,
    ) -> Result<()> {
        let (addresses, length) = (self.addresses, self.addresses.tops.len() - 2);
        let prefix = &self.heaps[..length];
        self.planes.clear();
        for left_out in (0..length).rev().filter(|&i| prefix.get(i + 1) != Some(&prefix[i])) {
            self.plane.clear();
            self.plane.extend(prefix[..left_out].iter().chain(&prefix[left_out + 1..]));
            self.planes
                .push(addresses.plane(&self.plane, usize::from(left_out == 0 && length > 1)));
        }
        let from = prefix[length - 1].to_usize();
        let (at, stride) = addresses.row(self.planes[0], from);
        let (stored, rest) = self.own[from / 64..].split_at_mut(addresses.row_words(from));
        stored.iter_mut().enumerate().for_each(|(word, own)| *own = blocks[0][at + word * stride]);
        rest.fill(0);
        self.own[from / 64] |= !(!0 << (from % 64));
        meter.spend(50 + (addresses.starts.len() - from) as u64)?;
        let is_plain = prefix[0] >= self.filter.plain_from;
        let own = &mut self.own;
        match is_plain.then(|| plain::sweep(addresses, own, from, &self.planes, blocks, found)) {
            Some(Some(steps)) => meter.spend(steps),
            _ => self.sweep_with_care(from, blocks, found, meter),
        }
    }

    fn sweep_with_care(
        &mut self,
        from: usize,
        blocks: &mut [&mut [u64]; 2],
        found: &mut Found,
        meter: &mut Meter,
    ) -> Result<()> {
        let mut word = from / 64;
        while let Some(c) = next_open(self.addresses, &self.own, &mut word) {
            self.rows.clear();
            self.rows.extend(self.planes.iter().map(|&plane| {
                let (at, stride) = self.addresses.row(plane, c);
                (plane.block, at, stride)
            }));
            if let Some(d) = self.partner(c, blocks, found, meter)? {
                found.add(c, d);
                self.own[d / 64] |= 1 << (d % 64);
                for &(block, at, stride) in &self.rows {
                    blocks[block][at + (d / 64 - word) * stride] |= 1 << (d % 64);
                }
            }
            self.own[word] |= 1 << (c % 64);
        }
        Ok(())
    }

    /// The `d` that makes the position lost.
    #[inline]
    fn partner(
        &mut self,
        c: usize,
        blocks: &[&mut [u64]; 2],
        found: &mut Found,
        meter: &mut Meter,
    ) -> Result<Option<usize>> {
        let (filter, count, end) =
            (self.filter, self.addresses.tops.len(), self.addresses.row_end(c));
        let top = self.addresses.top();
        self.heaps[count - 2] = c as i64;
        for word in c / 64..end / 64 {
            let rows = self.rows.iter();
            let marks =
                rows.map(|&(block, at, stride)| blocks[block][at + (word - c / 64) * stride]);
            let mut open = !marks.fold(self.own[word], |all, marks| all | marks);
            meter.spend(count as u64)?;
            while open != 0 {
                let d = word * 64 + open.trailing_zeros() as usize;
                self.heaps[count - 1] = d as i64;
                if d > top {
                    return Ok(None);
                }
                if filter.admits(&mut self.heaps, count, meter)? {
                    return Ok(Some(d));
                }
                let is_far = filter.is_steady && d as i64 >= c as i64 + FAR;
                if is_far && !filter.is_legal(&mut self.heaps, meter)? {
                    return Ok(None);
                }
                open &= open - 1;
            }
        }
        found.overflowed |= end <= top;
        Ok(None)
    }
}

/// The next `c` whose line has no lost position yet. All bits below it are set.
#[inline(always)]
fn next_open(addresses: &Addresses, own: &[u64], word: &mut usize) -> Option<usize> {
    while own[*word] == !0 {
        *word += 1;
    }
    Some(*word * 64 + own[*word].trailing_ones() as usize)
        .filter(|&c| c + 1 < addresses.starts.len())
}
