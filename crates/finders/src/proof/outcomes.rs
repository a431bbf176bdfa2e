//! The exact outcomes of small positions.

use super::guesser::Examples;
use bouton_engines::plan::Aside;
use bouton_engines::search::Search;
use bouton_engines::sequence::{Sequence, values_add_up};
use bouton_engines::tabulation::Lookup;
use bouton_rules::budget::Budget;
use bouton_rules::engine::Engine;
use bouton_rules::number::Int;
use bouton_rules::{ErrorKind, Game, Position, Result};

/// Below this size, a search is done before a table is set up.
const TABLE_FROM: u64 = 16;

/// A table as far as one is affordable, and a search beyond it, which is slower but visits only
/// what it needs. Neither uses a theorem about the game.
pub(super) struct Outcomes {
    game: Game,
    /// The number of heaps in the table.
    heaps: usize,
    /// With its reach.
    table: Option<(Lookup, u64)>,
    /// The least reach for which no table could be built, and the work that there was for it.
    refused: (u64, u64),
    search: Search,
    /// The values of single heaps, where those take the place of the table and the search.
    sequence: Option<Sequence>,
}

impl Outcomes {
    pub fn new(game: &Game, heaps: usize) -> Self {
        let (game, refused) = (game.clone(), (u64::MAX, 0));
        Self { game, heaps, table: None, refused, search: Search::default(), sequence: None }
    }

    /// The same, but by the Sprague–Grundy theorem where the heaps are independent.
    pub fn adding(game: &Game, heaps: usize) -> Result<Self> {
        let sequence = if values_add_up(game) { Sequence::of(game)? } else { None };
        Ok(Self { sequence, ..Self::new(game, heaps) })
    }

    pub fn bytes(&self) -> u64 {
        self.table.as_ref().map_or(0, |it| it.0.bytes()) + self.search.bytes_held()
    }

    /// Gets ready for many questions about heaps up to this size.
    pub fn prepare(&mut self, size: u64, budget: &Budget) -> Result<()> {
        match size >= TABLE_FROM && self.sequence.is_none() {
            true => self.cover((size + 1).next_power_of_two(), budget),
            false => Ok(()),
        }
    }

    pub fn position_is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        if let Some(value) = self.added(position, budget)? {
            return Ok(value == 0);
        }
        let coordinates = position.heaps.iter().chain(&position.extras);
        let point: Option<Vec<u64>> = coordinates.map(|number| number.try_into().ok()).collect();
        let point = point.filter(|_| position.heaps.len() == self.heaps);
        let known = point.and_then(|point| self.look_up(&point));
        known.map_or_else(|| self.search.is_lost(position, budget), Ok)
    }

    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Int> {
        Ok(match self.added(position, budget)? {
            Some(value) => value.into(),
            None => self.search.value(position, budget)?.into(),
        })
    }

    fn added(&mut self, position: &Position, budget: &Budget) -> Result<Option<u64>> {
        let Some(sequence) = &mut self.sequence else { return Ok(None) };
        let heaps: Result<Vec<u64>, _> = position.heaps.iter().map(u64::try_from).collect();
        let Ok(heaps) = heaps else { return Ok(None) };
        sequence.cover(heaps.iter().copied().max().unwrap_or(0), budget)?;
        Ok(Some(heaps.iter().fold(0, |total, &heap| total ^ sequence.at(heap))))
    }

    fn look_up(&self, point: &[u64]) -> Option<bool> {
        self.table.as_ref()?.0.lost(point)
    }
}

impl Examples for Outcomes {
    fn cover(&mut self, reach: u64, budget: &Budget) -> Result<()> {
        let work = budget.work_left();
        if work / 2 > self.refused.1 {
            self.refused.0 = u64::MAX;
        }
        if reach < self.refused.0 && self.table.as_ref().is_none_or(|table| table.1 < reach) {
            let build = |share: &Budget| Lookup::build(&self.game, self.heaps, reach - 1, share);
            match Aside::EXAMPLES.run(&budget.unlogged(), build) {
                Ok(table) => self.table = Some((table, reach)),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                // A table also meets faults in positions that nobody has asked about.
                Err(_) => self.refused = (reach, work),
            }
        }
        budget.spend(0)
    }

    fn is_lost(&mut self, point: &[u64], budget: &Budget) -> Result<bool> {
        if let Some(lost) = self.look_up(point) {
            return Ok(lost);
        }
        budget.spend(200)?;
        self.search.is_lost(&self.game.at(point.iter().copied().map(Int::from).collect()), budget)
    }
}
