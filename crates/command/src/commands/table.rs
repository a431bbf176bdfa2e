//! `bouton table`

use std::io::Write;
use std::path::{Path, PathBuf};

use bouton_front::table::{Format, Rows, TableRequest, npy};
use bouton_front::{Refusal, Result};
use bouton_rules::Game;

use super::extension;
use crate::checkpoint::CheckpointOptions;
use crate::failure::Exit;
use crate::options::{GameOptions, LimitOptions};
use crate::{files, output};

/// List, count or draw the lost positions, or the Grundy values
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in game, a family such as subtract:1,3,4, or a .game file
    game: String,
    #[command(flatten)]
    request: TableRequest,
    /// Print only the number of lost positions
    #[arg(long, conflicts_with_all = ["grundy", "out"])]
    count: bool,
    /// Print only the sum of this over the lost positions
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["count", "grundy", "out"])]
    sum: Option<String>,
    /// Write a file: .csv, .jsonl, .npy, .png, .svg, or .txt for an OEIS b-file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long, conflicts_with = "out")]
    json: bool,
    #[command(flatten)]
    rules: GameOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    checkpoint: CheckpointOptions,
}

const EXAMPLES: &str = "\
Examples:
  bouton table wythoff --max 20
  bouton table nim2-reduced --heaps 4 --max 1023 --count
  bouton table wythoff --max 1e18 --given \"a <= b\" --sum \"a + b\"
  bouton table nim --heaps 3 --max 255 --out nim.png
  bouton table kayles --heaps 1 --max 1000 --grundy --out kayles.txt";

pub fn run(arguments: Arguments) -> Result<Exit> {
    let game = arguments.rules.game(&arguments.game)?;
    write(arguments, &game).map_err(|refusal| refusal.in_rules(game.name()))
}

fn write(arguments: Arguments, game: &Game) -> Result<Exit> {
    arguments.checkpoint.check_apart_from(&arguments.out)?;
    let limits = arguments.checkpoint.attach(game, arguments.limits.limits())?;
    let rows = arguments.request.rows(game, &limits)?;
    if arguments.count || arguments.sum.is_some() {
        output::report(&rows.total(arguments.sum.as_deref())?, arguments.json)?;
        return Ok(Exit::Answered);
    }
    match &arguments.out {
        Some(path) => save(&rows, path)?,
        None => {
            let mut out = output::endless_stdout(false);
            rows.write(if arguments.json { Format::JsonLines } else { Format::Csv }, &mut out)?;
            out.flush()?;
        }
    }
    Ok(Exit::Answered)
}

fn save(rows: &Rows, path: &Path) -> Result<()> {
    let extension = extension(path);
    if extension == "npy" {
        return files::write_file(path, |file| npy::write(rows, tempfile::tempfile()?, file));
    }
    let format = Format::of(&extension).ok_or_else(|| {
        Refusal::bad_input(format!("cannot tell the format of {}", path.display()))
            .with_help("end it in .csv, .jsonl, .npy, .png, .svg, or .txt for a b-file")
    })?;
    files::write_file(path, |file| rows.write(format, file))
}
