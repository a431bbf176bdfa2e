//! What is kept from one request to the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Kind, Result};
use bouton_rules::{Game, Limits};
use bouton_solver::Solver;

/// A class plays a few games at once, and each move may be asked about three ways at once.
const MAX_SOLVERS: usize = 16;

/// Keeps the solvers of the latest games, with their tables and proofs.
///
/// A request takes its solver out while it works, so that requests never wait for each other.
pub struct Session {
    /// The one used last comes last.
    solvers: Mutex<Vec<Solver>>,
    max_bytes: u64,
}

impl Session {
    /// The kept solvers hold at most so much memory together.
    pub const fn new(max_bytes: u64) -> Self {
        Self { solvers: Mutex::new(Vec::new()), max_bytes }
    }

    pub fn with_solver<T>(
        &self,
        game: &Game,
        limits: &Limits,
        work: impl FnOnce(&mut Solver) -> Result<T>,
    ) -> Result<T> {
        let mut solver = self.take(game).unwrap_or_else(|| Solver::new(game));
        solver.set_limits(limits.clone());
        let result = work(&mut solver);
        if !result.as_ref().is_err_and(|refusal| refusal.kind == Kind::Cancelled) {
            self.keep(solver);
        }
        result
    }

    fn take(&self, game: &Game) -> Option<Solver> {
        let mut solvers = self.solvers();
        let index = solvers.iter().rposition(|it| it.game().setup.same_game(&game.setup))?;
        Some(solvers.remove(index))
    }

    fn keep(&self, solver: Solver) {
        let mut solvers = self.solvers();
        solvers.push(solver);
        let held = |solvers: &[Solver]| solvers.iter().map(Solver::bytes_held).sum::<u64>();
        while solvers.len() > MAX_SOLVERS || held(&solvers) > self.max_bytes {
            solvers.remove(0);
        }
    }

    fn solvers(&self) -> MutexGuard<'_, Vec<Solver>> {
        self.solvers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
