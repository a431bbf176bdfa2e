//! Shows that the rules cannot tell one large size of a heap from another.
//!
//! Let a table hold a heap's sizes up to `top`, and let every row be constant from `from` on. If
//!
//! 1. `require` and the endings do not depend on the size once it is `from` or more,
//! 2. a move that leaves `from` or more is still a move with one stone more before and after, and
//! 3. a move from `top` or more that leaves at most `from` is still one with a stone more before,
//!
//! each with its converse, then the moves from size `z + 1` reach the same outcomes as those from
//! `z`. By induction on `z`, and then on the rows, the rows stay constant for ever.

use super::shape::BoundedShape;
use bouton_rules::term::{Term, Var, implies};

/// Every row is constant along heap `axis` from size `from` on; the table holds it up to `top`.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    pub axis: usize,
    pub from: i64,
    pub top: i64,
}

impl Tail {
    /// Whether the three conditions hold, with the other coordinates up to `tops`.
    pub fn suits(&self, shape: &BoundedShape, tops: &[i64]) -> bool {
        let (ground, now, next) = (&shape.ground, Var::Now(self.axis), Var::Next(self.axis));
        let others = (0..ground.heaps).filter(|&heap| heap != self.axis);
        let small = others.clone().map(|heap| tops[heap]).max().filter(|_| shape.sorts());
        let top = |c: usize| Term::number(small.filter(|_| c < ground.heaps).unwrap_or(tops[c]));
        let boxed = others.chain(ground.heaps..ground.width);
        let boxed = Term::all(boxed.map(|c| top(c).at_least(Var::Now(c).into())));
        let past = |var: Var, size: i64| Term::from(var).at_least(Term::number(size));
        let large = Term::all([boxed.clone(), past(now, self.from)]);
        let kept_large = Term::all([large.clone(), past(next, self.from)]);
        let cut_down = Term::all([boxed, past(now, self.top), !past(next, self.from + 1)]);
        let mut conditions = ground.endings.iter().map(|it| &it.condition).chain([&ground.require]);
        conditions.all(|condition| ignores_one_more(condition, &[now], &large))
            && ground.moves.iter().all(|rule| match rule.changes.contains(&self.axis) {
                true => {
                    ignores_one_more(&rule.allowed(), &[now, next], &kept_large)
                        && ignores_one_more(&rule.allowed(), &[now], &cut_down)
                }
                false => ignores_one_more(&rule.allowed(), &[now], &large),
            })
    }
}

/// True only if adding 1 to each of `vars` never changes the term where `premise` holds.
pub(super) fn ignores_one_more(term: &Term, vars: &[Var], premise: &Term) -> bool {
    let raised = term.substitute(&|var| Term::from(var) + Term::number(vars.contains(&var)));
    let ignored_by = |part: &Term| ignores_one_more(part, vars, premise);
    match term {
        _ if raised == *term => true,
        Term::Var(_) => false,
        Term::Distinct(operands) => (0..operands.len())
            .all(|i| (0..i).all(|j| ignored_by(&operands[i].clone().equals(operands[j].clone())))),
        _ if term.children().into_iter().all(ignored_by) => true,
        _ if term.is_condition() => {
            let forces = |a: &Term, b: &Term| implies(&Term::all([premise.clone(), a.clone()]), b);
            forces(term, &raised) && forces(&raised, term)
        }
        _ => implies(premise, &term.clone().equals(raised)),
    }
}
