//! What is asked of a scope before its rules are compiled.

use bouton_kernel::Scope;
use bouton_kernel::assertion::domain;
use bouton_kernel::automata::Compiler;
use bouton_kernel::logic::{Coding, Translation, needed_digits};
use bouton_rules::budget::Budget;
use bouton_rules::{Error, Numeration, Result};

/// The digits, unless they are open to choice.
pub(super) fn fixed_digits(scope: &Scope, budget: &Budget) -> Result<Option<Numeration>> {
    let ground = scope.game.ground(scope.heaps)?;
    let endings = ground.endings.iter().map(|ending| &ending.condition);
    let moves = ground.moves.iter().map(|rule| &rule.condition);
    let starts = scope.starts()?;
    let mut terms =
        moves.chain(endings).chain([&ground.require]).chain(starts.iter().map(|it| &it.1));
    Ok(budget.digits().or(scope.numeration).or_else(|| terms.find_map(needed_digits)))
}

/// Whether it has no position, and none at which its conditions have no value.
pub(super) fn is_vacant(scope: &Scope, budget: &Budget) -> Result<bool> {
    let (plain, digits) = (Coding::default(), scope.numeration.unwrap_or_default());
    let mut translation = Translation::new("the given condition", scope.width(), &plain);
    let inside = translation.condition(&domain(scope)?)?;
    let positions = (inside.meaning | inside.fault).among_numbers(digits);
    Ok(Compiler::reading(digits, budget).decide(&positions)?.is_empty())
}

pub(super) fn no_position(has_given: bool) -> Error {
    Error::bad_input(match has_given {
        true => "no legal position satisfies the given condition",
        false => "the rules allow no position with that many heaps",
    })
}
