//! Whether two automata accept the same completion of some small numbers, without their product.

use rustc_hash::FxHashSet;

use bouton_kernel::automata::{Automaton, Link, Track};

/// The buffers for many such questions.
#[derive(Default)]
pub(crate) struct Prober {
    states: Vec<(usize, usize)>,
    pending: Vec<(Link, Link)>,
    past_the_end: FxHashSet<(usize, usize)>,
    /// The decisions followed so far.
    pub visits: u64,
}

impl Prober {
    /// The tracks without a `fixed` number are free. No number has more than `length` digits.
    pub fn can_complete(
        &mut self,
        (first, second): (&Automaton, &Automaton),
        length: u32,
        fixed: impl Fn(Track) -> Option<u64>,
    ) -> bool {
        let Self { states, pending, past_the_end, visits } = self;
        states.clear();
        states.push((0, 0));
        past_the_end.clear();
        for place in 0.. {
            if place >= length {
                if states.iter().any(|&(a, b)| first.is_accepting(a) && second.is_accepting(b)) {
                    return true;
                }
                states.retain(|&pair| past_the_end.insert(pair));
            }
            if states.is_empty() {
                break;
            }
            pending.extend(states.drain(..).map(|(a, b)| (first.root(a), second.root(b))));
            while let Some((mut a, mut b)) = pending.pop() {
                let dead =
                    |side: &Automaton, link: Link| link.index().is_err_and(|s| side.is_dead(s));
                while !dead(first, a) && !dead(second, b) {
                    if let (Err(a), Err(b)) = (a.index(), b.index()) {
                        states.push((a, b));
                        break;
                    }
                    *visits += 1;
                    let (x, y) = (a.open(first.nodes()), b.open(second.nodes()));
                    let track = x.track.min(y.track);
                    let ((a0, a1), (b0, b1)) = (a.branches(x, track), b.branches(y, track));
                    let digit = fixed(track).map(|number| number.unbounded_shr(place) & 1);
                    pending.extend(digit.is_none().then_some((a1, b1)));
                    (a, b) = if digit == Some(1) { (a1, b1) } else { (a0, b0) };
                }
            }
            states.sort_unstable();
            states.dedup();
        }
        false
    }
}
