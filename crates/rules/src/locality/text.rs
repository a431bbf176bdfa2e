//! What the text shows at once, also of rules that have faults.

use crate::rules::syntax::{Aggregate, Choice, Expr, ExprKind, MoveRule, Rules, Source};

impl Rules {
    pub(super) fn names_no_two_heaps_in_a_require(&self) -> bool {
        self.heap_names().len() < 2 && self.requires.iter().all(|it| it.rule.is_heap_by_heap())
    }
}

impl MoveRule {
    pub(super) fn names_one_heap(&self) -> bool {
        match &self.choice {
            Choice::Each(heaps) | Choice::Split { heaps, .. } => {
                heaps.len() == 1 && self.is_local()
            }
            Choice::Several { .. } => false,
        }
    }

    /// Whether the statement reads no heap but those that have names.
    pub fn is_local(&self) -> bool {
        self.loops.iter().all(|(_, source)| source.heaps().is_none())
            && self.expressions().all(Expr::is_local)
    }

    /// Every outermost expression of the statement.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let chosen: Vec<&Expr> = match &self.choice {
            Choice::Each(_) => vec![],
            Choice::Several { least, most, .. } => vec![least, most],
            Choice::Split { parts, .. } => parts.iter().flat_map(|it| &it.copies).collect(),
        };
        let loops = self.loops.iter().flat_map(|(_, source)| source.arguments());
        loops.chain(chosen).chain([&self.condition])
    }
}

impl Expr {
    /// Whether this reads no heap but those that have names.
    pub fn is_local(&self) -> bool {
        !self.contains(&|part| {
            matches!(part.kind, ExprKind::Heap { .. } | ExprKind::HeapCount)
                || part.kind.source().is_some_and(|source| source.heaps().is_some())
        })
    }

    /// Whether a requirement is like `all(h != 3 for h in heaps)`.
    fn is_heap_by_heap(&self) -> bool {
        let ExprKind::Aggregate(Aggregate::All, items) = &self.kind else { return self.is_local() };
        matches!(items.source(), Source::Heaps { .. })
            && self.kind.children().into_iter().all(Expr::is_local)
    }
}
