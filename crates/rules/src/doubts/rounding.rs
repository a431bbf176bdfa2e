//! `/`, which rounds down here, and gives a fraction on paper.
//!
//! It is accepted where both are shown to agree. Either the division leaves no remainder, or its
//! result is only moved by whole numbers and then compared in a way that rounding cannot change:
//! for a whole `n`, `n <= r` holds exactly when `n <= floor(r)` does.

use super::Role;
use super::reader::{MAX_QUOTED, Reader, code, has_names, role_of};
use super::unknowns::Unknowns;
use crate::rules::syntax::{
    Aggregate, Choice, Comparison, Expr, ExprKind, Items, Membership, MoveRule, Name, Operator,
    Source, Unary,
};
use crate::term::{Binary, Term};

/// A value that is the exact one, rounded to a whole number.
struct Rounded<'a> {
    is_up: bool,
    /// Holds wherever the two differ.
    differs: Term,
    /// The divisions that cause it.
    divisions: Vec<&'a Expr>,
}

impl Rounded<'_> {
    fn negated(self) -> Self {
        Self { is_up: !self.is_up, ..self }
    }
}

impl<'a> Reader<'a, '_> {
    /// Reports each `/` that may change what is asked of the expression.
    pub fn exact(&mut self, expr: &'a Expr, role: Role, unknowns: &mut Unknowns<'a>) {
        let rounded = self.rounded(expr, role, unknowns);
        self.refuse_rounding(rounded);
    }

    pub fn exact_move(&mut self, rule: &'a MoveRule, unknowns: &mut Unknowns<'a>) {
        if !rule.expressions().any(|expr| self.has_slash(expr)) {
            return;
        }
        let outer = unknowns.mark();
        for (name, source) in &rule.loops {
            self.enter_loop(std::slice::from_ref(name), source, unknowns);
        }
        let (heaps, counts): (Vec<&Name>, Vec<&Expr>) = match &rule.choice {
            Choice::Each(names) => (names.iter().collect(), vec![]),
            Choice::Several { least, most, name } => {
                // At most `r` heaps are at most `floor(r)` heaps.
                let most = self.rounded(most, Role::Number, unknowns);
                self.refuse_rounding(most.filter(|it| it.is_up));
                self.exact(least, Role::Number, unknowns);
                (vec![name], vec![])
            }
            Choice::Split { heaps, parts } => {
                let names = heaps.iter().chain(parts.iter().flat_map(|it| &it.names));
                (names.collect(), parts.iter().flat_map(|it| &it.copies).collect())
            }
        };
        heaps.into_iter().for_each(|heap| unknowns.bind(&heap.text, true));
        self.exact(&rule.condition, Role::Condition, unknowns);
        self.assume(&rule.condition, true, unknowns);
        counts.into_iter().for_each(|count| self.exact(count, Role::Number, unknowns));
        unknowns.back_to(outer);
    }

    /// Nothing if the value is exact, or would be but for the divisions that were reported.
    fn rounded(
        &mut self,
        expr: &'a Expr,
        role: Role,
        unknowns: &mut Unknowns<'a>,
    ) -> Option<Rounded<'a>> {
        if !self.has_slash(expr) {
            return None;
        }
        let outer = unknowns.mark();
        self.around.push(expr);
        let rounded = self.rounded_by_kind(expr, role, unknowns);
        self.around.pop();
        unknowns.back_to(outer);
        rounded
    }

    fn rounded_by_kind(
        &mut self,
        expr: &'a Expr,
        role: Role,
        unknowns: &mut Unknowns<'a>,
    ) -> Option<Rounded<'a>> {
        match &expr.kind {
            ExprKind::Binary(Operator::Div, number, divisor) => {
                return self.quotient(expr, number, divisor, unknowns);
            }
            ExprKind::Binary(operator @ (Operator::Add | Operator::Sub), left, right) => {
                let [left, mut right] =
                    [left, right].map(|it| self.rounded(it, Role::Number, unknowns));
                if *operator == Operator::Sub {
                    right = right.map(Rounded::negated);
                }
                if left.is_none() || right.is_none() {
                    return left.or(right);
                }
                [left, right].into_iter().for_each(|it| self.refuse_rounding(it));
            }
            ExprKind::Unary(Unary::Negate, inner) => {
                return self.rounded(inner, Role::Number, unknowns).map(Rounded::negated);
            }
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                // One side matters only where the other does not settle the whole.
                let (outer, goes_on) = (unknowns.mark(), *operator == Operator::And);
                if goes_on || role == Role::Condition {
                    self.assume(right, goes_on, unknowns);
                }
                self.exact(left, role_of(left, expr, role), unknowns);
                unknowns.back_to(outer);
                self.assume(left, goes_on, unknowns);
                self.exact(right, role, unknowns);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.exact(condition, Role::Condition, unknowns);
                let branches = [(then, true), (otherwise, false)].map(|(branch, holds)| {
                    let outer = unknowns.mark();
                    self.assume(condition, holds, unknowns);
                    let rounded = self.rounded(branch, role, unknowns);
                    unknowns.back_to(outer);
                    rounded
                });
                return self.one_of(branches.into_iter().flatten().collect());
            }
            ExprKind::Compare { first, links, membership } => {
                self.comparison(first, links, membership.as_ref(), unknowns);
            }
            ExprKind::Aggregate(Aggregate::Min | Aggregate::Max, items) => {
                let items = self.items(items, expr, unknowns);
                return self.one_of(items);
            }
            kind => {
                let inside = kind.items().map(Items::children).unwrap_or_default();
                for child in kind.children() {
                    if !inside.iter().any(|it| std::ptr::eq(*it, child)) {
                        self.exact(child, role_of(child, expr, role), unknowns);
                    }
                }
                kind.items().into_iter().for_each(|items| self.exact_items(items, expr, unknowns));
            }
        }
        None
    }

    fn quotient(
        &mut self,
        expr: &'a Expr,
        number: &'a Expr,
        divisor: &'a Expr,
        unknowns: &mut Unknowns<'a>,
    ) -> Option<Rounded<'a>> {
        self.exact(divisor, Role::Number, unknowns);
        let mut inner = self.rounded(number, Role::Number, unknowns);
        let terms = unknowns.term(number).zip(unknowns.term(divisor));
        // For a positive whole `d`, `floor(floor(r) / d)` is `floor(r / d)`.
        if inner.as_ref().is_some_and(|inner| {
            let is_negative = terms.as_ref().map(|it| it.1.clone().less_than(Term::FALSE));
            inner.is_up || !is_negative.is_some_and(|it| unknowns.rules_out(&it))
        }) {
            self.refuse_rounding(inner.take());
        }
        if !self.is_slash(expr) {
            return None;
        }
        let has_remainder = match terms {
            Some((number, divisor)) => Term::binary(Binary::Mod, number, divisor).truth(),
            None => Term::TRUE,
        };
        let mut rounded =
            inner.unwrap_or(Rounded { is_up: false, differs: Term::FALSE, divisions: vec![] });
        rounded.differs = Term::any([rounded.differs, has_remainder]);
        rounded.divisions.push(expr);
        (!unknowns.rules_out(&rounded.differs)).then_some(rounded)
    }

    /// For a choice among values, or their least or greatest. Rounding keeps the order.
    fn one_of(&mut self, values: Vec<Rounded<'a>>) -> Option<Rounded<'a>> {
        let is_up = values.first()?.is_up;
        let is_mixed = values.iter().any(|it| it.is_up != is_up);
        let divisions = values.into_iter().flat_map(|it| it.divisions).collect();
        let mut all = Some(Rounded { is_up, differs: Term::TRUE, divisions });
        self.refuse_rounding(all.take_if(|_| is_mixed));
        all
    }

    fn comparison(
        &mut self,
        first: &'a Expr,
        links: &'a [(Comparison, Expr)],
        membership: Option<&'a Membership>,
        unknowns: &mut Unknowns<'a>,
    ) {
        let operands: Vec<&Expr> =
            [first].into_iter().chain(links.iter().map(|it| &it.1)).collect();
        let links = || {
            operands.array_windows().zip(links).map(|([left, right], link)| (*left, link.0, *right))
        };
        for (left, sign, right) in
            links().filter(|it| !self.has_slash(it.0) && !self.has_slash(it.2))
        {
            unknowns.assume(left.clone().compare(sign, right.clone()), true);
        }
        let mut values: Vec<_> =
            operands.iter().map(|it| self.rounded(it, Role::Number, unknowns)).collect();
        for (index, (left, sign, right)) in links().enumerate() {
            // As seen from a whole number on the left.
            let (is_up, differs) = match (&values[index], &values[index + 1]) {
                (None, None) => continue,
                (None, Some(right)) => (right.is_up, Some(&right.differs)),
                (Some(left), None) => (!left.is_up, Some(&left.differs)),
                (Some(_), Some(_)) => (false, None),
            };
            let is_safe = differs.is_some_and(|differs| match sign {
                Comparison::AtMost | Comparison::Greater if !is_up => true,
                Comparison::AtLeast | Comparison::Less if is_up => true,
                // A fraction matters only to a tie.
                _ => unknowns.term(left).zip(unknowns.term(right)).is_some_and(|(left, right)| {
                    unknowns.rules_out(&Term::all([left.equals(right), differs.clone()]))
                }),
            });
            if !is_safe {
                (index..=index + 1).for_each(|at| self.refuse_rounding(values[at].take()));
            }
        }
        if let Some(Membership { source, .. }) = membership {
            self.refuse_rounding(values.pop().flatten());
            source.arguments().into_iter().for_each(|it| self.exact(it, Role::Number, unknowns));
        }
    }

    fn exact_items(&mut self, items: &'a Items, parent: &Expr, unknowns: &mut Unknowns<'a>) {
        for item in self.items(items, parent, unknowns) {
            self.refuse_rounding(Some(item));
        }
    }

    /// Those of the items that are rounded.
    fn items(
        &mut self,
        items: &'a Items,
        parent: &Expr,
        unknowns: &mut Unknowns<'a>,
    ) -> Vec<Rounded<'a>> {
        let outer = unknowns.mark();
        let values = match items {
            Items::Plain(Source::List(members)) => members.iter().collect(),
            Items::Plain(source) => {
                self.enter_loop(&[], source, unknowns);
                vec![]
            }
            Items::Generated(each) => {
                self.enter_loop(&each.names, &each.source, unknowns);
                if let Some(filter) = &each.filter {
                    self.exact(filter, Role::Condition, unknowns);
                    self.assume(filter, true, unknowns);
                }
                vec![&each.body]
            }
        };
        let rounded = |it: &'a Expr| self.rounded(it, role_of(it, parent, Role::Number), unknowns);
        let rounded = values.into_iter().filter_map(rounded).collect();
        unknowns.back_to(outer);
        rounded
    }

    fn enter_loop(&mut self, names: &'a [Name], source: &'a Source, unknowns: &mut Unknowns<'a>) {
        match source {
            Source::Sorted(list) => self.exact_items(&list.items, &Expr::number(0), unknowns),
            _ => {
                source.arguments().into_iter().for_each(|it| self.exact(it, Role::Number, unknowns))
            }
        }
        let over_heaps = matches!(source, Source::Heaps { .. } | Source::Pairs { .. });
        names.iter().for_each(|name| unknowns.bind(&name.text, over_heaps));
        // The ends of the range would be misread if they used the name that it hides.
        if let ([name], Source::Range(ends) | Source::List(ends)) = (names, source)
            && !ends.iter().any(|end| {
                end.contains(
                    &|it| matches!(&it.kind, ExprKind::Name { name: own, .. } if *own == name.text),
                )
            })
        {
            let membership = Some(Membership { negated: false, source: source.clone() });
            let first = Expr::name(&name.text).into();
            unknowns
                .assume(Expr::new(ExprKind::Compare { first, links: vec![], membership }), true);
        }
    }

    /// Assumes the parts without a `/`. Two parts with one could each excuse the other.
    fn assume(&self, condition: &Expr, holds: bool, unknowns: &mut Unknowns) {
        match &condition.kind {
            _ if !self.has_slash(condition) => unknowns.assume(condition.clone(), holds),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right)
                if holds == (*operator == Operator::And) =>
            {
                [left, right].into_iter().for_each(|part| self.assume(part, holds, unknowns));
            }
            _ => {}
        }
    }

    fn is_slash(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Binary(Operator::Div, left, right)
            if self.typed(self.between(left, right)) == "/")
    }

    fn has_slash(&self, expr: &Expr) -> bool {
        self.text[expr.span.start..expr.span.end].chunk_by(|a, b| a == b).any(|run| run == ['/'])
    }

    fn refuse_rounding(&mut self, rounded: Option<Rounded>) {
        for division in rounded.into_iter().flat_map(|it| it.divisions) {
            let ExprKind::Binary(_, number, divisor) = &division.kind else { continue };
            let in_general =
                "the exact fraction multiplied out, as `3 * y >= 2 * x` is for `y >= 2/3 * x`";
            let other = match self.multiplied_out() {
                Some(exact) => format!("{} for the exact fraction", code(exact)),
                // Nobody means `2/3` as a way to write 1.
                None if !has_names(division) => in_general.into(),
                None => {
                    let up = (**number)
                        .clone()
                        .unary(Unary::Negate)
                        .binary(Operator::Div, (**divisor).clone());
                    format!("{in_general}, or {} to round up", code(up.unary(Unary::Negate)))
                }
            };
            let message = format!(
                "{} is rounded down, which may make a difference here",
                code(self.typed(division.span))
            );
            let kept = self.edited(division.span, [(self.between(number, divisor), "//".into())]);
            self.report(division.span, message, other, kept);
        }
    }

    /// The whole of the nearest comparison, with exact fractions, in whole numbers.
    fn multiplied_out(&self) -> Option<String> {
        let at = self.around.iter().rposition(|it| matches!(it.kind, ExprKind::Compare { .. }))?;
        let whole = self.around[at];
        let ExprKind::Compare { first, links, membership: None } = &whole.kind else { return None };
        if whole.span.end - whole.span.start > MAX_QUOTED {
            return None;
        }
        let (mut left, mut each) = (self.fraction(first)?, vec![]);
        for (sign, right) in links {
            let right = self.fraction(right)?;
            each.push(left.scaled_for(&right).compare(*sign, right.scaled_for(&left)));
            left = right;
        }
        let is_negated = at > 0 && matches!(self.around[at - 1].kind, ExprKind::Unary(..));
        let needs_brackets = is_negated && each.len() > 1 && self.is_bare(whole);
        let all = Expr::joined(Operator::And, each);
        Some(if needs_brackets { format!("({all})") } else { all.to_string() })
    }

    /// Nothing if a `/` stands in anything but sums and products.
    fn fraction(&self, expr: &Expr) -> Option<Fraction> {
        if !self.has_slash(expr) {
            return Some(Fraction { above: vec![expr.clone()], below: vec![] });
        }
        let ExprKind::Binary(operator, left, right) = &expr.kind else { return None };
        let (left, right) = (self.fraction(left)?, self.fraction(right)?);
        let (above, below) = match operator {
            Operator::Div if self.is_slash(expr) && right.below.is_empty() => {
                (left.above, right.above)
            }
            Operator::Mul => ([left.above, right.above].concat(), right.below),
            Operator::Add | Operator::Sub => {
                let sum = left.scaled_for(&right).binary(*operator, right.scaled_for(&left));
                (vec![sum], right.below)
            }
            _ => return None,
        };
        Some(Fraction { above, below: [left.below, below].concat() })
    }
}

/// The factors of a numerator and of its denominator.
struct Fraction {
    above: Vec<Expr>,
    below: Vec<Expr>,
}

impl Fraction {
    /// The numerator, over the product of both denominators.
    fn scaled_for(&self, other: &Self) -> Expr {
        Expr::joined(Operator::Mul, other.below.iter().chain(&self.above).cloned())
    }
}
