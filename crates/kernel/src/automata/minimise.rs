//! Merging the states that no digits can tell apart.

use super::diagram::{Diagram, Link, Node, STEPS_PER_VISIT};
use super::numbering::Numbering;
use super::{Automaton, Order};
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;

/// An automaton's nodes and states, split by whether a loop leads to them.
struct Loops {
    /// Those to which none leads: each after all of them that it leads to.
    lead_in: Vec<Link>,
    /// The others, ascending. They lead only to each other.
    nodes: Vec<usize>,
    states: Vec<usize>,
}

impl Automaton {
    /// Moore's refinement. Each round rebuilds the diagram with classes for leaves, so that states
    /// with the same transitions between classes get the same link.
    ///
    /// A long constant would need a round for each of its digits. But those are read before any
    /// loop, and all such states are classed in a single pass afterwards.
    pub(super) fn minimised(&self, budget: &Budget) -> Result<Self> {
        let Loops { lead_in, nodes, states } = self.loops();
        let first = self.accepting[states[0]];
        let mut classes: Vec<u32> = self.accepting.iter().map(|&it| (it != first).into()).collect();
        let mut count = 1 + usize::from(states.iter().any(|&state| classes[state] == 1));
        let mut diagram = Diagram::default();
        let mut signatures = Numbering::default();
        let mut images = vec![Link::default(); self.nodes.len()];
        let image = |link: Link, images: &[Link], classes: &[u32]| {
            link.index().map_or_else(|state| Link::leaf(classes[state] as usize), |it| images[it])
        };
        let size = (nodes.len() + states.len()) as u64;
        let steps = size * STEPS_PER_VISIT / if size > 1 << 18 { 1 } else { 3 };
        let mut refined = classes.clone();
        loop {
            budget.spend(steps)?;
            diagram.clear();
            signatures.clear();
            for &index in &nodes {
                let Node { track, low, high } = self.nodes[index];
                let (low, high) = (image(low, &images, &classes), image(high, &images, &classes));
                images[index] = diagram.node(track, low, high);
            }
            for &state in &states {
                let root = image(self.roots[state], &images, &classes);
                refined[state] = signatures.number((classes[state], root)).to_u32();
            }
            if signatures.items.len() == count {
                break;
            }
            count = signatures.items.len();
            std::mem::swap(&mut classes, &mut refined);
        }
        // Classes are numbered by their first states, so this numbers them as before.
        let mut merged = Numbering::default();
        for &state in &states {
            if classes[state] as usize == merged.items.len() {
                merged.number((self.accepting[state], image(self.roots[state], &images, &classes)));
            }
        }
        budget.spend(lead_in.len() as u64 * STEPS_PER_VISIT)?;
        for link in lead_in {
            match link.index() {
                Ok(index) => {
                    let Node { track, low, high } = self.nodes[index];
                    let [low, high] = [low, high].map(|link| image(link, &images, &classes));
                    images[index] = diagram.node(track, low, high);
                }
                Err(state) => {
                    let root = image(self.roots[state], &images, &classes);
                    classes[state] = merged.number((self.accepting[state], root)).to_u32();
                }
            }
        }
        let (accepting, roots) = merged.items.into_iter().unzip();
        let merged = Self { nodes: diagram.items, roots, accepting, order: self.order };
        Ok(merged.renumbered(classes[0] as usize))
    }

    fn loops(&self) -> Loops {
        let count = self.nodes.len();
        let slot = |link: Link| link.index().unwrap_or_else(|state| count + state);
        let mut entries = vec![0u32; count + self.states()];
        let children = self.nodes.iter().flat_map(|node| [node.low, node.high]);
        children.chain(self.roots.iter().copied()).for_each(|link| entries[slot(link)] += 1);
        let all = (0..count).map(Link::node).chain((0..self.states()).map(Link::leaf));
        let mut lead_in: Vec<Link> = all.filter(|&link| entries[slot(link)] == 0).collect();
        let mut done = 0;
        while let Some(&link) = lead_in.get(done) {
            let targets = match link.follow(&self.nodes) {
                Ok(node) => &[node.low, node.high][..],
                Err(state) => &self.roots[state..=state],
            };
            for &target in targets {
                entries[slot(target)] -= 1;
                lead_in.extend((entries[slot(target)] == 0).then_some(target));
            }
            done += 1;
        }
        lead_in.reverse();
        let nodes = (0..count).filter(|&index| entries[index] > 0).collect();
        let states = (0..self.states()).filter(|&state| entries[count + state] > 0).collect();
        Loops { lead_in, nodes, states }
    }

    /// Drops what the start cannot reach, and numbers the rest in the order of discovery.
    fn renumbered(&self, start: usize) -> Self {
        let mut copy = Copying {
            source: self,
            diagram: Diagram::default(),
            nodes: vec![None; self.nodes.len()],
            states: vec![None; self.states()],
            order: Vec::new(),
        };
        copy.link(Link::leaf(start));
        let mut roots = Vec::new();
        while let Some(&state) = copy.order.get(roots.len()) {
            roots.push(copy.link(self.roots[state]));
        }
        let accepting = copy.order.iter().map(|&state| self.accepting[state]).collect();
        let order = if roots.len() == 1 { Order::LowestFirst } else { self.order };
        Self { nodes: copy.diagram.items, roots, accepting, order }
    }
}

struct Copying<'a> {
    source: &'a Automaton,
    diagram: Diagram,
    nodes: Vec<Option<Link>>,
    states: Vec<Option<Link>>,
    order: Vec<usize>,
}

impl Copying<'_> {
    fn link(&mut self, link: Link) -> Link {
        match link.index() {
            Err(state) => *self.states[state].get_or_insert_with(|| {
                self.order.push(state);
                Link::leaf(self.order.len() - 1)
            }),
            Ok(index) => self.nodes[index].unwrap_or_else(|| {
                let node = self.source.nodes[index];
                let (low, high) = (self.link(node.low), self.link(node.high));
                *self.nodes[index].insert(self.diagram.append(node.track, low, high))
            }),
        }
    }
}
