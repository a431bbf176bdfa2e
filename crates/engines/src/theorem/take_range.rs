//! Take from `l` to `r` stones, where these are parameters: the value is `heap % (l + r) // l`.
//!
//! The values of single heaps give the same answers, but look at the rules anew for each set of
//! parameters. A contest has another in each of 100,000 tests.

use super::{Recognised, Theorem};
use crate::explanation::{Explainer, xor};
use crate::shape::Play;
use crate::shape::range::Range;
use bouton_kernel::shape::ranges;
use bouton_rules::Result;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Basis, Finding, Question};
use bouton_rules::number::Int;

/// For each heap, or one for them all.
pub(super) struct TakeRange(Vec<Range>);

pub(super) fn recognise(play: Play) -> Option<Recognised> {
    let has_values = !play.game().is_misere() || play.heaps == 1;
    let (each, agreement) = has_values.then(|| ranges(play.game()))??;
    let each = each.into_iter().map(|(least, most)| Range { least, most });
    Some(Recognised::new(TakeRange(each.collect()), agreement))
}

impl Theorem for TakeRange {
    fn aims_at_values(&self) -> bool {
        true
    }

    fn solve(&self, question: &Question, _: &Budget) -> Result<Option<Finding>> {
        let position = question.position;
        let misere = position.game.is_misere();
        // For a single heap, misère play swaps the values 0 and 1.
        let played =
            |value: Int| if misere && value <= Int::ONE { value ^ Int::ONE } else { value };
        let heaps = || position.heaps.iter().zip(self.0.iter().cycle());
        let values: Vec<Int> = heaps().map(|(size, range)| played(range.value(size))).collect();
        let total = xor(&values);
        let change = &total ^ question.target.clone().unwrap_or_default();
        let moves = heaps().enumerate().flat_map(|(heap, (size, range))| {
            let options = range.options(size, &played(&values[heap] ^ &change));
            options.map(move |left| position.resize([(heap, left)], None))
        });
        let moves = moves.take(if change.is_zero() { 0 } else { question.max_moves }).collect();
        let method = match &self.0[..] {
            [range] => format!("a period of {} from heap 0 on", range.period()),
            _ => "each heap's own period".into(),
        };
        let found = Finding::new(total.is_zero(), moves, Basis::Period, method);
        Ok(Some(Finding { value: Some(total), heap_values: (!misere).then_some(values), ..found }))
    }

    fn explain(&self, out: &mut Explainer) {
        if let ([range], false) = (&self.0[..], out.position.game.is_misere()) {
            let (Range { least, most }, period) = (range, range.period());
            out.say(format!(
                "A move takes from {least} to {most} stones. So the Grundy value of a heap is its \
                 remainder on division by {period}, divided by {least} and rounded down."
            ));
        }
        out.by_engine();
    }
}
