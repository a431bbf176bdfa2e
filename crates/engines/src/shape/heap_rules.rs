//! Deciding whether the heaps of a game are independent, and the rules of one such heap.

use std::sync::Arc;

use super::Shape;
use super::cutoff::Needs;
use bouton_rules::Game;
use bouton_rules::ground::{Descent, Ground, GroundMove};
use bouton_rules::number::Int;
use bouton_rules::term::{Slots, Term, Var, equivalent, implies};

/// The heap is `Now(0)`, and what a move leaves of it is `Next(0)`, `Next(1)` and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct HeapRules {
    pub legal: Term,
    /// No move leads from a legal heap to one that is not.
    pub closed: bool,
    /// Conditions under which the player to move has lost. Only a game of one heap has any.
    pub endings: Vec<Term>,
    pub moves: Vec<HeapMove>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeapMove {
    /// One for a move, which may leave an empty heap; more for a split.
    pub parts: usize,
    pub condition: Term,
}

/// Rules that would have to be compared on more heaps than this are not taken to be uniform.
const MAX_COMPARED: usize = 12;

impl Default for HeapRules {
    fn default() -> Self {
        Self { legal: Term::TRUE, closed: true, endings: vec![], moves: vec![] }
    }
}

impl HeapRules {
    /// The rules of each of so many heaps, or one for them all, if none depends on another.
    pub fn of(game: &Game, heaps: usize) -> Option<Arc<Vec<Self>>> {
        Self::uniform(game).or_else(|| {
            let simple = game.setup.extras() == 0 && !game.setup.rules.splits();
            let shape = simple.then(|| Shape::of(game, heaps).ok())??;
            Self::of_each(&shape.ground).map(Arc::new)
        })
    }

    /// One set of rules, if each heap follows it alone however many there are.
    pub fn uniform(game: &Game) -> Option<Arc<Vec<Self>>> {
        let work_out = || {
            let unnamed = game.setup.extras() == 0 && game.heap_count().is_none();
            let needs = Needs::of(&game.setup, &[]).filter(|_| unnamed);
            let is_plain = unnamed && game.setup.rules.is_uniform();
            let alone = (is_plain || needs.is_some()).then(|| Shape::of(game, 1).ok())??;
            let rules = Self::of_each(&alone.ground).filter(|it| it[0].endings.is_empty())?;
            (is_plain || rules[0].hold_among_others(game, &alone, needs?)).then_some(rules)
        };
        let rules = game.setup.remember([], || Ok(work_out().unwrap_or_default()));
        rules.ok().filter(|rules: &Arc<Vec<Self>>| !rules.is_empty())
    }

    /// Compares the game with these rules for each heap, on as many heaps as could show a difference.
    fn hold_among_others(&self, game: &Game, alone: &Shape, needs: Needs) -> bool {
        let enough = (needs.chosen + needs.witnesses).max(2);
        let on_heaps = |heaps: usize| {
            let shape = Shape::of(game, heaps).ok()?;
            let legal = |heap: usize| {
                self.legal.substitute(&|var| match var {
                    Var::Now(_) => Var::Now(heap).into(),
                    _ => var.into(),
                })
            };
            let (require, each_legal) = (&shape.ground.require, Term::all((0..heaps).map(legal)));
            let same_positions = match self.closed {
                true => shape.is_closed() && implies(require, &each_legal),
                false => equivalent(require, &each_legal),
            };
            let same_moves = Self::of_each(&shape.ground)?.iter().all(|it| it.moves == self.moves);
            Some(same_positions && same_moves && shape.faultless)
        };
        enough <= MAX_COMPARED
            && alone.faultless
            && (!needs.is_capped || alone.ground.descent() == Some(Descent::Total))
            && (2..=enough).all(|heaps| on_heaps(heaps) == Some(true))
    }

    /// The rules of each heap, if none depends on another. With splits, the game must be uniform.
    pub fn of_each(ground: &Ground) -> Option<Vec<Self>> {
        let may_end = ground.heaps == 1 && ground.endings.iter().all(|ending| ending.lost);
        if ground.width > ground.heaps || !(may_end || ground.endings.is_empty()) {
            return None;
        }
        let endings = ground.endings.iter().map(|ending| ending.condition.clone()).collect();
        let closed = ground.moves.iter().all(|rule| rule.lands == Term::TRUE);
        let mut all = vec![Self { closed, endings, ..Self::default() }; ground.heaps];
        for require in ground.require.conjuncts() {
            match (0..ground.heaps).find(|&heap| reads_only(require, heap)) {
                Some(heap) => {
                    all[heap].legal =
                        Term::all([all[heap].legal.clone(), for_one_heap(require, &[])]);
                }
                None if closed => {}
                None => return None,
            }
        }
        for rule in &ground.moves {
            let heap = moved_heap(rule);
            let others = rule.splits.len() > 1 || rule.changes.iter().any(|&other| other != heap);
            if others || !reads_only(&rule.condition, heap) {
                return None;
            }
            let parts = rule.splits.first().map_or(&[][..], |split| &split.parts);
            let condition = for_one_heap(&rule.condition, parts);
            all[heap].moves.push(HeapMove { parts: parts.len().max(1), condition });
        }
        Some(all)
    }

    /// A heap at which the requirement has a fault counts as illegal.
    pub fn allows(&self, heap: impl Into<Int>) -> bool {
        self.legal == Term::TRUE || self.legal.holds(&mut slots(heap.into(), vec![])) == Ok(true)
    }

    /// The parts of a split in two or three, in an order that the rules allow.
    pub fn in_allowed_order(&self, heap: &Int, parts: Vec<Int>) -> Vec<Int> {
        let allowed = |parts: &Vec<Int>| {
            let mut rules = self.moves.iter().filter(|rule| rule.parts == parts.len());
            rules.any(|rule| {
                rule.condition.holds(&mut slots(heap.clone(), parts.clone())) == Ok(true)
            })
        };
        let reorder =
            |order: &[usize; 3]| order[..parts.len()].iter().map(|&at| parts[at].clone()).collect();
        orders(parts.len()).iter().map(reorder).find(allowed).unwrap_or(parts)
    }
}

/// The orders of up to three parts.
pub fn orders(parts: usize) -> &'static [[usize; 3]] {
    const ALL: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
    &ALL[..(1..=parts).product()]
}

pub fn slots(heap: Int, parts: Vec<Int>) -> Slots<Int> {
    Slots { now: vec![heap], next: parts, locals: vec![] }
}

pub fn moved_heap(rule: &GroundMove) -> usize {
    rule.splits.first().map(|split| split.heap).or(rule.changes.first().copied()).unwrap_or(0)
}

fn reads_only(term: &Term, heap: usize) -> bool {
    !term.reads(|var| matches!(var, Var::Now(other) | Var::Next(other) if other != heap))
}

fn for_one_heap(term: &Term, parts: &[usize]) -> Term {
    term.substitute(&|var| {
        Term::Var(match var {
            Var::Now(_) => Var::Now(0),
            Var::Next(_) => Var::Next(0),
            Var::Local(local) => {
                parts.iter().position(|&part| part == local).map_or(var, Var::Next)
            }
        })
    })
}
