//! Threads that share out rounds of jobs, each round far too short to start a thread for.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{RwLock, RwLockWriteGuard, TryLockError};
use std::thread;

/// Jobs read the state together; between rounds the first thread alone changes it.
pub(crate) struct Rounds<S> {
    state: RwLock<S>,
    unclaimed: AtomicUsize,
    ended: AtomicBool,
}

/// Ends the other threads even if the first panics.
struct EndOnDrop<'a>(&'a AtomicBool);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<S: Send + Sync> Rounds<S> {
    /// Calls `between`, then as many jobs as it asks for, and so on until it asks for none.
    /// `new_worker` makes each thread's function, which is given the number of a job.
    pub fn run<E, J: FnMut(&S, usize)>(
        state: S,
        threads: usize,
        new_worker: impl Fn() -> J + Sync,
        mut between: impl FnMut(&mut S) -> Result<usize, E>,
    ) -> Result<(), E> {
        let rounds = Self { state: state.into(), unclaimed: 0.into(), ended: false.into() };
        thread::scope(|scope| {
            let _end = EndOnDrop(&rounds.ended);
            for _ in 1..threads {
                // This thread does the jobs of one that the system will not start.
                thread::Builder::new()
                    .spawn_scoped(scope, || rounds.wait_for_jobs(new_worker()))
                    .ok();
            }
            let mut job = new_worker();
            loop {
                let jobs = between(&mut rounds.end_of_round())?;
                if jobs == 0 {
                    return Ok(());
                }
                rounds.unclaimed.store(jobs, Ordering::Release);
                rounds.work(&mut job);
            }
        })
    }

    fn wait_for_jobs(&self, mut job: impl FnMut(&S, usize)) {
        let mut waits = 0;
        while !self.ended.load(Ordering::Relaxed) {
            if self.unclaimed.load(Ordering::Acquire) > 0 {
                self.work(&mut job);
                waits = 0;
            } else {
                pause(&mut waits);
            }
        }
    }

    /// Jobs are claimed and done under the read lock, so the write lock waits for them all.
    fn work(&self, job: &mut impl FnMut(&S, usize)) {
        let Ok(state) = self.state.read() else { return };
        let claim = |left: usize| left.checked_sub(1);
        while let Ok(left) = self.unclaimed.fetch_update(Ordering::AcqRel, Ordering::Acquire, claim)
        {
            job(&state, left - 1);
        }
    }

    fn end_of_round(&self) -> RwLockWriteGuard<'_, S> {
        let mut waits = 0;
        loop {
            match self.state.try_write() {
                Ok(state) => return state,
                Err(TryLockError::Poisoned(state)) => return state.into_inner(),
                Err(TryLockError::WouldBlock) => pause(&mut waits),
            }
        }
    }
}

/// Spins at first, since waking a sleeping thread takes as long as a round.
fn pause(waits: &mut u32) {
    *waits = waits.saturating_add(1);
    if *waits < 2000 { std::hint::spin_loop() } else { thread::yield_now() }
}
