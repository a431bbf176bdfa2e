//! Text that has two readings, and so is refused.
//!
//! Each doubt comes with a replacement: other text for its place that can only be read the way the
//! parser reads the original. The first release accepted such text, so the replacements are also
//! the migration of its rule files. A replacement never brings back the doubt that it settles.

mod alternatives;
mod conditions;
mod moves;
mod powers;
mod reader;
mod rounding;
mod sets;
mod starts;
#[cfg(test)]
mod tests;
mod unknowns;

use crate::Error;
use crate::ground::Setup;
use crate::rules::split_lines;
use crate::rules::syntax::{Expr, Line, Span};
use reader::Reader;
use unknowns::Unknowns;

#[derive(Debug)]
pub struct Doubt {
    line: usize,
    span: Span,
    message: String,
    /// How to write the other reading, as a phrase that can follow "write".
    other: String,
    replacement: String,
}

/// What is asked of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Only whether it is 0.
    Condition,
    Number,
}

/// The doubts about a game's rules, in the order of the text.
pub(crate) fn of_rules(setup: &Setup) -> Vec<Doubt> {
    let (rules, mut found, mut unknowns) = (&setup.rules, Vec::new(), Unknowns::new(setup));
    let definitions = rules.params.iter().chain(&rules.states);
    let numbers = definitions.map(|it| (it.source_line(), &it.rule.value)).chain(
        rules.tokens.iter().filter_map(|it| Some((it.source_line(), it.rule.uses.as_ref()?))),
    );
    for (line, number) in numbers {
        Reader::new(line, rules, &mut found).read(number, Role::Number, &mut unknowns);
    }
    for require in &rules.requires {
        let mut reader = Reader::new(require.source_line(), rules, &mut found);
        reader.read(&require.rule, Role::Condition, &mut unknowns);
    }
    unknowns.assume_legal();
    for ending in &rules.endings {
        let mut reader = Reader::new(ending.source_line(), rules, &mut found);
        reader.read(&ending.rule.condition, Role::Condition, &mut unknowns);
    }
    for stated in &rules.moves {
        Reader::new(stated.source_line(), rules, &mut found).read_move(&stated.rule, &mut unknowns);
    }
    // What a move does is worth saying only once its words are clear.
    if found.is_empty() {
        moves::idle_or_endless(setup, &mut found);
    }
    in_order(found)
}

/// The doubts about a claim, or another expression about a legal position.
pub(crate) fn of_expression(expr: &Expr, role: Role, line: Line, setup: &Setup) -> Vec<Doubt> {
    let (mut found, mut unknowns) = (Vec::new(), Unknowns::new(setup));
    unknowns.assume_legal();
    Reader::new(line, &setup.rules, &mut found).read(expr, role, &mut unknowns);
    in_order(found)
}

/// For a condition that is only asked at the start: each state or token count that it names.
/// `starts` pairs these with what they start as.
pub(crate) fn of_fixed_names(
    expr: &Expr,
    starts: &[(Expr, Expr)],
    line: Line,
    setup: &Setup,
) -> Vec<Doubt> {
    let mut found = Vec::new();
    Reader::new(line, &setup.rules, &mut found).fixed_names(expr, &Vec::from_iter(starts));
    in_order(found)
}

fn in_order(mut doubts: Vec<Doubt>) -> Vec<Doubt> {
    doubts.sort_by_key(|doubt| (doubt.line, doubt.span.start));
    doubts
}

/// An error for the first of the doubts about `source`, if there are any.
pub fn refuse(source: &str, doubts: Vec<Doubt>) -> crate::Result<()> {
    let Some(Doubt { line, span, message, other, replacement }) = doubts.into_iter().next() else {
        return Ok(());
    };
    let text = split_lines(source).nth(line - 1).unwrap_or_default();
    let kept = reader::code(replacement.trim());
    Err(Error::bad_input(message)
        .at(Line { number: line, text }.place(span))
        .with_help(format!("write {other}; or {kept} if it is meant as it stands"))
        .with_replacement(replacement))
}

/// The text with the replacement of each doubt that does not overlap an earlier one.
pub fn replaced(source: &str, doubts: &[Doubt]) -> String {
    let (mut text, mut done, mut doubts) = (String::new(), 0, doubts.iter().peekable());
    for (index, line) in split_lines(source).enumerate() {
        let offset = line.as_ptr().addr() - source.as_ptr().addr();
        let starts = line.char_indices().map(|(at, _)| at).chain([line.len()]);
        let bytes: Vec<usize> = starts.map(|at| offset + at).collect();
        while let Some(doubt) = doubts.next_if(|doubt| doubt.line == index + 1) {
            if bytes[doubt.span.start] >= done {
                text.extend([&source[done..bytes[doubt.span.start]], &doubt.replacement]);
                done = bytes[doubt.span.end];
            }
        }
    }
    text + &source[done..]
}
