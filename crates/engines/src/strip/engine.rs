//! Answers positions from sweeps, which it keeps from one question to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::job::Job;
use super::kernel::Bits;
use super::lattice::layers_for;
use super::masks::Masks;
use super::sweep::Sweep;
use super::tail::Tail;
use super::{rules_of, small_heaps};
use crate::shape::strips::StripRules;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::{Basis, Game, Move, Position, Result};

const MAX_SWEEPS: usize = 32;

pub struct StripEngine {
    game: Game,
    /// By the number of heaps and the token counts.
    rules: FxHashMap<(usize, Vec<Int>), Option<Arc<StripRules>>>,
    /// The one used last comes last.
    sweeps: Vec<Sweep>,
}

impl StripEngine {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), rules: FxHashMap::default(), sweeps: vec![] }
    }

    fn rules(&mut self, position: &Position) -> Result<Option<Arc<StripRules>>> {
        if !self.game.setup.rules.states.is_empty() {
            return Ok(None);
        }
        let key = (position.heaps.len(), position.extras.clone());
        if !self.rules.contains_key(&key) {
            let rules = rules_of(&self.game, key.0, &key.1)?;
            self.rules.insert(key.clone(), rules.map(Arc::new));
        }
        Ok(self.rules[&key].clone())
    }

    /// A sweep that knows the strip with these small heaps up to this row.
    fn sweep(
        &mut self,
        rules: &Arc<StripRules>,
        top: &[u16],
        row: &Int,
        budget: &Budget,
    ) -> Result<Option<&Sweep>> {
        let last_row = u64::try_from(row).ok().filter(|&row| row < u64::MAX);
        let kept = |test: &dyn Fn(&Sweep) -> bool| {
            self.sweeps.iter().rposition(|sweep| Arc::ptr_eq(&sweep.rules, rules) && test(sweep))
        };
        let ready = kept(&|it| it.lattice.reaches(top) && it.knows(layers_for(top), last_row));
        let begun = kept(&|it| it.lattice.top == top);
        if let Some(index) = ready {
            self.sweeps[index..].rotate_left(1);
            return Ok(self.sweeps.last());
        }
        let Some(tail) = Tail::of(rules, top.last().copied().unwrap_or(0)) else { return Ok(None) };
        let job = Job { rules, top, tail, last_row };
        let begun = begun.map(|index| self.sweeps.remove(index));
        while self.sweeps.len() >= MAX_SWEEPS || self.bytes_held() > budget.memory() / 8 {
            self.sweeps.remove(0);
        }
        let mut sweep = begun.map_or_else(|| job.start(budget), Ok)?;
        job.finish(&mut sweep, budget)?;
        self.sweeps.push(sweep);
        Ok(self.sweeps.last())
    }
}

impl Engine for StripEngine {
    fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let position = question.position;
        if question.target.is_some() {
            return Ok(None);
        }
        let Some(rules) = self.rules(position)? else { return Ok(None) };
        let mut order: Vec<usize> = (0..position.heaps.len()).collect();
        order.sort_by_key(|&heap| &position.heaps[heap]);
        let (small, large) = order.split_at(order.len() - 2);
        let top = small_heaps(&rules, small.iter().map(|&heap| &position.heaps[heap]), budget)?;
        let Some(sweep) = self.sweep(&rules, &top, &position.heaps[large[0]], budget)? else {
            return Ok(None);
        };
        let reading = Reading { sweep, position, top: &top, small, large: [large[0], large[1]] };
        let (lost, mut moves) = reading.solve(budget)?;
        moves.truncate(question.max_moves);
        let (basis, method) = reading.basis();
        Ok(Some(Finding::new(lost, moves, basis, method)))
    }

    fn bytes_held(&self) -> u64 {
        self.sweeps.iter().map(Sweep::bytes).sum()
    }
}

/// A position, as the cell `(c, d)` of a strip.
struct Reading<'a> {
    sweep: &'a Sweep,
    position: &'a Position,
    top: &'a [u16],
    /// The heaps that have the sizes in `top`.
    small: &'a [usize],
    /// The heaps that have the sizes `c` and `d`.
    large: [usize; 2],
}

/// The heap to lower and its new size, or else the token to spend. Ordered as moves are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Win {
    Lower(usize, Int),
    Spend(usize),
}

impl Reading<'_> {
    /// Whether it is lost, and all winning moves.
    ///
    /// Every lost cell in line with `(c, d)` and before it has its smaller heap within a mask's
    /// length below `c`, so a replay of those rows shows them all.
    fn solve(&self, budget: &Budget) -> Result<(bool, Vec<Move>)> {
        let [c, d] = self.large.map(|heap| &self.position.heaps[heap]);
        let cells = 64 * self.sweep.words();
        let back = usize::try_from(c).map_or(cells, |c| c.min(cells));
        let gap = usize::try_from(d - c).unwrap_or(usize::MAX);
        let (strip, mut lost, mut wins) = (self.sweep.lattice.find(self.top), false, Vec::new());
        let visit = |done: u64, bits: &Bits, masks: &Masks| {
            let below = back - done.to_usize();
            if below == 0 {
                lost = bits.difference(strip) == Some(gap);
                self.leave_strip(strip, gap, bits, masks, &mut wins);
            }
            let Some(difference) = bits.difference(strip) else { return };
            if below == 0 && difference < gap {
                wins.push(Win::Lower(self.large[1], c + difference));
            }
            if below > 0 && difference == below {
                wins.push(Win::Lower(self.large[1], c - below));
            }
            if below > 0 && difference.checked_sub(below) == Some(gap) {
                wins.push(Win::Lower(self.large[0], c - below));
            }
        };
        self.sweep.replay(&(c - back), back as u64 + 1, layers_for(self.top), budget, visit)?;
        wins.sort();
        let play = |win| match win {
            Win::Lower(heap, size) => self.position.resize([(heap, size)], None),
            Win::Spend(token) => self.position.resize([], Some(token)),
        };
        Ok((lost, wins.into_iter().map(play).collect()))
    }

    fn leave_strip(
        &self,
        strip: usize,
        gap: usize,
        bits: &Bits,
        masks: &Masks,
        wins: &mut Vec<Win>,
    ) {
        let (lattice, passes) = (&self.sweep.lattice, &self.sweep.rules.passes);
        for (at, &heap) in self.small.iter().enumerate() {
            for size in 0..self.top[at] {
                let mut lowered = self.top.to_vec();
                lowered[at] = size;
                lowered.sort_unstable();
                if bits.difference(lattice.find(&lowered)) == Some(gap) {
                    wins.push(Win::Lower(heap, size.into()));
                }
            }
        }
        for (index, (pass, stride)) in passes.iter().zip(&lattice.pass_strides).enumerate() {
            let allowed = &masks.passes[(strip * passes.len() + index) * bits.words..];
            if bits.difference(strip - stride) == Some(gap)
                && allowed[gap / 64] >> (gap % 64) & 1 == 1
            {
                wins.push(Win::Spend(pass.token));
            }
        }
    }

    fn basis(&self) -> (Basis, String) {
        let c = &self.position.heaps[self.large[0]];
        match self.sweep.watch.cycle(layers_for(self.top)) {
            Some(cycle) if *c >= (cycle.start + cycle.period).into() => {
                (Basis::Period, "a proved period in the two largest heaps".into())
            }
            _ => (Basis::Search, "a sieve along the two largest heaps".into()),
        }
    }
}
