//! Sets of a monoid's elements.

use bouton_rules::narrow::Narrow;

/// The elements of a monoid are numbered from its identity, 0.
pub type Element = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements(Box<[u64]>);

impl Elements {
    /// Those of the first `order` elements that pass the test.
    pub fn filter(order: usize, test: impl Fn(Element) -> bool) -> Self {
        let word = |first: usize| {
            let bits = (first..order.min(first + 64)).rev();
            bits.fold(0, |word, element| word << 1 | u64::from(test(element.to_u32())))
        };
        Self((0..order).step_by(64).map(word).collect())
    }

    pub fn contains(&self, element: Element) -> bool {
        self.0[element as usize / 64] >> (element % 64) & 1 == 1
    }

    /// The elements that land in this set, where `products` has what each one becomes.
    pub fn before(&self, products: &[Element]) -> Self {
        let word = |products: &[Element]| {
            products.iter().rev().fold(0, |word, &it| word << 1 | u64::from(self.contains(it)))
        };
        Self(products.chunks(64).map(word).collect())
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
        self
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(word, allowed)| word & !allowed == 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(one, other)| one & other != 0)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}
