//! The answer about one position.

use serde::Serialize;

use super::SolveRequest;
use crate::Text;
use crate::json::{Decimal, Object, OutcomeName, about, decimals, field, heaps, state, tokens};
use crate::text::{Span, bad, good, spans, strong};
use bouton_rules::{Change, Move, Natural, Outcome, Position};
use bouton_solver::Answer;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangeFields {
    heap: usize,
    to: Vec<Decimal>,
    /// Further copies of the last part, which cancel in pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    unlisted: Option<Decimal>,
}

/// Only what changes, so that many moves among many heaps stay short.
pub fn move_fields(position: &Position, found: &Move) -> impl Object {
    let state = (!position.state().is_empty()).then(|| state(&position.after(found)));
    field("changes", changes(found)).with("spend", found.spend()).with_some("state", state)
}

/// The move that is made, if any, with all that the next turn needs.
pub fn next_fields(position: &Position, found: Option<&Move>) -> impl Object + use<> {
    let next = found.map(|found| position.after(found));
    field("next", next.as_ref().map(heaps))
        .with("spend", found.and_then(Move::spend).map(String::from))
        .with("next_tokens", next.as_ref().map(tokens))
        .with("next_state", next.as_ref().map(state))
}

pub fn changes(found: &Move) -> Vec<ChangeFields> {
    let fields = |change: &Change| ChangeFields {
        heap: change.heap,
        to: decimals(change.to.clone()),
        unlisted: (!change.unlisted.0.is_zero()).then(|| Decimal(change.unlisted.clone())),
    };
    found.changes().iter().map(fields).collect()
}

pub fn fields(answer: &Answer) -> impl Object {
    let (position, moves) = (answer.position(), answer.winning_moves());
    // Each `with` moves the fields before it, so short chains are quicker for a file of positions.
    let question = field("heaps", heaps(position))
        .with("tokens", tokens(position))
        .with("state", state(position))
        .with("outcome", OutcomeName::from(answer.outcome()));
    let details = field("grundy", answer.grundy().map(Decimal))
        .with("misere_grundy", answer.misere_grundy().map(Decimal))
        .with("basis", answer.basis().name())
        .with("method", answer.method())
        .with("digits", answer.digits().map(|digits| digits.to_string()))
        .with("moves", Vec::from_iter(moves.iter().map(|found| move_fields(position, found))))
        .with("all_moves", answer.lists_all_moves());
    about(position.game(), &[]).and(question).and(next_fields(position, moves.first()).and(details))
}

pub fn text(answer: &Answer, request: SolveRequest) -> Text {
    let (position, mut text) = (answer.position(), Text::default());
    let subject = strong(format!("{}, {position:#}", position.game().title()));
    text.paragraph(verdict(spans![subject, settings(position)], answer.outcome()));
    request.list_moves(&mut text, moves(answer).collect(), answer.lists_all_moves());
    let misere = answer.misere_grundy().map(|value| format!("Misère Grundy value: {value}"));
    let value = misere.or(answer.grundy().map(|value| format!("Grundy value: {value}")));
    value.into_iter().for_each(|value| text.say(value));
    text.say(format!("Known by {}.", answer.method()));
    text
}

pub fn moves(answer: &Answer) -> impl Iterator<Item = String> {
    answer.winning_moves().iter().map(|found| describe(answer.position(), found))
}

pub fn verdict(subject: Vec<Span>, outcome: Outcome) -> Vec<Span> {
    let result = if outcome == Outcome::Win { good("wins") } else { bad("loses") };
    [subject, spans![": the player to move ", result, "."]].concat()
}

/// " (misère; k=2)", or nothing.
fn settings(position: &Position) -> String {
    let game = position.game();
    let mut settings = Vec::from_iter(game.is_misere().then(|| "misère".to_owned()));
    settings
        .extend(game.params_in_brief(&[]).iter().map(|(name, value)| format!("{name}={value}")));
    settings.extend(position.state().iter().map(|(name, value)| format!("{name}={value}")));
    settings.extend(tokens(position).0.iter().map(|(name, uses)| format!("{name}={uses}")));
    if settings.is_empty() { String::new() } else { format!(" ({})", settings.join("; ")) }
}

/// The move, with the position it leaves unless that is too long to help.
pub fn describe(position: &Position, found: &Move) -> String {
    let next = position.after(found);
    let state: String =
        next.state().iter().map(|(name, value)| format!(", {name}={value}")).collect();
    // A shortened amount could not be played, so the exact new sizes stand in for it.
    let exact = found.changes().iter().map(|change| {
        let parts: Vec<String> = change.to.iter().map(Natural::to_string).collect();
        format!("heap {} becomes {}", change.heap + 1, parts.join(" and "))
    });
    match format!("{next:#}") {
        _ if found.to_string().contains('…') => {
            let spend = found.spend().map(|token| format!(", spending {token}"));
            format!("{}{}{state}", exact.collect::<Vec<_>>().join(", "), spend.unwrap_or_default())
        }
        heaps if heaps.contains('…') => format!("{found}{state}"),
        heaps => format!("{found}  →  {heaps}{state}"),
    }
}
