//! Whether one game is another in disguise.

// `decide` runs the plans. `scan` and `maps` work on small positions. `matching`, with `study`, and
// `copying` look for certificates, and `words` says what those amount to.
mod any_heaps;
mod copying;
mod decide;
mod export;
mod general;
mod maps;
mod matching;
mod scan;
mod study;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

pub use verdict::{Counterexample, Obstacle, Proof, Verdict};

use bouton_kernel::check_for_any_heaps;
use bouton_kernel::comparison::Comparison as Stated;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::rules::read_items;
use bouton_rules::{Error, Game, Limits, Position, Result};

/// "Each legal position of a game is lost exactly when its *shadow* is lost in another."
///
/// A map gives the heaps of the shadow, which has the tokens and state that its game starts with.
/// A state or token of the first game has its starting value too, unless the map or the given
/// condition mentions it; then it takes every value.
#[derive(Clone, Debug)]
pub struct Comparison {
    stated: Stated,
    has_map: bool,
}

impl Comparison {
    /// For every number of heaps from one up; where `game` names its heaps, for those. Unless it is
    /// given a map, it looks for one.
    pub fn new(game: &Game, other: &Game) -> Self {
        let stated = Stated {
            game: game.clone(),
            other: other.clone(),
            heaps: game.heap_count(),
            given: None,
            map: "heaps".into(),
            values: false,
            params: Vec::new(),
        };
        Self { stated, has_map: false }
    }

    /// For so many heaps of the first game. Say this before any text that names them by letters.
    pub fn on_heaps(mut self, heaps: usize) -> Result<Self> {
        self.stated.game.check_heap_count(heaps)?;
        self.stated.heaps = Some(heaps);
        self.checked()
    }

    /// About only those positions that satisfy `condition`.
    pub fn given(mut self, condition: &str) -> Result<Self> {
        let Stated { game, heaps, given, .. } = &mut self.stated;
        match heaps {
            Some(heaps) => game.claim(condition, *heaps).map(drop)?,
            None => check_for_any_heaps(game, condition)?,
        }
        *given = Some(match given.take() {
            Some(earlier) => format!("({earlier}) and ({condition})"),
            None => condition.into(),
        });
        self.checked()
    }

    /// With the heaps of the shadow, as a list (`a + 1, b + 1`) or a generator (`h - 1 for h in
    /// heaps`). A shadow that is no legal position refutes the comparison.
    pub fn by_map(mut self, map: &str) -> Result<Self> {
        let rules = &self.stated.game.setup.rules;
        if let (None, Err(error)) = (self.stated.heaps, read_items(map, rules, 0)) {
            read_items(map, rules, usize::MAX)?;
            return Err(error
                .with_help("for any number of heaps, write something like `h - 1 for h in heaps`")
                .with_advice("to name them by letters, say how many there are", "heaps", "3"));
        }
        (self.stated.map, self.has_map) = (map.into(), true);
        self.checked()
    }

    /// That a position and its shadow have the same Grundy value.
    pub fn of_values(mut self) -> Result<Self> {
        for game in [&self.stated.game, &self.stated.other] {
            within_limits(game.with_nim_heap().map_err(|error| error.about(game.name())))?;
        }
        self.stated.values = true;
        self.checked()
    }

    /// For every natural value of a `param` of the first game, or those that the given condition
    /// allows. If the other game declares it too, it has the same value there.
    pub fn for_every(mut self, param: &str) -> Result<Self> {
        if !self.stated.params.iter().any(|known| known == param) {
            self.stated.params.push(param.into());
        }
        self.checked()
    }

    fn checked(self) -> Result<Self> {
        within_limits(self.stated.read(self.stated.heaps.unwrap_or(1)))?;
        Ok(self)
    }

    /// The number of heaps that it speaks of; nothing for any number.
    pub fn heap_count(&self) -> Option<usize> {
        self.stated.heaps
    }

    /// The shadow of a position of the first game, by the map that was given. Bad input if the
    /// comparison does not speak of the position, or the shadow is not legal.
    pub fn shadow(&self, position: &Position) -> Result<Position> {
        scan::shadow(&self.stated, position)
    }

    /// Proves or refutes it. Reaching a limit is a [`Verdict::Unknown`], not an error, and so is
    /// finding no map.
    pub fn prove(&self, limits: &Limits) -> Result<Verdict> {
        let (stated, budget) = (&self.stated, &Budget::new(limits));
        if let (None, Some(heaps), false) = (stated.heaps, stated.other.heap_count(), self.has_map)
        {
            let error = Error::bad_input("only the first game is played on any number of heaps");
            return Err(error.with_advice("say how many", "heaps", heaps.to_string()));
        }
        let verdict = match self.has_map {
            true => decide::decide(stated, false, budget)?,
            false => maps::search(stated, budget)?,
        };
        verdict.ok_or_else(|| super::scope::no_position(stated.given.is_some()))
    }
}
