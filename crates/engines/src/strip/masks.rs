//! What the rules say about each row of each strip, as bits.
//!
//! Bit `e` of a mask for row `c` is the cell `(c, c + e)`. The last bit stands for that cell and
//! all beyond it.

use super::lattice::Lattice;
use super::tail::{Tail, along_row, by_difference};
use crate::bits;
use crate::compiled::{Solutions, Space};
use crate::shape::strips::StripRules;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::Reasoner;
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Result};

const STRIP_STEPS: u64 = 30;
/// For a unit of the reasoner's fuel, and for a node of a term that is rewritten.
const REASONING_STEPS: u64 = 250;

/// One row of all strips.
#[derive(Default, PartialEq)]
pub(super) struct Masks {
    /// For each strip, the cells that cannot be lost. The last bit is set only if that is sure.
    pub closed: Vec<u64>,
    /// For each strip and token, the cells where it may be spent.
    pub passes: Vec<u64>,
}

/// The masks of the rows so far.
pub(super) struct MaskRows {
    pub tail: Tail,
    /// Equal rows that follow each other are stored once, with the number of the first.
    runs: Vec<(u64, Masks)>,
    words: usize,
    /// The solutions of each are differences `e` at which a cell is closed.
    closed: Vec<Solutions>,
    /// The same for each token, where it may not be spent.
    unspendable: Vec<Vec<Solutions>>,
    /// Each has a solution if the last cell of a mask, or one beyond it, may be open.
    open_beyond: Vec<Solutions>,
    /// What makes a cell from the last on open, if those have to leave a part of it out.
    exactly_beyond: Option<Term>,
    /// In misère play: the smaller sizes of the last heap that leave a position.
    lowerings: Option<Solutions>,
    registers: Vec<i64>,
}

impl MaskRows {
    /// For small heaps up to `largest`, and masks of so many words.
    pub fn new(rules: &StripRules, largest: u16, tail: Tail, words: usize) -> Result<Self> {
        let (e, last) = (Var::Now(rules.heaps - 1), 64 * words as i64 - 1);
        let tops = rules.tops((tail.start + tail.period) as i64 + last + i64::from(largest));
        let whole = Space::new(&tops, vec![(0, 0); rules.ground.locals]);
        // Each part is a few simple cases, where all parts together would be their product.
        let by_parts = |condition: &Term, holds: bool, range| {
            let (parts, same_all_along): (Vec<_>, Vec<_>) =
                condition.conjuncts().iter().cloned().partition(|it| it.reads(|var| var == e));
            let (parts, mut space) = ([vec![Term::all(same_all_along)], parts], whole.clone());
            space.set_range(e, range);
            let solve =
                |part: Term| Solutions::new(&if holds { part } else { !part }, &[e], &space);
            parts.into_iter().flatten().map(solve).collect::<Option<Vec<_>>>()
        };
        let failing = |it: &Term| by_parts(&by_difference(rules, it), false, (0, last));
        let (may_be_open, repeat) = along_row(rules, largest, tail);
        let farthest = last.max(repeat.start as i64) + repeat.period as i64;
        let open = by_difference(rules, &rules.open);
        let exactly_beyond = (may_be_open != open)
            .then(|| Term::all([Term::from(e).at_least(Term::number(last)), open]));
        let open_beyond = || {
            let (mut each, mut space) =
                (by_parts(&may_be_open, true, (last, farthest))?, whole.clone());
            // Parts that each hold somewhere need not hold together.
            space.set_range(e, (last, farthest));
            each.push(Solutions::in_cases(&may_be_open, &[e], &space, 1)?);
            Some(each)
        };
        let lowerings = || {
            let (old, new) = (Term::from(e), Var::Next(rules.heaps - 1));
            let lands = rules.require.replaced(&old, &new.into());
            let lowered = Term::all([Term::from(new).less_than(old), lands]);
            Solutions::in_cases(&lowered, &[new], &whole, 2 * rules.heaps)
        };
        let compiled = || {
            let unspendable = rules.passes.iter().map(|pass| failing(&pass.allowed));
            Some(Self {
                tail,
                runs: vec![],
                words,
                closed: failing(&rules.open)?,
                unspendable: unspendable.collect::<Option<_>>()?,
                open_beyond: open_beyond()?,
                exactly_beyond,
                lowerings: if rules.ground.misere { Some(lowerings()?) } else { None },
                registers: whole.registers(),
            })
        };
        compiled().ok_or_else(|| {
            Error::too_large("the strips need the rules' numbers to stay below 2^60")
        })
    }

    /// The rows below this all have to be added, in order; later ones repeat them.
    pub fn needed(&self) -> u64 {
        self.tail.start + self.tail.period
    }

    pub fn add(
        &mut self,
        row: u64,
        (rules, lattice): (&StripRules, &Lattice),
        budget: &Budget,
    ) -> Result<()> {
        let (mut masks, meter) = (Masks::default(), &mut Meter::new(budget));
        masks.closed.reserve_exact(lattice.strips() * self.words);
        for strip in 0..lattice.strips() {
            let heaps = lattice.heaps(strip).iter().map(|&heap| heap.into()).chain([row as i64]);
            self.registers.iter_mut().zip(heaps).for_each(|(register, heap)| *register = heap);
            for (index, pass) in rules.passes.iter().enumerate() {
                self.registers[pass.coordinate] = lattice.uses(strip, index) as i64;
            }
            self.append(&mut masks, rules, meter)?;
        }
        if self.runs.last().is_none_or(|(_, last)| *last != masks) {
            self.runs.push((row, masks));
        }
        meter.settle()
    }

    /// Adds the masks of the strip and the row that stand in the registers.
    fn append(&mut self, masks: &mut Masks, rules: &StripRules, meter: &mut Meter) -> Result<()> {
        let (words, registers) = (self.words, &mut self.registers[..]);
        let last = 64 * words - 1;
        meter.spend(STRIP_STEPS)?;
        for failing in &self.unspendable {
            let spendable = append_rest(&mut masks.passes, words, failing, registers, meter)?;
            spendable[words - 1] &= !0 >> 1;
        }
        let open = append_rest(&mut masks.closed, words, &self.closed, registers, meter)?;
        // Each later cell of the row has a move to the first, so only the first can be stuck.
        if let (Some(lowerings), Some(cell)) = (&self.lowerings, bits::first(open)) {
            let mut passes = masks.passes.rchunks(words).take(rules.passes.len());
            let mut has_move = cell == last || passes.any(|mask| bits::get(mask, cell));
            let largest = rules.heaps - 1;
            registers[largest] = registers[largest - 1] + cell as i64;
            // The rules treat all heaps alike, so each can take its turn as the last.
            for heap in 0..rules.heaps {
                registers.swap(heap, largest);
                has_move = has_move || lowerings.exist(registers, meter)?;
                registers.swap(heap, largest);
            }
            open[cell / 64] ^= u64::from(!has_move) << (cell % 64);
        }
        if !bits::get(open, last) {
            let both = |so_far, part: &Solutions| Ok(so_far && part.exist(registers, meter)?);
            let may_be_open: Result<bool> = self.open_beyond.iter().try_fold(true, both);
            let mut may_be_open = may_be_open?;
            if let Some(beyond) = self.exactly_beyond.as_ref().filter(|_| may_be_open) {
                let mut point = Vec::from_iter(registers.iter().map(|&it| Term::number(it)));
                point[rules.heaps - 1] = Var::Now(0).into();
                let mut reasoner = Reasoner::default();
                may_be_open = !reasoner.plainly_implies(&beyond.at(&point), &Term::FALSE);
                meter.spend(REASONING_STEPS * (reasoner.used + beyond.size()) as u64)?;
            }
            open[words - 1] |= u64::from(may_be_open) << 63;
        }
        open.iter_mut().for_each(|word| *word = !*word);
        Ok(())
    }

    pub fn at(&self, row: u64) -> &Masks {
        let row = self.tail.reduce(row);
        &self.runs[self.runs.partition_point(|(first, _)| *first <= row) - 1].1
    }

    pub fn bytes(&self) -> usize {
        let each = |(_, masks): &(u64, Masks)| 8 * (masks.closed.len() + masks.passes.len()) + 96;
        self.runs.first().map_or(0, each) * self.runs.len()
    }
}

/// Appends a mask of the cells that are none of these solutions, and gives it.
fn append_rest<'a>(
    masks: &'a mut Vec<u64>,
    words: usize,
    solutions: &[Solutions],
    registers: &mut [i64],
    meter: &mut Meter,
) -> Result<&'a mut [u64]> {
    let first = masks.len();
    masks.resize(first + words, 0);
    let mask = &mut masks[first..];
    solutions.iter().try_for_each(|it| it.paint(mask, registers, meter))?;
    mask.iter_mut().for_each(|word| *word = !*word);
    Ok(mask)
}
