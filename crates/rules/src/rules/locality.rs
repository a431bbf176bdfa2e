//! Whether rules, as they are written, treat each heap by itself.

use super::syntax::{Aggregate, Choice, Expr, ExprKind, Heaps, MoveRule, Rules, Source};

impl Rules {
    /// Whether, however many heaps there are, each follows the rules for one heap alone.
    pub fn is_uniform(&self) -> bool {
        let mut moves = self.moves.iter().map(|stated| &stated.rule);
        !matches!(self.heaps.rule, Heaps::Named(_))
            && moves.all(|rule| rule.chooses_one_heap() && rule.is_local())
            && self.requires.iter().all(|require| require.rule.is_heap_by_heap())
            && self.endings.is_empty()
    }
}

impl MoveRule {
    fn chooses_one_heap(&self) -> bool {
        match &self.choice {
            Choice::Each(heaps) | Choice::Split { heaps, .. } => heaps.len() == 1,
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
