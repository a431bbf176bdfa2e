//! Finds the moves that run along straight lines, however they are spread over the statements.
//!
//! The rays are guessed from the short moves of one large position, and then proved.

use std::collections::{BTreeMap, BTreeSet};

use super::prover::{Prover, changing_only};
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::{Int, gcd};
use bouton_rules::term::{Binary, Interval, Slots, Term, Var};

/// Moves up to this length are listed, so a line with a step of half of it is seen twice.
const WINDOW: i64 = 64;
/// On two heaps the list goes further, to find the edges of a wide band of parallel rays.
const PLANE_WINDOW: i64 = 128;
/// A statement that needs more trials than this to list its short moves is not made of few rays.
const MAX_TRIALS: usize = 20_000;

/// How much each heap and state falls.
pub type Step = Vec<i64>;

/// The moves `first + i * step` for every natural `i`, from every position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub first: Step,
    pub step: Step,
}

impl Ray {
    /// Whether the moves are all positive multiples of the step.
    pub fn is_line(&self) -> bool {
        self.first == self.step
    }

    /// Whether the moves take any amount from one heap.
    pub fn is_free(&self) -> bool {
        self.is_line() && self.step.iter().sum::<i64>() == 1
    }

    fn points(&self, window: i64) -> impl Iterator<Item = Step> {
        let next = |at: &Step| Some(at.iter().zip(&self.step).map(|(a, b)| a + b).collect());
        std::iter::successors(Some(self.first.clone()), next)
            .take_while(move |at| at.iter().all(|&fall| fall <= window))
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
}

/// The same moves, with each statement that is nothing but rays replaced by those rays.
pub(super) fn in_rays(ground: &Ground, prover: &mut Prover) -> Vec<(GroundMove, Option<Ray>)> {
    let window = if ground.heaps == 2 { PLANE_WINDOW } else { WINDOW };
    let plain: Vec<GroundMove> =
        ground.moves.iter().filter(|rule| !rule.is_split()).cloned().collect();
    let mut listed: Vec<_> =
        ground.moves.iter().map(|rule| short_moves(ground, rule, window, prover)).collect();
    // By the heaps that fall: a statement that changes them all, and the amounts.
    let mut pools: BTreeMap<&[usize], (&GroundMove, BTreeSet<Step>)> = BTreeMap::new();
    for (rule, moves) in ground.moves.iter().zip(&listed) {
        for (heaps, step) in moves.iter().flatten() {
            pools.entry(heaps).or_insert((rule, BTreeSet::new())).1.insert(step.clone());
        }
    }
    let guess = |(heaps, (source, mut pool)): (&[usize], (_, BTreeSet<Step>))| {
        let rays = take_rays(&mut pool, window, ground.heaps == 2);
        (heaps.to_vec(), (source, rays, pool))
    };
    let guesses: BTreeMap<_, (&GroundMove, _, _)> = pools.into_iter().map(guess).collect();
    // Nothing is proved for a statement that has a move on no ray.
    for moves in &mut listed {
        moves.take_if(|moves| moves.iter().any(|(heaps, step)| guesses[heaps].2.contains(step)));
    }
    let wanted: BTreeSet<_> = listed.iter().flatten().flatten().map(|(heaps, _)| heaps).collect();
    let (mut rules, mut rays) = (Vec::new(), Vec::new());
    for (heaps, (source, guessed, _)) in guesses.into_iter().filter(|it| wanted.contains(&it.0)) {
        for ray in guessed {
            let (condition, lands) = (ray.condition(&heaps), changing_only(&heaps, &source.lands));
            let (changes, differs) = (heaps.clone(), Term::TRUE);
            let rule = GroundMove { changes, differs, condition, lands, ..source.clone() };
            if prover.covers(&ground.require, &plain, &rule) {
                let spread = |falls: Step| {
                    let mut step = vec![0; ground.heaps + ground.states];
                    heaps.iter().zip(falls).for_each(|(&heap, fall)| step[heap] = fall);
                    step
                };
                rules.push(rule);
                rays.push(Some(Ray { first: spread(ray.first), step: spread(ray.step) }));
            }
        }
    }
    let mut moves = Vec::new();
    for (rule, steps) in ground.moves.iter().zip(&listed) {
        if steps.is_none() || rules.is_empty() || !prover.covers(&ground.require, &rules, rule) {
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

/// Takes out the rays whose short moves are all in the pool. Only two heaps have an engine for rays that are not
/// lines, and these run beside a line or the diagonal.
fn take_rays(left: &mut BTreeSet<Step>, window: i64, with_offsets: bool) -> Vec<Ray> {
    let (mut rays, pool) = (Vec::<Ray>::new(), &left.clone());
    let mut accept = |ray: Ray, rays: &mut Vec<Ray>| {
        let fits = || ray.points(window).all(|point| pool.contains(&point));
        if left.contains(&ray.first) && ray.points(window).nth(1).is_some() && fits() {
            ray.points(window).for_each(|point| _ = left.remove(&point));
            rays.push(ray);
        }
    };
    let is_short = |step: &&Step| step.iter().all(|&fall| fall <= WINDOW / 2);
    for step in pool.iter().filter(is_short) {
        accept(Ray { first: step.clone(), step: step.clone() }, &mut rays);
    }
    if with_offsets && pool.first().is_some_and(|step| step.len() == 2) {
        let diagonal = vec![1, 1];
        let steps: Vec<Step> = rays.iter().map(|line| line.step.clone()).collect();
        for step in steps.into_iter().chain([diagonal]) {
            for first in pool {
                accept(Ray { first: first.clone(), step: step.clone() }, &mut rays);
            }
        }
    }
    rays
}

/// The statement's short moves that raise nothing, as the heaps that fall and by how much, from a
/// position where the sizes are large and far apart. `None` for a statement that cannot be made of rays.
fn short_moves(
    ground: &Ground,
    rule: &GroundMove,
    window: i64,
    prover: &mut Prover,
) -> Option<Vec<(Vec<usize>, Step)>> {
    let plain = rule.spend.is_none() && rule.choices.is_empty() && !rule.changes.is_empty();
    if !plain || rule.changes.iter().any(|&coordinate| coordinate >= ground.heaps) {
        return None;
    }
    // The heaps that change stand first, so that the cost does not grow with the number of heaps.
    let place = |coordinate| rule.changes.iter().position(|&heap| heap == coordinate);
    let size = |coordinate: usize| 4 * window * (coordinate as i64 + 1);
    let allowed = Term::all([rule.differs.clone(), rule.condition.clone()]);
    let allowed = allowed.substitute(&|var| match var {
        Var::Now(coordinate) => Term::number(size(coordinate)),
        Var::Next(heap) => Term::number(size(heap)) - Var::Next(place(heap).unwrap_or(0)).into(),
        Var::Local(_) => var.into(),
    });
    let count = rule.changes.len();
    let holds = |falls: &[i64]| {
        let next = falls.iter().map(|&fall| fall.into()).collect();
        allowed.holds(&mut Slots { next, ..Slots::default() }) == Ok(true)
    };
    let has_corner =
        |far| holds(&Vec::from_iter((0..count).map(|at| [1, window][usize::from(at == far)])));
    if count > 1 && has_corner(0) && has_corner(1)
        || allowed.contains(&|it| matches!(it, Term::Loop(_)))
    {
        return None;
    }
    let (mut found, mut pending, mut trials) = (Vec::new(), vec![Step::new()], 0);
    while let Some(falls) = pending.pop() {
        trials += 1;
        if trials > MAX_TRIALS || !prover.pay(1 + allowed.size() / 16) {
            return None;
        }
        if falls.len() == count {
            let falling = rule.changes.iter().zip(&falls).filter(|(_, fall)| **fall > 0);
            found.extend(holds(&falls).then(|| falling.unzip()));
            continue;
        }
        let mut next: Vec<_> = falls.iter().map(|&fall| Interval::point(fall.into())).collect();
        next.resize(count, Interval::between(Int::ZERO, window.into()));
        let mut bounds = Slots { next, ..Slots::default() };
        if bounds.assume(&allowed) {
            let Interval { low, high } = &bounds.next[falls.len()];
            let end = |end: &Option<Int>| i64::try_from(end.as_ref()?).ok();
            pending.extend((end(low)?..=end(high)?).map(|fall| [&falls[..], &[fall]].concat()));
        }
    }
    Some(found)
}
