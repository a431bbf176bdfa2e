//! The positions that a claim speaks of, with all that play can reach from them.

use super::guesser::SplitSet;
use super::ranking;
use super::rule_automata::{Relation, RuleAutomata, as_formula, largest};
use super::scope::{fixed_digits, no_position};
use bouton_engines::plan::Aside;
use bouton_kernel::automata::{Automaton, Formula, Order, Value};
use bouton_kernel::induction::fixed::{Arena, Classification, Enclosure, Prediction};
use bouton_kernel::logic::{Coding, after, before, next, now};
use bouton_kernel::{Argument, Purpose, Scope};
use bouton_rules::budget::Budget;
use bouton_rules::ground::{Descent, Ranking};
use bouton_rules::number::Int;
use bouton_rules::term::Term;
use bouton_rules::{Error, Result};

/// Moves that take a bounded amount would add positions for ever, a few in each pass.
pub(super) const EXACT_PASSES: usize = 5;

/// A set of legal positions that no move leaves, and in which every play ends.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub rules: RuleAutomata,
    /// The positions that the question is about. They are a part of `all`.
    pub asked: Automaton,
    pub all: Automaton,
    pub enclosure: Argument<Enclosure>,
}

/// A guess that follows from one move ahead, for the kernel to accept.
pub(super) type Truth = Argument<Classification>;

/// What is learnt when one step of reasoning contradicts a guess.
#[derive(Clone, Debug)]
pub(super) struct Partial {
    /// A position where the guess is wrong, though it is right at all that come after it in play.
    pub mistake: Vec<Int>,
    /// The consequence of the guess, which is the truth within `settled`.
    pub lost: Automaton,
    pub settled: Automaton,
}

impl Region {
    /// Compiles the rules, and finds what play can reach from the scope and why it ends.
    pub fn of(scope: &Scope, budget: &Budget) -> Result<Self> {
        let numeration = fixed_digits(scope, budget)?.unwrap_or_default();
        let written = |coding: &Coding| {
            let rules = RuleAutomata::new(Arena::of(scope, coding, numeration)?, budget)?;
            for hazard in &rules.arena.scope_hazards {
                rules.avoid(hazard, &Automaton::constant(true), budget)?;
            }
            match rules.arena.automaton(&rules.arena.given, budget)? {
                none if none.is_empty() => Err(no_position(scope.given_text.is_some())),
                asked => Self::new(rules, asked, budget),
            }
        };
        let divides = scope.coding.0.iter().take(scope.heaps).any(|&it| it > 1);
        match numeration.is_binary().then(|| written(&scope.coding)) {
            // A move may lower the total of the heaps, but not that of their codes.
            Some(Err(error)) if error.is_limit() && divides => written(&Coding::default()),
            region => region.unwrap_or_else(|| written(&Coding::default())),
        }
    }

    /// Bad input if an ending or a move has no value somewhere in the region.
    pub fn new(rules: RuleAutomata, asked: Automaton, budget: &Budget) -> Result<Self> {
        let all = reachable(&rules, &asked, budget)?;
        let arena = &rules.arena;
        for hazard in &arena.play_hazards {
            rules.avoid(hazard, &all, budget)?;
        }
        // Where the rules can say which positions these are, no automaton has to be exported.
        let formula = match &all {
            all if *all == rules.legal => Formula::Constant(true),
            all if *all == arena.automaton(&arena.given, budget)? => arena.given.clone(),
            all => as_formula(all.clone()),
        };
        let mut enclosure =
            arena.enclosed(&formula, Ranking(vec![Descent::Sum(0..arena.heaps)]))?;
        if !enclosure.meets(Purpose::Ending, budget)? {
            let ranking = ranking::find(&rules, &all, budget)?.ok_or_else(|| {
                Error::not_applicable("the prover cannot show that every play ends").with_help(
                    "it needs moves that lower the total, the number of heaps with stones, or the \
                     heaps in a fixed order or by size",
                )
            })?;
            enclosure = arena.enclosed(&formula, ranking)?;
        }
        Ok(Self { rules, asked, all, enclosure })
    }

    /// A part of the region that play never leaves, as a region of its own.
    pub fn part(&self, all: &Automaton) -> Result<Self> {
        let (rules, ranking) = (self.rules.clone(), self.enclosure.ranking.clone());
        let enclosure = rules.arena.enclosed(&as_formula(all.clone()), ranking)?;
        Ok(Self { rules, asked: all.clone(), all: all.clone(), enclosure })
    }

    /// Lets each large state take every value, if play is as well behaved there. Which of its
    /// values play reaches is a pattern of its own, which would only hide that of the outcomes.
    pub fn with_free_states(self, budget: &Budget) -> Result<Self> {
        let RuleAutomata { arena, legal, .. } = &self.rules;
        let mut large = SplitSet::new(self.all.clone(), arena, budget)?.wide;
        large.retain(|index| (arena.heaps..arena.heaps + arena.states).contains(index));
        let all = self.all.exists(|track| large.contains(&(track as usize / 2)), budget)?;
        let all = all.and(legal, budget)?;
        if all == self.all {
            return Ok(self);
        }
        let set = if all == *legal { Formula::Constant(true) } else { as_formula(all.clone()) };
        let enclosure = arena.enclosed(&set, self.enclosure.ranking.clone())?;
        Ok(if enclosure.check(budget)?.is_ok() { Self { all, enclosure, ..self } } else { self })
    }

    /// The same, with its checks made by automata that read in this order.
    pub fn in_order(mut self, order: Order) -> Self {
        self.rules.arena = self.rules.arena.in_order(order);
        Self { enclosure: self.enclosure.in_order(order), ..self }
    }

    pub fn scope(&self) -> &Scope {
        &self.rules.arena.scope
    }

    /// Whether play never leaves the positions that were asked about.
    pub fn is_closed(&self) -> bool {
        self.all == self.asked
    }

    /// Bad input if the claim has no value at some position that was asked about.
    pub fn prediction(&self, claim: &Term, budget: &Budget) -> Result<Prediction> {
        let prediction = self.rules.arena.prediction(claim)?;
        self.rules.avoid(prediction.hazard(), &self.asked, budget)?;
        Ok(prediction)
    }

    /// The positions that were asked about and satisfy a formula.
    pub fn asked_with(&self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        self.rules.arena.automaton(formula, budget)?.and(&self.asked, budget)
    }

    /// Whether the positions of the region that satisfy `guess` are the lost ones.
    pub fn check(&self, guess: &Formula, budget: &Budget) -> Result<Result<Truth, Partial>> {
        let rules = &self.rules;
        let argument = self.enclosure.classified(guess, None)?;
        let lost = rules.losing(&argument.helpless, &argument.stuck, &self.all, budget)?;
        let contradictions = lost.xor(&argument.automaton(&argument.lost, budget)?, budget)?;
        let Some(mistake) = ranking::lowest(self, contradictions, budget)? else {
            return Ok(Ok(argument));
        };
        let settled = ranking::at_most(&rules.arena, &self.enclosure.ranking.0, &mistake)?;
        Ok(Err(Partial { mistake, lost, settled: rules.compile(&settled, budget)? }))
    }

    /// The positions from which play never reaches an asked one, if they are easy to find.
    pub fn beyond_return(&self, budget: &Budget) -> Result<Option<Automaton>> {
        let playing = self.all.without(&self.rules.ended, budget)?;
        let returning = closure(&self.rules, self.asked.clone(), budget, &|relation, set| {
            relation.sources(set, budget)?.and(&playing, budget)
        });
        returning?.map(|set| self.all.without(&set, budget)).transpose()
    }
}

/// A set that contains `asked` and that no move leaves: the least one, if that is easy to find.
fn reachable(rules: &RuleAutomata, asked: &Automaton, budget: &Budget) -> Result<Automaton> {
    for is_widened in [false, true].into_iter().filter(|_| *asked != rules.legal) {
        let follow = |share: &Budget| {
            let start = if is_widened { widened(rules, asked, share)? } else { asked.clone() };
            closure(rules, start, share, &|relation, set| {
                relation
                    .targets(&set.without(&rules.ended, share)?, share)?
                    .and(&rules.legal, share)
            })
        };
        if let Some(all) = Aside::REACH_OF_PLAY.attempt(budget, follow)?.flatten() {
            return Ok(all);
        }
    }
    Ok(rules.legal.clone())
}

/// Adds the legal positions that `more` gives for each kind of move, unless that goes on too long.
fn closure(
    rules: &RuleAutomata,
    mut set: Automaton,
    budget: &Budget,
    more: &dyn Fn(&Relation, &Automaton) -> Result<Automaton>,
) -> Result<Option<Automaton>> {
    for _ in 0..EXACT_PASSES {
        let start = set.clone();
        for relation in &rules.moves {
            if set == rules.legal {
                return Ok(Some(set));
            }
            set = set.or(&more(relation, &set)?, budget)?;
        }
        if set == start {
            return Ok(Some(set));
        }
    }
    Ok(None)
}

/// Lets each heap and state take any smaller value, and any up to the most that a move raises it to.
fn widened(rules: &RuleAutomata, scope: &Automaton, budget: &Budget) -> Result<Automaton> {
    let mut set = scope.clone();
    for coordinate in 0..rules.arena.heaps + rules.arena.states {
        let rises = rules.compile(&before(coordinate).below(&after(coordinate)), budget)?;
        let mut ceiling = Some(Int::ZERO);
        for relation in rules.moves.iter().filter(|rule| rule.changed.contains(&coordinate)) {
            let rising = relation.pairs.and(&rises, budget)?;
            let results = rising.exists(|track| track != next(coordinate), budget)?;
            let results = results.renamed(|_| now(coordinate));
            let most = largest(&results, coordinate, rules.arena.numeration, budget)?;
            ceiling = ceiling.zip(most).map(|(a, b)| a.max(b));
        }
        let within = ceiling.map_or(Formula::Constant(true), |most| {
            after(coordinate).at_most(&Value::Constant(most))
        });
        let allowed = rises.complement().or(&rules.compile(&within, budget)?, budget)?;
        let moved = set.and(&allowed, budget)?.exists(|track| track == now(coordinate), budget)?;
        set = moved.renamed(|track| track & !1);
    }
    set.and(&rules.legal, budget)
}
