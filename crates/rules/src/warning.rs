//! Input that is legal, but probably not what was meant.

use std::fmt;

use crate::Place;

/// A doubt about input that was accepted, with its place and a likely fix where there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    message: String,
    help: Option<String>,
    place: Option<Place>,
    reading: Option<String>,
}

impl Warning {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, place: None, reading: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn with_reading(self, reading: impl Into<String>) -> Self {
        Self { reading: Some(reading.into()), ..self }
    }

    /// What is doubtful, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where in the rules or the expression the doubt lies.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// How the text was read, to stand beside an answer: "`10^9` was read as `3`".
    pub fn reading(&self) -> Option<&str> {
        self.reading.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "line {}, column {}: ", place.line, place.column)?;
        }
        f.write_str(self.message())?;
        match self.help() {
            Some(help) => write!(f, " ({help})"),
            None => Ok(()),
        }
    }
}
