//! Whether two automata accept the same completion of some small numbers, without their product.

use rustc_hash::FxHashSet;

use bouton_kernel::automata::{Automaton, Link, Order, Track};

/// From the highest digit, a free number may be so many bits longer than the fixed ones.
const HEADROOM: u32 = 5;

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
    /// The two read in the same order, unless one is constant.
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
        let from_top = first.order().max(second.order()) == Order::HighestFirst;
        let length = length + if from_top { HEADROOM } else { 0 };
        for step in 0.. {
            if step >= length {
                if states.iter().any(|&(a, b)| first.is_accepting(a) && second.is_accepting(b)) {
                    return true;
                }
                states.retain(|&pair| !from_top && past_the_end.insert(pair));
            }
            if states.is_empty() {
                break;
            }
            let place = if from_top { length - 1 - step } else { step };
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
