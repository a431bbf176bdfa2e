//! Estimates a long search from those of the same position in miniature.

use super::Search;
use crate::forecast::Forecast;
use bouton_rules::budget::Budget;
use bouton_rules::engine::Engine;
use bouton_rules::number::{Int, approximate, bit_length};
use bouton_rules::{ErrorKind, Position, Result};

/// The bytes and the steps that a search takes at least.
#[derive(Clone, Copy)]
pub(super) struct Estimate(f64, f64);

impl Estimate {
    /// Searches ever larger copies until the budget runs out.
    pub fn of(position: &Position, is_valued: bool, budget: &Budget) -> Result<Self> {
        // A state such as the turns left may be what bounds the search, so it shrinks too.
        let states = position.game.setup.rules.states.len();
        let top = position.heaps.iter().chain(&position.extras[..states]).max();
        let top = top.cloned().unwrap_or_default();
        let (mut search, mut forecast) = (Search::default(), Forecast::default());
        let (before, mut size, mut last) = (budget.work_left(), Int::ONE, Self(0.0, 0.0));
        let scaling = position.heaps.len() as u64 * (300 + bit_length(&top) as u64 / 8);
        while size < top {
            let mut small = position.clone();
            for number in small.heaps.iter_mut().chain(&mut small.extras[..states]) {
                *number = (&*number * &size + &top / 2u8) / &top;
            }
            let searched =
                budget.spend(scaling).and_then(|()| small.check_legal()).and_then(|()| {
                    search.prepare(&small);
                    search.settle(&small, is_valued, budget)
                });
            match searched {
                Ok(_) => {
                    forecast.note(approximate(&size), search.memo.count() as f64);
                    last = Self(search.bytes_held() as f64, (before - budget.work_left()) as f64);
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) if error.is_limit() => break,
                // Play from the position itself need not meet what is wrong with this one.
                Err(_) => {}
            }
            size += &size / 12u8 + Int::ONE;
        }
        let growth = forecast.growth(approximate(&top));
        Ok(if growth > 1.0 { Self(last.0 * growth, last.1 * growth) } else { Self(0.0, 0.0) })
    }

    pub fn afford(self, budget: &Budget) -> Result<()> {
        budget.afford("the search", self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bouton_rules::Limits;
    use bouton_rules::testing::{budget, game};

    #[test]
    fn a_search_that_a_state_cuts_short_is_not_taken_for_a_hopeless_one() {
        let fits = |counting: &str| {
            let game = game(&format!(
                "heaps any; state turns = 22; move any x: x - x' in {{1, 2, 3}} and {counting}"
            ));
            let position = game.position([500, 600, 700, 800, 900]).unwrap();
            let share = Budget::new(&Limits::default().with_work(100_000_000));
            Estimate::of(&position, true, &share).unwrap().afford(&budget()).is_ok()
        };
        assert!(fits("turns' == turns - 1"));
        assert!(!fits("turns' == turns"));
    }
}
