//! Finding a ranking, and the positions that are low in it.

use super::rule_automata::{RuleAutomata, largest};
use bouton_engines::members::least_in;
use bouton_kernel::automata::{Automaton, Compiler, Formula, Value};
use bouton_kernel::induction::fixed::Arena;
use bouton_kernel::logic::{before, now};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Descent, Effect, Ranking};
use bouton_rules::number::Int;

/// The moves that no descent so far has taken down: what they do, and their relation.
type Level<'a> = Vec<(&'a Effect, Automaton)>;

/// A ranking that is likely to suit the moves within `region`.
pub(super) fn find(
    rules: &RuleAutomata,
    region: &Automaton,
    budget: &Budget,
) -> Result<Option<Ranking>> {
    let arena = &*rules.arena;
    let numbers = arena.heaps + arena.states;
    let mut compiler = Compiler::reading(arena.numeration, budget);
    // The total comes first where it can, since counterexamples are ordered by it.
    let mut descents =
        vec![Descent::Sum(0..arena.heaps), Descent::Tokens, Descent::Sum(0..numbers)];
    descents.extend((0..numbers).map(|index| Descent::Sum(index..index + 1)));
    let each = arena.transitions.iter().zip(&rules.moves);
    let mut level: Level =
        each.map(|(it, relation)| (&it.effect, relation.pairs.clone())).collect();
    if let Some(ranking) = choose(arena, &descents, level.clone(), &mut compiler, budget)? {
        return Ok(Some(ranking));
    }
    // Some games end only thanks to `require`, an ending, or the positions asked about.
    let playing = region.without(&rules.ended, budget)?;
    for ((_, pairs), rule) in level.iter_mut().zip(&rules.moves) {
        *pairs = rule.ending_in(&rules.legal, budget)?.and(&playing, budget)?;
    }
    for index in 0..numbers {
        let most = largest(region, index, arena.numeration, budget)?;
        descents.extend(most.map(|most| Descent::Room(index, most)));
    }
    choose(arena, &descents, level, &mut compiler, budget)
}

/// Taking any descent in which no remaining move goes up never spoils a ranking that exists.
fn choose(
    arena: &Arena,
    descents: &[Descent],
    mut level: Level,
    compiler: &mut Compiler,
    budget: &Budget,
) -> Result<Option<Ranking>> {
    let mut chosen = Vec::new();
    level.retain(|(_, pairs)| !pairs.is_empty());
    'search: while !level.is_empty() {
        'descents: for descent in descents {
            let (mut rest, mut is_progress) = (Vec::new(), false);
            for (effect, pairs) in &level {
                let (falls, keeps) = descent.conditions(effect);
                let kept = pairs.without(&compiler.compile(&arena.on_codes(&falls)?)?, budget)?;
                is_progress |= kept != *pairs;
                if kept.is_empty() {
                    continue;
                }
                if !kept.without(&compiler.compile(&arena.on_codes(&keeps)?)?, budget)?.is_empty() {
                    continue 'descents;
                }
                rest.push((*effect, kept));
            }
            if is_progress {
                chosen.push(descent.clone());
                level = rest;
                continue 'search;
            }
        }
        return Ok(None);
    }
    Ok(Some(Ranking(chosen)))
}

/// The coordinates whose total a descent of [`find`] looks at.
fn coordinates(arena: &Arena, descent: &Descent) -> std::ops::Range<usize> {
    match descent {
        Descent::Sum(range) => range.clone(),
        Descent::Room(index, _) => *index..index + 1,
        Descent::Tokens => arena.heaps + arena.states..arena.coordinates,
        _ => unreachable!("no other descent is proposed for a fixed number of heaps"),
    }
}

/// A member of lowest rank: the smallest of those.
pub(super) fn lowest(
    rules: &RuleAutomata,
    ranking: &[Descent],
    mut set: Automaton,
    budget: &Budget,
) -> Result<Option<Vec<Int>>> {
    if set.is_empty() {
        return Ok(None);
    }
    let (arena, mut totals) = (&*rules.arena, Vec::new());
    for (place, descent) in ranking.iter().enumerate() {
        let Descent::Room(index, _) = *descent else {
            totals.push(coordinates(arena, descent).map(now).collect());
            continue;
        };
        let least = least_in(&set, arena.numeration, &totals, &arena.tracks(), budget)?;
        let tied = at_most(arena, &ranking[..place], &least.unwrap_or_default());
        set = set.and(&rules.compile(&tied, budget)?, budget)?;
        let most =
            Value::Constant(largest(&set, index, arena.numeration, budget)?.unwrap_or_default());
        set = set.and(&rules.compile(&before(index).equals(&most), budget)?, budget)?;
    }
    totals.push((0..arena.heaps).map(now).collect());
    least_in(&set, arena.numeration, &totals, &arena.tracks(), budget)
}

/// The positions whose rank is at most that of `point`.
pub(super) fn at_most(arena: &Arena, ranking: &[Descent], point: &[Int]) -> Formula {
    ranking.iter().rfold(Formula::Constant(true), |later, descent| {
        let gaps =
            coordinates(arena, descent).map(|it| before(it).times(-1).plus(point[it].clone()));
        let gap = Value::total(gaps).times(if let Descent::Room(..) = descent { -1 } else { 1 });
        Formula::non_negative(gap.plus(-1)) | (Formula::zero(gap) & later)
    })
}
