//! `bouton compare`

use std::path::PathBuf;

use bouton_front::compare::CompareRequest;
use bouton_front::{Refusal, Result, Source};

use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::output;

/// Prove or refute, for heaps of every size, that one game is another in disguise
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in game, a family such as moore:2, or a .game file
    game: String,
    /// The game of its shadows. It starts with its own tokens, states and parameters
    other: String,
    #[command(flatten)]
    request: CompareRequest,
    /// Write the proof for the independent prover MONA
    #[arg(long, value_name = "FILE")]
    mona: Option<PathBuf>,
    /// Write the theorem with a proof that Lean 4 checks
    #[arg(long, value_name = "FILE")]
    lean: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: GameOptions,
    /// Misère play in OTHER
    #[arg(long, help_heading = "Rules")]
    other_misere: bool,
    /// Set a parameter of OTHER, as in k=3
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Rules")]
    other_set: Vec<String>,
    #[command(flatten)]
    limits: LimitOptions,
}

const EXAMPLES: &str = "\
Examples:
  bouton compare nim3 nim --heaps 3
  bouton compare nim2 nim --heaps 3 --given \"min(heaps) >= 1\" --map \"h - 1 for h in heaps\"
  bouton compare nim2 nim2-reduced --given \"count(heaps) >= 3\"
  bouton compare officers octal:0.37 --heaps 1 --given \"a >= 1\" --map \"a - 1\" --grundy

Exit codes: 0 proved, 1 refuted, 2 bad input, 3 unknown.";

pub fn run(arguments: Arguments) -> Result<Exit> {
    let others = GameOptions::of_other(arguments.other_misere, arguments.other_set);
    let (game, other) = (arguments.rules.game(&arguments.game)?, others.game(&arguments.other)?);
    for options in [&arguments.rules, &others] {
        options.check_not_set(&arguments.request.scope.every)?;
    }
    let in_rules = |refusal: Refusal| {
        let is_other = refusal.place.as_ref().is_some_and(|place| place.text == Source::Other);
        refusal.in_rules(if is_other { other.name() } else { game.name() })
    };
    let limits = arguments.limits.limits();
    let compared = arguments.request.compare(&game, &other, &limits).map_err(in_rules)?;
    output::report(&compared, arguments.json)?;
    output::certificate(arguments.mona.as_deref(), || compared.verdict.to_mona())?;
    output::certificate(arguments.lean.as_deref(), || compared.verdict.to_lean(&limits))?;
    Ok(compared.status().into())
}
