//! Tables as NumPy arrays (format version 1.0), with the rows and columns of the CSV.

use std::io::{self, Read, Seek, Write};

use super::Rows;
use crate::{Refusal, Result};

/// The header holds the number of rows, and `out` may be a pipe, so the rows wait in `spool`.
pub fn write(rows: &Rows, mut spool: impl Read + Write + Seek, out: &mut dyn Write) -> Result<()> {
    // Signed, so that differences of heaps come out right.
    let bytes = match rows.request.max.0.to_u64().unwrap_or(u64::MAX) {
        ..0x8000_0000 if !rows.request.grundy => 4,
        ..0x8000_0000_0000_0000 => 8,
        _ => return Err(Refusal::bad_input("NumPy's integers end below 2^63")),
    };
    let mut count = 0u64;
    rows.stream("", &mut spool, |data, heaps, value| {
        count += 1;
        for number in heaps.iter().chain(&value) {
            data.extend(number.to_le_bytes());
            data.truncate(data.len() - (8 - bytes));
        }
    })?;
    out.write_all(&header(bytes, count, rows.column_names().len()))?;
    spool.rewind()?;
    io::copy(&mut spool, out)?;
    Ok(())
}

fn header(bytes: usize, rows: u64, columns: usize) -> Vec<u8> {
    const LENGTH: u8 = 128 - 10;
    let fields =
        format!("{{'descr': '<i{bytes}', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let padded = format!("{fields:0$}\n", usize::from(LENGTH) - 1);
    [b"\x93NUMPY\x01\x00".as_slice(), &[LENGTH, 0], padded.as_bytes()].concat()
}
