//! Any bytes as a position file: rows in order, and positions that read back as they print.

#![no_main]

use bouton::Game;
use bouton::input::{self, Entry, Rows};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let game = Game::named(if bytes.len().is_multiple_of(2) { "nim3" } else { "wythoff" }).unwrap();
    let mut last_line = 0;
    for row in Rows::new(bytes, &game).map_while(Result::ok) {
        assert!(row.line > std::mem::replace(&mut last_line, row.line));
        if let Entry::Position(position) = row.entry {
            assert_eq!(input::heaps(&format!("[{position}]"), None), Ok(position.heaps()));
        }
    }
});
