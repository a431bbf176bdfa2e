//! The answer about a sum of games.

use super::SolveRequest;
use super::position::{describe, move_fields, verdict};
use crate::Text;
use crate::json::{Decimal, Object, OutcomeName, decimals, field, heaps, params};
use crate::text::{spans, strong};
use bouton_rules::words::listed;
use bouton_rules::{Basis, Natural, Position};
use bouton_solver::Sum;

/// Those of a single position, so that a script can read both alike, and the parts.
pub fn fields(sum: &Sum) -> impl Object {
    let parts = &sum.parts;
    let first = sum.winning_moves().first();
    let next = first.map(|(part, found)| {
        let mut next = parts.clone();
        next[*part] = parts[*part].after(found);
        next
    });
    let all_heaps = |parts: &[Position]| decimals(parts.iter().flat_map(Position::heaps));
    let each =
        sum.part_values().into_iter().zip(parts).enumerate().map(|(index, (value, part))| {
            field("game", part.game().name())
                .with("params", params(part.game(), &[]))
                .with("heaps", heaps(part))
                .with("grundy", Decimal(value))
                .with("next", next.as_ref().map(|next| heaps(&next[index])))
        });
    let moves = sum.winning_moves().iter();
    let moves = moves.map(|(part, found)| move_fields(&parts[*part], found).with("part", part));
    field("game", Vec::from_iter(parts.iter().map(|part| part.game().name())).join(" + "))
        .with("heaps", all_heaps(parts))
        .with("outcome", OutcomeName::from(sum.outcome()))
        .with("next", next.as_deref().map(all_heaps))
        .with("spend", first.and_then(|(_, found)| found.spend()))
        .with("next_tokens", ())
        .with("next_state", ())
        .with("grundy", Decimal(sum.grundy()))
        .with("misere_grundy", ())
        .with("basis", sum.basis().name())
        .with("parts", Vec::from_iter(each))
        .with("parts_that_end_alone", sum.parts_that_end_alone())
        .with("moves", Vec::from_iter(moves))
        .with("all_moves", sum.lists_all_moves())
}

pub fn name(sum: &Sum) -> String {
    let part = |part: &Position| {
        let (game, own) = (part.game(), |(name, value)| format!(" {name}={value}"));
        let settings: String =
            game.params_in_brief(&[]).into_iter().chain(game.starts()).map(own).collect();
        format!("{}{settings} {part:#}", game.name())
    };
    sum.parts.iter().map(part).collect::<Vec<_>>().join(" + ")
}

pub fn moves(sum: &Sum) -> impl Iterator<Item = String> {
    sum.winning_moves().iter().map(|(index, found)| {
        let part = &sum.parts[*index];
        format!("in part {} ({}), {}", index + 1, part.game().name(), describe(part, found))
    })
}

pub fn text(sum: &Sum, request: SolveRequest) -> Text {
    let mut text = Text::default();
    text.paragraph(verdict(spans![strong(name(sum))], sum.outcome()));
    sum.remark_on_endings().into_iter().for_each(|remark| text.say(remark));
    request.list_moves(&mut text, moves(sum).collect(), sum.lists_all_moves());
    let values: Vec<String> = sum.part_values().iter().map(Natural::to_string).collect();
    text.say(format!("Grundy value: {} = {}", sum.grundy(), values.join(" ^ ")));
    let bases = listed(&Vec::from_iter(sum.different_bases().map(Basis::name)));
    text.say(format!("Known by the Sprague–Grundy theorem, with the parts' values by {bases}."));
    text
}
