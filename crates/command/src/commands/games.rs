//! `bouton games`

use std::io::Write;

use bouton_front::Result;
use bouton_front::json::{Object, about, write_line};
use bouton_rules::Game;

use crate::failure::Exit;
use crate::options::{GameOptions, read_rules};
use crate::output::{self, STRONG};

/// List the games, or show one's rules
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bouton games\n  bouton games nim3 > mine.game")]
pub struct Arguments {
    /// The game whose rules to print, as a starting point for your own
    game: Option<String>,
    /// Print a rule file of version 0.1 with the same meaning, but no text that has two readings
    #[arg(long, requires = "game", conflicts_with = "json")]
    upgrade: bool,
    /// One JSON object for each game
    #[arg(long)]
    json: bool,
}

const FAMILIES: [(&str, &str); 4] = [
    ("welter", "Another name for nim3."),
    ("moore:K", "Moore's Nim on up to K heaps at once."),
    (
        "subtract:SET",
        "Take an amount in the set from one heap: 1,3,4 or 1..5,9 or squares or primes.",
    ),
    ("octal:CODE", "Take and break by an octal or hexadecimal code: 0.77, .137, 4.07, 0.3F."),
];

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut out = output::stdout();
    let games = match &arguments.game {
        Some(path) if arguments.upgrade => {
            output::print(read_rules(path, Game::upgrade_rules)?)?;
            return Ok(Exit::Answered);
        }
        Some(name) => vec![GameOptions::default().game(name)?],
        None => Game::catalogue().collect(),
    };
    if arguments.json {
        for game in &games {
            let fields = about(game, &[]).with("title", game.title());
            write_line(
                &mut out,
                &fields.with("summary", game.summary()).with("rules", game.rules()),
            )?;
        }
    } else if arguments.game.is_some() {
        writeln!(out, "{}", games[0].rules().trim_end())?;
    } else {
        for game in &games {
            writeln!(out, "{STRONG}{:16}{STRONG:#} {}", game.name(), game.summary())?;
        }
        for (name, summary) in FAMILIES {
            writeln!(out, "{STRONG}{name:16}{STRONG:#} {summary}")?;
        }
        writeln!(
            out,
            "\n`bouton games NAME` prints a game's rules. The path of a .game file works as a name."
        )?;
    }
    out.flush()?;
    Ok(Exit::Answered)
}
