//! A message with its place marked in the text.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use bouton_rules::Place;

/// The place comes with the name of its text.
pub fn diagnostic<'a>(
    level: Level<'a>,
    message: &str,
    place: Option<(&'a str, &'a Place)>,
) -> Group<'a> {
    let snippet = place.map(|(name, Place { line, column, length, text, .. })| {
        let byte = |chars| text.char_indices().nth(chars).map_or(text.len(), |(byte, _)| byte);
        Snippet::source(text)
            .path(if name.is_empty() { "rules" } else { name })
            .line_start(*line)
            .annotation(AnnotationKind::Primary.span(byte(column - 1)..byte(column - 1 + length)))
    });
    let title = level.primary_title(message.replace(char::is_control, "\u{fffd}"));
    title.elements(snippet)
}

/// The same as plain text, without a label.
pub fn marked(message: &str, place: Option<(&str, &Place)>) -> String {
    Renderer::plain().render(&[diagnostic(Level::ERROR.no_name(), message, place)])
}
