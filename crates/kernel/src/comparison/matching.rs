//! The induction that matches the moves of one game with those of another.
//!
//! A certificate gives, for each game, a region in which play stays and ends, and some *known*
//! positions with their outcomes; [`fixed`](crate::induction::fixed) checks both. It also gives a
//! *shadow* relation between the two regions. Call positions p and q *near* if a move from one of
//! them leads to a shadow of the other. Suppose that for each p with the shadow q:
//!
//! 1. if both are known, they have the same outcome;
//! 2. otherwise neither game is over, by an ending or, in misère play, for want of a move; and
//! 3. each move from one of them leads to a position that is known to be won, or near the other.
//!
//! Then p and q have the same outcome, by induction on the rank of p and then that of q. For let p
//! be lost, and q → q' a move. If q' is near p, then either p → p' with the shadow q', and q' is won
//! as p' is; or q' → q'' with the shadow p, and q'' is lost as p is. So every move from q leads to a
//! won position, and q is lost. The same goes from q to p.

use std::sync::Arc;

use super::{Case, Reason};
use crate::automata::{Formula, Track};
use crate::induction::fixed::{Arena, Classification, Enclosure};
use crate::induction::{Search, differ};
use crate::logic::{Coding, now, translated};
use crate::{Argument, Duty, Purpose, Scope};
use bouton_rules::ground::Ranking;
use bouton_rules::narrow::Narrow;
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Numeration, Result};

/// "Each position of the case has a legal image."
///
/// Side 0 is the game, and side 1 the other. In a formula about a pair of positions, their
/// coordinates alternate, since those that a map compares should be neighbours.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pairing {
    pub case: Arc<Case>,
    /// They speak of no position themselves, so a finder is free to say what is known.
    pub arenas: [Argument<Arena>; 2],
    /// The positions of the case, in an arena of their own.
    pub stated: Argument<Arena>,
    /// Those with their legal images.
    pub pairs: Formula,
    /// Those that have none.
    pub astray: Formula,
}

/// The part of a certificate that is about one game.
#[derive(Clone, Debug)]
pub struct Side {
    enclosure: Arc<Enclosure>,
    known: Argument<Classification>,
}

/// "Shadows have the same outcome, and each image is a shadow."
#[derive(Debug)]
#[non_exhaustive]
pub struct Matching {
    pub pairing: Arc<Pairing>,
    pub sides: [Side; 2],
    /// These are about pairs: the shadows, and those of them that are not both known.
    pub shadows: Formula,
    pub open: Formula,
    /// For each side, that it has a move to a shadow of the other.
    pub returns: [Formula; 2],
}

/// The track in a pair for a track of one side.
pub fn paired(side: usize, track: Track) -> Track {
    2 * (track & !1) + now(side) + (track & 1)
}

/// A term about the position of one side, as one about the pair.
pub fn on_side(side: usize, term: &Term) -> Term {
    term.substitute(&|var| match var {
        Var::Now(coordinate) => Var::Now(2 * coordinate + side).into(),
        _ => var.into(),
    })
}

fn of(side: usize, formula: &Formula) -> Formula {
    formula.renamed(&|track| paired(side, track))
}

impl Side {
    /// `lost` speaks for the `known` positions, or else for the whole region.
    pub fn new(
        enclosure: &Argument<Enclosure>,
        lost: &Formula,
        known: Option<&Formula>,
    ) -> Result<Self> {
        Ok(Self {
            enclosure: enclosure.subject().clone(),
            known: enclosure.classified(lost, known)?,
        })
    }

    pub fn known(&self) -> &Argument<Classification> {
        &self.known
    }

    pub fn region(&self) -> &Formula {
        self.enclosure.region()
    }

    pub fn ranking(&self) -> &Ranking {
        &self.enclosure.ranking
    }

    fn playing(&self) -> Formula {
        self.region().clone() & !self.known.arena.positions.ended.clone()
    }
}

impl Pairing {
    pub fn of(case: &Arc<Case>, numeration: Numeration) -> Result<Argument<Self>> {
        let plain = Coding::default();
        let arena = |game, heaps| {
            Arena::of(&Scope { given: Term::FALSE, ..Scope::new(game, heaps) }, &plain, numeration)
        };
        let arenas = [arena(&case.scope.game, case.scope.heaps)?, arena(&case.other, case.heaps)?];
        let stated = Arena::of(&case.scope, &plain, numeration)?;
        let (scope, other) = (of(0, &stated.given), &arenas[1]);

        let (mut images, mut faults) = (vec![scope.clone()], Vec::new());
        for (coordinate, image) in case.image.iter().enumerate() {
            let equal = on_side(1, &Var::Now(coordinate).into()).equals(on_side(0, image));
            let equal = translated(&equal, "the map", 0)?;
            faults.push(equal.fault);
            images.extend(
                (!numeration.is_binary()).then(|| Formula::Valid(paired(1, now(coordinate)))),
            );
            images.push(equal.meaning);
        }
        let images = Formula::all(images).named("image", "A position spoken of, and its image.");
        let pairs = images.clone() & of(1, &other.positions.legal);
        let astray = scope.clone() & !pairs.clone().exists(|track| track & now(1) != 0);
        let unclear = other.translate(&case.other.ground(case.heaps)?.require, "`require`")?.fault;
        let duties = vec![
            Duty::new(
                Purpose::Meaning,
                "the map has no value somewhere",
                Formula::any(faults) & scope,
            ),
            Duty::new(
                Purpose::Meaning,
                "`require` has no value at an image",
                of(1, &unclear) & images,
            ),
            Duty::new(Purpose::Claim, "an image is no legal position", astray.clone()),
        ];
        let pairing = Self { case: case.clone(), arenas, stated: stated.clone(), pairs, astray };
        Ok(stated.then(pairing, duties))
    }

    /// A formula about a pair, said of the pair after a move of this kind on one side.
    pub fn after(&self, side: usize, kind: usize, formula: &Formula) -> Formula {
        let changed = &self.arenas[side].transitions[kind].changed;
        let is_changed = |track| changed.iter().any(|&it| paired(side, now(it)) == track);
        formula.renamed(&|track| track + Track::from(is_changed(track)))
    }
}

impl Argument<Pairing> {
    /// The shadows are the pairs of the two regions that satisfy `shadows`.
    pub fn matched(&self, sides: [Side; 2], shadows: &Formula) -> Result<Argument<Reason>> {
        let is_own =
            |side: usize| Arc::ptr_eq(&sides[side].known.arena, self.arenas[side].subject());
        let is_position = |&track: &Track| {
            track % 2 == 0 && track / 4 < self.arenas[track as usize / 2 % 2].coordinates.to_u32()
        };
        if !is_own(0) || !is_own(1) || !shadows.tracks().iter().all(is_position) {
            return Err(Error::not_applicable("a certificate is not about these two positions"));
        }
        let each = |set: &dyn Fn(&Side) -> Formula| [0, 1].map(|side| of(side, &set(&sides[side])));
        let both = |set: &dyn Fn(&Side) -> Formula| Formula::all(each(set));
        let shadows = (shadows.clone() & both(&|it| it.region().clone()))
            .named("shadows", "Pairs with the same outcome, as is checked below.");
        let known = both(&|it| it.known.known.clone());
        let open = (shadows.clone() & !known.clone()).named("open", "Shadows, and not both known.");
        let [first, second] = each(&|it| it.known.lost.clone());
        let won = each(&|it| it.known.known.clone() & !it.known.lost.clone());
        let over = each(&|it| {
            let (arena, within) = (&it.known.arena, &it.playing());
            let search =
                Search { within, goal: &arena.positions.legal, aim: "a move", is_narrow: false };
            let stuck = arena.positions.misere.then(|| arena.stranded(search));
            Formula::any(stuck.into_iter().chain([arena.positions.ended.clone()]))
        });
        let returns = [0, 1].map(|side| {
            let kinds = self.arenas[side].moves.iter().enumerate().map(|(kind, made)| {
                (of(side, made) & self.after(side, kind, &shadows)).exists(|track| track % 2 == 1)
            });
            (of(side, &sides[side].playing()) & Formula::any(kinds))
                .named("returns", format!("Game {} has a move to a shadow of the other.", side + 1))
        });

        let duty = |about: &str, breach| Duty::new(Purpose::Outcomes, about, Formula::all(breach));
        let mut duties = [sides[0].known.duties(), sides[1].known.duties()].concat();
        duties.extend([
            Duty::new(
                Purpose::Claim,
                "an image is no shadow",
                self.pairs.clone() & !shadows.clone(),
            ),
            duty(
                "a position and its shadow have different outcomes",
                vec![shadows.clone(), known, differ(&first, &second)],
            ),
            duty(
                "one game is over while the other goes on",
                vec![open.clone(), Formula::any(over)],
            ),
        ]);
        for (side, arena) in self.arenas.iter().enumerate() {
            for (kind, made) in arena.moves.iter().enumerate() {
                let after = |formula: &Formula| self.after(side, kind, formula);
                let lands = after(&of(side, &arena.positions.legal));
                let excuses = [&won[side], &returns[1 - side], &returns[side]].map(|it| !after(it));
                let about = "a move is neither copied in the other game, nor known to lose";
                duties.push(duty(about, [[of(side, made), lands, open.clone()], excuses].concat()));
            }
        }
        let matching = Matching { pairing: self.subject().clone(), sides, shadows, open, returns };
        Ok(self.then(Reason::Matching(matching.into()), duties))
    }
}
