//! Any bytes as a rule file: a message, replacements that are accepted, or a game whose winning moves hold up.

#![no_main]

use bouton::{Game, Limits, Outcome, Solver, input};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = input::decode(bytes);
    let game = match Game::from_rules(&text) {
        Ok(game) => game,
        // Replacements are longer than what they replace, so they could pass the limit on nesting.
        Err(error) if error.replacement().is_some() && text.matches('(').count() < 30 => {
            Game::from_rules(&Game::upgrade_rules(&text).unwrap()).unwrap()
        }
        Err(_) => return,
    };
    let heaps = (0..game.heap_count().unwrap_or(2) as u64).map(|heap| 3 - heap % 3);
    let Ok(position) = game.position(heaps) else { return };
    let limits = Limits::default().with_work(5_000_000).with_memory(64 << 20).with_threads(1);
    let mut solver = Solver::new(&game).with_limits(limits.clone());
    let Ok(answer) = solver.solve(&position) else { return };
    assert!(!answer.explain().to_string().is_empty());
    let legal = position.moves(usize::MAX, &limits);
    for winning in answer.winning_moves() {
        assert!(legal.iter().all(|moves| moves.contains(winning)), "{winning} is illegal");
        assert_ne!(solver.outcome(&position.after(winning)), Ok(Outcome::Win));
    }
});
