//! A drawing as PNG.

use std::io::{self, Write};

use noto_sans_mono_bitmap::get_raster;

use super::colour::{Colour, PAPER, mix};
use super::shape::{Area, Drawing, Font, Shape};
use bouton_rules::narrow::Narrow;

pub fn write(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let pixels = vec![PAPER; drawing.width * drawing.height];
    let mut canvas = Canvas { width: drawing.width, pixels };
    for shape in &drawing.shapes {
        match shape {
            Shape::Block(area, colour) => canvas.paint(*area, |_, _, _| *colour),
            Shape::Mosaic { area, columns, cells } => {
                canvas.paint(*area, |x, y, _| area.cell_at(x, y, *columns, cells));
            }
            Shape::Text { left, top, text, font, colour } => {
                for (index, character) in text.chars().enumerate() {
                    canvas.letter(left + index * font.advance(), *top, character, *font, *colour);
                }
            }
        }
    }
    encode(&canvas.pixels, canvas.width, out)
}

pub fn encode(pixels: &[Colour], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width.to_u32(), (pixels.len() / width).to_u32());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}

struct Canvas {
    width: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    /// `colour` gets the place within the area, and what is there now.
    fn paint(&mut self, area: Area, colour: impl Fn(usize, usize, Colour) -> Colour) {
        let rows = self.pixels.chunks_mut(self.width).skip(area.top).take(area.height);
        for (y, row) in rows.enumerate() {
            for (x, pixel) in row.iter_mut().skip(area.left).take(area.width).enumerate() {
                *pixel = colour(x, y, *pixel);
            }
        }
    }

    fn letter(&mut self, left: usize, top: usize, character: char, font: Font, colour: Colour) {
        let (weight, height) = font.face();
        let found = [character, '?'].into_iter().find_map(|c| get_raster(c, weight, height));
        if let Some(glyph) = found {
            let area = Area { left, top, width: glyph.width(), height: glyph.height() };
            let cover = |x: usize, y: usize| f64::from(glyph.raster()[y][x]) / 255.0;
            self.paint(area, |x, y, below| mix(below, colour, cover(x, y)));
        }
    }
}
