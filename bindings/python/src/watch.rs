//! Runs work without the GIL, while Ctrl-C and progress still reach Python.
//!
//! Python handles signals only on the thread that called, so the work stays on that thread, and
//! looks in on Python when it reports progress. A small question thus starts no thread.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use bouton::{Cancel, Progress};
use bouton_front::Result;
use pyo3::prelude::*;

use crate::errors::{Error, raised};

/// Taking the GIL may wait 5 ms for another thread, so it is done seldom.
const INTERVAL: Duration = Duration::from_millis(100);
/// Shorter work shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);

struct Watch {
    cancel: Cancel,
    shows_progress: bool,
    /// When the work first reported, and when Python was last looked in on.
    times: Option<(Instant, Instant)>,
    has_shown: bool,
    /// What a signal handler raised.
    error: Option<PyErr>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// The progress hook of all limits. It does nothing on the engines' own threads.
pub fn report(progress: Progress) {
    // Taken out, since a signal handler may ask a question of its own.
    let Some(mut watch) = WATCH.take() else { return };
    let now = Instant::now();
    let (start, last) = *watch.times.get_or_insert((now, now));
    if now - last >= INTERVAL && watch.error.is_none() {
        watch.times = Some((start, now));
        watch.has_shown |= watch.shows_progress && now - start >= QUIET_TIME;
        let looked = Python::try_attach(|py| {
            py.check_signals()?;
            if watch.has_shown { show(py, &progress.to_string()) } else { Ok(()) }
        });
        watch.error = looked.and_then(PyResult::err);
        if watch.error.is_some() {
            watch.cancel.cancel();
        }
    }
    WATCH.set(Some(watch));
}

fn show(py: Python, text: &str) -> PyResult<()> {
    py.import("bouton._display")?.call_method1("show_progress", (text,)).map(drop)
}

/// `cancel` is the switch in the limits that `work` uses, and `rules` names their text.
pub fn run<T: Send>(
    py: Python,
    cancel: &Cancel,
    shows_progress: bool,
    rules: &str,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let cancel = cancel.clone();
    let watch = Watch { cancel, shows_progress, times: None, has_shown: false, error: None };
    let outer = WATCH.replace(Some(watch));
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    if let Some(watch) = WATCH.replace(outer) {
        let cleared = if watch.has_shown { show(py, "") } else { Ok(()) };
        watch.error.map_or(cleared, Err)?;
    }
    match outcome {
        Ok(result) => result.map_err(|refusal| raised(refusal, rules)),
        Err(_) => Err(Error::new_err("bouton met a bug of its own; standard error says where")),
    }
}
