//! Numbers in binary with their xor, cut down to the rows and columns that matter.

use std::fmt;

use dashu_int::ops::BitTest;

use super::columns;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;

/// Five heaps of Nim 3 and their ten pairs fit.
const MAX_ROWS: usize = 15;
/// Of more than that, so many are shown.
const FIRST_ROWS: usize = 6;
const MAX_COLUMNS: usize = 20;

/// Numbers in binary, and under them a row that sums up each column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BinaryTable {
    /// The power of two of each column shown, highest first.
    pub powers: Vec<usize>,
    /// Whether there are more columns to the left.
    pub cut_left: bool,
    /// The numbers. If there are many, the last row stands for the rest.
    pub rows: Vec<BinaryRow>,
    /// Their xor.
    pub total: BinaryRow,
    /// The index of the column that decides the move.
    pub deciding: Option<usize>,
}

/// A row of a [`BinaryTable`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BinaryRow {
    /// What the number is, such as "heap 2".
    pub label: String,
    /// In decimal, shortened if it is long.
    pub number: String,
    /// One for each column.
    pub digits: Vec<bool>,
    /// Whether the move is made here.
    pub moved: bool,
}

impl BinaryTable {
    /// `label` names a number by its index. The `moved` one is always among the rows.
    #[doc(hidden)]
    pub fn new(numbers: &[Int], label: impl Fn(usize) -> String, moved: Option<usize>) -> Self {
        let total = xor(numbers);
        let bits = numbers.iter().map(bit_length).max().unwrap_or(0).max(1);
        let deciding = bit_length(&total).checked_sub(1);
        let top = deciding.map_or(bits, |bit| (bit + 4).clamp(MAX_COLUMNS.min(bits), bits));
        let powers: Vec<usize> = (top.saturating_sub(MAX_COLUMNS)..top).rev().collect();
        let row = |label: String, number: &Int, moved| BinaryRow {
            label,
            number: if bit_length(number) <= 64 {
                brief(number)
            } else {
                format!("{} bits", bit_length(number))
            },
            digits: powers.iter().map(|&power| number.bit(power)).collect(),
            moved,
        };
        let in_full = if numbers.len() <= MAX_ROWS { MAX_ROWS } else { FIRST_ROWS };
        let (shown, rest): (Vec<usize>, Vec<usize>) =
            (0..numbers.len()).partition(|&index| index < in_full || Some(index) == moved);
        let mut rows: Vec<_> =
            shown.iter().map(|&i| row(label(i), &numbers[i], Some(i) == moved)).collect();
        if !rest.is_empty() {
            let others = xor(rest.iter().map(|&index| &numbers[index]));
            rows.push(row(format!("xor of {} more", rest.len()), &others, false));
        }
        Self {
            total: row("xor".into(), &total, false),
            deciding: powers.iter().position(|&power| Some(power) == deciding),
            cut_left: top < bits,
            rows,
            powers,
        }
    }
}

pub fn xor<'a>(numbers: impl IntoIterator<Item = &'a Int>) -> Int {
    numbers.into_iter().fold(Int::ZERO, |total, number| total ^ number)
}

/// "4" or "2^70": what a 1 in this column is worth.
pub(crate) fn place_value(power: usize) -> String {
    if power < 20 { (1u32 << power).to_string() } else { format!("2^{power}") }
}

impl fmt::Display for BinaryTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dots = |cut: bool| if cut { "…" } else { "" };
        let cut_right = self.powers.last().is_some_and(|&lowest| lowest > 0);
        let line = |row: &BinaryRow| {
            let digits = row.digits.iter().map(|&digit| u8::from(digit).to_string());
            let end =
                format!("{}{}", dots(cut_right), if row.moved { "  ← move here" } else { "" });
            let start = [
                row.label.clone(),
                row.number.clone(),
                format!("={}", if self.cut_left { " …" } else { "" }),
            ];
            start.into_iter().chain(digits).chain([format!("{end:14}")]).collect::<Vec<_>>()
        };
        let beside = |cells: Vec<String>| [vec![String::new(); 3], cells].concat();
        let mut lines = Vec::new();
        if self.powers.len() <= 8 && !cut_right {
            lines.push(beside(self.powers.iter().map(|&power| place_value(power)).collect()));
        }
        lines.extend(self.rows.iter().map(line));
        lines.push(beside(vec!["-".into(); self.powers.len()]));
        lines.push(line(&self.total));
        if let Some(deciding) = self.deciding {
            lines.push(beside([vec![String::new(); deciding], vec!["^".into()]].concat()));
        }
        columns(&lines, |column| if column == 1 { 2 } else { 1 }, f)
    }
}
