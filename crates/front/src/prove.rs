//! Whether a claim holds for heaps of every size.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::json::{self, Decimal, Object, OutcomeName, about, citation, tokens};
use super::scope::{SINGLE_HEAPS, heap_count};
use super::text::{Span, bad, formula, good, located, spans, strong};
use super::{Refusal, Report, Result, Scope, Source, Status, Text};
use bouton_engines::sequence::Cycle;
use bouton_finders::proof::{Counterexample, Obstacle, Proof, Statement, Verdict};
use bouton_rules::words::counted;
use bouton_rules::{Error, Game, Limits, Position};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProveRequest {
    /// An expression that holds exactly in the lost positions, or `grundy == EXPR`, or one with `lost` or `grundy` that always holds; the heaps are `heaps`, and with --heaps a, b, c, …
    #[cfg_attr(feature = "cli", arg(allow_hyphen_values = true))]
    pub claim: String,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub scope: Scope,
}

impl ProveRequest {
    pub fn prove(self, game: &Game, limits: &Limits) -> Result<Decided> {
        let statement = match self.scope.heaps {
            None => Statement::for_any_heaps(game, &self.claim),
            asked => Statement::new(game, heap_count(game, asked)?, &self.claim),
        };
        let statement = statement.map_err(Refusal::reading(Source::Claim, &self.claim))?;
        let statement =
            self.scope.every.iter().try_fold(statement, |it, name| it.for_every(name))?;
        let (heaps, values) = (statement.heap_count(), statement.is_about_values());
        let asserts = statement.is_assertion();
        let verdict = self.scope.narrow(statement, Statement::given)?.prove(limits)?;
        Ok(Decided { game: game.clone(), heaps, values, asserts, request: self, verdict })
    }
}

pub struct Decided {
    game: Game,
    heaps: Option<usize>,
    /// Whether the claim is `grundy == EXPR`.
    values: bool,
    /// Whether it is said to be true at every position.
    asserts: bool,
    request: ProveRequest,
    pub verdict: Verdict,
}

impl Report for Decided {
    fn fields(&self) -> impl Object {
        let ProveRequest { claim, scope } = &self.request;
        let (proof, wrong, obstacle) =
            (self.verdict.proof(), self.verdict.counterexample(), self.verdict.obstacle());
        let position = wrong.map(Counterexample::position);
        let next = wrong.and_then(|it| Some(it.position().after(it.winning_move()?)));
        let in_general = obstacle.filter(|_| self.heaps.is_none());
        about_either(position, &self.game, scope)
            .and(scope.fields(&self.game, self.heaps))
            .with("claim", claim)
            .with("given", &scope.given)
            .with("status", self.status())
            .with("formula", proof.map(|_| claim))
            .with("counterexample", position.map(json::heaps))
            .with("states", proof.map(Proof::states).filter(|&states| states > 0))
            .with("digits", proof.map(|it| it.digits().to_string()))
            .with("state", position.map(json::state))
            .with("tokens", position.map(json::token_uses))
            .with("smallest", wrong.map(Counterexample::is_smallest))
            .with("outcome", wrong.map(|it| OutcomeName::from(it.outcome())))
            .with("grundy", wrong.and_then(Counterexample::value).map(Decimal))
            .with("next", next.as_ref().map(json::heaps))
            .with("explanation", wrong.map(Counterexample::to_string))
            .with("reason", obstacle.map(|it| it.reason().message()))
            .with("checked_total", obstacle.and_then(Obstacle::checked_total).map(Decimal::from))
            .with("checked_positions", obstacle.map(Obstacle::checked_positions))
            .with("proved_heap_counts", in_general.map(Obstacle::proved_heap_counts))
            .and(citation(&self.game))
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

impl Decided {
    pub fn status(&self) -> Status {
        Status::of(&self.verdict)
    }

    fn say_proved(&self, text: &mut Text, proof: &Proof) {
        let ProveRequest { claim, scope } = &self.request;
        text.paragraph(scope.heading(good("Proved"), &self.game, self.heaps));
        text.paragraph(match self.asserts {
            true => scope.positions("Every position", spans![" satisfies ", formula(claim), "."]),
            false => scope.meaning(claim, self.values),
        });
        if let Some(Cycle { start, length, .. }) = proof.period() {
            text.say(format!("The values of one heap have period {length} from heap {start} on."));
            return;
        }
        if proof.adds_single_heaps() {
            text.say(SINGLE_HEAPS);
        }
        if proof.is_extended() {
            text.say("Play leads to other positions too; the proof settles those that it needs.");
        }
        let states = counted(proof.states(), "state");
        text.say(format!("Every play ends. The automaton of the proof has {states}."));
        text.name_digits(proof.digits());
    }
}

/// A counterexample has values of its own for the parameters that the scope leaves open.
pub(super) fn about_either<'a>(
    at: Option<&'a Position>,
    game: &'a Game,
    scope: &Scope,
) -> impl Object {
    match at {
        Some(position) => about(position.game(), &[]),
        None => about(game, &scope.open_params(game)),
    }
}

pub(super) fn say_refuted(text: &mut Text, position: Span, is_smallest: bool, why: &dyn Display) {
    let which = if is_smallest { " The smallest" } else { " A" };
    text.paragraph(spans![bad("Refuted."), which, " counterexample is ", position, "."]);
    text.say(why.to_string());
    if !is_smallest {
        text.say("There may be a smaller one.");
    }
}

pub(super) fn say_unknown(text: &mut Text, reason: &Error, checked: &dyn Display) {
    text.paragraph(spans![strong("Unknown:"), " ", located(reason), "."]);
    text.say(checked.to_string());
    text.help_with(reason);
}

/// The heaps, with the options that `solve` needs for the `open` parameters, the state and the tokens.
pub(super) fn in_full(position: &Position, open: &[String]) -> Span {
    let params =
        position.game().params().into_iter().filter(|it| open.iter().any(|name| name == it.0));
    let params = params.map(|(name, value)| ("set", format!("{name}={value}")));
    let state = position.state().into_iter().map(|(name, it)| ("state", format!("{name}={it}")));
    let tokens = tokens(position).0.into_iter().map(|(name, it)| ("token", format!("{name}={it}")));
    let (flags, plain): (Vec<_>, Vec<_>) = params
        .chain(state)
        .chain(tokens)
        .map(|(flag, setting)| (format!("--{flag} {setting}"), setting))
        .unzip();
    let with = |options: Vec<String>| match options.is_empty() {
        true => position.to_string(),
        false => format!("{position} ({})", options.join(" ")),
    };
    strong(with(flags)).or_without_flags(with(plain))
}
