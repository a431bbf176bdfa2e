//! Draws a position.

use std::io::{self, Write};

use bouton_rules::{Natural, Position};

/// Larger heaps are only numbers.
const MAX_STONES: u64 = 40;

pub fn heaps(out: &mut impl Write, heaps: &[Natural]) -> io::Result<()> {
    let index_width = heaps.len().to_string().len();
    let size_width = heaps
        .iter()
        .map(|size| size.to_string().len())
        .filter(|&digits| digits <= 20)
        .max()
        .unwrap_or(1);
    for (index, size) in heaps.iter().enumerate() {
        let stones = size.to_u64().filter(|&stones| stones <= MAX_STONES).unwrap_or(0);
        let drawn: String =
            (0..stones).map(|stone| if stone % 5 == 0 { "  ●" } else { " ●" }).collect();
        writeln!(
            out,
            "  heap {:>index_width$}: {:>size_width$}{drawn}",
            index + 1,
            size.to_string()
        )?;
    }
    Ok(())
}

/// `players` are named in the order that they start, and `mover` is the index of the one to move.
pub fn draw(
    out: &mut impl Write,
    position: &Position,
    players: [&str; 2],
    mover: usize,
) -> io::Result<()> {
    writeln!(out)?;
    heaps(out, &position.heaps())?;
    for (name, value) in position.state() {
        writeln!(out, "  {name}: {value}")?;
    }
    for token in position.tokens() {
        let left = |player: usize| match if player == mover { token.mine } else { token.theirs } {
            0 => "spent".into(),
            uses => format!("{uses} left"),
        };
        let each = || format!("{} ({}), {} ({})", players[0], left(0), players[1], left(1));
        writeln!(out, "  {}: {}", token.name, if token.shared { left(0) } else { each() })?;
    }
    Ok(())
}
