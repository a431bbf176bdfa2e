//! Recognises a state that is an allowance: more of it only adds moves, and each move sets it anew.

use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::term::{Term, Var, implies};

/// Whether the only coordinate besides the heaps is an allowance, in rules without faults.
pub(crate) fn has_allowance(ground: &Ground) -> bool {
    let state = Var::Now(ground.heaps);
    let only_gains = |rule: &GroundMove| {
        let allowed = rule.allowed();
        let with_more = allowed.substitute(&|var| Term::from(var) + Term::number(var == state));
        rule.changes.contains(&ground.heaps) && implies(&allowed, &with_more)
    };
    (ground.states, ground.width) == (1, ground.heaps + 1)
        && ground.endings.is_empty()
        && !ground.require.reads(|var| var == state)
        && ground.moves.iter().all(only_gains)
}
