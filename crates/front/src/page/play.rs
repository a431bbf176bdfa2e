//! Opening a game, and moving in it.

use serde::{Deserialize, Serialize};

use super::Context;
use super::subject::{
    GameSpec, Moment, Played, PositionSpec, State, check_heap_count, most_heaps, number, numbers,
    typed_position, within_digits,
};
use crate::json::OutcomeName;
use crate::{Kind, Refusal, Result};
use bouton_rules::{Game, Limits, Move, Natural, Position};
use bouton_solver::play::{self, Attempt, Level, choose_move, guess_move, opening};
use bouton_solver::{Solver, input};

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
    /// The moves that were played from there.
    #[cfg_attr(test, ts(optional))]
    moves: Option<Vec<Wish>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Opened {
    game: Description,
    /// Empty if no small position has a move.
    steps: Vec<Ply>,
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
    params: Vec<State>,
    lists: Vec<State>,
}

pub fn open(request: Open, context: &mut Context) -> Result<Opened> {
    let game = request.game.game()?;
    let start = match (request.typed, request.position) {
        (Some(typed), _) => Some(typed_position(&game, &typed, game.heap_count())?),
        (None, Some(position)) => Some(position.position(&game)?),
        // A kept solver may start from other tokens and states.
        (None, None) => opening(&mut Solver::new(&game).with_limits(context.limits.clone()))?,
    };
    let splits = start
        .as_ref()
        .map(|start| play::Splitting::of(&game, start.heaps.len()).map(Splitting::from));
    let moves = request.moves.unwrap_or_default();
    let shown = game.params_in_brief(&[]).into_iter();
    let (lists, params) = (shown.map(|(name, value)| State { name: name.into(), value }))
        .partition(|it| game.setup.rules.list(&it.name).is_some());
    Ok(Opened {
        game: Description {
            title: game.title(),
            summary: game.summary(),
            rules: game.rules().into(),
            misere: game.is_misere(),
            heap_count: game.heap_count(),
            splits: splits.transpose()?.unwrap_or_default(),
            params,
            lists,
        },
        steps: start.map_or(Ok(vec![]), |start| replay(start, &moves, context.limits))?,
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
            for size in input::heaps(part, None)? {
                sizes.push(within_digits(size)?);
            }
        }
        Ok(sizes)
    }
}

impl Wish {
    fn check(&self, position: &Position, limits: &Limits) -> Result<Move> {
        let mut attempt = Attempt::default();
        for change in &self.changes {
            attempt = attempt.leave(change.heap, change.sizes()?);
        }
        for state in &self.state {
            attempt = attempt.state(&state.name, number(&state.value)?);
        }
        if let Some(token) = &self.spend {
            attempt = attempt.spend(token);
        }
        Ok(attempt.check(position, limits)?)
    }
}

/// A person's move.
pub fn attempt(Try { moment, wish }: Try, context: &mut Context) -> Result<Ply> {
    let position = moment.position()?;
    step_after(&position, &wish.check(&position, context.limits)?, context.limits)
}

/// The steps of a game that begins here, with every move checked anew.
fn replay(mut position: Position, moves: &[Wish], limits: &Limits) -> Result<Vec<Ply>> {
    let mut steps = vec![step(&position, None, limits)?];
    for wish in moves {
        let played = wish.check(&position, limits)?;
        steps.push(step_after(&position, &played, limits)?);
        position = position.after(&played);
    }
    Ok(steps)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    #[serde(flatten)]
    moment: Moment,
    level: Strength,
    seed: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Level"))]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    Easy,
    Medium,
    Perfect,
}

impl From<Strength> for Level {
    fn from(strength: Strength) -> Self {
        match strength {
            Strength::Easy => Self::Easy,
            Strength::Medium => Self::Medium,
            Strength::Perfect => Self::Perfect,
        }
    }
}

/// The computer's move.
pub fn reply(turn: Turn, context: &mut Context) -> Result<Ply> {
    let position = turn.moment.position()?;
    let choose = |solver: &mut Solver| choose_move(solver, &position, turn.level.into(), turn.seed);
    let is_hurried = turn.moment.hurried;
    let (chosen, guessed) = match context.with_solver(position.game(), is_hurried, choose) {
        Err(refusal) if refusal.kind == Kind::Limit && is_hurried => {
            (guess_move(&position, context.limits, turn.seed)?, true)
        }
        chosen => (chosen?, false),
    };
    let chosen = chosen.ok_or_else(|| Refusal::bad_input("the game is over"))?;
    Ok(Ply { guessed, ..step_after(&position, &chosen, context.limits)? })
}

/// A position, with the move that led to it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ply {
    position: PositionSpec,
    #[serde(rename = "move")]
    played: Option<Played>,
    result: Option<OutcomeName>,
    offer: Offer,
    /// The computer made the move without having solved the position.
    guessed: bool,
}

fn step_after(from: &Position, played: &Move, limits: &Limits) -> Result<Ply> {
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

fn step(position: &Position, played: Option<Played>, limits: &Limits) -> Result<Ply> {
    Ok(Ply {
        position: PositionSpec::of(position),
        played,
        result: position.result(limits)?.map(Into::into),
        offer: play::Offer::of(position, limits)?.into(),
        guessed: false,
    })
}

/// What the ordinary moves of a position are like.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Offer {
    /// A move takes from a heap without splitting it.
    takes: bool,
    /// A move takes from more than one heap.
    several: bool,
    /// Pointing at stones cannot tell every move.
    typed: bool,
    /// What may be taken, as in "1 to 4".
    amounts: Option<String>,
}

impl From<play::Offer> for Offer {
    fn from(play::Offer { takes, several, typed, amounts }: play::Offer) -> Self {
        Self { takes, several, typed, amounts }
    }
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
