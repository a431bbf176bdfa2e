//! Options that several commands share.

use std::io::Read;
use std::path::Path;

use bouton_front::{Refusal, Result, bytes, steps};
use bouton_rules::{Game, Limits, Natural};
use bouton_solver::input;

use crate::failure::cause;
use crate::{interrupt, machine, progress};

/// More than any rule file may have, in any encoding.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Rules")]
pub struct GameOptions {
    /// Misère play: whoever cannot move wins
    #[arg(long)]
    misere: bool,
    /// Set a parameter of the rules, as in k=5, or s=1,3,4 for a list
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Start from this value of a state, as in limit=4
    #[arg(long, value_name = "NAME=VALUE")]
    state: Vec<String>,
    /// Uses left of a token: special=1,0 (to the mover, to the opponent), or pass=0
    #[arg(long, value_name = "NAME=USES")]
    token: Vec<String>,
    /// Whether these stand for `--other-misere` and `--other-set`.
    #[arg(skip)]
    is_other: bool,
}

impl GameOptions {
    pub fn of_other(misere: bool, set: Vec<String>) -> Self {
        Self { misere, set, is_other: true, ..Self::default() }
    }

    fn set_flag(&self) -> &'static str {
        if self.is_other { "--other-set" } else { "--set" }
    }

    pub fn any_given(&self) -> bool {
        self.misere || !(self.set.is_empty() && self.state.is_empty() && self.token.is_empty())
    }

    /// Refuses a parameter that is both set and among those that `--for` leaves `open`.
    pub fn check_not_set(&self, open: &[String]) -> Result<()> {
        let mut names = self.set.iter().filter_map(|it| Some(it.split_once('=')?.0.trim()));
        names.find(|name| open.iter().any(|it| it == name)).map_or(Ok(()), |name| {
            Err(Refusal::bad_input(format!(
                "`--for {name}` speaks of every value, so drop its `{}`",
                self.set_flag()
            ))
            .with_help("`--given` narrows the values"))
        })
    }

    /// The game that GAME names, with the options applied.
    pub fn game(&self, name: &str) -> Result<Game> {
        let mut game = load(name)?;
        if self.misere {
            game = game.with_misere();
        }
        game = apply(game, self.set_flag(), &self.set, |game, name, value| {
            Ok(input::with_param(game, name, value)?)
        })?;
        game = apply(game, "--state", &self.state, |game, name, value| {
            Ok(game.with_state(name, input::number(value)?)?)
        })?;
        apply(game, "--token", &self.token, |game, name, uses| {
            let count = |uses: &Natural| uses.to_u64().unwrap_or(u64::MAX);
            Ok(game.with_token(
                name,
                &Vec::from_iter(input::heaps(uses, Some(2))?.iter().map(count)),
            )?)
        })
    }
}

fn apply(
    game: Game,
    flag: &str,
    settings: &[String],
    set: impl Fn(&Game, &str, &str) -> Result<Game>,
) -> Result<Game> {
    settings.iter().try_fold(game, |game, setting| {
        let changed = match setting.split_once('=') {
            Some((name, value)) => set(&game, name.trim(), value.trim()),
            None => Err(Refusal::bad_input("expected NAME=VALUE")),
        };
        changed.map_err(|refusal| refusal.about(format!("{flag} {setting:.60}")))
    })
}

fn load(name: &str) -> Result<Game> {
    let path = Path::new(name);
    let looks_like_path = name.to_lowercase().ends_with(".game") || name.contains(['/', '\\']);
    let unknown = match Game::named(name) {
        Ok(game) => return Ok(game),
        Err(_) if looks_like_path || path.is_file() => {
            return Ok(read_rules(name, Game::from_rules)?.with_name(name));
        }
        Err(error) => Refusal::from(error),
    };
    Err(match Path::new(&format!("{name}.game")).is_file() {
        true => unknown.with_help(format!("for the rule file, write `{name}.game`")),
        false if name.contains(':') || !name.contains(char::is_alphabetic) => unknown,
        false => unknown.with_help("`bouton games` lists the games; a rule file ends in `.game`"),
    })
}

pub fn rule_text(path: &str) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(input::decode(&bytes))
}

/// Reads the file of rules at `name`, and gives its text to `read`.
pub fn read_rules<T>(name: &str, read: fn(&str) -> bouton_rules::Result<T>) -> Result<T> {
    let unreadable = |error| Refusal::bad_input(format!("cannot read {name}: {}", cause(&error)));
    read(&rule_text(name).map_err(unreadable)?).map_err(|error| match error.place() {
        Some(_) if error.replacement().is_some() => {
            Refusal::from(error).in_rules(name).with_help(format!(
                "`bouton games {name} --upgrade` prints the file as version 0.1 read it, with \
                 every such place respelled"
            ))
        }
        Some(_) => Refusal::from(error).in_rules(name),
        None => Refusal::from(error).about(name),
    })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Memory to allow, as in 500M or 8G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// Work to allow, in steps of about a nanosecond, or "unlimited" [default: 3e11]
    #[arg(long, value_name = "STEPS", value_parser = steps)]
    work: Option<u64>,
    /// Threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Let automata read only these digits: binary, ternary, base4 to base10, fibonacci, pell,
    /// bronze, or metallic4 to metallic9
    #[arg(long, value_name = "NAME")]
    digits: Option<bouton_rules::Numeration>,
    /// Say on standard error which methods are planned, and how each ends
    #[arg(long)]
    verbose: bool,
}

impl LimitOptions {
    /// The limits, with progress shown and the switch that Ctrl-C may trigger.
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        let limits = Limits::default()
            .with_memory(self.memory.unwrap_or(default.memory()).min(*machine::MEMORY))
            .with_work(self.work.unwrap_or(default.work()))
            .with_threads(self.threads.map_or(default.threads(), usize::from))
            .with_cancel(interrupt::CANCEL.clone())
            .with_progress(progress::show);
        let limits = self.digits.into_iter().fold(limits, Limits::with_digits);
        if self.verbose { limits.with_log(progress::remark) } else { limits }
    }
}
