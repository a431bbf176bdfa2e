//! What `discover` found, as a function in C++ or Python.
//!
//! A `Program` says what to compute, in the rule language's trees and in tables. `cpp` and
//! `python` write it out.

mod bounds;
mod cpp;
mod cpp_expressions;
mod cpp_helpers;
mod cpp_lists;
mod names;
mod program;
mod python;
mod recurrence;
#[cfg(test)]
mod tests;

use serde::Deserialize;

pub(super) use program::{Arguments, Automaton, Program, Rule, Standing};
pub(super) use recurrence::Recurrence;

use bouton_rules::Result;

/// Comments and tables are wrapped to leave room for an indent within 100 columns.
const WIDTH: usize = 88;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Cpp,
    Python,
}

impl Program {
    pub(super) fn write(&self, language: Language) -> Result<String> {
        Ok(match language {
            Language::Cpp => self.comment("//") + &cpp::write(self)?,
            Language::Python => self.comment("#") + &python::write(self),
        })
    }

    /// Users' text comes after two lines of ours, since Python takes an encoding from those. It is
    /// printable ASCII without a backslash, which in C++ would join the next line to the comment.
    fn comment(&self, mark: &str) -> String {
        let harmless = |c: char| match c {
            'è' => 'e',
            '\\' => '/',
            ' '..='~' => c,
            _ if c.is_whitespace() => ' ',
            _ => '_',
        };
        let verdict = match self.standing {
            Standing::Proved => "Proved by bouton.",
            Standing::Cited => "Not proved by bouton, but by Levine's theorem on Maximum Nim.",
            Standing::Conjectured => {
                "Not proved: a conjecture of bouton's, which fits small positions."
            }
        };
        let mut comment = format!("{mark} {verdict}\n{mark}\n");
        for sentence in &self.about {
            let sentence: String = sentence.chars().map(harmless).collect();
            comment += &wrapped(&sentence.replace("??", "? ?"), &format!("{mark} "));
        }
        comment
    }
}

/// Whole lines, each after `indent`.
fn wrapped(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::wrap(text, options).iter().map(|line| format!("{indent}{line}\n")).collect()
}

/// Whether `code` calls the function with this name, and not just a method or a longer name.
fn calls(code: &str, name: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    code.match_indices(&format!("{name}(")).any(|(at, _)| !code[..at].ends_with(goes_on))
}

/// The definitions of all that `code` calls, directly or not. Each of the `helpers` has its name,
/// and comes after those that it calls.
fn called_by<'a>(code: &str, helpers: &[(&str, &'a str)]) -> Vec<&'a str> {
    let mut called = Vec::new();
    for &(name, definition) in helpers.iter().rev() {
        if called.iter().chain([&code]).any(|caller| calls(caller, name)) {
            called.insert(0, definition);
        }
    }
    called
}

fn with_commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A list between brackets: on one line if it is short, and else on lines of its own.
fn table(
    items: impl IntoIterator<Item = impl ToString>,
    brackets: [char; 2],
    indent: &str,
) -> String {
    let (text, [open, close]) = (with_commas(items), brackets);
    match text.len() <= WIDTH / 2 {
        true => format!("{open}{text}{close}"),
        false => format!("{open}\n{}{indent}{close}", wrapped(&text, &format!("{indent}    "))),
    }
}
