//! Claims that use `lost` and `grundy`, of their own position and of others.

use super::{Game, stated_value};
use crate::Result;
use crate::doubts::Role;
use crate::ground::Asker;
use crate::rules::syntax::{Asked, Comparison, Expr, ExprKind, Line};
use crate::rules::{one_line, read_assertion};
use crate::term::Term;

/// What a claim turns out to be.
#[derive(Debug)]
pub enum Claimed {
    /// A condition for a loss, or `grundy == EXPR`.
    Formula,
    /// `lost == (C)`, with the text of C.
    LostExactly(String),
    Assertion(Expr),
}

impl Game {
    /// Reads a claim about so many heaps, as far as to tell its kind.
    #[doc(hidden)]
    pub fn claimed(&self, text: &str, heaps: usize) -> Result<Claimed> {
        let (claim, text) = (read_assertion(text, &self.setup.rules, heaps)?, &one_line(text)?);
        let is_bare = |expr: &Expr| expr.asks_of_itself(Asked::Lost);
        let asks = |expr: &Expr| expr.contains(&|it| matches!(it.kind, ExprKind::Outcome(..)));
        let written = |expr: &Expr| -> String {
            text.chars().take(expr.span.end).skip(expr.span.start).collect()
        };
        let value = stated_value(&claim);
        let is_formula = !asks(&claim) || value.as_ref().is_some_and(|value| !asks(value));
        // Python reads `grundy == x if c else y` as `(grundy == x) if c else y`, and so does an
        // assertion. A formula reads it as one value. The last part has to suit that reading.
        let mut last = &claim;
        while let ExprKind::If { otherwise, .. } = &last.kind {
            last = otherwise;
        }
        let is_truth = ["True", "False"].contains(&&*written(last));
        let is_unclear = if is_formula { is_truth } else { !is_truth && !last.is_condition() };
        if value.is_some() && is_unclear {
            let error = Line { number: 1, text }
                .error(last.span, "this may be a value, or a condition of its own");
            let help = "write `grundy == (X if C else Y)`, or `not C or grundy == X`";
            return Err(error.with_help(help));
        } else if is_formula {
            return Ok(Claimed::Formula);
        }
        self.refuse_doubts(text, &claim, Role::Condition)?;
        if let ExprKind::Compare { first, links, membership: None } = &claim.kind
            && let [(Comparison::Equal, second)] = &links[..]
            && let Some((_, condition)) = [(&**first, second), (second, first)]
                .into_iter()
                .find(|(lost, other)| is_bare(lost) && other.is_condition() && !asks(other))
        {
            return Ok(Claimed::LostExactly(written(condition)));
        }
        Ok(Claimed::Assertion(claim))
    }

    /// The condition that an assertion puts on these coordinates. `ask` gives the value of the
    /// position with other heaps, or for `lost` any number that is 0 exactly if it is lost.
    #[doc(hidden)]
    pub fn asserted(&self, claim: &Expr, point: &[Term], ask: &Asker) -> Result<Term> {
        self.reading_at(point).asking(ask).condition(claim)
    }
}

impl Expr {
    /// Whether this is plain `lost` or `grundy`, in an assertion.
    pub fn asks_of_itself(&self, wanted: Asked) -> bool {
        matches!(self.kind, ExprKind::Outcome(asked, _) if asked == wanted)
            && self.span.end - self.span.start == wanted.name().len()
    }
}
