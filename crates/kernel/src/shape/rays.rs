//! Moves that run along straight lines: the check of a guess at them.

use super::prover::{Prover, changing_only};
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::{Int, gcd};
use bouton_rules::term::{Binary, Term, Var};

/// How much each heap and state falls.
pub type Falls = Vec<i64>;

/// The moves `first + i * step` for every natural `i`, from every position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub first: Falls,
    pub step: Falls,
}

/// The certificate for the rays of some rules.
pub struct RayGuess {
    /// Each with a ground move that it comes from, and written only on the heaps that it lowers.
    pub rays: Vec<(usize, Vec<usize>, Ray)>,
    /// For each ground move, whether it seems to be nothing but rays.
    pub are_rays: Vec<bool>,
}

/// The finder pays for its steps through its second argument, which is false once they run out.
pub(crate) type FindRays = fn(&Ground, &mut dyn FnMut(usize) -> bool) -> RayGuess;

impl Ray {
    /// Whether the moves are all positive multiples of the step.
    pub fn is_line(&self) -> bool {
        self.first == self.step
    }

    /// Whether the moves take any amount from one heap.
    pub fn is_free(&self) -> bool {
        self.is_line() && self.step.iter().sum::<i64>() == 1
    }

    /// For a ray that is written on these heaps alone.
    fn condition(&self, heaps: &[usize]) -> Term {
        let further = |at: usize| {
            Term::from(Var::Now(heaps[at]))
                - Var::Next(heaps[at]).into()
                - Term::number(self.first[at])
        };
        let mut parts = vec![further(0).at_least(Term::number(1 - self.step[0]))];
        // Without a common factor, every point in the step's direction is a multiple of it.
        if !self.step.iter().fold(Int::ZERO, |common, &fall| gcd(&common, &fall.into())).is_one() {
            let from = further(0) + Term::number(self.first[0] - self.first[0] % self.step[0]);
            parts.push(!Term::binary(Binary::Mod, from, Term::number(self.step[0])));
        }
        let in_step = |at| further(at).times(self.step[0]).equals(further(0).times(self.step[at]));
        Term::all(parts.into_iter().chain((1..heaps.len()).map(in_step)))
    }

    /// The ray as a move in the place of `source`, if it lowers these of its heaps and no more.
    fn as_move(&self, heaps: &[usize], source: &GroundMove) -> Option<GroundMove> {
        let lowers = |falls: &Falls| falls.len() == heaps.len() && falls.iter().all(|&it| it > 0);
        let is_plain = source.spend.is_none() && source.choices.is_empty();
        let own =
            heaps.is_sorted_by(|a, b| a < b) && heaps.iter().all(|it| source.changes.contains(it));
        (is_plain && own && lowers(&self.first) && lowers(&self.step)).then(|| GroundMove {
            changes: heaps.to_vec(),
            differs: Term::TRUE,
            condition: self.condition(heaps),
            lands: changing_only(heaps, &source.lands),
            ..source.clone()
        })
    }
}

/// The same moves, with each statement that is nothing but rays replaced by those rays.
pub(super) fn in_rays(
    ground: &Ground,
    guess: RayGuess,
    prover: &mut Prover,
) -> Vec<(GroundMove, Option<Ray>)> {
    let plain: Vec<GroundMove> =
        ground.moves.iter().filter(|rule| !rule.is_split()).cloned().collect();
    let (mut rules, mut rays) = (Vec::new(), Vec::new());
    for (source, heaps, ray) in guess.rays {
        let rule = ray.as_move(&heaps, &ground.moves[source]);
        if let Some(rule) = rule.filter(|rule| prover.covers(&ground.require, &plain, rule)) {
            let spread = |falls: Falls| {
                let mut all = vec![0; ground.heaps + ground.states];
                heaps.iter().zip(falls).for_each(|(&heap, fall)| all[heap] = fall);
                all
            };
            rules.push(rule);
            rays.push(Some(Ray { first: spread(ray.first), step: spread(ray.step) }));
        }
    }
    let mut moves = Vec::new();
    for (index, rule) in ground.moves.iter().enumerate() {
        let may_be_rays = guess.are_rays[index] && !rule.is_split() && !rules.is_empty();
        if !may_be_rays || !prover.covers(&ground.require, &rules, rule) {
            moves.push((rule.clone(), None));
            continue;
        }
        for (line, ray) in rules.iter().zip(&mut rays) {
            if ray.is_some() && line.changes.iter().all(|heap| rule.changes.contains(heap)) {
                moves.push((line.clone(), ray.take()));
            }
        }
    }
    moves
}
