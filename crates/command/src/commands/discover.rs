//! `bouton discover`

use std::path::{Path, PathBuf};

use bouton_front::code::Language;
use bouton_front::discover::{DiscoverRequest, Drawing};
use bouton_front::picture::ImageFormat;
use bouton_front::{Refusal, Result};
use bouton_rules::Error;

use super::extension;
use crate::checkpoint::CheckpointOptions;
use crate::failure::{Exit, note};
use crate::options::{GameOptions, LimitOptions};
use crate::{files, output};

/// Find a formula for the lost positions or the Grundy values, or a period, and prove it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in game, a family such as moore:2, or a .game file
    game: String,
    #[command(flatten)]
    request: DiscoverRequest,
    /// Write the rules and the result for the independent prover MONA
    #[arg(long, value_name = "FILE", conflicts_with = "max")]
    mona: Option<PathBuf>,
    /// Write the theorem with a proof that Lean 4 checks
    #[arg(long, value_name = "FILE", conflicts_with = "max")]
    lean: Option<PathBuf>,
    /// Draw the automaton as .dot or .svg, or write it for Walnut as .txt; with one heap, plot the values as .png or .svg
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print only source code that defines `lost`, or with --grundy `grundy`
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    code: Option<Language>,
    /// Print one JSON object
    #[arg(long)]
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
  bouton discover nim --misere
  bouton discover take.game --for k
  bouton discover lasker --heaps 1 --grundy
  bouton discover nim3 --heaps 3 --code cpp
  bouton discover nim2 --heaps 4 --given \"a == 1 and min(heaps) >= 1\"
  bouton discover kayles --heaps 1 --out kayles.png

Exit codes: 0 proved, 2 bad input, 3 unknown.";

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { mut request, mona, lean, out, .. } = arguments;
    let game = arguments.rules.game(&arguments.game)?;
    arguments.rules.check_not_set(&request.scope.every)?;
    let exports = mona.is_some() || lean.is_some();
    let plots = || !exports && request.is_of_sequence(&game);
    let drawing = out.as_deref().map(|path| drawing(path, plots())).transpose()?;
    request.automaton = exports || drawing.is_some_and(|it| !matches!(it, Drawing::Plot(_)));
    let paths = || mona.iter().chain(&lean).chain(&out);
    paths().try_for_each(|path| files::check_writable(path))?;
    arguments.checkpoint.check_apart_from(paths())?;
    let limits = arguments.checkpoint.attach(&game, arguments.limits.limits())?;
    let discovered = request.discover(&game, &limits).map_err(|it| it.in_rules(game.name()))?;

    match arguments.code {
        Some(language) => output::print(discovered.code(language)?)?,
        None => output::report(&discovered, arguments.json)?,
    }
    let no_automaton = || Error::nothing_found("no automaton is proved");
    output::certificate(mona.as_deref(), || discovered.to_mona()?.ok_or_else(no_automaton))?;
    output::certificate(lean.as_deref(), || discovered.to_lean())?;
    match out.as_deref().zip(drawing) {
        Some((path, drawing)) if discovered.can_draw(drawing) => {
            files::write_file(path, |file| discovered.draw(drawing, file))?;
            if drawing == Drawing::AutomatonForWalnut {
                discovered.walnut_note().iter().for_each(|it| note(it));
            }
        }
        Some((path, _)) => output::say_not_written(path, no_automaton().into()),
        None => {}
    }
    Ok(discovered.status().into())
}

/// What `--out` asks for.
fn drawing(path: &Path, plots: bool) -> Result<Drawing> {
    match extension(path).as_str() {
        "dot" | "gv" => Ok(Drawing::AutomatonAsDot),
        "txt" => Ok(Drawing::AutomatonForWalnut),
        other if plots => ImageFormat::of(other).map(Drawing::Plot).ok_or_else(|| {
            Refusal::bad_input(format!("cannot draw a picture as {}", path.display()))
                .with_help("end the name in `.png` or `.svg`")
        }),
        "svg" => Ok(Drawing::AutomatonAsSvg),
        _ => Err(Refusal::bad_input(format!("cannot draw an automaton as {}", path.display()))
            .with_help(
                "end the name in `.dot` or `.svg`, or in `.txt` for Walnut; \
                 `bouton table` draws positions",
            )),
    }
}
