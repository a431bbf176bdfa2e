//! The three answers to a comparison.

use std::fmt;
use std::sync::Arc;

use super::{Comparison, Stated};
use bouton_kernel::Proved;
use bouton_kernel::comparison::Sameness;
use bouton_rules::narrow::saturated_size;
use bouton_rules::number::Int;
use bouton_rules::words::{brief, brief_list, counted, listed};
use bouton_rules::{Error, Natural, Numeration, Outcome, Position, Result};

/// Whether a [`Comparison`] holds. It is also unknown if no map was found.
pub type Verdict = crate::proof::Verdict<Proof, Counterexample, Obstacle>;

/// A map, and why it keeps the outcomes.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(super) proved: Arc<Proved<Sameness>>,
    pub(super) story: Story,
}

/// A proof in words.
#[derive(Clone, Debug, Default)]
pub(super) struct Story {
    pub method: String,
    pub cases: Vec<String>,
}

impl Proof {
    /// The map, as [`Comparison::by_map`] takes it.
    pub fn map(&self) -> &str {
        &self.proved.comparison.map
    }

    /// How the proof goes, in a sentence or two.
    pub fn method(&self) -> &str {
        &self.story.method
    }

    /// What becomes of each kind of move: it is copied, or it loses, and to what answer.
    pub fn cases(&self) -> &[String] {
        &self.story.cases
    }

    /// The digits that the automata read.
    pub fn digits(&self) -> Numeration {
        self.proved.numeration()
    }

    /// The shadow of a position. Bad input if the proof does not speak of it.
    pub fn shadow(&self, position: &Position) -> Result<Position> {
        Comparison { stated: self.proved.comparison.clone(), has_map: true }.shadow(position)
    }
}

/// What is known of one position.
#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub lost: Option<bool>,
    pub value: Option<Int>,
}

/// The heaps that a map gives: a position, or why they are none.
pub(super) type Image = std::result::Result<Position, String>;

/// A position that differs from its shadow, or has none. Its `Display` says how.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub(super) stated: Box<Stated>,
    pub(super) position: Position,
    pub(super) heaps: Vec<Int>,
    pub(super) shadow: Image,
    pub(super) standings: [Standing; 2],
    pub(super) smallest: bool,
}

impl Counterexample {
    /// The position. Its game has the values of any parameters that the comparison leaves open.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Its shadow, if that is a legal position.
    pub fn shadow(&self) -> Option<&Position> {
        self.shadow.as_ref().ok()
    }

    /// The outcomes of the position and of its shadow, as far as they are known.
    pub fn outcomes(&self) -> [Option<Outcome>; 2] {
        self.standings.each_ref().map(|it| it.lost.map(Outcome::from_lost))
    }

    /// The same for their Grundy values, if the comparison is about those.
    pub fn values(&self) -> [Option<Natural>; 2] {
        self.standings.each_ref().map(|it| it.value.clone().map(Natural))
    }

    /// Whether it is known to have the least total of all counterexamples, and to be the first of
    /// those in lexicographic order. Fewer heaps, and then smaller parameters, come before that.
    pub fn is_smallest(&self) -> bool {
        self.smallest
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [own, theirs] = self.standings.each_ref().map(|it| match (&it.value, it.lost) {
            (Some(value), _) => Some(format!("has the value {}", brief(value))),
            _ if self.stated.values => None,
            (_, lost) => lost.map(|lost| if lost { "is lost" } else { "is won" }.into()),
        });
        let (game, other) = (self.stated.game.name(), self.stated.other.name());
        let shadow =
            if self.heaps.is_empty() { "" } else { " " }.to_owned() + &brief_list(&self.heaps);
        let unknown = || "has another value".to_owned();
        match (&self.shadow, own) {
            (Err(why), None) => write!(f, "Its shadow{shadow} is no position of {other}: {why}."),
            (Err(why), Some(own)) => {
                write!(
                    f,
                    "It {own} in {game}, but its shadow{shadow} is no position of {other}: {why}."
                )
            }
            (Ok(_), None) => {
                let theirs = theirs.unwrap_or_else(unknown);
                write!(f, "Its shadow{shadow} {theirs} in {other}, but it has another in {game}.")
            }
            (Ok(_), Some(own)) => {
                let theirs = theirs.unwrap_or_else(unknown);
                write!(f, "It {own} in {game}, but its shadow{shadow} {theirs} in {other}.")
            }
        }
    }
}

/// What stopped a proof, and how far the comparison was checked. Its `Display` says the latter.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub(super) reason: Error,
    pub(super) map: Option<String>,
    /// The total of the heaps, if no position up to it was skipped, and the number of positions.
    pub(super) checked: (Option<u64>, u64),
    pub(super) proved_counts: Vec<usize>,
    /// Where no map fits: how the heaps as they stand fail.
    pub(super) unmapped: Option<Box<Counterexample>>,
}

impl Obstacle {
    pub(super) fn new(reason: Error, map: Option<&str>) -> Self {
        let map = map.map(String::from);
        Self { reason, map, checked: (None, 0), proved_counts: vec![], unmapped: None }
    }

    /// The construct or the limit.
    pub fn reason(&self) -> &Error {
        &self.reason
    }

    /// The map that was neither proved nor refuted. Nothing if none was given, and none fits.
    pub fn map(&self) -> Option<&str> {
        self.map.as_deref()
    }

    /// The map is right wherever the heaps total at most this.
    pub fn checked_total(&self) -> Option<u64> {
        self.checked.0.filter(|_| self.checked.1 > 0)
    }

    /// The number of positions at which it was found right.
    pub fn checked_positions(&self) -> u64 {
        self.checked.1
    }

    /// Of a comparison on any number of heaps: the numbers for which it is proved, ascending.
    pub fn proved_heap_counts(&self) -> &[usize] {
        &self.proved_counts
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let positions = counted(saturated_size(self.checked.1), "position");
        match (&self.map, &self.unmapped, self.checked) {
            (None, Some(wrong), _) => {
                write!(
                    f,
                    "With the heaps unchanged, it fails at {}. {wrong}",
                    wrong.position.in_brief()
                )
            }
            (None, None, _) => f.write_str("Another kind of map may still do."),
            (_, _, (_, 0)) => f.write_str("None of its positions was small enough to check."),
            (Some(map), _, (Some(total), _)) => {
                write!(
                    f,
                    "The map `{map}` is right wherever the heaps total at most {total} \
                     ({positions})."
                )
            }
            (Some(map), _, (None, _)) => {
                write!(f, "The map `{map}` is right at the {positions} that were checked.")
            }
        }?;
        match &self.proved_counts[..] {
            [] => Ok(()),
            [1] => f.write_str(" It is proved for 1 heap."),
            all => write!(
                f,
                " It is proved for {} heaps.",
                listed(&Vec::from_iter(all.iter().map(usize::to_string)))
            ),
        }
    }
}
