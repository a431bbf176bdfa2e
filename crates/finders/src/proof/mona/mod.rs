//! The rules and a statement about them, for the independent prover MONA.
//!
//! What we found on the way (the lost positions beyond the claim, the region that play stays in,
//! the ranking) goes in as definitions that MONA has to check. So a mistake of ours can make a
//! true statement invalid, but never a false one valid.

mod arithmetic;
mod digits;
mod witness;

use super::logic::{Logic, Transition};
use super::ranking::{Measure, Ranking};
pub(super) use arithmetic::{PRELUDE, Writer};
use bouton_kernel::automata::{Automaton, Formula, Track};
use bouton_kernel::logic::before;
use bouton_rules::Result;
use bouton_rules::narrow::Narrow;
use bouton_rules::words::printable;

/// A set of legal positions.
#[derive(Clone, Copy)]
pub(super) enum Set<'a> {
    Legal,
    Given,
    Claim,
    Automaton(&'a Automaton),
}

pub(super) struct Export<'a> {
    /// Lines that say what this is about, in the user's words.
    pub heading: &'a [String],
    pub logic: &'a Logic,
    pub scope: &'a Formula,
    /// Without one, the statement is only that `lost` is right.
    pub claim: Option<&'a Formula>,
    pub region: Set<'a>,
    /// The part of the region that `lost` speaks for, if not all.
    pub known: Option<Set<'a>>,
    pub lost: Set<'a>,
    pub ranking: &'a Ranking,
}

fn name(track: Track) -> String {
    format!("{}{}", if track.is_multiple_of(2) { 'X' } else { 'Y' }, track / 2)
}

/// Each line as a comment. MONA cannot read one of some thousand bytes on one line.
pub(super) fn comments(lines: &[String]) -> String {
    let comment = |line: &String| -> String {
        let characters: Vec<char> = printable(line).collect();
        characters.chunks(500).map(|part| format!("# {}\n", String::from_iter(part))).collect()
    };
    lines.iter().map(comment).collect()
}

/// Joins conditions, one a line; `none` stands for an empty list.
fn lines(conditions: impl IntoIterator<Item = String>, by: &str, none: bool) -> String {
    let all: Vec<String> = conditions.into_iter().collect();
    if all.is_empty() { none.to_string() } else { all.join(&format!("\n  {by} ")) }
}

impl Export<'_> {
    pub fn write(&self) -> Result<String> {
        let mut parts = vec![comments(self.heading), "ws1s;\n".into()];
        match self.logic.numeration {
            numeration if numeration.is_binary() => parts.push(PRELUDE.into()),
            numeration => parts.push(digits::definitions(numeration)),
        }
        parts.extend(self.rules()?);
        parts.extend(self.witnesses());
        parts.extend(self.obligations()?);
        Ok(parts.join("\n"))
    }

    /// The position, with these coordinates as they are after a move.
    fn position(&self, changed: &[usize]) -> String {
        let track = |index: usize| 2 * index.to_u32() + Track::from(changed.contains(&index));
        (0..self.logic.coordinates).map(|index| name(track(index))).collect::<Vec<_>>().join(", ")
    }

    /// The coordinates that a move sets, after it.
    fn results(rule: &Transition) -> Vec<String> {
        rule.changed.iter().map(|index| format!("Y{index}")).collect()
    }

    fn define(&self, about: &str, predicate: &str, body: &str) -> String {
        format!("# {about}\npred {predicate}(var2 {}) =\n  {body};\n", self.position(&[]))
    }

    fn text(&self, formula: &Formula) -> Result<String> {
        Writer::new(&name).in_digits(self.logic.numeration, formula)
    }

    /// That these tracks hold numbers, to stand before another condition.
    fn valid(&self, tracks: Vec<Track>) -> String {
        let tracks = tracks.into_iter().filter(|_| !self.logic.numeration.is_binary());
        tracks.map(|track| format!("valid({}) & ", name(track))).collect()
    }

    fn rules(&self) -> Result<Vec<String>> {
        let logic = self.logic;
        let legal = self.valid(logic.tracks()) + &self.text(&logic.legal)?;
        let mut parts = vec![
            self.define("What every position satisfies.", "legal", &legal),
            self.define("An ending holds.", "ended", &self.text(&logic.ended)?),
            self.define(
                "The first that holds is a loss.",
                "ended_lost",
                &self.text(&logic.ended_lost)?,
            ),
            self.define("The positions spoken of.", "given", &self.text(self.scope)?),
        ];
        let claim = self.claim.map(|claim| self.text(claim)).transpose()?;
        parts.extend(
            claim.map(|body| self.define("Said to hold exactly when lost.", "claim", &body)),
        );
        for (index, rule) in logic.moves.iter().enumerate() {
            let parameters = [vec![self.position(&[])], Self::results(rule)].concat().join(", ");
            let (line, mut body) = (rule.line, self.text(&rule.relation)?);
            if rule.has_counters {
                let counters: Vec<String> = logic.counter_tracks().into_iter().map(name).collect();
                body = format!(
                    "ex2 {}: {}{body}",
                    counters.join(", "),
                    self.valid(logic.counter_tracks())
                );
            }
            parts.push(format!(
                "# From line {line}.\npred move{index}(var2 {parameters}) =\n  {body};\n"
            ));
        }
        Ok(parts)
    }

    fn witnesses(&self) -> Vec<String> {
        let here = self.position(&[]);
        let sets = [
            ("Play stays among these positions, as is checked below.", "region", Some(self.region)),
            ("The positions whose outcome is stated.", "known", self.known),
            ("The lost ones, as is checked below.", "lost", Some(self.lost)),
        ];
        let mut parts = Vec::new();
        for (about, predicate, set) in sets {
            let Some(set) = set else { continue };
            let body = match set {
                Set::Legal => format!("legal({here})"),
                Set::Given => format!("legal({here}) & given({here})"),
                Set::Claim => format!("legal({here}) & claim({here})"),
                Set::Automaton(automaton) => {
                    let (helpers, body) =
                        witness::run(automaton, predicate, self.logic.coordinates);
                    parts.push(helpers);
                    format!("legal({here}) & {body}")
                }
            };
            parts.push(self.define(about, predicate, &body));
        }
        parts
    }

    /// "Some move leads to a position of which `then` holds", for each kind of move.
    fn some_move(&self, then: impl Fn(usize, &str) -> String) -> String {
        let each = self.logic.moves.iter().enumerate().map(|(index, rule)| {
            let arguments = [vec![self.position(&[])], Self::results(rule)].concat().join(", ");
            let result = then(index, &self.position(&rule.changed));
            Self::for_some_result(rule, &format!("move{index}({arguments}) & {result}"))
        });
        lines(each, "|", false)
    }

    fn for_some_result(rule: &Transition, body: &str) -> String {
        match Self::results(rule).join(", ") {
            none if none.is_empty() => format!("({body})"),
            results => format!("(ex2 {results}: {body})"),
        }
    }

    /// That the position is lost, if `lost` is right after each move.
    fn consequence(&self) -> String {
        let here = self.position(&[]);
        let mut loses = format!("~({})", self.some_move(|_, there| format!("lost({there})")));
        if self.logic.misere {
            loses += &format!("\n  & ({})", self.some_move(|_, there| format!("legal({there})")));
        }
        format!("ended_lost({here}) | (~ended({here})\n  & {loses})")
    }

    fn obligations(&self) -> Result<Vec<String>> {
        let here = self.position(&[]);
        let lowered =
            self.logic.moves.iter().map(|it| self.text(&self.ranking.lowered(&it.changed)));
        let lowered = lowered.collect::<Result<Vec<_>>>()?;
        let strays = self.some_move(|rule, there| {
            format!("legal({there}) & ~(region({there}) & {})", lowered[rule])
        });
        let known = if self.known.is_some() { "known" } else { "region" };
        let loses = self.consequence();
        let mut parts = vec![
            self.define("A move leaves the region, or does not lower the rank.", "strays", &strays),
            self.define("Lost by the rules, if `lost` is right after each move.", "loses", &loses),
        ];
        let mut duties = vec![
            format!("(legal({here}) & given({here}) => {known}({here}))"),
            format!("(region({here}) & ~ended({here}) => ~strays({here}))"),
            format!("({known}({here}) => (lost({here}) <=> loses({here})))"),
        ];
        if self.known.is_some() {
            let escapes = self.some_move(|_, there| format!("legal({there}) & ~known({there})"));
            parts.push(self.define("A move leads to an outcome not stated.", "escapes", &escapes));
            duties.push(format!(
                "(lost({here}) => known({here})) & (known({here}) => region({here}))"
            ));
            duties.push(format!("(lost({here}) & ~ended({here}) => ~escapes({here}))"));
        }
        for measure in self.ranking.0.iter().filter(|it| matches!(it, Measure::Room(..))) {
            let natural = self.text(&Formula::non_negative(measure.of(before)))?;
            duties.push(format!("(region({here}) => {natural})"));
        }
        duties.extend((!self.logic.numeration.is_binary()).then(|| digits::INDUCTION.into()));
        if self.claim.is_some() {
            duties.push(format!(
                "(legal({here}) & given({here}) => (claim({here}) <=> lost({here})))"
            ));
        }
        parts.push(format!("# For all positions:\nvar2 {here};\n{};\n", lines(duties, "&", true)));
        Ok(parts)
    }
}
