//! Refusals, as Python raises them.

use bouton::Shortage;
use bouton_command::machine::MEMORY;
use bouton_front::diagnostic::marked;
use bouton_front::{Kind, Refusal, Source, Wording};
use bouton_rules::error::Advice;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(bouton._errors, Error);
import_exception!(bouton._errors, InputError);
import_exception!(bouton._errors, LimitError);

pub const KEYWORDS: Wording = Wording { advise: as_keyword, raise: how_to_raise };

/// `rules` names the text of the rules.
pub fn raised(refusal: Refusal, rules: &str) -> PyErr {
    let place = refusal.place.as_deref();
    let name = |text| match text {
        Source::Rules => rules,
        Source::Other => "the other game",
        _ => "expression",
    };
    let mut message = marked(&refusal.message, place.map(|it| (name(it.text), &it.exact)));
    message.extend(refusal.helps(&KEYWORDS).map(|help| format!("\nhelp: {help}")));
    match refusal.kind {
        Kind::Input => {
            let (line, column) = place.map(|it| (it.exact.line, it.exact.column)).unzip();
            let length = place.map(|it| it.exact.length);
            let replacement = place.and_then(|it| it.replacement.clone());
            InputError::new_err((message, line, column, length, replacement))
        }
        Kind::Limit => LimitError::new_err(message),
        Kind::Cancelled | Kind::Busy | Kind::Internal | Kind::ReaderLeft => Error::new_err(message),
    }
}

fn as_keyword(Advice { purpose, option, value }: &Advice) -> String {
    let quote = if value.parse::<f64>().is_ok() { "" } else { "\"" };
    format!("{purpose}, as in `{option}={quote}{value}{quote}`")
}

fn how_to_raise(shortage: Shortage) -> String {
    let example = match shortage {
        Shortage::Memory(Some(bytes)) if bytes > *MEMORY => {
            return "this machine does not have that much".into();
        }
        Shortage::Memory(bytes) => {
            let gibibytes = bytes.map_or(8, |bytes| (bytes + bytes / 10).div_ceil(1 << 30));
            format!("memory=\"{gibibytes}G\"")
        }
        Shortage::Work(steps) => format!("work={:.0e}", steps.map_or(1e13, |it| it as f64 * 2.0)),
    };
    format!("a keyword raises the limit, as in `{example}`")
}
