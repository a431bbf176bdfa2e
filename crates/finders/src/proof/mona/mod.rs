//! An argument of the kernel, printed for the independent prover MONA.
//!
//! The file holds the very duties that the kernel decides. A certificate goes in as definitions,
//! which those duties check. So a mistake of a finder, or of our automata, can make a true statement
//! invalid, but never a false one valid.

mod arithmetic;
mod digits;
mod witness;

use std::collections::BTreeSet;
use std::sync::Arc;

use arithmetic::{PRELUDE, Writer};
use bouton_kernel::Argument;
use bouton_kernel::automata::{Automaton, Definition, Track};
use bouton_rules::Result;
use bouton_rules::words::printable;

/// `heading` says what the argument is about, and `name` what each track is called.
pub(super) fn write<T>(
    argument: &Argument<T>,
    heading: &[String],
    name: &dyn Fn(Track) -> String,
) -> Result<String> {
    let (numeration, duties) = (argument.numeration(), argument.duties());
    let mut writer = Writer::new(name, numeration);
    let each = duties.iter().map(|duty| {
        let about = comment(&format!("It never happens that {}.", duty.about));
        format!("{about}~{};\n\n", writer.formula(&duty.breach))
    });
    let never: String = each.collect();
    let tracks: BTreeSet<Track> = duties.iter().flat_map(|duty| duty.breach.tracks()).collect();
    let free = match writer.names(&Vec::from_iter(tracks)) {
        none if none.is_empty() => none,
        free => format!("# For all values:\nvar2 {free};\n\n"),
    };
    let (prelude, last) = match numeration.is_binary() {
        true => (PRELUDE.into(), "true"),
        false => (digits::definitions(numeration), digits::INDUCTION),
    };
    let heading: String = heading.iter().map(|line| comment(line)).collect();
    let text = format!("{heading}ws1s;\n\n{prelude}\n{}{free}{never}{last};\n", writer.definitions);
    writer.refusal.map_or(Ok(text), Err)
}

/// MONA cannot read a comment of some thousand bytes on one line.
fn comment(line: &str) -> String {
    let characters: Vec<char> = printable(line).collect();
    characters.chunks(500).map(|part| format!("# {}\n", String::from_iter(part))).collect()
}

impl Writer<'_> {
    fn names(&self, tracks: &[Track]) -> String {
        Vec::from_iter(tracks.iter().copied().map(self.name)).join(", ")
    }

    /// The name of a definition, which is written out the first time.
    fn define(&mut self, definition: &Arc<Definition>) -> String {
        if let Some(number) = self.written.iter().position(|it| it == definition) {
            return format!("{}{number}", definition.name);
        }
        let body = self.formula(&definition.body);
        let title = format!("{}{}", definition.name, self.written.len());
        let (about, parameters) = (comment(&definition.about), self.names(&definition.tracks));
        let kind = if parameters.is_empty() { "" } else { "var2 " };
        self.definitions += &format!("{about}pred {title}({kind}{parameters}) =\n  {body};\n\n");
        self.written.push(definition.clone());
        title
    }

    fn accepted(&mut self, automaton: &Automaton) -> String {
        // No other automaton is written at this length of the text.
        let prefix = format!("step{}", self.definitions.len());
        let (helpers, run) = witness::run(automaton, &prefix, self.name);
        self.definitions += &helpers;
        format!("({run})")
    }
}
