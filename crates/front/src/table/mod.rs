//! A table: counted, or in each format that it can be saved in.

mod drawing;
pub mod npy;
mod rows;
mod text;

use std::io::Write;

use serde::{Deserialize, Serialize};

pub use rows::Rows;

use super::json::{Decimal, Object, about};
use super::picture::ImageFormat;
use super::{Report, Result, Text};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableRequest {
    /// The number of heaps, unless the rules name them
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub heaps: Option<usize>,
    /// The largest heap, included
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max: Decimal,
    /// Keep only the positions that satisfy this
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXPR", allow_hyphen_values = true))]
    #[cfg_attr(test, ts(optional))]
    pub given: Option<String>,
    /// Take every order of the heaps as a position of its own
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(default)]
    pub ordered: bool,
    /// Give every position, with its Grundy value last
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(default)]
    pub grundy: bool,
    /// Keep only the positions whose first heaps have these sizes, as in 1 or 2,5
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZES", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = super::number::<u64>))]
    #[serde(default)]
    pub slice: Vec<u64>,
}

/// The number of rows, or a sum over them.
pub struct Counted {
    rows: Rows,
    is_sum: bool,
    /// In decimal, with its sign.
    pub total: String,
}

impl Report for Counted {
    fn fields(&self) -> impl Object {
        // A count is a number while every reader of JSON keeps it exact, which is up to 2⁵³.
        let total = match self.total.parse::<u64>() {
            Ok(count) if !self.is_sum && count <= 1 << 53 => serde_json::Value::from(count),
            _ => self.total.as_str().into(),
        };
        about(&self.rows.game, &[])
            .with("heap_count", self.rows.heaps)
            .with("max", &self.rows.request.max)
            .with(if self.is_sum { "sum" } else { "count" }, total)
    }

    fn text(&self) -> Text {
        let mut text = Text::default();
        text.say(&self.total);
        text
    }
}

/// The formats that are written as the rows come. [`npy`] needs room for them to wait in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
    /// The OEIS's list of a sequence's terms.
    BFile,
    Image(ImageFormat),
}

impl Format {
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "csv" => Some(Self::Csv),
            "json" | "jsonl" => Some(Self::JsonLines),
            "txt" | "b" => Some(Self::BFile),
            _ => ImageFormat::of(extension).map(Self::Image),
        }
    }
}

impl Rows {
    /// Works the rows out and writes them. A table that is refused writes nothing.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Csv => text::csv(self, out),
            Format::JsonLines => text::json_lines(self, out),
            Format::BFile => text::b_file(self, out),
            Format::Image(format) => Ok(self.picture()?.write(format, out)?),
        }
    }
}
