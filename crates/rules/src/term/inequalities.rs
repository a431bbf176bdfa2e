//! Refutes systems of linear inequalities over the integers, by Fourier–Motzkin elimination.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::number::{Int, floor_div, gcd, is_negative};

/// A linear form in numbered unknowns. As an inequality, it says that the form is at least 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Linear {
    /// By ascending unknown. None is 0.
    weights: Vec<(usize, Int)>,
    constant: Int,
}

impl Linear {
    pub fn constant(constant: impl Into<Int>) -> Self {
        Self { weights: vec![], constant: constant.into() }
    }

    pub fn unknown(index: usize) -> Self {
        Self { weights: vec![(index, Int::ONE)], constant: Int::ZERO }
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: &Int, other: &Linear) -> Self {
        self.constant += factor * &other.constant;
        for (unknown, weight) in &other.weights {
            match self.weights.binary_search_by_key(unknown, |it| it.0) {
                Ok(at) => self.weights[at].1 += factor * weight,
                Err(at) => self.weights.insert(at, (*unknown, factor * weight)),
            }
        }
        self.weights.retain(|(_, weight)| !weight.is_zero());
        self
    }

    fn weight(&self, unknown: usize) -> Option<&Int> {
        self.weights.iter().find(|it| it.0 == unknown).map(|it| &it.1)
    }
}

/// Divides by the common factor; rounding the constant down loses no integer solution.
fn tightened(mut row: Cow<Linear>) -> Cow<Linear> {
    if row.weights.iter().any(|(_, weight)| weight.is_one() || *weight == Int::NEG_ONE) {
        return row;
    }
    let common = row.weights.iter().fold(Int::ZERO, |common, (_, weight)| gcd(&common, weight));
    if common > Int::ONE {
        let Linear { weights, constant } = row.to_mut();
        weights.iter_mut().for_each(|(_, weight)| *weight /= &common);
        *constant = floor_div(constant, &common);
    }
    row
}

/// Whether the inequalities were shown to have no solution before `fuel` ran out.
pub(super) fn contradictory(rows: &[&Linear], fuel: &mut usize) -> bool {
    let mut rows = Vec::from_iter(rows.iter().map(|&row| tightened(Cow::Borrowed(row))));
    let mut signs: FxHashMap<usize, [usize; 2]> = FxHashMap::default();
    loop {
        if rows.iter().any(|row| row.weights.is_empty() && is_negative(&row.constant)) {
            return true;
        }
        rows.sort();
        rows.dedup();
        signs.clear();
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
            rows.retain(|row| row.weights.iter().all(|(it, _)| !signs[it].contains(&0)));
            continue;
        }
        let with = Vec::from_iter(rows.extract_if(.., |row| row.weight(unknown).is_some()));
        let weighted = with.iter().filter_map(|row| Some((row.weight(unknown)?, row)));
        let (uppers, lowers): (Vec<_>, Vec<_>) = weighted.partition(|it| is_negative(it.0));
        for &(down, upper) in &uppers {
            for &(up, lower) in &lowers {
                let sum = Linear::default().plus(up, upper).plus(&-down, lower);
                rows.push(tightened(Cow::Owned(sum)));
            }
        }
    }
}
