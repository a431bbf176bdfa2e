//! Conditions of the form "this xor is 0": games that are Nim in disguise.

use rustc_hash::FxHashMap;

use super::disguises::Disguise;
use super::quantity::Operator::*;
use super::quantity::Quantity;
use super::vocabulary::Vocabulary;
use bouton_rules::narrow::{Narrow, whole_size};

/// Up to so many heaps, each may have a disguise of its own.
const MAX_MIXED: usize = 6;
/// The most combinations of disguises for half of the heaps.
const MAX_HALF: f64 = 40_000.0;
/// The most mixed xors that are offered.
const MIXED_OFFERS: usize = 24;

impl Vocabulary<'_> {
    /// The gaps between neighbours, as lists to take the xor of: all, or every other one.
    fn gaps(&self) -> Vec<Vec<Quantity>> {
        let mut lists = Vec::new();
        let reversed = self.heaps.iter().rev().cloned().collect();
        let [min, max, sum] = [Min, Max, Plus].map(|operator| self.of_all(operator));
        let middle = Quantity::fold(Minus, [&sum, &min, &max]);
        let rows = match (self.by_name, self.heaps.len()) {
            (true, 2..) => vec![self.heaps.clone(), reversed],
            (false, 3) => vec![vec![min, middle, max]],
            _ => vec![],
        };
        for (row, between) in rows.iter().flat_map(|row| [(row, 0), (row, -1)]) {
            let gaps = row.windows(2).map(|pair| pair[1].with(Minus, &pair[0]).by(Plus, between));
            for first in [0, -1].into_iter().take(1 + usize::from(between < 0)) {
                let all: Vec<_> =
                    [row[0].by(Plus, first)].into_iter().chain(gaps.clone()).collect();
                let alternate = |skip| all.iter().skip(skip).step_by(2).cloned().collect();
                lists.extend([alternate(0), alternate(1), all[1..].to_vec(), all]);
            }
        }
        lists
    }

    /// Some of the heaps, by their indexes: any few, or evenly spaced ones.
    fn subsets(&self) -> Vec<Vec<usize>> {
        let count = self.heaps.len();
        let members = |mask: usize| (0..count).filter(|heap| mask >> heap & 1 == 1).collect();
        let spaced = |step| (0..=step).map(move |first| (first..count).step_by(step).collect());
        let subsets: Vec<Vec<usize>> = match count {
            _ if !self.by_name => vec![],
            ..=5 => (0..1 << count).map(members).collect(),
            _ => (1..=3).flat_map(spaced).chain([(0..count - 1).collect()]).collect(),
        };
        subsets.into_iter().filter(|subset| (2..count).contains(&subset.len())).collect()
    }

    pub fn offer_sums_of_games(&mut self) {
        let (disguises, gaps, subsets) = (self.disguises(), self.gaps(), self.subsets());
        let (mut mixed, amounts) = (Mixed::new(self), self.amounts.clone());
        for disguise in &disguises {
            let heaps: Vec<Quantity> =
                self.heaps.iter().map(|it| disguise.put_on(it, &amounts)).collect();
            let (all, extra): (Vec<&Quantity>, u32) = (heaps.iter().collect(), disguise.cost);
            let xor = self.xor_of_all(&heaps, |heap| disguise.put_on(heap, &amounts));
            self.offer_xor(&all, &xor);
            if (3..=4).contains(&all.len()) {
                self.conditions.all_equal(&all, 5 + extra);
            }
            mixed.note(&heaps);
            if !disguise.is_simple() || disguise.needs_naturals() {
                continue;
            }
            for subset in &subsets {
                let items: Vec<&Quantity> = subset.iter().map(|&heap| &heaps[heap]).collect();
                let xor = Quantity::fold(Xor, items.iter().copied());
                self.offer_xor(&items, &xor.costing(items.len().to_u32() + 1 + extra));
            }
            for list in &gaps {
                let items: Vec<Quantity> =
                    list.iter().map(|gap| disguise.put_on(gap, &amounts)).collect();
                let length =
                    list.iter().map(|gap| gap.cost).max().unwrap_or(0) + list.len().to_u32();
                let xor = Quantity::fold(Xor, &items).costing(length + extra);
                self.offer_xor(&items.iter().collect::<Vec<_>>(), &xor);
            }
        }
        self.offer_cycle();
        for choice in mixed.matches(&disguises) {
            let chosen = self.heaps.iter().zip(choice);
            let items: Vec<Quantity> = chosen
                .filter_map(|(heap, pick)| Some(disguises[pick?].put_on(heap, &amounts)))
                .collect();
            self.offer_xor(&items.iter().collect::<Vec<_>>(), &Quantity::fold(Xor, &items));
        }
    }

    /// The xor of the heaps' own Grundy values, spelt out remainder by remainder.
    fn offer_cycle(&mut self) {
        let is_useful = self.heaps.len() > 1 || self.conditions.wants_values();
        let Some(cycle) = self.extras.cycle.filter(|_| is_useful) else { return };
        let items: Vec<Quantity> = self.heaps.iter().map(|heap| heap.looked_up(cycle)).collect();
        let xor = self.xor_of_all(&items, |heap| heap.looked_up(cycle));
        self.conditions.is(&xor, 0);
        self.conditions.value(&xor);
    }

    /// `items` are the operands, where they are spelt out.
    pub fn offer_xor(&mut self, items: &[&Quantity], xor: &Quantity) {
        self.conditions.passes += 4 * items.len() as u64;
        self.conditions.value(xor);
        self.conditions.is(xor, 1);
        match items {
            [left, right] => self.conditions.equal(left, right, xor.cost + 1),
            _ => self.conditions.is(xor, 0),
        }
    }
}

/// Finds xors in which each heap has its own disguise, by meeting in the middle.
struct Mixed {
    /// Large lost examples without an empty heap, which are the least likely to be exceptions.
    witnesses: Vec<usize>,
    /// For each heap and disguise, the low byte of its value in each witness.
    signatures: Vec<Vec<u128>>,
}

/// For each heap, the index of its disguise, unless it is left out.
type Choice = Vec<Option<usize>>;

impl Mixed {
    fn new(vocabulary: &Vocabulary) -> Self {
        let Vocabulary { examples, heaps, by_name, .. } = vocabulary;
        let mut witnesses: Vec<usize> =
            (0..examples.len()).filter(|&i| examples[i].result == 0).collect();
        let sizes = |i: usize| heaps.iter().map(move |heap| heap.values[i]);
        witnesses.sort_by_key(|&i| (sizes(i).any(|size| size == 0), -sizes(i).sum::<i64>()));
        let applies = *by_name && (2..=MAX_MIXED).contains(&heaps.len());
        let signatures = vec![vec![]; if applies { heaps.len() } else { 0 }];
        Self { witnesses: witnesses.into_iter().step_by(8).take(16).collect(), signatures }
    }

    fn note(&mut self, heaps: &[Quantity]) {
        for (signatures, heap) in self.signatures.iter_mut().zip(heaps) {
            let bytes = self.witnesses.iter().map(|&example| heap.values[example].to_le_bytes()[0]);
            signatures.push(bytes.fold(0, |signature, byte| signature << 8 | u128::from(byte)));
        }
    }

    fn matches(&self, disguises: &[Disguise]) -> Vec<Choice> {
        if self.signatures.is_empty() {
            return vec![];
        }
        let (front, back) = self.signatures.split_at(self.signatures.len() / 2);
        let width = whole_size(MAX_HALF.powf(1.0 / back.len() as f64));
        let [front, back] = [front, back].map(|half| combinations(half, width, disguises));
        let mut found: Vec<(u32, Choice)> = (front.iter())
            .filter_map(|(signature, (cost, choice))| {
                let (more, rest) = back.get(signature)?;
                Some((cost + more, [&choice[..], rest].concat()))
            })
            .filter(|&(cost, _)| cost > 0)
            .collect();
        found.sort();
        found.into_iter().take(MIXED_OFFERS).map(|(_, choice)| choice).collect()
    }
}

/// The shortest choice for each xor of signatures, from the first `width` disguises.
fn combinations(
    heaps: &[Vec<u128>],
    width: usize,
    disguises: &[Disguise],
) -> FxHashMap<u128, (u32, Choice)> {
    let mut best = FxHashMap::from_iter([(0, (0, vec![]))]);
    for signatures in heaps {
        let picks = (0..signatures.len().min(width)).map(Some).chain([None]);
        for (signature, (length, choice)) in std::mem::take(&mut best) {
            for pick in picks.clone() {
                let (own, extra) = pick.map_or((0, 0), |i| (signatures[i], 2 + disguises[i].cost));
                let known = best.entry(signature ^ own).or_insert((u32::MAX, vec![]));
                if length + extra < known.0 {
                    *known = (length + extra, [&choice[..], &[pick]].concat());
                }
            }
        }
    }
    best
}
