//! Whether one game is another in disguise, and a position beside its shadow.

use serde::{Deserialize, Serialize};

use super::json::{CitationFields, Decimal, GameFields, Named, OutcomeName, decimals, state, uses};
use super::prove::{in_full, say_refuted, say_unknown};
use super::scope::settled;
use super::text::{formula, good, spans, strong};
use super::{Refusal, Report, Result, Scope, Source, Status, Text};
use bouton_finders::proof::compare::{Comparison, Counterexample, Obstacle, Proof, Verdict};
use bouton_rules::budget::within_limits;
use bouton_rules::{Error, Game, Limits, Natural, Outcome, Position};
use bouton_solver::{Answer, Solver};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct CompareRequest {
    /// OTHER's heaps in terms of GAME's, as in "a + 1, b + 1" or "h - 1 for h in heaps"; without it, a map is looked for
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXPRS", allow_hyphen_values = true))]
    pub map: Option<String>,
    /// Compare the Grundy values, not only who wins
    #[cfg_attr(feature = "cli", arg(long))]
    pub grundy: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub scope: Scope,
}

/// For errors that may lie in the rules of either game.
fn in_either(game: &Game, other: &Game) -> impl Fn(Error) -> Refusal {
    |error| match error.place().is_some_and(|place| game.rules().contains(place.text.trim())) {
        true => error.into(),
        false => Refusal::reading(Source::Other, other.rules())(error),
    }
}

impl CompareRequest {
    fn comparison(&self, game: &Game, other: &Game) -> Result<Comparison> {
        let mut comparison = Comparison::new(game, other);
        if let Some(heaps) = self.scope.heaps {
            comparison = comparison.on_heaps(heaps)?;
        }
        comparison = self.scope.narrow(comparison, Comparison::given)?;
        if let Some(map) = &self.map {
            comparison = comparison.by_map(map).map_err(Refusal::reading(Source::Map, map))?;
        }
        if self.grundy {
            comparison = comparison.of_values()?;
        }
        Ok(self.scope.every.iter().try_fold(comparison, |it, name| it.for_every(name))?)
    }

    pub fn compare(self, game: &Game, other: &Game, limits: &Limits) -> Result<Compared> {
        let comparison = self.comparison(game, other)?;
        let verdict = comparison.prove(limits).map_err(in_either(game, other))?;
        let (game, other, heaps) = (game.clone(), other.clone(), comparison.heap_count());
        Ok(Compared { game, other, heaps, request: self, verdict })
    }

    /// Each of the two is solved in its own game, so this needs the map, but not its proof.
    pub(super) fn beside(
        &self,
        position: &Position,
        other: &Game,
        limits: &Limits,
    ) -> Result<Beside> {
        let comparison = self.comparison(position.game(), other)?;
        let shadow = comparison.shadow(position).map_err(in_either(position.game(), other))?;
        let solve = |it: &Position| {
            within_limits(Solver::new(it.game()).with_limits(limits.clone()).solve(it))
        };
        let answers = [solve(position)?, solve(&shadow)?];
        let winning = answers[0].as_ref().and_then(|it| it.winning_moves().first());
        let next = winning.map(|it| position.after(it));
        let next = next.map(|next| (comparison.shadow(&next).ok(), next));
        Ok(Beside { positions: [position.clone(), shadow], answers, next, values: self.grundy })
    }
}

pub struct Compared {
    game: Game,
    other: Game,
    heaps: Option<usize>,
    request: CompareRequest,
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct CompareFields {
    #[serde(flatten)]
    game: GameFields,
    other: OtherFields,
    /// Nothing stands for every number.
    heap_count: Option<usize>,
    #[serde(rename = "for")]
    every: Vec<String>,
    given: Option<String>,
    /// Whether it is about Grundy values.
    values: bool,
    status: Status,
    // Of the proof.
    map: Option<String>,
    cases: Option<Vec<String>>,
    digits: Option<String>,
    // Of the counterexample, and then of its shadow.
    counterexample: Option<Vec<Decimal>>,
    state: Option<Named<Decimal>>,
    tokens: Option<Named<Vec<u64>>>,
    smallest: Option<bool>,
    outcome: Option<OutcomeName>,
    grundy: Option<Decimal>,
    shadow: Option<Vec<Decimal>>,
    shadow_outcome: Option<OutcomeName>,
    shadow_grundy: Option<Decimal>,
    /// How the proof goes, or how the counterexample fails.
    explanation: Option<String>,
    // Where it is unknown.
    reason: Option<String>,
    /// The map that was neither proved nor refuted.
    conjecture: Option<String>,
    checked_total: Option<Decimal>,
    checked_positions: Option<u64>,
    proved_heap_counts: Option<Vec<usize>>,
    #[serde(flatten)]
    citation: CitationFields,
}

#[derive(Serialize)]
struct OtherFields {
    #[serde(flatten)]
    game: GameFields,
    rules: String,
}

impl Report for Compared {
    type Fields = CompareFields;

    fn fields(&self) -> CompareFields {
        let (proof, wrong, obstacle) =
            (self.verdict.proof(), self.verdict.counterexample(), self.verdict.obstacle());
        let (position, shadow) =
            (wrong.map(Counterexample::position), wrong.and_then(Counterexample::shadow));
        let scope = &self.request.scope;
        let described = |game: &Game, at: Option<&Position>| match at {
            Some(position) => GameFields::of(position.game()),
            None => GameFields::without(game, &scope.open_params(game)),
        };
        let [outcome, shadow_outcome] = wrong.map(Counterexample::outcomes).unwrap_or_default();
        let [grundy, shadow_grundy] = wrong.map(Counterexample::values).unwrap_or_default();
        CompareFields {
            game: described(&self.game, position),
            other: OtherFields {
                game: described(&self.other, shadow),
                rules: self.other.rules().into(),
            },
            heap_count: self.heaps,
            every: scope.open_params(&self.game).into_iter().map(String::from).collect(),
            given: scope.given.clone(),
            values: self.request.grundy,
            status: self.status(),
            map: proof.map(|it| it.map().into()),
            cases: proof.map(|it| it.cases().into()),
            digits: proof.map(|it| it.digits().to_string()),
            counterexample: position.map(|it| decimals(it.heaps())),
            state: position.map(state),
            tokens: position.map(|it| it.tokens().iter().map(|it| (&it.name, uses(it))).collect()),
            smallest: wrong.map(Counterexample::is_smallest),
            outcome: outcome.map(Into::into),
            grundy: grundy.map(Decimal),
            shadow: shadow.map(|it| decimals(it.heaps())),
            shadow_outcome: shadow_outcome.map(Into::into),
            shadow_grundy: shadow_grundy.map(Decimal),
            explanation: wrong
                .map(Counterexample::to_string)
                .or(proof.map(|it| it.method().into())),
            reason: obstacle.map(|it| it.reason().message().into()),
            conjecture: obstacle.and_then(Obstacle::map).map(String::from),
            checked_total: obstacle.and_then(Obstacle::checked_total).map(Decimal::from),
            checked_positions: obstacle.map(Obstacle::checked_positions),
            proved_heap_counts: obstacle
                .filter(|_| self.heaps.is_none())
                .map(|it| it.proved_heap_counts().into()),
            citation: CitationFields::of(&self.game),
        }
    }

    fn text(&self) -> Text {
        let mut text = Text::default();
        match &self.verdict {
            Verdict::Proved(proof) => self.say_proved(&mut text, proof),
            Verdict::Refuted(wrong) => {
                let position = in_full(wrong.position(), &self.request.scope.every);
                say_refuted(&mut text, position, wrong.is_smallest(), wrong);
            }
            Verdict::Unknown(obstacle) => say_unknown(&mut text, obstacle.reason(), obstacle),
        }
        text
    }
}

impl Compared {
    pub fn status(&self) -> Status {
        Status::of(&self.verdict)
    }

    /// The map that was given, or else the one that was found.
    pub(super) fn map(&self) -> Option<&str> {
        let found = self
            .verdict
            .proof()
            .map(Proof::map)
            .or(self.verdict.obstacle().and_then(Obstacle::map));
        self.request.map.as_deref().or(found)
    }

    /// The position with these heaps beside its shadow.
    pub fn beside(&self, heaps: Vec<Natural>, limits: &Limits) -> Result<Beside> {
        let map = self
            .map()
            .ok_or_else(|| Refusal::bad_input("no map was found, so there is no shadow"))?;
        let request = CompareRequest { map: Some(map.into()), ..self.request.clone() };
        request.beside(&self.game.position(heaps)?, &self.other, limits)
    }

    fn say_proved(&self, text: &mut Text, proof: &Proof) {
        let scope = &self.request.scope;
        text.paragraph(spans![good("Proved"), " for ", scope.subject(&self.game, self.heaps), "."]);
        let other =
            self.other.name().to_owned() + &settled(&self.other, &scope.open_params(&self.other));
        let (opening, link) = match self.request.grundy {
            true => ("Every position", " has the value of its shadow in "),
            false => ("A position", " is lost exactly when its shadow is lost in "),
        };
        text.paragraph(scope.positions(opening, spans![link, other, "."]));
        text.paragraph(spans!["The shadow has the heaps ", formula(proof.map()), "."]);
        text.say(proof.method());
        proof.cases().iter().for_each(|case| text.item(spans![case]));
        text.name_digits(proof.digits());
    }
}

/// A position and its shadow, each with its answer if that is within the limits.
pub struct Beside {
    positions: [Position; 2],
    answers: [Option<Answer>; 2],
    /// After a winning move: the shadow if there is one, and the position.
    next: Option<(Option<Position>, Position)>,
    values: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BesideFields {
    position: Shown,
    shadow: Shown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Shown {
    game: String,
    heaps: Vec<Decimal>,
    outcome: Option<OutcomeName>,
    grundy: Option<Decimal>,
    /// After a winning move in the first game.
    next: Option<Vec<Decimal>>,
    /// The outcome, and the value if values are compared, in words.
    verdict: String,
}

impl Beside {
    fn shown(&self, side: usize) -> Shown {
        let (position, answer) = (&self.positions[side], self.answers[side].as_ref());
        let next =
            self.next.as_ref().and_then(|it| if side == 0 { Some(&it.1) } else { it.0.as_ref() });
        let (outcome, grundy) = (answer.map(Answer::outcome), answer.and_then(Answer::grundy));
        let verdict = match outcome {
            Some(Outcome::Win) => "won",
            Some(Outcome::Loss) => "lost",
            None => "too large to solve",
        };
        let value =
            grundy.as_ref().filter(|_| self.values).map(|it| format!(", with the value {it}"));
        Shown {
            game: position.game().name().into(),
            heaps: decimals(position.heaps()),
            outcome: outcome.map(Into::into),
            grundy: grundy.map(Decimal),
            next: next.map(|it| decimals(it.heaps())),
            verdict: verdict.to_owned() + &value.unwrap_or_default(),
        }
    }
}

impl Report for Beside {
    type Fields = BesideFields;

    fn fields(&self) -> BesideFields {
        BesideFields { position: self.shown(0), shadow: self.shown(1) }
    }

    fn text(&self) -> Text {
        let mut text = Text::default();
        for (side, opening) in ["In ", "Its shadow in "].into_iter().enumerate() {
            let (Shown { game, verdict, .. }, heaps) =
                (self.shown(side), self.positions[side].to_string());
            let comma = if side == 0 { "" } else { "," };
            text.paragraph(spans![opening, game, ", ", strong(heaps), comma, " is ", verdict, "."]);
        }
        if let Some((shadow, next)) = &self.next {
            let shadow = shadow.as_ref().map(|it| format!(", whose shadow is {it}"));
            text.say(format!("A winning move leaves {next}{}.", shadow.unwrap_or_default()));
        }
        text
    }
}
