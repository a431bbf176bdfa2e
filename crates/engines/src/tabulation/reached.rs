//! The search with a table's compiled moves, and each position in one machine number.
//!
//! A table pays for every cell of its box, and this only for those that play reaches.

use std::sync::Arc;

use super::code::{Code, Space};
use super::moves::{COMPILING_STEPS, Compiled};
use super::reach::{HUGE, Reach, saturated};
use super::shape::BoundedShape;
use crate::memo::{Memo, Seen, Tree};
use crate::search::{self, Unsettled, repeats_neighbour};
use bouton_rules::budget::{Budget, Meter};
use bouton_rules::engine::{Finding, Question};
use bouton_rules::ground::Ground;
use bouton_rules::{Game, Result};

/// Compiled moves may try each size of a heap, where the rules as written skip whole stretches.
const MAX_HEAP: i64 = 4095;
const SAMPLES: usize = 1 << 15;
/// A search pays some thousands of steps for a position. So it is the cheaper way if at most so
/// many of the samples are legal: for the winner, and for the value, which costs a table far more.
const FEW_SAMPLES: [usize; 2] = [SAMPLES / 2048, SAMPLES / 256];

type Key = u128;

/// Whether `require` leaves so few of the positions up to `tops` that a search is cheaper than a
/// table: for the winner, and for the value.
pub(super) fn is_sparse(ground: &Ground, tops: &[i64]) -> [bool; 2] {
    let space = Space::new(tops, vec![(0, 0); ground.locals]);
    let Some(require) = space.compile(&ground.require) else { return [false; 2] };
    let (mut registers, mut random) = (space.registers(), fastrand::Rng::with_seed(0));
    let is_legal = |_: &usize| {
        registers.iter_mut().zip(tops).for_each(|(size, &top)| *size = random.i64(0..=top));
        require.holds(&mut registers)
    };
    let legal = (0..SAMPLES).filter(is_legal).take(FEW_SAMPLES[1] + 1).count();
    FEW_SAMPLES.map(|few| legal <= few)
}

#[derive(Default)]
pub(super) struct Reached {
    /// The positions that `moves` were compiled for, or could not be.
    tops: Vec<i64>,
    moves: Option<WordMoves>,
    memo: Memo<Key>,
}

impl Reached {
    /// `asked` are the position's coordinates, normalised. `None` if the rules do not compile.
    pub fn solve(
        &mut self,
        shape: &BoundedShape,
        asked: &[i64],
        question: &Question,
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        let heaps = shape.ground.heaps;
        let largest = asked[..heaps].iter().copied().max().unwrap_or(0);
        if largest > MAX_HEAP || asked.contains(&HUGE) {
            return Ok(None);
        }
        // Whole bits, so that larger and larger positions start afresh only a few times.
        let filled = |(c, &size): (usize, &i64)| {
            let size = if c < heaps && shape.ground.interchangeable { largest } else { size };
            ((1 << width(size)) - 1).max(self.tops.get(c).copied().unwrap_or(0))
        };
        let tops: Vec<i64> = asked.iter().enumerate().map(filled).collect();
        if tops != self.tops {
            budget.spend(COMPILING_STEPS * shape.ground.moves.len() as u64)?;
            *self = Self { moves: WordMoves::new(shape, &tops), tops, memo: Memo::default() };
        }
        let Some(moves) = &mut self.moves else { return Ok(None) };
        let found = search::answer(question, budget, |position, is_valued, budget| {
            let mut at: Vec<i64> = position.coordinates().iter().map(saturated).collect();
            let key = moves.fields.pack(&mut at);
            search::settle(&mut self.memo, moves, key, is_valued, budget)
        });
        found.map(Some)
    }

    pub fn bytes(&self) -> u64 {
        self.memo.bytes()
    }
}

fn width(top: i64) -> u32 {
    i64::BITS - top.leading_zeros()
}

/// Where the coordinates lie in a key. The first is in the highest bits.
struct Fields {
    widths: Vec<u32>,
    /// So many of the first coordinates are interchangeable.
    sorted: usize,
}

impl Fields {
    #[inline]
    fn pack(&self, at: &mut [i64]) -> Key {
        at[..self.sorted].sort_unstable();
        let fields = at.iter().zip(&self.widths);
        fields.fold(0, |key, (&size, width)| key << width | Key::from(size.cast_unsigned()))
    }

    fn unpack(&self, mut key: Key, at: &mut [i64]) {
        for (size, width) in at.iter_mut().zip(&self.widths).rev() {
            *size = i64::try_from(key & ((1 << width) - 1)).expect("a field is narrower");
            key >>= width;
        }
    }
}

struct WordMoves {
    game: Game,
    ground: Arc<Ground>,
    fields: Fields,
    moves: Vec<Compiled>,
    /// Each with whether the player to move has lost.
    endings: Vec<(Code, bool)>,
    registers: Vec<i64>,
    next: Vec<i64>,
}

impl WordMoves {
    fn new(shape: &BoundedShape, asked: &[i64]) -> Option<Self> {
        let (reach, ground) = (Reach::new(shape, asked)?, shape.ground.clone());
        let (space, widths) =
            (reach.space(0), Vec::from_iter(reach.tops.iter().copied().map(width)));
        if widths.iter().sum::<u32>() > Key::BITS || reach.tops.contains(&HUGE) {
            return None;
        }
        let moves = ground.moves.iter().map(|rule| Compiled::legal(rule, &space));
        let endings =
            ground.endings.iter().map(|it| Some((space.compile(&it.condition)?, it.lost)));
        Some(Self {
            game: shape.game.clone(),
            fields: Fields {
                widths,
                sorted: if ground.interchangeable { ground.heaps } else { 0 },
            },
            moves: moves.collect::<Option<_>>()?,
            endings: endings.collect::<Option<_>>()?,
            registers: space.registers(),
            next: vec![0; ground.width],
            ground,
        })
    }
}

impl Tree for WordMoves {
    type Node = Key;
    type Options = Unsettled<Key>;
    const JOB: &'static str = "the search";

    fn options(
        &mut self,
        &key: &Key,
        seen: &mut Seen<Key>,
        meter: &mut Meter,
    ) -> Result<Unsettled<Key>> {
        let Self { game, ground, fields, moves, endings, registers, next } = self;
        let (heaps, free, width) = (ground.heaps, ground.heaps + ground.states, ground.width);
        fields.unpack(key, &mut registers[..width]);
        let lookup_steps = 3 * width as u64 + if seen.memo.count() < 1 << 17 { 15 } else { 50 };
        meter.spend(4 * lookup_steps + endings.iter().map(|it| it.0.cost).sum::<u64>())?;
        let ending = endings.iter().find(|it| it.0.holds(registers)).map(|it| it.1);
        let mut options = Unsettled::new(seen, true);
        for (compiled, rule) in moves.iter().zip(&ground.moves).filter(|_| ending.is_none()) {
            if ground.interchangeable && repeats_neighbour(rule, &registers[..heaps]) {
                continue;
            }
            let tokens =
                game.setup.pass_turn(rule.spend, |at| registers[heaps + at], |uses| uses - 1);
            next[free..].copy_from_slice(&tokens);
            let is_over = compiled.solutions.each(registers, meter, |registers| {
                compiled.result(registers, width, &mut next[..free]);
                options.add(fields.pack(next), seen).map_continue(|()| lookup_steps)
            })?;
            if is_over {
                break;
            }
        }
        let position = || game.at(registers[..width].iter().map(|&size| size.into()).collect());
        options.close(ending, ground.misere, seen, position)
    }

    #[inline]
    fn first_unknown(
        &self,
        options: &mut Unsettled<Key>,
        seen: &mut Seen<Key>,
        _: &mut Meter,
    ) -> Result<Option<Key>> {
        Ok(options.first_unknown(seen))
    }

    fn option_bytes(options: &Unsettled<Key>) -> u64 {
        (size_of::<Key>() * options.keys.capacity()) as u64
    }
}
