//! Compiles loops, and the lists that they run over.

use super::code::{Compiler, Node, gcd};
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::approximate;
use bouton_rules::term::{Aggregate, Factoring, List, Lookup, Loop, Pick, Term, Var};

/// For each item of a list of factors or divisors, once its length is asked for.
const ITEM_STEPS: u64 = 10;
/// No number of compiled code has more divisors.
const MAX_DIVISORS: f64 = 2e5;

impl Compiler<'_> {
    pub(super) fn repeat(&mut self, it: &Loop) -> Option<(Node, f64)> {
        // The rules as written find an item by its index, without going through the list.
        let is_given =
            |term: &Term| matches!(term, Term::Lookup(it) if matches!(it.list, List::Given(_)));
        if it.filter.contains(&is_given) || it.body.contains(&is_given) {
            return None;
        }
        let ((from, low), (to, high)) = (self.node(&it.from)?, self.node(&it.to)?);
        let slot = self.space.slot(Var::Local(it.counter));
        let step = i64::from(i32::try_from(&it.step).ok()?);
        let outer = (self.sizes[slot], self.turns);
        let turns = if matches!(it.to, Term::Lookup(_)) && !is_given(&it.to) { 1.0 } else { high };
        (self.sizes[slot], self.turns) = (low.max(high), self.turns * (low + turns + 1.0));
        let (filter, (body, size)) = (self.node(&it.filter)?.0, self.node(&it.body)?);
        (self.sizes[slot], self.turns) = outer;
        let (start, apply): (i64, fn(i64, i64) -> i64) = match it.aggregate {
            Aggregate::Sum => (0, |a, b| a + b),
            Aggregate::Count => (0, |a, b| a + i64::from(b != 0)),
            Aggregate::All => (1, |a, b| a & i64::from(b != 0)),
            Aggregate::Any => (0, |a, b| a | i64::from(b != 0)),
            Aggregate::Xor => (0, |a, b| a ^ b),
            Aggregate::Gcd => (0, gcd),
            Aggregate::Min => (i64::MIN, |a, b| if a == i64::MIN { b } else { a.min(b) }),
            Aggregate::Max => (i64::MIN, i64::max),
            Aggregate::First => (i64::MIN, |a, b| if a == i64::MIN { b } else { a }),
            Aggregate::Distinct => return None,
        };
        let run = move |r: &mut [i64]| {
            let (mut counter, end, mut result) = (from.value(r), to.value(r), start);
            // A term that was put inside another may reuse the number of an outer counter.
            let outer = r[slot];
            while (end - counter).signum() == step.signum() {
                r[slot] = counter;
                if filter.value(r) != 0 {
                    result = apply(result, body.value(r));
                }
                counter += step;
            }
            r[slot] = outer;
            if result == i64::MIN { 0 } else { result }
        };
        let items = if it.aggregate.needs_an_item() { 1.0 } else { low + high + 2.0 };
        Some((Node::of(run), items * size.max(1.0)))
    }

    pub(super) fn look_up(&mut self, it: &Lookup) -> Option<(Node, f64)> {
        let index = self.node(it.index().unwrap_or(&Term::FALSE))?.0;
        let (&factoring, number) = match &it.list {
            List::Factored(factoring, number) => (factoring, number),
            List::Given(table) => {
                let items = table.items().iter().map(|item| i64::try_from(item).ok());
                let items: Vec<i64> = items.collect::<Option<_>>()?;
                let [low, high] = table.extremes().map(|end| approximate(&end).abs());
                return Some((Node::of(move |r| item(&items, index.value(r))), low.max(high)));
            }
        };
        let ((number, size), owed) = (self.node(number)?, self.space.owed_slot());
        let is_length = it.pick == Pick::Length;
        self.cost += 15.0 * self.turns;
        let find = move |r: &mut [i64]| {
            let (number, mut steps) = (number.value(r).max(0).cast_unsigned(), 0);
            let found = if is_length {
                let length = factoring.count(number, &mut steps) as u64;
                steps += ITEM_STEPS * length;
                length
            } else {
                item(&factoring.of(number, &mut steps), index.value(r))
            };
            r[owed] = r[owed].saturating_add_unsigned(steps);
            found.cast_signed()
        };
        let most = if factoring == Factoring::Factors { 64.0 } else { MAX_DIVISORS };
        Some((Node::of(find), if is_length { size.min(most) } else { size }))
    }
}

/// As in Python, but 0 for an index out of range.
fn item<T: Copy + Default>(items: &[T], index: i64) -> T {
    let index = if index < 0 { index + items.len() as i64 } else { index };
    items.get(saturated_size(index)).filter(|_| index >= 0).copied().unwrap_or_default()
}
