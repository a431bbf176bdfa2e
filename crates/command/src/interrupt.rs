//! Ctrl-C, SIGTERM and SIGHUP. They end the process at once, unless something asks to tidy up first.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use bouton_rules::Cancel;

use crate::failure::Exit;

/// Work notices its cancelling far sooner, unless it waits for input or for a reader.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Plan {
    cancel_first: bool,
    got_ctrl_c: bool,
    farewell: Option<&'static str>,
    unfinished_files: Vec<PathBuf>,
}

static PLAN: LazyLock<Mutex<Plan>> = LazyLock::new(Mutex::default);

/// The switch in the command's limits.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

fn plan() -> MutexGuard<'static, Plan> {
    static HANDLER: Once = Once::new();
    // Without a handler the signal still ends the process, only less tidily.
    HANDLER.call_once(|| drop(listen()));
    PLAN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A handler would undo `nohup`, and a shell's shielding of its background jobs from Ctrl-C.
    let is_heeded = |&signal: &i32| !crate::machine::ignores(signal).unwrap_or(signal == SIGHUP);
    // With SIGXFSZ caught, a write past `ulimit -f` fails like one to a full disk.
    let caught = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded).chain([SIGXFSZ]);
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let listener = move || {
        signals.forever().filter(|&it| it != SIGXFSZ).for_each(|it| interrupted(it == SIGINT))
    };
    std::thread::Builder::new().spawn(listener).map(drop)
}

#[cfg(not(unix))]
fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| interrupted(true))
}

fn interrupted(by_ctrl_c: bool) {
    let mut plan = plan();
    plan.got_ctrl_c |= by_ctrl_c;
    if !plan.cancel_first || CANCEL.is_cancelled() {
        leave(&plan);
    }
    CANCEL.cancel();
    drop(std::thread::Builder::new().spawn(leave_once_saved));
}

fn leave_once_saved() {
    loop {
        std::thread::sleep(GRACE);
        let plan = plan();
        if plan.unfinished_files.is_empty() {
            leave(&plan);
        }
    }
}

fn leave(plan: &Plan) -> ! {
    crate::progress::clear();
    plan.unfinished_files.iter().for_each(|path| drop(std::fs::remove_file(path)));
    if let Some(farewell) = plan.farewell {
        drop(std::io::Write::write_all(&mut std::io::stdout(), farewell.as_bytes()));
        std::process::exit(Exit::Answered as i32);
    }
    if plan.got_ctrl_c {
        // A shell stops its loop only if the signal itself ended us. It then reports 130 too.
        #[cfg(unix)]
        drop(signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT));
    }
    std::process::exit(Exit::Interrupted as i32);
}

/// Ends the process as a signal asked, now that the work is saved.
pub fn leave_if_signalled() {
    if CANCEL.is_cancelled() {
        leave(&plan());
    }
}

/// From now on a write past `ulimit -f` is an error, and does not end the process.
pub fn heed() {
    drop(plan());
}

/// From now on the first signal cancels the work, so that it can be saved; a second one exits.
pub fn cancel_first() {
    plan().cancel_first = true;
}

/// From now on a signal is an ordinary way to leave.
pub fn leave_with(farewell: &'static str) {
    plan().farewell = Some(farewell);
}

/// Runs `work`; if a signal ends the process meanwhile, the file is removed.
pub fn removing<T>(path: &Path, work: impl FnOnce() -> T) -> T {
    plan().unfinished_files.push(path.into());
    let result = work();
    plan().unfinished_files.retain(|other| other != path);
    result
}
