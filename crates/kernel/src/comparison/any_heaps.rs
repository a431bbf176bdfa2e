//! Comparisons on any number of heaps, by way of [profiles](crate::induction::general).
//!
//! **Matching**, for the map that keeps each heap. The two games become one, in which a state says
//! whose rules apply, so that one profile serves both. A certificate gives a region, and for each
//! game perhaps a theorem that makes some outcomes known. Suppose that at each position of the
//! region, which is legal in both games, either both outcomes are known and the same; or
//!
//! 1. the same ending holds in both games, if any does; and
//! 2. each move of either game leads to a position that is known to be won there, or else it stays
//!    in the region and is a move of the other game too.
//!
//! Moves lower the rank, so by induction a move that wins in one game wins in the other. In misère
//! play every move must be matched, since it also matters whether there is one.
//!
//! **Heap by heap** needs only that each heap of each position suits the map. That is a theorem
//! about the game without moves, in which every position is lost.

use super::entailment::agree;
use super::{Comparison, Cycles, HeapMap, Reason, Sameness, heap_by_heap};
use crate::automata::Formula;
use crate::induction::general::{
    GeneralClaim, Generalisation, MoveKind, Profiling, Symbol, beyond, orders, replaced,
};
use crate::shape::FindRays;
use crate::{Argument, Duty, Purpose};
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{self, Aggregate, Expr, Items, Operator, Source, Unary};
use bouton_rules::term::Term;
use bouton_rules::{Error, Game, Numeration, Result};

type Theorem = Argument<Generalisation>;

/// Gives the argument for a claim. Nothing is taken on trust from it.
pub type Argue<'a> = &'a dyn Fn(&GeneralClaim) -> Result<Theorem>;

/// The certificate for matching.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// The region is the positions that the comparison speaks of. These widen it to all values of
    /// the first game's states and tokens, and to where the given condition fails.
    pub frees_all: bool,
    pub drops_given: bool,
    /// They speak of all values of the states and tokens.
    pub theorems: [Option<Theorem>; 2],
}

/// The finder's argument, if it is about this very claim.
fn argued(claim: &GeneralClaim, argue: Argue) -> Result<Theorem> {
    let words = |it: &GeneralClaim| {
        let texts = (it.claim.to_string(), it.given.as_ref().map(Expr::to_string));
        (texts, it.heaps, it.params.clone(), it.free.clone(), format!("{:?}", it.game.starts()))
    };
    let theorem = argue(claim)?;
    let (stated, is_extended) =
        (theorem.profiling.stated(), theorem.profiling.extension().is_some());
    match stated.game.setup.same_game(&claim.game.setup)
        && words(stated) == words(claim)
        && !is_extended
    {
        true => Ok(theorem),
        false => Err(Error::not_applicable("a certificate is about another claim")),
    }
}

impl Comparison {
    /// The name of a heap and its image, if the map treats each heap alone.
    fn image_of_a_heap(&self) -> Result<(String, Expr)> {
        let is_open = self.heaps.is_none() && self.other.heap_count().is_none();
        match self.game.read_map(&self.map, 0)?.kind.items().filter(|_| is_open) {
            Some(Items::Plain(Source::Heaps { .. })) => Ok(("h".into(), Expr::name("h"))),
            Some(Items::Generated(each))
                if matches!(each.source, Source::Heaps { .. })
                    && each.filter.is_none()
                    && each.body.is_local() =>
            {
                Ok((each.names[0].text.clone(), each.body.clone()))
            }
            _ => Err(beyond("this map")),
        }
    }

    fn given_expr(&self) -> Result<Option<Expr>> {
        self.given.as_ref().map(|text| read_claim(text, &self.game.setup.rules, 0)).transpose()
    }

    fn shown(&self, reason: Reason, duties: Vec<Duty>) -> Argument<Sameness> {
        let sameness = Sameness { comparison: self.clone(), reasons: vec![reason.into()] };
        Argument::new(sameness, duties, Numeration::BINARY)
    }

    pub fn each_heap(
        &self,
        cycles: Option<Cycles>,
        find_rays: FindRays,
        argue: Argue,
    ) -> Result<Argument<Sameness>> {
        let ((name, body), games) = (self.image_of_a_heap()?, [&self.game, &self.other]);
        if !self.params.is_empty() || games.iter().any(|it| !it.setup.rules.requires.is_empty()) {
            return Err(beyond("this map beside a `require` or an open parameter"));
        }
        let image = self.game.items_of(&self.game.read_map(&self.map, 1)?, 1)?.remove(0).1;
        let map = HeapMap { image, cycles };
        let (mut duties, _) = heap_by_heap::duties(games, &map, find_rays)?;
        let suits = body.compare(syntax::Comparison::AtLeast, Expr::number(0));
        let each = Items::generated(suits, &name, Source::Heaps { primed: false }, None);
        let claim = GeneralClaim {
            game: self.game.without_moves(),
            heaps: None,
            params: vec![],
            given: self.given_expr()?,
            claim: Expr::aggregate(Aggregate::All, each),
            free: vec![],
        };
        duties.extend_from_slice(argued(&claim, argue)?.duties());
        Ok(self.shown(Reason::EachHeap(map), duties))
    }

    pub fn overlaid(&self, overlay: Overlay, argue: Argue) -> Result<Argument<Sameness>> {
        let (name, body) = self.image_of_a_heap()?;
        if !body.is_name(&name) {
            return Err(beyond("a map that changes heaps, unless they are independent"));
        }
        let both = argued(&self.as_one_game(&overlay)?, argue)?;
        // These hold of the region in either game. The others are about a claim that nobody makes.
        let is_kept = |duty: &&Duty| {
            matches!(duty.purpose, Purpose::Meaning | Purpose::Profiles | Purpose::Ending)
        };
        let mut duties: Vec<Duty> = both.duties().iter().filter(is_kept).cloned().collect();
        duties.extend(overlay.theorems.iter().flatten().flat_map(|it| it.duties().to_vec()));
        for (about, breach) in matching(&both.profiling)? {
            duties.push(Duty::new(Purpose::Outcomes, about, both.profiling.somewhere(breach)?));
        }
        Ok(self.shown(Reason::Overlaid(overlay.into()), duties))
    }

    /// Its scope is the region. Its claim is a vehicle for what is known: with the last state 0 or 1,
    /// that the position is won in that game; with 2 or 3, that it is lost.
    fn as_one_game(&self, overlay: &Overlay) -> Result<GeneralClaim> {
        let valued =
            |game: &Game| if self.values { game.with_nim_heap() } else { Ok(game.clone()) };
        let (own, other) = (valued(&self.game)?, valued(&self.other)?);
        let open: Vec<&str> = self.params.iter().map(String::as_str).collect();
        let game = own.either(&other, &open)?;
        let (rules, named) =
            (&game.setup.rules, Self { params: vec![], ..self.clone() }.read(1)?.scope.free);
        let in_play = rules.states.len() - 1;
        let mut free = vec![false; game.setup.extras()];
        free[in_play] = true;
        for (extra, at) in game.places_of(&own).into_iter().enumerate() {
            // The shadow would start afresh, but here it has the same value.
            if named[extra] && own.nim_heap() != Some(extra) && game.places_of(&other).contains(&at)
            {
                return Err(beyond("a condition on a state or token that both games have"));
            }
            free[at] = named[extra] || overlay.frees_all;
        }

        let mut claim = Expr::number(0);
        for (side, (theorem, game)) in (0..).zip(overlay.theorems.iter().zip([&own, &other])) {
            let Some(stated) = theorem.as_ref().map(|it| it.profiling.stated()) else { continue };
            let is_whole = stated.heaps.is_none() && stated.free.iter().all(|&free| free);
            if !is_whole || !stated.game.setup.same_game(&game.setup) || !open.is_empty() {
                return Err(Error::not_applicable("a certificate is about another game"));
            }
            let lost = stated.claim.clone();
            for (code, outcome) in [(side, lost.clone().unary(Unary::Not)), (side + 2, lost)] {
                let known =
                    Expr::joined(Operator::And, stated.given.iter().cloned().chain([outcome]));
                claim = known
                    .if_else(Expr::name(&rules.states[in_play].rule.name.text).equals(code), claim);
            }
        }
        let given = self.given_expr()?.filter(|_| !overlay.drops_given);
        Ok(GeneralClaim { params: self.params_of(&game), game, heaps: None, given, claim, free })
    }
}

/// What must never happen, for the moves to match.
fn matching(profiling: &Profiling) -> Result<Vec<(String, Formula)>> {
    let (model, division) = (profiling.model(), profiling.division());
    let on = |side: usize, term: &Term| {
        replaced(term, &[(Symbol::Now(model.states.end - 1), Term::number(side))])
    };
    let holds = |side: usize, term: &Term| division.holds(&on(side, term));
    let legal = |side| Ok::<_, Error>(holds(side, &model.require)? & division.holds(&model.facts)?);
    let region = (legal(0)? & holds(0, &model.scope)?).named("region", "The positions compared.");
    let known = |code| holds(code, &model.claim);
    let open = region.clone() & !(known(0)? & known(1)?) & !(known(2)? & known(3)?);
    let start = |set: Formula, touched| {
        Ok::<_, Error>(profiling.before(&set, touched)? & profiling.setting(touched)?)
    };
    let alike = Term::all([&model.ended, &model.ended_lost].map(|it| agree(on(0, it), on(1, it))));
    let mut breaches = vec![
        ("a shadow is no legal position".into(), start(region.clone() & !legal(1)?, 0)?),
        ("the games end differently".into(), start(open.clone() & !division.holds(&alike)?, 0)?),
    ];
    let playing = (open & !holds(0, &model.ended)?).named("playing", "Not settled, and not over.");

    // Of a sweep this may hold too often, so it never serves as an answer.
    let made = |side: usize, kind: &MoveKind| {
        division.exists(&kind.counters, profiling.across(&holds(side, &kind.condition)?, kind)?)
    };
    for side in 0..2 {
        let won = if model.misere { Formula::Constant(false) } else { known(side)? };
        for kind in model.kinds.iter().filter(|kind| on(side, &kind.condition) != Term::FALSE) {
            let mut copies = Vec::new();
            for answer in &model.kinds {
                for roles in same_results(kind, answer) {
                    copies.push(made(1 - side, answer)?.relabelled(&roles));
                }
            }
            let is_copied = Formula::any(copies) & profiling.after(&region, kind)?;
            let matters = profiling.after(&(legal(side)? & !won.clone()), kind)?;
            let breach =
                [made(side, kind)?, start(playing.clone(), kind.touched)?, matters, !is_copied];
            let about = format!(
                "a move from line {} of game {} is neither copied nor known to lose",
                kind.line,
                side + 1
            );
            breaches.push((about, Formula::all(breach)));
        }
    }
    Ok(breaches)
}

/// The ways to give the heaps of `answer` the roles of those of `kind`, with the same result.
fn same_results(kind: &MoveKind, answer: &MoveKind) -> Vec<Vec<(Symbol, Symbol)>> {
    let are_exact = kind.sweep.is_none() && answer.sweep.is_none();
    if !are_exact || kind.touched != answer.touched || kind.changes != answer.changes {
        return vec![];
    }
    let each = orders(kind.touched).into_iter().filter_map(|order| {
        let roles =
            |(from, to)| [Symbol::Index, Symbol::Heap, Symbol::Left].map(|it| (it(from), it(to)));
        let roles: Vec<(Symbol, Symbol)> =
            order.iter().copied().enumerate().flat_map(roles).collect();
        let recast =
            |symbol: &Symbol| roles.iter().find(|it| it.0 == *symbol).map_or(*symbol, |it| it.1);
        let is_same = |(from, &to): (usize, &usize)| {
            answer.shifts[from].to.iter().map(recast).eq(kind.shifts[to].to.iter().copied())
        };
        order.iter().enumerate().all(is_same).then(|| roles.clone())
    });
    each.collect()
}
