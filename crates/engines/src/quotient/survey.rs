//! Finds the earliest position at which a candidate is wrong.
//!
//! All that matters of a position is its element, and the elements beside which one of its moves
//! wins. If an earlier position has the same element and no more such wins, it fails first in any
//! company, so the later one is dropped. Finitely many remain.

use super::candidate::{Candidate, Options};
use bouton_kernel::quotient::{Element, Elements};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::narrow::Narrow;

struct Kept {
    element: Element,
    wins: Elements,
    /// The largest heap, and the index of the rest, if there is any.
    heap: usize,
    rest: Option<usize>,
}

/// The positions of the first heaps, none of which is wrong.
pub(super) struct Survey {
    /// For each element, those beside which it is lost.
    pub lost_beside: Vec<Elements>,
    /// In the order of the positions.
    kept: Vec<Kept>,
    /// For each element, indexes into `kept`.
    by_element: Vec<Vec<usize>>,
    heaps: usize,
}

impl Survey {
    pub fn new(candidate: &Candidate, budget: &Budget) -> Result<Self> {
        let order = candidate.order();
        budget.spend((order as u64).pow(2))?;
        let lost_beside = candidate.divided(&candidate.lost);
        Ok(Self { lost_beside, kept: vec![], by_element: vec![vec![]; order], heaps: 0 })
    }

    pub fn covers(&self, element: Element, wins: &Elements) -> bool {
        self.by_element[element as usize].iter().rev().any(|&it| self.kept[it].wins.is_within(wins))
    }

    /// Takes in the candidate's further heaps. After a failure the survey is of no more use.
    pub fn first_failure(
        &mut self,
        candidate: &Candidate,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>> {
        let heaps = self.heaps..candidate.heaps();
        let wins: Vec<_> =
            heaps.clone().map(|it| candidate.wins(&options[it], &self.lost_beside)).collect();
        let each = heaps.clone().zip(&wins);
        let lost_to_lost =
            each.filter_map(|(heap, wins)| self.lost_with_win(candidate, heap, wins)).min();
        // A heap that has no move changes no position.
        for (heap, wins) in heaps.zip(wins).filter(|(heap, _)| !options[*heap].is_empty()) {
            budget.spend((10 + candidate.order() as u64 / 32) * options[heap].len() as u64)?;
            if let Some(found) = self.add(candidate, heap, wins, lost_to_lost.as_deref(), budget)? {
                return Ok(Some(lost_to_lost.into_iter().fold(found, Ord::min)));
            }
        }
        self.heaps = candidate.heaps();
        Ok(lost_to_lost)
    }

    /// The earliest position that is said to be lost, and has a winning move in this heap.
    fn lost_with_win(
        &self,
        candidate: &Candidate,
        heap: usize,
        wins: &Elements,
    ) -> Option<Vec<usize>> {
        let lost = &self.lost_beside[candidate.action(heap)[0] as usize];
        let rest =
            (0..candidate.order().to_u32()).find(|&it| lost.contains(it) && wins.contains(it))?;
        let mut heaps = candidate.earliest(rest);
        heaps.insert(heaps.partition_point(|&other| other > heap), heap);
        Some(heaps)
    }

    /// The earliest position with this largest heap that is said to be won, and has no winning
    /// move; or any position after `enough`.
    fn add(
        &mut self,
        candidate: &Candidate,
        heap: usize,
        wins: Elements,
        enough: Option<&[usize]>,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>> {
        let (action, order) = (candidate.action(heap), candidate.order() as u64);
        if self.covers(action[0], &wins) {
            return Ok(None);
        }
        let (wins_beside, mut meter) = (candidate.divided(&wins), Meter::new(budget));
        meter.spend(order * order)?;
        let mut next = Kept { element: action[0], wins, heap, rest: None };
        for rest in 0.. {
            meter.spend(50 + order + 4 * self.by_element[next.element as usize].len() as u64)?;
            if !self.covers(next.element, &next.wins) {
                let fails = !candidate.lost.contains(next.element) && !next.wins.contains(0);
                self.by_element[next.element as usize].push(self.kept.len());
                self.kept.push(next);
                budget.hold("the quotient", self.kept.len() as u64 * (80 + order / 8))?;
                if fails || enough.is_some_and(|it| self.last_position().ge(it.iter().copied())) {
                    return Ok(Some(self.last_position().collect()));
                }
            }
            let Some(Kept { element, wins, .. }) = self.kept.get(rest) else { break };
            let wins = wins.before(action).with(&wins_beside[*element as usize]);
            next = Kept { element: action[*element as usize], wins, heap, rest: Some(rest) };
        }
        meter.settle().map(|()| None)
    }

    fn last_position(&self) -> impl Iterator<Item = usize> {
        let chain = std::iter::successors(self.kept.last(), |it| Some(&self.kept[it.rest?]));
        chain.map(|it| it.heap)
    }
}
