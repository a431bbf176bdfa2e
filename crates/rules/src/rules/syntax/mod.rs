//! Rules as they were written.

mod expr;

pub use expr::*;

use crate::words::printable;
use crate::{Error, Place};

/// Characters `start..end` of a line.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn place(self, span: Span) -> Place {
        Place {
            line: self.number,
            column: span.start + 1,
            length: (span.end - span.start).max(1),
            text: printable(self.text).collect(),
        }
    }

    pub fn error(self, span: Span, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(self.place(span))
    }
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A statement and where it stands.
#[derive(Clone, Debug)]
pub struct Stated<T> {
    pub line: usize,
    pub text: String,
    pub rule: T,
}

impl<T> Stated<T> {
    pub fn source_line(&self) -> Line<'_> {
        Line { number: self.line, text: &self.text }
    }

    /// The statement without its comment, for quoting.
    pub fn code(&self) -> String {
        let code = self.text.split('#').next().unwrap_or_default().trim();
        let shown: String = printable(code).take(200).collect();
        if code.chars().nth(200).is_some() { shown + "…" } else { shown }
    }

    /// The whole statement, without its comment.
    pub fn place(&self) -> Place {
        let code = self.text.split('#').next().unwrap_or_default().trim_end();
        let start = code.chars().take_while(|c| c.is_whitespace()).count();
        self.source_line().place(Span { start, end: code.chars().count() })
    }
}

#[derive(Clone, Debug)]
pub enum Heaps {
    Any,
    Row,
    Named(Vec<Name>),
}

/// A `param` or a `state`.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub name: Name,
    pub shared: bool,
    pub uses: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub lost: bool,
    pub condition: Expr,
}

/// A `move` or a `split`.
#[derive(Clone, Debug)]
pub struct MoveRule {
    pub loops: Vec<(Name, Source)>,
    pub choice: Choice,
    pub condition: Expr,
    pub spend: Option<Name>,
}

/// Which heaps a statement gives names to.
#[derive(Clone, Debug)]
pub enum Choice {
    /// `any x, y:`, or none at all.
    Each(Vec<Name>),
    /// `any 1..k x:`
    Several { least: Expr, most: Expr, name: Name },
    /// `split x into y, z and any w:`. The heaps that are split come first, one for each `parts`.
    Split { heaps: Vec<Name>, parts: Vec<Parts> },
}

/// What one heap is split into.
#[derive(Clone, Debug)]
pub struct Parts {
    pub names: Vec<Name>,
    /// `k heaps of y`: how often the last part occurs.
    pub copies: Option<Expr>,
}

impl Choice {
    pub fn has_equal_parts(&self) -> bool {
        matches!(self, Choice::Split { parts, .. } if parts.iter().any(|it| it.copies.is_some()))
    }
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub heaps: Stated<Heaps>,
    pub params: Vec<Stated<Definition>>,
    pub states: Vec<Stated<Definition>>,
    pub tokens: Vec<Stated<Token>>,
    pub requires: Vec<Stated<Expr>>,
    pub endings: Vec<Stated<Ending>>,
    pub moves: Vec<Stated<MoveRule>>,
    pub misere: bool,
}

impl Rules {
    /// Whether the order of the heaps means nothing.
    pub fn interchangeable(&self) -> bool {
        matches!(self.heaps.rule, Heaps::Any)
    }

    pub fn heap_names(&self) -> &[Name] {
        match &self.heaps.rule {
            Heaps::Named(names) => names,
            Heaps::Any | Heaps::Row => &[],
        }
    }

    pub fn named_heap(&self, name: &str) -> Option<usize> {
        self.heap_names().iter().position(|heap| heap.text == name)
    }

    pub fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.rule.name.text == name)
    }

    pub fn state(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.rule.name.text == name)
    }

    pub fn token(&self, name: &str) -> Option<usize> {
        self.tokens.iter().position(|token| token.rule.name.text == name)
    }

    /// A name for a loop in a claim: `usual`, unless the rules declare that.
    pub fn unused_name(&self, usual: &str) -> String {
        let names = std::iter::successors(Some(usual.to_owned()), |name| Some(format!("{name}_")));
        names.into_iter().find(|name| !self.declares(name)).unwrap_or_default()
    }

    pub fn declares(&self, name: &str) -> bool {
        let index = self.named_heap(name).or(self.param(name));
        index.or(self.state(name)).or(self.token(name)).is_some()
    }

    pub fn splits(&self) -> bool {
        self.moves.iter().any(|stated| matches!(stated.rule.choice, Choice::Split { .. }))
    }
}
