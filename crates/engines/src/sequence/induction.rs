//! Proving a cycle for all heaps with automata, where no periodicity theorem applies.
//!
//! A cycle gives every heap a claimed value, and that function is an automaton. If moves only
//! leave smaller heaps, the claim is right exactly when each heap's options have every value below
//! its own, and not its own. Both halves are decidable.
//!
//! A heap is written as whole periods and a remainder, on two tracks. That spares the automata
//! any division, which would multiply their states by the period for each part of a split.

use super::Sequence;
use super::period::Cycle;
use super::values::Values;
use crate::shape::code::{Amounts, Code};
use crate::shape::heap_rules::HeapRules;
use bouton_kernel::automata::{Automaton, Compiler, Track};
use bouton_kernel::logic::faultless_formula;
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::{Reduce, Term, Var};
use bouton_rules::{Error, Result};

/// A number of stones with a value, as three variables from this index on.
#[derive(Clone, Copy)]
struct Slot(usize);

const WHOLE: Slot = Slot(0);
const FIRST: Slot = Slot(3);
const SECOND: Slot = Slot(6);

/// Where [`faultless_formula`] puts a variable.
fn track(variable: usize) -> Track {
    2 * variable.to_u32()
}

impl Slot {
    fn periods(self) -> Term {
        Var::Now(self.0).into()
    }

    fn remainder(self) -> Term {
        Var::Now(self.0 + 1).into()
    }

    fn value(self) -> Term {
        Var::Now(self.0 + 2).into()
    }

    fn stones(self, period: u64) -> Term {
        self.periods().times(period) + self.remainder()
    }

    /// A set that is written on [`WHOLE`], moved here.
    fn holding(self, set: &Automaton) -> Automaton {
        set.renamed(|old| old + track(self.0))
    }
}

/// The values that numbers of stones reach in some way, with the means to trace each back.
#[derive(Clone, Debug)]
struct Reach {
    /// On [`WHOLE`].
    set: Automaton,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    OneHeap,
    /// A relation between [`WHOLE`] and the slots after it, which hold these.
    Joined(Automaton, Vec<Reach>),
}

/// A proof, kept because it finds the moves of heaps of any size.
#[derive(Debug)]
pub(super) struct Induction {
    period: u64,
    options: Vec<Reach>,
}

struct Builder<'a> {
    compiler: Compiler<'a>,
    budget: &'a Budget,
    period: u64,
}

impl Builder<'_> {
    fn compile(&mut self, conditions: impl IntoIterator<Item = Term>) -> Result<Automaton> {
        let formula = faultless_formula(&Term::all(conditions));
        self.compiler
            .compile(&formula.ok_or_else(|| Error::not_applicable("the rules are not automatic"))?)
    }

    /// A condition of the rules, with [`WHOLE`] as the heap and the other slots as its parts.
    fn on_slots(&self, condition: &Term) -> Term {
        condition.substitute(&|var| match var {
            Var::Now(_) => WHOLE.stones(self.period),
            Var::Next(part) => [FIRST, SECOND][part].stones(self.period),
            Var::Local(_) => var.into(),
        })
    }

    /// The legal heaps with the values that the cycle gives them.
    fn claim(&mut self, rules: &HeapRules, values: &Values, cycle: Cycle) -> Result<Reach> {
        let mut claim = Automaton::constant(false);
        for (heap, value) in (0..cycle.start + cycle.length).zip(values.iter()) {
            let later = WHOLE.periods() - Term::number(heap / cycle.length);
            let line = self.compile([
                WHOLE.remainder().equals(Term::number(heap % cycle.length)),
                WHOLE.value().equals(later.clone().times(cycle.step) + Term::number(value)),
                if heap < cycle.start { !later } else { later.at_least(Term::FALSE) },
            ])?;
            claim = claim.or(&line, self.budget)?;
        }
        let legal = self.compile([self.on_slots(&rules.legal)])?;
        Ok(Reach { set: claim.and(&legal, self.budget)?, origin: Origin::OneHeap })
    }

    /// The stones that meet `condition` together with the `parts`, and the xor of their values.
    fn join(&mut self, parts: Vec<Reach>, condition: Term) -> Result<Reach> {
        let (slots, period) = (&[FIRST, SECOND][..parts.len()], Term::number(self.period));
        let short =
            [WHOLE].iter().chain(slots).map(|slot| slot.remainder().less_than(period.clone()));
        let xor = Term::reduce(Reduce::Xor, slots.iter().map(|slot| slot.value()));
        let mut relation = self.compile(short.chain([condition, xor.equals(WHOLE.value())]))?;
        for (slot, part) in slots.iter().zip(&parts) {
            relation = relation.and(&slot.holding(&part.set), self.budget)?;
        }
        let set = relation.exists(|hidden| hidden >= track(FIRST.0), self.budget)?;
        Ok(Reach { set, origin: Origin::Joined(relation, parts) })
    }

    /// The moves of a code. Only the total that they leave matters, so parts join two at a time.
    fn coded_options(&mut self, code: &Code, any_heap: &Reach) -> Result<Vec<Reach>> {
        let [whole, first, second] = [WHOLE, FIRST, SECOND].map(|slot| slot.stones(self.period));
        let taken = whole.clone() - first.clone();
        let takes = |amounts: &Amounts| {
            Term::any(amounts.ranges().iter().map(|&(low, high)| {
                let bound =
                    (high != Amounts::ENDLESS).then(|| Term::number(high).at_least(taken.clone()));
                Term::all(bound.into_iter().chain([taken.clone().at_least(Term::number(low))]))
            }))
        };
        let cleared = Term::all([takes(&code.clear), !first.clone()]);
        let mut options = vec![self.join(vec![any_heap.clone()], cleared)?];

        let non_empty = self.compile([whole.at_least(Term::TRUE)])?;
        let one =
            Reach { set: any_heap.set.and(&non_empty, self.budget)?, origin: Origin::OneHeap };
        let unequal = code.unequal.then(|| first.less_than(second.clone()));
        let split = Term::all(unequal.into_iter().chain([taken.clone().equals(second)]));
        let digits = [&code.shrink, &code.two, &code.three];
        let most_parts = digits.iter().rposition(|set| !set.is_empty()).map_or(0, |last| last + 1);
        let mut left = one.clone();
        for (index, amounts) in digits[..most_parts].iter().enumerate() {
            if index > 0 {
                left = self.join(vec![one.clone(), left], split.clone())?;
            }
            options.push(self.join(vec![left.clone()], takes(amounts))?);
        }
        Ok(options)
    }

    /// The moves of any rules, unless one of them leaves a part that is not smaller.
    fn general_options(
        &mut self,
        rules: &HeapRules,
        any_heap: &Reach,
    ) -> Result<Option<Vec<Reach>>> {
        let heap = Term::from(Var::Now(0));
        let goes_on = Term::all([rules.legal.clone(), !Term::any(rules.endings.clone())]);
        let mut options = Vec::new();
        for rule in &rules.moves {
            let parts = || (0..rule.parts).map(|part| Term::from(Var::Next(part)));
            let stays = Term::all([
                Term::number(rule.parts == 1),
                heap.clone().equals(Var::Next(0).into()),
            ]);
            let allowed = Term::all([goes_on.clone(), rule.condition.clone(), !stays]);
            let rises = Term::any(parts().map(|part| part.at_least(heap.clone())));
            if !self.compile([self.on_slots(&allowed), self.on_slots(&rises)])?.is_empty() {
                return Ok(None);
            }
            options.push(self.join(vec![any_heap.clone(); rule.parts], self.on_slots(&allowed))?);
        }
        Ok(Some(options))
    }

    /// Whether each heap's claimed value is the least that it does not reach.
    fn is_mex(&mut self, claim: &Automaton, reached: &Automaton) -> Result<bool> {
        let (value, own) = (track(WHOLE.0 + 2), track(FIRST.0 + 2));
        let claim_apart = claim.renamed(|old| if old == value { own } else { old });
        let lower = self.compile([WHOLE.value().less_than(FIRST.value())])?;
        Ok(claim.and(reached, self.budget)?.is_empty()
            && claim_apart.and(&lower, self.budget)?.without(reached, self.budget)?.is_empty())
    }

    /// A misère heap with no move has value 1, as if it reached 0.
    fn stuck(&mut self, rules: &HeapRules, reached: &Automaton) -> Result<Automaton> {
        let goes_on = self.on_slots(&!Term::any(rules.endings.clone()));
        let may_move = reached.exists(|hidden| hidden == track(WHOLE.0 + 2), self.budget)?;
        self.compile([goes_on, !WHOLE.value()])?.without(&may_move, self.budget)
    }
}

impl Induction {
    /// Whether automata can follow rules that are not a code.
    pub fn suits(rules: &HeapRules) -> bool {
        let conditions = rules.moves.iter().map(|rule| &rule.condition);
        let plain = |term: &Term| {
            let apart = |var| match var {
                Var::Next(part) => Var::Now(1 + part).into(),
                _ => Term::Var(var),
            };
            !term.reads(|var| matches!(var, Var::Local(_)))
                && faultless_formula(&term.substitute(&apart)).is_some()
        };
        rules.moves.iter().all(|rule| rule.parts <= 2)
            && conditions.chain(&rules.endings).chain([&rules.legal]).all(plain)
    }

    /// `None` if the cycle fails at some heap, or moves do not all leave smaller heaps.
    pub fn attempt(sequence: &Sequence, cycle: Cycle, budget: &Budget) -> Result<Option<Self>> {
        let mut builder = Builder { compiler: Compiler::new(budget), budget, period: cycle.length };
        let claim = builder.claim(&sequence.rules, &sequence.values, cycle)?;
        let options = match sequence.code() {
            Some(code) => Some(builder.coded_options(code, &claim)?),
            None => builder.general_options(&sequence.rules, &claim)?,
        };
        let Some(options) = options else { return Ok(None) };
        let mut reached = Automaton::constant(false);
        for option in &options {
            reached = reached.or(&option.set, budget)?;
        }
        if sequence.misere {
            reached = reached.or(&builder.stuck(&sequence.rules, &reached)?, budget)?;
        }
        Ok(builder.is_mex(&claim.set, &reached)?.then_some(Self { period: cycle.length, options }))
    }

    /// The heaps left by some move from `heap` to `value`.
    pub fn move_to(&self, heap: &Int, value: &Int, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let whole = [heap / self.period, heap % Int::from(self.period), value.clone()];
        for option in &self.options {
            if let Some(parts) = self.trace(option, &whole, budget)? {
                return Ok(Some(parts));
            }
        }
        Ok(None)
    }

    fn trace(&self, reach: &Reach, whole: &[Int], budget: &Budget) -> Result<Option<Vec<Int>>> {
        let Origin::Joined(relation, parts) = &reach.origin else {
            return Ok(Some(vec![&whole[0] * self.period + &whole[1]]));
        };
        let length = whole.iter().map(bit_length).max().unwrap_or(0);
        let free: Vec<Track> = (FIRST.0..).take(3 * parts.len()).map(track).collect();
        let ways =
            relation.completions((length, |track| &whole[track as usize / 2]), &free, 1, budget)?;
        let Some(way) = ways.first() else { return Ok(None) };
        let traced =
            parts.iter().zip(way.chunks(3)).map(|(part, slot)| self.trace(part, slot, budget));
        Ok(traced.collect::<Result<Option<Vec<_>>>>()?.map(|heaps| heaps.concat()))
    }
}
