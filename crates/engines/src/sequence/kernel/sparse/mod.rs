//! Long sequences of games that split heaps in two, by sparse space.
//!
//! A heap's value is the first that none of its splits has. Half of all values need a rare part
//! (see [`Space`]), so the few splits with a rare part settle those. Each of the others is looked
//! for among all splits, where it nearly always turns up at once; if it does not, the heap is rare.
//! Nothing is assumed about later heaps, so the values are exact however the rare heaps fall.
//!
//! Heaps go in blocks. *Far* splits have both parts below the block, and all threads survey them.
//! Then one thread goes through the block in order, and adds the few *near* splits.

mod rounds;
mod scan;
mod space;
mod survey;
mod tally;

use std::sync::Mutex;

pub use space::Space;
pub use tally::Tally;

use self::rounds::Rounds;
use self::survey::{Survey, Surveyor};
use super::{Meter, marks};
use crate::shape::code::Code;
use bouton_rules::Result;

/// Smaller heaps are left to the plain kernel, so that every amount and block fits below a heap.
pub const FIRST_HEAP: usize = 1536;
const MAX_AMOUNT: usize = 64;
/// About how many heaps a block has. Longer blocks have more near splits, shorter ones more waiting.
const BLOCK: usize = 256;
/// Below this many heaps, a thread costs more than it saves.
const HEAPS_PER_THREAD: usize = 2048;
/// With fewer rare heaps than this, passing a survey between cores takes longer than making it.
const LIGHT_SURVEY: usize = 200;

pub fn suits(code: &Code) -> bool {
    let short =
        code.is_bounded() && !code.clear.is_endless() && code.horizon() <= MAX_AMOUNT as u64;
    short && code.three.is_empty() && !code.two.is_empty()
}

/// Everything that is settled when a block begins.
struct Known<'a> {
    code: &'a Code,
    /// The members of `code.shrink` and `code.two`.
    shrinks: Vec<usize>,
    splits: Vec<usize>,
    values: &'a mut Vec<u16>,
    tally: &'a mut Tally,
}

impl Known<'_> {
    /// The numbers of stones that a split of `heap` may leave.
    fn totals(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.splits.iter().map(move |amount| heap - amount)
    }

    /// Gives the surveyed heaps their values, and says whether all of them fit 16 bits.
    fn finish_block(&mut self, surveys: &[Mutex<Survey>], meter: &mut Meter) -> Result<bool> {
        let (start, mut missing) = (self.values.len(), 0);
        for survey in surveys {
            let mut survey = survey.lock().expect("no survey panics");
            for _ in survey.heaps() {
                let Some(value) = survey.finish(self) else { return Ok(false) };
                self.values.push(value);
            }
            missing += survey.steps_for_misses;
            meter.spend(survey.steps)?;
        }
        self.tally.catch_up(self.code, self.values);
        self.tally.adapt(self.values, self.values.len() - start, missing);
        Ok(true)
    }
}

impl Tally {
    /// Computes the values of all heaps below `end`, or stops at one that passes 16 bits.
    pub fn extend(
        &mut self,
        code: &Code,
        values: &mut Vec<u16>,
        end: usize,
        meter: &mut Meter,
    ) -> Result<()> {
        let [shrinks, splits]: [Vec<usize>; 2] =
            [&code.shrink, &code.two].map(|amounts| amounts.up_to(MAX_AMOUNT).collect());
        // Neighbouring runs both mark `overlap` totals, so a wide overlap calls for long runs.
        let overlap = splits[splits.len() - 1] - splits[0];
        let run = (1 + 4 * overlap).next_multiple_of(marks::TOTALS) - overlap;
        let surveys: Vec<Mutex<Survey>> =
            (0..(BLOCK / run).max(2)).map(|_| Mutex::default()).collect();
        self.catch_up(code, values);
        let light = self.space != Space::NONE && self.rare.len() < LIGHT_SURVEY;
        let worthwhile =
            if light { 1 } else { end.saturating_sub(values.len()) / HEAPS_PER_THREAD };
        let threads = meter.budget.threads().min(surveys.len()).min(worthwhile);

        let new_worker = || {
            let (mut surveyor, surveys) = (Surveyor::default(), &surveys);
            move |known: &Known, job: usize| {
                let start = known.values.len() + job * run;
                let mut survey = surveys[job].lock().expect("no survey panics");
                surveyor.survey(known, start..end.min(start + run), &mut survey);
            }
        };
        let mut jobs = 0;
        let known = Known { code, shrinks, splits, values, tally: self };
        Rounds::run(known, threads, new_worker, |known| {
            let fits = known.finish_block(&surveys[..jobs], meter)?;
            let left = if fits { end.saturating_sub(known.values.len()) } else { 0 };
            jobs = left.div_ceil(run).min(surveys.len());
            Ok(jobs)
        })
    }
}
