//! The positions that `prove` and `discover` speak of.

use serde::{Deserialize, Serialize};

use super::json::{Object, field};
use super::text::{Span, code, formula, spans};
use super::{Refusal, Result, Source};
use bouton_rules::words::{counted, listed};
use bouton_rules::{Error, Game};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Scope {
    /// The number of heaps; without it, every number (or those that the rules name)
    #[cfg_attr(feature = "cli", arg(long, value_name = "K"))]
    pub heaps: Option<usize>,
    /// Speak of every natural value of this parameter; may be repeated
    #[cfg_attr(feature = "cli", arg(long = "for", value_name = "PARAM"))]
    #[serde(rename = "for")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    pub every: Vec<String>,
    /// Speak only of the positions that satisfy this
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXPR", allow_hyphen_values = true))]
    pub given: Option<String>,
}

impl Scope {
    /// Applies the given condition, if there is one.
    pub(super) fn narrow<T>(
        &self,
        whole: T,
        given: fn(T, &str) -> bouton_rules::Result<T>,
    ) -> Result<T> {
        match &self.given {
            Some(text) => given(whole, text).map_err(Refusal::reading(Source::Given, text)),
            None => Ok(whole),
        }
    }

    /// The parameters that take every value, each once, as the rules order them.
    pub(super) fn open_params<'a>(&self, game: &'a Game) -> Vec<&'a str> {
        let names = game.params().into_iter().map(|(name, _)| name);
        names.filter(|name| self.every.iter().any(|open| open == name)).collect()
    }

    /// `heap_count` is `null` for every number of heaps.
    pub(super) fn fields(&self, game: &Game, heaps: Option<usize>) -> impl Object {
        field("heap_count", heaps).with("for", self.open_params(game))
    }

    /// "Proved for nim2 on 3 heaps of any size."
    pub(super) fn heading(&self, verdict: Span, game: &Game, heaps: Option<usize>) -> Vec<Span> {
        spans![verdict, " for ", self.subject(game, heaps), "."]
    }

    /// What a proof is about, with every setting that it depends on: "nim2 on 3 heaps of any size".
    pub(super) fn subject(&self, game: &Game, heaps: Option<usize>) -> String {
        let heaps = heaps.map_or("any number of heaps".into(), |heaps| counted(heaps, "heap"));
        let open = self.open_params(game);
        let every =
            if open.is_empty() { String::new() } else { format!(", for every {}", listed(&open)) };
        format!("{} on {heaps} of any size{every}{}", game.name(), settled(game, &open))
    }

    /// What a proved claim says: about lost positions, or about `values`.
    pub(super) fn meaning(&self, claim: &str, values: bool) -> Vec<Span> {
        match claim {
            _ if values => self.positions("Every position", spans![" has ", formula(claim), "."]),
            "True" => self.positions("Every position", spans![" is lost."]),
            "False" => self.positions("No position", spans![" is lost."]),
            _ => {
                self.positions("A position", spans![" is lost exactly when ", formula(claim), "."])
            }
        }
    }

    /// "`opening` with a > 0" and then the `rest`.
    pub(super) fn positions(&self, opening: &str, rest: Vec<Span>) -> Vec<Span> {
        let given = self.given.iter().flat_map(|given| spans![" with ", code(given)]);
        spans![opening].into_iter().chain(given).chain(rest).collect()
    }
}

/// The number of heaps, from the request or from rules that name them.
pub(super) fn heap_count(game: &Game, asked: Option<usize>) -> Result<usize> {
    let count = asked.or(game.heap_count()).ok_or_else(|| {
        Error::bad_input("the game is played on any number of heaps").with_advice(
            "say how many",
            "heaps",
            "3",
        )
    })?;
    game.check_heap_count(count)?;
    Ok(count)
}

/// For a proof that adds single heaps.
pub(super) const SINGLE_HEAPS: &str = "The values of one heap are proved by induction. The heaps \
    are independent, so the Sprague–Grundy theorem adds them with xor.";

/// ", with k=2, in misère play", or nothing.
pub(super) fn settings(game: &Game) -> String {
    settled(game, &[])
}

pub(super) fn settled(game: &Game, open: &[&str]) -> String {
    let settings = game.params_in_brief(open).into_iter().chain(game.starts());
    let settings: String = settings.map(|(name, value)| format!(", with {name}={value}")).collect();
    settings + if game.is_misere() { ", in misère play" } else { "" }
}
