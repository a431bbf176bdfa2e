//! Turns the rules into shifts of whole rows, as far as their shape allows.
//!
//! A *layer* holds, for each position, whether a lost position lies behind it along some rays.
//! It is the layer for one ray fewer, joined with itself one step back. A *tap* reads a layer, or
//! the lost positions themselves, at a fixed offset. So a move of any length costs two shifts.

use super::Axes;
use crate::bits;
use crate::compiled::{Code, Space};
use crate::shape::Falls;
use crate::tabulation::moves::Compiled;
use crate::tabulation::pieces::{Piece, pieces, plus};
use crate::tabulation::shape::BoundedShape;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::saturated_size;
use bouton_rules::term::{Term, Var};

/// Rules that would need more layers are compiled instead.
const MAX_LAYERS: usize = 1024;

#[derive(Default)]
pub(super) struct Stencil {
    /// Each comes after its base.
    pub layers: Vec<Layer>,
    pub rules: Vec<ShiftRule>,
    /// The other rules, which mark the positions that move to each lost one.
    pub marking: Vec<Compiled>,
}

pub(super) struct Layer {
    pub spend: Option<usize>,
    rays: Vec<Falls>,
    /// The layer for all rays but the last; `None` stands for the lost positions.
    pub base: Option<usize>,
    /// What this layer becomes when a sorted heap changes places with the next.
    pub swapped: Vec<usize>,
}

pub(super) struct ShiftRule {
    /// The same all along a row.
    pub guard: Option<Code>,
    pub spend: Option<usize>,
    pub taps: Vec<(Option<usize>, Falls)>,
    /// The steps that stay within a row: single ones as bits, and rays as offset and stride.
    pub hops: Vec<u64>,
    pub slides: Vec<(usize, usize)>,
}

impl Layer {
    pub fn ray(&self) -> &Falls {
        &self.rays[self.rays.len() - 1]
    }
}

impl ShiftRule {
    /// The least fall within a row.
    pub fn shortest(&self) -> Option<usize> {
        let hop = bits::first(&self.hops);
        self.slides.iter().map(|&(offset, _)| offset).chain(hop).min()
    }
}

impl Stencil {
    pub fn new(
        shape: &BoundedShape,
        axes: &Axes,
        space: &Space,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut stencil = Self::default();
        for (index, rule) in shape.ground.moves.iter().enumerate() {
            budget.spend(100_000)?;
            let found = pieces(shape, index, space, budget)?;
            let shifts = found.and_then(|(guard, pieces)| {
                stencil.shift_rule(axes, space, &guard, pieces, rule.spend)
            });
            match shifts {
                Some(shifts) => stencil.rules.push(shifts),
                None => match Compiled::backwards(&shape.ground, rule, axes.axis, space) {
                    Some(compiled) => stencil.marking.push(compiled),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(stencil))
    }

    fn shift_rule(
        &mut self,
        axes: &Axes,
        space: &Space,
        guard: &Term,
        mut pieces: Vec<Piece>,
        spend: Option<usize>,
    ) -> Option<ShiftRule> {
        let in_order = |piece: &Piece| {
            let reads_finished_table = spend.is_some() && piece.rays.is_empty();
            (reads_finished_table || axes.looks_back(&piece.offset))
                && piece.rays.iter().all(|ray| axes.looks_back(ray))
        };
        if guard.reads(|var| var == Var::Now(axes.axis)) || !pieces.iter().all(in_order) {
            return None;
        }
        let guard = if *guard == Term::TRUE { None } else { Some(space.compile(guard)?) };
        let mut rule = ShiftRule { guard, spend, taps: vec![], hops: vec![], slides: vec![] };
        while let Some(Piece { offset, mut rays }) = pieces.pop() {
            if spend.is_some() || !axes.is_along_row(&offset) {
                rule.taps.push((self.layer(axes, spend, rays)?, offset));
            } else if let Some(across) = rays.iter().position(|ray| !axes.is_along_row(ray)) {
                pieces.push(Piece { offset: plus(&offset, 1, &rays[across]), rays: rays.clone() });
                rays.remove(across);
                pieces.push(Piece { offset, rays });
            } else {
                let length = saturated_size(offset[axes.axis]);
                match rays.first().map(|ray| saturated_size(ray[axes.axis])) {
                    Some(stride) if length == 0 => rule.slides.push((stride, stride)),
                    Some(stride) => rule.slides.push((length, stride)),
                    None if length == 0 => {}
                    None => bits::insert(&mut rule.hops, length),
                }
            }
        }
        Some(rule)
    }

    /// The layer for these rays and all that it needs, or `None` if there is no room for them.
    fn layer(
        &mut self,
        axes: &Axes,
        spend: Option<usize>,
        rays: Vec<Falls>,
    ) -> Option<Option<usize>> {
        let known = self.layers.len();
        let layer = self.find_or_add(axes, spend, rays);
        let mut next = known;
        while next < self.layers.len() && self.layers.len() <= MAX_LAYERS {
            for heap in 1..axes.sorted {
                let mut rays = self.layers[next].rays.clone();
                rays.iter_mut().for_each(|ray| ray.swap(heap - 1, heap));
                let swapped = self.find_or_add(axes, spend, rays);
                self.layers[next].swapped.extend(swapped);
            }
            next += 1;
        }
        if self.layers.len() > MAX_LAYERS {
            self.layers.truncate(known);
            return None;
        }
        Some(layer)
    }

    fn find_or_add(
        &mut self,
        axes: &Axes,
        spend: Option<usize>,
        mut rays: Vec<Falls>,
    ) -> Option<usize> {
        rays.sort_by_key(|ray| (!axes.is_along_row(ray), ray.clone()));
        let (_, fewer) = rays.split_last()?;
        self.layers.iter().position(|it| it.spend == spend && it.rays == rays).or_else(|| {
            let base = self.find_or_add(axes, spend, fewer.to_vec());
            self.layers.push(Layer { spend, rays: rays.clone(), base, swapped: vec![] });
            Some(self.layers.len() - 1)
        })
    }

    /// Every step by which a row looks at another, with whether it looks at a layer.
    pub fn steps(&self) -> impl Iterator<Item = (bool, &Falls)> {
        let taps = self.rules.iter().flat_map(|rule| &rule.taps);
        let taps = taps.map(|(layer, offset)| (layer.is_some(), offset));
        taps.chain(self.layers.iter().map(|layer| (true, layer.ray())))
    }
}
