//! Has formulas fitted, and gives the fitter the prover's counterexamples.

use bouton_engines::plan::Aside;
use bouton_engines::plan::effort::SECOND;
use bouton_engines::sequence::periodic_formula;
use bouton_finders::fit::{self, Fitted, Oracle, Space};
use bouton_finders::proof::Solution;
use bouton_rules::budget::Budget;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::term::Term;
use bouton_rules::{Game, Position, Result};

/// Enough to show the longest period that a formula spells out, several times over.
const PERIOD_HEAPS: u64 = 1024;

/// A short claim that is proved equal to the solution, if one turns up within `effort` steps.
pub(super) fn of_solution(
    space: &Space,
    solution: &Solution,
    effort: u64,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let mut seeds = Vec::new();
    for claim in [Term::TRUE, Term::FALSE] {
        seeds.extend(solution.counterexample(&claim, budget)?);
    }
    let oracle: Oracle = Box::new(|point| match space.wants_values() {
        // If the budget has run out, the fitter's own next step says so.
        true => solution.value(point, budget).ok()??.try_into().ok().filter(|&it| it < 1 << 48),
        false => solution.is_lost(point).map(|lost| (!lost).into()),
    });
    let check = |claim: &Expr| {
        let term = space.subject().claim_of(claim, space.heaps)?.term;
        let wrong = Aside::COMPARISON.run(budget, |share| solution.counterexample(&term, share))?;
        Ok(wrong.map_or(Ok(()), Err))
    };
    let found = fit::to_oracle(space, (oracle, &seeds), effort, budget, check)?;
    Ok(found.and_then(|fitted| fitted.proof.map(|()| fitted.claim)))
}

/// The values of one heap as a period that is proved equal to the solution: its claim, and in words.
pub(super) fn of_period(
    space: &Space,
    solution: &Solution,
    budget: &Budget,
) -> Result<Option<(Expr, String)>> {
    let (true, [name]) = (space.wants_values(), &space.names[..]) else { return Ok(None) };
    let mut values = Vec::new();
    for heap in 0..PERIOD_HEAPS {
        let value = space.coordinates(&[heap]).map(|it| solution.value(&it.now, budget));
        let value = value.transpose()?.flatten();
        values.push(value.and_then(|value| u32::try_from(value).ok()).unwrap_or(0));
    }
    let Some((cycle, formula)) = periodic_formula(name, values) else { return Ok(None) };
    let claim = Game::claim_of_value(formula);
    let term = space.subject().claim_of(&claim, 1)?.term;
    let wrong = Aside::COMPARISON.run(budget, |share| solution.counterexample(&term, share))?;
    let rise = if cycle.step == 0 { String::new() } else { format!(", rising by {}", cycle.step) };
    let words = format!("From {} on, the values have period {}{rise}.", cycle.start, cycle.length);
    Ok(wrong.is_none().then_some((claim, words)))
}

/// A claim that fits a table, with its proof if `proving` steps were enough for one.
pub(super) fn of_table(
    space: &Space,
    proving: u64,
    budget: &Budget,
) -> Result<Option<Fitted<Solution>>> {
    let proof = Aside::proof_of_guess(proving);
    let check = |claim: &Expr| proof.run(budget, |share| confirm(space, claim, share));
    fit::to_tables(std::slice::from_ref(space), SECOND, budget, check)
}

/// Proves a claim, or finds a position where it is wrong.
pub(super) fn confirm(
    space: &Space,
    claim: &Expr,
    budget: &Budget,
) -> Result<Result<Solution, Position>> {
    let game = space.subject();
    let term = game.claim_of(claim, space.heaps)?.term;
    Solution::confirm(game, space.heaps, space.given.as_deref(), &term, budget)
}
