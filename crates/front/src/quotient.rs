//! The misère quotient of a game of independent heaps.

use serde::{Deserialize, Serialize};

use super::json::{Decimal, Named, Object, about};
use super::scope::settings;
use super::text::{Span, code, good, spans, strong};
use super::{Report, Result, Status, Text};
use bouton_engines::quotient::Quotient;
use bouton_rules::words::{counted, listed};
use bouton_rules::{Game, Limits};

/// Longer lists are for the JSON.
const MAX_LISTED: usize = 200;
const LINE_WIDTH: usize = 96;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct QuotientRequest {
    /// Stop at this heap, if no period is proved before
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = super::number::<u64>))]
    pub max: Option<u64>,
}

impl QuotientRequest {
    pub fn find(&self, game: &Game, limits: &Limits) -> Result<FoundQuotient> {
        Ok(FoundQuotient {
            quotient: Quotient::of(game, self.max, limits)?,
            game: game.with_misere(),
        })
    }
}

pub struct FoundQuotient {
    game: Game,
    quotient: Quotient,
}

impl Report for FoundQuotient {
    fn fields(&self) -> impl Object {
        let (quotient, lost) = (&self.quotient, self.quotient.lost());
        let generators = quotient.generators().iter();
        let generators = generators.map(|(name, first_heap)| (name, Decimal::from(*first_heap)));
        about(&self.game, &[])
            .with("status", self.status())
            .with("order", quotient.order())
            .with("lost_count", lost.len())
            .with("period", quotient.period().map(|cycle| cycle.length))
            .with("preperiod", quotient.period().map(|cycle| cycle.start))
            .with("computed", quotient.computed())
            .with("generators", Named::from_iter(generators))
            .with("relations", quotient.relations())
            .with("lost", lost)
            .with("elements", Vec::from_iter(self.elements(quotient.computed() + 1)))
            .with("reason", (self.status() == Status::Unknown).then(|| self.reason()))
    }

    fn text(&self) -> Text {
        let (quotient, mut text) = (&self.quotient, Text::default());
        let subject = format!("{}{}", self.game.name(), settings(&self.game));
        let order = strong(counted(quotient.order(), "element"));
        if quotient.is_complete() {
            let sizes = if quotient.period().is_some() { "size" } else { "legal size" };
            let scope = format!(", on any number of heaps of any {sizes}.");
            text.paragraph(spans![good("Proved"), " for ", subject, scope]);
            text.paragraph(spans!["The quotient has ", order, "."]);
        } else {
            text.paragraph(spans![strong("Unknown"), " for ", subject, ": ", self.reason(), "."]);
            let last = quotient.computed();
            let part = format!("For heaps up to {last} the quotient is verified, and has ");
            text.paragraph(spans![part, order, "."]);
        }
        let generators =
            quotient.generators().iter().map(|(name, heap)| format!("{name} (heap {heap})"));
        let generators: Vec<_> = generators.collect();
        if !generators.is_empty() {
            text.say(format!("Generators: {}.", listed(&generators)));
            text.say("Relations:");
            list(
                &mut text,
                quotient.relations().iter().map(|(word, name)| format!("{word} = {name}")),
            );
        }
        text.say("A position is lost exactly when the product of its heaps' elements is one of:");
        list(&mut text, quotient.lost().into_iter().map(String::from));
        self.say_elements(&mut text);
        quotient.obstacle().into_iter().for_each(|obstacle| text.help_with(obstacle));
        text
    }
}

impl FoundQuotient {
    pub fn status(&self) -> Status {
        if self.quotient.is_complete() { Status::Proved } else { Status::Unknown }
    }

    fn reason(&self) -> String {
        match (self.quotient.obstacle(), self.quotient.may_repeat) {
            (Some(error), _) => {
                format!("at heap {}, {}", self.quotient.computed() + 1, error.message())
            }
            (None, true) => "no period is proved so far".into(),
            (None, false) => "no periodicity theorem is known for such rules".into(),
        }
    }

    /// `None` stands for a heap that a `require` forbids.
    fn elements(&self, heaps: u64) -> impl Iterator<Item = Option<&str>> {
        (0..heaps).map(|heap| self.quotient.element(&heap.into()))
    }

    fn say_elements(&self, text: &mut Text) {
        let cycle = self.quotient.period();
        let heaps = cycle.map_or(self.quotient.computed() + 1, |it| it.start + it.length);
        text.say("The elements of the heaps:");
        let named = |(heap, name): (u64, Option<&str>)| Some(format!("{heap}: {}", name?));
        list(text, (0..).zip(self.elements(heaps)).filter_map(named));
        if let Some(cycle) = cycle {
            let start = format!("From heap {} on they repeat with ", cycle.start);
            text.paragraph(spans![start, strong(format!("period {}", cycle.length)), "."]);
        }
    }
}

/// As many entries on a line as fit. Each is a span, so that a narrower page can keep it whole.
fn list(text: &mut Text, entries: impl Iterator<Item = String>) {
    let entries = Vec::from_iter(entries);
    let more = entries.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
    let mut line: Vec<Span> = Vec::new();
    for entry in entries.into_iter().take(MAX_LISTED).chain(more.map(|it| format!("and {it} more")))
    {
        let width: usize = line.iter().map(|span| span.text.len()).sum();
        if width > 0 && width + entry.len() < LINE_WIDTH {
            line.push(", ".into());
        } else if width > 0 {
            line.push(",".into());
            text.item(std::mem::take(&mut line));
        }
        line.push(code(&entry));
    }
    if !line.is_empty() {
        text.item(line);
    }
}
