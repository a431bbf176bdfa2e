//! States saved along the way, from which any row can be worked out again.

use bouton_rules::narrow::saturated_size;

const MAX_BYTES: u64 = 16 << 20;

/// The windows before a row, of all layers but the first `frozen`.
pub(super) struct Snapshot {
    pub row: u64,
    pub frozen: usize,
    pub windows: Vec<u64>,
}

impl Snapshot {
    fn bytes(&self) -> usize {
        64 + 8 * self.windows.len()
    }
}

pub(super) struct History {
    snapshots: Vec<Snapshot>,
    /// A power of two.
    spacing: u64,
    bytes: usize,
    /// Beyond this, every other snapshot is dropped.
    room: usize,
}

impl History {
    pub fn new(memory: u64) -> History {
        History {
            snapshots: vec![],
            spacing: 32,
            bytes: 0,
            room: saturated_size(MAX_BYTES.min(memory / 16)),
        }
    }

    pub fn wants(&self, row: u64) -> bool {
        row & (self.spacing - 1) == 0 && self.snapshots.last().is_none_or(|last| last.row < row)
    }

    /// The first row after this one that it may want.
    pub fn next_wanted(&self, row: u64) -> u64 {
        (row + 1).next_multiple_of(self.spacing)
    }

    pub fn add(&mut self, snapshot: Snapshot) {
        self.bytes += snapshot.bytes();
        self.snapshots.push(snapshot);
        if self.bytes > self.room && self.snapshots.len() > 2 {
            self.spacing *= 2;
            self.snapshots.retain(|snapshot| snapshot.row.is_multiple_of(self.spacing));
            self.bytes = self.snapshots.iter().map(Snapshot::bytes).sum();
        }
    }

    /// The last one at or before this row. Row 0 is always there.
    pub fn before(&self, row: u64) -> &Snapshot {
        &self.snapshots[self.snapshots.partition_point(|snapshot| snapshot.row <= row) - 1]
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
