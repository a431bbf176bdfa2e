//! Finding members of an automaton's set.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Automaton;
use super::diagram::{Link, Track};
use super::minimise::Layout;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length};

const SEARCH: &str = "the search for a least position";

impl Automaton {
    /// The numbers on `tracks` of the least member. Members are compared by the sum over each of
    /// `measures` in turn, and then by each of `tracks`.
    pub fn least(
        &self,
        measures: &[Vec<Track>],
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let keys: Vec<&[Track]> =
            measures.iter().map(Vec::as_slice).chain(tracks.chunks(1)).collect();
        // For each state and node, the least that the remaining digits add, and the round it was found.
        type Best = Option<(Vec<Int>, usize)>;
        let start = |&accepts: &bool| accepts.then(|| (vec![Int::ZERO; keys.len()], 0));
        let mut states: Vec<Best> = self.accepting.iter().map(start).collect();
        let mut nodes: Vec<Best> = vec![None; self.nodes.len()];
        let Layout { lead_in, nodes: looping_nodes, states: looping_states } = self.layout();
        let size = self.nodes.len() + self.states();
        budget.hold(SEARCH, (size * (keys.len() + 1) * 32) as u64)?;
        // What following a link adds, if that was found in this round.
        let cost = |link: Link, states: &[Best], nodes: &[Best], round: Option<usize>| {
            let best = link.index().map_or_else(|state| &states[state], |node| &nodes[node]);
            let (cost, _) = best.as_ref().filter(|it| round.is_none_or(|round| it.1 == round))?;
            let doubled = link.index().is_err();
            Some(cost.iter().map(|part| part << usize::from(doubled)).collect::<Vec<_>>())
        };
        let branches = |index: usize, states: &[Best], nodes: &[Best], round| {
            let node = self.nodes[index];
            let mut high = cost(node.high, states, nodes, round);
            for (part, key) in high.iter_mut().flatten().zip(&keys) {
                *part += u8::from(key.contains(&node.track));
            }
            cost(node.low, states, nodes, round).into_iter().chain(high).min()
        };
        let offer = |best: &mut Best, cost: Option<Vec<Int>>, round: usize| {
            let better = cost.filter(|cost| best.as_ref().is_none_or(|(old, _)| cost < old));
            better.map(|cost| *best = Some((cost, round))).is_some()
        };
        let update_steps = 50 + 20 * keys.len() as u64;
        for round in 0.. {
            let mut updates = 0;
            for &index in &looping_nodes {
                let least = branches(index, &states, &nodes, Some(round));
                updates += 2 * u64::from(least.is_some());
                offer(&mut nodes[index], least, round);
            }
            let fresh = |&state: &usize| cost(self.roots[state], &states, &nodes, Some(round));
            let offers: Vec<_> = looping_states.iter().map(fresh).collect();
            let mut improved = false;
            for (&state, cost) in looping_states.iter().zip(offers) {
                updates += u64::from(cost.is_some());
                improved |= offer(&mut states[state], cost, round + 1);
            }
            let looping = looping_nodes.len() + looping_states.len();
            budget.spend(10 * looping as u64 + updates * update_steps)?;
            if !improved {
                break;
            }
        }
        let mut bytes = 0;
        for link in lead_in {
            let (least, best) = match link.index() {
                Ok(index) => (branches(index, &states, &nodes, None), &mut nodes[index]),
                Err(state) => (cost(self.roots[state], &states, &nodes, None), &mut states[state]),
            };
            let more = least.iter().flatten().map(|part| bit_length(part) as u64 / 8).sum::<u64>();
            bytes += more;
            budget.hold(SEARCH, bytes).and_then(|()| budget.spend(update_steps + more))?;
            offer(best, least, 0);
        }
        Ok(states.swap_remove(0).map(|(mut cost, _)| cost.split_off(measures.len())))
    }

    /// Up to `most` ways to fill the `free` tracks, when the others hold `fixed` numbers of at most
    /// `length` digits. Takes time in proportion to the length.
    pub fn completions<'a>(
        &self,
        (length, fixed): (usize, impl Fn(Track) -> &'a Int),
        free: &[Track],
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<Int>>> {
        let walk = Walk { automaton: self, digit: &|track, place| fixed(track).bit(place), free };
        let layers = walk.useful_states(length, budget)?;
        let mut found = Vec::new();
        // The columns chosen so far, each with the choices not yet tried.
        let mut path: Vec<Vec<(u64, usize)>> = Vec::new();
        let mut state = layers[0].first().map(|&start| start as usize);
        while let Some(current) = state.filter(|_| found.len() < most) {
            budget.spend(200)?;
            if let Some(layer) = layers.get(path.len() + 1) {
                let mut choices = Vec::new();
                walk.columns(self.roots[current], path.len(), (0, 0), &mut |column, next| {
                    if layer.contains(&next.to_u32()) {
                        choices.push((column, next));
                    }
                    choices.len() < most
                });
                choices.reverse();
                path.push(choices);
            } else {
                found.push((0..free.len()).map(|index| number_on(index, &path)).collect());
                while path.pop_if(|choices| choices.len() == 1).is_some() {}
                path.last_mut().map(Vec::pop);
            }
            state = path.last().and_then(|choices| choices.last()).map(|&(_, next)| next);
        }
        Ok(found)
    }
}

fn number_on(index: usize, path: &[Vec<(u64, usize)>]) -> Int {
    let mut number = UBig::ZERO;
    for (place, choices) in path.iter().enumerate().rev() {
        if choices.last().is_some_and(|(column, _)| column >> index & 1 == 1) {
            number.set_bit(place);
        }
    }
    number.into()
}

/// An automaton in which only some tracks, at most 64, are left to choose.
struct Walk<'a> {
    automaton: &'a Automaton,
    digit: &'a dyn Fn(Track, usize) -> bool,
    /// Ascending.
    free: &'a [Track],
}

impl Walk<'_> {
    /// For each place, the states on some accepted run.
    fn useful_states(&self, length: usize, budget: &Budget) -> Result<Vec<Vec<u32>>> {
        let mut layers = vec![vec![0]];
        let mut bytes = 0;
        // The free numbers may be longer than the fixed ones: go on until the states repeat.
        for place in 0..length + self.automaton.states() {
            if place > length && layers[length..place].contains(&layers[place]) {
                break;
            }
            let mut next: Vec<u32> =
                layers[place].iter().flat_map(|&state| self.successors(state, place)).collect();
            budget.spend(200 + 200 * next.len() as u64)?;
            next.sort_unstable();
            next.dedup();
            bytes += 100 + 4 * next.capacity() as u64;
            budget.hold("the search for a move", bytes)?;
            layers.push(next);
        }
        let last = layers.len() - 1;
        layers[last].retain(|&state| self.automaton.accepting[state as usize]);
        for place in (0..last).rev() {
            budget.spend(200 * layers[place].len() as u64)?;
            let (now, later) = layers.split_at_mut(place + 1);
            let useful = |next: &u32| later[0].binary_search(next).is_ok();
            now[place].retain(|&state| self.successors(state, place).iter().any(useful));
        }
        Ok(layers)
    }

    fn successors(&self, state: u32, place: usize) -> Vec<u32> {
        let (mut pending, mut seen) = (vec![self.automaton.roots[state as usize]], Vec::new());
        let mut states = Vec::new();
        while let Some(link) = pending.pop() {
            match self.skip_fixed(link, place).follow(&self.automaton.nodes) {
                Err(next) if self.automaton.is_dead(next) => {}
                Err(next) => states.push(next.to_u32()),
                Ok(node) if seen.contains(&node) => {}
                Ok(node) => {
                    seen.push(node);
                    pending.extend([node.low, node.high]);
                }
            }
        }
        states
    }

    fn skip_fixed(&self, mut link: Link, place: usize) -> Link {
        while let Ok(node) = link.follow(&self.automaton.nodes)
            && !self.free.contains(&node.track)
        {
            link = if (self.digit)(node.track, place) { node.high } else { node.low };
        }
        link
    }

    /// Visits each way to fill `column` from free track `index` on, while `visit` says to go on.
    fn columns(
        &self,
        link: Link,
        place: usize,
        (index, column): (usize, u64),
        visit: &mut dyn FnMut(u64, usize) -> bool,
    ) -> bool {
        let link = self.skip_fixed(link, place);
        match (link.index(), self.free.get(index)) {
            (Err(next), _) if self.automaton.is_dead(next) => true,
            (Err(next), None) => visit(column, next),
            (Ok(_), None) => unreachable!("every track is fixed or free"),
            (_, Some(&track)) => {
                let (low, high) = link.branches(link.open(&self.automaton.nodes), track);
                self.columns(low, place, (index + 1, column), visit)
                    && self.columns(high, place, (index + 1, column | 1 << index), visit)
            }
        }
    }
}
