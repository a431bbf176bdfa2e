//! Runs tasks within limits, and streams their progress.
//!
//! A response is lines of JSON: any number of `{"progress": …}`, then `{"result": …}` or
//! `{"error": …}`. The bytes of a download follow the last line.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use bouton_front::page::{Progress, Reply, Task, last_line, progress_line};
use bouton_front::{Kind, Refusal, Result, Session};
use bouton_rules::{Cancel, Limits};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{sleep, timeout};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);
const LONG_MEMORY: u64 = 512 << 20;
const WAITING_TIME: Duration = Duration::from_secs(10);

/// A number of places to run in, and what a task may use in one.
struct Lane {
    places: Semaphore,
    memory: u64,
    work: u64,
    time: Duration,
}

/// Tasks start here and move on if they need more, so that long work never holds up a move.
static QUICK: Lane = Lane {
    places: Semaphore::const_new(8),
    memory: 64 << 20,
    work: 100_000_000,
    time: Duration::from_secs(2),
};

static LONG: Lane = Lane {
    places: Semaphore::const_new(3),
    memory: LONG_MEMORY,
    work: 40_000_000_000,
    time: Duration::from_secs(60),
};

/// It may keep as much as one long task may use.
static SESSION: Session = Session::new(LONG_MEMORY);

struct Job {
    task: Task,
    request: Bytes,
    progress: Mutex<Progress>,
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The work stops when the response is dropped, as it is once the client has gone.
pub fn start(task: Task, request: Bytes) -> Response {
    let (lines, mut unsent) = mpsc::channel(2);
    let job = Arc::new(Job { task, request, progress: Mutex::default() });
    tokio::spawn(async move {
        let outcome = tokio::select! {
            outcome = job.run() => outcome,
            never = job.report(&lines) => match never {},
            () = lines.closed() => return,
        };
        // It fails only if nobody is left to read it.
        let _ = lines.send(last_line(outcome)).await;
    });
    let stream = futures_util::stream::poll_fn(move |context| {
        unsent.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(stream)).into_response()
}

impl Job {
    async fn run(self: &Arc<Self>) -> Result<Reply> {
        if !self.task.is_long {
            match self.run_in(&QUICK).await {
                Err(refusal) if refusal.kind == Kind::Limit => {}
                outcome => return outcome,
            }
        }
        self.run_in(&LONG).await
    }

    async fn run_in(self: &Arc<Self>, lane: &'static Lane) -> Result<Reply> {
        self.note("waiting for other work", 0, None);
        let Ok(place) = timeout(WAITING_TIME, lane.places.acquire()).await else {
            return Err(Refusal::new(Kind::Busy, "the server is busy with other work; try again"));
        };
        self.note("working", 0, None);
        let stop = CancelOnDrop(Cancel::default());
        let (job, watcher) = (self.clone(), self.clone());
        let limits = Limits::default()
            .with_memory(lane.memory)
            .with_work(lane.work)
            .with_threads(1)
            .with_cancel(stop.0.clone())
            .with_progress(move |now| watcher.note(now.task, now.done, now.total));
        let worker = tokio::task::spawn_blocking(move || {
            // Held by the thread, so that work that is slow to stop still counts as running.
            let _place = place;
            (job.task.run)(&SESSION, &job.request, &limits)
        });
        match timeout(lane.time, worker).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Err(Refusal::new(Kind::Internal, "the server met a bug of its own")),
            Err(_) => {
                let seconds = lane.time.as_secs();
                Err(Refusal::no_answer(format!("no answer within {seconds} seconds")))
            }
        }
    }

    fn note(&self, task: &'static str, done: u64, total: Option<u64>) {
        if let Ok(mut progress) = self.progress.lock() {
            *progress = Progress::new(task, done, total);
        }
    }

    async fn report(&self, lines: &mpsc::Sender<Vec<u8>>) -> Infallible {
        loop {
            sleep(PROGRESS_EVERY).await;
            if let Ok(progress) = self.progress.lock() {
                // A slow reader misses some progress, which is no loss.
                let _ = lines.try_send(progress_line(&progress));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static BRIEF: Lane = Lane {
        places: Semaphore::const_new(1),
        memory: 1 << 20,
        work: u64::MAX,
        time: Duration::from_millis(20),
    };

    fn endless(_: &Session, _: &[u8], limits: &Limits) -> Result<Reply> {
        let position = bouton_rules::Game::named("nim")?.position([100])?;
        loop {
            position.moves(usize::MAX, limits)?;
        }
    }

    #[tokio::test]
    async fn work_that_overruns_its_time_is_refused_and_stops() {
        let task = Task { run: endless, is_long: true };
        let job = Arc::new(Job { task, request: Bytes::new(), progress: Mutex::default() });
        let refusal = job.run_in(&BRIEF).await.err().expect("a refusal");
        assert_eq!(refusal.message, "no answer within 0 seconds");
        assert!(timeout(WAITING_TIME, BRIEF.places.acquire()).await.is_ok());
    }
}
