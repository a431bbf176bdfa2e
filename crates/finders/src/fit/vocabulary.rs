//! The kinds of condition that people write about heaps. Nothing here knows a particular game.

use std::collections::BTreeSet;

use super::conditions::Conditions;
use super::disguises::{Disguise, amounts};
use super::examples::Example;
use super::quantity::Operator::*;
use super::quantity::Quantity;
use super::rotations::Symmetry;
use super::space::Space;
use bouton_rules::narrow::Narrow;
use bouton_rules::rules::syntax::Expr;

/// The most moduli beyond the small ones, and the most thresholds, that come from the rules.
const FROM_RULES: usize = 12;

/// Which kinds of condition are offered besides the usual ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras<'a> {
    /// The Grundy values of a single heap, if they seem to repeat from the start.
    pub cycle: Option<&'a [u64]>,
    pub symmetry: Symmetry,
    /// Names for interchangeable heaps by their order of size.
    pub sorted: bool,
    /// Products and functions that no automaton can follow.
    pub functions: bool,
}

pub(super) struct Vocabulary<'a> {
    /// The first of those that the examples come from.
    space: &'a Space,
    pub examples: &'a [Example],
    /// The heaps of each example.
    pub rows: Vec<&'a [u64]>,
    /// The heaps that are not the same in all examples; none if their number varies.
    pub heaps: Vec<Quantity>,
    /// Whether those are all the heaps, so that `heaps` in a formula means just them.
    pub all_vary: bool,
    /// The states, token counts and parameters that are not the same in all examples.
    pub others: Vec<Quantity>,
    /// Sums of the parameters, to divide by.
    pub amounts: Vec<Quantity>,
    pub symmetric: bool,
    /// Whether conditions on single heaps are of any use.
    pub by_name: bool,
    constants: Vec<i64>,
    moduli: Vec<i64>,
    pub extras: Extras<'a>,
    pub conditions: &'a mut Conditions,
}

impl<'a> Vocabulary<'a> {
    /// There are two different examples at least.
    pub fn new(
        spaces: &'a [Space],
        examples: &'a [Example],
        extras: Extras<'a>,
        conditions: &'a mut Conditions,
    ) -> Self {
        let space = &spaces[0];
        let column = |expr: &Expr, number: &dyn Fn(&Example, &Space) -> u64| {
            let values = examples.iter().map(|it| number(it, &spaces[it.space]) as i64).collect();
            Some(Quantity::new(expr.clone(), 1, values)).filter(Quantity::varies)
        };
        let (heap_names, other_names) = space.names.split_at(space.heaps);
        let heaps = heap_names.iter().enumerate().filter(|_| !space.any_count);
        let mut heaps: Vec<_> =
            heaps.flat_map(|(i, name)| column(name, &|it, _| it.point[i])).collect();
        let all_vary = space.any_count || heaps.len() == space.heaps;
        let others = (0..).zip(other_names);
        let mut others: Vec<_> =
            others.flat_map(|(i, name)| column(name, &|it, of| it.point[of.heaps + i])).collect();
        let params = space.params.iter().enumerate();
        let params: Vec<_> = params
            .flat_map(|(i, (name, _))| column(&Expr::name(name), &|_, of| of.params[i].1))
            .collect();
        others.extend(params.iter().cloned());
        if heaps.is_empty() && !space.any_count {
            std::mem::swap(&mut heaps, &mut others);
        }
        let symmetric = spaces.iter().all(|space| space.symmetric);
        // The values of parameters are constants too, but not in every space.
        let mut constants = space.constants.clone();
        constants.retain(|constant| spaces.iter().all(|it| it.constants.contains(constant)));
        Self {
            space,
            examples,
            rows: examples.iter().map(|it| &it.point[..spaces[it.space].heaps]).collect(),
            by_name: !symmetric || heaps.len() <= 2,
            heaps,
            all_vary,
            others,
            amounts: amounts(&params),
            symmetric,
            moduli: moduli(&constants),
            constants,
            extras,
            conditions,
        }
    }

    /// Of equally short conditions, the first is kept; so the plainest come first.
    pub fn offer_all(&mut self) {
        for number in 0..=4 {
            let values = vec![number; self.examples.len()];
            self.conditions.exact_value(&Quantity::new(Expr::number(number), 1, values));
        }
        if self.space.any_count {
            self.offer_for_any_count();
        } else {
            self.offer_for_one_count();
        }
        if self.all_vary && (self.space.any_count || self.heaps.len() > 2) {
            self.offer_pairs();
            if !self.symmetric {
                self.firsts().iter().for_each(|first| self.offer_values(first));
                self.offer_places();
            }
        }
        if self.extras.sorted {
            self.heaps = self.sorted_heaps();
            self.by_name = true;
            self.offer_for_one_count();
        }
    }

    fn offer_for_any_count(&mut self) {
        let whole = self.whole_quantities();
        self.offer_each_heap();
        self.offer_quantities(&[&whole[..], &self.others].concat(), &self.counts());
        self.offer_linear(&whole[1..4]);
        self.offer_spaced();
        self.offer_majorities();
        self.offer_sizes(&whole[0], &whole[1]);
    }

    /// `plain` quantities are also compared with each other.
    pub fn offer_quantities(&mut self, plain: &[Quantity], counts: &[Quantity]) {
        plain.iter().chain(counts).for_each(|quantity| self.offer_values(quantity));
        for (index, left) in plain.iter().enumerate() {
            plain[index + 1..].iter().for_each(|right| self.conditions.compare(left, right));
        }
    }

    pub fn loop_name(&self, usual: &str) -> String {
        self.space.game.setup.rules.unused_name(usual)
    }

    pub fn disguises(&self) -> Vec<Disguise> {
        Disguise::all(&self.constants, &self.moduli, &self.amounts, self.extras.functions)
    }

    /// Small values, thresholds from the rules, and remainders.
    pub fn offer_values(&mut self, quantity: &Quantity) {
        let large = self.constants.iter().rev().take_while(|&&n| n > 3).take(FROM_RULES / 3);
        for number in (0..=3).chain(large.flat_map(|&n| n - 1..=n + 1)) {
            self.conditions.is(quantity, number);
            self.conditions.at_most(quantity, number);
        }
        self.conditions.add_key(quantity);
        self.conditions.value(quantity);
        self.offer_remainders(quantity);
    }

    fn offer_remainders(&mut self, quantity: &Quantity) {
        for &modulus in &self.moduli {
            let remainder = quantity.by(Remainder, modulus);
            (0..if modulus <= 4 { modulus } else { 1 })
                .for_each(|n| self.conditions.is(&remainder, n));
            self.conditions.exact_value(&remainder);
            if modulus > 2 && quantity.goes_round(modulus) {
                self.conditions.add_key(&remainder);
            }
        }
    }

    /// Equations, inequalities and congruences with small coefficients.
    pub fn offer_linear(&mut self, basis: &[Quantity]) {
        let largest: i64 = match basis.len() {
            2 => 5,
            3 => 3,
            4 => 2,
            5 | 6 => 1,
            _ => return,
        };
        let (choices, size) = (2 * largest + 1, basis.len().to_u32());
        for code in 0..choices.pow(size) {
            let factors: Vec<i64> =
                (0..size).map(|i| code / choices.pow(i) % choices - largest).collect();
            let used: Vec<i64> = factors.iter().copied().filter(|&factor| factor != 0).collect();
            let reducible = (2..=largest).any(|d| used.iter().all(|factor| factor % d == 0));
            if used.len() < 2 || used[0] < 0 || reducible {
                continue;
            }
            let side = |sign: i64| -> Vec<Quantity> {
                let terms = basis.iter().zip(&factors).filter(|(_, factor)| *factor * sign > 0);
                terms.map(|(item, factor)| item.by(Times, factor * sign)).collect()
            };
            let (left, right) = (Quantity::fold(Plus, &side(1)), side(-1));
            if !right.is_empty() {
                let right = Quantity::fold(Plus, &right);
                let offsets =
                    if left.cost + right.cost <= 8 { &[0, 1, -1, 2, -2][..] } else { &[0] };
                offsets.iter().for_each(|&n| self.conditions.compare(&left, &right.by(Plus, n)));
            }
            let whole = Quantity::fold(Minus, [&left].into_iter().chain(&right));
            if size <= 4 && whole.cost <= if size == 4 { 7 } else { 9 } {
                self.offer_remainders(&whole);
            }
        }
    }
}

/// The small moduli, and those that the constants of the rules suggest.
fn moduli(constants: &[i64]) -> Vec<i64> {
    const SMALL: i64 = 12;
    let constants = || constants.iter().rev().filter(|&&n| n < 1 << 12).take(4);
    let sums = constants().flat_map(|a| constants().chain(&[0, 1, 2]).map(move |b| a + b));
    let suggested: BTreeSet<i64> = sums.filter(|&modulus| modulus > SMALL).collect();
    (2..=SMALL).chain(suggested.into_iter().take(FROM_RULES)).collect()
}
