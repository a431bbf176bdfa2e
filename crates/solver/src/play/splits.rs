//! How a game splits heaps: for a board to offer it, and for a player who got it wrong.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use super::sizes::one_of;
use bouton_rules::budget::Budget;
use bouton_rules::game::Change;
use bouton_rules::ground::{GroundMove, Split};
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots, Term, Var, may_hold};
use bouton_rules::words::{brief, listed};
use bouton_rules::{Position, Result};

/// So many splits are looked at for the amounts that they take.
const SAMPLED: usize = 200;

/// The stones that a split takes.
fn taken(split: &Split) -> Term {
    let parts = Term::sum(split.parts.iter().map(|&part| Var::Local(part).into()));
    Term::sum([Var::Now(split.heap).into(), parts.times(-1)])
}

/// Whether the rule may split in a way that satisfies the condition.
fn may_split(rule: &GroundMove, condition: impl Fn(&Split) -> Term) -> bool {
    rule.splits.iter().any(|it| may_hold(&Term::all([rule.legal(), condition(it)])))
}

/// The ways in which a game's rules split a heap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Splitting {
    /// The most parts; 0 if nothing splits.
    pub parts: usize,
    /// A split may keep all the stones.
    pub whole: bool,
    /// A split may take some.
    pub taking: bool,
}

impl Splitting {
    pub fn of(game: &bouton_rules::Game, heaps: usize) -> Result<Self> {
        let mut found = Self::default();
        let ground = game.ground(heaps)?;
        // A split applies to any heap, so the first stands for all.
        for rule in ground.moves.iter() {
            let Some(split) = rule.split_of(0) else { continue };
            found.parts = found.parts.max(split.parts.len()).max(2);
            found.whole |= may_split(rule, |it| taken(it).equals(Term::number(0)));
            found.taking |= may_split(rule, |it| taken(it).at_least(Term::number(1)));
        }
        Ok(found)
    }
}

/// Why none of the `rules`, which all split this heap into so many parts, makes this change.
/// Nothing if one does, so that the fault lies elsewhere.
pub(super) fn objection(
    position: &Position,
    change: &Change,
    rules: &[&GroundMove],
    budget: &Budget,
) -> Result<Option<String>> {
    let heap = change.heap + 1;
    let fits = |rule: &GroundMove, _: &mut Slots<Interval>| {
        rule.spend == rules[0].spend && super::attempt::covers(rule, change)
    };
    let mut legal: Vec<Change> = Vec::new();
    position.visit_some_moves(budget, fits, |found| {
        legal.extend(found.changes.into_iter().filter(|it| it.heap == change.heap));
        Ok(if legal.len() < SAMPLED { Continue(()) } else { Break(()) })
    })?;
    let Some(example) = legal.iter().min_by_key(|it| it.taken() != change.taken()) else {
        return Ok(Some(format!("heap {heap} cannot be split into {} parts", change.to.len())));
    };
    let never =
        |condition: &dyn Fn(&Split) -> Term| !rules.iter().any(|it| may_split(it, condition));
    let amounts: BTreeSet<Int> = legal.iter().map(Change::taken).collect();
    let other_amount = |split: &Split| {
        Term::all(amounts.iter().map(|amount| !taken(split).equals(Term::number(amount.clone()))))
    };
    let is_brief = amounts.len() <= 4 && amounts.first().is_some_and(|least| *least >= Int::ZERO);
    if is_brief
        && !amounts.contains(&change.taken())
        && (legal.len() < SAMPLED || never(&other_amount))
    {
        let amounts: Vec<String> = amounts.iter().map(brief).collect();
        return Ok(Some(match amounts == ["0"] {
            true => {
                format!("a split takes no stones: the parts add up to {}", brief(&change.from.0))
            }
            false => format!("take {} when you split a heap", one_of(&amounts)),
        }));
    }
    if change.to.iter().any(|part| part.0.is_zero()) {
        return Ok(Some("no part of a split may be empty".into()));
    }
    let all_equal = |split: &Split| {
        let part = |at: usize| Term::from(Var::Local(split.parts[at]));
        Term::all((1..split.parts.len()).map(|at| part(at).equals(part(0))))
    };
    if change.to.iter().all(|part| *part == change.to[0]) && never(&all_equal) {
        return Ok(Some("the parts must be of different sizes".into()));
    }
    let parts = |it: &Change| listed(&it.to.iter().map(|part| brief(&part.0)).collect::<Vec<_>>());
    Ok((!legal.contains(change) && legal.len() < SAMPLED).then(|| {
        format!("heap {heap} cannot be split into {}; try {}", parts(change), parts(example))
    }))
}
