//! A formula, an automaton, or neither.

use super::{DiscoverRequest, Discovered};
use crate::Text;
use crate::json::{Object, field};
use crate::picture::automaton::{Diagram, what_is_read};
use crate::scope::SINGLE_HEAPS;
use crate::text::{Span, code, formula, good, located, spans, strong};
use bouton_engines::shape::examine;
use bouton_finders::proof::Proof;
use bouton_solver::discover::{Pattern, Reading};

/// An automaton is printed if its transitions take no more characters than this.
const MAX_PRINTED: usize = 4000;

pub(super) fn slice_fields(slice: &Pattern) -> impl Object {
    field("given", slice.given())
        .with("formula", slice.formula())
        .with("states", slice.states())
        .with("digits", slice.digits().to_string())
}

/// `None` if it has too many transitions to list.
pub(super) fn automaton_fields(reading: &Reading) -> Option<impl Object> {
    let transitions = reading.transitions().ok()?.into_iter();
    let fields = field("reads", reading.names())
        .with("highest_first", reading.is_highest_first())
        .with("states", reading.states())
        .with("lost", reading.lost_states())
        .with("transitions", Vec::from_iter(transitions.map(|it| (it.from, it.digits, it.to))));
    Some(fields)
}

impl Discovered {
    fn say_subject(&self, text: &mut Text, is_proved: bool) {
        let verdict = if is_proved { good("Proved") } else { strong("Unknown") };
        text.paragraph(self.request.scope.heading(verdict, &self.game, self.heaps));
    }

    /// There is a formula or a pattern.
    pub(super) fn say_proved(&self, text: &mut Text) {
        let (found, DiscoverRequest { scope, grundy, .. }) = (&self.found, &self.request);
        self.say_subject(text, true);
        found.formula().into_iter().for_each(|claim| text.paragraph(scope.meaning(claim, *grundy)));
        if found.proof().is_some_and(Proof::adds_single_heaps) {
            text.say(SINGLE_HEAPS);
        }
        let Some(pattern) = found.pattern() else { return };
        if pattern.formula().is_none() {
            let automaton = automaton_in_words(pattern);
            let (value, when) = (code("grundy"), " exactly when ");
            let rule = match grundy {
                true => spans![" has the value ", value, when, automaton, " accepts both."],
                false => spans![" is lost exactly when ", automaton, " accepts it."],
            };
            text.paragraph(scope.positions("No short formula was found. A position", rule));
        }
        pattern.remark().into_iter().for_each(|remark| text.say(remark));
        text.name_digits(pattern.digits());
        if let Some(sequence) = found.sequence().filter(|it| it.period().is_none()) {
            let last = sequence.computed().saturating_sub(1);
            text.say(format!("The values up to heap {last} prove no period."));
        }
        if pattern.formula().is_none() || self.is_only_automatic(pattern) {
            say_automaton(text, pattern.smallest(), *grundy);
            text.advice.push("`--out FILE.dot` or `--out FILE.svg` draws it, and `solve` uses it.");
        }
    }

    /// For any number of independent heaps, of which `single` is one.
    pub(super) fn say_sum(&self, text: &mut Text, single: &Self) {
        self.say_subject(text, single.found.is_proved());
        text.say(match self.request.grundy {
            true => "The heaps are independent, so the value of a position is the xor of theirs.",
            false => {
                "The heaps are independent, so a position is lost exactly when their values have \
                 xor 0."
            }
        });
        single.say(text);
        if single.found.conjecture().is_none() {
            self.say_conjecture(text);
        }
    }

    pub(super) fn say_conjecture(&self, text: &mut Text) {
        let Some((guess, evidence)) = self.found.conjecture().zip(self.found.evidence()) else {
            return;
        };
        let meaning = if self.request.grundy { " have " } else { " are lost exactly when " };
        let opening = "Not proved, but small positions";
        text.paragraph(self.request.scope.positions(opening, spans![meaning, formula(guess), "."]));
        text.say(evidence.to_string());
    }

    pub(super) fn say_unknown(&self, text: &mut Text) {
        self.say_subject(text, false);
        if let Some(obstacle) = self.found.obstacle() {
            text.say(format!("Obstacle: {}.", located(obstacle)));
        }
        self.say_conjecture(text);
        // For any number of heaps or every parameter, the obstacle says so.
        let is_general = self.heaps.is_none() || !self.request.scope.every.is_empty();
        if self.found.conjecture().is_none() && !is_general {
            text.say("No short formula was found that fits the small positions.");
        }
        if let Some(observation) = self.found.observation() {
            text.say(format!("An observation, not a proof: {observation}."));
        }
        self.found.known_theorem().into_iter().for_each(|theorem| text.say(theorem));
        if !self.found.slices().is_empty() {
            let how = Span::from(", which `--given` selects").or_without_flags("");
            text.paragraph(spans![good("Proved"), " for these slices", how, ":"]);
        }
        for slice in self.found.slices() {
            let rule = match slice.formula() {
                Some("True") => spans!["always lost"],
                Some("False") => spans!["never lost"],
                Some(lost) => spans!["lost exactly when ", formula(lost)],
                None => spans![automaton_in_words(slice)],
            };
            text.item([spans![code(slice.given().unwrap_or_default()), ": "], rule].concat());
        }
        self.found.obstacle().into_iter().for_each(|obstacle| text.help_with(obstacle));
        text.advice.push(match self.heaps {
            None if self.game.is_misere() && examine(&self.game).uniform().is_some() => {
                "Misère play on independent heaps may have a finite quotient: try `bouton \
                 quotient`."
            }
            None => "One number of heaps may have a pattern of its own: try `--heaps 3`.",
            Some(_) => "To look for yourself, draw the table: `bouton table … --out FILE.png`.",
        });
    }
}

fn automaton_in_words(pattern: &Pattern) -> String {
    format!("an automaton of {} states", pattern.smallest().states())
}

/// One line for each state, if that is short enough to read.
fn say_automaton(text: &mut Text, reading: &Reading, of_values: bool) {
    let Ok(Diagram { arrows, lost, .. }) = Diagram::new(reading, String::new()) else { return };
    let (end, ruled_out) = if of_values { ("yes", "the value") } else { ("lost", "a loss") };
    let (mut table, mut previous) = (String::new(), None);
    for (&(from, to), columns) in &arrows {
        let opening = match previous.replace(from) {
            Some(previous) if previous == from => ",".into(),
            _ => format!("\n{from:4} {:4}:", if lost.contains(&from) { end } else { "" }),
        };
        table += &format!("{opening} {} -> {to}", columns.join(" "));
    }
    if table.len() > MAX_PRINTED {
        return;
    }
    text.say(format!("From state 0, it reads {}.", what_is_read(reading)));
    text.say(format!("A column that is not listed rules out {ruled_out}."));
    text.preformatted(table.trim_start_matches('\n'));
}
