//! Which positions a question is about.

use super::choice;
use super::logic::{Hazard, Logic};
use super::region::Region;
use super::rule_automata::RuleAutomata;
use bouton_engines::plan::effort;
use bouton_kernel::automata::{Automaton, Formula};
use bouton_kernel::logic::{Coding, needed_digits};
use bouton_rules::budget::Budget;
use bouton_rules::game::Claim;
use bouton_rules::term::{Term, Var};
use bouton_rules::{Error, Game, Numeration, Result};

/// The legal positions of so many heaps that satisfy `given`. A state or token that no text
/// mentions has its starting value.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub game: Game,
    pub heaps: usize,
    pub given: Term,
    pub given_text: Option<String>,
    /// For each state and token count, whether it takes every value.
    pub free: Vec<bool>,
    /// What is tried first. The [`Logic`] has the one in use.
    pub coding: Coding,
    /// The digits, if they were chosen or a text needs them. The caller's choice comes first.
    pub numeration: Option<Numeration>,
}

/// A scope as automata.
#[derive(Debug)]
pub(super) struct CompiledScope {
    pub scope: Scope,
    pub rules: RuleAutomata,
    pub region: Region,
    /// The scope, apart from being legal.
    pub formula: Formula,
}

impl Scope {
    pub fn new(game: &Game, heaps: usize) -> Self {
        let free = (0..game.setup.extras()).map(|extra| game.nim_heap() == Some(extra)).collect();
        let coding = Coding::default();
        Self {
            game: game.clone(),
            heaps,
            given: Term::TRUE,
            given_text: None,
            free,
            coding,
            numeration: None,
        }
    }

    pub fn narrowed(game: &Game, heaps: usize, given: Option<&str>) -> Result<Self> {
        given.into_iter().try_fold(Self::new(game, heaps), Self::with_given)
    }

    pub fn with_given(mut self, text: &str) -> Result<Self> {
        let given = self.game.claim(text, self.heaps)?;
        self.admit(&given);
        if let Some(nim_heap) = self.game.nim_heap() {
            self.game.check_no_token_is_held(&self.free)?;
            if given.mentions[nim_heap] {
                return Err(Error::bad_input("the given condition cannot speak of `grundy`"));
            }
        }
        self.given = Term::all([self.given, given.term]);
        self.given_text = Some(match self.given_text {
            Some(earlier) => format!("({earlier}) and ({text})"),
            None => text.into(),
        });
        Ok(self)
    }

    /// Frees what the claim mentions, and takes the digits that it needs.
    pub fn admit(&mut self, claim: &Claim) {
        self.numeration = self.numeration.or_else(|| needed_digits(&claim.term));
        self.free.iter_mut().zip(&claim.mentions).for_each(|(free, named)| *free |= named);
    }

    /// The coordinates that are not free, each with its start.
    pub fn starts(&self) -> Result<Vec<(usize, Term)>> {
        let starts = (self.heaps..).zip(self.game.start_terms(self.heaps)?);
        Ok(starts.filter(|(index, _)| !self.free[index - self.heaps]).collect())
    }

    /// What a claim calls each coordinate.
    pub fn names(&self) -> Vec<String> {
        let (game, setup) = (&self.game, &self.game.setup);
        let mut names: Vec<String> = (0..self.heaps).map(|heap| game.heap_name(heap)).collect();
        names.extend(setup.rules.states.iter().map(|state| state.rule.name.text.clone()));
        for token in &setup.tokens {
            names.push(format!("mine({})", token.name));
            names.extend((!token.shared()).then(|| format!("theirs({})", token.name)));
        }
        names
    }

    /// The digits, unless they are open to choice.
    pub fn fixed_digits(&self, budget: &Budget) -> Result<Option<Numeration>> {
        let ground = self.game.ground(self.heaps)?;
        let endings = ground.endings.iter().map(|ending| &ending.condition);
        let moves = ground.moves.iter().map(|rule| &rule.condition);
        let starts = self.starts()?;
        let mut terms =
            moves.chain(endings).chain([&ground.require]).chain(starts.iter().map(|it| &it.1));
        Ok(budget.digits().or(self.numeration).or_else(|| terms.find_map(needed_digits)))
    }

    pub fn in_digits(&self, numeration: Numeration) -> Self {
        Self { numeration: Some(numeration), ..self.clone() }
    }

    /// Other digits than binary in which its table looks regular, the likeliest first. None if the
    /// digits are not open to choice.
    pub fn likely_digits(&self, budget: &Budget) -> Result<Vec<Numeration>> {
        if self.fixed_digits(budget)?.is_some() {
            return Ok(Vec::new());
        }
        let share = budget.share(effort::QUICK);
        let compiled = self.compile_with(&Coding::default(), Numeration::BINARY, &share)?;
        choice::suggested(&compiled, &share)
    }

    /// Compiles the rules, finds what play can reach, and proves that it ends.
    pub fn compile(&self, budget: &Budget) -> Result<CompiledScope> {
        let numeration = self.fixed_digits(budget)?.unwrap_or_default();
        if !numeration.is_binary() {
            return self.compile_with(&Coding::default(), numeration, budget);
        }
        match self.compile_with(&self.coding, numeration, budget) {
            // A move may lower the total of the heaps, but not that of their codes.
            Err(error) if error.is_limit() && !self.coding.is_plain() => {
                self.compile_with(&Coding::default(), numeration, budget)
            }
            compiled => compiled,
        }
    }

    fn compile_with(
        &self,
        coding: &Coding,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<CompiledScope> {
        let logic = Logic::new(&self.game, self.heaps, coding, numeration)?;
        let given = logic.translate(&self.given, "the given condition")?;
        let (mut at_start, mut bad_starts) = (Vec::new(), Vec::new());
        for (index, start) in self.starts()? {
            let negative =
                logic.translate(&start.clone().less_than(Term::FALSE), "a state's start")?;
            let fault = Formula::any([negative.fault, negative.meaning]);
            bad_starts.push(Hazard::new(fault, &start, "a state's start"));
            let equal = Term::from(Var::Now(index)).equals(start);
            at_start.push(logic.translate(&equal, "a state's start")?.meaning);
        }
        let at_start = Formula::all(at_start);
        let formula = Formula::all([at_start.clone(), given.meaning.clone()]);
        let rules = RuleAutomata::new(logic, budget)?;
        let legal_and =
            |formula: &Formula| rules.logic.compile(formula, budget)?.and(&rules.legal, budget);
        rules.avoid(
            &rules.logic.require_hazard,
            &rules.logic.compile(&formula, budget)?,
            budget,
        )?;
        let hazard = Hazard::new(given.fault, &self.given, "the given condition");
        rules.avoid(&hazard, &legal_and(&at_start)?, budget)?;
        for hazard in bad_starts {
            rules.avoid(&hazard, &legal_and(&given.meaning)?, budget)?;
        }
        let positions = legal_and(&formula)?;
        if positions.is_empty() {
            return Err(Error::bad_input(match self.given_text {
                Some(_) => "no legal position satisfies the given condition",
                None => "the rules allow no position with that many heaps",
            }));
        }
        let region = Region::new(&rules, positions, budget)?;
        Ok(CompiledScope { scope: self.clone(), rules, region, formula })
    }
}

impl CompiledScope {
    /// A claim's formula, and the legal positions where it holds, in or out of the scope.
    pub fn claim(&self, term: &Term, budget: &Budget) -> Result<(Formula, Automaton)> {
        let formula = self.claim_formula(term, budget)?;
        let holds = self.within_region(&formula, budget)?;
        Ok((formula, holds))
    }

    /// Bad input if the claim has no value somewhere in the scope.
    pub fn claim_formula(&self, term: &Term, budget: &Budget) -> Result<Formula> {
        let claim = self.rules.logic.translate(term, "the claim")?;
        self.rules.avoid(
            &Hazard::new(claim.fault, term, "the claim"),
            &self.region.scope,
            budget,
        )?;
        Ok(claim.meaning)
    }

    pub fn within_region(&self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        self.rules.logic.compile(formula, budget)?.and(&self.region.all, budget)
    }

    /// What each track of a position holds.
    pub fn track_names(&self) -> Vec<String> {
        self.rules.logic.coding.names(self.scope.names())
    }

    /// Whether play never leaves the scope.
    pub fn is_closed(&self) -> bool {
        self.region.all == self.region.scope
    }
}
