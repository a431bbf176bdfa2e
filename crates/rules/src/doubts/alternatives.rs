//! "x is 1 or 2", written as it is spoken.

use super::Role;
use super::reader::{Reader, code, has_names, is_primed};
use crate::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Operator, Source, Unary};

impl Reader<'_, '_> {
    /// `x == 1 or 2`, `x' == x - 1 or x - 2` and `a and b == 0`.
    pub fn comparison_left_out(&mut self, expr: &Expr, role: Role) {
        let ExprKind::Binary(operator @ (Operator::Or | Operator::And), left, right) = &expr.kind
        else {
            return;
        };
        let (mut nearest, mut is_adjacent) = (left, true);
        while let ExprKind::Binary(Operator::Or | Operator::And, _, last) = &nearest.kind {
            (nearest, is_adjacent) = (last, is_adjacent && self.is_bare(nearest));
        }
        let (alone, compared) = if let Some(compared) =
            self.lacks_subject(nearest, *operator, right, role)
        {
            (right, compared)
        } else if let Some(compared) = self.lacks_test(nearest, right, role).filter(|_| is_adjacent)
        {
            (nearest, compared)
        } else {
            return;
        };
        let typed = self.typed(alone.span);
        let kept = match (role, self.decimal(alone)) {
            (Role::Number, _) => format!("({typed})"),
            (Role::Condition, Some(0)) => "False".into(),
            (Role::Condition, Some(_)) => "True".into(),
            (Role::Condition, None) => format!("{typed} != 0"),
        };
        let message = format!(
            "{} is compared with nothing here, and counts as true unless it is 0",
            code(typed)
        );
        self.report(alone.span, message, compared, kept);
    }

    /// If `value` may be a second thing that `comparison` compares with: how to say so.
    fn lacks_subject(
        &self,
        comparison: &Expr,
        operator: Operator,
        value: &Expr,
        role: Role,
    ) -> Option<String> {
        let ExprKind::Compare { first, links, membership } = &comparison.kind else { return None };
        let only = links.first().filter(|_| links.len() == 1 && membership.is_none());
        let is_equation = matches!(only, Some((Comparison::Equal | Comparison::Unequal, _)));
        let is_or = operator == Operator::Or;
        let is_alone = match self.decimal(value) {
            Some(number) => is_equation || number > 1,
            None => is_or && is_equation && role == Role::Condition && is_amount(value),
        };
        if !is_alone || !self.is_bare(comparison) {
            return None;
        }
        // In `1 <= x <= 3`, the subject stands in the middle.
        let subject = self.operand(if links.len() > 1 { &links[0].1 } else { first });
        let typed = self.typed(value.span);
        let Some((sign, earlier)) = only else {
            return Some(format!(
                "a comparison of its own, such as {}",
                code(format!("{subject} == {typed}"))
            ));
        };
        let both = format!("{{{}, {typed}}}", self.typed(earlier.span));
        Some(match sign {
            Comparison::Equal => code(format!("{subject} in {both}")) + " for either value",
            Comparison::Unequal => code(format!("{subject} not in {both}")) + " for neither value",
            _ => code(format!("{subject} {} {typed}", sign.symbol())),
        })
    }

    /// If `heap` may be a second subject of `comparison`, and that would matter: how to say so.
    fn lacks_test(&self, heap: &Expr, comparison: &Expr, role: Role) -> Option<String> {
        let ExprKind::Compare { first, links, membership } = &comparison.kind else { return None };
        let is_heap = |expr: &Expr| match &expr.kind {
            ExprKind::Name { name, .. } => !self.is_fixed(expr) && self.rules.state(name).is_none(),
            kind => matches!(kind, ExprKind::Heap { .. }),
        };
        let says_nonzero = membership.is_none()
            && matches!(&links[..], [(sign, bound)] if matches!(
                (sign, self.decimal(bound)),
                (Comparison::Greater | Comparison::Unequal, Some(0))
                    | (Comparison::AtLeast, Some(1))
            ));
        // In `x and y % x == 0`, the first is a guard.
        let is_guard = || !heap.names().is_disjoint(&comparison.names());
        let is_alone = role == Role::Condition
            && [heap, first].into_iter().all(|it| is_heap(it) && self.is_bare(it))
            && is_primed(heap) == is_primed(first)
            && self.is_bare(comparison)
            && !says_nonzero
            && !is_guard();
        let repeated = || self.edited(comparison.span, [(first.span, self.typed(heap.span))]);
        is_alone.then(|| code(repeated()))
    }

    /// `x' == x - 1 | x - 2`, `x' == (x - 1 or x - 2)` and `x in {1 | 2}`.
    pub fn alternatives_as_one_number(&mut self, expr: &Expr) {
        let ExprKind::Compare { first, links, membership } = &expr.kind else { return };
        let sides: Vec<(&Expr, &Expr)> =
            match (&links[..], membership.as_ref().map(|it| &it.source)) {
                ([(Comparison::Equal | Comparison::Unequal, second)], None) => {
                    vec![(first, second), (second, first)]
                }
                ([], Some(Source::List(members))) => {
                    members.iter().map(|it| (&**first, it)).collect()
                }
                _ => return,
            };
        for (subject, value) in sides {
            let ExprKind::Binary(operator @ (Operator::BitOr | Operator::Or), ..) = value.kind
            else {
                continue;
            };
            let each = operands(value, operator);
            if each.iter().any(|it| it.is_condition()) {
                continue;
            }
            let is_amount_of_move = subject.contains(&is_primed) && !value.contains(&is_primed);
            let kept = match operator {
                Operator::BitOr => self.bar_for_or(value, &each, is_amount_of_move),
                _ => self.or_for_set(value, is_amount_of_move),
            };
            let Some(kept) = kept else { continue };
            let set: Vec<String> = each.iter().map(|it| self.typed(it.span)).collect();
            let other = code(format!("{} in {{{}}}", self.operand(subject), set.join(", ")));
            let message = match operator {
                Operator::BitOr => format!("`|` works on bits, so {} is one number", code(value)),
                _ => format!("{} is one number: the first that is not 0", code(value)),
            };
            self.report(value.span, message, format!("{other} for any of these values"), kept);
        }
    }

    /// The replacement, if the `|` between these may be meant as "or".
    fn bar_for_or(&self, value: &Expr, each: &[&Expr], is_amount_of_move: bool) -> Option<String> {
        if each.iter().any(|it| self.shows_bits(it)) && !self.ends_in_decimal(value) {
            return None;
        }
        if let Some(numbers) = each.iter().map(|it| self.decimal(it)).collect::<Option<Vec<_>>>() {
            return Some(numbers.into_iter().fold(0, |all, number| all | number).to_string());
        }
        let (is_bare, plain) = (self.is_bare(value), self.plainly_bits(value));
        let is_loose = each.iter().any(|it| it.is_arithmetic() && self.is_bare(it));
        let may_be_list =
            is_amount_of_move || self.is_fixed(value) || value.reads_as_alternatives();
        (is_loose || is_bare && may_be_list)
            .then(|| if is_bare { format!("({plain})") } else { plain })
    }

    fn ends_in_decimal(&self, value: &Expr) -> bool {
        let last = value.kind.children().pop();
        !has_names(value) && last.is_some_and(|last| self.decimal(last).is_some())
    }

    /// The replacement, if this `or` between numbers may be meant as a set.
    fn or_for_set(&self, value: &Expr, is_amount_of_move: bool) -> Option<String> {
        let ExprKind::Binary(_, left, right) = &value.kind else { return None };
        // `b or 1` gives a default, and `1 or 2` has its own message.
        let is_default = !has_names(right) && !is_amount_of_move;
        let is_named_elsewhere =
            self.decimal(operands(value, Operator::Or)[0]).is_some_and(|it| it > 0);
        let (left, right) = (self.operand(left), self.operand(right));
        (!is_default && !is_named_elsewhere).then(|| format!("{left} if {left} else {right}"))
    }

    /// `x == (1 or 2)`, and `1 or 2` anywhere else.
    pub fn choice_of_numbers(&mut self, expr: &Expr) {
        let ExprKind::Binary(Operator::Or, left, right) = &expr.kind else { return };
        if let Some(number @ 1..) = self.decimal(left).filter(|_| !right.is_condition()) {
            let message = format!("{} is just {number}", code(self.typed(expr.span)));
            let set = code(format!("in {{{number}, {}}}", self.typed(right.span)));
            // A claim speaks of every value of a state that it names, even where it is not read.
            let kept = match has_names(right) {
                true => self.edited(expr.span, [(left.span, format!("abs({number})"))]),
                false => number.to_string(),
            };
            self.report(expr.span, message, format!("{set} to test for either value"), kept);
        }
    }

    /// Whether an operand of `|` shows that the writer thinks of bits.
    pub fn shows_bits(&self, operand: &Expr) -> bool {
        use Operator::{BitAnd, BitOr, Shl, Shr, Xor};
        match operand.kind {
            ExprKind::Number(_) => self.typed(operand.span).contains(['x', 'X', 'b', 'B']),
            ExprKind::Binary(BitAnd | BitOr | Xor | Shl | Shr, ..) => true,
            ExprKind::Unary(Unary::Invert, _) | ExprKind::Aggregate(Aggregate::Xor, _) => true,
            _ => false,
        }
    }

    /// A chain of `|`, with brackets around each operand that has arithmetic.
    pub fn plainly_bits(&self, value: &Expr) -> String {
        let each = operands(value, Operator::BitOr).into_iter();
        let loose = each.filter(|it| it.is_arithmetic() && self.is_bare(it));
        self.edited(value.span, loose.map(|it| self.bracketed(it)))
    }
}

/// The operands of a chain of this operator.
fn operands(expr: &Expr, operator: Operator) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(own, left, right) if *own == operator => {
            [operands(left, operator), operands(right, operator)].concat()
        }
        _ => vec![expr],
    }
}

/// Whether it is the kind of number that is compared with another, not one that is tested for 0
/// as `x % 2` and `x & 1` are.
fn is_amount(expr: &Expr) -> bool {
    use Operator::{Add, Div, Mul, Pow, Sub};
    matches!(
        expr.kind,
        ExprKind::Name { .. }
            | ExprKind::Heap { .. }
            | ExprKind::Unary(Unary::Negate, _)
            | ExprKind::Binary(Add | Sub | Mul | Div | Pow, ..)
    )
}
