//! The values of a heap under any rules, by trying every move.
//!
//! Only the heaps within reach are visited, so a move may raise a heap, and a huge heap with few
//! moves is no trouble.

use rustc_hash::FxHashMap;

use super::bits;
use super::divisors::Divisors;
use super::spans::Spans;
use crate::sequence::mover::Mover;
use crate::sequence::values::Values;
use crate::shape::heap_rules::{HeapRules, slots};
use bouton_rules::budget::{Budget, map_bytes};
use bouton_rules::narrow::{Narrow, saturated_size};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::brief;
use bouton_rules::{Error, Result};

/// A heap beyond any list of values, with this many moves, has too many heaps within reach.
const MAX_HUGE_OPTIONS: usize = 1 << 16;
/// Remembering a heap, besides finding its moves.
const FRAME_STEPS: u64 = 1000;
/// A frame with its two lists at their shortest, and an option with the list of its parts.
const FRAME_BYTES: usize = 224;
const OPTION_BYTES: usize = 112;

#[derive(Debug)]
pub struct General {
    /// Values of heaps that the list of values does not reach. `None` while one is worked out.
    ahead: FxHashMap<Int, Option<u32>>,
    bytes: usize,
    /// Shortcuts for computing all heaps in order.
    spans: Option<Spans>,
    divisors: Option<Divisors>,
}

struct Frame {
    heap: Int,
    /// The smallest last, so that the stack stays short.
    options: Vec<Vec<Int>>,
    reached: Vec<u64>,
}

impl General {
    pub fn new(rules: &HeapRules) -> Self {
        Self {
            ahead: FxHashMap::default(),
            bytes: 0,
            spans: Spans::new(rules),
            divisors: Divisors::new(rules),
        }
    }

    pub fn has_shortcut(&self) -> bool {
        self.spans.is_some() || self.divisors.is_some()
    }

    /// What the moves from a heap leave, if only its divisors need be tried.
    pub fn options_by_divisors(&self, heap: &Int) -> Option<Vec<usize>> {
        let heap = u32::try_from(heap).ok()?;
        Some(self.divisors.as_ref()?.options(heap as usize))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
            + saturated_size(map_bytes(&self.ahead))
            + self.spans.as_ref().map_or(0, Spans::bytes)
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
        for heap in values.len()..end {
            let (heap, mut steps) = (Int::from(heap), 100);
            let legal = rules.legal.holds(&mut slots(heap.clone(), vec![]));
            let quick = match legal.map_err(|fault| fault.error(&format!("at position {heap}")))? {
                true => match (&mut self.spans, &mut self.divisors) {
                    (Some(spans), _) => spans.next(rules, misere, values, &mut steps),
                    (_, divisors) => {
                        divisors.as_mut().map(|it| it.next(misere, values, &mut steps))
                    }
                },
                false => Some(0),
            };
            budget.spend(steps)?;
            let value =
                quick.map_or_else(|| self.value(&heap, mover, misere, values, budget), Ok)?;
            values.push(value);
            if self.ahead.remove(&heap).is_some() {
                self.bytes -= weight(&heap);
            }
        }
        Ok(())
    }

    pub fn known(&self, heap: &Int, values: &Values) -> Option<u32> {
        match usize::try_from(heap) {
            Ok(small) if small < values.len() => Some(values.get(small)),
            _ => *self.ahead.get(heap)?,
        }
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
        let mut stack = Vec::new();
        let found = self.descend(heap, &mut stack, mover, misere, values, budget);
        for frame in stack {
            self.ahead.remove(&frame.heap);
            self.bytes -= weight(&frame.heap);
        }
        found
    }

    fn descend(
        &mut self,
        start: &Int,
        stack: &mut Vec<Frame>,
        mover: &Mover,
        misere: bool,
        values: &Values,
        budget: &Budget,
    ) -> Result<u32> {
        let mut waiting = 0;
        loop {
            let heap = match stack.last_mut() {
                None => match self.known(start, values) {
                    Some(value) => return Ok(value),
                    None => start.clone(),
                },
                Some(frame) => match self.first_unknown(frame, values, &mut waiting) {
                    Some(heap) => heap,
                    None => {
                        let value = bits::first_absent(&frame.reached, 0).to_u32();
                        self.ahead.insert(std::mem::take(&mut frame.heap), Some(value));
                        stack.pop();
                        continue;
                    }
                },
            };
            if self.ahead.contains_key(&heap) {
                let (from, heap) =
                    (brief(stack.last().map_or(&heap, |frame| &frame.heap)), brief(&heap));
                return Err(Error::bad_input(format!(
                    "the rules loop: a heap of {from} can leave one of {heap}, and play can lead back to {from}"
                )));
            }
            let most = if heap < Values::MAX_LEN.into() { usize::MAX } else { MAX_HUGE_OPTIONS };
            let mut options = mover.options_where(&heap, most, |_| true, budget)?;
            if options.len() == most {
                return Err(Error::too_large("a huge heap has too many moves to try"));
            }
            options.sort_unstable_by(|a, b| b.iter().max().cmp(&a.iter().max()));
            // A misère game that is stuck has value 1, as if it had a move to 0.
            let stuck = misere && options.is_empty() && !mover.is_over(&heap)?;
            budget.spend(FRAME_STEPS)?;
            waiting += options.len();
            self.bytes += weight(&heap);
            self.ahead.insert(heap.clone(), None);
            let unsettled = waiting * (OPTION_BYTES + weight(&heap))
                + stack.len() * (FRAME_BYTES + weight(&heap));
            let bytes = self.bytes + saturated_size(map_bytes(&self.ahead)) + unsettled;
            stack.push(Frame { heap, options, reached: vec![stuck.into()] });
            budget.hold("the values of single heaps", bytes as u64)?;
            budget.report("Grundy values", (values.len() + self.ahead.len()) as u64, None);
        }
    }

    /// Notes the values of a frame's options, up to the first part that has none yet.
    fn first_unknown(
        &self,
        frame: &mut Frame,
        values: &Values,
        waiting: &mut usize,
    ) -> Option<Int> {
        while let Some(parts) = frame.options.last() {
            let mut value = 0;
            for part in parts {
                match self.known(part, values) {
                    Some(known) => value ^= known as usize,
                    None => return Some(part.clone()),
                }
            }
            frame.reached.resize(frame.reached.len().max(value / 64 + 1), 0);
            bits::insert(&mut frame.reached, value);
            frame.options.pop();
            *waiting -= 1;
        }
        None
    }
}

/// The bytes that a heap takes outside the place where it stands: none up to two words.
fn weight(heap: &Int) -> usize {
    match bit_length(heap) {
        ..=128 => 0,
        bits => 32 + bits / 7,
    }
}
