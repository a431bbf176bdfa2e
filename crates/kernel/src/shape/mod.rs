//! What the rules amount to: which moves are rays, whether the heaps are independent, and whether
//! the rules are another game's. Every engine and theorem is chosen by what is accepted here.
//!
//! Only this module makes a [`Shape`], an [`Independent`] or an [`Agreement`].

pub mod code;
pub mod heap_rules;
mod independent;
pub(crate) mod last_stone;
mod mover;
pub mod partition;
mod play;
mod prover;
mod range;
mod rays;
pub mod take_and_break;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use independent::{Independent, TAKEN};
pub use mover::Mover;
pub use play::{Agreement, Play};
pub use range::ranges;
pub(crate) use rays::FindRays;
pub use rays::{Falls, Ray, RayGuess};

use self::prover::Prover;
use bouton_rules::ground::{Ending, Ground, GroundMove, is_faultless};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Game, Result};

/// Looks at one game. Whatever `find_rays` guesses is checked.
#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub game: &'a Game,
    pub find_rays: FindRays,
}

/// The rules for a number of heaps, with the same moves as written from every legal position.
#[derive(Debug)]
#[non_exhaustive]
pub struct Shape {
    pub ground: Arc<Ground>,
    /// For each move, its ray if it is one.
    pub rays: Vec<Option<Ray>>,
    /// No position has a fault. Otherwise nothing was recognised.
    pub faultless: bool,
}

impl Examiner<'_> {
    pub fn shape(self, heaps: usize) -> Result<Arc<Shape>> {
        self.shape_without(heaps, &[])
    }

    /// For play after the tokens that are marked here have been used up.
    pub fn shape_without(self, heaps: usize, spent: &[bool]) -> Result<Arc<Shape>> {
        let (game, spent) = (self.game, (0..spent.len()).filter(|&token| spent[token]));
        game.setup.remember([heaps].into_iter().chain(spent.clone()), || {
            let tokens = spent.map(|token| &game.setup.tokens[token]);
            let counts: Vec<_> =
                tokens.flat_map(|it| [heaps + it.mine, heaps + it.theirs]).collect();
            Ok(Shape::new(with_zeros(&*game.ground(heaps)?, &counts), self.find_rays))
        })
    }
}

impl Shape {
    fn new(mut ground: Ground, find_rays: FindRays) -> Self {
        if !is_faultless(&ground) {
            let rays = vec![None; ground.moves.len()];
            return Self { ground: ground.into(), rays, faultless: false };
        }
        let prover = &mut Prover::new(&ground);
        drop_idle_conditions(&mut ground, prover);
        let guess = find_rays(&ground, &mut |steps| prover.pay(steps));
        let (moves, rays) = rays::in_rays(&ground, guess, prover).into_iter().unzip();
        let ground = ground.with(ground.require.clone(), ground.endings.clone(), moves);
        Self { ground: ground.into(), rays, faultless: true }
    }

    /// Whether `require` never stops a move from a legal position.
    fn is_closed(&self) -> bool {
        self.ground.moves.iter().all(|rule| rule.lands == Term::TRUE)
    }
}

fn with_zeros(ground: &Ground, zeros: &[usize]) -> Ground {
    let zeroed = |term: &Term| match zeros {
        [] => term.clone(),
        _ => term.substitute(&|var| match var {
            Var::Now(coordinate) if zeros.contains(&coordinate) => Term::FALSE,
            _ => var.into(),
        }),
    };
    let endings =
        ground.endings.iter().map(|it| Ending { condition: zeroed(&it.condition), ..*it });
    let moves = ground.moves.iter().map(|rule| GroundMove {
        condition: zeroed(&rule.condition),
        lands: zeroed(&rule.lands),
        ..rule.clone()
    });
    ground.with(
        zeroed(&ground.require),
        endings.filter(|ending| ending.condition != Term::FALSE).collect(),
        moves.filter(|rule| rule.condition != Term::FALSE).collect(),
    )
}

/// Drops a `require` that always holds or that no move can break, and `lost if` where the player
/// has no move anyway.
fn drop_idle_conditions(ground: &mut Ground, prover: &mut Prover) {
    if ground.require != Term::TRUE {
        let keeps = |rule: &GroundMove| {
            let before = [&ground.require, &rule.differs, &rule.condition].map(Term::clone);
            !rule.lands.can_fail() && prover.follows(&Term::all(before), &rule.lands)
        };
        if ground.moves.iter().all(keeps) {
            ground.moves.iter_mut().for_each(|rule| rule.lands = Term::TRUE);
            if prover.follows(&Term::TRUE, &ground.require) {
                ground.require = Term::TRUE;
            }
        }
    }
    let is_idle = |ending: &Ending| {
        let over = Term::all([ground.require.clone(), ending.condition.clone()]);
        let is_stuck =
            |rule: &GroundMove| !rule.legal().can_fail() && prover.follows(&over, &!rule.legal());
        ending.lost && !ground.misere && ground.moves.iter().all(is_stuck)
    };
    if ground.endings.iter().all(is_idle) {
        ground.endings.clear();
    }
}
