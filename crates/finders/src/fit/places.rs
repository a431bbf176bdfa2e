//! Conditions about which places of a row hold stones, and which sizes occur among the heaps.

use super::list::Stride;
use super::quantity::Operator::*;
use super::quantity::Quantity;
use super::vocabulary::Vocabulary;
use bouton_rules::rules::syntax::Comparison::Equal;
use bouton_rules::rules::syntax::{Expr, ExprKind, Items, Source};

impl Vocabulary<'_> {
    /// Each stone is a Nim heap as large as its place, so the stones of one place cancel in pairs.
    pub fn offer_places(&mut self) {
        let (list, heap) = self.each_index(Stride::Up(0, 1));
        let index = list.item(list.name(0), 1, |_, [i, _]| i as i64);
        let from_end = list.spread(&self.heap_count()).with(Minus, &index);
        let is_odd = heap.by(Remainder, 2).test_by(Equal, 1);
        for place in [index.by(Plus, 1), index, from_end.by(Plus, -1), from_end] {
            self.offer_xor(&[], &list.xor_where(&place, &is_odd));
        }
    }

    /// `xor` and `max` are those of all heaps.
    pub fn offer_sizes(&mut self, xor: &Quantity, max: &Quantity) {
        let pairs = self.rows.iter().zip(&xor.values);
        let occurs: Vec<bool> = pairs.map(|(row, &xor)| row.contains(&(xor as u64))).collect();
        for negated in [false, true] {
            let values = occurs.iter().map(|&occurs| i64::from(occurs != negated)).collect();
            let test = xor.expr.clone().among_heaps(negated);
            self.conditions.holds(&Quantity::new(test, xor.cost + 3, values));
        }
        for end in [max.by(Plus, 1), max.clone()] {
            self.offer_values(&self.least_missing(&end));
        }
    }

    /// The least positive number that is no heap's size, or `end` if that is less.
    fn least_missing(&self, end: &Quantity) -> Quantity {
        let name = self.loop_name("n");
        let (size, sizes) = (Expr::name(&name), vec![Expr::number(1), end.expr.clone()]);
        let is_missing = Some(size.clone().among_heaps(true));
        let items = Items::each(size, &[name], Source::Range(sizes), is_missing).into();
        let expr = Expr::new(ExprKind::Next { items, default: Some(end.expr.clone().into()) });
        let least = |(row, &end): (&&[u64], &i64)| {
            (1..end).find(|&size| !row.contains(&(size as u64))).unwrap_or(end)
        };
        Quantity::new(expr, end.cost + 7, self.rows.iter().zip(&end.values).map(least).collect())
    }
}
