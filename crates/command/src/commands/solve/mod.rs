//! `bouton solve`

mod file;
mod timed;

use std::io::{self, Write};
use std::path::PathBuf;

use bouton_front::json::{Object, write_line};
use bouton_front::solve::SolveRequest;
use bouton_front::{Refusal, Report, Result};
use bouton_rules::{Game, Outcome, Position};
use bouton_solver::{Solvers, input};

use crate::checkpoint::CheckpointOptions;
use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::output;

/// Say who wins a position, and how
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bouton solve nim2 3 5 8 --explain
  bouton solve nim3 --file positions.csv --json
  bouton solve nim --file - --read \"tests n heaps[n]\" --say first,second
  bouton solve kayles 7 + nim 3 4")]
pub struct Arguments {
    /// A name from `bouton games`, or the path of a .game file
    game: String,
    /// The heap sizes, after any parameters such as k=3; `+ GAME HEAP...` adds another game, to make a sum
    #[arg(value_name = "HEAP", allow_negative_numbers = true)]
    heaps: Vec<String>,
    /// Read one position a line; - is standard input
    #[arg(long, conflicts_with = "heaps")]
    file: Option<PathBuf>,
    /// Read only these columns of the file: names from its header, or numbers from 1
    #[arg(long, value_name = "A,B", requires = "file", conflicts_with = "heaps")]
    columns: Option<String>,
    /// Read the file as a contest's input, with its numbers named as in "tests n k heaps[n]"
    #[arg(long, value_name = "LAYOUT", requires = "file")]
    #[arg(conflicts_with_all = ["heaps", "columns"])]
    read: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    rules: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    checkpoint: CheckpointOptions,
}

#[derive(clap::Args)]
struct Style {
    #[command(flatten)]
    request: SolveRequest,
    /// One JSON object for each position
    #[arg(long)]
    json: bool,
    /// Print only the first word for a win, and the second for a loss
    #[arg(long, value_name = "WIN,LOSS", value_parser = two_words, allow_hyphen_values = true,
          conflicts_with_all = ["json", "explain"])]
    say: Option<[String; 2]>,
}

fn two_words(text: &str) -> std::result::Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [win, loss] if !win.is_empty() && !loss.is_empty() => Ok([win.into(), loss.into()]),
        _ => Err("write the word for a win, a comma, and the word for a loss: first,second"),
    }
}

impl Style {
    /// Solves a position or a sum, and writes the answer; the inner error is that of the writing.
    /// A row of a file has a `line`, and gets one line of text unless reasons were asked for.
    fn answer(
        &self,
        parts: &[Position],
        line: Option<usize>,
        solvers: &mut Solvers,
        out: &mut impl Write,
    ) -> Result<io::Result<()>> {
        if let Some([win, loss]) = &self.say {
            let outcome = match parts {
                [position] => solvers.outcome(position)?,
                _ => solvers.sum(parts)?.outcome(),
            };
            return Ok(writeln!(out, "{}", if outcome == Outcome::Win { win } else { loss }));
        }
        let solved = self.request.solve(parts, solvers)?;
        Ok(match line {
            _ if self.json => write_line(out, &solved.fields().with_some("line", line)),
            None => output::text(out, solved.text()),
            Some(_) if self.request.explain => output::text(out, solved.text()).and(writeln!(out)),
            Some(_) => writeln!(out, "{}", solved.in_one_line()),
        })
    }
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let (game, style) = (arguments.rules.game(&arguments.game)?, &arguments.style);
    let is_sum = arguments.heaps.iter().any(|word| word == "+");
    if is_sum && arguments.rules.any_given() {
        return Err(Refusal::bad_input("a sum takes no --misere, --set, --token or --state")
            .with_help("a part's parameters follow its name, as in `my.game k=3 10 + nim 4`"));
    }
    if is_sum && arguments.checkpoint.is_given() {
        return Err(Refusal::bad_input("a checkpoint belongs to one game, so a sum takes none"));
    }
    let mut parts = Vec::new();
    for words in arguments.heaps.split(|word| word == "+").filter(|_| arguments.file.is_none()) {
        let part = match words.split_first() {
            _ if parts.is_empty() => position(&game, words)?,
            Some((name, words)) => position(&arguments.rules.game(name)?, words)?,
            None => return Err(Refusal::bad_input("a game and its heaps must follow each `+`")),
        };
        parts.push(part);
    }
    let played = parts.first().map_or(&game, Position::game);
    let limits = arguments.checkpoint.attach(played, arguments.limits.limits())?;
    let max_moves = if style.say.is_some() { 0 } else { style.request.moves as usize };
    let mut solvers = Solvers::new(limits).with_max_moves(max_moves);
    if let Some(path) = &arguments.file {
        return file::run(path, &game, solvers, &arguments);
    }
    let mut out = output::stdout();
    let written = style.answer(&parts, None, &mut solvers, &mut out);
    written.map_err(|refusal| if is_sum { refusal } else { refusal.in_rules(game.name()) })??;
    out.flush()?;
    Ok(Exit::Answered)
}

/// The position that the command line's words give.
pub fn position(game: &Game, words: &[String]) -> Result<Position> {
    if words.is_empty() {
        let name = game.name();
        let sizes = ["3", "5", "8"].into_iter().cycle().take(game.heap_count().unwrap_or(3));
        let example = format!(
            "give them after the game, as in `{name} {}`",
            sizes.collect::<Vec<_>>().join(" ")
        );
        return Err(Refusal::bad_input("the heaps are missing").with_help(example));
    }
    // The shell has already said where these words end, so two spaces rule out thousands.
    Ok(input::position(game, &words.join("  "))?)
}
