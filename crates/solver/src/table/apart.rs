//! A total that falls apart into the heaps, and what the sizes of each heap add to it.

use super::selection::{RowTerm, Selection};
use bouton_engines::sequence::Cycle;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, approximate};
use bouton_rules::term::{Term, Var, equivalent};
use bouton_rules::{Error, Result};

pub(super) const JOB: &str = "counting by the heaps' values";
/// For one sum or product of big numbers.
pub(super) const ARITHMETIC_STEPS: f64 = 15.0;
const SIZE_STEPS: u64 = 25;

/// All that the heaps have to do with each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Any,
    Ascending,
    /// Ascending, and all different.
    Strict,
}

impl Order {
    /// In Newton's identities, the sign of what so many copies of one size add.
    pub fn sign(self, copies: usize) -> i8 {
        if self == Self::Strict && copies.is_multiple_of(2) { -1 } else { 1 }
    }
}

pub(super) struct Apart {
    /// All alike, unless they come in any order.
    heaps: Vec<Heap>,
    pub order: Order,
    /// What each position adds, whatever its heaps.
    pub constant: Int,
}

/// What is asked of one heap, in terms of `Var::Now(0)`.
#[derive(Clone, PartialEq)]
struct Heap {
    range: (Int, Int),
    given: Term,
    summand: Term,
}

/// The Grundy value of each size, or its element of a quotient.
pub(super) struct Classes<'a> {
    pub of: &'a dyn Fn(u64) -> u64,
    pub cycle: Option<Cycle>,
}

/// By class: the number of sizes, and the sum of the summand over them.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: Vec<Int>,
    pub sums: Vec<Int>,
}

impl Apart {
    /// `require` is that of one heap.
    pub fn of(require: &Term, selection: &Selection, summand: &Term) -> Option<Self> {
        let count = selection.ranges.len();
        let is_joint = |term: &Term| heaps_read(term, count).nth(1).is_some();
        let (joint, own): (Vec<Term>, Vec<Term>) =
            selection.given.conjuncts().iter().cloned().partition(is_joint);
        let order = order(joint, selection)?;
        let (constant, parts) = summand.clone().into_sum();
        let parts = Vec::from_iter(parts.into_iter().map(|(multiple, part)| part.times(multiple)));
        let each = by_heap(&own, count)?.into_iter().zip(by_heap(&parts, count)?);
        // Unlike the selection's own ranges, these are not narrowed by a strict order.
        let wide = Selection::new(count, selection.top(), Term::all(own), order != Order::Any)?;
        let heaps = wide.ranges.into_iter().zip(each).map(|(range, (given, parts))| {
            // The range has taken in the plain bounds.
            let is_bound = |it: &Term| matches!(it, Term::NonNegative(sum) if is_affine(sum));
            let given = given.into_iter().filter(|it| !is_bound(it));
            let given = Term::all([require.clone()].into_iter().chain(given));
            Heap { range, given, summand: Term::sum(parts) }
        });
        let heaps: Vec<Heap> = heaps.collect();
        let suits = order == Order::Any || heaps.iter().all(|heap| *heap == heaps[0]);
        suits.then_some(Self { heaps, order, constant })
    }

    /// One for each kind of heap, and the kind of each heap.
    pub fn tallies(&self, classes: &Classes, budget: &Budget) -> Result<(Vec<Tally>, Vec<usize>)> {
        let (mut different, mut kinds) = (Vec::<&Heap>::new(), Vec::new());
        for heap in &self.heaps {
            let known = different.iter().position(|it| *it == heap);
            kinds.push(known.unwrap_or(different.len()));
            different.extend(known.is_none().then_some(heap));
        }
        let tallies = different.iter().map(|heap| heap.tally(classes, budget));
        Ok((tallies.collect::<Result<_>>()?, kinds))
    }
}

/// `joint` are the conditions on several heaps.
fn order(joint: Vec<Term>, selection: &Selection) -> Option<Order> {
    if joint.is_empty() {
        return Some(if selection.sorted { Order::Ascending } else { Order::Any });
    }
    let heap = |index: usize| Term::from(Var::Now(index));
    let rising_by = |gap: u8| {
        let rises = |index| heap(index).at_least(heap(index - 1) + Term::number(gap));
        Term::all((1..selection.ranges.len()).map(rises))
    };
    let asked = Term::all(joint.into_iter().chain(selection.sorted.then(|| rising_by(0))));
    let orders = [(Order::Ascending, 0), (Order::Strict, 1)].into_iter();
    let mut orders = orders.filter(|_| !asked.can_fail());
    orders.find(|&(_, gap)| equivalent(&asked, &rising_by(gap))).map(|(order, _)| order)
}

fn heaps_read(term: &Term, heaps: usize) -> impl Iterator<Item = usize> {
    (0..heaps).filter(|&heap| term.reads(|var| var == Var::Now(heap)))
}

/// Each term with the one heap that it reads, unless some term reads several or may fail.
fn by_heap(terms: &[Term], heaps: usize) -> Option<Vec<Vec<Term>>> {
    let mut lists = vec![Vec::new(); heaps];
    for term in terms {
        let mut read = heaps_read(term, heaps);
        let (Some(heap), None, false) = (read.next(), read.next(), term.can_fail()) else {
            return None;
        };
        let first = |var| if var == Var::Now(heap) { Var::Now(0) } else { var }.into();
        lists[heap].push(term.substitute(&first));
    }
    Some(lists)
}

fn is_affine(term: &Term) -> bool {
    term.clone().into_sum().1.iter().all(|(_, part)| matches!(part, Term::Var(_)))
}

impl Heap {
    fn tally(&self, classes: &Classes, budget: &Budget) -> Result<Tally> {
        let ((low, high), mut tally) = (&self.range, Tally::default());
        let repeats = self.given == Term::TRUE && is_affine(&self.summand);
        let cycle = classes.cycle.filter(|it| it.step == 0 && repeats);
        // With a cycle, each size of its first turn stands for all those that follow it.
        let turn = cycle.map(|Cycle { start, length, .. }| (low.clone().max(start.into()), length));
        let last = turn
            .as_ref()
            .map_or(high.clone(), |(start, length)| (start + length - 1u8).min(high.clone()));
        let sizes = approximate(&(&last - low)) + 1.0;
        budget.afford(JOB, 0.0, sizes * SIZE_STEPS as f64)?;
        // Whole turns change no class, so sizes are looked up as small ones.
        let skipped = turn.as_ref().zip(cycle).map_or(Int::ZERO, |((start, length), cycle)| {
            (start - Int::from(cycle.start)) / length * length
        });
        let (Ok(first), Ok(end)) = (u64::try_from(low - &skipped), u64::try_from(last - &skipped))
        else {
            return Err(Error::too_large("the heaps are too large to count one by one"));
        };
        let slope: Int = self.summand.clone().into_sum().1.into_iter().map(|it| it.0).sum();
        let mut given = RowTerm::new(&self.given, "the given condition");
        let (mut summand, mut meter) = (RowTerm::new(&self.summand, "the sum"), Meter::new(budget));
        for small in first..=end {
            meter.spend(SIZE_STEPS)?;
            if given.at(&[small], &mut meter)?.is_zero() {
                continue;
            }
            let (mut count, mut sum) = (Int::ONE, summand.at(&[small], &mut meter)?);
            if let Some((_, length)) = turn.as_ref().filter(|it| &skipped + small >= it.0) {
                count += (high - &skipped - small) / length;
                let gain = &skipped * &count + &count * (&count - 1u8) / 2u8 * length;
                sum = sum * &count + gain * &slope;
            }
            tally.add((classes.of)(small), count, sum, budget)?;
        }
        Ok(tally)
    }
}

impl Tally {
    fn add(&mut self, class: u64, count: Int, sum: Int, budget: &Budget) -> Result<()> {
        if class >= self.counts.len() as u64 {
            let length = (class + 1).next_power_of_two();
            budget.hold(JOB, length.saturating_mul(4 * size_of::<Int>() as u64))?;
            self.counts.resize(length.to_usize(), Int::ZERO);
            self.sums.resize(length.to_usize(), Int::ZERO);
        }
        self.counts[class.to_usize()] += count;
        self.sums[class.to_usize()] += sum;
        Ok(())
    }
}
