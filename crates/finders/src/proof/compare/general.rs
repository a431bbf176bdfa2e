//! Comparisons for any number of heaps, and for every value of a parameter.

use super::scan::{Scan, with_params};
use super::verdict::{Counterexample, Obstacle, Verdict};
use super::{Stated, any_heaps, decide};
use crate::lists::small_values;
use crate::proof::general::with_values;
use crate::proof::scope::no_position;
use bouton_engines::plan::{Aside, ComparingAll, Plan};
use bouton_rules::Result;
use bouton_rules::budget::{Budget, within_limits};
use bouton_rules::term::Term;

/// The most heaps in an instance.
const MAX_HEAPS: usize = 5;
/// So many settings of the parameters are tried.
const SETTINGS: usize = 6;

/// Comparisons with a fixed number of heaps and no open parameter: the fewest heaps first, and then
/// the smallest parameters.
pub(super) fn instances(stated: &Stated) -> Result<Vec<Stated>> {
    let mut all = Vec::new();
    for heaps in stated.heaps.map_or(1..=MAX_HEAPS, |heaps| heaps..=heaps) {
        let start = all.len();
        for values in small_values(stated.params.len()).take(SETTINGS.pow(3)) {
            let instance = with_params(stated, &values).and_then(|instance| {
                let is_vacant = instance.read(heaps)?.scope.given == Term::FALSE;
                Ok((!is_vacant).then_some(Stated { heaps: Some(heaps), ..instance }))
            });
            all.extend(instance.map_err(|error| with_values(&stated.params, &values, error))?);
            if all.len() == start + SETTINGS {
                break;
            }
        }
    }
    Ok(all)
}

pub(super) fn decide(stated: &Stated, is_brief: bool, budget: &Budget) -> Result<Verdict> {
    let instances = instances(stated)?;
    let (mut checked, mut proved_counts, mut far) = (0, Vec::new(), None);
    let end = Plan::for_general_comparison(is_brief).run(budget, |step, share| {
        let verdict = match (step.method, stated.heaps) {
            (ComparingAll::Scan, _) => {
                for (index, instance) in instances.iter().enumerate() {
                    let mut scan = Scan::new(instance, instance.heaps.unwrap_or(1))?;
                    let steps = step.effort / instances.len() as u64;
                    let Some(mut wrong) = scan.advance(steps, share)? else {
                        checked += scan.checked().1;
                        continue;
                    };
                    let earlier =
                        survey(stated, &instances[..if is_brief { 0 } else { index }], share)?;
                    let is_first = stated.params.is_empty() || instance.heaps == instances[0].heaps;
                    wrong.smallest &= is_first && !is_brief && !earlier.has_gaps;
                    return Ok(Some(Verdict::Refuted(earlier.wrong.unwrap_or(wrong))));
                }
                return Ok(None);
            }
            (ComparingAll::Instances, _) => {
                let found = survey(stated, &instances, share)?;
                proved_counts = found.proved_counts;
                return Ok(found.wrong.map(Verdict::Refuted));
            }
            (ComparingAll::AtOnce, None) => any_heaps::prove(stated, share)?.map(Verdict::Proved),
            (ComparingAll::AtOnce, Some(heaps)) => {
                decide::on_heaps(stated, heaps, is_brief, share)?
            }
        };
        match verdict.ok_or_else(|| no_position(true))? {
            Verdict::Unknown(obstacle) => Err(obstacle.reason),
            Verdict::Refuted(wrong) => {
                far = Some(wrong);
                Ok(None)
            }
            proved => Ok(Some(proved)),
        }
    })?;
    Ok(end.unwrap_or_else(|stops| {
        let obstacle = Obstacle::new(stops.last(), Some(&stated.map));
        let obstacle = Obstacle { checked: (None, checked), proved_counts, ..obstacle };
        far.map_or(Verdict::Unknown(obstacle), Verdict::Refuted)
    }))
}

/// What some instances show.
#[derive(Default)]
struct Survey {
    wrong: Option<Counterexample>,
    proved_counts: Vec<usize>,
    /// Whether one was neither proved nor empty.
    has_gaps: bool,
}

fn survey(stated: &Stated, instances: &[Stated], budget: &Budget) -> Result<Survey> {
    let mut survey = Survey::default();
    for instance in instances {
        // Larger parameters than those tried come before more heaps.
        survey.has_gaps |= !stated.params.is_empty() && instance.heaps != instances[0].heaps;
        let decide = |share: &Budget| decide::decide(instance, true, share);
        match within_limits(Aside::COMPARED_INSTANCE.run(budget, decide))? {
            Some(None) => {}
            Some(Some(Verdict::Proved(_))) => {
                survey.proved_counts.extend(instance.heaps.filter(|_| stated.params.is_empty()));
            }
            Some(Some(Verdict::Refuted(mut wrong))) => {
                wrong.smallest &= !survey.has_gaps;
                survey.wrong = Some(wrong);
                break;
            }
            None | Some(Some(Verdict::Unknown(_))) => survey.has_gaps = true,
        }
    }
    Ok(survey)
}
