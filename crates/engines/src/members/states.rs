//! The states and transitions of an automaton, as people are shown them.

use bouton_kernel::automata::{Automaton, Link, Track};
use bouton_rules::Numeration;

/// The transitions of a state, to draw them: each with the digits that it asks for on some of
/// the tracks, and its target. Their number may be exponential in the number of tracks.
pub fn edges(set: &Automaton, state: usize) -> impl Iterator<Item = (Vec<(Track, bool)>, usize)> {
    let mut pending = vec![(Vec::new(), set.root(state))];
    std::iter::from_fn(move || {
        loop {
            let (digits, link) = pending.pop()?;
            let node = match link.follow(set.nodes()) {
                Err(target) => return Some((digits, target)),
                Ok(node) => node,
            };
            let with = |digit| [&digits[..], &[(node.track, digit)]].concat();
            pending.extend([(with(true), node.high), (with(false), node.low)]);
        }
    })
}

/// The states in which an automaton can be between two digits, the start first. They are the states of
/// the minimal automaton that reads whole digits.
pub fn digit_states(set: &Automaton, numeration: Numeration) -> Vec<usize> {
    if numeration.width() == 1 {
        return (0..set.states()).collect();
    }
    let mut seen = vec![[0u8; 2]; set.states().max(set.nodes().len())];
    let (mut states, mut pending) = (Vec::new(), vec![(Link::leaf(0), 0)]);
    while let Some((link, bits)) = pending.pop() {
        let marks = match link.index() {
            Ok(node) => &mut seen[node][0],
            Err(state) => &mut seen[state][1],
        };
        if std::mem::replace(marks, *marks | 1 << bits) >> bits & 1 == 1 {
            continue;
        }
        match link.follow(set.nodes()) {
            Ok(node) => pending.extend([(node.high, bits), (node.low, bits)]),
            Err(state) => {
                states.extend((bits == 0).then_some(state));
                pending.push((set.root(state), (bits + 1) % numeration.width()));
            }
        }
    }
    states.sort_unstable();
    states
}

/// The state after one whole digit on each track, from track 0 on.
pub fn after_digits(set: &Automaton, state: usize, digits: &[u8], numeration: Numeration) -> usize {
    let code = |track: Track| numeration.digit_code(digits[track as usize]);
    let read = |state, bit: usize| set.next(state, |track| code(track) >> bit & 1 == 1);
    let width = numeration.width() as usize;
    (0..width).map(|step| set.order().place(step, width)).fold(state, read)
}
