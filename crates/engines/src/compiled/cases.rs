//! Splits a condition into cases whose parts are as linear as they can be made.

use bouton_rules::ground::{isolate_part, without_division};
use bouton_rules::number::Int;
use bouton_rules::term::{Binary, Reduce, Term, Var};

/// Lists of conjuncts, one of which holds exactly when `condition` does. They may overlap, and
/// are at most `most`: what is left unsplit has to be tested value by value.
pub(super) fn cases(condition: &Term, unknowns: &[Var], most: usize) -> Vec<Vec<Term>> {
    let open = |term: &Term| term.reads(|var| unknowns.contains(&var));
    let (mut pending, mut done) = (vec![condition.clone()], Vec::new());
    while let Some(case) = pending.pop() {
        let mut conjuncts = case.conjuncts().to_vec();
        if conjuncts.contains(&Term::FALSE) {
            continue;
        }
        let room = most.saturating_sub(pending.len() + done.len());
        let find = |split: &dyn Fn(&Term) -> Option<Vec<Term>>| {
            let mut parts = conjuncts.iter().enumerate().filter(|(_, part)| open(part));
            parts
                .find_map(|(index, part)| Some((index, split(part).filter(|it| it.len() <= room)?)))
        };
        // An unknown that one equation gives is sooner computed than split into cases.
        let is_definition = |part: &Term| {
            let others = || conjuncts.iter().filter(|other| *other != part);
            let defines = |&var: &Var| {
                solved_for(part, var).is_some() && others().all(|it| solved_for(it, var).is_none())
            };
            let divides = |it: &Term| matches!(it, Term::Binary(Binary::Div, ..));
            !part.contains(&divides) && unknowns.iter().any(defines)
        };
        let split = find(&|part| alternatives(part, &open).filter(|_| !is_definition(part)))
            .or_else(|| find(&|part| either_side(part, unknowns)));
        let Some((index, alternatives)) = split else {
            done.push(conjuncts);
            continue;
        };
        for alternative in alternatives.into_iter().rev() {
            conjuncts[index] = alternative;
            pending.push(Term::all(conjuncts.clone()));
        }
    }
    done
}

/// Simpler conditions, one of which holds exactly when this one does.
fn alternatives(condition: &Term, open: &impl Fn(&Term) -> bool) -> Option<Vec<Term>> {
    let (operand, is_equation) = match condition {
        Term::Any(parts) => return Some(parts.clone()),
        Term::If(..) => {
            let each = branches(condition)?.into_iter();
            return Some(each.map(|(test, then)| Term::all([test, then])).collect());
        }
        Term::NonNegative(operand) => (operand, false),
        Term::Zero(operand) => (operand, true),
        _ => return None,
    };
    let compare = |sum: Term| match is_equation {
        true => sum.equals(Term::FALSE),
        false => sum.at_least(Term::FALSE),
    };
    let (constant, parts) = operand.clone().into_sum();
    (0..parts.len()).filter(|&index| open(&parts[index].1)).find_map(|index| {
        let mut others = parts.clone();
        let (weight, part) = others.remove(index);
        let rest = Term::weighted_sum(others) + Term::Const(constant.clone());
        if let Some(bounds) = without_division(&weight, &part, &rest, is_equation) {
            return Some(vec![bounds]);
        }
        let each = branches(&part)?.into_iter().map(|(test, value)| {
            Term::all([test, compare(value.times(weight.clone()) + rest.clone())])
        });
        Some(each.collect())
    })
}

/// "Not equal" as "below or above", which leaves two ranges in place of a test of each value.
fn either_side(condition: &Term, unknowns: &[Var]) -> Option<Vec<Term>> {
    let Term::Not(equation) = condition else { return None };
    let Term::Zero(operand) = &**equation else { return None };
    let sides = [operand.clone().less_than(Term::FALSE), operand.clone().at_least(Term::TRUE)];
    unknowns.iter().any(|&var| isolate(operand, var).is_some()).then(|| sides.into())
}

/// The values that a term can take, each with the condition for it.
fn branches(term: &Term) -> Option<Vec<(Term, Term)>> {
    let either = |test: Term, then: Term, otherwise: Term| {
        Some(vec![(test.clone(), then), (!test, otherwise)])
    };
    match term {
        Term::If(test, then, otherwise) => either(*test.clone(), *then.clone(), *otherwise.clone()),
        Term::Abs(only) => {
            either(only.clone().at_least(Term::FALSE), *only.clone(), -*only.clone())
        }
        Term::Reduce(reduce @ (Reduce::Min | Reduce::Max), operands) => {
            let sign = if *reduce == Reduce::Max { 1 } else { -1 };
            let first_extreme = |(index, operand): (usize, &Term)| {
                let beats = operands.iter().enumerate().map(|(place, other)| {
                    let lead = (operand.clone() - other.clone()).times(sign);
                    lead.at_least(Term::number(place < index))
                });
                (Term::all(beats), operand.clone())
            };
            Some(operands.iter().enumerate().map(first_extreme).collect())
        }
        _ => None,
    }
}

/// The term as `weight * var + rest`, where `rest` does not read `var`.
fn isolate(term: &Term, var: Var) -> Option<(Int, Term)> {
    isolate_part(term, &var.into(), var)
}

/// The same, where the weight is 1 or -1.
pub(super) fn unit_part(term: &Term, var: Var) -> Option<(i64, Term)> {
    let (weight, rest) = isolate(term, var)?;
    Some((i64::try_from(weight).ok().filter(|it| matches!(it, 1 | -1))?, rest))
}

/// The value that an equation gives to `var`.
pub(super) fn solved_for(condition: &Term, var: Var) -> Option<Term> {
    let Term::Zero(operand) = condition else { return None };
    unit_part(operand, var).map(|(sign, rest)| rest.times(-sign))
}

/// The condition as inequalities `weight * var + rest >= 0`.
pub(crate) fn as_bounds(condition: &Term, var: Var) -> Option<Vec<(Int, Term)>> {
    match condition {
        Term::NonNegative(operand) => Some(vec![isolate(operand, var)?]),
        Term::Zero(operand) => {
            let (weight, rest) = isolate(operand, var)?;
            Some(vec![(-&weight, -rest.clone()), (weight, rest)])
        }
        _ => None,
    }
}

/// The condition as "`var` and the first term differ by a multiple of the second".
pub(super) fn as_congruence(condition: &Term, var: Var) -> Option<(Term, Term)> {
    let Term::Zero(operand) = condition else { return None };
    let (constant, parts) = operand.clone().into_sum();
    let [(one, Term::Binary(Binary::Mod, dividend, modulus))] = &parts[..] else { return None };
    let remainder = -constant;
    let attainable = remainder.is_zero()
        || modulus.constant().is_some_and(|modulus| remainder > Int::ZERO && remainder < *modulus);
    let (weight, rest) = isolate(dividend, var)?;
    let fits = attainable && one.is_one() && (&weight * &weight).is_one();
    (fits && !modulus.reads(|other| other == var))
        .then(|| ((Term::Const(remainder) - rest).times(weight), *modulus.clone()))
}
