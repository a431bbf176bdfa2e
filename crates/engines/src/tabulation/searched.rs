//! Solves positions one by one, for rules that no table suits: they split, may loop or may fail.

use crate::plan::{Plan, Solving};
use crate::quotient::QuotientEngine;
use crate::search::Search;
use crate::sequence::SequenceEngine;
use crate::theorem;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Engine, Finding, Question};
use bouton_rules::{Game, Position, Result};

const POSITION_STEPS: u64 = 1000;

pub struct Searched {
    /// For the winner, and for the value.
    plans: [Plan<Solving>; 2],
    quotient: QuotientEngine,
    sequence: SequenceEngine,
    search: Search,
}

impl Searched {
    pub fn new(game: &Game) -> Self {
        Self {
            plans: [game.last_move_may_lose() && game.setup.rules.splits(), false]
                .map(Plan::for_entry),
            quotient: QuotientEngine::new(game),
            sequence: SequenceEngine::new(game),
            search: Search::default(),
        }
    }

    /// `None` if the position is not legal. Without `valued`, any value but 0 means won.
    pub fn value(
        &mut self,
        position: &Position,
        valued: bool,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        budget.spend(POSITION_STEPS)?;
        if position.broken_requirement()?.is_some() {
            return Ok(None);
        }
        let question = Question { position, max_moves: 0, target: None };
        let is_over = position.ending()?.is_some();
        let value_of = |finding: Finding| {
            let value = finding.value.and_then(|value| u64::try_from(value).ok());
            value.or((!valued).then_some((!finding.lost).into()))
        };
        let end = self.plans[usize::from(valued)].run(&budget.unlogged(), |step, share| {
            Ok(match step.method {
                Solving::Search if valued => Some(self.search.value(position, share)?.into()),
                Solving::Search => Some((!self.search.is_lost(position, share)?).into()),
                _ if is_over => None,
                Solving::Theorem => theorem::solve(&question, share)?.and_then(value_of),
                Solving::Quotient => self.quotient.solve(&question, share)?.and_then(value_of),
                _ => self.sequence.solve(&question, share)?.and_then(value_of),
            })
        })?;
        end.map(Some).map_err(|stops| stops.last())
    }
}
