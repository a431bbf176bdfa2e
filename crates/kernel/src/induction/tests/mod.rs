//! Right certificates are accepted, and damaged ones fail at the duty that they break.

mod fixed;
mod general;
mod values;

use crate::{Argument, Breach, Purpose};
use bouton_rules::testing::budget;

/// What the first duty that fails is for. Nothing means proved.
fn flaw<T>(argument: &Argument<T>) -> Option<Purpose> {
    let checked = argument.check(&budget()).unwrap();
    // What an export prints has to hold the duty that fails.
    let is_listed =
        |breach: &Breach| argument.duties().iter().any(|it| it.breach == breach.duty.breach);
    checked.err().inspect(|breach| assert!(is_listed(breach))).map(|breach| breach.duty.purpose)
}
