//! Braces where it matters that Python drops repeated members, and the rule language does not.

use std::collections::BTreeSet;

use super::{Reader, has_names};
use crate::Warning;
use crate::rules::syntax::{Aggregate, Expr, ExprKind, Source, Span};

impl Reader<'_> {
    pub(super) fn repeated_members(&mut self, expr: &Expr) {
        let counts_repeats = match &expr.kind {
            ExprKind::Aggregate(aggregate, _) => matches!(
                aggregate,
                Aggregate::Sum | Aggregate::Xor | Aggregate::Count | Aggregate::Distinct
            ),
            kind => matches!(kind, ExprKind::XorMod { .. } | ExprKind::Ranked { .. }),
        };
        let mut source = expr.kind.source().filter(|_| counts_repeats);
        while let Some(Source::Sorted(list)) = source {
            source = Some(list.items.source());
        }
        let Some(Source::List(members)) = source else { return };
        let [first, .., last] = &members[..] else { return };
        let span = self.with_brackets(first).to(self.with_brackets(last));
        let (Some(open), Some(close)) = self.neighbours(span) else { return };
        let different: BTreeSet<String> = members.iter().map(Expr::to_string).collect();
        if self.text[open] == '{'
            && (different.len() < members.len() || members.iter().any(has_names))
        {
            let warning = Warning::new("equal members of this set each count, unlike in Python")
                .with_help("write a list in `[…]`, or leave out the repeats")
                .with_reading(self.read_as(expr, "taking every member, repeated or not"));
            self.report(Span { start: open, end: close + 1 }, warning);
        }
    }
}
