//! What the command, the page and Python share. None of it is stable API.
//!
//! Each question is a request, whose fields are at once the command's flags, the page's JSON and
//! Python's keywords. It gives a [`Report`], which has fields for JSON and a [`Text`] for
//! people. Nothing here uses a file, a clock or a socket.

pub mod code;
pub mod compare;
#[cfg(feature = "cli")]
pub mod diagnostic;
pub mod discover;
pub mod explanation;
pub mod json;
pub mod page;
pub mod picture;
pub mod prove;
pub mod quotient;
mod refusal;
mod scope;
mod session;
pub mod solve;
pub mod table;
pub mod text;
mod typed;

use bouton_finders::proof::Verdict;
use serde::Serialize;

use json::Object;
pub use refusal::{Kind, Place, Refusal, Result, Source, Wording};
pub use scope::Scope;
pub use session::Session;
pub use text::Text;
pub use typed::{bytes, number, steps};

/// The result of a request. Each form is worked out only when it is asked for.
pub trait Report {
    fn fields(&self) -> impl Object;

    fn text(&self) -> Text;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Refuted,
    Unknown,
}

impl Status {
    fn of<P, C, O>(verdict: &Verdict<P, C, O>) -> Self {
        match verdict {
            Verdict::Proved(_) => Self::Proved,
            Verdict::Refuted(_) => Self::Refuted,
            Verdict::Unknown(_) => Self::Unknown,
        }
    }
}
