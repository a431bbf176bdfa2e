//! The moves of so many heaps, compiled for the positions in a box. They may lead out of it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::conditions::Conditions;
use super::keys::{Key, Keys, LARGE};
use super::repeats_neighbour;
use super::way::MAX_MOVES;
use crate::compiled::{COMPILING_STEPS, Code, Run, Solutions, Space, unknown_bounds};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Var};
use bouton_rules::{Game, Move, Position, Result};

/// Compiling takes time and memory for each heap of each rule.
pub(super) const MAX_HEAPS: usize = 64;
/// So often a box is widened to where its moves lead, before it is compiled.
const WIDENINGS: usize = 2;

pub(crate) struct Program {
    game: Game,
    ground: Arc<Ground>,
    pub tops: Vec<i64>,
    require: Code,
    /// Each with whether the player to move has lost.
    endings: Vec<(Code, bool)>,
    /// Each with its index among the ground moves.
    pub(super) rules: Vec<(usize, Solutions)>,
    /// Each has a solution where a rule may have a fault. Such positions are not for a program.
    faults: Vec<Solutions>,
    /// For each rule.
    in_place: Vec<InPlace>,
    /// The lowest bit of each count of tokens.
    token_fields: Vec<u32>,
    pub(super) registers: Vec<i64>,
    next: Vec<i64>,
    rest: Vec<i64>,
    tokens: Vec<i64>,
}

/// How a rule changes a key without making it anew.
enum InPlace {
    /// It sets some fields. `kept` has the bits of the others, but for the tokens. For each new
    /// size: its register, its lowest bit, and the bits that its field cannot hold.
    Fields {
        kept: Key,
        fields: Vec<(usize, u32, i64)>,
    },
    /// It replaces some sorted heaps by the sizes in these registers.
    Sorted(Vec<usize>),
    No,
}

impl Program {
    /// `None` if a position itself may have a fault, or if numbers may pass a machine word.
    pub fn new(game: &Game, mut tops: Vec<i64>, budget: &Budget) -> Result<Option<Self>> {
        let ground = game.ground(tops.len() - game.setup.extras())?;
        let (heaps, free) = (ground.heaps, ground.heaps + ground.states);
        if heaps > MAX_HEAPS {
            return Ok(None);
        }
        budget.spend(COMPILING_STEPS * ground.moves.len() as u64)?;
        let conditions = game.setup.remember([heaps], || Ok(Conditions::of(&ground)))?;
        let Some(Conditions { legal, faults }) = &*conditions else { return Ok(None) };
        let mut spaces = Vec::new();
        for _ in 0..=WIDENINGS {
            for alike in [0..if ground.interchangeable { heaps } else { 0 }, free..ground.width] {
                let top = tops[alike.clone()].iter().copied().max().unwrap_or(0);
                tops[alike].fill(top);
            }
            let Some(found) = self::spaces(&ground, &ground.moves, &tops) else { break };
            let reached = |c: usize| found.iter().map(move |it| it.1.range(Var::Next(c)).1);
            let wider = Vec::from_iter((0..tops.len()).map(|c| reached(c).fold(tops[c], i64::max)));
            let is_closed = wider == tops;
            spaces.push((std::mem::replace(&mut tops, wider), found));
            if is_closed {
                break;
            }
        }
        // The widest box whose numbers fit.
        Ok(spaces.into_iter().rev().find_map(|(tops, spaces)| {
            let space = Space::new(&tops, vec![(0, 0); ground.locals]);
            let endings =
                ground.endings.iter().map(|it| Some((space.compile(&it.condition)?, it.lost)));
            let rules = spaces.iter().map(|(index, space)| {
                let unknowns = Vec::from_iter(ground.moves[*index].unknowns());
                Some((*index, Solutions::new(&legal[*index], &unknowns, space)?))
            });
            let faults = self::spaces(&ground, faults, &tops)?.into_iter().map(|(index, space)| {
                let fault = &faults[index];
                Solutions::new(&fault.condition, &Vec::from_iter(fault.unknowns()), &space)
            });
            Some(Self {
                require: space.compile(&ground.require)?,
                endings: endings.collect::<Option<_>>()?,
                rules: rules.collect::<Option<_>>()?,
                registers: space.registers(),
                game: game.clone(),
                ground: ground.clone(),
                faults: faults.collect::<Option<_>>()?,
                in_place: spaces.iter().map(|_| InPlace::No).collect(),
                token_fields: vec![],
                next: vec![],
                rest: vec![],
                tokens: vec![],
                tops,
            })
        }))
    }

    /// Takes the fields that [`Keys::fields`] gives.
    pub(super) fn set_fields(&mut self, fields: Option<Vec<(u32, u32)>>) {
        let (ground, free) = (&self.ground, self.ground.heaps + self.ground.states);
        let in_place = |(index, _): &(usize, Solutions)| {
            let rule = &ground.moves[*index];
            let Some(fields) = fields.as_ref().filter(|_| rule.splits.is_empty()) else {
                let parts = rule.splits.iter().flat_map(|split| &split.parts);
                let slots = rule.changes.iter().copied().chain(parts.map(|it| ground.width + it));
                return match ground.interchangeable
                    && rule.changes.iter().all(|&c| c < ground.heaps)
                {
                    true => InPlace::Sorted(slots.map(|slot| ground.width + slot).collect()),
                    false => InPlace::No,
                };
            };
            let clear = |key: Key, c: usize| key & !(((1 << fields[c].1) - 1) << fields[c].0);
            let field = |&c: &usize| (ground.width + c, fields[c].0, -1 << fields[c].1);
            let kept = rule.changes.iter().copied().chain(free..ground.width).fold(!0, clear);
            InPlace::Fields { kept, fields: rule.changes.iter().map(field).collect() }
        };
        self.in_place = self.rules.iter().map(in_place).collect();
        self.token_fields = fields.iter().flat_map(|it| &it[free..]).map(|it| it.0).collect();
    }

    #[inline]
    pub fn covers(&self, at: &[i64]) -> bool {
        at.iter().zip(&self.tops).all(|(size, top)| size <= top)
    }

    /// Turns to this position, if it is in the box and its moves have no fault. One that no move
    /// has led to may be illegal.
    #[inline]
    pub fn enter(&mut self, at: &[i64], is_legal: bool, meter: &mut Meter) -> Result<bool> {
        self.registers.iter_mut().zip(at).for_each(|(register, size)| *register = *size);
        let mut suits = self.covers(at) && (is_legal || self.require.holds(&mut self.registers));
        for fault in &self.faults {
            suits = suits && !fault.exist(&mut self.registers, meter)?;
        }
        Ok(suits)
    }

    /// As [`Position::ending`] gives it.
    #[inline]
    fn ending(&mut self, meter: &mut Meter) -> Result<Option<bool>> {
        for (ending, lost) in &self.endings {
            meter.spend(ending.cost)?;
            if ending.holds(&mut self.registers) {
                return Ok(Some(*lost));
            }
        }
        Ok(None)
    }

    /// Takes the work of finding the moves, as far as a search would list them.
    pub(super) fn rehearse(&mut self, meter: &mut Meter) -> Result<()> {
        let (is_over, mut count) = (self.ending(meter)?.is_some(), 0);
        let mut note = |_: &mut [i64], run: Run| {
            count += (run.to - run.from) / run.step as i64 + 1;
            if count > MAX_MOVES as i64 { Break(()) } else { Continue(1) }
        };
        for (_, solutions) in self.rules.iter().filter(|_| !is_over) {
            if solutions.runs(&mut self.registers, meter, &mut note)? {
                break;
            }
        }
        Ok(())
    }

    /// Visits the heaps and states after each move. Returns whether an ending holds.
    pub fn results(
        &mut self,
        meter: &mut Meter,
        mut visit: impl FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<bool> {
        let is_over = self.ending(meter)?.is_some();
        let Self { ground, rules, registers, next, .. } = self;
        for (index, solutions) in rules.iter().filter(|_| !is_over) {
            let follow = |registers: &mut [i64]| {
                write_result(ground, &ground.moves[*index], registers, next);
                visit(next).map_continue(|()| 8 * next.len() as u64)
            };
            if solutions.each(registers, meter, follow)? {
                break;
            }
        }
        Ok(is_over)
    }

    /// Visits the keys of the options, each for so many `steps`, and gives the ending.
    #[inline]
    pub(super) fn options(
        &mut self,
        (key, keys): (Key, &mut Keys),
        steps: u64,
        meter: &mut Meter,
        mut visit: impl FnMut(Key) -> ControlFlow<()>,
    ) -> Result<Option<bool>> {
        if let Some(lost) = self.ending(meter)? {
            return Ok(Some(lost));
        }
        let Self {
            game, ground, rules, in_place, token_fields, registers, next, rest, tokens, ..
        } = self;
        let (heaps, mut passed, mut counts) = (ground.heaps, None, 0);
        for ((index, solutions), in_place) in rules.iter().zip(in_place) {
            let rule = &ground.moves[*index];
            if ground.interchangeable && repeats_neighbour(rule, &registers[..heaps]) {
                continue;
            }
            if !game.setup.tokens.is_empty() && passed.replace(rule.spend) != Some(rule.spend) {
                *tokens = game.setup.pass_turn(rule.spend, |at| registers[heaps + at], |n| n - 1);
                let fields = tokens.iter().zip(&*token_fields);
                counts = fields.fold(0, |all, (uses, lowest)| all | uses.cast_unsigned() << lowest);
            }
            let in_place = if Keys::is_packed(key) { &*in_place } else { &InPlace::No };
            let mut others = None;
            let is_over = solutions.each(
                registers,
                meter,
                #[inline(always)]
                |registers| {
                    let changed = match in_place {
                        InPlace::Fields { kept, fields } => {
                            let (mut key, mut excess) = (key & kept | counts, 0);
                            for &(slot, lowest, beyond) in fields {
                                key |= registers[slot].cast_unsigned() << lowest;
                                excess |= registers[slot] & beyond;
                            }
                            (excess == 0).then_some((key, 0))
                        }
                        InPlace::Sorted(slots) => {
                            let others = others.get_or_insert_with(|| {
                                write_others((ground, rule), registers, tokens, rest);
                                keys.opened(rest, slots.len())
                            });
                            let key = others.and_then(|it| it.with(rest, slots, registers));
                            key.map(|key| (key, (2 + heaps as u64 / 2) * slots.len() as u64))
                        }
                        InPlace::No => None,
                    };
                    let (key, packing) = changed
                        .unwrap_or_else(|| pack((ground, rule), registers, tokens, next, keys));
                    visit(key).map_continue(|()| steps + packing)
                },
            )?;
            if is_over {
                break;
            }
        }
        Ok(None)
    }

    /// The moves from the position that was entered, or `None` if they are more than `most`, or
    /// may split a heap.
    pub(super) fn moves(
        &mut self,
        position: &Position,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move>>> {
        let (heaps, width, mut moves) = (self.ground.heaps, self.ground.width, Vec::new());
        for (index, solutions) in &self.rules {
            let rule = &self.ground.moves[*index];
            let add = |registers: &mut [i64]| {
                let size = |&c: &usize| (c, Int::from(registers[width + c]));
                let (sizes, states) =
                    rule.changes.split_at(rule.changes.partition_point(|&c| c < heaps));
                let mut found = position.resize(sizes.iter().map(size), rule.spend);
                states.iter().map(size).for_each(|(c, value)| found.extras[c - heaps] = value);
                moves.push(found);
                if moves.len() > most { Break(()) } else { Continue(300) }
            };
            if rule.is_split()
                || solutions.each(&mut self.registers, &mut Meter::new(budget), add)?
            {
                return Ok(None);
            }
        }
        Ok(Some(moves))
    }
}

/// Writes the heaps and states after the move that stands in the registers.
#[inline(always)]
fn write_result(ground: &Ground, rule: &GroundMove, registers: &[i64], next: &mut Vec<i64>) {
    next.clear();
    for &size in &registers[..ground.heaps + ground.states] {
        next.push(size);
    }
    rule.changes.iter().for_each(|&c| next[c] = registers[ground.width + c]);
    for split in rule.splits.iter().rev() {
        let mut parts = split.parts.iter().map(|&part| registers[2 * ground.width + part]);
        next[split.heap] = parts.next().expect("a split has a part");
        (split.heap + 1..).zip(parts).for_each(|(at, part)| next.insert(at, part));
    }
}

/// Writes the heaps that the rule leaves alone, the states, and the tokens after it.
#[inline(never)]
fn write_others(
    (ground, rule): (&Ground, &GroundMove),
    registers: &[i64],
    tokens: &[i64],
    rest: &mut Vec<i64>,
) {
    let stays = |c: &usize| !rule.changes.contains(c) && rule.splits.iter().all(|it| it.heap != *c);
    rest.clear();
    rest.extend((0..ground.heaps + ground.states).filter(stays).map(|c| registers[c]));
    rest.extend(tokens);
}

/// The key after that move, and the steps that it took.
#[inline(never)]
fn pack(
    (ground, rule): (&Ground, &GroundMove),
    registers: &[i64],
    tokens: &[i64],
    next: &mut Vec<i64>,
    keys: &mut Keys,
) -> (Key, u64) {
    write_result(ground, rule, registers, next);
    tokens.iter().for_each(|&uses| next.push(uses));
    let key = keys.of(next);
    (key, 4 * next.len() as u64 + if Keys::is_packed(key) { 0 } else { 60 })
}

/// For each rule that may apply in the box, the ranges of its variables.
fn spaces(ground: &Ground, rules: &[GroundMove], tops: &[i64]) -> Option<Vec<(usize, Space)>> {
    let end = |end: &Option<Int>| {
        i64::try_from(end.as_ref()?).ok().filter(|end| (-LARGE..LARGE).contains(end))
    };
    let mut spaces = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let Some(bounds) = unknown_bounds(ground, rule, tops, |_| false) else { continue };
        let mut space = Space::new(tops, vec![(0, 0); ground.locals]);
        for var in rule.unknowns() {
            let Interval { low, high } = &bounds[var];
            space.set_range(var, (end(low)?, end(high)?));
        }
        spaces.push((index, space));
    }
    Some(spaces)
}
