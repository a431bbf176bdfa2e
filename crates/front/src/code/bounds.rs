//! The upper bounds that a given condition states, within which C++ may need no wide integers.

use super::Arguments;
use bouton_rules::number::approximate;
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Items, Operator, Source};

/// What the code is safe for without a bound: each heap and argument, and the number of heaps.
pub(super) const LARGEST: f64 = 1e18;
pub(super) const MOST_HEAPS: f64 = 1e9;

pub(super) struct Bounds<'a> {
    arguments: &'a Arguments,
    pub heap: f64,
    pub heap_count: f64,
    /// Single heaps, parameters, states and token counts, as the rules write them.
    named: Vec<(String, f64)>,
}

impl<'a> Bounds<'a> {
    pub fn of(arguments: &'a Arguments) -> Self {
        let heap_count = arguments.heaps.map_or(MOST_HEAPS, |count| count as f64);
        let mut bounds = Self { arguments, heap: LARGEST, heap_count, named: vec![] };
        arguments.given.iter().for_each(|given| bounds.assume(given));
        if let Some(count) = arguments.heaps {
            let each = (0..count).map(|heap| arguments.game.coordinate_expr(heap, count));
            let each = each.zip(0..).map(|(name, heap): (_, usize)| {
                bounds.on(&name).min(bounds.on(&Expr::heap(Expr::number(heap))))
            });
            bounds.heap = bounds.heap.min(each.fold(0.0, f64::max));
        }
        bounds
    }

    pub fn on(&self, name: &Expr) -> f64 {
        let name = name.to_string();
        self.named.iter().filter(|it| it.0 == name).fold(LARGEST, |least, it| it.1.min(least))
    }

    fn assume(&mut self, condition: &Expr) {
        use Comparison::*;
        match &condition.kind {
            ExprKind::Binary(Operator::And, left, right) => {
                [left, right].into_iter().for_each(|part| self.assume(part));
            }
            ExprKind::Aggregate(Aggregate::All, items) => {
                if let Items::Generated(each) = &**items
                    && let (Source::Heaps { .. }, None) = (&each.source, &each.filter)
                {
                    let mut inner = Self { named: vec![], ..*self };
                    inner.assume(&each.body);
                    self.heap = self.heap.min(inner.on(&Expr::name(&each.names[0].text)));
                }
            }
            ExprKind::Compare { first, links, .. } => {
                let sides: Vec<&Expr> =
                    [&**first].into_iter().chain(links.iter().map(|it| &it.1)).collect();
                for (place, side) in sides.iter().enumerate() {
                    let Some(limit) = self.constant(side) else { continue };
                    let rises = |&at: &usize| matches!(links[at].0, Less | AtMost | Equal);
                    let falls = |&at: &usize| matches!(links[at].0, Greater | AtLeast | Equal);
                    let after = (place..links.len()).take_while(falls).map(|at| at + 1);
                    for smaller in (0..place).rev().take_while(rises).chain(after) {
                        self.limit(sides[smaller], limit);
                    }
                }
            }
            _ => {}
        }
    }

    /// Notes what follows from `expr <= limit`.
    fn limit(&mut self, expr: &Expr, limit: f64) {
        match &expr.kind {
            ExprKind::HeapCount => self.heap_count = self.heap_count.min(limit),
            ExprKind::Aggregate(aggregate, items) => match (aggregate, &**items) {
                (Aggregate::Max | Aggregate::Sum, Items::Plain(Source::Heaps { .. })) => {
                    self.heap = self.heap.min(limit);
                }
                (Aggregate::Max, Items::Plain(Source::List(members))) => {
                    members.iter().for_each(|member| self.limit(member, limit));
                }
                _ => {}
            },
            _ => self.named.push((expr.to_string(), limit)),
        }
    }

    /// Only numerals count, since a parameter may be an argument of the code.
    fn constant(&self, expr: &Expr) -> Option<f64> {
        let reads = |it: &Expr| {
            !matches!(it.kind, ExprKind::Number(_) | ExprKind::Unary(..) | ExprKind::Binary(..))
        };
        let Arguments { game, heaps, .. } = self.arguments;
        let term = (!expr.contains(&reads)).then(|| game.quantity_of(expr, heaps.unwrap_or(1)))?;
        Some(approximate(term.ok()?.constant()?).max(0.0))
    }
}
