//! The induction behind every proof about lost positions and Grundy values.
//!
//! A certificate gives a *region* of legal positions, a *ranking*, and the positions that it calls
//! *lost*. Suppose that:
//!
//! 1. no move leaves the region (`Induction::closure`);
//! 2. every move in it lowers the rank (`Induction::descent`);
//! 3. where the game is over, it is called lost exactly if the rules say so; no move joins two
//!    positions called lost; and every other position has a move to one (`Induction::outcomes`).
//!
//! Then every play ends, and a wrong position of least rank cannot exist: so the positions called
//! lost are the lost ones. In misère play, a position with no move is won instead.
//!
//! A certificate may also speak of only a part of the region, the *known* positions. It is then
//! enough that (3) holds there, and that each move from a position called lost leads to a known one.
//! That is a strategy, and it proves a family inside a game that has no pattern.
//!
//! [`fixed`], [`values`] and [`general`] each say what their positions and moves are, and no more.

pub mod fixed;
pub mod general;
#[cfg(test)]
mod tests;
pub mod values;

use crate::automata::Formula;
use crate::{Duty, Purpose};
use bouton_rules::ground::{Ranking, Setup};
use bouton_rules::{Error, Result};

/// The most heaps, states and token counts together.
pub const MAX_COORDINATES: usize = 64;

/// How many there are, unless that is too many.
fn coordinates(setup: &Setup, heaps: usize) -> Result<usize> {
    Some(heaps.saturating_add(setup.extras())).filter(|&it| it <= MAX_COORDINATES).ok_or_else(
        || {
            let most = format!("at most {MAX_COORDINATES} heaps, states and token counts");
            Error::too_large(format!("a proof takes {most}"))
        },
    )
}

/// The sets of positions that the rules give.
#[derive(Clone, Debug)]
pub struct Positions {
    pub legal: Formula,
    /// An ending holds, and the first that holds is `lost if`.
    pub ended: Formula,
    pub ended_lost: Formula,
    pub misere: bool,
    /// Holds of every position, where not all numbers on the tracks describe one.
    pub possible: Formula,
}

/// The moves of a game, kind by kind. A move counts only if it leads to a legal position.
trait Moves {
    type Options: Options;

    /// For each kind, that the tracks describe such a move.
    fn kinds(&self) -> &[Formula];

    /// That a move of this kind starts in `set`.
    fn before(&self, kind: usize, set: &Formula) -> Result<Formula>;

    /// That it ends in `set`.
    fn after(&self, kind: usize, set: &Formula) -> Result<Formula>;

    /// [`Ranking::lowered`], of such a move.
    fn lowers(&self, kind: usize, ranking: &Ranking) -> Result<Formula>;

    fn options(&self, search: Search) -> Result<Self::Options>;
}

/// The question which positions of `within` have a move into `goal`, a set of legal positions.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub within: &'a Formula,
    pub goal: &'a Formula,
    /// Like "a winning move".
    pub aim: &'a str,
    /// A hint that `within` is small.
    pub is_narrow: bool,
}

/// The answer to a [`Search`]. Each formula can be satisfied if there is such a position of
/// `within`. One that can be satisfied although there is none only makes a proof fail.
trait Options {
    /// A position of `set` has such a move. One of the formulas will do.
    fn some(&self, set: &Formula) -> Result<Vec<(String, Formula)>>;

    /// A position of `set` has none.
    fn none(&self, set: &Formula) -> Result<Formula>;

    /// A position of `set` has none, although it has one of `others`.
    fn none_but(&self, others: &Self, set: &Formula) -> Result<Formula>;
}

/// Options that are known exactly, with whatever else was worked out on the way.
struct Exact<T> {
    /// The positions of `within` that have no such move.
    stranded: Formula,
    within: Formula,
    working: T,
}

impl<T> Options for Exact<T> {
    fn some(&self, set: &Formula) -> Result<Vec<(String, Formula)>> {
        let breach = Formula::all([set.clone(), !self.stranded.clone(), self.within.clone()]);
        Ok(vec![("a move".into(), breach)])
    }

    fn none(&self, set: &Formula) -> Result<Formula> {
        Ok(self.stranded.clone() & set.clone())
    }

    fn none_but(&self, others: &Self, set: &Formula) -> Result<Formula> {
        Ok(self.none(set)? & !others.stranded.clone())
    }
}

/// A region in which the induction is to run.
#[derive(Debug)]
struct Induction {
    positions: Positions,
    region: Formula,
    playing: Formula,
    /// For each kind of move, that it starts among `playing`.
    starts: Vec<Formula>,
}

/// What a certificate says of the outcomes, and what it takes for that to be right.
struct Outcomes<O> {
    known: Formula,
    /// A part of `known`.
    lost: Formula,
    /// The moves to those, and in misère play all moves.
    winning: O,
    all: Option<O>,
    duties: Vec<Duty>,
}

impl Induction {
    fn new(moves: &impl Moves, positions: Positions, region: Formula) -> Result<Self> {
        let region = (region & positions.legal.clone())
            .named("region", "Play stays among these positions, as is checked below.");
        let playing = (region.clone() & !positions.ended.clone())
            .named("playing", "In the region, and not over.");
        let starts = (0..moves.kinds().len()).map(|kind| moves.before(kind, &playing));
        Ok(Self { starts: starts.collect::<Result<_>>()?, positions, region, playing })
    }

    /// That no move leaves the region.
    fn closure(&self, moves: &impl Moves) -> Result<Vec<Duty>> {
        let about = "play leaves the positions of the claim";
        self.stay(moves, &self.starts, &self.region, (Purpose::Closure, about))
    }

    /// That every move with one of these starts ends in `set`.
    fn stay(
        &self,
        moves: &impl Moves,
        starts: &[Formula],
        set: &Formula,
        (purpose, about): (Purpose, &str),
    ) -> Result<Vec<Duty>> {
        let outside = (self.positions.legal.clone() & !set.clone()).named("outside", "");
        let each = moves.kinds().iter().zip(starts).enumerate().map(|(kind, (made, start))| {
            let leaves = Formula::all([moves.after(kind, &outside)?, made.clone(), start.clone()]);
            Ok(Duty::new(purpose, about, leaves))
        });
        each.collect()
    }

    /// That every move in the region lowers the rank.
    fn descent(&self, moves: &impl Moves, ranking: &Ranking) -> Result<Vec<Duty>> {
        let each =
            moves.kinds().iter().zip(&self.starts).enumerate().map(|(kind, (made, start))| {
                let lands = moves.after(kind, &self.positions.legal)?;
                let stalls = [made.clone(), !moves.lowers(kind, ranking)?, start.clone(), lands];
                Ok(Duty::new(Purpose::Ending, "some play never ends", Formula::all(stalls)))
            });
        each.collect()
    }

    /// That `lost` is right within `part`, or else in the whole region.
    fn outcomes<M: Moves>(
        &self,
        moves: &M,
        lost: Formula,
        part: Option<Formula>,
    ) -> Result<Outcomes<M::Options>> {
        let Positions { legal, ended, ended_lost, misere, possible } = self.positions.clone();
        let is_narrow = part.is_some();
        let (known, playing) = match part {
            None => (self.region.clone(), self.playing.clone()),
            Some(part) => {
                let known = (part & self.region.clone())
                    .named("known", "The positions whose outcome is stated.");
                (known.clone(), (known & !ended.clone()).named("judged", "Known, and not over."))
            }
        };
        let lost = (lost & known.clone()).named("lost", "The lost positions, as is checked below.");
        let won = !lost.clone();

        let duty = |about: &str, breach| Duty::new(Purpose::Outcomes, about, breach);
        let misjudged = Formula::all([ended, known.clone(), possible, differ(&lost, &ended_lost)]);
        let mut duties = vec![duty("an ending contradicts the claim", misjudged)];
        let search = |goal, aim| moves.options(Search { within: &playing, goal, aim, is_narrow });
        let winning = search(&lost, "a winning move")?;
        duties.extend(winning.some(&lost)?.into_iter().map(|(source, breach)| {
            duty(&format!("{source} leads from one position called lost to another"), breach)
        }));
        let all = misere.then(|| search(&legal, "a move")).transpose()?;
        let helpless = match &all {
            None => winning.none(&won)?,
            Some(all) => {
                duties.push(duty(
                    "a position called lost has no move, and so is won",
                    all.none(&lost)?,
                ));
                winning.none_but(all, &won)?
            }
        };
        duties.push(duty("a position called won has no move to one called lost", helpless));
        if is_narrow {
            let losing = (lost.clone() & playing).named("losing", "Called lost, and not over.");
            let starts = (0..self.starts.len()).map(|kind| moves.before(kind, &losing));
            let about =
                "a move leads from a position called lost to one whose outcome is not stated";
            let starts = starts.collect::<Result<Vec<_>>>()?;
            duties.extend(self.stay(moves, &starts, &known, (Purpose::Outcomes, about))?);
        }
        Ok(Outcomes { known, lost, winning, all, duties })
    }
}

/// That the outcome of every position in `scope` is stated.
fn coverage(scope: &Formula, known: &Formula) -> Duty {
    let about = "the claim speaks of a position whose outcome is not stated";
    Duty::new(Purpose::Claim, about, scope.clone() & !known.clone())
}

/// That within `scope` the claim holds exactly of the lost positions.
fn agreement(scope: &Formula, claim: &Formula, lost: &Formula) -> Duty {
    let about = "the claim differs from what is shown";
    Duty::new(Purpose::Claim, about, scope.clone() & differ(lost, claim))
}

pub(crate) fn differ(first: &Formula, second: &Formula) -> Formula {
    Formula::choice(first, !second.clone(), second.clone())
}
