//! Pairs off the moves of two games by the form of their rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Stated;
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_engines::shape::examine;
use bouton_kernel::Argument;
use bouton_kernel::comparison::{Answer, Case, Copying, Cycles, HeapMap, Reason};
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Descent, Ground, GroundMove, Ranking};
use bouton_rules::term::{Binary, Term, Var, implies};
use bouton_rules::{Error, Game, Result};

/// Premises that read no more numbers than this are all used.
const FEW_NUMBERS: usize = 7;
/// A cycle that takes more heaps to see is too long for automata.
const PERIOD_HEAPS: u64 = 2000;

pub(super) fn move_for_move(case: &Arc<Case>, budget: &Budget) -> Result<Argument<Reason>> {
    let (own, other) = (case.scope.game.ground(case.scope.heaps)?, case.other.ground(case.heaps)?);
    let extras = match own.width - own.heaps == other.width - other.heaps {
        true => (own.heaps..own.width).map(|at| Var::Now(at).into()).collect(),
        false => case.image[case.heaps..].to_vec(),
    };
    let map = [&case.image[..case.heaps], &extras].concat();
    let answers = answers(&own, &other, &map, budget)?;
    let mut ranking = vec![Descent::Tokens, own.descent().unwrap_or(Descent::Total)];
    ranking.extend((own.states > 0).then(|| Descent::Sum(own.heaps..own.heaps + own.states)));
    let mut regions = vec![Term::TRUE, case.condition.clone(), case.scope.given.clone()];
    regions.dedup();
    let mut reason = None;
    for region in regions {
        let (extras, answers, ranking) =
            (extras.clone(), answers.clone(), Ranking(ranking.clone()));
        let copying = Copying { region, extras, answers, ranking };
        match copying
            .argument(case, &|all, goal| select(all, goal, budget))
            .and_then(|it| held(it, budget))
        {
            Err(error) if error.is_limit() => reason = Some(error),
            end => return end,
        }
        budget.spend(0)?;
    }
    Err(reason.unwrap_or_else(|| Error::nothing_found("the moves differ")))
}

pub(super) fn heap_by_heap(
    case: &Arc<Case>,
    cycles: Option<Cycles>,
    budget: &Budget,
) -> Result<Argument<Reason>> {
    let (map, find_rays) =
        (HeapMap { image: case.image[0].clone(), cycles }, examine(&case.other).find_rays);
    held(case.heap_by_heap(map, find_rays, &|all, goal| select(all, goal, budget))?, budget)
}

/// If the heaps of both games are independent, and their values seem to repeat.
pub(super) fn cycles(stated: &Stated, budget: &Budget) -> Result<Option<Cycles>> {
    let cycle = |game: &Game| {
        let sequence = if values_add_up(game) { Sequence::of(game)? } else { None };
        let Some(mut sequence) = sequence else { return Ok(None) };
        let Some(cycle) = sequence.likely_cycle(PERIOD_HEAPS, budget) else { return Ok(None) };
        sequence.cover(cycle.start + cycle.length, budget)?;
        let first =
            (0..cycle.start + cycle.length).map(|heap| u32::try_from(sequence.at(heap)).ok());
        Ok::<_, Error>(first.collect::<Option<_>>().map(|first| (cycle, first)))
    };
    let Some(own) = cycle(&stated.game)? else { return Ok(None) };
    Ok(cycle(&stated.other)?.map(|other| [own, other]))
}

pub(super) fn held<T>(argument: Argument<T>, budget: &Budget) -> Result<Argument<T>> {
    argument.check(budget)?.map_err(|breach| breach.reason())?;
    Ok(argument)
}

fn substituted(term: &Term, point: &[Term], unknowns: &[(Var, Term)]) -> Term {
    term.substitute(&|var| match var {
        Var::Now(coordinate) => point[coordinate].clone(),
        _ => unknowns.iter().find(|it| it.0 == var).map_or(var.into(), |it| it.1.clone()),
    })
}

/// For each move, of those in the other game that change the same numbers, the most alike.
fn answers(
    own: &Ground,
    other: &Ground,
    map: &[Term],
    budget: &Budget,
) -> Result<[Vec<Option<Answer>>; 2]> {
    let mut best: [Vec<Option<(usize, Answer)>>; 2] =
        [own, other].map(|it| vec![None; it.moves.len()]);
    for (first, rule) in own.moves.iter().enumerate().filter(|it| !it.1.is_split()) {
        let (after, said) = (own.successor(rule), rule.legal().parts());
        let mapped: Vec<Term> = map.iter().map(|term| substituted(term, &after, &[])).collect();
        let changes: Vec<usize> =
            (0..other.heaps + other.states).filter(|&at| mapped[at] != map[at]).collect();
        for (second, answer) in other.moves.iter().enumerate() {
            budget.spend(100)?;
            if answer.changes != changes || answer.choices.len() != rule.choices.len() {
                continue;
            }
            let counters = |of: &GroundMove| {
                Vec::from_iter(of.choices.iter().map(|&it| Var::Local(it).into()))
            };
            let forth =
                [changes.iter().map(|&at| mapped[at].clone()).collect(), counters(rule)].concat();
            let unknowns: Vec<_> = answer.unknowns().zip(forth.clone()).collect();
            let legal = substituted(&answer.legal(), map, &unknowns);
            budget.spend(2000 * legal.size() as u64)?;
            let unlike = legal.parts().iter().filter(|part| !said.contains(part)).count()
                + usize::from(rule.spend.is_some() != answer.spend.is_some());
            let back = rule.changes.iter().map(|&at| inverse(at, &changes, &mapped));
            let back = back.collect::<Option<Vec<_>>>().map(|it| [it, counters(answer)].concat());
            for (slot, kind, unknowns) in
                [((0, first), second, Some(forth)), ((1, second), first, back)]
            {
                let slot = &mut best[slot.0][slot.1];
                if let Some(unknowns) =
                    unknowns.filter(|_| slot.as_ref().is_none_or(|it| unlike < it.0))
                {
                    *slot = Some((unlike, Answer { kind, unknowns }));
                }
            }
        }
    }
    Ok(best.map(|side| side.into_iter().map(|it| Some(it?.1)).collect()))
}

/// What a coordinate becomes, from a coordinate of the image that is linear in it alone.
fn inverse(coordinate: usize, changes: &[usize], mapped: &[Term]) -> Option<Term> {
    changes.iter().find_map(|&at| {
        let unknown = Term::from(Var::Next(coordinate));
        let (weight, _) = mapped[at].clone().into_sum().1.into_iter().find(|it| it.1 == unknown)?;
        let rest = mapped[at].clone() - unknown.times(weight.clone());
        let scaled = (Term::from(Var::Next(at)) - rest.clone()).times(weight.signum());
        let is_solved = !rest.reads(|var| !matches!(var, Var::Now(_)));
        is_solved.then(|| Term::binary(Binary::Div, scaled, Term::Const(weight.signum() * weight)))
    })
}

fn variables(term: &Term) -> BTreeSet<Var> {
    match term {
        Term::Var(var) => [*var].into(),
        _ => term.children().into_iter().flat_map(variables).collect(),
    }
}

/// The premises about the numbers of the goal, those that the move changes, and at most one more.
fn select(premises: &[Term], goal: &Term, budget: &Budget) -> Result<Vec<usize>> {
    budget.spend(1000 * premises.len() as u64)?;
    let read: Vec<BTreeSet<Var>> = premises.iter().map(variables).collect();
    let (all, mut near) = (BTreeSet::from_iter(read.iter().flatten().copied()), variables(goal));
    if all.len() <= FEW_NUMBERS {
        return Ok((0..premises.len()).collect());
    }
    near.extend(all.iter().flat_map(|&var| match var {
        Var::Now(_) => vec![],
        Var::Next(coordinate) => vec![var, Var::Now(coordinate)],
        Var::Local(_) => vec![var],
    }));
    let mut chosen = Vec::new();
    for more in (&all - &near).into_iter().map(Some).chain([None]).rev() {
        let is_near =
            |&at: &usize| read[at].iter().all(|&var| near.contains(&var) || Some(var) == more);
        chosen = (0..premises.len()).filter(is_near).collect();
        budget.spend(10_000 * (1 + chosen.len() as u64))?;
        let known = Term::all(chosen.iter().map(|&at| premises[at].clone()));
        if implies(&known, goal) {
            break;
        }
    }
    Ok(chosen)
}
