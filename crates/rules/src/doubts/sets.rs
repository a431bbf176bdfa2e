//! Sets and lists in the notation of mathematics, or of Python where the rule language differs.

use std::collections::BTreeSet;

use super::reader::{MAX_QUOTED, Reader, code, has_names};
use super::unknowns::Unknowns;
use crate::number::Int;
use crate::rules::syntax::{Aggregate, Expr, ExprKind, Items, Operator, Source, Span};
use crate::term::Term;

/// The most members of a set that a suggestion lists in place of ranges.
const MAX_WRITTEN_OUT: usize = 12;

impl<'a> Reader<'a, '_> {
    pub fn lists(&mut self, expr: &'a Expr, unknowns: &mut Unknowns<'a>) {
        let Some(source) = expr.kind.source() else { return };
        self.slips_in_list(source);
        self.repeated_members(expr);
        match &expr.kind {
            ExprKind::Compare { first, links, .. } => {
                let subject = links.last().map_or(&**first, |link| &link.1);
                self.member_of_interval(subject, source, unknowns);
            }
            ExprKind::Aggregate(Aggregate::All | Aggregate::Any, items)
                if matches!(**items, Items::Generated(_)) =>
            {
                self.loop_over_interval(source);
            }
            _ => {}
        }
    }

    /// `x in [1, 3]` and `x in (1, 3)`, unless no number lies between the two.
    fn member_of_interval(
        &mut self,
        subject: &Expr,
        source: &'a Source,
        unknowns: &mut Unknowns<'a>,
    ) {
        let Some((low, high, span)) = self.interval(source) else { return };
        // No heap is below 0, so `0 in (a, b)` cannot ask whether 0 lies between them.
        if self.decimal(subject) == Some(0) && self.is_heap(low) {
            return;
        }
        let width = unknowns.term(high).zip(unknowns.term(low)).map(|(high, low)| high - low);
        if width.as_ref().and_then(Term::constant).is_none_or(|width| *width > Int::ONE) {
            self.report_interval(low, high, span);
        }
    }

    /// `for i in [1, k]`. Two numbers, or two names, are a common list to loop over.
    pub fn loop_over_interval(&mut self, source: &Source) {
        if let Some((low, high, span)) = self.interval(source)
            && !has_names(low)
            && has_names(high)
        {
            self.report_interval(low, high, span);
        }
    }

    /// The ends of a list of two that is not in braces, and its span.
    fn interval<'e>(&self, source: &'e Source) -> Option<(&'e Expr, &'e Expr, Span)> {
        let Source::List(members) = source else { return None };
        let ([low, high], span) = (&members[..], self.enclosed(members)?) else { return None };
        (self.text[span.start] != '{').then_some((low, high, span))
    }

    fn report_interval(&mut self, low: &Expr, high: &Expr, span: Span) {
        let (mut from, mut to) = (low.clone(), high.clone());
        match self.text[span.start] {
            '[' => to = plus_one(to),
            _ => from = plus_one(from),
        }
        let message =
            format!("{} has only these two numbers, and is no interval", code(self.typed(span)));
        let other = format!("{} for the interval", code(Source::Range(vec![from, to])));
        self.report(span, message, other, format!("{{{}}}", self.inside(span)));
    }

    /// Python drops the repeated members of a set, and the rule language does not.
    fn repeated_members(&mut self, expr: &Expr) {
        let counts_repeats = match &expr.kind {
            ExprKind::Aggregate(aggregate, _) => matches!(
                aggregate,
                Aggregate::Sum | Aggregate::Xor | Aggregate::Count | Aggregate::Distinct
            ),
            kind => matches!(kind, ExprKind::XorMod { .. } | ExprKind::Ranked { .. }),
        };
        let innermost = expr.kind.items().and_then(|items| items.with_sorted().last());
        let source = innermost.map(Items::source).filter(|_| counts_repeats);
        let Some(Source::List(members)) = source else { return };
        let braces = self.enclosed(members).filter(|it| self.text[it.start] == '{');
        let Some(span) = braces.filter(|_| members.len() > 1) else { return };
        let mut seen = BTreeSet::new();
        let different: Vec<&Expr> =
            members.iter().filter(|it| seen.insert(it.to_string())).collect();
        let other = match members.iter().any(has_names) {
            true => {
                "a condition that leaves out the repeats, as in `a + (b if b != a else 0)`".into()
            }
            false if different.len() == members.len() => return,
            false => {
                code(Source::List(different.into_iter().cloned().collect())) + " to count each once"
            }
        };
        let message = "equal members of this set each count, unlike in Python".into();
        self.report(span, message, other, format!("[{}]", self.inside(span)));
    }

    /// `{1-3}` and `{1,000}`.
    pub fn slips_in_list(&mut self, source: &Source) {
        let (Source::List(members) | Source::Range(members)) = source else { return };
        for [before, group] in members.array_windows() {
            let (span, digits) = (before.span.to(group.span), self.typed(group.span));
            let is_group = digits.len() == 3 && digits.starts_with('0');
            if let (Some(1..), Some(last)) = (self.decimal(before), self.decimal(group))
                && is_group
                && group.span.start == before.span.end + 1
            {
                let (typed, first) = (self.typed(span), self.typed(before.span));
                let message = format!("{} is two numbers", code(&typed));
                let other = code(typed.replace(',', "_")) + " for one";
                self.report(span, message, other, format!("{first}, {last}"));
            }
        }
        let is_set = self.enclosed(members).is_some_and(|it| self.text[it.start] != '(');
        for member in members.iter().filter(|_| is_set) {
            if let Some((low, high)) = self.dashed(member) {
                let message =
                    format!("{} is a difference, not a range", code(self.typed(member.span)));
                let other = self.with_ranges(members);
                self.report(member.span, message, other, format!("-{}", high - low));
            }
        }
    }

    /// The ends of `1-3`.
    fn dashed(&self, member: &Expr) -> Option<(u64, u64)> {
        let ExprKind::Binary(Operator::Sub, low, high) = &member.kind else { return None };
        self.decimal(low).zip(self.decimal(high)).filter(|(low, high)| low < high)
    }

    /// How to write the whole set, if each member like `1-3` is a range.
    fn with_ranges(&self, members: &[Expr]) -> String {
        let members = &members[..members.len().min(MAX_QUOTED)];
        let (mut ranges, mut singles, mut all) = (vec![], vec![], vec![]);
        for member in members {
            if let Some((low, high)) = self.dashed(member) {
                ranges.push(code(format!("range({low}, {})", u128::from(high) + 1)));
                all.extend((low..=high).take(MAX_QUOTED).map(|it| it.to_string()));
            } else {
                singles.push(self.typed(member.span));
                all.push(self.typed(member.span));
            }
        }
        let set = |members: Vec<String>| code(format!("{{{}}}", members.join(", ")));
        if members.len() == 1 {
            return ranges.concat() + " in place of the set";
        }
        if all.len() <= MAX_WRITTEN_OUT {
            return set(all) + " in place of the set";
        }
        ranges.extend((!singles.is_empty()).then(|| set(singles)));
        format!("one test for each of {}", ranges.join(" and "))
    }

    /// The span of a list with its brackets, if it has any of its own.
    fn enclosed(&self, members: &[Expr]) -> Option<Span> {
        let (first, last) = (members.first()?, members.last()?);
        let all = self.with_brackets(first).to(self.with_brackets(last));
        let (open, mut close) = self.neighbours(all)?;
        if self.text[close] == ',' {
            close = self.neighbours(Span { end: close + 1, ..all })?.1;
        }
        let is_pair =
            matches!((self.text[open], self.text[close]), ('(', ')') | ('[', ']') | ('{', '}'));
        is_pair.then_some(Span { start: open, end: close + 1 })
    }

    fn inside(&self, brackets: Span) -> String {
        self.typed(Span { start: brackets.start + 1, end: brackets.end - 1 })
    }
}

fn plus_one(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Number(number) => Expr::number(number + 1),
        _ => expr.by(Operator::Add, 1),
    }
}
