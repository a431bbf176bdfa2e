//! The rules and a claim as terms over [`Symbol`]s, for any number of heaps or for a fixed one.

use super::kinds::kinds;
use super::profile::Profile;
use super::reader::Reader;
use super::symbol::{MAX_NAMES, Symbol, reads, reads_only};
use super::{Extension, GeneralClaim};
use crate::induction::coordinates;
use bouton_rules::ground::{Effect, GroundMove, Replacement};
use bouton_rules::rules::syntax::Expr;
use bouton_rules::term::{Fault, Term, Var, implies};
use bouton_rules::{Error, Game, Result};

#[derive(Debug)]
pub struct Model {
    /// The coordinates that are states, after any that are heaps and before the token counts.
    pub states: std::ops::Range<usize>,
    pub misere: bool,
    pub profile: Profile,
    /// Whether a touched heap comes with its index.
    pub indexed: bool,
    /// What the statement asks of the symbols that never change.
    pub domain: Term,
    pub require: Term,
    /// What else every position satisfies.
    pub facts: Term,
    pub ended: Term,
    /// That the first ending that holds is `lost if`.
    pub ended_lost: Term,
    pub kinds: Vec<MoveKind>,
    /// The positions that the statement speaks of, and what it says.
    pub scope: Term,
    pub claim: Term,
    /// The positions that the proof speaks of, and which of them it calls lost.
    pub region: Term,
    pub lost: Term,
}

/// One kind of move.
#[derive(Clone, Debug)]
pub struct MoveKind {
    pub line: usize,
    /// It applies to `Heap(0..touched)`. Heaps of a fixed number are coordinates instead.
    pub touched: usize,
    /// Whether the order of the touched heaps makes no difference.
    pub symmetric: bool,
    pub shifts: Vec<Shift>,
    /// The coordinates that have a `Next`.
    pub changes: Vec<usize>,
    pub counters: Vec<Symbol>,
    pub spend: Option<usize>,
    /// All that makes it a move, but for `require`.
    pub condition: Term,
    /// If the heaps that it does not touch may change too. It then touches at least one.
    pub sweep: Option<Sweep>,
}

/// Terms over the joint fields.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// How many heaps change, and whether any grows.
    pub changed: Term,
    pub raises: Term,
}

/// What a move does to one heap.
#[derive(Clone, Debug)]
pub struct Shift {
    pub index: Term,
    pub from: Symbol,
    /// `from` again if it stays, and several for a split.
    pub to: Vec<Symbol>,
}

impl MoveKind {
    pub fn splits(&self) -> bool {
        self.shifts.iter().any(|shift| shift.to.len() > 1)
    }

    /// How many orders of the touched heaps have to be tried, at most.
    pub fn orders(&self) -> usize {
        if self.symmetric { 1 } else { usize::MAX }
    }

    /// `numbers` is how many coordinates are heaps or states.
    pub fn effect(&self, numbers: usize) -> Effect {
        let heaps = self.shifts.iter().map(|Shift { index, from, to }| Replacement {
            index: index.clone(),
            from: from.term(),
            to: to.iter().map(|size| size.term()).collect(),
        });
        let changes = self.changes.iter().filter(|&&it| it < numbers);
        let coordinates = changes.map(|&it| (it, Symbol::Now(it).term(), Symbol::Next(it).term()));
        Effect {
            heaps: heaps.collect(),
            coordinates: coordinates.collect(),
            spends: self.spend.is_some(),
        }
    }

    /// The heaps and coordinates that the move chooses.
    pub fn results(&self) -> Vec<Symbol> {
        let sizes = self.shifts.iter().flat_map(|shift| shift.to.iter().copied());
        let left = sizes.filter(|size| matches!(size, Symbol::Left(_)));
        left.chain(self.changes.iter().copied().map(Symbol::Next)).collect()
    }

    /// Adds the token counts after the move, which start at coordinate `first`.
    pub fn pass_turn(&mut self, first: usize, counts: Vec<Term>) {
        for (coordinate, count) in (first..).zip(counts) {
            if count != Symbol::Now(coordinate).term() {
                let follows = Symbol::Next(coordinate).term().equals(count);
                self.condition = Term::all([self.condition.clone(), follows]);
                self.changes.push(coordinate);
            }
        }
    }
}

/// What has to be read differently when the number of heaps is fixed.
struct Ingredients {
    require: Term,
    endings: Vec<Term>,
    kinds: Vec<MoveKind>,
    starts: Vec<Term>,
    conditions: Vec<Term>,
    profile: Profile,
}

impl Model {
    pub fn new(stated: &GeneralClaim, extension: Option<&Extension>) -> Result<Self> {
        let open = stated.params.iter().zip(0..MAX_NAMES);
        let open: Vec<_> = open.map(|(&param, at)| (param, Symbol::Param(at).term())).collect();
        let game = stated.game.with_open_params(&open)?;
        let (setup, heaps) = (&game.setup, stated.heaps.unwrap_or(0));
        coordinates(setup, heaps)?;
        let lemmas = extension.into_iter().flat_map(|extension| &extension.lemmas);
        let exprs: Vec<&Expr> =
            [&stated.claim].into_iter().chain(&stated.given).chain(lemmas).collect();
        let ingredients = match stated.heaps {
            Some(heaps) => Ingredients::fixed(&game, heaps, &exprs),
            None => Ingredients::open(&game, &exprs),
        };
        // What is wrong for all the parameters shows at their present values, with its place.
        let ingredients = ingredients.map_err(|error| match error.kind() {
            bouton_rules::ErrorKind::BadInput => Error::not_applicable(error.message()),
            _ => error,
        })?;
        Ok(Self::assembled(stated, extension, ingredients))
    }

    fn assembled(
        stated: &GeneralClaim,
        extension: Option<&Extension>,
        ingredients: Ingredients,
    ) -> Self {
        let Ingredients { require, endings, kinds, starts, conditions, profile } = ingredients;
        let (setup, heaps) = (&stated.game.setup, stated.heaps.unwrap_or(0));
        let extra = |extra: usize| Symbol::Now(heaps + extra).term();
        let mut conditions = conditions.into_iter();
        let claim = conditions.next().unwrap_or(Term::FALSE);
        let given = stated.given.as_ref().and_then(|_| conditions.next()).unwrap_or(Term::TRUE);
        let fixed = starts.into_iter().enumerate().filter(|(at, _)| !stated.free[*at]);
        let at_start = fixed.map(|(at, start)| {
            let natural = start.clone().at_least(Term::FALSE);
            Term::if_else(natural, extra(at).equals(start), Term::Fail(Fault::IndexOutOfRange))
        });
        let scope = Term::all(at_start.chain([given.clone()]));
        let constant = |part: &&Term| reads_only(part, Symbol::is_constant);
        let domain = given.conjuncts().iter().filter(constant).filter(|part| !part.can_fail());
        let domain = Term::all(domain.cloned().chain([Symbol::Length.term().truth()]));

        let first_token = setup.rules.states.len();
        let holding = |uses: &Vec<u64>| {
            Term::all((first_token..).zip(uses).map(|(at, &n)| extra(at).equals(Term::number(n))))
        };
        let (region, lost) = match extension {
            None => (scope.clone(), claim.clone()),
            Some(Extension { tokens, lemmas }) => {
                let cases = tokens.iter().map(holding).zip(conditions);
                let elsewhere =
                    cases.fold(Term::FALSE, |rest, (at, it)| Term::if_else(at, it, rest));
                let with_lemmas = || Term::if_else(scope.clone(), claim.clone(), elsewhere);
                let lost = if lemmas.is_empty() { claim.clone() } else { with_lemmas() };
                (Term::any(tokens.iter().map(holding)), lost)
            }
        };
        let uses = setup.tokens.iter().flat_map(|token| {
            (token.mine..=token.theirs).map(|at| Term::number(token.uses).at_least(extra(at)))
        });
        let verdicts = setup.rules.endings.iter().map(|ending| Term::number(ending.rule.lost));
        let ended_lost = Term::first_of(endings.iter().cloned().zip(verdicts), Term::FALSE);
        let mut model = Self {
            states: heaps..heaps + first_token,
            misere: setup.misere,
            facts: Term::all(uses.chain(profile.facts.iter().cloned())),
            profile,
            indexed: false,
            domain,
            require,
            ended: Term::any(endings),
            ended_lost,
            kinds,
            scope,
            claim,
            region,
            lost,
        };
        let mut profile = std::mem::take(&mut model.profile);
        profile.keep_those_in(&model.terms());
        model.profile = profile;
        let is_placed = |it| matches!(it, Symbol::Index(_) | Symbol::ItemIndex(_) | Symbol::Length);
        model.indexed = model.terms().into_iter().any(|term| reads(term, is_placed));
        if !model.indexed {
            let others = model.domain.conjuncts().iter().filter(|it| !reads(it, is_placed));
            model.domain = Term::all(others.cloned());
        }
        model
    }

    pub fn items(&self) -> impl Iterator<Item = &Term> {
        self.profile.all().flat_map(|field| &field.item)
    }

    /// All but the domain.
    pub fn terms(&self) -> Vec<&Term> {
        let Self { require, facts, ended, ended_lost, scope, claim, region, lost, .. } = self;
        let kinds = self.kinds.iter().map(|kind| &kind.condition);
        let own = [lost, claim, region, scope, require, facts, ended, ended_lost];
        let sweeps = self.kinds.iter().flat_map(|kind| &kind.sweep);
        let sweeps = sweeps.flat_map(|sweep| [&sweep.changed, &sweep.raises]);
        self.items().chain(own).chain(kinds).chain(sweeps).collect()
    }
}

impl Ingredients {
    fn open(game: &Game, exprs: &[&Expr]) -> Result<Self> {
        // One field serves all items of `sorted(heaps)`, and its size shows only in the reading.
        let mut ranks = [1, 1];
        loop {
            let mut reader = Reader::new(&game.setup, ranks);
            let ingredients = Self::with(&mut reader, game, exprs);
            if std::mem::replace(&mut ranks, reader.ranks) == reader.ranks {
                return ingredients;
            }
        }
    }

    fn with(reader: &mut Reader, game: &Game, exprs: &[&Expr]) -> Result<Self> {
        let rules = &game.setup.rules;
        let conditions: Vec<Term> =
            exprs.iter().map(|expr| reader.condition(expr)).collect::<Result<_>>()?;
        let mut stated = |expr, place| reader.condition(expr).map_err(|error| error.at(place));
        let requires = rules.requires.iter().map(|it| stated(&it.rule, it.place()));
        let require = Term::all(requires.collect::<Result<Vec<_>>>()?);
        let endings = rules.endings.iter().map(|it| stated(&it.rule.condition, it.place()));
        let endings: Vec<Term> = endings.collect::<Result<_>>()?;
        let kinds = kinds(reader)?;
        let starts = game.starts_with(|start, earlier| {
            reader.extras[..earlier.len()].clone_from_slice(earlier);
            reader.value(start)
        })?;
        let counts = |term: &Term| reads(term, |symbol| symbol == Symbol::Length);
        if conditions.iter().chain(&endings).chain([&require]).any(counts) {
            let count = reader.count()?;
            reader.profile.facts.push(count.equals(Symbol::Length.term()));
        }
        let profile = std::mem::take(&mut reader.profile);
        Ok(Self { require, endings, kinds, starts, conditions, profile })
    }

    fn fixed(game: &Game, heaps: usize, exprs: &[&Expr]) -> Result<Self> {
        let ground = game.ground(heaps)?;
        let plain = |term: &Term| symbolic(term, ground.width, &[]);
        let conditions = exprs.iter().map(|expr| Ok(plain(&game.claim_of(expr, heaps)?.term)));
        let mut counters = 0;
        let kinds = ground.moves.iter().map(|rule| {
            let kind = fixed_kind(rule, heaps, ground.states, ground.width, counters);
            counters += rule.choices.len();
            kind.map_err(|error| error.at(rule.place.clone()))
        });
        Ok(Self {
            require: plain(&ground.require),
            endings: ground.endings.iter().map(|ending| plain(&ending.condition)).collect(),
            kinds: kinds.collect::<Result<_>>()?,
            starts: game.start_terms(heaps)?.iter().map(plain).collect(),
            conditions: conditions.collect::<Result<_>>()?,
            profile: Profile::default(),
        })
    }
}

/// A term of the ground rules, whose parameters are symbols already.
fn symbolic(term: &Term, width: usize, counters: &[(usize, Symbol)]) -> Term {
    term.substitute(&|var| match var {
        Var::Now(coordinate) if coordinate < width => Symbol::Now(coordinate).term(),
        Var::Next(coordinate) => Symbol::Next(coordinate).term(),
        Var::Local(local) if let Some(it) = counters.iter().find(|it| it.0 == local) => it.1.term(),
        _ => var.into(),
    })
}

fn fixed_kind(
    rule: &GroundMove,
    heaps: usize,
    states: usize,
    width: usize,
    first_counter: usize,
) -> Result<MoveKind> {
    if rule.is_split() {
        return Err(Error::not_applicable("`split` changes the number of heaps, which is fixed"));
    }
    let is_natural = |&local: &usize| {
        let sure = rule.condition.conjuncts().iter().take_while(|part| !part.can_fail());
        implies(&Term::all(sure.cloned()), &Term::from(Var::Local(local)).at_least(Term::FALSE))
    };
    if !rule.choices.iter().all(is_natural) || first_counter + rule.choices.len() > MAX_NAMES {
        return Err(Error::not_applicable("a proof for every parameter cannot follow this `for`"));
    }
    let counters: Vec<_> =
        rule.choices.iter().copied().zip((first_counter..).map(Symbol::Counter)).collect();
    let shifts = rule.changes.iter().filter(|&&heap| heap < heaps).map(|&heap| Shift {
        index: Term::number(heap),
        from: Symbol::Now(heap),
        to: vec![Symbol::Next(heap)],
    });
    let condition = rule.allowed();
    let mut kind = MoveKind {
        line: rule.place.line,
        touched: 0,
        symmetric: true,
        shifts: shifts.collect(),
        changes: rule.changes.clone(),
        counters: counters.iter().map(|counter| counter.1).collect(),
        spend: rule.spend,
        condition: symbolic(&condition, width, &counters),
        sweep: None,
    };
    kind.pass_turn(
        heaps + states,
        rule.tokens_after.iter().map(|it| symbolic(it, width, &[])).collect(),
    );
    Ok(kind)
}
