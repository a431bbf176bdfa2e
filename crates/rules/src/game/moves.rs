//! A move: what changes, and what it spends.

use std::fmt;
use std::sync::Arc;

use crate::Natural;
use crate::number::Int;
use crate::words::{brief, listed};

/// A move from some position. [`Position::after`](crate::Position::after) plays it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    #[doc(hidden)]
    pub spend: Option<Arc<str>>,
    #[doc(hidden)]
    pub changes: Vec<Change>,
    /// States and token counts afterwards.
    #[doc(hidden)]
    pub extras: Vec<Int>,
}

/// What a move does to one heap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Change {
    /// The heap's index, from 0.
    pub heap: usize,
    /// Its size before.
    pub from: Natural,
    /// Its size afterwards, or its parts if it is split.
    pub to: Vec<Natural>,
    /// How many more copies of the last part there are, if they are too many to list. They are
    /// even in number and cancel in pairs, so the position after the move goes without them.
    pub unlisted: Natural,
}

impl Change {
    #[doc(hidden)]
    pub fn new(heap: usize, from: Int, to: Vec<Int>) -> Self {
        let to = to.into_iter().map(Natural).collect();
        Self { heap, from: Natural(from), to, unlisted: Natural::default() }
    }

    /// The stones that leave the heap; negative if it grows.
    #[doc(hidden)]
    pub fn taken(&self) -> Int {
        let unlisted = self.to.last().map_or(Int::ZERO, |last| &last.0 * &self.unlisted.0);
        self.to.iter().fold(&self.from.0 - unlisted, |left, part| left - &part.0)
    }

    /// "1, 2 and 4", or with many equal parts "1 and 20 heaps of 3".
    fn parts_in_words(&self) -> String {
        let mut parts: Vec<String> = self.to.iter().map(|part| brief(&part.0)).collect();
        let equal = self.to.iter().rev().take_while(|&part| Some(part) == self.to.last()).count();
        let count = &self.unlisted.0 + equal;
        if count > Int::from(3) {
            let size = parts.split_off(parts.len() - equal).swap_remove(0);
            let kept = match self.unlisted.0.is_zero() {
                true => String::new(),
                false => format!(" (pairs cancel, so {equal} stand for them)"),
            };
            parts.push(format!("{} heaps of {size}{kept}", brief(&count)));
        }
        listed(&parts)
    }
}

impl Move {
    /// The heaps that change, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The token that the move uses.
    pub fn spend(&self) -> Option<&str> {
        self.spend.as_deref()
    }
}

/// In words, with heaps numbered from 1: "take 2 from heap 3".
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (heap, taken) = (self.heap + 1, self.taken());
        let amount = brief(&(taken.signum() * &taken));
        let parts = || self.parts_in_words();
        match (self.to.len(), taken.cmp(&Int::ZERO)) {
            (1, std::cmp::Ordering::Less) => write!(f, "add {amount} to heap {heap}"),
            (1, _) => write!(f, "take {amount} from heap {heap}"),
            (_, std::cmp::Ordering::Greater) => {
                write!(f, "take {amount} from heap {heap} and split the rest into {}", parts())
            }
            _ => write!(f, "split heap {heap} into {}", parts()),
        }
    }
}

/// In words, with heaps numbered from 1: "take 2 from heap 1 and 3 from heap 2, spending special".
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<String> = self.changes.iter().take(12).map(Change::to_string).collect();
        let splits = self.changes.iter().any(|change| change.to.len() > 1);
        if !splits && parts.iter().all(|part| part.starts_with("take ")) {
            parts.iter_mut().skip(1).for_each(|part| part.replace_range(.."take ".len(), ""));
        }
        match self.changes.len() {
            0 => parts.push("leave the heaps as they are".into()),
            1..=12 => {}
            count => parts.push(format!("so on for {} more heaps", count - 12)),
        }
        f.write_str(&listed(&parts))?;
        self.spend.iter().try_for_each(|token| write!(f, ", spending {token}"))
    }
}
