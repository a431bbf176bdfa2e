//! A proved description of a game's lost positions, learnt from its rules alone.

use super::Statement;
use super::decide::Decider;
use super::learning::Learning;
use super::outcomes::Outcomes;
use super::scope::{CompiledScope, Scope};
use super::strategy::Truth;
use bouton_engines::sequence::Sequence;
use bouton_kernel::automata::{Automaton, Bitwise, Formula, Track, Value};
use bouton_kernel::logic::{Coding, before, needed_digits, now};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, bit_length};
use bouton_rules::term::Term;
use bouton_rules::{Game, Move, Numeration, Position, Result};

/// The largest shift, either way, that is tried for all heaps alike.
const MAX_SHIFT: i32 = 8;
/// Enough heaps to see the period of the largest divisor that a coding takes, many times over.
const PERIOD_HEAPS: u64 = 4080;
const PERIOD_STEPS: u64 = 20_000_000;

/// The lost positions among those asked about, the *scope*, and all that play reaches from them.
#[derive(Debug)]
pub struct Solution {
    compiled: CompiledScope,
    truth: Truth,
}

impl Solution {
    /// Learns and proves, or fails with a limit error that says why. States and tokens have their
    /// starting values unless `given` mentions them. Guessing takes about `effort` steps at most.
    pub fn learn(
        game: &Game,
        heaps: usize,
        given: Option<&str>,
        effort: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let scope = Scope::narrowed(game, heaps, given)?;
        Self::of(&scope, effort, budget)
    }

    /// A brief try at the same, for a pattern in the quotients and remainders of the heaps.
    pub fn learn_divided(
        game: &Game,
        heaps: usize,
        given: Option<&str>,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let scope = Scope::narrowed(game, heaps, given)?;
        Self::divided(&scope, effort, budget)
    }

    pub(super) fn divided(scope: &Scope, effort: u64, budget: &Budget) -> Result<Option<Self>> {
        let cycle = Sequence::of(&scope.game)?.and_then(|mut sequence| {
            sequence.likely_cycle(PERIOD_HEAPS, &budget.share(PERIOD_STEPS))
        });
        let period = cycle.map_or(1, |cycle| cycle.length);
        if scope.fixed_digits(budget)?.is_some_and(|digits| !digits.is_binary()) {
            return Ok(None);
        }
        for coding in Coding::suggested(&scope.game, scope.heaps, period)? {
            let (scope, share) = (Scope { coding, ..scope.clone() }, budget.share(2 * effort));
            if let Some(solution) = within_limits(Self::of(&scope, effort, &share))? {
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }

    /// The same in the other digits that a table suggests, with this effort for each.
    pub fn learn_in_other_digits(
        game: &Game,
        heaps: usize,
        given: Option<&str>,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        Self::in_other_digits(&Scope::narrowed(game, heaps, given)?, effort, budget)
    }

    pub(super) fn in_other_digits(
        scope: &Scope,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut refusal = None;
        for numeration in scope.likely_digits(budget)? {
            match Self::of(&scope.in_digits(numeration), effort, budget) {
                Err(error) if error.is_limit() => refusal = refusal.or(Some(error)),
                end => return end.map(Some),
            }
        }
        refusal.map_or(Ok(None), Err)
    }

    /// Proves a claim without learning it first, or finds a position where it is wrong.
    pub fn confirm(
        game: &Game,
        heaps: usize,
        given: Option<&str>,
        claim: &Term,
        budget: &Budget,
    ) -> Result<Result<Self, Position>> {
        let scope = Scope::narrowed(game, heaps, given)?;
        let numeration = scope.numeration.or_else(|| needed_digits(claim));
        let scope = Scope { coding: Coding::suiting(claim, heaps), numeration, ..scope };
        let (text, reach) = Default::default();
        let statement = Statement { scope, text, claim: claim.clone(), reach };
        let decision =
            Decider::new(&statement)?.by_automata(statement.scope.compile(budget)?, budget)?;
        Ok(decision.map_err(|wrong| wrong.position))
    }

    pub(super) fn of(scope: &Scope, effort: u64, budget: &Budget) -> Result<Self> {
        let compiled = scope.compile(budget)?;
        let CompiledScope { rules, region, .. } = &compiled;
        let mut learning = Learning { rules, region, assumed: None, enough: &mut |_| Ok(false) };
        let lost = learning.run(&mut Outcomes::new(&scope.game, scope.heaps), effort, budget)?;
        Ok(Self::proved(compiled, lost.expect("nothing short of a proof is enough").into()))
    }

    pub(super) fn proved(compiled: CompiledScope, truth: Truth) -> Self {
        Self { compiled, truth }
    }

    /// Whether the position with these coordinates is in the scope, and so legal.
    pub fn speaks_of(&self, point: &[Int]) -> bool {
        self.compiled.rules.contains(&self.compiled.region.scope, point)
    }

    /// Whether the position with these coordinates is lost, if play can reach it from the scope.
    pub fn is_lost(&self, point: &[Int]) -> Option<bool> {
        let CompiledScope { rules, region, .. } = &self.compiled;
        let fits = point.len() == rules.logic.coordinates;
        let known = self.truth.known.as_ref().unwrap_or(&region.all);
        (fits && rules.contains(known, point)).then(|| rules.contains(&self.truth.lost, point))
    }

    /// For a game with a Nim heap: the size of it that makes the position with these coordinates
    /// lost, which is the Grundy value of the rest.
    pub fn value(&self, point: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let CompiledScope { scope, rules, .. } = &self.compiled;
        let nim_heap = scope.game.nim_heap().filter(|_| self.speaks_of(point));
        let Some(nim_heap) = nim_heap.map(|extra| scope.heaps + extra) else { return Ok(None) };
        let mut codes = rules.logic.encode(point);
        let digits = codes.iter().map(bit_length).max().unwrap_or(0);
        budget.spend(100 + 30 * digits as u64)?;
        // Most values are small, and trying one is much quicker than searching for it.
        let is_lost = |&code: &u8| {
            codes[nim_heap] = code.into();
            self.truth.lost.accepts(digits.max(2), |track| &codes[track as usize / 2])
        };
        if (0..4).find(is_lost).is_none() {
            let fixed = (digits, |track| &codes[track as usize / 2]);
            let found = self.truth.lost.completions(fixed, &[now(nim_heap)], 1, budget)?.pop();
            let Some(code) = found.and_then(|mut codes| codes.pop()) else { return Ok(None) };
            codes[nim_heap] = code;
        }
        Ok(Some(rules.logic.decode(&codes).swap_remove(nim_heap)))
    }

    /// Up to `most` winning moves from a position that [`is_lost`](Self::is_lost) knows.
    pub fn winning_moves(&self, point: &[Int], most: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.compiled.rules.moves_into(point, &self.truth.lost, most, budget)
    }

    /// The smallest position of the scope about which a claim is wrong. Nothing means proved.
    pub fn counterexample(&self, claim: &Term, budget: &Budget) -> Result<Option<Position>> {
        let CompiledScope { scope, rules, region, .. } = &self.compiled;
        let (_, claimed) = self.compiled.claim(claim, budget)?;
        let wrong = claimed.xor(&self.truth.lost, budget)?.and(&region.scope, budget)?;
        Ok(rules.smallest(&wrong, budget)?.map(|point| scope.game.at(point)))
    }

    /// Shifts for which the lost positions of the scope are those with `xor(heap + shift) == 0`,
    /// wherever no shifted heap is negative.
    pub fn shadow(&self, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let CompiledScope { scope, rules, region, .. } = &self.compiled;
        if self.is_divided() || !self.numeration().is_binary() {
            return Ok(None);
        }
        let lost = self.truth.lost.and(&region.scope, budget)?;
        let uniform = (0..=MAX_SHIFT).flat_map(|shift| [shift, -shift]).skip(1);
        let corner = rules.smallest(&lost, budget)?;
        let corner = corner.map(|point| point[..scope.heaps].iter().map(|heap| -heap).collect());
        for shifts in uniform.map(|shift| vec![Int::from(shift); scope.heaps]).chain(corner) {
            let shadow =
                || (0..).zip(&shifts).map(|(heap, shift)| before(heap).plus(shift.clone()));
            let defined = Formula::all(shadow().map(Formula::non_negative));
            let within = rules.logic.compile(&defined, budget)?.and(&region.scope, budget)?;
            let balanced =
                rules.logic.compile(&Formula::zero(Value::bits(Bitwise::Xor, shadow())), budget)?;
            let expected = balanced.and(&within, budget)?;
            if !expected.is_empty() && expected == lost.and(&within, budget)? {
                return Ok(Some(shifts));
            }
        }
        Ok(None)
    }

    /// The lost positions of the scope, with the names of the numbers that are read: the heaps or
    /// their codes, and whatever else `given` mentions. The `i`th of them is on track `i`.
    pub fn automaton(&self, budget: &Budget) -> Result<(Automaton, Vec<String>)> {
        let CompiledScope { scope, region, .. } = &self.compiled;
        let shown = |&index: &usize| index < scope.heaps || scope.free[index - scope.heaps];
        let rank = |track: Track| (0..track as usize / 2).filter(shown).count().to_u32();
        let lost = self.truth.lost.and(&region.scope, budget)?;
        let lost = lost.exists(|track| !shown(&(track as usize / 2)), budget)?.renamed(rank);
        let names =
            self.compiled.track_names().into_iter().enumerate().filter(|(index, _)| shown(index));
        Ok((lost, names.map(|(_, name)| name).collect()))
    }

    /// The rules and the automaton for MONA to check, with a claim that should agree with it.
    pub fn to_mona(&self, claim: Option<&str>, budget: &Budget) -> Result<String> {
        let Scope { game, heaps, .. } = &self.compiled.scope;
        let term = claim.map(|text| game.claim(text, *heaps)).transpose()?;
        self.compiled.to_mona(
            claim.zip(term.as_ref().map(|it| &it.term)),
            Some(&self.truth),
            budget,
        )
    }

    /// Whether its automata read some heap as a quotient and a remainder.
    pub fn is_divided(&self) -> bool {
        !self.compiled.rules.logic.coding.is_plain()
    }

    /// The digits that its automata read.
    pub fn numeration(&self) -> Numeration {
        self.compiled.rules.logic.numeration
    }

    pub(super) fn logic(&self) -> &super::logic::Logic {
        &self.compiled.rules.logic
    }

    pub(super) fn lost_in_scope(&self, budget: &Budget) -> Result<Automaton> {
        self.truth.lost.and(&self.compiled.region.scope, budget)
    }

    /// Whether it covers more than the scope.
    pub(super) fn is_extended(&self) -> bool {
        *self.truth.known.as_ref().unwrap_or(&self.compiled.region.all)
            != self.compiled.region.scope
    }

    pub(super) fn states(&self) -> usize {
        self.truth.lost.digit_states(self.numeration()).len()
    }

    pub(super) fn bytes(&self) -> u64 {
        let CompiledScope { rules, region, .. } = &self.compiled;
        let sets = [&self.truth.lost, &rules.legal, &region.all, &region.scope];
        sets.into_iter()
            .chain(rules.moves.iter().map(|rule| &rule.pairs))
            .map(Automaton::bytes)
            .sum()
    }
}
