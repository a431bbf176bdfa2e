//! Why there is no answer.

use std::fmt;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The rules, the position or an option is wrong.
    BadInput,
    /// The question is fine, but beyond a limit.
    Limit,
    /// The caller stopped the work.
    Cancelled,
}

/// Why a method gave no answer to a sound question. Callers see each as [`ErrorKind::Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The caller's memory or work ran out, or would by an estimate.
    Limit,
    /// The part of the work that the plan gave to this step ran out.
    Share,
    /// A size that is fixed in the code was passed, so no higher limit helps.
    TooLarge,
    /// The method cannot express these rules or this claim, at any size.
    NotApplicable,
    /// The method looked as far as it was told to, in vain.
    NothingFound,
}

/// The part of the [`Limits`](crate::Limits) that ran out, with the amount needed where it is
/// known; `u64::MAX` stands for that or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// Bytes.
    Memory(Option<u64>),
    /// Steps.
    Work(Option<u64>),
}

/// A place in a rule file or an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The first character, from 1.
    pub column: usize,
    /// How many characters are meant; at least 1.
    pub length: usize,
    /// The whole line.
    pub text: String,
}

/// An option of the caller's that would help. Each front end writes options in its own way, so no
/// message names one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// What to do, in words: "say how many".
    pub purpose: &'static str,
    /// The name that the option has in every front end: "heaps".
    pub option: &'static str,
    /// A value to try.
    pub value: String,
}

/// A refusal, with its cause and, where there is one, its place and a likely fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    stop: Option<Stop>,
    message: String,
    help: Option<String>,
    advice: Option<Advice>,
    place: Option<Place>,
    replacement: Option<String>,
    shortage: Option<Shortage>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            stop: None,
            message,
            help: None,
            advice: None,
            place: None,
            replacement: None,
            shortage: None,
        }))
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message.into())
    }

    #[doc(hidden)]
    pub fn stopped(stop: Stop, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Limit, message.into());
        error.0.stop = Some(stop);
        error
    }

    #[doc(hidden)]
    pub fn too_large(message: impl Into<String>) -> Self {
        Self::stopped(Stop::TooLarge, message)
    }

    #[doc(hidden)]
    pub fn not_applicable(message: impl Into<String>) -> Self {
        Self::stopped(Stop::NotApplicable, message)
    }

    #[doc(hidden)]
    pub fn nothing_found(message: impl Into<String>) -> Self {
        Self::stopped(Stop::NothingFound, message)
    }

    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled".into())
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[doc(hidden)]
    pub fn with_advice(
        mut self,
        purpose: &'static str,
        option: &'static str,
        value: impl Into<String>,
    ) -> Self {
        self.0.advice = Some(Advice { purpose, option, value: value.into() });
        self
    }

    #[doc(hidden)]
    pub fn advice(&self) -> Option<&Advice> {
        self.0.advice.as_ref()
    }

    /// Puts "`context`: " before the message.
    #[doc(hidden)]
    pub fn about(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    #[doc(hidden)]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_replacement(mut self, text: String) -> Self {
        self.0.replacement = Some(text);
        self
    }

    #[doc(hidden)]
    pub fn short_of(mut self, shortage: Shortage) -> Self {
        self.0.shortage = Some(shortage);
        self
    }

    #[doc(hidden)]
    pub fn stop(&self) -> Option<Stop> {
        self.0.stop
    }

    /// Whether a method stopped, so that another may be tried. Any other error is final.
    #[doc(hidden)]
    pub fn is_limit(&self) -> bool {
        self.stop().is_some()
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where in the rules or the expression it went wrong.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// For text that has two readings: what to put at the [`place`](Self::place), in place of the
    /// characters there, to keep the reading that version 0.1 chose.
    pub fn replacement(&self) -> Option<&str> {
        self.0.replacement.as_deref()
    }

    /// The limit to raise, if raising one could help.
    pub fn shortage(&self) -> Option<Shortage> {
        self.0.shortage
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "line {}, column {}: ", place.line, place.column)?;
        }
        f.write_str(self.message())?;
        self.help().into_iter().try_for_each(|help| write!(f, " ({help})"))?;
        self.advice().into_iter().try_for_each(|it| write!(f, " ({}: `{}`)", it.purpose, it.value))
    }
}

impl std::error::Error for Error {}

/// Nothing in place of a refusal that more work would not help.
pub fn if_covered<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.stop() == Some(Stop::NotApplicable) => Ok(None),
        result => result.map(Some),
    }
}
