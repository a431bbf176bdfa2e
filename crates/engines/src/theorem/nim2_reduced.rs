//! Nim in which three heaps must stay non-empty: the cases that are known, and the open problem.
//!
//! The proofs are in `docs/three-games.md`.

use std::sync::LazyLock;

use super::{Theorem, built_in, finding, lowerings, non_empty};
use crate::explanation::{Explainer, xor};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Game, Position, Result};

pub(super) static MODEL: LazyLock<Game> = LazyLock::new(|| built_in("nim2-reduced"));

pub(super) struct ReducedNim2;

impl Theorem for ReducedNim2 {
    fn solve(&self, question: &Question, _: &Budget) -> Result<Option<Finding>> {
        Ok(solve(question))
    }

    fn explain(&self, out: &mut Explainer) {
        let heaps = non_empty(out.position);
        if heaps.len() == 3 {
            out.say(
                "With three heaps, the last stone of each can never be taken. Hide it, and the \
                 rest is plain Nim: a shadow game with one stone less in each heap.",
            );
        } else if let Some(one) = lone_stone(out.position, &heaps) {
            out.say(format!(
                "Heap {} has a single stone. By Guy's theorem, four heaps with a 1 among them are \
                 lost exactly when the other three have xor 0: the shadow game hides that stone.",
                one + 1
            ));
        } else if let Some([a, b, c, d]) =
            twins(out.position, &heaps).map(|order| order.map(|heap| heap + 1))
        {
            let verdict = if out.finding.lost {
                "They are, so the opponent keeps the heaps in two equal pairs"
            } else {
                "They are not, so make them equal"
            };
            return out.say(format!(
                "Heaps {a} and {b} are equal. By Guy's theorem, four such heaps, none below 2, \
                 are lost exactly when the other two are equal as well: here heaps {c} and {d}. \
                 {verdict}."
            ));
        } else {
            out.say("No formula is known for that game on four or more heaps.");
        }
        if !out.shadow_game() {
            out.by_engine();
        }
    }

    fn shifts(&self, position: &Position) -> Option<Vec<i64>> {
        let heaps = non_empty(position);
        let hidden = if heaps.len() == 3 { heaps } else { vec![lone_stone(position, &heaps)?] };
        Some((0..position.heaps.len()).map(|heap| -i64::from(hidden.contains(&heap))).collect())
    }

    fn is_open_problem(&self, position: &Position) -> bool {
        !position.heaps.iter().any(Int::is_one)
    }
}

/// The heap to hide from the shadow game where Guy's theorem applies: a 1 among four.
fn lone_stone(position: &Position, heaps: &[usize]) -> Option<usize> {
    heaps.iter().copied().find(|&heap| heaps.len() == 4 && position.heaps[heap].is_one())
}

/// Two equal heaps among four, followed by the other two.
fn twins(position: &Position, heaps: &[usize]) -> Option<[usize; 4]> {
    let &[a, b, c, d] = heaps else { return None };
    let orders =
        [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]];
    orders.into_iter().find(|order| position.heaps[order[0]] == position.heaps[order[1]])
}

fn solve(question: &Question) -> Option<Finding> {
    let (position, heaps) = (question.position, non_empty(question.position));
    let size = |heap: usize| &position.heaps[heap];
    let shadow_xor =
        |heaps: &[usize]| heaps.iter().fold(Int::ZERO, |x, &h| x ^ (size(h) - Int::ONE));
    if heaps.len() == 3 {
        let total = shadow_xor(&heaps);
        let sizes = heaps.iter().map(|&heap| (heap, ((size(heap) - Int::ONE) ^ &total) + Int::ONE));
        let method = "the three-heap theorem of Nim 2";
        let found = finding(question, total.is_zero(), lowerings(question, sizes), method);
        return Some(Finding { value: Some(total), ..found });
    }
    if let Some(one) = lone_stone(position, &heaps) {
        let rest: Vec<usize> = heaps.iter().copied().filter(|&heap| heap != one).collect();
        let total = xor(rest.iter().map(|&heap| size(heap)));
        let mut sizes: Vec<(usize, Int)> =
            rest.iter().map(|&heap| (heap, size(heap) ^ &total)).collect();
        sizes.extend(shadow_xor(&rest).is_zero().then_some((one, Int::ZERO)));
        let method = "Guy's theorem for four heaps with a 1";
        return Some(finding(question, total.is_zero(), lowerings(question, sizes), method));
    }
    let [_, _, x, y] = twins(position, &heaps)?;
    let evened = lowerings(question, [(x, size(y).clone()), (y, size(x).clone())]);
    let found = finding(
        question,
        size(x) == size(y),
        evened,
        "Guy's theorem for two equal heaps among four",
    );
    Some(Finding { exhaustive: found.lost, ..found })
}
