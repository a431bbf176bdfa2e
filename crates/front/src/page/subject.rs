//! Games, positions and moves, as they travel to and from the page.

use serde::{Deserialize, Serialize};

use crate::json::uses;
use crate::solve::{ChangeFields, changes};
use crate::{Refusal, Result};
use bouton_rules::number::bit_length;
use bouton_rules::{Game, Move, Natural, Position};

const MAX_HEAPS: usize = 40;
/// Where heaps split, a game that starts with few of them goes on with many.
const MAX_PARTS: usize = 200;
const MAX_DIGITS: usize = 200;

/// A built-in name, or the text of the rules. A name is never taken for a path.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GameSpec {
    name: Option<String>,
    rules: Option<String>,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    misere: bool,
}

impl GameSpec {
    pub fn game(&self) -> Result<Game> {
        let game = match (&self.name, &self.rules) {
            (Some(name), None) => Game::named(name)?,
            (None, Some(rules)) => Game::from_rules(rules)?.with_name("Your rules"),
            _ => return Err(Refusal::bad_input("a game has either a name or rules")),
        };
        check_heap_count(game.heap_count().unwrap_or(0), MAX_HEAPS)?;
        Ok(if self.misere { game.with_misere() } else { game })
    }
}

/// Tokens and states that are left out start as the rules say.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Position"))]
pub struct PositionSpec {
    heaps: Vec<String>,
    #[serde(default)]
    tokens: Vec<Uses>,
    #[serde(default)]
    state: Vec<State>,
}

/// The mover's and then the opponent's, or one number for a shared token.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Uses {
    name: String,
    uses: Vec<u64>,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    pub name: String,
    pub value: String,
}

impl PositionSpec {
    pub fn of(position: &Position) -> Self {
        let tokens = position
            .tokens()
            .into_iter()
            .map(|token| Uses { uses: uses(&token), name: token.name });
        let state = position.state().into_iter();
        Self {
            heaps: position.heaps().iter().map(Natural::to_string).collect(),
            tokens: tokens.collect(),
            state: state
                .map(|(name, n)| State { name: name.into(), value: n.to_string() })
                .collect(),
        }
    }

    pub fn position(&self, game: &Game) -> Result<Position> {
        check_heap_count(self.heaps.len(), most_heaps(game))?;
        let mut game = game.clone();
        for token in &self.tokens {
            game = game.with_token(&token.name, &token.uses)?;
        }
        for state in &self.state {
            game = game.with_state(&state.name, number(&state.value)?)?;
        }
        Ok(game.position(numbers(&self.heaps)?)?)
    }
}

/// One of the command's requests, with the game that it is about.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct About<Request> {
    pub game: GameSpec,
    #[serde(flatten)]
    pub request: Request,
}

/// The part that most requests have in common.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Moment {
    game: GameSpec,
    position: PositionSpec,
    /// Whether the solver gets only a moment, as in a game that is known to be too large for it.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub hurried: bool,
}

impl Moment {
    pub fn position(&self) -> Result<Position> {
        self.position.position(&self.game.game()?)
    }
}

/// From heaps as a person typed them, of which there should be `expected`.
pub fn typed_position(game: &Game, text: &str, expected: Option<usize>) -> Result<Position> {
    let heaps = bouton_solver::input::heaps(text, expected)?;
    check_heap_count(heaps.len(), most_heaps(game))?;
    Ok(game.position(heaps.into_iter().map(within_digits).collect::<Result<Vec<_>>>()?)?)
}

pub fn most_heaps(game: &Game) -> usize {
    if game.setup.rules.splits() { MAX_PARTS } else { MAX_HEAPS }
}

pub fn check_heap_count(count: usize, most: usize) -> Result<()> {
    match count <= most {
        true => Ok(()),
        false => Err(too_large(format!("{most} heaps here"))),
    }
}

pub fn number(text: &str) -> Result<Natural> {
    within_digits(bouton_solver::input::number(text)?)
}

pub fn within_digits(number: Natural) -> Result<Natural> {
    // The bits come first, since a short text such as `1e999999` takes long to write out.
    match bit_length(&number.0) <= 4 * MAX_DIGITS && number.to_string().len() <= MAX_DIGITS {
        true => Ok(number),
        false => Err(too_large(format!("{MAX_DIGITS} digits in a number"))),
    }
}

pub fn numbers(texts: &[String]) -> Result<Vec<Natural>> {
    texts.iter().map(|text| number(text)).collect()
}

pub fn too_large(most: String) -> Refusal {
    Refusal::bad_input(format!("the page takes at most {most}; the command line takes more"))
}

/// A move in words, and in the form in which the page can ask for it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Move"))]
pub struct Played {
    text: String,
    changes: Vec<ChangeFields>,
    spend: Option<String>,
    state: Vec<State>,
}

impl Played {
    pub fn of(from: &Position, played: &Move) -> Self {
        Self {
            text: played.to_string(),
            changes: changes(played),
            spend: played.spend().map(Into::into),
            state: PositionSpec::of(&from.after(played)).state,
        }
    }
}
