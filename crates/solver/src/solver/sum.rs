//! Several games side by side: each turn is a move in one of them.

use rustc_hash::FxHashMap;

use super::many::key;
use super::{Basis, Question, Solvers};
use bouton_engines::explanation::xor;
use bouton_rules::budget::Budget;
use bouton_rules::number::Int;
use bouton_rules::{Error, Limits, Move, Natural, Outcome, Position, Result};

/// A solved sum of games. By the Sprague–Grundy theorem, its value is the xor of its parts'.
///
/// ```
/// use bouton::{Game, Limits, Outcome, Sum};
///
/// let parts = [Game::named("kayles")?.position([7])?, Game::named("nim")?.position([1, 3])?];
/// assert_eq!(Sum::solve(&parts, 1, &Limits::default())?.outcome(), Outcome::Loss);
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sum {
    #[doc(hidden)]
    pub parts: Vec<Position>,
    #[doc(hidden)]
    pub values: Vec<Int>,
    bases: Vec<Basis>,
    moves: Vec<(usize, Move)>,
    all_moves: bool,
}

impl Sum {
    /// Solves the sum, listing at most `max_moves` winning moves (and at least one, if any).
    /// Each part needs a Grundy value.
    pub fn solve(parts: &[Position], max_moves: usize, limits: &Limits) -> Result<Sum> {
        Solvers::new(limits.clone()).with_max_moves(max_moves.max(1)).sum(parts)
    }

    pub(super) fn solve_with(parts: &[Position], solvers: &mut Solvers) -> Result<Sum> {
        parts.iter().try_for_each(check_has_value)?;
        let budget = Budget::new(&solvers.limits);
        let room = parts.iter().map(|part| part.room_for_moves(&budget));
        let max_moves = room.fold(solvers.max_moves, usize::min);
        let mut ask = |position: &Position, max_moves, target| {
            let question = Question { position, max_moves, target: Some(target) };
            solvers.with_solver(position.game(), |solver| solver.ask(&question, &budget))
        };
        let mut sum = Sum {
            parts: parts.to_vec(),
            values: vec![],
            bases: vec![],
            moves: vec![],
            all_moves: true,
        };
        // A contest may have a million parts, of a few dozen kinds.
        let mut first_alike = FxHashMap::default();
        for (index, part) in parts.iter().enumerate() {
            let first = *first_alike.entry((key(&part.game), part.coordinates())).or_insert(index);
            let (value, basis) = if first < index {
                (sum.values[first].clone(), sum.bases[first])
            } else {
                let finding = ask(part, 0, Int::ZERO)?;
                let missing = || Error::nothing_found("a part's value was not found");
                (finding.value.ok_or_else(missing)?, finding.basis)
            };
            sum.values.push(value);
            sum.bases.push(basis);
        }
        let total = xor(&sum.values);
        if total.is_zero() || max_moves == 0 {
            return Ok(Sum { all_moves: total.is_zero(), ..sum });
        }
        let mut order: Vec<_> = parts.iter().enumerate().collect();
        // Moves that lower a part's value come first: they are the ones that the xor rule finds.
        order.sort_by_key(|&(index, _)| &sum.values[index] ^ &total > sum.values[index]);
        for (index, part) in order {
            let room = (max_moves + 1).saturating_sub(sum.moves.len());
            if room == 0 {
                break;
            }
            let finding = ask(part, room, &sum.values[index] ^ &total)?;
            sum.all_moves &= finding.exhaustive;
            sum.moves.extend(finding.moves.into_iter().map(|found| (index, found)));
        }
        sum.all_moves &= sum.moves.len() <= max_moves;
        sum.moves.truncate(max_moves);
        Ok(sum)
    }

    /// The result for the player to move.
    pub fn outcome(&self) -> Outcome {
        Outcome::from_lost(xor(&self.values).is_zero())
    }

    /// The Grundy value of the whole.
    pub fn grundy(&self) -> Natural {
        Natural(xor(&self.values))
    }

    /// The Grundy value of each part.
    pub fn part_values(&self) -> Vec<Natural> {
        self.values.iter().cloned().map(Natural).collect()
    }

    /// Winning moves, each with the index of the part that it is made in.
    pub fn winning_moves(&self) -> &[(usize, Move)] {
        &self.moves
    }

    /// Whether [`winning_moves`](Self::winning_moves) is known to hold them all.
    pub fn lists_all_moves(&self) -> bool {
        self.all_moves
    }

    /// The indexes of the parts whose rules have a `lost if`, unless there is only one part.
    ///
    /// Such an ending stops its own part, and play goes on in the others. So this is not the game
    /// in which one part's ending decides the whole.
    pub fn parts_that_end_alone(&self) -> Vec<usize> {
        let has_ending = |&part: &usize| !self.parts[part].game.setup.rules.endings.is_empty();
        (0..self.parts.len()).filter(|_| self.parts.len() > 1).filter(has_ending).collect()
    }

    /// The same in a sentence, if there are any.
    #[doc(hidden)]
    pub fn remark_on_endings(&self) -> Option<String> {
        let place = match &self.parts_that_end_alone()[..] {
            [] => return None,
            [only] => format!("part {}", only + 1),
            all if all.len() == self.parts.len() => "each part".into(),
            some => format!("{} of the parts", some.len()),
        };
        Some(format!(
            "The `lost if` of {place} stops only that part, and play goes on in the rest."
        ))
    }

    /// The least general basis among the parts: search, then period, proof and theorem.
    pub fn basis(&self) -> Basis {
        self.different_bases().next().unwrap_or(Basis::Theorem)
    }

    #[doc(hidden)]
    pub fn different_bases(&self) -> impl Iterator<Item = Basis> {
        let order = [Basis::Search, Basis::Period, Basis::Proof, Basis::Theorem];
        order.into_iter().filter(|basis| self.bases.contains(basis))
    }
}

fn check_has_value(part: &Position) -> Result<()> {
    let reason = if part.game.is_misere() {
        "it is played misère"
    } else if part.has_value() {
        return Ok(());
    } else if part.tokens().iter().any(|token| !token.shared && token.mine + token.theirs > 0) {
        "its tokens belong to the players"
    } else {
        "its `won if` ends the game outright"
    };
    let name = part.game.name();
    Err(Error::bad_input(format!("`{name}` has no Grundy value to use in a sum: {reason}")))
}
