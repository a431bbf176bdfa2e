//! Lays a picture out: title, cells, axes and legend.

use super::colour::{self, Colour, FAINT_INK, INK, MARK, PAPER, RULING};
use super::grid::MAX_SIDE;
use super::shape::{Area, Drawing, Font, Shape};
use super::{Blend, Grid, Legend, Picture};
use bouton_rules::narrow::{Narrow, whole_size};

const MARGIN: usize = 24;
const LINE: usize = 26;
const TICK: usize = 6;
/// Cells get whole pixels, as many as keep the plot within this size.
#[expect(clippy::cast_possible_truncation, reason = "a small constant")]
const PLOT_SIDE: usize = MAX_SIDE as usize;
const MIN_PLOT_WIDTH: usize = 600;
const SCALE_WIDTH: usize = 256;
/// With at most this share of its cells marked, a plot has room for larger marks.
const SPARSE: f64 = 0.01;

pub fn lay_out(picture: &Picture) -> Drawing {
    let grid = &picture.grid;
    let size = grid.size();
    let zoom = zoom(size);
    let labels = Font::Plain.width_of(&grid.largest()[1].to_string());
    let plot = Area {
        left: MARGIN + labels + 2 * TICK,
        top: MARGIN + 3 * LINE + TICK,
        width: size[0] * zoom[0],
        height: size[1] * zoom[1],
    };
    let overhang = Font::Plain.width_of(&grid.largest()[0].to_string()) / 2;
    let mut chart = Chart {
        drawing: Drawing {
            width: plot.left + plot.width.max(MIN_PLOT_WIDTH) + overhang + MARGIN,
            height: plot.bottom() + 4 * LINE + 2 * TICK + MARGIN,
            description: format!("{}: {}", picture.title, picture.subtitle),
            shapes: Vec::new(),
        },
        plot,
        zoom,
        grid,
    };
    chart.text(MARGIN, MARGIN - TICK, &picture.title, Font::Title, INK);
    chart.text(MARGIN, MARGIN - TICK + LINE, &picture.subtitle, Font::Plain, FAINT_INK);
    match &picture.legend {
        Legend::Marks(name) => chart.marks(name),
        Legend::Scale { name, blank } => chart.heat_map(name, blank),
    }
    chart.axes(&picture.axes);
    chart.drawing
}

/// Pixels for each cell. Cells are square unless one axis is much the shorter.
fn zoom(size: [usize; 2]) -> [usize; 2] {
    let fit = |cells: usize, pixels: usize| (pixels / cells).clamp(1, 48);
    let square = fit(size[0].max(size[1]), PLOT_SIDE);
    size.map(|cells| square.max(fit(cells, PLOT_SIDE * 5 / 8)))
}

/// Round numbers from 0 to `largest`, at most `room` steps apart in all.
pub(super) fn ticks(largest: u64, room: u64) -> impl Iterator<Item = u64> {
    // Tables that end just below a power of two are about binary digits.
    let binary = largest >= 31 && largest & largest.wrapping_add(1) == 0;
    let steps: Vec<u64> = match binary {
        true => (0..64).map(|power| 1 << power).collect(),
        false => (0..19).flat_map(|power| [1, 2, 5].map(|n| n * 10u64.pow(power))).collect(),
    };
    let step = steps.into_iter().find(|step| largest / step <= room).unwrap_or(largest);
    (0..=largest / step).map(move |index| index * step)
}

struct Chart<'a> {
    drawing: Drawing,
    plot: Area,
    zoom: [usize; 2],
    grid: &'a Grid,
}

impl Chart<'_> {
    fn block(&mut self, left: usize, top: usize, [width, height]: [usize; 2], colour: Colour) {
        self.drawing.shapes.push(Shape::Block(Area { left, top, width, height }, colour));
    }

    fn frame(&mut self, area: Area, colour: Colour) {
        for top in [area.top - 1, area.bottom()] {
            self.block(area.left - 1, top, [area.width + 2, 1], colour);
        }
        for left in [area.left - 1, area.right()] {
            self.block(left, area.top, [1, area.height], colour);
        }
    }

    /// Cut short at the edge of the drawing. Gives the place where it ends.
    fn text(&mut self, left: usize, top: usize, text: &str, font: Font, colour: Colour) -> usize {
        let room = self.drawing.width.saturating_sub(left + TICK) / font.advance();
        let text: String = match text.chars().count() <= room {
            true => text.into(),
            false => text.chars().take(room.saturating_sub(3)).chain("...".chars()).collect(),
        };
        let end = left + font.width_of(&text);
        self.drawing.shapes.push(Shape::Text { left, top, text, font, colour });
        end
    }

    fn label(&mut self, left: usize, top: usize, text: &str) -> usize {
        self.text(left, top, text, Font::Plain, INK)
    }

    /// The ticks of an axis, each with its distance from the origin in pixels.
    fn ticks(&self, axis: usize) -> Vec<(u64, usize)> {
        let (largest, span) = (self.grid.largest()[axis], self.grid.span()[axis]);
        let room = match axis {
            0 => self.plot.width / (Font::Plain.width_of(&largest.to_string()) + 3 * TICK),
            _ => self.plot.height / (3 * LINE / 2),
        };
        let place = |tick: u64| (tick / span).to_usize() * self.zoom[axis] + self.zoom[axis] / 2;
        ticks(largest, room.clamp(1, 12) as u64).map(|tick| (tick, place(tick))).collect()
    }

    fn axes(&mut self, [across, up]: &[String; 2]) {
        let plot = self.plot;
        self.frame(plot, FAINT_INK);
        for (tick, offset) in self.ticks(0) {
            let (text, x) = (tick.to_string(), plot.left + offset);
            self.block(x, plot.bottom(), [1, TICK], FAINT_INK);
            self.label(x - Font::Plain.width_of(&text) / 2, plot.bottom() + TICK + 2, &text);
        }
        for (tick, offset) in self.ticks(1) {
            let (text, y) = (tick.to_string(), plot.bottom() - 1 - offset);
            self.block(plot.left - TICK, y, [TICK, 1], FAINT_INK);
            let left = plot.left - 2 * TICK - Font::Plain.width_of(&text);
            self.label(left, y - Font::Plain.height() / 2, &text);
        }
        let centred = plot.width.saturating_sub(Font::Title.width_of(across)) / 2;
        self.text(plot.left + centred, plot.bottom() + TICK + LINE, across, Font::Title, INK);
        self.text(MARGIN, plot.top - LINE - TICK, up, Font::Title, INK);
    }

    fn cells(&mut self, colour: impl Fn(f64) -> Colour) {
        let columns = self.grid.size()[0];
        let upwards: Vec<Colour> = self.grid.numbers().map(|n| n.map_or(PAPER, &colour)).collect();
        let cells = upwards.rchunks(columns).flatten().copied().collect();
        self.drawing.shapes.push(Shape::Mosaic { area: self.plot, columns, cells });
    }

    fn range(&self) -> Option<(f64, f64)> {
        let numbers = self.grid.numbers().flatten().map(|number| (number, number));
        numbers.reduce(|(low, high), (number, _)| (low.min(number), high.max(number)))
    }

    fn marks(&mut self, name: &str) {
        let [columns, rows] = self.grid.size();
        let marked = self.grid.numbers().flatten().count();
        let (low, high) = self.range().unwrap_or((1.0, 1.0));
        if (marked as f64) < SPARSE * (columns * rows) as f64 {
            self.dots();
        } else if low == high {
            self.cells(|_| MARK);
        } else {
            self.cells(|count| colour::density((count - low) / (high - low)));
            self.scale(name, (low, high), colour::density);
            return self.note_span("and its colour counts them");
        }
        self.swatch(self.plot.left, name, MARK);
        self.note_span("and is marked if it holds any");
    }

    /// Marks of at least three pixels, over a ruling.
    fn dots(&mut self) {
        let (plot, zoom, columns) = (self.plot, self.zoom, self.grid.size()[0]);
        for (_, offset) in self.ticks(0) {
            self.block(plot.left + offset, plot.top, [1, plot.height], RULING);
        }
        for (_, offset) in self.ticks(1) {
            self.block(plot.left, plot.bottom() - 1 - offset, [plot.width, 1], RULING);
        }
        let rim = zoom.map(|pixels| usize::from(pixels < 3));
        for (index, _) in self.grid.numbers().enumerate().filter(|(_, count)| count.is_some()) {
            let left = plot.left + index % columns * zoom[0] - rim[0];
            let top = plot.bottom() - (index / columns + 1) * zoom[1] - rim[1];
            self.block(left, top, [0, 1].map(|axis| zoom[axis] + 2 * rim[axis]), MARK);
        }
    }

    fn heat_map(&mut self, name: &str, blank: &str) {
        let mut end = self.plot.left;
        if let Some((low, high)) = self.range() {
            let (low, high) = (low.floor(), high.ceil().max(low.floor() + 1.0));
            self.cells(|number| colour::heat((number - low) / (high - low)));
            end = self.scale(name, (low, high), colour::heat) + MARGIN;
        }
        if self.grid.numbers().any(|number| number.is_none()) {
            self.swatch(end, blank, PAPER);
        }
        let least = self.grid.blend() == Blend::Least;
        self.note_span(if least { "and shows the least" } else { "and shows the mean" });
    }

    fn legend_top(&self) -> usize {
        self.plot.bottom() + 2 * (LINE + TICK)
    }

    fn swatch(&mut self, left: usize, name: &str, colour: Colour) {
        let area = Area { left, top: self.legend_top() + 3, width: 14, height: 14 };
        self.drawing.shapes.push(Shape::Block(area, colour));
        self.frame(area, FAINT_INK);
        self.label(area.right() + 2 * TICK, self.legend_top(), name);
    }

    /// Gives the place where it ends.
    fn scale(&mut self, name: &str, (low, high): (f64, f64), colour: fn(f64) -> Colour) -> usize {
        let top = self.legend_top();
        let left = self.label(self.plot.left, top, &format!("{name}: {low}")) + TICK;
        let columns = whole_size((high - low + 1.0).min(64.0));
        let cells = (0..columns).map(|step| colour(step as f64 / (columns - 1) as f64)).collect();
        let width = SCALE_WIDTH.min(self.drawing.width / 5);
        let area = Area { left, top: top + 3, width, height: 14 };
        self.drawing.shapes.push(Shape::Mosaic { area, columns, cells });
        self.label(area.right() + TICK, top, &high.to_string())
    }

    fn note_span(&mut self, meaning: &str) {
        let [across, up] = self.grid.span();
        if [across, up] != [1, 1] {
            let note = format!("A cell spans {across} by {up}, {meaning}.");
            self.text(self.plot.left, self.legend_top() + LINE, &note, Font::Plain, FAINT_INK);
        }
    }
}
