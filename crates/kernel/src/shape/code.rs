//! Take-and-break games: what a move may leave depends only on how many stones it takes.

use bouton_rules::narrow::Narrow;

/// A set of numbers of stones, as sorted ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts(Vec<(u64, u64)>);

impl Amounts {
    /// The upper end of a range that has none.
    pub const ENDLESS: u64 = u64::MAX;

    /// The union of ranges that include both ends.
    pub fn new(ranges: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut sorted: Vec<_> = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        sorted.sort_unstable();
        let mut merged: Vec<(u64, u64)> = Vec::new();
        for (low, high) in sorted {
            match merged.last_mut() {
                Some(last) if low <= last.1.saturating_add(1) => last.1 = last.1.max(high),
                _ => merged.push((low, high)),
            }
        }
        Self(merged)
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        Self::new(sets.into_iter().flat_map(|set| set.0))
    }

    pub fn intersection(sets: impl IntoIterator<Item = Self>) -> Self {
        Self::union(sets.into_iter().map(|set| set.complement())).complement()
    }

    pub fn without(&self, other: &Self) -> Self {
        Self::union([self.complement(), other.clone()]).complement()
    }

    pub fn complement(&self) -> Self {
        let (mut gaps, mut next) = (Vec::new(), Some(0));
        for &(low, high) in &self.0 {
            gaps.extend(next.zip(low.checked_sub(1)));
            next = high.checked_add(1);
        }
        Self::new(gaps.into_iter().chain(next.map(|low| (low, Self::ENDLESS))))
    }

    pub fn at_least(least: u64) -> Self {
        Self(vec![(least, Self::ENDLESS)])
    }

    pub fn ranges(&self) -> &[(u64, u64)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_endless(&self) -> bool {
        self.0.last().is_some_and(|range| range.1 == Self::ENDLESS)
    }

    /// Above this, either every amount belongs to the set or none does.
    pub fn horizon(&self) -> u64 {
        match self.0.last() {
            None => 0,
            Some(&(low, Self::ENDLESS)) => low.saturating_sub(1),
            Some(&(_, high)) => high,
        }
    }

    pub fn contains(&self, amount: u64) -> bool {
        let index = self.0.partition_point(|range| range.1 < amount);
        self.0.get(index).is_some_and(|range| range.0 <= amount)
    }

    /// The members up to `most`, ascending.
    pub fn up_to(&self, most: usize) -> impl Iterator<Item = usize> {
        let most = most as u64;
        let ranges = self.0.iter().take_while(move |range| range.0 <= most);
        ranges.flat_map(move |&(low, high)| low.to_usize()..high.min(most).to_usize() + 1)
    }
}

/// An octal or hexadecimal code, with room for long and endless runs of digits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// The amounts that may be taken to leave nothing. Never 0.
    pub clear: Amounts,
    /// The amounts that may be taken to leave one non-empty heap. Never 0.
    pub shrink: Amounts,
    /// The amounts that may be taken to leave two non-empty heaps.
    pub two: Amounts,
    /// The amounts that may be taken to leave three non-empty heaps.
    pub three: Amounts,
    /// The parts of a split in two must differ, as in Grundy's game. Then `three` is empty.
    pub unequal: bool,
}

impl Code {
    pub fn sets(&self) -> [&Amounts; 4] {
        [&self.clear, &self.shrink, &self.two, &self.three]
    }

    pub fn splits(&self) -> bool {
        !self.two.is_empty() || !self.three.is_empty()
    }

    /// True only if each heap that has stones has a move.
    pub(crate) fn moves_every_heap(&self) -> bool {
        let shrunk_from = self.shrink.ranges().first().map(|range| range.0.saturating_add(1));
        let larger = shrunk_from.map(Amounts::at_least).unwrap_or_default();
        Amounts::at_least(1).without(&self.clear).without(&larger).is_empty()
    }

    /// Whether a move that leaves something can take only so many stones.
    pub fn is_bounded(&self) -> bool {
        !self.sets()[1..].iter().any(|set| set.is_endless())
    }

    /// All amounts above this have the same digit.
    pub fn horizon(&self) -> u64 {
        self.sets().iter().map(|set| set.horizon()).max().unwrap_or(0)
    }

    /// Visits what each move leaves of a heap: its parts in ascending order, or one empty heap.
    pub fn each_option(&self, heap: usize, mut visit: impl FnMut(&[usize])) {
        if self.clear.contains(heap as u64) {
            visit(&[0]);
        }
        self.shrink.up_to(heap.saturating_sub(1)).for_each(|taken| visit(&[heap - taken]));
        for total in self.two.up_to(heap).map(|taken| heap - taken) {
            (1..=self.half(total)).for_each(|a| visit(&[a, total - a]));
        }
        for total in self.three.up_to(heap).map(|taken| heap - taken) {
            for a in 1..=total / 3 {
                (a..=(total - a) / 2).for_each(|b| visit(&[a, b, total - a - b]));
            }
        }
    }

    /// The largest size that the smaller of two parts of `total` stones can have.
    pub fn half(&self, total: usize) -> usize {
        total.saturating_sub(self.unequal.into()) / 2
    }
}
