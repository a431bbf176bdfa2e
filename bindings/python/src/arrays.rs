//! Tables as arrays. Their integers are signed, so that differences of heaps come out right.

use std::ops::ControlFlow::{Break, Continue};

use bouton::{Limits, Shortage};
use bouton_front::table::Rows;
use bouton_front::{Kind, Refusal, Result};
use bouton_rules::narrow::Narrow;
use numpy::ndarray::{ArrayD, IxDyn};

const CELL_BYTES: u64 = size_of::<i64>() as u64;
/// NumPy 1 has no more.
const MAX_AXES: usize = 32;
/// Stands where the heaps are no position, or are not in the table.
const NO_VALUE: i64 = -1;

fn beyond_memory(bytes: Option<u64>) -> Refusal {
    let refusal = Refusal::no_answer("the array would pass the memory limit");
    Refusal { shortage: Some(Shortage::Memory(bytes)), ..refusal }
}

fn beyond_integers() -> Refusal {
    Refusal::no_answer("NumPy's integers end below 2**63")
}

/// A position a row.
pub fn lost(rows: &Rows, limits: &Limits) -> Result<ArrayD<i64>> {
    let (room, mut cells) = (limits.memory() / CELL_BYTES, Vec::new());
    rows.for_each(|heaps, _| {
        cells.extend(heaps.iter().map(|heap| heap.cast_signed()));
        if cells.len() as u64 <= room { Continue(()) } else { Break(()) }
    })?;
    if cells.len() as u64 > room {
        return Err(beyond_memory(None));
    }
    if cells.iter().fold(0, |all, cell| all | cell) < 0 {
        return Err(beyond_integers());
    }
    ArrayD::from_shape_vec(IxDyn(&[cells.len() / rows.heaps, rows.heaps]), cells)
        .map_err(|error| Refusal::new(Kind::Internal, error.to_string()))
}

/// One axis for each heap.
pub fn shape(rows: &Rows, limits: &Limits) -> Result<Vec<usize>> {
    let axes = rows.heaps;
    if axes > MAX_AXES {
        return Err(Refusal::no_answer(format!("an array has at most {MAX_AXES} axes")));
    }
    let side = rows.request.max.0.to_u64().unwrap_or(u64::MAX).saturating_add(1);
    match side.saturating_pow(axes.to_u32()).saturating_mul(CELL_BYTES) {
        bytes if bytes > limits.memory() => Err(beyond_memory(Some(bytes))),
        _ => Ok(vec![side.to_usize(); axes]),
    }
}

pub fn fill(cells: &mut [i64], side: usize, rows: &Rows) -> Result<()> {
    let index = |heaps: &[u64]| heaps.iter().fold(0, |index, &heap| index * side + heap.to_usize());
    // Rows come in the order of their cells, so each cell is written just once.
    let (mut filled, mut all_bits) = (0, 0);
    rows.for_each(|heaps, value| {
        let (at, value) = (index(heaps), value.unwrap_or_default().cast_signed());
        if at > filled {
            cells[filled..at].fill(NO_VALUE);
        }
        (cells[at], filled, all_bits) = (value, at + 1, all_bits | value);
        Continue(())
    })?;
    cells[filled..].fill(NO_VALUE);
    if all_bits < 0 {
        return Err(beyond_integers());
    }
    if rows.sorted {
        copy_to_other_orders(cells, side, rows.heaps);
    }
    Ok(())
}

/// Exchanging two heaps that are out of order leads to an earlier cell, which is complete. The
/// heaps after those two stay as they are, so whole blocks are copied.
fn copy_to_other_orders(cells: &mut [i64], side: usize, axes: usize) {
    fn visit(cells: &mut [i64], side: usize, start: usize, block: usize, before: usize) {
        for heap in 0..side {
            let at = start + heap * block;
            if heap < before {
                let from = at - (before - heap) * (side - 1) * block;
                cells.copy_within(from..from + block, at);
            } else if block > 1 {
                visit(cells, side, at, block / side, heap);
            } else {
                return;
            }
        }
    }
    visit(cells, side, 0, side.pow(axes.to_u32() - 1), 0);
}
