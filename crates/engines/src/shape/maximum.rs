//! Recognises "take from 1 up to a share of the heap, or up to its square root".

use super::heap_rules::HeapRules;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::term::{Binary, Function, Term, Var, equivalent};

const HEAP: Var = Var::Now(0);
const TAKEN: Var = Var::Local(0);

/// The most that may be taken from a heap, as far as it has that many stones.
#[derive(Debug, PartialEq)]
pub struct Maximum {
    pub growth: Growth,
    pub offset: Int,
    /// Never more than this, which is at least 1.
    pub cap: Option<Int>,
}

#[derive(Debug, PartialEq)]
pub enum Growth {
    /// `(times * heap + offset) // over`, with `0 < times < over`.
    Share { times: Int, over: Int },
    /// `isqrt(heap + offset)`
    Root,
}

impl Maximum {
    pub fn of(rules: &HeapRules) -> Option<Self> {
        let plain =
            |term: &Term| !term.can_fail() && !term.reads(|var| matches!(var, Var::Local(_)));
        let simple = rules.moves.iter().all(|rule| rule.parts == 1 && plain(&rule.condition));
        if !simple || !rules.closed || !rules.endings.is_empty() {
            return None;
        }
        let left = Term::from(HEAP) - TAKEN.into();
        let allowed = Term::any(rules.moves.iter().map(|rule| rule.condition.clone()))
            .substitute(&|var| if var == HEAP { var.into() } else { left.clone() });
        let possible = Term::all([TAKEN.into(), left.at_least(Term::FALSE)]);
        let is_exactly = |bounds: [&Term; 2]| {
            let claim =
                [Term::from(TAKEN).at_least(Term::TRUE), bounds[0].clone(), bounds[1].clone()];
            let [claim, allowed] =
                [Term::all(claim), allowed.clone()].map(|it| Term::all([possible.clone(), it]));
            equivalent(&claim, &allowed)
        };
        let bounds = inequalities(&allowed);
        let caps = bounds.iter().filter_map(|&(whole, sum)| Some((whole, Some(as_cap(sum)?))));
        let always = Term::TRUE;
        let caps: Vec<_> = [(&always, None)].into_iter().chain(caps).collect();
        bounds.iter().find_map(|&(whole, sum)| {
            let (growth, offset) = as_growth(sum)?;
            let (_, cap) = caps.iter().find(|(cap, _)| is_exactly([whole, cap]))?;
            Some(Self { growth, offset, cap: cap.clone() })
        })
    }
}

/// Each `sum >= 0` in the condition, with its sum.
fn inequalities(condition: &Term) -> Vec<(&Term, &Term)> {
    match condition {
        Term::NonNegative(sum) => vec![(condition, sum)],
        _ => condition.children().into_iter().flat_map(inequalities).collect(),
    }
}

fn as_cap(sum: &Term) -> Option<Int> {
    (sum.clone() + TAKEN.into()).constant().filter(|cap| **cap >= Int::ONE).cloned()
}

fn as_growth(sum: &Term) -> Option<(Growth, Int)> {
    let (constant, parts) = sum.clone().into_sum();
    let is_taken = |term: &Term| *term == TAKEN.into() || *term == -Term::from(TAKEN);
    match &parts[..] {
        [(times, Term::Var(HEAP)), (weight, Term::Var(TAKEN))]
            if !is_negative(times) && *times < -weight =>
        {
            Some((Growth::Share { times: times.clone(), over: -weight }, constant))
        }
        [(times, Term::Var(HEAP)), (weight, Term::Binary(Binary::Mul, left, right))] => {
            let is_square = left == right && is_taken(left);
            (times.is_one() && *weight == Int::NEG_ONE && is_square)
                .then_some((Growth::Root, constant))
        }
        [(weight, Term::Var(TAKEN)), (times, Term::Apply(Function::Isqrt, of))] => {
            let offset = (*of.clone() - HEAP.into()).constant()?.clone();
            (times.is_one() && *weight == Int::NEG_ONE && constant.is_zero())
                .then_some((Growth::Root, offset))
        }
        _ => None,
    }
}
