//! The running account of one question against the caller's limits.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Stop;
use crate::narrow::whole;
use crate::{Error, Limits, Progress, Result, Shortage};

/// Where a method reports no progress, the steps spent are reported this often. It leaves room for
/// steps that are many times slower than usual.
const SILENCE: u64 = 20_000_000;
/// After a method's own report, which says more, its next one is awaited for longer.
const SILENCE_AFTER_REPORT: u64 = 200_000_000;

#[derive(Debug)]
struct Account {
    limits: Limits,
    spent: AtomicU64,
    /// The value of `spent` at which progress is overdue.
    report_at: AtomicU64,
    last_report: Mutex<Option<Progress>>,
}

/// Shared by all threads that work on one question.
#[derive(Clone, Debug)]
pub struct Budget {
    account: Arc<Account>,
    /// How many plans it is a step of; `None` if they are too many to log.
    depth: Option<usize>,
    /// The value of `spent` at which this budget, or this share of one, runs out.
    ceiling: u64,
    /// The same for a job that has not begun, by its estimate.
    estimate_ceiling: u64,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self {
            account: Arc::new(Account {
                limits: limits.clone(),
                spent: 0.into(),
                report_at: SILENCE.into(),
                last_report: None.into(),
            }),
            depth: Some(0),
            ceiling: limits.work(),
            estimate_ceiling: u64::MAX,
        }
    }

    fn share(&self, steps: u64) -> Self {
        let ceiling = self.spent().saturating_add(steps).min(self.ceiling);
        Self { account: self.account.clone(), ceiling, ..*self }
    }

    /// A part of what is left, for one step of a plan, whose jobs may be estimated at up to
    /// `estimate`. What it spends counts here too.
    pub fn step(&self, steps: u64, estimate: u64) -> Self {
        let estimate_ceiling = self.spent().saturating_add(estimate).min(self.estimate_ceiling);
        Self { depth: self.depth.map(|depth| depth + 1), estimate_ceiling, ..self.share(steps) }
    }

    /// The same budget, for the countless small questions of a table.
    pub fn unlogged(&self) -> Self {
        Self { depth: None, ..self.clone() }
    }

    pub fn log(&self, line: impl FnOnce() -> String) {
        if let (Some(log), Some(depth)) = (&self.account.limits.log, self.depth) {
            log(&format!("{}{}", "    ".repeat(depth), line()));
        }
    }

    pub fn memory(&self) -> u64 {
        self.account.limits.memory()
    }

    pub fn threads(&self) -> usize {
        self.account.limits.threads()
    }

    /// The only digits that automata may read, if the caller has chosen.
    pub fn digits(&self) -> Option<crate::Numeration> {
        self.account.limits.digits
    }

    pub fn work_limit(&self) -> u64 {
        self.account.limits.work()
    }

    pub fn checkpoint<T: 'static>(&self) -> Option<&T> {
        self.account.limits.checkpoint.as_ref()?.downcast_ref()
    }

    pub fn spent(&self) -> u64 {
        self.account.spent.load(Ordering::Relaxed)
    }

    pub fn work_left(&self) -> u64 {
        self.ceiling.saturating_sub(self.spent())
    }

    /// Records work, and fails once it runs out or is cancelled. Call it every few milliseconds.
    pub fn spend(&self, steps: u64) -> Result<()> {
        if self.account.limits.cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        let spent = self.account.spent.fetch_add(steps, Ordering::Relaxed).saturating_add(steps);
        if spent >= self.account.report_at.load(Ordering::Relaxed) {
            self.tell(Progress { task: "working", done: spent, total: None }, SILENCE);
        }
        if spent <= self.ceiling { Ok(()) } else { Err(self.exhausted()) }
    }

    /// Whether it ends before the caller's limit does.
    pub fn is_share(&self) -> bool {
        self.ceiling < self.account.limits.work()
    }

    fn exhausted(&self) -> Error {
        if self.is_share() {
            return Error::stopped(Stop::Share, "the attempt used up its share of the work");
        }
        let limit = steps_in_words(self.ceiling as f64);
        Error::stopped(Stop::Limit, format!("the work limit of {limit} ran out"))
            .short_of(Shortage::Work(None))
    }

    pub fn beyond_share() -> Error {
        Error::stopped(Stop::Share, "the attempt would pass its share of the work")
    }

    /// Refuses a job by its estimate, before anything is allocated. `job` reads like "this table".
    pub fn afford(&self, job: &str, bytes: f64, steps: f64) -> Result<()> {
        let known = |amount: f64| Some(whole(amount));
        let (need, limit, shortage) = if bytes > self.memory() as f64 {
            let need = format!("{} of memory", bytes_in_words(bytes));
            let mut limit = bytes_in_words(self.memory() as f64);
            let mut shortage = Shortage::Memory(known(bytes));
            let work_factor = steps / self.account.limits.work() as f64;
            if work_factor > 1.0 && steps.is_finite() {
                limit +=
                    &format!(", and its {} would pass the work limit too", steps_in_words(steps));
                // The limit that is further off says how far the job is out of reach.
                if work_factor > bytes / self.memory() as f64 {
                    shortage = Shortage::Work(known(steps));
                }
            }
            (need, limit, shortage)
        } else if steps > self.work_left() as f64 {
            let (in_all, limit) = (steps + self.spent() as f64, self.account.limits.work() as f64);
            // An estimate says something only if it is clearly above the limit.
            let has_run_out = self.is_share() || 2.0 * steps < limit;
            if in_all < 1.1 * limit && has_run_out {
                return Err(self.exhausted());
            }
            let in_all = in_all.max(1.1 * limit);
            let need = format!("{} of work", steps_in_words(in_all));
            (need, steps_in_words(limit), Shortage::Work(known(in_all)))
        } else if steps > self.estimate_ceiling.saturating_sub(self.spent()) as f64 {
            return Err(Self::beyond_share());
        } else {
            return self.spend(0);
        };
        Err(Error::stopped(
            Stop::Limit,
            format!("{job} would need about {need}; the limit is {limit}"),
        )
        .short_of(shortage))
    }

    /// Checks a structure that grows as the work goes on.
    pub fn hold(&self, job: &str, bytes: u64) -> Result<()> {
        if bytes <= self.memory() {
            return Ok(());
        }
        let limit = bytes_in_words(self.memory() as f64);
        Err(Error::stopped(Stop::Limit, format!("{job} outgrew the memory limit of {limit}"))
            .short_of(Shortage::Memory(None)))
    }

    pub fn report(&self, task: &'static str, done: u64, total: Option<u64>) {
        self.tell(Progress { task, done, total }, SILENCE_AFTER_REPORT);
    }

    fn tell(&self, progress: Progress, silence: u64) {
        self.account.report_at.store(self.spent().saturating_add(silence), Ordering::Relaxed);
        if let Some(report) = &self.account.limits.progress {
            *self.account.last_report.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(progress);
            report(progress);
        }
    }

    /// Reports the latest progress again, for a thread that only waits for others. A caller may
    /// have things to do on its own thread: Python hears Ctrl-C nowhere else.
    pub fn repeat_report(&self) {
        let last = *self.account.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(report) = &self.account.limits.progress {
            report(last.unwrap_or(Progress { task: "working", done: self.spent(), total: None }));
        }
    }
}

/// Counts steps in a tight loop, and pays them into the budget in batches.
pub struct Meter<'a> {
    pub budget: &'a Budget,
    owed: u64,
}

impl<'a> Meter<'a> {
    const BATCH: u64 = 1 << 17;

    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, owed: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.owed = self.owed.saturating_add(steps);
        if self.owed < Self::BATCH { Ok(()) } else { self.settle() }
    }

    pub fn settle(&mut self) -> Result<()> {
        self.budget.spend(std::mem::take(&mut self.owed))
    }

    /// The steps that `work` takes, or about `at_most` if it takes more.
    pub fn measure(
        budget: &Budget,
        at_most: u64,
        work: impl FnOnce(&mut Meter) -> Result<()>,
    ) -> Result<f64> {
        let (before, share) = (budget.work_left(), budget.share(at_most));
        let mut meter = Meter::new(&share);
        within_limits(work(&mut meter).and_then(|()| meter.settle()))?;
        Ok((before - budget.work_left()) as f64)
    }
}

/// The most that a map takes during its next insertion: if it is full, its old and its new table.
pub fn map_bytes<K, V, S>(map: &std::collections::HashMap<K, V, S>) -> u64 {
    let table = (map.capacity() as u64 * 8 / 7) * (size_of::<(K, V)>() as u64 + 1);
    if map.len() == map.capacity() { 3 * table } else { table }
}

/// The result of an attempt, or `None` if it met a limit.
pub fn within_limits<T>(attempt: Result<T>) -> Result<Option<T>> {
    match attempt {
        Err(error) if error.is_limit() => Ok(None),
        result => result.map(Some),
    }
}

fn bytes_in_words(bytes: f64) -> String {
    let mut amount = bytes;
    for unit in ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"] {
        if amount < 1024.0 {
            return format!("{} {unit}", (amount * 10.0).round() / 10.0);
        }
        amount /= 1024.0;
    }
    format!("{} bytes", rounded(bytes))
}

pub fn steps_in_words(steps: f64) -> String {
    format!("{} steps", rounded(steps))
}

fn rounded(amount: f64) -> String {
    match amount {
        ..1e6 => format!("{amount:.0}"),
        ..1e300 => format!("{amount:.1e}").replace(".0e", "e"),
        _ => "1e300 or more".into(),
    }
}
