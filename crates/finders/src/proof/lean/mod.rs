//! A proof as one file for Lean 4, which then needs no trust in bouton.
//!
//! A file has three parts. The *statement* is printed from the rules as they were parsed (`game`,
//! `moves`, `expressions`, `lists`). The *checker* is the Lean source in `checker/`. The *proof*
//! builds an automaton for each part of the statement (`steps`, `arithmetic`, `table`), by a detour
//! where there is none (`cases`, `detours`, `codes`). It ends with the induction (`sets`,
//! `certificate`) and one of the theorems (`fixed`, `parameters`, `assertion`, `matching`,
//! `any_heaps`). Only the statement has to be right: a mistake anywhere else makes Lean reject
//! the file.

mod any_heaps;
mod arithmetic;
mod assertion;
mod cases;
mod certificate;
mod codes;
mod detours;
mod expressions;
mod fixed;
mod game;
mod lists;
mod matching;
#[cfg(test)]
mod meaning_tests;
mod moves;
mod parameters;
mod sets;
mod steps;
mod table;
#[cfg(test)]
mod tests;

pub(super) use any_heaps::instead as any_heaps_instead;
pub(super) use arithmetic::uncovered;
pub(super) use assertion::write as assertion;
pub(super) use fixed::write as fixed;
pub(super) use matching::write as matching;
pub(super) use parameters::general;
pub(super) use table::check_width;

use bouton_rules::Result;
use steps::Steps;

const VOCABULARY: &str = include_str!("checker/Vocabulary.lean");

/// In the order of their imports.
const CHECKER: [&str; 5] = [
    include_str!("checker/Columns.lean"),
    include_str!("checker/Tables.lean"),
    include_str!("checker/Machines.lean"),
    include_str!("checker/Logic.lean"),
    include_str!("checker/Induction.lean"),
];

const DETOURS: &str = include_str!("checker/Detours.lean");

/// About how many transitions Lean follows in a second, and its seconds for the checker itself.
const WORK_PER_SECOND: u64 = 5000;
const CHECKER_SECONDS: u64 = 8;
/// Ten minutes.
const MAX_WORK: u64 = 600 * WORK_PER_SECOND;

const STATEMENT: &str = "def Statement : Prop := ∀ p, legal p && given p → \
    Ends Move p ∧ (Lost Move loses p ↔ said p)\n";

/// Lean's time for a file, as its first line estimates it.
fn seconds(file: &str) -> u64 {
    let estimate = file.split("in about ").nth(1).and_then(|it| it.split(' ').next());
    estimate.and_then(|it| it.parse().ok()).expect("each file has an estimate")
}

/// The first file, unless that is slow or refused and the second is better.
pub(super) fn quicker(
    first: Result<String>,
    second: impl FnOnce() -> Result<String>,
) -> Result<String> {
    let time = first.as_deref().map_or(u64::MAX, seconds);
    let second = (time > 2 * CHECKER_SECONDS).then(second).and_then(Result::ok);
    second.filter(|it| seconds(it) < time).map_or(first, Ok)
}

/// `more` is a further part of the checker. `proof` follows the steps, and ends with the theorem.
fn file(statement: &str, more: &'static str, steps: &Steps, proof: &str) -> Result<String> {
    let (used, unused) = vocabulary(statement);
    let detours = steps.has_detours.then_some(DETOURS);
    let checker: String = CHECKER.into_iter().chain(detours).chain([more]).map(source).collect();
    let (steps, work) = steps.text();
    if work > MAX_WORK {
        return Err(table::too_long());
    }
    let seconds =
        CHECKER_SECONDS + detours.map_or(0, |_| CHECKER_SECONDS / 2) + work / WORK_PER_SECOND;
    Ok(format!(
        "-- By bouton {version}. `lean FILE` proves `theorem claim : Statement`, \
         in about {seconds} seconds.\n\
         -- A division by zero or a bad index has some value here; \
         bouton refuses rules that meet one.\n\
         set_option linter.unusedVariables false\n\
         /-! # The words -/\n{used}/-! # The statement -/\n{statement}\n\
         /-! # The checker -/\n-- Nothing from here on needs reading.\n{unused}{checker}\n\
         /-! # The proof -/\nopen Checker\nopen Checker.Tree (node nil)\n\
         set_option maxRecDepth 100000\nset_option maxHeartbeats 0\n\
         set_option linter.unusedSimpArgs false\n\
         {steps}\n{proof}\n#print axioms claim\n",
        version = env!("CARGO_PKG_VERSION"),
    ))
}

/// A part of the checker, without its imports.
fn source(part: &str) -> String {
    part.lines().filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

/// The paragraphs that the statement needs, and the others.
fn vocabulary(statement: &str) -> (String, String) {
    let code = |text: &str| -> String {
        let lines = text.lines().filter(|line| !line.starts_with("/--"));
        lines.flat_map(|line| [line.split("--").next().unwrap_or_default(), " "]).collect()
    };
    let (mut read, mut used, mut unused) = (code(statement), String::new(), String::new());
    for paragraph in Vec::from_iter(VOCABULARY.split("\n\n").skip(1)).into_iter().rev() {
        let own = code(paragraph);
        let mut words =
            own.split(' ').skip_while(|it| !["def", "abbrev", "inductive"].contains(it));
        let is_used = match words.nth(1) {
            Some("item") if read.contains('⟦') => true,
            Some(name) => {
                read.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name)
            }
            // An instance, whose comment names its symbol.
            None => paragraph.split('`').nth(1).is_some_and(|symbol| read.contains(symbol)),
        };
        if is_used {
            read += &own;
        }
        if is_used { &mut used } else { &mut unused }
            .insert_str(0, &format!("{}\n", paragraph.trim_end()));
    }
    (used, unused)
}
