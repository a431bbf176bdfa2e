//! Pictures of what was discovered.

use std::io::Write;

use super::Discovered;
use crate::picture::automaton::Diagram;
use crate::picture::{self, ImageFormat, Picture};
use crate::{Refusal, Result};
use bouton_engines::sequence::Sequence;

/// A plot shows so many turns of a period, and at most so many heaps beyond those computed.
const PLOTTED_PERIODS: u64 = 4;
const PLOTTED_HEAPS: std::ops::Range<u64> = 64..1 << 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Drawing {
    /// The values of one heap.
    Plot(ImageFormat),
    AutomatonAsDot,
    AutomatonAsSvg,
    /// Not a picture, but the file format of the prover Walnut.
    AutomatonForWalnut,
}

impl Discovered {
    pub fn can_draw(&self, drawing: Drawing) -> bool {
        let found = &self.single().found;
        found.pattern().is_some()
            || matches!(drawing, Drawing::Plot(_)) && found.sequence().is_some()
    }

    pub fn draw(&self, drawing: Drawing, out: &mut dyn Write) -> Result<()> {
        let found = &self.single().found;
        if let (Drawing::Plot(format), Some(sequence)) = (drawing, found.sequence()) {
            return Ok(self.plot(sequence).write(format, out)?);
        }
        let pattern = found.pattern().ok_or_else(|| Refusal::no_answer("nothing is proved"))?;
        if drawing == Drawing::AutomatonForWalnut {
            return Ok(out.write_all(pattern.to_walnut()?.as_bytes())?);
        }
        let given = pattern.given().map(|given| format!(", given {given}")).unwrap_or_default();
        let diagram = Diagram::new(pattern.smallest(), picture::title(&self.game) + &given)?;
        match drawing {
            Drawing::AutomatonAsDot => Ok(diagram.write_dot(out)?),
            _ => diagram.write_svg(out),
        }
    }

    /// What the file for Walnut accepts, which its format has no place to say.
    pub fn walnut_note(&self) -> Option<String> {
        let pattern = self.single().found.pattern()?;
        let accepted = match self.request.grundy || self.single_heap.is_some() {
            true => "a position together with its Grundy value, `grundy`",
            false => "the lost positions",
        };
        let given = pattern.given().map(|given| format!(", and all where `{given}` is false"));
        Some(format!(
            "the automaton takes ({}) and accepts {accepted}; it rejects illegal positions{}",
            pattern.names().join(", "),
            given.unwrap_or_default()
        ))
    }

    fn plot(&self, sequence: &Sequence) -> Picture {
        let end = sequence.period().map_or(sequence.computed(), |period| {
            let turns = period.cycle.length.saturating_mul(PLOTTED_PERIODS);
            let most = PLOTTED_HEAPS.end.max(sequence.computed());
            period.cycle.start.saturating_add(turns).clamp(PLOTTED_HEAPS.start, most)
        });
        Picture::of_sequence(&self.game, sequence.values().take_while(|&(heap, _)| heap < end))
    }
}
