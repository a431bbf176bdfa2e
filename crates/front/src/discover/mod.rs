//! A formula, an automaton or a period, found from the rules.

mod code;
mod drawing;
mod pattern;
mod period;
mod strip;

use serde::{Deserialize, Serialize};

pub use drawing::Drawing;

use super::json::{Decimal, Object, about, citation};
use super::scope::heap_count;
use super::{Report, Result, Scope, Status, Text};
use bouton_engines::sequence::Sequence;
use bouton_finders::proof::Proof;
use bouton_rules::{Error, Game, Limits};
use bouton_solver::discover::{Discovery, Evidence, Inquiry, Pattern};
use pattern::{automaton_fields, slice_fields};
use period::{Values, cycle_fields};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiscoverRequest {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub scope: Scope,
    /// Look for the Grundy values in place of the lost positions
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub grundy: bool,
    /// With one heap: look for a period up to this heap
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", conflicts_with = "given"))]
    #[cfg_attr(feature = "cli", arg(value_parser = super::number::<u64>))]
    pub max: Option<u64>,
    /// Look for an automaton, to export or draw, even where a period would be found sooner.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(default)]
    pub automaton: bool,
}

impl DiscoverRequest {
    /// Whether it is about the sequence of the values of one heap.
    pub fn is_of_sequence(&self, game: &Game) -> bool {
        let one_heap = self.scope.heaps.or(game.heap_count()) == Some(1);
        one_heap
            && self.scope.given.is_none()
            && self.scope.every.is_empty()
            && Sequence::new(game).is_ok()
    }

    pub fn discover(self, game: &Game, limits: &Limits) -> Result<Discovered> {
        let heaps = self.scope.heaps.or(game.heap_count());
        let inquiry = match heaps {
            Some(_) => Inquiry::new(game, heap_count(game, heaps)?)?,
            None => Inquiry::for_any_heaps(game)?,
        };
        let inquiry = self.scope.every.iter().try_fold(inquiry, |it, name| it.for_every(name))?;
        let mut inquiry = self.scope.narrow(inquiry, Inquiry::given)?;
        if self.grundy {
            inquiry = inquiry.for_values()?;
        }
        if self.automaton {
            inquiry = inquiry.without_periods();
        }
        if let Some(max) = self.max {
            if !self.is_of_sequence(game) {
                let message = "a largest heap is only for the sequence of values of one heap";
                return Err(Error::bad_input(message)
                    .with_help("a proof covers heaps of every size")
                    .with_advice("let it try harder", "work", "1e13")
                    .into());
            }
            inquiry = inquiry.up_to(max);
        }
        let found = inquiry.discover(limits)?;
        Ok(self.report(game, heaps, limits, found))
    }

    fn report(
        self,
        game: &Game,
        heaps: Option<usize>,
        limits: &Limits,
        mut found: Discovery,
    ) -> Discovered {
        let of_values = || Self { grundy: true, ..self.clone() };
        let single_heap = found
            .single_heap
            .take()
            .map(|it| of_values().report(game, Some(1), limits, *it).into());
        Discovered {
            game: game.clone(),
            heaps,
            request: self,
            limits: limits.clone(),
            found,
            single_heap,
        }
    }
}

pub struct Discovered {
    game: Game,
    /// Nothing stands for every number.
    heaps: Option<usize>,
    request: DiscoverRequest,
    limits: Limits,
    pub found: Discovery,
    /// What [`Discovery::single_heap`] gave.
    single_heap: Option<Box<Discovered>>,
}

impl Report for Discovered {
    fn fields(&self) -> impl Object {
        let (found, single, scope) = (&self.found, self.single(), &self.request.scope);
        let (pattern, values, evidence) =
            (single.found.pattern(), single.values(), found.evidence());
        let (values, strip) = (values.as_ref(), found.strip().map(|(_, period)| period));
        let formula = found.formula().map(String::from).or_else(|| {
            let lost = values.filter(|_| !single.request.grundy)?;
            lost.provable_formula(&self.game, &self.limits.clone().with_work(found.work_left))
        });
        let digits = pattern.map(Pattern::digits).or(found.proof().map(Proof::digits));
        let shown = pattern.filter(|it| found.formula().is_none() || single.is_only_automatic(it));
        let sizes = evidence.map(|it| it.checked_sizes().iter());
        let sizes = sizes.map(|it| Vec::from_iter(it.map(|it| (it.0, Decimal::from(it.1)))));
        let in_general = evidence.filter(|_| self.heaps.is_none());
        let cycle = values.and_then(Values::cycle);
        let largest = values.and_then(|values| values.largest);
        let rare = values.and_then(|values| values.rare.as_ref());
        let rare = rare.map(|heaps| Vec::from_iter(heaps.iter().copied().map(Decimal::from)));
        about(&self.game, &scope.open_params(&self.game))
            .and(scope.fields(&self.game, self.heaps))
            .with("given", &scope.given)
            .with("status", self.status())
            .with("counterexample", ())
            .with("formula", formula)
            .with("remark", pattern.and_then(Pattern::remark))
            .with("states", pattern.map(Pattern::states).or(found.proof().map(Proof::states)))
            .with("digits", digits.map(|it| it.to_string()))
            .with("automaton", shown.and_then(|it| automaton_fields(it.plain().ok()?)))
            .with("smaller_automaton", shown.and_then(|it| automaton_fields(it.smaller()?)))
            .with("period", cycle.map(|it| it.length).or(strip.map(|it| it.length())))
            .with("preperiod", cycle.map(|it| it.start).or(strip.map(|it| it.start())))
            .with("step", cycle.map(|it| it.step))
            .with("max_difference", strip.and_then(|it| it.max_difference()))
            .with("reason", found.obstacle().map(Error::message))
            .with("conjecture", found.conjecture())
            .with("checked_sizes", sizes)
            .with("checked_positions", evidence.map(Evidence::checked_positions))
            .with("proved_heap_counts", in_general.map(Evidence::proved_heap_counts))
            .with("slices", Vec::from_iter(found.slices().iter().map(slice_fields)))
            .with("observation", found.observation().map(|it| it.to_string()))
            .with("slopes", found.observation().map(|it| it.slopes()))
            .with("known_theorem", single.found.known_theorem())
            .with("unproved", values.and_then(|values| values.conjecture).map(cycle_fields))
            .with("computed", single.found.sequence().map(Sequence::computed))
            .with("largest", largest.map(|(_, value)| Decimal::from(value)))
            .with("heap_of_largest", largest.map(|(heap, _)| Decimal::from(heap)))
            .with("rare_heaps", rare)
            .and(citation(&self.game))
    }

    fn text(&self) -> Text {
        let mut text = Text::default();
        self.say(&mut text);
        text
    }
}

impl Discovered {
    /// Of independent heaps, the proof, the period and the automaton are those of one.
    fn single(&self) -> &Self {
        self.single_heap.as_deref().unwrap_or(self)
    }

    pub fn status(&self) -> Status {
        if self.single().found.is_proved() { Status::Proved } else { Status::Unknown }
    }

    /// Nothing if no more than a period is proved.
    pub fn to_mona(&self) -> bouton_rules::Result<Option<String>> {
        self.single().found.to_mona(&self.limits)
    }

    pub fn to_lean(&self) -> bouton_rules::Result<String> {
        self.single().found.to_lean(&self.limits)
    }

    /// The values of one heap, where they are part of the result.
    fn values(&self) -> Option<Values<'_>> {
        let says_more = |it: &&Sequence| it.period().is_some() || !self.found.is_proved();
        self.found.sequence().filter(says_more).map(Values::new)
    }

    /// Whether it gives the values of one heap, and they have no period, so that the automaton is
    /// worth showing beside a formula.
    fn is_only_automatic(&self, pattern: &Pattern) -> bool {
        self.request.grundy && pattern.names().len() == 2 && self.values().is_none()
    }

    fn say(&self, text: &mut Text) {
        let (found, values) = (&self.found, self.values());
        let strip = found.strip().zip(self.request.scope.given.as_deref());
        match (&self.single_heap, found.pattern()) {
            (Some(single), _) => self.say_sum(text, single),
            _ if found.formula().is_some() => self.say_proved(text),
            // A period says more than a bare automaton.
            (_, Some(_)) if strip.is_none() => self.say_proved(text),
            _ if strip.is_none() && values.is_none() => self.say_unknown(text),
            _ => {}
        }
        if let Some(values) = values {
            values.say(text, &self.game);
            self.say_conjecture(text);
            found.known_theorem().into_iter().for_each(|theorem| text.say(theorem));
        }
        if let Some(((strip, period), given)) = strip {
            strip::say(text, strip, &self.game, given, period);
        }
    }
}
