//! Slips with the prime, which tells the position after a move from the one before.

use super::Doubt;
use super::reader::{Reader, code};
use crate::ground::{Futility, Setup};
use crate::rules::syntax::{Choice, Expr, ExprKind, MoveRule, Operator};

const AS_IN: &str = "as in `x - x' in {1, 3}`";

/// The statements that are shown never to apply, or to add stones for ever.
pub(crate) fn idle_or_endless(setup: &Setup, found: &mut Vec<Doubt>) {
    for (stated, futility) in setup.futile_moves() {
        let mut reader = Reader::new(stated.source_line(), &setup.rules, found);
        let condition = &stated.rule.condition;
        match futility {
            Futility::NeverApplies if !is_switched_off(condition) => {
                let message = "this move never applies: no change satisfies it".into();
                let other = format!("a condition that some change satisfies, {AS_IN}");
                reader.report(condition.span, message, other, "False".into());
            }
            Futility::OnlyGrows if reader.is_bare(condition) => {
                let message = "this move only adds stones, and can be repeated for ever".into();
                let other =
                    format!("a move that takes stones, with `x'` for the heap after it, {AS_IN}");
                let (span, kept) = reader.bracketed(condition);
                reader.report(span, message, other, kept);
            }
            Futility::NeverApplies | Futility::OnlyGrows => {}
        }
    }
}

fn is_switched_off(condition: &Expr) -> bool {
    matches!(&condition.kind, ExprKind::Number(number) if number.is_zero())
}

impl Reader<'_, '_> {
    /// `move any x: x - x in {1, 3}`
    pub fn without_prime(&mut self, rule: &MoveRule) {
        let must_change = matches!(rule.choice, Choice::Each(_)) && rule.spend.is_none();
        if must_change && !self.has_primes && !is_switched_off(&rule.condition) {
            let message = "this move never applies: it has no prime, so nothing changes".into();
            let other = format!("a heap after the move with a prime, {AS_IN}");
            self.report(rule.condition.span, message, other, "False".into());
        }
    }

    /// `x - x` or `x < x`, in a move that has other primes.
    pub fn missing_prime(&mut self, expr: &Expr) {
        let (left, right) = match &expr.kind {
            ExprKind::Binary(Operator::Sub, left, right) => (&**left, &**right),
            ExprKind::Compare { first, links, .. } if links.len() == 1 => (&**first, &links[0].1),
            _ => return,
        };
        let Some([before, after]) = before_and_after(left).filter(|_| self.has_primes) else {
            return;
        };
        if self.is_bare(right) && left.to_string() == right.to_string() {
            let message = format!("{} stands on both sides", code(left));
            let meant = self.edited(expr.span, [(left.span, before), (right.span, after)]);
            let other = format!("a prime only on the heap after the move, as in {}", code(meant));
            self.report(expr.span, message, other, self.edited(expr.span, [self.bracketed(right)]));
        }
    }

    /// `x - x' % 2`
    pub fn remainder_of_amount(&mut self, expr: &Expr) {
        let ExprKind::Binary(Operator::Sub, heap, rest) = &expr.kind else { return };
        let ExprKind::Binary(Operator::Mod, other, modulus) = &rest.kind else { return };
        let is_amount = before_and_after(heap) == Some([heap.to_string(), other.to_string()]);
        if is_amount && self.is_bare(rest) {
            let message =
                format!("`%` binds tighter than `-`, so it applies only to {}", code(other));
            let meant = code(format!("({heap} - {other}) % {}", self.operand(modulus)));
            let kept = self.edited(expr.span, [self.bracketed(rest)]);
            self.report(expr.span, message, meant + " for the remainder of the amount", kept);
        }
    }
}

/// The spellings of a single heap without its prime, and with it.
fn before_and_after(heap: &Expr) -> Option<[String; 2]> {
    match &heap.kind {
        ExprKind::Name { name, .. } => Some([name.clone(), format!("{name}'")]),
        ExprKind::Heap { index, .. } => {
            Some([format!("heaps[{index}]"), format!("heaps'[{index}]")])
        }
        _ => None,
    }
}
