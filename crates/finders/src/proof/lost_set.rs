//! The proved lost positions within some bounds, to be counted, summed over or listed.

use std::ops::ControlFlow;

use super::seeker::Seeker;
use super::solution::Solution;
use bouton_engines::members::{Affine, each_member, total};
use bouton_engines::plan::{Plan, Seeking};
use bouton_kernel::Scope;
use bouton_kernel::automata::{Automaton, Compiler, Formula, Track, Value};
use bouton_kernel::logic::{before, now};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::{Binary, Interval, Slots, Term, Var};
use bouton_rules::{Error, Game, Result};

/// The work of a sum doubles with each factor of a product.
const MAX_FACTORS: usize = 6;

/// Positions with tokens and state as the game starts.
pub struct LostSet {
    solution: Solution,
    /// On the tracks of the heaps.
    members: Automaton,
    ranges: Vec<(Int, Int)>,
    /// Whether automata could follow all of the condition. If not, there may be other members too.
    pub is_exact: bool,
}

impl LostSet {
    /// Those with each heap in its range that satisfy `given`, and if `sorted`, ascend.
    pub fn find(
        game: &Game,
        ranges: &[(Int, Int)],
        filter: (&Term, bool),
        budget: &Budget,
    ) -> Result<Self> {
        // A total keeps what each digit of each heap is worth, and those are as long as the heaps.
        let bits = ranges.iter().map(|range| bit_length(&range.1) as f64);
        let bytes = bits.map(|bits| bits * bits / 16.0).sum();
        budget.afford("counting by an automaton", bytes, bytes)?;
        Self::of(solve(game, ranges, budget)?, ranges, filter, budget)
    }

    pub(super) fn of(
        solution: Solution,
        ranges: &[(Int, Int)],
        (given, sorted): (&Term, bool),
        budget: &Budget,
    ) -> Result<Self> {
        let heaps = now(ranges.len());
        let members = solution.lost_in_scope(budget)?.exists(|track| track >= heaps, budget)?;
        let mut set = Self { members, ranges: ranges.to_vec(), is_exact: true, solution };
        let order = (1..ranges.len()).filter(|_| sorted).map(|it| heap(it).at_least(heap(it - 1)));
        for condition in order.chain(given.conjuncts().iter().cloned()) {
            match within_limits(set.compile(&condition, budget))? {
                Some(holds) => set.members = set.members.and(&holds, budget)?,
                None => set.is_exact = false,
            }
        }
        // Codes are ordered like their numbers, so bounds need no arithmetic in the digits.
        let (lows, highs): (Vec<_>, Vec<_>) = ranges.iter().cloned().unzip();
        let arena = &set.solution.rules().arena;
        for (index, (low, high)) in
            arena.encode(&lows).into_iter().zip(arena.encode(&highs)).enumerate()
        {
            let bounds = [
                Value::Constant(low).at_most(&before(index)),
                before(index).at_most(&Value::Constant(high)),
            ];
            let within = Compiler::new(budget).compile(&Formula::all(bounds))?;
            set.members = set.members.and(&within, budget)?;
        }
        Ok(set)
    }

    fn compile(&self, condition: &Term, budget: &Budget) -> Result<Automaton> {
        let rules = self.solution.rules();
        let guarded = rules.arena.translate(condition, "the expression")?;
        if !rules.compile(&guarded.fault, budget)?.and(&self.members, budget)?.is_empty() {
            return Err(Error::not_applicable("the expression may have no value at some position"));
        }
        rules.compile(&guarded.meaning, budget)
    }

    /// The sum of a term over the heaps. Its products have few factors, which automata can follow.
    pub fn total(&self, summand: &Term, budget: &Budget) -> Result<Int> {
        let (constant, parts) = summand.clone().into_sum();
        let mut total = Int::ZERO;
        for (multiple, part) in parts.into_iter().chain([(constant, Term::number(1))]) {
            if !multiple.is_zero() {
                total += multiple * self.total_of_product(&factors(part), budget)?;
            }
        }
        Ok(total)
    }

    /// A factor that is not a heap gets a track of its own, which holds its excess over its least value.
    fn total_of_product(&self, factors: &[Term], budget: &Budget) -> Result<Int> {
        if factors.len() > MAX_FACTORS {
            return Err(Error::too_large(format!("a product has over {MAX_FACTORS} factors")));
        }
        let (arena, heaps) = (&self.solution.rules().arena, self.ranges.len());
        let now_bounds = self.ranges.iter().map(|it| Interval::between(it.0.clone(), it.1.clone()));
        let bounds = Slots { now: now_bounds.collect(), ..Slots::default() };
        let mut tops: Vec<Int> = self.ranges.iter().map(|range| range.1.clone()).collect();
        let (mut members, mut forms) = (self.members.clone(), Vec::new());
        for factor in factors {
            let mut form =
                Affine { constant: Int::ZERO, multiples: vec![Int::ZERO; heaps + factors.len()] };
            match factor {
                Term::Var(Var::Now(index)) => form.multiples[*index] = Int::ONE,
                _ => {
                    let Interval { low: Some(low), high: Some(high) } =
                        bounds.bounds(factor, &mut false)
                    else {
                        return Err(Error::not_applicable("the expression has no known bound"));
                    };
                    let excess = Term::sum([factor.clone(), Term::Const(-&low)]);
                    let holds = self.compile(&heap(tops.len()).equals(excess), budget)?;
                    let holds = holds.valid_on([now(tops.len())], arena.numeration, budget)?;
                    members = members.and(&holds, budget)?;
                    form.multiples[tops.len()] = Int::ONE;
                    tops.push(high - &low);
                    form.constant = low;
                }
            }
            forms.push(form);
        }
        let tracks: Vec<Track> = (0..tops.len()).map(now).collect();
        total(&members, &tracks, &self.worth(&tops), &forms, budget)
    }

    /// For each place of the codes of numbers up to `tops`, what a 1 there adds to each number.
    fn worth(&self, tops: &[Int]) -> Vec<Vec<Int>> {
        let arena = &self.solution.rules().arena;
        let length = arena.encode(tops).iter().map(bit_length).max().unwrap_or(0);
        let values = arena.numeration.bit_values().take(length);
        values.map(|value| arena.coding.decode(&vec![value; tops.len()])).collect()
    }

    /// In lexicographic order. No heap's range passes a machine word.
    pub fn each(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>,
    ) -> Result<()> {
        let tops: Vec<Int> = self.ranges.iter().map(|range| range.1.clone()).collect();
        let small = |value: &Int| u64::try_from(value).unwrap_or(u64::MAX);
        let worth: Vec<Vec<u64>> =
            self.worth(&tops).iter().map(|it| it.iter().map(small).collect()).collect();
        if worth.len() > 128 {
            return Err(Error::too_large("the heaps have too many digits to be listed"));
        }
        let mut row = vec![0; tops.len()];
        let members = self.members.renamed(|track| track / 2);
        each_member(&members, (tops.len(), worth.len()), budget, &mut |codes| {
            for (index, (size, code)) in row.iter_mut().zip(codes).enumerate() {
                let ones = worth.iter().enumerate().filter(|(place, _)| code >> place & 1 == 1);
                *size = ones.map(|(_, column)| column[index]).sum();
            }
            visit(&row)
        })
    }
}

/// The solution of the whole game, or else with the heaps fixed whose range is one size.
fn solve(game: &Game, ranges: &[(Int, Int)], budget: &Budget) -> Result<Solution> {
    let whole = Scope::new(game, ranges.len());
    let fixed = ranges.iter().enumerate().filter(|(_, (low, high))| low == high);
    let given =
        Term::all(fixed.map(|(index, (size, _))| heap(index).equals(Term::Const(size.clone()))));
    let is_sliced = given != Term::TRUE;
    let [mut slice, mut whole] = [Scope { given, ..whole.clone() }, whole].map(Seeker::new);
    let plan = Plan::for_answers(budget.work_limit(), ranges.len());
    let end = plan.run(budget, |step, share| match step.method {
        Seeking::LearnSlice if !is_sliced => Ok(None),
        Seeking::LearnSlice => slice.for_answers(step, share),
        _ => whole.for_answers(step, share),
    })?;
    end.map_err(|stops| stops.last())
}

fn heap(index: usize) -> Term {
    Var::Now(index).into()
}

fn factors(product: Term) -> Vec<Term> {
    match product {
        Term::Binary(Binary::Mul, left, right) => [factors(*left), factors(*right)].concat(),
        Term::Const(one) if one.is_one() => vec![],
        other => vec![other],
    }
}
