//! Saves and resumes long sequences.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bouton_engines::sequence::{Checkpoint, Pause};
use bouton_front::{Refusal, Result};
use bouton_rules::{Error, Game, Limits, Shortage};

use crate::{files, interrupt, progress};

/// The least time between two saves while the work goes on.
const INTERVAL: Duration = Duration::from_secs(2);
/// Saving gets at most one part in so many of the time.
const WORK_PER_SAVE: u32 = 20;

/// Why the latest save failed.
static UNSAVED: Mutex<Option<String>> = Mutex::new(None);

#[derive(clap::Args, Default)]
pub struct CheckpointOptions {
    /// Save the Grundy values of one heap here as they are computed, and resume from them
    #[arg(long, value_name = "FILE", help_heading = "Limits")]
    checkpoint: Option<PathBuf>,
}

impl CheckpointOptions {
    pub fn is_given(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Refuses to let a result overwrite the checkpoint.
    pub fn check_apart_from<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let whole =
            |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let clashes =
            |output| self.checkpoint.as_ref().is_some_and(|own| whole(own) == whole(output));
        match outputs.into_iter().any(clashes) {
            true => Err(Refusal::bad_input("the checkpoint and the result need different files")),
            false => Ok(()),
        }
    }

    /// The limits, made to resume from the file and to save to it, on Ctrl-C too.
    pub fn attach(&self, game: &Game, limits: Limits) -> Result<Limits> {
        let Some(path) = self.checkpoint.clone() else { return Ok(limits) };
        let fresh =
            Checkpoint::new(game).map_err(|error| Refusal::from(error).about("--checkpoint"))?;
        let checkpoint = match read(&path, limits.memory())? {
            Some(bytes) => fresh.resume(&bytes).map_err(|error| {
                let help = "the file is left as it is; remove it, or name another";
                Refusal::from(error).about(path.display()).with_help(help)
            })?,
            None => fresh,
        };
        files::check_writable(&path)?;
        interrupt::cancel_first();
        let due = Mutex::new(Instant::now() + INTERVAL);
        Ok(limits.with_checkpoint(checkpoint.on_pause(move |pause| {
            let (mut due, start) =
                (due.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
            if pause.is_last() || start >= *due {
                save(&path, pause);
                *due = Instant::now() + INTERVAL.max(start.elapsed() * WORK_PER_SAVE);
            }
        })))
    }
}

/// `None` if there is no such file yet.
fn read(path: &Path, memory: u64) -> Result<Option<Vec<u8>>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Refusal::bad_input(format!("cannot read {}: {cause}", path.display()))
    };
    match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() => Err(unreadable(&"it is not a file")),
        Ok(found) if found.len() > memory => {
            let message = format!("{} is larger than the memory limit", path.display());
            Err(Error::too_large(message).short_of(Shortage::Memory(None)).into())
        }
        _ => std::fs::read(path).map(Some).map_err(|error| unreadable(&error.kind())),
    }
}

/// A failed save leaves the last one in place, and is no reason to throw the work away.
fn save(path: &Path, pause: Pause) {
    let saved = files::write_file(path, |file| Ok(file.write_all(&pause.to_bytes())?));
    let failure = saved.err().map(|it| format!("the checkpoint is not saved: {}", it.message));
    if let Some(failure) = failure.as_ref().filter(|_| !pause.is_last()) {
        progress::remark(&format!("note: {failure}; the work goes on, and will try again"));
    }
    *UNSAVED.lock().unwrap_or_else(PoisonError::into_inner) = failure;
}

/// A refusal if work was lost, so that a script does not count on resuming it.
pub fn unsaved() -> Option<Refusal> {
    UNSAVED.lock().unwrap_or_else(PoisonError::into_inner).take().map(Refusal::no_answer)
}
