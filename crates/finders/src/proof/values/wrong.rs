//! A counterexample to `grundy == EXPR`, in terms of values.

use std::fmt;

use bouton_kernel::Proposition;
use bouton_rules::number::Int;
use bouton_rules::term::Slots;
use bouton_rules::words::brief;
use bouton_rules::{Move, Position, Result};

#[derive(Clone, Debug)]
pub(crate) struct WrongValue {
    /// Without the Nim heap.
    pub position: Position,
    claimed: Int,
    /// If it is not known, it is larger than the claimed value.
    pub value: Option<Int>,
    /// A move to a position that has the claimed value.
    equal_option: Option<Move>,
}

impl WrongValue {
    /// `sum` is a position with a Nim heap about which the claim is wrong, and the one with the
    /// smallest such Nim heap. If it is won, `winning` is a move that wins.
    pub fn of(
        statement: &Proposition,
        sum: &Position,
        winning: Option<&Move>,
    ) -> Result<Option<Self>> {
        let heaps = sum.heaps.len();
        let Some(claimed) = sum.game.stated_value(&statement.text, heaps)? else { return Ok(None) };
        let claimed = sum.game.quantity_of(&claimed, heaps)?;
        let game = sum.game.without_nim_heap();
        let (nim_heap, mut extras) = (game.setup.rules.states.len(), sum.extras.clone());
        let size = extras.remove(nim_heap);
        let mut values = Slots { now: sum.coordinates(), ..Slots::default() };
        let claimed = claimed.evaluate(&mut values).map_err(|fault| sum.fault(fault))?;
        let (mut value, mut equal_option) = (Some(size.clone()), winning.cloned());
        if let Some(winning) = &mut equal_option {
            value = Some(winning.extras.remove(nim_heap)).filter(|left| *left != size);
        }
        let position = game.at([sum.heaps.clone(), extras].concat());
        let equal_option = equal_option.filter(|_| value.is_none());
        Ok(Some(Self { position, claimed, value, equal_option }))
    }

    pub fn is_lost(&self) -> bool {
        self.value.as_ref().is_some_and(Int::is_zero)
    }
}

impl fmt::Display for WrongValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The claim gives it the value {}, but ", brief(&self.claimed))?;
        match (&self.value, &self.equal_option) {
            (Some(value), _) => write!(f, "its Grundy value is {}.", brief(value)),
            (None, Some(option)) => {
                let left = self.position.after(option).in_brief();
                write!(f, "one move reaches that value: {option}, which leaves {left}.")
            }
            (None, None) => write!(f, "its Grundy value is larger."),
        }
    }
}
