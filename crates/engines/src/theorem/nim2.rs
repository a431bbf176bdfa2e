//! Nim 2: who holds a special move decides, and if both do, the reduced game.
//!
//! The proofs are in `docs/three-games.md`.

use std::iter::successors;

use super::nim::shrinkings;
use super::nim2_reduced::{self, ReducedNim2};
use super::{Theorem, finding, lowerings, non_empty};
use crate::explanation::{Explainer, xor};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Game, Move, Position, Result};

pub(super) struct Nim2 {
    /// The index of the special move among the game's tokens.
    pub token: usize,
}

impl Nim2 {
    /// Whether the mover, and the opponent, still hold their special move.
    fn holders(&self, position: &Position) -> (bool, bool) {
        let token = &position.game.setup.tokens[self.token];
        (!position.extras[token.mine].is_zero(), !position.extras[token.theirs].is_zero())
    }
}

impl Theorem for Nim2 {
    /// Nothing if both hold their special move and three heaps have stones: that is the reduced game.
    fn solve(&self, question: &Question, budget: &Budget) -> Result<Option<Finding>> {
        let (position, heaps) = (question.position, non_empty(question.position));
        let take_all = |spend| position.resize(heaps.iter().map(|&heap| (heap, Int::ZERO)), spend);
        let moves = match (self.holders(position), heaps.len()) {
            (_, 0) => vec![],
            (_, 1) => vec![take_all(None)],
            ((false, _), _) => vec![],
            ((true, false), _) => holding_alone(question, &heaps, self.token, budget)?,
            ((true, true), 2) => vec![take_all(Some(self.token))],
            ((true, true), _) => return Ok(None),
        };
        let method = "the theorem on who holds a special move";
        Ok(Some(finding(question, moves.is_empty(), moves.into_iter(), method)))
    }

    fn explain(&self, out: &mut Explainer) {
        let position = out.position;
        let alone = "A player who alone holds a special move wins from any position with stones: \
             they play plain Nim, and if they ever face xor 0, they take from two heaps and hand \
             back xor 0.";
        match (self.holders(position), non_empty(position).len()) {
            (_, 0) => out.game_over(),
            (_, 1) => {
                out.say("Only one heap has stones: take them all. No special move is needed.")
            }
            ((false, _), _) => out.say(format!(
                "Only the opponent still holds a special move. {alone} The only escape is to end \
                 the game at once, and one ordinary move cannot empty two heaps."
            )),
            ((true, false), _) => out.say(format!(
                "Only the player to move still holds a special move. {alone} So it can be saved: \
                 any ordinary move wins, unless it leaves a single heap for the opponent to take. \
                 It may also be spent on any move that leaves xor 0."
            )),
            ((true, true), 2) => out.say(
                "Only two heaps have stones, so spend the special move now: it takes both and \
                 ends the game.",
            ),
            ((true, true), _) => {
                out.say(format!(
                    "Save the special move. {alone} So spending it first loses, unless it ends \
                     the game; and leaving only one or two heaps lets the opponent end it. What \
                     remains is Nim in which three heaps must stay non-empty."
                ));
                ReducedNim2.explain(out);
            }
        }
    }

    fn shifts(&self, position: &Position) -> Option<Vec<i64>> {
        self.reduced_game(position).and(ReducedNim2.shifts(position))
    }

    fn reduced_game(&self, position: &Position) -> Option<&'static Game> {
        (self.holders(position) == (true, true)).then(|| &*nim2_reduced::MODEL)
    }
}

/// With two or more non-empty heaps, these win: any ordinary move that does not leave exactly one,
/// and any special move that leaves xor 0.
fn holding_alone(
    question: &Question,
    heaps: &[usize],
    token: usize,
    budget: &Budget,
) -> Result<Vec<Move>> {
    let (position, wanted) = (question.position, question.max_moves.max(1));
    let (sizes, total) = (&position.heaps, xor(&position.heaps));
    let below = |heap: usize| {
        successors(Some(sizes[heap].clone()), |size| (!size.is_zero()).then(|| size - Int::ONE))
            .skip(1)
    };
    let total = &total;
    let others = heaps.iter().flat_map(|&heap| below(heap).map(move |size| (heap, size)));
    let others = others.filter(|(heap, size)| {
        *size != &sizes[*heap] ^ total && (heaps.len() > 2 || !size.is_zero())
    });
    let ordinary = lowerings(question, shrinkings(sizes, total).chain(others)).map(Some);
    // Reached only if the ordinary moves are few, and so the heaps small.
    let pairs =
        heaps.iter().flat_map(|&x| heaps.iter().filter(move |&&y| y > x).map(move |&y| (x, y)));
    let special = pairs.flat_map(|(x, y)| {
        below(x).map(move |first| {
            let second = total ^ &sizes[x] ^ &sizes[y] ^ &first;
            (second < sizes[y]).then(|| position.resize([(x, first), (y, second)], Some(token)))
        })
    });
    let mut moves = Vec::new();
    for candidate in ordinary.chain(special) {
        budget.spend(200)?;
        moves.extend(candidate);
        if moves.len() == wanted {
            break;
        }
    }
    Ok(moves)
}
