//! Claims that use `lost` and `grundy` freely, such as `n < 71 or grundy(n + 12) == grundy`.
//!
//! Each use is a *query*, and its answer is one more number beside the position: the value, or for
//! `lost` a 0 exactly if it is lost. [`Knowledge`] that is proved already rules out answers, and never
//! the true one. So the claim is true if no position falsifies it with answers that are not ruled out.

mod knowledge;
mod periodic;
mod tail;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

pub use knowledge::Knowledge;
pub use periodic::Periodic;

use crate::automata::{Formula, Track};
use crate::logic::{Guarded, next, now, translated};
use crate::{Argument, Duty, Purpose, Reach, Scope};
use bouton_rules::rules::syntax::{Asked, Expr, ExprKind};
use bouton_rules::term::{Fault, Term, Var};
use bouton_rules::{Error, Game, Numeration, Result};

/// Each query adds a track to the automata.
const MAX_QUERIES: usize = 64;

/// "The claim is true at every position of the scope."
#[derive(Clone, Debug)]
pub struct Assertion {
    /// For any number of heaps, that of one heap.
    pub scope: Scope,
    pub reach: Reach,
    pub claim: Expr,
}

/// The position with these heaps, and the state and tokens of the claim's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub asked: Asked,
    /// They may read the answers to earlier queries.
    pub heaps: Vec<Term>,
}

/// An assertion about a fixed number of heaps, as a condition on a position and some answers.
#[derive(Clone, Debug)]
pub struct Queried {
    scope: Scope,
    claim: Expr,
    queries: Vec<Query>,
    /// The position is outside the scope, or the claim is true. The answers are the coordinates after
    /// its own. It has a fault where a query is reached whose heaps are no legal position.
    holds: Term,
}

impl Assertion {
    /// `heaps` is nothing for any number.
    pub fn new(game: &Game, heaps: Option<usize>, claim: Expr) -> Result<Self> {
        let mut scope = Scope::new(game, heaps.unwrap_or(1));
        let mentions = game.mentions(&claim);
        game.check_starts_are_kept(&mentions)?;
        scope.free = mentions;
        let reach = Reach { any_heaps: heaps.is_none(), params: vec![] };
        Ok(Self { scope, reach, claim })
    }

    /// Bad input if it asks for a value where there is none.
    pub fn check_values(&self) -> Result<()> {
        let is_value = |it: &Expr| matches!(it.kind, ExprKind::Outcome(Asked::Grundy, _));
        if self.claim.contains(&is_value) { check_values(&self.scope) } else { Ok(()) }
    }

    /// The same about so many heaps.
    pub fn on(&self, heaps: usize) -> Result<Self> {
        let Scope { game, given_text, free, .. } = &self.scope;
        let scope = Scope::narrowed(game, heaps, given_text.as_deref())?;
        let reach = Reach { any_heaps: false, ..self.reach.clone() };
        Ok(Self { scope: Scope { free: free.clone(), ..scope }, reach, claim: self.claim.clone() })
    }

    pub fn read(&self) -> Result<Queried> {
        let scope @ Scope { game, heaps, .. } = &self.scope;
        if self.reach != Reach::default() {
            return Err(Error::not_applicable(
                "a claim with `lost` or `grundy` is proved only for one number of heaps, and one \
                 value of each parameter",
            ));
        }
        let point = Term::coordinates(scope.width());
        let queries = RefCell::new(Vec::new());
        let ask = |asked, others: Vec<Term>| {
            let (is_legal, mut queries) =
                (legality(game, &others, &point[*heaps..])?, queries.borrow_mut());
            let query = Query { asked, heaps: others };
            let index = queries.iter().position(|it| *it == query).unwrap_or(queries.len());
            if index == MAX_QUERIES {
                let most = format!("a proof asks about at most {MAX_QUERIES} positions at once");
                return Err(Error::too_large(most));
            } else if index == queries.len() {
                queries.push(query);
            }
            let answer = Var::Now(point.len() + index).into();
            Ok(Term::if_else(is_legal, answer, Term::Fail(Fault::NoPosition)))
        };
        let claim = game.asserted(&self.claim, &point, &ask)?;
        let holds = Term::any([!domain(scope)?, claim]);
        Ok(Queried {
            scope: scope.clone(),
            claim: self.claim.clone(),
            queries: queries.into_inner(),
            holds,
        })
    }
}

fn check_values(Scope { game, free, .. }: &Scope) -> Result<()> {
    game.check_normal_values().and_then(|()| game.check_no_token_is_held(free))
}

/// That these are the heaps of a legal position.
fn legality(game: &Game, heaps: &[Term], extras: &[Term]) -> Result<Term> {
    let require = game.ground(heaps.len())?.require.at(&[heaps, extras].concat());
    // A heap that has no value is a fault, even where its form shows that it is not negative.
    let evaluated = heaps.iter().map(|heap| Term::any([heap.clone(), Term::TRUE]));
    let natural = heaps.iter().map(|heap| heap.clone().at_least(Term::FALSE));
    Ok(Term::all(evaluated.chain(natural).chain([require])))
}

/// That a position is in the scope.
pub fn domain(scope: &Scope) -> Result<Term> {
    let Scope { game, heaps, given, .. } = scope;
    let own = |at| Term::from(Var::Now(at));
    let starts = scope.starts()?.into_iter().map(|(at, start)| own(at).equals(start));
    let tokens = game.setup.tokens.iter().flat_map(|token| {
        (token.mine..=token.theirs).map(|at| Term::number(token.uses).at_least(own(heaps + at)))
    });
    let conditions = [game.ground(*heaps)?.require.clone(), given.clone()];
    Ok(Term::all(starts.chain(tokens).chain(conditions)))
}

impl Queried {
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn claim(&self) -> &Expr {
        &self.claim
    }

    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    pub fn holds(&self) -> &Term {
        &self.holds
    }

    /// With some knowledge for each query, all in the same digits.
    pub fn argue(&self, knowledge: &[Argument<Knowledge>]) -> Result<Argument<Queried>> {
        let numeration = knowledge.first().map(Argument::numeration);
        let numeration = numeration.or(self.scope.numeration).unwrap_or_default();
        let (mut duties, mut possible) = (Vec::new(), Vec::new());
        for (index, query) in self.queries.iter().enumerate() {
            let known = knowledge.iter().find(|it| it.answers(&self.scope.game, query));
            let known = known.filter(|it| it.numeration() == numeration);
            let known = known.ok_or_else(|| Error::not_applicable("a query has no knowledge"))?;
            possible.push(!self.ruled_out(index, known, numeration)?);
        }
        for known in knowledge {
            if known.asked == Asked::Grundy {
                check_values(&self.scope)?;
            }
            duties.extend_from_slice(known.duties());
        }
        let Guarded { meaning, fault } = self.translate(&self.holds)?;
        let breach = Formula::all(possible.into_iter().chain([fault | !meaning]));
        let about = "the claim is false or has no value, by what is shown of the outcomes";
        duties.push(Duty::new(Purpose::Claim, about, breach.among_numbers(numeration)));
        Ok(Argument::new(self.clone(), duties, numeration))
    }

    /// That the answer to this query is ruled out. Heaps that are negative rule out nothing.
    fn ruled_out(&self, index: usize, known: &Knowledge, digits: Numeration) -> Result<Formula> {
        let (heaps, others) = (self.scope.heaps, &self.queries[index].heaps);
        let mut links = Vec::new();
        let mut tracks: Vec<Track> = Vec::new();
        for (at, heap) in others.iter().enumerate() {
            if let Term::Var(Var::Now(own)) = heap {
                tracks.push(now(*own));
            } else {
                links
                    .push(self.translate(&Term::from(Var::Next(at)).equals(heap.clone()))?.meaning);
                tracks.push(next(at));
            }
        }
        let width = self.scope.width();
        tracks.extend((heaps..width).chain([width + index]).map(now));
        links.push(known.wrong.renamed(&|track| tracks[track as usize / 2]));
        Ok(Formula::all(links).among_numbers(digits).exists(|track| track % 2 == 1))
    }

    fn translate(&self, condition: &Term) -> Result<Guarded<Formula>> {
        translated(condition, "the claim", self.scope.width() + self.queries.len())
    }
}
