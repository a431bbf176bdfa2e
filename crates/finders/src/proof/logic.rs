//! A game's rules, for a fixed number of heaps, as formulas.

use bouton_kernel::automata::{Automaton, Compiler, Formula, Track, Value};
use bouton_kernel::logic::{Coding, Guarded, Translation, before, next, now};
use bouton_rules::budget::Budget;
use bouton_rules::ground::GroundMove;
use bouton_rules::number::Int;
use bouton_rules::term::{Fault, Term, Var};
use bouton_rules::{Error, Game, Numeration, Place, Position, Result};

/// The most heaps, states and token counts together.
pub(super) const MAX_COORDINATES: usize = 64;

/// The coordinates are the heaps, then the state, then the tokens.
#[derive(Clone, Debug)]
pub(super) struct Logic {
    pub game: Game,
    pub heaps: usize,
    pub states: usize,
    pub coordinates: usize,
    pub coding: Coding,
    /// The digits of every track. Only in binary are heaps divided by the coding.
    pub numeration: Numeration,
    /// The counters of `for`. Each is a difference of two `next` tracks past the coordinates.
    pub counters: usize,
    pub misere: bool,
    pub legal: Formula,
    /// Where an ending holds, and where the first that holds is `lost if`.
    pub ended: Formula,
    pub ended_lost: Formula,
    pub moves: Vec<Transition>,
    /// Where `require` is bad input, and where an ending or a move is.
    pub require_hazard: Hazard,
    pub play_hazards: Vec<Hazard>,
}

#[derive(Clone, Debug)]
pub(super) struct Transition {
    pub line: usize,
    /// Ascending, tokens included.
    pub changed: Vec<usize>,
    pub has_counters: bool,
    pub spend: Option<usize>,
    pub relation: Formula,
}

/// A term, and where it has no value.
#[derive(Clone, Debug)]
pub(super) struct Hazard {
    pub fault: Formula,
    pub term: Term,
    /// Like "the claim".
    pub source: &'static str,
    pub place: Option<Place>,
}

impl Logic {
    /// Refuses, as beyond a limit, rules that automata cannot follow.
    pub fn new(game: &Game, heaps: usize, coding: &Coding, numeration: Numeration) -> Result<Self> {
        let coordinates = heaps.saturating_add(game.setup.extras());
        if coordinates > MAX_COORDINATES {
            let most = format!("at most {MAX_COORDINATES} heaps, states and token counts");
            return Err(Error::too_large(format!("a proof takes {most}")));
        }
        let ground = game.ground(heaps)?;
        let require =
            Translation::new("`require`", coordinates, coding).condition(&ground.require)?;
        let codes = (0..heaps).map(|heap| coding.is_code(heap, before(heap)));
        let tokens = game.setup.tokens.iter().flat_map(|token| {
            let uses = Value::constant(token.uses);
            (token.mine..=token.theirs).map(move |extra| before(heaps + extra).at_most(&uses))
        });
        let mut logic = Self {
            game: game.clone(),
            heaps,
            states: ground.states,
            coordinates,
            coding: coding.clone(),
            numeration,
            counters: ground.locals,
            misere: ground.misere,
            legal: Formula::all(codes.chain([require.meaning]).chain(tokens)),
            ended: Formula::Constant(false),
            ended_lost: Formula::Constant(false),
            moves: Vec::new(),
            require_hazard: Hazard::new(require.fault, &ground.require, "`require`"),
            play_hazards: Vec::new(),
        };
        let mut earlier = Vec::new();
        for ending in &ground.endings {
            let Guarded { meaning, fault } = logic.translate(&ending.condition, "an ending")?;
            let open = Formula::any(earlier.clone()).negated();
            let fault = Formula::all([fault, open.clone()]);
            logic.play_hazards.push(Hazard::new(fault, &ending.condition, "an ending"));
            if ending.lost {
                let lost = Formula::all([open, meaning.clone()]);
                logic.ended_lost = Formula::any([logic.ended_lost, lost]);
            }
            earlier.push(meaning);
        }
        logic.ended = Formula::any(earlier);
        for rule in &ground.moves {
            logic.add_move(rule).map_err(|error| error.at(rule.place.clone()))?;
        }
        Ok(logic)
    }

    fn add_move(&mut self, rule: &GroundMove) -> Result<()> {
        if rule.is_split() {
            return Err(Error::not_applicable(
                "`split` changes the number of heaps, which a proof fixes",
            ));
        }
        let mut conditions = vec![rule.differs.clone(), rule.condition.clone()];
        let mut changed = rule.changes.clone();
        for (index, count) in (self.heaps + self.states..).zip(&rule.tokens_after) {
            if *count != Var::Now(index).into() {
                changed.push(index);
                conditions.push(Term::from(Var::Next(index)).equals(count.clone()));
            }
        }
        let legal = rule.legal();
        if legal.can_fail() {
            let fault =
                Formula::all([self.translate(&legal, "a move")?.fault, self.ended.negated()]);
            let place = Some(rule.place.clone());
            self.play_hazards.push(Hazard { place, ..Hazard::new(fault, &legal, "a move") });
        }
        self.moves.push(Transition {
            line: rule.place.line,
            changed,
            has_counters: !rule.choices.is_empty(),
            spend: rule.spend,
            relation: self.translate(&Term::all(conditions), "a move")?.meaning,
        });
        Ok(())
    }

    pub fn translate(&self, condition: &Term, source: &str) -> Result<Guarded<Formula>> {
        Translation::new(source, self.coordinates, &self.coding).condition(condition)
    }

    pub fn compile(&self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        Compiler::reading(self.numeration, budget).compile(formula)
    }

    /// What the tracks hold for these coordinates.
    pub fn encode(&self, point: &[Int]) -> Vec<Int> {
        self.coding.encode(point).iter().map(|number| self.numeration.encode(number)).collect()
    }

    pub fn decode(&self, codes: &[Int]) -> Vec<Int> {
        self.coding
            .decode(&codes.iter().map(|code| self.numeration.decode(code)).collect::<Vec<_>>())
    }

    pub fn tracks(&self) -> Vec<Track> {
        (0..self.coordinates).map(now).collect()
    }

    pub fn counter_tracks(&self) -> Vec<Track> {
        (self.coordinates..self.coordinates + 2 * self.counters).map(next).collect()
    }
}

impl Hazard {
    pub fn new(fault: Formula, term: &Term, source: &'static str) -> Self {
        Self { fault, term: term.clone(), source, place: None }
    }
}

pub(super) fn fault_error(fault: Fault, source: &str, position: &Position) -> Error {
    fault.error(&format!("in {source} at position {}", position.in_brief()))
}
