//! A guess at the quotient, as what each heap does to each element.
//!
//! Positions are lists of heaps, the largest first, and are ordered as such lists. Every move leads
//! to an earlier one.

use rustc_hash::FxHashMap;

use bouton_kernel::period::Cycle;
use bouton_kernel::quotient::{Element, Elements, Monoid};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;

/// For each heap, the heaps that each of its moves leaves.
pub(super) type Options = [Vec<Vec<usize>>];

/// Its elements are numbered in the order of their earliest positions.
#[derive(Clone)]
pub(super) struct Candidate {
    /// Each has the product of every element with some heaps' element.
    actions: Vec<Vec<Element>>,
    /// For each heap, its index in `actions`.
    kinds: Vec<usize>,
    /// For each element but the identity: its earliest position is this heap and that of this element.
    origins: Vec<(usize, Element)>,
    pub lost: Elements,
}

impl Candidate {
    /// The quotient of no heaps at all, where the player to move has won.
    pub fn trivial() -> Self {
        Self {
            actions: vec![],
            kinds: vec![],
            origins: vec![],
            lost: Elements::filter(1, |_| false),
        }
    }

    pub fn order(&self) -> usize {
        self.origins.len() + 1
    }

    pub fn heaps(&self) -> usize {
        self.kinds.len()
    }

    pub fn action(&self, heap: usize) -> &[Element] {
        &self.actions[self.kinds[heap]]
    }

    pub fn times(&self, element: Element, heaps: &[usize]) -> Element {
        heaps.iter().fold(element, |element, &heap| self.action(heap)[element as usize])
    }

    pub fn earliest(&self, mut element: Element) -> Vec<usize> {
        let mut heaps = Vec::new();
        while let Some(index) = (element as usize).checked_sub(1) {
            heaps.push(self.origins[index].0);
            element = self.origins[index].1;
        }
        heaps
    }

    /// For each element, those whose product with it is in `set`.
    pub fn divided(&self, set: &Elements) -> Vec<Elements> {
        let mut all = vec![set.clone()];
        for &(heap, rest) in &self.origins {
            all.push(all[rest as usize].before(self.action(heap)));
        }
        all
    }

    /// The elements beside which one of these moves wins.
    pub fn wins(&self, options: &[Vec<usize>], lost_beside: &[Elements]) -> Elements {
        let beside = options.iter().map(|parts| &lost_beside[self.times(0, parts) as usize]);
        beside.fold(Elements::filter(self.order(), |_| false), Elements::with)
    }

    /// Gives the next heap this element.
    pub fn push(&mut self, element: Element) {
        let known = self.actions.iter().position(|action| action[0] == element);
        self.kinds.push(known.unwrap_or(self.actions.len()));
        if known.is_none() {
            let heaps = self.earliest(element);
            let products = (0..self.order().to_u32()).map(|other| self.times(other, &heaps));
            self.actions.push(products.collect());
        }
    }

    /// With its whole multiplication table.
    pub fn monoid(&self, period: Option<Cycle>, budget: &Budget) -> Result<Monoid> {
        budget.hold("the quotient", 4 * (self.order() * self.order()) as u64)?;
        let mut products = vec![Vec::from_iter(0..self.order().to_u32())];
        for &(heap, rest) in &self.origins {
            let action = self.action(heap);
            products.push(products[rest as usize].iter().map(|&it| action[it as usize]).collect());
        }
        Ok(Monoid { products, lost: self.lost.clone(), heaps: self.elements(), period })
    }

    pub fn elements(&self) -> Vec<Element> {
        self.kinds.iter().map(|&kind| self.actions[kind][0]).collect()
    }

    /// A larger monoid, which also counts the copies of one heap: exactly up to `exact`, and from
    /// there on modulo `period`. Its outcomes are not set yet.
    pub fn counting(&self, counted: usize, exact: u32, period: u32) -> Self {
        let own = self.actions.len();
        let mut kinds = self.kinds.clone();
        kinds[counted] = own;
        let step = |(element, count): (Element, u32), kind: usize| match kind == own {
            true if count + 1 == exact + period => (self.action(counted)[element as usize], exact),
            true => (self.action(counted)[element as usize], count + 1),
            false => (self.actions[kind][element as usize], count),
        };
        Self::generated((0, 0), &kinds, step).0
    }

    /// Gives each element the outcome of its earliest position, as that follows from earlier ones.
    pub fn settle(&mut self, options: &Options, budget: &Budget) -> Result<()> {
        let mut lost = vec![false];
        for element in 1..self.order().to_u32() {
            let heaps = self.earliest(element);
            let (mut moves, mut wins) = (0, false);
            for index in (0..heaps.len()).filter(|&it| it == 0 || heaps[it] != heaps[it - 1]) {
                let rest = self.times(self.times(0, &heaps[..index]), &heaps[index + 1..]);
                let options = &options[heaps[index]];
                wins = wins || options.iter().any(|parts| lost[self.times(rest, parts) as usize]);
                moves += options.len() as u64;
            }
            budget.spend(100 + 10 * (moves + self.actions.len() as u64))?;
            lost.push(moves > 0 && !wins);
        }
        self.lost = Elements::filter(lost.len(), |element| lost[element as usize]);
        Ok(())
    }

    /// The same outcomes, with the elements merged that no position tells apart.
    pub fn reduced(&self, budget: &Budget) -> Result<Self> {
        let elements = 0..self.order().to_u32();
        let mut classes: Vec<u32> = elements.map(|it| self.lost.contains(it).into()).collect();
        let (mut count, mut numbers) = (0, FxHashMap::default());
        loop {
            for action in &self.actions {
                budget.spend(15 * action.len() as u64)?;
                numbers.clear();
                let split = classes.iter().zip(action).map(|(&class, &product)| {
                    let fresh = numbers.len().to_u32();
                    *numbers.entry((class, classes[product as usize])).or_insert(fresh)
                });
                classes = split.collect();
            }
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut first = FxHashMap::default();
        let leader: Vec<Element> = (0..)
            .zip(classes)
            .map(|(element, class)| *first.entry(class).or_insert(element))
            .collect();
        let step =
            |element: Element, kind: usize| leader[self.actions[kind][element as usize] as usize];
        let kind_of = |kind: &usize| (0..=*kind).find(|&other| step(0, other) == step(0, *kind));
        let kinds: Vec<usize> = self.kinds.iter().flat_map(kind_of).collect();
        let (reduced, leaders) = Self::generated(0, &kinds, step);
        let lost = Elements::filter(leaders.len(), |it| self.lost.contains(leaders[it as usize]));
        Ok(Self { lost, ..reduced })
    }

    /// All that heaps of these kinds make of `identity`, and what each element stands for.
    fn generated<T: Copy + Eq + std::hash::Hash>(
        identity: T,
        kinds: &[usize],
        step: impl Fn(T, usize) -> T,
    ) -> (Self, Vec<T>) {
        let (mut found, mut origins, mut used) = (vec![identity], Vec::new(), Vec::new());
        let mut numbers = FxHashMap::from_iter([(identity, 0)]);
        let mut renumbered = Vec::new();
        for (heap, &kind) in kinds.iter().enumerate() {
            renumbered.push(used.iter().position(|&it| it == kind).unwrap_or(used.len()));
            if used.contains(&kind) {
                continue;
            }
            used.push(kind);
            let mut next = 0;
            while let Some(&rest) = found.get(next) {
                numbers.entry(step(rest, kind)).or_insert_with_key(|&product| {
                    found.push(product);
                    origins.push((heap, next.to_u32()));
                    origins.len().to_u32()
                });
                next += 1;
            }
        }
        let action = |&kind: &usize| found.iter().map(|&it| numbers[&step(it, kind)]).collect();
        let (actions, lost) =
            (used.iter().map(action).collect(), Elements::filter(found.len(), |_| false));
        (Self { actions, kinds: renumbered, origins, lost }, found)
    }
}
