//! Finds the statement whose wording makes a position slow, for a refusal to point at.

use std::ops::ControlFlow::{Break, Continue};

use super::keys::LARGE;
use super::program::{MAX_HEAPS, Program};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::{is_faultless, is_safe};
use bouton_rules::{Place, Position, Result};

/// For each statement: the steps that are watched, and the moves that a quick one finds in them.
const WATCHED: u64 = 2_000_000;
const ENOUGH_MOVES: usize = 2000;

/// The statement, and why it is slow.
pub fn slow_statement(
    position: &Position,
    budget: &Budget,
) -> Result<Option<(Place, &'static str)>> {
    let (game, heaps) = (&position.game, position.heaps.len());
    if heaps > MAX_HEAPS {
        return Ok(None);
    }
    let ground = game.ground(heaps)?;
    if !is_faultless(&ground) {
        let known = ground.in_play();
        let reason = "this statement is slow, since it is not shown to have a value everywhere: \
                      guard each division, shift or root where it stands, as in \
                      `y > 0 and x % y == 0`";
        let mut unsafe_rules = ground.moves.iter().filter(|rule| !is_safe(&rule.allowed(), &known));
        return Ok(unsafe_rules.next().map(|rule| (rule.place.clone(), reason)));
    }
    let sizes = position.coordinates().into_iter();
    let at: Option<Vec<i64>> =
        sizes.map(|it| it.try_into().ok().filter(|&it| it < LARGE)).collect();
    let Some(at) = at else { return Ok(None) };
    let Some(mut program) = Program::new(game, at.clone(), budget)? else { return Ok(None) };
    program.enter(&at, true, &mut Meter::new(budget))?;
    for (index, solutions) in &program.rules {
        let (mut moves, mut is_quick) = (0, false);
        Meter::measure(budget, WATCHED, |meter| {
            solutions.each(&mut program.registers, meter, |_| {
                moves += 1;
                if moves < ENOUGH_MOVES { Continue(1) } else { Break(()) }
            })?;
            is_quick = true;
            Ok(())
        })?;
        budget.spend(0)?;
        if !is_quick {
            let reason = "this statement is slow, since its few moves are found by trying each \
                          size: bound the new size closely, or give it by an equation";
            return Ok(Some((ground.moves[*index].place.clone(), reason)));
        }
    }
    Ok(None)
}
