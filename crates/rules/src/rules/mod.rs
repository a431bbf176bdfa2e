//! The rule language: text in, checked syntax out.
//!
//! The stages are `layout` and `lexer`, then `statements`, `expressions` and `lists` (the parser),
//! then `check`, and last `lets`.

mod build;
mod check;
mod cursor;
mod editing;
mod expressions;
mod layout;
mod lets;
mod lexer;
mod lists;
mod operators;
mod print;
mod statements;
pub mod syntax;
#[cfg(test)]
mod tests;

pub use lexer::is_blank;

use crate::{Error, Result};
use syntax::{Expr, Rules};

/// The most bytes in a rule file or an expression.
pub(crate) const MAX_SOURCE_BYTES: usize = 64 * 1024;

/// Reads and checks a rule file.
pub fn read(source: &str) -> Result<Rules> {
    let rules = statements::parse(&lines(source)?)?;
    check::rules(&rules)?;
    if rules.lets.is_empty() {
        return Ok(rules);
    }
    // Whether a value may stand where its name does shows only now.
    let rules = lets::expanded(rules)?;
    check::rules(&rules).map(|()| rules)
}

/// Reads and checks an expression about a position of `heap_count` heaps.
pub fn read_claim(source: &str, rules: &Rules, heap_count: usize) -> Result<Expr> {
    parse_line(source, Some(rules), expressions::parse, checked(rules, heap_count))
}

/// The same for a list or a generator. It is returned as the sum of its items.
pub fn read_items(source: &str, rules: &Rules, heap_count: usize) -> Result<Expr> {
    parse_line(source, Some(rules), sum_of_items, checked(rules, heap_count))
}

/// What one of these has read, with the names that `let` gives left in it.
pub(crate) fn claim_as_written(source: &str, rules: &Rules) -> Result<Expr> {
    let by = |read| parse_line(source, Some(rules), read, |expr, _| Ok(expr));
    by(expressions::parse).or_else(|_| by(sum_of_items))
}

fn sum_of_items(cursor: &mut cursor::Cursor) -> Result<Expr> {
    Ok(Expr::aggregate(syntax::Aggregate::Sum, lists::items(cursor)?))
}

fn checked(rules: &Rules, heap_count: usize) -> impl FnOnce(Expr, syntax::Line) -> Result<Expr> {
    move |claim, line| {
        check::claim(&claim, line, rules, heap_count)?;
        lets::expanded_claim(claim, line, rules)
    }
}

/// The same, where `lost` and `grundy` may be used.
pub fn read_assertion(source: &str, rules: &Rules, heap_count: usize) -> Result<Expr> {
    parse_line(source, Some(rules), expressions::parse, |mut claim, line| {
        check::assertion(&mut claim, line, rules, heap_count)?;
        lets::expanded_claim(claim, line, rules)
    })
}

/// Reads an expression, whatever its names mean.
pub fn parse_expression(source: &str) -> Result<Expr> {
    parse_line(source, None, expressions::parse, |expr, _| Ok(expr))
}

fn parse_line<T>(
    source: &str,
    rules: Option<&Rules>,
    read: fn(&mut cursor::Cursor) -> Result<Expr>,
    then: impl FnOnce(Expr, syntax::Line) -> Result<T>,
) -> Result<T> {
    let text = one_line(source)?;
    let line = syntax::Line { number: 1, text: &text };
    // Claims are quoted in theorems and joined with others, where a comment would hide the rest.
    if let Some(start) = text.chars().position(|c| c == '#') {
        let span = syntax::Span { start, end: start + 1 };
        return Err(line.error(span, "a claim or a condition cannot have a comment"));
    }
    let lists = rules.into_iter().flat_map(|rules| &rules.lists);
    let lists = Vec::from_iter(lists.map(|list| list.rule.name.text.as_str()));
    let mut cursor = cursor::Cursor::new(line, &lists)?;
    let claim = read(&mut cursor)?;
    cursor.finish()?;
    then(claim, line)
}

/// An expression as its spans count it.
pub(crate) fn one_line(source: &str) -> Result<String> {
    Ok(lines(source)?.join(" ").trim_end().into())
}

fn lines(source: &str) -> Result<Vec<&str>> {
    if source.len() > MAX_SOURCE_BYTES {
        let kibibytes = MAX_SOURCE_BYTES / 1024;
        return Err(Error::bad_input(format!("the text is longer than {kibibytes} KiB")));
    }
    Ok(split_lines(source).collect())
}

/// The lines of a text saved on any system.
pub fn split_lines(source: &str) -> impl Iterator<Item = &str> {
    let source = source.trim_start_matches('\u{feff}');
    source.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The name of an unnamed heap in a claim: `a` to `z`.
pub fn letter(heap: usize) -> Option<&'static str> {
    "abcdefghijklmnopqrstuvwxyz".get(heap..=heap)
}

/// The heap that a letter names.
pub(crate) fn heap_of_letter(name: &str) -> Option<usize> {
    (0..26).find(|&heap| letter(heap) == Some(name))
}
