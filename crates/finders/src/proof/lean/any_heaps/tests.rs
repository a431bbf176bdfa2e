//! Seeded random games on any number of heaps. These tests fail without Lean.

use fastrand::Rng;

use super::super::game::Stage;
use super::super::meaning_tests::{assert_guards, decidable, listed, probes};
use super::super::steps::Steps;
use super::statement::Statement as Printed;
use crate::proof::Statement;
use bouton_kernel::Proposition;
use bouton_kernel::induction::general::GeneralClaim;
use bouton_rules::testing::{game, share};
use bouton_rules::{Game, Limits, Position};

const MOVES: [&str; 9] = [
    "move any x: x' < x",
    "move any x: x' == x - 1",
    "move any x: x' < x and (x - x') % 2 == 1",
    "move any x: x' == 0 < x",
    "move any x: # <= x' < x",
    "move any x: x' < x and x == max(heaps)",
    "move any x, y: x' == 0 < x and y' == x + y > x",
    "move any 1..2 x: x' == x - #",
    "split x into y, z: y + z == x - #",
];
const OTHERS: [&str; 5] = [
    "",
    "misere",
    "lost if sum(heaps) == #",
    "require max(heaps) != 4 + #",
    "token t shared; move 1 spend t",
];
const CLAIMS: [&str; 6] = [
    "sum(heaps) % 2 == 0",
    "sum(heaps) % 2 == 1",
    "count(heaps) % 2 == 0",
    "count(heaps) % 2 == 1",
    "xor(max(h - 1, 0) for h in heaps) < 1",
    "xor(max(h - 2, 0) for h in heaps) < 1",
];

fn random_game(rng: &mut Rng) -> Game {
    let mut lines = vec!["heaps any", rng.choice(OTHERS).unwrap()];
    lines.extend((0..rng.u8(1..=2)).map(|_| rng.choice(MOVES).unwrap()));
    lines.retain(|it| !it.is_empty());
    game(&lines.join("; ").replace('#', &rng.u8(1..=2).to_string()))
}

/// Theorems for Lean to accept.
pub fn random_files() -> impl Iterator<Item = String> {
    let (mut rng, limits) = (Rng::with_seed(1), Limits::default().with_work(20_000_000));
    let file = move |_| {
        let game = random_game(&mut rng);
        CLAIMS.iter().find_map(|claim| {
            let verdict = Statement::for_any_heaps(&game, claim).ok()?.prove(&limits).ok()?;
            verdict.to_lean(&Limits::default()).ok()
        })
    };
    (0..60).filter_map(file)
}

#[test]
fn the_printed_moves_are_those_of_the_plain_search() {
    let written = |it: &Position| {
        let mut heaps = it.heaps.clone();
        heaps.sort();
        let extras = String::from_iter(it.extras.iter().map(|it| format!(", {it}")));
        format!("⟨[{}]{extras}⟩", listed(&heaps))
    };
    let reaches = "(orders q.heaps).any fun heaps => Move p { q with heaps }";
    let (mut rng, budget) = (Rng::with_seed(2), share(2_000_000_000));
    let each = (0..8).map(|_| {
        let game = random_game(&mut rng);
        let claim = GeneralClaim::of(&Proposition::for_any_heaps(&game, "1").unwrap()).unwrap();
        let stage = Stage::new(&game, 0);
        let printed = Printed::new(&stage, &claim, None, false, &mut Steps::new(&budget)).unwrap();
        decidable(&printed.text) + &probes((&game, 2), (&written, reaches), &mut rng)
    });
    assert_guards(&Vec::from_iter(each));
}
