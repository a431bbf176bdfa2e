//! Looks for a certificate that serves for any number of heaps.

use super::copying::{cycles, held};
use super::verdict::{Proof, Story, Verdict};
use super::{Stated, decide, words};
use crate::fit::Family;
use crate::lists::token_counts;
use crate::proof::general::{self, argue};
use bouton_engines::plan::{Aside, Overlaying, Plan};
use bouton_engines::shape::examine;
use bouton_kernel::comparison::{Argue, Overlay, Sameness};
use bouton_kernel::induction::general::{GeneralClaim, Generalisation};
use bouton_kernel::{Argument, Proposition};
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::{Comparison, Expr, Operator, Unary};
use bouton_rules::{Error, ErrorKind, Game, Result};

/// Each list of token counts needs a formula of its own.
const MAX_TOKEN_STATES: u64 = 9;

/// The cases of a proof are told on so many heaps.
const HEAPS_IN_STORY: usize = 4;

/// Nothing if it is known to speak of no position.
pub(super) fn prove(stated: &Stated, budget: &Budget) -> Result<Option<Proof>> {
    general::check_digits(budget)?;
    if Aside::COMPARED_INSTANCE.attempt(budget, |share| is_vacant(stated, share))? == Some(true) {
        return Ok(None);
    }
    let end = Plan::for_overlay().run(budget, |step, share| {
        let argue = &|claim: &GeneralClaim| argue(claim, share);
        let theorems = match step.method {
            Overlaying::EachHeap | Overlaying::Periods => {
                let (cycles, method) = match step.method {
                    Overlaying::EachHeap => (None, words::HEAP_BY_HEAP),
                    _ if let Some(found) = cycles(stated, share)? => (Some(found), words::PERIODS),
                    _ => return Ok(None),
                };
                let argument = stated.each_heap(cycles, examine(&stated.game).find_rays, argue)?;
                return Ok(Some((held(argument, share)?, method)));
            }
            Overlaying::Alone => [None, None],
            // A fitted formula speaks of lost positions, and of one value of each parameter.
            _ if stated.values || !stated.params.is_empty() => return Ok(None),
            Overlaying::KnowingTheRest | Overlaying::KnowingAll => {
                // What cannot be overlaid is refused before any formula is looked for.
                stated.overlaid(Overlay::default(), argue)?;
                let theorem = |game| {
                    let is_whole = step.method == Overlaying::KnowingAll;
                    let find = |share: &Budget| theorem(stated, game, is_whole, step.effort, share);
                    Aside::known_outcomes(step.effort).attempt(share, find).map(Option::flatten)
                };
                match [theorem(&stated.game)?, theorem(&stated.other)?] {
                    [None, None] => return Ok(None),
                    theorems => theorems,
                }
            }
        };
        let method = if step.method == Overlaying::Alone { words::COPIED } else { words::MATCHED };
        Ok(Some((overlaid(stated, theorems, argue, share)?, method)))
    })?;
    let (argument, method) = end.map_err(|stops| stops.last())?;
    let proved = argument.check(budget)?.map_err(|breach| breach.reason())?.into();
    let mut story = Story { method: method.into(), cases: vec![] };
    if method == words::MATCHED {
        let instance = Stated { heaps: Some(HEAPS_IN_STORY), ..stated.clone() };
        let told =
            Aside::COMPARED_INSTANCE.attempt(budget, |it| decide::decide(&instance, true, it))?;
        if let Some(Some(Verdict::Proved(Proof { story: Story { cases, .. }, .. }))) = told
            && !cases.is_empty()
        {
            let method = format!("{method} On {HEAPS_IN_STORY} heaps, for example:");
            story = Story { method, cases };
        }
    }
    Ok(Some(Proof { proved, story }))
}

fn is_vacant(stated: &Stated, budget: &Budget) -> Result<bool> {
    let proposition = Proposition::for_any_heaps(&stated.game.without_moves(), "True")?;
    let proposition = stated.params.iter().try_fold(proposition, |it, name| it.for_every(name))?;
    let proposition = stated.given.iter().try_fold(proposition, |it, text| it.given(text))?;
    general::is_vacant(&argue(&GeneralClaim::of(&proposition)?, budget)?, budget)
}

/// With the smallest region that will do.
fn overlaid(
    stated: &Stated,
    theorems: [Option<Argument<Generalisation>>; 2],
    argue: Argue,
    budget: &Budget,
) -> Result<Argument<Sameness>> {
    let attempt = |frees_all, drops_given| {
        let overlay = Overlay { frees_all, drops_given, theorems: theorems.clone() };
        held(stated.overlaid(overlay, argue)?, budget)
    };
    let first = attempt(false, false);
    let (has_extras, has_given) = (stated.game.setup.extras() > 0, stated.given.is_some());
    if first.as_ref().is_err_and(Error::is_limit) {
        for drops_given in
            [false, true].into_iter().filter(|&it| if it { has_given } else { has_extras })
        {
            if let Some(argument) = within_limits(attempt(true, drops_given))? {
                return Ok(argument);
            }
        }
    }
    first
}

/// The lost positions of a whole game, or else of those that the comparison does not speak of.
fn theorem(
    stated: &Stated,
    game: &Game,
    is_whole: bool,
    effort: u64,
    budget: &Budget,
) -> Result<Option<Argument<Generalisation>>> {
    let (setup, given) = (&game.setup, stated.given.as_ref().filter(|_| !is_whole));
    // The other game may lack a name that the condition uses.
    let Ok(given) = given.map(|text| read_claim(text, &setup.rules, 0)).transpose() else {
        return Ok(None);
    };
    let Some(lists) = token_counts(game, MAX_TOKEN_STATES) else { return Ok(None) };
    if !setup.rules.states.is_empty() || !is_whole && given.is_none() && setup.tokens.is_empty() {
        return Ok(None);
    }
    let (starts, mut claim, mut compared) = (game.extras_as_written(), Expr::number(0), None);
    for list in &lists {
        let counts = list.iter().map(|&uses| Expr::number(uses));
        let each = || starts.iter().zip(counts.clone());
        let tests = each().map(|(it, uses)| it.0.clone().compare(Comparison::Equal, uses));
        let has_these = Expr::joined(Operator::And, tests.chain([Expr::number(1)]));
        let mut family =
            Family::new(&game.starting_with(list.iter().map(|&it| it.into()).enumerate()));
        if !is_whole && each().all(|(it, uses)| it.1.to_string() == uses.to_string()) {
            let conditions = [has_these.clone()].into_iter().chain(given.clone());
            compared = Some(Expr::joined(Operator::And, conditions));
            let Some(given) = &given else { continue };
            family.given = Some(given.clone().unary(Unary::Not).to_string());
        }
        let fitted = match family.guess(effort / lists.len() as u64, budget) {
            Ok(Some(fitted)) => fitted.claim,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // There may be no such position, and then any formula will do.
            Err(error) if !error.is_limit() => continue,
            _ => return Ok(None),
        };
        claim = fitted.if_else(has_these, claim);
    }
    let (given, free) = (compared.map(|it| it.unary(Unary::Not)), vec![true; setup.extras()]);
    let claim =
        GeneralClaim { game: game.clone(), heaps: None, params: vec![], given, claim, free };
    held(argue(&claim, budget)?, budget).map(Some)
}
