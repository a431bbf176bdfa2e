//! The table, as cells for the page to draw and as files to keep.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{About, check_heap_count, too_large};
use crate::Result;
use crate::picture::{ImageFormat, Legend};
use crate::table::{Format, Rows, TableRequest};
use bouton_rules::Limits;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::whole;
use bouton_rules::number::Int;
use bouton_rules::term::Slots;

const MAX_HEAPS: usize = 8;
const MAX_SIZE: u64 = 511;
/// Evaluating a node of a term, with its share of setting the position up.
const STEPS_PER_NODE: u64 = 20;
const MAX_FILE_BYTES: usize = 16 << 20;

impl About<TableRequest> {
    fn rows(&self, limits: &Limits) -> Result<Rows> {
        check_heap_count(self.request.heaps.unwrap_or(0), MAX_HEAPS)?;
        if self.request.max.0 > MAX_SIZE.into() {
            return Err(too_large(format!("{MAX_SIZE} stones in a table's heap")));
        }
        self.request.rows(&self.game.game()?, limits)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    caption: String,
    names: Vec<String>,
    axes: [String; 2],
    size: [usize; 2],
    span: [u64; 2],
    scale: Option<Scale>,
    /// Row by row; the last row may be short.
    cells: Vec<Option<u64>>,
    /// The indices of the cells that `require` rules out.
    forbidden: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Scale {
    name: String,
    blank: String,
}

pub fn picture(table: About<TableRequest>, context: &mut Context) -> Result<Picture> {
    let rows = table.rows(context.limits)?;
    let picture = rows.picture()?;
    // One heap's sizes are wrapped in rows, the last of which may reach beyond the table.
    let TableRequest { max, slice, grundy, .. } = &table.request;
    let is_wrapped = rows.heaps == slice.len() + 1 && !grundy;
    let last = max.0.to_u64().filter(|_| is_wrapped).unwrap_or(u64::MAX);
    let cells = picture.grid.numbers().zip(0..=last).map(|(cell, _)| cell);
    Ok(Picture {
        forbidden: forbidden(&table, rows.heaps, picture.grid.size(), context.limits)?,
        caption: picture.subtitle,
        names: rows.heap_names(),
        axes: picture.axes,
        size: picture.grid.size(),
        span: picture.grid.span(),
        scale: match picture.legend {
            Legend::Marks(_) => None,
            Legend::Scale { name, blank } => Some(Scale { name, blank }),
        },
        cells: cells.map(|cell| cell.map(whole)).collect(),
    })
}

/// None are listed where a cell stands for many positions, or for a value.
fn forbidden(
    table: &About<TableRequest>,
    heaps: usize,
    [columns, rows]: [usize; 2],
    limits: &Limits,
) -> Result<Vec<usize>> {
    let (game, TableRequest { slice, grundy, .. }) = (table.game.game()?, &table.request);
    let free = heaps - slice.len();
    if game.setup.rules.requires.is_empty() || !(free == 2 || (free == 1 && !grundy)) {
        return Ok(vec![]);
    }
    let (ground, budget, mut found) = (game.ground(heaps)?, Budget::new(limits), Vec::new());
    let steps = STEPS_PER_NODE * (ground.require.size() + heaps) as u64;
    for cell in 0..columns * rows {
        budget.spend(steps)?;
        let place = if free == 1 { vec![cell] } else { vec![cell % columns, cell / columns] };
        let sizes = slice.iter().map(|&size| size.into()).chain(place.into_iter().map(Int::from));
        let now = game.start(sizes.collect())?.coordinates();
        let mut slots = Slots { now, next: vec![], locals: vec![Int::ZERO; ground.locals] };
        // The table has met any fault within it already, and a last row may reach beyond it.
        if !ground.require.holds(&mut slots).is_ok_and(|holds| holds) {
            found.push(cell);
        }
    }
    Ok(found)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Download {
    #[serde(flatten)]
    table: About<TableRequest>,
    format: FileKind,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum FileKind {
    Csv,
    Png,
    Svg,
}

/// Gives the size of the file.
pub fn download(request: Download, context: &mut Context) -> Result<usize> {
    let format = match request.format {
        FileKind::Csv => Format::Csv,
        FileKind::Png => Format::Image(ImageFormat::Png),
        FileKind::Svg => Format::Image(ImageFormat::Svg),
    };
    let mut file = BoundedFile::default();
    match request.table.rows(context.limits)?.write(format, &mut file) {
        Err(_) if file.overflowed => {
            Err(too_large(format!("{} MiB in a file", MAX_FILE_BYTES >> 20)))
        }
        written => written.map(|()| context.download(file.bytes)),
    }
}

#[derive(Default)]
struct BoundedFile {
    bytes: Vec<u8>,
    overflowed: bool,
}

impl Write for BoundedFile {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.overflowed |= self.bytes.len() + more.len() > MAX_FILE_BYTES;
        if self.overflowed {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.bytes.write(more)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
