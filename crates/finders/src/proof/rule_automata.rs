//! A game's rules as automata, for the finders to compute with.

use rustc_hash::FxHashSet;

use super::probe::Prober;
use bouton_engines::members::{completions, least, least_in};
use bouton_kernel::Argument;
use bouton_kernel::automata::{Automaton, Compiler, Formula, Track, Value};
use bouton_kernel::induction::Search;
use bouton_kernel::induction::fixed::{Arena, Hazard};
use bouton_kernel::logic::{before, next, now};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::{Fault, Slots};
use bouton_rules::{Error, Move, Numeration, Position, Result};

/// The formulas of an arena, decided.
#[derive(Clone, Debug)]
pub(super) struct RuleAutomata {
    pub arena: Argument<Arena>,
    pub legal: Automaton,
    pub ended: Automaton,
    pub ended_lost: Automaton,
    pub moves: Vec<Relation>,
}

/// One kind of move. Whether its ends are legal is left to the sets it is applied to.
#[derive(Clone, Debug)]
pub(super) struct Relation {
    /// Ascending. The other coordinates keep their value and have no `next` track.
    pub changed: Vec<usize>,
    pub pairs: Automaton,
}

fn is_next(track: Track) -> bool {
    track % 2 == 1
}

impl Relation {
    fn changes(&self, track: Track) -> bool {
        self.changed.contains(&(track as usize / 2))
    }

    /// "The position after the move is in `set`."
    pub fn after(&self, set: &Automaton) -> Automaton {
        set.renamed(|track| track + Track::from(self.changes(track)))
    }

    /// The moves that end in `set`.
    pub fn ending_in(&self, set: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.pairs.and(&self.after(set), budget)
    }

    /// Where such a move leads into `set`.
    pub fn sources(&self, set: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.ending_in(set, budget)?.exists(is_next, budget)
    }

    /// Where such moves lead from `set`.
    pub fn targets(&self, set: &Automaton, budget: &Budget) -> Result<Automaton> {
        let replaced = |track| !is_next(track) && self.changes(track);
        Ok(self.pairs.and(set, budget)?.exists(replaced, budget)?.renamed(|track| track & !1))
    }
}

/// The union of a set for each of some kinds of move.
pub(super) fn over_moves<'a>(
    moves: impl IntoIterator<Item = &'a Relation>,
    budget: &Budget,
    each: &dyn Fn(&Relation) -> Result<Automaton>,
) -> Result<Automaton> {
    moves.into_iter().try_fold(Automaton::constant(false), |all, it| all.or(&each(it)?, budget))
}

impl RuleAutomata {
    pub fn new(arena: Argument<Arena>, budget: &Budget) -> Result<Self> {
        let (mut compiler, positions) = (arena.compiler(budget), &arena.positions);
        let legal = compiler.decide(&positions.legal)?;
        let ended = compiler.decide(&positions.ended)?;
        let ended_lost = compiler.decide(&positions.ended_lost)?;
        let moves = arena.moves.iter().zip(&arena.transitions).map(|(made, transition)| {
            Ok(Relation { changed: transition.changed.clone(), pairs: compiler.decide(made)? })
        });
        Ok(Self { moves: moves.collect::<Result<_>>()?, arena, legal, ended, ended_lost })
    }

    pub fn compile(&self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        self.arena.compiler(budget).compile(formula)
    }

    /// The positions of `within` that are lost, supposing that a move wins exactly when it leads
    /// into `lost`, a set of legal positions.
    pub fn consequence(
        &self,
        lost: &Automaton,
        within: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        let playing = &as_formula(within.without(&self.ended, budget)?);
        let stranded =
            |goal| self.arena.stranded(Search { within: playing, goal, aim: "", is_narrow: false });
        let (positions, lost) = (&self.arena.positions, as_formula(lost.clone()));
        let stuck =
            if positions.misere { stranded(&positions.legal) } else { Formula::Constant(false) };
        self.losing(&stranded(&lost), &stuck, within, budget)
    }

    /// The same, given the positions in play that have no winning move, and those that are won for
    /// having no move at all.
    pub fn losing(
        &self,
        helpless: &Formula,
        stuck: &Formula,
        within: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        let playing = self.arena.automaton(&(helpless.clone() & !stuck.clone()), budget)?;
        playing.or(&within.and(&self.ended_lost, budget)?, budget)
    }

    /// Bad input, if the hazard lies within these positions.
    pub fn avoid(&self, hazard: &Hazard, within: &Automaton, budget: &Budget) -> Result<()> {
        let arena = &self.arena;
        let faults = arena.automaton(&hazard.fault, budget)?.and(within, budget)?;
        let results_and_counters = (0..arena.coordinates + 2 * arena.counters).map(next).collect();
        let tracks = [arena.tracks(), results_and_counters].concat();
        let Some(numbers) = self.least(&faults, &tracks, budget)? else { return Ok(()) };
        let (point, rest) = numbers.split_at(arena.coordinates);
        let (results, counters) = rest.split_at(arena.coordinates);
        let [point, next] = [point, results].map(|codes| arena.coding.decode(codes));
        let locals = counters.chunks(2).map(|pair| &pair[0] - &pair[1]).collect();
        let mut values = Slots { now: point.clone(), next, locals };
        let error = match hazard.term.evaluate(&mut values) {
            Err(fault) => fault_error(fault, hazard.source, &arena.scope.game.at(values.now)),
            Ok(_) => {
                arena.scope.game.start(point[..arena.heaps].to_vec()).err().unwrap_or_else(|| {
                    let source = hazard.source;
                    Error::not_applicable(format!("{source} may have no value at some position"))
                })
            }
        };
        Err(hazard.place.iter().cloned().fold(error, Error::at))
    }

    /// The moves from `point` into `set`: up to `most` different ones.
    pub fn moves_into(
        &self,
        point: &[Int],
        set: &Automaton,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Move>> {
        let position = self.arena.scope.game.at(point.to_vec());
        let point = &self.arena.encode(point);
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        for (relation, rule) in self.moves.iter().zip(&self.arena.transitions) {
            if moves.len() >= most {
                break;
            }
            let free: Vec<Track> = rule.changed.iter().copied().map(next).collect();
            let fixed = (digits(point), |track| &point[track as usize / 2]);
            for values in
                completions(&relation.ending_in(set, budget)?, fixed, &free, most, budget)?
            {
                let mut result = point.to_vec();
                rule.changed.iter().zip(values).for_each(|(&index, value)| result[index] = value);
                let mut result = self.arena.decode(&result);
                let extras = result.split_off(self.arena.heaps);
                let found = Move { extras, ..position.resize((0..).zip(result), rule.spend) };
                moves.extend(seen.insert(found.clone()).then_some(found));
            }
        }
        moves.truncate(most);
        Ok(moves)
    }

    /// The member with the least total of heaps, and then the first in lexicographic order.
    pub fn smallest(&self, set: &Automaton, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let codes = self.least(set, &self.arena.tracks(), budget)?;
        Ok(codes.map(|codes| self.arena.coding.decode(&codes)))
    }

    /// The same, as it stands on these tracks. Codes are ordered like their numbers, but their
    /// totals are not, so the total gets a track of its own.
    fn least(
        &self,
        set: &Automaton,
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let Arena { heaps, coordinates, counters, ref coding, numeration, .. } = *self.arena;
        if set.is_empty() {
            return Ok(None);
        }
        if coding.is_plain() {
            return least_in(set, numeration, &[(0..heaps).map(now).collect()], tracks, budget);
        }
        let spare = next(coordinates + 2 * counters);
        let sizes = (0..heaps).map(|heap| coding.meaning(heap, before(heap)));
        let total = Value::total(sizes.collect::<Result<Vec<_>>>()?);
        let summed = self.compile(&total.equals(&Value::Track(spare)), budget)?.and(set, budget)?;
        let least = least(&summed, &[], &[&[spare], tracks].concat(), budget)?;
        Ok(least.map(|mut numbers| numbers.split_off(1)))
    }

    pub fn contains(&self, set: &Automaton, point: &[Int]) -> bool {
        let codes = self.arena.encode(point);
        match codes.iter().map(u64::try_from).collect::<Result<Vec<_>, _>>() {
            Ok(small) => contains_small(set, &small),
            Err(_) => set.accepts(digits(&codes), |track| &codes[track as usize / 2]),
        }
    }
}

/// The [`consequence`](RuleAutomata::consequence) of a guess, one small position at a time.
pub(super) struct Lookahead<'a> {
    rules: &'a RuleAutomata,
    /// For each kind of move, that it ends in a lost position.
    lost: Vec<Automaton>,
    /// The same for a legal one, in misère play, where it matters whether there is a move.
    legal: Option<Vec<Automaton>>,
    prober: Prober,
}

impl<'a> Lookahead<'a> {
    pub fn new(rules: &'a RuleAutomata, lost: &Automaton) -> Self {
        let after = |set: &Automaton| rules.moves.iter().map(|rule| rule.after(set)).collect();
        let legal = rules.arena.positions.misere.then(|| after(&rules.legal));
        Self { rules, lost: after(lost), legal, prober: Prober::default() }
    }

    pub fn is_lost(&mut self, point: &[u64], budget: &Budget) -> Result<bool> {
        let Self { rules, lost, legal, prober } = self;
        budget.spend(100 + 10 * std::mem::take(&mut prober.visits))?;
        let length = digits_small(point);
        let fixed = |track| (!is_next(track)).then(|| point[track as usize / 2]);
        let mut can = |ends: &Vec<Automaton>| {
            let mut moves = rules.moves.iter().zip(ends);
            moves.any(|(rule, end)| prober.can_complete((&rule.pairs, end), length, fixed))
        };
        Ok(match contains_small(&rules.ended, point) {
            true => contains_small(&rules.ended_lost, point),
            false => !can(lost) && legal.as_ref().is_none_or(can),
        })
    }
}

/// An automaton as a part of a certificate.
pub(super) fn as_formula(set: Automaton) -> Formula {
    match set.states() {
        1 => Formula::Constant(!set.is_empty()),
        _ => Formula::Accepted(set.into())
            .named("found", "A set that was found, and is checked below."),
    }
}

pub(super) fn fault_error(fault: Fault, source: &str, position: &Position) -> Error {
    fault.error(&format!("in {source} at position {}", position.in_brief()))
}

/// The largest value of a coordinate in a set, if there is one; 0 in the empty set.
pub(super) fn largest(
    set: &Automaton,
    coordinate: usize,
    numeration: Numeration,
    budget: &Budget,
) -> Result<Option<Int>> {
    let (value, bound) = (now(coordinate), next(coordinate));
    let values = set.exists(|track| track != value, budget)?;
    // Codes are ordered like their numbers.
    let above = Compiler::new(budget).compile(&Value::Track(bound).below(&Value::Track(value)))?;
    let bounds = values.and(&above, budget)?.exists(|track| track == value, budget)?.complement();
    Ok(least(&bounds, &[], &[bound], budget)?.map(|least| numeration.decode(&least[0])))
}

/// The set of the one position with these codes. A coordinate that is left out takes every value.
pub(super) fn at_point<'a>(codes: impl Iterator<Item = (usize, &'a Int)>) -> Formula {
    Formula::all(codes.map(|(at, code)| before(at).equals(&Value::Constant(code.clone()))))
}

/// Counterexamples are ordered by the total of so many heaps, and then lexicographically.
pub(super) fn precedes(first: &[Int], second: &[Int], heaps: usize) -> bool {
    let total = |point: &[Int]| point[..heaps].iter().sum::<Int>();
    (total(first), first) < (total(second), second)
}

pub(super) fn digits_small(point: &[u64]) -> u32 {
    64 - point.iter().fold(0, |all, value| all | value).leading_zeros()
}

pub(super) fn digits(point: &[Int]) -> usize {
    point.iter().map(bit_length).max().unwrap_or(0)
}

pub(super) fn contains_small(set: &Automaton, point: &[u64]) -> bool {
    set.accepts_small(digits_small(point), |track| point[track as usize / 2])
}
