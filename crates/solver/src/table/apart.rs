//! A total that falls apart into the heaps, and what the sizes of each heap add to it.

use super::selection::{RowTerm, Selection};
use bouton_engines::sequence::Cycle;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, approximate, bit_length, printing_steps, product_steps};
use bouton_rules::term::{Term, Var, equivalent};
use bouton_rules::{Error, Result};

const JOB: &str = "counting by the heaps' values";
/// For one sum or product of short numbers.
const ARITHMETIC_STEPS: u64 = 15;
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
        // Long totals cost far more than their tallies, so a refusal has to name their price.
        let whole = self.heaps.iter().filter(|heap| heap.given == Term::TRUE);
        let sizes = whole.map(|heap| (&heap.range.1 - &heap.range.0).max(Int::ZERO)).max();
        self.price(sizes.unwrap_or_default(), 0, self.heaps.len() as f64, 0, budget)?;
        let (mut different, mut kinds) = (Vec::<&Heap>::new(), Vec::new());
        for heap in &self.heaps {
            let known = different.iter().position(|it| *it == heap);
            kinds.push(known.unwrap_or(different.len()));
            different.extend(known.is_none().then_some(heap));
        }
        let tallies = different.iter().map(|heap| heap.tally(classes, budget));
        Ok((tallies.collect::<Result<_>>()?, kinds))
    }

    /// Refuses unless the limits allow so many products of a running total and a tally's number,
    /// with so many totals kept at once. Gives the steps of one product.
    pub fn afford(
        &self,
        tallies: &[Tally],
        products: f64,
        kept: usize,
        budget: &Budget,
    ) -> Result<u64> {
        let sizes =
            tallies.iter().map(|it| it.counts.iter().sum::<Int>()).max().unwrap_or_default();
        let sums = tallies.iter().flat_map(|it| &it.sums).chain([&self.constant]);
        let sum_bits = sums.map(bit_length).max().unwrap_or(0);
        let (each, printing) = self.price(sizes, sum_bits, products, kept, budget)?;
        budget.spend(printing).map(|()| each)
    }

    /// The steps of one product and of printing the total, where a heap has up to so many sizes.
    fn price(
        &self,
        sizes: Int,
        sum_bits: usize,
        products: f64,
        kept: usize,
        budget: &Budget,
    ) -> Result<(u64, u64)> {
        let (bits, heaps) = (bit_length(&sizes), self.heaps.len());
        let count_bits = match usize::try_from(sizes) {
            // Few sizes make few multisets, however many heaps there are.
            Ok(sizes) if sizes < heaps && self.order != Order::Any => {
                sizes as u64 * ((heaps / sizes.max(1)).ilog2() + 3) as u64
            }
            _ => heaps as u64 * bits as u64,
        };
        let total_bits = count_bits + sum_bits as u64;
        let each = ARITHMETIC_STEPS + product_steps(total_bits / 2, bits.max(sum_bits) as u64);
        // The last total also takes its decimal digits, and room to work them out.
        let bytes = (kept as f64 + 12.0) * total_bits as f64 / 8.0;
        let printing = printing_steps(total_bits);
        budget.afford(JOB, bytes, products * each as f64 + printing as f64)?;
        Ok((each, printing))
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
        let bits = bit_length(high) as u64;
        let size_steps = SIZE_STEPS + 4 * product_steps(bits, bits);
        budget.afford(JOB, 0.0, sizes * size_steps as f64)?;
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
            meter.spend(size_steps)?;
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
        meter.settle().map(|()| tally)
    }
}

impl Tally {
    fn add(&mut self, class: u64, count: Int, sum: Int, budget: &Budget) -> Result<()> {
        if class >= self.counts.len() as u64 {
            let length = (class + 1).next_power_of_two();
            let digits = (bit_length(&count) + bit_length(&sum)) / 8;
            budget.hold(JOB, length.saturating_mul((4 * size_of::<Int>() + 2 * digits) as u64))?;
            self.counts.resize(length.to_usize(), Int::ZERO);
            self.sums.resize(length.to_usize(), Int::ZERO);
        }
        self.counts[class.to_usize()] += count;
        self.sums[class.to_usize()] += sum;
        Ok(())
    }
}
