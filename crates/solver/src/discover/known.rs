//! Published theorems about a game of which nothing was proved.

use std::collections::BTreeSet;

use bouton_rules::budget::Budget;
use bouton_rules::engine::Question;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::{Game, Result};

/// The moves are compared with those of Euclid's game on heaps up to this.
const EUCLID_SIDE: u64 = 20;

/// In words.
pub(super) fn theorem(game: &Game, heaps: usize, budget: &Budget) -> Result<Option<String>> {
    // Large and unequal heaps, of which no special case speaks.
    let typical = (1..=heaps).map(|heap| Int::from(1000 * heap + heap * heap));
    if let Ok(position) = &game.start(typical.collect())
        && position.ending() == Ok(None)
        && let question = (Question { position, max_moves: 0, target: None })
        && let Some(finding) = bouton_engines::theorem::solve(&question, budget)?
    {
        return Ok(Some(format!(
            "A known theorem applies: `solve` answers by {}.",
            finding.method
        )));
    }
    if heaps == 2 && game.setup.extras() == 0 { of_euclid(game, budget) } else { Ok(None) }
}

/// What is known of Euclid's game, if small positions have its moves in either of its two forms.
/// Its moves are beyond automata.
fn of_euclid(game: &Game, budget: &Budget) -> Result<Option<String>> {
    let forms = [
        (1, "Straffin (1998) proved that a position is lost exactly when the larger heap is"),
        (
            0,
            "Cole and Davie (1969) proved that two unequal heaps, neither empty, are lost exactly \
             when the larger is",
        ),
    ];
    let mut fits = [!game.is_misere(); 2];
    for (a, b) in (1..=EUCLID_SIDE).flat_map(|a| (1..=EUCLID_SIDE).map(move |b| (a, b))) {
        let position = game.at(vec![a.into(), b.into()]);
        if fits == [false; 2]
            || position.broken_requirement()?.is_some()
            || position.ending()?.is_some()
        {
            return Ok(None);
        }
        let sorted = |mut heaps: Vec<Int>| {
            heaps.sort();
            heaps
        };
        let moves = position.moves_where(4 * EUCLID_SIDE.to_usize(), budget, |_| Ok(true))?;
        let found: BTreeSet<_> = moves.iter().map(|it| sorted(position.after(it).heaps)).collect();
        let (small, large) = (a.min(b), a.max(b));
        for (fits, (least, _)) in fits.iter_mut().zip(forms) {
            let left = (least..large).filter(|left| (large - left) % small == 0);
            *fits &= found == left.map(|left| sorted(vec![small.into(), left.into()])).collect();
        }
    }
    Ok(forms.iter().zip(fits).find(|it| it.1).map(|((_, statement), _)| {
        format!(
            "On heaps up to {EUCLID_SIDE}, these are the moves of Euclid's game. For that game, \
             {statement} less than the golden ratio times the smaller."
        )
    }))
}
