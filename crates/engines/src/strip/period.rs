//! The shortest period of one strip.

use super::sweep::NO_CELL;
use super::watch::Cycle;
use bouton_kernel::period::Trust;
use bouton_rules::narrow::Narrow;
use bouton_rules::term::Factoring;

/// How the lost positions of a [`Strip`](super::Strip) repeat. It is proved by the sweep that
/// found it: see [`trust`](Self::trust).
///
/// Call the two free heaps `c` and `d`. Each `c` has at most one `d` that makes the position lost.
/// From `c ==` [`start`](Self::start) on, `(c, d)` is lost exactly when `(c + length, d + length)` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    length: u64,
    start: u64,
    max_difference: Option<u64>,
}

impl Period {
    /// From `d - c` in each row, up to the end of a proved cycle at least.
    pub(super) fn shortest(trace: &[u16], cycle: Cycle) -> Period {
        let (start, mut length) = (cycle.start.to_usize(), cycle.period.to_usize());
        let round = &trace[start..start + length];
        for prime in Factoring::Factors.of(cycle.period, &mut 0).iter().map(|it| it.to_usize()) {
            if round[length / prime..length] == round[..length - length / prime] {
                length /= prime;
            }
        }
        let upward =
            |row: usize| trace[if row < start { row } else { start + (row - start) % length }];
        let widest = trace.iter().filter(|&&difference| difference != NO_CELL).max().copied();
        let reach = widest.map_or(0, usize::from);
        // A partner below `c` is recorded in its own row.
        let downward =
            |row: usize| (1..=reach.min(row)).find(|&by| usize::from(upward(row - by)) == by);
        let repeats = |row: usize| upward(row) == upward(row + length);
        let settled = (0..start).rfind(|&row| !repeats(row)).map_or(0, |row| row + 1);
        let late = (settled..settled + reach).rfind(|&row| downward(row) != downward(row + length));
        let start = late.map_or(settled, |row| row + 1) as u64;
        Period { length: length as u64, start, max_difference: widest.map(u64::from) }
    }

    /// The shortest period.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Always [`Trust::Engine`]: to check the repeat, the kernel would have to make the same sweep.
    pub fn trust(&self) -> Trust {
        Trust::Engine
    }

    /// The least `c` from which `d - c` repeats.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The largest difference between the free heaps of a lost position, before the start too.
    /// There is none if no position of the strip is lost.
    pub fn max_difference(&self) -> Option<u64> {
        self.max_difference
    }
}
