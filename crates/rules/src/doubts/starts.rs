//! A condition on a state or a token, in a table that has each of them only as it starts.

use super::reader::{Reader, code};
use crate::rules::syntax::{Expr, ExprKind, Items};

impl Reader<'_, '_> {
    /// `starts` pairs the states and token counts that no loop hides with what they start as.
    pub fn fixed_names(&mut self, expr: &Expr, starts: &[&(Expr, Expr)]) {
        if let Some((_, start)) = starts.iter().find(|(name, _)| self.is_same_count(name, expr)) {
            let message = format!("a table has {} only as it starts", code(expr));
            let other = "a condition on the heaps alone, and give the game another start".into();
            let is_atom = start.kind.children().is_empty() || start.kind.items().is_some();
            let kept = if is_atom { start.to_string() } else { format!("({start})") };
            self.report(expr.span, message, other, kept);
        }
        let each = match expr.kind.items() {
            Some(Items::Generated(each)) => Some(each),
            _ => None,
        };
        let is_hidden =
            |name: &Expr| each.is_some_and(|it| it.names.iter().any(|it| name.is_name(&it.text)));
        let visible: Vec<_> = starts.iter().copied().filter(|(name, _)| !is_hidden(name)).collect();
        for child in expr.kind.children() {
            let mut inside = each.into_iter().flat_map(|it| it.filter.iter().chain([&it.body]));
            let is_inside = inside.any(|part| std::ptr::eq(part, child));
            self.fixed_names(child, if is_inside { &visible } else { starts });
        }
    }

    fn is_same_count(&self, name: &Expr, expr: &Expr) -> bool {
        match (&name.kind, &expr.kind) {
            (ExprKind::Name { name, .. }, _) => expr.is_name(name),
            (ExprKind::Uses { token, mine }, ExprKind::Uses { token: other, mine: other_mine }) => {
                let kind =
                    self.rules.token(&token.text).map(|index| &self.rules.tokens[index].rule);
                token.text == other.text && (mine == other_mine || kind.is_some_and(|it| it.shared))
            }
            _ => false,
        }
    }
}
