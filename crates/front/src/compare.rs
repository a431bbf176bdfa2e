//! Whether one game is another in disguise, and a position beside its shadow.

use serde::{Deserialize, Serialize};

use super::json::{self, Decimal, Object, OutcomeName, citation};
use super::prove::{about_either, in_full, say_refuted, say_unknown};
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
        let (answer, in_shadow) = (solve(position)?, solve(&shadow)?);
        let winning = answer.as_ref().and_then(|it| it.winning_moves().first());
        let next = winning.map(|it| position.after(it));
        let next_shadow = next.as_ref().and_then(|next| comparison.shadow(next).ok());
        let own = Shown::of(position, answer, next.as_ref(), self.grundy);
        let image = Shown::of(&shadow, in_shadow, next_shadow.as_ref(), self.grundy);

        let mut text = Text::default();
        let [heaps, shadow] = [position, &shadow].map(|it| strong(it.to_string()));
        text.paragraph(spans!["In ", &own.game, ", ", heaps, " is ", &own.verdict, "."]);
        let opening = "Its shadow in ";
        text.paragraph(spans![opening, &image.game, ", ", shadow, ", is ", &image.verdict, "."]);
        if let Some(next) = next {
            let shadow = next_shadow.map(|it| format!(", whose shadow is {it}"));
            text.say(format!("A winning move leaves {next}{}.", shadow.unwrap_or_default()));
        }
        Ok(Beside { position: own, shadow: image, text })
    }
}

pub struct Compared {
    game: Game,
    other: Game,
    heaps: Option<usize>,
    request: CompareRequest,
    pub verdict: Verdict,
}

impl Report for Compared {
    fn fields(&self) -> impl Object {
        let (Self { game, other, .. }, scope) = (self, &self.request.scope);
        let (proof, wrong, obstacle) =
            (self.verdict.proof(), self.verdict.counterexample(), self.verdict.obstacle());
        let (position, shadow) =
            (wrong.map(Counterexample::position), wrong.and_then(Counterexample::shadow));
        let [outcome, shadow_outcome] = wrong.map(Counterexample::outcomes).unwrap_or_default();
        let [grundy, shadow_grundy] = wrong.map(Counterexample::values).unwrap_or_default();
        let method = proof.map(|it| it.method().to_owned());
        let in_general = obstacle.filter(|_| self.heaps.is_none());
        about_either(position, game, scope)
            .with("other", about_either(shadow, other, scope).with("rules", other.rules()))
            .and(scope.fields(game, self.heaps))
            .with("given", &scope.given)
            .with("values", self.request.grundy)
            .with("status", self.status())
            .with("map", proof.map(Proof::map))
            .with("cases", proof.map(Proof::cases))
            .with("digits", proof.map(|it| it.digits().to_string()))
            .with("counterexample", position.map(json::heaps))
            .with("state", position.map(json::state))
            .with("tokens", position.map(json::token_uses))
            .with("smallest", wrong.map(Counterexample::is_smallest))
            .with("outcome", outcome.map(OutcomeName::from))
            .with("grundy", grundy.map(Decimal))
            .with("shadow", shadow.map(json::heaps))
            .with("shadow_outcome", shadow_outcome.map(OutcomeName::from))
            .with("shadow_grundy", shadow_grundy.map(Decimal))
            .with("explanation", wrong.map(Counterexample::to_string).or(method))
            .with("reason", obstacle.map(|it| it.reason().message()))
            .with("conjecture", obstacle.and_then(Obstacle::map))
            .with("checked_total", obstacle.and_then(Obstacle::checked_total).map(Decimal::from))
            .with("checked_positions", obstacle.map(Obstacle::checked_positions))
            .with("proved_heap_counts", in_general.map(Obstacle::proved_heap_counts))
            .and(citation(game))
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
        let tried = self.verdict.obstacle().and_then(Obstacle::map);
        self.request.map.as_deref().or(self.verdict.proof().map(Proof::map)).or(tried)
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
        text.paragraph(scope.heading(good("Proved"), &self.game, self.heaps));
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BesideFields"))]
pub struct Beside {
    position: Shown,
    shadow: Shown,
    #[serde(skip)]
    pub text: Text,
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

impl Shown {
    /// There is no `answer` beyond the limits.
    fn of(at: &Position, answer: Option<Answer>, next: Option<&Position>, values: bool) -> Self {
        let outcome = answer.as_ref().map(Answer::outcome);
        let grundy = answer.and_then(|answer| answer.grundy());
        let verdict = match outcome {
            Some(Outcome::Win) => "won",
            Some(Outcome::Loss) => "lost",
            None => "too large to solve",
        };
        let value = grundy.as_ref().filter(|_| values).map(|it| format!(", with the value {it}"));
        Self {
            game: at.game().name().into(),
            heaps: json::heaps(at),
            outcome: outcome.map(Into::into),
            grundy: grundy.map(Decimal),
            next: next.map(json::heaps),
            verdict: verdict.to_owned() + &value.unwrap_or_default(),
        }
    }
}
