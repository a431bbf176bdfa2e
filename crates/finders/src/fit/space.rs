//! The numbers that a formula may speak of.

use std::collections::BTreeSet;

use bouton_kernel::logic::faultless_formula;
use bouton_rules::number::{Int, is_negative};
use bouton_rules::rules::syntax::{Aggregate, Expr, Items, Source};
use bouton_rules::term::{Function, Slots, Term, Var};
use bouton_rules::{Game, Position, Result};

/// The positions asked about. A *point* lists their heaps, and then the states and token counts
/// that the given condition mentions; the others have their starting values.
#[derive(Clone)]
pub struct Space {
    pub game: Game,
    pub heaps: usize,
    pub given: Option<String>,
    /// For each number of a point.
    pub names: Vec<Expr>,
    /// For each number of a point, the value that the given condition sets it to.
    pub fixed: Vec<Option<u64>>,
    /// Whether reordering the heaps changes neither the game nor the given condition.
    pub symmetric: bool,
    /// The positive constants of the rules and the given condition, ascending.
    pub(super) constants: Vec<i64>,
    /// The parameters that a formula may name, each with its value in this game.
    pub(super) params: Vec<(String, u64)>,
    /// Whether the formula is to hold for other numbers of heaps too.
    pub(super) any_count: bool,
    /// The game with a Nim heap beside it, if the formula is to give Grundy values.
    with_nim_heap: Option<Game>,
    /// The name of the one heap, if it stands for each of any number of independent heaps.
    each: Option<String>,
    /// Legal and given.
    condition: Term,
    /// For each state and token count that is not part of a point.
    starts: Vec<Option<Term>>,
}

impl Space {
    pub fn new(game: &Game, heaps: usize, given: Option<&str>) -> Result<Self> {
        let ground = game.ground(heaps)?;
        let claim = game.claim(given.unwrap_or("True"), heaps)?;
        let starts = game.start_terms(heaps)?.into_iter().zip(&claim.mentions);
        let starts: Vec<_> = starts.map(|(start, &free)| (!free).then_some(start)).collect();
        let shown = (0..ground.width).filter(|&at| at < heaps || starts[at - heaps].is_none());

        let mut constants = BTreeSet::new();
        let endings = ground.endings.iter().map(|ending| &ending.condition);
        let moves = ground.moves.iter().map(|rule| &rule.condition);
        for term in moves.chain(endings).chain([&ground.require, &claim.term]) {
            note_constants(term, &mut constants);
        }
        let uses = game.setup.tokens.iter().flat_map(|token| {
            let counts = (token.mine..=token.theirs).map(|extra| Var::Now(heaps + extra).into());
            counts.map(|count| Term::number(token.uses).at_least(count))
        });
        Ok(Self {
            game: game.clone(),
            heaps,
            given: given.map(str::to_owned),
            names: shown.clone().map(|at| game.coordinate_expr(at, heaps)).collect(),
            fixed: shown.map(|at| fixed_value(&claim.term, at)).collect(),
            symmetric: ground.interchangeable && is_symmetric(&claim.term, heaps),
            constants: constants.into_iter().collect(),
            params: vec![],
            any_count: false,
            with_nim_heap: None,
            each: None,
            condition: Term::all(uses.chain([ground.require.clone(), claim.term])),
            starts,
        })
    }

    /// The same positions, with a formula wanted for their Grundy values.
    pub fn for_values(self) -> Result<Self> {
        self.game
            .check_no_token_is_held(&Vec::from_iter(self.starts.iter().map(Option::is_none)))?;
        Ok(Self { with_nim_heap: Some(self.game.with_nim_heap()?), ..self })
    }

    /// The values of one heap, to be written as the xor over any number of them.
    pub(super) fn for_each_heap(game: &Game) -> Result<Self> {
        let name = game.setup.rules.unused_name("h");
        let (names, each) = (vec![Expr::name(&name)], Some(name));
        Ok(Self { names, each, ..Self::new(game, 1, None)?.for_values()? })
    }

    pub fn wants_values(&self) -> bool {
        self.with_nim_heap.is_some()
    }

    /// The game whose lost positions a formula describes.
    pub fn subject(&self) -> &Game {
        self.with_nim_heap.as_ref().unwrap_or(&self.game)
    }

    /// The claim about [`subject`](Self::subject) that a condition, or a value, stands for.
    pub(super) fn claim(&self, formula: Expr) -> Expr {
        let formula = match &self.each {
            Some(name) => xor_over_heaps(formula, name),
            None => formula,
        };
        match self.wants_values() {
            true => Game::claim_of_value(formula),
            false => formula,
        }
    }

    /// Whether a claim is right about a point with this value, or outcome: 0 for lost, else 1.
    pub fn agrees(&self, claim: &Term, point: &[u64], result: u64) -> bool {
        self.coordinates(point).is_none_or(|mut values| {
            if self.wants_values() {
                values.now.insert(self.value_coordinate(), result.into());
            }
            claim.holds(&mut values) == Ok(self.wants_values() || result == 0)
        })
    }

    /// Where the Nim heap stands among the coordinates of [`subject`](Self::subject).
    fn value_coordinate(&self) -> usize {
        self.heaps + self.game.setup.rules.states.len()
    }

    /// Whether the rules use a function such as `bit_count`, or something that no automaton can
    /// follow, such as a product.
    pub(super) fn uses_functions(&self) -> Result<bool> {
        let ground = self.game.ground(self.heaps)?;
        let statements = ground.moves.chunk_by(|a, b| a.statement == b.statement);
        let endings = ground.endings.iter().map(|ending| &ending.condition);
        let mut terms = statements.map(|rules| &rules[0].condition).chain(endings);
        let counts =
            |it: &Term| matches!(it, Term::Apply(function, _) if *function != Function::Isqrt);
        Ok(terms.any(|term| term.contains(&counts) || faultless_formula(term).is_none()))
    }

    /// All coordinates of a point, if it is one of the positions asked about.
    pub fn coordinates(&self, point: &[u64]) -> Option<Slots<Int>> {
        let mut numbers = point.iter().copied().map(Int::from);
        let now = numbers.by_ref().take(self.heaps).collect();
        let mut values = Slots { now, ..Slots::default() };
        for start in &self.starts {
            let value = match start {
                Some(start) => start.evaluate(&mut values).ok(),
                None => numbers.next(),
            };
            values.now.push(value.filter(|value| !is_negative(value))?);
        }
        self.condition.holds(&mut values).ok()?.then_some(values)
    }

    /// The point of a position of [`subject`](Self::subject), if its numbers are small enough to
    /// fit formulas to.
    pub fn point(&self, position: &Position) -> Option<Vec<u64>> {
        let mut extras = position.extras.clone();
        if self.wants_values() {
            extras.remove(self.value_coordinate() - self.heaps);
        }
        let free = extras.iter().zip(&self.starts).filter(|(_, start)| start.is_none());
        let numbers = position.heaps.iter().chain(free.map(|(extra, _)| extra));
        numbers.map(|n| moderate(n).map(|n| n as u64)).collect()
    }

    /// So many of the first heaps need to be looked at only in ascending order. With two, a formula
    /// may tell them apart by name.
    fn sorted_heaps(&self) -> usize {
        if self.symmetric && self.heaps > 2 { self.heaps } else { 0 }
    }

    /// How many [`points`](Self::points) there are.
    pub(super) fn size(&self, side: u64) -> f64 {
        let multisets = (0..self.sorted_heaps()).map(|i| (side + i as u64) as f64 / (i + 1) as f64);
        let free = self.fixed[self.sorted_heaps()..].iter().filter(|it| it.is_none());
        multisets.chain(free.map(|_| side as f64)).product()
    }

    /// The points whose numbers are below `side`, but for those that the given condition fixes.
    pub(super) fn points(&self, side: u64) -> impl Iterator<Item = Vec<u64>> {
        let next = move |point: &Vec<u64>| {
            let is_free = |&at: &usize| self.fixed[at].is_none();
            let raised = (0..point.len()).filter(is_free).rfind(|&at| point[at] + 1 < side)?;
            let mut next = point.clone();
            next[raised] += 1;
            for at in (raised + 1..point.len()).filter(is_free) {
                next[at] = if at < self.sorted_heaps() { next[raised] } else { 0 };
            }
            Some(next)
        };
        std::iter::successors(Some(self.origin()), next)
    }

    pub fn origin(&self) -> Vec<u64> {
        self.fixed.iter().map(|value| value.unwrap_or(0)).collect()
    }
}

/// `xor(value for name in heaps)`
pub(super) fn xor_over_heaps(value: Expr, name: &str) -> Expr {
    let each = Items::each(value, &[name.into()], Source::Heaps { primed: false }, None);
    Expr::aggregate(Aggregate::Xor, each)
}

/// The magnitude, if sums of small multiples of such numbers stay far within 64 bits.
fn moderate(number: &Int) -> Option<i64> {
    i64::try_from(number).ok()?.checked_abs().filter(|&magnitude| magnitude < 1 << 48)
}

fn note_constants(term: &Term, constants: &mut BTreeSet<i64>) {
    let own = match term {
        Term::Const(constant) => vec![constant],
        Term::Sum(constant, parts) => parts.iter().map(|part| &part.0).chain([constant]).collect(),
        _ => vec![],
    };
    constants.extend(own.into_iter().filter_map(moderate).filter(|&constant| constant > 0));
    term.children().into_iter().for_each(|child| note_constants(child, constants));
}

fn fixed_value(given: &Term, coordinate: usize) -> Option<u64> {
    let number = Term::from(Var::Now(coordinate));
    let mut candidates = BTreeSet::from([0]);
    note_constants(given, &mut candidates);
    let forced = |&value: &i64| {
        bouton_rules::term::implies(given, &number.clone().equals(Term::number(value)))
    };
    let mentioned = given.reads(|var| var == Var::Now(coordinate));
    candidates.into_iter().take(if mentioned { 32 } else { 0 }).find(forced).map(|n| n as u64)
}

/// A swap and a rotation make up every order.
fn is_symmetric(term: &Term, heaps: usize) -> bool {
    [heaps.min(2), heaps].into_iter().all(|cycle| {
        let rotated = |var| match var {
            Var::Now(heap) if heap < cycle => Var::Now((heap + 1) % cycle).into(),
            other => other.into(),
        };
        term.substitute(&rotated) == *term
    })
}
