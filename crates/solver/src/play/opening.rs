//! A position to start from, for a player who names none.

use crate::Solver;
use bouton_rules::{Outcome, Position, Result};

/// A small position of the solver's game that the first player can win.
/// Failing that, any small position with a move.
pub fn opening(solver: &mut Solver) -> Result<Option<Position>> {
    let game = solver.game().clone();
    let count = game.heap_count().unwrap_or(3);
    let first: Vec<u64> = if count == 1 {
        vec![20]
    } else {
        (0..count as u64).map(|heap| 3 + heap * (heap + 3) / 2).collect()
    };
    let mut rng = fastrand::Rng::with_seed(0);
    let mut fallback = None;
    for attempt in 0..200 {
        let mut heaps = first.clone();
        match attempt {
            0 => {}
            1..4 => heaps[count - 1] += attempt,
            _ => heaps.fill_with(|| rng.u64(1..=12)),
        }
        if attempt >= 4 && attempt % 2 == 0 {
            heaps.sort_unstable_by(|a, b| b.cmp(a));
        }
        let Ok(position) = game.position(heaps) else { continue };
        let has_move = |position: &Position| {
            position.moves_where(1, &solver.budget(), |_| Ok(true)).map(|moves| !moves.is_empty())
        };
        if !has_move(&position)? {
            continue;
        }
        match solver.outcome(&position) {
            Ok(Outcome::Win) => return Ok(Some(position)),
            Ok(Outcome::Loss) => fallback = fallback.or(Some(position)),
            Err(error) if error.is_limit() => return Ok(Some(position)),
            Err(error) => return Err(error),
        }
    }
    Ok(fallback)
}
