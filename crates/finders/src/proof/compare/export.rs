//! Handing the proof of a comparison to MONA or Lean, to be checked again.

use std::sync::Arc;

use super::{Proof, Stated, Verdict, decide};
use crate::proof::export::{heading, name};
use crate::proof::{lean, mona};
use bouton_kernel::comparison::{Cases, Reason, Sameness};
use bouton_rules::budget::Budget;
use bouton_rules::{Error, Limits, Result};

impl Verdict {
    /// Both games, the statement and its proof, as a file that Lean 4 checks with no library.
    /// Refused, as beyond a limit, unless the moves can be matched on a fixed number of heaps.
    pub fn to_lean(&self, limits: &Limits) -> Result<String> {
        let Verdict::Proved(Proof { proved, .. }) = self else {
            return Err(Error::not_applicable("only a proved comparison has a certificate"));
        };
        let (stated, budget) = (&proved.comparison, &Budget::new(limits));
        if stated.heaps.is_none() {
            return Err(lean::uncovered("a comparison for any number of heaps"));
        } else if [&stated.game, &stated.other].iter().any(|it| it.setup.rules.splits()) {
            return Err(lean::uncovered("a comparison of heaps that split"));
        }
        let write = |reasons: &[Arc<Reason>]| {
            let each = reasons.iter().map(|it| match &**it {
                Reason::Matching(matching) => Some(&**matching),
                _ => None,
            });
            Some(lean::matching(stated, &each.collect::<Option<Vec<_>>>()?, budget))
        };
        let anew = |is_brief| {
            // A matching relates the heaps of both games.
            let cases = Cases::of(stated, budget)?;
            cases.each().iter().try_for_each(|it| lean::check_width(it.scope.heaps + it.heaps))?;
            let reasons = decide::matchings(stated, &cases, is_brief, budget)?;
            write(&reasons).expect("they are matchings")
        };
        let own = write(&proved.reasons).unwrap_or_else(|| {
            anew(false)
                .map_err(|it| it.with_help("Lean needs a proof that matches all moves at once"))
        });
        // Lean is quicker where the lost positions of both games are known.
        lean::quicker(own, || anew(true))
    }

    /// The duties of the proof, for the independent prover MONA, which prints "Formula is valid".
    /// Refused, as beyond a limit, unless the comparison is proved.
    pub fn to_mona(&self) -> Result<String> {
        let Verdict::Proved(proof) = self else {
            return Err(Error::not_applicable("only a proved comparison has a certificate"));
        };
        mona::write(&proof.proved, &legend(&proof.proved), &name)
    }
}

fn legend(sameness: &Sameness) -> Vec<String> {
    let Stated { game, other, given, map, values, params, .. } = &sameness.comparison;
    let open: Vec<&str> = params.iter().map(String::as_str).collect();
    // Only the first heading needs its opening line.
    let mut lines = heading(game, &open, given.as_deref(), None);
    lines.extend(heading(other, &open, None, None).into_iter().skip(1));
    let same = if *values { "value" } else { "outcome" };
    lines.push(format!("A position of game 1 has the same {same} as this one of game 2: {map}"));
    lines.extend(open.iter().map(|name| format!("For every value of {name}")));
    let legend = match sameness.reasons.first().map(|it| &**it) {
        None => return lines,
        Some(Reason::Matching(matching)) => {
            let [first, second] =
                matching.pairing.arenas.each_ref().map(|it| it.scope.names().join(", "));
            format!(
                "Yn is Xn after a move. In a formula about one game alone, Xn is\n  \
                 in game 1, from X0 on: {first}\n  in game 2, from X0 on: {second}\n\
                 In a formula about both, the numbers of the two games alternate."
            )
        }
        Some(Reason::Copying(case, _)) => format!(
            "From X0 on: {}. Yn is a number after a move.\n\
             What is the same in both games, word for word, needs no formula.",
            case.scope.names().join(", ")
        ),
        Some(Reason::Overlaid(_)) => {
            "There is any number of heaps. The numbers stand for those that\n\
            a move touches, and for the aggregates of the others."
                .into()
        }
        Some(Reason::HeapByHeap(_, map) | Reason::EachHeap(map)) => {
            let rest = match map.cycles {
                None => "They leave X2, X4, ... and X3, X5, ...",
                Some(_) => "X4 is a value. Before that, the values of each game are proved.",
            };
            format!(
                "The heaps are independent, so by the Sprague-Grundy theorem they add.\n\
                 X0 is a heap, and X1 its shadow. {rest}"
            )
        }
    };
    lines.extend(legend.lines().map(String::from));
    lines
}
