//! What a drawing is made of. Places are in pixels from the top left corner.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster_width};

use super::colour::Colour;

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    /// For those who cannot see it.
    pub description: String,
    /// Later ones cover earlier ones.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn right(self) -> usize {
        self.left + self.width
    }

    pub fn bottom(self) -> usize {
        self.top + self.height
    }

    /// The colour of a pixel of this area, when it is filled with a mosaic.
    pub fn cell_at(self, x: usize, y: usize, columns: usize, cells: &[Colour]) -> Colour {
        cells[y * (cells.len() / columns) / self.height * columns + x * columns / self.width]
    }
}

pub enum Shape {
    Block(Area, Colour),
    /// Cells stretched over an area, row by row from the top.
    Mosaic {
        area: Area,
        columns: usize,
        cells: Vec<Colour>,
    },
    Text {
        left: usize,
        top: usize,
        text: String,
        font: Font,
        colour: Colour,
    },
}

/// Both are monospaced, so one layout serves PNG and SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    Title,
    Plain,
}

impl Font {
    pub fn face(self) -> (FontWeight, RasterHeight) {
        match self {
            Font::Title => (FontWeight::Bold, RasterHeight::Size20),
            Font::Plain => (FontWeight::Regular, RasterHeight::Size20),
        }
    }

    /// The width of a character.
    pub fn advance(self) -> usize {
        let (weight, height) = self.face();
        get_raster_width(weight, height)
    }

    pub fn height(self) -> usize {
        self.face().1.val()
    }

    pub fn width_of(self, text: &str) -> usize {
        text.chars().count() * self.advance()
    }
}
