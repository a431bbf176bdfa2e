//! The parts of a split as unknowns.
//!
//! Where heaps are independent and play is normal, two equal heaps cancel: whoever is ahead answers
//! a move in one with the same move in the other. So `k heaps of y` is unrolled there as one part
//! if k is odd and as two if it is even, and every value is that of the full game.

use super::lower::{Binding, Lowering};
use super::{GroundMove, Setup};
use crate::number::Int;
use crate::rules::syntax::{Choice, Name, Parts};
use crate::term::{Binary, Term, Var};
use crate::{Error, Result};

/// Where equal parts do not cancel, each is an unknown, and finding a move takes their square.
const MAX_EQUAL_PARTS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Split {
    pub heap: usize,
    /// `Var::Local`s, each at least 1 by the condition.
    pub parts: Vec<usize>,
    /// How many more copies of the last part there are: an even number, and 0 unless pairs cancel.
    pub more_copies: Term,
}

impl GroundMove {
    pub fn is_split(&self) -> bool {
        !self.splits.is_empty()
    }

    pub fn split_of(&self, heap: usize) -> Option<&Split> {
        self.splits.iter().find(|split| split.heap == heap)
    }
}

impl Setup {
    /// Whether the rules have equal parts, and these are unrolled by their parity.
    pub fn cancels_equal_parts(&self) -> bool {
        let part = self.beside_nim_heap.as_deref().unwrap_or(self);
        self.rules.moves.iter().any(|stated| stated.rule.choice.has_equal_parts())
            && !self.misere
            && part.extras() == 0
            && part.is_uniform()
    }

    /// Whether equal parts are odd in number, for each ground move that a choice of heaps makes.
    pub(super) fn parities(&self, choice: &Choice) -> &'static [Option<bool>] {
        match choice.has_equal_parts() && self.cancels_equal_parts() {
            true => &[Some(true), Some(false)],
            false => &[None],
        }
    }
}

impl<'a> Lowering<'a> {
    /// Names the parts of these heaps, and adds to `tests` what holds of any parts.
    pub(super) fn name_parts(
        &mut self,
        heaps: &[usize],
        parts: &'a [Parts],
        tests: &mut Vec<Term>,
    ) -> Vec<Split> {
        let mut unknown = |name: &'a Name| {
            let local = self.fresh_local();
            self.bindings.push((&name.text, Binding::Value(Var::Local(local).into())));
            tests.push(Term::from(Var::Local(local)).at_least(Term::TRUE));
            local
        };
        let split = |(&heap, parts): (&usize, &'a Parts)| Split {
            heap,
            parts: parts.names.iter().map(&mut unknown).collect(),
            more_copies: Term::FALSE,
        };
        heaps.iter().zip(parts).map(split).collect()
    }

    /// Repeats the last part as the statement says, and returns the condition for that.
    pub(super) fn repeat_part(
        &mut self,
        split: &mut Split,
        parts: &'a Parts,
        odd: Option<bool>,
    ) -> Result<Term> {
        let (Some(copies), Some(&last)) = (&parts.copies, split.parts.last()) else {
            return Ok(Term::TRUE);
        };
        let (count, part) = (self.value(copies)?, Term::from(Var::Local(last)));
        let mut tests = vec![count.clone().at_least(Term::TRUE)];
        let unrolled = match odd {
            Some(odd) => {
                let parity = Term::binary(Binary::Mod, count.clone(), Term::number(2));
                tests.push(parity.equals(Term::number(odd)));
                split.more_copies = count.clone() - Term::number(2 - usize::from(odd));
                2 - usize::from(odd)
            }
            None => few(&count)?,
        };
        if split.parts.len() == 1 && unrolled == 1 {
            // One part as large as the heap changes nothing, and so is no move.
            let changes = !part.clone().equals(Var::Now(split.heap).into());
            tests.push(Term::any([count.at_least(Term::number(2)), changes]));
        }
        for _ in 1..unrolled {
            let copy = self.fresh_local();
            split.parts.push(copy);
            tests.push(Term::from(Var::Local(copy)).at_least(Term::TRUE));
            tests.push(Term::from(Var::Local(copy)).equals(part.clone()));
        }
        Ok(Term::all(tests))
    }
}

fn few(count: &Term) -> Result<usize> {
    if let Term::Fail(fault) = count {
        return Err(fault.error("in the number of parts"));
    }
    let constant = count.constant().and_then(|count| usize::try_from(count.max(&Int::ONE)).ok());
    constant.filter(|&count| count <= MAX_EQUAL_PARTS).ok_or_else(|| {
        let message =
            format!("here the number of equal parts must be a constant up to {MAX_EQUAL_PARTS}");
        Error::too_large(message).with_help(
            "any number works for independent heaps in normal play, with no token or state",
        )
    })
}
