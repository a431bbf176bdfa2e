//! The least member of a set.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use bouton_kernel::automata::{Automaton, Compiler, Link, Order, Track, Value};
use bouton_rules::budget::Budget;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::{Numeration, Result};

const SEARCH: &str = "the search for a least position";

/// The numbers on `tracks` of the least member. Members are compared by the sum over each of
/// `measures` in turn, and then by each of `tracks`.
pub fn least(
    set: &Automaton,
    measures: &[Vec<Track>],
    tracks: &[Track],
    budget: &Budget,
) -> Result<Option<Vec<Int>>> {
    let keys: Vec<&[Track]> = measures.iter().map(Vec::as_slice).chain(tracks.chunks(1)).collect();
    let is_from_top = set.order() == Order::HighestFirst;
    let edges = edges_downwards(set, budget)?;
    let start_or_accepting = |is_start: bool, state: usize| match is_start {
        true => state == 0,
        false => set.is_accepting(state),
    };
    // Dijkstra's search from the highest digit. The best way to a state is part of the best member
    // through it, whatever digits follow.
    let starts = (0..set.states()).filter(|&state| start_or_accepting(is_from_top, state));
    let mut pending: BinaryHeap<_> =
        starts.map(|state| Reverse((vec![Int::ZERO; keys.len()], Link::leaf(state)))).collect();
    let mut seen = FxHashSet::default();
    while let Some(Reverse((mut sums, link))) = pending.pop() {
        let bytes: u64 = sums.iter().map(|sum| 32 + bit_length(sum) as u64 / 8).sum();
        budget.spend(100 + bytes)?;
        budget.hold(SEARCH, bytes * pending.len() as u64)?;
        match link.index() {
            _ if !seen.insert(link) => continue,
            Err(state) if start_or_accepting(!is_from_top, state) => {
                return Ok(Some(sums.split_off(measures.len())));
            }
            Err(_) => sums.iter_mut().for_each(|sum| *sum <<= 1),
            Ok(_) => {}
        }
        let own = edges[edges.partition_point(|edge| edge.0 < link)..].iter();
        for &(_, next, one) in own.take_while(|edge| edge.0 == link) {
            let gains = keys.iter().map(|key| u8::from(one.is_some_and(|it| key.contains(&it))));
            let sums = sums.iter().zip(gains).map(|(sum, gain)| sum + gain);
            pending.extend((!seen.contains(&next)).then(|| Reverse((sums.collect(), next))));
        }
    }
    Ok(None)
}

/// Each edge with the track that has a 1 on it, if any, sorted. They lead towards the lower digits,
/// so backwards in an automaton that reads those first.
fn edges_downwards(set: &Automaton, budget: &Budget) -> Result<Vec<(Link, Link, Option<Track>)>> {
    let count = (2 * set.nodes().len() + set.states()) as u64;
    budget.hold(SEARCH, 32 * count).and_then(|()| budget.spend(30 * count))?;
    let branches = set.nodes().iter().enumerate().flat_map(|(index, node)| {
        [(Link::node(index), node.low, None), (Link::node(index), node.high, Some(node.track))]
    });
    let roots = (0..set.states()).map(|state| (Link::leaf(state), set.root(state), None));
    let mut edges = Vec::from_iter(branches.chain(roots));
    if set.order() == Order::LowestFirst {
        edges.iter_mut().for_each(|(from, to, _)| std::mem::swap(from, to));
    }
    edges.sort_unstable();
    Ok(edges)
}

/// [`least`] for a set of valid codes. It gives numbers, not codes.
pub fn least_in(
    set: &Automaton,
    numeration: Numeration,
    measures: &[Vec<Track>],
    tracks: &[Track],
    budget: &Budget,
) -> Result<Option<Vec<Int>>> {
    if numeration.is_binary() {
        return least(set, measures, tracks, budget);
    }
    // Codes are ordered like their numbers, but their totals are not: so a total gets a track.
    let spare = tracks.iter().max().map_or(0, |last| last + 1);
    let (mut set, mut compiler) = (set.clone(), Compiler::reading(numeration, budget));
    for (index, measure) in measures.iter().enumerate() {
        if measure.is_empty() || measures[..index].contains(measure) {
            continue;
        }
        let total = Value::total(measure.iter().copied().map(Value::Track));
        let summed = compiler.compile(&total.equals(&Value::Track(spare)))?.and(&set, budget)?;
        let Some(lowest) = least(&summed, &[], &[spare], budget)? else { return Ok(None) };
        let fixed = Value::Track(spare).equals(&Value::Constant(lowest[0].clone()));
        let lowest = summed.and(&Compiler::new(budget).compile(&fixed)?, budget)?;
        set = lowest.exists(|track| track == spare, budget)?;
    }
    let codes = least(&set, &[], tracks, budget)?;
    Ok(codes.map(|codes| codes.iter().map(|code| numeration.decode(code)).collect()))
}
