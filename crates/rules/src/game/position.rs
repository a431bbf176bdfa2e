//! A moment in a game.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashSet;

use super::{Change, Game, Move};
use crate::budget::Budget;
use crate::ground::{GroundMove, Lowering};
use crate::narrow::saturated_size;
use crate::number::{Int, bit_length, printing_steps};
use crate::rules::syntax::{Aggregate, Expr, ExprKind, Items, Source, Stated};
use crate::term::{Fault, Interval, Slots, Term};
use crate::words::{brief, brief_list};
use crate::{Error, Limits, Natural, Result};

/// How the game ends for the player to move, with best play on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Loss,
}

impl Outcome {
    #[doc(hidden)]
    pub fn from_lost(lost: bool) -> Self {
        if lost { Outcome::Loss } else { Outcome::Win }
    }
}

/// A legal position: heaps, state and tokens, seen by the player to move.
#[derive(Clone)]
pub struct Position {
    #[doc(hidden)]
    pub game: Game,
    #[doc(hidden)]
    pub heaps: Vec<Int>,
    /// States, then token counts.
    #[doc(hidden)]
    pub extras: Vec<Int>,
}

/// The uses left of one token.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Its name in the rules.
    pub name: String,
    /// Whether both players draw on one supply; the two counts are then the same.
    pub shared: bool,
    /// Uses left to the player to move.
    pub mine: u64,
    /// Uses left to the opponent.
    pub theirs: u64,
}

impl Position {
    /// The game that this is a position of.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The heaps, in the order given.
    pub fn heaps(&self) -> Vec<Natural> {
        self.heaps.iter().cloned().map(Natural).collect()
    }

    /// Each `state` with its value.
    pub fn state(&self) -> Vec<(&str, Natural)> {
        let names = self.game.setup.rules.states.iter().map(|state| state.rule.name.text.as_str());
        names.zip(self.extras.iter().cloned().map(Natural)).collect()
    }

    /// The tokens, in the order that the rules declare them.
    pub fn tokens(&self) -> Vec<Token> {
        let uses = |extra: usize| u64::try_from(&self.extras[extra]).unwrap_or(u64::MAX);
        let tokens = self.game.setup.tokens.iter().map(|token| Token {
            name: token.name.to_string(),
            shared: token.shared(),
            mine: uses(token.mine),
            theirs: uses(token.theirs),
        });
        tokens.collect()
    }

    /// The first `at_most` legal moves, each once. There are none once the game is over.
    pub fn moves(&self, at_most: usize, limits: &Limits) -> Result<Vec<Move>> {
        self.moves_where(at_most, &Budget::new(limits), |_| Ok(true))
    }

    /// The result for the player to move, if the game is over.
    pub fn result(&self, limits: &Limits) -> Result<Option<Outcome>> {
        if let Some(lost) = self.ending()? {
            return Ok(Some(Outcome::from_lost(lost)));
        }
        let stop = |_| Ok(Break(()));
        let search = self.visit_small_moves_first(&Budget::new(limits), |_| true, stop)?;
        Ok(search.is_continue().then(|| Outcome::from_lost(!self.game.is_misere())))
    }

    /// The position after one of this position's own moves.
    #[must_use]
    pub fn after(&self, played: &Move) -> Position {
        let mut heaps = self.heaps.clone();
        for change in played.changes.iter().rev().filter(|change| change.heap < self.heaps.len()) {
            heaps.splice(change.heap..=change.heap, change.to.iter().map(|part| part.0.clone()));
        }
        let fits = played.extras.len() == self.extras.len();
        let extras = if fits { &played.extras } else { &self.extras }.clone();
        Position { game: self.game.clone(), heaps, extras }
    }

    #[doc(hidden)]
    pub fn coordinates(&self) -> Vec<Int> {
        [&self.heaps[..], &self.extras].concat()
    }

    /// A move, unchecked, that leaves the state alone. `changes` ascend by heap.
    #[doc(hidden)]
    pub fn make_move(&self, changes: Vec<Change>, spend: Option<usize>) -> Move {
        let setup = &self.game.setup;
        let mut extras = self.extras[..setup.rules.states.len()].to_vec();
        extras.extend(setup.pass_turn(spend, |at| self.extras[at].clone(), |n| n - Int::ONE));
        Move { changes, extras, spend: spend.map(|token| setup.tokens[token].name.clone()) }
    }

    /// A move, unchecked, that gives these heaps new sizes and leaves the state alone.
    #[doc(hidden)]
    pub fn resize(
        &self,
        sizes: impl IntoIterator<Item = (usize, Int)>,
        spend: Option<usize>,
    ) -> Move {
        let changed = sizes.into_iter().filter(|(heap, size)| self.heaps[*heap] != *size);
        let mut changes: Vec<Change> = changed
            .map(|(heap, size)| Change::new(heap, self.heaps[heap].clone(), vec![size]))
            .collect();
        changes.sort_by_key(|change| change.heap);
        self.make_move(changes, spend)
    }

    /// Visits the moves, some perhaps more than once; none if an ending holds.
    #[doc(hidden)]
    pub fn visit_moves(
        &self,
        budget: &Budget,
        visit: impl FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.visit_some_moves(budget, |_, _| true, visit)
    }

    /// The same, among the ground moves and the values of their unknowns that `restrict` leaves.
    #[doc(hidden)]
    pub fn visit_some_moves(
        &self,
        budget: &Budget,
        restrict: impl Fn(&GroundMove, &mut Slots<Interval>) -> bool,
        mut visit: impl FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if self.ending()?.is_none() {
            let _ = self
                .game
                .ground(self.heaps.len())?
                .visit_moves(self, budget, &restrict, &mut visit)?;
        }
        Ok(())
    }

    /// Visits the moves of the `wanted` rules, some more than once, starting with those that take
    /// little. From a large heap, a walk up from 0 would be long in reaching them.
    #[doc(hidden)]
    pub fn visit_small_moves_first(
        &self,
        budget: &Budget,
        wanted: impl Fn(&GroundMove) -> bool,
        mut visit: impl FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let reaches = [1, 4, 1024].map(Int::from).into_iter();
        let reaches = reaches.filter(|reach| self.heaps.iter().any(|heap| heap > reach));
        let mut flow = Continue(());
        for reach in reaches.map(Some).chain([None]) {
            let restrict = |rule: &GroundMove, bounds: &mut Slots<Interval>| {
                let Some(reach) = &reach else { return wanted(rule) };
                for &heap in rule.changes.iter().filter(|&&it| it < self.heaps.len()) {
                    bounds.next[heap].low = Some((&self.heaps[heap] - reach).max(Int::ZERO));
                }
                wanted(rule) && !rule.is_split()
            };
            self.visit_some_moves(budget, restrict, |found| {
                flow = visit(found)?;
                Ok(flow)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(flow)
    }

    /// The first `at_most` moves that `wanted` accepts, each once.
    #[doc(hidden)]
    pub fn moves_where(
        &self,
        at_most: usize,
        budget: &Budget,
        mut wanted: impl FnMut(&Move) -> Result<bool>,
    ) -> Result<Vec<Move>> {
        let (mut moves, mut seen) = (Vec::new(), FxHashSet::default());
        if at_most > 0 {
            let bytes = self.move_bytes();
            self.visit_moves(budget, |found| {
                if wanted(&found)? && seen.insert(found.clone()) {
                    moves.push(found);
                    budget.hold("the list of moves", bytes * moves.len() as u64)?;
                }
                Ok(if moves.len() < at_most { Continue(()) } else { Break(()) })
            })?;
        }
        Ok(moves)
    }

    /// How many moves the limits leave room to list and to print; at least one.
    #[doc(hidden)]
    pub fn room_for_moves(&self, budget: &Budget) -> usize {
        let by_work = budget.work_limit() / (4 * printing_steps(self.longest_bits())).max(1);
        saturated_size(by_work.min(budget.memory() / self.move_bytes())).max(1)
    }

    /// A listed move has a heap's old and new sizes, and then their decimal digits.
    fn move_bytes(&self) -> u64 {
        512 + self.longest_bits()
    }

    fn longest_bits(&self) -> u64 {
        self.heaps.iter().chain(&self.extras).map(bit_length).max().unwrap_or(0) as u64
    }

    /// Whether an ending holds, and if so whether the player to move has lost.
    #[doc(hidden)]
    pub fn ending(&self) -> Result<Option<bool>> {
        for ending in &self.game.setup.rules.endings {
            if self.satisfies(&ending.rule.condition, ending)? {
                return Ok(Some(ending.rule.lost));
            }
        }
        Ok(None)
    }

    /// Whether there is a Grundy value: both players have the same moves, and nothing wins outright.
    #[doc(hidden)]
    pub fn has_value(&self) -> bool {
        let setup = &self.game.setup;
        let spent = |extra: usize| self.extras[extra].is_zero();
        setup
            .tokens
            .iter()
            .all(|token| token.shared() || (spent(token.mine) && spent(token.theirs)))
            && setup.rules.endings.iter().all(|ending| ending.rule.lost)
    }

    /// The first `require` that does not hold.
    #[doc(hidden)]
    pub fn broken_requirement(&self) -> Result<Option<&Stated<Expr>>> {
        for require in &self.game.setup.rules.requires {
            if !self.satisfies(&require.rule, require)? {
                return Ok(Some(require));
            }
        }
        Ok(None)
    }

    #[doc(hidden)]
    pub fn check_legal(&self) -> Result<()> {
        let Some(require) = self.broken_requirement()? else { return Ok(()) };
        let message = format!("{} is not a position: {}", self.in_brief(), self.objection(require));
        Err(Error::bad_input(message))
    }

    /// Why a `require` does not hold.
    #[doc(hidden)]
    pub fn objection(&self, require: &Stated<Expr>) -> String {
        if let ExprKind::Aggregate(Aggregate::Distinct, items) = &require.rule.kind
            && matches!(**items, Items::Plain(Source::Heaps { .. }))
        {
            let mut order: Vec<usize> = (0..self.heaps.len()).collect();
            order.sort_by_key(|&heap| &self.heaps[heap]);
            if let Some(pair) =
                order.windows(2).find(|pair| self.heaps[pair[0]] == self.heaps[pair[1]])
            {
                let (first, second, size) = (pair[0] + 1, pair[1] + 1, brief(&self.heaps[pair[0]]));
                return format!(
                    "heaps {first} and {second} are both {size}, and all must be different"
                );
            }
        }
        format!("it breaks the rule `{}`", require.code())
    }

    fn satisfies<T>(&self, condition: &Expr, statement: &Stated<T>) -> Result<bool> {
        let known: Vec<Term> =
            self.heaps.iter().chain(&self.extras).cloned().map(Term::Const).collect();
        let (heaps, extras) = known.split_at(self.heaps.len());
        let term = Lowering::new(&self.game.setup, heaps, extras).condition(condition)?;
        term.holds(&mut Slots::default()).map_err(|fault| self.fault(fault).at(statement.place()))
    }

    #[doc(hidden)]
    pub fn fault(&self, fault: Fault) -> Error {
        fault.error(&format!("at position {}", self.in_brief()))
    }

    /// The heaps and any state, short enough for a message.
    #[doc(hidden)]
    pub fn in_brief(&self) -> String {
        let state =
            self.state().into_iter().map(|(name, n)| format!(" ({name} = {})", brief(&n.0)));
        brief_list(&self.heaps) + &state.collect::<String>()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (&self.heaps, &self.extras) == (&other.heaps, &other.extras)
            && self.game.setup.same_game(&other.game.setup)
    }
}

impl Eq for Position {}

/// The heaps, separated by spaces. The alternate form, `{:#}`, cuts long numbers and rows short.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return f.write_str(&brief_list(&self.heaps));
        }
        f.write_str(&self.heaps.iter().map(Int::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.heaps, self.extras)
    }
}
