//! Conditions in the habits of other languages, or of speech.

use super::{Reader, code, has_names};
use crate::Warning;
use crate::rules::syntax::{Comparison, Expr, ExprKind, Operator, Unary};

impl Reader<'_> {
    /// `&`, `|`, `^` and `~` bind tighter than comparisons, so they cannot join or negate them.
    pub(super) fn bits_for_logic(&mut self, expr: &Expr) {
        if let ExprKind::Unary(Unary::Invert, inner) = &expr.kind
            && inner.is_condition()
        {
            let warning = Warning::new("`~` flips bits, so it makes every condition true")
                .with_help("write `not`")
                .with_reading(self.read_as(expr, "-1 or -2, which both count as true"));
            self.report(expr.span, warning);
        }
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
                let (symbol, word) = (operator.symbol(), logical_word(operator));
                let warning = Warning::new(format!(
                    "`{symbol}` works on bits and binds tighter than a comparison, so this compares {}",
                    code(operand)
                ))
                .with_help(format!("{word}; if this is meant, put it in brackets"))
                .with_reading(self.read_as(expr, &code(expr)));
                return self.report(operand.span, warning);
            }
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
        let is_fixed = |expr: &Expr| {
            expr.is_local()
                && !expr.contains(&|part| {
                    matches!(&part.kind, ExprKind::Name { name, .. } if !self.counters.contains(&&**name))
                })
        };
        let between_bounds = matches!(operands, [low, _, high] if is_fixed(low) && is_fixed(high))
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

    /// `x == 1 or 2`, `x == 1 | 2` and `a != b != c`.
    pub(super) fn incomplete_comparison(&mut self, expr: &Expr) {
        let is_equation = |expr: &Expr| {
            matches!(&expr.kind, ExprKind::Compare { links, membership: None, .. }
                if matches!(links[..], [(Comparison::Equal | Comparison::Unequal, _)]))
        };
        let use_a_set = "write a set, as in `x in {1, 2}` or `x not in {1, 2}`";
        let warning = match &expr.kind {
            ExprKind::Binary(operator @ (Operator::Or | Operator::And), left, right) => {
                let nearest = match &left.kind {
                    ExprKind::Binary(Operator::Or | Operator::And, _, last) => last,
                    _ => left,
                };
                let Some(number) = self.decimal(right) else { return };
                if !(is_equation(nearest) && self.is_bare(nearest)) {
                    return;
                }
                let truth = if number == 0 { "False" } else { "True" };
                Warning::new(format!(
                    "{number} is compared with nothing here, and counts as `{truth}`"
                ))
                .with_help(use_a_set)
                .with_reading(
                    self.read_as(expr, &code(format!("{left} {} {truth}", operator.symbol()))),
                )
            }
            ExprKind::Compare { first, links, .. } => match &links[..] {
                [(Comparison::Equal | Comparison::Unequal, value)] => {
                    let Some((Operator::BitOr, _, last)) = self.bit_operation(value) else {
                        return;
                    };
                    if has_names(value) || self.decimal(last).is_none() {
                        return;
                    }
                    Warning::new(format!("`|` works on bits, so {} is one number", code(value)))
                        .with_help(use_a_set)
                        .with_reading(self.read_as(expr, "a comparison with one number"))
                }
                [(Comparison::Unequal, second), (Comparison::Unequal, third)] => {
                    let meaning = format!("{first} != {second} and {second} != {third}");
                    Warning::new(format!(
                        "this does not compare {} with {}",
                        code(first),
                        code(third)
                    ))
                    .with_help(format!(
                        "write {}",
                        code(format!("distinct({first}, {second}, {third})"))
                    ))
                    .with_reading(self.read_as(expr, &code(meaning)))
                }
                _ => return,
            },
            _ => return,
        };
        self.report(expr.span, warning);
    }

    /// `x == (1 or 2)`
    pub(super) fn choice_of_numbers(&mut self, expr: &Expr) {
        let ExprKind::Binary(Operator::Or, left, right) = &expr.kind else { return };
        if let Some(number @ 1..) = self.decimal(left).filter(|_| !right.is_condition()) {
            let warning = Warning::new(format!("{} is just {number}", code(self.typed(expr.span))))
                .with_help("write a set, as in `x in {1, 2}`")
                .with_reading(self.read_as(expr, &number.to_string()));
            self.report(expr.span, warning);
        }
    }

    /// `x - x` or `x < x`, in a move.
    pub(super) fn missing_prime(&mut self, expr: &Expr) {
        let (left, right) = match &expr.kind {
            ExprKind::Binary(Operator::Sub, left, right) => (&**left, &**right),
            ExprKind::Compare { first, links, .. } if links.len() == 1 => (&**first, &links[0].1),
            _ => return,
        };
        let is_heap = matches!(left.kind, ExprKind::Name { .. } | ExprKind::Heap { .. });
        if self.has_primes && is_heap && left.to_string() == right.to_string() {
            let warning = Warning::new(format!("{} stands on both sides", code(left)))
                .with_help("the heap after the move has a prime, and the heap before has none")
                .with_reading(self.read_as(expr, "a constant"));
            self.report(expr.span, warning);
        }
    }
}

fn logical_word(operator: Operator) -> &'static str {
    match operator {
        Operator::BitAnd => "join conditions with `and`",
        Operator::BitOr => "join conditions with `or`",
        _ => "write `(…) != (…)` for exactly one of two conditions",
    }
}
