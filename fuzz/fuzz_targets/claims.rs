//! Any text as a claim and as a map: a message, or a verdict that small positions do not contradict.

#![no_main]

use bouton::compare::Comparison;
use bouton::proof::Statement;
use bouton::{Game, Limits, Position, Solver};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = "param s = [1, 3]\nheaps any\nlet top = max(heaps)\nmove any x: x - x' in s";
    let game = Game::from_rules(rules).unwrap();
    let limits = Limits::default().with_work(20_000_000).with_memory(64 << 20).with_threads(1);
    let outcome = |position: &Position| Solver::new(&game).outcome(position).unwrap();
    for statement in [Statement::new(&game, 2, text), Statement::for_any_heaps(&game, text)] {
        let Ok(verdict) = statement.and_then(|it| it.prove(&limits)) else { continue };
        if let Some(wrong) = verdict.counterexample() {
            assert_eq!(outcome(wrong.position()), wrong.outcome(), "{wrong}");
        }
        let _ = (verdict.to_mona(&limits), verdict.to_lean(&limits));
    }
    let comparison = Comparison::new(&game, &game).on_heaps(2).unwrap().by_map(text);
    let Ok(verdict) = comparison.and_then(|it| it.prove(&limits)) else { return };
    let Some(proof) = verdict.proof() else { return };
    for heaps in [[0, 0], [0, 1], [5, 2], [7, 7]] {
        let position = game.position(heaps).unwrap();
        assert_eq!(outcome(&position), outcome(&proof.shadow(&position).unwrap()));
    }
});
