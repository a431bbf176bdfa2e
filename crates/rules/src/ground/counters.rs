//! Removes a counter whose value follows from the move, as in `for k in range(…): x' == x - k`.

use crate::number::{Int, is_negative};
use crate::term::{Binary, Function, List, Term, Var, implies};

/// The longest list that is written out as a set of amounts.
const MAX_AMOUNTS: usize = 20_000;

/// "Some value of the counter makes the condition true", without the counter. For a condition that
/// has no faults.
pub(super) fn eliminated(counter: usize, condition: &Term) -> Option<Term> {
    let counter = Var::Local(counter);
    let solved = |condition: &Term| match condition.reads(|var| var == counter) {
        true => [by_equation, by_square, by_amounts].iter().find_map(|by| by(counter, condition)),
        false => Some(condition.clone()),
    };
    let parts = condition.conjuncts();
    solved(condition).or_else(|| {
        parts.iter().enumerate().find_map(|(index, part)| {
            let Term::Any(cases) = part else { return None };
            let in_case = |case: &Term| {
                let mut parts = parts.to_vec();
                parts[index] = case.clone();
                solved(&Term::all(parts))
            };
            let is_open = part.reads(|var| var == counter);
            is_open.then(|| cases.iter().map(in_case).collect::<Option<Vec<_>>>())?.map(Term::any)
        })
    })
}

/// The term as `weight * part + rest`, where `rest` does not read `var`.
pub fn isolate_part(term: &Term, part: &Term, var: Var) -> Option<(Int, Term)> {
    let (constant, mut parts) = term.clone().into_sum();
    let (weight, _) = parts.remove(parts.iter().position(|(_, other)| other == part)?);
    let rest = Term::weighted_sum(parts) + Term::Const(constant);
    (!weight.is_zero() && !rest.reads(|other| other == var)).then_some((weight, rest))
}

/// The equation `factor * part == value` with the least positive factor, and the other conjuncts.
fn equation(part: &Term, counter: Var, condition: &Term) -> Option<(Int, Term, Vec<Term>)> {
    let mut others = condition.conjuncts().to_vec();
    let equations = others.iter().enumerate().filter_map(|(index, conjunct)| match conjunct {
        Term::Zero(sum) if !sum.can_fail() => {
            let (weight, rest) = isolate_part(sum, part, counter)?;
            Some((weight.signum() * &weight, rest.times(-weight.signum()), index))
        }
        _ => None,
    });
    let (factor, value, index) = equations.min()?;
    others.remove(index);
    Some((factor, value, others))
}

fn by_equation(counter: Var, condition: &Term) -> Option<Term> {
    let (factor, value, others) = equation(&counter.into(), counter, condition)?;
    let divided = |binary| Term::binary(binary, value.clone(), Term::Const(factor.clone()));
    let divides = if factor.is_one() { Term::TRUE } else { !divided(Binary::Mod) };
    Some(Term::all([divides, Term::all(others).replaced(&counter.into(), &divided(Binary::Div))]))
}

/// From `k * k == value`, for a natural `k`: bounds on `k` become bounds on its square.
fn by_square(counter: Var, condition: &Term) -> Option<Term> {
    let root = Term::from(counter);
    let square = Term::binary(Binary::Mul, root.clone(), root.clone());
    let (factor, value, others) = equation(&square, counter, condition)?;
    let on_square = |conjunct: &Term| {
        let Term::NonNegative(sum) = conjunct else { return None };
        if let Some((weight, rest)) = isolate_part(sum, &square, counter) {
            return Some((value.clone().times(weight) + rest).at_least(Term::FALSE));
        }
        let (weight, rest) = isolate_part(sum, &root, counter)?;
        match (i8::try_from(weight).ok()?, rest) {
            (1, Term::Const(rest)) if rest <= Int::ZERO => {
                Some(value.clone().at_least(Term::Const(&rest * &rest)))
            }
            (-1, Term::Const(most)) if !is_negative(&most) => {
                Some(Term::Const(&most * &most).at_least(value.clone()))
            }
            (-1, Term::Apply(Function::Isqrt, most)) => Some(most.at_least(value.clone())),
            // A root is no larger than its square.
            (-1, most) => implies(&Term::TRUE, &most.at_least(value.clone())).then_some(Term::TRUE),
            _ => None,
        }
    };
    if !factor.is_one() || !implies(&Term::all(others.clone()), &root.clone().at_least(Term::FALSE))
    {
        return None;
    }
    let each = others.iter().map(|conjunct| match conjunct.reads(|var| var == counter) {
        true => on_square(conjunct),
        false => Some(conjunct.clone()),
    });
    each.chain([Some(value.clone().square_test())]).collect::<Option<Vec<_>>>().map(Term::all)
}

/// From `s[k] == x - x'`: one case for each item, which is how the engines know a set of amounts.
/// Any other equation is better served by the list's index.
fn by_amounts(counter: Var, condition: &Term) -> Option<Term> {
    let parts = condition.conjuncts().iter().cloned();
    let (own, others): (Vec<Term>, Vec<Term>) =
        parts.partition(|it| it.reads(|var| var == counter));
    let (bounds, equations): (Vec<Term>, Vec<Term>) =
        own.iter().cloned().partition(|it| !it.reads(|var| var != counter));
    let [Term::Zero(sum)] = &equations[..] else { return None };
    let Term::Sum(_, parts) = &**sum else { return None };
    let [_, .., (_, Term::Var(_)), (_, Term::Lookup(item))] = &parts[..] else { return None };
    let List::Given(table) = &item.list else { return None };
    let length = Some(table.items().len()).filter(|&length| length <= MAX_AMOUNTS)?;
    let own = Term::all(own);
    let case = |index| own.replaced(&counter.into(), &Term::number(index));
    implies(&Term::all(bounds), &Term::from(counter).is_index_below(length))
        .then(|| Term::all(others.into_iter().chain([Term::any((0..length).map(case))])))
}
