//! Recognises rules whose positions fall into strips.

use std::sync::Arc;

use super::{Ray, examine};
use bouton_rules::ground::{Ground, GroundMove, TokenKind};
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::{Game, Result};

/// Symmetric rules in which a move lowers one heap freely, or only spends a shared token.
/// All terms are over `Var::Now`, and free of faults, loops and `distinct`.
#[derive(Debug)]
pub(crate) struct StripRules {
    pub heaps: usize,
    /// Without the tokens that are used up.
    pub ground: Arc<Ground>,
    pub require: Term,
    /// That the position is legal and not won outright, so that it may be lost.
    pub open: Term,
    /// One for each shared token that has uses left.
    pub passes: Vec<Pass>,
}

#[derive(Debug)]
pub(crate) struct Pass {
    /// An index into the game's tokens.
    pub token: usize,
    pub coordinate: usize,
    pub uses: usize,
    /// That the token may be spent here.
    pub allowed: Term,
}

impl StripRules {
    /// Play from these token counts on, if it falls into strips.
    pub fn of(game: &Game, heaps: usize, counts: &[Int]) -> Result<Option<Self>> {
        if heaps < 2 || !game.setup.rules.states.is_empty() {
            return Ok(None);
        }
        let is_spent =
            |token: &TokenKind| counts[token.mine..=token.theirs].iter().all(Int::is_zero);
        let spent: Vec<bool> = game.setup.tokens.iter().map(is_spent).collect();
        let shape = examine(game).shape_without(heaps, &spent)?;
        let ground = &*shape.ground;
        let is_pass = |rule: &GroundMove| {
            rule.spend.is_some() && rule.changes.is_empty() && rule.choices.is_empty()
        };
        let others = ground.moves.iter().zip(&shape.rays).filter(|(rule, _)| !is_pass(rule));
        let is_free: Vec<_> =
            others.map(|(_, ray)| ray.as_ref().is_some_and(Ray::is_free)).collect();
        if is_free != vec![true; heaps] || ground.endings.iter().any(|ending| ending.lost) {
            return Ok(None);
        }
        let live = game.setup.tokens.iter().enumerate().filter(|(token, _)| !spent[*token]);
        let passes = live.map(|(token, kind)| {
            // A player's own token changes sides with each move, which a strip cannot follow.
            let uses = usize::try_from(&counts[kind.mine]).ok().filter(|_| kind.shared())?;
            let spending = ground.moves.iter().filter(|rule| rule.spend == Some(token));
            let allowed = Term::any(spending.map(GroundMove::legal));
            Some(Pass { token, coordinate: heaps + kind.mine, uses, allowed })
        });
        let Some(passes) = passes.collect() else { return Ok(None) };
        let (require, open) = (ground.require.clone(), ground.in_play());
        let mut rules = Self { heaps, ground: shape.ground.clone(), require, open, passes };
        if !rules.conditions().all(|term| is_plain(term) && ground.is_symmetric(term)) {
            return Ok(None);
        }
        let allowed = rules.passes.iter_mut().map(|pass| &mut pass.allowed);
        allowed.chain([&mut rules.require, &mut rules.open]).for_each(|it| *it = spelt_out(it));
        Ok(Some(rules))
    }

    /// The largest value of each coordinate, with heaps up to `largest`.
    pub fn tops(&self, largest: i64) -> Vec<i64> {
        let mut tops = vec![largest; self.heaps];
        tops.resize(self.ground.width, 0);
        self.passes.iter().for_each(|pass| tops[pass.coordinate] = pass.uses as i64);
        tops
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Term> {
        [&self.require, &self.open].into_iter().chain(self.passes.iter().map(|pass| &pass.allowed))
    }
}

fn is_plain(term: &Term) -> bool {
    !term.can_fail() && !term.contains(&|part| matches!(part, Term::Loop(_)))
}

/// The term with each `distinct` written pair by pair, and each condition that is counted as a
/// choice between two numbers. So all its cases can be taken apart.
fn spelt_out(term: &Term) -> Term {
    match term.map_children(&spelt_out) {
        Term::Distinct(parts) => {
            let pairs = (0..parts.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
            Term::all(pairs.map(|(i, j)| !parts[i].clone().equals(parts[j].clone())))
        }
        // The normal form would turn a choice between 1 and 0 back into its condition.
        sum @ Term::Sum(..) => sum.map_children(&|part| match part.is_condition() {
            true => Term::if_else(part.clone(), Term::number(2), Term::TRUE) - Term::TRUE,
            false => part.clone(),
        }),
        other => other,
    }
}
