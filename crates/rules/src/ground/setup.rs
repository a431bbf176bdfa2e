//! Rules with their constants worked out.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Ground, Lowering};
use crate::number::Int;
use crate::rules::syntax::{Expr, Rules, Stated};
use crate::term::{Table, Term};
use crate::words::unknown_name;
use crate::{Error, Result};

const MAX_TOKEN_USES: u64 = 1_000_000;

/// What has been worked out from the rules, by its type and a key: each a `Result<Arc<T>>`.
type Memory = Mutex<FxHashMap<(TypeId, Vec<usize>), Box<dyn Any + Send>>>;

#[derive(Clone)]
pub struct Setup {
    pub source: Arc<str>,
    pub rules: Arc<Rules>,
    pub params: Vec<Int>,
    pub lists: Vec<Table>,
    pub tokens: Vec<TokenKind>,
    pub misere: bool,
    /// What was made of the rules in `source`, in order.
    pub derivations: Vec<Derivation>,
    /// The game beside the Nim heap, if these rules are such a sum.
    pub beside_nim_heap: Option<Arc<Setup>>,
    set_params: Vec<Option<Int>>,
    set_lists: Vec<Option<Table>>,
    /// Only for proofs about all their values: terms that stand for some of the parameters.
    open_params: Vec<(usize, Term)>,
    memory: Arc<Memory>,
    /// Shared with the same rules under other parameters.
    memory_of_rules: Arc<Memory>,
}

/// A change to rules that were read. They keep their text, which messages quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivation {
    WithNimHeap,
    WithoutEndings,
    InARow,
    WithoutMoves,
    WithParamsAsStates,
}

#[derive(Clone, Debug)]
pub struct TokenKind {
    pub name: Arc<str>,
    pub uses: u64,
    /// Where the mover's count stands among a position's `extras`.
    pub mine: usize,
    /// The same place if the token is shared, and otherwise the next.
    pub theirs: usize,
}

impl TokenKind {
    pub fn shared(&self) -> bool {
        self.mine == self.theirs
    }
}

impl Setup {
    pub fn new(source: &str, rules: Rules) -> Result<Self> {
        let setup = Self {
            source: source.into(),
            params: vec![],
            lists: vec![],
            set_lists: vec![None; rules.lists.len()],
            tokens: vec![],
            misere: rules.misere,
            derivations: vec![],
            beside_nim_heap: None,
            set_params: vec![None; rules.params.len()],
            open_params: vec![],
            memory: Arc::default(),
            memory_of_rules: Arc::default(),
            rules: rules.into(),
        };
        setup.with_constants()
    }

    /// Changed rules with the same parameters, of which the same ones are set.
    pub fn derived(&self, derivation: Derivation, change: impl FnOnce(&mut Rules)) -> Self {
        let (mut setup, mut rules) = (self.clone(), Rules::clone(&self.rules));
        change(&mut rules);
        // The counts of the tokens stand after the states.
        let more_states = rules.states.len() - self.rules.states.len();
        for token in &mut setup.tokens {
            (token.mine, token.theirs) = (token.mine + more_states, token.theirs + more_states);
        }
        setup.derivations.push(derivation);
        Self {
            rules: rules.into(),
            memory: Arc::default(),
            memory_of_rules: Arc::default(),
            ..setup
        }
    }

    pub fn with_misere(&self) -> Self {
        Self { misere: true, memory: Arc::default(), ..self.clone() }
    }

    pub fn with_param(&self, name: &str, value: Int) -> Result<Self> {
        if self.rules.list(name).is_some() {
            return self.with_list(name, Table::new(vec![value]));
        }
        let param = self.rules.param(name).ok_or_else(|| self.unknown_param(name))?;
        let mut setup = self.clone();
        if let Some(part) = &mut setup.beside_nim_heap {
            *part = part.with_param(name, value.clone())?.into();
        }
        setup.set_params[param] = Some(value);
        setup.with_constants()
    }

    pub fn with_list(&self, name: &str, items: Table) -> Result<Self> {
        let list = self.rules.list(name).ok_or_else(|| self.unknown_list(name))?;
        let mut setup = self.clone();
        if let Some(part) = &mut setup.beside_nim_heap {
            *part = part.with_list(name, items.clone())?.into();
        }
        setup.set_lists[list] = Some(items);
        setup.with_constants()
    }

    pub fn list(&self, name: &str) -> Result<&Table> {
        let list = self.rules.list(name).and_then(|list| self.lists.get(list));
        list.ok_or_else(|| self.unknown_list(name))
    }

    pub fn unknown_param(&self, name: &str) -> Error {
        let known = self.rules.params.iter().chain(&self.rules.lists);
        unknown_name("parameter", name, known.map(|param| param.rule.name.text.as_str()))
    }

    fn unknown_list(&self, name: &str) -> Error {
        match self.rules.param(name) {
            Some(_) => Error::bad_input(format!("`{name}` is one number, not a list")),
            None => self.unknown_param(name),
        }
    }

    /// With terms for these parameters, and for those that follow from them.
    pub fn with_open_params(&self, open: &[(usize, Term)]) -> Result<Self> {
        let mut setup = Self { open_params: open.into(), memory: Arc::default(), ..self.clone() };
        for (index, param) in self.rules.params.iter().enumerate() {
            if self.set_params[index].is_none() && open.iter().all(|it| it.0 != index) {
                let term = Lowering::new(&setup, &[], &[]).value(&param.rule.value)?;
                if term.can_fail() {
                    let error = Error::not_applicable("a parameter may be left without a value");
                    return Err(error.at(param.place()));
                }
                setup.open_params.push((index, term));
            }
        }
        // The items of a list are always numbers, so none may follow from an open parameter.
        (0..self.lists.len()).try_for_each(|list| setup.items(list).map(drop))?;
        for token in &self.rules.tokens {
            token.rule.uses.iter().try_for_each(|uses| setup.constant(uses, token).map(drop))?;
        }
        Ok(setup)
    }

    pub(crate) fn has_open_params(&self) -> bool {
        !self.open_params.is_empty()
    }

    pub fn param(&self, param: usize) -> Term {
        let open = self.open_params.iter().find(|it| it.0 == param);
        open.map_or_else(|| Term::Const(self.params[param].clone()), |it| it.1.clone())
    }

    fn with_constants(mut self) -> Result<Self> {
        let rules = self.rules.clone();
        (self.params, self.lists, self.tokens, self.memory) = Default::default();
        for (index, param) in rules.params.iter().enumerate() {
            self.add_lists_above(param.line)?;
            let set = self.set_params[index].clone();
            self.params.push(set.map_or_else(|| self.constant(&param.rule.value, param), Ok)?);
        }
        self.add_lists_above(usize::MAX)?;
        for token in &rules.tokens {
            let uses =
                token.rule.uses.as_ref().map_or(Ok(Int::ONE), |n| self.constant(n, token))?;
            let Ok(uses @ ..=MAX_TOKEN_USES) = u64::try_from(uses) else {
                let message = format!("a token has from 0 to {MAX_TOKEN_USES} uses");
                return Err(Error::bad_input(message).at(token.place()));
            };
            let (name, mine) = (token.rule.name.text.as_str().into(), self.extras());
            let theirs = mine + usize::from(!token.rule.shared);
            self.tokens.push(TokenKind { name, uses, mine, theirs });
        }
        Ok(self)
    }

    fn add_lists_above(&mut self, line: usize) -> Result<()> {
        while self.rules.lists.get(self.lists.len()).is_some_and(|list| list.line < line) {
            self.lists.push(self.items(self.lists.len())?);
        }
        Ok(())
    }

    fn items(&self, list: usize) -> Result<Table> {
        if let Some(set) = &self.set_lists[list] {
            return Ok(set.clone());
        }
        let stated = &self.rules.lists[list];
        let items = Lowering::new(self, &[], &[]).constants(&stated.rule.value);
        items.map(Table::new).map_err(|error| error.at(stated.place()))
    }

    fn constant<T>(&self, expr: &Expr, statement: &Stated<T>) -> Result<Int> {
        Lowering::new(self, &[], &[]).constant(expr).map_err(|error| error.at(statement.place()))
    }

    /// The number of coordinates besides the heaps.
    pub fn extras(&self) -> usize {
        self.tokens.last().map_or(self.rules.states.len(), |token| token.theirs + 1)
    }

    pub fn token(&self, name: &str) -> Result<&TokenKind> {
        let found = self.tokens.iter().find(|token| &*token.name == name);
        found.ok_or_else(|| unknown_name("token", name, self.tokens.iter().map(|t| &*t.name)))
    }

    /// The token counts as the next player sees them, from those at each place in `extras`.
    pub fn pass_turn<T>(
        &self,
        spend: Option<usize>,
        uses: impl Fn(usize) -> T,
        less_one: impl Fn(T) -> T,
    ) -> Vec<T> {
        let mut counts = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if !token.shared() {
                counts.push(uses(token.theirs));
            }
            let mine = uses(token.mine);
            counts.push(if spend == Some(index) { less_one(mine) } else { mine });
        }
        counts
    }

    /// Whether positions mean the same under both.
    pub fn same_game(&self, other: &Setup) -> bool {
        std::ptr::eq(self, other)
            || (&self.source, &self.derivations, &self.params, &self.lists, self.misere)
                == (&other.source, &other.derivations, &other.params, &other.lists, other.misere)
    }

    pub fn ground(&self, heaps: usize) -> Result<Arc<Ground>> {
        self.remember([heaps], || Ground::new(self, heaps))
    }

    /// Works something out once for each key. It must not depend on any limits, or hold the game.
    pub fn remember<T: Send + Sync + 'static>(
        &self,
        key: impl IntoIterator<Item = usize>,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        recall(&self.memory, Vec::from_iter(key), work_out)
    }

    /// The same for what depends neither on the parameters nor on misère play.
    pub fn remember_for_all_params<T: Send + Sync + 'static>(
        &self,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        recall(&self.memory_of_rules, vec![], work_out)
    }
}

fn recall<T: Send + Sync + 'static>(
    memory: &Memory,
    key: Vec<usize>,
    work_out: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let memory = || memory.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (TypeId::of::<T>(), key);
    let known = memory().get(&key).and_then(|it| it.downcast_ref::<Result<Arc<T>>>()).cloned();
    known.unwrap_or_else(|| {
        let result = work_out().map(Arc::new);
        memory().insert(key, Box::new(result.clone()));
        result
    })
}
