//! What a comparison says.

use crate::Scope;
use crate::logic::needed_digits;
use bouton_rules::budget::Budget;
use bouton_rules::rules::read_claim;
use bouton_rules::term::{Term, Var, may_hold};
use bouton_rules::words::unknown_name;
use bouton_rules::{Error, Game, Result};

/// Each case is a proof of its own.
const MAX_CASES: usize = 64;

/// "For each legal position of `game` that satisfies `given`, `map` lists the heaps of a legal
/// position of `other`. As that one starts, it has the same outcome, or the same value."
///
/// A state or token of `game` that either text mentions takes every value.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub game: Game,
    pub other: Game,
    /// Nothing stands for any number.
    pub heaps: Option<usize>,
    pub given: Option<String>,
    pub map: String,
    pub values: bool,
    /// Parameters of `game` that take every value: the same in `other`, if that declares them.
    pub params: Vec<String>,
}

/// A comparison on so many heaps, in terms.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mapping {
    comparison: Comparison,
    /// Its game has the open parameters as further states, and then any Nim heap.
    pub scope: Scope,
    /// For each item of the map: whether it is there, and its value.
    pub items: Vec<(Term, Term)>,
}

/// The positions of a comparison at which the same items of the map are there.
#[derive(Debug)]
#[non_exhaustive]
pub struct Case {
    pub scope: Scope,
    /// The part of `scope.given` that tells it from the other cases.
    pub condition: Term,
    pub other: Game,
    /// All coordinates of the image: so many `heaps`, then the states and token counts.
    pub image: Vec<Term>,
    pub heaps: usize,
}

impl Comparison {
    /// The open parameters that a game declares.
    pub fn params_of(&self, game: &Game) -> Vec<usize> {
        self.params.iter().filter_map(|name| game.setup.rules.param(name)).collect()
    }

    fn prepared(&self, game: &Game, heaps: usize) -> Result<Game> {
        let open = game.with_params_as_states(&self.params_of(game), heaps);
        let open = open.and_then(|open| open.ground(heaps).map(|_| open));
        // Rules that are sound as they stand may need a parameter to be constant.
        let open = open.or_else(|error| {
            game.ground(heaps)?;
            Err(Error::not_applicable(error.message()))
        })?;
        if self.values { open.with_nim_heap() } else { Ok(open) }
    }

    pub fn read(&self, heaps: usize) -> Result<Mapping> {
        let (game, rules) = (&self.game, &self.game.setup.rules);
        if let Some(name) = self.params.iter().find(|name| rules.param(name).is_none()) {
            return Err(unknown_name("parameter", name, game.params().iter().map(|it| it.0)));
        }
        let map = game.read_map(&self.map, heaps)?;
        let mut claims = vec![game.claim_of(&map, heaps)?];
        claims.extend(self.given.as_ref().map(|text| game.claim(text, heaps)).transpose()?);
        claims.iter().try_for_each(|claim| game.check_starts_are_kept(&claim.mentions))?;
        let is_named = |extra: usize| claims.iter().any(|claim| claim.mentions[extra]);
        let mut free: Vec<bool> = (0..game.setup.extras()).map(is_named).collect();
        let (first, added) = (rules.states.len(), self.params.len() + usize::from(self.values));
        free.splice(first..first, vec![true; added]);

        let game = self.prepared(game, heaps)?;
        if self.values {
            game.check_no_token_is_held(&free)?;
        }
        let given = match &self.given {
            Some(text) => game.claim_of(&read_claim(text, rules, heaps)?, heaps)?.term,
            None => Term::TRUE,
        };
        let numeration = claims.iter().find_map(|claim| needed_digits(&claim.term));
        let given_text = self.given.clone();
        let scope = Scope { given, given_text, free, numeration, ..Scope::new(&game, heaps) };
        Ok(Mapping { comparison: self.clone(), scope, items: game.items_of(&map, heaps)? })
    }
}

impl Mapping {
    /// Leaves out a case only where one part of `require` or the given condition rules it out.
    pub(super) fn cases(&self, budget: &Budget) -> Result<Vec<Case>> {
        let Scope { game, heaps, given, .. } = &self.scope;
        let mut known = [game.ground(*heaps)?.require.parts(), given.parts()].concat();
        known.retain(|part| !part.can_fail());
        let mut cases = vec![(Term::TRUE, vec![])];
        for (is_there, value) in &self.items {
            if is_there.can_fail() {
                return Err(Error::not_applicable("a condition in the map may have no value"));
            }
            let mut longer = Vec::new();
            for (earlier, image) in cases {
                for (test, item) in [(is_there.clone(), Some(value)), (!is_there.clone(), None)] {
                    let condition = Term::all([earlier.clone(), test.clone()]);
                    let allows =
                        |part: &Term| may_hold(&Term::all([condition.clone(), part.clone()]));
                    if test.constant().is_none() {
                        budget.spend(20_000 * (1 + known.len() as u64))?;
                    }
                    if test == Term::TRUE || allows(&test) && known.iter().all(allows) {
                        longer.push((condition, image.iter().chain(item).cloned().collect()));
                    }
                }
            }
            if longer.len() > MAX_CASES {
                return Err(Error::too_large(format!("the map has over {MAX_CASES} cases")));
            }
            cases = longer;
        }
        cases.into_iter().map(|(condition, image)| self.case(condition, image)).collect()
    }

    fn case(&self, condition: Term, mut image: Vec<Term>) -> Result<Case> {
        let (comparison @ Comparison { game, other, params, .. }, scope) =
            (&self.comparison, &self.scope);
        let heaps = image.len();
        if other.check_heap_count(heaps).is_err() {
            return Err(Error::not_applicable("an image may have the wrong number of heaps"));
        }
        // The states that were added to the other game have the values of ours.
        let is_shared = params.iter().map(|name| other.setup.rules.param(name).is_some());
        let ours = (scope.heaps + game.setup.rules.states.len()..)
            .zip(is_shared.chain([comparison.values]));
        let shared: Vec<Term> = ours.filter(|it| it.1).map(|it| Var::Now(it.0).into()).collect();
        let first = other.setup.rules.states.len();
        let other = comparison.prepared(other, heaps)?;
        let read = |var| match var {
            Var::Now(heap) if heap < heaps => image[heap].clone(),
            Var::Now(state) => shared[state - heaps - first].clone(),
            _ => var.into(),
        };
        let mut extras: Vec<Term> =
            other.start_terms(heaps)?.iter().map(|start| start.substitute(&read)).collect();
        extras[first..first + shared.len()].clone_from_slice(&shared);
        image.extend(extras);
        let given = Term::all([scope.given.clone(), condition.clone()]);
        Ok(Case { scope: Scope { given, ..scope.clone() }, condition, other, image, heaps })
    }
}
