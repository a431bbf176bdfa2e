//! Accepts that the heaps of a game are independent.

use std::sync::Arc;

use super::heap_rules::HeapRules;
use super::{Agreement, Examiner, Mover, Shape};
use bouton_rules::Game;
use bouton_rules::ground::Descent;
use bouton_rules::locality::{MAX_COMPARED, Needs};
use bouton_rules::term::{Term, Var, equivalent, implies};

/// The stones that a move takes from the heap `Now(0)`.
pub const TAKEN: Var = Var::Local(0);

/// From a legal position, the moves are those of each heap by its own rules. It has the rules of
/// each heap, or one set for them all.
///
/// Heaps that are each legal need not make a legal position: a `require` that no move can break
/// may read several of them.
#[derive(Debug)]
pub struct Independent {
    shape: Arc<Shape>,
    each: Vec<HeapRules>,
}

impl std::ops::Deref for Independent {
    type Target = [HeapRules];

    fn deref(&self) -> &[HeapRules] {
        &self.each
    }
}

impl Examiner<'_> {
    /// For any number of heaps if that holds, and otherwise for so many.
    pub fn independent(self, heaps: usize) -> Option<Arc<Independent>> {
        self.uniform().or_else(|| self.independent_on(heaps))
    }

    /// For exactly so many heaps, which do not split.
    pub fn independent_on(self, heaps: usize) -> Option<Arc<Independent>> {
        (!self.game.setup.rules.splits()).then(|| self.apart(heaps))?
    }

    /// One set of rules, if each heap follows it alone however many there are.
    pub fn uniform(self) -> Option<Arc<Independent>> {
        let setup = &self.game.setup;
        let work_out = || {
            // Statements that read only their own heap need no witnesses, even if they have faults.
            let needs = if setup.is_uniform() { None } else { Some(Needs::of(setup, &[])?) };
            let alone = self.apart(1).filter(|it| it[0].endings.is_empty())?;
            needs.is_none_or(|needs| self.holds_among_others(&alone, needs)).then_some(alone)
        };
        Option::clone(&*setup.remember([], || Ok(work_out())).ok()?)
    }

    /// Leaves aside that a split leads to another number of heaps.
    fn apart(self, heaps: usize) -> Option<Arc<Independent>> {
        let shape = (self.game.setup.extras() == 0).then(|| self.shape(heaps).ok())??;
        Some(Independent { each: HeapRules::of_each(&shape.ground)?, shape }.into())
    }

    /// Compares the game with the rules of one heap, on as many heaps as could show a difference.
    fn holds_among_others(self, alone: &Independent, needs: Needs) -> bool {
        let (rules, enough) = (&alone[0], (needs.chosen + needs.witnesses).max(2));
        let agrees = |all: Arc<Independent>| {
            let legal = |heap: usize| rules.legal.at(&[Var::Now(heap).into()]);
            let (shape, each_legal) = (&all.shape, Term::all((0..all.len()).map(legal)));
            let same_positions = match rules.closed {
                true => shape.is_closed() && implies(&shape.ground.require, &each_legal),
                false => equivalent(&shape.ground.require, &each_legal),
            };
            same_positions && shape.faultless && all.iter().all(|it| it.moves == rules.moves)
        };
        enough <= MAX_COMPARED
            && alone.shape.faultless
            && (!needs.is_capped || alone.shape.ground.descent() == Some(Descent::Total))
            && (2..=enough).all(|heaps| self.apart(heaps).is_some_and(agrees))
    }
}

impl Independent {
    /// For the game that was examined.
    pub fn mover(&self, game: &Game, heap: usize) -> Mover {
        Mover::new(game, &self.shape.ground, heap)
    }

    /// For each heap, the first of the `models` that allows just the same amounts to be [`TAKEN`].
    /// They are guessed from the heap's own condition.
    pub fn agree_with<T>(
        &self,
        models: impl Fn(&Term) -> Vec<(T, Term)>,
    ) -> Option<(Vec<T>, Agreement)> {
        let left = Term::from(Var::Now(0)) - TAKEN.into();
        let possible = |it| Term::all([TAKEN.into(), left.clone().at_least(Term::FALSE), it]);
        let model_of = |rules: &HeapRules| {
            let own = rules.resizes().filter(|_| rules.closed && rules.endings.is_empty())?;
            let own = own.replaced(&Var::Next(0).into(), &left);
            let is_same = |model: &Term| {
                !model.can_fail() && equivalent(&possible(model.clone()), &possible(own.clone()))
            };
            models(&own).into_iter().find(|(_, model)| is_same(model)).map(|(found, _)| found)
        };
        Some((self.iter().map(model_of).collect::<Option<_>>()?, Agreement::EVERYWHERE))
    }
}
