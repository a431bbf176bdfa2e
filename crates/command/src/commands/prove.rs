//! `bouton prove`

use std::path::PathBuf;

use bouton_front::Result;
use bouton_front::prove::ProveRequest;

use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::output;

/// Prove or refute, for heaps of every size, a claim about which positions are lost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in game, a family such as moore:2, or a .game file
    game: String,
    #[command(flatten)]
    request: ProveRequest,
    /// Write the rules and the claim for the independent prover MONA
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
    #[command(flatten)]
    limits: LimitOptions,
}

const EXAMPLES: &str = "\
Examples:
  bouton prove nim \"xor(heaps) == 0\"
  bouton prove take.game --for k \"xor(h % (k + 1) for h in heaps) == 0\"
  bouton prove nim3 --heaps 3 \"(a+1) ^ (b+1) ^ (c+1) == 0\"
  bouton prove nim3 --heaps 2 \"grundy == (a ^ b) - 1\"
  bouton prove nim2 --heaps 4 \"b ^ c ^ d == 0\" --given \"a == 1 and min(heaps) >= 1\"
  bouton prove kayles --heaps 1 \"a < 71 or grundy(a + 12) == grundy\"

Exit codes: 0 proved, 1 refuted, 2 bad input, 3 unknown.";

pub fn run(arguments: Arguments) -> Result<Exit> {
    let game = arguments.rules.game(&arguments.game)?;
    arguments.rules.check_not_set(&arguments.request.scope.every)?;
    let limits = arguments.limits.limits();
    let decided = arguments.request.prove(&game, &limits).map_err(|it| it.in_rules(game.name()))?;
    output::report(&decided, arguments.json)?;
    output::certificate(arguments.mona.as_deref(), || decided.verdict.to_mona(&limits))?;
    output::certificate(arguments.lean.as_deref(), || decided.verdict.to_lean(&limits))?;
    Ok(decided.status().into())
}
