//! The plain search. It reads the rules as they were written, tries every new size, and shares
//! nothing with the engines but the parser. The rules must end, and must not have faults.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::interpreter::{Bound, Scope};
use super::{budget, tuples};
use crate::engine::{Engine, Finding, Question};
use crate::narrow::Narrow;
use crate::number::Int;
use crate::rules::syntax::{Choice, Expr, MoveRule, Parts};
use crate::{Game, Position};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub heaps: Vec<i64>,
    pub extras: Vec<i64>,
}

pub struct Plain {
    game: Game,
    moves: HashMap<Spot, Rc<BTreeSet<Spot>>>,
    lost: HashMap<Spot, bool>,
    values: HashMap<Spot, u64>,
}

pub(super) fn small(number: &Int) -> i64 {
    i64::try_from(number).unwrap()
}

fn spot(position: &Position) -> Spot {
    let list = |numbers: &[Int]| numbers.iter().map(small).collect();
    Spot { heaps: list(&position.heaps), extras: list(&position.extras) }
}

pub(super) fn sorted(numbers: &[i64]) -> Vec<i64> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers
}

impl Plain {
    /// For rules in which no heap grows beyond the total plus 3, nor a state beyond three times that.
    pub fn new(game: &Game) -> Self {
        let (moves, lost, values) = Default::default();
        Self { game: game.clone(), moves, lost, values }
    }

    pub fn is_lost(&mut self, position: &Position) -> bool {
        self.lost(&spot(position))
    }

    /// The Grundy value, normal or misère, of a position that has one.
    pub fn value(&mut self, position: &Position) -> u64 {
        self.grundy(&spot(position))
    }

    /// The positions one move away, each once, in order of their coordinates.
    pub fn successors(&mut self, position: &Position) -> Vec<Position> {
        let coordinates =
            |next: &Spot| next.heaps.iter().chain(&next.extras).map(|&n| n.into()).collect();
        self.moves(&spot(position)).iter().map(|next| self.game.at(coordinates(next))).collect()
    }

    /// Asks an engine for all it can say, and compares. Returns whether the engine applied.
    pub fn check(&mut self, engine: &mut dyn Engine, position: &Position) -> bool {
        if position.ending().unwrap().is_some() {
            return false;
        }
        let mut ask = |target: Option<u64>| {
            let question = Question { position, max_moves: 10_000, target: target.map(Int::from) };
            let finding = engine.solve(&question, &budget());
            let finding =
                finding.unwrap_or_else(|e| panic!("{e} at {position:?} of\n{}", self.game.rules()));
            finding.inspect(|finding| self.compare(position, target, finding)).is_some()
        };
        if position.has_value() && !position.game.is_misere() {
            ask(Some(spot(position).heaps.iter().sum::<i64>() as u64 % 3));
        }
        ask(None)
    }

    pub fn compare(&mut self, position: &Position, target: Option<u64>, finding: &Finding) {
        let (rules, misere) = (self.game.rules(), self.game.is_misere());
        let context = format!("{position:?}, target {target:?}, misère {misere}, in\n{rules}");
        assert_eq!(finding.lost, self.is_lost(position), "outcome of {context}");
        if finding.value.is_some() || target.is_some() {
            assert!(position.has_value(), "no value exists for {context}");
            assert_eq!(finding.value, Some(self.value(position).into()), "value of {context}");
        }
        let mut expected: Vec<Spot> = self.moves(&spot(position)).iter().cloned().collect();
        expected.retain(|next| match target {
            Some(value) => self.grundy(next) == value,
            None => self.lost(next),
        });
        let found: BTreeSet<Spot> =
            finding.moves.iter().map(|it| spot(&position.after(it))).collect();
        let different: BTreeSet<_> = finding.moves.iter().collect();
        assert_eq!(different.len(), finding.moves.len(), "a move is listed twice for {context}");
        assert!(found.iter().all(|next| expected.contains(next)), "{found:?} from {context}");
        assert_eq!(found.is_empty(), expected.is_empty(), "moves from {context}");
        if finding.exhaustive {
            // `y, z` and `z, y` are one split.
            let parts_sorted = |next: &Spot| match next.heaps.len() == position.heaps.len() {
                true => next.clone(),
                false => Spot { heaps: sorted(&next.heaps), ..next.clone() },
            };
            let expected: BTreeSet<Spot> = expected.iter().map(parts_sorted).collect();
            assert_eq!(
                found.iter().map(parts_sorted).collect::<BTreeSet<_>>(),
                expected,
                "{context}"
            );
        }
    }

    fn lost(&mut self, spot: &Spot) -> bool {
        if let Some(&lost) = self.lost.get(spot) {
            return lost;
        }
        let moves = self.moves(spot);
        let lost = match self.ending(spot) {
            Some(lost) => lost,
            None if moves.is_empty() => !self.game.is_misere(),
            None => !moves.iter().any(|next| self.lost(&self.stored(next))),
        };
        self.lost.insert(spot.clone(), lost);
        lost
    }

    fn grundy(&mut self, spot: &Spot) -> u64 {
        if let Some(&value) = self.values.get(spot) {
            return value;
        }
        let seen: Vec<u64> =
            self.moves(spot).iter().map(|next| self.grundy(&self.stored(next))).collect();
        let stuck = seen.is_empty() && self.ending(spot).is_none() && self.game.is_misere();
        let value = if stuck { 1 } else { (0..).find(|value| !seen.contains(value)).unwrap() };
        self.values.insert(spot.clone(), value);
        value
    }

    fn stored(&self, spot: &Spot) -> Spot {
        let heaps =
            if self.game.is_interchangeable() { sorted(&spot.heaps) } else { spot.heaps.clone() };
        Spot { heaps, extras: spot.extras.clone() }
    }

    fn scope<'a>(&'a self, spot: &'a Spot) -> Scope<'a> {
        Scope { game: &self.game, now: spot, next: spot, names: vec![] }
    }

    fn ending(&self, spot: &Spot) -> Option<bool> {
        let endings = &self.game.setup.rules.endings;
        endings.iter().find(|e| self.scope(spot).value(&e.rule.condition) != 0).map(|e| e.rule.lost)
    }

    fn moves(&mut self, spot: &Spot) -> Rc<BTreeSet<Spot>> {
        if !self.moves.contains_key(spot) {
            let rules = &self.game.setup.rules;
            let mut moves = BTreeSet::new();
            for stated in rules.moves.iter().filter(|_| self.ending(spot).is_none()) {
                let mut scopes = vec![self.scope(spot)];
                for (name, source) in &stated.rule.loops {
                    scopes = (scopes.iter())
                        .flat_map(|scope| {
                            scope
                                .list(source)
                                .into_iter()
                                .map(|n| scope.with(&name.text, Bound::Number(n)))
                        })
                        .collect();
                }
                let results = scopes.iter().flat_map(|scope| self.results(scope, &stated.rule));
                moves.extend(results.filter_map(|next| self.pass_turn(spot, next, &stated.rule)));
            }
            moves
                .retain(|next| rules.requires.iter().all(|r| self.scope(next).value(&r.rule) != 0));
            self.moves.insert(spot.clone(), moves.into());
        }
        self.moves[spot].clone()
    }

    fn pass_turn(&self, now: &Spot, mut next: Spot, rule: &MoveRule) -> Option<Spot> {
        match &rule.spend {
            Some(token) => next.extras[self.game.setup.token(&token.text).unwrap().mine] -= 1,
            None if self.stored(now) == self.stored(&next) => return None,
            None => {}
        }
        self.game.setup.tokens.iter().for_each(|token| next.extras.swap(token.mine, token.theirs));
        next.extras.iter().all(|&uses| uses >= 0).then_some(next)
    }

    /// All that a statement allows, before tokens and `require` have their say.
    fn results<'a>(&self, scope: &Scope<'a>, rule: &'a MoveRule) -> Vec<Spot> {
        let (count, condition) = (scope.now.heaps.len(), &rule.condition);
        let choices = |size: usize| {
            let all = tuples(size, count as u64 - 1).into_iter();
            all.filter(move |heaps| heaps.iter().collect::<BTreeSet<_>>().len() == size)
        };
        let mut results = Vec::new();
        match &rule.choice {
            Choice::Each(names) => {
                for heaps in choices(names.len()) {
                    let chosen = names.iter().zip(heaps);
                    let scope = chosen.fold(scope.clone(), |s, (n, h)| {
                        s.with(&n.text, Bound::Heap(h.to_usize()))
                    });
                    results.extend(self.resized(&[scope], condition));
                }
            }
            Choice::Several { least, most, name } => {
                let sizes = scope.value(least).max(1)..=scope.value(most).min(count as i64);
                for heaps in
                    sizes.flat_map(|size| choices(size.to_usize())).filter(|h| h.is_sorted())
                {
                    let each =
                        heaps.iter().map(|&h| scope.with(&name.text, Bound::Heap(h.to_usize())));
                    let all_change = |next: &Spot| {
                        heaps
                            .iter()
                            .all(|&h| next.heaps[h.to_usize()] != scope.now.heaps[h.to_usize()])
                    };
                    results.extend(
                        self.resized(&each.collect::<Vec<_>>(), condition)
                            .into_iter()
                            .filter(all_change),
                    );
                }
            }
            Choice::Split { heaps: names, parts } => {
                for heaps in choices(names.len()) {
                    let chosen = names.iter().zip(&heaps);
                    let scope = chosen.fold(scope.clone(), |s, (n, &h)| {
                        s.with(&n.text, Bound::Heap(h.to_usize()))
                    });
                    results.extend(self.split(&scope, &heaps, parts, condition));
                }
            }
        }
        results
    }

    /// Every way to split the first of `heaps` into these parts, none larger than its heap.
    fn split<'a>(
        &self,
        scope: &Scope<'a>,
        heaps: &[u64],
        parts: &'a [Parts],
        condition: &'a Expr,
    ) -> Vec<Spot> {
        let mut ways = vec![(scope.clone(), BTreeMap::new())];
        for (&heap, Parts { names, .. }) in heaps.iter().zip(parts) {
            let mut all_sizes = tuples(names.len(), scope.now.heaps[heap.to_usize()] as u64);
            all_sizes.retain(|sizes| !sizes.contains(&0));
            let with = |(scope, split): &(Scope<'a>, BTreeMap<_, Vec<i64>>), sizes: &Vec<u64>| {
                let (mut split, sizes) = (split.clone(), sizes.iter().map(|&size| size as i64));
                split.insert(heap.to_usize(), sizes.clone().collect());
                let named = names.iter().zip(sizes);
                (named.fold(scope.clone(), |s, (n, it)| s.with(&n.text, Bound::Number(it))), split)
            };
            ways = ways.iter().flat_map(|way| all_sizes.iter().map(|it| with(way, it))).collect();
        }
        let mut results = Vec::new();
        for (scope, mut split) in ways {
            let mut nexts = self.resized(std::slice::from_ref(&scope), condition);
            for (heap, parts) in heaps.iter().zip(parts) {
                let Some(copies) = parts.copies.as_ref().filter(|_| !nexts.is_empty()) else {
                    continue;
                };
                let (sizes, copies) =
                    (split.get_mut(&heap.to_usize()).unwrap(), scope.value(copies));
                let last = sizes.pop().unwrap();
                sizes.extend((0..copies).map(|_| last));
                nexts.retain(|_| copies > 0);
            }
            for mut next in nexts {
                for (&heap, sizes) in split.iter().rev() {
                    next.heaps.splice(heap..=heap, sizes.iter().copied());
                }
                results.push(next);
            }
        }
        results
    }

    /// Every way to change what is primed so that the condition holds in all these scopes.
    fn resized<'a>(&self, scopes: &[Scope<'a>], condition: &'a Expr) -> Vec<Spot> {
        let now = scopes[0].now;
        let primed: BTreeSet<usize> =
            scopes.iter().flat_map(|scope| scope.primed(condition)).collect();
        let top = now.heaps.iter().sum::<i64>() + 3;
        let mut next = now.clone();
        let mut results = Vec::new();
        let mut sizes = vec![0; primed.len()];
        let limit = |c: usize| match c.checked_sub(now.heaps.len()) {
            Some(state) => 3 * top + now.extras[state],
            None => top,
        };
        let primed: Vec<usize> = primed.into_iter().collect();
        loop {
            for (&coordinate, &size) in primed.iter().zip(&sizes) {
                *next.heaps.iter_mut().chain(&mut next.extras).nth(coordinate).unwrap() = size;
            }
            if scopes
                .iter()
                .all(|scope| Scope { next: &next, ..scope.clone() }.value(condition) != 0)
            {
                results.push(next.clone());
            }
            let Some(last) = (0..sizes.len()).rfind(|&i| sizes[i] < limit(primed[i])) else {
                return results;
            };
            sizes[last] += 1;
            sizes[last + 1..].fill(0);
        }
    }
}
