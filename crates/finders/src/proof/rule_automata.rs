//! A game's rules as automata, and one step of reasoning with them.

use rustc_hash::FxHashSet;

use super::logic::{Hazard, Logic, fault_error};
use bouton_kernel::automata::{Automaton, Compiler, Formula, Order, Prober, Track, Value};
use bouton_kernel::logic::{before, next, now};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::Slots;
use bouton_rules::{Error, Move, Numeration, Result};

/// The rules for a fixed number of heaps. A set of positions is an automaton on the `now` tracks,
/// which hold the codes of the coordinates.
#[derive(Debug)]
pub(super) struct RuleAutomata {
    pub logic: Logic,
    pub legal: Automaton,
    pub ended: Automaton,
    ended_lost: Automaton,
    pub moves: Vec<Relation>,
    /// Outside [`confirm_highest_first`](Self::confirm_highest_first), always the lowest first.
    order: Order,
}

/// One kind of move. Whether its ends are legal is left to the sets it is applied to.
#[derive(Debug)]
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

impl RuleAutomata {
    pub fn new(logic: Logic, budget: &Budget) -> Result<Self> {
        let compiler = &mut Compiler::reading(logic.numeration, budget);
        Self::with(logic, Order::LowestFirst, compiler, budget)
    }

    /// If `claim` is its own [`consequence`](Self::consequence) among the legal positions that
    /// satisfy `scope`, the number of its states. The digits are binary.
    pub fn confirm_highest_first(
        logic: &Logic,
        scope: &Formula,
        claim: &Formula,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let compiler = &mut Compiler::in_order(Order::HighestFirst, budget);
        let rules = Self::with(logic.clone(), Order::HighestFirst, compiler, budget)?;
        let within = compiler.compile(scope)?.and(&rules.legal, budget)?;
        let lost = compiler.compile(claim)?.and(&within, budget)?;
        Ok((rules.consequence(&lost, &within, budget)? == lost).then(|| lost.states()))
    }

    fn with(logic: Logic, order: Order, compiler: &mut Compiler, budget: &Budget) -> Result<Self> {
        let legal =
            compiler.compile(&logic.legal)?.valid_on(logic.tracks(), logic.numeration, budget)?;
        let ended = compiler.compile(&logic.ended)?;
        let ended_lost = compiler.compile(&logic.ended_lost)?;
        let mut moves = Vec::new();
        for rule in &logic.moves {
            let ends = rule.changed.iter().flat_map(|&index| [now(index), next(index)]);
            let pairs =
                compiler.compile(&rule.relation)?.valid_on(ends, logic.numeration, budget)?;
            let pairs =
                pairs.exists_reading(order, |track| track >= now(logic.coordinates), budget)?;
            moves.push(Relation { changed: rule.changed.clone(), pairs });
        }
        Ok(Self { logic, legal, ended, ended_lost, moves, order })
    }

    /// Where these moves of one kind start.
    fn starts(&self, relation: &Relation, moves: Automaton, budget: &Budget) -> Result<Automaton> {
        match self.order {
            Order::LowestFirst => moves.exists(is_next, budget),
            // This order is for large automata, where minimising after each track pays.
            Order::HighestFirst => relation.changed.iter().try_fold(moves, |moves, &index| {
                moves.exists_reading(self.order, |track| track == next(index), budget)
            }),
        }
    }

    /// The positions of `within` that are lost, supposing that a move wins exactly when it leads
    /// into `lost`, a set of legal positions. The true set is the one that this leaves unchanged.
    pub fn consequence(
        &self,
        lost: &Automaton,
        within: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        self.step(lost, within, &Automaton::constant(true), budget)
    }

    /// [`consequence`](Self::consequence) for few positions. Cutting the moves down to those
    /// first keeps the subset construction small, however wild `lost` is.
    pub fn consequence_among(
        &self,
        lost: &Automaton,
        few: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        self.step(lost, few, few, budget)
    }

    fn step(
        &self,
        lost: &Automaton,
        within: &Automaton,
        frame: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        let mut losing = within.without(&self.ended, budget)?;
        for (done, relation) in self.moves.iter().enumerate() {
            budget.report("proving", done as u64, Some(self.moves.len() as u64));
            let wins = relation.pairs.and(frame, budget)?.and(&relation.after(lost), budget)?;
            losing = losing.without(&self.starts(relation, wins, budget)?, budget)?;
        }
        if self.logic.misere {
            let mut stuck = losing.clone();
            for relation in &self.moves {
                let moves = relation.ending_in(&self.legal, budget)?;
                stuck = stuck.without(&self.starts(relation, moves, budget)?, budget)?;
            }
            losing = losing.without(&stuck, budget)?;
        }
        losing.or(&within.and(&self.ended_lost, budget)?, budget)
    }

    /// Bad input, if the hazard lies within these positions.
    pub fn avoid(&self, hazard: &Hazard, within: &Automaton, budget: &Budget) -> Result<()> {
        let logic = &self.logic;
        let faults = logic.compile(&hazard.fault, budget)?.and(within, budget)?;
        let results = (0..logic.coordinates).map(next).collect();
        let tracks = [logic.tracks(), results, logic.counter_tracks()].concat();
        let Some(numbers) = self.least(&faults, &tracks, budget)? else { return Ok(()) };
        let (point, rest) = numbers.split_at(logic.coordinates);
        let (results, counters) = rest.split_at(logic.coordinates);
        let [point, next] = [point, results].map(|codes| logic.coding.decode(codes));
        let locals = counters.chunks(2).map(|pair| &pair[0] - &pair[1]).collect();
        let mut values = Slots { now: point.clone(), next, locals };
        let error = match hazard.term.evaluate(&mut values) {
            Err(fault) => fault_error(fault, hazard.source, &logic.game.at(values.now)),
            Ok(_) => logic.game.start(point[..logic.heaps].to_vec()).err().unwrap_or_else(|| {
                Error::not_applicable(format!(
                    "{} may have no value at some position",
                    hazard.source
                ))
            }),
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
        let position = self.logic.game.at(point.to_vec());
        let point = &self.logic.encode(point);
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        for (relation, rule) in self.moves.iter().zip(&self.logic.moves) {
            if moves.len() >= most {
                break;
            }
            let free: Vec<Track> = rule.changed.iter().copied().map(next).collect();
            let fixed = (digits(point), |track| &point[track as usize / 2]);
            for values in
                relation.ending_in(set, budget)?.completions(fixed, &free, most, budget)?
            {
                let mut result = point.to_vec();
                rule.changed.iter().zip(values).for_each(|(&index, value)| result[index] = value);
                let mut result = self.logic.decode(&result);
                let extras = result.split_off(self.logic.heaps);
                let found = Move { extras, ..position.resize((0..).zip(result), rule.spend) };
                moves.extend(seen.insert(found.clone()).then_some(found));
            }
        }
        moves.truncate(most);
        Ok(moves)
    }

    /// The member with the least total of heaps, and then the first in lexicographic order.
    pub fn smallest(&self, set: &Automaton, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let codes = self.least(set, &self.logic.tracks(), budget)?;
        Ok(codes.map(|codes| self.logic.coding.decode(&codes)))
    }

    /// The same, as it stands on these tracks. Codes are ordered like their numbers, but their
    /// totals are not, so the total gets a track of its own.
    fn least(
        &self,
        set: &Automaton,
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let Logic { heaps, coordinates, counters, ref coding, numeration, .. } = self.logic;
        if set.is_empty() {
            return Ok(None);
        }
        if coding.is_plain() {
            return set.least_in(numeration, &[(0..heaps).map(now).collect()], tracks, budget);
        }
        let spare = next(coordinates + 2 * counters);
        let total = Value::total((0..heaps).map(|heap| coding.meaning(heap, before(heap))));
        let summed =
            self.logic.compile(&total.equals(&Value::Track(spare)), budget)?.and(set, budget)?;
        let least = summed.least(&[], &[&[spare], tracks].concat(), budget)?;
        Ok(least.map(|mut numbers| numbers.split_off(1)))
    }

    pub fn contains(&self, set: &Automaton, point: &[Int]) -> bool {
        let codes = self.logic.encode(point);
        set.accepts(digits(&codes), |track| &codes[track as usize / 2])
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
        let legal = rules.logic.misere.then(|| after(&rules.legal));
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
    Ok(bounds.least(&[], &[bound], budget)?.map(|least| numeration.decode(&least[0])))
}

fn digits_small(point: &[u64]) -> u32 {
    64 - point.iter().fold(0, |all, value| all | value).leading_zeros()
}

fn digits(point: &[Int]) -> usize {
    point.iter().map(bit_length).max().unwrap_or(0)
}

pub(super) fn contains_small(set: &Automaton, point: &[u64]) -> bool {
    set.accepts_small(digits_small(point), |track| point[track as usize / 2])
}
