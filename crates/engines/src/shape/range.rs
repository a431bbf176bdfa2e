//! Recognises "take from l to r stones" once for all values of the parameters.

use bouton_rules::Game;
use bouton_rules::ground::{Ground, Setup};
use bouton_rules::number::{Int, ceil_div, floor_div, is_negative};
use bouton_rules::rules::syntax::Rules;
use bouton_rules::term::{Slots, Term, Var, implies};

/// The amounts that may be taken from a heap, with `1 <= least <= most`.
///
/// The values rise by one every `least` heaps, and start again at heap `least + most`, the first
/// to reach none of the lowest `least`.
pub struct Range {
    pub least: Int,
    pub most: Int,
}

impl Range {
    /// The range for each heap, or one for them all, in a game that has parameters.
    pub fn of(game: &Game) -> Option<Vec<Self>> {
        let setup = &game.setup;
        let is_natural = !setup.params.is_empty() && !setup.params.iter().any(is_negative);
        let each = is_natural.then(|| setup.remember_for_all_params(|| Ok(Bounds::of_each(setup))));
        let each = each?.ok()?;
        let each = Option::as_ref(&each)?;
        let now = each.iter().map(|_| Int::ZERO).chain(setup.params.iter().cloned()).collect();
        let values = &mut Slots { now, ..Slots::default() };
        each.iter().map(|bounds| bounds.range(values)).collect()
    }

    pub fn period(&self) -> Int {
        &self.least + &self.most
    }

    pub fn value(&self, heap: &Int) -> Int {
        heap % self.period() / &self.least
    }

    /// The sizes with this value that a move can leave, from the largest. The heaps of one value
    /// are a run of `least` in each period, and a move spans under two periods.
    pub fn options(&self, heap: &Int, value: &Int) -> impl Iterator<Item = Int> + use<> {
        let (period, run) = (self.period(), value * &self.least);
        let (lowest, highest) = ((heap - &self.most).max(Int::ZERO), heap - &self.least);
        let (this_period, run_end) =
            (heap - heap % &period, (&run + &self.least).min(period.clone()));
        [this_period.clone(), this_period - period].into_iter().flat_map(move |base| {
            let last = (&base + &run_end - Int::ONE).min(highest.clone());
            let first = (base + &run).max(lowest.clone());
            let falling = std::iter::successors(Some(last), |left| Some(left - Int::ONE));
            falling.take_while(move |left| *left >= first)
        })
    }
}

/// Conditions `weight * amount + rest >= 0`, where each `rest` reads only parameters.
struct Bounds(Vec<(Int, Term)>);

impl Bounds {
    fn of_each(setup: &Setup) -> Option<Vec<Self>> {
        let rules = &*setup.rules;
        let named = rules.heap_names().len();
        let is_bare = setup.extras() == 0 && rules.requires.is_empty() && rules.endings.is_empty();
        if !is_bare || rules.splits() || (named == 0 && !rules.is_uniform()) {
            return None;
        }
        // As states that no move changes, the parameters are coordinates after the heaps.
        let open = Rules { params: vec![], states: rules.params.clone(), ..rules.clone() };
        let ground = Setup::new(&setup.source, open).ok()?.ground(named.max(1)).ok()?;
        let is_plain = ground.moves.iter().all(|it| it.changes.len() == 1 && it.choices.is_empty());
        is_plain.then(|| (0..ground.heaps).map(|heap| Self::of(&ground, heap)).collect())?
    }

    fn of(ground: &Ground, heap: usize) -> Option<Self> {
        let amount = Var::Local(ground.locals);
        let left = Term::from(Var::Now(heap)) - amount.into();
        let own = ground.moves.iter().filter(|rule| rule.changes == [heap]);
        let allowed = Term::any(own.map(|rule| rule.condition.clone()))
            .substitute(&|var| if var == Var::Next(heap) { left.clone() } else { var.into() });
        let as_bound = |sum: &Term| {
            let (constant, mut parts) = sum.clone().into_sum();
            let own = parts.iter().position(|(_, part)| *part == amount.into());
            let weight = own.map_or(Int::ZERO, |index| parts.remove(index).0);
            let rest = Term::weighted_sum(parts) + Term::Const(constant);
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
    fn range(&self, values: &mut Slots<Int>) -> Option<Range> {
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
        (least <= most).then_some(Range { least, most })
    }
}
