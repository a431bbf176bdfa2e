//! The values of one heap.
//!
//! A number of stones is written as whole periods and a remainder. Where values have a period, that
//! spares the automata any division, which would multiply their states for each part of a split.

use crate::Argument;
use crate::automata::{Bitwise, Formula, Value};
use crate::induction::{Exact, Induction, Moves, Positions, Search};
use crate::logic::{after, before, faultless, next, now};
use crate::period::Cycle;
use bouton_rules::ground::{Descent, Effect, Ranking, Replacement};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Numeration, Result};

/// The variables of a heap. With a period of 1 there is no remainder.
pub const PERIODS: usize = 0;
pub const REMAINDER: usize = 1;
pub const VALUE: usize = 2;
/// Each part of a [`Piece`] has the same variables, this much later than the one before it.
pub const SLOT: usize = 3;

/// Each part multiplies the size of the automata.
const MAX_PARTS: usize = 8;
const VARIABLES: usize = SLOT * (1 + MAX_PARTS);

/// The rules of one heap, which is `Now(0)`.
#[derive(Clone, Debug)]
pub struct HeapGame {
    pub legal: Term,
    /// The player to move has lost.
    pub ended: Term,
    pub misere: bool,
    pub pieces: Vec<Piece>,
}

/// A way to turn `Now(0)` stones into the parts `Next(0)`, `Next(1)` and so on.
#[derive(Clone, Debug)]
pub struct Piece {
    pub condition: Term,
    /// Each is a heap, or else stones that the earlier piece with this index divides further.
    pub parts: Vec<Option<usize>>,
    /// If not, it only serves other pieces.
    pub is_move: bool,
}

/// "Each legal heap has the one value that `graph` gives it." In misère play, its misère value.
#[derive(Debug)]
pub struct HeapValues {
    pub game: HeapGame,
    pub period: u64,
    pub legal: Formula,
    pub graph: Formula,
    /// For each piece: stones and parts that suit it, with values that add up.
    pub relations: Vec<Formula>,
    /// That some move of the heap reaches the value.
    pub reached: Formula,
}

/// The moves of a heap beside a Nim heap.
struct Beside<'a> {
    game: &'a HeapGame,
    period: u64,
    /// For each piece, its condition.
    made: Vec<Formula>,
}

impl HeapGame {
    /// The certificate is the values up to the end of the first period of their cycle.
    pub fn cycling(&self, values: &[u32], cycle: Cycle) -> Result<Argument<HeapValues>> {
        let [periods, remainder, value] =
            [PERIODS, REMAINDER, VALUE].map(|it| Term::from(Var::Now(it)));
        let remainder = if cycle.length == 1 { Term::FALSE } else { remainder };
        let lines = (0..cycle.start + cycle.length).zip(values).map(|(heap, &first)| {
            let later = periods.clone() - Term::number(heap / cycle.length);
            Term::all([
                remainder.clone().equals(Term::number(heap % cycle.length)),
                value.clone().equals(later.clone().times(cycle.step) + Term::number(first)),
                if heap < cycle.start { !later } else { later.at_least(Term::FALSE) },
            ])
        });
        self.valued(cycle.length, &Term::any(lines))
    }

    /// The certificate is `graph`, a condition on the variables of one heap.
    pub fn valued(&self, period: u64, graph: &Term) -> Result<Argument<HeapValues>> {
        let is_own = |at| at == PERIODS || at == VALUE || at == REMAINDER && period > 1;
        if period == 0 || graph.reads(|var| !matches!(var, Var::Now(at) if is_own(at))) {
            return Err(Error::not_applicable(
                "a certificate reads more than a heap and its value",
            ));
        }
        if self.misere && self.pieces.iter().any(|piece| piece.parts.len() != 1) {
            return Err(Error::not_applicable("in misère play the values of heaps do not add up"));
        }
        let made = self.pieces.iter().map(|piece| {
            let goes_on = if piece.is_move { !self.ended.clone() } else { Term::TRUE };
            let allowed = Term::all([goes_on, piece.condition.clone()]);
            let made = of_stones(&allowed, piece.parts.len(), period, "a move")?;
            Ok(made.named("move", "How stones may be taken and divided."))
        });
        let moves = Beside { game: self, period, made: made.collect::<Result<_>>()? };
        let legal = of_stones(&self.legal, 0, period, "`require`")?.named("legal", "A legal heap.");
        // An ending stops play in the heap, but not in the Nim heap.
        let ended = of_stones(&self.ended, 0, period, "an ending")? & Formula::zero(before(VALUE));
        let everywhere = Formula::Constant(true);
        let positions = Positions {
            legal: legal.clone(),
            ended_lost: ended.clone(),
            ended,
            misere: self.misere,
            possible: everywhere.clone(),
        };
        // The region is every legal position, so no move leaves it. A move in the Nim heap lowers
        // that and keeps the heap, so only the other moves need a ranking.
        let induction = Induction::new(&moves, positions, everywhere)?;
        let descent = induction.descent(&moves, &Ranking(vec![Descent::Smaller]))?;
        let outcomes =
            induction.outcomes(&moves, faultless(graph, "the claim", VARIABLES)?, None)?;
        let (relations, reached) = outcomes.winning.working;
        let values = HeapValues {
            game: self.clone(),
            period,
            legal,
            graph: outcomes.lost,
            relations,
            reached,
        };
        Ok(Argument::new(values, [descent, outcomes.duties].concat(), Numeration::BINARY))
    }
}

/// The stones in a slot: the whole in slot 0, and then each part.
fn stones(slot: usize, period: u64) -> Term {
    let [periods, remainder] =
        [PERIODS, REMAINDER].map(|at| Term::from(Var::Now(slot * SLOT + at)));
    if period == 1 { periods } else { periods.times(period) + remainder }
}

/// A condition on `Now(0)` stones and so many parts, for some values of its counters.
pub(super) fn of_stones(
    condition: &Term,
    parts: usize,
    period: u64,
    source: &str,
) -> Result<Formula> {
    if parts > MAX_PARTS {
        return Err(Error::too_large(format!("a proof adds at most {MAX_PARTS} heaps' values")));
    }
    let on_slots = condition.substitute(&|var| match var {
        Var::Now(0) => stones(0, period),
        Var::Next(part) => stones(1 + part, period),
        _ => var.into(),
    });
    let remainders = (0..=parts).filter(|_| period > 1).map(|slot| before(slot * SLOT + REMAINDER));
    let short = remainders.map(|remainder| remainder.below(&Value::constant(period)));
    let holds = Formula::all(short.chain([faultless(&on_slots, source, VARIABLES)?]));
    Ok(holds.exists(|track| track >= now(VARIABLES)))
}

/// A set of stones with values, said of a part.
fn of_part(set: &Formula, part: usize) -> Formula {
    set.renamed(&|track| track + now((1 + part) * SLOT))
}

/// That `made` holds, each part is in its set, and the value is the xor of theirs.
pub(super) fn joined(made: Formula, sets: &[Formula]) -> Formula {
    let values = (1..=sets.len()).map(|slot| before(slot * SLOT + VALUE));
    let adds_up = before(VALUE).equals(&Value::bits(Bitwise::Xor, values));
    let parts = sets.iter().enumerate().map(|(part, set)| of_part(set, part));
    Formula::all([made, adds_up].into_iter().chain(parts))
}

impl Moves for Beside<'_> {
    type Options = Exact<(Vec<Formula>, Formula)>;

    fn kinds(&self) -> &[Formula] {
        &self.made
    }

    fn before(&self, kind: usize, set: &Formula) -> Result<Formula> {
        Ok(if self.game.pieces[kind].is_move { set.clone() } else { Formula::Constant(true) })
    }

    fn after(&self, kind: usize, set: &Formula) -> Result<Formula> {
        let heaps = self.game.pieces[kind].parts.iter().enumerate().filter(|it| it.1.is_none());
        Ok(Formula::all(heaps.map(|(part, _)| of_part(set, part))))
    }

    fn lowers(&self, kind: usize, ranking: &Ranking) -> Result<Formula> {
        // The heaps made of stones that are divided further are smaller, as that piece has to show.
        let largest = self.game.pieces[kind]
            .parts
            .iter()
            .zip(1..)
            .map(|(further, slot)| stones(slot, self.period) - Term::number(further.is_some()));
        let heap =
            Replacement { index: Term::FALSE, from: stones(0, self.period), to: largest.collect() };
        let lowered = ranking.lowered(&Effect { heaps: vec![heap], ..Effect::default() });
        faultless(&lowered, "a rank", VARIABLES)
    }

    fn options(&self, Search { within, goal, aim, .. }: Search) -> Result<Self::Options> {
        let (mut relations, mut sets) = (Vec::new(), Vec::<Formula>::new());
        for (piece, made) in self.game.pieces.iter().zip(&self.made) {
            let parts = piece.parts.iter().map(|part| part.map_or(goal, |it| &sets[it]).clone());
            let relation = joined(made.clone(), &Vec::from_iter(parts));
            let relation = relation.named("parts", "Parts of the stones, with values that add up.");
            let set = relation.clone().exists(|track| track >= now(SLOT));
            sets.push(set.named("total", "The stones have such parts."));
            relations.push(relation);
        }
        let moves = sets.into_iter().zip(&self.game.pieces).filter(|it| it.1.is_move);
        let reached =
            Formula::any(moves.map(|it| it.0)).named("reaches", format!("The heap has {aim}."));
        let lowered = goal.renamed(&|track| if track == now(VALUE) { next(VALUE) } else { track });
        let lowered = (lowered & after(VALUE).below(&before(VALUE))).exists(|it| it == next(VALUE));
        let stranded = Formula::all([within.clone(), !reached.clone(), !lowered])
            .named("stranded", format!("Neither the heap nor the Nim heap has {aim}."));
        Ok(Exact { stranded, within: within.clone(), working: (relations, reached) })
    }
}
