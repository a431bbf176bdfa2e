//! Short formulas that fit examples. They are guesses until someone proves them.

// `examples` are drawn from an oracle for each `space` of positions. The `search` tries all short
// expressions on a few `probes`, the `enumeration` builds those of `idioms.txt`, and `columns` gives
// their values. The `vocabulary` turns them into `conditions`, which are joined into `cases` or
// `values`. A mistake joins the examples.
pub mod beatty;
mod bits;
mod cases;
mod columns;
mod conditions;
mod enumeration;
mod examples;
mod family;
mod linear;
mod probes;
mod quantity;
mod rotations;
mod search;
mod space;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod vocabulary;
mod xors;

pub use examples::Oracle;
pub use family::Family;
pub(crate) use family::lost_formula;
pub use space::Space;

use bits::Bits;
use bouton_engines::plan::Aside;
use bouton_engines::sequence::Sequence;
use bouton_engines::shape::examine;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Position, Result};
use cases::Composer;
use conditions::Conditions;
use examples::{Example, Examples, Sample};
use probes::Findings;
use vocabulary::Extras;

/// Formulas are looked for with up to so many heaps; with the heaps in order of size, for so many.
const MAX_HEAPS: usize = 16;
const SORTED_HEAPS: std::ops::RangeInclusive<usize> = 3..=6;
/// A longer formula says less than its automaton does.
const MAX_COST: u32 = 56;
/// A longer formula may fit the outcomes in one small table by chance. Grundy values are harder to
/// hit, and so are the tables of many parameters.
const MAX_TABLE_COST: u32 = 30;
/// The number of small positions that a formula from tables is tested on, none being skipped.
const TESTED_POSITIONS: usize = 20_000;
/// The longest cycle of Grundy values that a formula spells out.
const MAX_CYCLE: usize = 24;

/// A claim that fits all examples.
pub struct Fitted<Proof> {
    pub claim: Expr,
    /// Unless the check reached a limit.
    pub proof: Option<Proof>,
    pub tested: Tested,
}

/// The positions that a formula is right about, with none left out.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    /// Numbers of heaps, ascending, each with the largest size.
    pub heaps: Vec<(usize, u64)>,
    pub positions: u64,
}

/// For an oracle that knows positions of every size. `seeds` are examples that are hard to find, and
/// `check` proves a claim or gives a position where it is wrong.
pub fn to_oracle<Proof>(
    space: &Space,
    (oracle, seeds): (Oracle, &[Position]),
    effort: u64,
    budget: &Budget,
    check: impl Fn(&Expr) -> Result<Result<Proof, Position>>,
) -> Result<Option<Fitted<Proof>>> {
    if space.heaps > MAX_HEAPS {
        return Ok(None);
    }
    let mut sample = Sample::new(0, space, oracle, tables::wanted_side(space));
    for point in seeds.iter().filter_map(|seed| space.point(seed)) {
        sample.note(&point, true);
    }
    let (spaces, examples) = (std::slice::from_ref(space), Examples::gather(vec![sample], budget)?);
    let guesses = Aside::guesses(effort, false);
    Fitting { spaces, examples, tested: None, guesses, budget }.refine(&check)
}

/// From tables of small positions, on part of which the formula is fitted, and on the rest tested.
pub fn to_tables<Proof>(
    spaces: &[Space],
    effort: u64,
    budget: &Budget,
    check: impl Fn(&Expr) -> Result<Result<Proof, Position>>,
) -> Result<Option<Fitted<Proof>>> {
    let (for_tables, mut samples) = (Aside::examples(effort, spaces.len().max(1)), Vec::new());
    for (index, space) in spaces.iter().enumerate().filter(|(_, it)| it.heaps <= MAX_HEAPS) {
        let table = for_tables.run(budget, |share| tables::largest(space, share))?;
        budget.spend(0)?;
        samples.push(match table {
            Some((oracle, side)) => Sample::new(index, space, oracle, side),
            None => Sample::new(index, space, Box::new(|_| None), 2),
        });
    }
    let (mut examples, mut tested) = (Examples::gather(samples, budget)?, Tested::default());
    for (sample, space) in examples.samples.iter_mut().zip(spaces) {
        let (side, positions) = sample.note_all_small(TESTED_POSITIONS / spaces.len(), budget)?;
        tested.add(space.heaps, side - 1, positions);
    }
    if examples.chosen.is_empty() {
        return Ok(None);
    }
    let guesses = Aside::guesses(effort, true);
    Fitting { spaces, examples, tested: Some(tested), guesses, budget }.refine(&check)
}

impl Tested {
    fn add(&mut self, heaps: usize, largest: u64, positions: u64) {
        self.positions += positions;
        match self.heaps.iter_mut().find(|known| known.0 == heaps) {
            _ if positions == 0 => {}
            Some(known) => known.1 = known.1.min(largest),
            None => self.heaps.push((heaps, largest)),
        }
        self.heaps.sort_unstable();
    }
}

struct Fitting<'a> {
    spaces: &'a [Space],
    examples: Examples<'a>,
    /// Where the examples come from tables.
    tested: Option<Tested>,
    guesses: Aside,
    budget: &'a Budget,
}

impl Fitting<'_> {
    /// Guesses, checks, and learns from the mistake; with more kinds of condition if it has to.
    fn refine<Proof>(
        mut self,
        check: &impl Fn(&Expr) -> Result<Result<Proof, Position>>,
    ) -> Result<Option<Fitted<Proof>>> {
        let (space, budget) = (&self.spaces[0], self.budget);
        let cycle = short_cycle(space, budget)?;
        let functions = self.tested.is_some() && space.uses_functions()?;
        let usual = Extras {
            cycle: cycle.as_deref(),
            symmetry: self.examples.symmetry(),
            sorted: false,
            functions,
            products: functions,
            is_thorough: false,
        };
        let sorted = space.symmetric && !space.any_count && SORTED_HEAPS.contains(&space.heaps);
        // Such heaps mostly have a period, which says more than a contrived formula.
        let are_independent = space.params.is_empty() && examine(&space.game).uniform().is_some();
        let is_thorough = functions || !are_independent;
        let wider = Extras { sorted, functions: self.tested.is_some(), is_thorough, ..usual };
        let mut wider = (sorted || is_thorough || wider.functions).then_some(wider);
        let (mut extras, mut findings, allowance) = (usual, None, self.guesses);
        while !self.examples.is_full() {
            budget.report("looking for a formula", self.examples.chosen.len() as u64, None);
            let Some(formula) = self.guess(extras, &mut findings)? else {
                let Some(wider) = wider.take() else { break };
                (extras, findings, self.guesses) = (wider, None, allowance);
                continue;
            };
            let claim = space.claim(formula);
            if self.examples.correct(&claim, budget)? {
                continue;
            }
            let wrong = match within_limits(check(&claim))? {
                Some(Err(counterexample)) => counterexample,
                proof => {
                    let (proof, tested) = (proof.and_then(Result::ok), self.tested);
                    return Ok(Some(Fitted { claim, proof, tested: tested.unwrap_or_default() }));
                }
            };
            let Some(point) = space.point(&wrong) else { break };
            let is_known = self.examples.samples[0].study(&point, budget)?;
            if !(is_known && self.examples.correct(&claim, budget)?) {
                break;
            }
        }
        Ok(None)
    }

    fn guess(&mut self, extras: Extras, findings: &mut Option<Findings>) -> Result<Option<Expr>> {
        let (spaces, space, chosen) = (self.spaces, &self.spaces[0], &self.examples.chosen);
        let is_easy = self.tested.is_some() && !space.wants_values() && space.params.is_empty();
        let max_cost = if is_easy { MAX_TABLE_COST } else { MAX_COST };
        let guess = |share: &Budget| shortest(spaces, chosen, (extras, findings), max_cost, share);
        Ok(within_limits(self.guesses.draw(self.budget, guess))?.flatten())
    }
}

/// The values of a single heap, if the first few repeat from the start. Only a hint.
fn short_cycle(space: &Space, budget: &Budget) -> Result<Option<Vec<u64>>> {
    let last = 4 * MAX_CYCLE as u64;
    let sequence = if space.params.is_empty() { Sequence::of(&space.game)? } else { None };
    let Some(mut sequence) = sequence else { return Ok(None) };
    // Where one heap alone meets a fault, more heaps need not.
    if Aside::CYCLE.run(budget, |share| sequence.cover(last, share)).is_err() {
        return budget.spend(0).map(|()| None);
    }
    let values: Vec<u64> = (0..=last).map(|heap| sequence.at(heap)).collect();
    let length = (2..=MAX_CYCLE).find(|&length| values.starts_with(&values[length..]));
    Ok(length.map(|length| values[..length].to_vec()))
}

fn shortest(
    spaces: &[Space],
    examples: &[Example],
    (extras, findings): (Extras, &mut Option<Findings>),
    max_cost: u32,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let results: Vec<i64> = examples.iter().map(|example| example.result as i64).collect();
    let (Some(&first), values) = (results.first(), spaces[0].wants_values()) else {
        return Ok(None);
    };
    if results.iter().all(|&result| result == first) {
        return Ok(Some(Expr::number(if values { first } else { (first == 0).into() })));
    }
    budget.spend(0)?;
    let [lost, won] = [true, false].map(|lost| Bits::filter(&results, |it| (it == 0) == lost));
    let mut conditions = Conditions::new(lost | won, values.then_some(results));
    let idioms = vocabulary::enumerate(spaces, examples, extras, findings, budget)?;
    vocabulary::offer_all(&idioms, spaces, examples, extras.symmetry, &mut conditions);
    budget.spend(conditions.work)?;
    let pieces = conditions.into_pieces();
    match values {
        true => values::compose(&pieces, lost | won, max_cost, budget),
        false => Composer::new(&pieces, max_cost).compose(lost, won, budget),
    }
}
