//! Games, positions and moves.

mod assertion;
mod catalogue;
mod claim;
mod compared;
mod equal_parts;
mod family;
mod moves;
mod nim_heap;
mod open;
mod position;
mod successors;
mod upgrade;

use std::fmt;
use std::sync::Arc;

pub use assertion::Claimed;
pub use claim::Claim;
pub use moves::{Change, Move};
pub use nim_heap::stated_value;
pub use position::{Outcome, Position, Token};

use crate::ground::{Derivation, Ground, Lowering, Setup};
use crate::narrow::saturated_size;
use crate::number::{Int, is_negative};
use crate::rules::syntax::{Expr, Heaps, Rules};
use crate::rules::{self, letter};
use crate::term::{Slots, Table, Term};
use crate::words::{brief, brief_list, counted, listed, printable, unknown_name};
use crate::{Error, Natural, Result, doubts};

/// Checked rules, with their parameters and the way they start. Cheap to clone.
///
/// ```
/// # extern crate bouton_rules as bouton;
/// use bouton::Game;
///
/// let game = Game::from_rules("param k = 3\nheaps any\nmove any x: 1 <= x - x' <= k")?;
/// let position = game.with_param("k", 5)?.position([7, 9])?;
/// assert_eq!(position.to_string(), "7 9");
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    #[doc(hidden)]
    pub setup: Arc<Setup>,
    name: Arc<str>,
    /// The states and token counts that the caller has set, in place of the rules' own starts.
    starts: Arc<[Option<Int>]>,
}

impl Game {
    /// Reads a rule file. Text that has two readings, such as `10^9`, is refused.
    pub fn from_rules(source: &str) -> Result<Game> {
        let game = Game::as_parsed("rules", source)?;
        doubts::refuse(source, doubts::of_rules(&game.setup)).map(|()| game)
    }

    /// For text that no person typed, so that the parser's reading is the one that is meant.
    pub(crate) fn as_parsed(name: &str, source: &str) -> Result<Game> {
        let setup = Setup::new(source, rules::read(source)?)?;
        let starts = vec![None; setup.extras()].into();
        Ok(Game { setup: setup.into(), name: name.into(), starts })
    }

    /// The same game under another [`name`](Self::name).
    #[must_use]
    pub fn with_name(&self, name: &str) -> Game {
        Game { name: printable(name).collect::<String>().into(), ..self.clone() }
    }

    /// The game in misère play, where whoever cannot move wins.
    #[must_use]
    pub fn with_misere(&self) -> Game {
        Game { setup: self.setup.with_misere().into(), ..self.clone() }
    }

    /// The game in which play goes on while there is a move.
    #[doc(hidden)]
    pub fn without_endings(&self) -> Game {
        self.derived(Derivation::WithoutEndings, |rules| rules.endings.clear())
    }

    /// For a game of `heaps any`: the same with `heaps row`, so that its heaps keep their order.
    #[doc(hidden)]
    pub fn in_a_row(&self) -> Game {
        self.derived(Derivation::InARow, |rules| rules.heaps.rule = Heaps::Row)
    }

    fn derived(&self, derivation: Derivation, change: impl FnOnce(&mut Rules)) -> Game {
        Game { setup: self.setup.derived(derivation, change).into(), ..self.clone() }
    }

    /// Whether the player who ends the game may lose by it: in misère play, or by a `won if`.
    #[doc(hidden)]
    pub fn last_move_may_lose(&self) -> bool {
        self.is_misere() || self.setup.rules.endings.iter().any(|ending| !ending.rule.lost)
    }

    /// The game with another value for a `param`.
    pub fn with_param(&self, name: &str, value: i128) -> Result<Game> {
        let game =
            Game { setup: self.setup.with_param(name, value.into())?.into(), ..self.clone() };
        game.check_token_starts()
    }

    /// The game with other items for a `param` that is a list.
    pub fn with_list(&self, name: &str, items: &[i128]) -> Result<Game> {
        let items = Table::new(items.iter().map(|&item| item.into()).collect());
        Game { setup: self.setup.with_list(name, items)?.into(), ..self.clone() }
            .check_token_starts()
    }

    /// The game with its positions starting from this value of a `state`.
    pub fn with_state(&self, name: &str, value: Natural) -> Result<Game> {
        let states = self.setup.rules.states.iter().map(|state| state.rule.name.text.as_str());
        let state =
            self.setup.rules.state(name).ok_or_else(|| unknown_name("state", name, states))?;
        Ok(self.starting_with([(state, value.0)]))
    }

    /// The game with its positions starting from these uses of a token: the mover's, then the
    /// opponent's. A shared token takes one number.
    pub fn with_token(&self, name: &str, uses: &[u64]) -> Result<Game> {
        let token = self.setup.token(name)?;
        let (mine, theirs) = match *uses {
            [both] if token.shared() => (both, both),
            [mine, theirs] if !token.shared() => (mine, theirs),
            _ if token.shared() => {
                let error = Error::bad_input(format!("`{name}` is shared, so it takes one number"));
                return Err(error.with_help(format!("write `{name}=0` once it is used up")));
            }
            _ => {
                let error =
                    Error::bad_input(format!("each player has `{name}`, so it takes two numbers"));
                return Err(
                    error.with_help(format!("write `{name}=1,0` if only the mover holds it"))
                );
            }
        };
        self.starting_with([(token.mine, mine.into()), (token.theirs, theirs.into())])
            .check_token_starts()
    }

    #[doc(hidden)]
    pub fn starting_with(&self, extras: impl IntoIterator<Item = (usize, Int)>) -> Game {
        let mut starts = self.starts.to_vec();
        extras.into_iter().for_each(|(extra, value)| starts[extra] = Some(value));
        Game { starts: starts.into(), ..self.clone() }
    }

    fn check_token_starts(self) -> Result<Game> {
        for token in &self.setup.tokens {
            let set = [token.mine, token.theirs].map(|extra| self.starts[extra].clone());
            if set.into_iter().flatten().any(|uses| uses > token.uses.into()) {
                let (name, uses) = (&token.name, counted(saturated_size(token.uses), "use"));
                return Err(Error::bad_input(format!("the rules give `{name}` only {uses}")));
            }
        }
        Ok(self)
    }

    /// The name it was asked for by, such as `nim2` or `octal:0.77`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rules' opening comment line, or else the name.
    pub fn title(&self) -> String {
        self.opening_comment().next().unwrap_or_else(|| self.name.to_string())
    }

    /// The rest of the opening comment: for a built-in game, its rules in a sentence.
    pub fn summary(&self) -> String {
        self.opening_comment().skip(1).collect::<Vec<_>>().join(" ")
    }

    fn opening_comment(&self) -> impl Iterator<Item = String> {
        let lines = rules::split_lines(self.rules()).skip_while(|line| line.trim().is_empty());
        let comments = lines.map_while(|line| line.trim().strip_prefix('#')).map(str::trim);
        comments.take_while(|line| !line.is_empty()).map(|line| printable(line).collect())
    }

    /// The text of the rules.
    pub fn rules(&self) -> &str {
        &self.setup.source
    }

    /// Whether whoever cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.setup.misere
    }

    /// Each `param` that is a list, with its items in decimal.
    pub fn lists(&self) -> Vec<(&str, Vec<String>)> {
        let names = self.setup.rules.lists.iter().map(|list| list.rule.name.text.as_str());
        let items = |list: &Table| list.items().iter().map(Int::to_string).collect();
        names.zip(self.setup.lists.iter().map(items)).collect()
    }

    /// Each `param` that is one number, with its value in decimal.
    pub fn params(&self) -> Vec<(&str, String)> {
        let names = self.setup.rules.params.iter().map(|param| param.rule.name.text.as_str());
        names.zip(self.setup.params.iter().map(Int::to_string)).collect()
    }

    /// Each state and token whose start was set, with its value as the command's flags take it.
    pub fn starts(&self) -> Vec<(&str, String)> {
        let states = self.setup.rules.states.iter().enumerate();
        let states = states.map(|(extra, state)| (state.rule.name.text.as_str(), extra..=extra));
        let tokens =
            self.setup.tokens.iter().map(|token| (&*token.name, token.mine..=token.theirs));
        let set = states.chain(tokens).filter_map(|(name, extras)| {
            let values = self.starts[extras].iter().map(|value| Some(value.as_ref()?.to_string()));
            Some((name, values.collect::<Option<Vec<_>>>()?.join(",")))
        });
        set.collect()
    }

    /// The number of heaps, where the rules name them.
    pub fn heap_count(&self) -> Option<usize> {
        Some(self.setup.rules.heap_names().len()).filter(|&count| count > 0)
    }

    /// Whether the order of the heaps means nothing (`heaps any`).
    pub fn is_interchangeable(&self) -> bool {
        self.setup.rules.interchangeable()
    }

    /// What a claim calls the heap with this index: its own name, a letter, or `heaps[i]`.
    pub fn heap_name(&self, heap: usize) -> String {
        let rules = &self.setup.rules;
        let named = rules.heap_names().get(heap).map(|name| name.text.as_str());
        let name = named.or(letter(heap).filter(|letter| !rules.declares(letter)));
        name.map_or_else(|| format!("heaps[{heap}]"), str::to_owned)
    }

    /// The position with these heaps, and tokens and state as the game starts.
    pub fn position<N: Into<Natural>>(
        &self,
        heaps: impl IntoIterator<Item = N>,
    ) -> Result<Position> {
        let heaps: Vec<Int> = heaps.into_iter().map(|heap| heap.into().0).collect();
        self.check_heap_count(heaps.len())?;
        let position = self.start(heaps)?;
        position.check_legal().map(|()| position)
    }

    /// The start with these heaps, whether or not `require` allows it.
    #[doc(hidden)]
    pub fn start(&self, heaps: Vec<Int>) -> Result<Position> {
        let known = if self.setup.rules.states.is_empty() { &[] } else { &heaps[..] };
        let known: Vec<Term> = known.iter().cloned().map(Term::Const).collect();
        let mut extras = Vec::new();
        for (extra, start) in self.extras_at_start(&known)?.into_iter().enumerate() {
            let located = |error: Error| error.at(self.setup.rules.states[extra].place());
            let place = || format!("at position {}", brief_list(&heaps));
            let value = start.evaluate(&mut Slots::default());
            let value = value.map_err(|fault| located(fault.error(&place())))?;
            if is_negative(&value) {
                let message = format!("the state would start at {} {}", brief(&value), place());
                let help = "a state is a natural number; try `max(…, 0)`";
                return Err(located(Error::bad_input(message).with_help(help)));
            }
            extras.push(value);
        }
        Ok(Position { game: self.clone(), heaps, extras })
    }

    /// The starting states and token counts, as terms over the heaps `Var::Now(0..heaps)`.
    /// A state that comes out negative is bad input.
    #[doc(hidden)]
    pub fn start_terms(&self, heaps: usize) -> Result<Vec<Term>> {
        self.extras_at_start(&Term::coordinates(heaps))
    }

    fn extras_at_start(&self, heaps: &[Term]) -> Result<Vec<Term>> {
        self.starts_with(|start, earlier| Lowering::new(&self.setup, heaps, earlier).value(start))
    }

    /// Each state and token count, with the expression that it starts from.
    #[doc(hidden)]
    pub fn extras_as_written(&self) -> Vec<(Expr, Expr)> {
        let states = self.setup.rules.states.iter().map(|state| state.rule.value.clone());
        let tokens = self.setup.tokens.iter();
        let uses = tokens.flat_map(|it| (it.mine..=it.theirs).map(|_| Expr::number(it.uses)));
        let each = states.chain(uses).zip(&*self.starts).enumerate().map(|(extra, (own, set))| {
            (self.coordinate_expr(extra, 0), set.clone().map_or(own, Expr::number))
        });
        each.collect()
    }

    /// The position with these coordinates, unchecked.
    #[doc(hidden)]
    pub fn at(&self, mut coordinates: Vec<Int>) -> Position {
        let extras = coordinates.split_off(coordinates.len() - self.setup.extras());
        Position { game: self.clone(), heaps: coordinates, extras }
    }

    #[doc(hidden)]
    pub fn check_heap_count(&self, count: usize) -> Result<()> {
        let names: Vec<&str> = self.setup.rules.heap_names().iter().map(|n| &n.text[..]).collect();
        if count == 0 {
            return Err(Error::bad_input("a position needs at least one heap"));
        }
        if names.is_empty() || names.len() == count {
            return Ok(());
        }
        let heaps = counted(names.len(), "heap");
        Err(Error::bad_input(format!("the game has {heaps} ({}), not {count}", listed(&names))))
    }

    /// The rules unrolled for so many heaps; remembered.
    #[doc(hidden)]
    pub fn ground(&self, heaps: usize) -> Result<Arc<Ground>> {
        self.check_heap_count(heaps)?;
        self.setup.ground(heaps)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name).finish_non_exhaustive()
    }
}
