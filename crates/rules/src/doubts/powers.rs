//! `^` where `**` was meant.
//!
//! Xor is at home in these games, so only the marks of a power count: a base of 2 or 10, an
//! exponent from 2 up with no spaces, a counter beside a number or a parameter, or a `^` that is
//! set closer than its neighbours. `^` binds loosely, so the two sides that matter are those next
//! to it in the text.

use super::reader::{Reader, code, is_primed};
use crate::rules::syntax::{Expr, ExprKind, Operator, Unary};

/// What stands directly on one side of the `^`.
struct Side<'e> {
    expr: &'e Expr,
    /// The operator on its other side, within the operand of `^`.
    beyond: Option<Operator>,
}

impl Reader<'_, '_> {
    pub fn xor_for_power(&mut self, expr: &Expr, parent: Option<&Expr>) {
        let ExprKind::Binary(Operator::Xor, left, right) = &expr.kind else { return };
        let (base, exponent) = (self.side(left, true), self.side(right, false));
        let (before, after) = (self.with_brackets(base.expr), self.with_brackets(exponent.expr));
        let close = after.start == before.end + 1;
        let goes_on = self.is_bare(expr)
            && parent.is_some_and(|it| matches!(it.kind, ExprKind::Binary(Operator::Xor, ..)));
        let among_xors = matches!(base.beyond, Some(Operator::Xor | Operator::Pow))
            || goes_on && (!close || exponent.beyond.is_none());
        if among_xors || !self.looks_like_power(&base, &exponent, close) {
            return;
        }
        let typed = code(self.typed(before.to(after)));
        let message = match (self.decimal(left), self.decimal(right)) {
            (Some(a), Some(b)) => format!("`^` is xor, not a power, so {typed} is {}", a ^ b),
            _ => format!("the `^` in {typed} is xor, not a power"),
        };
        let power = self.edited(expr.span, [(self.between(left, right), "**".into())]);
        let xor = format!("xor({}, {})", self.operand(left), self.operand(right));
        self.report(expr.span, message, format!("{} for a power", code(power)), xor);
    }

    fn side<'e>(&self, operand: &'e Expr, last: bool) -> Side<'e> {
        let mut side = Side { expr: operand, beyond: None };
        while self.is_bare(side.expr) {
            side = match &side.expr.kind {
                ExprKind::Binary(operator, left, right) => {
                    Side { expr: if last { right } else { left }, beyond: Some(*operator) }
                }
                ExprKind::Unary(Unary::Negate, inner) if last => Side { expr: inner, ..side },
                _ => break,
            };
        }
        side
    }

    fn looks_like_power(&self, base: &Side, exponent: &Side, close: bool) -> bool {
        let is_among =
            |side: &Side, names: &[&str]| names.iter().any(|name| side.expr.is_name(name));
        let is_counter = |side: &Side| is_among(side, &self.counters);
        let (params, in_loops) = self.counters.split_at(self.rules.params.len());
        let is_amount =
            matches!(&base.expr.kind, ExprKind::Binary(Operator::Sub, _, left) if is_primed(left));
        let start = base.expr.span.start;
        let set_apart = close && start > 0 && self.text[start - 1].is_whitespace();
        let small_literal = matches!(&exponent.expr.kind, ExprKind::Number(n) if *n < 2.into());
        match (self.decimal(base.expr), self.decimal(exponent.expr)) {
            (Some(0 | 1), _) => false,
            (Some(2 | 10), _) if base.beyond.is_none() || is_counter(exponent) => true,
            // `a % 2 ^ 1` flips a bit.
            (Some(_), _) if small_literal => false,
            (Some(10), Some(_)) => true,
            (Some(2), Some(_)) => close,
            (Some(_), Some(_)) if base.beyond.is_none() => close,
            (Some(_), _) => set_apart || close && is_counter(exponent),
            (None, _) if matches!(base.expr.kind, ExprKind::Number(_)) => false,
            (None, Some(2..)) if is_amount => true,
            (None, Some(2)) => close || is_counter(base),
            (None, Some(3..)) => close,
            (None, None) if self.is_bare(base.expr) && self.is_bare(exponent.expr) => {
                is_among(base, params)
                    && (is_among(exponent, in_loops) || close && is_counter(exponent))
            }
            (None, _) => false,
        }
    }
}
