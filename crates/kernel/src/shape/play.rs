//! Whether play under some rules is that of another game, its *model*, for a number of heaps.

use std::sync::Arc;

use super::prover::Prover;
use super::{Examiner, Shape};
use bouton_rules::ground::{Ground, GroundMove, Lowering, TokenKind};
use bouton_rules::locality::enough_heaps;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::{Choice, MoveRule};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Game, Position};

/// Rules without a cutoff are compared on up to so many heaps; more would take long to unroll.
const MAX_UNROLLED: usize = 100;

/// All play from the positions that have so many heaps and so many uses of the tokens.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub examiner: Examiner<'a>,
    pub heaps: usize,
    /// For each token, the most uses that a player has left.
    pub uses: &'a [usize],
}

/// Play is the model's, from every legal position in which this [`holds_in`](Self::holds_in).
pub struct Agreement {
    /// The model, if its `require` has to allow the position too. It then has no tokens or state.
    domain: Option<Game>,
}

impl Agreement {
    pub(super) const EVERYWHERE: Self = Self { domain: None };

    pub fn is_everywhere(&self) -> bool {
        self.domain.is_none()
    }

    pub fn holds_in(&self, position: &Position) -> bool {
        let allows = |model: &Game| model.at(position.heaps.clone()).check_legal().is_ok();
        self.domain.as_ref().is_none_or(allows)
    }
}

impl<'a> Play<'a> {
    pub fn game(&self) -> &'a Game {
        self.examiner.game
    }

    /// The tokens that have uses left.
    pub fn live_tokens(&self) -> Vec<usize> {
        (0..self.uses.len()).filter(|&token| self.uses[token] > 0).collect()
    }

    /// For each token, whether it is used up.
    fn spent(&self) -> Vec<bool> {
        self.uses.iter().map(|&uses| uses == 0).collect()
    }

    /// The shape on few enough heaps to unroll, and on enough to show any difference from a model.
    pub fn shape_beside(&self, model: &Game) -> Option<Arc<Shape>> {
        let enough = enough_heaps([(&self.game().setup, &self.spent()), (&model.setup, &[])]);
        let heaps = self.heaps.min(enough.unwrap_or(usize::MAX));
        let shape = || self.examiner.shape_without(heaps, &self.spent()).ok();
        (heaps <= MAX_UNROLLED).then(shape)?
    }

    /// Where the moves are proved to be the model's, with its tokens for those that are left. The
    /// model has no splits or endings, and no move that raises the total. Misère play is left aside.
    pub fn agrees_with(&self, model: &Game) -> Option<Agreement> {
        let (own, other, live) = (&self.game().setup, &model.setup, self.live_tokens());
        let same_kind = |(&token, kind): (&usize, &TokenKind)| {
            own.tokens[token].shared() == kind.shared() && self.uses[token] as u64 <= kind.uses
        };
        if own.rules.states.len() != other.rules.states.len()
            || live.len() != other.tokens.len()
            || !live.iter().zip(&other.tokens).all(same_kind)
            || model.heap_count().is_some_and(|count| count != self.heaps)
        {
            return None;
        }
        let shape = self.shape_beside(model)?;
        let ground = &*shape.ground;
        let splits = ground.moves.iter().any(|rule| rule.is_split());
        if !shape.faultless || splits || !ground.endings.is_empty() {
            return None;
        }
        let wanted = self.on_own_tokens(model, &*model.ground(ground.heaps).ok()?);
        let counts = live.iter().flat_map(|&token| {
            let at_most = move |extra| Term::number(self.uses[token]).at_least(Term::Var(extra));
            let kind = &own.tokens[token];
            [kind.mine, kind.theirs].map(|extra| at_most(Var::Now(ground.heaps + extra)))
        });
        let legal = Term::all(counts.chain([ground.require.clone()]));
        let (known, prover) =
            (Term::all([legal.clone(), wanted.require.clone()]), &mut Prover::new(ground));
        // The model's moves first: they are simple, so a trial soon finds one that is missing here.
        let same = [(&wanted, ground), (ground, &wanted)].into_iter().all(|(some, others)| {
            some.moves.iter().all(|rule| prover.covers(&known, &others.moves, rule))
        });
        let is_wider = |prover: &mut Prover| !prover.follows(&legal, &wanted.require);
        same.then(|| Agreement { domain: is_wider(prover).then(|| model.clone()) })
    }

    /// For `move any 1..k x: …` alone, however large `k` is: that `k`, if each heap that is chosen
    /// moves as one heap of the model does.
    pub fn several_of(&self, model: &Game) -> Option<(Int, Agreement)> {
        let (setup, rules) = (&self.game().setup, &self.game().setup.rules);
        let [statement] = &rules.moves[..] else { return None };
        let MoveRule { choice: Choice::Several { least, most, .. }, loops, condition, .. } =
            &statement.rule
        else {
            return None;
        };
        let bare = loops.is_empty() && rules.requires.is_empty() && rules.endings.is_empty();
        let heaps = vec![Term::FALSE; self.heaps];
        let [least, most] =
            [least, most].map(|it| Lowering::new(setup, &heaps, &[]).constant(it).ok());
        let fits = bare && condition.is_local() && least? <= Int::ONE;
        let most = most.filter(|most| fits && *most >= Int::ONE)?;
        Some((most, Play { heaps: 1, ..*self }.agrees_with(model)?))
    }

    /// The model's rules, with its tokens in the places of those that are left here.
    fn on_own_tokens(&self, model: &Game, ground: &Ground) -> Ground {
        let (live, first) = (self.live_tokens(), ground.heaps + ground.states);
        let kinds = live.iter().map(|&token| &self.game().setup.tokens[token]);
        let places: Vec<usize> = kinds.flat_map(|kind| kind.mine..=kind.theirs).collect();
        debug_assert_eq!(first + places.len(), ground.heaps + model.setup.extras());
        let moved = |term: &Term| {
            term.substitute(&|var| match var {
                Var::Now(at) if at >= first => Var::Now(ground.heaps + places[at - first]).into(),
                _ => var.into(),
            })
        };
        let moves = ground.moves.iter().map(|rule| GroundMove {
            condition: moved(&rule.condition),
            lands: moved(&rule.lands),
            spend: rule.spend.map(|token| live[token]),
            ..rule.clone()
        });
        ground.with(moved(&ground.require), vec![], moves.collect())
    }
}
