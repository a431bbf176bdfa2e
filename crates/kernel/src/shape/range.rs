//! Recognises "take from l to r stones" once for all values of the parameters.

use super::Agreement;
use bouton_rules::Game;
use bouton_rules::ground::{Ground, Setup, isolate_part};
use bouton_rules::number::{Int, ceil_div, floor_div, is_negative};
use bouton_rules::rules::syntax::Rules;
use bouton_rules::term::{Slots, Term, Var, implies};

/// The least and the most that may be taken from each heap, or from them all, in a game that has
/// parameters. They are the only moves, and `1 <= least <= most`.
pub fn ranges(game: &Game) -> Option<(Vec<(Int, Int)>, Agreement)> {
    let setup = &game.setup;
    // What is remembered for all values of the numbers would hold for one value of each list.
    let is_natural =
        !setup.params.is_empty() && !setup.params.iter().any(is_negative) && setup.lists.is_empty();
    let each = is_natural.then(|| setup.remember_for_all_params(|| Ok(Bounds::of_each(setup))));
    let each = each?.ok()?;
    let each = Option::as_ref(&each)?;
    let now = each.iter().map(|_| Int::ZERO).chain(setup.params.iter().cloned()).collect();
    let values = &mut Slots { now, ..Slots::default() };
    let ranges = each.iter().map(|bounds| bounds.range(values)).collect::<Option<_>>()?;
    Some((ranges, Agreement::EVERYWHERE))
}

/// Conditions `weight * amount + rest >= 0`, where each `rest` reads only parameters.
struct Bounds(Vec<(Int, Term)>);

impl Bounds {
    fn of_each(setup: &Setup) -> Option<Vec<Self>> {
        let rules = &*setup.rules;
        let named = rules.heap_names().len();
        let is_bare = setup.extras() == 0 && rules.requires.is_empty() && rules.endings.is_empty();
        if !is_bare || rules.splits() {
            return None;
        }
        // As states that no move changes, the parameters are coordinates after the heaps.
        let open = Rules { params: vec![], states: rules.params.clone(), ..rules.clone() };
        let open =
            Setup::new(&setup.source, open).ok().filter(|it| named > 0 || it.is_uniform())?;
        let ground = open.ground(named.max(1)).ok()?;
        let is_plain = ground.moves.iter().all(|it| it.changes.len() == 1 && it.choices.is_empty());
        is_plain.then(|| (0..ground.heaps).map(|heap| Self::of(&ground, heap)).collect())?
    }

    fn of(ground: &Ground, heap: usize) -> Option<Self> {
        let amount = Var::Local(ground.locals);
        let left = Term::from(Var::Now(heap)) - amount.into();
        let own = ground.moves.iter().filter(|rule| rule.changes == [heap]);
        let allowed = Term::any(own.map(|rule| rule.condition.clone()))
            .replaced(&Var::Next(heap).into(), &left);
        let as_bound = |sum: &Term| {
            let own = isolate_part(sum, &amount.into(), amount);
            let (weight, rest) = own.unwrap_or((Int::ZERO, sum.clone()));
            let is_param = |var| matches!(var, Var::Now(index) if index >= ground.heaps);
            (!rest.reads(|var| !is_param(var))).then_some((weight, rest))
        };
        let (mut bounds, mut others) = (Vec::new(), Vec::new());
        let mut known = vec![amount.into(), left.clone().at_least(Term::FALSE)];
        for conjunct in allowed.conjuncts() {
            let sums = match conjunct {
                Term::NonNegative(sum) => Some(vec![*sum.clone()]),
                Term::Zero(sum) => Some(vec![*sum.clone(), -*sum.clone()]),
                _ => None,
            };
            match sums.and_then(|sums| sums.iter().map(as_bound).collect::<Option<Vec<_>>>()) {
                Some(own) => {
                    bounds.extend(own);
                    known.push(conjunct.clone());
                }
                None => others.push(conjunct),
            }
        }
        let known = Term::all(known);
        let is_idle = |other: &Term| !other.can_fail() && implies(&known, other);
        others.into_iter().all(is_idle).then_some(Self(bounds))
    }

    /// `None` where these values let a heap grow, or leave no move, no limit or a fault.
    fn range(&self, values: &mut Slots<Int>) -> Option<(Int, Int)> {
        let (mut least, mut most) = (None, None::<Int>);
        for (weight, rest) in &self.0 {
            let rest = rest.evaluate(values).ok()?;
            if is_negative(weight) {
                most = most.into_iter().chain([floor_div(&rest, &-weight)]).min();
            } else if !weight.is_zero() {
                least = least.max(Some(ceil_div(&-rest, weight)));
            } else if is_negative(&rest) {
                return None;
            }
        }
        let (least, most) = (least.filter(|least| !is_negative(least))?.max(Int::ONE), most?);
        (least <= most).then_some((least, most))
    }
}
