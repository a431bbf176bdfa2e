//! Bouton's theorem (1901), for normal and misère play.

use dashu_int::ops::BitTest;

use super::{Theorem, finding, lowerings};
use crate::explanation::{Explainer, xor};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Finding, Question};
use bouton_rules::number::{Int, bit_length};
use bouton_rules::words::counted;
use bouton_rules::{Position, Result};

pub(super) struct Nim;

impl Theorem for Nim {
    fn aims_at_values(&self) -> bool {
        true
    }

    fn solve(&self, question: &Question, _: &Budget) -> Result<Option<Finding>> {
        Ok(Some(solve(question)))
    }

    fn explain(&self, out: &mut Explainer) {
        let heaps = &out.position.heaps;
        let tokens = out.position.game.setup.tokens.iter().map(|token| format!("`{}`", token.name));
        match &tokens.collect::<Vec<_>>()[..] {
            [] => {}
            [only] => out.say(format!("Nobody has a use of {only} left, so this is plain Nim.")),
            _ => out.say("All tokens are spent, so this is plain Nim."),
        }
        let misere = out.position.game.is_misere();
        let ones = heaps.iter().filter(|size| size.is_one()).count();
        match heaps.iter().filter(|&size| *size > Int::ONE).count() {
            0 if ones == 0 => out.game_over(),
            0 if misere => out.say(format!(
                "No heap is above 1, so each move takes one whole heap, and whoever takes the \
                 last loses. With {} left, that is {}.",
                counted(ones, "heap"),
                if ones % 2 == 1 { "the player to move" } else { "the opponent" }
            )),
            1 if misere => out.say(format!(
                "Only one heap is above 1. Here misère play leaves the xor rule: lower that heap \
                 to {}, so that an odd number of single stones is left, and the opponent has to \
                 take the last.",
                1 - ones % 2
            )),
            _ => {
                if misere {
                    out.say(
                        "While two or more heaps are above 1, misère Nim is played like plain \
                         Nim. The winner changes course only when one such heap is left.",
                    );
                }
                out.say(
                    "Write the heaps in binary, one under another. The player to move loses \
                     exactly when their xor is 0.",
                );
                out.xor_rule(heaps, "heap");
            }
        }
    }

    fn shifts(&self, position: &Position) -> Option<Vec<i64>> {
        (!position.game.is_misere()).then(|| vec![0; position.heaps.len()])
    }
}

/// The new sizes that change the xor by `change`: one for each heap with its top bit.
pub(super) fn shrinkings<'a>(
    heaps: &'a [Int],
    change: &'a Int,
) -> impl Iterator<Item = (usize, Int)> {
    let top = bit_length(change).checked_sub(1);
    let able =
        heaps.iter().enumerate().filter(move |(_, size)| top.is_some_and(|top| size.bit(top)));
    able.map(move |(heap, size)| (heap, size ^ change))
}

fn solve(question: &Question) -> Finding {
    let heaps = &question.position.heaps;
    let total = xor(heaps);
    let large = heaps.iter().filter(|&size| *size > Int::ONE).count();
    if !question.position.game.is_misere() {
        let change = &total ^ question.target.clone().unwrap_or_default();
        let moves = lowerings(question, shrinkings(heaps, &change));
        let found = finding(question, total.is_zero(), moves, "Bouton's theorem");
        return Finding { value: Some(total), ..found };
    }
    // Misère play differs only once no heap is above 1: then an odd number of ones is lost.
    let value = if large == 0 { &total ^ Int::ONE } else { total.clone() };
    let sizes: Box<dyn Iterator<Item = (usize, Int)>> = if large > 1 {
        Box::new(shrinkings(heaps, &total))
    } else {
        let last_large =
            heaps.iter().enumerate().filter(|(_, size)| large == 0 || **size > Int::ONE);
        Box::new(last_large.map(|(heap, size)| (heap, size ^ &total ^ Int::ONE)))
    };
    let method = "Bouton's theorem for misère play";
    let found = finding(question, value.is_zero(), lowerings(question, sizes), method);
    Finding { value: Some(value), ..found }
}
