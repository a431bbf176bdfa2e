//! Right certificates are accepted, and damaged ones fail at the duty that they break.

mod fixed;
mod general;
mod values;

use crate::{Argument, Purpose};
use bouton_rules::testing::budget;

/// What the first duty that fails is for. Nothing means proved.
fn flaw<T>(argument: &Argument<T>) -> Option<Purpose> {
    argument.check(&budget()).unwrap().err().map(|breach| breach.duty.purpose)
}
