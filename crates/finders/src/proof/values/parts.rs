//! The answer about a position whose value is the xor of its parts' proved values.

use bouton_engines::explanation::xor;
use bouton_engines::plan::Aside;
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Basis, Finding, Question};
use bouton_rules::number::Int;
use bouton_rules::{Move, Result};

/// `moves_to` takes a part, a value and a number. It lists that many of the part's moves to the
/// value, or fewer, and then says whether those are all.
pub(super) fn finding(
    values: &[Int],
    method: impl Into<String>,
    question: &Question,
    budget: &Budget,
    mut moves_to: impl FnMut(usize, &Int, usize, &Budget) -> Result<(Vec<Move>, bool)>,
) -> Result<Finding> {
    let total = xor(values);
    let change = &total ^ question.target.as_ref().unwrap_or(&Int::ZERO);
    let mut finding = Finding::new(total.is_zero(), vec![], Basis::Proof, method);
    finding.value = Some(total);
    if change.is_zero() || question.max_moves == 0 {
        return Ok(finding);
    }
    // A part can move to every lower value; whether to a higher one takes a look at each.
    let (lowering, raising): (Vec<_>, Vec<_>) =
        (0..values.len()).partition(|&part| &values[part] ^ &change < values[part]);
    let mut listing = Aside::FURTHER_MOVES;
    for part in lowering.into_iter().chain(raising) {
        let (has_one, room) = (!finding.moves.is_empty(), question.max_moves - finding.moves.len());
        let mut list = |share: &Budget| moves_to(part, &(&values[part] ^ &change), room, share);
        let listed = if has_one { listing.draw(&budget.unlogged(), list) } else { list(budget) };
        let (found, are_all) = match listed {
            Err(error) if error.is_limit() && has_one => {
                return Ok(Finding { exhaustive: false, ..finding });
            }
            found => found?,
        };
        finding.exhaustive &= are_all;
        finding.moves.extend(found);
        if finding.moves.len() == question.max_moves {
            break;
        }
    }
    Ok(finding)
}
