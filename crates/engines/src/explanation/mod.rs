//! What an explanation is made of, and the passages that theorems and engines share.

mod binary;
mod digits;
mod explainer;
mod shadow;

use std::fmt;

use textwrap::{Options, WordSplitter};

pub(crate) use binary::place_value;
pub use binary::xor;
pub use binary::{BinaryRow, BinaryTable};
pub use explainer::Explainer;
pub use shadow::{Mirror, Shadow};

use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;

/// Paragraphs and tables, short even for huge positions. `Display` lays them out as plain text.
/// The wording may change.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    parts: Vec<Part>,
}

/// One piece of an [`Explanation`].
#[derive(Clone, Debug)]
pub enum Part {
    /// A paragraph.
    Text(String),
    /// Numbers in binary, one under another.
    Binary(BinaryTable),
    /// The real game beside its shadow.
    Mirror(Mirror),
}

impl Explanation {
    /// The pieces, in reading order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    #[doc(hidden)]
    pub fn say(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Text(text.into()));
    }

    #[doc(hidden)]
    pub fn show(&mut self, table: BinaryTable) {
        self.parts.push(Part::Binary(table));
    }

    /// The table of some numbers, and what its xor says about them as a game of Nim.
    /// `noun` is what one of them is called; `moved` is the one that the winning move lowers.
    #[doc(hidden)]
    pub fn xor_rule(&mut self, numbers: &[Int], noun: &str, moved: Option<usize>) {
        let total = xor(numbers);
        let moved = moved.filter(|&index| (&numbers[index] ^ &total) < numbers[index]);
        self.show(BinaryTable::new(numbers, |index| format!("{noun} {}", index + 1), moved));
        let Some(column) = bit_length(&total).checked_sub(1).map(place_value) else {
            return self.say(
                "Every column has an even number of ones, so the xor is 0. Any move spoils that, \
                 and the opponent can restore it each time, until the player to move has nothing \
                 left.",
            );
        };
        let remedy = moved.map_or_else(String::new, |index| {
            let (from, to) = (brief(&numbers[index]), brief(&(&numbers[index] ^ &total)));
            format!(
                " Since {noun} {} has a 1 there, it can be lowered from {from} to {to}, which \
                 makes every column even and the xor 0.",
                index + 1
            )
        });
        self.say(format!(
            "The xor is {}, not 0. The leftmost column with an odd number of ones decides the \
             move: the one worth {column}.{remedy}",
            brief(&total)
        ));
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.parts.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            match part {
                Part::Text(text) => wrap(text, f)?,
                Part::Binary(table) => table.fmt(f)?,
                Part::Mirror(mirror) => mirror.fmt(f)?,
            }
        }
        Ok(())
    }
}

fn wrap(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // A number or a formula is never broken.
    let options = Options::new(78).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    writeln!(f, "{}", textwrap::fill(text, options))
}

/// Writes indented rows of cells: the first column flush left, the others flush right.
fn columns(
    rows: &[Vec<String>],
    gap: impl Fn(usize) -> usize,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let width = |column| {
        rows.iter()
            .filter_map(|row: &Vec<String>| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| match column {
            0 => format!("{cell:<0$}", width(0)),
            _ => format!("{cell:>0$}", width(column) + gap(column)),
        });
        writeln!(f, "    {}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
