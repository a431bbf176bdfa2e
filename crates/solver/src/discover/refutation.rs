//! Tries to refute a conjecture with the solver, on positions beyond the table that it came from.

use fastrand::Rng;

use crate::Solver;
use bouton_engines::plan::Aside;
use bouton_finders::fit::{Family, Space};
use bouton_rules::budget::Budget;
use bouton_rules::engine::{Basis, Question};
use bouton_rules::game::stated_value;
use bouton_rules::ground::Lowering;
use bouton_rules::narrow::Narrow;
use bouton_rules::number::Int;
use bouton_rules::random::Portable;
use bouton_rules::rules::read_claim;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::term::{Slots, Term};
use bouton_rules::{Error, ErrorKind, Game, Position, Result};

/// With fewer heaps, the smallest positions were in the tables.
const MANY_HEAPS: u64 = 6;
const MAX_HEAPS: u64 = 300;
const MAX_SIZE: u64 = 1 << 40;
/// At each size, one heap of so many random positions runs through so many neighbouring values.
const LINES: usize = 6;
const LINE_LENGTH: usize = 48;
/// What a question costs besides the solver's own steps.
const STEPS_PER_QUESTION: u64 = 10_000;
const STEPS_PER_HEAP: u64 = 1000;
/// The solver's study of the rules for a new number of heaps grows with the square of the size of a
/// move's condition.
const STEPS_PER_PAIR_OF_NODES: u64 = 1500;
/// The same where a theorem answers: for each unrolled move, and for finding them too many.
const STEPS_PER_MOVE: u64 = 40_000;
const STEPS_FOR_TOO_MANY: u64 = 5_000_000;

/// Ever larger positions, which go on until the solver finds one too hard.
#[derive(Clone, Copy)]
enum Series {
    /// More and more heaps of up to this size, from so many on.
    Many(u64, u64),
    /// So many heaps, which all grow.
    Large(usize),
    /// So many heaps, of which only one grows.
    Lopsided(usize),
}

/// A position that `claim` is wrong about. It fails only if it is cancelled, or has no work at all.
pub(super) fn counterexample(
    family: &Family,
    claim: &Expr,
    budget: &Budget,
) -> Result<Option<Position>> {
    use Series::*;
    budget.spend(STEPS_PER_QUESTION)?;
    let mut all = match family.heaps {
        None => vec![
            Many(1, MANY_HEAPS),
            Many(3, MANY_HEAPS),
            Large(1),
            Large(2),
            Lopsided(3),
            Large(4),
        ],
        Some(1) => vec![Large(1)],
        Some(heaps) => vec![Lopsided(heaps), Large(heaps)],
    };
    // A number in the rules may be one of heaps, which the other series would not reach.
    let params = family.game.params().into_iter().map(|(_, value)| value);
    let written = family.game.rules().split(|it: char| !it.is_ascii_digit()).map(String::from);
    let numbers = params.chain(written).filter_map(|digits| digits.parse::<u64>().ok());
    let largest = numbers.filter(|number| (MANY_HEAPS..MAX_HEAPS).contains(number)).max();
    all.splice(..0, largest.filter(|_| family.heaps.is_none()).map(|it| Many(1, it + 1)));
    let games = family.games_for_tests()?;
    let aside = Aside::refutation(games.len() * all.len());
    for game in &games {
        let mut trial = Trial::new(family, game, claim)?;
        for &series in &all {
            match aside.run(budget, |share| trial.follow(series, &share.unlogged())) {
                Ok(Some(wrong)) => return Ok(Some(wrong)),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                // Far from the table, the rules may also have a fault, or play may not end.
                Ok(None) | Err(_) => {}
            }
        }
    }
    Ok(None)
}

/// The reason to give for having no formula.
pub(super) fn in_words(family: &Family, claim: &str, wrong: &Position) -> Error {
    let params = wrong.game().params().into_iter();
    let open = params.filter(|(name, _)| family.params.iter().any(|it| it == name));
    let params: String = open.map(|(name, value)| format!(", {name}={value}")).collect();
    Error::nothing_found(format!(
        "`{claim}` fits the small positions, but is wrong about {}{params}",
        wrong.in_brief()
    ))
}

struct Trial<'a> {
    family: &'a Family,
    /// The condition for being lost, or the value.
    formula: Expr,
    given: Expr,
    /// The states and token counts that the given condition mentions.
    free: Vec<usize>,
    /// For each heap, if their number is set, and then for each of `free`: any value that it must have.
    fixed: Vec<Option<u64>>,
    solver: Solver,
    random: Rng,
}

impl<'a> Trial<'a> {
    fn new(family: &'a Family, game: &Game, claim: &Expr) -> Result<Self> {
        let (heaps, given) = (family.heaps.unwrap_or(1), family.given.as_deref().unwrap_or("True"));
        let mentions = game.claim(given, heaps)?.mentions;
        let fixed = Space::new(game, heaps, Some(given))?.fixed;
        Ok(Self {
            family,
            formula: stated_value(claim).filter(|_| family.values).unwrap_or(claim.clone()),
            given: read_claim(given, &game.setup.rules, heaps)?,
            free: (0..mentions.len()).filter(|&extra| mentions[extra]).collect(),
            fixed: fixed[usize::from(family.heaps.is_none())..].to_vec(),
            solver: Solver::new(game),
            random: Rng::with_seed(1),
        })
    }

    fn follow(&mut self, series: Series, budget: &Budget) -> Result<Option<Position>> {
        let mut step = if let Series::Many(_, first) = series { first } else { 2 };
        loop {
            let (points, next) = match series {
                Series::Many(size, _) if step <= MAX_HEAPS => {
                    let heaps = step.to_usize();
                    let mut points = vec![vec![size; heaps + self.free.len()]];
                    points.extend((0..LINES).map(|_| self.point(heaps, size)));
                    (points, step + 1)
                }
                Series::Large(heaps) if step <= MAX_SIZE => {
                    (self.lines(heaps, step, step), step + step / 2)
                }
                Series::Lopsided(heaps) if step <= MAX_SIZE => {
                    (self.lines(heaps, 2, step), step + step / 2)
                }
                _ => return Ok(None),
            };
            let mut is_unrolled = false;
            for point in points {
                if let Some(wrong) = self.test(point, &mut is_unrolled, budget)? {
                    return Ok(Some(wrong));
                }
            }
            if let Series::Many(..) = series {
                budget.spend(self.steps_to_study(step.to_usize(), is_unrolled))?;
            }
            step = next;
        }
    }

    /// What the rules for so many heaps have cost. The solver does not count that.
    fn steps_to_study(&self, heaps: usize, is_unrolled: bool) -> u64 {
        let Ok(ground) = self.solver.game().ground(heaps) else { return STEPS_FOR_TOO_MANY };
        let each = ground.moves.iter().map(|rule| match is_unrolled {
            true => STEPS_PER_PAIR_OF_NODES * (rule.condition.size() as u64).pow(2),
            false => STEPS_PER_MOVE,
        });
        ground.effort + each.sum::<u64>()
    }

    /// So many heaps and then the free numbers, each at most `size` unless it is fixed.
    fn point(&mut self, heaps: usize, size: u64) -> Vec<u64> {
        let open = vec![None; heaps + self.free.len() - self.fixed.len()];
        let numbers = open.iter().chain(&self.fixed);
        numbers.map(|fixed| fixed.unwrap_or_else(|| self.random.u64(..=size))).collect()
    }

    /// Points with numbers up to `size`, of which one runs down from `last`.
    fn lines(&mut self, heaps: usize, size: u64, last: u64) -> Vec<Vec<u64>> {
        let mut points = Vec::new();
        for _ in 0..LINES {
            let mut point = self.point(heaps, size);
            let along = self.random.index(point.len());
            for number in (0..=last).rev().take(LINE_LENGTH) {
                point[along] = number;
                points.push(point.clone());
            }
        }
        points
    }

    /// Tests a point, and then where its winning move leads, since lost positions are rare.
    /// `is_unrolled` is set if the answer needed the rules for this number of heaps.
    fn test(
        &mut self,
        point: Vec<u64>,
        is_unrolled: &mut bool,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut numbers: Vec<Int> = point.into_iter().map(Int::from).collect();
        for max_moves in [1, 0] {
            budget.spend(STEPS_PER_QUESTION + STEPS_PER_HEAP * numbers.len() as u64)?;
            let Some(position) = self.position(numbers)? else { break };
            let target = self.family.values.then(Int::default);
            let question = Question { position: &position, max_moves, target };
            let finding = self.solver.ask(&question, budget)?;
            *is_unrolled |= finding.basis != Basis::Theorem;
            let said = value_at(&self.formula, &position)?;
            let is_wrong = match self.family.values {
                true => finding.value.is_some_and(|value| value != said),
                false => finding.lost == said.is_zero(),
            };
            if is_wrong {
                return Ok(Some(position));
            }
            let Some(after) = finding.moves.first().map(|it| position.after(it)) else { break };
            numbers = after.heaps;
            numbers.extend(self.free.iter().map(|&extra| after.extras[extra].clone()));
        }
        Ok(None)
    }

    /// The position with these heaps and free numbers, if the conjecture speaks of it.
    fn position(&self, mut numbers: Vec<Int>) -> Result<Option<Position>> {
        let free = numbers.split_off(numbers.len() - self.free.len());
        let game = self.solver.game().starting_with(self.free.iter().copied().zip(free));
        if numbers.is_empty() || self.family.heaps.is_some_and(|heaps| heaps != numbers.len()) {
            return Ok(None);
        }
        let position = game.start(numbers)?;
        let has_its_uses = game.setup.tokens.iter().all(|token| {
            position.extras[token.mine..=token.theirs].iter().all(|it| *it <= token.uses.into())
        });
        let is_meant = has_its_uses
            && position.broken_requirement()?.is_none()
            && !value_at(&self.given, &position)?.is_zero();
        Ok(is_meant.then_some(position))
    }
}

/// It does not unroll the rules, which may be too many for this number of heaps.
fn value_at(expr: &Expr, position: &Position) -> Result<Int> {
    let known: Vec<Term> = position.coordinates().into_iter().map(Term::Const).collect();
    let (heaps, extras) = known.split_at(position.heaps.len());
    let term = Lowering::new(&position.game.setup, heaps, extras).in_given_order().value(expr)?;
    term.evaluate(&mut Slots::default()).map_err(|fault| position.fault(fault))
}
