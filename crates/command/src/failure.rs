//! Exit codes, and how a failure is shown.

use std::io::{self, Write};

use annotate_snippets::{Level, Renderer};
use bouton_front::diagnostic::diagnostic;
use bouton_front::{Kind, Place, Refusal, Source, Status, Wording, json};
use bouton_rules::Shortage;
use bouton_rules::error::Advice;

use crate::output::{self, STRONG};
use crate::{machine, progress};

pub const FLAGS: Wording = Wording { advise: as_flag, raise: how_to_raise };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    Refuted = 1,
    BadInput = 2,
    NoAnswer = 3,
    Interrupted = 130,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Proved => Self::Answered,
            Status::Refuted => Self::Refuted,
            Status::Unknown => Self::NoAnswer,
        }
    }
}

/// Prints a refusal to standard error, and gives its exit code.
pub fn report(refusal: &Refusal) -> Exit {
    let (exit, refusal) = match refusal.kind {
        Kind::ReaderLeft => return Exit::Answered,
        Kind::Cancelled => (Exit::Interrupted, &Refusal::no_answer("interrupted")),
        Kind::Input => (Exit::BadInput, refusal),
        Kind::Limit | Kind::Busy | Kind::Internal => (Exit::NoAnswer, refusal),
    };
    let label = if exit == Exit::BadInput { "error" } else { "no answer" };
    let place = refusal.place.as_deref().map(|place| (text_name(place), &place.exact));
    let diagnostic = diagnostic(Level::ERROR.with_name(label), &refusal.message, place);
    let mut text = Renderer::styled().render(&[diagnostic]);
    text.extend(refusal.helps(&FLAGS).map(|help| format!("\n{STRONG}help:{STRONG:#} {help}")));
    // With standard error gone too, the exit code is all that is left.
    let _ = writeln!(anstream::stderr(), "{text}");
    exit
}

/// The message and its help on one line.
pub fn in_one_line(refusal: &Refusal) -> String {
    let place = refusal.place.as_ref().map(|it| format!(" (rule on line {})", it.exact.line));
    let help: String = refusal.helps(&FLAGS).map(|help| format!("; {help}")).collect();
    format!("{}{}{help}", refusal.message, place.unwrap_or_default())
}

/// For text with two readings: prints its replacement to standard output, for a script to apply.
pub fn report_replacement(refusal: &Refusal) -> io::Result<()> {
    let Some(place @ Place { replacement: Some(text), exact, .. }) = refusal.place.as_deref()
    else {
        return Ok(());
    };
    let replacement = serde_json::json!({
        "in": text_name(place), "line": exact.line, "column": exact.column, "length": exact.length,
        "text": text,
    });
    let fields = serde_json::json!({ "error": refusal.message, "replacement": replacement });
    let mut out = output::stdout();
    json::write_line(&mut out, &fields).and_then(|()| out.flush())
}

pub fn note(message: &str) {
    progress::clear();
    // Without standard error, the result still stands.
    let _ = writeln!(anstream::stderr(), "{STRONG}note:{STRONG:#} {message}");
}

fn text_name(place: &Place) -> &str {
    match place.text {
        Source::Rules | Source::Other => &place.name,
        Source::Map => "--map",
        Source::Claim => "claim",
        Source::Given => "--given",
        Source::Sum => "--sum",
    }
}

fn as_flag(Advice { purpose, option, value }: &Advice) -> String {
    let quote = if value.contains([' ', '[']) { "\"" } else { "" };
    format!("{purpose}, as in `--{option} {quote}{value}{quote}`")
}

fn how_to_raise(shortage: Shortage) -> String {
    match shortage {
        Shortage::Memory(Some(bytes)) if bytes > *machine::MEMORY => {
            "`--memory` raises the limit, but this machine does not have that much".into()
        }
        Shortage::Memory(Some(bytes)) => {
            let (unit, letter) = if bytes < 1 << 30 { (1 << 20, 'M') } else { (1 << 30, 'G') };
            let size = bytes.saturating_add(bytes / 10).div_ceil(unit).max(1);
            format!("raise the limit with `--memory {size}{letter}`")
        }
        Shortage::Memory(None) => "`--memory` raises the limit, as in `--memory 8G`".into(),
        Shortage::Work(Some(steps)) => {
            format!("raise the limit with `--work {:.0e}`", steps as f64 * 2.0)
        }
        Shortage::Work(None) => "`--work` raises the limit, as in `--work 1e13`".into(),
    }
}

/// Why a file could not be used, without the name of any draft.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".into(),
        kind => kind.to_string(),
    }
}
