//! Who wins and why, which moves win, and where a game turned.

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{GameSpec, Moment, Played, PositionSpec};
use crate::Result;
use crate::explanation::Part;
use crate::json::{Decimal, OutcomeName, decimals};
use bouton_rules::Outcome;
use bouton_solver::play::mistakes;

const MAX_HINTS: usize = 2000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    outcome: OutcomeName,
    method: String,
    shadow: Option<Shadow>,
    parts: Vec<Part>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Shadow {
    shifts: Vec<i64>,
    heaps: Vec<Decimal>,
}

pub fn explain(moment: Moment, context: &mut Context) -> Result<Explanation> {
    let position = moment.position()?;
    let answer =
        context.with_solver(position.game(), moment.hurried, |solver| solver.solve(&position))?;
    Ok(Explanation {
        outcome: answer.outcome().into(),
        method: answer.method().into(),
        shadow: answer.shadow().map(|it| Shadow { shifts: it.shifts, heaps: decimals(it.heaps) }),
        parts: Part::all_of(&answer.explain()),
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hints {
    moves: Vec<Hint>,
    complete: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Hint {
    #[serde(rename = "move")]
    played: Played,
    wins: bool,
}

/// Each move, and whether it wins. Where there are too many, some winning ones are still there.
pub fn hints(moment: Moment, context: &mut Context) -> Result<Hints> {
    let position = moment.position()?;
    context.with_solver(position.game(), moment.hurried, |solver| {
        let answer = solver.solve(&position)?;
        let mut moves = position.moves(MAX_HINTS + 1, context.limits)?;
        let complete = moves.len() <= MAX_HINTS;
        if !complete {
            moves.retain(|listed| !answer.winning_moves().contains(listed));
            moves.splice(..0, answer.winning_moves().iter().cloned());
            moves.truncate(MAX_HINTS);
        }
        let mut hints = Vec::new();
        for listed in &moves {
            let wins = answer.outcome() == Outcome::Win
                && solver.outcome(&position.after(listed))? == Outcome::Loss;
            hints.push(Hint { played: Played::of(&position, listed), wins });
        }
        Ok(Hints { moves: hints, complete })
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    game: GameSpec,
    positions: Vec<PositionSpec>,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    hurried: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mistake {
    turn: usize,
    better: String,
}

pub fn review(request: Review, context: &mut Context) -> Result<Vec<Mistake>> {
    let game = request.game.game()?;
    let positions = request.positions.iter().map(|position| position.position(&game));
    let positions = positions.collect::<Result<Vec<_>>>()?;
    let found =
        context.with_solver(&game, request.hurried, |solver| mistakes(solver, &positions))?;
    Ok(found.iter().map(|it| Mistake { turn: it.turn, better: it.better.to_string() }).collect())
}
