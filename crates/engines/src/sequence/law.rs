//! A proved period, which gives the value of a heap of any size.

use super::induction::ValuedHeaps;
use super::period::{self, Cycle};
use super::values::Values;
use crate::shape::code::{Amounts, Code};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;

#[derive(Debug)]
pub(super) struct Law {
    pub cycle: Cycle,
    pub proof: Proof,
}

#[derive(Debug)]
pub(super) enum Proof {
    /// Take from `least` to some most. This needs no values at all.
    Interval {
        least: u64,
        misere: bool,
    },
    /// For a bounded code: enough values repeat. There is no step.
    Repetition {
        needed: u128,
        splits: bool,
    },
    /// Take anything but a finite set of amounts.
    AllBut,
    Automata(ValuedHeaps),
}

impl Law {
    /// When `a` to `b` stones may be taken, the values rise by one every `a` heaps, and start again
    /// at heap `a + b`, the first to reach none of the lowest `a`. Misère play swaps 0 and 1.
    pub fn of_interval(code: &Code, misere: bool) -> Option<Self> {
        let &[(least, most)] = code.shrink.ranges() else { return None };
        (most != Amounts::ENDLESS && code.clear == code.shrink && !code.splits()).then(|| Self {
            cycle: Cycle { start: 0, length: least + most, step: 0 },
            proof: Proof::Interval { least, misere },
        })
    }

    /// The law that a periodicity theorem draws from these values.
    pub fn by_theorem(code: &Code, values: &Values) -> Option<Self> {
        let cycle = period::prove(code, values)?;
        let (needed, splits) = (period::values_needed(code, cycle), code.splits());
        let proof =
            if code.is_bounded() { Proof::Repetition { needed, splits } } else { Proof::AllBut };
        Some(Self { cycle, proof })
    }

    /// The value of a heap, which with a step is below 2³².
    pub fn at(&self, values: &Values, heap: u64) -> u64 {
        let Cycle { start, length, step } = self.cycle;
        if let Proof::Interval { least, misere } = self.proof {
            return swapped_if(misere, heap % length / least);
        }
        let periods = heap.saturating_sub(start) / length;
        u64::from(values.get((heap - periods * length).to_usize())) + periods * step
    }

    pub fn value(&self, values: &Values, heap: &Int) -> Int {
        let (small, periods) = self.reduced(heap, self.cycle.start);
        periods * self.cycle.step + self.at(values, small)
    }

    /// The heap less as many periods as leave it at least `floor`, and their number.
    pub fn reduced(&self, heap: &Int, floor: u64) -> (u64, Int) {
        let periods = (heap - Int::from(floor)).max(Int::ZERO) / self.cycle.length;
        let small = u64::try_from(heap - &periods * self.cycle.length);
        (small.expect("the floor and the period add up to less than 2⁶⁴"), periods)
    }

    /// To follow "known by".
    pub fn describe(&self) -> String {
        let Cycle { start, length, step } = self.cycle;
        let step = if step == 0 { String::new() } else { format!(" with a step of {step}") };
        format!("a period of {length}{step} from heap {start} on")
    }

    /// To follow "proved by".
    pub fn argument(&self) -> String {
        match self.proof {
            Proof::Interval { .. } => "the theorem for taking a range of amounts".into(),
            Proof::Repetition { needed, splits: true } => {
                format!("the Guy–Smith theorem, from the first {needed} values")
            }
            Proof::Repetition { needed, splits: false } => {
                format!("a repeat as long as the largest move, within the first {needed} values")
            }
            Proof::AllBut => "a repeat of the last values and of the values still unused".into(),
            Proof::Automata(_) => "induction on the heap, checked by automata".into(),
        }
    }
}

pub(super) fn swapped_if(misere: bool, value: u64) -> u64 {
    value ^ u64::from(misere && value < 2)
}
