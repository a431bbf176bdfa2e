//! How many heaps a statement sees, and whether each heap follows the rules by itself.

mod cutoff;
mod text;
mod window;

pub use cutoff::{MAX_COMPARED, Needs, enough_heaps};

use crate::Result;
use crate::ground::{Derivation, Setup, is_safe, plain_where_faultless};
use crate::rules::syntax::Heaps;
use crate::term::{Term, Var, equivalent};

struct IsUniform(bool);

impl Setup {
    /// Whether, however many heaps there are, each move sees only the heap that it changes, and a
    /// position is legal if each heap is.
    pub fn is_uniform(&self) -> bool {
        let work_out = || {
            let mut moves = self.rules.moves.iter().map(|stated| &stated.rule);
            !matches!(self.rules.heaps.rule, Heaps::Named(_))
                && self.rules.endings.is_empty()
                && moves.all(|rule| rule.names_one_heap() || cutoff::sees_one_heap(self, rule))
                && self.always_requires_apart()
        };
        self.remember([], || Ok(IsUniform(work_out()))).is_ok_and(|it| it.0)
    }

    fn always_requires_apart(&self) -> bool {
        if self.rules.names_no_two_heaps_in_a_require() {
            return true;
        }
        // Unrolling a split asks whether the rules are uniform.
        let still = self.derived(Derivation::WithoutMoves, |rules| rules.moves.clear());
        let needs = Needs::of(&still, &[]).filter(|it| !it.is_capped && !self.has_open_params());
        // One more heap shows that some heap is not legal by itself.
        let enough = needs.map(|it| it.witnesses + 1).filter(|&it| it <= MAX_COMPARED);
        enough.is_some_and(|it| (2..=it).all(|n| still.requires_apart(n).is_ok_and(|is| is)))
    }

    /// Whether so many heaps are a legal position just if each of them alone is one.
    pub fn requires_apart(&self, heaps: usize) -> Result<bool> {
        if heaps == 1 || self.rules.names_no_two_heaps_in_a_require() {
            return Ok(true);
        }
        let (alone, together) = (&self.ground(1)?.require, &self.ground(heaps)?.require);
        let for_heap = |heap| {
            alone.substitute(&|var| {
                Term::from(match var {
                    Var::Now(0) => Var::Now(heap),
                    Var::Now(extra) => Var::Now(extra + heaps - 1),
                    _ => var,
                })
            })
        };
        let both = [together, &Term::all((0..heaps).map(for_heap))].map(plain_where_faultless);
        Ok(both.iter().all(|it| is_safe(it, &Term::TRUE)) && equivalent(&both[0], &both[1]))
    }
}
