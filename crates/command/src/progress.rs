//! Progress on standard error: one line rewritten on a terminal, and a rare new line in a log.

use std::io::{self, IsTerminal, Read, Write, stderr};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bouton_rules::Progress;

/// Whether a line can be rewritten, which takes escape codes.
static REWRITES: LazyLock<bool> = LazyLock::new(|| {
    stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
});

static IS_OFF: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("BOUTON_NO_PROGRESS").is_some_and(|it| !it.is_empty()));

/// The time before the first line, so that quick work shows none, and between later ones.
fn pauses() -> (Duration, Duration) {
    let (first, later) = if *REWRITES { (500, 100) } else { (1500, 10_000) };
    (Duration::from_millis(first), Duration::from_millis(later))
}

struct Line {
    due: Instant,
    on_screen: bool,
}

fn line() -> MutexGuard<'static, Line> {
    static LINE: LazyLock<Mutex<Line>> =
        LazyLock::new(|| Mutex::new(Line { due: Instant::now(), on_screen: false }));
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the clock.
pub fn start() {
    line().due = Instant::now() + pauses().0;
}

/// Input that stops the clock while it is waited for.
pub struct Awaited<R>(pub R);

impl<R: Read> Read for Awaited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, result) = (Instant::now(), self.0.read(buffer));
        line().due += start.elapsed();
        result
    }
}

pub fn show(progress: Progress) {
    say(|| progress.to_string());
}

/// Shows the text, if one is due.
pub fn say(text: impl FnOnce() -> String) {
    let (mut line, now) = (line(), Instant::now());
    if now < line.due || *IS_OFF {
        return;
    }
    *line = Line { due: now + pauses().1, on_screen: *REWRITES };
    let text = if *REWRITES { format!("\r{}\x1b[K", text()) } else { text() + "\n" };
    let _ = stderr().write_all(text.as_bytes());
}

/// Makes room for a result.
pub fn clear() {
    let mut line = line();
    if std::mem::take(&mut line.on_screen) {
        line.due = Instant::now() + pauses().0;
        let _ = write!(stderr(), "\r\x1b[K");
    }
}

/// Writes a line that stays.
pub fn remark(text: &str) {
    clear();
    let _ = writeln!(stderr(), "{text}");
}
