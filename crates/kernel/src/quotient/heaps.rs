//! The game that a quotient is checked against: what the moves of one heap leave.

use crate::shape::code::Code;
use crate::shape::heap_rules::HeapRules;
use crate::shape::last_stone::as_misere;
use crate::shape::take_and_break::{ByAmount, recognise};
use crate::shape::{Examiner, Mover};
use bouton_rules::budget::Budget;
use bouton_rules::term::Term;
use bouton_rules::{Error, Result};

/// Misère play on independent heaps that all follow the same rules.
pub struct Heaps {
    rules: HeapRules,
    code: Option<Code>,
    mover: Mover,
    options: Vec<Vec<Vec<usize>>>,
    listed: u64,
}

impl Heaps {
    pub fn of(examiner: Examiner) -> Option<Self> {
        let game = examiner.game;
        let Some(misere) = as_misere(game) else {
            return game.is_misere().then(|| Self::without_endings(examiner))?;
        };
        // A code gives an empty heap no move.
        let heaps = Self::without_endings(Examiner { game: &misere, ..examiner })?;
        let code = heaps.code().filter(|_| heaps.rules.legal == Term::TRUE)?;
        (game.is_misere() || code.moves_every_heap()).then_some(heaps)
    }

    fn without_endings(examiner: Examiner) -> Option<Self> {
        let each = match examiner.game.heap_count() {
            Some(count) => examiner.independent_on(count)?,
            None => examiner.uniform()?,
        };
        let rules = each[0].clone();
        let code = match recognise(&rules) {
            Some(ByAmount::Coded(code)) => Some(code),
            _ => None,
        };
        let suits = each.iter().all(|it| *it == rules) && rules.endings.is_empty();
        let mover = each.mover(examiner.game, 0);
        suits.then_some(Self { rules, code, mover, options: vec![], listed: 0 })
    }

    pub fn rules(&self) -> &HeapRules {
        &self.rules
    }

    /// Where the moves depend only on the amount taken.
    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }

    /// For each heap that was reached, the smaller heaps that each of its moves leaves.
    pub fn options(&self) -> &[Vec<Vec<usize>>] {
        &self.options
    }

    /// Lists the options of each heap up to this one.
    pub fn reach(&mut self, last: usize, budget: &Budget) -> Result<()> {
        for heap in self.options.len()..=last {
            let mut options = Vec::new();
            if let Some(code) = &self.code {
                code.each_option(heap, |parts| options.push(parts.to_vec()));
            } else if self.rules.allows(heap) {
                let rises = format!("a move from heap {heap} leaves one that is no smaller");
                let smaller = self.mover.smaller_options(heap, budget)?;
                options = smaller.ok_or_else(|| Error::not_applicable(rises))?;
            }
            self.listed += options.len() as u64;
            budget.spend(100 * (options.len() as u64 + 1))?;
            budget.hold("the list of moves", 64 * self.listed)?;
            self.options.push(options);
        }
        Ok(())
    }
}
