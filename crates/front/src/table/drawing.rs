//! Which picture shows a table.

use std::ops::ControlFlow::Continue;

use super::{Rows, TableRequest};
use crate::Result;
use crate::json::Decimal;
use crate::picture::{self, Blend, Grid, Legend, Picture};
use bouton_rules::words::printable;

impl Rows {
    /// Heaps that the picture has no room for, and that the slice leaves free, are set to 1, 2, …
    pub fn picture(&self) -> Result<Picture> {
        let room = if self.request.grundy { 2 } else { 3 };
        let surplus = (self.heaps - self.slice.len()).saturating_sub(room);
        let max = self.request.max.0.to_u64().unwrap_or(u64::MAX);
        let sizes = (1..).filter(|size| !self.slice.contains(size)).map(|size| size.min(max));
        let mut rows = self.clone();
        rows.request.slice.extend(sizes.take(surplus));
        rows.sliced()?.picture_of_slice()
    }

    fn picture_of_slice(&self) -> Result<Picture> {
        let TableRequest { max: Decimal(max), grundy, given, slice, .. } = &self.request;
        let (value, windows) = (picture::value_name(&self.game), self.windows()?);
        let free = self.heap_names().into_iter().skip(slice.len()).zip(&windows);
        let names: Vec<String> = free.map(|(name, window)| window.name(name)).collect();
        let mut subject = if *grundy { format!("{value}s") } else { "Lost positions".into() };
        let lost = Legend::Marks("lost".into());
        let scale =
            |name: &str, blank: &str| Legend::Scale { name: name.into(), blank: blank.into() };
        let plane = |blend| self.plane(blend, &windows);
        let first_two = || [names[0].clone(), names[1].clone()];
        let (axes, legend, grid) = match (&names[..], grundy) {
            ([x], true) => {
                let legend = Legend::Marks("heaps with that value".into());
                ([x.clone(), value.into()], legend, self.plot(&windows)?)
            }
            ([x], false) => {
                let width = line_width(windows[0].length);
                let x = if windows[0].start > 0 { format!("({x})") } else { x.clone() };
                let axes = [format!("{x} % {width}"), format!("{x} // {width}")];
                (axes, lost, self.lines(width, &windows)?)
            }
            ([_, _], true) => (first_two(), scale("value", "not a position"), plane(Blend::Mean)?),
            ([_, _], false) => (first_two(), lost, plane(Blend::Count)?),
            _ => {
                subject = format!("The least {} that loses", names[2]);
                (first_two(), scale(&names[2], &format!("none up to {max}")), plane(Blend::Least)?)
            }
        };
        let fixed = self.column_names().into_iter().zip(slice);
        let fixed: String = fixed.map(|(name, size)| format!(", {name} = {size}")).collect();
        let given: String = given.iter().map(|given| format!(", given {given}")).collect();
        let subtitle =
            format!("{subject}, heaps up to {max}{fixed}{}", printable(&given).collect::<String>());
        Ok(Picture { title: picture::title(&self.game), subtitle, axes, legend, grid })
    }

    /// For each free heap, the sizes that the given condition leaves it.
    fn windows(&self) -> Result<Vec<Window>> {
        let mut ranges = self.table.ranges()?;
        ranges.resize(self.heaps, (0, 0));
        if self.sorted && !self.slice.is_empty() {
            // Any heap of a row may then be a free one.
            ranges = vec![(ranges[0].0, ranges[self.heaps - 1].1); self.heaps];
        }
        let window = |&(low, high): &(u64, u64)| {
            // An axis that leaves out less than it shows reads better from 0.
            let start = if low > high - low { low } else { 0 };
            Window { start, length: high - start }
        };
        Ok(ranges[self.slice.len()..].iter().map(window).collect())
    }

    fn gather(&self, mut grid: Grid, add: impl Fn(&mut Grid, [u64; 3], u64)) -> Result<Grid> {
        self.for_each(|heaps, value| {
            let mut free = self.free_heaps(heaps);
            add(&mut grid, [(); 3].map(|()| free.next().unwrap_or(0)), value.unwrap_or(0));
            Continue(())
        })?;
        Ok(grid)
    }

    fn plot(&self, windows: &[Window]) -> Result<Grid> {
        let start = windows[0].start;
        self.gather(Grid::growing(), |grid, [heap, ..], value| grid.add(heap - start, value, 1))
    }

    /// One heap's sizes, wrapped like text: a period shows as stripes.
    fn lines(&self, width: u64, windows: &[Window]) -> Result<Grid> {
        let Window { start, length } = windows[0];
        let grid = Grid::new([width - 1, length / width], Blend::Count);
        self.gather(grid, |grid, [heap, ..], _| {
            grid.add((heap - start) % width, (heap - start) / width, 1)
        })
    }

    /// Two heaps as the axes. Where a row stands for all its orders, each order is drawn, unless a
    /// condition has picked one.
    fn plane(&self, blend: Blend, windows: &[Window]) -> Result<Grid> {
        let any_order = self.sorted && self.request.given.is_none();
        let least = windows.get(2).map_or(0, |window| window.start);
        let both_ways = |grid: &mut Grid, x: u64, y: u64, number| {
            grid.add(x - windows[0].start, y - windows[1].start, number);
            if any_order && x != y {
                grid.add(y, x, number);
            }
        };
        let grid = Grid::new([windows[0].length, windows[1].length], blend);
        self.gather(grid, |grid, [x, y, z], value| {
            both_ways(grid, x, y, if self.request.grundy { value } else { z - least });
            if any_order && blend == Blend::Least {
                both_ways(grid, x, z, y);
                both_ways(grid, y, z, x);
            }
        })
    }
}

/// The sizes from `start` to `start + length`, which an axis shows less `start`.
#[derive(Clone, Copy)]
struct Window {
    start: u64,
    length: u64,
}

impl Window {
    fn name(&self, heap: String) -> String {
        if self.start == 0 { heap } else { format!("{heap} - {}", self.start) }
    }
}

/// A round number that makes the wrapped sizes about a square.
fn line_width(max: u64) -> u64 {
    let round = (1..11).flat_map(|power| [1, 2, 5].map(|n| n * 10u64.pow(power)));
    round.filter(|&width| width >= max.isqrt()).min().unwrap_or(max)
}
