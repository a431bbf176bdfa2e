//! Why a move is illegal, in plain words.
//!
//! The sentences come from the moves that the rules allow, never from how the rules are worded.

use std::collections::BTreeSet;

use super::attempt::{Attempt, covers};
use super::sizes::{Sizes, one_of};
use super::splits;
use bouton_engines::plan::Aside;
use bouton_rules::budget::Budget;
use bouton_rules::game::Change;
use bouton_rules::ground::GroundMove;
use bouton_rules::term::{Term, Var, may_hold};
use bouton_rules::words::{brief, counted, listed};
use bouton_rules::{Move, Position, Result};

pub(super) fn objection(attempt: &Attempt, position: &Position, budget: &Budget) -> Result<String> {
    let changes = attempt.changes(position);
    if changes.is_empty() && attempt.spend.is_none() && attempt.state.is_empty() {
        return Ok("a move has to change something".into());
    }
    let next = position.after(&position.make_move(changes.clone(), None));
    let reason = Aside::OBJECTION.attempt(budget, |budget| {
        Illegal { attempt, position, changes, next: &next, budget }.reason()
    })?;
    Ok(reason.flatten().unwrap_or_else(|| {
        format!("the rules have no such move from {} to {next:#}", position.in_brief())
    }))
}

struct Illegal<'a> {
    attempt: &'a Attempt,
    position: &'a Position,
    changes: Vec<Change>,
    next: &'a Position,
    budget: &'a Budget,
}

impl Illegal<'_> {
    fn reason(&self) -> Result<Option<String>> {
        for reason in [Self::spent_token, Self::wrong_state, Self::unfinished] {
            if let Some(reason) = reason(self)? {
                return Ok(Some(reason));
            }
        }
        let ground = self.position.game.ground(self.position.heaps.len())?;
        let asked = self.attempt.token(self.position);
        let usable = ground.moves.iter().filter(|rule| asked.is_none() || rule.spend == asked);
        let usable: Vec<&GroundMove> = usable.collect();
        let mut fitting = usable.clone();
        fitting.retain(|rule| self.changes.iter().all(|change| covers(rule, change)));
        // An ordinary move is meant where there is one.
        let Some(spend) = fitting.iter().map(|rule| rule.spend).min() else {
            return Ok(Some(self.no_rule(&usable)));
        };
        fitting.retain(|rule| rule.spend == spend);
        if self.changes.is_empty() {
            return Ok(self
                .attempt
                .spend
                .as_ref()
                .map(|it| format!("the {it} move cannot be made here")));
        }
        if let Some(reason) = self.growth(&fitting).or_else(|| self.broken_requirement()) {
            return Ok(Some(reason));
        }
        match self.changes.iter().find(|change| change.to.len() > 1) {
            Some(split) => splits::objection(self.position, split, &fitting, self.budget),
            None => self.wrong_amount(&fitting),
        }
    }

    fn spent_token(&self) -> Result<Option<String>> {
        let (position, setup) = (self.position, &self.position.game.setup);
        let is_spent =
            |name: &str| setup.token(name).is_ok_and(|it| position.extras[it.mine].is_zero());
        if let Some(token) = self.attempt.spend.as_deref().filter(|token| is_spent(token)) {
            return Ok(Some(format!("the {token} move is already spent")));
        }
        let mut restocked = position.clone();
        setup.tokens.iter().for_each(|token| restocked.extras[token.mine] = token.uses.into());
        if restocked == *position || restocked.check_legal().is_err() {
            return Ok(None);
        }
        let moves = self.attempt.matches(&restocked, true, self.budget)?;
        let needed = moves.into_iter().filter_map(|it| it.spend).find(|token| is_spent(token));
        Ok(needed.map(|token| format!("that needs the {token} move, which is already spent")))
    }

    fn wrong_state(&self) -> Result<Option<String>> {
        let stateless = Attempt { state: vec![], ..self.attempt.clone() };
        let moves = stateless.matches(self.position, true, self.budget)?;
        Ok(moves.first().filter(|_| !self.attempt.state.is_empty()).map(|found| {
            let after = self.position.after(found);
            let states =
                after.state().into_iter().map(|(name, n)| format!("{name} = {}", brief(&n.0)));
            let verb = if moves.len() == 1 { "must" } else { "could" };
            format!("that move {verb} leave {}", listed(&states.collect::<Vec<_>>()))
        }))
    }

    /// The attempt is a part of several legal moves.
    fn unfinished(&self) -> Result<Option<String>> {
        let mut moves = self.attempt.matches(self.position, false, self.budget)?;
        moves.retain(|found| found.spend() == self.attempt.spend.as_deref());
        let counts: BTreeSet<usize> = moves.iter().map(|found| found.changes.len()).collect();
        let only = moves.first().filter(|_| moves.len() == 1).map(Move::to_string);
        Ok(match Vec::from_iter(counts)[..] {
            [] => None,
            _ if only.is_some() => only.map(|only| format!("the whole move is: {only}")),
            [count] if count > self.changes.len() => Some(format!("choose {}", heaps(count))),
            _ if self.changes.is_empty() => Some("choose what the move changes".into()),
            _ => Some("that is only a part of a move; choose more heaps".into()),
        })
    }

    fn no_rule(&self, usable: &[&GroundMove]) -> String {
        let count = self.position.heaps.len();
        let touched = |rule: &&GroundMove| {
            rule.changes.iter().filter(|&&it| it < count).count() + rule.splits.len()
        };
        let most = usable.iter().map(touched).max().unwrap_or(0);
        let subject =
            self.attempt.spend.as_ref().map_or("a move".into(), |it| format!("the {it} move"));
        let splits = |change: &Change| {
            let splits = usable.iter().flat_map(|rule| &rule.splits);
            let parts: BTreeSet<usize> =
                splits.filter(|it| it.heap == change.heap).map(|it| it.parts.len()).collect();
            parts.iter().map(usize::to_string).collect::<Vec<_>>()
        };
        let alone = |change: &&Change| !usable.iter().any(|rule| covers(rule, change));
        match self.changes.iter().find(alone) {
            _ if usable.is_empty() => {
                format!("{subject} cannot be made on {}", counted(count, "heap"))
            }
            _ if most == 0 => format!("{subject} changes no heap"),
            Some(change) if !splits(change).is_empty() => {
                format!("split heap {} into {} parts", change.heap + 1, one_of(&splits(change)))
            }
            Some(change) if change.to.len() > 1 => format!("{subject} cannot split a heap"),
            Some(change) => format!("{subject} cannot change heap {}", change.heap + 1),
            None if self.changes.len() <= most => {
                let numbers: Vec<String> =
                    self.changes.iter().map(|it| (it.heap + 1).to_string()).collect();
                format!("{subject} cannot change heaps {} together", listed(&numbers))
            }
            None if most == 1 => "choose only one heap".into(),
            None => format!("choose at most {}", heaps(most)),
        }
    }

    fn growth(&self, fitting: &[&GroundMove]) -> Option<String> {
        let can_grow = |heap: usize| {
            let grows = Term::from(Var::Now(heap)).less_than(Var::Next(heap).into());
            fitting.iter().any(|rule| may_hold(&Term::all([rule.legal(), grows.clone()])))
        };
        let grown = |it: &&Change| it.to.len() == 1 && it.to[0] > it.from && !can_grow(it.heap);
        self.changes
            .iter()
            .find(grown)
            .map(|change| format!("heap {} cannot grow", change.heap + 1))
    }

    /// Only where the requirement has words of its own; otherwise the amounts say more.
    fn broken_requirement(&self) -> Option<String> {
        let require = self.next.broken_requirement().ok()??;
        let words = self.next.objection(require);
        (!words.contains('`')).then(|| format!("that would leave {:#}, where {words}", self.next))
    }

    fn wrong_amount(&self, fitting: &[&GroundMove]) -> Result<Option<String>> {
        let taken =
            |heap: usize| Term::sum([Var::Now(heap).into(), Term::from(Var::Next(heap)).times(-1)]);
        if let [first, second] = &self.changes[..]
            && first.taken() != second.taken()
            && let differ = !taken(first.heap).equals(taken(second.heap))
            && !fitting.iter().any(|rule| may_hold(&Term::all([rule.legal(), differ.clone()])))
        {
            return Ok(Some("take the same number from both heaps".into()));
        }
        let (position, budget, spend) = (self.position, self.budget, fitting[0].spend);
        for change in self.changes.iter().rev() {
            let sizes =
                Sizes { position, asked: &self.attempt.sizes, heap: change.heap, spend, budget };
            let Some(advice) = sizes.advice()? else { continue };
            return Ok(Some(match self.changes.len() {
                1 => advice,
                _ => format!("with the rest of that move, {advice}"),
            }));
        }
        let is_all_said = self.changes.len() == 1 && self.attempt.sizes.len() == 1;
        let splits =
            position.game.ground(position.heaps.len())?.moves.iter().any(|it| it.is_split());
        let kind = self.attempt.spend.as_deref().unwrap_or("ordinary");
        let kind =
            if position.game.setup.tokens.is_empty() { String::new() } else { format!("{kind} ") };
        Ok((is_all_said && !splits && spend == self.attempt.token(position))
            .then(|| format!("no {kind}move can change heap {} now", self.changes[0].heap + 1)))
    }
}

fn heaps(count: usize) -> String {
    match ["one heap", "two heaps", "three heaps"].get(count.wrapping_sub(1)) {
        Some(words) => words.to_string(),
        None => counted(count, "heap"),
    }
}
