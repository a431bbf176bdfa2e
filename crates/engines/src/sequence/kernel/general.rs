//! The values of a heap under any rules, by trying every move.
//!
//! Only the heaps within reach are visited, so a move may raise a heap, and a huge heap with few
//! moves is no trouble.

use super::divisors::Divisors;
use super::spans::Spans;
use super::tried::Tried;
use crate::memo::{Memo, Seen, Tree};
use crate::search::{MAX_MOVES, SMALL};
use crate::sequence::values::Values;
use crate::shape::Mover;
use crate::shape::heap_rules::{HeapRules, slots};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::is_faultless;
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;
use bouton_rules::{Error, Game, Result};

/// So few heaps are done before their moves would be compiled.
const UNCOMPILED: usize = 16;
/// Once a heap has had more moves, ranges of them cost less than trying each.
const FEW_MOVES: usize = 100;
/// Remembering a heap, besides finding its moves.
const HEAP_STEPS: u64 = 1000;
/// An option with the list of its parts, or a list of options, at its shortest.
const OPTION_BYTES: u64 = 112;

pub struct General {
    /// Values of heaps that the list of values does not reach.
    ahead: Memo<Int>,
    /// Shortcuts for computing all heaps in order.
    spans: Option<Spans>,
    divisors: Option<Divisors>,
    tried: Option<Tried>,
    /// The heap has no fault and no loop, even where nobody asks about it.
    is_sound: bool,
    /// The last heap whose moves were too many.
    crowded: Option<Int>,
}

impl General {
    /// `alone` is a game of this one heap, if there is one.
    pub fn new(rules: &HeapRules, alone: Option<&Game>) -> Self {
        let (spans, divisors) = (Spans::new(rules), Divisors::new(rules));
        let ground = alone.filter(|_| divisors.is_none()).and_then(|game| game.ground(1).ok());
        let is_sound = ground.is_some_and(|it| is_faultless(&it) && it.descent().is_some());
        let tried = alone.and_then(Tried::new);
        Self { ahead: Memo::default(), spans, divisors, tried, is_sound, crowded: None }
    }

    pub fn is_compiled(&self) -> bool {
        self.is_sound
    }

    pub fn has_shortcut(&self) -> bool {
        self.spans.is_some() || self.divisors.is_some()
    }

    /// What the moves from a large heap leave, if compiled moves list them.
    pub fn compiled_options(
        &mut self,
        heap: &Int,
        budget: &Budget,
    ) -> Result<Option<Vec<Vec<Int>>>> {
        let (Some(tried), Ok(heap @ SMALL..)) = (&mut self.tried, i64::try_from(heap)) else {
            return Ok(None);
        };
        let options = tried.compiled_options(heap, &mut Meter::new(budget))?;
        Ok(options.filter(|options| options.len() < MAX_MOVES))
    }

    pub fn bytes(&self) -> usize {
        saturated_size(self.ahead.bytes()) + self.spans.as_ref().map_or(0, Spans::bytes)
    }

    /// Computes the values of all heaps below `end`, with 0 for those that are not legal.
    pub fn extend(
        &mut self,
        (rules, mover): (&HeapRules, &Mover),
        misere: bool,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let most = if self.spans.is_some() { FEW_MOVES } else { usize::MAX };
        let is_sieved = self.divisors.is_some();
        let pays = |tried: &&mut Tried| !is_sieved && tried.moves <= most;
        if let Some(tried) = self.tried.as_mut().filter(pays).filter(|_| end > UNCOMPILED) {
            tried.prepare(end, budget)?;
        }
        let meter = &mut Meter::new(budget);
        for heap in values.len()..end {
            let (heap, mut steps) = (Int::from(heap), 100);
            let legal = rules.legal.holds(&mut slots(heap.clone(), vec![]));
            let quick = match legal.map_err(|fault| fault.error(&format!("at position {heap}")))? {
                true => {
                    let tried = self.tried.as_mut().filter(pays);
                    let tried = tried.map(|it| it.next(misere, values, meter)).transpose()?;
                    tried.flatten().or_else(|| match (&mut self.spans, &mut self.divisors) {
                        (Some(spans), _) => spans.next(rules, misere, values, &mut steps),
                        (_, divisors) => {
                            divisors.as_mut().map(|it| it.next(misere, values, &mut steps))
                        }
                    })
                }
                false => Some(0),
            };
            let value =
                quick.map_or_else(|| self.value(&heap, mover, misere, values, budget), Ok)?;
            values.push(value);
            self.ahead.forget::<Heaps>(&heap);
            meter.spend(steps)?;
        }
        meter.settle()
    }

    pub fn known(&self, heap: &Int, values: &Values) -> Option<u32> {
        known(heap, values, &self.ahead)
    }

    /// The value of a legal heap. Under `misere`, the rules have no splits.
    pub fn value(
        &mut self,
        heap: &Int,
        mover: &Mover,
        misere: bool,
        values: &Values,
        budget: &Budget,
    ) -> Result<u32> {
        if let Some(value) = self.known(heap, values) {
            return Ok(value);
        }
        let (tried, crowded) = (self.tried.as_mut(), &mut self.crowded);
        let heaps = &mut Heaps { mover, tried, crowded, misere, values };
        self.ahead.settle(heaps, heap.clone(), true, &mut Meter::new(budget))
    }
}

fn known(heap: &Int, values: &Values, ahead: &Memo<Int>) -> Option<u32> {
    match usize::try_from(heap) {
        Ok(small) if small < values.len() => Some(values.get(small)),
        _ => ahead.get(heap, true),
    }
}

/// An option of a heap is the heaps that it leaves, and its value is the xor of theirs.
struct Heaps<'a> {
    mover: &'a Mover,
    tried: Option<&'a mut Tried>,
    crowded: &'a mut Option<Int>,
    misere: bool,
    values: &'a Values,
}

impl Tree for Heaps<'_> {
    type Node = Int;
    type Options = Vec<Vec<Int>>;
    const JOB: &'static str = "the values of single heaps";

    fn options(
        &mut self,
        heap: &Int,
        seen: &mut Seen<Int>,
        meter: &mut Meter,
    ) -> Result<Self::Options> {
        let too_many = || {
            let heap = brief(heap);
            Error::too_large(format!(
                "a heap of {heap} has over {MAX_MOVES} moves, too many to try"
            ))
        };
        let mut options = match &mut self.tried {
            _ if self.crowded.as_ref() == Some(heap) => return Err(too_many()),
            Some(tried) => tried.options(heap, self.mover, meter)?,
            None => self.mover.options_where(heap, MAX_MOVES, |_| true, meter.budget)?,
        };
        if options.len() == MAX_MOVES {
            *self.crowded = Some(heap.clone());
            return Err(too_many());
        }
        // A misère game that is stuck has value 1, as if it had a move to 0.
        if self.misere && options.is_empty() && !self.mover.is_over(heap)? {
            seen.note(0);
        }
        meter.budget.spend(HEAP_STEPS)?;
        meter.budget.report("Grundy values", (self.values.len() + seen.memo.count()) as u64, None);
        // The smallest comes off first, so that the line stays short.
        options.sort_unstable_by(|a, b| b.iter().max().cmp(&a.iter().max()));
        Ok(options)
    }

    fn first_unknown(
        &mut self,
        options: &mut Self::Options,
        seen: &mut Seen<Int>,
        _: &mut Meter,
    ) -> Result<Option<Int>> {
        while let Some(parts) = options.last() {
            let mut value = 0;
            for part in parts {
                let Some(known) = known(part, self.values, seen.memo) else {
                    return Ok(Some(part.clone()));
                };
                value ^= known;
            }
            seen.note(value);
            options.pop();
        }
        Ok(None)
    }

    /// Up to two words, a number points to nothing.
    fn node_bytes(heap: &Int) -> u64 {
        match bit_length(heap) as u64 {
            ..=128 => 0,
            bits => 32 + bits / 7,
        }
    }

    fn option_bytes(options: &Self::Options) -> u64 {
        OPTION_BYTES * (options.len() as u64 + 1)
            + options.iter().flatten().map(Self::node_bytes).sum::<u64>()
    }

    fn loop_error(&self, from: &Int, to: &Int) -> Error {
        let (from, to) = (brief(from), brief(to));
        Error::bad_input(format!(
            "the rules loop: a heap of {from} can leave one of {to}, and play can lead back to \
             {from}"
        ))
    }
}
