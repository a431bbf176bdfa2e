//! Opening a game, and moving in it.

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{
    GameSpec, Moment, Played, PositionSpec, State, check_heap_count, most_heaps, number, numbers,
    within_digits,
};
use crate::json::OutcomeName;
use crate::{Caution, Refusal, Result, Source};
use bouton_rules::budget::within_limits;
use bouton_rules::words::quoted;
use bouton_rules::{Game, Limits, Move, Natural, Position, Warning};
use bouton_solver::play::{self, Attempt, Level, choose_move, opening};
use bouton_solver::{Solver, input};

/// How many moves are looked at to learn which controls the board needs.
const SAMPLED_MOVES: usize = 200;
const SAMPLING_STEPS: u64 = 20_000_000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Nothing {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listed {
    name: String,
    title: String,
}

pub fn catalogue(_: Nothing, _: &mut Context) -> Result<Vec<Listed>> {
    Ok(Game::catalogue().map(|it| Listed { name: it.name().into(), title: it.title() }).collect())
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Open {
    game: GameSpec,
    #[cfg_attr(test, ts(optional))]
    position: Option<PositionSpec>,
    /// The heaps as a person typed them, in place of a position.
    #[cfg_attr(test, ts(optional))]
    typed: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Opened {
    game: Description,
    /// Null if no small position has a move.
    step: Option<Step>,
    /// About what was typed.
    warnings: Vec<Caution>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Game"))]
#[serde(rename_all = "camelCase")]
struct Description {
    title: String,
    summary: String,
    rules: String,
    misere: bool,
    heap_count: Option<usize>,
    splits: Splitting,
    params: Vec<String>,
    warnings: Vec<Caution>,
}

pub fn open(request: Open, context: &mut Context) -> Result<Opened> {
    let game = request.game.game()?;
    let typed = request.typed.map(|text| input::typed(&text, game.heap_count())).transpose()?;
    let start = match (&typed, request.position) {
        (Some(typed), _) => {
            check_heap_count(typed.heaps.len(), most_heaps(&game))?;
            let heaps = typed.heaps.iter().cloned().map(within_digits);
            Some(game.position(heaps.collect::<Result<Vec<_>>>()?)?)
        }
        (None, Some(position)) => Some(position.position(&game)?),
        // A kept solver may start from other tokens and states.
        (None, None) => opening(&mut Solver::new(&game).with_limits(context.limits.clone()))?,
    };
    let splits = start
        .as_ref()
        .map(|start| play::Splitting::of(&game, start.heaps.len()).map(Splitting::from));
    let cautions = |all: &[Warning]| all.iter().map(|it| Caution::new(Source::Rules, it)).collect();
    Ok(Opened {
        game: Description {
            title: game.title(),
            summary: game.summary(),
            rules: game.rules().into(),
            misere: game.is_misere(),
            heap_count: game.heap_count(),
            splits: splits.transpose()?.unwrap_or_default(),
            params: game.params().into_iter().map(|(name, _)| name.into()).collect(),
            warnings: cautions(&game.warnings()),
        },
        step: start.map(|start| step(&start, None, context.limits)).transpose()?,
        warnings: cautions(typed.as_ref().map_or(&[], |typed| &typed.warnings)),
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Try {
    #[serde(flatten)]
    moment: Moment,
    #[serde(rename = "move")]
    wish: Wish,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Wish {
    changes: Vec<Change>,
    spend: Option<String>,
    #[serde(default)]
    state: Vec<State>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Change {
    heap: usize,
    to: Vec<String>,
    /// What a person typed, in place of `to`: a size, or parts as in `2 + 3`.
    #[cfg_attr(test, ts(optional))]
    typed: Option<String>,
}

impl Change {
    fn sizes(&self) -> Result<Vec<Natural>> {
        let Some(text) = &self.typed else { return numbers(&self.to) };
        // The sign in `1e+3` parts nothing.
        let text = text.replace("e+", "e").replace("E+", "E");
        let mut sizes = Vec::new();
        for part in text.split('+') {
            let typed = input::typed(part, None)?;
            // A move is played at once, so a doubt has to stop it.
            if !typed.warnings.is_empty() {
                let message = format!("{} could be one number or several", quoted(part.trim()));
                let help = "write one number as in `1_000`, and parts as in `1 + 200`";
                return Err(Refusal::bad_input(message).with_help(help));
            }
            for size in typed.heaps {
                sizes.push(within_digits(size)?);
            }
        }
        Ok(sizes)
    }
}

/// A person's move.
pub fn attempt(Try { moment, wish }: Try, context: &mut Context) -> Result<Step> {
    let (position, mut attempt) = (moment.position()?, Attempt::default());
    for change in &wish.changes {
        attempt = attempt.leave(change.heap, change.sizes()?);
    }
    for state in &wish.state {
        attempt = attempt.state(&state.name, number(&state.value)?);
    }
    if let Some(token) = &wish.spend {
        attempt = attempt.spend(token);
    }
    step_after(&position, &attempt.check(&position, context.limits)?, context.limits)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    #[serde(flatten)]
    moment: Moment,
    level: Strength,
    seed: u64,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Level"))]
#[serde(rename_all = "lowercase")]
enum Strength {
    Easy,
    Medium,
    Perfect,
}

/// The computer's move.
pub fn reply(turn: Turn, context: &mut Context) -> Result<Step> {
    let position = turn.moment.position()?;
    let level = match turn.level {
        Strength::Easy => Level::Easy,
        Strength::Medium => Level::Medium,
        Strength::Perfect => Level::Perfect,
    };
    let choose = |solver: &mut Solver| choose_move(solver, &position, level, turn.seed);
    match context.with_solver(position.game(), choose)? {
        Some(chosen) => step_after(&position, &chosen, context.limits),
        None => Err(Refusal::bad_input("the game is over")),
    }
}

/// A position, with the move that led to it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    position: PositionSpec,
    #[serde(rename = "move")]
    played: Option<Played>,
    result: Option<OutcomeName>,
    several: bool,
}

fn step_after(from: &Position, played: &Move, limits: &Limits) -> Result<Step> {
    let next = from.after(played);
    // The page could not go on from a position that it does not take.
    let is_whole = played.changes().iter().all(|change| change.unlisted.0.is_zero());
    check_heap_count(
        if is_whole { next.heaps.len() } else { usize::MAX },
        most_heaps(next.game()),
    )?;
    next.heaps().into_iter().try_for_each(|heap| within_digits(heap).map(drop))?;
    step(&next, Some(Played::of(from, played)), limits)
}

fn step(position: &Position, played: Option<Played>, limits: &Limits) -> Result<Step> {
    Ok(Step {
        position: PositionSpec::of(position),
        played,
        result: position.result(limits)?.map(Into::into),
        several: changes_several_heaps(position, limits)?,
    })
}

/// Whether the board should let an ordinary move gather stones from several heaps. Where the moves
/// are too many to look at, small heaps stand in. A wrong guess costs convenience, not a move.
fn changes_several_heaps(position: &Position, limits: &Limits) -> Result<bool> {
    let several = |found: &Move| found.spend().is_none() && found.changes().len() > 1;
    let limits = &limits.clone().with_work(SAMPLING_STEPS);
    let mut moves = within_limits(position.moves(SAMPLED_MOVES, limits))?;
    if moves.as_ref().is_none_or(|moves| moves.len() == SAMPLED_MOVES) {
        let small = position.game().position((2u64..).take(position.heaps().len()));
        let more = small.and_then(|small| small.moves(SAMPLED_MOVES, limits));
        moves.get_or_insert_default().extend(more.unwrap_or_default());
    }
    Ok(moves.iter().flatten().any(several))
}

/// The ways in which a game's rules split a heap.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Splitting {
    /// The most parts; 0 if nothing splits.
    parts: usize,
    /// A split may keep all the stones.
    whole: bool,
    /// A split may take some.
    taking: bool,
}

impl From<play::Splitting> for Splitting {
    fn from(play::Splitting { parts, whole, taking }: play::Splitting) -> Self {
        Self { parts, whole, taking }
    }
}
