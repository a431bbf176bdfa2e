//! Tables as text: CSV, JSON lines and b-files.

use std::io::Write;

use super::Rows;
use crate::json::{Object, about, write_line};
use crate::{Refusal, Result, picture};
use bouton_rules::narrow::Narrow;

/// Writes numbers several times faster than `write!`, from a table of groups of four digits.
struct Decimals(Vec<[u8; 4]>);

impl Decimals {
    fn new() -> Self {
        let digits = |n: u16| [1000, 100, 10, 1].map(|unit| b'0' + (n / unit % 10) as u8);
        Self((0..10_000).map(digits).collect())
    }

    #[inline]
    fn push(&self, text: &mut Vec<u8>, number: u64) {
        if number >= 10_000 {
            return self.push_long(text, number);
        }
        let zeros = [10, 100, 1000].iter().filter(|&&bound| number < bound).count();
        // A copy of fixed length is a single store.
        text.extend((u32::from_le_bytes(self.0[number.to_usize()]) >> (8 * zeros)).to_le_bytes());
        text.truncate(text.len() - zeros);
    }

    fn push_long(&self, text: &mut Vec<u8>, number: u64) {
        self.push(text, number / 10_000);
        text.extend(self.0[(number % 10_000) as usize]);
    }
}

pub fn csv(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let decimals = Decimals::new();
    // Names in rules are made of letters, digits and underscores, so none needs quoting.
    rows.stream(rows.column_names().join(",") + "\n", out, |text, heaps, value| {
        decimals.push(text, heaps[0]);
        for &number in heaps[1..].iter().chain(&value) {
            text.push(b',');
            decimals.push(text, number);
        }
        text.push(b'\n');
    })
}

pub fn json_lines(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    let (decimals, mut opening) = (Decimals::new(), Vec::new());
    // Each line starts like this one, up to the bracket that opens the heaps.
    write_line(&mut opening, &about(&rows.game, &[]).with("heaps", [0; 0]))?;
    opening.truncate(opening.len() - "]}\n".len());
    let value_key = format!(r#""],"{}":""#, rows.column_names().pop().unwrap_or_default());
    rows.stream("", out, |text, heaps, value| {
        text.extend(&opening);
        for (index, &heap) in heaps.iter().enumerate() {
            text.extend(if index == 0 { r#"""# } else { r#"",""# }.as_bytes());
            decimals.push(text, heap);
        }
        match value {
            Some(value) => {
                text.extend(value_key.as_bytes());
                decimals.push(text, value);
                text.extend(b"\"}\n");
            }
            None => text.extend(b"\"]}\n"),
        }
    })
}

/// Lines of an index and a term: each heap with its value, or the lost heaps counted from 1.
pub fn b_file(rows: &Rows, out: &mut dyn Write) -> Result<()> {
    if rows.heaps != 1 {
        return Err(Refusal::bad_input("a b-file lists a sequence, so it needs a single heap")
            .with_help("for several heaps, write a .csv file"));
    }
    let (values, max) = (rows.request.grundy, &rows.request.max.0);
    let what = if values { picture::value_name(&rows.game) } else { "lost position" };
    let comment = format!("# {}: {what}s up to {max}\n", picture::title(&rows.game));
    let comment = comment.replace('è', "e").replace(|c: char| !c.is_ascii(), "?");
    let (decimals, mut previous, mut gap) = (Decimals::new(), None, None);
    rows.stream(comment, out, |text, heaps, value| {
        let index = if values { heaps[0] } else { previous.unwrap_or(0) + 1 };
        gap = gap.or(previous.map(|previous| previous + 1).filter(|&next| next != index));
        previous = Some(index);
        decimals.push(text, index);
        text.push(b' ');
        decimals.push(text, value.unwrap_or(heaps[0]));
        text.push(b'\n');
    })?;
    gap.map_or(Ok(()), |heap| {
        Err(Refusal::bad_input(format!("a b-file has no gaps, but {heap} is not a position"))
            .with_help("write a .csv file"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_agree_with_the_standard_library() {
        let decimals = Decimals::new();
        for number in (0..30_000).chain([99_999_999, 100_000_000, 100_000_007, u64::MAX]) {
            let mut text = b"x".to_vec();
            decimals.push(&mut text, number);
            assert_eq!(text, format!("x{number}").into_bytes());
        }
    }
}
