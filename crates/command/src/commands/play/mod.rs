//! `bouton play`

mod board;
mod session;
mod typed;

use bouton_front::page::Strength;
use bouton_front::{Refusal, Result};
use bouton_rules::{Game, Position};
use bouton_solver::Solver;
use clap::ValueEnum;

use super::solve;
use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::{interrupt, output, progress};
use session::{Player, Session};

/// Play in the terminal, against the computer or another person
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bouton play nim2 3 5 8
  bouton play nim3 --level easy --first computer --seed 7
  bouton play wythoff 10 14 --against person")]
pub struct Arguments {
    /// A name from `bouton games`, or the path of a .game file
    game: String,
    /// The heap sizes to start from [default: a small position that the first player can win]
    #[arg(value_name = "HEAP", allow_negative_numbers = true)]
    heaps: Vec<String>,
    /// Who your opponent is
    #[arg(long, value_enum, default_value = "computer")]
    against: Opponent,
    /// Who starts
    #[arg(long, value_enum, default_value = "me")]
    first: First,
    /// How well the computer plays
    #[arg(long, value_enum, default_value = "perfect")]
    level: Strength,
    /// Makes the computer's choices repeatable
    #[arg(long, value_name = "N", value_parser = bouton_front::number::<u64>)]
    seed: Option<u64>,
    #[command(flatten)]
    rules: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Opponent {
    Computer,
    #[value(alias = "human")]
    Person,
}

#[derive(Clone, Copy, ValueEnum)]
enum First {
    #[value(alias = "you", alias = "human")]
    Me,
    Computer,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let game = arguments.rules.game(&arguments.game)?;
    let limits = arguments.limits.limits();
    let mut solver = Solver::new(&game).with_limits(limits.clone());
    let start: Position = match &arguments.heaps[..] {
        [] => opening(&game, &mut solver)?,
        heaps => solve::position(&game, heaps)?,
    };
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..));
    let computer = Player::Computer { level: arguments.level.into(), seed };
    let players = match (arguments.against, arguments.first) {
        (Opponent::Computer, First::Me) => [Player::Person("You"), computer],
        (Opponent::Computer, First::Computer) => [computer, Player::Person("You")],
        (Opponent::Person, First::Me) => [Player::Person("Player 1"), Player::Person("Player 2")],
        (Opponent::Person, First::Computer) => {
            return Err(Refusal::bad_input("the computer cannot start a game between two people"));
        }
    };
    interrupt::leave_with("\nGame stopped.\n");
    if matches!(arguments.against, Opponent::Computer) {
        // Better to refuse now than in the middle of the game.
        solver.outcome(&start).map_err(|error| Refusal::from(error).in_rules(game.name()))?;
    }
    let typed = std::io::BufReader::new(progress::Awaited(std::io::stdin()));
    Session::new(start, players, solver, limits, output::endless_stdout(true)).run(typed)?;
    Ok(Exit::Answered)
}

fn opening(game: &Game, solver: &mut Solver) -> Result<Position> {
    bouton_solver::play::opening(solver)?.ok_or_else(|| {
        Refusal::bad_input(format!("found no small position of {} to start from", game.name()))
            .with_help("give the heaps after the game")
    })
}
