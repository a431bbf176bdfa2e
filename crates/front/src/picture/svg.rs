//! A drawing as SVG.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::colour::{Colour, PAPER};
use super::png;
use super::shape::{Area, Drawing, Font, Shape};

/// A mosaic with more cells is embedded as an image; as shapes it would take megabytes.
const MAX_VECTOR_CELLS: usize = 64 * 64;

pub fn write(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let Drawing { width, height, description, shapes } = drawing;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
 viewBox="0 0 {width} {height}" role="img"
 font-family="'Noto Sans Mono', monospace" shape-rendering="crispEdges">"#
    )?;
    writeln!(out, "<title>{}</title>", escaped(description))?;
    block(Area { left: 0, top: 0, width: *width, height: *height }, PAPER, out)?;
    for shape in shapes {
        match shape {
            Shape::Block(area, colour) => block(*area, *colour, out)?,
            Shape::Mosaic { area, columns, cells } => mosaic(*area, *columns, cells, out)?,
            Shape::Text { left, top, text, font, colour } => writeln!(
                out,
                r#"<text x="{left}" y="{}" font-size="{}"{} fill="{}">{}</text>"#,
                top + font.height() * 3 / 4,
                // A monospaced character is 0.6 of the font size wide.
                font.advance() * 5 / 3,
                if *font == Font::Title { r#" font-weight="bold""# } else { "" },
                hex(*colour),
                escaped(text)
            )?,
        }
    }
    writeln!(out, "</svg>")
}

fn placed(Area { left, top, width, height }: Area) -> String {
    format!(r#"x="{left}" y="{top}" width="{width}" height="{height}""#)
}

fn block(area: Area, colour: Colour, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<rect {} fill="{}"/>"#, placed(area), hex(colour))
}

fn mosaic(area: Area, columns: usize, cells: &[Colour], out: &mut dyn Write) -> io::Result<()> {
    let (place, rows) = (placed(area), cells.len() / columns);
    if cells.len() > MAX_VECTOR_CELLS {
        // At full size, since some viewers blur an image that they enlarge.
        let row = |y| (0..area.width).map(move |x| area.cell_at(x, y, columns, cells));
        let mut image = Vec::new();
        png::encode(&(0..area.height).flat_map(row).collect::<Vec<_>>(), area.width, &mut image)?;
        return writeln!(
            out,
            r#"<image {place} style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(&image)
        );
    }
    writeln!(out, r#"<svg {place} viewBox="0 0 {columns} {rows}" preserveAspectRatio="none">"#)?;
    for (index, &colour) in cells.iter().enumerate().filter(|(_, colour)| **colour != PAPER) {
        let cell = Area { left: index % columns, top: index / columns, width: 1, height: 1 };
        block(cell, colour, out)?;
    }
    writeln!(out, "</svg>")
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text that stays text in XML.
pub fn escaped(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(forbidden, "\u{fffd}").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
