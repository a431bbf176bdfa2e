//! Numbers the strips below a given one, and the lines that join them.
//!
//! A strip is a sorted list of small heaps with a count for each token. Strips come in *layers*
//! by their largest small heap, and each comes after all that it can move to. A *line* is a set of
//! strips that differ in one small heap only.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::shape::strips::StripRules;
use bouton_rules::narrow::Narrow;

pub(super) struct Lattice {
    /// The small heaps of the last strip.
    pub top: Vec<u16>,
    /// For each token, how far back the strip with one use less stands.
    pub pass_strides: Vec<usize>,
    /// The number of ways that the tokens can stand.
    token_states: usize,
    heap_lists: Vec<u16>,
    /// The first strip of each layer, and then the number of strips.
    layer_starts: Vec<usize>,
    /// For each strip, its own number and then its lines; a line may come twice.
    links: Vec<u32>,
    pub lines_per_strip: usize,
    pub lines: usize,
}

/// The number of strips in each layer, without listing them.
pub(super) fn layer_sizes(rules: &StripRules, top: &[u16]) -> Vec<f64> {
    let mut ending_at = vec![rules.passes.iter().map(|pass| pass.uses as f64 + 1.0).product()];
    for &bound in top {
        ending_at.resize(usize::from(bound) + 1, 0.0);
        (1..ending_at.len()).for_each(|size| ending_at[size] += ending_at[size - 1]);
    }
    ending_at
}

impl Lattice {
    /// The caller has checked that the strips and their lines can be numbered in 32 bits.
    pub fn new(rules: &StripRules, top: &[u16]) -> Lattice {
        let mut token_states = 1;
        let mut stride = |uses| {
            token_states *= uses + 1;
            token_states / (uses + 1)
        };
        let pass_strides = rules.passes.iter().map(|pass| stride(pass.uses)).collect();
        let largest = top.last().copied().unwrap_or(0);
        let mut lattice = Lattice {
            top: top.to_vec(),
            pass_strides,
            token_states,
            heap_lists: vec![],
            layer_starts: vec![0],
            links: vec![],
            lines_per_strip: top.len().min(usize::from(largest) + 1),
            lines: 0,
        };
        let mut lines = FxHashMap::default();
        for layer in 0..=largest {
            let mut heaps = vec![0; top.len()];
            heaps.last_mut().into_iter().for_each(|last| *last = layer);
            lattice.add(&heaps, &mut lines);
            while next_in_layer(&mut heaps, top) {
                lattice.add(&heaps, &mut lines);
            }
            lattice.layer_starts.push(lattice.links.len() / (1 + lattice.lines_per_strip));
        }
        lattice.lines = lines.len() * token_states;
        lattice
    }

    fn add(&mut self, heaps: &[u16], known: &mut FxHashMap<Vec<u16>, usize>) {
        let different = (0..heaps.len()).filter(|&at| at == 0 || heaps[at] != heaps[at - 1]);
        let line = |at: usize| {
            let fresh = known.len();
            *known.entry([&heaps[..at], &heaps[at + 1..]].concat()).or_insert(fresh)
        };
        let lines: Vec<usize> = different.map(line).collect();
        for tokens in 0..self.token_states {
            self.links.push((self.links.len() / (1 + self.lines_per_strip)).to_u32());
            let padded = lines.iter().cycle().take(self.lines_per_strip);
            self.links.extend(padded.map(|line| (line * self.token_states + tokens).to_u32()));
        }
        self.heap_lists.extend(heaps);
    }

    pub fn layers(&self) -> usize {
        self.layer_starts.len() - 1
    }

    pub fn strips(&self) -> usize {
        self.layer_starts[self.layers()]
    }

    pub fn strips_of(&self, layers: Range<usize>) -> Range<usize> {
        self.layer_starts[layers.start]..self.layer_starts[layers.end]
    }

    pub fn heaps(&self, strip: usize) -> &[u16] {
        &self.heap_lists[strip / self.token_states * self.top.len()..][..self.top.len()]
    }

    /// The uses left in a strip of the token with this place among the rules's passes.
    pub fn uses(&self, strip: usize, pass: usize) -> usize {
        let next = self.pass_strides.get(pass + 1).unwrap_or(&self.token_states);
        strip % next / self.pass_strides[pass]
    }

    pub fn reaches(&self, heaps: &[u16]) -> bool {
        heaps.iter().zip(&self.top).all(|(heap, bound)| heap <= bound)
    }

    /// The strip with these sorted small heaps, which the lattice reaches, and no token spent.
    pub fn find(&self, heaps: &[u16]) -> usize {
        let layer = layers_for(heaps) - 1;
        let Range { mut start, mut end } = self.strips_of(layer..layer + 1);
        while end - start > 1 {
            let middle = start.midpoint(end);
            *(if self.heaps(middle) <= heaps { &mut start } else { &mut end }) = middle;
        }
        start
    }

    /// The kernel's list of work for these layers, in the order of the strips.
    pub fn links(&self, layers: Range<usize>) -> &[u32] {
        let (strips, each) = (self.strips_of(layers), 1 + self.lines_per_strip);
        &self.links[strips.start * each..strips.end * each]
    }

    /// The same by total size. Neighbours are then independent, and the processor overlaps them.
    pub fn links_by_total(&self, layers: Range<usize>) -> Vec<u32> {
        let mut each: Vec<&[u32]> = self.links(layers).chunks(1 + self.lines_per_strip).collect();
        let total = |strip: u32| self.heaps(strip as usize).iter().map(|&h| u32::from(h)).sum();
        each.sort_by_cached_key(|links| -> u32 { total(links[0]) });
        each.concat()
    }

    /// The lines that run from the first so many layers into the others.
    pub fn lines_leaving(&self, layers: usize) -> Vec<usize> {
        let touched = |layers| {
            let mut touched = vec![false; self.lines];
            for links in self.links(layers).chunks(1 + self.lines_per_strip) {
                links[1..].iter().for_each(|&line| touched[line as usize] = true);
            }
            touched
        };
        let (below, above) = (touched(0..layers), touched(layers..self.layers()));
        (0..self.lines).filter(|&line| below[line] && above[line]).collect()
    }
}

/// How many layers a strip with these sorted small heaps depends on, its own included.
pub(super) fn layers_for(heaps: &[u16]) -> usize {
    heaps.last().map_or(1, |&largest| usize::from(largest) + 1)
}

/// Steps to the next sorted list below `top` that has the same last heap.
fn next_in_layer(heaps: &mut [u16], top: &[u16]) -> bool {
    let Some((&mut last, rest)) = heaps.split_last_mut() else { return false };
    let Some(at) = (0..rest.len()).rfind(|&at| rest[at] < top[at].min(last)) else { return false };
    let raised = rest[at] + 1;
    rest[at..].fill(raised);
    true
}
