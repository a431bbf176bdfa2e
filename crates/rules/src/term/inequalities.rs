//! Refutes systems of linear inequalities over the integers, by Fourier–Motzkin elimination.

use std::collections::{BTreeMap, BTreeSet};

use crate::number::{Int, floor_div, gcd, is_negative};

/// A linear form in numbered unknowns. As an inequality, it says that the form is at least 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Linear {
    weights: BTreeMap<usize, Int>,
    constant: Int,
}

impl Linear {
    pub fn constant(constant: impl Into<Int>) -> Self {
        Self { weights: BTreeMap::new(), constant: constant.into() }
    }

    pub fn unknown(index: usize) -> Self {
        Self { weights: [(index, Int::ONE)].into(), constant: Int::ZERO }
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: &Int, other: &Linear) -> Self {
        self.constant += factor * &other.constant;
        for (unknown, weight) in &other.weights {
            *self.weights.entry(*unknown).or_default() += factor * weight;
        }
        self.weights.retain(|_, weight| !weight.is_zero());
        self
    }

    /// Divides by the common factor; rounding the constant down loses no integer solution.
    fn tightened(mut self) -> Self {
        let common = self.weights.values().fold(Int::ZERO, |common, weight| gcd(&common, weight));
        if common > Int::ONE {
            self.weights.values_mut().for_each(|weight| *weight /= &common);
            self.constant = floor_div(&self.constant, &common);
        }
        self
    }
}

/// Whether the inequalities were shown to have no solution before `fuel` ran out.
pub(super) fn contradictory(rows: &[&Linear], fuel: &mut usize) -> bool {
    let mut rows: BTreeSet<Linear> = rows.iter().map(|&row| row.clone().tightened()).collect();
    loop {
        if rows.iter().any(|row| row.weights.is_empty() && is_negative(&row.constant)) {
            return true;
        }
        let mut signs: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
        for (unknown, weight) in rows.iter().flat_map(|row| &row.weights) {
            signs.entry(*unknown).or_default()[usize::from(is_negative(weight))] += 1;
        }
        let cheapest =
            signs.iter().map(|(unknown, [above, below])| (above * below, *unknown)).min();
        let Some((pairs, unknown)) = cheapest else { return false };
        *fuel = fuel.saturating_sub(pairs + rows.len());
        if *fuel == 0 {
            return false;
        }
        if pairs == 0 {
            // An unknown that is bounded on one side only can satisfy all its rows.
            rows.retain(|row| row.weights.keys().all(|unknown| !signs[unknown].contains(&0)));
            continue;
        }
        let (with, without): (BTreeSet<_>, _) =
            rows.into_iter().partition(|row| row.weights.contains_key(&unknown));
        let (uppers, lowers): (Vec<_>, Vec<_>) =
            with.into_iter().partition(|row| is_negative(&row.weights[&unknown]));
        rows = without;
        for upper in &uppers {
            for lower in &lowers {
                let scaled = Linear::default().plus(&lower.weights[&unknown], upper);
                rows.insert(scaled.plus(&-&upper.weights[&unknown], lower).tightened());
            }
        }
    }
}
