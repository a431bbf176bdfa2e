//! What the ordinary moves of a position are like, for a board to offer and to describe them.

use std::collections::BTreeSet;

use super::sample::Sample;
use super::sizes::{MAX_LISTED, one_of};
use bouton_rules::budget::Budget;
use bouton_rules::game::Change;
use bouton_rules::number::Int;
use bouton_rules::words::brief;
use bouton_rules::{Limits, Move, Position, Result};

/// It is read from a sample of the moves that spend no token. A kind of move that the sample lacks
/// costs the player convenience, but can still be typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    /// A move takes from a heap without splitting it.
    pub takes: bool,
    /// A move takes from more than one heap.
    pub several: bool,
    /// What is taken does not tell every move, since a heap that grows or a state is chosen too.
    pub typed: bool,
    /// The amounts that may be taken, as in "1 to 4", if one short rule holds for all heaps.
    pub amounts: Option<String>,
}

impl Offer {
    pub fn of(position: &Position, limits: &Limits) -> Result<Self> {
        let sample = Sample::of(position, &Budget::new(limits), |rule| rule.spend.is_none())?;
        let moves = &sample.moves;
        let pointed: BTreeSet<Vec<&Change>> = moves.iter().map(without_growth).collect();
        Ok(Self {
            takes: pointed.iter().flatten().any(|change| change.to.len() == 1),
            several: pointed.iter().any(|changes| changes.len() > 1),
            typed: pointed.len() < moves.len() || pointed.contains(&vec![]),
            amounts: sample.is_complete.then(|| amounts(position, moves)).flatten(),
        })
    }
}

fn without_growth(found: &Move) -> Vec<&Change> {
    found.changes.iter().filter(|change| change.taken() >= Int::ZERO).collect()
}

fn amounts(position: &Position, moves: &[Move]) -> Option<String> {
    let mut takes = BTreeSet::new();
    for found in moves {
        let [change] = &found.changes[..] else { return None };
        if change.taken() <= Int::ZERO {
            return None;
        }
        takes.insert((change.heap, change.taken()));
    }
    let amounts: BTreeSet<&Int> = takes.iter().map(|(_, amount)| amount).collect();
    let fitting = |size: &Int| amounts.iter().filter(|&&amount| amount <= size).count();
    let is_uniform = takes.len() == position.heaps.iter().map(fitting).sum::<usize>();
    let is_any_amount = Some(&Int::from(amounts.len())) == position.heaps.iter().max();
    let (&least, &most) = (amounts.first()?, amounts.last()?);
    if !is_uniform || is_any_amount {
        None
    } else if amounts.len() > 2 && most - least < Int::from(amounts.len()) {
        Some(format!("{} to {}", brief(least), brief(most)))
    } else {
        let words: Vec<String> = amounts.into_iter().map(brief).collect();
        (words.len() <= MAX_LISTED).then(|| one_of(&words))
    }
}
