//! Why every play ends: a ranking, which each move lowers.
//!
//! Anyone may propose a [`Ranking`]. [`Ranking::lowered`] is the one condition that a move has to
//! meet. The kernel decides it with automata, and [`Ground::descent`] by quick implication.

use std::ops::Range;

use super::{Ground, GroundMove};
use crate::number::Int;
use crate::term::{Term, Var, implies};

/// A way in which positions cannot go down for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Descent {
    /// A token is spent. None ever comes back.
    Tokens,
    /// The total of the heaps falls, or it stays while more heaps come to hold stones.
    Total,
    /// No heap grows, and one is replaced by smaller ones.
    Smaller,
    /// The first heap that changes falls.
    FromFirst,
    /// The last heap that changes falls.
    FromLast,
    /// The total of the heaps and states among these coordinates falls.
    Sum(Range<usize>),
    /// A coordinate rises, from below this number.
    Room(usize, Int),
}

/// Each move goes down in one of these, and goes up in none before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking(pub Vec<Descent>);

/// What a move does to a position, in terms that stand for natural numbers.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// The heaps that it may change.
    pub heaps: Vec<Replacement>,
    /// The heaps and states that it may change, as coordinates: each with its old and new value.
    pub coordinates: Vec<(usize, Term, Term)>,
    pub spends: bool,
}

/// The heap at an index, and what is left in its place. Where that is several, none is empty.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub index: Term,
    pub from: Term,
    pub to: Vec<Term>,
}

impl Replacement {
    fn falls(&self) -> Term {
        Term::all(self.to.iter().map(|part| part.clone().less_than(self.from.clone())))
    }

    /// A condition on what is left, which fails for a split.
    fn single(&self, test: impl Fn(Term, Term) -> Term) -> Term {
        match &self.to[..] {
            [only] => test(self.from.clone(), only.clone()),
            _ => Term::FALSE,
        }
    }
}

impl Effect {
    /// By how much the total of the heaps goes down.
    pub fn fall(&self) -> Term {
        Term::sum(self.heaps.iter().map(|it| it.from.clone() - Term::sum(it.to.clone())))
    }
}

impl Descent {
    /// A condition under which the move goes down, and one under which it does not go up.
    pub fn conditions(&self, effect: &Effect) -> (Term, Term) {
        let Effect { heaps, coordinates, spends } = effect;
        let stays = Term::all(heaps.iter().map(|heap| heap.single(Term::equals)));
        let some_falls = || Term::any(heaps.iter().map(Replacement::falls));
        match self {
            Self::Tokens => (Term::number(*spends), Term::TRUE),
            Self::Total => {
                let singles = heaps.iter().filter(|heap| heap.to.len() == 1);
                let filled = singles.map(|heap| heap.single(|from, to| Term::any([!from, to])));
                let more = heaps.iter().map(|heap| heap.to.len()).sum::<usize>() > heaps.len();
                let spreads = Term::all([Term::number(more)].into_iter().chain(filled));
                (effect.fall().at_least(!spreads), stays)
            }
            Self::Smaller => {
                let each = heaps.iter().map(|it| Term::any([it.falls(), it.single(Term::equals)]));
                (Term::all(each.chain([some_falls()])), stays)
            }
            // The others speak of places in a row, which a split shifts.
            _ if heaps.iter().any(|heap| heap.to.len() != 1) => (Term::FALSE, Term::FALSE),
            Self::FromFirst | Self::FromLast => {
                let sign = if *self == Self::FromFirst { 1 } else { -1 };
                let is_paid_for = |heap: &Replacement| {
                    let pays = |other: &Replacement| {
                        let lead = (heap.index.clone() - other.index.clone()).times(sign);
                        Term::all([lead.at_least(Term::TRUE), other.falls()])
                    };
                    Term::any([heap.single(Term::at_least), Term::any(heaps.iter().map(pays))])
                };
                (Term::all(heaps.iter().map(is_paid_for).chain([some_falls()])), stays)
            }
            Self::Sum(range) => {
                let within = coordinates.iter().filter(|(index, ..)| range.contains(index));
                let fall = Term::sum(within.map(|(_, old, new)| old.clone() - new.clone()));
                (fall.clone().at_least(Term::TRUE), fall.at_least(Term::FALSE))
            }
            Self::Room(index, most) => match coordinates.iter().find(|it| it.0 == *index) {
                None => (Term::FALSE, Term::TRUE),
                Some((_, old, new)) => {
                    let below = |top: Term| old.clone().less_than(top);
                    let rises = Term::all([below(new.clone()), below(Term::Const(most.clone()))]);
                    (rises, new.clone().at_least(old.clone()))
                }
            },
        }
    }
}

impl Ranking {
    /// That the move lowers the rank. If every move does, every play ends.
    pub fn lowered(&self, effect: &Effect) -> Term {
        self.0.iter().rfold(Term::FALSE, |later, descent| {
            let (falls, keeps) = descent.conditions(effect);
            Term::any([falls, Term::all([keeps, later])])
        })
    }
}

impl Ground {
    /// An order that all moves descend, unless they spend a token. With one, the game ends, as long
    /// as no split leads to a number of heaps that lacks it. Without one, only the positions visited
    /// can tell.
    pub fn descent(&self) -> Option<Descent> {
        let find = || {
            let orders = [Descent::Total, Descent::FromFirst, Descent::FromLast];
            orders.into_iter().find(|order| self.descends(order))
        };
        self.descent.get_or_init(find).clone()
    }

    /// Whether each move was shown to spend a token, or to go down in this order.
    pub fn descends(&self, order: &Descent) -> bool {
        let ranking = Ranking(vec![Descent::Tokens, order.clone()]);
        self.moves.iter().all(|rule| {
            let goal = ranking.lowered(&rule.effect(self.heaps));
            goal == Term::TRUE
                || implies(&Term::all([rule.differs.clone(), rule.condition.clone()]), &goal)
                || implies(&Term::all([self.require.clone(), rule.legal()]), &goal)
        })
    }
}

impl GroundMove {
    /// What it does to a position of so many heaps.
    pub fn effect(&self, heaps: usize) -> Effect {
        let replaced = |heap: usize, to| Replacement {
            index: Term::number(heap),
            from: Var::Now(heap).into(),
            to,
        };
        let changed = self.changes.iter().filter(|&&it| it < heaps);
        let changed = changed.map(|&heap| replaced(heap, vec![self.after(heap)]));
        let split = self.splits.iter().map(|split| {
            replaced(split.heap, split.parts.iter().map(|&part| Var::Local(part).into()).collect())
        });
        let coordinates = self.changes.iter().map(|&it| (it, Var::Now(it).into(), self.after(it)));
        Effect {
            heaps: changed.chain(split).collect(),
            coordinates: coordinates.collect(),
            spends: self.spend.is_some(),
        }
    }
}
