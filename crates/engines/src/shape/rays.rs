//! Guesses the moves that run along straight lines, however they are spread over the statements.
//!
//! The rays are guessed from the short moves of one large position, and the kernel proves them.

use std::collections::{BTreeMap, BTreeSet};

use bouton_kernel::shape::{Falls, Ray, RayGuess};
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::number::Int;
use bouton_rules::term::{Interval, Slots, Term, Var};

/// Moves up to this length are listed, so a line with a step of half of it is seen twice.
const WINDOW: i64 = 64;
/// On two heaps the list goes further, to find the edges of a wide band of parallel rays.
const PLANE_WINDOW: i64 = 128;
/// A statement that needs more trials than this to list its short moves is not made of few rays.
const MAX_TRIALS: usize = 20_000;

/// The short moves of a ray.
fn points(ray: &Ray, window: i64) -> impl Iterator<Item = Falls> {
    let next = |at: &Falls| Some(at.iter().zip(&ray.step).map(|(a, b)| a + b).collect());
    std::iter::successors(Some(ray.first.clone()), next)
        .take_while(move |at| at.iter().all(|&fall| fall <= window))
}

/// A [`FindRays`](bouton_kernel::shape::FindRays).
pub(super) fn find_rays(ground: &Ground, pay: &mut dyn FnMut(usize) -> bool) -> RayGuess {
    let window = if ground.heaps == 2 { PLANE_WINDOW } else { WINDOW };
    let mut listed: Vec<_> =
        ground.moves.iter().map(|rule| short_moves(ground, rule, window, pay)).collect();
    // By the heaps that fall: a statement that changes them all, and the amounts.
    let mut pools: BTreeMap<Vec<usize>, (usize, BTreeSet<Falls>)> = BTreeMap::new();
    for (rule, moves) in listed.iter().enumerate() {
        for (heaps, step) in moves.iter().flatten() {
            pools.entry(heaps.clone()).or_insert((rule, BTreeSet::new())).1.insert(step.clone());
        }
    }
    let found: Vec<_> =
        pools.values_mut().map(|(_, pool)| take_rays(pool, window, ground.heaps == 2)).collect();
    // Nothing is proved for a statement that has a move on no ray.
    for moves in &mut listed {
        moves.take_if(|moves| moves.iter().any(|(heaps, step)| pools[heaps].1.contains(step)));
    }
    let wanted: BTreeSet<_> = listed.iter().flatten().flatten().map(|(heaps, _)| heaps).collect();
    let mut rays = Vec::new();
    for ((heaps, (source, _)), own) in pools.iter().zip(found).filter(|it| wanted.contains(it.0.0))
    {
        rays.extend(own.into_iter().map(|ray| (*source, heaps.clone(), ray)));
    }
    RayGuess { rays, are_rays: listed.iter().map(Option::is_some).collect() }
}

/// Takes out the rays whose short moves are all in the pool. Only two heaps have an engine for rays
/// that are not lines, and these run beside a line or the diagonal.
fn take_rays(left: &mut BTreeSet<Falls>, window: i64, with_offsets: bool) -> Vec<Ray> {
    let (mut rays, pool) = (Vec::<Ray>::new(), &left.clone());
    let mut accept = |ray: Ray, rays: &mut Vec<Ray>| {
        let fits = || points(&ray, window).all(|point| pool.contains(&point));
        if left.contains(&ray.first) && points(&ray, window).nth(1).is_some() && fits() {
            points(&ray, window).for_each(|point| _ = left.remove(&point));
            rays.push(ray);
        }
    };
    let is_short = |step: &&Falls| step.iter().all(|&fall| fall <= WINDOW / 2);
    for step in pool.iter().filter(is_short) {
        accept(Ray { first: step.clone(), step: step.clone() }, &mut rays);
    }
    if with_offsets && pool.first().is_some_and(|step| step.len() == 2) {
        let diagonal = vec![1, 1];
        let steps: Vec<Falls> = rays.iter().map(|line| line.step.clone()).collect();
        for step in steps.into_iter().chain([diagonal]) {
            for first in pool {
                accept(Ray { first: first.clone(), step: step.clone() }, &mut rays);
            }
        }
    }
    rays
}

/// The statement's short moves that raise nothing, as the heaps that fall and by how much, from a
/// position where the sizes are large and far apart. `None` if it cannot be made of rays.
fn short_moves(
    ground: &Ground,
    rule: &GroundMove,
    window: i64,
    pay: &mut dyn FnMut(usize) -> bool,
) -> Option<Vec<(Vec<usize>, Falls)>> {
    let plain = rule.spend.is_none() && rule.choices.is_empty() && !rule.changes.is_empty();
    if !plain || rule.changes.iter().any(|&coordinate| coordinate >= ground.heaps) {
        return None;
    }
    // The heaps that change stand first, so that the cost does not grow with the number of heaps.
    let place = |coordinate| rule.changes.iter().position(|&heap| heap == coordinate);
    let size = |coordinate: usize| 4 * window * (coordinate as i64 + 1);
    let allowed = rule.allowed();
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
    let (mut found, mut pending, mut trials) = (Vec::new(), vec![Falls::new()], 0);
    while let Some(falls) = pending.pop() {
        trials += 1;
        if trials > MAX_TRIALS || !pay(1 + allowed.size() / 16) {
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
