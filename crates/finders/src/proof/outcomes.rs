//! The exact outcomes of small positions.

use super::guesser::Examples;
use bouton_engines::plan::Aside;
use bouton_engines::search::Search;
use bouton_engines::tabulation::Lookup;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::{ErrorKind, Game, Position, Result};

/// A table as far as one is affordable, and a search beyond it, which is slower but visits only
/// what it needs. Neither uses a theorem about the game.
pub(super) struct Outcomes {
    game: Game,
    heaps: usize,
    /// With its reach.
    table: Option<(Lookup, u64)>,
    /// The least reach for which no table could be built.
    refused: u64,
    search: Search,
}

impl Outcomes {
    pub fn new(game: &Game, heaps: usize) -> Self {
        Self {
            game: game.clone(),
            heaps,
            table: None,
            refused: u64::MAX,
            search: Search::default(),
        }
    }

    pub fn position_is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let coordinates = position.heaps.iter().chain(&position.extras);
        let point: Option<Vec<u64>> = coordinates.map(|number| number.try_into().ok()).collect();
        match point.filter(|_| position.heaps.len() == self.heaps).and_then(|it| self.look_up(&it))
        {
            Some(lost) => Ok(lost),
            None => self.search.is_lost(position, budget),
        }
    }

    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Int> {
        Ok(self.search.value(position, budget)?.into())
    }

    fn look_up(&self, point: &[u64]) -> Option<bool> {
        self.table.as_ref()?.0.lost(point)
    }
}

impl Examples for Outcomes {
    fn cover(&mut self, reach: u64, budget: &Budget) -> Result<()> {
        if reach < self.refused && self.table.as_ref().is_none_or(|table| table.1 < reach) {
            let build = |share: &Budget| Lookup::build(&self.game, self.heaps, reach - 1, share);
            match Aside::EXAMPLES.run(&budget.unlogged(), build) {
                Ok(table) => self.table = Some((table, reach)),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                // A table also meets faults in positions that nobody has asked about.
                Err(_) => self.refused = reach,
            }
        }
        budget.spend(0)
    }

    fn is_lost(&mut self, point: &[u64], budget: &Budget) -> Result<Option<bool>> {
        if let Some(lost) = self.look_up(point) {
            return Ok(Some(lost));
        }
        budget.spend(200)?;
        let position = self.game.at(point.iter().copied().map(Int::from).collect());
        self.search.is_lost(&position, budget).map(Some)
    }
}
