//! That independent heaps have the values of their images, one heap at a time.
//!
//! A certificate gives the image g(x) of a heap. Say that a heap x *suits* it if x and g(x) are
//! legal. Call two lists of parts *alike* if the second holds the images of the first, which suit,
//! in any order and apart from parts that have no move. Suppose that moves leave smaller parts, and
//! that for each x that suits, each move from x or from g(x) has one from the other that leaves
//! parts alike. By induction on x and the Sprague–Grundy theorem, x and g(x) then have options of
//! the same values, and so the same value. By that theorem, so do sums of them.
//!
//! Where the values of both games repeat, [`values`](crate::induction::values) may prove them
//! instead, and they are then compared whatever the moves.

use std::sync::Arc;

use super::entailment::{Entailments, Select};
use super::{Case, Reason};
use crate::automata::{Formula, Track, Value};
use crate::induction::differ;
use crate::induction::general::orders;
use crate::induction::values::{HeapGame, PERIODS, REMAINDER};
use crate::logic::{before, faultless, now};
use crate::period::Cycle;
use crate::shape::{Examiner, FindRays};
use crate::{Argument, Duty, Purpose};
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Game, Numeration, Result};

/// The ways to pair the parts grow with its factorial.
const MAX_PARTS: usize = 4;
const VARIABLES: usize = 2 * (1 + MAX_PARTS);

/// The certificate.
#[derive(Clone, Debug)]
pub struct HeapMap {
    /// That of the heap `Now(0)`.
    pub image: Term,
    pub cycles: Option<Cycles>,
}

/// For each game: a cycle of its values, and those up to the end of the first period.
pub type Cycles = [(Cycle, Vec<u32>); 2];

/// The variable of a side's heap, which is in slot 0, or of a part that it leaves.
fn variable(side: usize, slot: usize) -> usize {
    2 * slot + side
}

/// A condition on `Now(0)` and its parts, on one side, for some values of its counters.
fn formula(side: usize, condition: &Term) -> Result<Formula> {
    let placed = condition.substitute(&|var| match var {
        Var::Now(heap) => Var::Now(variable(side + heap, 0)).into(),
        Var::Next(part) => Var::Now(variable(side, 1 + part)).into(),
        Var::Local(_) => var.into(),
    });
    Ok(faultless(&placed, "a rule or the map", VARIABLES)?.exists(|track| track >= now(VARIABLES)))
}

/// A formula about the two heaps, said of the parts in these slots.
fn of_slots(formula: &Formula, slots: [usize; 2]) -> Formula {
    formula.renamed(&|track| now(variable(track as usize / 2, slots[track as usize / 2])))
}

fn is_part_of(side: usize) -> impl Fn(Track) -> bool {
    move |track| track >= now(variable(0, 1)) && track as usize / 2 % 2 == side
}

/// The duties, and the condition that the heap `Now(0)` suits.
pub(super) fn duties(
    games: [&Game; 2],
    HeapMap { image, cycles }: &HeapMap,
    find_rays: FindRays,
) -> Result<(Vec<Duty>, Term)> {
    let rules =
        games.map(|game| Examiner { game, find_rays }.uniform().filter(|_| !game.is_misere()));
    let [Some(own), Some(other)] = rules.each_ref().map(|each| Some(&each.as_ref()?[0])) else {
        return Err(Error::not_applicable("the heaps are not independent in both games"));
    };
    if image.reads(|var| var != Var::Now(0)) {
        return Err(Error::not_applicable("the image of a heap reads more than that heap"));
    }
    let lands = other.legal.substitute(&|_| image.clone());
    let suits = Term::all([own.legal.clone(), image.clone().at_least(Term::FALSE), lands]);
    let maps = Term::all([suits.clone(), image.clone().equals(Var::Now(1).into())]);
    let maps = formula(0, &maps)?.named("image", "A heap that suits, and its image.");
    let duties = match cycles {
        None => by_moves(&maps, [own, other].map(|rules| HeapGame::of(rules, false)))?,
        Some(cycles) => {
            by_values(maps, [own, other].map(|it| HeapGame::by_amounts(it, false)), cycles)?
        }
    };
    Ok((duties, suits))
}

fn by_values(maps: Formula, games: [HeapGame; 2], cycles: &Cycles) -> Result<Vec<Duty>> {
    let (mut duties, mut graphs) = (Vec::new(), Vec::new());
    for (side, (game, (cycle, first))) in games.iter().zip(cycles).enumerate() {
        let values = game.cycling(first, *cycle)?;
        duties.extend_from_slice(values.duties());
        // The variables of the graph come after those of the two heaps.
        let [periods, remainder] = [PERIODS, REMAINDER].map(|at| before(2 + at));
        let remainder = Some(remainder).filter(|_| values.period > 1);
        let stones = Value::total([periods.times(values.period)].into_iter().chain(remainder));
        let graph = before(side).equals(&stones) & values.graph.renamed(&|track| track + now(2));
        graphs.push(graph.exists(|track| track == now(2 + PERIODS) || track == now(2 + REMAINDER)));
    }
    let is_other = differ(&graphs[0], &graphs[1]);
    duties.push(Duty::new(Purpose::Claim, "a heap and its image differ in value", maps & is_other));
    Ok(duties)
}

fn by_moves(maps: &Formula, games: [HeapGame; 2]) -> Result<Vec<Duty>> {
    if games.iter().flat_map(|game| &game.pieces).any(|piece| piece.parts.len() > MAX_PARTS) {
        return Err(Error::too_large(format!("a move leaves more than {MAX_PARTS} parts")));
    }
    let (mut duties, mut moves) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (side, game) in games.iter().enumerate() {
        let legal = formula(side, &game.legal)?.named("legal", "A legal heap.");
        for piece in &game.pieces {
            let slots = 1..=piece.parts.len();
            let legal = (0..=piece.parts.len()).map(|slot| of_slots(&legal, [slot; 2]));
            let made = (formula(side, &piece.condition)? & Formula::all(legal)).named("move", "");
            let size = |slot| -> Value { before(variable(side, slot)) };
            let stays = Formula::any(slots.map(|slot| size(0).at_most(&size(slot))));
            duties.push(Duty::new(Purpose::Ending, "a part is no smaller", made.clone() & stays));
            moves[side].push((made, piece.parts.len()));
        }
    }
    let idle = [0, 1].map(|side| {
        let each = moves[side].iter().map(|it| it.0.clone().exists(is_part_of(side)));
        (!Formula::any(each)).named("idle", "The heap has no move.")
    });
    // Slots beyond a list's length are empty, so some order pairs each part with its fellow.
    let alike = |lengths: [usize; 2]| {
        let drops = |side: usize, slot: usize| match slot <= lengths[side] {
            true => of_slots(&idle[side], [slot; 2]),
            false => Formula::Constant(true),
        };
        Formula::any(orders(lengths[0].max(lengths[1])).into_iter().map(|order| {
            Formula::all(order.into_iter().zip(1..).map(|(second, first)| {
                let are_parts = first <= lengths[0] && second < lengths[1];
                let mapped = Formula::Constant(are_parts) & of_slots(maps, [first, second + 1]);
                mapped | (drops(0, first) & drops(1, second + 1))
            }))
        }))
    };
    for side in 0..2 {
        for (made, length) in &moves[side] {
            let answers = moves[1 - side].iter().map(|(answer, parts)| {
                let lengths = if side == 0 { [*length, *parts] } else { [*parts, *length] };
                (answer.clone() & alike(lengths)).exists(is_part_of(1 - side))
            });
            let about = format!("a move in game {} has no copy in the other", side + 1);
            let breach = Formula::all([maps.clone(), made.clone(), !Formula::any(answers)]);
            duties.push(Duty::new(Purpose::Outcomes, about, breach));
        }
    }
    Ok(duties)
}

impl Case {
    pub fn heap_by_heap(
        self: &Arc<Self>,
        map: HeapMap,
        find_rays: FindRays,
        select: Select,
    ) -> Result<Argument<Reason>> {
        let [game, other] = [&self.scope.game, &self.other].map(Game::without_nim_heap);
        let heaps = self.scope.heaps;
        let mut terms = self.image.iter().chain([&self.scope.given]);
        if heaps != self.heaps
            || game.setup.extras() + other.setup.extras() > 0
            || terms.any(Term::can_fail)
        {
            return Err(Error::not_applicable("the map does not go heap by heap"));
        }
        let (duties, suits) = duties([&game, &other], &map, find_rays)?;
        let each = (0..heaps).flat_map(|heap| {
            let of_heap = |term: &Term| term.substitute(&|_| Var::Now(heap).into());
            [of_heap(&suits), of_heap(&map.image).equals(self.image[heap].clone())]
        });
        let is_legal = other.ground(heaps)?.require.at(&self.image);
        let mut list = Entailments { select, coordinates: heaps + 1, duties };
        list.show(
            (Purpose::Claim, "the map does not give each heap its legal image"),
            &[game.ground(heaps)?.require.clone(), self.scope.given.clone()],
            &Vec::from_iter(each.chain([is_legal])),
        )?;
        Ok(Argument::new(Reason::HeapByHeap(self.clone(), map), list.duties, Numeration::BINARY))
    }
}
