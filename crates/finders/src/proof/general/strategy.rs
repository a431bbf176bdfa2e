//! Follows an argument at one position: whether it is lost, and which heaps to move in.

use rustc_hash::FxHashSet;

use bouton_engines::members::completions;
use bouton_kernel::Argument;
use bouton_kernel::automata::{Automaton, Formula, Track};
use bouton_kernel::induction::general::{
    Clue, Generalisation, MoveKind, Part, Profiling, Symbol, TACTIC, orders, variable,
};
use bouton_kernel::logic::now;
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::{Slots, Term};
use bouton_rules::{Change, Error, Move, Position, Result};

/// Steps for each node of a term that is evaluated.
const NODE_STEPS: u64 = 30;
/// Steps for finding what one heap becomes in a sweep.
const REPLY_STEPS: u64 = 20_000;

/// The automata of an argument that has no open parameters.
pub(super) struct Strategy {
    region: Automaton,
    lost: Automaton,
    /// For each kind of move.
    wins: Vec<Automaton>,
    /// For each number of chosen heaps.
    clues: Vec<Vec<(Clue, Automaton)>>,
    /// That choosing one heap leads to a winning move.
    first_choice: Option<Automaton>,
    /// What a sweep does to the heaps that are not chosen.
    reply: Automaton,
    /// The columns of `Rest` with `Heap(0)` added.
    added: Vec<Term>,
}

/// Why a heap was chosen.
pub(super) struct Reason {
    pub clue: Clue,
    pub mark: Int,
    pub heap: usize,
}

/// A strategy at one position.
pub(super) struct Walk<'a> {
    profiling: &'a Profiling,
    strategy: &'a Strategy,
    position: &'a Position,
    budget: &'a Budget,
    /// The values of the variables that the automata read.
    tracks: Slots<Int>,
}

impl Strategy {
    pub fn new(argument: &Argument<Generalisation>, budget: &Budget) -> Result<Self> {
        let of = |formula: &Formula| argument.automaton(formula, budget);
        let clues = argument.stages.iter().map(|stage| {
            stage.clues.iter().map(|(clue, serves)| Ok((*clue, of(serves)?))).collect()
        });
        let fields = argument.profiling.model().profile.fields.iter();
        Ok(Self {
            region: of(&argument.region)?,
            lost: of(&argument.lost)?,
            wins: argument.wins.iter().map(of).collect::<Result<_>>()?,
            clues: clues.collect::<Result<_>>()?,
            first_choice: argument.stages.get(1).map(|stage| of(&stage.succeeds)).transpose()?,
            reply: of(argument.profiling.reply())?,
            added: fields.flat_map(|field| field.added(&field.terms(Part::Rest), 0)).collect(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let clues = self.clues.iter().flatten().map(|clue| &clue.1);
        self.wins.iter().chain(clues).chain([&self.lost, &self.reply]).map(Automaton::bytes).sum()
    }

    /// Nothing if the argument does not speak of the position.
    pub fn at<'a>(
        &'a self,
        argument: &'a Generalisation,
        position: &'a Position,
        budget: &'a Budget,
    ) -> Result<Option<Walk<'a>>> {
        let (profiling, tracks) = (&argument.profiling, argument.profiling.division().slots());
        let mut walk = Walk { profiling, strategy: self, position, budget, tracks };
        walk.set(Symbol::Length, &position.heaps.len().into());
        (0..).zip(&position.extras).for_each(|(at, value)| walk.set(Symbol::Now(at), value));
        walk.set_profile(Part::Whole, &[])?;
        Ok(walk.holds(&self.region).then_some(walk))
    }
}

impl Walk<'_> {
    pub fn is_lost(&self) -> bool {
        self.holds(&self.strategy.lost)
    }

    /// The least value of a coordinate that would make the position lost.
    pub fn lost_with(&self, coordinate: usize) -> Result<Option<Int>> {
        let symbol = Symbol::Now(coordinate);
        let found = self.completions(&self.strategy.lost, &[symbol], 1)?.pop();
        Ok(found.and_then(|mut values| values.pop()))
    }

    /// The winning move that the proof finds, with its reasons.
    pub fn winning_move(&mut self) -> Result<Option<(Move, Vec<Reason>)>> {
        let (mut chosen, mut reasons) = (Vec::new(), Vec::new());
        loop {
            self.choose(&chosen)?;
            if let Some(found) = self.moves_on(&chosen, 1)?.pop() {
                // In a sweep, the chosen heaps may have no part of their own.
                reasons.retain(|_| found.changes.iter().all(|it| chosen.contains(&it.heap)));
                return Ok(Some((found, reasons)));
            }
            if let Some(reason) = self.follow_clue(&chosen)? {
                chosen.push(reason.heap);
                reasons.push(reason);
            } else if chosen.is_empty()
                && let Some(heap) = self.try_each_heap()?
            {
                chosen.push(heap);
            } else {
                return Ok(None);
            }
        }
    }

    /// The steps that it takes to list all winning moves. The proof knows only some sweeps.
    pub fn listing_steps(&self) -> f64 {
        if self.profiling.model().kinds.iter().any(|kind| kind.sweep.is_some()) {
            return f64::INFINITY;
        }
        let (heaps, most) = (self.position.heaps.len() as f64, self.strategy.clues.len() - 1);
        let choices = (0..most).fold(1.0, |sets, at| sets * heaps / (at + 1) as f64);
        choices * (heaps * self.steps_to_add() as f64 + 50_000.0)
    }

    /// Different winning moves that `wanted` accepts: all, or `most` of them.
    pub fn winning_moves(
        &mut self,
        most: usize,
        wanted: impl Fn(&Move) -> bool,
    ) -> Result<Vec<Move>> {
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![vec![]];
        while let Some(chosen) = pending.pop().filter(|_| moves.len() < most) {
            self.choose(&chosen)?;
            // A split may come once for each order of its parts.
            for found in self.moves_on(&chosen, most.saturating_mul(24))? {
                let is_unordered = self.position.game.is_interchangeable();
                let key = if is_unordered { sorted_parts(&found) } else { found.clone() };
                moves.extend((wanted(&found) && seen.insert(key)).then_some(found));
            }
            if chosen.len() + 1 < self.strategy.clues.len() {
                let later = chosen.last().map_or(0, |last| last + 1)..self.position.heaps.len();
                pending.extend(later.rev().map(|heap| [&chosen[..], &[heap]].concat()));
            }
        }
        moves.truncate(most);
        Ok(moves)
    }

    fn set(&mut self, symbol: Symbol, number: &Int) {
        let division = self.profiling.division();
        for (variable, value) in
            division.variables(symbol).into_iter().zip(division.encode(symbol, number))
        {
            self.tracks.now[variable] = value;
        }
    }

    fn touch(&mut self, chosen: impl IntoIterator<Item = usize>) {
        for (role, heap) in chosen.into_iter().enumerate() {
            self.set(Symbol::Heap(role), &self.position.heaps[heap]);
            self.set(Symbol::Index(role), &heap.into());
        }
    }

    fn choose(&mut self, chosen: &[usize]) -> Result<()> {
        self.touch(chosen.iter().copied());
        self.set_profile(Part::Rest, chosen)
    }

    fn steps_to_add(&self) -> u64 {
        NODE_STEPS * self.strategy.added.iter().map(Term::size).sum::<usize>() as u64
    }

    /// Calls `visit` with each heap but those left out as `Heap(0)`, until it gives true.
    fn find_heap(
        &self,
        left_out: &[usize],
        values: &mut Slots<Int>,
        mut visit: impl FnMut(&mut Slots<Int>) -> Result<bool, bouton_rules::term::Fault>,
    ) -> Result<Option<usize>> {
        self.budget.spend(self.position.heaps.len() as u64 * self.steps_to_add())?;
        values.now[Symbol::Length.number()] = self.position.heaps.len().into();
        for (heap, size) in self.position.heaps.iter().enumerate() {
            values.now[Symbol::Heap(0).number()].clone_from(size);
            values.now[Symbol::Index(0).number()] = heap.into();
            if !left_out.contains(&heap) && visit(values).map_err(|it| self.position.fault(it))? {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    fn set_profile(&mut self, part: Part, left_out: &[usize]) -> Result<()> {
        let profile = &self.profiling.model().profile;
        let (columns, mut values) =
            (profile.columns(Part::Rest), self.profiling.division().slots());
        let mut sums = Vec::new();
        self.find_heap(left_out, &mut values, |values| {
            for term in &self.strategy.added {
                sums.push(term.evaluate(values)?);
            }
            columns.iter().zip(sums.drain(..)).for_each(|(it, sum)| values.now[it.number()] = sum);
            Ok(false)
        })?;
        for (column, found) in profile.columns(part).into_iter().zip(columns) {
            self.set(column, &values.now[found.number()]);
        }
        Ok(())
    }

    fn length(&self) -> usize {
        self.tracks.now.iter().map(bit_length).max().unwrap_or(0)
    }

    fn holds(&self, set: &Automaton) -> bool {
        set.accepts(self.length(), |track| &self.tracks.now[variable(track)])
    }

    /// Up to `most` lists of values for the symbols that complete a member.
    fn completions(
        &self,
        set: &Automaton,
        symbols: &[Symbol],
        most: usize,
    ) -> Result<Vec<Vec<Int>>> {
        let division = self.profiling.division();
        let mut free: Vec<Track> =
            symbols.iter().flat_map(|&it| division.variables(it)).map(now).collect();
        free.sort_unstable();
        let fixed = (self.length(), |track| &self.tracks.now[variable(track)]);
        let mut values = division.slots();
        let each = completions(set, fixed, &free, most, self.budget)?.into_iter().map(|found| {
            free.iter().zip(found).for_each(|(&track, value)| values.now[variable(track)] = value);
            symbols.iter().map(|&symbol| division.decode(symbol, &mut values)).collect()
        });
        Ok(each.collect())
    }

    fn follow_clue(&self, chosen: &[usize]) -> Result<Option<Reason>> {
        for (clue, serves) in &self.strategy.clues[chosen.len()] {
            let Some(mark) = self.completions(serves, &[Symbol::Mark], 1)?.concat().pop() else {
                continue;
            };
            let (test, mut values) =
                (self.profiling.points_to(*clue, 0), self.profiling.division().slots());
            values.now[Symbol::Mark.number()] = mark.clone();
            let heap = self.find_heap(chosen, &mut values, |values| test.holds(values))?;
            return Ok(heap.map(|heap| Reason { clue: *clue, mark, heap }));
        }
        Ok(None)
    }

    /// In misère play, the proof may only say that any heap with a move will do.
    fn try_each_heap(&mut self) -> Result<Option<usize>> {
        let Some(succeeds) = &self.strategy.first_choice else { return Ok(None) };
        let (sizes, indexed) = (&self.position.heaps, self.profiling.model().indexed);
        let mut heaps = Vec::from_iter(0..sizes.len());
        heaps.sort_by(|&a, &b| sizes[b].cmp(&sizes[a]));
        heaps.dedup_by(|a, b| !indexed && sizes[*a] == sizes[*b]);
        for heap in heaps {
            self.choose(&[heap])?;
            if self.holds(succeeds) {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    /// Up to `most` winning moves of each kind that touches exactly the chosen heaps.
    fn moves_on(&mut self, chosen: &[usize], most: usize) -> Result<Vec<Move>> {
        let (mut moves, kinds) = (Vec::new(), self.profiling.model().kinds.iter());
        for (kind, wins) in kinds.zip(&self.strategy.wins).filter(|it| it.0.touched == chosen.len())
        {
            for order in orders(chosen.len()).into_iter().take(kind.orders()) {
                let heaps: Vec<usize> = order.into_iter().map(|role| chosen[role]).collect();
                self.touch(heaps.iter().copied());
                let tactic = TACTIC.into_iter().filter(|_| kind.sweep.is_some());
                let open = Vec::from_iter(kind.results().into_iter().chain(tactic));
                // Endless tactics may give the same sweep.
                let most = if kind.sweep.is_some() { 1 } else { most };
                for values in self.completions(wins, &open, most)? {
                    let others = self.swept(&heaps, &values[kind.results().len()..])?;
                    moves.push(self.made(kind, &heaps, &values, others));
                }
            }
        }
        self.touch(chosen.iter().copied());
        moves.reverse();
        Ok(moves)
    }

    /// What the tactic, if there is one, does to the heaps that are not chosen.
    fn swept(&mut self, chosen: &[usize], tactic: &[Int]) -> Result<Vec<Change>> {
        let (mut changes, heaps) = (Vec::new(), self.position.heaps.iter().enumerate());
        TACTIC.into_iter().zip(tactic).for_each(|(symbol, value)| self.set(symbol, value));
        for (heap, from) in heaps.filter(|it| !tactic.is_empty() && !chosen.contains(&it.0)) {
            self.budget.spend(REPLY_STEPS)?;
            self.touch([heap]);
            let to = self.completions(&self.strategy.reply, &[Symbol::Left(0)], 1)?.pop();
            let to = to.ok_or_else(|| Error::nothing_found("a move was not found"))?;
            changes.extend((to[0] != *from).then(|| Change::new(heap, from.clone(), to)));
        }
        Ok(changes)
    }

    /// `values` are those of the move's results.
    fn made(&self, kind: &MoveKind, heaps: &[usize], values: &[Int], others: Vec<Change>) -> Move {
        let results = kind.results();
        let value = |symbol: &Symbol| {
            results.iter().position(|it| it == symbol).map(|at| values[at].clone())
        };
        let changes = kind.shifts.iter().zip(heaps).filter_map(|(shift, &heap)| {
            let (from, to) =
                (&self.position.heaps[heap], Vec::from_iter(shift.to.iter().filter_map(value)));
            (!to.is_empty() && to != [from.clone()]).then(|| Change::new(heap, from.clone(), to))
        });
        let mut changes: Vec<Change> = changes.chain(others).collect();
        changes.sort_by_key(|change| change.heap);
        let mut found = self.position.make_move(changes, kind.spend);
        for (coordinate, extra) in found.extras.iter_mut().enumerate() {
            *extra = value(&Symbol::Next(coordinate)).unwrap_or_else(|| extra.clone());
        }
        found
    }
}

pub(super) fn sorted_parts(found: &Move) -> Move {
    let mut sorted = found.clone();
    sorted.changes.iter_mut().for_each(|change| change.to.sort());
    sorted
}
