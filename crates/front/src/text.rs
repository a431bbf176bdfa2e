//! Results in words, in a markup that the terminal, the page and notebooks each show their own way.

use serde::Serialize;

use super::Wording;
use bouton_rules::Error;

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub lines: Vec<Line>,
    /// What stood in the way. Each front end says which of its options would help.
    obstacle: Option<Error>,
    /// Sentences about the command's flags, which only the command prints.
    pub advice: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    pub role: Role,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Paragraph,
    /// An entry in the list that the paragraph before it announces.
    Item,
    /// Its spaces and line breaks matter.
    Preformatted,
    /// A paragraph that lists numbers. Where lines are short, it may follow the conclusions.
    Data,
    Help,
}

/// Plain text, which may be a user's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub style: Style,
    pub text: String,
    /// What readers without a command line see instead, if the text names a flag.
    #[serde(skip)]
    flagless: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Plain,
    Strong,
    Good,
    Bad,
    /// An expression in passing, such as a given condition.
    Code,
    /// The expression that the result is about.
    Formula,
}

/// A list of spans, from spans and plain strings.
macro_rules! spans {
    ($($span:expr),* $(,)?) => { vec![$($crate::text::Span::from($span)),*] };
}
pub(super) use spans;

impl<T: Into<String>> From<T> for Span {
    fn from(text: T) -> Self {
        styled(Style::Plain, text)
    }
}

fn styled(style: Style, text: impl Into<String>) -> Span {
    Span { style, text: text.into(), flagless: None }
}

pub(super) fn strong(text: impl Into<String>) -> Span {
    styled(Style::Strong, text)
}

pub(super) fn good(text: &str) -> Span {
    styled(Style::Good, text)
}

pub(super) fn bad(text: &str) -> Span {
    styled(Style::Bad, text)
}

/// On one line, and without characters that would drive a terminal.
pub(super) fn code(expression: &str) -> Span {
    styled(Style::Code, expression.replace(char::is_control, " ").trim())
}

pub(super) fn formula(expression: &str) -> Span {
    Span { style: Style::Formula, ..code(expression) }
}

impl Span {
    pub(super) fn or_without_flags(self, text: impl Into<String>) -> Self {
        Self { flagless: Some(text.into()), ..self }
    }
}

impl Text {
    /// Binary goes without saying.
    pub(super) fn name_digits(&mut self, digits: bouton_rules::Numeration) {
        if !digits.is_binary() {
            let (name, places) = (digits.adjective(), digits.places_in_words());
            self.say(format!("The proof reads {name} digits, with place values {places}"));
        }
    }

    /// Adds a paragraph without markup.
    pub(super) fn say(&mut self, sentence: impl Into<String>) {
        self.paragraph(spans![sentence.into()]);
    }

    pub(super) fn paragraph(&mut self, spans: Vec<Span>) {
        self.lines.push(Line { role: Role::Paragraph, spans });
    }

    pub(super) fn data(&mut self, numbers: String) {
        self.lines.push(Line { role: Role::Data, spans: spans![numbers] });
    }

    pub(super) fn item(&mut self, spans: Vec<Span>) {
        self.lines.push(Line { role: Role::Item, spans });
    }

    pub(super) fn preformatted(&mut self, lines: impl Into<String>) {
        self.lines.push(Line { role: Role::Preformatted, spans: spans![lines.into()] });
    }

    /// For readers who have no command line.
    pub fn without_flags(mut self) -> Self {
        for span in self.lines.iter_mut().flat_map(|line| &mut line.spans) {
            span.flagless.take().into_iter().for_each(|text| span.text = text);
        }
        self
    }

    /// Ends with the options that would help against the obstacle.
    pub fn with_options(mut self, wording: &Wording) -> Self {
        let options = self.obstacle.take().map(|it| wording.options(it.advice(), it.shortage()));
        options.iter().flatten().for_each(|help| self.help(help));
        self
    }

    fn help(&mut self, sentence: &str) {
        self.lines.push(Line { role: Role::Help, spans: spans![sentence] });
    }

    /// Adds what can be done about an obstacle.
    pub(super) fn help_with(&mut self, obstacle: &Error) {
        obstacle.help().into_iter().for_each(|help| self.help(help));
        self.obstacle = Some(obstacle.clone());
    }

    /// The lines as one text, with each span as `paint` gives it.
    pub fn painted(&self, paint: fn(Style, &str) -> String) -> String {
        let mut text = String::new();
        for line in &self.lines {
            match line.role {
                Role::Paragraph | Role::Preformatted | Role::Data => {}
                Role::Item => text += "  ",
                Role::Help => text += &(paint(Style::Strong, "help:") + " "),
            }
            text.extend(line.spans.iter().map(|span| paint(span.style, &span.text)));
            text.push('\n');
        }
        text
    }
}

/// An obstacle's message, with its line if it has one.
pub(super) fn located(obstacle: &Error) -> String {
    let line = obstacle.place().map(|place| format!(" (line {} of the rules)", place.line));
    format!("{}{}", obstacle.message(), line.unwrap_or_default())
}
