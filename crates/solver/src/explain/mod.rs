//! Why a position is won or lost, as a teacher would say it.

#[cfg(test)]
mod tests;

pub use bouton_engines::explanation::{BinaryRow, BinaryTable, Explanation, Mirror, Part, Shadow};

use crate::{Answer, Sum};
use bouton_engines::explanation::Explainer;
use bouton_engines::theorem;
use bouton_rules::words::brief;

impl Answer {
    /// The reasoning behind the answer.
    pub fn explain(&self) -> Explanation {
        let (position, finding) = (&self.position, &self.finding);
        let mut out =
            Explainer { position, finding, shadow: self.shadow(), written: Explanation::default() };
        match theorem::of(position).filter(|_| position.ending() == Ok(None)) {
            Some(theorem) => theorem.explain(&mut out),
            None => out.by_engine(),
        }
        out.written
    }

    /// The shadow game, where a theorem or a proof gives this position one.
    pub fn shadow(&self) -> Option<Shadow> {
        let position = &self.position;
        let shifts = match &self.finding.shadow {
            Some(shifts) => shifts.iter().map(|shift| i64::try_from(shift).ok()).collect(),
            None => theorem::of(position)?.shifts(position),
        };
        Shadow::new(position, shifts?, self.finding.lost)
    }
}

impl Sum {
    /// The reasoning behind the answer.
    pub fn explain(&self) -> Explanation {
        let mut out = Explanation::default();
        out.say(
            "By the Sprague–Grundy theorem, each part of a sum plays like a Nim heap whose size is \
             its Grundy value.",
        );
        if let Some(remark) = self.remark_on_endings() {
            out.say(remark + " If it is meant to end the whole game, these values do not apply.");
        }
        let first = self.winning_moves().first();
        out.xor_rule(&self.values, "the value of part", first.map(|(part, _)| *part));
        if let Some((part, found)) = first {
            let value = brief(&(&self.values[*part] ^ self.grundy().0));
            let name = self.parts[*part].game.name();
            out.say(format!(
                "So in part {} ({name}), {found}. That gives it the value {value}.",
                part + 1
            ));
        }
        out
    }
}
