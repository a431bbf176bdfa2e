//! Rows whose statements read only near one index, or only near the ends.
//!
//! Such rules cannot tell a long row from one with heaps cut out far from a move and from the ends.
//! That is the lemma of `cutoff` for rows, and it is tested in the same way.

use super::cutoff::literal;
use crate::ground::Setup;
use crate::rules::syntax::{Choice, Expr, ExprKind, Heaps, Items, MoveRule, Operator, Source};

/// What a place in the row is counted from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Start,
    End,
    Index,
}

/// The furthest that any statement reaches from its index or from an end.
pub(super) fn radius(setup: &Setup) -> Option<usize> {
    let rules = &setup.rules;
    let bare = rules.requires.is_empty() && rules.endings.is_empty() && setup.extras() == 0;
    if !bare || !matches!(rules.heaps.rule, Heaps::Row) {
        return None;
    }
    rules.moves.iter().try_fold(0, |most, stated| Some(most.max(of_statement(&stated.rule)?)))
}

fn of_statement(rule: &MoveRule) -> Option<usize> {
    if !matches!(&rule.choice, Choice::Each(names) if names.is_empty()) {
        return None;
    }
    let (mut index, mut most) = (None, 0);
    for (name, source) in &rule.loops {
        let Source::Range(arguments) = source else { return None };
        let places: Vec<_> = arguments.iter().map(|argument| place(argument, None)).collect();
        most = most.max(match places[..] {
            _ if index == Some(&name.text[..]) => return None,
            [Some((Origin::End, end))] if index.is_none() => {
                index = Some(&name.text[..]);
                end
            }
            [Some((Origin::Start, start)), Some((Origin::End, end))] if index.is_none() => {
                index = Some(&name.text[..]);
                start.max(end)
            }
            // A range of numbers before the index would read the ends, far from the move.
            _ if index.is_none() && rule.loops.len() > 1 => return None,
            _ => furthest(source.arguments(), index)?,
        });
    }
    Some(most.max(reach(&rule.condition, index)?))
}

/// For `c`, `len(heaps) + c` or `index + c`: the origin, and the size of `c`.
fn place(expr: &Expr, index: Option<&str>) -> Option<(Origin, usize)> {
    match &expr.kind {
        ExprKind::Number(_) => Some((Origin::Start, literal(expr)?)),
        ExprKind::HeapCount => Some((Origin::End, 0)),
        ExprKind::Name { name, .. } if Some(&name[..]) == index => Some((Origin::Index, 0)),
        ExprKind::Binary(Operator::Add | Operator::Sub, from, offset) => {
            let (origin, size) = place(from, index)?;
            Some((origin, size + literal(offset)?))
        }
        _ => None,
    }
}

fn reach(expr: &Expr, index: Option<&str>) -> Option<usize> {
    let places = || expr.kind.children().into_iter().map(|side| place(side, index));
    match &expr.kind {
        ExprKind::Heap { index: at, .. } => {
            let (origin, size) = place(at, index)?;
            ((origin == Origin::Index) == index.is_some()).then_some(size)
        }
        ExprKind::Compare { membership: None, .. } if places().all(|side| side.is_some()) => {
            places().flatten().map(|(_, size)| size).max()
        }
        ExprKind::HeapCount => None,
        ExprKind::Name { name, .. } if Some(&name[..]) == index => None,
        other if other.source().is_some_and(|source| source.heaps().is_some()) => None,
        other if other.source().is_some() && binds(expr, index) => None,
        other => furthest(other.children(), index),
    }
}

/// Whether a generator here might hide the index behind a name of its own.
fn binds(expr: &Expr, index: Option<&str>) -> bool {
    match &expr.kind {
        ExprKind::Aggregate(_, items) if !matches!(items.source(), Source::Sorted(_)) => {
            let Items::Generated(generator) = &**items else { return false };
            generator.names.iter().any(|name| Some(&name.text[..]) == index)
        }
        ExprKind::Compare { membership: Some(test), .. } => {
            matches!(test.source, Source::Sorted(_))
        }
        _ => true,
    }
}

fn furthest(exprs: Vec<&Expr>, index: Option<&str>) -> Option<usize> {
    exprs.into_iter().try_fold(0, |most, expr| Some(most.max(reach(expr, index)?)))
}
