//! A table: counted, or in each format that it can be saved in.

mod drawing;
pub mod npy;
mod rows;
mod text;

use std::io::Write;

use serde::{Deserialize, Serialize};

pub use rows::Rows;

use super::json::{Decimal, GameFields};
use super::picture::ImageFormat;
use super::{Refusal, Report, Result, Source, Text};
use bouton_rules::{Game, Limits, Natural};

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

impl TableRequest {
    /// Nothing is computed yet.
    pub fn rows(&self, game: &Game, limits: &Limits) -> Result<Rows> {
        Rows::new(game, self, limits)?.with_slice(self.slice.clone())
    }

    pub fn count(&self, game: &Game, limits: &Limits) -> Result<Counted> {
        let rows = self.rows(game, limits)?;
        Ok(Counted { total: Total::Count(rows.count()?.into()), rows })
    }

    /// Adds up an expression over the lost positions.
    pub fn sum(&self, expression: &str, game: &Game, limits: &Limits) -> Result<Counted> {
        let rows = self.rows(game, limits)?;
        let sum = rows.sum(expression).map_err(Refusal::reading(Source::Sum, expression))?;
        Ok(Counted { total: Total::Sum(sum.to_string()), rows })
    }
}

pub struct Counted {
    rows: Rows,
    total: Total,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
enum Total {
    Count(Count),
    /// In decimal, with its sign.
    Sum(String),
}

/// A number while every reader of JSON keeps it exact, which is up to 2⁵³.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Count {
    Small(u64),
    Large(Decimal),
}

impl From<Natural> for Count {
    fn from(count: Natural) -> Self {
        count.to_u64().filter(|&it| it <= 1 << 53).map_or(Self::Large(Decimal(count)), Self::Small)
    }
}

#[derive(Serialize)]
pub struct CountFields {
    #[serde(flatten)]
    game: GameFields,
    heap_count: usize,
    max: Decimal,
    #[serde(flatten)]
    total: Total,
}

impl Counted {
    /// The count or the sum.
    pub fn decimal(&self) -> String {
        match &self.total {
            Total::Count(Count::Small(count)) => count.to_string(),
            Total::Count(Count::Large(count)) => count.0.to_string(),
            Total::Sum(sum) => sum.clone(),
        }
    }
}

impl Report for Counted {
    type Fields = CountFields;

    fn fields(&self) -> CountFields {
        let Rows { game, heaps, max, .. } = &self.rows;
        let (game, total) = (GameFields::of(game), self.total.clone());
        CountFields { game, heap_count: *heaps, max: Decimal(max.clone()), total }
    }

    fn text(&self) -> Text {
        let mut text = Text::default();
        text.say(self.decimal());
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
