//! Handing a verdict to MONA or Lean, to be checked again.

use super::decide::Decider;
use super::region::Region;
use super::verdict::Grounds;
use super::{Verdict, general, lean, mona, values};
use bouton_engines::plan::Aside;
use bouton_kernel::assertion::Queried;
use bouton_kernel::automata::Track;
use bouton_kernel::induction::fixed::Classification;
use bouton_kernel::induction::general::GeneralClaim;
use bouton_kernel::induction::values::SumOfHeaps;
use bouton_kernel::{Argument, Proposition, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::{Error, Game, Limits, Result};

impl Verdict {
    /// The rules, the statement and its proof, as a file that Lean 4 checks with no library.
    ///
    /// Refused, as beyond a limit, if it is not proved, if the checker does not cover the proof, or
    /// if Lean would take too long.
    pub fn to_lean(&self, limits: &Limits) -> Result<String> {
        let Verdict::Proved(proof) = self else {
            return Err(Error::not_applicable("the claim is not proved"));
        };
        match &*proof.grounds {
            Grounds::Fixed(proved, claim) => {
                lean::fixed(&proved.classification, Some(claim), &Budget::new(limits))
            }
            Grounds::Asserted(proved, _) => super::assertion::to_lean(proved, &Budget::new(limits)),
            Grounds::General(proved) => {
                let profiling = &proved.profiling;
                lean::general(profiling.stated(), profiling.extension(), &Budget::new(limits))
            }
            Grounds::SingleHeaps(proved) => {
                let (stated, budget) = (&proved.proposition, &Budget::new(limits));
                if stated.heap_count().is_none() {
                    return lean::general(&GeneralClaim::of(stated)?, None, budget);
                }
                let file = lean::any_heaps_instead(&stated.scope, &stated.text, budget);
                file.ok_or_else(|| {
                    lean::uncovered("this claim about a fixed number of heaps that split")
                })
            }
        }
    }

    /// The rules and the statement, without this verdict, for the independent prover MONA. It
    /// prints "Formula is valid" exactly when the statement holds.
    ///
    /// Refused, as beyond a limit, if the statement is not one for automata, or if it is unknown
    /// and play leaves the positions that it speaks of.
    pub fn to_mona(&self, limits: &Limits) -> Result<String> {
        let budget = Budget::new(limits);
        let statement = match self {
            Verdict::Proved(proof) => {
                return match &*proof.grounds {
                    Grounds::Fixed(proved, claim) => fixed(proved, &proved.classification, claim),
                    Grounds::General(proved) => general::to_mona(proved),
                    Grounds::SingleHeaps(proved) => single_heaps(proved),
                    Grounds::Asserted(_, Some((_, Some(_)))) => Err(Error::not_applicable(
                        "the proof rests on a periodicity theorem, which MONA does not check",
                    )),
                    Grounds::Asserted(proved, _) => asserted(proved),
                };
            }
            // Profiles forget things, so MONA might reject a statement that holds.
            Verdict::Unknown(obstacle) if obstacle.is_general => {
                return Err(obstacle.reason.clone());
            }
            Verdict::Refuted(counterexample) => &counterexample.statement,
            Verdict::Unknown(obstacle) => &obstacle.statement,
        };
        let unproved = "a claim with `lost` or `grundy` is exported only once it is proved";
        let statement = statement.as_deref().ok_or_else(|| Error::not_applicable(unproved))?;
        if let Some(argument) = values::exact_argument(statement)? {
            return single_heaps(&argument);
        } else if statement.is_general() {
            return general::to_mona(&general::argue(&GeneralClaim::of(statement)?, &budget)?);
        }
        let region = Region::of(&statement.scope, &budget)?;
        let claim = region.prediction(&statement.claim, &budget)?;
        let truth = match self {
            _ if region.is_closed() => None,
            Verdict::Unknown(obstacle) => return Err(obstacle.reason.clone()),
            // With the truth at hand MONA shows where the claim is wrong, but it is invalid anyway.
            _ => Aside::TRUTH_FOR_EXPORT.attempt(&budget, |share| {
                Decider::new(statement)?.truth(&region, claim.holds(), false, share)
            })?,
        };
        let as_claimed = || region.enclosure.classified(claim.holds(), None);
        let argument = truth.flatten().map_or_else(as_claimed, Ok)?;
        fixed(&argument.agreeing(&claim), &argument, &statement.text)
    }
}

pub(super) fn name(track: Track) -> String {
    format!("{}{}", if track.is_multiple_of(2) { 'X' } else { 'Y' }, track / 2)
}

/// The file for an argument that builds on this classification.
pub(super) fn fixed<T>(argument: &Argument<T>, of: &Classification, claim: &str) -> Result<String> {
    let scope @ Scope { game, given_text, .. } = &of.arena.scope;
    let mut lines = heading(game, &[], given_text.as_deref(), Some(claim));
    let names = of.arena.coding.names(scope.names()).into_iter().enumerate();
    lines.extend(names.map(|(index, name)| format!("X{index} is {name}; Y{index}, after a move")));
    mona::write(argument, &lines, &name)
}

fn asserted(argument: &Argument<Queried>) -> Result<String> {
    let Scope { game, given_text, .. } = argument.scope();
    let mut lines = heading(game, &[], given_text.as_deref(), None);
    lines.push(format!("True at every position: {}", argument.claim()));
    lines.push(
        "The last part reads a position, and then the answers that the claim asks for.".into(),
    );
    mona::write(argument, &lines, &name)
}

fn single_heaps(argument: &Argument<SumOfHeaps>) -> Result<String> {
    let Proposition { scope, text, .. } = &argument.proposition;
    let mut lines = heading(&scope.game, &[], scope.given_text.as_deref(), Some(text));
    let legend = [
        "The heaps are independent, so by the Sprague-Grundy theorem their values add up as in \
         Nim.",
        "X0 is a heap. It is lost beside a Nim heap X2 exactly when that is its value.",
        "X3, X6, ... are the parts that a move leaves, and X5, X8, ... their values.",
    ];
    lines.extend(legend.map(String::from));
    mona::write(argument, &lines, &name)
}

/// What a file is about, in the user's words. The `open` parameters take every value.
pub(super) fn heading(
    game: &Game,
    open: &[&str],
    given: Option<&str>,
    claim: Option<&str>,
) -> Vec<String> {
    let mut lines = vec![
        "Written by bouton. MONA prints \"Formula is valid\" if the statement holds.".into(),
        format!("Rules{}:", if game.is_misere() { ", in misere play" } else { "" }),
    ];
    let rules = bouton_rules::rules::split_lines(game.rules().trim_end());
    lines.extend((1..).zip(rules).map(|(number, line)| format!("{number:4}  {line}")));
    if game.nim_heap().is_some() {
        lines.push("Beside a Nim heap of `grundy` stones. An ending stops only the game.".into());
    }
    let settings = game.params_in_brief(open).into_iter().chain(game.starts());
    lines.extend(settings.map(|(name, value)| format!("With {name} = {value}")));
    lines.extend(given.map(|given| format!("Given: {given}")));
    lines.extend(claim.map(|claim| format!("Lost exactly when: {claim}")));
    lines
}
