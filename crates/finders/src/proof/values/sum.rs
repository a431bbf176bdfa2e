//! Claims that give each independent heap a value: `grundy == EXPR`, or `EXPR == 0` for a loss.

use std::sync::Arc;

use super::heap::{HeapValues, WrongHeap};
use crate::proof::export::heading;
use crate::proof::verdict::ProofKind;
use crate::proof::{Counterexample, Proof, Statement, Verdict};
use bouton_engines::sequence::values_add_up;
use bouton_rules::Result;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::number::Int;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{Aggregate, Comparison, Expr, ExprKind, Items, Source};
use bouton_rules::term::{Term, Var};

/// A statement as duties about one heap.
#[derive(Debug)]
pub struct SumOfHeaps {
    /// Nothing stands for any number.
    pub heaps: Option<usize>,
    values: HeapValues,
    heading: Vec<String>,
}

impl SumOfHeaps {
    /// Nothing if the statement has another shape, or is better left to another prover.
    fn of(statement: &Statement) -> Result<Option<Self>> {
        let Statement { scope, text, reach, .. } = statement;
        let (game, heaps) = (scope.game.without_nim_heap()?, statement.heap_count());
        let splits = game.setup.rules.splits();
        if !reach.params.is_empty() || !(heaps.is_none() || splits) || !values_add_up(&game) {
            return Ok(None);
        }
        let Some(value) = summed_value(statement)? else { return Ok(None) };
        let whole = game.quantity_of(&value, scope.heaps)?;
        let values = match heaps {
            None if is_unconditional(statement) && is_xor_over_heaps(&value) => {
                HeapValues::new(&game, whole)?
            }
            None => return Ok(None),
            Some(heaps) => {
                // Any function would do as a guess; an empty heap has no move, and so no value.
                let alone = whole.substitute(&|var| match var {
                    Var::Now(1..) => Term::FALSE,
                    var => var.into(),
                });
                let given = Term::all([game.ground(heaps)?.require.clone(), scope.given.clone()]);
                HeapValues::new(&game, alone)?.adding_up_to(heaps, given, whole)?
            }
        };
        let heading = heading(&scope.game, &[], scope.given_text.as_deref(), text);
        Ok(Some(Self { heaps, values, heading }))
    }

    /// The size of the automaton of one heap's values.
    pub fn states(&self) -> usize {
        self.values.states()
    }

    pub fn to_mona(&self) -> String {
        self.values.to_mona(&self.heading)
    }
}

/// A condition that is true of one heap may still say something about several.
fn is_unconditional(statement: &Statement) -> bool {
    let reads_nothing = |text: &String| {
        let given = read_claim(text, &statement.scope.game.setup.rules, 1);
        given.is_ok_and(|given| given.kind.children().is_empty())
    };
    statement.scope.given == Term::TRUE && statement.scope.given_text.iter().all(reads_nothing)
}

/// The expression that would be the Grundy value, if the claim rests on one.
fn summed_value(statement: &Statement) -> Result<Option<Expr>> {
    let Statement { scope, text, .. } = statement;
    if statement.is_about_values() {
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
    let reads_heaps = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Heap { .. } | ExprKind::HeapCount)
            || expr.kind.source().is_some_and(|source| source.heaps().is_some())
    };
    matches!(each.source, Source::Heaps { .. })
        && !each.body.is_name(&each.names[0].text)
        && !items.children().iter().any(|part| part.contains(&reads_heaps))
}

/// Nothing means that this method does not settle it.
pub fn decide(statement: &Statement, budget: &Budget) -> Result<Option<Verdict>> {
    if budget.digits().is_some_and(|digits| !digits.is_binary()) {
        return Ok(None);
    }
    let Some(sum) = SumOfHeaps::of(statement)? else { return Ok(None) };
    let scope = &statement.scope;
    match sum.values.prove(budget)? {
        Ok(values) => {
            let kind = ProofKind::SingleHeaps(Arc::new(SumOfHeaps { values, ..sum }));
            Ok(Some(Verdict::Proved(Proof { kind })))
        }
        Err(WrongHeap { heap, value }) if is_about_one_heap(statement) => {
            let lost: Vec<Int> = vec![heap, value];
            let wrong =
                Counterexample::new(statement, scope.game.at(lost), true, None, false, true);
            Ok(Some(Verdict::Refuted(wrong?)))
        }
        Err(_) => Ok(None),
    }
}

/// Whether it states the value of every single heap, so that a wrong one refutes it.
fn is_about_one_heap(statement: &Statement) -> bool {
    statement.is_about_values() && statement.scope.heaps == 1 && statement.scope.given == Term::TRUE
}

/// The duties of a statement that is not proved, if it holds exactly when they do.
pub fn to_mona(statement: &Statement) -> Result<Option<String>> {
    let splits = statement.scope.game.setup.rules.splits();
    let sum = (splits && is_about_one_heap(statement)).then(|| SumOfHeaps::of(statement));
    Ok(within_limits(sum.transpose())?.flatten().flatten().as_ref().map(SumOfHeaps::to_mona))
}
