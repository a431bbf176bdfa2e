//! A proved description of a game's lost positions, learnt from its rules alone.

use super::decide::Decider;
use super::region::{Region, Truth};
use super::rule_automata::{RuleAutomata, as_formula, digits};
use super::{codings, export, gaps, views};
use bouton_engines::members::{completions, digit_states};
use bouton_kernel::automata::{Automaton, Bitwise, Formula, Track, Value};
use bouton_kernel::induction::fixed::Classification;
use bouton_kernel::logic::{before, needed_digits, now};
use bouton_kernel::{Proposition, Proved, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::random::Portable;
use bouton_rules::term::Term;
use bouton_rules::{Game, Move, Numeration, Position, Result};

/// The largest shift, either way, that is tried for all heaps alike.
const MAX_SHIFT: i32 = 8;
/// Each is first tried on so many positions.
const SHADOW_TRIALS: usize = 60;

/// The lost positions among those asked about, the *scope*, and all that play reaches from them.
#[derive(Debug)]
pub struct Solution {
    region: Region,
    proved: Proved<Classification>,
    /// The automata of its sets.
    known: Automaton,
    lost: Automaton,
}

impl Solution {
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
        let scope = Scope { coding: codings::suiting(claim, &scope), numeration, ..scope };
        let scope = Scope { order: views::order_for(&scope, budget)?, ..scope };
        let (text, reach) = Default::default();
        let statement = Proposition { scope, text, claim: claim.clone(), reach };
        let region = Region::of(&statement.scope, budget)?;
        let decision = Decider::new(&statement)?.by_automata(region, budget)?;
        Ok(decision.map(|(solution, _)| solution).map_err(|wrong| wrong.position().clone()))
    }

    pub(super) fn new(region: Region, truth: &Truth, budget: &Budget) -> Result<Self> {
        let proved = truth.check(budget)?.map_err(|breach| breach.reason())?;
        // The check may have read in another order than the rules do.
        let arena = &region.rules.arena;
        let (known, lost) =
            (arena.automaton(&proved.known, budget)?, arena.automaton(&proved.lost, budget)?);
        Ok(Self { region, proved, known, lost })
    }

    /// Whether the position with these coordinates is in the scope, and so legal.
    pub fn speaks_of(&self, point: &[Int]) -> bool {
        self.region.rules.contains(&self.region.asked, point)
    }

    /// Whether the position with these coordinates is lost, if play can reach it from the scope.
    pub fn is_lost(&self, point: &[Int]) -> Option<bool> {
        let rules = self.rules();
        let fits = point.len() == rules.arena.coordinates;
        (fits && rules.contains(&self.known, point)).then(|| rules.contains(&self.lost, point))
    }

    /// For a game with a Nim heap: the size of it that makes a position lost, which is the Grundy
    /// value of the rest. These are the coordinates of that rest.
    pub fn value(&self, rest: &[Int], budget: &Budget) -> Result<Option<Int>> {
        let (scope, rules) = (self.region.scope(), self.rules());
        let Some(extra) = scope.game.nim_heap() else { return Ok(None) };
        let (nim_heap, mut point) = (scope.heaps + extra, rest.to_vec());
        point.insert(nim_heap, Int::ZERO);
        if !self.speaks_of(&point) {
            return Ok(None);
        }
        let mut codes = rules.arena.encode(&point);
        let digits = digits(&codes);
        budget.spend(100 + 30 * digits as u64)?;
        // Most values are small, and trying one is much quicker than searching for it.
        let is_lost = |&code: &u8| {
            codes[nim_heap] = code.into();
            self.lost.accepts(digits.max(2), |track| &codes[track as usize / 2])
        };
        if (0..4).find(is_lost).is_none() {
            let fixed = (digits, |track| &codes[track as usize / 2]);
            let found = completions(&self.lost, fixed, &[now(nim_heap)], 1, budget)?.pop();
            let Some(code) = found.and_then(|mut codes| codes.pop()) else { return Ok(None) };
            codes[nim_heap] = code;
        }
        Ok(Some(rules.arena.decode(&codes).swap_remove(nim_heap)))
    }

    /// Up to `most` winning moves from a position that [`is_lost`](Self::is_lost) knows.
    pub fn winning_moves(&self, point: &[Int], most: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.region.rules.moves_into(point, &self.lost, most, budget)
    }

    /// The smallest position of the scope about which a claim is wrong. Nothing means proved.
    pub fn counterexample(&self, claim: &Term, budget: &Budget) -> Result<Option<Position>> {
        let (Region { rules, asked, .. }, scope) = (&self.region, self.region.scope());
        let claim = self.region.prediction(claim, budget)?;
        let claimed = self.proved.automaton(claim.holds(), budget)?;
        let wrong = claimed.xor(&self.lost, budget)?.and(asked, budget)?;
        match rules.smallest(&wrong, budget)? {
            Some(point) => Ok(Some(scope.game.at(point))),
            None => {
                self.proved.agreeing(&claim).check(budget)?.map(|_| None).map_err(|it| it.reason())
            }
        }
    }

    /// Shifts for which the lost positions of the scope are those with `xor(heap + shift) == 0`,
    /// wherever no shifted heap is negative.
    pub fn shadow(&self, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let (Region { rules, asked, .. }, scope) = (&self.region, self.region.scope());
        if self.is_divided() || !self.numeration().is_binary() {
            return Ok(None);
        }
        let lost = self.lost_in_scope(budget)?;
        let uniform = (0..=MAX_SHIFT).flat_map(|shift| [shift, -shift]).skip(1);
        let Some(corner) = rules.smallest(&lost, budget)? else { return Ok(None) };
        let to_corner = corner[..scope.heaps].iter().map(|heap| -heap).collect();
        let all = uniform.map(|shift| vec![Int::from(shift); scope.heaps]).chain([to_corner]);
        for shifts in all.filter(|shifts| self.seems_shifted(shifts, &corner)) {
            let shadow =
                || (0..).zip(&shifts).map(|(heap, shift)| before(heap).plus(shift.clone()));
            let defined = Formula::all(shadow().map(Formula::non_negative));
            let within = rules.compile(&defined, budget)?.and(asked, budget)?;
            let balanced =
                rules.compile(&Formula::zero(Value::bits(Bitwise::Xor, shadow())), budget)?;
            let expected = balanced.and(&within, budget)?;
            if !expected.is_empty() && expected == lost.and(&within, budget)? {
                return Ok(Some(shifts));
            }
        }
        Ok(None)
    }

    /// Whether some positions near `corner` whose shadow is lost are lost too. For many heaps, the
    /// automaton of a wrong shadow takes far longer.
    fn seems_shifted(&self, shifts: &[Int], corner: &[Int]) -> bool {
        let mut random = fastrand::Rng::with_seed(1);
        (0..SHADOW_TRIALS).all(|_| {
            let (mut point, balancing) = (corner.to_vec(), random.index(shifts.len()));
            let mut xor = Int::ZERO;
            for heap in (0..shifts.len()).filter(|&heap| heap != balancing) {
                point[heap] += if random.u8(..4) == 0 { 0 } else { random.u8(..32) };
                xor ^= (&point[heap] + &shifts[heap]).max(Int::ZERO);
            }
            point[balancing] = xor - &shifts[balancing];
            let mut heaps = point.iter().zip(shifts);
            heaps.any(|(heap, shift)| is_negative(heap) || is_negative(&(heap + shift)))
                || !self.speaks_of(&point)
                || self.is_lost(&point) == Some(true)
        })
    }

    /// The lost positions of the scope, with the names of the numbers that are read: the heaps or
    /// their codes, and whatever else `given` mentions. The `i`th of them is on track `i`.
    pub fn automaton(&self, budget: &Budget) -> Result<(Automaton, Vec<String>)> {
        let scope = self.region.scope();
        let shown = |&index: &usize| index < scope.heaps || scope.free[index - scope.heaps];
        let rank = |track: Track| (0..track as usize / 2).filter(shown).count().to_u32();
        let lost = self.lost_in_scope(budget)?;
        let lost = lost.exists(|track| !shown(&(track as usize / 2)), budget)?.renamed(rank);
        let names = self.proved.arena.coding.names(scope.names()).into_iter().enumerate();
        Ok((lost, names.filter(|it| shown(&it.0)).map(|it| it.1).collect()))
    }

    /// [`automaton`](Self::automaton), but reading the least heap and the gaps between neighbours in
    /// size. Nothing unless the heaps may be shuffled.
    pub fn automaton_of_gaps(&self, budget: &Budget) -> Result<Option<(Automaton, Vec<String>)>> {
        let (arena, heaps) = (&self.rules().arena, self.region.scope().heaps);
        if heaps < 2 || self.is_divided() {
            return Ok(None);
        }
        let (lost, mut names) = self.automaton(budget)?;
        let lost = lost.renamed(|track| now(track as usize));
        for (heap, name) in names.iter_mut().enumerate().take(heaps).skip(1) {
            if lost.substituted(gaps::swapping(heap - 1, heap), budget)? != lost {
                return Ok(None);
            }
            *name = format!("sorted(heaps)[{heap}] - sorted(heaps)[{}]", heap - 1);
        }
        names[0] = "min(heaps)".into();
        let gaps = gaps::to_gaps(as_formula(lost), &Vec::from_iter(0..heaps), arena.numeration);
        Ok(Some((arena.automaton(&gaps, budget)?.renamed(|track| track / 2), names)))
    }

    /// The rules and the automaton for MONA to check, with a claim that should agree with it.
    pub fn to_mona(&self, claim: Option<&str>, budget: &Budget) -> Result<String> {
        let Scope { game, heaps, .. } = self.region.scope();
        let Some(text) = claim else {
            return export::fixed(&self.proved, &self.proved, "the automaton accepts");
        };
        let claim = self.region.prediction(&game.claim(text, *heaps)?.term, budget)?;
        export::fixed(&self.proved.agreeing(&claim), &self.proved, text)
    }

    /// The same as a file for Lean, whose statement has the claim or else the automaton.
    pub fn to_lean(&self, claim: Option<&str>, budget: &Budget) -> Result<String> {
        super::lean::fixed(&self.proved, claim, budget)
    }

    /// Whether its automata read some heap as a quotient and a remainder.
    pub fn is_divided(&self) -> bool {
        !self.region.rules.arena.coding.is_plain()
    }

    /// The digits that its automata read.
    pub fn numeration(&self) -> Numeration {
        self.region.rules.arena.numeration
    }

    pub(super) fn proved(&self) -> &Proved<Classification> {
        &self.proved
    }

    pub(super) fn rules(&self) -> &RuleAutomata {
        &self.region.rules
    }

    pub(super) fn lost_in_scope(&self, budget: &Budget) -> Result<Automaton> {
        self.lost.and(&self.region.asked, budget)
    }

    /// Whether it covers more than the scope.
    pub(super) fn is_extended(&self) -> bool {
        self.known != self.region.asked
    }

    pub(super) fn states(&self) -> usize {
        digit_states(&self.lost, self.numeration()).len()
    }

    pub(super) fn bytes(&self) -> u64 {
        let Region { rules, all, asked, .. } = &self.region;
        let moves = rules.moves.iter().map(|rule| &rule.pairs);
        moves.chain([&self.lost, &rules.legal, all, asked]).map(Automaton::bytes).sum()
    }
}
