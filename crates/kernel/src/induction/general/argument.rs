//! The duties of a general claim: those of the induction, and those that make profiles serve for
//! positions.
//!
//! A move touches a few heaps, so it is a condition on those, on what they become, and on the
//! profile of the rest. A certificate gives a set of *possible* profiles, and the duties are:
//!
//! 1. Adding a heap to no heaps, or to a possible profile, gives a possible one. So the profile of
//!    every position is possible.
//! 2. Each [`Sign`](super::Sign) is inherited. The profile of no heaps lacks it; and if heaps show
//!    it once one more is added, then they did before, or that heap shows it alone.
//! 3. For every possible rest, play stays in the region and ends, moves are finitely many, the
//!    lost positions agree with the endings and the claim, and no move joins two of them.
//! 4. Every other position has a move to a lost one. This needs heaps that are really there, which
//!    `choice` finds by their signs. In misère play it is also enough that every move is on one
//!    heap, and that any heap which has a move also has one to a lost position.

use std::sync::Arc;

use super::choice::{Clue, Stage};
use super::model::MoveKind;
use super::profiling::{Profiling, touched_symbols};
use super::sweeps::TACTIC;
use super::symbol::{Part, Symbol};
use crate::automata::Formula;
use crate::induction::{Induction, Moves, Options, Positions, Search, agreement, coverage};
use crate::logic::translated;
use crate::{Argument, Duty, Purpose};
use bouton_rules::ground::Ranking;
use bouton_rules::term::{Term, Var, implies};
use bouton_rules::{Numeration, Result};

/// "The claim holds for every number of heaps, and every value of the parameters, that it names."
#[derive(Debug)]
pub struct Generalisation {
    pub profiling: Profiling,
    /// Over `Part::Whole`: the claim's positions, the proof's, and the lost ones among those.
    pub scope: Formula,
    pub region: Formula,
    pub lost: Formula,
    /// For each kind of move, those to lost positions; of a sweep, only the tactics that are sure.
    pub wins: Vec<Formula>,
    /// How to find one.
    pub stages: Vec<Stage>,
}

/// An argument that lacks only its ranking, so that a finder can try several.
pub struct Unranked {
    subject: Arc<Generalisation>,
    moves: Vec<Formula>,
    induction: Induction,
    /// The duties that come before those of the ranking, and after them.
    duties: [Vec<Duty>; 2],
}

/// The moves, each said of the heaps that it touches and the profile of the rest.
struct Play<'a> {
    profiling: &'a Profiling,
    moves: &'a [Formula],
}

/// For each kind of move: some into a goal, and what holds if there is one on the touched heaps.
/// Both are exact, but for a sweep.
struct Choices<'a> {
    profiling: &'a Profiling,
    within: Formula,
    moves: Vec<Formula>,
    exist: Vec<Formula>,
    stages: Vec<Stage>,
}

impl Unranked {
    pub fn new(profiling: Profiling) -> Result<Self> {
        let (model, division, possible) =
            (&profiling.model, &profiling.division, &profiling.possible);
        let mut duties = profiling.profile_duties()?;
        // The meaning of a condition, which must have a value wherever `within` holds.
        let mut defined = |term: &Term, source: &str, within: &Formula| -> Result<Formula> {
            let guarded = division.guarded(term, source)?;
            duties.push(no_fault(source, guarded.fault & within.clone() & possible.clone()));
            Ok(guarded.meaning)
        };
        let facts = division.holds(&model.facts)?;
        let legal = defined(&model.require, "`require`", &facts)? & facts;
        let legal = legal.named("legal", "What every position satisfies.");
        let scope = defined(&model.scope, "the given condition", &legal)? & legal.clone();
        let scope = scope.named("given", "The positions spoken of.");
        let region = defined(&model.region, "the given condition", &legal)?;
        let inside = region.clone() & legal.clone();
        let claim = defined(&model.claim, "the claim", &scope)?;
        let claim = claim.named("claim", "Said to hold exactly when lost.");
        let lost = defined(&model.lost, "the claim", &inside)?;
        let positions = Positions {
            ended: defined(&model.ended, "an ending", &inside)?.named("ended", "An ending holds."),
            ended_lost: division.guarded(&model.ended_lost, "an ending")?.meaning,
            misere: model.misere,
            possible: possible.clone(),
            legal,
        };

        let (moves, faults): (Vec<_>, Vec<_>) =
            model.kinds.iter().map(|kind| profiling.read(kind)).collect::<Result<_>>()?;
        let play = Play { profiling: &profiling, moves: &moves };
        let induction = Induction::new(&play, positions, region)?;
        for (((kind, made), fault), start) in
            model.kinds.iter().zip(&moves).zip(faults).zip(&induction.starts)
        {
            let source = format!("line {} of the rules", kind.line);
            let endless = profiling.endless(kind, made)? & start.clone();
            duties.push(no_fault(&source, fault & start.clone()));
            duties.push(Duty::new(
                Purpose::Meaning,
                source + " gives infinitely many moves",
                endless,
            ));
            if let Some(sweep) = &kind.sweep {
                let raises = profiling.across(&division.holds(&sweep.raises)?, kind)?;
                let about =
                    format!("line {} may change any number of heaps, and raise one", kind.line);
                duties.push(Duty::new(
                    Purpose::Meaning,
                    about,
                    made.clone() & raises & start.clone(),
                ));
            }
        }
        duties.extend(induction.closure(&play)?);

        let outcomes = induction.outcomes(&play, lost, None)?;
        let (scope, lost) = (scope & possible.clone(), outcomes.lost);
        let claimed = vec![coverage(&scope, &outcomes.known), agreement(&scope, &claim, &lost)];
        let duties = [
            profiling.restricted(duties)?,
            profiling.restricted([claimed, outcomes.duties].concat())?,
        ];
        let Choices { moves: wins, stages, .. } = outcomes.winning;
        let region = outcomes.known & possible.clone();
        let subject = Generalisation { profiling, scope, region, lost, wins, stages }.into();
        Ok(Self { subject, moves, induction, duties })
    }

    pub fn ranked(&self, ranking: &Ranking) -> Result<Argument<Generalisation>> {
        let (profiling, [earlier, later]) = (&self.subject.profiling, self.duties.clone());
        let descent = self.induction.descent(&Play { profiling, moves: &self.moves }, ranking)?;
        let duties = [earlier, profiling.restricted(descent)?, later].concat();
        Ok(Argument::new(self.subject.clone(), duties, Numeration::BINARY))
    }
}

fn no_fault(source: &str, fault: Formula) -> Duty {
    Duty::new(Purpose::Meaning, format!("{source} has no value at some position"), fault)
}

impl Profiling {
    /// The duties, for those values of their tracks that mean something.
    fn restricted(&self, duties: Vec<Duty>) -> Result<Vec<Duty>> {
        let each = |it: Duty| Ok(Duty::new(it.purpose, it.about, self.somewhere(it.breach)?));
        duties.into_iter().map(each).collect()
    }

    /// That profiles exist, that all are among the possible ones, and that signs are inherited.
    fn profile_duties(&self) -> Result<Vec<Duty>> {
        let (fields, mut duties) = (&self.model.profile.fields, Vec::new());
        for field in self.model.profile.all() {
            let natural =
                Term::all(field.item_of(0).into_iter().map(|it| it.at_least(Term::FALSE)));
            let natural = self.division.guarded(&natural, "an aggregate")?;
            let breach = (natural.fault | !natural.meaning) & self.setting(1)?;
            let about = format!("some heap gives `{}` no value", field.text);
            duties.push(Duty::new(Purpose::Meaning, about, breach));
        }
        let missing = self.one_more(&self.possible)? & !self.possible.clone();
        let about = "some heaps have a profile that is not listed";
        duties.push(Duty::new(Purpose::Profiles, about, missing));
        for &(at, sign) in &self.signs {
            let field = &fields[at];
            let shows = |columns: Vec<Term>| self.division.holds(&field.shows(sign, &columns));
            let owners = shows(field.terms(Part::Rest))?
                | self.division.holds(&self.points_to(Clue::Field(at, sign), 0))?;
            let appears = self.add() & shows(field.terms(Part::Whole))? & !owners;
            let breach = shows(vec![Term::FALSE; field.columns.len()])? | appears;
            let about = format!("no single heap accounts for `{}`", field.text);
            duties.push(Duty::new(Purpose::Profiles, about, breach));
        }
        duties.extend(self.sweep_duties()?);
        Ok(duties)
    }

    /// The moves of one kind, and where their condition has no value. For a sweep, perhaps more.
    fn read(&self, kind: &MoveKind) -> Result<(Formula, Formula)> {
        let line = kind.line;
        let guarded =
            self.division.guarded(&kind.condition, &format!("line {line} of the rules"))?;
        let made = self.division.exists(&kind.counters, self.across(&guarded.meaning, kind)?)?;
        let (fault, others) = (self.across(&guarded.fault, kind)?, self.others_in(kind)?);
        Ok(((made & others.clone()).named("move", format!("From line {line}.")), fault & others))
    }

    /// That a heap or state after the move can be any size. Such rules are bad input. This also
    /// catches a prime that only some parameters or numbers of heaps reach: for the others the heap
    /// stays, whereas here it would be free.
    fn endless(&self, kind: &MoveKind, made: &Formula) -> Result<Formula> {
        let (division, results) = (&self.division, kind.results());
        let sizes = kind.shifts.iter().map(|shift| shift.from);
        let before = sizes.chain(kind.changes.iter().copied().map(Symbol::Now));
        let all = Term::sum(before.map(Symbol::term));
        let is_small = |it: &&Symbol| {
            !kind.condition.can_fail() && implies(&kind.condition, &all.clone().at_least(it.term()))
        };
        let open = results.iter().filter(|it| !is_small(it)).flat_map(|&it| division.variables(it));
        let large = Term::any(open.map(|it| Symbol::Mark.term().less_than(Var::Now(it).into())));
        let exceeded =
            division.exists(&results, translated(&large, "a move", 0)?.meaning & made.clone())?;
        Ok(!division.exists(&[Symbol::Mark], !exceeded)?)
    }

    /// That a position of `set` consists of so many touched heaps, and others with the profile `Rest`.
    fn start(&self, set: &Formula, touched: usize) -> Result<Formula> {
        Ok(self.before(set, touched)? & self.setting(touched)?)
    }
}

impl<'a> Moves for Play<'a> {
    type Options = Choices<'a>;

    fn kinds(&self) -> &[Formula] {
        self.moves
    }

    fn before(&self, kind: usize, set: &Formula) -> Result<Formula> {
        let touched = self.profiling.model.kinds[kind].touched;
        Ok(self.profiling.start(set, touched)?.named("start", "Before a move."))
    }

    fn after(&self, kind: usize, set: &Formula) -> Result<Formula> {
        self.profiling.after(set, &self.profiling.model.kinds[kind])
    }

    fn lowers(&self, kind: usize, ranking: &Ranking) -> Result<Formula> {
        let Profiling { model, division, .. } = self.profiling;
        let (kind, effect) = (&model.kinds[kind], model.kinds[kind].effect(model.states.end));
        match &kind.sweep {
            None => division.holds(&ranking.lowered(&effect)),
            Some(sweep) => {
                self.profiling.across(&division.holds(&sweep.lowers(ranking, effect))?, kind)
            }
        }
    }

    fn options(&self, Search { within, goal, aim, .. }: Search) -> Result<Choices<'a>> {
        let profiling = self.profiling;
        let (mut moves, mut exist, mut surely) = (Vec::new(), Vec::new(), Vec::new());
        for (kind, made) in profiling.model.kinds.iter().zip(self.moves) {
            let some = |hidden: &[Symbol], moves: &Formula| -> Result<Formula> {
                let exists = profiling.division.exists(hidden, moves.clone())?;
                Ok(exists.named("can", format!("There is {aim} from line {}.", kind.line)))
            };
            let about = format!("From line {}, {aim}.", kind.line);
            let mut reach = (profiling.after(goal, kind)? & made.clone()).named("reach", about);
            let mut exists = some(&[kind.results(), profiling.swept()].concat(), &reach)?;
            exist.push(exists.clone());
            if kind.sweep.is_some() {
                reach = profiling.sure_sweeps(kind, reach)?;
                exists = some(&[kind.results(), TACTIC.into()].concat(), &reach)?;
            }
            moves.push(reach);
            surely.push(exists);
        }
        let stages = profiling.stages(&surely, aim)?;
        Ok(Choices { profiling, within: within.clone(), moves, exist, stages })
    }
}

impl Choices<'_> {
    fn start(&self, set: &Formula, touched: usize) -> Result<Formula> {
        self.profiling.start(&(self.within.clone() & set.clone()), touched)
    }
}

impl Options for Choices<'_> {
    fn some(&self, set: &Formula) -> Result<Vec<(String, Formula)>> {
        let each = self.profiling.model.kinds.iter().zip(&self.exist).map(|(kind, exists)| {
            Ok((format!("line {}", kind.line), exists.clone() & self.start(set, kind.touched)?))
        });
        each.collect()
    }

    fn none(&self, set: &Formula) -> Result<Formula> {
        Ok(self.start(set, 0)? & !self.stages[0].succeeds.clone())
    }

    /// A move on a single heap is no obstacle, if that heap also leads to one of these.
    fn none_but(&self, others: &Self, set: &Formula) -> Result<Formula> {
        let profiling = self.profiling;
        let each = self.stages.iter().enumerate().map(|(touched, stage)| {
            let mut moves = profiling.on_chosen(&others.exist, touched);
            if touched == 1 {
                moves = moves & !stage.succeeds.clone();
            }
            (0..touched).rev().try_fold(moves, |later, heap| {
                let with_heap = profiling.singled_out(heap, later)?;
                profiling.division.exists(&touched_symbols(heap..heap + 1), with_heap)
            })
        });
        Ok(self.none(set)? & Formula::any(each.collect::<Result<Vec<_>>>()?))
    }
}
