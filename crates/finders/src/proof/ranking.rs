//! Proving that a game ends, by a list of measures that every move lowers lexicographically.

use super::rule_automata::{RuleAutomata, largest};
use bouton_kernel::automata::{Automaton, Compiler, Formula, Value};
use bouton_kernel::logic::{after, before, now};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::{Error, Result};

/// A natural number that depends on the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Total(Vec<usize>),
    /// How far a coordinate is below its largest value.
    Room(usize, Int),
}

impl Measure {
    pub fn of(&self, coordinate: impl Fn(usize) -> Value) -> Value {
        match self {
            Self::Total(coordinates) => Value::total(coordinates.iter().copied().map(coordinate)),
            Self::Room(index, most) => coordinate(*index).times(-1).plus(most.clone()),
        }
    }

    /// How much a move of these coordinates lowers the measure.
    pub fn fall(&self, changed: &[usize]) -> Value {
        let moved = |index| if changed.contains(&index) { after(index) } else { before(index) };
        self.of(before).minus(&self.of(moved))
    }
}

/// Each move lowers one of the measures and keeps all before it.
#[derive(Clone, Debug)]
pub(super) struct Ranking(pub Vec<Measure>);

/// The moves that keep every measure so far: the coordinates they change, and their relation.
type Level<'a> = Vec<(&'a [usize], Automaton)>;

impl Ranking {
    /// A ranking for the moves within `region`.
    pub fn find(rules: &RuleAutomata, region: &Automaton, budget: &Budget) -> Result<Self> {
        let logic = &rules.logic;
        let (numbers, numeration) = (logic.heaps + logic.states, logic.numeration);
        let mut compiler = Compiler::reading(numeration, budget);
        // The total comes first where it can, since counterexamples are ordered by it.
        let totals = [0..logic.heaps, numbers..logic.coordinates, 0..numbers];
        let singles = (0..numbers).map(|index| index..index + 1);
        let mut measures: Vec<Measure> = totals
            .into_iter()
            .chain(singles)
            .map(|range| Measure::Total(range.collect()))
            .collect();
        let mut level: Level =
            rules.moves.iter().map(|rule| (&rule.changed[..], rule.pairs.clone())).collect();
        if let Some(ranking) = Self::choose(&measures, level.clone(), &mut compiler, budget)? {
            return Ok(ranking);
        }
        // Some games end only thanks to `require`, an ending, or the positions asked about.
        let playing = region.without(&rules.ended, budget)?;
        for ((_, pairs), rule) in level.iter_mut().zip(&rules.moves) {
            *pairs = rule.ending_in(&rules.legal, budget)?.and(&playing, budget)?;
        }
        for index in 0..numbers {
            measures.extend(
                largest(region, index, numeration, budget)?.map(|most| Measure::Room(index, most)),
            );
        }
        Self::choose(&measures, level, &mut compiler, budget)?.ok_or_else(|| {
            Error::not_applicable("the prover cannot show that every play ends")
                .with_help("it needs moves that lower the total, or the heaps in some fixed order")
        })
    }

    /// Taking any measure that no remaining move raises never spoils a ranking that exists.
    fn choose(
        measures: &[Measure],
        mut level: Level,
        compiler: &mut Compiler,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut chosen = Vec::new();
        level.retain(|(_, pairs)| !pairs.is_empty());
        'search: while !level.is_empty() {
            for measure in measures {
                if let Some(rest) =
                    keeping(measure, &level, compiler, budget)?.filter(|rest| *rest != level)
                {
                    chosen.push(measure.clone());
                    level = rest;
                    continue 'search;
                }
            }
            return Ok(None);
        }
        Ok(Some(Self(chosen)))
    }

    /// A member of lowest rank: the smallest of those.
    pub fn lowest(
        &self,
        rules: &RuleAutomata,
        mut set: Automaton,
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        if set.is_empty() {
            return Ok(None);
        }
        let (mut totals, numeration) = (Vec::new(), rules.logic.numeration);
        for measure in &self.0 {
            match measure {
                Measure::Total(coordinates) => {
                    totals.push(coordinates.iter().copied().map(now).collect());
                }
                Measure::Room(index, _) => {
                    let least = set.least_in(numeration, &totals, &rules.logic.tracks(), budget)?;
                    let earlier = &self.0[..self.0.iter().take_while(|m| *m != measure).count()];
                    let tied = Self(earlier.to_vec()).at_most(&least.unwrap_or_default());
                    set = set.and(&rules.logic.compile(&tied, budget)?, budget)?;
                    let most = Value::Constant(
                        largest(&set, *index, numeration, budget)?.unwrap_or_default(),
                    );
                    set = set.and(
                        &rules.logic.compile(&before(*index).equals(&most), budget)?,
                        budget,
                    )?;
                }
            }
        }
        totals.push((0..rules.logic.heaps).map(now).collect());
        set.least_in(numeration, &totals, &rules.logic.tracks(), budget)
    }

    /// The positions whose rank is at most that of `point`.
    pub fn at_most(&self, point: &[Int]) -> Formula {
        let at_point = |index: usize| Value::Constant(point[index].clone());
        descends(self.0.iter().map(|measure| measure.of(at_point).minus(&measure.of(before))), true)
    }

    /// That a move of these coordinates lowers the rank.
    pub fn lowered(&self, changed: &[usize]) -> Formula {
        descends(self.0.iter().map(|measure| measure.fall(changed)), false)
    }
}

/// That the first of `falls` other than 0 is positive; `tie` if all are 0.
fn descends(falls: impl DoubleEndedIterator<Item = Value>, tie: bool) -> Formula {
    falls.rev().fold(Formula::Constant(tie), |later, fall| {
        let lower = Formula::non_negative(fall.plus(-1));
        Formula::any([lower, Formula::all([Formula::zero(fall), later])])
    })
}

/// The moves that keep the measure, unless one raises it.
fn keeping<'a>(
    measure: &Measure,
    level: &Level<'a>,
    compiler: &mut Compiler,
    budget: &Budget,
) -> Result<Option<Level<'a>>> {
    let mut rest = Vec::new();
    for (changed, pairs) in level {
        let fall = measure.fall(changed);
        let lowers = compiler.compile(&Formula::non_negative(fall.plus(-1)))?;
        let kept = pairs.without(&lowers, budget)?;
        if kept.is_empty() {
            continue;
        }
        if !kept.without(&compiler.compile(&Formula::zero(fall))?, budget)?.is_empty() {
            return Ok(None);
        }
        rest.push((*changed, kept));
    }
    Ok(Some(rest))
}
