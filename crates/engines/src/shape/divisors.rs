//! Recognises rules under which the amount taken, or the heap that is left, has to divide the heap.

use super::heap_rules::{HeapMove, HeapRules};
use bouton_rules::ground::is_safe;
use bouton_rules::term::{Binary, Term, Var, implies};

/// A move that lowers a heap, and that only a divisor of the heap can make.
pub(crate) struct DivisorMove {
    /// Whether the divisor is what the move leaves, and not what it takes.
    pub is_left: bool,
    /// What else it asks. This has no fault where the heap falls.
    pub conditions: Vec<Term>,
}

impl DivisorMove {
    /// If all moves are such, and nothing else ends or stops play.
    pub fn all_of(rules: &HeapRules) -> Option<Vec<Self>> {
        (rules.closed && rules.endings.is_empty())
            .then(|| rules.moves.iter().map(Self::of).collect())?
    }

    fn of(HeapMove { parts, condition }: &HeapMove) -> Option<Self> {
        let (heap, left) = (Term::from(Var::Now(0)), Term::from(Var::Next(0)));
        let taken = heap.clone() - left.clone();
        let changes = taken.clone().truth();
        let known = Term::all([changes.clone(), condition.clone()]);
        let positive = |it: &Term| it.clone().at_least(Term::TRUE);
        // What divides the heap that is left divides the whole heap too, if it is what was taken.
        let forms = [(&heap, &left), (&heap, &taken), (&left, &taken)];
        let (divides, divisor) = forms.into_iter().find_map(|(whole, divisor)| {
            let remainder = Term::binary(Binary::Mod, whole.clone(), divisor.clone());
            let wanted = Term::all([positive(&taken), positive(divisor), !remainder.clone()]);
            let is_read = condition.contains(&|part| *part == remainder);
            (is_read && implies(&known, &wanted)).then_some((!remainder, divisor))
        })?;
        let is_plain = *parts == 1 && !condition.reads(|var| matches!(var, Var::Local(_)));
        let conditions = condition.conjuncts().iter().filter(|&part| *part != divides).cloned();
        (is_plain && is_safe(condition, &changes))
            .then(|| Self { is_left: *divisor == left, conditions: conditions.collect() })
    }
}
