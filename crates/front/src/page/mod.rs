//! What the page can ask for, of the server or of its own worker.
//!
//! The page ships with both, so these requests and results may change with any version.

mod analysis;
mod play;
mod proofs;
mod subject;
mod table;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use play::Strength;

use super::{Kind, Refusal, Result, Session};
use bouton_rules::Limits;

/// The work of a solver that must not keep the player waiting.
const HURRIED_STEPS: u64 = 50_000_000;

#[derive(Clone, Copy)]
pub struct Task {
    /// Takes the request as JSON.
    pub run: fn(&Session, &[u8], &Limits) -> Result<Reply>,
    /// Whether a first try with small limits would be wasted, or give a weaker answer.
    pub is_long: bool,
}

pub struct Reply {
    /// As JSON.
    pub result: String,
    /// Empty, except for a download.
    pub file: Vec<u8>,
}

/// What a task works with.
struct Context<'a> {
    session: &'a Session,
    limits: &'a Limits,
    /// For a download to fill.
    file: Vec<u8>,
}

type Handler<Request, Answer> = fn(Request, &mut Context) -> Result<Answer>;

/// One list gives both the tasks and their types in `web/tasks.d.ts`.
macro_rules! tasks {
    ($($name:literal => $handler:path, is_long: $is_long:literal;)*) => {
        impl Task {
            pub fn named(name: &str) -> Option<Task> {
                match name {
                    $($name => Some(Task {
                        run: |session, body, limits| call($handler, session, body, limits),
                        is_long: $is_long,
                    }),)*
                    _ => None,
                }
            }
        }

        #[cfg(test)]
        fn declare_tasks(types: &mut tests::Types) {
            $(types.add_task($name, $handler);)*
        }
    };
}

tasks! {
    "games" => play::catalogue, is_long: false;
    "open" => play::open, is_long: false;
    "move" => play::attempt, is_long: false;
    "reply" => play::reply, is_long: false;
    "explain" => analysis::explain, is_long: false;
    "hints" => analysis::hints, is_long: false;
    "review" => analysis::review, is_long: false;
    "table" => table::picture, is_long: false;
    "download" => table::download, is_long: false;
    "prove" => proofs::prove, is_long: true;
    "discover" => proofs::discover, is_long: true;
    "quotient" => proofs::quotient, is_long: true;
    "compare" => proofs::compare, is_long: true;
    "proveInLean" => proofs::prove_in_lean, is_long: true;
    "discoverInLean" => proofs::discover_in_lean, is_long: true;
    "compareInLean" => proofs::compare_in_lean, is_long: true;
    "beside" => proofs::beside, is_long: false;
}

fn call<Request: DeserializeOwned, Answer: Serialize>(
    handler: Handler<Request, Answer>,
    session: &Session,
    body: &[u8],
    limits: &Limits,
) -> Result<Reply> {
    let request = serde_json::from_slice(if body.is_empty() { b"{}" } else { body })
        .map_err(|error| Refusal::bad_input(format!("cannot read the request: {error}")))?;
    let mut context = Context { session, limits, file: vec![] };
    let result = serde_json::to_string(&handler(request, &mut context)?)
        .map_err(|error| Refusal::new(Kind::Internal, error.to_string()))?;
    Ok(Reply { result, file: context.file })
}

/// How every answer ends: `{"result": …}` or `{"error": …}` on a line, and then any download.
pub fn last_line(outcome: Result<Reply>) -> Vec<u8> {
    match outcome {
        Ok(Reply { result, file }) => {
            [format!("{{\"result\":{result}}}\n").into_bytes(), file].concat()
        }
        Err(refusal) => format!("{}\n", serde_json::json!({ "error": refusal })).into_bytes(),
    }
}

/// A line of `{"progress": …}`.
pub fn progress_line(progress: &Progress) -> Vec<u8> {
    format!("{}\n", serde_json::json!({ "progress": progress })).into_bytes()
}

impl Context<'_> {
    /// Hands a file to the page, and gives its size.
    fn download(&mut self, file: impl Into<Vec<u8>>) -> usize {
        self.file = file.into();
        self.file.len()
    }

    fn with_solver<T>(
        &self,
        game: &bouton_rules::Game,
        hurried: bool,
        work: impl FnOnce(&mut bouton_solver::Solver) -> bouton_rules::Result<T>,
    ) -> Result<T> {
        let steps = if hurried { HURRIED_STEPS } else { self.limits.work() };
        let limits = self.limits.clone().with_work(steps);
        self.session.with_solver(game, &limits, |solver| {
            // A player can raise no limit, so bytes and steps would mean nothing.
            work(solver).map_err(|error| match error.shortage() {
                Some(_) => Refusal::no_answer("it is too large to work out"),
                None => error.into(),
            })
        })
    }
}

/// How far a task has come.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    task: &'static str,
    done: u64,
    total: Option<u64>,
    /// All that in words, with the unit.
    text: String,
}

impl Progress {
    pub fn new(task: &'static str, done: u64, total: Option<u64>) -> Self {
        Self { task, done, total, text: bouton_rules::Progress::new(task, done, total).to_string() }
    }
}
