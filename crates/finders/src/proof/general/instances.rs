//! Looks for a counterexample to a general statement among its instances, the fewest heaps first.

use std::fmt;

use super::theorem::Attempt;
use crate::lists::small_values;
use crate::proof::scope::is_vacant;
use crate::proof::{Counterexample, Verdict, suited};
use bouton_engines::plan::{Aside, Plan};
use bouton_kernel::Proposition;
use bouton_kernel::induction::general::GeneralClaim;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::words::{counted, listed};
use bouton_rules::{Error, ErrorKind, Game, Result};

/// How many values are tried for each parameter.
const VALUES: usize = 8;

/// What the instances have shown.
#[derive(Clone, Debug, Default)]
pub(in crate::proof) struct Survey {
    /// The numbers of heaps for which the statement is proved, at all values of the parameters.
    pub proved_counts: Vec<usize>,
    /// The instances with values for the parameters that were proved.
    pub proved_instances: usize,
    /// Whether some instance so far was neither proved nor empty.
    has_gaps: bool,
}

impl Survey {
    /// `suspects` are values of the parameters that deserve a look, however large.
    pub(super) fn refute(
        &mut self,
        statement: &Proposition,
        suspects: Vec<Vec<Int>>,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let question = GeneralClaim::of(statement)?;
        let end = Plan::for_instances(statement.heap_count()).run(budget, |step, share| {
            if self.has_gaps && step.method.needs_all_fewer || share.work_left() == 0 {
                return Ok(None);
            }
            let question = GeneralClaim { heaps: Some(step.method.heaps), ..question.clone() };
            let found = self.with_heaps(statement, &question, &suspects, share);
            self.has_gaps |= found.is_err();
            found
        })?;
        Ok(end.ok().map(|mut wrong| {
            wrong.statement = Some(statement.clone().into());
            wrong
        }))
    }

    fn with_heaps(
        &mut self,
        statement: &Proposition,
        question: &GeneralClaim,
        suspects: &[Vec<Int>],
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let heaps = question.heaps.unwrap_or(1);
        if question.params.is_empty() {
            // With splits, only small positions can be checked.
            let is_brief = self.has_gaps || question.game.setup.rules.splits();
            let aside = if is_brief { Aside::BRIEF_INSTANCE } else { Aside::INSTANCE };
            let instance = instance(statement, &question.game, heaps)?;
            let verdict = aside.run(budget, |share| self.decide(&instance, share))?;
            self.proved_counts.extend(matches!(verdict, Some(Verdict::Proved(_))).then_some(heaps));
            return Ok(verdict.and_then(|it| it.counterexample().cloned()));
        }
        let mut suspects = suspects.to_vec();
        if statement.reach.any_heaps {
            match Aside::INSTANCE_WITH_PARAMETERS
                .attempt(budget, |share| Attempt::new(question, share))?
            {
                Some(Attempt::Doubtful(doubt)) => suspects.insert(0, doubt.params),
                Some(Attempt::Proved(_)) => {
                    self.proved_counts.push(heaps);
                    return Ok(None);
                }
                Some(Attempt::Vacant) => return Ok(None),
                None => {}
            }
        }
        let found = self.with_params(statement, question, &suspects, budget);
        self.has_gaps = true;
        found
    }

    fn with_params(
        &mut self,
        statement: &Proposition,
        question: &GeneralClaim,
        suspects: &[Vec<Int>],
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let (names, heaps) = (question.param_names(), question.heaps.unwrap_or(1));
        let suspects =
            suspects.iter().filter_map(|it| it.iter().map(|n| n.try_into().ok()).collect());
        let mut tried: Vec<Vec<i128>> = Vec::new();
        let small =
            small_values(names.len()).take(VALUES * VALUES * VALUES).map(|values| (true, values));
        for (in_order, values) in small.chain(suspects.map(|values| (false, values))) {
            if in_order && tried.len() >= VALUES * names.len() || tried.contains(&values) {
                continue;
            }
            let mut settings = names.iter().zip(&values);
            let set = |game: Game, (name, &value): (&&str, _)| game.with_param(name, value);
            let game = settings.try_fold(question.game.clone(), set);
            let decided = game.and_then(|game| {
                let instance = instance(statement, &game, heaps)?;
                if instance.scope.given == Term::FALSE {
                    return Ok(None);
                }
                tried.push(values.clone());
                self.has_gaps |= !in_order;
                let aside = if in_order { Aside::BRIEF_INSTANCE } else { Aside::SUSPECT_INSTANCE };
                aside.run(budget, |share| self.decide(&instance, share))
            });
            let verdict = decided.map_err(|error| with_values(&names, &values, error))?;
            self.proved_instances += usize::from(matches!(verdict, Some(Verdict::Proved(_))));
            if let Some(wrong) = verdict.and_then(|it| it.counterexample().cloned()) {
                return Ok(Some(wrong));
            }
        }
        Ok(None)
    }

    /// Nothing if the instance speaks of no position.
    fn decide(&mut self, instance: &Proposition, budget: &Budget) -> Result<Option<Verdict>> {
        let mut verdict = match crate::proof::decide(instance, budget) {
            Err(error)
                if error.kind() == ErrorKind::BadInput
                    && within_limits(is_vacant(&instance.scope, budget))? == Some(true) =>
            {
                return Ok(None);
            }
            verdict => verdict?,
        };
        match &mut verdict {
            Verdict::Refuted(wrong) => wrong.smallest &= !self.has_gaps,
            Verdict::Unknown(_) => self.has_gaps = true,
            Verdict::Proved(_) => {}
        }
        Ok(Some(verdict))
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = match &self.proved_counts[..] {
            [] => None,
            &[only] => Some(counted(only, "heap")),
            all @ [first, _, .., last] if last - first + 1 == all.len() => {
                Some(format!("{first} to {last} heaps"))
            }
            all => Some(listed(&Vec::from_iter(all.iter().map(usize::to_string))) + " heaps"),
        };
        let instances = (self.proved_instances > 0)
            .then(|| counted(self.proved_instances, "instance") + " with small parameters");
        f.write_str("No counterexample was found")?;
        match Vec::from_iter(counts.into_iter().chain(instances)).join(", and for ") {
            none if none.is_empty() => f.write_str(", and no instance was proved."),
            proved => write!(f, ", and the claim is proved for {proved}."),
        }
    }
}

/// Says which values of the parameters have led to bad input.
pub(in crate::proof) fn with_values(
    names: &[impl fmt::Display],
    values: &[i128],
    error: Error,
) -> Error {
    let each = names.iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
    match Vec::from_iter(each).join(", ") {
        values if values.is_empty() || error.kind() != ErrorKind::BadInput => error,
        values => {
            error.with_help(format!("this is with {values}; a given condition can rule that out"))
        }
    }
}

/// The same words, about so many heaps of this game alone.
fn instance(general: &Proposition, game: &Game, heaps: usize) -> Result<Proposition> {
    let instance = suited(Proposition::new(game, heaps, &general.text)?);
    general.scope.given_text.iter().try_fold(instance, |it, given| it.given(given))
}
