//! The three answers to a statement.

use std::fmt;
use std::sync::Arc;

use super::general::Survey;
use bouton_kernel::assertion::{Periodic, Queried};
use bouton_kernel::induction::fixed::Confirmation;
use bouton_kernel::induction::general::Generalisation;
use bouton_kernel::induction::values::SumOfHeaps;
use bouton_kernel::period::{Cycle, Trust};
use bouton_kernel::{Proposition, Proved};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::Int;
use bouton_rules::term::Slots;
use bouton_rules::words::{brief, counted};
use bouton_rules::{Error, Move, Natural, Numeration, Outcome, Position, Result};

/// Whether a [`Statement`](super::Statement) holds, or with other parts a comparison.
#[derive(Clone, Debug)]
pub enum Verdict<P = Proof, C = Counterexample, O = Obstacle> {
    /// It holds for heaps of every size, and every play ends.
    Proved(P),
    /// It is wrong about a position.
    Refuted(C),
    /// Neither was shown.
    Unknown(O),
}

impl<P, C, O> Verdict<P, C, O> {
    /// The proof, if it is proved.
    pub fn proof(&self) -> Option<&P> {
        if let Self::Proved(proof) = self { Some(proof) } else { None }
    }

    /// The counterexample, if it is refuted.
    pub fn counterexample(&self) -> Option<&C> {
        if let Self::Refuted(wrong) = self { Some(wrong) } else { None }
    }

    /// The obstacle, if it is unknown.
    pub fn obstacle(&self) -> Option<&O> {
        if let Self::Unknown(obstacle) = self { Some(obstacle) } else { None }
    }
}

/// What a proof consisted of.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(super) grounds: Arc<Grounds>,
    states: usize,
    is_extended: bool,
}

/// What the kernel has accepted.
#[derive(Debug)]
pub(super) enum Grounds {
    /// With the text of the claim.
    Fixed(Proved<Confirmation>, String),
    General(Proved<Generalisation>),
    SingleHeaps(Proved<SumOfHeaps>),
    /// With the period that it rests on, and what a theorem for that trusts.
    Asserted(Proved<Queried>, Option<(Cycle, Option<Trust>)>),
}

impl Proof {
    pub(super) fn fixed(
        proved: Proved<Confirmation>,
        claim: &str,
        states: usize,
        is_extended: bool,
    ) -> Self {
        Self { grounds: Grounds::Fixed(proved, claim.into()).into(), states, is_extended }
    }

    pub(super) fn general(proved: Proved<Generalisation>, budget: &Budget) -> Result<Self> {
        let states = proved.automaton(&proved.lost, budget)?.states();
        let is_extended = proved.profiling.extension().is_some();
        Ok(Self { grounds: Grounds::General(proved).into(), states, is_extended })
    }

    pub(super) fn of_single_heaps(proved: Proved<SumOfHeaps>, budget: &Budget) -> Result<Self> {
        let states = proved.automaton(&proved.values.graph, budget)?.states();
        Ok(Self { grounds: Grounds::SingleHeaps(proved).into(), states, is_extended: false })
    }

    pub(super) fn asserted(proved: Proved<Queried>, by: Option<&Periodic>, states: usize) -> Self {
        let grounds = Grounds::Asserted(proved, by.map(|it| (it.cycle(), it.theorem()))).into();
        Self { grounds, states, is_extended: false }
    }

    /// The period of one heap that it rests on.
    #[doc(hidden)]
    pub fn period(&self) -> Option<Cycle> {
        if let Grounds::Asserted(_, Some((cycle, _))) = *self.grounds { Some(cycle) } else { None }
    }

    /// The number of heaps that it speaks of; nothing for any number.
    pub fn heap_count(&self) -> Option<usize> {
        match &*self.grounds {
            Grounds::Fixed(proved, _) => Some(proved.classification.arena.heaps),
            Grounds::General(proved) => proved.profiling.stated().heaps,
            Grounds::SingleHeaps(proved) => proved.proposition.heap_count(),
            Grounds::Asserted(proved, _) => Some(proved.scope().heaps),
        }
    }

    /// Whether it proves the Grundy values of one heap, and has the Sprague–Grundy theorem add them.
    #[doc(hidden)]
    pub fn adds_single_heaps(&self) -> bool {
        matches!(*self.grounds, Grounds::SingleHeaps(_))
    }

    /// The size of the automaton of the lost positions; 0 if a period takes its place.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The digits that the automaton reads.
    pub fn digits(&self) -> Numeration {
        match &*self.grounds {
            Grounds::Fixed(proved, _) => proved.numeration(),
            Grounds::Asserted(proved, _) => proved.numeration(),
            Grounds::General(_) | Grounds::SingleHeaps(_) => Numeration::BINARY,
        }
    }

    /// Whether the proof also had to settle positions that the statement does not speak of.
    pub fn is_extended(&self) -> bool {
        self.is_extended
    }
}

/// A position whose outcome is not what the claim says. Its `Display` explains why.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// Nothing for an assertion.
    pub(super) statement: Option<Box<Proposition>>,
    /// Its coordinates as the prover sees them: for a claim about values, with a Nim heap.
    pub(super) point: Vec<Int>,
    pub(super) smallest: bool,
    position: Position,
    lost: bool,
    value: Option<Int>,
    winning: Option<Move>,
    explanation: String,
}

impl Counterexample {
    pub(super) fn explained(
        position: Position,
        lost: bool,
        explanation: String,
        smallest: bool,
    ) -> Self {
        let (point, statement, value, winning) = (position.coordinates(), None, None, None);
        Self { statement, point, smallest, position, lost, value, winning, explanation }
    }

    /// `stuck` says that there is no move.
    pub(super) fn new(
        statement: &Proposition,
        position: Position,
        lost: bool,
        winning: Option<Move>,
        stuck: bool,
        smallest: bool,
    ) -> Result<Self> {
        let ended = position.ending()?.is_some();
        let winning = winning.filter(|_| !ended);
        let why = match &winning {
            Some(winning) => {
                let left = position.after(winning).in_brief();
                &format!("{winning}, which leaves the lost position {left}")
            }
            None if ended => "a rule ends the game here",
            None if stuck && lost => "there is no move",
            None if stuck => "there is no move, and in misère play that wins",
            None => "every move leaves a position that the opponent wins",
        };
        let (said, truth) = if lost { ("won", "loses") } else { ("lost", "wins") };
        let why = format!("The claim calls it {said}, but the player to move {truth}: {why}.");
        let found = Self { winning, ..Self::explained(position, lost, why, smallest) };
        Self { statement: Some(statement.clone().into()), ..found }.in_values(&statement.text)
    }

    /// For a claim `grundy == EXPR`, the same without the Nim heap. That must be the smallest one
    /// with which the claim is wrong about this position.
    fn in_values(mut self, claim: &str) -> Result<Self> {
        let (sum, heaps) = (&self.position, self.position.heaps.len());
        let Some(claimed) = sum.game.stated_value(claim, heaps)? else { return Ok(self) };
        let values = &mut Slots { now: self.point.clone(), ..Slots::default() };
        let claimed = sum.game.quantity_of(&claimed, heaps)?.evaluate(values);
        let claimed = brief(&claimed.map_err(|fault| sum.fault(fault))?);
        let (game, mut point) = (sum.game.without_nim_heap(), self.point.clone());
        let nim_heap = game.setup.rules.states.len();
        let (size, position) = (point.remove(heaps + nim_heap), game.at(point));
        // A winning move in the Nim heap leaves the true value there.
        let winning = self.winning.take().map(|mut it| (it.extras.remove(nim_heap), it));
        let (value, why) = match winning {
            Some((left, option)) if left == size => {
                let left = position.after(&option).in_brief();
                (None, format!("one move reaches that value: {option}, which leaves {left}"))
            }
            winning => {
                let value = winning.map_or(size, |it| it.0);
                (Some(value.clone()), format!("its Grundy value is {}", brief(&value)))
            }
        };
        let explanation = format!("The claim gives it the value {claimed}, but {why}.");
        Ok(Self { position, lost: value == Some(Int::ZERO), value, explanation, ..self })
    }

    /// The position. Its game has the values of any parameters that the statement leaves open.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Its true outcome.
    pub fn outcome(&self) -> Outcome {
        Outcome::from_lost(self.lost)
    }

    /// For a claim `grundy == EXPR`: the true value, unless it is only known to be above EXPR.
    pub fn value(&self) -> Option<Natural> {
        self.value.clone().map(Natural)
    }

    /// A move that wins, if the position is won and the game is not over. None is sought for a claim
    /// about values.
    pub fn winning_move(&self) -> Option<&Move> {
        self.winning.as_ref()
    }

    /// Whether it is known to have the least total of all counterexamples, and to be the first of
    /// those in lexicographic order. Fewer heaps, and then smaller parameters, come before that.
    pub fn is_smallest(&self) -> bool {
        self.smallest
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explanation)
    }
}

/// What stopped a proof, and how far the claim was checked instead. Its `Display` says the latter.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// Nothing for an assertion.
    pub(super) statement: Option<Box<Proposition>>,
    pub(super) is_general: bool,
    pub(super) reason: Error,
    /// The total, and the number of positions.
    pub(super) checked: Option<(u64, u64)>,
    pub(super) exhaustive: bool,
    pub(super) survey: Survey,
}

impl Obstacle {
    pub(super) fn new(statement: &Proposition, reason: Error) -> Self {
        let is_general = statement.is_general();
        Self { statement: Some(Box::new(statement.clone())), is_general, ..Self::to(reason) }
    }

    pub(super) fn to(reason: Error) -> Self {
        let (statement, is_general, checked, survey) = Default::default();
        Self { statement, is_general, reason, checked, exhaustive: true, survey }
    }

    /// Of a statement about any number of heaps: the numbers for which it is proved, ascending.
    pub fn proved_heap_counts(&self) -> &[usize] {
        &self.survey.proved_counts
    }

    /// The construct or the limit.
    pub fn reason(&self) -> &Error {
        &self.reason
    }

    /// The claim is right wherever the heaps total at most this. If it mentions a state, that
    /// was tried only up to twice the total plus 8.
    pub fn checked_total(&self) -> Option<u64> {
        self.checked.map(|(total, _)| total)
    }

    /// The number of those positions.
    pub fn checked_positions(&self) -> u64 {
        self.checked.map_or(0, |(_, positions)| positions)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_general {
            return self.survey.fmt(f);
        }
        let Some((total, positions)) = self.checked else {
            return f
                .write_str("None of the positions that it speaks of was small enough to check.");
        };
        let positions = counted(saturated_size(positions), "position");
        let states =
            if self.exhaustive { "" } else { " and the state is at most twice that plus 8" };
        write!(
            f,
            "The claim is right wherever the heaps total at most {total}{states} ({positions})."
        )
    }
}
