//! Reports on a terminal.

use std::io::{self, Write};

use anstyle::Style as Colours;
use bouton_front::text::{Role, Style};
use bouton_front::{Report, Text, as_flag, json};

use crate::failure::how_to_raise;
use crate::output::{self, BAD, GOOD, STRONG};

/// Prints a report to standard output, as a line of JSON or in words.
pub fn report(report: &impl Report, as_json: bool) -> io::Result<()> {
    let mut out = output::stdout();
    match as_json {
        true => json::write_line(&mut out, &report.json())?,
        false => text(&mut out, &report.text())?,
    }
    out.flush()
}

pub fn text(out: &mut impl Write, text: &Text) -> io::Result<()> {
    for line in &text.lines {
        match line.role {
            Role::Paragraph | Role::Preformatted | Role::Data => {}
            Role::Item => write!(out, "  ")?,
            Role::Help => write!(out, "{STRONG}help:{STRONG:#} ")?,
        }
        for span in &line.spans {
            let colours = match span.style {
                Style::Plain | Style::Code => Colours::new(),
                Style::Strong | Style::Formula => STRONG,
                Style::Good => GOOD,
                Style::Bad => BAD,
            };
            write!(out, "{colours}{}{colours:#}", span.text)?;
        }
        writeln!(out)?;
    }
    for help in text.remedy.iter().map(as_flag).chain(text.shortage.and_then(how_to_raise)) {
        writeln!(out, "{STRONG}help:{STRONG:#} {help}")?;
    }
    text.advice.iter().try_for_each(|advice| writeln!(out, "{advice}"))
}
