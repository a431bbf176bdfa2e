//! Asks about a simpler game with the same winner.

use super::{Finding, Question, Solver};
use bouton_engines::theorem::Reduction;
use bouton_rules::Result;

impl Solver {
    /// Puts the question to the reduced game's solver, if the position has one.
    pub(super) fn through_reduced_game(
        &mut self,
        question: &Question,
        ask: impl FnOnce(&mut Solver, &Question) -> Result<Option<Finding>>,
    ) -> Result<Option<Finding>> {
        let Some(reduction) = Reduction::of(question.position) else { return Ok(None) };
        let solver = self.reduced.get_or_insert_with(|| {
            let mut solver = Solver::new(reduction.position.game());
            // The reduction keeps outcomes only.
            solver.table.skip_values();
            solver.into()
        });
        let finding =
            ask(solver, &Question { position: &reduction.position, target: None, ..*question })?;
        Ok(finding.map(|finding| reduction.restore(finding)))
    }
}
