//! Conditions in the habits of other languages, or of mathematics.

use super::Role;
use super::reader::{Reader, code, has_names};
use crate::rules::syntax::{Comparison, Expr, ExprKind, Operator, Span, Unary};

impl Reader<'_, '_> {
    /// `~(a == b)`
    pub fn inverted_condition(&mut self, expr: &Expr) {
        if let ExprKind::Unary(Unary::Invert, inner) = &expr.kind
            && inner.is_condition()
        {
            let inner = self.operand(inner);
            let message = "`~` flips bits, so it makes every condition true".into();
            self.report(
                expr.span,
                message,
                code(format!("not {inner}")),
                format!("(-1 - {inner})"),
            );
        }
    }

    /// `&`, `|` and `^` bind tighter than comparisons, so they cannot join them.
    pub fn bits_for_logic(&mut self, expr: &Expr) {
        let ExprKind::Compare { first, links, membership } = &expr.kind else { return };
        let operands: Vec<&Expr> =
            [&**first].into_iter().chain(links.iter().map(|it| &it.1)).collect();
        for (index, operand) in operands.iter().enumerate() {
            let Some((operator, left, right)) = self.bit_operation(operand) else { continue };
            let in_middle = index > 0 && (index < links.len() || membership.is_some());
            let joins = match operator {
                _ if in_middle => !self.is_meant_as_chain(&operands, links, index),
                Operator::Xor => false,
                // `(a < b) & b < c`, or `a < b & is_prime(b)`: a condition at the far end.
                _ if index == 0 => left.is_condition() && !right.is_condition(),
                _ => right.is_condition() && !left.is_condition(),
            };
            if joins {
                let message = format!(
                    "`{}` works on bits and binds tighter than a comparison, so this compares {}",
                    operator.symbol(),
                    code(operand)
                );
                let other = code(self.joined_as_conditions(expr, operand));
                let kept = self.edited(expr.span, [self.bracketed(operand)]);
                self.report(expr.span, message, format!("{other} to join conditions"), kept);
            }
        }
    }

    /// The comparison, cut into two conditions at the first bit operator of `operand`.
    fn joined_as_conditions(&self, comparison: &Expr, mut operand: &Expr) -> String {
        let mut cut = None;
        while let Some((operator, left, right)) = self.bit_operation(operand) {
            (cut, operand) = (Some((operator, self.between(left, right))), left);
        }
        let Some((operator, symbol)) = cut else { return String::new() };
        let before = self.typed(Span { start: comparison.span.start, end: symbol.start });
        let after = self.typed(Span { start: symbol.end, end: comparison.span.end });
        let (before, after) = (before.trim(), after.trim());
        match operator {
            Operator::BitAnd => format!("{before} and {after}"),
            Operator::BitOr => format!("{before} or {after}"),
            _ => format!("({before}) != ({after})"),
        }
    }

    fn bit_operation<'e>(&self, expr: &'e Expr) -> Option<(Operator, &'e Expr, &'e Expr)> {
        match &expr.kind {
            ExprKind::Binary(
                it @ (Operator::BitOr | Operator::BitAnd | Operator::Xor),
                left,
                right,
            ) if self.is_bare(expr) => Some((*it, left, right)),
            _ => None,
        }
    }

    /// As in `1 <= a & b <= 3`, `a & 1 == b & 1 == 0` and `a == b ^ c == d`.
    fn is_meant_as_chain(
        &self,
        operands: &[&Expr],
        links: &[(Comparison, Expr)],
        at: usize,
    ) -> bool {
        let operator = |expr: &Expr| self.bit_operation(expr).map(|found| found.0);
        let rises =
            |link: &(Comparison, Expr)| matches!(link.0, Comparison::Less | Comparison::AtMost);
        let falls =
            |link: &(Comparison, Expr)| matches!(link.0, Comparison::Greater | Comparison::AtLeast);
        let between_bounds = matches!(operands, [low, _, high]
            if self.is_fixed(low) && self.is_fixed(high))
            && (links.iter().all(rises) || links.iter().all(falls));
        let mut leftmost = operands[at];
        while let Some((_, left, _)) = self.bit_operation(leftmost) {
            leftmost = left;
        }
        let own = operator(operands[at]);
        let ends = [operands[0], operands[operands.len() - 1]];
        let like_an_end =
            ends.iter().any(|&end| !std::ptr::eq(end, operands[at]) && operator(end) == own);
        between_bounds || has_names(leftmost) && (own == Some(Operator::Xor) || like_an_end)
    }

    /// `a != b != c`
    pub fn chain_of_unequals(&mut self, expr: &Expr, parent: Option<&Expr>) {
        let ExprKind::Compare { first, links, .. } = &expr.kind else { return };
        let [(_, second), (_, third), ..] = &links[..] else { return };
        if links.iter().any(|link| link.0 != Comparison::Unequal) {
            return;
        }
        let all = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
        let all: Vec<String> = all.map(|it| self.typed(it.span)).collect();
        let twice = format!("{0} and {0}", self.operand(second));
        let mut kept = self.edited(expr.span, [(self.with_brackets(second), twice)]);
        if self.is_bare(expr) && parent.is_some_and(|it| matches!(it.kind, ExprKind::Unary(..))) {
            kept = format!("({kept})");
        }
        let message = format!("this does not compare {} with {}", code(first), code(third));
        self.report(expr.span, message, code(format!("distinct({})", all.join(", "))), kept);
    }

    /// `d | x`, where a condition is wanted.
    pub fn bar_for_divides(&mut self, expr: &Expr, role: Role) {
        let ExprKind::Binary(Operator::BitOr, divisor, number) = &expr.kind else { return };
        let is_plain = |side: &Expr| !side.is_condition() && !self.shows_bits(side);
        if role != Role::Condition || !is_plain(divisor) || !is_plain(number) {
            return;
        }
        let rest = (**number).clone().binary(Operator::Mod, (**divisor).clone());
        let other = format!("{} for \"divides\"", code(rest.equals(0)));
        let message = "`|` works on bits, so this holds unless both sides are 0".into();
        let kept = format!("({}) != 0", self.plainly_bits(expr));
        self.report(expr.span, message, other, kept);
    }
}
