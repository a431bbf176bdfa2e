//! Finding proved knowledge of the positions that an assertion asks about.

use std::sync::Arc;

use crate::proof::decide::Decider;
use crate::proof::outcomes::Outcomes;
use crate::proof::region::Region;
use crate::proof::{Seeker, Solution, rule_automata};
use bouton_engines::members::completions;
use bouton_engines::plan::Plan;
use bouton_engines::sequence::Sequence;
use bouton_engines::shape::examine;
use bouton_kernel::assertion::{Assertion, Knowledge, Periodic, Queried, Query};
use bouton_kernel::automata::{Formula, Value};
use bouton_kernel::induction::fixed::Classification;
use bouton_kernel::logic::{before, needed_digits, now};
use bouton_kernel::{Argument, Proposition, Proved, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::rules::syntax::Asked;
use bouton_rules::term::{Term, Var};
use bouton_rules::{ErrorKind, Game, Position, Result};

/// A claim that compares values only with numbers up to this needs no larger ones.
const MAX_BOUND: u8 = 16;

#[derive(Default)]
pub(super) struct Known {
    pub arguments: Vec<Argument<Knowledge>>,
    /// What those come from, unless it is a period.
    pub classifications: Vec<Arc<Classification>>,
    /// The size of the largest automaton that was learnt.
    pub states: usize,
    pub periodic: Option<Proved<Periodic>>,
    /// The values above this are not told apart.
    bound: Option<Int>,
}

impl Known {
    pub fn of_period(periodic: Proved<Periodic>) -> Self {
        Self { periodic: Some(periodic), ..Self::default() }
    }

    /// Adds what the period, if there is one, says of the positions that are asked about.
    pub fn spell_out(&mut self, reading: &Queried) -> Result<()> {
        for query in reading.queries() {
            if let (Some(periodic), None) =
                (&self.periodic, self.about(&reading.scope().game, query))
            {
                self.arguments.push(periodic.knowledge(query.heaps.len())?);
            }
        }
        Ok(())
    }

    fn add(&mut self, solution: &Solution) -> Result<()> {
        self.arguments.push(solution.proved().knowledge()?);
        self.classifications.push(solution.proved().subject().clone());
        self.states = self.states.max(solution.states());
        Ok(())
    }

    fn about(&self, game: &Game, query: &Query) -> Option<&Argument<Knowledge>> {
        self.arguments.iter().find(|it| it.answers(game, query))
    }
}

/// The period of one heap, if it is proved soon.
pub(super) fn periodic(game: &Game, budget: &Budget) -> Result<Option<Proved<Periodic>>> {
    let Some(mut sequence) = Sequence::of(game)?.filter(|_| !game.is_misere()) else {
        return Ok(None);
    };
    sequence.explore_within(None, budget)?;
    let Some(cycle) = sequence.period().map(|it| it.cycle) else { return Ok(None) };
    // Enough for every theorem, also where the period was known without any values.
    let count = sequence.computed().max(cycle.length.saturating_mul(4));
    budget.afford("the values of a period", 4.0 * count as f64, 10.0 * count as f64)?;
    let values = (0..count).map(|heap| u32::try_from(sequence.at(heap)).ok()).collect();
    let Some(values) = values else { return Ok(None) };
    Ok(Periodic::of(examine(game), values, cycle)?.check(budget)?.ok())
}

/// Proves the outcomes that the claim demands, if it asks only about its own. That needs no pattern
/// in the rest of the game.
pub(super) fn as_guess(
    Assertion { scope, .. }: &Assertion,
    reading: &Queried,
    budget: &Budget,
) -> Result<Option<Known>> {
    let own = (0..scope.heaps).map(|heap| Var::Now(heap).into()).collect();
    if reading.queries() != [Query { asked: Asked::Lost, heaps: own }] {
        return Ok(None);
    }
    let [if_lost, if_won] = [Term::FALSE, Term::TRUE].map(|answer| {
        let is_answer = |var| var == Var::Now(scope.width());
        reading.holds().substitute(&|var| if is_answer(var) { answer.clone() } else { var.into() })
    });
    let given = Term::all([scope.given.clone(), !if_lost.clone().equals(if_won)]);
    let numeration = needed_digits(reading.holds());
    let (scope, (text, reach)) = (Scope { given, numeration, ..scope.clone() }, Default::default());
    let guess = Proposition { scope, text, claim: if_lost, reach };
    let (mut known, mut decider) = (Known::default(), Decider::new(&guess)?);
    match Region::of(&guess.scope, budget).and_then(|region| decider.by_automata(region, budget)) {
        Ok(Ok((solution, _))) => known.add(&solution)?,
        // The guess also reads the claim with the answer that is wrong.
        Err(error) if error.kind() != ErrorKind::BadInput => return Err(error),
        _ => return Ok(None),
    }
    Ok(Some(known))
}

/// Learns from the positions of the claim if `is_narrow`, and else from all.
pub(super) fn learn(
    assertion: &Assertion,
    reading: &Queried,
    is_narrow: bool,
    budget: &Budget,
) -> Result<Option<Known>> {
    learn_up_to(bound(reading, assertion.scope.width()), reading, is_narrow, budget)
}

/// The values above `bound` are not told apart.
pub(super) fn learn_up_to(
    bound: Option<Int>,
    reading: &Queried,
    is_narrow: bool,
    budget: &Budget,
) -> Result<Option<Known>> {
    let (scope, mut known) = (reading.scope(), Known { bound, ..Known::default() });
    let mut queries = Vec::from_iter(reading.queries());
    // Values also tell which positions are lost.
    queries.sort_by_key(|query| query.asked == Asked::Lost);
    for query in queries {
        if known.about(&scope.game, query).is_some() {
            continue;
        }
        let digits = known.arguments.first().map(Argument::numeration);
        let numeration = digits.or(scope.numeration).or_else(|| needed_digits(reading.holds()));
        let wanted = Scope { numeration, ..to_learn(scope, query, is_narrow, &known.bound)? };
        let plan = Plan::for_answers(budget.work_limit(), wanted.heaps);
        known.add(&Seeker::new(wanted).follow(&plan, budget)?)?;
    }
    Ok(Some(known))
}

fn to_learn(scope: &Scope, query: &Query, is_narrow: bool, bound: &Option<Int>) -> Result<Scope> {
    let (game, heaps) = (&scope.game, query.heaps.len());
    let given = if is_narrow && heaps == scope.heaps { scope.given.clone() } else { Term::TRUE };
    // Other heaps would start with another state than the one that they are asked with.
    let starts = game.start_terms(scope.heaps)?;
    let varies = |(free, start): (&bool, &Term)| *free || start.constant().is_none();
    let mut free = Vec::from_iter(scope.free.iter().zip(&starts).map(varies));
    if query.asked == Asked::Lost {
        return Ok(Scope { given, free, ..Scope::new(game, heaps) });
    }
    let (sum, states) = (game.with_nim_heap()?, game.setup.rules.states.len());
    free.insert(states, true);
    let given = given.substitute(&|var| match var {
        Var::Now(at) if at >= heaps + states => Var::Now(at + 1).into(),
        _ => var.into(),
    });
    let is_small = |most: &Int| Term::Const(most.clone()).at_least(Var::Now(heaps + states).into());
    let given = Term::all([given].into_iter().chain(bound.iter().map(is_small)));
    Ok(Scope { given, free, ..Scope::new(&sum, heaps) })
}

/// A number above which the claim tells no values apart.
fn bound(reading: &Queried, width: usize) -> Option<Int> {
    fn is_answer(term: &Term, width: usize) -> bool {
        match term {
            Term::Var(Var::Now(at)) => *at >= width,
            Term::If(_, yes, no) => is_answer(yes, width) && matches!(**no, Term::Fail(_)),
            _ => false,
        }
    }
    fn within(term: &Term, width: usize) -> Option<Int> {
        if let Term::NonNegative(sum) | Term::Zero(sum) = term
            && let (constant, parts) = sum.clone().into_sum()
            && matches!(&parts[..], [(_, only)] if is_answer(only, width))
        {
            return Some(&constant * constant.signum());
        }
        let mut inner = term.children().into_iter().map(|child| within(child, width));
        inner
            .try_fold(Int::ZERO, |most, it| Some(most.max(it?)))
            .filter(|_| !is_answer(term, width))
    }
    let heaps = reading.queries().iter().flat_map(|query| &query.heaps);
    let mut each = heaps.chain([reading.holds()]).map(|term| within(term, width));
    each.try_fold(Int::ZERO, |most, it| Some(most.max(it?))).filter(|it| *it <= MAX_BOUND.into())
}

/// Answers from what is known, and else by working the position out.
pub(super) struct Answers {
    known: Known,
    small: Outcomes,
}

impl Answers {
    pub fn new(known: Known, Scope { game, heaps, .. }: &Scope) -> Result<Self> {
        Ok(Self { known, small: Outcomes::adding(game, *heaps)? })
    }

    /// The value of a legal position, and whether it is exact. If not, the true one is no smaller,
    /// and both are above every number that the claim compares them with.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<(Int, bool)> {
        let bound = self.known.bound.as_ref();
        Ok(match self.possible(Asked::Grundy, position, bound, budget)? {
            Some(value) => (value.clone(), bound.is_none_or(|bound| value <= *bound)),
            None => (self.small.value(position, budget)?, true),
        })
    }

    pub fn is_lost(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let bounds = [(Asked::Grundy, self.known.bound.as_ref()), (Asked::Lost, Some(&Int::ZERO))];
        for (asked, bound) in bounds {
            if let Some(answer) = self.possible(asked, position, bound, budget)? {
                return Ok(answer.is_zero());
            }
        }
        self.small.position_is_lost(position, budget)
    }

    /// The answer, if no other is possible but those above `bound`. Those count as one.
    fn possible(
        &self,
        asked: Asked,
        position: &Position,
        bound: Option<&Int>,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        if let Some(periodic) = &self.known.periodic {
            return Ok(Some(periodic.value(&position.heaps)));
        } else if self.known.arguments.is_empty() {
            return Ok(None);
        }
        let query =
            Query { asked, heaps: position.heaps.iter().cloned().map(Term::Const).collect() };
        let Some(known) = self.known.about(&position.game, &query) else { return Ok(None) };
        let (point, digits) = (position.coordinates(), known.numeration());
        let answer = before(point.len());
        let is_small = |most: &Int| answer.at_most(&Value::Constant(most + 1));
        let possible =
            Formula::all([!known.wrong().clone()].into_iter().chain(bound.map(is_small)));
        let set = known.automaton(&possible.among_numbers(digits), budget)?;
        let codes = Vec::from_iter(point.iter().map(|number| digits.encode(number)));
        let fixed = (rule_automata::digits(&codes), |track| &codes[track as usize / 2]);
        Ok(match &completions(&set, fixed, &[now(point.len())], 2, budget)?[..] {
            [only] => Some(digits.decode(&only[0])),
            _ => None,
        })
    }
}
