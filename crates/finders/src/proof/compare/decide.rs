//! Deciding a comparison whose map is known.

use std::sync::Arc;

use super::matching::Matcher;
use super::scan::Scan;
use super::verdict::{Counterexample, Obstacle, Proof, Story, Verdict};
use super::{Stated, copying, general, words};
use crate::proof::views::likely_digits;
use bouton_engines::plan::{Comparing, Plan, Step};
use bouton_kernel::Argument;
use bouton_kernel::comparison::{Case, Cases, Reason};
use bouton_rules::budget::Budget;
use bouton_rules::{Error, Result};

/// Nothing if it is known to speak of no position. `is_brief`: it is not worth a long wait.
pub(super) fn decide(stated: &Stated, is_brief: bool, budget: &Budget) -> Result<Option<Verdict>> {
    match stated.heaps {
        Some(heaps) if stated.params.is_empty() => on_heaps(stated, heaps, is_brief, budget),
        _ => general::decide(stated, is_brief, budget).map(Some),
    }
}

/// Open parameters count as states here, and leave no small positions to look at.
pub(super) fn on_heaps(
    stated: &Stated,
    heaps: usize,
    is_brief: bool,
    budget: &Budget,
) -> Result<Option<Verdict>> {
    let mut scan = stated.params.is_empty().then(|| Scan::new(stated, heaps)).transpose()?;
    let mut decider = Decider { stated, cases: None, wrong: None };
    let splits = [&stated.game, &stated.other].iter().any(|game| game.setup.rules.splits());
    let end = Plan::for_comparison(heaps, splits, is_brief).run(budget, |step, share| {
        match (step.method, &mut scan) {
            (Comparing::Scan, None) => Ok(None),
            (Comparing::Scan, Some(scan)) => {
                Ok(scan.advance(step.effort, share)?.map(|it| Some(Verdict::Refuted(it))))
            }
            _ => decider.attempt(step, share, budget),
        }
    })?;
    Ok(end.unwrap_or_else(|stops| {
        let checked = scan.map(|it| it.checked()).unwrap_or_default();
        let obstacle = Obstacle { checked, ..Obstacle::new(stops.last(), Some(&stated.map)) };
        Some(decider.wrong.map_or(Verdict::Unknown(obstacle), Verdict::Refuted))
    }))
}

/// A matching for each case, however else it may be proved. `is_brief`: only after a quick attempt
/// to learn all outcomes.
pub(super) fn matchings(
    stated: &Stated,
    cases: &Cases,
    is_brief: bool,
    budget: &Budget,
) -> Result<Vec<Arc<Reason>>> {
    let matching = |case: &Arc<Case>| {
        let mut progress = Progress::default();
        let end = Plan::for_comparison(1, false, is_brief).run(budget, |step, share| {
            let is_partial = matches!(step.method, Comparing::NearTheEnd | Comparing::BeyondReturn);
            if step.method == Comparing::Everywhere || is_partial && !is_brief {
                progress.by_matching(stated, case, step, share)?;
            }
            Ok(progress.argument.take())
        })?;
        end.map(|it| it.subject().clone()).map_err(|stops| stops.last())
    };
    cases.each().iter().map(matching).collect()
}

struct Decider<'a> {
    stated: &'a Stated,
    cases: Option<(Cases, Vec<Progress>)>,
    /// One that may not be the smallest.
    wrong: Option<Counterexample>,
}

/// How far one case has come.
#[derive(Default)]
struct Progress {
    matcher: Option<Matcher>,
    argument: Option<Argument<Reason>>,
}

impl Decider<'_> {
    /// Tries a method on each case that is still open.
    fn attempt(
        &mut self,
        step: Step<Comparing>,
        share: &Budget,
        budget: &Budget,
    ) -> Result<Option<Option<Verdict>>> {
        let stated = self.stated;
        let (cases, all) = match &mut self.cases {
            Some(known) => known,
            none => {
                let cases = Cases::of(stated, share)?;
                let all = cases.each().iter().map(|_| Progress::default()).collect();
                none.insert((cases, all))
            }
        };
        let is_alone = all.len() == 1;
        for (case, progress) in
            cases.each().iter().zip(&mut *all).filter(|it| it.1.argument.is_none())
        {
            if let Some(mut wrong) = progress.advance(stated, case, step, share)? {
                wrong.smallest &= is_alone;
                if wrong.smallest {
                    return Ok(Some(Some(Verdict::Refuted(wrong))));
                }
                self.wrong = Some(wrong);
            }
        }
        if all.iter().all(|it| it.matcher.as_ref().is_some_and(Matcher::is_vacant)) {
            return Ok(Some(None));
        }
        let arguments: Option<Vec<_>> = all.iter().map(|it| it.argument.clone()).collect();
        let Some(arguments) = arguments else { return Ok(None) };
        let proved = cases.joined(&arguments)?.check(share)?.map_err(|breach| breach.reason())?;
        let story = match (&arguments[..], &all[..]) {
            ([only], [progress]) => words::story(stated, only, progress.matcher.as_ref(), budget)?,
            _ => Story { method: words::by_cases(&arguments), cases: vec![] },
        };
        Ok(Some(Some(Verdict::Proved(Proof { proved: proved.into(), story }))))
    }
}

impl Progress {
    fn advance(
        &mut self,
        stated: &Stated,
        case: &Arc<Case>,
        step: Step<Comparing>,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        // Learning needs examples, and a game with open parameters has no positions.
        let can_learn = stated.params.is_empty();
        match step.method {
            Comparing::Copy => self.argument = Some(copying::move_for_move(case, budget)?),
            Comparing::HeapByHeap => {
                self.argument = Some(copying::heap_by_heap(case, None, budget)?)
            }
            Comparing::Periods => {
                let prove = |cycles| copying::heap_by_heap(case, Some(cycles), budget);
                self.argument = copying::cycles(stated, budget)?.map(prove).transpose()?;
            }
            Comparing::InOtherDigits
                if can_learn
                    && self.matcher.as_ref().is_some_and(|it| !it.is_vacant())
                    && let Some(digits) = likely_digits(&case.scope, budget)? =>
            {
                let matcher = Some(Matcher::new(stated, case, Some(digits), budget)?);
                let mut anew = Self { matcher, argument: None };
                let wrong = anew.by_matching(stated, case, step, budget)?;
                *self = anew;
                return Ok(wrong);
            }
            Comparing::Scan | Comparing::InOtherDigits => {}
            Comparing::NearTheEnd | Comparing::BeyondReturn | Comparing::Everywhere => {
                return self.by_matching(stated, case, step, budget);
            }
        }
        Ok(None)
    }

    fn by_matching(
        &mut self,
        stated: &Stated,
        case: &Arc<Case>,
        step: Step<Comparing>,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let matcher = match &mut self.matcher {
            Some(known) => known,
            none => none.insert(Matcher::new(stated, case, None, budget)?),
        };
        let is_learning = step.method != Comparing::NearTheEnd && stated.params.is_empty();
        let mut reason = Error::nothing_found("the moves do not match");
        // The less is known, the plainer is the proof. So more is added only after a failure.
        for round in 0..if is_learning { 1 } else { 3 } {
            for study in &mut matcher.studies {
                match round {
                    _ if is_learning => {
                        study.learn(step.method != Comparing::BeyondReturn, step.effort, budget)?
                    }
                    0 => {}
                    1 => study.add_won(budget)?,
                    _ => study.add_lost(budget).and_then(|()| study.add_won(budget))?,
                }
            }
            if let Some(wrong) = matcher.refutation(stated, budget)? {
                return Ok(Some(wrong));
            }
            match matcher.argument(budget) {
                Ok(argument) => {
                    self.argument = Some(argument);
                    return Ok(None);
                }
                Err(error) if error.is_limit() => reason = error,
                Err(error) => return Err(error),
            }
        }
        Err(reason)
    }
}
