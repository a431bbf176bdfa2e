//! Statements with quantifiers. Our automata decide them, and MONA is given the very same ones.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::{Arc, OnceLock};

use super::division::Division;
use super::symbol::{Symbol, subterms};
use bouton_kernel::automata::{Automaton, Compiler, Formula, Track};
use bouton_kernel::logic::{Coding, Guarded, Translation, now};
use bouton_rules::budget::Budget;
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Result};

#[derive(Clone, Debug)]
pub(super) enum Sentence {
    /// With the tracks that it may read.
    Atom(Formula, BTreeSet<Track>),
    /// With a track for each of the definition's own.
    Use(Arc<Definition>, Vec<Track>),
    Not(Box<Sentence>),
    All(Vec<Sentence>),
    Exists(Vec<Track>, Box<Sentence>),
}

#[derive(Debug)]
pub(super) struct Definition {
    pub name: &'static str,
    pub about: String,
    pub body: Sentence,
    /// Ascending.
    pub tracks: Vec<Track>,
    automaton: OnceLock<Automaton>,
}

/// The variable that a track holds.
pub(super) fn variable(track: Track) -> usize {
    track as usize / now(1) as usize
}

impl Sentence {
    pub fn constant(holds: bool) -> Self {
        Self::Atom(Formula::Constant(holds), BTreeSet::new())
    }

    fn is(&self, holds: bool) -> bool {
        matches!(self, Self::Atom(Formula::Constant(it), _) if *it == holds)
    }

    pub fn is_false(&self) -> bool {
        self.is(false)
    }

    /// The parts are decided in order, so the ones that rule out most should come first.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().filter(|part| !part.is(true)).collect();
        match parts.len() {
            _ if parts.iter().any(Self::is_false) => Self::constant(false),
            0 => Self::constant(true),
            1 => parts.remove(0),
            _ => Self::All(parts),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(parts.into_iter().map(Self::not))
    }

    /// The same under a name, so that it is decided and written only once.
    pub fn named(self, name: &'static str, about: impl Into<String>) -> Self {
        if self.is(true) || self.is(false) {
            return self;
        }
        let tracks = Vec::from_iter(self.tracks());
        let (about, automaton) = (about.into(), OnceLock::new());
        let definition = Definition { name, about, body: self, tracks: tracks.clone(), automaton };
        Self::Use(definition.into(), tracks)
    }

    /// The tracks that are not quantified.
    pub fn tracks(&self) -> BTreeSet<Track> {
        match self {
            Self::Atom(_, tracks) => tracks.clone(),
            Self::Use(_, tracks) => tracks.iter().copied().collect(),
            Self::Not(inner) => inner.tracks(),
            Self::All(parts) => parts.iter().flat_map(Self::tracks).collect(),
            Self::Exists(hidden, body) => &body.tracks() - &hidden.iter().copied().collect(),
        }
    }

    pub fn symbols(&self) -> BTreeSet<Symbol> {
        self.tracks().into_iter().map(|track| Symbol::numbered(variable(track))).collect()
    }

    /// With all these symbols replaced at once, each by one of its own sort.
    pub fn renamed(&self, pairs: &[(Symbol, Symbol)]) -> Self {
        let rename = |track: &Track| {
            let old = Symbol::numbered(variable(*track));
            let new = pairs.iter().find(|(from, _)| *from == old).map_or(old, |pair| pair.1);
            now(variable(*track) - old.number() + new.number())
        };
        match self {
            Self::Use(definition, tracks) => {
                Self::Use(definition.clone(), tracks.iter().map(rename).collect())
            }
            Self::Not(inner) => !inner.renamed(pairs),
            _ if self.tracks().iter().all(|track| rename(track) == *track) => self.clone(),
            _ => self.clone().named("part", "").renamed(pairs),
        }
    }

    pub fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        match self {
            Self::Atom(formula, _) => Compiler::new(budget).compile(formula),
            Self::Use(definition, tracks) => {
                let own = definition.automaton(budget)?;
                let place = |track| definition.tracks.partition_point(|&other| other < track);
                own.substituted(|track| tracks[place(track)], budget)
            }
            Self::Not(inner) => Ok(inner.automaton(budget)?.complement()),
            Self::All(parts) => parts.iter().try_fold(Automaton::constant(true), |all, part| {
                if all.is_empty() { Ok(all) } else { all.and(&part.automaton(budget)?, budget) }
            }),
            Self::Exists(hidden, body) => {
                body.automaton(budget)?.exists(|track| hidden.contains(&track), budget)
            }
        }
    }
}

impl Definition {
    fn automaton(&self, budget: &Budget) -> Result<&Automaton> {
        if let Some(known) = self.automaton.get() {
            return Ok(known);
        }
        let automaton = self.body.automaton(budget)?;
        Ok(self.automaton.get_or_init(|| automaton))
    }
}

impl Not for Sentence {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Atom(formula, tracks) => Self::Atom(formula.negated(), tracks),
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }
}

impl BitAnd for Sentence {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Sentence {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}

/// Where a condition holds, and where it has no value.
pub(super) struct Condition {
    pub meaning: Sentence,
    pub fault: Sentence,
}

/// The sentences about a term's variables as they stand. `source` names it, like "the claim".
pub(super) fn translated(term: &Term, source: &str) -> Result<Condition> {
    let Guarded { meaning, fault } =
        Translation::new(source, 0, &Coding::default()).condition(term)?;
    let tracks = subterms(term).into_iter().filter_map(|term| match term {
        Term::Var(Var::Now(number)) => Some(now(*number)),
        _ => None,
    });
    let tracks: BTreeSet<Track> = tracks.collect();
    let atom = |formula| match formula {
        Formula::Constant(holds) => Sentence::constant(holds),
        formula => Sentence::Atom(formula, tracks.clone()),
    };
    Ok(Condition { meaning: atom(meaning), fault: atom(fault) })
}

impl Division {
    /// The same for a term over symbols.
    pub fn guarded(&self, term: &Term, source: &str) -> Result<Condition> {
        translated(&self.rewritten(term), source).map_err(|error| match self.is_parametric() {
            true if error.is_limit() => Error::not_applicable(format!(
                "{source} does more with a heap than add, compare and divide it, which a proof \
                 with a parameter as the divisor cannot follow"
            )),
            _ => error,
        })
    }

    /// For a condition that the proof itself makes up.
    pub fn holds(&self, term: &Term) -> Result<Sentence> {
        Ok(self.guarded(term, "an aggregate or a move")?.meaning)
    }

    /// That the variables of those of the symbols that `body` reads stand for numbers.
    pub fn well_formed(&self, symbols: &[Symbol], body: &Sentence) -> Result<Sentence> {
        let read = body.symbols();
        let each = symbols.iter().filter(|it| read.contains(it)).map(|&it| self.is_well_formed(it));
        Ok(translated(&Term::all(each), "a divisor")?.meaning)
    }

    /// That some numbers for the symbols make `body` hold.
    pub fn exists(&self, symbols: &[Symbol], body: Sentence) -> Result<Sentence> {
        let body = self.well_formed(symbols, &body)? & body;
        let is_bound = |track: &Track| symbols.contains(&Symbol::numbered(variable(*track)));
        let hidden: Vec<Track> = body.tracks().into_iter().filter(is_bound).collect();
        Ok(if hidden.is_empty() { body } else { Sentence::Exists(hidden, body.into()) })
    }
}
