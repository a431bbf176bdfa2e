//! What the caller allows a question to cost, and how it watches and stops the work.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Numeration;

/// Bounds on memory, work and threads, with hooks for progress and cancelling.
///
/// Work is counted in steps, not seconds, so that a refusal is the same on every machine.
/// A step is about a nanosecond of one core.
///
/// ```
/// # extern crate bouton_rules as bouton;
/// let limits = bouton::Limits::default().with_memory(100 << 20).with_threads(1);
/// assert_eq!(limits.memory(), 100 << 20);
/// ```
#[derive(Clone)]
pub struct Limits {
    memory: u64,
    work: u64,
    threads: usize,
    pub(crate) digits: Option<Numeration>,
    pub(crate) cancel: Cancel,
    /// Only the engine that put it here knows its type.
    pub(crate) checkpoint: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub(crate) log: Option<Arc<Listener>>,
}

/// What an engine resumes from and saves to: a `sequence::Checkpoint`.
pub trait Saving: Any + Send + Sync {}

type Listener = dyn Fn(&str) + Send + Sync;

impl Default for Limits {
    /// 2 GiB, 3·10¹¹ steps and every core.
    fn default() -> Self {
        Self {
            memory: 2 << 30,
            work: Self::DEFAULT_WORK,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            digits: None,
            cancel: Cancel::default(),
            checkpoint: None,
            progress: None,
            log: None,
        }
    }
}

impl Limits {
    #[doc(hidden)]
    pub const DEFAULT_WORK: u64 = 300_000_000_000;

    /// Allows this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Allows this many steps for each question.
    #[must_use]
    pub fn with_work(self, steps: u64) -> Self {
        Self { work: steps, ..self }
    }

    /// Allows this many threads, from 1 to 256. Answers do not depend on it.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, 256), ..self }
    }

    /// Lets automata read only these digits. Otherwise they are chosen from the rules and a table.
    #[must_use]
    pub fn with_digits(self, digits: Numeration) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// Stops the work soon after `cancel` is triggered.
    #[must_use]
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `report` now and then during long work, possibly from other threads.
    #[must_use]
    pub fn with_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Calls `log` with lines that say which methods are planned for a question, and how each
    /// ends. Their wording may change.
    #[must_use]
    pub fn with_log(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Some(Arc::new(log)), ..self }
    }

    /// Resumes and saves the sequence of the checkpoint's game. Other games are not affected.
    #[must_use]
    pub fn with_checkpoint(self, checkpoint: impl Saving) -> Self {
        Self { checkpoint: Some(Arc::new(checkpoint)), ..self }
    }

    /// The bytes allowed.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The steps allowed.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The threads allowed.
    pub fn threads(&self) -> usize {
        self.threads
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("memory", &self.memory)
            .field("work", &self.work)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// A switch that stops work from another thread. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a long task has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as "sieving".
    pub task: &'static str,
    /// Units finished.
    pub done: u64,
    /// Units in all, where that is known.
    pub total: Option<u64>,
}

impl Progress {
    #[doc(hidden)]
    pub fn new(task: &'static str, done: u64, total: Option<u64>) -> Self {
        Self { task, done, total }
    }
}
