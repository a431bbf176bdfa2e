//! Shares a sweep among threads. Each takes a *lane*, and stays behind the lane before it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use bouton_rules::budget::Budget;
use bouton_rules::{Error, Result};

/// Less work than this is not worth starting threads for.
const MIN_SHARED_STEPS: f64 = if cfg!(test) { 0.0 } else { 2e6 };
/// A lane may take seconds, and the caller wants to hear of us several times a second.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// A lane and a column each fit half a word.
const LAST_COLUMN: u64 = u32::MAX as u64;

/// In a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Progress(AtomicU64);

pub(super) struct Wavefront {
    lanes: usize,
    /// For each thread, its lane and the first column that it has not finished.
    progress: Vec<Progress>,
    stopped: AtomicBool,
    budget: Budget,
}

pub(super) struct Lane<'a> {
    pub index: usize,
    front: &'a Wavefront,
    /// The lane before is known to have finished the columns below this.
    cleared: u64,
}

/// Stops the other threads if this one panics, so that they do not wait for ever.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Ordering::Relaxed);
    }
}

impl Wavefront {
    pub fn new(lanes: usize, columns: i64, steps: f64, budget: &Budget) -> Self {
        let fits = (lanes as u64).max(columns as u64) < LAST_COLUMN;
        let shared = fits && columns > 1 && steps >= MIN_SHARED_STEPS;
        let threads = if shared { budget.threads().min(lanes) } else { 1 };
        let progress = (0..threads).map(|_| Progress::default()).collect();
        Self { lanes, progress, stopped: AtomicBool::new(false), budget: budget.clone() }
    }

    pub fn threads(&self) -> usize {
        self.progress.len()
    }

    /// Works through the lanes, and hands their results to `take` in order, on this thread.
    pub fn run<State, Output: Send>(
        &self,
        start: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, &mut Lane) -> Result<Output> + Sync,
        mut take: impl FnMut(Output) -> ControlFlow<()>,
    ) -> Result<()> {
        self.progress.iter().for_each(|progress| progress.0.store(0, Ordering::Relaxed));
        let outputs = |thread: usize| {
            let (mut state, work) = (start(), &work);
            (thread..self.lanes).step_by(self.threads()).map(move |index| {
                let mut lane = Lane { index, front: self, cleared: 0 };
                work(&mut state, &mut lane).inspect(|_| lane.publish(LAST_COLUMN))
            })
        };
        let mut drain = |outputs: &mut dyn Iterator<Item = Result<Output>>| {
            for output in outputs {
                if take(output?).is_break() {
                    break;
                }
            }
            Ok(())
        };
        if self.threads() == 1 {
            return drain(&mut outputs(0));
        }
        std::thread::scope(|scope| {
            let _alarm = Alarm(&self.stopped);
            let spawn = |thread: usize| {
                let ((sender, receiver), outputs) = (sync_channel(1), &outputs);
                let send_all = move || {
                    let _alarm = Alarm(&self.stopped);
                    outputs(thread).try_for_each(|output| {
                        let failed = output.is_err();
                        sender.send(output).ok().filter(|()| !failed)
                    })
                };
                let spawned = std::thread::Builder::new().spawn_scoped(scope, send_all);
                spawned.map(|_| receiver).map_err(|_| Error::too_large("could not start a thread"))
            };
            let receivers = (0..self.threads()).map(spawn).collect::<Result<Vec<_>>>();
            let result = receivers.and_then(|receivers| {
                let in_turn = receivers.iter().cycle().take(self.lanes);
                drain(&mut in_turn.map_while(|receiver| self.receive(receiver)))
            });
            self.stopped.store(result.is_err() || self.is_unfinished(), Ordering::Relaxed);
            result
        })
    }

    fn receive<T>(&self, receiver: &Receiver<T>) -> Option<T> {
        loop {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.budget.repeat_report(),
                received => return received.ok(),
            }
        }
    }

    fn is_unfinished(&self) -> bool {
        let last = self.lanes - 1;
        let progress = self.progress[last % self.threads()].0.load(Ordering::Relaxed);
        progress != (last as u64) << 32 | LAST_COLUMN
    }
}

impl Lane<'_> {
    /// Waits until the lane before has finished this column.
    #[inline]
    pub fn wait_for(&mut self, column: i64) -> Result<()> {
        let column = (column as u64).min(LAST_COLUMN - 1);
        if column < self.cleared || self.index == 0 || self.front.threads() == 1 {
            return Ok(());
        }
        let (before, front) = (self.index - 1, self.front);
        for attempt in 0u64.. {
            let progress = front.progress[before % front.threads()].0.load(Ordering::Acquire);
            self.cleared = progress.saturating_sub((before as u64) << 32);
            if column < self.cleared {
                break;
            }
            if front.stopped.load(Ordering::Relaxed) {
                return Err(Error::cancelled());
            }
            match attempt {
                ..50 => std::hint::spin_loop(),
                50..2000 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(attempt.min(20_000) / 20)),
            }
        }
        Ok(())
    }

    /// Says that this lane has finished the columns below this one.
    #[inline]
    pub fn reach(&self, column: i64) {
        self.publish(column as u64);
    }

    fn publish(&self, column: u64) {
        let progress = &self.front.progress[self.index % self.front.threads()].0;
        progress.store((self.index as u64) << 32 | column, Ordering::Release);
    }
}
