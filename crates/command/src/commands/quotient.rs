//! `bouton quotient`

use bouton_front::Result;
use bouton_front::quotient::QuotientRequest;

use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::output;

/// Find the misère quotient of a game whose heaps are independent
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in game, a family such as octal:0.123, or a .game file
    game: String,
    #[command(flatten)]
    request: QuotientRequest,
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
  bouton quotient kayles
  bouton quotient dawsons-kayles --max 30

Exit codes: 0 proved for all heaps, 2 bad input, 3 verified only up to some heap.";

pub fn run(arguments: Arguments) -> Result<Exit> {
    let game = arguments.rules.game(&arguments.game)?;
    let found = arguments.request.find(&game, &arguments.limits.limits());
    let found = found.map_err(|it| it.in_rules(game.name()))?;
    output::report(&found, arguments.json)?;
    Ok(found.status().into())
}
