//! Shows in advance that a game ends.

use super::{Ground, GroundMove};
use crate::term::{Term, Var, implies};

/// An order in which every move goes down, unless it spends a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent {
    /// The total of the heaps falls; a split need only not raise it.
    Total,
    /// The first heap that changes falls.
    FromFirst,
    /// The last heap that changes falls.
    FromLast,
}

impl Ground {
    /// An order that all moves descend. With one, the game ends, as long as no split leads to a
    /// number of heaps that lacks it. Without one, only the positions visited can tell.
    pub fn descent(&self) -> Option<Descent> {
        *self.descent.get_or_init(|| {
            let orders = [Descent::Total, Descent::FromFirst, Descent::FromLast];
            let unspent = self.moves.iter().filter(|rule| rule.spend.is_none());
            orders.into_iter().find(|&order| unspent.clone().all(|rule| self.descends(rule, order)))
        })
    }

    /// Whether the move was shown to go down in this order, whatever it spends.
    pub fn descends(&self, rule: &GroundMove, order: Descent) -> bool {
        let mut heaps: Vec<usize> =
            rule.changes.iter().copied().filter(|&c| c < self.heaps).collect();
        let (now, next) =
            (|&h: &usize| Term::from(Var::Now(h)), |&h: &usize| Term::from(Var::Next(h)));
        let goal = match order {
            Descent::Total => {
                let split = rule.splits.iter().map(|split| &split.heap);
                let parts = || rule.splits.iter().flat_map(|split| &split.parts);
                let sizes = parts().map(|&part| Var::Local(part).into());
                let fall = Term::sum(heaps.iter().chain(split).map(now))
                    - Term::sum(heaps.iter().map(next).chain(sizes));
                // With the same total there must be more non-empty heaps, which cannot go on.
                let stays_filled = |heap| Term::any([!now(heap), next(heap)]);
                let spreads = Term::number(parts().count() > rule.splits.len());
                let spreads =
                    Term::all([spreads].into_iter().chain(heaps.iter().map(stays_filled)));
                fall.at_least(!spreads)
            }
            Descent::FromFirst | Descent::FromLast if rule.is_split() => return false,
            Descent::FromFirst | Descent::FromLast => {
                if order == Descent::FromFirst {
                    heaps.reverse();
                }
                heaps.iter().fold(Term::FALSE, |rest, heap| {
                    let same = Term::all([next(heap).equals(now(heap)), rest]);
                    Term::any([next(heap).less_than(now(heap)), same])
                })
            }
        };
        implies(&Term::all([rule.differs.clone(), rule.condition.clone()]), &goal)
            || implies(&Term::all([self.require.clone(), rule.legal()]), &goal)
    }
}
