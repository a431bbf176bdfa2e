//! The values of one heap, with or without a period.

use crate::Text;
use crate::json::{Object, field};
use crate::text::{formula, good, spans, strong};
use bouton_engines::plan::Aside;
use bouton_engines::sequence::{Cycle, Period, Sequence};
use bouton_finders::proof::{Statement, Verdict};
use bouton_rules::budget::Budget;
use bouton_rules::{Game, Limits};

/// The most numbers in one list of the text.
const SHOWN: usize = 40;
/// The most values that are summed up; only a period that needs no values can be longer.
const MAX_SUMMED: u64 = 1 << 24;

pub(super) fn cycle_fields(cycle: Cycle) -> impl Object {
    field("period", cycle.length).with("preperiod", cycle.start).with("step", cycle.step)
}

/// What is known of a sequence that has been explored.
pub(super) struct Values<'a> {
    sequence: &'a Sequence,
    period: Option<Period>,
    pub conjecture: Option<Cycle>,
    /// The first heap with the largest value, and that value; unless the values rise for ever.
    pub largest: Option<(u64, u64)>,
    /// Without a period.
    pub rare: Option<Vec<u64>>,
}

impl<'a> Values<'a> {
    pub fn new(sequence: &'a Sequence) -> Self {
        let period = sequence.period();
        let end = match period.as_ref().map(|period| period.cycle) {
            None => Some(sequence.computed()),
            Some(cycle) => Some(cycle.start + cycle.length)
                .filter(|&end| cycle.step == 0 && end <= sequence.computed().max(MAX_SUMMED)),
        };
        let values = |end| sequence.values().take_while(move |&(heap, _)| heap < end);
        let largest =
            end.and_then(|end| values(end).min_by_key(|&(_, value)| std::cmp::Reverse(value)));
        let rare = if period.is_none() { sequence.rare_heaps() } else { None };
        Self { sequence, period, conjecture: sequence.conjecture(), largest, rare }
    }

    /// When a single heap is lost, if the period makes that short to say.
    fn formula(&self, game: &Game) -> Option<String> {
        let Cycle { start, length, step, .. } = self.period.as_ref()?.cycle;
        let (name, end) =
            (game.heap_name(0), Some(start + length).filter(|&end| end <= MAX_SUMMED)?);
        let mut lost = Vec::new();
        for heap in 0..end {
            match self.sequence.value(&heap.into()) {
                // Whole periods later, a forbidden heap may be allowed.
                None if heap >= start => return None,
                Some(value) if value == 0.into() => lost.push(heap),
                _ => {}
            }
            if lost.len() > SHOWN {
                return None;
            }
        }
        let (once, always) = lost.split_at(lost.partition_point(|&heap| heap < start || step > 0));
        let mut remainders: Vec<u64> = always.iter().map(|heap| heap % length).collect();
        remainders.sort_unstable();
        let periodic = (!always.is_empty()).then(|| {
            let periodic = among(&format!("{name} % {length}"), &remainders);
            if start == 0 { periodic } else { format!("{name} >= {start} and {periodic}") }
        });
        let cases = (!once.is_empty()).then(|| among(&name, once)).into_iter().chain(periodic);
        Some(cases.reduce(|a, b| format!("{a} or {b}")).unwrap_or("False".into()))
    }

    pub fn cycle(&self) -> Option<Cycle> {
        self.period.as_ref().map(|period| period.cycle)
    }

    /// Scripts pass the formula on to `prove`, which takes neither splits nor long periods.
    pub fn provable_formula(&self, game: &Game, limits: &Limits) -> Option<String> {
        self.formula(game).filter(|it| !self.sequence.splits() && is_provable(game, it, limits))
    }

    pub fn say(&self, text: &mut Text, game: &Game) {
        let values = if game.is_misere() { "misère values" } else { "Grundy values" };
        let last = self.sequence.computed().saturating_sub(1);
        match &self.period {
            Some(Period { cycle, argument, .. }) => {
                let fact = format!(" the {values} have {}.", in_words(*cycle));
                text.paragraph(spans![good("Proved:"), fact]);
                text.say(format!("This holds for heaps of any size, by {argument}."));
                if cycle.start > 0 {
                    text.data(self.listed("Before", 0, cycle.start));
                }
                text.data(self.listed("Repeating", cycle.start, cycle.length));
                if let Some(lost) = self.formula(game) {
                    text.paragraph(spans!["A single heap is lost exactly when ", formula(&lost)]);
                }
            }
            None => {
                let fact = format!(" the {values} up to heap {last} prove no period.");
                text.paragraph(spans![strong("Unknown:"), fact]);
                if let Some(cycle) = self.conjecture {
                    text.say(format!(
                        "So far they have {}, but that is not proved.",
                        in_words(cycle)
                    ));
                }
                text.data(self.listed("Values", 0, last + 1));
                let lost = self.sequence.values().filter(|&(_, value)| value == 0);
                text.data(listed_heaps("Lost heaps", lost.map(|(heap, _)| heap)));
                text.advice
                    .push("`--max N` goes on up to heap N, and `--out FILE.png` plots the values.");
            }
        }
        if let Some((heap, value)) = self.largest {
            text.data(format!("Largest value: {value}, first at heap {heap}"));
        }
        if let Some(rare) = &self.rare {
            text.data(listed_heaps("Rare heaps", rare.iter().copied()));
        }
    }

    /// A dash stands for a heap that the rules forbid.
    fn listed(&self, label: &str, first: u64, count: u64) -> String {
        let value = |heap: u64| {
            self.sequence.value(&heap.into()).map_or("-".into(), |value| value.to_string())
        };
        let shown: Vec<String> = (first..first + count).take(SHOWN).map(value).collect();
        let more = if count > SHOWN as u64 { " …" } else { "" };
        format!("{label}, from heap {first}: {}{more}", shown.join(" "))
    }
}

fn among(term: &str, numbers: &[u64]) -> String {
    match &numbers.iter().map(u64::to_string).collect::<Vec<_>>()[..] {
        [only] => format!("{term} == {only}"),
        several => format!("{term} in {{{}}}", several.join(", ")),
    }
}

fn is_provable(game: &Game, formula: &str, limits: &Limits) -> bool {
    let decide = |share: &Budget| Statement::new(game, 1, formula)?.decide(share);
    matches!(Aside::PERIOD_FORMULA.run(&Budget::new(limits), decide), Ok(Verdict::Proved(_)))
}

fn in_words(cycle: Cycle) -> String {
    let Cycle { start, length, step, .. } = cycle;
    let step = if step == 0 { String::new() } else { format!(", rising by {step} each period") };
    format!("period {length} from heap {start} on{step}")
}

fn listed_heaps(label: &str, mut heaps: impl Iterator<Item = u64>) -> String {
    let first: Vec<String> = heaps.by_ref().take(SHOWN / 2).map(|heap| heap.to_string()).collect();
    let rest = heaps.enumerate().last();
    let count = first.len() + rest.map_or(0, |(index, _)| index + 1);
    let last = rest.map(|(index, last)| format!("{} {last}", if index > 0 { " …" } else { "" }));
    format!("{label} ({count}): {}{}", first.join(" "), last.unwrap_or_default())
}
