//! Rules under which the amount taken, or the heap that is left, has to divide the heap.
//!
//! A sieve lists the divisors of a block of heaps, so a heap costs about its logarithm.

use crate::bits;
use crate::sequence::values::Values;
use crate::shape::divisors::DivisorMove;
use crate::shape::heap_rules::{HeapRules, slots};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var};

/// Heaps that are sieved together: many beside the root of the largest, and few for the cache.
const BLOCK: usize = 1 << 13;
/// For one divisor: sieving it, and looking up the value that it leads to.
const DIVISOR_STEPS: u64 = 12;

#[derive(Debug)]
pub(crate) struct Divisors {
    rules: Vec<Rule>,
    /// The divisors of the heaps from `first` on.
    first: usize,
    lists: Vec<Vec<u32>>,
    reached: Vec<u64>,
}

#[derive(Debug)]
struct Rule {
    /// Whether the divisor is what the move leaves, and not what it takes.
    is_left: bool,
    /// Each says that `[1, heap, left]` has a product with it of at least 0.
    bounds: Vec<[i64; 3]>,
    others: Term,
}

impl Rule {
    fn new(DivisorMove { is_left, mut conditions }: DivisorMove) -> Self {
        let bounds = conditions.iter().filter_map(as_bound).collect();
        conditions.retain(|part| as_bound(part).is_none());
        Self { is_left, bounds, others: Term::all(conditions) }
    }

    /// What the move with this divisor leaves, if there is one.
    #[inline]
    fn leaves(&self, heap: usize, divisor: usize) -> Option<usize> {
        let left = if self.is_left { divisor } else { heap - divisor };
        (left < heap && self.allows(heap, left)).then_some(left)
    }

    fn allows(&self, heap: usize, left: usize) -> bool {
        let holds = |&[one, a, b]: &[i64; 3]| one + a * heap as i64 + b * left as i64 >= 0;
        let point = || slots(heap.into(), vec![Int::from(left)]);
        self.bounds.iter().all(holds)
            && (self.others.conjuncts().is_empty() || self.others.holds(&mut point()) == Ok(true))
    }
}

/// Factors of 16 bits cannot overflow with heaps of 32.
fn as_bound(condition: &Term) -> Option<[i64; 3]> {
    let Term::NonNegative(sum) = condition else { return None };
    let (constant, parts) = sum.clone().into_sum();
    let mut bound = [i32::try_from(constant).ok()?.into(), 0, 0];
    for (weight, part) in parts {
        let place = [Var::Now(0), Var::Next(0)].iter().position(|&var| part == var.into())?;
        bound[1 + place] = i16::try_from(weight).ok()?.into();
    }
    Some(bound)
}

impl Divisors {
    pub fn new(rules: &HeapRules) -> Option<Self> {
        let rules = DivisorMove::all_of(rules)?.into_iter().map(Rule::new).collect();
        Some(Self { rules, first: 0, lists: vec![], reached: vec![] })
    }

    /// The value of the first heap that has none.
    pub fn next(&mut self, misere: bool, values: &Values, steps: &mut u64) -> u32 {
        let heap = values.len();
        if !(self.first..self.first + self.lists.len()).contains(&heap) {
            self.sieve(heap);
        }
        let divisors = &self.lists[heap - self.first];
        // The least missing value is at most the number of moves.
        let most = divisors.len() * self.rules.len();
        self.reached.clear();
        self.reached.resize(most / 64 + 1, 0);
        let mut is_stuck = true;
        for rule in &self.rules {
            let tests = if rule.others == Term::TRUE { 0 } else { 20 * rule.others.size() as u64 };
            *steps += divisors.len() as u64 * (DIVISOR_STEPS + tests);
            for &divisor in divisors {
                if let Some(left) = rule.leaves(heap, divisor as usize) {
                    is_stuck = false;
                    bits::set(&mut self.reached, most.min(values.get(left) as usize));
                }
            }
        }
        if misere && is_stuck { 1 } else { bits::first_absent(&self.reached, 0).to_u32() }
    }

    /// Small heaps get small blocks, since few of them may be wanted.
    fn sieve(&mut self, first: usize) {
        let end = (first + BLOCK.min(first + 64)).min(Values::MAX_LEN);
        self.first = first;
        self.lists.resize_with(end - first, Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        for small in 1..=(end - 1).isqrt() {
            for large in small.max(first.div_ceil(small))..=(end - 1) / small {
                let list = &mut self.lists[small * large - first];
                list.push(small.to_u32());
                list.extend((large != small).then_some(large.to_u32()));
            }
        }
    }
}
