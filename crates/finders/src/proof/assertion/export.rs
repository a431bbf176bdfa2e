//! Handing a claim about outcomes to Lean.

use super::answers::{self, Known};
use crate::proof::lean;
use bouton_engines::plan::{Asserting, Plan};
use bouton_kernel::assertion::{Assertion, Queried};
use bouton_rules::Result;
use bouton_rules::budget::Budget;

/// The outcomes are learnt again, since the proof may rest on a period instead.
pub(in crate::proof) fn to_lean(reading: &Queried, budget: &Budget) -> Result<String> {
    let (scope, claim) = (reading.scope().clone(), reading.claim().clone());
    if scope.game.setup.rules.splits() {
        return Err(lean::uncovered("`lost` and `grundy` in a claim about heaps that split"));
    }
    let assertion = &Assertion { scope, reach: Default::default(), claim };
    let plan = Plan::for_assertion(assertion.scope.given_text.is_some());
    let write = |known: Option<Known>| {
        known.map(|it| lean::assertion(reading, &it.classifications, budget)).transpose()
    };
    let end = plan.run(budget, |step, share| match step.method {
        Asserting::Scan | Asserting::Period => Ok(None),
        Asserting::AsGuess => write(answers::as_guess(assertion, reading, share)?),
        method => {
            let is_narrow = method == Asserting::LearnScope;
            // Lean does not know that every position has a value, so it may need the large ones.
            write(answers::learn(assertion, reading, is_narrow, share)?).or_else(|refusal| {
                let all = answers::learn_up_to(None, reading, is_narrow, share);
                write(all.map_err(|_| refusal)?)
            })
        }
    })?;
    end.map_err(|stops| stops.last())
}
