//! A game's rules for a fixed number of heaps, as formulas.

use crate::automata::{Formula, Track, Value};
use crate::induction::{Exact, Moves, Positions, Search, coordinates};
use crate::logic::{Coding, Guarded, Translation, before, next, now, translated};
use crate::{Argument, Duty, Purpose, Scope};
use bouton_rules::ground::{Effect, Ground, GroundMove, Ranking};
use bouton_rules::number::Int;
use bouton_rules::term::{Term, Var, implies};
use bouton_rules::{Error, Numeration, Place, Result};

/// From so many changed numbers on, a move is split into its [`alternatives`].
const MANY_CHANGES: usize = 3;

/// The coordinates are the heaps, then the state, then the tokens. A set of positions is a formula
/// on the `now` tracks, which hold the codes of the coordinates.
#[derive(Debug)]
pub struct Arena {
    pub scope: Scope,
    pub heaps: usize,
    pub states: usize,
    pub coordinates: usize,
    pub coding: Coding,
    pub numeration: Numeration,
    /// The counters of `for`. Each is a difference of two `next` tracks past the coordinates.
    pub counters: usize,
    pub positions: Positions,
    /// The positions of the scope.
    pub given: Formula,
    pub transitions: Vec<Transition>,
    /// For each of them, its moves. Whether their ends are legal is left open.
    pub moves: Vec<Formula>,
    /// Where the scope itself is bad input, and where an ending or a move is.
    pub scope_hazards: Vec<Hazard>,
    pub play_hazards: Vec<Hazard>,
}

/// One kind of move.
#[derive(Debug)]
pub struct Transition {
    /// Ascending, tokens included. The other coordinates keep their value and have no `next` track.
    pub changed: Vec<usize>,
    pub spend: Option<usize>,
    pub effect: Effect,
}

/// A term, and where it has no value.
#[derive(Clone, Debug)]
pub struct Hazard {
    pub fault: Formula,
    pub term: Term,
    /// Like "the claim".
    pub source: &'static str,
    pub place: Option<Place>,
}

impl Arena {
    /// "The scope is well defined." Refuses, as beyond a limit, rules that automata cannot follow.
    pub fn of(scope: &Scope, coding: &Coding, numeration: Numeration) -> Result<Argument<Self>> {
        let (setup, heaps) = (&scope.game.setup, scope.heaps);
        let coordinates = coordinates(setup, heaps)?;
        if !coding.is_whole() {
            return Err(Error::not_applicable("a certificate gives some heaps no code"));
        }
        let (ground, none) = (scope.game.ground(heaps)?, || Formula::Constant(false));
        let (misere, possible) = (ground.misere, Formula::Constant(true));
        let mut arena = Self {
            scope: scope.clone(),
            heaps,
            states: ground.states,
            coordinates,
            coding: Coding(coding.0.iter().copied().take(heaps + ground.states).collect()),
            numeration,
            counters: ground.locals,
            positions: Positions {
                legal: none(),
                ended: none(),
                ended_lost: none(),
                misere,
                possible,
            },
            given: none(),
            transitions: Vec::new(),
            moves: Vec::new(),
            scope_hazards: Vec::new(),
            play_hazards: Vec::new(),
        };
        let require = arena.translate(&ground.require, "`require`")?;
        arena.read_endings(&ground)?;
        for rule in &ground.moves {
            for rule in alternatives(rule, &ground.require) {
                arena.read_move(&rule).map_err(|error| error.at(rule.place.clone()))?;
            }
        }
        arena.read_scope(&ground.require, require)?;
        let everywhere = Formula::Constant(true);
        let duties = arena.scope_hazards.iter().map(|it| it.avoided(&everywhere)).collect();
        Ok(Argument::new(arena, duties, numeration).in_order(scope.order))
    }

    fn read_endings(&mut self, ground: &Ground) -> Result<()> {
        let (mut earlier, mut losses) = (Vec::new(), Vec::new());
        for ending in &ground.endings {
            let Guarded { meaning, fault } = self.translate(&ending.condition, "an ending")?;
            let open = !Formula::any(earlier.clone());
            self.play_hazards.push(Hazard::new(
                fault & open.clone(),
                &ending.condition,
                "an ending",
            ));
            losses.extend(ending.lost.then(|| open & meaning.clone()));
            earlier.push(meaning);
        }
        self.positions.ended = Formula::any(earlier).named("ended", "An ending holds.");
        self.positions.ended_lost =
            Formula::any(losses).named("ended_lost", "The first ending that holds is a loss.");
        Ok(())
    }

    fn read_move(&mut self, rule: &GroundMove) -> Result<()> {
        if rule.is_split() {
            return Err(Error::not_applicable(
                "`split` changes the number of heaps, which a proof fixes",
            ));
        }
        let mut conditions = vec![rule.allowed()];
        let mut changed = rule.changes.clone();
        for (index, count) in (self.heaps + self.states..).zip(&rule.tokens_after) {
            if *count != Var::Now(index).into() {
                changed.push(index);
                conditions.push(Term::from(Var::Next(index)).equals(count.clone()));
            }
        }
        let legal = rule.legal();
        if legal.can_fail() {
            let fault = self.valid(self.translate(&legal, "a move")?.fault, []);
            let hazard = Hazard::new(fault & !self.positions.ended.clone(), &legal, "a move");
            self.play_hazards.push(Hazard { place: Some(rule.place.clone()), ..hazard });
        }
        let made = self.translate(&Term::all(conditions), "a move")?.meaning;
        let made = self.valid(made, changed.iter().flat_map(|&index| [now(index), next(index)]));
        let made = made.exists(|track| track >= now(self.coordinates));
        self.moves.push(made.named("move", format!("From line {}.", rule.place.line)));
        self.transitions.push(Transition {
            changed,
            spend: rule.spend,
            effect: rule.effect(self.heaps),
        });
        Ok(())
    }

    fn read_scope(&mut self, term: &Term, require: Guarded<Formula>) -> Result<()> {
        let (scope, heaps) = (&self.scope, self.heaps);
        let codes = (0..heaps + self.states).map(|at| self.coding.is_code(at, before(at)));
        let tokens = scope.game.setup.tokens.iter().flat_map(|token| {
            let uses = Value::constant(token.uses);
            (token.mine..=token.theirs).map(move |extra| before(heaps + extra).at_most(&uses))
        });
        let legal = Formula::all(codes.chain([require.meaning]).chain(tokens));
        let legal =
            self.valid(legal, self.tracks()).named("legal", "What every position satisfies.");

        let given = self.translate(&scope.given, "the given condition")?;
        let (mut at_start, mut bad_starts) = (Vec::new(), Vec::new());
        for (index, start) in scope.starts()? {
            let negative =
                self.translate(&start.clone().less_than(Term::FALSE), "a state's start")?;
            let fault = [negative.fault | negative.meaning, given.meaning.clone(), legal.clone()];
            bad_starts.push(Hazard::new(Formula::all(fault), &start, "a state's start"));
            let equal = Term::from(Var::Now(index)).equals(start);
            at_start.push(self.translate(&equal, "a state's start")?.meaning);
        }
        let at_start = Formula::all(at_start);
        let wanted = at_start.clone() & given.meaning;
        let unclear = Formula::all([given.fault, at_start, legal.clone()]);
        self.scope_hazards = vec![
            Hazard::new(self.valid(require.fault & wanted.clone(), []), term, "`require`"),
            Hazard::new(unclear, &scope.given, "the given condition"),
        ];
        self.scope_hazards.extend(bad_starts);
        self.given = (wanted & legal.clone()).named("given", "The positions spoken of.");
        self.positions.legal = legal;
        Ok(())
    }

    /// The formula, where these tracks and its own hold numbers.
    fn valid(&self, formula: Formula, more: impl IntoIterator<Item = Track>) -> Formula {
        if self.numeration.is_binary() {
            return formula;
        }
        let mut tracks = formula.tracks();
        tracks.extend(more);
        formula & Formula::all(tracks.into_iter().map(Formula::Valid))
    }

    pub fn translate(&self, condition: &Term, source: &str) -> Result<Guarded<Formula>> {
        let mut translation = Translation::new(source, self.coordinates, &self.coding);
        translation.digits = Some(self.numeration);
        translation.condition(condition)
    }

    /// The same for a condition on a rank. It is read of the codes, which serve as well.
    pub fn on_codes(&self, condition: &Term) -> Result<Formula> {
        Ok(translated(condition, "a rank", self.coordinates)?.meaning)
    }

    /// What the tracks hold for these coordinates.
    pub fn encode(&self, point: &[Int]) -> Vec<Int> {
        self.coding.encode(point).iter().map(|number| self.numeration.encode(number)).collect()
    }

    pub fn decode(&self, codes: &[Int]) -> Vec<Int> {
        self.coding.decode(&Vec::from_iter(codes.iter().map(|code| self.numeration.decode(code))))
    }

    pub fn tracks(&self) -> Vec<Track> {
        (0..self.coordinates).map(now).collect()
    }

    /// The positions of the search that have no such move.
    pub fn stranded(&self, search: Search) -> Formula {
        let Search { within, goal, aim, is_narrow } = search;
        let each = self.moves.iter().zip(&self.transitions).map(|(made, transition)| {
            // Cutting the moves down first keeps the projection small, however wild the goal is.
            let from = if is_narrow { within.clone() } else { Formula::Constant(true) };
            let reaches = Formula::all([made.clone(), from, transition.after(goal)]);
            !reaches.exists(|track| track % 2 == 1)
        });
        Formula::all([within.clone()].into_iter().chain(each))
            .named("stranded", format!("Not over, and without {aim}."))
    }
}

/// Kinds of move that together are this one, from positions that satisfy `require`.
///
/// Where many numbers change, an automaton that guesses them for several alternatives at once has
/// the product of the states that each alone would need.
fn alternatives(rule: &GroundMove, require: &Term) -> Vec<GroundMove> {
    if rule.changes.len() < MANY_CHANGES || rule.condition.can_fail() || require.can_fail() {
        return vec![rule.clone()];
    }
    let parts = rule.condition.conjuncts();
    let choice = parts.iter().enumerate().find_map(|(at, part)| match part {
        Term::Any(cases) if part.reads(|var| matches!(var, Var::Next(_))) => Some((at, cases)),
        _ => None,
    });
    let Some((at, cases)) = choice else { return vec![rule.clone()] };
    let with = |case: &Term| {
        let condition =
            Term::all([&parts[..at], std::slice::from_ref(case), &parts[at + 1..]].concat());
        let is_certain = implies(&Term::all([require.clone(), condition.clone()]), &rule.differs);
        let differs = if is_certain { Term::TRUE } else { rule.differs.clone() };
        GroundMove { condition, differs, ..rule.clone() }
    };
    cases.iter().map(with).collect()
}

impl Transition {
    /// The track that holds, after the move, what this one holds before it.
    pub fn moved(&self, track: Track) -> Track {
        track + Track::from(self.changed.contains(&(track as usize / 2)))
    }

    fn after(&self, set: &Formula) -> Formula {
        set.renamed(&|track| self.moved(track))
    }
}

impl Moves for Arena {
    type Options = Exact<()>;

    fn kinds(&self) -> &[Formula] {
        &self.moves
    }

    fn before(&self, _: usize, set: &Formula) -> Result<Formula> {
        Ok(set.clone())
    }

    fn after(&self, kind: usize, set: &Formula) -> Result<Formula> {
        Ok(self.transitions[kind].after(set))
    }

    fn lowers(&self, kind: usize, ranking: &Ranking) -> Result<Formula> {
        self.on_codes(&ranking.lowered(&self.transitions[kind].effect))
    }

    fn options(&self, search: Search) -> Result<Exact<()>> {
        Ok(Exact { stranded: self.stranded(search), within: search.within.clone(), working: () })
    }
}

impl Hazard {
    pub(super) fn new(fault: Formula, term: &Term, source: &'static str) -> Self {
        let fault = fault.named("fault", format!("Here {source} has no value."));
        Self { fault, term: term.clone(), source, place: None }
    }

    pub(super) fn avoided(&self, within: &Formula) -> Duty {
        let about = format!("{} has no value at some position", self.source);
        Duty::new(Purpose::Meaning, about, self.fault.clone() & within.clone())
    }
}
