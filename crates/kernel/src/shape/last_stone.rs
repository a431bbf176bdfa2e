//! Recognises "whoever takes the last stone loses" where it is written as an ending.

use bouton_rules::Game;
use bouton_rules::locality::{MAX_COMPARED, Needs};
use bouton_rules::term::{Term, Var, equivalent};

/// The rules without their endings, in misère play, if those say just that the player to move has
/// won once all heaps are empty. The two differ only where empty heaps have a move, or others none.
pub(crate) fn as_misere(game: &Game) -> Option<Game> {
    let (setup, endings) = (&game.setup, &game.setup.rules.endings);
    if endings.is_empty() || endings.iter().any(|it| it.rule.lost) || setup.extras() > 0 {
        return None;
    }
    let ends_when_empty = |heaps: usize| {
        let each =
            endings.iter().map(|it| Some(game.claim_of(&it.rule.condition, heaps).ok()?.term));
        let ends = Term::any(each.collect::<Option<Vec<_>>>()?);
        let are_empty = Term::all((0..heaps).map(|heap| !Term::from(Var::Now(heap))));
        Some(!ends.can_fail() && equivalent(&ends, &are_empty))
    };
    let counts = match game.heap_count() {
        Some(count) => count..=count,
        // One more witness shows that some heap has stones.
        None => 1..=Needs::of(setup, &[])?.witnesses + 1,
    };
    if *counts.end() > MAX_COMPARED
        || !counts.into_iter().all(|it| ends_when_empty(it) == Some(true))
    {
        return None;
    }
    Some(game.without_endings().with_misere())
}
