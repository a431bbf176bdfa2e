//! Sets of positions, or of pairs of them, that a certificate gives.

use super::arithmetic::uncovered;
use super::codes::Code;
use super::expressions::{Level, Said};
use super::game::{Defined, Stage};
use super::steps::{AND, Applied, Kind, Number, Steps, Truth};
use super::table::{self, Table};
use bouton_kernel::automata::{Compiler, Formula, Order, Track, Value};
use bouton_kernel::induction::fixed::Arena;
use bouton_kernel::logic::{after, before, next, now};
use bouton_rules::budget::Budget;
use bouton_rules::rules::syntax::Expr;
use bouton_rules::{Error, Numeration, Result};

/// The games of the positions `p` and perhaps `q`.
#[derive(Clone)]
pub(super) struct Frame<'a>(pub Vec<&'a Defined>);

/// Nothing is assumed of it.
#[derive(Clone)]
pub(super) enum Set<'a> {
    /// The test reads the variables of those games, as the tracks of their coordinates.
    Table(Frame<'a>, Applied),
    /// The legal positions that satisfy some conditions.
    Stated(&'a Defined, Vec<Expr>),
}

/// The game of an arena, with codes that suit its sets.
pub(super) fn stage_of(arena: &Arena) -> Result<Stage> {
    if !arena.numeration.is_binary() {
        return Err(uncovered("other digits than binary"));
    }
    let mut stage = Stage::new(&arena.scope.game, arena.heaps);
    let powers = (0..arena.coordinates).filter(|&it| arena.coding.is_power(it));
    powers.for_each(|it| stage.codes[it] = Code::Places);
    Ok(stage)
}

/// A set of the kernel, on the heaps themselves instead of their quotients and remainders.
pub(super) fn plain(arena: &Arena, set: &Formula) -> Formula {
    let coded = arena.coding.0.iter().enumerate();
    let coded = coded.filter(|&(at, &divisor)| divisor > 1 && !arena.coding.is_power(at));
    coded.fold(set.clone(), |set, (heap, &divisor)| {
        let high = before(heap).quotient(&divisor.into()).times(divisor.next_power_of_two());
        let code = Value::total([high, before(heap).remainder(&divisor.into())]);
        let of_code = set.renamed(&|track| if track == now(heap) { next(heap) } else { track });
        (of_code & after(heap).equals(&code)).exists(|track| track == next(heap))
    })
}

pub(super) fn table_of(set: &Formula, tracks: &[Track], budget: &Budget) -> Result<Table> {
    let set = Compiler::in_order(Order::HighestFirst, Numeration::BINARY, budget).decide(set)?;
    Ok(table::of_set(&set, tracks, budget)?.table)
}

impl<'a> Frame<'a> {
    /// A set of the kernel that has the coordinates on these tracks.
    pub fn set(&self, set: &Formula, tracks: &[Track], steps: &mut Steps) -> Result<Set<'a>> {
        let mut numbers = Vec::new();
        for game in &self.0 {
            for (code, own) in game.stage.codes.iter().zip(&game.variables) {
                numbers.push(if *code == Code::Negated { steps.negate(own)? } else { own.clone() });
            }
        }
        let mut each = Vec::from_iter(tracks.iter().zip(&numbers));
        // The kernel has put the numbers that a set compares beside each other.
        each.sort_by_key(|it| it.0);
        let (tracks, positions): (Vec<Track>, Vec<_>) = each.into_iter().unzip();
        let table = steps.table(table_of(set, &tracks, steps.budget)?)?;
        let own = steps.fact(Kind::Test, (format!(".table t{table}"), &[]), table, vec![])?;
        let test = steps.applied(Kind::Test, own, &positions)?;
        self.sealed(&Truth::Of(test), steps)
    }

    /// The set that a test has come to, so that Lean forgets how.
    pub fn sealed(&self, test: &Truth, steps: &mut Steps) -> Result<Set<'a>> {
        let test = steps.tested(test)?;
        let table = steps.table(steps.table_of(&test))?;
        let test =
            steps.fact(Kind::Test, (format!(".table t{table}"), &[]), table, test.variables)?;
        Ok(Set::Table(self.clone(), test))
    }

    /// A proof that a test holds of all positions. It does not if a certificate fails.
    pub fn always(&self, steps: &mut Steps, test: &Truth, about: &str) -> Result<String> {
        let message = format!("the checker for Lean could not confirm that {about}");
        let proof = steps.proof(test).ok_or_else(|| Error::not_applicable(message))?;
        let each =
            self.0.iter().map(|it| format!("{}everywhere fun {} => ", it.prefix, it.binders()));
        Ok(steps.citing(String::from_iter(each) + &proof))
    }
}

/// That a position is legal and satisfies the conditions.
fn stated(game: &Defined, all: &[Expr], at: &[Number], steps: &mut Steps) -> Result<Said<Truth>> {
    let legal = Said::new(Level::Call, "legal p", game.is_legal(steps, at)?);
    let mut reader = game.stage.reader(steps, at);
    all.iter()
        .try_fold(legal, |all, it| reader.test(it).and_then(|it| reader.connect(AND, &all, &it)))
}

impl Set<'_> {
    /// As a Lean term about `p`, and perhaps `q`.
    pub fn cited(&self, steps: &mut Steps) -> Result<String> {
        let (frame, test) = match self {
            Self::Table(frame, test) => (frame, test),
            Self::Stated(game, all) => return Ok(stated(game, all, &game.position, steps)?.text),
        };
        let track = |&variable| {
            frame.0.iter().zip(["p", "q"]).find_map(|(game, name)| {
                let at = game.variables.iter().position(|it| *it == Number::Variable(variable))?;
                Some(game.stage.track(name, at))
            })
        };
        let tracks = Vec::from_iter(test.variables.iter().filter_map(track)).join(", ");
        Ok(format!("{}.val [{tracks}]", steps.cite(test)))
    }

    /// That it has the positions with these coordinates.
    pub fn has(&self, steps: &mut Steps, positions: &[&[Number]]) -> Result<Truth> {
        let (frame, test) = match self {
            Self::Table(frame, test) => (frame, test),
            Self::Stated(game, all) => return Ok(stated(game, all, positions[0], steps)?.value),
        };
        let (mut own, mut values, mut twice) = (Vec::new(), Vec::new(), Vec::new());
        for (game, position) in frame.0.iter().zip(positions) {
            let codes = &game.stage.codes;
            for (at, (variable, value)) in game.variables.iter().zip(*position).enumerate() {
                let are_tokens = |other: &usize| [codes[at], codes[*other]] == [Code::Negated; 2];
                let same = game.position.iter().position(|it| it == value).filter(are_tokens);
                own.push(variable.clone());
                values.push(match (same, variable) {
                    (Some(same), &Number::Variable(variable)) => {
                        twice.push(variable);
                        game.variables[same].clone()
                    }
                    _ => codes[at].track(value, steps)?,
                });
            }
        }
        let test = steps.twice(test, &twice)?;
        steps.said_of(&Truth::Of(test), &own, &values)
    }
}
