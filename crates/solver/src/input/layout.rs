//! What the numbers of a contest's input stand for, as in `tests n heaps[n]`.

use super::parts::{Games, RuleFiles, first_word, is_setting, split_sum};
use bouton_rules::number::written::number;
use bouton_rules::words::quoted;
use bouton_rules::{Error, Game, Result};

/// What the statements of problems call the number of tests.
const NAMES_OF_TESTS: [&str; 5] = ["t", "q", "test", "tests", "cases"];

/// Names the numbers of a contest's input, in order.
///
/// `tests`, if first, is read once and counts the positions. A heap, parameter or state of the
/// game reads its value. Any other name reads a count, or with `_` before it a number to skip.
/// `heaps[NAME]` or `heaps[3]` reads that many heaps.
/// `+` and a game's name start the next part of a sum, and the names after `sum[NAME]`
/// are read once for each of so many parts.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) counts_tests: bool,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub game: Game,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: String,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Heap(usize),
    Setting,
    Number,
    /// So many heaps.
    Heaps(Count),
    /// The later fields, once for each of so many parts of a sum.
    Parts(Count),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Count {
    Fixed(u64),
    /// What the earlier field with this index reads.
    Read(usize),
}

impl Layout {
    /// Reads a layout for this game. With `files`, further parts may name `.game` files.
    pub fn new(text: &str, game: &Game, files: Option<RuleFiles>) -> Result<Self> {
        let (first, rest) = first_word(text);
        let mut layout = Self { counts_tests: first == "tests", parts: vec![] };
        let mut games = Games::new(game);
        games.files = files;
        for text in split_sum(if layout.counts_tests { rest } else { text }) {
            let (name, rest) = first_word(text);
            let (game, text) = match layout.parts.is_empty() {
                true => (game.clone(), text),
                false => (games.named(name)?, rest),
            };
            layout.parts.push(Part::new(game, text)?);
        }
        Ok(layout)
    }
}

impl Part {
    fn new(game: Game, text: &str) -> Result<Self> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty());
        let words: Vec<&str> = words.collect();
        let has_run = words.iter().any(|word| word.starts_with("heaps["));
        // Where nothing else gives heaps, `a`, `b` and `c` do, as in a claim.
        let lettered = || (0..).take_while(|&heap| words.contains(&&*game.heap_name(heap))).count();
        let named = game.heap_count().unwrap_or_else(|| if has_run { 0 } else { lettered() });
        let mut part = Self { game, fields: vec![] };
        for word in words {
            let meaning = part.meaning(word, named)?;
            part.fields.push(Field { name: word.into(), meaning });
        }
        let is_read = |heap| part.fields.iter().any(|field| field.meaning == Meaning::Heap(heap));
        let unread = (0..named).find(|&heap| !is_read(heap));
        match (has_run, unread) {
            (true, _) if (0..named).any(is_read) => {
                Err(Error::bad_input("the heaps are read both by name and by `heaps[…]`"))
            }
            (false, Some(heap)) => {
                let name = quoted(&part.game.heap_name(heap));
                Err(Error::bad_input(format!("the heap {name} is not read")))
            }
            (false, None) if named == 0 => Err(Error::bad_input("no heap is read")
                .with_help("write `heaps[1]` for one heap, or `n heaps[n]` for a count and heaps")),
            _ => part.slip().map_or(Ok(part), Err),
        }
    }

    fn meaning(&self, word: &str, named: usize) -> Result<Meaning> {
        let refuse = |problem: &str| Error::bad_input(format!("{} {problem}", quoted(word)));
        let earlier = |name: &str| self.fields.iter().position(|field| field.name == name);
        let counted = word.strip_suffix(']').and_then(|word| word.split_once('['));
        if let Some((kind @ ("heaps" | "sum"), count)) = counted {
            let fixed = number(count).ok().and_then(|count| count.to_u64());
            let fixed = fixed.filter(|&count| count > 0).map(Count::Fixed);
            let count = fixed.or(earlier(count).map(Count::Read)).ok_or_else(|| {
                refuse("needs a count from 1 up, or a name that is read before it")
                    .with_help(format!("write it like `n {kind}[n]` or `{kind}[3]`"))
            })?;
            let is_common = |it: &Field| matches!(it.meaning, Meaning::Setting | Meaning::Number);
            return match kind {
                "heaps" => Ok(Meaning::Heaps(count)),
                _ if self.fields.iter().all(is_common) => Ok(Meaning::Parts(count)),
                _ => Err(refuse("must come once, before the heaps")),
            };
        }
        let is_name = word.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !word.starts_with(char::is_numeric);
        match (0..named).find(|&heap| self.game.heap_name(heap) == word) {
            _ if !is_name => Err(refuse("is neither a name nor like `heaps[n]`")),
            _ if word != "_" && earlier(word).is_some() => Err(refuse("is read twice")),
            Some(heap) => Ok(Meaning::Heap(heap)),
            None if is_setting(&self.game, word) => Ok(Meaning::Setting),
            None if word == "tests" => Err(refuse("must come first")),
            None if word == "heaps" => Err(refuse("needs a count, as in `n heaps[n]`")),
            None => Ok(Meaning::Number),
        }
    }

    pub fn is_count(&self, index: usize) -> bool {
        let uses = [Meaning::Heaps(Count::Read(index)), Meaning::Parts(Count::Read(index))];
        self.fields.iter().any(|field| uses.contains(&field.meaning))
    }

    /// A name that sets nothing may be a slip for `tests`, or for a parameter.
    fn slip(&self) -> Option<Error> {
        let (rules, tokens) = (&self.game.setup.rules, &self.game.setup.tokens);
        let is_unread = |name: &&str| self.fields.iter().all(|field| field.name != *name);
        let settings = rules.params.iter().chain(&rules.states).map(|it| &*it.rule.name.text);
        let unread: Vec<&str> = settings.filter(is_unread).collect();
        let unread_tokens = || tokens.iter().map(|token| &*token.name).filter(is_unread);
        self.fields.iter().enumerate().find_map(|(index, Field { name, meaning })| {
            let lowercase = name.to_lowercase();
            let mut names = unread.iter().copied().chain(unread_tokens());
            let meant = match names.find(|it| it.to_lowercase() == lowercase) {
                _ if *meaning != Meaning::Number || name.starts_with('_') => return None,
                Some(setting) => format!("{} to set it", quoted(setting)),
                None if self.is_count(index) => return None,
                None if index == 0 && NAMES_OF_TESTS.contains(&&*lowercase) => {
                    "`tests` for the number of tests".into()
                }
                None if unread.is_empty() => return None,
                None => {
                    let names = Vec::from_iter(unread.iter().map(|name| quoted(name)));
                    format!("{} to set it", names.join(" or "))
                }
            };
            let (name, idle) = (quoted(name), quoted(&format!("_{name}")));
            let error = Error::bad_input(format!("{name} is read in each test, and sets nothing"));
            Some(error.with_help(format!("write {meant}, or {idle} if that is meant")))
        })
    }
}
