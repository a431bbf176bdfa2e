//! The page's tasks, for a worker in the browser; `site/engine.js` is the other side.
//!
//! Only bytes cross over, through one buffer, so building needs no generator of bindings.

#![deny(unsafe_code)]
// Its imports link only in WebAssembly, but it can be linted without that target.
#![cfg(any(target_family = "wasm", clippy))]

use std::cell::RefCell;

use bouton::Limits;
use bouton_front::page::{Progress, Reply, Task, last_line, progress_line};
use bouton_front::{Refusal, Result, Session};
use bouton_rules::narrow::whole;

/// A worker's tables may fill as much again as one task may use.
static SESSION: Session = Session::new(512 << 20);

thread_local! {
    /// The question, and then the answer.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[expect(unsafe_code, reason = "imports are declared so")]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Whether the page would show progress now. The engine may report thousands of times a second.
    safe fn wants_progress() -> bool;
    /// Takes a line of JSON.
    safe fn progress(line: *const u8, length: usize);
}

/// Where to write a question of this length: the task's name, a line break, and its request.
#[expect(unsafe_code, reason = "exports are named so")]
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// Where the answer is: a line of JSON as the server ends with, and the bytes of any download.
#[expect(unsafe_code, reason = "exports are named so")]
#[unsafe(no_mangle)]
extern "C" fn run(mebibytes: u32, work: f64) -> *const u8 {
    let limits = Limits::default()
        .with_memory(u64::from(mebibytes) << 20)
        .with_work(whole(work))
        .with_threads(1)
        .with_progress(|now| {
            if wants_progress() {
                let line = progress_line(&Progress::new(now.task, now.done, now.total));
                progress(line.as_ptr(), line.len());
            }
        });
    BUFFER.set(last_line(answer(&BUFFER.take(), &limits)));
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

#[expect(unsafe_code, reason = "exports are named so")]
#[unsafe(no_mangle)]
extern "C" fn answer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

fn answer(question: &[u8], limits: &Limits) -> Result<Reply> {
    let mut parts = question.splitn(2, |&byte| byte == b'\n');
    let task = parts.next().and_then(|name| Task::named(str::from_utf8(name).ok()?));
    let task = task.ok_or_else(|| Refusal::bad_input("there is no such task"))?;
    (task.run)(&SESSION, parts.next().unwrap_or_default(), limits)
}
