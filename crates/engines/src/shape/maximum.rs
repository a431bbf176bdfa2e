//! Recognises "take from 1 up to a share of the heap, or up to its square root".

use bouton_kernel::shape::{Agreement, Independent, TAKEN};
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Binary, Function, Term, Var};

const HEAP: Var = Var::Now(0);

/// The most that may be taken from a heap, as far as it has that many stones.
#[derive(Debug, PartialEq)]
pub struct Maximum {
    pub growth: Growth,
    pub offset: Int,
    /// Never more than this, which is at least 1.
    pub cap: Option<Int>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Growth {
    /// `(times * heap + offset) // over`, with `0 < times < over`.
    Share { times: Int, over: Int },
    /// `isqrt(heap + offset)`
    Root,
}

impl Maximum {
    /// For each heap, or one for them all.
    pub fn of(heaps: &Independent) -> Option<(Vec<Self>, Agreement)> {
        heaps.agree_with(|allowed| {
            let sums = inequalities(allowed);
            let cap = |sum: &&Term| (Term::clone(sum) + TAKEN.into()).constant().cloned();
            let caps = sums.iter().filter_map(cap).filter(|cap| *cap >= Int::ONE).map(Some);
            let mut guesses = Vec::new();
            for (growth, offset) in sums.iter().filter_map(|sum| as_growth(sum)) {
                for cap in [None].into_iter().chain(caps.clone()) {
                    let guess = Self { growth: growth.clone(), offset: offset.clone(), cap };
                    guesses.extend(guess.worded_like(allowed).map(|model| (guess, model)));
                }
            }
            guesses
        })
    }

    /// The amounts that may be taken. Elimination cannot tell that the wordings of a root agree.
    fn worded_like(&self, allowed: &Term) -> Option<Term> {
        let (taken, offset) = (|| Term::from(TAKEN), Term::Const(self.offset.clone()));
        let bounds = match &self.growth {
            Growth::Share { times, over } => {
                let share = Term::from(HEAP).times(times.clone()) + offset;
                vec![share.at_least(taken().times(over.clone()))]
            }
            Growth::Root => {
                let whole = Term::from(HEAP) + offset;
                let holds =
                    |it: Term| whole.clone().at_least(Term::binary(Binary::Mul, it.clone(), it));
                let root = whole.clone().apply(Function::Isqrt);
                vec![holds(taken()), holds(-taken()), root.at_least(taken())]
            }
        };
        let bound = bounds.into_iter().find(|bound| allowed.contains(&|part| part == bound))?;
        let cap = self.cap.clone().map(|cap| Term::Const(cap).at_least(taken()));
        Some(Term::all([taken().at_least(Term::TRUE), bound].into_iter().chain(cap)))
    }
}

/// The sum of each `sum >= 0` in the condition.
fn inequalities(condition: &Term) -> Vec<&Term> {
    match condition {
        Term::NonNegative(sum) => vec![sum],
        _ => condition.children().into_iter().flat_map(inequalities).collect(),
    }
}

fn as_growth(sum: &Term) -> Option<(Growth, Int)> {
    let (constant, parts) = sum.clone().into_sum();
    match &parts[..] {
        [(times, Term::Var(HEAP)), (weight, Term::Var(TAKEN))]
            if !is_negative(times) && *times < -weight =>
        {
            Some((Growth::Share { times: times.clone(), over: -weight }, constant))
        }
        [_, (_, Term::Binary(Binary::Mul, ..))] => Some((Growth::Root, constant)),
        [_, (_, Term::Apply(Function::Isqrt, of))] => Some((Growth::Root, of.clone().into_sum().0)),
        _ => None,
    }
}
