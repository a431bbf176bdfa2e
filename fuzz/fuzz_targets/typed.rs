//! What people type: a first line as heaps, a game's name and a layout, and then a judge's input.

#![no_main]

use bouton::Game;
use bouton::input::{self, Cases, Entry, Layout};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(number) = input::number(line) {
        assert_eq!(input::number(&number.to_string()), Ok(number));
    }
    let _ = (input::integer(line), input::heaps(line, None), Game::named(line));
    let rules = "param k = 2\nparam u = [1]\nparam v = [2]\nheaps any\nstate s = 1\n\
        move any x: 1 <= x - x' <= k + s and (x in u or x in v)";
    let game = Game::from_rules(rules).unwrap();
    let Ok(layout) = Layout::new(line, &game, None) else { return };
    for row in Cases::new(rest.as_bytes(), layout).map_while(Result::ok).take(1000) {
        if let Entry::Position(position) = row.entry {
            assert_eq!(input::heaps(&format!("[{position}]"), None), Ok(position.heaps()));
        }
    }
});
