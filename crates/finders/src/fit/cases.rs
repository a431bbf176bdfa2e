//! Puts conditions together into the shortest formula that a beam search finds.
//!
//! A formula is a list of clauses, each of which settles some examples and leaves the rest to the
//! next. A partial list is judged by how nearly one more condition would finish it.

use std::rc::Rc;

use super::bits::Bits;
use super::conditions::{Condition, Key, Pieces};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::{Expr, ExprKind, Operator};

const MAX_CLAUSES: usize = 6;
const BEAM: usize = 6;
/// How many conditions may open a clause of two, and how many of the shortest may follow.
const GUARDS: usize = 300;
const FOLLOWERS: usize = 1200;
/// How many of the best-fitting conditions may follow too, and how many are tried as the last.
const FITTING: usize = 300;
const ENDINGS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `x or rest`; with a guard, `(guard and x) or rest`.
    Or,
    /// `x and rest`; with a guard, `(guard or x) and rest`.
    And,
    /// `x if guard else rest`
    If,
}

#[derive(Clone, Copy)]
struct Clause<'a> {
    form: Form,
    guard: Option<&'a Condition>,
    condition: &'a Condition,
}

impl Clause<'_> {
    fn cost(&self) -> u32 {
        self.guard.map_or(0, |guard| guard.cost + 1) + self.condition.cost + 1
    }

    fn settled(&self) -> Bits {
        let holds = self.condition.holds;
        match (self.form, self.guard) {
            (Form::Or, None) => holds,
            (Form::Or, Some(guard)) => guard.holds & holds,
            (Form::And, None) => !holds,
            (Form::And, Some(guard)) => !(guard.holds | holds),
            (Form::If, guard) => guard.map_or(!Bits::default(), |guard| guard.holds),
        }
    }
}

/// The start of a formula.
#[derive(Clone)]
struct Draft {
    /// Each clause's form, guard and condition.
    clauses: Vec<(Form, Option<Rc<Expr>>, Rc<Expr>)>,
    cost: u32,
    /// The examples that are still open.
    lost: Bits,
    won: Bits,
}

impl Draft {
    fn with(&self, clause: &Clause) -> Self {
        let (open, mut clauses) = (!clause.settled(), self.clauses.clone());
        let guard = clause.guard.map(|guard| guard.expr.clone());
        clauses.push((clause.form, guard, clause.condition.expr.clone()));
        let (lost, won) = (self.lost & open, self.won & open);
        Self { clauses, cost: self.cost + clause.cost(), lost, won }
    }

    fn mistakes(&self, condition: &Condition) -> Bits {
        (self.lost & !condition.holds) | (self.won & condition.holds)
    }

    /// Of a draft whose open examples all have one outcome.
    fn expr(&self) -> Option<Expr> {
        self.clauses.iter().rev().fold(None, |rest, (form, guard, condition)| {
            let (guard, condition) = (guard.as_deref().cloned(), Expr::clone(condition));
            let (outer, inner) = match form {
                Form::Or => (Operator::Or, Operator::And),
                Form::And => (Operator::And, Operator::Or),
                Form::If => return Some(condition.if_else(guard?, rest?)),
            };
            let head = Expr::joined(inner, guard.into_iter().chain([condition]));
            Some(match rest {
                Some(rest) => in_front(head, outer, rest),
                None => head,
            })
        })
    }
}

/// `head or a or b` from `a or b`, with no need for brackets.
fn in_front(head: Expr, operator: Operator, rest: Expr) -> Expr {
    match rest.kind {
        ExprKind::Binary(same, left, right) if same == operator => {
            in_front(head, operator, *left).binary(operator, *right)
        }
        _ => head.binary(operator, rest),
    }
}

pub(super) struct Composer<'a> {
    /// Shortest first.
    conditions: &'a [Condition],
    guards: Vec<&'a Condition>,
    keys: &'a [Key],
    max_cost: u32,
    best: Option<Draft>,
}

impl<'a> Composer<'a> {
    pub fn new(Pieces { conditions, keys, .. }: &'a Pieces, max_cost: u32) -> Self {
        let mut guards: Vec<&Condition> = conditions.iter().take(10 * GUARDS).collect();
        guards.sort_by_cached_key(|condition| cost_as_guard(condition));
        guards.truncate(GUARDS);
        Self { conditions, guards, keys, max_cost, best: None }
    }

    /// A formula that holds in the lost examples and in none of the won ones; neither set is empty.
    pub fn compose(mut self, lost: Bits, won: Bits, budget: &Budget) -> Result<Option<Expr>> {
        let mut beam = vec![Draft { clauses: vec![], cost: 0, lost, won }];
        for _ in 0..MAX_CLAUSES {
            let mut next = Vec::new();
            for draft in &beam {
                // If the work runs out, the best formula so far stands.
                next.extend(within_limits(self.extend(draft, budget))?.into_iter().flatten());
            }
            next.retain(|(_, draft)| self.has_room(draft.cost));
            beam = most_promising(next, |draft| draft.lost | draft.won).map(|it| it.1).collect();
        }
        Ok(self.best.and_then(|draft| draft.expr()))
    }

    fn bound(&self) -> u32 {
        self.best.as_ref().map_or(self.max_cost, |best| best.cost)
    }

    /// Whether even the shortest condition could finish a better formula.
    fn has_room(&self, cost: u32) -> bool {
        cost + 4 < self.bound()
    }

    fn finish(&mut self, draft: &Draft, last: &Condition) {
        if draft.cost + last.cost + 1 < self.bound() {
            self.best = Some(draft.with(&Clause { form: Form::And, guard: None, condition: last }));
        }
    }

    /// The best drafts with one more clause, each with its likely final cost.
    fn extend(&mut self, draft: &Draft, budget: &Budget) -> Result<Vec<(f32, Draft)>> {
        if !self.has_room(draft.cost) {
            return Ok(vec![]);
        }
        budget.spend(100 * self.conditions.len() as u64 + 2000 * self.keys.len() as u64)?;
        let fitted = |key: &Key| [true, false].map(|all| key.fitted(&draft.lost, &draft.won, all));
        let fitted: Vec<Condition> = self.keys.iter().flat_map(fitted).flatten().collect();
        let all = self.conditions.iter().chain(&fitted);
        let mut ranked: Vec<(u32, &Condition)> =
            all.map(|condition| (draft.mistakes(condition).count(), condition)).collect();
        ranked.sort_by_key(|&(mistakes, condition)| (mistakes, condition.cost));
        if let Some(&(0, exact)) = ranked.first() {
            self.finish(draft, exact);
        }
        ranked.retain(|(_, condition)| self.has_room(draft.cost + condition.cost));
        let Some(&(_, closest)) = ranked.first() else { return Ok(vec![]) };

        let mut clauses = Vec::new();
        for &(_, condition) in &ranked {
            if !condition.holds.meets(&draft.won) {
                clauses.push(Clause { form: Form::Or, guard: None, condition });
            } else if condition.holds.covers(&draft.lost) {
                clauses.push(Clause { form: Form::And, guard: None, condition });
            }
        }
        let fitting = ranked.iter().map(|&(_, condition)| condition);
        let mut followers: Vec<&Condition> =
            self.conditions.iter().take(FOLLOWERS).chain(fitting.clone().take(FITTING)).collect();
        followers.sort_by_key(|condition| condition.cost);
        for &guard in &self.guards {
            let fits =
                followers.partition_point(|it| self.has_room(draft.cost + guard.cost + it.cost));
            budget.spend(30 * fits as u64)?;
            clauses.extend(guarded(draft, guard, &followers[..fits], draft.mistakes(closest)));
        }
        budget.spend(clauses.len() as u64 * 40 * ENDINGS as u64)?;
        Ok(self.judge(draft, clauses, &fitting.take(ENDINGS).collect::<Vec<_>>()))
    }

    fn judge(
        &mut self,
        draft: &Draft,
        clauses: Vec<Clause>,
        endings: &[&Condition],
    ) -> Vec<(f32, Draft)> {
        let mistakes: Vec<Bits> = endings.iter().map(|ending| draft.mistakes(ending)).collect();
        let mut judged = Vec::new();
        for clause in clauses {
            let (open, cost) = (!clause.settled(), draft.cost + clause.cost());
            let (lost, won) = (draft.lost & open, draft.won & open);
            if lost.is_empty() || won.is_empty() {
                // A case needs an `else`; without one it is an `and` or an `or`, found as such.
                let complete = match clause.form {
                    Form::Or => lost.is_empty(),
                    Form::And => won.is_empty(),
                    Form::If => false,
                };
                if complete && cost < self.bound() {
                    self.best = Some(draft.with(&clause));
                }
                continue;
            }
            let mut rest = 5.0 + mending(lost.count().min(won.count()));
            for (ending, mistakes) in endings.iter().zip(&mistakes) {
                match (*mistakes & open).count() {
                    0 => {
                        self.finish(&draft.with(&clause), ending);
                        rest = rest.min(ending.cost as f32);
                    }
                    count => rest = rest.min(ending.cost as f32 + mending(count)),
                }
            }
            if (lost, won) != (draft.lost, draft.won) {
                judged.push((cost as f32 + rest, clause));
            }
        }
        let open = |clause: &Clause| (draft.lost | draft.won) & !clause.settled();
        most_promising(judged, open).map(|(score, clause)| (score, draft.with(&clause))).collect()
    }
}

/// Cases are mostly told apart by comparing sizes, by parity, or by heaps of 0 or 1.
fn cost_as_guard(condition: &Condition) -> u32 {
    fn unusual(expr: &Expr) -> u32 {
        let own = match &expr.kind {
            ExprKind::Binary(Operator::Mod, _, by) => {
                !matches!(&by.kind, ExprKind::Number(two) if *two == Int::from(2))
            }
            ExprKind::Binary(operator, ..) => {
                [Operator::BitAnd, Operator::BitOr, Operator::Xor, Operator::Div].contains(operator)
            }
            ExprKind::Compare { links, .. } => links.last().is_some_and(
                |(_, last)| matches!(&last.kind, ExprKind::Number(bound) if *bound > Int::ONE),
            ),
            _ => false,
        };
        u32::from(own) + expr.kind.children().into_iter().map(unusual).sum::<u32>()
    }
    condition.cost + 3 * unusual(&condition.expr)
}

/// What it is likely to cost to put so many mistakes right.
pub(super) fn mending(mistakes: u32) -> f32 {
    5.0 + 3.0 * (mistakes as f32).log2()
}

/// The best few that leave different examples open.
pub(super) fn most_promising<T>(
    mut judged: Vec<(f32, T)>,
    open: impl Fn(&T) -> Bits,
) -> impl Iterator<Item = (f32, T)> {
    judged.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut seen = rustc_hash::FxHashSet::default();
    judged.into_iter().filter(move |(_, item)| seen.insert(open(item))).take(BEAM)
}

/// The clauses that begin with `guard` and settle the most examples, or the most of the `hard` ones.
fn guarded<'a>(
    draft: &Draft,
    guard: &'a Condition,
    followers: &[&'a Condition],
    hard: Bits,
) -> impl Iterator<Item = Clause<'a>> {
    let [lost_in, won_in] = [draft.lost, draft.won].map(|set| set & guard.holds);
    let [lost_out, won_out] = [draft.lost, draft.won].map(|set| set & !guard.holds);
    let mixed_in = !lost_in.is_empty() && !won_in.is_empty();
    let mixed_out = !lost_out.is_empty() && !won_out.is_empty();
    let mut best: [(u32, Option<Clause>); 5] = [(0, None); 5];
    for &condition in followers {
        let mut offer = |slot: usize, form: Form, worth: u32| {
            if worth > best[slot].0 {
                best[slot] = (worth, Some(Clause { form, guard: Some(guard), condition }));
            }
        };
        let holds = &condition.holds;
        if mixed_in && !holds.meets(&won_in) && holds.meets(&lost_in) {
            offer(0, Form::If, holds.covers(&lost_in).into());
            offer(1, Form::Or, (*holds & lost_in).count());
            offer(2, Form::Or, (*holds & lost_in & hard).count());
        }
        if mixed_out && holds.covers(&lost_out) && !holds.covers(&won_out) {
            offer(3, Form::And, (!*holds & won_out).count());
            offer(4, Form::And, (!*holds & won_out & hard).count());
        }
    }
    best.into_iter().filter_map(|(_, clause)| clause)
}
