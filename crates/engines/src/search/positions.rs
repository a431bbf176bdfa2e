//! The options of a position, by compiled moves where those pay, and else by the rules as written.

use std::ops::ControlFlow::{self, Break, Continue};

use super::keys::{Key, Keys, LARGE, Stored};
use super::repeats_neighbour;
use super::way::{MAX_MOVES, SMALL, WRITTEN_MOVE_STEPS, Way};
use crate::memo::{Seen, Tree};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::error::Stop;
use bouton_rules::ground::GroundMove;
use bouton_rules::{Error, Game, Move, Position, Result, Shortage};

/// So many options are looked up together, which lets their waits for memory overlap.
const BATCH: usize = 32;
/// For a compiled move, while what is known fits in the cache.
const MOVE_STEPS: u64 = 5;
const POSITION_STEPS: u64 = 100;
/// For each node of the moves of another number of heaps, which have to be brought to normal form.
const UNROLLING_STEPS: u64 = 3000;

pub(super) struct Positions {
    pub game: Game,
    keys: Keys,
    /// By the number of heaps.
    ways: Vec<Option<Listing>>,
    /// Where the present search began.
    start: Key,
    spent_before: u64,
    at: Vec<i64>,
    /// The options that have no value yet, for each position on the line of play in turn.
    found: Vec<Key>,
}

struct Listing {
    way: Way,
    /// Whether every play is known to end, once that was asked.
    must_end: Option<bool>,
}

/// The positions one move away that have no value yet.
pub(super) struct Unsettled {
    /// Where they begin in `found`.
    first: usize,
    /// Whether one lost option is enough. Not if the rules might loop: that must be seen.
    may_stop_early: bool,
}

/// Gathers the options of one position.
struct Gathering<'a, 'b> {
    seen: &'a mut Seen<'b, Stored>,
    keys: &'a mut Vec<Key>,
    /// Its keys begin at `first`. Those before `unknown` were looked up, and have no value.
    first: usize,
    unknown: usize,
    /// The most that had no value, before the list was begun again.
    most_unknown: usize,
    has_move: bool,
    may_stop_early: bool,
}

impl Gathering<'_, '_> {
    #[inline(always)]
    fn add(&mut self, key: Key) -> ControlFlow<()> {
        self.keys.push(key);
        if self.keys.len() < self.unknown + BATCH { Continue(()) } else { self.look_up() }
    }

    /// Breaks once further moves are of no use.
    fn look_up(&mut self) -> ControlFlow<()> {
        self.has_move |= self.keys.len() > self.first;
        for at in self.unknown..self.keys.len() {
            let key = self.keys[at];
            if !self.seen.note_known(&Stored(key)) {
                self.keys[self.unknown] = key;
                self.unknown += 1;
            } else if self.may_stop_early && self.seen.has_zero() {
                self.clear();
                return Break(());
            }
        }
        self.keys.truncate(self.unknown);
        if self.unknown > self.first + MAX_MOVES { Break(()) } else { Continue(()) }
    }

    /// A share that ran out among the moves of one position, after so many `steps`, shows what the
    /// next try would need. Each move may lead to a position with as many, but a try that can list
    /// the most that are allowed is worth making: they may all end the game.
    fn explain(&self, error: Error, steps: u64) -> Error {
        let moves = self.most_unknown.max(self.unknown - self.first) as u64;
        let listing = (steps / moves.max(1)).saturating_mul(2 * MAX_MOVES as u64);
        let need = listing.min(MOVE_STEPS * moves.pow(2) / 2);
        match error.stop() {
            Some(Stop::Share) => error.short_of(Shortage::Work(Some(need))),
            _ => error,
        }
    }

    fn clear(&mut self) {
        self.most_unknown = self.most_unknown.max(self.unknown - self.first);
        self.keys.truncate(self.first);
        self.unknown = self.first;
    }
}

impl Positions {
    pub fn new(start: &Position) -> Self {
        let (game, keys) = (start.game.clone(), Keys::new(start));
        Self { game, keys, ways: vec![], start: 0, spent_before: 0, at: vec![], found: vec![] }
    }

    pub fn key(&mut self, position: &Position) -> Key {
        self.keys.of_position(position)
    }

    pub fn begin_at(&mut self, start: Key, budget: &Budget) {
        (self.start, self.spent_before) = (start, budget.spent());
        self.found.clear();
        self.found.shrink_to(1 << 12);
    }

    /// Changes to keys that suit this position. All earlier ones lose their meaning.
    pub fn renew_keys(&mut self, start: &Position) {
        self.keys = Keys::new(start);
        for (heaps, listing) in self.ways.iter_mut().enumerate() {
            if let Some(program) = listing.as_mut().and_then(|it| it.way.program.as_mut()) {
                program.set_fields(self.keys.fields(heaps));
            }
        }
    }

    /// The moves from a large position, if compiled moves list them.
    pub fn moves(&mut self, position: &Position, budget: &Budget) -> Result<Option<Vec<Move>>> {
        let at = position.coordinates().iter().map(|it| it.try_into().unwrap_or(LARGE)).collect();
        self.at = at;
        let listing = self.ways.get_mut(position.heaps.len()).and_then(Option::as_mut);
        let Some(listing) = listing.filter(|_| self.at.iter().any(|&size| size > SMALL)) else {
            return Ok(None);
        };
        let room = position.room_for_moves(budget).min(MAX_MOVES);
        let program = listing.way.enter(&self.at, false, &mut Meter::new(budget))?;
        program.map_or(Ok(None), |program| program.moves(position, room, budget))
    }

    /// Gathers the options, and gives the ending as [`Position::ending`] does.
    fn as_written(
        (game, keys): (&Game, &mut Keys),
        key: Key,
        budget: &Budget,
        options: &mut Gathering,
    ) -> Result<Option<bool>> {
        let position = keys.position(game, key);
        let is_new = |rule: &GroundMove, _: &mut _| {
            !(game.is_interchangeable() && repeats_neighbour(rule, &position.heaps))
        };
        position.visit_some_moves(budget, is_new, |found| {
            let next = position.after(&found);
            let before = keys.bytes();
            let key = keys.of_position(&next);
            let written = 20 * next.heaps.len() as u64 + keys.bytes().saturating_sub(before) / 4;
            budget.spend(WRITTEN_MOVE_STEPS + written)?;
            budget.hold(Self::JOB, keys.bytes())?;
            // These moves cost too much to be made ahead of their use.
            options.keys.push(key);
            Ok(options.look_up())
        })?;
        position.ending()
    }

    fn gather(
        &mut self,
        key: Key,
        options: &mut Gathering,
        meter: &mut Meter,
    ) -> Result<Option<bool>> {
        let heaps = self.at.len() - self.game.setup.extras();
        let steps = if options.seen.memo.count() < 1 << 16 { MOVE_STEPS } else { 12 };
        let Self { game, keys, ways, at, start, .. } = self;
        if ways.len() <= heaps {
            ways.resize_with(heaps + 1, || None);
        }
        let Listing { way, must_end } = match &mut ways[heaps] {
            Some(listing) => listing,
            none => {
                let (way, ground) = (Way::new(game, heaps)?, game.ground(heaps)?);
                let listing = none.insert(Listing { way, must_end: None });
                let nodes: usize = ground.moves.iter().map(|rule| rule.condition.size()).sum();
                meter.spend(UNROLLING_STEPS * nodes as u64)?;
                listing
            }
        };
        if !options.seen.is_valued && must_end.is_none() {
            *must_end = Some(game.ground(heaps)?.ends());
        }
        options.may_stop_early = !options.seen.is_valued && *must_end == Some(true);
        for may_compile in [true, false] {
            if let Some(program) = way.enter(at, key != *start, meter)? {
                return program.options((key, keys), steps, meter, |key| options.add(key));
            }
            if may_compile {
                let written =
                    |budget: &Budget| Self::as_written((game, keys), key, budget, options);
                if let Some(ending) = way.rent(meter.budget, written)? {
                    return Ok(ending);
                }
                let mut later = Vec::new();
                keys.read(*start, &mut later);
                way.compile(game, (at, &later), meter.budget)?;
                way.program.iter_mut().for_each(|program| program.set_fields(keys.fields(heaps)));
                options.clear();
            }
        }
        Self::as_written((game, keys), key, meter.budget, options)
    }
}

impl Tree for Positions {
    type Node = Stored;
    type Options = Unsettled;
    const JOB: &'static str = "the search";

    fn options(
        &mut self,
        &Stored(key): &Stored,
        seen: &mut Seen<Stored>,
        meter: &mut Meter,
    ) -> Result<Unsettled> {
        self.keys.read(key, &mut self.at);
        meter.spend(POSITION_STEPS + 2 * self.at.len() as u64)?;
        let mut found = std::mem::take(&mut self.found);
        let first = found.len();
        let mut options = Gathering {
            seen,
            keys: &mut found,
            first,
            unknown: first,
            most_unknown: 0,
            has_move: false,
            may_stop_early: false,
        };
        let ending = (self.gather(key, &mut options, meter))
            .map_err(|error| options.explain(error, meter.budget.spent() - self.spent_before))?;
        let _ = options.look_up();
        let Gathering { has_move, may_stop_early, .. } = options;
        if found.len() > first + MAX_MOVES {
            meter.spend(10 * MAX_MOVES as u64)?;
            let position = self.keys.position(&self.game, key).in_brief();
            return Err(Error::too_large(format!(
                "{position} has over {MAX_MOVES} moves, too many to search"
            )));
        }
        // A win without a move counts as a move to a lost position.
        if !ending.unwrap_or(has_move || !self.game.is_misere()) {
            seen.note(0);
        }
        // Small positions come first, and keep the line short. Where one lost option is enough, the
        // order decides the cost, so it must not be that of the statements.
        if may_stop_early {
            found[first..].sort_unstable();
        }
        found[first..].reverse();
        self.found = found;
        Ok(Unsettled { first, may_stop_early })
    }

    #[inline]
    fn first_unknown(
        &mut self,
        options: &mut Unsettled,
        seen: &mut Seen<Stored>,
        _: &mut Meter,
    ) -> Result<Option<Stored>> {
        while !(options.may_stop_early && seen.has_zero())
            && let Some(&next) = self.found[options.first..].last()
        {
            if !seen.note_known(&Stored(next)) {
                return Ok(Some(Stored(next)));
            }
            self.found.pop();
        }
        self.found.truncate(options.first);
        Ok(None)
    }

    #[inline]
    fn bytes(&self) -> u64 {
        // While the list grows, it has its old place and one of twice the size.
        self.keys.bytes() + 3 * size_of_val(&self.found[..]) as u64
    }

    fn loop_error(&self, &Stored(from): &Stored, &Stored(to): &Stored) -> Error {
        let [from, to] = [from, to].map(|key| self.keys.position(&self.game, key).in_brief());
        Error::bad_input(format!(
            "the rules loop: {from} can become {to}, and play can lead back to {from}"
        ))
        .with_help("a game has to end; let each move lower the total, or spend a token")
    }
}

#[cfg(test)]
impl Positions {
    pub fn has_compiled(&self) -> bool {
        self.ways.iter().flatten().any(|it| it.way.program.is_some())
    }
}
