//! Points gathered in a bounded number of cells.

use bouton_rules::narrow::Narrow;

/// The most cells along each axis.
pub const MAX_SIDE: u64 = 1024;

/// How a cell sums up the numbers that fall in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Count,
    Least,
    Mean,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    count: u64,
    /// The least number, or the sum.
    amount: f64,
}

/// Along each axis a cell spans a power of two, so that patterns in binary digits stay sharp.
#[derive(Clone, Debug)]
pub struct Grid {
    blend: Blend,
    largest: [u64; 2],
    /// The logarithm of a cell's span.
    shift: [u32; 2],
    stride: usize,
    cells: Vec<Cell>,
}

impl Grid {
    /// For points from 0 to `largest` along each axis.
    pub fn new(largest: [u64; 2], blend: Blend) -> Self {
        let shift = largest.map(shift_for);
        let [columns, rows] = [0, 1].map(|axis| (largest[axis] >> shift[axis]).to_usize() + 1);
        let cells = vec![Cell::default(); columns * rows];
        Self { blend, largest, shift, stride: columns, cells }
    }

    /// Counts points whose range is not known in advance.
    pub fn growing() -> Self {
        Self { largest: [0, 0], ..Self::new([MAX_SIDE - 1; 2], Blend::Count) }
    }

    pub fn add(&mut self, x: u64, y: u64, number: u64) {
        if x > self.largest[0] || y > self.largest[1] {
            self.extend([x.max(self.largest[0]), y.max(self.largest[1])]);
        }
        let index = (y >> self.shift[1]).to_usize() * self.stride + (x >> self.shift[0]).to_usize();
        self.merge(index, Cell { count: 1, amount: number as f64 });
    }

    fn merge(&mut self, index: usize, other: Cell) {
        let cell = &mut self.cells[index];
        cell.amount = match self.blend {
            Blend::Least if cell.count > 0 => cell.amount.min(other.amount),
            _ => cell.amount + other.amount,
        };
        cell.count += other.count;
    }

    fn extend(&mut self, largest: [u64; 2]) {
        let (shift, side) = (largest.map(shift_for), MAX_SIDE.to_usize());
        if shift != self.shift || self.cells.len() < side * side {
            let old = std::mem::replace(&mut self.cells, vec![Cell::default(); side * side]);
            for (index, cell) in old.into_iter().enumerate().filter(|(_, cell)| cell.count > 0) {
                let column = (index % self.stride) >> (shift[0] - self.shift[0]);
                let row = (index / self.stride) >> (shift[1] - self.shift[1]);
                self.merge(row * side + column, cell);
            }
        }
        (self.largest, self.shift, self.stride) = (largest, shift, side);
    }

    pub fn blend(&self) -> Blend {
        self.blend
    }

    /// The end of each axis.
    pub fn largest(&self) -> [u64; 2] {
        self.largest
    }

    /// How many numbers a cell spans along each axis.
    pub fn span(&self) -> [u64; 2] {
        self.shift.map(|shift| 1 << shift)
    }

    /// The numbers of columns and of rows.
    pub fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| (self.largest[axis] >> self.shift[axis]).to_usize() + 1)
    }

    /// Each cell's number, if a point fell in it: row by row, from the origin.
    pub fn numbers(&self) -> impl Iterator<Item = Option<f64>> {
        let [columns, rows] = self.size();
        let cells = self.cells.chunks(self.stride).take(rows).flat_map(move |row| &row[..columns]);
        cells.map(|cell| {
            (cell.count > 0).then(|| match self.blend {
                Blend::Count => cell.count as f64,
                Blend::Least => cell.amount,
                Blend::Mean => cell.amount / cell.count as f64,
            })
        })
    }
}

fn shift_for(largest: u64) -> u32 {
    (largest / MAX_SIDE).checked_ilog2().map_or(0, |log| log + 1)
}
