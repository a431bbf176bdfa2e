//! The values of a heap from which a range of amounts may be taken.

use bouton_rules::number::Int;

/// The amounts that may be taken from a heap, with `1 <= least <= most`.
///
/// The values rise by one every `least` heaps, and start again at heap `least + most`, the first
/// to reach none of the lowest `least`.
pub struct Range {
    pub least: Int,
    pub most: Int,
}

impl Range {
    pub fn period(&self) -> Int {
        &self.least + &self.most
    }

    pub fn value(&self, heap: &Int) -> Int {
        heap % self.period() / &self.least
    }

    /// The sizes with this value that a move can leave, from the largest. The heaps of one value
    /// are a run of `least` in each period, and a move spans under two periods.
    pub fn options(&self, heap: &Int, value: &Int) -> impl Iterator<Item = Int> + use<> {
        let (period, run) = (self.period(), value * &self.least);
        let (lowest, highest) = ((heap - &self.most).max(Int::ZERO), heap - &self.least);
        let (this_period, run_end) =
            (heap - heap % &period, (&run + &self.least).min(period.clone()));
        [this_period.clone(), this_period - period].into_iter().flat_map(move |base| {
            let last = (&base + &run_end - Int::ONE).min(highest.clone());
            let first = (base + &run).max(lowest.clone());
            let falling = std::iter::successors(Some(last), |left| Some(left - Int::ONE));
            falling.take_while(move |left| *left >= first)
        })
    }
}
