//! The amounts of work that plans hand out. A step is about a nanosecond.

use bouton_rules::Limits;

/// Whatever is left of the caller's limit.
pub const ALL: u64 = u64::MAX;

/// Too little to measure.
pub(crate) const GLANCE: u64 = 500_000;

/// What nobody waits for: the price of an extra, such as more winning moves or a value.
pub const EXTRA: u64 = 200_000_000;

/// Enough to guess the pattern of most games that have one.
pub const QUICK: u64 = 300_000_000;

/// A wait that is worth it for a better message or export.
pub const SECOND: u64 = 1_000_000_000;

/// The guessing after which a game is taken to have no pattern. A table that is cheaper than about
/// this is not worth finding a pattern for.
pub const FULL: u64 = 4_000_000_000;

/// The most that one guess may cost a position. A high work limit may be meant for a large table,
/// which comes after the guesses.
pub(crate) const UTMOST: u64 = 4 * FULL;

/// A higher work limit under which a position gets longer guesses, unless they are at their utmost.
pub fn more_patient_limit(work_limit: u64) -> Option<u64> {
    (scaled(work_limit) < UTMOST).then(|| 10 * work_limit.max(Limits::DEFAULT_WORK))
}

/// The part of a step's work that goes into fitting a formula. The rest is for its proof.
pub fn for_fitting(work_left: u64) -> u64 {
    work_left / 2
}

/// What a position may spend on a guess, so that one beyond every engine is refused in about two
/// seconds under the default work limit.
pub fn patience(work_limit: u64) -> u64 {
    scaled(work_limit) / 6
}

/// [`FULL`] under the default work limit, and more in proportion under a higher one.
pub fn scaled(work_limit: u64) -> u64 {
    FULL.max(work_limit / (Limits::DEFAULT_WORK / FULL))
}
