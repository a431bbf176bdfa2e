//! The `bouton` command. It is in the library so that the Python wheel can hold it too.

mod checkpoint;
mod commands;
mod failure;
mod files;
mod interrupt;
pub mod machine;
mod options;
mod output;
mod progress;
mod server;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use bouton_front::Result;
use failure::Exit;

/// Solve, play and prove Nim-like games.
#[derive(Parser)]
#[command(name = "bouton", bin_name = "bouton", version, max_term_width = 100)]
#[command(after_help = EXAMPLES)]
enum Command {
    Solve(commands::solve::Arguments),
    Play(commands::play::Arguments),
    Games(commands::games::Arguments),
    Table(commands::table::Arguments),
    Discover(commands::discover::Arguments),
    Prove(commands::prove::Arguments),
    Compare(commands::compare::Arguments),
    Quotient(commands::quotient::Arguments),
    Serve(commands::serve::Arguments),
    Completions(commands::manuals::Completions),
    Man(commands::manuals::Manual),
}

const EXAMPLES: &str = "\
Examples:
  bouton solve nim2 3 5 8 --explain
  bouton play nim3
  bouton discover nim2-reduced --heaps 3

Exit codes: 0 answered or proved, 1 the claim is false, 2 bad input, 3 no answer, 130 interrupted.
Output is coloured only on a terminal, and not if NO_COLOR is set.";

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Command::Solve(arguments) => commands::solve::run(arguments),
            Command::Play(arguments) => commands::play::run(arguments),
            Command::Games(arguments) => commands::games::run(arguments),
            Command::Table(arguments) => commands::table::run(arguments),
            Command::Discover(arguments) => commands::discover::run(arguments),
            Command::Prove(arguments) => commands::prove::run(arguments),
            Command::Compare(arguments) => commands::compare::run(arguments),
            Command::Quotient(arguments) => commands::quotient::run(arguments),
            Command::Serve(arguments) => commands::serve::run(arguments),
            Command::Completions(arguments) => commands::manuals::completions(arguments),
            Command::Man(_) => commands::manuals::manual(),
        }
    }
}

/// Runs a command line, which starts with the name of the program, and gives the exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    progress::start();
    let matches = Command::command().get_matches_from(arguments);
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let flags = matches.subcommand().map(|(_, flags)| flags);
    let wants_json = flags.is_some_and(|it| matches!(it.try_get_one("json"), Ok(Some(true))));
    let result = machine::narrow_vectors().and_then(|()| command.run());
    progress::clear();
    let exit = result.unwrap_or_else(|refusal| {
        if wants_json {
            // The message and the exit code still say what is wrong.
            let _ = failure::report_replacement(&refusal);
        }
        failure::report(&refusal)
    });
    let exit = checkpoint::unsaved().map_or(exit, |refusal| failure::report(&refusal));
    interrupt::leave_if_signalled();
    exit as u8
}
