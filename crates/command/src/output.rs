//! Where results go: standard output and whole files.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use bouton_front::text::Style as Markup;
use bouton_front::{Refusal, Report, Result, Text, json};
use bouton_rules::ErrorKind;

use crate::failure::{self, FLAGS};
use crate::{files, progress};

pub const STRONG: Style = Style::new().bold();

/// The end of a buffer: standard output, or a file.
pub struct Outlet<'a, W> {
    pub out: W,
    /// Errors then name the file. Without one, the line of progress has to make room.
    pub path: Option<&'a Path>,
    /// Whether what a closed pipe no longer takes is dropped, in place of an error.
    pub reader_may_leave: bool,
}

impl<W: Write> Outlet<'_, W> {
    /// Flush it at the end, or a full disk goes unnoticed.
    pub fn buffered(self) -> BufWriter<Self> {
        BufWriter::with_capacity(1 << 16, self)
    }

    fn failed(&self, error: io::Error) -> io::Result<()> {
        match (error.kind(), self.path) {
            (io::ErrorKind::BrokenPipe, _) if self.reader_may_leave => Ok(()),
            (kind, Some(path)) => Err(io::Error::new(kind, format!("{}: {error}", path.display()))),
            (_, None) => Err(error),
        }
    }
}

impl<W: Write> Write for Outlet<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.path.is_none() {
            progress::clear();
        }
        self.out.write(bytes).or_else(|error| self.failed(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().or_else(|error| self.failed(error))
    }
}

/// Buffered standard output. Styles are dropped unless it is a terminal and NO_COLOR is unset.
/// If the reader leaves, the command goes on, so that a verdict keeps its exit code and its files.
pub fn stdout() -> impl Write {
    Outlet { out: anstream::stdout(), path: None, reader_may_leave: true }.buffered()
}

/// The same for output that lasts as long as the input, and has to end when its reader leaves.
/// Bulk data has no styles, and is not searched for them.
pub fn endless_stdout(has_styles: bool) -> impl Write {
    let out: Box<dyn Write> =
        if has_styles { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
    Outlet { out, path: None, reader_may_leave: false }.buffered()
}

/// Prints text that has no styles, such as source code.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = stdout();
    out.write_all(text.as_ref()).and_then(|()| out.flush())
}

/// Prints a report, as a line of JSON or in words.
pub fn report(report: &impl Report, as_json: bool) -> io::Result<()> {
    let mut out = stdout();
    match as_json {
        true => json::write_line(&mut out, &report.fields())?,
        false => text(&mut out, report.text())?,
    }
    out.flush()
}

pub fn text(out: &mut impl Write, text: Text) -> io::Result<()> {
    let paint = |markup, words: &str| {
        let style = match markup {
            Markup::Plain | Markup::Code => Style::new(),
            Markup::Strong | Markup::Formula => STRONG,
            Markup::Good => AnsiColor::Green.on_default().bold(),
            Markup::Bad => AnsiColor::Red.on_default().bold(),
        };
        format!("{style}{words}{style:#}")
    };
    let text = text.with_options(&FLAGS);
    out.write_all(text.painted(paint).as_bytes())?;
    text.advice.iter().try_for_each(|advice| writeln!(out, "{advice}"))
}

/// Writes a certificate if one was asked for, or says why there is none. The verdict stands
/// either way.
pub fn certificate(
    path: Option<&Path>,
    text: impl FnOnce() -> bouton_rules::Result<String>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    match text() {
        Ok(text) => files::write_file(path, |file| Ok(file.write_all(text.as_bytes())?))?,
        Err(error) if error.kind() == ErrorKind::Limit => say_not_written(path, error.into()),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

pub fn say_not_written(path: &Path, reason: Refusal) {
    failure::report(&reason.about(format!("{} was not written", path.display())));
}
