//! `bouton solve --file`: one answer for each row, as the rows arrive.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use bouton_front::json::{Object, about, write_line};
use bouton_front::{Kind, Refusal, Result};
use bouton_rules::Game;
use bouton_solver::Solvers;
use bouton_solver::input::{Cases, Entry, Layout, Row, Rows};

use super::Arguments;
use super::timed::Timed;
use crate::failure::{Exit, in_one_line};
use crate::{options, output, progress};

/// How long an answer may wait in the buffer while later rows are worked on.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Sends the answers so far before waiting for more input, so that a program can converse with us.
struct FlushFirst<'a, W> {
    input: Box<dyn Read>,
    out: &'a RefCell<W>,
}

impl<W: Write> Read for FlushFirst<'_, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A failure comes up again at the next write.
        let _ = self.out.borrow_mut().flush();
        progress::Awaited(&mut self.input).read(buffer)
    }
}

pub fn run(path: &Path, game: &Game, solvers: Solvers, arguments: &Arguments) -> Result<Exit> {
    let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
    let input: Box<dyn Read + Send> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?)
    };
    let style = &arguments.style;
    let out = RefCell::new(output::endless_stdout(!style.json && style.say.is_none()));
    let flushing = |input| FlushFirst { input, out: &out };
    let mut batch = Batch { name, game, solvers, arguments, out: &out, tally: Tally::default() };
    let finished = if let Some(layout) = &arguments.read {
        let layout = Layout::new(layout, game, Some(options::rule_text));
        let layout = layout.map_err(|error| Refusal::from(error).about("--read"))?;
        batch.answer_all(Cases::new(flushing(input as Box<dyn Read>), layout))
    } else {
        let input = Timed::new(input).map_err(|error| unreadable(&batch.name, &error))?;
        let mut rows =
            Rows::new(flushing(Box::new(input)), game).with_rule_files(options::rule_text);
        if let Some(columns) = &arguments.columns {
            let chosen = rows.with_columns(&Vec::from_iter(columns.split(',')));
            rows = chosen.map_err(|error| Refusal::from(error).about("--columns"))?;
        }
        batch.answer_all(rows.filter(|row| !row.as_ref().is_err_and(Timed::is_pause)))
    };
    match finished {
        Err(refusal) if refusal.kind != Kind::ReaderLeft => Err(refusal),
        // If the reader has left, the rows so far still decide the exit code.
        _ => batch.tally.exit(&batch.name),
    }
}

/// Whether the row is about another game.
fn leaves(game: &Game, entry: &Entry) -> bool {
    match entry {
        Entry::Position(position) => !position.game().setup.same_game(&game.setup),
        other => matches!(other, Entry::Sum(_)),
    }
}

fn unreadable(name: &str, error: &io::Error) -> Refusal {
    Refusal::bad_input(format!("cannot read {name}: {error}"))
}

struct Batch<'a, W> {
    name: String,
    game: &'a Game,
    solvers: Solvers,
    arguments: &'a Arguments,
    out: &'a RefCell<W>,
    tally: Tally,
}

impl<W: Write> Batch<'_, W> {
    fn answer_all(&mut self, rows: impl Iterator<Item = io::Result<Row>>) -> Result<()> {
        let mut flushed = Instant::now();
        for row in rows {
            self.answer(row.map_err(|error| unreadable(&self.name, &error))?)?;
            if flushed.elapsed() > FLUSH_INTERVAL {
                self.out.borrow_mut().flush()?;
                progress::say(|| format!("answering: {} rows", self.tally.rows));
                flushed = Instant::now();
            }
        }
        Ok(self.out.borrow_mut().flush()?)
    }

    fn answer(&mut self, Row { line, entry, .. }: Row) -> Result<()> {
        let (style, tally) = (&self.arguments.style, &mut self.tally);
        let out = &mut *self.out.borrow_mut();
        let written = match entry {
            entry if self.arguments.checkpoint.is_given() && leaves(self.game, &entry) => Err(
                Refusal::bad_input("a checkpoint belongs to one game, with one set of parameters"),
            ),
            Entry::Position(position) => {
                style.answer(&[position], Some(line), &mut self.solvers, out)
            }
            Entry::Sum(parts) => style.answer(&parts, Some(line), &mut self.solvers, out),
            Entry::Bad(error) => Err(error.into()),
            Entry::Note(note) => {
                tally.headings += 1;
                progress::remark(&format!("note: line {line}: {note}"));
                return Ok(());
            }
        };
        tally.rows += 1;
        let refusal = match written {
            Ok(written) => return Ok(written?),
            Err(refusal) => refusal,
        };
        match refusal.kind {
            Kind::Cancelled => return Err(refusal),
            Kind::Input => tally.bad += 1,
            _ => tally.unanswered += 1,
        }
        let error = in_one_line(&refusal);
        Ok(match style.json {
            true => write_line(out, &about(self.game, &[]).with("line", line).with("error", error)),
            false => writeln!(out, "line {line}: error: {error}"),
        }?)
    }
}

#[derive(Default)]
struct Tally {
    rows: usize,
    bad: usize,
    unanswered: usize,
    headings: usize,
}

impl Tally {
    fn exit(&self, name: &str) -> Result<Exit> {
        let Self { rows, bad, unanswered, headings } = *self;
        match (bad, unanswered) {
            (0, 0) if rows == 0 && headings > 0 => {
                Err(Refusal::bad_input(format!("{name} has text, but no position")))
            }
            (0, 0) => {
                if rows == 0 {
                    progress::remark(&format!("note: {name} has no position"));
                }
                Ok(Exit::Answered)
            }
            (0, _) => Err(Refusal::no_answer(format!(
                "{name}: {unanswered} of {rows} rows went beyond a limit"
            ))),
            _ => Err(Refusal::bad_input(format!(
                "{name}: {} of {rows} rows could not be answered",
                bad + unanswered
            ))),
        }
    }
}
