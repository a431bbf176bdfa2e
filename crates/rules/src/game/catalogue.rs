//! The built-in games: rule files inside the library.

use super::{Game, family};
use crate::words::{nearest, quoted};
use crate::{Error, Result};

struct BuiltIn {
    name: &'static str,
    other_names: &'static [&'static str],
    rules: &'static str,
}

macro_rules! built_in {
    ($name:literal, $other_names:expr) => {
        BuiltIn {
            name: $name,
            other_names: &$other_names,
            rules: include_str!(concat!("../../games/", $name, ".game")),
        }
    };
}

const CATALOGUE: [BuiltIn; 17] = [
    built_in!("nim", ["nim1"]),
    built_in!("nim2", []),
    built_in!("nim3", ["welter"]),
    built_in!("nim2-reduced", ["reduced-nim2"]),
    built_in!("wythoff", []),
    built_in!("moore", []),
    built_in!("staircase", []),
    built_in!("fibonacci", []),
    built_in!("lasker", []),
    built_in!("antonim", []),
    built_in!("kayles", []),
    built_in!("dawsons-chess", ["dawson", "dawson-chess"]),
    built_in!("dawsons-kayles", ["dawson-kayles"]),
    built_in!("officers", []),
    built_in!("grundy", ["grundys-game"]),
    built_in!("subtract-square", ["subtract-a-square"]),
    built_in!("nim-pass", ["nim-with-a-pass", "pass"]),
];

impl Game {
    /// A built-in game, such as `nim2`, or a member of a family: `moore:2`, `subtract:1..5,9`,
    /// `subtract:squares`, `subtract:primes` or `octal:0.77`.
    pub fn named(name: &str) -> Result<Game> {
        if let Some((family, argument)) = name.split_once(':') {
            return family::member(&family.trim().to_lowercase(), argument)
                .map(|game| game.with_name(name));
        }
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' ', '\''], "");
        let called = |game: &&BuiltIn| game.names().any(|known| plain(known) == plain(name));
        match CATALOGUE.iter().find(called) {
            Some(game) => Game::as_parsed(&name.to_lowercase(), game.rules),
            None => Err(unknown_game(name)),
        }
    }

    /// All built-in games, the three of the article first.
    pub fn catalogue() -> impl Iterator<Item = Game> {
        CATALOGUE.iter().filter_map(|game| Game::named(game.name).ok())
    }
}

impl BuiltIn {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.other_names.iter().copied())
    }
}

fn unknown_game(name: &str) -> Error {
    let error = Error::bad_input(format!("there is no game {}", quoted(name)));
    if let Some(member) = family::meant_by(name) {
        return error.with_help(format!("did you mean {}?", quoted(&member)));
    }
    let names = || CATALOGUE.iter().flat_map(BuiltIn::names).chain(family::EXAMPLES);
    let begun = || names().find(|known| name.len() > 2 && known.starts_with(&name.to_lowercase()));
    let family =
        family::EXAMPLES.into_iter().find(|example| example.starts_with(&format!("{name}:")));
    match family.or_else(|| nearest(name, names())).or_else(begun) {
        Some(known) => error.with_help(format!("did you mean `{known}`?")),
        None => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_game_reads_and_describes_itself() {
        assert_eq!(Game::catalogue().count(), CATALOGUE.len());
        for game in Game::catalogue() {
            assert!(game.summary().ends_with('.'), "{game:?}");
            let heaps = game.heap_count().unwrap_or(3);
            assert!(game.ground(heaps).unwrap().descent().is_some(), "{game:?}");
        }
    }

    #[test]
    fn slips_get_the_nearest_name() {
        for (typed, meant) in
            [("wytoff", "wythoff"), ("nmi2", "nim2"), ("fib", "fibonacci"), ("octal", "octal:0.77")]
        {
            let help = format!("did you mean `{meant}`?");
            assert_eq!(Game::named(typed).unwrap_err().help(), Some(&*help));
        }
    }
}
