//! Finding a ranking, and the positions that are low in it.

use std::ops::Range;

use super::region::Region;
use super::rule_automata::{RuleAutomata, largest};
use bouton_engines::members::least_in;
use bouton_kernel::automata::{Automaton, Compiler, Formula, Track};
use bouton_kernel::induction::fixed::Arena;
use bouton_kernel::logic::{next, now};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Descent, Effect, Ranking};
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var};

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
    descents.extend([Descent::Filled, Descent::Smaller, Descent::FromSmallest]);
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

/// The natural numbers that make up the rank of a position, the most significant first.
fn measures(arena: &Arena, ranking: &[Descent]) -> Vec<Term> {
    let coordinates = |range: Range<usize>| range.map(|index| Term::from(Var::Now(index)));
    let heaps = Vec::from_iter(coordinates(0..arena.heaps));
    let sorted = || (0..heaps.len()).map(|rank| Term::ranked(&heaps, &Term::number(rank)));
    let of_descent = |descent: &Descent| match descent {
        Descent::Sum(range) => vec![Term::sum(coordinates(range.clone()))],
        Descent::Tokens => {
            vec![Term::sum(coordinates(arena.heaps + arena.states..arena.coordinates))]
        }
        Descent::Room(index, most) => vec![Term::Const(most.clone()) - Var::Now(*index).into()],
        Descent::Filled => vec![Term::sum(heaps.iter().cloned().map(Term::truth))],
        Descent::Smaller => sorted().rev().collect(),
        Descent::FromSmallest => sorted().collect(),
        _ => unreachable!("no other descent is proposed for a fixed number of heaps"),
    };
    ranking.iter().flat_map(of_descent).collect()
}

/// The tracks of which a measure is the total, if it is one.
fn tracks_added(measure: &Term) -> Option<Vec<Track>> {
    let track = |(weight, part): (Int, Term)| match part {
        Term::Var(Var::Now(index)) if weight.is_one() => Some(now(index)),
        _ => None,
    };
    measure.clone().into_sum().1.into_iter().map(track).collect()
}

/// A member of lowest rank: the smallest of those.
pub(super) fn lowest(
    Region { rules, enclosure, .. }: &Region,
    mut set: Automaton,
    budget: &Budget,
) -> Result<Option<Vec<Int>>> {
    if set.is_empty() {
        return Ok(None);
    }
    let (arena, measures) = (&*rules.arena, measures(&rules.arena, &enclosure.ranking.0));
    // The last totals are left to the search for a least member. Each earlier measure gets a track.
    let first_total =
        measures.iter().rposition(|it| tracks_added(it).is_none()).map_or(0, |at| at + 1);
    for measure in &measures[..first_total] {
        let with = |value: Term| {
            rules
                .compile(&arena.on_codes(&measure.clone().equals(value))?, budget)?
                .and(&set, budget)
        };
        let least =
            least_in(&with(Var::Next(0).into())?, arena.numeration, &[], &[next(0)], budget)?;
        let Some(least) = least.and_then(|mut numbers| numbers.pop()) else { return Ok(None) };
        set = with(Term::Const(least))?;
    }
    let totals = measures[first_total..].iter().filter_map(tracks_added);
    let totals = Vec::from_iter(totals.chain([(0..arena.heaps).map(now).collect()]));
    least_in(&set, arena.numeration, &totals, &arena.tracks(), budget)
}

/// The positions whose rank is at most that of `point`.
pub(super) fn at_most(arena: &Arena, ranking: &[Descent], point: &[Int]) -> Result<Formula> {
    let at_point = |var| match var {
        Var::Now(index) => Term::Const(point[index].clone()),
        _ => var.into(),
    };
    arena.on_codes(&measures(arena, ranking).into_iter().rfold(Term::TRUE, |later, measure| {
        let own = measure.substitute(&at_point);
        Term::any([measure.clone().less_than(own.clone()), Term::all([measure.equals(own), later])])
    }))
}
