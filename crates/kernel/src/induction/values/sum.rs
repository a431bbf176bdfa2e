//! Claims that give each independent heap a value: `grundy == EXPR`, or `EXPR == 0` for a loss.

use std::sync::Arc;

use super::heap::{HeapGame, HeapValues, VALUE, joined, of_stones};
use crate::automata::Formula;
use crate::shape::{Examiner, FindRays};
use crate::{Argument, Duty, Proposition, Purpose};
use bouton_rules::Result;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Items, Source};
use bouton_rules::term::{Term, Var};

/// "The proposition holds, since it adds up the values of single heaps."
#[derive(Debug)]
pub struct SumOfHeaps {
    pub proposition: Proposition,
    pub values: Arc<HeapValues>,
    /// The positions that it speaks of, or a heap of them.
    pub positions: Formula,
}

impl SumOfHeaps {
    /// Nothing if the proposition has another shape, or the heaps are not independent.
    pub fn of(proposition: &Proposition, find_rays: FindRays) -> Result<Option<Argument<Self>>> {
        let Proposition { scope, reach, .. } = proposition;
        let (game, heaps) = (scope.game.without_nim_heap(), proposition.heap_count());
        let value = summed_value(proposition)?.filter(|_| reach.params.is_empty());
        let Some(value) = value else { return Ok(None) };
        if heaps.is_none() && !(is_unconditional(proposition) && is_xor_over_heaps(&value)) {
            return Ok(None);
        }
        let rules = HeapGame::of_each_heap(Examiner { game: &game, find_rays });
        let Some(rules) = rules.map(HeapGame::two_at_a_time) else { return Ok(None) };
        let whole = game.quantity_of(&value, scope.heaps)?;
        // Any function would do as a certificate; an empty heap has no move, and so no value.
        let alone = whole.substitute(&|var| match var {
            Var::Now(1..) => Term::FALSE,
            var => var.into(),
        });
        let values = rules.valued(1, &alone.equals(Var::Now(VALUE).into()))?;
        let (mut positions, mut duties) = (values.legal.clone(), Vec::new());
        if let Some(heaps) = heaps {
            let parts = Vec::from_iter((0..heaps).map(|heap| Term::from(Var::Next(heap))));
            let on_parts = |term: &Term| term.at(&parts);
            let given = Term::all([game.ground(heaps)?.require.clone(), scope.given.clone()]);
            let differs = !on_parts(&whole).equals(Var::Now(VALUE).into());
            positions = of_stones(&on_parts(&given), heaps, 1, "the given condition")?;
            let wrong = of_stones(&Term::all([on_parts(&given), differs]), heaps, 1, "the claim")?;
            let about = "the claim is not the xor of the heaps' own values";
            duties.push(Duty::new(
                Purpose::Claim,
                about,
                joined(wrong, &vec![values.graph.clone(); heaps]),
            ));
        }
        let sum =
            Self { proposition: proposition.clone(), values: values.subject().clone(), positions };
        Ok(Some(values.then(sum, duties)))
    }
}

/// A condition that is true of one heap may still say something about several.
fn is_unconditional(proposition: &Proposition) -> bool {
    let reads_nothing = |text: &String| {
        let given = read_claim(text, &proposition.scope.game.setup.rules, 1);
        given.is_ok_and(|given| given.kind.children().is_empty())
    };
    proposition.scope.given == Term::TRUE && proposition.scope.given_text.iter().all(reads_nothing)
}

/// The expression that would be the Grundy value, if the claim rests on one.
fn summed_value(proposition: &Proposition) -> Result<Option<Expr>> {
    let Proposition { scope, text, .. } = proposition;
    if proposition.is_about_values() {
        return scope.game.stated_value(text, scope.heaps);
    }
    let claim = read_claim(text, &scope.game.setup.rules, scope.heaps)?;
    let ExprKind::Compare { first, links, membership: None } = claim.kind else { return Ok(None) };
    let is_zero = |expr: &Expr| matches!(&expr.kind, ExprKind::Number(number) if number.is_zero());
    Ok(match &links[..] {
        [(Comparison::Equal, right)] if is_zero(right) => Some(*first),
        [(Comparison::Equal, right)] if is_zero(&first) => Some(right.clone()),
        _ => None,
    })
}

/// Whether it is like `xor(f(h) for h in heaps)`. Plain `xor(heaps)` does not count: the
/// Sprague–Grundy theorem rests on Bouton's, so it is no way to prove that.
fn is_xor_over_heaps(value: &Expr) -> bool {
    let ExprKind::Aggregate(Aggregate::Xor, items) = &value.kind else { return false };
    let Items::Generated(each) = &**items else { return false };
    matches!(each.source, Source::Heaps { .. })
        && !each.body.is_name(&each.names[0].text)
        && items.children().into_iter().all(Expr::is_local)
}
