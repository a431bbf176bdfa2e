//! Decides what follows from what, where syntax cannot: by trial, by elimination, then by automata.

use crate::automata::Compiler;
use crate::logic::faultless_formula;
use bouton_rules::Limits;
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Ground, GroundMove};
use bouton_rules::narrow::{Narrow, saturated_size};
use bouton_rules::number::Int;
use bouton_rules::term::{Binary, Fault, Reduce, Slots, Term, Var, implies_within};

/// For all questions about one set of rules: about a quarter of a second each of elimination and
/// of automata. Being fixed, they give the same shape under any limits, so that it can be kept.
const FUEL: usize = 1_000_000;
const AUTOMATA_STEPS: u64 = 250_000_000;
/// One question gets one part in so many of each, so that a hard one leaves room for the others.
const PARTS: usize = 8;
/// Most false claims fail at one of so many small points, which cost less than any reasoning.
const TRIALS: u64 = 72;
const TURNS_PER_FUEL: usize = 4;

/// "Yes" is always right; "no" is also the answer when the work runs out.
pub(super) struct Prover {
    fuel: usize,
    automata: Budget,
    point: Slots<Int>,
}

impl Prover {
    /// For terms over the coordinates of these rules.
    pub fn new(ground: &Ground) -> Self {
        let zeros = |count| vec![Int::ZERO; count];
        let (now, locals) = (zeros(ground.width), zeros(ground.locals));
        let automata = Budget::new(&Limits::default().with_threads(1).with_work(AUTOMATA_STEPS));
        Self { fuel: FUEL, automata, point: Slots { next: now.clone(), now, locals } }
    }

    /// Whether there was fuel for so many small steps.
    pub fn pay(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    /// Whether `conclusion` holds wherever `premise` does. Neither has a fault there.
    pub fn follows(&mut self, premise: &Term, conclusion: &Term) -> bool {
        if !self.pay((premise.size() + conclusion.size()) / 2) || self.fails(premise, conclusion) {
            return false;
        }
        let (known, wanted) = (premise.parts(), conclusion.parts());
        if !self.pay(known.len() * wanted.len() / 64) {
            return false;
        }
        let open = wanted.into_iter().filter(|part| !known.contains(part)).filter(|part| {
            // Cases that do not bear on the part would each have to be gone through.
            let bears = |fact: &&Term| {
                matches!(fact, Term::NonNegative(_) | Term::Zero(_))
                    || !fact.reads(|var| !part.reads(|own| own == var))
            };
            let near: Vec<Term> = known.iter().filter(bears).cloned().collect();
            near.len() == known.len()
                || premise.can_fail()
                || !self.by_elimination(&Term::all(near), part).0
        });
        let open = Term::all(open);
        let (proved, ran_out) = self.by_elimination(premise, &open);
        let is_linear = !premise.contains(&reads_digits) && !open.contains(&reads_digits);
        proved || (ran_out || !is_linear) && self.by_automata(premise, &open)
    }

    /// Whether it was proved, and whether the fuel ran out.
    fn by_elimination(&mut self, premise: &Term, conclusion: &Term) -> (bool, bool) {
        let allowed = self.fuel.min(FUEL / PARTS);
        let mut left = allowed;
        let proved = implies_within(premise, conclusion, &mut left);
        self.fuel -= allowed - left;
        (proved, left == 0)
    }

    /// Whether each move of `rule` from a position where `known` holds is a move of `rules` too.
    pub fn covers(&mut self, known: &Term, rules: &[GroundMove], rule: &GroundMove) -> bool {
        let changes = |coordinate: &usize| rule.changes.contains(coordinate);
        let related = rules.iter().filter(|other| {
            other.spend == rule.spend && (rule.spend.is_some() || other.changes.iter().any(changes))
        });
        let legal = rule.legal();
        if related.clone().any(|other| other.changes == rule.changes && other.legal() == legal) {
            return true;
        }
        let same_move = |other: &GroundMove| {
            let kept = rule.changes.iter().filter(|c| !other.changes.contains(c));
            let kept = kept.map(|&c| Term::from(Var::Next(c)).equals(Var::Now(c).into()));
            Term::all(kept.chain([changing_only(&rule.changes, &other.legal())]))
        };
        self.follows(&Term::all([known.clone(), legal]), &Term::any(related.map(same_move)))
    }

    fn fails(&mut self, premise: &Term, conclusion: &Term) -> bool {
        let mut state = 1u64;
        let mut below = |end: u64| {
            // Knuth's multiplier; the points only have to be spread out, and always the same.
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) % end
        };
        (0..TRIALS).any(|trial| {
            let Slots { now, next, locals } = &mut self.point;
            // In turn: small sizes that coincide, a few among empty heaps, and sizes far apart.
            let (count, kind) = (now.len() as u64, trial % 3);
            let span = if kind < 2 { 2 + trial / 6 } else { 8 * count * count };
            for number in now.iter_mut().chain(locals) {
                *number = if kind == 1 && below(count) > 3 { 0 } else { below(span) }.into();
            }
            // A `require` may want them in order.
            match trial % 12 {
                2 => now.sort_unstable(),
                5 => now.sort_unstable_by(|a, b| b.cmp(a)),
                _ => {}
            }
            for (own, number) in next.iter_mut().enumerate() {
                *number = match below(4) {
                    0 => now[below(count).to_usize()].clone(),
                    1 => (&now[own] - below(3)).max(Int::ZERO),
                    2 => below(2).into(),
                    _ => below(span).into(),
                };
            }
            let fails = self.value(premise) == Some(true) && self.value(conclusion) == Some(false);
            fails || self.fuel == 0
        })
    }

    /// At the point on trial. Loops are paid for, since one may take millions of turns.
    fn value(&mut self, condition: &Term) -> Option<bool> {
        let found = condition.holds_counting(&mut self.point);
        let turns = found.map_or_else(Fault::cost, |(_, cost)| cost).steps(100) / 100 - 1;
        self.pay(saturated_size(turns) / TURNS_PER_FUEL);
        found.ok().map(|(holds, _)| holds)
    }

    fn by_automata(&self, premise: &Term, conclusion: &Term) -> bool {
        let exception = Term::all([premise.clone(), !conclusion.clone()]);
        if exception.reads(|var| matches!(var, Var::Local(_))) {
            return false;
        }
        let share = self.automata.step(AUTOMATA_STEPS / PARTS as u64, u64::MAX);
        faultless_formula(&exception).is_some_and(|formula| {
            Compiler::new(&share).compile(&formula).is_ok_and(|points| points.is_empty())
        })
    }
}

/// The term where all other coordinates stay as they are.
pub(super) fn changing_only(changes: &[usize], term: &Term) -> Term {
    term.substitute(&|var| match var {
        Var::Next(coordinate) if !changes.contains(&coordinate) => Var::Now(coordinate).into(),
        _ => var.into(),
    })
}

/// Elimination knows these operations only roughly, and automata exactly.
fn reads_digits(term: &Term) -> bool {
    matches!(
        term,
        Term::Binary(Binary::Div | Binary::Mod, ..)
            | Term::Reduce(Reduce::Xor | Reduce::BitAnd | Reduce::BitOr | Reduce::Gcd, _)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use bouton_rules::testing::game;

    #[test]
    fn a_range_too_long_to_go_through_uses_up_the_fuel() {
        let rules = game("heaps a; move any(a - a' == 1 ^ k for k in range(10**30))");
        let ground = rules.ground(1).unwrap();
        let mut prover = Prover::new(&ground);
        assert!(!prover.follows(&ground.moves[0].condition, &Term::TRUE));
        assert_eq!(prover.fuel, 0);
    }
}
