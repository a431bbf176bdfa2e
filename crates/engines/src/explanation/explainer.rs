//! Writes the explanation of one answer.

use super::{Explanation, Mirror, Part, Shadow};
use bouton_rules::Position;
use bouton_rules::engine::{Basis, Finding};
use bouton_rules::number::Int;
use bouton_rules::words::brief;

/// A longer row of heaps is not shown beside its shadow.
const MAX_MIRRORED: usize = 12;

pub struct Explainer<'a> {
    pub position: &'a Position,
    pub finding: &'a Finding,
    pub shadow: Option<Shadow>,
    pub written: Explanation,
}

impl Explainer<'_> {
    pub fn say(&mut self, text: impl Into<String>) {
        self.written.say(text);
    }

    /// Nim on one number for each heap, which `noun` names.
    pub fn xor_rule(&mut self, numbers: &[Int], noun: &str) {
        self.written.xor_rule(numbers, noun, self.moved_heap());
    }

    fn moved_heap(&self) -> Option<usize> {
        Some(self.finding.moves.first()?.changes.first()?.heap)
    }

    /// The shadow beside the real game, and its table. False if the position has no shadow.
    pub fn shadow_game(&mut self) -> bool {
        let Some(shadow) = self.shadow.clone() else { return false };
        // The first winning move, if that is the shadow's winning move too.
        let found = self.finding.moves.first().filter(|found| found.changes.len() == 1);
        let next = found.map(|found| self.position.after(found));
        let after = next.and_then(|next| {
            Some(side_by_side(&next, &Shadow::new(&next, shadow.shifts.clone(), true)?))
        });
        let moved = after.as_ref().and(self.moved_heap());
        if shadow.shifts.iter().all(|&shift| shift == 0) {
            self.written.xor_rule(&shadow.sizes(), "heap", moved);
            return true;
        }
        if shadow.heaps.len() <= MAX_MIRRORED {
            let before = side_by_side(self.position, &shadow);
            self.written.parts.push(Part::Mirror(Mirror { before, after }));
        }
        self.say("Write the shadow's heaps in binary:");
        self.written.xor_rule(&shadow.sizes(), "shadow heap", moved);
        if let Some(found) = moved.and(found) {
            self.say(format!("Make the same move in the real game: {found}."));
        }
        true
    }

    /// For an answer that comes from an engine.
    pub fn by_engine(&mut self) {
        let (finding, method) = (self.finding, &self.finding.method);
        if !self.finding.lost && self.finding.moves.is_empty()
            || self.position.ending().is_ok_and(|it| it.is_some())
        {
            return self.game_over();
        }
        self.say(match self.finding.basis {
            Basis::Search => "This answer comes from exhaustive search, not from a formula. A \
                 position is lost when no move leads from it to a lost one, and that was worked \
                 out from the end of the game back to here."
                .into(),
            Basis::Period => format!(
                "This answer comes from a pattern that is proved to go on for ever: {method}."
            ),
            Basis::Proof => format!(
                "This answer comes from a pattern that was found and proved by machine: {method}."
            ),
            _ => format!("This answer comes from {method}."),
        });
        finding.reasons.iter().for_each(|reason| self.say(reason));
        if let Some(values) = finding.heap_values.as_ref().filter(|values| values.len() > 1) {
            self.say(
                "The heaps do not affect each other, so each plays like a Nim heap whose size is \
                 its Grundy value:",
            );
            self.xor_rule(values, "the value of heap");
        } else if self.shadow.is_some() {
            self.say(
                "It amounts to a shadow game of plain Nim, in which each heap differs from the \
                 real one by a fixed number of stones.",
            );
            self.shadow_game();
        } else if let Some(digits) = finding.digits.filter(|digits| !digits.is_binary()) {
            self.in_digits(digits);
        }
        self.verdict();
    }

    pub fn game_over(&mut self) {
        self.say(match (self.position.ending(), self.finding.lost) {
            (Ok(Some(_)), true) => "The game is over: a `lost if` rule holds.",
            (Ok(Some(_)), false) => "The game is over: a `won if` rule holds.",
            (_, true) => "There is no move, and whoever cannot move loses.",
            (_, false) => "There is no move, and in misère play whoever cannot move wins.",
        });
    }

    pub fn verdict(&mut self) {
        self.say(match self.finding.moves.first() {
            Some(found) => format!(
                "So {found}. That leaves {}, which is lost for the opponent.",
                self.position.after(found).in_brief()
            ),
            None => {
                "So no move from here leads to a position that is lost for the opponent.".into()
            }
        });
    }
}

fn side_by_side(real: &Position, shadow: &Shadow) -> [Vec<String>; 2] {
    [real.heaps.clone(), shadow.sizes()].map(|heaps| heaps.iter().map(brief).collect())
}
