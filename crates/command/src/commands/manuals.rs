//! `bouton completions` and `bouton man`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use bouton_front::Result;

use crate::Command;
use crate::failure::Exit;
use crate::output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bouton completions bash > bouton.bash && source bouton.bash")]
pub struct Completions {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bouton man | man -l -")]
pub struct Manual {}

pub fn completions(arguments: Completions) -> Result<Exit> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Command::command(), "bouton", &mut script);
    output::print(script)?;
    Ok(Exit::Answered)
}

pub fn manual() -> Result<Exit> {
    let mut command = Command::command().disable_help_subcommand(true);
    command.build();
    let whole = Man::new(command.clone());
    let mut page = Vec::new();
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    examples(&command, &mut page)?;
    for subcommand in command.get_subcommands() {
        let (part, mut sections) = (Man::new(subcommand.clone()), Vec::new());
        writeln!(page, ".SH \"BOUTON {}\"", subcommand.get_name().to_uppercase())?;
        part.render_description_section(&mut sections)?;
        // The generated synopsis lists every option, but none with its value.
        verbatim(&subcommand.clone().render_usage().to_string(), &mut sections)?;
        part.render_options_section(&mut sections)?;
        page.extend(
            String::from_utf8_lossy(&sections)
                .replace("\n.SH ", "\n.SS ")
                .replace(".SS DESCRIPTION\n", "")
                .bytes(),
        );
        examples(subcommand, &mut page)?;
    }
    output::print(page)?;
    Ok(Exit::Answered)
}

fn examples(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    verbatim(&command.get_after_help().map(ToString::to_string).unwrap_or_default(), page)
}

fn verbatim(text: &str, page: &mut Vec<u8>) -> io::Result<()> {
    writeln!(page, ".PP\n.nf\n{}\n.fi", text.replace('\\', "\\e").replace('-', "\\-"))
}
