//! Rule files of earlier releases.

use super::Game;
use crate::{Result, doubts};

impl Game {
    /// The text of rules, with the [`replacement`](crate::Error::replacement) at each place that
    /// has two readings. The result means what the text meant in version 0.1, which accepted it.
    /// Any other fault is an error.
    ///
    /// ```
    /// # extern crate bouton_rules as bouton;
    /// let rules = bouton::Game::upgrade_rules("heaps a\nmove a - a' in [1, 3] or a' == a / 2")?;
    /// assert_eq!(rules, "heaps a\nmove a - a' in {1, 3} or a' == a // 2");
    /// # Ok::<(), bouton::Error>(())
    /// ```
    pub fn upgrade_rules(source: &str) -> Result<String> {
        let mut source = source.to_owned();
        loop {
            let doubts = doubts::of_rules(&Game::as_parsed("rules", &source)?.setup);
            if doubts.is_empty() {
                return Ok(source);
            }
            source = doubts::replaced(&source, &doubts);
        }
    }
}
