//! Why a request has no result.

use std::fmt::Display;
use std::io;

use serde::Serialize;

use bouton_rules::error::Advice;
use bouton_rules::{Error, ErrorKind, Shortage};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RefusalKind"))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Input,
    Limit,
    Cancelled,
    Busy,
    Internal,
    /// Whoever read the output has seen enough, as `head` does. That is no failure.
    #[cfg_attr(test, ts(skip))]
    ReaderLeft,
}

/// The text that a place is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Rules,
    Claim,
    Given,
    Sum,
    Map,
    /// The rules of the game that another is compared with.
    Other,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub text: Source,
    line: usize,
    column: usize,
    length: usize,
    #[serde(skip)]
    pub exact: bouton_rules::Place,
    /// The name of the rules that it is in, once a caller has said it.
    #[serde(skip)]
    pub name: String,
    /// For text with two readings: what to put here, to keep the reading of the first release.
    pub replacement: Option<String>,
}

impl Place {
    /// In the rules, until a caller knows better.
    fn of(error: &Error) -> Option<Self> {
        let (exact, replacement) = (error.place()?.clone(), error.replacement().map(Into::into));
        let bouton_rules::Place { line, column, length, .. } = exact;
        let (text, name) = (Source::Rules, String::new());
        Some(Self { text, line, column, length, exact, name, replacement })
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub kind: Kind,
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Box<Place>>,
    /// Only a front end that has options shows it.
    #[serde(skip)]
    pub advice: Option<Box<Advice>>,
    #[serde(skip)]
    pub shortage: Option<Shortage>,
    /// What a front end adds to the library's own help.
    #[serde(skip)]
    pub more_help: Option<String>,
}

impl Refusal {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        let (help, place, advice, shortage, more_help) = Default::default();
        Self { kind, message: message.into(), help, place, advice, shortage, more_help }
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(Kind::Input, message)
    }

    pub fn no_answer(message: impl Into<String>) -> Self {
        Self::new(Kind::Limit, message)
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        let free = if self.help.is_none() { &mut self.help } else { &mut self.more_help };
        *free = Some(help.into());
        self
    }

    /// Puts "`context`: " before the message.
    pub fn about(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// Names the rules that it points into, unless they have a name.
    pub fn in_rules(mut self, name: &str) -> Self {
        self.place.iter_mut().filter(|it| it.name.is_empty()).for_each(|it| it.name = name.into());
        self
    }

    /// All that can be done about it.
    pub fn helps(&self, wording: &Wording) -> impl Iterator<Item = String> {
        let options = wording.options(self.advice.as_deref(), self.shortage);
        self.help.iter().cloned().chain(options).chain(self.more_help.clone())
    }

    /// For errors from reading `text`, which may still concern the rules.
    pub(super) fn reading(source: Source, text: &str) -> impl Fn(Error) -> Self {
        move |error| {
            let inside = error.place().is_some_and(|place| text.contains(place.text.trim()));
            let mut refusal = Self::from(error);
            refusal.place.iter_mut().filter(|_| inside).for_each(|place| place.text = source);
            refusal
        }
    }
}

/// How a front end writes its options, which no error of the library names.
pub struct Wording {
    pub advise: fn(&Advice) -> String,
    pub raise: fn(Shortage) -> String,
}

impl Wording {
    /// A sentence for each option that would help.
    pub(super) fn options(&self, advice: Option<&Advice>, short: Option<Shortage>) -> Vec<String> {
        // Hardly a machine has 16 TiB, and 10¹⁶ steps take months.
        let can_be_met = |shortage: &Shortage| match *shortage {
            Shortage::Memory(bytes) => bytes.is_none_or(|bytes| bytes <= 16 << 40),
            Shortage::Work(steps) => steps.is_none_or(|steps| steps <= 10u64.pow(16)),
        };
        advice
            .map(self.advise)
            .into_iter()
            .chain(short.filter(can_be_met).map(self.raise))
            .collect()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::BadInput => Kind::Input,
            ErrorKind::Limit => Kind::Limit,
            ErrorKind::Cancelled => Kind::Cancelled,
        };
        Self {
            help: error.help().map(Into::into),
            place: Place::of(&error).map(Box::new),
            advice: error.advice().cloned().map(Box::new),
            shortage: error.shortage(),
            ..Self::new(kind, error.message())
        }
    }
}

/// For writing results.
impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        let is_unread = error.kind() == io::ErrorKind::BrokenPipe;
        let kind = if is_unread { Kind::ReaderLeft } else { Kind::Limit };
        Self::new(kind, format!("cannot write the output: {error}"))
    }
}
