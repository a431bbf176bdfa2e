//! Why every play ends: a ranking, which each move lowers.
//!
//! Anyone may propose a [`Ranking`]. [`Ranking::lowered`] is the one condition that a move has to
//! meet. The kernel decides it with automata, and [`Ground::ends`] by quick implication.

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
    /// The total of the heaps falls. While it stays, a later descent may go down.
    Stones,
    /// Fewer heaps hold stones, as after a merge.
    Filled,
    /// Some heaps are replaced by heaps that are all smaller than one of them, as in sharing. So
    /// the list of all heaps, sorted from the largest, falls in lexicographic order.
    Smaller,
    /// Some heaps are replaced by as many, of which one is smaller than all of them. So the list
    /// that is sorted from the smallest falls, and keeps its length.
    FromSmallest,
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

/// The lists of descents that are worth trying on any number of heaps, the commonest first.
pub static USUAL_DESCENTS: [&[Descent]; 9] = {
    use Descent::*;
    [
        &[Total],
        &[FromFirst],
        &[FromLast],
        &[Smaller],
        &[FromSmallest],
        &[Stones, Smaller],
        &[Stones, FromSmallest],
        &[Stones, Filled, Smaller],
        &[Filled, Stones, Smaller],
    ]
};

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
        self.ends_below(self)
    }

    /// That all that is left of this heap is less than the other was.
    fn ends_below(&self, other: &Self) -> Term {
        Term::all(self.to.iter().map(|part| part.clone().less_than(other.from.clone())))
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

    /// That some heap falls, and is related in this way to each other heap that changes.
    fn one_leads(&self, related: fn(&Replacement, &Replacement) -> Term) -> Term {
        Term::any(self.heaps.iter().enumerate().map(|(at, leader)| {
            let others = self.heaps.iter().enumerate().filter(|other| other.0 != at);
            let follow =
                others.map(|(_, it)| Term::any([it.single(Term::equals), related(leader, it)]));
            Term::all([leader.falls()].into_iter().chain(follow))
        }))
    }
}

impl Descent {
    /// A condition under which the move goes down, and one under which it does not go up.
    pub fn conditions(&self, effect: &Effect) -> (Term, Term) {
        let Effect { heaps, coordinates, spends } = effect;
        let stays = Term::all(heaps.iter().map(|heap| heap.single(Term::equals)));
        let by_amount =
            |fall: Term| (fall.clone().at_least(Term::TRUE), fall.at_least(Term::FALSE));
        match self {
            Self::Tokens => (Term::number(*spends), Term::TRUE),
            Self::Total => {
                let singles = heaps.iter().filter(|heap| heap.to.len() == 1);
                let filled = singles.map(|heap| heap.single(|from, to| Term::any([!from, to])));
                let more = heaps.iter().map(|heap| heap.to.len()).sum::<usize>() > heaps.len();
                let spreads = Term::all([Term::number(more)].into_iter().chain(filled));
                (effect.fall().at_least(!spreads), stays)
            }
            Self::Stones => by_amount(effect.fall()),
            Self::Filled => by_amount(Term::sum(heaps.iter().map(|heap| {
                heap.from.clone().truth() - Term::sum(heap.to.iter().cloned().map(Term::truth))
            }))),
            Self::Smaller => (effect.one_leads(|largest, other| other.ends_below(largest)), stays),
            // The others speak of places in a row, which a split shifts.
            _ if heaps.iter().any(|heap| heap.to.len() != 1) => (Term::FALSE, Term::FALSE),
            Self::FromSmallest => (effect.one_leads(Replacement::ends_below), stays),
            Self::FromFirst | Self::FromLast => {
                let sign = if *self == Self::FromFirst { 1 } else { -1 };
                let is_paid_for = |heap: &Replacement| {
                    let pays = |other: &Replacement| {
                        let lead = (heap.index.clone() - other.index.clone()).times(sign);
                        Term::all([lead.at_least(Term::TRUE), other.falls()])
                    };
                    Term::any([heap.single(Term::at_least), Term::any(heaps.iter().map(pays))])
                };
                let some_falls = Term::any(heaps.iter().map(Replacement::falls));
                (Term::all(heaps.iter().map(is_paid_for).chain([some_falls])), stays)
            }
            Self::Sum(range) => {
                let within = coordinates.iter().filter(|(index, ..)| range.contains(index));
                by_amount(Term::sum(within.map(|(_, old, new)| old.clone() - new.clone())))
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
    /// Whether all moves were shown to lower one of the usual rankings. Then the game ends, as long
    /// as no split leads to a number of heaps that lacks it. If not, only the positions visited can
    /// tell.
    pub fn ends(&self) -> bool {
        self.usual_descents().is_some()
    }

    /// An order of a table that all moves descend, unless they spend a token.
    pub fn descent(&self) -> Option<Descent> {
        match self.usual_descents()? {
            [order @ (Descent::Total | Descent::FromFirst | Descent::FromLast)] => {
                Some(order.clone())
            }
            _ => None,
        }
    }

    fn usual_descents(&self) -> Option<&'static [Descent]> {
        *self.descent.get_or_init(|| USUAL_DESCENTS.into_iter().find(|it| self.lowers(it)))
    }

    /// Whether each move was shown to spend a token, or to go down in this order.
    pub fn descends(&self, order: &Descent) -> bool {
        self.lowers(std::slice::from_ref(order))
    }

    fn lowers(&self, descents: &[Descent]) -> bool {
        let ranking = Ranking([&[Descent::Tokens], descents].concat());
        self.moves.iter().all(|rule| {
            let goal = ranking.lowered(&rule.effect(self.heaps));
            goal == Term::TRUE
                || implies(&rule.allowed(), &goal)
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
